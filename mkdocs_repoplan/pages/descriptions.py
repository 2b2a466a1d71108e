"""Says in a line what a definition is: in its authors' words if there are any, else from the graph."""

import re
from collections.abc import Iterable, Iterator

from mkdocs_repoplan.analysis.symbols import outermost, short_name
from mkdocs_repoplan.graph.conventions import is_error_like, is_memory_helper, is_utility_path
from mkdocs_repoplan.graph.importance import names_its_file
from mkdocs_repoplan.graph.model import Relation, Symbol
from mkdocs_repoplan.graph.words import split_words
from mkdocs_repoplan.languages.kinds import CALLABLES, CLASSES
from mkdocs_repoplan.pages.citations import citations_in
from mkdocs_repoplan.pages.components.opening import tagline
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.model import Code, Line
from mkdocs_repoplan.pages.sections import summarise


def describe(symbol: Symbol, context: PageContext) -> Line:
    """Return the first sentence on a definition, or what the graph knows of it."""
    said = (summarise(each, context) for each in _speaking_for(symbol, context))
    return next(filter(None, said), ()) or _of_its_page(symbol, context) or _place_in_graph(symbol, context)


def _speaking_for(symbol: Symbol, context: PageContext) -> Iterator[Symbol]:
    """Yield a definition, the interface that bears its name, and the file that does."""
    graph = context.graph
    yield symbol
    bases = (graph.symbols[edge.target] for edge in graph.outgoing(symbol.id, Relation.INHERITS))
    yield from (base for base in bases if base.name in (f"I{symbol.name}", f"{symbol.name}Interface"))
    if names_its_file(symbol):
        yield graph.symbols[symbol.path]


def _of_its_page(symbol: Symbol, context: PageContext) -> Line:
    """Return the authors' word on a page that is named after the definition."""
    home = context.homes.of_symbol(symbol.id)
    said = tagline(home, context) if home and _words(home.title) == _words(symbol.name) else ()
    return () if any(citations_in(said)) else said


def _place_in_graph(symbol: Symbol, context: PageContext) -> Line:
    graph, importance = context.graph, context.importance

    def is_telling(other: Symbol) -> bool:
        is_minor = (
            is_error_like(other)
            or is_memory_helper(other)
            or is_utility_path(other.path) > is_utility_path(symbol.path)
        )
        is_actor = other.kind in CLASSES or other.kind in CALLABLES
        return is_actor and not is_minor and other.name != symbol.name and other.public >= symbol.public

    def first_two(names: Iterable[str]) -> Line:
        return context.wording.listed(Code(name) for name in list(dict.fromkeys(names))[:2])

    def among(ids: Iterable[str]) -> Line:
        others = importance.ranked(
            filter(is_telling, {outermost(graph, id) for id in ids if id in importance.scores})
        )
        return first_two(other.name for other in others)

    inner = [symbol.id, *(member.id for member in graph.members(symbol.id))]
    taken = [e for id in inner for e in graph.outgoing(id, Relation.CALLS)]
    returned = re.compile(rf"\)[^()]*\b{re.escape(symbol.name)}\b[^()]*$")
    given = graph.incoming(symbol.id, Relation.CALLS, Relation.USES)
    users = {
        graph.symbols[e.source] for e in given if e.source in importance.scores and e.source not in inner
    }
    makers = importance.ranked(user for user in users if user.public and returned.search(user.signature))

    facts = {
        "bases": among(e.target for e in graph.outgoing(symbol.id, Relation.INHERITS)),
        "subclasses": among(e.source for e in graph.incoming(symbol.id, Relation.INHERITS)),
        "returned_by": first_two(short_name(graph, maker) for maker in makers),
        "used_by": () if makers else among(e.source for e in given),
        "uses": among(e.target for e in taken),
    }
    known = [
        (" ", *context.wording.line(f"overview.described.{fact}", names=names))
        for fact, names in facts.items()
        if names
    ]
    phrase = tuple(piece for sentence in known[:2] for piece in sentence)[1:]
    return phrase or (
        (Code(symbol.signature), ".") if symbol.signature and symbol.kind not in CLASSES else ()
    )


def _words(name: str) -> set[str]:
    return {word.lower() for word in split_words(name)}
