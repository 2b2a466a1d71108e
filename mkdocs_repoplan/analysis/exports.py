"""Finds what a library offers to its users, and what it marks as its own business."""

import posixpath
import re
from collections.abc import Container, Iterator
from dataclasses import dataclass

from mkdocs_repoplan.analysis.flows.starts import is_application
from mkdocs_repoplan.analysis.inputs import AnalysisInputs
from mkdocs_repoplan.graph.model import Graph, Relation, Symbol
from mkdocs_repoplan.graph.queries import is_test_code
from mkdocs_repoplan.graph.words import squashed
from mkdocs_repoplan.languages.kinds import CLASSES, Kind
from mkdocs_repoplan.repo.model import Manifest, Role

_INTERNAL_TAG = re.compile(r"^\s*(@internal|@private|@api private|:meta private:|:nodoc:)", re.M)
_INTERNAL_MARK = re.compile(r"#\[doc\(hidden\)\]|@(\w+\.)*Internal\w*")
_INTERNAL_PATH = re.compile(r"(^|.*?/)(_?internal/|_[a-z]\w*/(?=.*\.py$)|_[a-z]\w*\.py$)")
_INDEX_FILES = {
    "python": re.compile(r"(src/|lib/)?(?P<name>\w+)/__init__\.py"),
    "npm": re.compile(r"(src/|source/|lib/)?index\.[cm]?[jt]sx?"),
    "cargo": re.compile(r"src/lib\.rs"),
    "go": re.compile(r"[^/]+\.go"),
}
"""By ecosystem, the files that importing a package gives, as seen from its manifest."""
_ALL = re.compile(r"^__all__\b[^=]*=\s*[\[(]([^*\])]*)[\])]\s*$", re.M)
_CHANGES_ALL = re.compile(r"\b__all__\s*([.:\[]|\+?=)")
_EXPORT_ALL = re.compile(r"""^export (?:type )?\* from ["'](\.[^"']*)["']""", re.M)
_DEFAULT_EXPORT = re.compile(r"^export default (?:(?:abstract|async|class|function\*?) )*(\w+)", re.M)
_SCRIPT_ENDING = re.compile(r"(/index)?((\.d)?\.[cm]?[jt]sx?)?$")
_MAX_PACKAGES = 3


@dataclass(frozen=True)
class PackageExports:
    """The names that importing a package gives."""

    package: str
    path: str
    """The file that exports them, or one of them."""
    names: dict[str, Symbol]
    is_complete: bool
    """True if the file lists all its exports by name, and each of them was found."""


@dataclass(frozen=True)
class PublicInterface:
    """What a library's users may rely on."""

    packages: list[PackageExports]
    internal_paths: dict[str, str]
    """The modules and folders whose names mark them as private, each with one of its files."""
    internal_symbols: list[Symbol]
    """Those that the language would let users reach, but that have a mark such as `@internal`."""


def is_library(inputs: AnalysisInputs) -> bool:
    """Say whether a repository's code is run by its users' calls, and not by its own routes or jobs."""
    return not is_application(inputs.system)


def is_marked_internal(symbol: Symbol, offered: Container[str] = ()) -> bool:
    """Say whether a tag, a decorator or the name of its module tells users to leave a definition alone.

    The module says nothing of a definition whose id is among those that public modules have `offered`.
    """
    return _has_internal_mark(symbol) or (
        bool(_INTERNAL_PATH.match(symbol.path)) and symbol.id not in offered
    )


def offered_by_public_modules(graph: Graph) -> set[str]:
    """Return the ids of what the index files outside internal folders export."""
    public = (names for path, names in graph.exports.items() if not _INTERNAL_PATH.match(path))
    return {id for names in public for id in names.values()}


def find_public_interface(inputs: AnalysisInputs) -> PublicInterface:
    """Return the exports of the first few published packages, and what is marked as internal."""
    manifests = [each for each in inputs.inventory.manifests if each.name and not each.private]
    packages = [found for each in manifests[:_MAX_PACKAGES] for found in _exports(each, inputs)]
    paths: dict[str, str] = {}
    symbols = []
    for file in inputs.inventory.with_role(Role.SOURCE):
        if file.lines and (match := _INTERNAL_PATH.match(file.path)):
            paths.setdefault(match[0], file.path)
        else:
            symbols += [s for s in inputs.graph.defined_in(file.path) if s.public and _has_internal_mark(s)]
    return PublicInterface(packages, paths, inputs.importance.ranked(symbols))


