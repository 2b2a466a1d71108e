"""Scores the system changes that `impact --diff` reports for real commits, against a reading of each diff.

Usage: python benchmarks/impact_system.py choose CLONE...
       python benchmarks/impact_system.py score FOLDER [SET]

`choose` prints the commits to label. Going back from a clone's head, it takes the first that fits each of
`PLACES`, among those that are no merge and change 10 to 400 lines outside tests, translations and documents.

`score` reads the labels in impact_system.json. FOLDER has a clone of each application, under the name that
the labels give it, and those are checked out at each commit in turn. A change is right if its kind, its
direction and its name all agree. In working code every call resolves, so any that is reported is false.
"""

import json
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from mkdocs_repoplan.changes.impact import Version, impacted_by
from mkdocs_repoplan.changes.impact.history import changes_since
from mkdocs_repoplan.changes.impact.report import SystemDiff, diff_system
from mkdocs_repoplan.config import Settings
from mkdocs_repoplan.pipeline import Run
from mkdocs_repoplan.project import open_project

LABELS = Path(__file__).with_suffix(".json")
WANTED = {
    "routes": r"(?m)(urls|routes?|router)\.(py|go|rb|ts)$|^routes/|/(api|ui)/(api|ui)\.go$",
    "data": r"(?m)models\.py$|^model/|migrations?[/.]|migrate/|schema\.prisma$",
    "settings": r"(?m)settings/\w+\.py$|config/\w+\.go$|\.env\.|compose\.ya?ml$",
    "refactoring": r"(?i)\A.*\b(refactor|rename|move|extract|simplify)",
}
"""Patterns for a commit's subject, followed by the paths that it changes, one on each line."""
PLACES = ("refactoring", "routes", "routes", "data", "settings")
_NOT_COUNTED = re.compile(r"test|spec/|locale|lang/|translation|docs/|\.md$|lock|\.sum$")


def git(clone: Path, *arguments: str) -> str:
    return subprocess.run(["git", *arguments], cwd=clone, capture_output=True, text=True, check=True).stdout


def choose(clone: Path) -> Iterator[tuple[str, str, str]]:
    """Yield the reason, the id and the subject of each chosen commit."""
    open_places = list(PLACES)
    for record in git(clone, "log", "--no-merges", "-500", "--numstat", "--format=%x00%h %s").split("\0")[1:]:
        title, *rows = filter(None, record.splitlines())
        commit, _, subject = title.partition(" ")
        files = [row.split("\t") for row in rows if not _NOT_COUNTED.search(row) and row[0] != "-"]
        if 10 <= sum(int(added) + int(removed) for added, removed, _ in files) <= 400:
            text = "\n".join([subject, *(path for _, _, path in files)])
            if reason := next((each for each in open_places if re.search(WANTED[each], text)), None):
                open_places.remove(reason)
                yield reason, commit, subject


def reported(clone: Path, commit: str) -> SystemDiff:
    """Return the system's part of the report on one commit."""
    git(clone, "checkout", "-q", "--detach", commit)
    run = Run(open_project(clone, Settings(), has_config=False).in_progress(), dry_run=True, use_model=False)
    now = Version(run.inventory, run.graph)
    changes, before = changes_since("HEAD~1", now, run.cache)
    return diff_system(changes, impacted_by(changes, before, now, depth=1), before, now, run)


def spelled(change: str) -> str:
    """Spell a change alike whether it names a table or its class, and a job with its module or not."""
    kind, direction, name = change.split(" ", 2)
    if kind in ("entity", "field"):
        name = re.sub(r"(ie)?s(?=\.|$)", lambda end: "y" if end[1] else "", name.lower()).replace("_", "")
    return f"{kind} {direction} {name.rpartition('.')[2] if kind == 'job' else name}"


def score(folder: Path, labelled: list[dict]) -> None:
    """Print each disagreement, and then the totals."""
    totals: Counter[str] = Counter()
    for each in labelled:
        report = reported(folder / each["application"], each["commit"])
        found = {spelled(f"{c.kind} {c.change} {c.name}"): c.details for c in report.changes}
        expected = set(map(spelled, each["changes"]))
        false, missed = sorted(found.keys() - expected), sorted(expected - found.keys())
        print(
            each["application"],
            each["commit"],
            f"{len(expected) - len(missed)} of {len(expected)}",
            flush=True,
        )
        for name in false:
            print("  false:", name, found[name])
        for name in missed:
            print("  missed:", name)
        for call in report.unresolved:
            print("  unresolved:", call)
        totals.update(right=len(expected) - len(missed), false=len(false), missed=len(missed))
        totals.update(
            quiet=not expected, still_quiet=not (expected or found), unresolved=len(report.unresolved)
        )
    right = totals["right"]
    print(f"Precision {right} of {right + totals['false']}, recall {right} of {right + totals['missed']}.")
    print(f"Of {totals['quiet']} commits that change nothing, {totals['still_quiet']} report nothing.")
    print(f"{totals['unresolved']} calls were said not to resolve.")


def main(arguments: list[str]) -> None:
    match arguments:
        case ["choose", *clones]:
            for clone in map(Path, clones):
                for row in choose(clone):
                    print(clone.name, *row)
        case ["score", folder, *sets]:
            labels = json.loads(LABELS.read_text(encoding="utf-8"))
            score(Path(folder).resolve(), [each for name in sets or labels for each in labels[name]])
        case _:
            sys.exit(__doc__)


if __name__ == "__main__":
    main(sys.argv[1:])
