"""The way in: finds the call sites and classes that a rule asks for."""

from __future__ import annotations

import dataclasses
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property

from mkdocs_repoplan.graph.model import Graph, Relation
from mkdocs_repoplan.graph.queries import is_test_code
from mkdocs_repoplan.graph.resolution.index import Index
from mkdocs_repoplan.graph.resolution.resolver import Resolver
from mkdocs_repoplan.graph.resolution.values import Namespace
from mkdocs_repoplan.graph.store import PackedFacts
from mkdocs_repoplan.languages.kinds import CLASSES
from mkdocs_repoplan.languages.language import Space
from mkdocs_repoplan.languages.lowering.terms import AttributeTerm, CodeFacts, NameTerm, SiteKind
from mkdocs_repoplan.repo.model import Inventory
from mkdocs_repoplan.system.code import patterns
from mkdocs_repoplan.system.code.call_site import CallSite
from mkdocs_repoplan.system.code.contexts import Context
from mkdocs_repoplan.system.code.declared import Declared
from mkdocs_repoplan.system.code.evaluator import TermEvaluator
from mkdocs_repoplan.system.code.files import CodeFile
from mkdocs_repoplan.system.code.patterns import Names
from mkdocs_repoplan.system.code.values import ClassValue, FunctionValue, ModuleValue, OutsideValue
from mkdocs_repoplan.system.model import Place


class SourceCode:
    """A repository's code, without its tests and examples.

    A `family` is that of `languages.Language`: the languages that can import each other.
    """

    def __init__(
        self, inventory: Inventory, graph: Graph, facts: Mapping[str, PackedFacts], outside: Names = ()
    ) -> None:
        """The files whose paths fit `outside` are left out, so that what they define has an outside name."""
        self.inventory, self.graph = inventory, graph
        if outside:
            kept = {
                path: file for path, file in inventory.files.items() if not patterns.matches([path], outside)
            }
            inventory = dataclasses.replace(inventory, files=kept)
            facts = {path: packed for path, packed in facts.items() if path in kept}
        memo = inventory.cache.memo
        outlines = {path: memo.call(PackedFacts.outline, packed) for path, packed in facts.items()}
        self.index = Index(inventory, outlines, lambda path: facts[path].interface())
        self.resolver = Resolver(self.index, names_outside=True)
        self.evaluator = TermEvaluator(self)
        self.files = {
            path: CodeFile(self, unit, memo.call(PackedFacts.code, facts[path]) or CodeFacts())
            for path, unit in self.index.units.items()
            if unit.is_product and not unit.outline.unparsed
        }
        self._declared: dict[str, Declared | None] = {}
        self._sites_by_name: dict[str, dict[str, list[CallSite]]] = {}
        self._indexers: dict[str, TermEvaluator] = {}
        self._callers: dict[tuple[CodeFile, int], list[tuple[CallSite, FunctionValue]]] = {}

    def start_afresh(self) -> None:
        """Forget all that was evaluated.

        A value in a cycle, and how far a bounded search gets, hang on what was evaluated before. Starting
        afresh makes a result the same, whichever others were found first, in another process, or not at all.
        """
        self.evaluator.release()
        self.evaluator = TermEvaluator(self)
        self._callers = {}

    def files_of(self, family: str) -> list[CodeFile]:
        """Return the files of a family of languages."""
        return [file for file in self.files.values() if file.unit.family == family]

    def site(self, file: CodeFile, index: int, context: Context | None = None) -> CallSite:
        """Return a site by its index."""
        return CallSite(file, index, context)

    def sites_of(self, file: CodeFile) -> list[CallSite]:
        """Return all sites of a file, except those in its inline tests."""
        sites = [CallSite(file, index) for index in range(len(file.facts.sites))]
        owners = {site.fact.around.owner for site in sites}
        symbols = (self.graph.symbols.get(f"{file.path}::{owner}") for owner in owners)
        tests = {each.qualname for each in symbols if each and is_test_code(self.graph, self.inventory, each)}
        return [site for site in sites if site.fact.around.owner not in tests] if tests else sites

    # Definitions.

    def declared(self, id: str) -> Declared | None:
        """Return a definition by its symbol's id. A file, and anything in a test, gives None."""
        if id not in self._declared:
            symbol = self.graph.symbols.get(id)
            file = self.files.get(symbol.path) if symbol else None
            entity = file.unit.entities.get(symbol.qualname) if symbol and file else None
            self._declared[id] = Declared(file, entity) if file and entity else None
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
            for symbol in self.graph.defined_in(file.path):
                is_wanted = symbol.kind in CLASSES and not is_test_code(self.graph, self.inventory, symbol)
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
        if family not in self._sites_by_name:
            # The index outlasts `start_afresh`, so it has an evaluator of its own.
            asking, self.evaluator = self.evaluator, TermEvaluator(self)
            self._sites_by_name[family] = self._index_sites(family)
            self._indexers[family], self.evaluator = self.evaluator, asking
        self.evaluator.learn_from(self._indexers[family])
        index = self._sites_by_name[family]
        found: set[CallSite] = set()
        for name in names:
            fitting = [each for each in index if patterns.matches([each], name)] if "*" in name else [name]
            found.update(site for each in fitting for site in index.get(each, ()))
        return sorted(found, key=lambda site: (site.file.path, site.index))

    def _index_sites(self, family: str) -> dict[str, list[CallSite]]:
        index = defaultdict(list)
        for file in self.files_of(family):
            by_expression: dict[int | None, set[str]] = {}
            for site in self.sites_of(file):
                callee = site.fact.callee
                if type(callee) is AttributeTerm:
                    names = {callee.name}
                elif type(callee) is NameTerm and callee.expr is not None:
                    if callee.expr not in by_expression:
                        by_expression[callee.expr] = self._callee_names(site)
                    names = by_expression[callee.expr]
                else:
                    names = {site.name} if site.kind is SiteKind.ITEM else self._callee_names(site)
                for name in names:
                    index[name].append(site)
        return dict(index)

    @staticmethod
    def _callee_names(site: CallSite) -> set[str]:
        """Return the last names of a callee, which may be an alias: as written, and those of its values."""
        names = {site.name}
        for value in site.callee.values:
            if type(value) is OutsideValue:
                names.add(patterns.last_part(value.name))
            elif isinstance(value, FunctionValue | ClassValue):
                names.add(value.declared.name if value.declared else "")
        return names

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
