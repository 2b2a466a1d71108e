"""No markup of a forge, a site generator or a docstring shows as it was typed."""

import pytest

from mkdocs_repoplan.markup import BlockKind, read_document, render_doc, summary


@pytest.mark.parametrize(
    ("path", "text", "shown"),
    [
        (
            "a.md",
            "Bakes[^1] in :memory: :rocket:\n\n[^1]: Not on Sundays.",
            "Bakes in :memory: 🚀 Not on Sundays.",
        ),
        ("a.md", "(ovens)=\n\nSee {class}`~bakery.Oven` and {ref}`heat <h>`.", "See Oven and heat."),
        ("a.md", "```{currentmodule} bakery\n```\n\n```{note}\nIt is *hot*.\n```", "Note It is hot."),
        ("a.md", ":::tip[Heat]\nFirst.\n:::\n\n```\n:::\n`[^1]`\n```", "Heat: First. :::\n`[^1]`"),
        ("a.rst", ".. oven:example::\n\n    def bake():\n        heat()", "def bake():\n    heat()"),
        ("a.rst", "Call :func:`~bakery.bake` on ``<b>``, like so::", "Call bake on <b>, like so:"),
        ("a.rst", "Bake.\n\nIt prints:\n\n.. oven:run::\n\n    invoke(bake)\n\nEat.", "Bake. Eat."),
        ("a.md", "```{eval-rst}\nBake.\n\nIt prints:\n\n.. oven:run::\n\n    invoke(bake)\n```", "Bake."),
        ("a.md", "Like so:\n\n<!-- prettier-ignore -->\n\n    bake()", "Like so: bake()"),
        ("a.rst", "In `~/.oven`, where `~` is :file:`~/`.", "In ~/.oven, where ~ is ~/."),
        ("a.rst", "Use rye_::\n\n    bake()\n\n.. _rye: https://example.org", "Use rye: bake()"),
        (
            "a.md",
            "See [Baking bread][], [it](b.md){ .md-button } or a[row][0].",
            "See Baking bread, it or a[row][0].",
        ),
        # Python 3.11's `re` raised SystemError on a field between words.
        ("a.rst", "Set :heat: : to taste", "Set :heat: : to taste"),
        ("a.mdx", 'import Tabs from "tabs";\n\n<Tabs group="a">\n\nBake it.\n\n</Tabs>', "Bake it."),
    ],
)
def test_a_document_shows_only_its_words(path, text, shown):
    assert " ".join(block.text for part in read_document(path, text).parts for block in part.blocks) == shown


@pytest.mark.parametrize(
    ("doc", "language"),
    [
        ("Bakes [bread][b].\n\n[b]: https://example.org/b", "python"),
        ("Bakes [bread] daily.\n\n[bread]: https://example.org/b", "python"),
        ("Bakes bread_ daily.\n\n.. _bread: https://example.org/b", "python"),
        ("Bakes [rye bread].\n\n[rye bread]: https://example.org/b", "go"),
    ],
)
def test_a_first_sentence_keeps_a_link_whose_target_is_below(doc, language):
    assert "bread</a>" in summary(doc, language) and "https://example.org/b" in summary(doc, language)


@pytest.mark.parametrize(
    ("doc", "language", "shown"),
    [
        ("=begin\nBakes bread.\n=end", "ruby", "Bakes bread."),
        ("= require oven\n= require_tree .", "javascript", ""),
        ("Bakes bread.\n\nswagger:model Oven", "go", "Bakes bread."),
        (
            "Bakes bread.\nswagger:operation POST /loaf bake\n\nBake it.\n\n\t---\n\ta: b",
            "go",
            "Bakes bread.",
        ),
        ("swagger:operation POST /loaf bake\n\nBakes bread.\n\n\t---\n\ta: b", "go", "Bakes bread."),
    ],
)
def test_what_a_comment_says_to_tools_is_left_out(doc, language, shown):
    assert " ".join(block.text for block in render_doc(doc, language)) == summary(doc, language) == shown


@pytest.mark.parametrize("title", ["bakery.ovens\n~~~~~~~~~~~~", "~~~~~~~~~~~~\nbakery.ovens\n~~~~~~~~~~~~"])
def test_the_title_of_a_docstring_is_no_description(title):
    blocks = render_doc(f"{title}\n\nKeeps the heat in.", "python")
    assert [block.text for block in blocks if block.kind is BlockKind.PARAGRAPH] == ["Keeps the heat in."]
    assert summary(title, "python") == ""
