"""A page's share of the graph: its pieces, and their ties to each other and to the rest."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from pathlib import PurePosixPath

from mkdocs_repoplan.analysis.symbols import outermost
from mkdocs_repoplan.graph.conventions import INDEX_STEMS, is_error_like
from mkdocs_repoplan.graph.model import Edge, Relation, Symbol
from mkdocs_repoplan.graph.queries import without_tests
from mkdocs_repoplan.graph.words import singular, split_words
from mkdocs_repoplan.languages.kinds import CALLABLES, CLASSES, Kind
from mkdocs_repoplan.pages.citations import cite_symbol
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.model import Citation, Line, PageLink
from mkdocs_repoplan.pages.wording import Wording
from mkdocs_repoplan.planning.model import PlannedPage
from mkdocs_repoplan.repo.model import File, Role

_NAMESPACES = (Kind.FILE, Kind.MODULE)
_TIES = (Relation.INHERITS, Relation.CALLS, Relation.USES)
_RIVALS = 10
_REOPENED = (".cs", ".kt")
"""Where one class may be declared in several files, though its name shows no namespace."""


@dataclass(frozen=True)
class Component:
    """The code of one page. A piece is a definition outside any class or function, with its members."""

    page: PlannedPage
    context: PageContext

    @property
    def wording(self) -> Wording:
        return self.context.wording

    @cached_property
    def files(self) -> list[File]:
        return self.context.citable(self.page.files)

    @cached_property
    def symbols(self) -> dict[str, Symbol]:
        """The definitions at every depth, without tests."""
        files = (file for file in self.files if file.role in (Role.SOURCE, Role.EXAMPLE))
        return {s.id: s for file in files for s in without_tests(self.context.graph, file.path)}

    @cached_property
    def pieces(self) -> list[Symbol]:
        """The pieces, most important first. Constants and aliases count only if others can use them."""
        graph = self.context.graph
        ranked = self.context.importance.ranked(
            symbol
            for symbol in self.symbols.values()
            if symbol.kind not in (Kind.MODULE, Kind.METHOD, Kind.PROPERTY, Kind.FIELD)
            and outermost(graph, symbol.id) is symbol
            and (is_actor(symbol) or (symbol.public and not self._is_working_value(symbol)))
            and not symbol.name.startswith("__")
        )
        firsts: dict[tuple[str, str], Symbol] = {}
        for piece in ranked:
            first = firsts.setdefault(_identity(piece), piece)
            if piece.doc and not first.doc:
                firsts[_identity(piece)] = piece
        return list(firsts.values())

    def _is_working_value(self, symbol: Symbol) -> bool:
        """Say whether a variable is public only because a Python script has no other kind."""
        if symbol.kind is not Kind.VARIABLE or not symbol.path.endswith(".py") or symbol.doc:
            return False
        is_script = f"{symbol.path.rpartition('/')[0]}/__init__.py" not in self.context.inventory.files
        uses = self.context.graph.incoming(symbol.id, Relation.IMPORTS, *_TIES)
        return is_script and symbol.name.islower() and all(e.source.startswith(symbol.path) for e in uses)

    @cached_property
    def subject(self) -> set[str]:
        """The words of the page's title, without that of the page above."""
        return words(self.page.title.rpartition(": ")[2])

    @cached_property
    def start(self) -> Symbol | None:
        """What to read first: a program's entry, the page's namesake, the best piece or its base."""
        if not self.pieces:
            return None
        best, rivals = self.pieces[0], self.pieces[:_RIVALS]
        for piece in self.pieces:
            if piece.name == "main" and sum(s.name == "main" for s in self.pieces) == 1 and self.needs(piece):
                return piece
        for piece in rivals:
            if (
                words(piece.name) == self.subject != set()
                and self.score(piece) * 2 >= self.score(best)
                and piece.public
            ):
                return piece
        for base in (base for base in self.bases(best) if base in rivals and base.public):
            subtypes = [subtype for subtype in self.subtypes(base) if subtype in rivals]
            if len(subtypes) >= 3 and self.score(subtypes[1]) * 2 >= self.score(best):
                return base
        return best

    @cached_property
    def incoming(self) -> list[Edge]:
        return [edge for id in self.symbols for edge in self.context.graph.incoming(id, *_TIES)]

    @cached_property
    def outgoing(self) -> list[Edge]:
        return [edge for id in self.symbols for edge in self.context.graph.outgoing(id, *_TIES)]

    @cached_property
    def ties(self) -> Mapping[tuple[str, str], Sequence[Edge]]:
        """The edges from one piece to another, where at least one is here and neither is a test."""
        graph, scores = self.context.graph, self.context.importance.scores
        arriving = (e for e in self.incoming if e.source in scores and e.source not in self.symbols)
        ties, piece_of = defaultdict(list), cache(partial(outermost, graph))
        for edge in (*self.outgoing, *arriving):
            source, target = piece_of(edge.source), piece_of(edge.target)
            if source is not target and source.kind not in _NAMESPACES and target.kind not in _NAMESPACES:
                ties[source.id, target.id].append(edge)
        return dict(ties)

    def score(self, symbol: Symbol) -> float:
        """Return how early a newcomer needs a symbol, as `graph.importance` ranks it. 0 if it is unranked."""
        return self.context.importance.scores.get(symbol.id, 0)

    def needs(self, piece: Symbol) -> list[Symbol]:
        """Return the classes and functions here that a piece works with, without its bases and subtypes."""
        used = self.ranked(used for user, used in self.ties if user == piece.id and used in self.symbols)
        used = [s for s in used if s.public or s.kind in CLASSES or piece.kind not in CLASSES]
        known = {s.qualname for s in (piece, *self.bases(piece), *self.subtypes(piece))}
        return [s for s in used if is_actor(s) and not is_error_like(s) and s.qualname not in known]

    def ranked(self, ids: Iterable[str]) -> list[Symbol]:
        return self.context.importance.ranked(self.context.graph.symbols[id] for id in set(ids))

    def users(self, piece: Symbol) -> list[Symbol]:
        """Return the pieces, here or elsewhere, that use one and do not descend from it."""
        subtypes = {subtype.id for subtype in self.subtypes(piece)}
        users = self.ranked(user for user, used in self.ties if used == piece.id and user not in subtypes)
        calling = {u for u in users if any(e.relation is Relation.CALLS for e in self.ties[u.id, piece.id])}
        return sorted(filter(is_actor, users), key=lambda user: user not in calling)

    def bases(self, symbol: Symbol) -> list[Symbol]:
        return self.ranked(e.target for e in self.context.graph.outgoing(symbol.id, Relation.INHERITS))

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
        page = self.context.page_by_file.get(symbol.path)
        return PageLink(page.slug, page.title) if page and symbol.path not in self.page.files else None

    def mention(self, symbol: Symbol) -> Line:
        """Return a name that leads to its lines, and to its page."""
        home = self.home(symbol)
        if home and self.context.page_by_file[symbol.path].title == symbol.name:
            return (home,)
        return (named(symbol), " (", home, ")") if home else (named(symbol),)

    def mentions(self, symbols: Sequence[Symbol], limit: int) -> Line:
        """Return some names in a row. A page is named once, after the last of its symbols."""
        symbols = distinct(symbols)
        shown = symbols[: limit + (len(symbols) == limit + 1)]
        homes = [self.home(symbol) for symbol in shown]
        lines = [
            (named(s),) if homes[n] in homes[n + 1 : n + 2] else self.mention(s) for n, s in enumerate(shown)
        ]
        return self.wording.listed(lines, len(symbols) - len(shown))


def is_actor(symbol: Symbol) -> bool:
    """Say whether a piece is a class or function, unlike a constant or an alias."""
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
    return "implement" if base.kind is Kind.INTERFACE and subtype.kind is not Kind.INTERFACE else "extend"


def _identity(piece: Symbol) -> tuple[str, str]:
    """Return what a definition has in common with its other parts, and its variants for other platforms."""
    if piece.kind in CLASSES and ("." in piece.qualname or piece.path.endswith(_REOPENED)):
        return piece.qualname, ""
    return piece.signature, piece.doc or piece.id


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
