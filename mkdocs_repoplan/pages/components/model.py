"""What one feature or component page is about: its definitions, entry points, entities and settings."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath

from mkdocs_repoplan.analysis.symbols import outermost
from mkdocs_repoplan.graph.conventions import INDEX_STEMS
from mkdocs_repoplan.graph.model import Edge, Relation, Symbol
from mkdocs_repoplan.graph.words import singular, split_words
from mkdocs_repoplan.languages.kinds import CALLABLES, CLASSES, Kind
from mkdocs_repoplan.pages.citations import cite_symbol
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.model import Citation, Line, PageLink
from mkdocs_repoplan.pages.wording import Wording
from mkdocs_repoplan.planning.model import PlannedPage
from mkdocs_repoplan.repo.model import File
from mkdocs_repoplan.system.model import DataEntity, EntryPoint, Setting

_NAMESPACES = (Kind.FILE, Kind.MODULE)
_MEMBERS = (Kind.METHOD, Kind.PROPERTY, Kind.FIELD)
_DEPENDENCIES = (Relation.INHERITS, Relation.CALLS, Relation.USES)
_CANDIDATES = 10
"""The main definition is one of the so many most important."""
_FAMILY_SIZE = 3
"""A base class with so many important subclasses matters more than any of them."""
_REOPENED = (".cs", ".kt")
"""Where one class may be declared in several files, though its name shows no namespace."""


@dataclass(frozen=True)
class Component:
    """The subject of one page. Each section of the page is made from it."""

    page: PlannedPage
    context: PageContext

    @classmethod
    def of(cls, page: PlannedPage, context: PageContext) -> "Component":
        """Return the one component of a page, so that what it has worked out is shared."""
        return context.components.setdefault(page, cls(page, context))

    @property
    def wording(self) -> Wording:
        return self.context.wording

    @cached_property
    def files(self) -> list[File]:
        """Its own files, and then those of which it has only some symbols."""
        return self.context.citable(self.context.homes.files_of(self.page))

    @cached_property
    def symbols(self) -> dict[str, Symbol]:
        """By id, its definitions at every depth, without tests."""
        return self.context.homes.symbols_of(self.page)

    @property
    def entry_points(self) -> Sequence[EntryPoint]:
        return self.context.homes.entry_points_of(self.page)

    @cached_property
    def entities(self) -> list[DataEntity]:
        return self.context.homes.entities_of(self.page)

    @property
    def settings(self) -> Sequence[Setting]:
        return self.context.homes.settings_of(self.page)

    @cached_property
    def definitions(self) -> list[Symbol]:
        """Those of `all_definitions` that may be presented as what the code does.

        The docstring of an application's unused function describes something that never happens.
        """
        analysis = self.context.analysis
        if not analysis.is_application:
            return self.all_definitions
        return [
            each
            for each in self.all_definitions
            if not (each.kind is Kind.FUNCTION and each.doc and analysis.named_code.is_unused(each))
        ]

    @cached_property
    def all_definitions(self) -> list[Symbol]:
        """Its top-level symbols, most important first. Constants and aliases count only if they are public.

        A class that is declared in several files, or a function with a variant for each platform, is one.
        """
        graph = self.context.graph
        top_level = []
        for symbol in self.symbols.values():
            if symbol.kind is Kind.MODULE or symbol.kind in _MEMBERS or symbol.name.startswith("__"):
                continue
            is_wanted = is_class_or_function(symbol) or (symbol.public and not self._is_script_value(symbol))
            if is_wanted and outermost(graph, symbol.id) is symbol:
                top_level.append(symbol)
        firsts: dict[tuple[str, str], Symbol] = {}
        for symbol in self.context.importance.ranked(top_level):
            first = firsts.setdefault(_identity(symbol), symbol)
            if symbol.doc and not first.doc:
                firsts[_identity(symbol)] = symbol
        return list(firsts.values())

    def _is_script_value(self, symbol: Symbol) -> bool:
        """Say whether a variable is public only because a Python script has no other kind."""
        if symbol.kind is not Kind.VARIABLE or not symbol.path.endswith(".py") or symbol.doc:
            return False
        is_script = f"{symbol.path.rpartition('/')[0]}/__init__.py" not in self.context.inventory.files
        uses = self.context.graph.incoming(symbol.id, Relation.IMPORTS, *_DEPENDENCIES)
        return is_script and symbol.name.islower() and all(e.source.startswith(symbol.path) for e in uses)

    @cached_property
    def subject(self) -> set[str]:
        """The words of the page's title, without that of the page above."""
        return words(self.page.title.rpartition(": ")[2])

    @cached_property
    def main_definition(self) -> Symbol | None:
        """What the page is most about: its namesake, or its most important definition or that one's base."""
        if not self.definitions:
            return None
        best, candidates = self.definitions[0], self.definitions[:_CANDIDATES]
        entity_ids = {entity.id for entity in self.entities}
        for symbol in self.definitions:
            is_candidate = symbol in candidates and self.score(symbol) * 2 >= self.score(best)
            is_namesake = symbol.public and self.subject and words(symbol.name) == self.subject
            if is_namesake and (is_candidate or symbol.id in entity_ids):
                return symbol
        for base in self.bases(best):
            family = [subtype for subtype in self.subtypes(base) if subtype in candidates]
            is_family = len(family) >= _FAMILY_SIZE and self.score(family[1]) * 2 >= self.score(best)
            if base in candidates and base.public and is_family:
                return base
        return best

    @cached_property
    def incoming(self) -> list[Edge]:
        return [edge for id in self.symbols for edge in self.context.graph.incoming(id, *_DEPENDENCIES)]

    @cached_property
    def outgoing(self) -> list[Edge]:
        return [edge for id in self.symbols for edge in self.context.graph.outgoing(id, *_DEPENDENCIES)]

    @cached_property
    def links(self) -> Mapping[tuple[str, str], Sequence[Edge]]:
        """The edges between two top-level symbols, where at least one is here and neither is a test."""
        scores = self.context.importance.scores
        arriving = (e for e in self.incoming if e.source in scores and e.source not in self.symbols)
        links, top_level = defaultdict(list), self.context.analysis.outermost
        for edge in (*self.outgoing, *arriving):
            source, target = top_level(edge.source), top_level(edge.target)
            if source is not target and source.kind not in _NAMESPACES and target.kind not in _NAMESPACES:
                links[source.id, target.id].append(edge)
        return dict(links)

    def score(self, symbol: Symbol) -> float:
        """Return how early a newcomer needs a symbol, as `graph.importance` ranks it. 0 if it is unranked."""
        return self.context.importance.scores.get(symbol.id, 0)

    def ranked(self, ids: Iterable[str]) -> list[Symbol]:
        """Return the symbols with these ids, most important first."""
        return self.context.importance.ranked(self.context.graph.symbols[id] for id in set(ids))

    def users(self, symbol: Symbol) -> list[Symbol]:
        """Return the classes and functions that use a top-level symbol and do not descend from it.

        Those that call it come first.
        """
        subtypes = {subtype.id for subtype in self.subtypes(symbol)}
        users = self.ranked(user for user, used in self.links if used == symbol.id and user not in subtypes)

        def only_mentions_it(user: Symbol) -> bool:
            return all(edge.relation is not Relation.CALLS for edge in self.links[user.id, symbol.id])

        return sorted(filter(is_class_or_function, users), key=only_mentions_it)

    def bases(self, symbol: Symbol) -> list[Symbol]:
        """Return the repository's types that a class names as its bases."""
        edges = self.context.graph.outgoing(symbol.id, Relation.INHERITS)
        return self.ranked(edge.target for edge in edges) if edges else []

    def subtypes(self, symbol: Symbol) -> list[Symbol]:
        """Return what extends a class or overrides a method, except other pages' private classes."""
        graph, scores = self.context.graph, self.context.importance.scores
        found: set[str] = set()
        pending = [symbol.id]
        # Tests are not followed: they may hold thousands of subtypes.
        while pending:
            edges = graph.incoming(pending.pop(), Relation.INHERITS, Relation.OVERRIDES)
            new = {e.source for e in edges if e.source in scores or e.source in self.symbols} - found
            found |= new
            pending += new
        return [s for s in self.ranked(found) if s.public or s.id in self.symbols or s.kind in CALLABLES]

    def home(self, symbol: Symbol) -> PageLink | None:
        """Return a link to a symbol's page, if that is another."""
        page = self.context.homes.of_symbol(symbol.id)
        return PageLink(page.slug, page.title) if page and symbol.id not in self.symbols else None

    def mention(self, symbol: Symbol) -> Line:
        """Return a name that leads to its lines and, if it is explained elsewhere, to its page."""
        home = self.home(symbol)
        return (named(symbol), " (", home, ")") if home and home.text != symbol.name else (named(symbol),)


