"""Says which code a passage of a guide names, and whether some of that is gone."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import islice

from mkdocs_repoplan.analysis.inputs import AnalysisInputs
from mkdocs_repoplan.analysis.passages import GuideKind, Passage, Passages
from mkdocs_repoplan.graph.mentions import project_names
from mkdocs_repoplan.graph.model import Edge, Relation, Symbol
from mkdocs_repoplan.languages.kinds import CLASSES, Kind
from mkdocs_repoplan.repo.model import Role, folders_above
from mkdocs_repoplan.system.model import EntryKind, EntryPoint, Setting

_REFERENCE = re.compile(r"(?:.*<[~.]*)?(?:new |await )?[@~.$]*(\w+(?:(?:\.|::|#|->|\\)\w+)*)(\(.*\))?[>;]?")
"""`Order.pay()`, `@shop.order`, `Shop::Order#pay`, or Sphinx's `an order <shop.Order>`."""
_ROUTE = re.compile(r"(?:[A-Z]{3,7} +)?(/[^\s?]+).*")
_PARAMETER = re.compile(r"<[^>]*>|\{[^}]*\}|\[[^\]]*\]|:\w+|(?<=/)\d+\b")
_PATH = re.compile(r"[\w./\[\]()@-]+")
_COMPOUND = re.compile(r"[a-z0-9][A-Z]|[A-Za-z]_[A-Za-z]")
_FOR_DEVELOPERS = (GuideKind.DESIGN, GuideKind.AGENT, GuideKind.CONTRIBUTING)
_FLAG = re.compile(r"--(?:no-)?([a-z][a-z-]+)([= ].*)?")
_CALLS_ITSELF_OLD = re.compile(
    r"\bthis (api|document(ation)?|guide|page) (is|has been) (now )?"
    r"(deprecated|obsolete|outdated|out of date|superseded|no longer maintained)"
    r"|\bthis is the (documentation|guide) (for|of|to) (the|an?) (old|legacy|deprecated)\b",
    re.I,
)
_OPENING_LINES = 12
"""A notice further down is about one section, and not about its document."""
_MIN_MISSING_ROUTES = 3
_MISSING_SHARE = 1 / 3
"""A document is old if so many of the routes that it names are gone, and this share of them."""
_COMMENT_OR_IMPORT = re.compile(rb"\s*(//|#|/?\*|import\b|from \S+ import\b)")
_MAX_DATA_FILE = 50_000
"""Larger files that are no code, such as translations and lock files, are not searched for a name."""


@dataclass(frozen=True, slots=True)
class Named:
    """What a name may stand for. All is empty for a name that is not the repository's."""

    symbols: tuple[Symbol, ...] = ()
    files: tuple[str, ...] = ()
    """A source file, or those in a folder."""
    entry_points: tuple[EntryPoint, ...] = ()
    setting: Setting | None = None


