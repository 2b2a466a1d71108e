"""Turns parsed JSON into pages that are safe to build, whoever wrote it: a person, a model or a planner.

Nothing here raises or logs. What cannot be used is dropped, and the result says what and why, so that the
caller can decide whether the user must hear of it.
"""

import difflib
import fnmatch
import posixpath
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from mkdocs_repoplan.errors import SymbolError
from mkdocs_repoplan.graph.model import Graph, Relation
from mkdocs_repoplan.languages.kinds import Kind
from mkdocs_repoplan.planning.checksums import is_stock_purpose_as_written, written_symbols
from mkdocs_repoplan.planning.model import (
    COMPONENT_KINDS,
    SHARED_SLUGS,
    STANDARD_SLUGS,
    PageKind,
    PlannedPage,
    path_of,
    subject_of_slug,
)
from mkdocs_repoplan.planning.survey import weight_of
from mkdocs_repoplan.planning.titles import capitalized
from mkdocs_repoplan.repo.model import DocumentKind, Inventory, Role

MAX_EVIDENCE_FILES = 24
MAX_PAGES = 500
"""Each page holds the whole navigation, so the time of a build grows by the square of this."""
MAX_LEVELS = 20
_KEYS = ("slug", "title", "purpose", "questions", "files", "symbols", "former_slugs", "parent", "kind")
_SLUG = re.compile(r"[a-z0-9-]{1,100}")

# Version 1 of plan.json records neither a page's kind nor whether its purpose is a stock one. Only the
# sentences of the release that wrote it can tell, so these stay as they are if the planner's change.
_V1_REMAINDER_ENDING = "that belongs to no other page."
_V1_STOCK_PURPOSE = re.compile(
    r"The code in \S+( and the files|, with its|\.$)|What the project is for and where to start reading\.$"
)


@dataclass(frozen=True)
class Validated:
    """The pages that may be used, and what had to be dropped."""

    pages: list[PlannedPage] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    """What was dropped and why, each as a clause for the user."""
    match_sizes: dict[tuple[str, str], int] = field(default_factory=dict)
    """By slug and file, the size of the smallest folder or pattern that names it there; 1 for its path."""
    missing_files: dict[str, list[str]] = field(default_factory=dict)
    """By slug, the paths that name no file. That of each of `missing_symbols` is among them."""
    missing_symbols: dict[str, list[str]] = field(default_factory=dict)
    """By slug, the ids that a planner has listed and whose files are gone."""


def validate_pages(entries: Iterable[object], inventory: Inventory, graph: Graph | None = None) -> Validated:
    """Turn parsed JSON into pages, with folders and patterns expanded. `arrange` checks their parents.

    Without a `graph`, the pages get no symbols.
    """
    result = Validated()
    slugs = set()
    for number, parsed in enumerate(entries, 1):
        if number > MAX_PAGES:
            result.problems.append(f"dropped the pages after the first {MAX_PAGES}: a wiki can have no more")
            break
        if not isinstance(parsed, dict):
            result.problems.append(f"dropped page {number}: it must be an object with a slug")
            continue
        entry = {key.strip().lower(): value for key, value in parsed.items()}
        slug = entry.get("slug")
        if not isinstance(slug, str) or not _SLUG.fullmatch(slug):
            result.problems.append(
                f"dropped page {slug!r}: a slug is 1 to 100 of the characters a-z, 0-9 and -"
            )
        elif slug in slugs:
            result.problems.append(f"dropped the second page {slug!r}: each page needs a slug of its own")
        else:
            slugs.add(slug)
            result.problems.extend(_misspelt_keys(slug, entry))
            files = _expand_files(slug, entry.get("files"), inventory, result)
            symbols = _find_symbols(slug, entry, graph, result) if graph else ()
            result.pages.append(_read_page(slug, entry, files, symbols))
    return result


def arrange(pages: Sequence[PlannedPage]) -> Validated:
    """Title every page and put it after its parent. Missing and circular parents are dropped."""
    result = Validated()
    parents = {page.slug: page.parent for page in pages}
    children = defaultdict(list)
    for page in pages:
        if page.parent and (reason := _why_parent_is_invalid(page.slug, parents)):
            result.problems.append(f"dropped the parent {page.parent!r} of page {page.slug!r}: {reason}")
            parents[page.slug] = None
        title = page.title or capitalized(subject_of_slug(page.slug).replace("-", " "))
        children[parents[page.slug]].append(replace(page, title=title, parent=parents[page.slug]))
    stack = children[None][::-1]
    while stack:
        page = stack.pop()
        result.pages.append(page)
        stack += reversed(children[page.slug])
    return result