def is_class_or_function(symbol: Symbol) -> bool:
    """True for a definition that does something, unlike a constant or an alias."""
    return symbol.kind in CLASSES or symbol.kind is Kind.FUNCTION


def is_ordinary(method: Symbol, holder: Symbol) -> bool:
    """Say whether a member is a method that is called by its name, unlike a constructor or an operator."""
    is_special = method.name.startswith(("__", "~")) and method.name != "__call__"
    constructs = method.name in ("constructor", holder.name) and not method.path.endswith(".go")
    constructs |= method.name == "initialize" and method.path.endswith(".rb")
    return method.kind in CALLABLES and not is_special and not constructs


def words(name: str) -> set[str]:
    """Return the telling words of a name or path."""
    found = {singular(word.lower().rstrip("0123456789")) for word in split_words(name) if word[1:]}
    return found - {"", "test", "spec", "src", "init", "index", "mod", "lib"}


def inherits(subtype: Symbol, base: Symbol) -> str:
    """Return the name that the wording has for the relation of two types."""
    if base.kind is Kind.INTERFACE and base.path.endswith(".rb"):
        return "include"
    if base.name in re.findall(r"(\w+)(?:<[^>]*>)?", subtype.signature.partition(" implements ")[2]):
        return "implement"
    return "implement" if base.kind is Kind.INTERFACE and subtype.kind is not Kind.INTERFACE else "extend"


