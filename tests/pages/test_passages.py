"""The index of the authors' documents by section."""

import pytest

from mkdocs_repoplan.analysis.passages import GuideKind


@pytest.fixture
def passages_of(analysis_of):
    return lambda files: analysis_of(files).passages


def test_documents_are_indexed_by_what_they_are_for(passages_of):
    kinds = {
        "README.md": GuideKind.README,
        "shop/README.md": GuideKind.README,
        "docs/install.md": GuideKind.INSTALLATION,
        "CONTRIBUTING.md": GuideKind.CONTRIBUTING,
        "ARCHITECTURE.md": GuideKind.DESIGN,
        "docs/adr/0001-sqlite.md": GuideKind.DECISION,
        "AGENTS.md": GuideKind.AGENT,
        "docs/orders.mdx": GuideKind.GUIDE,
    }
    others = ["README.zh-CN.md", "docs/de/orders.md", "CHANGELOG.md", "LICENSE.md", "docs/adr/template.md"]
    index = passages_of(dict.fromkeys([*kinds, *others], "# Title\n\nText.\n"))
    assert {passage.path: passage.kind for passage in index.of_kind()} == kinds


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("docs/a.md", "# Shop\n\n## Orders\n\nUse `Order`.\n\n```\n# `No`\n```\n\n### Refunds\n\nLater.\n"),
        (
            "docs/a.rst",
            "Shop\n====\n\nOrders\n------\n\nUse :class:`~Order`.\n\nRefunds\n~~~~~~~\n\nLater.\n",
        ),
        ("docs/a.adoc", "= Shop\n\n== Orders\n\nUse `Order`.\n\n=== Refunds\n\nLater.\n"),
    ],
)
def test_a_passage_is_found_by_its_heading_and_knows_the_code_that_it_names(passages_of, path, text):
    index = passages_of({path: text})
    (orders,) = [each for each in index.of_kind() if each.title == "Orders"]
    assert (orders.parents, orders.names) == (("Shop",), ("Order",))
    assert [(part.title, part.blocks[0].text) for part in index.parts(orders)] == [
        ("Orders", "Use Order."),
        ("Refunds", "Later."),
    ]
