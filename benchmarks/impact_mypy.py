"""Sets direct impact against the errors that mypy reports after random signature changes.

    impact_mypy.py REPO PATH... [--seed N] [--changes N]

In a scratch clone, mypy checks the PATHs. Then functions and methods of the source files are drawn at random,
by Python's own parser, and each in turn gets one more required parameter, on the line where its list starts.
A draw that gives mypy no new error outside the function itself has nothing to find, and is replaced. A place
is a line with a new error. It is found if it lies in a block that `impact --diff HEAD` calls direct; of a
class, only the reported line counts.
"""

import argparse
import ast
import random
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from mkdocs_repoplan.cache import Cache
from mkdocs_repoplan.changes.impact import Level, Version, classify, impacted_by
from mkdocs_repoplan.changes.impact.history import version_at
from mkdocs_repoplan.graph.build import build_graph
from mkdocs_repoplan.languages.kinds import CLASSES
from mkdocs_repoplan.repo.inventory import take_inventory
from mkdocs_repoplan.repo.model import Role
from mkdocs_repoplan.state import State

Function = ast.FunctionDef | ast.AsyncFunctionDef


def functions(node: ast.AST) -> Iterator[Function]:
    """Yield the functions and methods, but no properties, which take no arguments, and no overloads."""
    for child in node.body:
        if isinstance(child, ast.ClassDef):
            yield from functions(child)
        elif isinstance(child, Function) and not any(
            re.search("property|setter|overload", ast.unparse(mark)) for mark in child.decorator_list
        ):
            yield child


def with_parameter(text: str, function: Function) -> str:
    """Add a first parameter, after any `self` or `cls`, and move no line."""
    lines, first = text.split("\n"), next(iter(function.args.args), None)
    if first and first.arg in ("self", "cls"):
        row, column, added = first.end_lineno - 1, first.end_col_offset, ", added: complex"
    else:
        row = function.lineno - 1
        column, added = lines[row].index("(") + 1, "added: complex, "
    lines[row] = lines[row][:column] + added + lines[row][column:]
    return "\n".join(lines)


def errors(root: Path, paths: list[str]) -> set[tuple[str, int, str]]:
    done = subprocess.run([sys.executable, "-m", "mypy", *paths], cwd=root, capture_output=True, text=True)
    if done.returncode > 1:
        sys.exit(done.stdout + done.stderr)
    return {
        (path, int(line), text)
        for path, line, text in re.findall(r"(?m)^(.+?):(\d+): error: (.*)", done.stdout)
    }


def direct_lines(root: Path) -> tuple[int, set[tuple[str, int]]]:
    """Return the number of directly affected blocks, and their lines."""
    state, inventory = State(root / ".repoplan"), take_inventory(root)
    now = Version(inventory, build_graph(inventory, Cache(state)))
    before = version_at("HEAD", now, Cache(state))
    direct = [e for e in impacted_by(classify(before, now), before, now, depth=1) if e.level is Level.DIRECT]
    return len(direct), {
        (e.path, line)
        for e in direct
        for line in ([e.line] if now.graph.symbols[e.id].kind in CLASSES else range(e.start, e.end + 1))
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repo", type=Path)
    parser.add_argument("paths", nargs="+")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--changes", type=int, default=20)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        subprocess.run(["git", "clone", "--quiet", "--shared", options.repo, root], check=True)
        sources = [f.path for f in take_inventory(root).with_role(Role.SOURCE) if f.language == "python"]
        draws = [(path, each) for path in sources for each in functions(ast.parse((root / path).read_text()))]
        random.Random(options.seed).shuffle(draws)
        old, changes, idle, places, found, blocks = errors(root, options.paths), 0, 0, 0, 0, 0
        while changes < options.changes:
            path, function = draws.pop()
            text = (root / path).read_text()
            (root / path).write_text(with_parameter(text, function))
            own = {(path, line) for line in range(function.lineno, function.end_lineno + 1)}
            if new := {error[:2] for error in errors(root, options.paths) - old} - own:
                proposed, lines = direct_lines(root)
                changes, places, blocks = changes + 1, places + len(new), blocks + proposed
                found += len(new & lines)
                print(f"{path} {function.name}: {len(new & lines)} of {len(new)}, {proposed} blocks")
                print(
                    "".join(f"  missed {p}:{line}\n" for p, line in sorted(new - lines)), end="", flush=True
                )
            else:
                idle += 1
            (root / path).write_text(text)
    print(
        f"{found} of {places} places ({found / places:.1%}) in {blocks} direct blocks; {idle} draws replaced"
    )


if __name__ == "__main__":
    main()