class NamedCode:
    """Looks up the names that documents write as code."""

    def __init__(self, inputs: AnalysisInputs, passages: Passages) -> None:
        self._passages = passages
        self.is_old_document = cache(self._is_old_document)
        self.is_lost_member = cache(self._is_lost_member)
        self._inventory, self._graph, self._system = inputs.inventory, inputs.graph, inputs.system
        self._sources = {file.path for file in self._inventory.with_role(Role.SOURCE)}
        self._project = project_names(self._inventory)
        self._searched: dict[str, bool] = {}

    def find(self, name: str, document: str) -> Named:
        """Return what a name stands for in the document at a path."""
        if setting := self._settings.get(name.lstrip("$").partition("=")[0]):
            return Named(setting=setting)
        route = _ROUTE.fullmatch(name)
        if entries := self._entry_points.get(_route_key(route[1]) if route else name):
            return Named(entry_points=tuple(entries))
        if files := self._files(name, document):
            return Named(files=tuple(files))
        return Named(symbols=tuple(self._symbols(name)))

    def classes_called(self, name: str) -> list[Symbol]:
        """Return the public classes that have this very name."""
        return [each for each in self._by_name.get(name, ()) if each.kind in CLASSES and each.public]

    def is_outdated(self, passage: Passage) -> bool:
        """Say whether a passage names code of the project's that does not exist.

        A path within its source folders, a member of one of its classes, and a setting with its prefix are
        surely meant to be the project's. Any other name may be a library's or the reader's own. So these
        count only if none of them is found, and in a guide for users only if they are written as calls.
        All passages of an old document are outdated.
        """
        if self.is_old_document(passage.path) or self._names_missing_flag(passage):
            return True
        if any(map(self._is_missing_route, self._routes_in(passage))):
            return True
        own_examples = {word for name in passage.listed_names for word in name.split(".")}
        is_for_developers = passage.kind in _FOR_DEVELOPERS or (
            passage.kind is GuideKind.README and "/" in passage.path
        )
        unqualified = []
        for name in passage.names:
            if self._is_missing_file(name, passage.path) or self._is_missing_setting(name):
                return True
            reference = _REFERENCE.fullmatch(name)
            if not reference or re.search(r"\.[a-z]{1,4}$", name):
                continue
            *qualifiers, last = re.findall(r"\w+", reference[1])
            if qualifiers and self._is_own(qualifiers[-1]) and not self._occurs(last):
                return True
            is_code = reference[2] or (is_for_developers and _COMPOUND.search(last) and not last.isupper())
            if is_code and not qualifiers and last not in own_examples:
                unqualified.append(last)
        return bool(unqualified) and not any(map(self._occurs, unqualified))

    def is_unused(self, function: Symbol) -> bool:
        """True if nothing calls or registers a function, and only comments and imports repeat its name."""
        if function.decorators or function.name in ("main", "init", "default"):
            return False
        uses = self._graph.incoming(function.id, Relation.CALLS, Relation.USES)
        if function.id in self._started or not all(map(self._is_import, uses)):
            return False
        code = self._all_code
        lines = (
            code[code.rfind(b"\n", 0, found.start()) + 1 : found.end()]
            for found in re.finditer(re.escape(function.name).encode() + rb"\b", code)
        )
        in_code = (line for line in lines if not _COMMENT_OR_IMPORT.match(line))
        # The first is its own declaration.
        return not any(islice(in_code, 1, None))

    def _is_lost_member(self, holder: str, member: str) -> bool:
        """True for a member of the project, or of one of its classes, that only comments still name."""
        if not _COMPOUND.search(member) or member in self._by_name or not self._is_own(holder):
            return False
        in_comments = self._all_code.count(f"`{holder}.{member}".encode())
        return self._all_code.count(member.encode()) == in_comments

    def _is_import(self, edge: Edge) -> bool:
        """True for a use that only imports a name."""
        source = self._graph.symbols[edge.source]
        if edge.relation is not Relation.USES or source.kind is not Kind.FILE:
            return False
        lines = self._inventory.content(source.path).split(b"\n")[edge.line - 1 : edge.line]
        return any(map(_COMMENT_OR_IMPORT.match, lines))

    @cached_property
    def _started(self) -> set[str | None]:
        handlers = {entry.handler for entry in self._system.entry_points}
        return handlers | {process.starts for process in self._system.processes}

    def _is_old_document(self, path: str) -> bool:
        """True if a document opens by calling itself old, or a good part of its routes are gone."""
        opening = self._inventory.text(path).split("\n", _OPENING_LINES)[:_OPENING_LINES]
        if _CALLS_ITSELF_OLD.search(" ".join(opening)):
            return True
        routes = {route for each in self._passages.by_document[path] for route in self._routes_in(each)}
        missing = sum(map(self._is_missing_route, routes))
        return missing >= max(_MIN_MISSING_ROUTES, _MISSING_SHARE * len(routes))

    def _routes_in(self, passage: Passage) -> Iterator[str]:
        """Yield the paths in a passage that start as some route does. Others may be files, or not ours."""
        for name in (*passage.names, *passage.listed_names):
            if route := _ROUTE.fullmatch(name):
                path = _route_key(route[1])
                if _segments(path)[0] in self._routes_by_start:
                    yield path

    def _is_missing_route(self, path: str) -> bool:
        """True if no route starts with a path, and the code does not spell it either."""
        asked = _segments(path.partition(".")[0])
        for known in self._routes_by_start.get(asked[0], ()):
            fits = all("*" in a + b or a == b for a, b in zip(asked, known, strict=False))
            # A last parameter may take the rest of the path.
            if fits and (len(asked) <= len(known) or "*" in known[-1]):
                return False
        return not self._occurs(path.partition("*")[0].rstrip("/"))

    @cached_property
    def _routes_by_start(self) -> dict[str, list[list[str]]]:
        """The segments of each route, by the first. Empty if the list is partial, and so proves nothing."""
        routes = self._system.of_kind(EntryKind.ROUTE)
        has_gap = any(gap.about == EntryKind.ROUTE for gap in self._system.gaps)
        if has_gap or not all(route.complete for route in routes):
            return {}
        found = defaultdict(list)
        for route in routes:
            segments = _segments(_route_key(route.name).partition(".")[0])
            if segments[0] not in ("", "*"):
                found[segments[0]].append(segments)
        return found

    def _names_missing_flag(self, passage: Passage) -> bool:
        """True for a flag that the code lacks, beside one of its own. Alone, it may be another tool's."""
        flags = {flag[1] for name in passage.names if (flag := _FLAG.fullmatch(name))} - {"help", "version"}
        if flags.isdisjoint(self._flags):
            return False
        spellings = (flag.replace("-", "[-_]?").encode() + rb"\b" for flag in flags - self._flags)
        return not all(re.search(each, self._all_code, re.I) for each in spellings)

    @cached_property
    def _flags(self) -> set[str]:
        options = (option for entry in self._system.entry_points for option in entry.options)
        names = [name for option in options for name in option.names]
        names += [name for setting in self._system.settings for name in (setting.name, *setting.aliases)]
        return {flag[1] for name in names if (flag := _FLAG.fullmatch(name))}

    def _symbols(self, name: str) -> Iterator[Symbol]:
        reference = _REFERENCE.fullmatch(name)
        if not reference:
            return
        *qualifiers, last = re.findall(r"\w+", reference[1])
        # A plain word such as `name` may as well be a parameter or a value, unless one function alone has it.
        is_distinct = bool(reference[2] or _COMPOUND.search(last) or name.startswith("@"))
        namesakes = self._by_name.get(last, ())
        for symbol in namesakes:
            is_top_level = self._graph.symbols[symbol.parent or symbol.path].kind in (Kind.FILE, Kind.MODULE)
            if not qualifiers:
                is_only_function = len(namesakes) == 1 and symbol.kind is Kind.FUNCTION and is_top_level
                fits = is_distinct or is_only_function or (symbol.kind in CLASSES and last[0].isupper())
            elif qualifiers[-1].lower() in self._project:
                fits = is_top_level
            else:
                fits = qualifiers[-1] in re.findall(r"\w+", symbol.id)[:-1]
            if fits:
                yield symbol

    def _files(self, name: str, document: str) -> list[str]:
        if not _PATH.fullmatch(name) or not ("/" in name or "." in name):
            return []
        for path in _meant_paths(name, document):
            if found := [path] if path in self._sources else self._by_folder.get(path):
                return found
        ending = f"/{name.removeprefix('./')}"
        namesakes = self._by_file_name.get(posixpath.basename(name), ())
        found = [path for path in namesakes if path.endswith(ending)]
        return found if len(found) == 1 else []

    def _is_missing_file(self, name: str, document: str) -> bool:
        """True for the path of a source file in a folder that holds such files, if it is not there."""
        if "/" not in name.lstrip("./") or not _PATH.fullmatch(name):
            return False
        paths = _meant_paths(name, document)
        if any(path in self._inventory.files or path in self._skipped for path in paths):
            return False
        suffix = posixpath.splitext(name)[1]
        neighbours = (each for path in paths for each in self._by_folder.get(posixpath.dirname(path), ()))
        return bool(suffix) and any(each.endswith(suffix) for each in neighbours)

    def _is_missing_setting(self, name: str) -> bool:
        """True for a name that looks like one of the project's settings, if nothing can be reading it.

        Where most settings start with `SHOP_`, that is `SHOP_SIZE` if the code has not even `SIZE`. It is
        also a name that the code has only as a private one, `_SIZE_LIMIT`.
        """
        prefix, _, rest = name.partition("_")
        if not (name.isupper() and name.isidentifier() and rest) or name in self._settings:
            return False
        if f"_{name}" in self._by_name and not re.search(rf"\b{name}\b".encode(), self._all_code):
            return True
        return prefix == self._setting_prefix and not self._occurs(name) and not self._occurs(rest)

    @cached_property
    def _setting_prefix(self) -> str:
        prefixes = Counter(setting.name.partition("_")[0] for setting in self._system.settings)
        return next((prefix for prefix, count in prefixes.items() if 2 * count > prefixes.total()), "")

    def _is_own(self, qualifier: str) -> bool:
        """True for the project's name, and for one of its classes that inherits from no library."""
        classes = self.classes_called(qualifier)
        has_no_base = (not re.search(r"[(<:]\s*\w|extends", each.signature) for each in classes)
        return qualifier in self._project or (bool(classes) and all(has_no_base))

    def _occurs(self, word: str) -> bool:
        if word in self._by_name or word in self._settings:
            return True
        if word not in self._searched:
            self._searched[word] = word.encode() in self._all_code
        return self._searched[word]

    @cached_property
    def _all_code(self) -> bytes:
        files = self._inventory.with_role(Role.SOURCE, Role.MANIFEST, Role.CI, Role.OTHER)
        searched = (file for file in files if file.role is Role.SOURCE or file.size <= _MAX_DATA_FILE)
        return b"\n".join(self._inventory.content(f.path) for f in searched if not f.path.endswith(".po"))

    @cached_property
    def _skipped(self) -> set[str]:
        return {each.path for each in self._inventory.skipped}

    @cached_property
    def _by_name(self) -> dict[str, list[Symbol]]:
        found = defaultdict(list)
        for symbol in self._graph.symbols.values():
            if symbol.path in self._sources and symbol.kind is not Kind.FILE:
                found[symbol.name].append(symbol)
        return found

    @cached_property
    def _by_folder(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for path in sorted(self._sources):
            for folder in filter(None, folders_above(path)):
                found[folder].append(path)
        return found

    @cached_property
    def _by_file_name(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for path in self._sources:
            found[posixpath.basename(path)].append(path)
        return found

    @cached_property
    def _settings(self) -> dict[str, Setting]:
        """Those whose name is more than a plain word."""
        named = ((name, each) for each in self._system.settings for name in (each.name, *each.aliases))
        return {name: each for name, each in named if not (name.isalpha() and name.islower())}

    @cached_property
    def _entry_points(self) -> dict[str, list[EntryPoint]]:
        found = defaultdict(list)
        for entry in self._system.entry_points:
            found[_route_key(entry.name) if entry.kind is EntryKind.ROUTE else entry.name].append(entry)
        return found


def _route_key(path: str) -> str:
    """Return a route's path without the names of its parameters, which each author writes differently."""
    return _PARAMETER.sub("*", path).rstrip("/")


def _segments(path: str) -> list[str]:
    return path.strip("/").split("/")


def _meant_paths(name: str, document: str) -> list[str]:
    """Return a path as seen from its document, and from the root."""
    beside_document = posixpath.join(posixpath.dirname(document), name)
    return [posixpath.normpath(beside_document), posixpath.normpath(name).lstrip("/")]
