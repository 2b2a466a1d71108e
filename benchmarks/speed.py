"""Times `repoplan graph --json`, cold and after one edit, beside the parse floor and CodeGraph.

    speed.py REPO [--codegraph PROGRAM] [--runs 3]

Everything runs in turns on scratch clones of REPO, and the best run of each counts. The floor is the time
that one core needs to read and parse the Python files. Memory is the peak of a command's processes
together, with shared pages counted once; it is sampled in a run of its own, and needs Linux.
"""

import argparse
import contextlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

import tree_sitter_python
from tree_sitter import Language, Parser

OURS = [sys.executable, "-m", "mkdocs_repoplan", "graph", "--json"]
OFFLINE = {"DO_NOT_TRACK": "1", "CODEGRAPH_NO_DOWNLOAD": "1", "CODEGRAPH_NO_DAEMON": "1"}
"""Turns off CodeGraph's telemetry, update check, downloads and background process."""
EDIT = "\n\ndef added_by_the_benchmark():\n    return len([])\n"

Measure = Callable[[list[str], Path], float]


def start(command: list[str], folder: Path) -> subprocess.Popen[bytes]:
    with (folder.parent / "log").open("wb") as log:
        return subprocess.Popen(
            command,
            cwd=folder,
            env=os.environ | OFFLINE,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=log,
        )


def finish(process: subprocess.Popen[bytes], folder: Path) -> None:
    if process.wait():
        sys.exit(f"{process.args!r} failed:\n{(folder.parent / 'log').read_text()}")


def seconds(command: list[str], folder: Path) -> float:
    started = time.perf_counter()
    finish(start(command, folder), folder)
    return time.perf_counter() - started


def megabytes(command: list[str], folder: Path) -> float:
    process, peak = start(command, folder), 0
    while process.poll() is None:
        peak = max(peak, sum(kilobytes(process.pid)))
        time.sleep(0.02)
    finish(process, folder)
    return peak / 1024


def kilobytes(pid: int) -> Iterator[int]:
    """Yield the proportional set size of a process and of each below it."""
    with contextlib.suppress(OSError):  # It may end at any moment.
        lines = Path(f"/proc/{pid}/smaps_rollup").read_text().splitlines()
        yield from (int(line.split()[1]) for line in lines if line.startswith("Pss:"))
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            for child in children.read_text().split():
                yield from kilobytes(int(child))


def parse_floor(files: list[Path]) -> float:
    parser = Parser(Language(tree_sitter_python.language()))
    started = time.perf_counter()
    for file in files:
        parser.parse(file.read_bytes())
    return time.perf_counter() - started


def one_round(repo: Path, codegraph: str | None, measure: Measure) -> dict[str, float]:
    """Measure each program on a fresh clone, and again after adding a function to the largest source file."""
    programs = {"repoplan": (OURS, OURS)}
    if codegraph:
        programs["codegraph"] = ([codegraph, "init", "."], [codegraph, "sync", "."])
    found = {}
    for name, (cold, again) in programs.items():
        with tempfile.TemporaryDirectory() as scratch:
            clone = Path(scratch, "repo")
            subprocess.run(["git", "-c", "advice.detachedHead=false", "clone", "-q", repo, clone], check=True)
            files = sorted(clone.rglob("*.py"))
            sources = [file for file in files if "test" not in str(file.relative_to(clone))]
            if not sources:
                sys.exit(f"{repo} has no Python source, which the floor and the edit need.")
            if measure is seconds and "floor" not in found:
                found["floor"] = parse_floor(files)
            found[f"{name}_cold"] = measure(cold, clone)
            with max(sources, key=lambda file: file.stat().st_size).open("a") as edited:
                edited.write(EDIT)
            found[f"{name}_edited"] = measure(again, clone)
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("repo", type=Path)
    parser.add_argument("--codegraph", metavar="PROGRAM", help="from npm's @colbymchenry/codegraph")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    if options.runs < 1:
        parser.error("--runs must be 1 or more")
    if options.codegraph and not shutil.which(options.codegraph):
        parser.error(f"{options.codegraph} is no program")
    codegraph = options.codegraph and str(Path(shutil.which(options.codegraph) or "").absolute())
    runs = defaultdict(list)
    for _ in range(options.runs):
        for name, value in one_round(options.repo, codegraph, seconds).items():
            runs[name].append(value)
    best = {name: min(values) for name, values in runs.items()}
    memory = one_round(options.repo, codegraph, megabytes)
    ratios = {
        "cold_to_floor": best["repoplan_cold"] / best["floor"],
        "edited_to_cold": best["repoplan_edited"] / best["repoplan_cold"],
    }
    if codegraph:
        ratios |= {
            f"{run}_to_codegraph": best[f"repoplan_{run}"] / best[f"codegraph_{run}"]
            for run in ("cold", "edited")
        }
    if memory.get("codegraph_cold"):
        ratios["memory_to_codegraph"] = memory["repoplan_cold"] / memory["codegraph_cold"]
    report = {"seconds": best, "megabytes": memory, "ratios": ratios}
    print(
        json.dumps(
            {part: {k: round(v, 2) for k, v in values.items()} for part, values in report.items()}, indent=2
        )
    )


if __name__ == "__main__":
    main()
