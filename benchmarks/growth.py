"""Runs commands on repositories of two sizes, and fails if their time or memory grows too fast.

    growth.py [SHAPE...] [--command NAME]... [--copies-of REPO]

A shape is a made-up repository. With --copies-of, a real one is measured too, once and ten times over in
folders of one repository. Each command starts with no cache. Its CPU time, workers included, is taken less
that of the same command on a repository with next to no code, so that starting the program does not hide
the growth. Memory is the peak as it is.
"""

import argparse
import contextlib
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from measuring import REPOPLAN, Cost, RunError, measure, print_table
from shapes import SHAPES, Files, Shape

SIZE_FACTOR = 10
MAX_GROWTH = 12
COMMANDS = ("graph", "impact --json", "build")


def copies_of(repo: Path) -> Shape:
    """Return the shape whose size is a number of copies of a repository's text files."""
    listed = subprocess.check_output(["git", "ls-files", "-z"], cwd=repo, text=True).split("\0")[:-1]
    texts = {}
    for path in listed:
        with contextlib.suppress(OSError, UnicodeError):
            texts[path] = (repo / path).read_text()

    def write(size: int) -> Files:
        copies = {f"app{number}/{path}": text for number in range(size) for path, text in texts.items()}
        return copies | {"start.py": "def start(): ...\n"}

    return Shape(write, 1, "start.py::start")


def write_repository(shape: Shape, size: int, root: Path) -> None:
    for path, text in shape.write(size).items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text)
    git = ["git", "-c", "user.name=Benchmark", "-c", "user.email=", "-c", "commit.gpgSign=false"]
    for command in (["init", "-q"], ["add", "-A"], ["-c", "gc.auto=0", "commit", "-q", "-m", "Add the code"]):
        subprocess.run([*git, *command], cwd=root, check=True)


def costs(shape: Shape, size: int, commands: list[str]) -> dict[str, Cost]:
    """Return the cost of a cold run of each command."""
    found = {}
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, "repo")
        write_repository(shape, size, root)
        for command in commands:
            shutil.rmtree(root / ".repoplan", ignore_errors=True)
            symbol = [shape.symbol] if command.startswith("impact") else []
            found[command] = measure([REPOPLAN, *command.split(), *symbol], root)
    return found


def median_costs(shape: Shape, size: int, commands: list[str]) -> dict[str, Cost]:
    """Take the middle one of three short runs. Their noise would count ten times in the ratio."""
    runs = [costs(shape, size, commands) for _ in range(3)]
    return {
        name: sorted((run[name] for run in runs), key=lambda cost: cost.cpu_seconds)[1] for name in commands
    }


def shown(cost: Cost) -> str:
    return f"{cost.cpu_seconds:.1f} s, {cost.megabytes:,.0f} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("shapes", nargs="*", metavar="SHAPE", help=f"any of {', '.join(SHAPES)}")
    parser.add_argument("--command", action="append", choices=COMMANDS, help="measure only this command")
    parser.add_argument("--copies-of", type=Path, metavar="REPO", help="measure copies of this clone")
    options = parser.parse_args()
    if unknown := [name for name in options.shapes if name not in SHAPES]:
        parser.error(f"there is no shape called {unknown[0]}; choose from {', '.join(SHAPES)}")
    commands = options.command or list(COMMANDS)

    shapes = {name: SHAPES[name] for name in options.shapes}
    if options.copies_of:
        shapes[options.copies_of.name] = copies_of(options.copies_of)

    rows, too_slow = [], []
    for name, shape in (shapes or SHAPES).items():
        try:
            start = median_costs(shape, min(2, shape.size - 1), commands)
            small = median_costs(shape, shape.size, commands)
            large = costs(shape, shape.size * SIZE_FACTOR, commands)
        except RunError as error:
            sys.exit(f"repoplan ended with {error} on the shape {name}.")
        for command in commands:
            start_up = start[command].cpu_seconds
            growth = (large[command].cpu_seconds - start_up) / (small[command].cpu_seconds - start_up)
            memory = large[command].megabytes / small[command].megabytes
            figures = f"{start_up:.1f} s", shown(small[command]), shown(large[command])
            rows.append(
                (f"{name}, {shape.size:,}", f"`{command}`", *figures, f"{growth:.1f}", f"{memory:.1f}")
            )
            if max(growth, memory) > MAX_GROWTH:
                too_slow.append(f"{command} on {name}")
    print_table(
        ("Shape and size", "Command", "Start-up", "At that size", "At ten times", "Time", "Memory"), rows
    )
    if too_slow:
        sys.exit(f"Time or memory grew more than {MAX_GROWTH} times: {', '.join(too_slow)}.")


if __name__ == "__main__":
    main()
