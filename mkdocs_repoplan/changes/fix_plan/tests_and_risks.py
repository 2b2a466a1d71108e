"""The parts of a fix plan that come from the graph: the tests to run, and the code that may be affected."""

import posixpath
import re
from collections.abc import Iterator, Sequence

from mkdocs_repoplan.changes.fix_plan.document import cite
from mkdocs_repoplan.changes.fix_plan.safe_text import is_quotable
from mkdocs_repoplan.changes.impact import Level, ReachedTest, Version, assumed_change, impacted_by, tests_for
from mkdocs_repoplan.changes.localization import FaultLocation
from mkdocs_repoplan.console import count
from mkdocs_repoplan.graph.conventions import PACKAGE_STEMS
from mkdocs_repoplan.graph.queries import is_test_code
from mkdocs_repoplan.graph.words import lower_words
from mkdocs_repoplan.repo.model import Role
from mkdocs_repoplan.repo.tasks import read_tasks
from mkdocs_repoplan.repo.tasks.defaults import default_tasks
from mkdocs_repoplan.repo.tasks.model import Goal

_MAX_NAMED = 3
_JAVASCRIPT_LANGUAGES = ("javascript", "typescript", "tsx", "vue", "svelte")


def nearest_tests(places: Sequence[FaultLocation], title: str, now: Version) -> list[ReachedTest]:
    """Return the tests that can run these places. Hundreds may, so those named like the issue come first."""
    symbols = filter(None, (now.graph.symbols.get(place.symbol or place.path) for place in places))
    tests = tests_for([assumed_change(symbol) for symbol in symbols], now, now)
    first = places[0]
    words = set(lower_words(f"{title} {posixpath.basename(first.symbol or first.path)}"))
    return sorted(
        (test for test in tests if is_quotable(test.id)),
        key=lambda test: (
            not _is_named_after(test.path, first.path),
            posixpath.dirname(test.path) != posixpath.dirname(first.path),
            -len(words.intersection(lower_words(test.id.rpartition("/")[2]))),
        ),
    )


def file_for_new_test(place: FaultLocation, tests: Sequence[ReachedTest], now: Version) -> str | None:
    """Return the file in which a new test of this place belongs."""
    own = [file.path for file in now.inventory.with_role(Role.TEST) if _is_named_after(file.path, place.path)]
    if len(own) == 1 and is_quotable(own[0]):
        return own[0]
    return tests[0].path if tests else None


def testing_advice(place: FaultLocation, tests: Sequence[ReachedTest], now: Version) -> Iterator[str]:
    """Yield the sentences that say which tests to run, and the command for the whole suite."""
    named = _first_few([f"`{test.pytest or test.id}`" for test in tests])
    yield (
        f"Run the tests that can reach this code: {named}" if tests else "No test is known to reach this code"
    )
    tasks = (*read_tasks(now.inventory), *default_tasks(now.inventory))
    # A Python project may have a package.json for its pages' scripts, and the other way round.
    is_script = now.inventory.files[place.path].language in _JAVASCRIPT_LANGUAGES
    suite = min(
        (task for task in tasks if task.goal is Goal.TEST),
        key=lambda task: ((task.path == "package.json") != is_script, "test" not in task.command),
        default=None,
    )
    yield "Run the whole suite" + (f": `{suite.command}`" if suite else "")


def risks(places: Sequence[FaultLocation], now: Version) -> Iterator[str]:
    """Yield a sentence for each place that code outside the tests depends on, or that is public."""
    symbols = now.graph.symbols
    for symbol in (symbols[id] for id in dict.fromkeys(place.symbol for place in places) if id):
        found = impacted_by([assumed_change(symbol)], now, now)
        found = [each for each in found if not is_test_code(now.graph, now.inventory, symbols[each.id])]
        users = [
            f"`{symbols[each.id].qualname}` ({cite(each.path, each.line)})"
            for each in found
            if each.level is Level.DIRECT and each.id != each.path
        ]
        if users:
            reached = f"{count(len(found), 'place')} outside the tests"
            yield f"A change to `{symbol.qualname}` may affect {reached}, starting with {_first_few(users)}"
        elif symbol.public:
            yield f"`{symbol.qualname}` is public, so code outside the repository may depend on it"


def _is_named_after(test: str, source: str) -> bool:
    """True for a test file such as `test_cart.py` for `cart.py`. An index file goes by its folder's name."""
    folder, name = posixpath.split(source)
    stem = name.partition(".")[0]
    if stem in PACKAGE_STEMS and posixpath.dirname(test) != folder:
        stem = posixpath.basename(folder)
    else:
        stem = stem.strip("_")
    pattern = rf"(test_?)?{re.escape(stem)}([._-]?(tests?|spec))?\.\w+"
    return re.fullmatch(pattern, posixpath.basename(test), re.I) is not None


def _first_few(names: Sequence[str]) -> str:
    return ", ".join(names[:_MAX_NAMED]) + (
        f" and {len(names) - _MAX_NAMED} more" if names[_MAX_NAMED:] else ""
    )
