"""Anchors follow code that moves, and notice code that changes."""

import pytest

from mkdocs_repoplan.config import Settings
from mkdocs_repoplan.pages.anchors import AnchorStatus, anchor_of, locate
from mkdocs_repoplan.pages.model import Citation
from mkdocs_repoplan.pipeline import Run
from mkdocs_repoplan.project import open_project

PAY = "def pay(sum):\n    if sum:\n        send(sum)\n    return sum\n"
NESTED = "class Till:\n" + "".join(f"    {line}\n" for line in PAY.splitlines())
GUIDE = "# Shop\n\n## Paying\nBy card.\n\n## Leaving\n"
FUNCTION, FILE, PASSAGE = Citation("a.py", 1, 4, "pay"), Citation("a.py", 1, 4), Citation("guide.md", 3, 4)


def look(root):
    return Run(open_project(root, Settings(repo=".")))


@pytest.mark.parametrize(
    ("cited", "after", "status", "place"),
    [
        (FUNCTION, {"a.py": "import os\n\n" + PAY}, AnchorStatus.SAME, "a.py:L3-L6"),
        (FUNCTION, {"a.py": "\ufeff" + PAY.replace("\n", " \r\n")}, AnchorStatus.SAME, "a.py:L1-L4"),
        (FUNCTION, {"a.py": NESTED}, AnchorStatus.SAME, "a.py:L2-L5"),
        (FUNCTION, {"b.py": "def pay(): ...\n", "c.py": PAY}, AnchorStatus.SAME, "c.py:L1-L4"),
        (FUNCTION, {"a.py": PAY.replace("    return", "        return")}, AnchorStatus.CHANGED, "a.py:L1-L4"),
        (FUNCTION, {"a.py": PAY + "    log()\n", "b.py": PAY}, AnchorStatus.CHANGED, "a.py:L1-L5"),
        (FUNCTION, {"b.py": "def pay(): ...\n"}, AnchorStatus.CHANGED, "b.py:L1-L1"),
        (FUNCTION, {"a.py": PAY.replace("pay", "settle")}, AnchorStatus.GONE, None),
        (FILE, {"b.py": PAY}, AnchorStatus.SAME, "b.py:L1-L4"),
        (FILE, {"a.py": PAY + "pay(1)\n"}, AnchorStatus.CHANGED, "a.py:L1-L5"),
        (FILE, {"a.py": ""}, AnchorStatus.GONE, None),
        (PASSAGE, {"guide.md": "New.\n" + GUIDE + "More.\n"}, AnchorStatus.SAME, "guide.md:L4-L5"),
        (PASSAGE, {"guide.md": "# Shop\n", "more.md": GUIDE}, AnchorStatus.SAME, "more.md:L3-L4"),
        (PASSAGE, {"guide.md": GUIDE.replace("card", "cash")}, AnchorStatus.CHANGED, "guide.md:L3-L4"),
        (PASSAGE, {"a.py": PAY}, AnchorStatus.GONE, None),
    ],
)
def test_an_anchor_tells_where_its_code_is_and_whether_it_changed(make_repo, cited, after, status, place):
    before = look(make_repo({"a.py": PAY, "guide.md": GUIDE}, name="before", commit=False))
    anchor = anchor_of(cited, before.graph, before.inventory)
    now = look(make_repo(after, name="after", commit=False))
    found = locate(anchor, now.graph, now.inventory)
    assert (found.status, found.citation and found.citation.place) == (status, place)


BILL = "def bill(a, b):\n    net = add(a, b)\n    tax = net * 2\n    log('sent')\n    return net + tax\n"
SCRIPT = "function bill(a, b) {\n  const net = add(a, b);\n  log('sent');\n  return net;\n}\n"
GO = "package a\n\nfunc Bill(a int) int {\n\treturn a\n}\n"


@pytest.mark.parametrize(
    ("path", "text", "old", "new", "status"),
    [
        ("a.py", BILL, "    tax =", "    # Doubled.\n\n    tax =", AnchorStatus.SAME),
        ("a.py", BILL, "add(a, b)", "add(\n        a,\n        b,\n    )", AnchorStatus.SAME),
        ("a.py", BILL, "net * 2", "(\n        net\n        * 2\n    )", AnchorStatus.SAME),
        ("a.py", BILL, "'", '"', AnchorStatus.SAME),
        ("a.py", BILL, "    ", "\t", AnchorStatus.SAME),
        ("a.py", BILL, "'sent'", "'# sent'", AnchorStatus.CHANGED),
        ("a.py", BILL, "net * 2", "(net * 2,)", AnchorStatus.CHANGED),
        ("a.py", BILL, "log('sent')", "log('sent').flush()", AnchorStatus.CHANGED),
        ("a.py", BILL, "    net =", "    gross, net =", AnchorStatus.CHANGED),
        ("a.js", SCRIPT, ";\n", " // Fine.\n", AnchorStatus.SAME),
        ("a.js", SCRIPT, "add(a, b)", "add(b, a)", AnchorStatus.CHANGED),
        ("a.go", GO, "\treturn a", "\t/* As it is. */ return a", AnchorStatus.SAME),
        ("a.yml", "a:\n  b: 1\n  c: 2\nd: 3\ne: 4\n", "  c", "c", AnchorStatus.CHANGED),
    ],
)
def test_code_is_compared_without_comments_and_layout(make_repo, path, text, old, new, status):
    before = look(make_repo({path: text}, name="before", commit=False))
    after = look(make_repo({path: text.replace(old, new)}, name="after", commit=False))
    for cited in (Citation(path, 1, 5), Citation(path, 2, 4), *before.graph.defined_in(path)):
        anchor = anchor_of(cited, before.graph, before.inventory)
        assert locate(anchor, after.graph, after.inventory).status is status, cited


def test_a_passage_is_followed_to_another_file_after_its_comments_changed(make_repo):
    before = look(make_repo({"a.py": BILL}, name="before", commit=False))
    moved = BILL.replace("    tax =", "    # Doubled.\n    tax =")
    after = look(make_repo({"a.py": PAY, "b.py": moved}, name="after", commit=False))
    anchor = anchor_of(Citation("a.py", 2, 4), before.graph, before.inventory)
    assert locate(anchor, after.graph, after.inventory).citation.place == "b.py:L2-L5"
