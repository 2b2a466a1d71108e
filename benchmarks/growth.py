"""Runs commands on made-up repositories of two sizes, and fails if their time grows too fast.

    growth.py [SHAPE...] [--command NAME]...

Each command starts with no cache. Its CPU time, workers included, is taken less that of the same command on a
repository of the same shape with two items, so that starting the program does not hide the growth.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from measuring import REPOPLAN, Cost, RunError, measure, print_table
from shapes import SHAPES, Shape

SIZE_FACTOR = 10
MAX_GROWTH = 15
COMMANDS = ("graph", "impact --json", "build")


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


def shown(cost: Cost) -> str:
    return f"{cost.cpu_seconds:.1f} s, {cost.megabytes:,.0f} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("shapes", nargs="*", metavar="SHAPE", help=f"any of {', '.join(SHAPES)}")
    parser.add_argument("--command", action="append", choices=COMMANDS, help="measure only this command")
    options = parser.parse_args()
    if unknown := [name for name in options.shapes if name not in SHAPES]:
        parser.error(f"there is no shape called {unknown[0]}; choose from {', '.join(SHAPES)}")
    commands = options.command or list(COMMANDS)

    rows, too_slow = [], []
    for name in options.shapes or SHAPES:
        shape = SHAPES[name]
        try:
            start = costs(shape, 2, commands)
            small = costs(shape, shape.size, commands)
            large = costs(shape, shape.size * SIZE_FACTOR, commands)
        except RunError as error:
            sys.exit(f"repoplan ended with {error} on the shape {name}.")
        for command in commands:
            start_up = start[command].cpu_seconds
            growth = (large[command].cpu_seconds - start_up) / (small[command].cpu_seconds - start_up)
            figures = f"{start_up:.1f} s", shown(small[command]), shown(large[command]), f"{growth:.1f}"
            rows.append((f"{name}, {shape.size:,}", f"`{command}`", *figures))
            if growth > MAX_GROWTH:
                too_slow.append(f"{command} on {name}")
    print_table(("Shape and size", "Command", "Start-up", "At that size", "At ten times", "Growth"), rows)
    if too_slow:
        sys.exit(f"Time grew more than {MAX_GROWTH} times: {', '.join(too_slow)}.")


if __name__ == "__main__":
    main()