def _has_internal_mark(symbol: Symbol) -> bool:
    return bool(_INTERNAL_TAG.search(symbol.doc)) or any(map(_INTERNAL_MARK.match, symbol.decorators))


def _exports(manifest: Manifest, inputs: AnalysisInputs) -> Iterator[PackageExports]:
    graph = inputs.graph
    names: dict[str, Symbol] = {}
    paths = _index_files(manifest, inputs)
    for path in paths:
        names |= _passed_on_wholesale(path, inputs)
        for name, id in graph.exports.get(path, {}).items():
            if id in graph.symbols and not name.startswith("_"):
                names[graph.symbols[id].name if name == "default" else name] = graph.symbols[id]
        for symbol in graph.members(path):
            is_wanted = symbol.kind in CLASSES or symbol.kind in (Kind.FUNCTION, Kind.TYPE, Kind.MODULE)
            if is_wanted and symbol.public and not is_test_code(graph, inputs.inventory, symbol):
                names[symbol.name] = symbol
        if listed := _listed_in_all(path, inputs):
            names = _submodules(path, listed, inputs) | {
                name: names[name] for name in names if name in listed
            }
    names = {
        name: each
        for name, each in names.items()
        if name[:1] not in ("", "_") and not _has_internal_mark(each)
    }
    is_program = any(each.name == "main" for path in paths for each in graph.members(path))
    if names and not (is_program and manifest.ecosystem == "go"):
        listed = _listed_in_all(paths[0], inputs)
        is_complete = bool(listed) and all(name in names or name[0] == "_" for name in listed)
        yield PackageExports(manifest.name, paths[0], names, is_complete)


def _passed_on_wholesale(index: str, inputs: AnalysisInputs) -> dict[str, Symbol]:
    """Return what JavaScript's `export * from` passes on, however deep. A default export is not among it."""
    graph = inputs.graph
    found: dict[str, Symbol] = {}
    paths = [index]
    for path in paths:
        text = inputs.inventory.text(path)
        if path != index:
            default = _DEFAULT_EXPORT.findall(text)
            found |= {s.name: s for s in graph.members(path) if s.public and s.name not in default}
            for name, id in graph.exports.get(path, {}).items():
                if id in graph.symbols and name != "default":
                    found[name] = graph.symbols[id]
        imported = {_module(edge.target): edge.target for edge in graph.outgoing(path, Relation.IMPORTS)}
        for specifier in _EXPORT_ALL.findall(text):
            source = imported.get(_module(posixpath.join(posixpath.dirname(path), specifier)))
            if source and source not in paths:
                paths.append(source)
    return found


def _module(path: str) -> str:
    """Return a script's path without what an import may leave out or spell otherwise."""
    return _SCRIPT_ENDING.sub("", posixpath.normpath(path))


def _submodules(path: str, names: list[str], inputs: AnalysisInputs) -> dict[str, Symbol]:
    """Return by name the modules and packages beside an `__init__.py` that have one of these names."""
    found = {}
    for name in names:
        for ending in (".py", "/__init__.py"):
            if module := inputs.graph.symbols.get(posixpath.join(posixpath.dirname(path), name + ending)):
                found[name] = module
    return found


def _listed_in_all(path: str, inputs: AnalysisInputs) -> list[str]:
    """Return the names in a Python module's `__all__`, if that is written out in one piece."""
    text = inputs.inventory.text(path)
    written = _ALL.search(text) if len(_CHANGES_ALL.findall(text)) == 1 else None
    return re.findall(r"""["'](\w+)["']""", written[1]) if written else []


def _index_files(manifest: Manifest, inputs: AnalysisInputs) -> list[str]:
    """Return the one file that stands for a package or, in Go, the files of its top folder."""
    pattern = _INDEX_FILES.get(manifest.ecosystem)
    if pattern is None:
        return []
    prefix = posixpath.join(posixpath.dirname(manifest.path), "")
    matches = {}
    for file in inputs.inventory.with_role(Role.SOURCE):
        match = pattern.fullmatch(file.path.removeprefix(prefix))
        if match and file.lines and file.path.startswith(prefix):
            matches[file.path] = match.groupdict().get("name", "")
    if len(matches) == 1 or manifest.ecosystem == "go":
        return list(matches)
    return [path for path, name in matches.items() if squashed(name) == squashed(manifest.name)][:1]
