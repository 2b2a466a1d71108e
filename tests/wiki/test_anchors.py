"""Anchors follow code that moves, and notice code that changes."""

import pytest

from mkdocs_repoplan.config import Settings
from mkdocs_repoplan.pipeline import Run, open_project
from mkdocs_repoplan.wiki.anchors import Fate, anchor_of, locate
from mkdocs_repoplan.wiki.model import Citation

PAY = "def pay(sum):\n    if sum:\n        send(sum)\n    return sum\n"
NESTED = "class Till:\n" + "".join(f"    {line}\n" for line in PAY.splitlines())
GUIDE = "# Shop\n\n## Paying\nBy card.\n\n## Leaving\n"
FUNCTION, FILE, PASSAGE = Citation("a.py", 1, 4, "pay"), Citation("a.py", 1, 4), Citation("guide.md", 3, 4)


@pytest.mark.parametrize(
    ("cited", "after", "fate", "place"),
    [
        (FUNCTION, {"a.py": "import os\n\n" + PAY}, Fate.SAME, "a.py:L3-L6"),
        (FUNCTION, {"a.py": "\ufeff" + PAY.replace("\n", " \r\n")}, Fate.SAME, "a.py:L1-L4"),
        (FUNCTION, {"a.py": NESTED}, Fate.SAME, "a.py:L2-L5"),
        (FUNCTION, {"b.py": "def pay(): ...\n", "c.py": PAY}, Fate.SAME, "c.py:L1-L4"),
        (FUNCTION, {"a.py": PAY.replace("    return", "        return")}, Fate.CHANGED, "a.py:L1-L4"),
        (FUNCTION, {"a.py": PAY + "    log()\n", "b.py": PAY}, Fate.CHANGED, "a.py:L1-L5"),
        (FUNCTION, {"b.py": "def pay(): ...\n"}, Fate.CHANGED, "b.py:L1-L1"),
        (FUNCTION, {"a.py": PAY.replace("pay", "settle")}, Fate.GONE, None),
        (FILE, {"b.py": PAY}, Fate.SAME, "b.py:L1-L4"),
        (FILE, {"a.py": PAY + "pay(1)\n"}, Fate.CHANGED, "a.py:L1-L5"),
        (FILE, {"a.py": ""}, Fate.GONE, None),
        (PASSAGE, {"guide.md": "New.\n" + GUIDE + "More.\n"}, Fate.SAME, "guide.md:L4-L5"),
        (PASSAGE, {"guide.md": "# Shop\n", "more.md": GUIDE}, Fate.SAME, "more.md:L3-L4"),
        (PASSAGE, {"guide.md": GUIDE.replace("card", "cash")}, Fate.CHANGED, "guide.md:L3-L4"),
        (PASSAGE, {"a.py": PAY}, Fate.GONE, None),
    ],
)
def test_an_anchor_tells_where_its_code_is_and_whether_it_changed(make_repo, cited, after, fate, place):
    def look(files, name):
        return Run(open_project(make_repo(files, name=name, commit=False), Settings(repo=".")))

    anchor = anchor_of(cited, look({"a.py": PAY, "guide.md": GUIDE}, "before").inventory)
    now = look(after, "after")
    found = locate(anchor, now.graph, now.inventory)
    assert (found.fate, found.citation and found.citation.place) == (fate, place)
