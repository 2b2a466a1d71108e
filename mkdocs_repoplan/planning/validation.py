"""The one validation of pages, whoever wrote them, and the choice of a page's evidence."""

import difflib
import fnmatch
import logging
import posixpath
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, fields, replace
from itertools import islice

from mkdocs_repoplan.graph.model import Graph, Relation
from mkdocs_repoplan.planning.model import PlannedPage
from mkdocs_repoplan.planning.survey import weight_of
from mkdocs_repoplan.planning.titles import capitalized
from mkdocs_repoplan.repo.model import DocumentKind, Inventory, Role

log = logging.getLogger(__name__)

MAX_EVIDENCE_FILES = 24
MAX_PAGES = 500
"""Each page holds the whole navigation, so the time of a build grows by the square of this."""
MAX_LEVELS = 20
_KEYS = [key.name for key in fields(PlannedPage)]
_SLUG = re.compile(r"[a-z0-9-]{1,100}")


@dataclass(frozen=True)
class Validated:
    """The pages that may be used, and what had to be dropped."""

    pages: list[PlannedPage]
    problems: list[str]
    breadths: dict[tuple[str, str], int] = field(default_factory=dict)
    """By slug and file, the size of the smallest folder or pattern that names it there; 1 for its path."""
    lost: dict[str, list[str]] = field(default_factory=dict)
    """By slug, the paths that name no file."""


def validate_pages(entries: Iterable[object], inventory: Inventory, *, origin: str, level: int) -> Validated:
    """Turn parsed JSON into pages, and log each drop at `level` as a fault of `origin`."""
    pages: dict[str, PlannedPage] = {}
    problems: list[str] = []
    valid = Validated([], problems)
    for number, typed in enumerate(entries, 1):
        if number > MAX_PAGES:
            problems.append(f"dropped the pages after the first {MAX_PAGES}: a wiki can have no more")
            break
        entry = {key.strip().lower(): typed[key] for key in typed} if isinstance(typed, dict) else None
        if entry is None:
            problems.append(f"dropped page {number}: it must be an object with a slug")
        elif not isinstance(slug := entry.get("slug"), str) or not _SLUG.fullmatch(slug):
            problems.append(f"dropped page {slug!r}: a slug is 1 to 100 of the characters a-z, 0-9 and -")
        elif slug in pages:
            problems.append(f"dropped the second page {slug!r}: each page needs a slug of its own")
        else:
            problems += (
                f"ignored {key!r} of page {slug!r}: it may be a slip for {close!r}"
                for key in entry
                if key not in _KEYS
                for close in difflib.get_close_matches(key, [k for k in _KEYS if k not in entry], 1, 0.75)
            )
            files = _files(slug, entry.get("files"), inventory, valid)
            title, purpose, parent = (_line(entry.get(key)) for key in ("title", "purpose", "parent"))
            pages[slug] = PlannedPage(slug, title, purpose, files, parent or None)
    for problem in problems:
        log.log(level, "%s: %s.", origin, problem)
    return replace(valid, pages=list(pages.values()))


def arrange(pages: Sequence[PlannedPage], *, origin: str, level: int) -> Validated:
    """Title every page and put it after its parent. Missing and circular parents are dropped."""
    parents = {page.slug: page.parent for page in pages}
    children = defaultdict(list)
    problems = []
    for page in pages:
        if page.parent and (reason := _why_no_parent(page.slug, parents)):
            problems.append(f"dropped the parent {page.parent!r} of page {page.slug!r}: {reason}")
            log.log(level, "%s: %s.", origin, problems[-1])
            parents[page.slug] = None
        title = page.title or capitalized(page.slug.removeprefix("component-").replace("-", " "))
        children[parents[page.slug]].append(replace(page, title=title, parent=parents[page.slug]))
    ordered, waiting = [], children[None][::-1]
    while waiting:
        ordered.append(waiting.pop())
        waiting += children[ordered[-1].slug][::-1]
    return Validated(ordered, problems)


