"""Counts how often `locate` finds a file that a real fix changed, from its subject line, beside plain BM25.

    locating_fixes.py {development,reported} CLONES WORK

CLONES holds a full clone of each project on GitHub, named as the project is. WORK keeps checkouts and caches.
Each fix is asked at its parent commit, so neither the files nor the history hold the answer.

The fixes of a project are the newest commits, up to the pinned one, that

- are no merges, and have "fix", "fixes" or "fixed" in their subject, with at least four other words,
- are not, by their subject, about upkeep such as typos, tests, documents, builds or translations,
- and modify one to three files, not counting tests, documents, translations, manifests and hidden files.

Each language has an application and a library in each set. Choose weights on "development" alone.
The baseline is SQLite's BM25 with its Porter stemmer, over the paths and text of the source files.
"""

import argparse
import re
import subprocess
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from locating import HEADER, Result, plain_search, print_row, share

from mkdocs_repoplan.changes.localization import locate
from mkdocs_repoplan.config import Settings
from mkdocs_repoplan.pipeline import Run
from mkdocs_repoplan.project import open_project
from mkdocs_repoplan.repo.model import Role

MIN_FIRST, MIN_FIVE = 0.6, 0.8
FIXES_PER_PROJECT = 15
MIN_WORDS, MAX_FILES = 4, 3
FIX = re.compile(r"\bfix(e[sd])?\b", re.I)
UPKEEP = re.compile(
    r"\b(typos?|spelling|grammar|lint\w*|rubocop|checkstyle|formatting|warnings?|test\w*|specs?|flaky|docs?"
    r"|documentation|javadocs?|comments|readme|changelog|ci|build|deps|dependenc\w+|bump|chore|release|revert"
    r"|merge|translations?|i18n)\b",
    re.I,
)
NOT_COUNTED = re.compile(
    r"(^|/)(\.|(tests?|specs?|__tests__|testdata|e2e|cypress|docs?|examples?|i18n|locales?|translations)/)"
    r"|[._](test|spec)\.\w+$|\.(md|rdoc|txt|lock|mod|sum|gradle|gemspec|png|svg)$"
    r"|(^|/)(package\.json|[\w-]+-lock\.\w+|pom\.xml|Gemfile|CHANGES)$"
)


@dataclass(frozen=True)
class Project:
    """A repository on GitHub, and the newest commit that is read."""

    name: str
    language: str
    commit: str


SETS = {
    "development": (
        Project("miniflux/v2", "Go", "106cdd09e1"),
        Project("gin-gonic/gin", "Go", "dcaa4296d1"),
        Project("linkwarden/linkwarden", "TypeScript", "7550ebb890"),
        Project("honojs/hono", "TypeScript", "28a9c12891"),
        Project("traccar/traccar", "Java", "9e5c458ad0"),
        Project("google/gson", "Java", "9835b6f901"),
        Project("huginn/huginn", "Ruby", "9faad4aeee"),
        Project("rack/rack", "Ruby", "8bf4eb0784"),
    ),
    "reported": (
        Project("knadh/listmonk", "Go", "911e0b774a"),
        Project("labstack/echo", "Go", "05489dc173"),
        Project("sct/overseerr", "TypeScript", "46a9b244ef"),
        Project("mswjs/msw", "TypeScript", "8a19d5485a"),
        Project("tchiotludo/akhq", "Java", "91aa445f66"),
        Project("jhy/jsoup", "Java", "46b620860a"),
        Project("lobsters/lobsters", "Ruby", "57268d762e"),
        Project("sidekiq/sidekiq", "Ruby", "1bb4aa06e5"),
    ),
}


@dataclass(frozen=True)
class Fix:
    """A commit, and the files that count as its fix."""

    commit: str
    subject: str
    files: tuple[str, ...]


def git(folder: Path, *arguments: str) -> str:
    """Run git in a folder, and return what it prints."""
    return subprocess.check_output(["git", "-C", str(folder), *arguments], text=True, errors="replace")


def find_fixes(clone: Path, newest: str) -> Iterator[Fix]:
    """Yield the commits that count as fixes, newest first."""
    for line in git(clone, "log", "--no-merges", "--min-parents=1", "--format=%H %s", newest).splitlines():
        commit, _, subject = line.partition(" ")
        words = re.findall(r"[^\W\d]\w+", FIX.sub("", subject))
        if not FIX.search(subject) or UPKEEP.search(subject) or len(words) < MIN_WORDS:
            continue
        modified = git(clone, "diff", "--name-only", "--no-renames", "--diff-filter=M", f"{commit}^", commit)
        files = tuple(path for path in modified.splitlines() if not NOT_COUNTED.search(path))
        if 1 <= len(files) <= MAX_FILES:
            yield Fix(commit, subject, files)


def before_each_fix(project: Project, clones: Path, work: Path) -> Iterator[tuple[Fix, Run]]:
    """Check out the parent of each fix in turn. Neighbours share most of the cache."""
    name = project.name.partition("/")[2]
    checkout = work.resolve() / name
    if not checkout.exists():
        git(clones, "clone", "--quiet", "--shared", "--no-checkout", name, str(checkout))
    for fix in islice(find_fixes(checkout, project.commit), FIXES_PER_PROJECT):
        git(checkout, "checkout", "--quiet", "--force", f"{fix.commit}^")
        yield fix, Run(open_project(checkout, Settings(), has_config=False), use_model=False)


def ask(fix: Fix, run: Run) -> Result:
    """Return the answers of both methods."""
    found = locate(fix.subject, run.inventory, run.graph, run.system)
    search = plain_search(run.inventory, run.inventory.with_role(Role.SOURCE))
    return Result(fix.files, found.candidates, search(fix.subject), found.confidence)


def main(arguments: Sequence[str]) -> int:
    """Print the table, and return 1 if a target is missed."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("set", choices=SETS)
    parser.add_argument("clones", type=Path)
    parser.add_argument("work", type=Path)
    given = parser.parse_args(arguments)
    print(HEADER)
    results = []
    for project in SETS[given.set]:
        own = [ask(fix, run) for fix, run in before_each_fix(project, given.clones, given.work)]
        print_row(f"{project.name} ({project.language})", own)
        results += own
    print_row("all", results)
    return int(share(results, "ours", 1) < MIN_FIRST or share(results, "ours", 5) < MIN_FIVE)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
