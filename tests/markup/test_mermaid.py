"""The authors' Mermaid diagrams are read, and drawn with our own layout."""

import pytest

from mkdocs_repoplan.markup.mermaid import read_mermaid


def links(code):
    chart = read_mermaid(code)
    return [
        (chart.nodes[link.source].label, link.label, chart.nodes[link.target].label) for link in chart.links
    ]


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("A[Cart]-->B(Till)", [("Cart", "", "Till")]),
        ('A["a (b); c"] -->|pays| B[(Books)]', [("a (b); c", "pays", "Books")]),
        ("A{Paid?} -- not yet --> B((Wait)):::slow", [("Paid?", "not yet", "Wait")]),
        ("A -. later .-> B ==> C", [("A", "later", "B"), ("B", "", "C")]),
        ("A & B --> web-app; style A fill:#f00", [("A", "", "web-app"), ("B", "", "web-app")]),
        ("A --- B --> C[two<br/>lines]", [("A", "", "B"), ("B", "", "two lines")]),
        ("subgraph S [Shop]\nA\nend\nB --> S", [("B", "", "Shop")]),
    ],
)
def test_a_flowchart_is_read(statement, expected):
    assert links(f"%% A remark\nflowchart LR\n{statement}") == expected


def test_a_message_keeps_the_condition_of_its_frame():
    code = (
        "sequenceDiagram\nactor U as User\nU->>+Till: pay\nalt enough\nTill-->>U: ok\nelse\nTill-xU: no\nend"
    )
    assert links(code) == [
        ("User", "pay", "Till"),
        ("Till", "ok [alt enough]", "User"),
        ("Till", "no [else]", "User"),
    ]


def test_a_state_diagram_is_read():
    assert links("stateDiagram-v2\n[*] --> Open\nOpen --> Paid: pay") == [
        ("●", "", "Open"),
        ("Open", "pay", "Paid"),
    ]


@pytest.mark.parametrize("code", ["", "pie\n'a': 1", "graph TD\nA --> B\nA -> ?", "graph TD\nA[open --> B"])
def test_what_is_not_understood_is_not_drawn_in_part(code):
    assert read_mermaid(code) is None


def test_a_quoted_diagram_is_drawn_inert_and_cited_and_another_kind_is_folded(make_repo, build_site):
    guide = (
        "# Contributing\n\n```mermaid\ngraph TD\n  A[<script>x</script>] --> B\n  B --- C\n```\n\n"
        "!!! note\n    Shares:\n\n    ```mermaid\n    pie\n    ```\n"
    )
    page = build_site(make_repo({"CONTRIBUTING.md": guide, "a.py": "A = 1\n"})).wiki()["contributing"]
    assert [arrow["data-start"] for arrow in page.select("svg .repoplan-arrow a")] == ["5", "6"]
    assert len(page.select("svg polygon")) == 1
    assert "<script>x</script>" in page.svg.text and not page.select("script")
    assert page.select_one(".repoplan-folded pre").text == "pie"