@contextmanager
def collected_faults() -> Iterator[list[tuple[str, str]]]:
    """Yield a list that takes the warnings of planning, each worded `place: fault`, instead of the log."""
    faults: list[tuple[str, str]] = []
    logger = logging.getLogger(__package__)

    class Collector(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            if record.levelno >= logging.WARNING:
                place, _, fault = record.getMessage().partition(": ")
                faults.append((place, fault))
            elif logger.parent:
                logger.parent.handle(record)

    logger.addHandler(collector := Collector())
    logger.propagate = False
    try:
        yield faults
    finally:
        logger.removeHandler(collector)
        logger.propagate = True


def evidence_files(page: PlannedPage, inventory: Inventory, graph: Graph) -> list[str]:
    """Return the files that a page is written from, best first. The cap leaves its membership whole."""

    def rank(path: str) -> tuple[int, int]:
        if inventory.files[path].role is not Role.SOURCE:
            return 0, 0
        links = len(graph.incoming(path, Relation.IMPORTS)) + len(graph.outgoing(path, Relation.IMPORTS))
        return -weight_of(inventory.files[path], graph) * (4 + min(links, 12)), -inventory.files[path].lines

    files = [path for path in page.files if inventory.files[path].lines]
    # The pages about the whole project list their files best first already.
    return (sorted(files, key=rank) if page.is_component else files)[:MAX_EVIDENCE_FILES] or _anchor(
        inventory
    )


def _anchor(inventory: Inventory) -> list[str]:
    return [inventory.documents[DocumentKind.README]] if DocumentKind.README in inventory.documents else []


def _line(value: object) -> str:
    # JSON can spell half a surrogate pair, which no page could be saved with.
    text = str(value).encode(errors="replace").decode() if isinstance(value, str | int | float) else ""
    return " ".join(text.split())


def _why_no_parent(slug: str, parents: dict[str, str | None]) -> str | None:
    ancestors = list(islice(_ancestors(slug, parents), MAX_LEVELS))
    if parents[slug] not in parents:
        return "no page has that slug"
    if slug in ancestors:
        return "it leads in a circle"
    return f"pages nest at most {MAX_LEVELS} deep" if len(set(ancestors)) == MAX_LEVELS else None


def _ancestors(slug: str, parents: dict[str, str | None]) -> Iterator[str]:
    for _ in parents:
        if not (slug := parents.get(slug) or ""):
            return
        yield slug


def _files(slug: str, listed: object, inventory: Inventory, valid: Validated) -> tuple[str, ...]:
    if not listed:
        return ()
    files = []
    for typed in listed if isinstance(listed, list | tuple) else [listed]:
        found = _expand(typed, inventory) if isinstance(typed, str) else []
        if not found:
            valid.problems.append(f"dropped {typed!r} from page {slug!r}: {_why_unusable(typed, inventory)}")
            valid.lost.setdefault(slug, []).append(str(typed))
        for path in found:
            valid.breadths[slug, path] = min(len(found), valid.breadths.get((slug, path), len(found)))
        files += found
    return tuple(dict.fromkeys(files or _anchor(inventory)))


def _normalized(typed: str) -> str:
    return posixpath.normpath(_composed(typed).strip().replace("\\", "/"))


def _composed(path: str) -> str:
    # macOS may store an accent apart from its letter, whereas keyboards give the two as one.
    return unicodedata.normalize("NFC", path)


def _expand(typed: str, inventory: Inventory) -> list[str]:
    """Return the files that a path, folder or pattern names. Only the inventory is asked, never the disk."""
    if typed in inventory.files:
        return [typed]
    if (path := _normalized(typed)) in inventory.files:
        return [path]
    prefix = "" if path == "." and typed.strip() else path + "/"
    found = [file for file in inventory.files if f"{_composed(file)}/".startswith(prefix)] or [
        file
        for file in inventory.files
        if any(fnmatch.fnmatchcase(_composed(file), pattern) for pattern in (path, path.replace("**/", "")))
    ]
    return [file for file in found if inventory.files[file].role is Role.SOURCE] or found


def _why_unusable(typed: object, inventory: Inventory) -> str:
    if not isinstance(typed, str):
        return "a path must be text"
    if re.search(r"[\x08-\r]", typed):
        return "a backslash in double quotes starts an escape; write / instead"
    path = _normalized(typed)
    if re.match(r"/|\.\.(/|$)|[A-Za-z]:/", path):
        return "it leaves the repository; give a path from the repository's root"
    if reason := next((skipped.reason for skipped in inventory.skipped if skipped.path == path), None):
        return f"that file is left out ({reason})"
    if other := next(
        (file for file in inventory.files if f"{file}/".lower().startswith(f"{path}/".lower())), None
    ):
        return f"the repository spells it {other[: len(path)]!r}"
    return "there is no such file; `repoplan scan` lists them all"