def is_own_interface(base: Symbol, cls: Symbol) -> bool:
    """True for `IOrder` or `OrderInterface`, as a base of `Order`."""
    return base.name in (f"I{cls.name}", f"{cls.name}Interface")


def _identity(symbol: Symbol) -> tuple[str, str]:
    """Return what a definition has in common with its other parts, and its variants for other platforms."""
    if symbol.kind in CLASSES and ("." in symbol.qualname or symbol.path.endswith(_REOPENED)):
        return symbol.qualname, ""
    return symbol.signature, symbol.doc or symbol.id


def label(symbol: Symbol) -> str:
    """Return a name without its namespaces. What a script exports without a name goes by its file's."""
    if symbol.qualname != "default" or symbol.path.endswith(".py"):
        return symbol.name
    path = PurePosixPath(symbol.path)
    return f"{path.parent.name}/{path.name}" if path.stem in INDEX_STEMS else path.name


def distinct(symbols: Iterable[Symbol]) -> list[Symbol]:
    """Return the first symbol of each name."""
    firsts: dict[str, Symbol] = {}
    for symbol in symbols:
        firsts.setdefault(label(symbol), symbol)
    return list(firsts.values())


def named(symbol: Symbol) -> Citation:
    """Return a name that leads to its lines."""
    return cite_symbol(symbol, label(symbol))


def names(symbols: Sequence[Symbol], wording: Wording, limit: int = 3) -> Line:
    """Return the first few names in a row. A last one is named rather than counted."""
    symbols = distinct(symbols)
    limit += len(symbols) == limit + 1
    return wording.listed(map(named, symbols[:limit]), len(symbols) - limit)
