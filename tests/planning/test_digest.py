import json

import pytest

from mkdocs_repoplan.graph.importance import rank_symbols
from mkdocs_repoplan.planning.digest import GRAPHIFY_FILE, Concept, Digest, planner_digest
from mkdocs_repoplan.repo.inventory import take_inventory

FILES = {
    ".gitignore": "graphify-out/\nprivate.py\n",
    "till.py": "class Till: ...\n",
    "main.py": "from till import Till\n",
    "rules.lua": "x = 1\n",
    "private.py": "x = 1\n",
}
OURS = Digest((Concept("Till", "till.py"),), ("till.py",))


def graphify(key="links"):
    nodes = [
        {"id": "rules", "label": "Pricing\nrules", "source_file": "./rules.lua"},
        {"id": "till", "label": "Till", "source_file": "till.py"},
        {"id": "private", "label": "Hidden", "source_file": "private.py"},
        {"id": "os", "label": "os", "source_file": None},
    ]
    links = [{"source": node["id"], "target": "rules", "relation": "imports_from"} for node in nodes[1:]]
    return json.dumps({"nodes": nodes, key: links}).encode()


@pytest.fixture
def digest(graph_of, tmp_path):
    def make(files):
        graph = graph_of(FILES | files).graph
        inventory = take_inventory(tmp_path / "repo")
        return planner_digest(graph, inventory, rank_symbols(graph, inventory))

    return make


def test_without_graphify_the_digest_is_our_own(digest):
    assert digest({}) == OURS


@pytest.mark.parametrize("content", [graphify(), graphify("edges"), b"\xef\xbb\xbf" + graphify()])
def test_graphify_adds_concepts_and_files_but_none_that_are_left_out(digest, content):
    assert digest({GRAPHIFY_FILE: content}) == Digest(
        (Concept("Till", "till.py"), Concept("Pricing rules", "rules.lua")), ("till.py", "rules.lua")
    )


@pytest.mark.parametrize(
    "content", [b"", b"\xff\xfe\x80", b"{", b"[]", b"{}", b'{"nodes": []}', b'{"nodes": [{}], "links": [1]}']
)
def test_a_broken_graphify_file_is_ignored(digest, content):
    assert digest({GRAPHIFY_FILE: content}) == OURS
