"""The way in: finds the call sites and classes that a rule asks for."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from typing import Self, TypeVar

from mkdocs_repoplan.graph.model import Relation
from mkdocs_repoplan.graph.queries import is_test_code
from mkdocs_repoplan.graph.resolution.values import Namespace
from mkdocs_repoplan.languages.kinds import CLASSES
from mkdocs_repoplan.languages.language import Space
from mkdocs_repoplan.languages.lowering.terms import SiteKind
from mkdocs_repoplan.repo.model import source_lines
from mkdocs_repoplan.system.code import patterns
from mkdocs_repoplan.system.code.call_site import CallSite
from mkdocs_repoplan.system.code.contexts import Context
from mkdocs_repoplan.system.code.declared import Declared
from mkdocs_repoplan.system.code.evaluator import TermEvaluator
from mkdocs_repoplan.system.code.files import CodeFile
from mkdocs_repoplan.system.code.patterns import Names
from mkdocs_repoplan.system.code.shared import Asked, SharedCode, question
from mkdocs_repoplan.system.code.values import ClassValue, FunctionValue, ModuleValue
from mkdocs_repoplan.system.code.watched import file_of, note_file, watched
from mkdocs_repoplan.system.model import Place

_Answer = TypeVar("_Answer")


class _OpenedFiles(Mapping[str, CodeFile]):
    """The product's files. A reading depends on those that it has taken from here."""

    def __init__(self, code: SourceCode, shared: SharedCode) -> None:
        self._code, self._shared = code, shared
        self.opened: dict[str, CodeFile] = {}

    def __getitem__(self, path: str) -> CodeFile:
        if path not in self.opened:
            self.opened[path] = CodeFile(self._code, self._shared.units[path], self._shared.tables(path))
            note_file(self._code.asked, path)
        return self.opened[path]

    def __contains__(self, path: object) -> bool:
        return path in self._shared.units

    def __iter__(self) -> Iterator[str]:
        return iter(self._shared.units)

    def __len__(self) -> int:
        return len(self._shared.units)


