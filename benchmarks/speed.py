"""Times repoplan beside the parse floor and its peers, and prints a table for each Python repository.

    speed.py DJANGO [--codegraph PROGRAM] [--graphify PROGRAM] [--repowise PROGRAM] [--runs 1]

The floor is the time that one core needs to read and parse the Python files. Each program works on a clone
of its own, with an empty home folder, no model and no telemetry. A task that changes nothing runs three
times, and the best counts. `impact` is asked about the function with the most callers, and the edit adds a
statement to that function.
"""

import argparse
import ast
import compileall
import json
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

import tree_sitter_python
from measuring import REPOPLAN, Cost, RunError, clone, measure, print_table
from serve import describe, time_server
from tree_sitter import Language, Parser

import mkdocs_repoplan


class Task(StrEnum):
    BUILD = "Cold build"
    REBUILD = "Build, unchanged"
    BUILD_EDITED = "Build after one edit"
    RESTORED = "Build of a fresh clone with a restored cache"
    SAVE = "From a save to the open page"
    GRAPH = "Cold graph"
    GRAPH_EDITED = "Graph after one edit"
    IMPACT = "Impact of a symbol, warm"
    IMPACT_BUILT = "First impact after a build"
    IMPACT_EDITED = "Impact of the edit, after a build"


Steps = Mapping[Task, str]
"""The arguments for some tasks, which run in this order on one clone."""

AFTER_THE_EDIT = (Task.BUILD_EDITED, Task.GRAPH_EDITED)
REPEATS = {Task.REBUILD: 3, Task.IMPACT: 3}
BUILDING: Steps = {
    Task.BUILD: "build",
    Task.REBUILD: "build",
    Task.IMPACT_BUILT: "impact {id}",
    Task.IMPACT: "impact {id}",
}
EDITING: Steps = {Task.BUILD_EDITED: "build", Task.IMPACT_EDITED: "impact --diff HEAD"}
PEERS: dict[str, Steps] = {
    "codegraph": {Task.GRAPH: "init .", Task.IMPACT: "impact {name}", Task.GRAPH_EDITED: "sync ."},
    "graphify": {Task.GRAPH: "update .", Task.IMPACT: "affected {id}", Task.GRAPH_EDITED: "update ."},
    "repowise": {
        Task.BUILD: "init --yes --no-prose --no-editor-setup",
        Task.REBUILD: "update",
        Task.BUILD_EDITED: "update --working-tree",
    },
}
TARGETS = {
    Task.BUILD: "9 floors, under 1,000 MB",
    Task.REBUILD: "1 floor",
    Task.BUILD_EDITED: "2 floors",
    Task.RESTORED: "2 floors",
    Task.SAVE: "1 floor",
    Task.GRAPH: "4 floors, and 0.33 of CodeGraph's time",
    Task.IMPACT: "1.5 of CodeGraph's time",
}
SAVES, IDLE_SECONDS = 3, 10


@dataclass(frozen=True)
class Function:
    id: str
    name: str
    path: str
    start: int
    end: int


def most_called(graph_file: Path) -> Function:
    """Return the Python function, outside the tests, with the most callers in what `graph` printed."""
    graph = json.loads(graph_file.read_bytes())
    callers = Counter(e["target"] for e in graph["edges"] if e["relation"] == "calls" and e["certain"])
    functions = [
        Function(node["id"], node["name"], node["path"], node["start"], node["end"])
        for node in graph["nodes"]
        if node["kind"] == "function" and node["path"].endswith(".py") and "test" not in node["path"]
    ]
    if not functions:
        sys.exit("The repository has no Python function, which the edit needs.")
    return max(functions, key=lambda function: callers[function.id])


def edit(folder: Path, function: Function) -> None:
    """Put a statement before a function's last, which also moves all that follows in the file."""
    file = folder / function.path
    lines = file.read_bytes().splitlines(keepends=True)
    last = next(
        node.body[-1]
        for node in ast.walk(ast.parse(b"".join(lines)))
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) and node.end_lineno == function.end
    )
    lines.insert(last.lineno - 1, lines[last.lineno - 1][: last.col_offset] + b"print('edited')\n")
    file.write_bytes(b"".join(lines))


def parse_floor(folder: Path) -> float:
    files, times = list(folder.rglob("*.py")), []
    parser = Parser(Language(tree_sitter_python.language()))
    for _ in range(3):
        started = time.perf_counter()
        for file in files:
            parser.parse(file.read_bytes())
        times.append(time.perf_counter() - started)
    return min(times)


def run_steps(
    program: str, steps: Steps, folder: Path, function: Function, limit: float | None = None
) -> Iterator[tuple[Task, Cost]]:
    for task, arguments in steps.items():
        if task in AFTER_THE_EDIT:
            edit(folder, function)
        command = [program, *(word.format_map(vars(function)) for word in arguments.split())]
        # A peer's status may only mean that it left some files out, so it is shown beside the time.
        cost = min(
            measure(command, folder, limit, check=program == REPOPLAN) for _ in range(REPEATS.get(task, 1))
        )
        print(f"{Path(program).name}, {task}: {cost.seconds:.2f} s", file=sys.stderr)
        yield task, cost


