import json

import pytest


def notebook(*cells, language="python", indent=1):
    cells = [
        {"cell_type": kind, "outputs": [{"text": ["def printed(): ...\n"]}], "source": code.splitlines(True)}
        for kind, code in cells
    ]
    return json.dumps({"cells": cells, "metadata": {"kernelspec": {"language": language}}}, indent=indent)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_code_cells_keep_the_lines_of_the_file(graph_of, newline):
    text = notebook(
        ("markdown", "def prose(): ..."),
        ("code", "%matplotlib inline\nfrom shop import price"),
        ("code", "%%bash\nother=1"),
        ("code", '%%time\ndef total():\n    !ls\n    return price("a")'),
    )
    found = graph_of(
        {"shop.py": "def price(name): ...\n", "sales.ipynb": text.replace("\n", newline).encode()}
    )
    start = next(number for number, line in enumerate(text.split("\n"), 1) if "def total" in line)
    assert [id for id in found.graph.symbols if "ipynb::" in id] == ["sales.ipynb::total"]
    assert found.lines("total") == (start, start + 2)
    assert found.ids("total") == {"shop.py::price"}


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (notebook(("code", "a = 1\nb = 2"), indent=None), "line by line"),
        (notebook(("code", "a <- 1"), language="R"), "no parser for R"),
        ('{"cells": [', "not a notebook"),
    ],
)
def test_a_notebook_whose_lines_cannot_be_kept_is_listed_as_unparsed(graph_of, text, reason):
    assert reason in graph_of({"sales.ipynb": text}).graph.unparsed["sales.ipynb"]