def evidence_files(page: PlannedPage, inventory: Inventory, graph: Graph) -> list[str]:
    """Return the files that a page is written from, best first. The cap leaves its membership whole."""

    def rank(path: str) -> tuple[int, int]:
        if inventory.files[path].role is not Role.SOURCE:
            return 0, 0
        links = len(graph.incoming(path, Relation.IMPORTS)) + len(graph.outgoing(path, Relation.IMPORTS))
        return -weight_of(inventory.files[path], graph) * (4 + min(links, 12)), -inventory.files[path].lines

    paths = dict.fromkeys([*page.files, *map(path_of, page.symbols)])
    files = [path for path in paths if inventory.files[path].lines]
    # The standard pages list their files best first already.
    if page.is_component:
        files.sort(key=rank)
    return files[:MAX_EVIDENCE_FILES] or _readme(inventory)


def _read_page(
    slug: str, entry: Mapping[str, object], files: tuple[str, ...], symbols: tuple[str, ...]
) -> PlannedPage:
    purpose = _one_line(entry.get("purpose"))
    has_stock_purpose = is_stock_purpose_as_written(entry)
    if has_stock_purpose is None:
        has_stock_purpose = purpose.endswith(_V1_REMAINDER_ENDING) or bool(_V1_STOCK_PURPOSE.match(purpose))
    return PlannedPage(
        slug=slug,
        title=_one_line(entry.get("title")),
        purpose=purpose,
        questions=_questions(entry.get("questions")),
        files=files,
        symbols=symbols,
        former_slugs=_valid_slugs(entry.get("former_slugs")),
        parent=_one_line(entry.get("parent")) or None,
        kind=_kind_of(
            slug, _one_line(entry.get("kind")).lower(), purpose, has_members=bool(files or symbols)
        ),
        has_stock_purpose=has_stock_purpose,
    )


def _questions(listed: object) -> tuple[str, ...]:
    """Return the questions in a parsed list, each once and on one line."""
    items = listed if isinstance(listed, list | tuple) else [listed]
    return tuple(dict.fromkeys(filter(None, map(_one_line, items))))


def _valid_slugs(listed: object) -> tuple[str, ...]:
    """Return the slugs in a parsed list. Each becomes the name of a file, so anything else is left out."""
    items = listed if isinstance(listed, list) else [listed]
    return tuple(item for item in items if isinstance(item, str) and _SLUG.fullmatch(item))


def _kind_of(slug: str, stated_kind: str, purpose: str, *, has_members: bool) -> PageKind:
    """Return a page's kind. A reserved slug decides it, and no other page can be a standard one.

    A shared slug is a component's if the page says so, or states no kind and lists code.
    """
    is_component = stated_kind in COMPONENT_KINDS or (has_members and stated_kind != slug)
    if slug in STANDARD_SLUGS and not (slug in SHARED_SLUGS and is_component):
        return PageKind(slug)
    if stated_kind in COMPONENT_KINDS:
        return PageKind(stated_kind)
    return PageKind.REMAINDER if purpose.endswith(_V1_REMAINDER_ENDING) else PageKind.COMPONENT


def _misspelt_keys(slug: str, entry: Mapping[str, object]) -> list[str]:
    """Return a problem for each unknown key that resembles a missing one. Other keys are the user's own."""
    missing = [key for key in _KEYS if key not in entry]
    problems = []
    for key in entry:
        if key not in _KEYS and (close := difflib.get_close_matches(key, missing, n=1, cutoff=0.75)):
            problems.append(f"ignored {key!r} of page {slug!r}: it may be a slip for {close[0]!r}")
    return problems


def _readme(inventory: Inventory) -> list[str]:
    """Return the README, if there is one, as what a page with no other file can cite."""
    return [inventory.documents[DocumentKind.README]] if DocumentKind.README in inventory.documents else []


def _one_line(value: object) -> str:
    """Return a JSON string or number as one line of text, and any other value as empty."""
    if not isinstance(value, str | int | float):
        return ""
    # JSON can spell half a surrogate pair, which no page could be saved with.
    return " ".join(str(value).encode(errors="replace").decode().split())


def _why_parent_is_invalid(slug: str, parents: Mapping[str, str | None]) -> str | None:
    if parents[slug] not in parents:
        return "no page has that slug"
    ancestors: list[str] = []
    parent = parents[slug]
    while parent and len(ancestors) < MAX_LEVELS:
        ancestors.append(parent)
        parent = parents.get(parent)
    if slug in ancestors:
        return "it leads in a circle"
    # A repeated ancestor is a circle further up, which is cut when its own pages are checked.
    return f"pages nest at most {MAX_LEVELS} deep" if len(set(ancestors)) == MAX_LEVELS else None


