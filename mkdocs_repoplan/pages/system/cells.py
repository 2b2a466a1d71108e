"""The phrases that the pages on the system model share."""

import re
from collections.abc import Iterable, Sequence

from mkdocs_repoplan.languages.kinds import CALLABLES, CLASSES, Kind
from mkdocs_repoplan.pages.citations import cite_place, cite_symbol
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.model import Citation, Code, Inline, Line
from mkdocs_repoplan.pages.sections import MAX_SOURCES
from mkdocs_repoplan.system.model import Place

_HOLDERS = CALLABLES | CLASSES
_LONGEST_CODE = 100
_PLAIN_VALUE = re.compile(r"-?[\d.]+|true|false", re.I)


def symbol_name(id: str, context: PageContext) -> str:
    """Return what a reader calls a symbol: its qualified name, or the name of a file."""
    symbol = context.graph.symbols.get(id)
    if symbol and symbol.kind is not Kind.FILE:
        return symbol.qualname
    path, _, name = id.partition("::")
    return name or path.rpartition("/")[2]


def symbol_cell(id: str | None, context: PageContext) -> Line:
    """Return a citation of the symbol with this id, if there is one."""
    symbol = context.graph.symbols.get(id or "")
    return (cite_symbol(symbol, symbol_name(symbol.id, context)),) if symbol else ()


def cite_within(place: Place, context: PageContext) -> Citation:
    """Cite some lines under the name of the innermost function or class that holds them."""
    holders = [
        symbol
        for symbol in context.graph.defined_in(place.path)
        if symbol.start <= place.start <= symbol.end and symbol.kind in _HOLDERS
    ]
    innermost = max(holders, key=lambda symbol: symbol.start, default=None)
    return cite_place(place, innermost.name if innermost else symbol_name(place.path, context))


def code_cell(code: str | None, place: Place) -> Line:
    """Return code that is copied from a place, cut where it would crowd a table."""
    text = " ".join((code or "").split())
    if len(text) > _LONGEST_CODE:
        text = f"{text[:_LONGEST_CODE]}…"
    # A bare number or truth value gives no source text away.
    source = None if _PLAIN_VALUE.fullmatch(text) else cite_place(place)
    return (Code(text, source),) if text else ()


def first_paragraph(help: str) -> Line:
    """Return the opening of a help text. It is written for a terminal, so it has no markup."""
    opening = re.split(r"\n\s*\n|\\n\\n", help.strip())[0].replace("\\n", " ")
    sentence = " ".join(opening.split())
    if not sentence:
        return ()
    return (f"{sentence}." if sentence[-1].isalnum() else sentence,)


def first_few(items: Sequence[Inline | Line], limit: int, context: PageContext) -> Line:
    """List up to `limit` items, and say if there are others. Just one more is named too."""
    if len(items) <= limit + 1:
        return context.wording.listed(items)
    return context.wording.line("lists.some", items=context.wording.listed(items[:limit]))


def joined(lines: Iterable[Line], separator: str = " ") -> Line:
    """Join those of these phrases that are not empty."""
    return tuple(part for line in lines if line for part in (separator, *line))[1:]


def sources_of(places: Iterable[Place]) -> tuple[Citation, ...]:
    """Return a section's sources: for each of the first few files, the lines that span its places."""
    spans: dict[str, Place] = {}
    for place in places:
        span = spans.get(place.path, place)
        spans[place.path] = Place(place.path, min(span.start, place.start), max(span.end, place.end))
    return tuple(map(cite_place, spans.values()))[:MAX_SOURCES]
