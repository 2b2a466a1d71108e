"""Finds what the code leaves to each declared dependency: which of its names are called or extended."""

import posixpath
import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from enum import StrEnum

from msgspec import Struct

from mkdocs_repoplan.analysis.dependency_names import LANGUAGE_FAMILIES, dependency_of
from mkdocs_repoplan.analysis.inputs import AnalysisInputs
from mkdocs_repoplan.analysis.source_text import unmasked_lines
from mkdocs_repoplan.analysis.symbols import outermost
from mkdocs_repoplan.graph.model import Symbol
from mkdocs_repoplan.languages.kinds import CLASSES, Kind
from mkdocs_repoplan.languages.lowering.terms import SiteKind
from mkdocs_repoplan.repo.model import Inventory, Manifest, Role, folders_above, source_lines
from mkdocs_repoplan.system.code.call_site import CallSite
from mkdocs_repoplan.system.code.codebase import SourceCode
from mkdocs_repoplan.system.code.files import CodeFile
from mkdocs_repoplan.system.code.reuse import find_each
from mkdocs_repoplan.system.code.shared import SharedCode
from mkdocs_repoplan.system.code.values import OutsideValue
from mkdocs_repoplan.system.model import Cited, Place

_CALLED = re.compile(r"(?P<name>[^()\[\]]+)(\(\)\.(?P<method>\w+))?")
"""A function or class, or a method of an instance. What lies further down a chain may be anyone's."""
_PROMISE_METHODS = ("then", "catch", "finally")
_COMMENT = re.compile(r"(?:^|\s)(?:#|//|<!--)\s*(.*?)\s*(?:-->)?$")
_NO_REASON = re.compile(r"indirect|via\b|noqa|renovate|https?://\S+$|.*[=<>\"]")
_BUILD_SCRIPT = re.compile(r"\.config\.\w+$|^(scripts?|setup\.py)(/|$)")
_SIGN_OF_DEPENDENCIES = {
    "package.json": re.compile(r'"((peer|optional|bundled?)Dependencies|workspaces)"'),
    "pyproject.toml": re.compile(r"""["']dependencies["']|\.dependencies\]|\[tool\.flit\.metadata"""),
    "go.mod": re.compile(r"^require\b", re.M),
    "Cargo.toml": re.compile(r"^\[(workspace|target\.|dependencies\.)", re.M),
}
"""By a manifest's name, what shows that it has dependencies although none was read from it.

Other manifests are scripts, or inherit from others, so what they leave out proves nothing.
"""
_OTHER_DEPENDENCY_LISTS = ("requirements.txt", "setup.py", "setup.cfg")
_IMPORT_ALL = ("ruby", "csharp", "rust")
"""The language families whose files may use a package that they do not import."""


class UseKind(StrEnum):
    """What the code does with a dependency's name."""

    EXTENDS = "extends"
    IMPLEMENTS = "implements"
    CALLS = "calls"
    APPLIES = "applies"
    """As a decorator or annotation."""
    LOADS = "loads"
    """It names the package in a string, in a file that imports modules by their names."""
    IMPORTS = "imports"


class DependencyUse(Struct, frozen=True, array_like=True):
    """The first place at which one top-level definition uses one name."""

    user: str
    kind: UseKind
    name: str
    place: Place


class UsedDependency(Struct, frozen=True):
    """A run-time dependency, with its line in the manifest and the authors' comment there."""

    name: str
    place: Place
    comment: str
    uses: tuple[DependencyUse, ...]
    """Its imports count only if nothing is called, extended or loaded."""
    files: tuple[Place, ...]
    """The first import or use in each file that has one."""


def find_used_dependencies(inputs: AnalysisInputs) -> list[UsedDependency]:
    """Return the declared dependencies that the code uses, those in the most files first."""
    return inputs.reader.cached("dependencies", list[UsedDependency], lambda: _find(inputs))


def manifest_without_dependencies(inventory: Inventory) -> Manifest | None:
    """Return the only manifest, if it declares no run-time dependency and leaves none to other files."""
    if len(inventory.manifests) != 1:
        return None
    manifest = inventory.manifests[0]
    folder, name = posixpath.split(manifest.path)
    sign = _SIGN_OF_DEPENDENCIES.get(name)
    has_other_list = any(posixpath.join(folder, each) in inventory.files for each in _OTHER_DEPENDENCY_LISTS)
    if sign is None or not manifest.name or manifest.dependencies or has_other_list:
        return None
    return None if sign.search(inventory.text(manifest.path)) else manifest


