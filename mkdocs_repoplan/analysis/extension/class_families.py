"""Finds the bases that have several subclasses, and the methods that a new subclass defines."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, partial

from mkdocs_repoplan.analysis.deprecations import is_marked_deprecated
from mkdocs_repoplan.analysis.exports import is_marked_internal, offered_by_public_modules
from mkdocs_repoplan.analysis.extension.folder_families import gives_shape
from mkdocs_repoplan.analysis.extension.model import Share, Sibling, SiblingFamily
from mkdocs_repoplan.analysis.inputs import AnalysisInputs
from mkdocs_repoplan.analysis.source_text import unmasked_lines
from mkdocs_repoplan.graph.conventions import is_error_like
from mkdocs_repoplan.graph.model import Relation, Symbol
from mkdocs_repoplan.graph.queries import is_constructor, is_test_code, near_ancestors, near_descendants
from mkdocs_repoplan.languages.kinds import CALLABLES, Kind
from mkdocs_repoplan.repo.model import Role
from mkdocs_repoplan.system.code.codebase import SourceCode
from mkdocs_repoplan.system.code.exits import raises_in

_TYPES = (Kind.CLASS, Kind.INTERFACE)
_CLOSED = re.compile(r"^[^(:{]*\b(sealed|final)\b")
_CLOSED_MARK = re.compile(r"@(\w+\.)*(final|NonExtendable|DoNotImplement)\b")
_SUBCLASSING = r"(subclass|sub-class|extend|inherit|deriv|implement)\w*"
_FORBIDDEN = re.compile(
    rf"\b(not|never|n't)\s+(\w+\s+){{0,2}}(be\s+(subclassed|extended|inherited|derived|implemented\s+(by|outside))"
    rf"|(for|support)\s+(subclassing|extension|inheritance))"
    rf"|(\bdo\s+not|\bdon't|\bnever|\bshould\s+not|\bmust\s+not)\s+(subclass|extend|inherit|derive|implement\s+(this|it))\b"
    rf"|\b{_SUBCLASSING}[^.]{{0,60}}\b(not\s+(\w+\s+)?(supported|allowed|recommended)|unsupported|discouraged)"
    r"|^\s*@(final|sealed|noextend|noimplement)\b",
    re.I | re.M,
)
_ABSTRACT = re.compile(r"^[^(]*\babstract\b|\)[^()]*=\s*0\s*;?$")
_ABSTRACT_OVERLOAD = re.compile(r"\s*(@\S+\s+|\w+\s+)*abstract\s.*\(")
_ABSTRACT_NAME = re.compile(r"_?(Abstract|Base)(?![a-z])|.*(Base|Mixin)$")
_DOES_NOTHING = re.compile(r"(?i)dummy|mock|fake|stub|no_?op")
_WITHOUT_DEFAULT_METHODS = ("go", "typescript", "tsx")
_HAS_BODY = re.compile(r"(\}|\bend)\s*$|\)[^(){}]*\s=\s")
_NOT_IMPLEMENTED = re.compile(r"implement|abstract|subclass|overrid", re.I)
_OPTIONAL_FEATURE = re.compile(r"\bsupport|\boptional", re.I)
_MIN_SUBCLASSES = 3
"""Fewer show no pattern, unless their base asks for something."""
_MANY = 5
"""A method that only a third of the members define is still named if they are so many."""
_MOSTLY = 0.9
"""A method that only raises is required if this share of the members define it. Else it is optional."""


def is_interface(symbol: Symbol) -> bool:
    """True also for Kotlin's `fun interface`, which the graph has as a class."""
    return symbol.kind is Kind.INTERFACE or "fun interface " in symbol.signature


