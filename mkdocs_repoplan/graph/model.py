"""The graph's records, and the look-ups that need nothing but them."""

import difflib
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from operator import attrgetter
from typing import TypeVar

from msgspec import Struct

from mkdocs_repoplan.errors import SymbolError
from mkdocs_repoplan.languages.kinds import Kind

T = TypeVar("T")


class Relation(StrEnum):
    """How one symbol depends on another."""

    CONTAINS = "contains"
    IMPORTS = "imports"
    CALLS = "calls"
    INHERITS = "inherits"
    OVERRIDES = "overrides"
    USES = "uses"


_INHERITANCE = frozenset({Relation.INHERITS, Relation.OVERRIDES})


class Symbol(Struct, frozen=True, gc=False):
    """A definition or a whole file. A file's id is its path; any other is `path::Outer.name`."""

    id: str
    kind: Kind
    name: str
    path: str
    start: int
    end: int
    parent: str | None = None
    """The id of the class, function or file that holds it."""
    doc: str = ""
    """The authors' docstring or doc comment, without quotes, comment marks or indentation."""
    signature: str = ""
    """The declaration on one line, without decorators or body."""
    public: bool = True
    """Whether the language's rules or habits let outside code use it."""
    decorators: tuple[str, ...] = ()
    """Decorators, annotations and attributes, as written."""
    also: tuple[tuple[int, int], ...] = ()
    """The first and last lines of its other overloads and accessors."""

    @property
    def qualname(self) -> str:
        """`Outer.name`, or a file's path."""
        return self.id.removeprefix(f"{self.path}::")


class Edge(Struct, frozen=True, gc=False, array_like=True):
    """A relation, with the first line of the source's file that shows it."""

    source: str
    target: str
    relation: Relation
    line: int
    certain: bool = True
    """False for a guess, such as a call that was matched by the method's name alone."""


