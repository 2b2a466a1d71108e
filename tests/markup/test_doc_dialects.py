"""The rarer inline markup of doc comments leaves no trace."""

import pytest

from mkdocs_repoplan.markup import summary


@pytest.mark.parametrize(
    ("language", "doc", "html"),
    [
        ("ruby", "Wraps +app+ for C++ and a+b+c.", "Wraps <code>app</code> for C++ and a+b+c."),
        ("kotlin", "Calls [run][Command.run] on [Task]s.", "Calls run on <code>Task</code>s."),
        ("java", "Up to 2<sup>64</sup>.<p/>More.", "Up to 2^64."),
        ("java", "Call <b><code>open</code></b> first.", "Call <code>open</code> first."),
        ("rust", "Matches <code>a/b</code>.", "Matches <code>a/b</code>."),
    ],
)
def test_markup_reads_as_text(language, doc, html):
    assert summary(doc, language) == html
