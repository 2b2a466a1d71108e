"""Scores the graph's calls against a compiler's answers, or prints a sample of edges to read.

    accuracy.py REPO --python PACKAGE_DIR --scorer SCRIPT
    accuracy.py REPO --go | --typescript
    accuracy.py REPO --sample 50

A call is a pair of the calling and the called definition. A nested function counts as the one around
it and a constructor as its class; recursion is left out. Only certain edges are scored. One is left
unjudged only if the compiler could not resolve a call of that name in that caller.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

import msgspec
from msgspec import Struct

from mkdocs_repoplan.cache import Cache
from mkdocs_repoplan.graph.build import build_graph
from mkdocs_repoplan.graph.export import node_link_json
from mkdocs_repoplan.graph.model import Graph, Relation, Symbol
from mkdocs_repoplan.languages.kinds import CLASSES, Kind
from mkdocs_repoplan.repo.inventory import take_inventory
from mkdocs_repoplan.repo.model import Inventory, Role
from mkdocs_repoplan.state import State

KEYS = Path(__file__).resolve().parent / "keys"
COMPILERS = {
    "go": ["go", "run", str(KEYS / "go_calls.go")],
    "typescript": ["node", str(KEYS / "typescript_calls.cjs")],
}
HOLDERS = CLASSES | {Kind.FILE, Kind.MODULE, Kind.TYPE}
"""Kinds whose members are definitions in their own right."""


class Place(Struct):
    path: str
    line: int


class Call(Struct):
    path: str
    line: int
    name: str
    targets: list[Place] | None
    resolved: bool


class Key(Struct):
    """What a compiler knows of the calls in some files."""

    files: set[str]
    calls: list[Call]


def owner(graph: Graph, path: str, line: int) -> str:
    """Return the id of the definition that a line counts for."""
    found = path
    for symbol in graph.defined_in(path):
        if any(first <= line <= last for first, last in ((symbol.start, symbol.end), *symbol.also)):
            if symbol.name == "constructor":
                break
            found = symbol.id
            if symbol.kind not in HOLDERS and not _is_object_of_methods(graph, symbol):
                break
    return found


def _is_object_of_methods(graph: Graph, symbol: Symbol) -> bool:
    return symbol.kind is Kind.VARIABLE and any(m.kind is Kind.METHOD for m in graph.members(symbol.id))


def score(graph: Graph, key: Key, show: int = 0) -> dict[str, float]:
    """Return precision and recall, after printing `show` mistakes of each kind."""
    required: dict[tuple[str, str], str] = {}
    judged: dict[tuple[str, str], str] = {}
    allowed, unresolved = set(), defaultdict(set)
    for call in key.calls:
        caller = owner(graph, call.path, call.line)
        if not call.resolved:
            unresolved[caller].add(call.name)
        targets = {owner(graph, t.path, t.line) for t in call.targets or () if t.path in key.files}
        allowed |= {(caller, target) for target in targets}
        # Where the compiler names several declarations, any one is right and none is owed.
        if len(targets) == 1 and caller not in targets:
            required.setdefault((caller, min(targets)), f"{call.path}:{call.line} {call.name}")

    def counts_for(symbol: Symbol) -> str:
        return symbol.id if symbol.kind is Kind.FILE else owner(graph, symbol.path, symbol.start)

    unjudged = set()
    for edge in graph.edges:
        source, target = graph.symbols[edge.source], graph.symbols[edge.target]
        if edge.relation is Relation.CALLS and edge.certain and {source.path, target.path} <= key.files:
            pair = counts_for(source), counts_for(target)
            if pair not in allowed and target.name in unresolved[pair[0]]:
                unjudged.add(pair)
            elif pair[0] != pair[1]:
                judged.setdefault(pair, f"{source.path}:{edge.line} {target.name}")
    missed, wrong = required.keys() - judged, judged.keys() - allowed
    for label, pairs, places in (("missed", missed, required), ("wrong", wrong, judged)):
        for pair in sorted(pairs)[:show]:
            print(f"{label}: {places[pair]}: {pair[0]} -> {pair[1]}")
    return {
        "call_precision": round(1 - len(wrong) / len(judged), 3) if judged else 0,
        "call_recall": round(1 - len(missed) / len(required), 3) if required else 0,
        "true_calls": len(required),
        "judged": len(judged),
        "unjudged": len(unjudged),
    }


def print_sample(graph: Graph, inventory: Inventory, size: int, seed: int, relations: list[Relation]) -> None:
    """Print random certain edges of source files, each with the line that shows it and its target."""
    sources = {file.path for file in inventory.with_role(Role.SOURCE)}
    edges = [
        edge
        for edge in graph.edges
        if edge.certain and edge.relation in relations and graph.symbols[edge.source].path in sources
    ]
    for number, edge in enumerate(random.Random(seed).sample(edges, min(size, len(edges))), 1):
        path, target = graph.symbols[edge.source].path, graph.symbols[edge.target]
        print(f"{number}. {edge.source} {edge.relation} {edge.target}")
        print(f"    {path}:{edge.line}: {inventory.text(path).split(chr(10))[edge.line - 1].strip()}")
        print(f"    {target.path}:{target.start}: {target.signature}")


def read_key(language: str, repo: Path, kept: Path | None) -> Key:
    """Return the compiler's answers, from the file `kept` if it has them."""
    if kept and kept.exists():
        return msgspec.json.decode(kept.read_bytes(), type=Key)
    answers = subprocess.check_output([*COMPILERS[language], str(repo)], cwd=repo)
    if kept:
        kept.write_bytes(answers)
    return msgspec.json.decode(answers, type=Key)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("repo", type=Path)
    mode = parser.add_mutually_exclusive_group(required=True)
    mode.add_argument("--python", metavar="PACKAGE_DIR", help="score this package of REPO with --scorer")
    for language in COMPILERS:
        mode.add_argument(f"--{language}", dest="language", action="store_const", const=language)
    mode.add_argument("--sample", type=int, metavar="N", help="print N edges to read against the source")
    parser.add_argument("--scorer", type=Path, help="a script that takes REPO PACKAGE_DIR GRAPH.json")
    parser.add_argument("--key", type=Path, help="keep the answers in this file between runs")
    parser.add_argument("--show", type=int, default=0, metavar="N", help="list N mistakes of each kind")
    parser.add_argument("--seed", type=int, default=0, help="of the sample")
    parser.add_argument("--relation", type=Relation, nargs="+", default=[Relation.CALLS], help="to sample")
    options = parser.parse_args()
    if options.python and not options.scorer:
        parser.error("--python needs --scorer")
    inventory = take_inventory(options.repo)
    with tempfile.TemporaryDirectory() as scratch:
        graph = build_graph(inventory, Cache(State(Path(scratch))))
        if options.python:
            exported = Path(scratch, "graph.json")
            exported.write_bytes(b"".join(node_link_json(graph)))
            command = [sys.executable, options.scorer, inventory.root, options.python, exported]
            command += ["--show", str(options.show), *(["--key", options.key] if options.key else [])]
            sys.exit(subprocess.call(command))
    if options.language:
        key = read_key(options.language, inventory.root, options.key)
        print(json.dumps(score(graph, key, options.show)))
    else:
        print_sample(graph, inventory, options.sample, options.seed, options.relation)


if __name__ == "__main__":
    main()
