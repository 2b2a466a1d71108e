"""Counts how often `locate` finds the file that fixed an issue of SWE-bench Lite, beside plain BM25.

    locating.py TASKS SYMPY DJANGO WORK

TASKS is `results/acr-run-1` of github.com/AutoCodeRoverSG/auto-code-rover, of which only the issues of
Django and SymPy are read, without their hints. SYMPY is a full clone. DJANGO is a folder with the source
archives of the first alphas from 2.2 to 4.2. WORK keeps the unpacked code and its graphs between runs.

The code searched is older than every fix, and each version's issues share it: for SymPy the newest common
ancestor of their base commits, for Django the alpha that was cut as work on their version began.
The baseline ranks the Python files outside the tests with SQLite's BM25 and Porter stemmer.
Weights are chosen on the half "tuning" alone; a hash of an issue's id decides its half.
"""

import argparse
import hashlib
import json
import re
import sqlite3
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from mkdocs_repoplan.cache import Cache
from mkdocs_repoplan.changes.localization import Confidence, locate
from mkdocs_repoplan.graph.build import build_graph
from mkdocs_repoplan.repo.inventory import take_inventory
from mkdocs_repoplan.repo.model import File, Inventory, Role
from mkdocs_repoplan.state import State
from mkdocs_repoplan.system.build import build_system
from mkdocs_repoplan.system.reader import CodeReader

MIN_FIRST, MIN_FIVE, MIN_HIGH = 0.5, 0.78, 0.8
HEADER = "| Issues | Count | First | In five | BM25 first | BM25 in five | High | Medium | Low |"
PROJECTS = ("django", "sympy")
DJANGO_VERSIONS = ("2.2", "3.0", "3.1", "3.2", "4.0", "4.1", "4.2", "5.0")


@dataclass(frozen=True)
class Task:
    """An issue, and the one file that its fix changed."""

    id: str
    project: str
    version: str
    commit: str
    text: str
    fixed: str

    @property
    def half(self) -> str:
        return "held out" if hashlib.sha256(self.id.encode()).digest()[0] % 2 else "tuning"


@dataclass(frozen=True)
class Result:
    """The files that a fix changed, and what both methods answered."""

    fixed: Sequence[str]
    ours: Sequence[str]
    plain: Sequence[str]
    confidence: Confidence


def read_tasks(folder: Path) -> Iterator[Task]:
    """Yield the issues of the two projects."""
    for project in PROJECTS:
        for file in sorted(folder.glob(f"*/{project}__*/meta.json")):
            task = json.loads(file.read_bytes())["task_info"]
            (fixed,) = re.findall(r"^--- a/(.+)$", task["patch"], re.M)
            id, version, commit = task["instance_id"], task["version"], task["base_commit"]
            yield Task(id, project, version, commit, task["problem_statement"], fixed)


def unpack(tasks: Sequence[Task], sympy: Path, django: Path, work: Path) -> Path:
    """Return a folder with code from before all of one version's issues."""
    project, version = tasks[0].project, tasks[0].version
    folder = work / f"{project}-{version}"
    if not folder.exists():
        if project == "django":
            earlier = DJANGO_VERSIONS[DJANGO_VERSIONS.index(version) - 1]
            archive = (django / f"Django-{earlier}a1.tar.gz").read_bytes()
        else:
            git = ["git", "-C", str(sympy)]
            base = subprocess.check_output([*git, "merge-base", "--octopus", *(t.commit for t in tasks)])
            archive = subprocess.check_output([*git, "archive", "--format=tgz", "--prefix=x/", base.strip()])
        folder.mkdir(parents=True)
        subprocess.run(["tar", "-xz", "--strip-components=1"], input=archive, cwd=folder, check=True)
    return folder


def plain_search(inventory: Inventory, files: Sequence[File]) -> Callable[[str], list[str]]:
    """Return a function that gives the five files whose words fit a text best."""
    database = sqlite3.connect(":memory:")
    database.execute("CREATE VIRTUAL TABLE files USING fts5(path, body, tokenize='porter unicode61')")
    for file in files:
        database.execute("INSERT INTO files VALUES (?, ?)", (file.path, inventory.text(file.path)))

    def search(text: str) -> list[str]:
        words = " OR ".join(f'"{word}"' for word in dict.fromkeys(re.findall(r"[^\W_]+", text.lower())))
        best = database.execute("SELECT path FROM files WHERE files MATCH ? ORDER BY rank LIMIT 5", [words])
        return [path for (path,) in best]

    return search


def share(results: Sequence[Result], method: str, count: int) -> float:
    """Return the share of issues with a fixed file among a method's first `count`."""
    found = [result for result in results if set(result.fixed) & set(getattr(result, method)[:count])]
    return len(found) / max(len(results), 1)


def print_row(label: str, results: Sequence[Result]) -> None:
    """Print a row of the table."""
    cells = [f"{share(results, method, count):.0%}" for method in ("ours", "plain") for count in (1, 5)]
    for level in Confidence:
        rated = [result for result in results if result.confidence is level]
        cells.append(f"{share(rated, 'ours', 1) * len(rated):.0f} of {len(rated)}")
    print("|", " | ".join([label, str(len(results)), *cells]), "|", flush=True)


def main() -> int:
    """Print the table, and return 1 if a target is missed."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name in ("tasks", "sympy", "django", "work"):
        parser.add_argument(name, type=Path)
    given = parser.parse_args()
    versions = defaultdict(list)
    for task in read_tasks(given.tasks):
        versions[task.project, task.version].append(task)
    if not versions:
        parser.error(f"{given.tasks} holds no issue of Django or SymPy.")
    answers: dict[Task, Result] = {}
    for tasks in versions.values():
        folder = unpack(tasks, given.sympy, given.django, given.work)
        inventory = take_inventory(folder, cache=Cache(State(given.work / "state" / folder.name)))
        graph = build_graph(inventory, inventory.cache)
        system = build_system(CodeReader(inventory, graph))
        started = time.process_time()
        sources = [file for file in inventory.with_role(Role.SOURCE) if file.language == "python"]
        search = plain_search(inventory, sources)
        plain, halfway = [search(task.text) for task in tasks], time.process_time()
        for task, paths in zip(tasks, plain, strict=True):
            found = locate(task.text, inventory, graph, system)
            answers[task] = Result([task.fixed], found.candidates, paths, found.confidence)
        ratio = (time.process_time() - halfway) / (halfway - started)
        print(f"{folder.name}: {len(tasks)} issues, in {ratio:.1f} times BM25's time", file=sys.stderr)
    print(HEADER)
    for label in (*PROJECTS, "tuning", "held out"):
        print_row(label, [result for task, result in answers.items() if label in (task.project, task.half)])
    results = list(answers.values())
    print_row("all", results)
    high = [result for result in results if result.confidence is Confidence.HIGH]
    targets = ((results, 1, MIN_FIRST), (results, 5, MIN_FIVE), (high, 1, MIN_HIGH))
    reached = all(share(some, "ours", count) >= least for some, count, least in targets)
    return int(not reached or any(share(results, "ours", n) <= share(results, "plain", n) for n in (1, 5)))


if __name__ == "__main__":
    sys.exit(main())
