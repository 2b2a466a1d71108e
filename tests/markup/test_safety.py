"""Whatever a repository's text holds, it stays text."""

import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st

from mkdocs_repoplan.markup import highlight, read_document, render_doc, repair_links, summary

PIECES = [
    *("<script>a()</script>", "<style>a{}</style>", "<iframe src=a></iframe>", "<form><input></form>"),
    *("<img src=https://example.com/a onerror=a()>", "<a href='javascript:a()'>", "[a](javascript:a())"),
    *(
        '<a id=a class="repoplan-cite" data-path=a href=a title="<img src=a>">',
        "</a>",
        "<div style=a>",
        "</div>",
    ),
    *(
        "\n",
        "\n\n",
        "    ",
        "`",
        "```",
        "*",
        "> ",
        "- ",
        "# ",
        "a",
        ". ",
        "::",
        "|a|",
        "a_",
        "\n===\n",
        "<pre>",
    ),
    *(
        "!!! note",
        ".. note:: ",
        ".. a::",
        "@param ",
        "@example",
        ":param a: ",
        "Args:",
        "{@link ",
        "}",
        ">>> ",
    ),
]


def everything_made_of(text):
    for path in ("a.md", "a.rst", "a.adoc"):
        for part in read_document(path, text).parts:
            for block in part.blocks:
                assert 1 <= part.start <= block.start <= block.end <= part.end <= text.count("\n") + 1
                yield block.html
    for language in ("python", "java", "rust"):
        yield summary(text, language)
        yield from (block.html for block in render_doc(text, language))


@settings(derandomize=True, deadline=None, database=None, max_examples=150)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_nothing_runs_loads_or_poses_as_a_citation(text):
    html = repair_links("".join(everything_made_of(text)), "a.md", lambda *target: None)
    for tag in BeautifulSoup(f"<div>{html}</div>", "html.parser").find_all():
        assert tag.name not in ("script", "style", "iframe", "form", "input", "img", "h1")
        assert set(tag.attrs) <= {"class", "href", "title", "start", "data-language"}
        assert "repoplan-cite" not in tag.get("class", [])
        assert tag.get("href", "https://").startswith(("https://", "mailto:"))


@pytest.mark.parametrize("unit", ["> ", "- ", "<div>", "[", "*a ", ".. note:: ", "@brief ", "{@link "])
def test_deep_nesting_does_not_overflow(unit):
    assert "Before." in "".join(everything_made_of(f"Before.\n\n{unit * 1100}x"))


def test_code_is_coloured_or_at_least_escaped():
    assert '<span class="kn">import</span>' in highlight("import a", "python")
    assert highlight("<b>", 'odd"').endswith('="odd&quot;"><pre><code>&lt;b&gt;</code></pre></div>')