class ClassFamilies:
    """The search for families of classes. It uses the source code, so its caller must cache the result."""

    def __init__(self, inputs: AnalysisInputs, code: SourceCode, *, is_library: bool) -> None:
        self._code = code
        self._inputs, self._graph, self._is_library = inputs, inputs.graph, is_library
        self._lines = cache(partial(unmasked_lines, inputs.inventory))
        self._exported = offered_by_public_modules(self._graph)
        self._methods = cache(self._find_methods)
        self._own_methods = cache(lambda id: list(filter(self._is_ordinary, self._graph.members(id))))
        self._is_abstract = cache(self._is_declared_abstract)
        self._is_concrete = cache(self._can_be_instantiated)
        self._is_placeholder = cache(self._only_raises)

    def find(self) -> Iterator[SiblingFamily]:
        """Yield a family for each base that is open to extension, and about which there is advice."""
        bases = {edge.target for edge in self._graph.edges if edge.relation is Relation.INHERITS}
        members_of = {}
        for base in map(self._graph.symbols.__getitem__, sorted(bases)):
            if self._is_own_type(base) and not is_error_like(base):
                members_of[base.id] = [each for each in self._subtypes(base) if self._is_concrete(each)]
        for id, members in members_of.items():
            base = self._graph.symbols[id]
            # Where all the members share a nearer base, a new one starts from that.
            subtypes = self._graph.incoming(id, Relation.INHERITS)
            has_nearer_base = any(members_of.get(edge.source) == members for edge in subtypes)
            if members and not has_nearer_base and self._is_open(base):
                yield from self._family(base, members)

    def _family(self, base: Symbol, members: Sequence[Symbol]) -> Iterator[SiblingFamily]:
        inherited = self._methods(base.id)
        defining = Counter(name for member in members for name in self._defined_below(member, base))
        required = [
            method
            for name, method in inherited.items()
            if self._is_abstract(method)
            or (self._is_placeholder(method.id) and defining[name] >= _MOSTLY * len(members))
        ]
        subtypes = (self._graph.symbols[e.source] for e in self._graph.incoming(base.id, Relation.INHERITS))
        direct = {each.id for each in subtypes if self._is_own_type(each)}
        if required:
            # A library's interface is there for its users, even if it has one implementation.
            is_family = len(members) > 1 or self._is_library
        else:
            is_mixin = is_interface(base) or "Mixin" in base.name
            is_family = len(direct) >= _MIN_SUBCLASSES and not is_mixin
        if not is_family:
            return
        usual = {}
        for name, count in defining.most_common():
            is_usual = count * 2 > len(members) or (count >= _MANY and count * 3 >= len(members))
            if is_usual and count > 1 and name in inherited and inherited[name] not in required:
                usual[inherited[name]] = Share.of(count, len(members))
        folder, count = Counter(posixpath.dirname(member.path) for member in members).most_common(1)[0]
        has_own_files = len({member.path for member in members}) * 2 > len(members) > 2
        folder = folder if has_own_files and count * 2 > len(members) else ""
        wanted = {each.name for each in (*required, *usual) if usual.get(each) is not Share.MANY}
        example = min(members, key=lambda each: self._unfitness(each, folder, direct, wanted))
        yield SiblingFamily(
            tuple(Sibling(each.name, each.id, (each.path,), each.id in direct) for each in members),
            Sibling(example.name, example.id, (example.path,)),
            base.id,
            folder,
            tuple(method.id for method in required),
            {method.id: share for method, share in usual.items()},
            self._outside_base(base) if any(map(self._is_abstract, required)) else "",
        )

    def _unfitness(self, member: Symbol, folder: str, direct: set[str], wanted: set[str]) -> tuple[int, ...]:
        """Sort members so that a short one comes first, of those that are placed and built like the rest."""
        own = self._graph.members(member.id)
        is_elsewhere = bool(folder) and posixpath.dirname(member.path) != folder
        is_local = self._graph.symbols[member.parent or member.id].kind in CALLABLES
        is_hidden = (
            not member.public or is_local or (self._is_library and is_marked_internal(member, self._exported))
        )
        is_hidden = is_hidden or bool(_DOES_NOTHING.match(member.name))
        missing = wanted - {each.name for each in own}
        size = member.end - member.start + sum(each.end - each.start for each in own)
        return (
            is_elsewhere,
            is_hidden,
            member.id not in direct,
            len(missing),
            member.id not in self._exported,
            size,
        )

    def _outside_base(self, base: Symbol) -> str:
        """Return the name of a dependency's type that a base extends. What that requires cannot be read."""
        declared = self._code.declared(base.id)
        outside = filter(gives_shape, declared.outside_bases if declared else ())
        return next((each.name.rpartition(".")[2] for each in outside), "")

    def _is_own_type(self, symbol: Symbol) -> bool:
        inventory = self._inputs.inventory
        is_source = symbol.kind in _TYPES and inventory.files[symbol.path].role is Role.SOURCE
        return is_source and not is_test_code(self._graph, inventory, symbol)

    def _subtypes(self, base: Symbol) -> list[Symbol]:
        """Return what descends from a base. Tests are not followed: they may hold thousands."""
        symbols = self._graph.symbols
        ids = near_descendants(
            self._graph, base.id, Relation.INHERITS, lambda id: self._is_own_type(symbols[id])
        )
        return [symbols[id] for id in sorted(ids)]

    def _can_be_instantiated(self, cls: Symbol) -> bool:
        if is_interface(cls) or _ABSTRACT.search(cls.signature) or is_marked_deprecated(cls):
            return False
        if not self._graph.incoming(cls.id, Relation.INHERITS):
            return True
        methods = self._methods(cls.id).values()
        is_unfinished = any(self._is_abstract(each) or self._is_placeholder(each.id) for each in methods)
        return not is_unfinished and not _ABSTRACT_NAME.match(cls.name)

    def _is_open(self, base: Symbol) -> bool:
        """Say whether the authors let others extend a type."""
        if base.path.endswith(".go") and base.kind is not Kind.INTERFACE:
            return False  # To embed a struct is not to subclass it.
        if _CLOSED.search(base.signature) or any(map(_CLOSED_MARK.match, base.decorators)):
            return False
        if is_marked_deprecated(base) or (
            self._is_library and (not base.public or is_marked_internal(base, self._exported))
        ):
            return False
        constructors = [each for each in self._graph.members(base.id) if is_constructor(self._graph, each)]
        if any(_FORBIDDEN.search(" ".join(each.doc.split())) for each in constructors):
            return False
        lineage = [base, *(self._graph.symbols[id] for id in near_ancestors(self._graph, base.id))]
        return not any(_FORBIDDEN.search(each.doc) for each in lineage)

    def _find_methods(self, id: str) -> dict[str, Symbol]:
        """Return by name the methods that a class has or inherits. An implementation beats a declaration."""
        methods: dict[str, Symbol] = {}
        for holder in (id, *near_ancestors(self._graph, id)):
            for member in self._own_methods(holder):
                known = methods.get(member.name)
                if known is None:
                    is_better = True
                elif known.parent == member.parent:
                    # C++ may give a body to a method that it declares as pure.
                    is_better = self._is_abstract(member)
                else:
                    is_declared_only = self._graph.symbols[known.parent or id].kind is Kind.INTERFACE
                    is_better = is_declared_only and not self._is_abstract(member)
                if is_better:
                    methods[member.name] = member
        return methods

    def _is_ordinary(self, member: Symbol) -> bool:
        """Say whether a member is a method other than a constructor or destructor. Go has neither."""
        if member.kind not in CALLABLES or member.name.startswith("~"):
            return False
        return member.path.endswith(".go") or not is_constructor(self._graph, member)

    def _defined_below(self, member: Symbol, base: Symbol) -> list[str]:
        """Return the names of the methods that a member has from elsewhere than the base."""
        inherited = self._methods(base.id)
        own = [name for name, method in self._methods(member.id).items() if method is not inherited.get(name)]
        return list(dict.fromkeys([*own, *(each.name for each in self._graph.members(member.id))]))

    def _is_declared_abstract(self, method: Symbol) -> bool:
        """Say whether the language makes each concrete subclass define a method."""
        if _ABSTRACT.search(method.signature) or any("abstract" in mark for mark in method.decorators):
            return True
        # Overloads share a symbol, whose signature is that of one with a body.
        overloads = (line for start, end in method.also for line in self._lines(method.path)[start - 1 : end])
        if any(map(_ABSTRACT_OVERLOAD.match, overloads)):
            return True
        if not is_interface(self._graph.symbols[method.parent or method.id]):
            return False
        if self._inputs.inventory.files[method.path].language in _WITHOUT_DEFAULT_METHODS:
            return f"{method.name}?" not in method.signature
        return not _HAS_BODY.search(self._lines(method.path)[method.end - 1])

    def _only_raises(self, id: str) -> bool:
        """Say whether a method always raises an error that asks for it to be implemented."""
        declared = self._code.declared(id)
        if declared is None:
            return False
        places = []
        for function in declared.functions():
            exits = function.file.facts.bodies[function.body].exits if function.body is not None else []
            places += [e.place for e in raises_in(function) if e.fact is exits[0] and e.fact.branch is None]
        # In Ruby, `raise` is a method.
        places += [e.place for e in declared.sites[:1] if e.name == "raise" and not e.conditions]
        lines = self._lines(declared.file.path) if places else []
        text = " ".join(line for at in places for line in lines[at.start - 1 : at.end])
        return bool(_NOT_IMPLEMENTED.search(text)) and not _OPTIONAL_FEATURE.search(text)