def run_peer(
    program: str, steps: Steps, repo: Path, function: Function, limit: float
) -> dict[Task, Cost | str]:
    """Return each task's cost. One that ran out of time says so, and is the last."""
    found: dict[Task, Cost | str] = {}
    with tempfile.TemporaryDirectory() as scratch:
        try:
            for task, cost in run_steps(program, steps, clone(repo, scratch), function, limit):
                found[task] = cost
        except RunError as error:
            found[list(steps)[len(found)]] = str(error)
    return found


def build_with_restored_cache(repo: Path, built: Path) -> Cost:
    """Build as CI does: at another path, with another home folder, and with a copy of only the cache."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = clone(repo, scratch)
        for cache in built.rglob(".repoplan/cache"):
            shutil.copytree(cache, folder / cache.relative_to(built), copy_function=shutil.copyfile)
        # A cache is trusted only in a clone with a remote. Git does not contact it.
        subprocess.run(["git", "remote", "add", "origin", repo], cwd=folder, check=True)
        return measure([REPOPLAN, "build"], folder, in_ci=True)


@dataclass(frozen=True)
class Round:
    """One run of all our tasks."""

    floor: float
    function: Function
    costs: dict[Task, Cost]
    serving: str
    """What the server's row leaves out."""


def run_ours(repo: Path) -> Round:
    with tempfile.TemporaryDirectory() as scratch:
        folder = clone(repo, scratch)
        floor = parse_floor(folder)
        costs = {Task.GRAPH: measure([REPOPLAN, "graph", "--json"], folder)}
        function = most_called(folder.with_name("output"))
        costs.update(run_steps(REPOPLAN, {Task.GRAPH_EDITED: "graph --json"}, folder, function))
    with tempfile.TemporaryDirectory() as scratch:
        folder = clone(repo, scratch)
        costs.update(run_steps(REPOPLAN, BUILDING, folder, function))
        costs[Task.RESTORED] = build_with_restored_cache(repo, folder)
        costs.update(run_steps(REPOPLAN, EDITING, folder, function))
        serving = time_server(folder, function.path, SAVES, IDLE_SECONDS)
    costs[Task.SAVE] = Cost(serving.median.seconds, serving.median.cpu_seconds, 0, 0)
    return Round(floor, function, costs, describe(serving))


def warm_up() -> None:
    """Have Python compile our modules and those that a build imports, as an install with pip does."""
    compileall.compile_dir(Path(mkdocs_repoplan.__file__).parent, quiet=1)
    with tempfile.TemporaryDirectory() as scratch:
        (folder := Path(scratch, "repo")).mkdir()
        (folder / "README.rst").write_text("Shop\n====\n\nSells things.\n")
        (folder / "shop.py").write_text("def sell(): ...\n")
        measure([REPOPLAN, "build"], folder)


def compare(repo: Path, programs: Mapping[str, str], runs: int, limit: float) -> None:
    rounds = [run_ours(repo) for _ in range(runs)]
    floor, function = min(each.floor for each in rounds), rounds[0].function
    peers = {name: run_peer(path, PEERS[name], repo, function, limit) for name, path in programs.items()}
    rows = []
    for task in Task:
        cost = min(each.costs[task] for each in rounds)
        own = f"{cost.seconds:.2f} s ({cost.cpu_seconds:.2f} of CPU)"
        if cost.megabytes:
            own += f", {cost.megabytes:,.0f} MB"
        theirs = [beside(found.get(task, ""), cost) for found in peers.values()]
        rows.append([task, own, f"{cost.seconds / floor:.2f}", TARGETS.get(task, ""), *theirs])
    print(f"\n{repo.name}: the floor is {floor:.2f} s, and the function is {function.id}.\n")
    print_table(["", "repoplan", "Floors", "Target on Django", *peers], rows)
    print(f"\n{rounds[-1].serving}")


def beside(theirs: Cost | str, ours: Cost) -> str:
    if isinstance(theirs, str):
        return theirs
    share = ours.seconds / theirs.seconds
    shown = f"{theirs.seconds:.2f} s, {theirs.megabytes:,.0f} MB; ours takes {share:.2f} of that time"
    return shown + (f", exit status {theirs.status}" if theirs.status else "")


def program(typed: str) -> str:
    if not (found := shutil.which(typed)):
        raise argparse.ArgumentTypeError(f"{typed} is no program")
    return str(Path(found).absolute())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("repos", type=Path, nargs="+", metavar="REPO")
    parser.add_argument("--codegraph", type=program, help="from npm's @colbymchenry/codegraph")
    parser.add_argument("--graphify", type=program, help="from PyPI's graphifyy")
    parser.add_argument("--repowise", type=program, help="from PyPI's repowise")
    parser.add_argument("--limit", type=float, default=900, help="seconds for each of a peer's commands")
    parser.add_argument("--runs", type=int, default=1, help="how often ours run; the best counts")
    options = parser.parse_args()
    if options.runs < 1:
        parser.error("--runs must be 1 or more")
    for repo in options.repos:
        if not (repo / ".git").exists():
            parser.error(f"{repo} is no git repository")
    programs = {name: path for name in PEERS if (path := getattr(options, name))}
    try:
        warm_up()
        for repo in options.repos:
            compare(repo.resolve(), programs, options.runs, options.limit)
    except RunError as error:
        sys.exit(f"repoplan ended with {error}.")


if __name__ == "__main__":
    main()