@dataclass(frozen=True)
class Graph:
    """Every code file of a repository, what it defines, and what depends on what."""

    symbols: Mapping[str, Symbol]
    edges: Sequence[Edge]
    unparsed: Mapping[str, str] = field(default_factory=dict)
    """Code files whose definitions are unknown, each with the reason."""
    exports: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """For a file that passes on names from others: each such name, and the id of its definition."""
    parts: dict[str, "Graph"] = field(default_factory=dict, init=False, repr=False, compare=False)
    """By path, the graph of a file alone, if that has all the members and outgoing edges of its symbols.

    It answers in place of the whole graph, which then need not be grouped. A server keeps the part of an
    unchanged file, with its groupings. Only assembly.py fills this in, and `dataclasses.replace` drops it.
    """

    def defined_in(self, path: str) -> Sequence[Symbol]:
        """Return a file's definitions at every depth, in the order of their lines."""
        return self.parts.get(path, self)._by_path.get(path, ())

    def definitions_around(self, path: str, start: int, end: int | None = None) -> list[Symbol]:
        """Return the definitions that hold a line, or all lines up to `end`, in the order of their lines."""
        end = start if end is None else end
        return [symbol for symbol in self.defined_in(path) if symbol.start <= start and end <= symbol.end]

    def symbol_at(self, path: str, start: int, end: int | None = None) -> Symbol:
        """Return the innermost definition that holds these lines, or else the file, which must be code."""
        around = self.definitions_around(path, start, end)
        return min(around, key=lambda symbol: symbol.end - symbol.start, default=self.symbols[path])

    def members(self, id: str) -> Sequence[Symbol]:
        """Return what a file or a definition holds directly."""
        return self._part_with(id)._by_parent.get(id, ())

    def outgoing(self, id: str, *relations: Relation) -> list[Edge]:
        """Return the certain edges of these relations that leave a symbol."""
        part = self._part_with(id)
        edges = part._by_subclass if _INHERITANCE.issuperset(relations) else part._by_source
        return [e for e in edges.get(id, ()) if e.certain and e.relation in relations]

    def incoming(self, id: str, *relations: Relation) -> list[Edge]:
        """Return the certain edges of these relations that reach a symbol."""
        if _INHERITANCE.issuperset(relations):
            # A base class may have thousands of users, which a walk through its subclasses need not pass.
            edges = self._by_base
        else:
            edges = self._by_target if Relation.CONTAINS in relations else self._by_dependency
        return [e for e in edges.get(id, ()) if e.certain and e.relation in relations]

    def guessed(self, id: str) -> list[Edge]:
        """Return the uncertain edges that reach a symbol."""
        return [edge for edge in self._by_dependency.get(id, ()) if not edge.certain]

    def matching(self, typed: str) -> list[Symbol]:
        """Return the symbols whose id ends in `typed`.

        Only whole names count: `Cart.add` fits `shop.py::Cart.add`, and `art.add` does not.
        """
        if typed in self.symbols:
            return [self.symbols[typed]]
        tails = tuple(separator + typed for separator in ("/", "::", "."))
        name = typed.rpartition("::")[2].rpartition("/")[2]
        named = [*self._by_name.get(name, ()), *self._by_name.get(name.rpartition(".")[2], ())]
        return list({s.id: s for s in named if s.id.endswith(tails)}.values())

    def find(self, typed: str) -> Symbol:
        """Return the one symbol that a user means by `typed`, or raise with the candidates."""
        found = self.matching(typed)
        if len(found) == 1:
            return found[0]
        if found:
            listed = ", ".join(symbol.id for symbol in found[:10]) + (", ..." if len(found) > 10 else "")
            raise SymbolError(f"{typed!r} fits {len(found)} symbols: {listed}. Give more of one's id.")
        names = difflib.get_close_matches(typed.rpartition("::")[2].rpartition(".")[2], self._by_name, n=5)
        near = [symbol.id for name in names for symbol in self._by_name[name]][:5]
        hint = f"Did you mean {', '.join(near)}?" if near else "`repoplan graph --json` lists them all."
        raise SymbolError(f"No symbol is called {typed!r}. {hint}")

    def _part_with(self, id: str) -> "Graph":
        """Return the smallest graph that has a symbol's members and outgoing edges."""
        symbol = self.symbols.get(id)
        return self if symbol is None else self.parts.get(symbol.path, self)

    @cached_property
    def _by_path(self) -> dict[str, list[Symbol]]:
        file = Kind.FILE
        return _grouped([s for s in self.symbols.values() if s.kind is not file], "path")

    @cached_property
    def _by_parent(self) -> dict[str, list[Symbol]]:
        return _grouped(self.symbols.values(), "parent")

    @cached_property
    def _by_name(self) -> dict[str, list[Symbol]]:
        return _grouped(self.symbols.values(), "name")

    @cached_property
    def _by_source(self) -> dict[str, list[Edge]]:
        return _grouped(self.edges, "source")

    @cached_property
    def _by_target(self) -> dict[str, list[Edge]]:
        return _grouped(self.edges, "target")

    @cached_property
    def _by_dependency(self) -> dict[str, list[Edge]]:
        """By target, without the `contains` edges, for which alone most symbols would need a group."""
        contains = Relation.CONTAINS
        return _grouped([edge for edge in self.edges if edge.relation is not contains], "target")

    @cached_property
    def _by_base(self) -> dict[str, list[Edge]]:
        return _grouped(self._inheritance, "target")

    @cached_property
    def _by_subclass(self) -> dict[str, list[Edge]]:
        return _grouped(self._inheritance, "source")

    @cached_property
    def _inheritance(self) -> list[Edge]:
        return [edge for edge in self.edges if edge.relation in _INHERITANCE]


def _grouped(records: Iterable[T], attribute: str) -> dict[str, list[T]]:
    """Group records by the value of one attribute, keeping their order."""
    groups, value_of = defaultdict(list), attrgetter(attribute)
    for record in records:
        groups[value_of(record)].append(record)
    return dict(groups)