def _find(inputs: AnalysisInputs) -> list[UsedDependency]:
    manifests = {}
    for manifest in reversed(inputs.inventory.manifests):
        if manifest.dependencies:
            manifests[posixpath.dirname(manifest.path), LANGUAGE_FAMILIES[manifest.ecosystem]] = manifest
    own_packages = {manifest.name for manifest in inputs.inventory.manifests}
    units, inventory = inputs.reader.shared.units, inputs.inventory
    sources = []
    for path, unit in units.items():
        above = (manifests.get((folder, unit.family)) for folder in folders_above(path))
        nearest = next(filter(None, above), None)
        if nearest and inventory.files[path].role is Role.SOURCE and not _BUILD_SCRIPT.search(path):
            sources.append((path, nearest.path))

    places: dict[str, Place] = {}
    uses: dict[str, dict[tuple[str, str], DependencyUse]] = defaultdict(dict)
    imports: dict[str, list[DependencyUse]] = defaultdict(list)
    for of_file in find_each(inputs.reader.shared, "dependencies", _declared_uses, sources):
        for declared, use in of_file:
            places.setdefault(declared.name, declared.place)
            if use.kind is UseKind.IMPORTS:
                imports[declared.name].append(use)
            else:
                uses[declared.name].setdefault((use.user, use.name), use)
    found = [
        _record(name, place, imports[name], list(uses[name].values()), inputs)
        for name, place in places.items()
        if name not in own_packages
    ]
    return sorted(found, key=lambda each: (-len(each.files), each.name))


def _record(
    name: str, place: Place, imports: list[DependencyUse], uses: list[DependencyUse], inputs: AnalysisInputs
) -> UsedDependency:
    files: dict[str, Place] = {}
    for use in (*imports, *uses):
        files.setdefault(use.place.path, use.place)
    name, comment = name.partition("[")[0], _comment(place, inputs)
    return UsedDependency(
        name, place, comment, tuple(uses or _loads(name, imports, inputs) or imports), tuple(files.values())
    )


def _loads(name: str, imports: list[DependencyUse], inputs: AnalysisInputs) -> list[DependencyUse]:
    """Return where Python code may load a package by its name. The calls on such a module are not known."""
    if not any(use.place.path.endswith(".py") for use in imports):
        return []
    module = name.replace("-", "_")
    quoted = re.compile(rf"[\"']{re.escape(module)}[\"']")
    found = []
    for file in inputs.inventory.with_role(Role.SOURCE):
        if file.path in inputs.graph.symbols and b"import_module(" in inputs.inventory.content(file.path):
            for number, line in enumerate(unmasked_lines(inputs.inventory, file.path), 1):
                if quoted.search(line):
                    user = outermost(inputs.graph, inputs.graph.symbol_at(file.path, number).id)
                    found.append(
                        DependencyUse(user.id, UseKind.LOADS, module, Place(file.path, number, number))
                    )
    return found


def _declared_uses(code: SourceCode, source: tuple[str, str]) -> list[tuple[Cited, DependencyUse]]:
    """Return what a file imports and uses, each with its dependency. `source` is it and its manifest."""
    path, manifest = source
    file = code.files[path]

    def declared(uses: Iterable[tuple[str, DependencyUse]]) -> list[tuple[Cited, DependencyUse]]:
        return [(entry, use) for name, use in uses if (entry := code.once(_declaring, manifest, name))]

    imported = declared(_imports(file))
    return imported + declared(_uses(file)) if imported or file.unit.family in _IMPORT_ALL else []


def _declaring(shared: SharedCode, path: str, name: str) -> Cited | None:
    """Return the dependency, in the manifest with this path, that an outside name belongs to."""
    manifest = next(each for each in shared.inventory.manifests if each.path == path)
    if manifest.ecosystem == "python" and name.partition(".")[0] in sys.stdlib_module_names:
        return None
    entry = dependency_of(name, manifest.ecosystem, manifest.dependencies)
    return Cited(entry.name, Place(path, entry.line, entry.line)) if entry else None


