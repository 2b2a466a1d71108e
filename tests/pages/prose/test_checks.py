import pytest

from mkdocs_repoplan.pages.prose.checks import find_fault, tidy


@pytest.mark.parametrize("text", ["Called by: main", "Calls: fine_for, due", "<code>def due(loan):</code>"])
def test_an_echo_of_the_prompt_is_refused(text):
    assert find_fault(text) == "only repeats the evidence"


@pytest.mark.parametrize("text", ["Calls go through `send`.", "It wraps each span in `<code>`."])
def test_a_sentence_with_the_prompts_words_passes(text):
    assert find_fault(text) is None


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
    assert find_fault(text) == fault


def test_bold_marks_are_removed_but_the_stars_in_code_stay():
    text = "**Guards** on **`/api/**`** cover `/static/**` and `/admin/**`."
    assert tidy(text) == "Guards on `/api/**` cover `/static/**` and `/admin/**`."
