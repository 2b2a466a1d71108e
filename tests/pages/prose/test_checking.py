import pytest

from mkdocs_repoplan.pages.prose.checking import fault_in


@pytest.mark.parametrize("text", ["Called by: main", "Calls: fine_for, due", "<code>def due(loan):</code>"])
def test_an_echo_of_the_prompt_is_refused(text):
    assert fault_in(text) == "only repeats the evidence"


@pytest.mark.parametrize("text", ["Calls go through `send`.", "It wraps each span in `<code>`."])
def test_a_sentence_with_the_prompts_words_passes(text):
    assert fault_in(text) is None


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("def main(argv) -> None:", "only repeats the evidence"),
        ("What is it given?", "asks a question or breaks off"),
        ("The code that uses it relies on:", "asks a question or breaks off"),
        ("Why wait? The store may be busy: it retries.", None),
    ],
)
def test_a_paragraph_is_a_statement_in_words(text, fault):
    assert fault_in(text) == fault
