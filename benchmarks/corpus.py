"""Builds the wiki of each repository with `--strict`, and prints a row of a Markdown table for each.

Usage: python benchmarks/corpus.py CLONE...

Each site is left in its clone's `.repoplan/site`, to be read. The exit status is 1 if any build fails.
"""

import subprocess
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from mkdocs_repoplan.config import Settings
from mkdocs_repoplan.pipeline import Run
from mkdocs_repoplan.project import open_project
from mkdocs_repoplan.repo.model import Role

COLUMNS = ("Repository", "Commit", "Language", "Source files", "Not parsed", "Pages", "Strict build")


def describe(clone: Path) -> list[object]:
    """Return the cells between a repository's name and its verdict, from what its build has stored."""
    run = Run(open_project(clone, Settings(), has_config=False), dry_run=True, use_model=False)
    sources = run.inventory.with_role(Role.SOURCE)
    languages = Counter(file.language for file in sources)
    return [
        (run.inventory.commit or "")[:8],
        max(languages, key=languages.__getitem__, default=""),
        len(sources),
        sum(file.path in run.graph.unparsed for file in sources),
        len(run.planned.plan.pages),
    ]


def main(clones: Sequence[Path]) -> int:
    """Print the table, and the messages of each build that fails."""
    if not clones:
        sys.exit(__doc__)
    print(_row(COLUMNS), _row(["---"] * len(COLUMNS)), sep="\n")
    failed = False
    for clone in clones:
        command = [sys.executable, "-m", "mkdocs_repoplan", "build", "--strict", str(clone)]
        build = subprocess.run(command, capture_output=True, text=True, check=False)
        if build.returncode:
            failed = True
            print(_row([clone.name, *[""] * (len(COLUMNS) - 2), "failed"]), flush=True)
            print(build.stderr, file=sys.stderr)
        else:
            print(_row([clone.name, *describe(clone), "passed"]), flush=True)
    return int(failed)


def _row(cells: Sequence[object]) -> str:
    return f"| {' | '.join(map(str, cells))} |"


if __name__ == "__main__":
    sys.exit(main([Path(argument).resolve() for argument in sys.argv[1:]]))