class SourceCode:
    """One reading of a repository's code, without its tests and examples.

    A value in a cycle, and how far a bounded search gets, hang on what was evaluated before. Each reading
    starts with nothing evaluated, so its result is the same whichever others ran first, in another process,
    or not at all. Use it in a `with`, which frees its values while the garbage collector is turned off.

    A `family` is that of `languages.Language`: the languages that can import each other.
    """

    def __init__(self, shared: SharedCode) -> None:
        self._shared = shared
        self.asked: set[Asked] = set()
        """The questions on whose answers it has depended so far."""
        self.inventory, self.graph = watched(shared, self.asked)
        self.families, self.resolver = shared.index.families.keys(), shared.resolver
        self.files = _OpenedFiles(self, shared)
        self.evaluator = TermEvaluator(self)
        self._declared: dict[str, Declared | None] = {}
        self._callers: dict[tuple[CodeFile, int], list[tuple[CallSite, FunctionValue]]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.evaluator.release()
        for table in (self.files.opened, self._declared, self._callers):
            table.clear()

    def ask(self, function: Callable[..., _Answer], *arguments: str) -> _Answer:
        """Return the answer to a question about all the code, without depending on more than that answer."""
        self.asked.add((function.__name__, *arguments))
        return self._shared.once(function, *arguments)

    def once(self, function: Callable[..., _Answer], *arguments: str) -> _Answer:
        """Return `function(shared, *arguments)`, which must depend on nothing but those and the layout."""
        return self._shared.once(function, *arguments)

    def lines_of(self, path: str) -> list[str]:
        """Return a file's text, with secrets masked."""
        note_file(self.asked, path)
        return self._shared.once(_lines, path)

    def files_of(self, family: str) -> list[CodeFile]:
        """Return the files of a family of languages."""
        return [self.files[path] for path in self._shared.paths_of(family)]

    def site(self, file: CodeFile, index: int, context: Context | None = None) -> CallSite:
        """Return a site by its index."""
        return CallSite(file, index, context)

    def sites_of(self, file: CodeFile) -> list[CallSite]:
        """Return all sites of a file, except those in its inline tests."""
        sites = [CallSite(file, index) for index in range(len(file.facts.sites))]
        tests = self._shared.once(_inline_tests, file.path)
        return [site for site in sites if site.fact.around.owner not in tests] if tests else sites

    # Definitions.

    def declared(self, id: str) -> Declared | None:
        """Return a definition by its symbol's id. A file, and anything in a test, gives None."""
        if id not in self._declared:
            file, symbol = self.files.get(file_of(id)), self._shared.graph.symbols.get(id)
            entity = file.unit.entities.get(symbol.qualname) if symbol and file else None
            self._declared[id] = Declared(file, entity, symbol) if file and entity and symbol else None
        return self._declared[id]

    def declared_in(self, file: CodeFile, qualname: str) -> Declared | None:
        """Return a definition by its qualified name in a file."""
        return self.declared(f"{file.path}::{qualname}") if qualname else None

    def exported(self, file: CodeFile, name: str) -> list[Declared]:
        """Return what importing a name from a module gives, which that may itself have imported."""
        module = ModuleValue(Namespace(file.unit.family, Space("", file.path)))
        return self.evaluator.members.selected(file, module, name)[0]

    def classes(self, family: str) -> Iterator[Declared]:
        """Yield all classes, interfaces and enums."""
        for file in self.files_of(family):
            tests = self._shared.once(_inline_tests, file.path)
            for symbol in self.graph.defined_in(file.path):
                is_wanted = symbol.kind in CLASSES and symbol.qualname not in tests
                if is_wanted and (found := self.declared(symbol.id)):
                    yield found

    def subclasses(self, family: str, bases: Names) -> list[Declared]:
        """Return the classes that inherit from an outside class whose name fits one of these patterns."""
        return [each for each in self.classes(family) if each.extends(bases)]

    @cached_property
    def imports(self) -> dict[str, dict[str, Place]]:
        """For each family, the dotted names that it imports, each with the first place that does."""
        found: dict[str, dict[str, Place]] = defaultdict(dict)
        for file in self.files.values():
            for name, line in file.facts.imports.items():
                found[file.unit.family].setdefault(
                    file.unit.modules.outside_name(name), Place(file.path, line, line)
                )
        return found

    # Calls.

    def calls(self, family: str, names: Names) -> list[CallSite]:
        """Return the sites whose callee is an outside thing with a name that fits one of these patterns.

        Where the callee hangs on a parameter without a type, the site is returned in each context that fits.
        """
        found = []
        for site in self.sites_named(family, [patterns.last_part(each) for each in patterns.expanded(names)]):
            if site.callee.values:
                found += [site] if site.matches(names) else []
            else:
                found += [each for each in site.contexts(lambda s: [s.callee]) if each.matches(names)]
        return found

    def sites_named(self, family: str, names: Iterable[str]) -> list[CallSite]:
        """Return the sites by their callee's last name, as it is written or as it is defined.

        A name may hold `*`. The result is in the order of files and lines.
        """
        found: set[tuple[str, int]] = set()
        for name in names:
            for path, indexes in self.ask(_sites_with_name, family, name):
                found.update((path, index) for index in indexes)
        return [CallSite(self.files[path], index) for path, index in sorted(found)]

    def calls_of(self, declared: Declared) -> list[CallSite]:
        """Return the sites that call a function or class, or a method that this one overrides."""
        ids, seen = [declared.id], {declared.id}
        for id in ids:
            bases = [e.target for e in self.graph.outgoing(id, Relation.OVERRIDES) if e.target not in seen]
            ids += bases
            seen.update(bases)
        found = []
        for site in self.sites_named(declared.file.unit.family, [declared.name]):
            values = site.callee.values if site.kind is not SiteKind.ITEM else ()
            called = (each.declared for each in values if isinstance(each, FunctionValue | ClassValue))
            if any(each and each.id in seen for each in called):
                found.append(site)
        return found

    def callers(self, file: CodeFile, body: int) -> list[tuple[CallSite, FunctionValue]]:
        """Return each site that runs a body, with the function as that site sees it."""
        if (file, body) not in self._callers:
            self._callers[file, body] = list(self._find_callers(file, body))
        return self._callers[file, body]

    def _find_callers(self, file: CodeFile, body: int) -> Iterator[tuple[CallSite, FunctionValue]]:
        defines = file.facts.bodies[body].defines
        declared = self.declared_in(file, defines[0]) if defines else None
        if declared is None:
            sites = self.sites_named(file.unit.family, [""])
        elif declared.parent and self.evaluator.members.constructor(declared.parent) is declared:
            classes = [declared.parent, *declared.parent.subclasses]
            sites = [site for each in classes for site in self.calls_of(each)]
        else:
            sites = self.calls_of(declared)
        for site in sites:
            targets = site.targets
            exact = [each for each in targets if each.file is file and each.body == body]
            if exact:
                yield site, exact[0]
            elif site.is_of_super:
                continue  # It runs the base's method, and never an override.
            elif declared and any(each.declared and declared in each.declared.overrides for each in targets):
                yield site, FunctionValue(file, body, declared)


@question
def _sites_with_name(shared: SharedCode, family: str, name: str) -> list[tuple[str, list[int]]]:
    # The index is made by readings of its own, so it imports this module.
    from mkdocs_repoplan.system.code.site_index import index_sites

    index = shared.once(index_sites)[family]
    if "*" not in name:
        return index.get(name, [])
    return [sites for each in index if patterns.matches([each], name) for sites in index[each]]


def _lines(shared: SharedCode, path: str) -> list[str]:
    return source_lines(shared.inventory, path)


def _inline_tests(shared: SharedCode, path: str) -> set[str]:
    """Return the qualified names of a source file's definitions that are built only for tests."""
    graph, inventory = shared.graph, shared.inventory
    return {each.qualname for each in graph.defined_in(path) if is_test_code(graph, inventory, each)}