def _expand_files(slug: str, listed: object, inventory: Inventory, result: Validated) -> tuple[str, ...]:
    """Return the files that a page's `files` name, and record in `result` what each item matched."""
    if not listed:
        return ()
    files = []
    for typed in listed if isinstance(listed, list | tuple) else [listed]:
        found = _matching_files(typed, inventory) if isinstance(typed, str) else []
        if not found:
            result.problems.append(f"dropped {typed!r} from page {slug!r}: {_why_unusable(typed, inventory)}")
            result.missing_files.setdefault(slug, []).append(str(typed))
        for path in found:
            result.match_sizes[slug, path] = min(len(found), result.match_sizes.get((slug, path), len(found)))
        files += found
    return tuple(dict.fromkeys(files or _readme(inventory)))


def _find_symbols(slug: str, entry: Mapping[str, object], graph: Graph, result: Validated) -> tuple[str, ...]:
    """Return the ids that a page's `symbols` name, and record in `result` what names none.

    Code is renamed all the time, so a symbol that a planner has listed may be gone without a word.
    """
    listed = entry.get("symbols") or []
    written = written_symbols(entry)
    ids = []
    for typed in listed if isinstance(listed, list | tuple) else [listed]:
        if not isinstance(typed, str):
            result.problems.append(f"dropped {typed!r} from page {slug!r}: a symbol's name must be text")
        elif typed not in written:
            try:
                ids.append(_find_definition(typed, graph))
            except SymbolError as error:
                result.problems.append(f"dropped a symbol from page {slug!r}: {str(error).removesuffix('.')}")
        elif typed in graph.symbols:
            ids.append(typed)
        elif path_of(typed) not in graph.symbols:
            result.missing_files.setdefault(slug, []).append(path_of(typed))
            result.missing_symbols.setdefault(slug, []).append(typed)
    return tuple(dict.fromkeys(ids))


def _find_definition(typed: str, graph: Graph) -> str:
    """Return the id of the class or function that a person means."""
    name = typed.strip().removesuffix("()").replace("\\", "/").removeprefix("./")
    symbol = graph.find(typed if typed in graph.symbols else name)
    if symbol.kind is Kind.FILE:
        raise SymbolError(f"{typed!r} is a file, which belongs under `files`.")
    return symbol.id


def _normalized(typed: str) -> str:
    return posixpath.normpath(_composed(typed).strip().replace("\\", "/"))


def _composed(path: str) -> str:
    # macOS may store an accent apart from its letter, whereas keyboards give the two as one.
    return unicodedata.normalize("NFC", path)


def _matching_files(typed: str, inventory: Inventory) -> list[str]:
    """Return the files that a path, folder or pattern names: its source files, if it names any.

    Only the inventory is asked, never the disk.
    """
    if typed in inventory.files:
        return [typed]
    path = _normalized(typed)
    if path in inventory.files:
        return [path]
    prefix = "" if path == "." and typed.strip() else path + "/"
    found = [file for file in inventory.files if f"{_composed(file)}/".startswith(prefix)]
    if not found:
        found = [file for file in inventory.files if _matches_pattern(_composed(file), path)]
    return [file for file in found if inventory.files[file].role is Role.SOURCE] or found


def _matches_pattern(path: str, pattern: str) -> bool:
    # `**/` may stand for no folder at all, which fnmatch does not know.
    return fnmatch.fnmatchcase(path, pattern) or fnmatch.fnmatchcase(path, pattern.replace("**/", ""))


def _why_unusable(typed: object, inventory: Inventory) -> str:
    """Explain why an item of `files` names no file."""
    if not isinstance(typed, str):
        return "a path must be text"
    if re.search(r"[\x08-\r]", typed):
        return "a backslash in double quotes starts an escape; write / instead"
    path = _normalized(typed)
    if re.match(r"/|\.\.(/|$)|[A-Za-z]:/", path):
        return "it leaves the repository; give a path from the repository's root"
    for skipped in inventory.skipped:
        if skipped.path == path:
            return f"that file is left out ({skipped.reason})"
    for file in inventory.files:
        if f"{file}/".lower().startswith(f"{path}/".lower()):
            return f"the repository spells it {file[: len(path)]!r}"
    return "there is no such file; `repoplan scan` lists them all"
