import pytest

from mkdocs_repoplan.wiki.prose.checking import fault_in


@pytest.mark.parametrize("text", ["Called by: main", "Calls: fine_for, due", "<code>def due(loan):</code>"])
def test_an_echo_of_the_prompt_is_refused(text):
    assert fault_in(text) == "only repeats the evidence"


@pytest.mark.parametrize("text", ["Calls go through `send`.", "It wraps each span in `<code>`."])
def test_a_sentence_with_the_prompts_words_passes(text):
    assert fault_in(text) is None