def _imports(file: CodeFile) -> Iterator[tuple[str, DependencyUse]]:
    written = file.facts.imports
    for specifier, line in written.items():
        # A module is listed beside the names that are taken from it.
        if not any(other.startswith(f"{specifier}.") for other in written):
            name, place = file.unit.modules.outside_name(specifier), Place(file.path, line, line)
            yield name, DependencyUse(file.path, UseKind.IMPORTS, _short(name, file.unit.family), place)


def _uses(file: CodeFile) -> Iterator[tuple[str, DependencyUse]]:
    """Yield each outside name that a file extends or calls, in full, with that use."""
    code, graph, family = file.code, file.code.graph, file.unit.family
    for symbol in graph.defined_in(file.path):
        cls = code.declared(symbol.id) if symbol.kind in CLASSES else None
        inherited = {base.name for each in cls.ancestors for base in each.outside_bases} if cls else set()
        for base in cls.outside_bases if cls else ():
            if base.name not in inherited and "(" not in base.name:
                place = Place(file.path, symbol.start, symbol.end)
                name = _short(base.name, family)
                if name == symbol.name:  # `Drop extends Drop` would not say whose.
                    name = ".".join(base.name.rpartition("/")[2].split(".")[-2:])
                yield base.name, DependencyUse(symbol.id, _inheritance(symbol, base.name), name, place)
    for site in code.sites_of(file):
        for value in site.callee.outside if site.kind not in (SiteKind.ITEM, SiteKind.HEADER) else ():
            called = _CALLED.fullmatch(value.name)
            if not called or (called["method"] and not _is_method_of_type(value, site)):
                continue
            name = _short(called["name"], family)
            if called["method"]:
                name = f"{name.rpartition('.')[2]}.{called['method']}"
            elif family == "javascript" and site.callee.source.partition(".")[2] == name:
                # Without its holder, a member such as `is.undefined` or `z.object` says nothing.
                name = site.callee.source if site.receiver.source.isidentifier() else name
            user = outermost(graph, site.decorated.id if site.decorated else site.owner_id).id
            kind = UseKind.APPLIES if site.kind is SiteKind.DECORATOR else UseKind.CALLS
            # Ruby's own `private` or `attr_accessor` looks as if it came from the outside base.
            is_inherited = family == "ruby" and (
                not _has_written_receiver(site) or bool(site.receiver.classes)
            )
            if not site.name.startswith("__") and not is_inherited:
                yield called["name"], DependencyUse(user, kind, name, site.place)


def _has_written_receiver(site: CallSite) -> bool:
    """False for Ruby's `define_method(...)`, which is sent to `self` though that is not written."""
    return bool(site.receiver) and not site.file.source(site.fact.span).startswith(site.name)


def _inheritance(cls: Symbol, base: str) -> UseKind:
    name = base.rpartition(".")[2]
    is_interface = (
        name in cls.signature.partition(" implements ")[2]
        or cls.path.endswith(".rs")
        or (cls.path.endswith(".cs") and re.match("I[A-Z]", name))
    )
    return UseKind.IMPLEMENTS if is_interface and cls.kind is not Kind.INTERFACE else UseKind.EXTENDS


def _is_method_of_type(method: OutsideValue, site: CallSite) -> bool:
    """Say whether the `a` of `a().b` is a type, and not a function that may return anything."""
    holder = method.of
    if type(holder) is not OutsideValue or not site.receiver or site.name in _PROMISE_METHODS:
        return False
    # Elsewhere a capital marks a type, but in Go any exported function has one too.
    if site.file.unit.family == "go" and holder.call and holder.call.kind is not SiteKind.NEW:
        return False
    return holder.name.rpartition(".")[2][:1].isupper()


def _short(name: str, family: str) -> str:
    """Return a name as code would write it: a class by itself, and a function after its module or class."""
    parts = name.removesuffix(".default").rpartition("/")[2].split(".")
    if family == "javascript":
        return ".".join(parts[1:][-2:] or parts)
    if family == "go":
        return ".".join(parts[-2:]).removeprefix("go-")
    return parts[-1] if parts[-1][:1].isupper() else ".".join(parts[-2:])


def _comment(place: Place, inputs: AnalysisInputs) -> str:
    """Return the comment on a manifest's line. One above it may be about several lines, or the section."""
    line = "".join(source_lines(inputs.inventory, place.path)[place.start - 1 : place.start])
    comment = _COMMENT.search(line)
    return comment[1] if comment and not _NO_REASON.match(comment[1]) else ""
