"""The table cells that the pages on commands, settings and routes share."""

import re

from mkdocs_repoplan.pages.citations import cite_symbol
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.model import Citation, Code, Line
from mkdocs_repoplan.surfaces.model import Place

_LONGEST_CODE = 60


def cite_place(place: Place, label: str = "") -> Citation:
    """Cite the lines of a declaration."""
    return Citation(place.path, place.start, place.end, label=label)


def symbol_cell(id: str | None, context: PageContext) -> Line:
    """Return a citation of the symbol with this id, if there is one."""
    symbol = context.graph.symbols.get(id or "")
    return (cite_symbol(symbol, symbol.qualname),) if symbol else ()


def code_cell(code: str) -> Line:
    """Return code, cut where it would crowd a table."""
    return (Code(code if len(code) <= _LONGEST_CODE else f"{code[:_LONGEST_CODE]}…"),) if code else ()


def first_paragraph(help: str) -> Line:
    """Return the opening of a help text. It is written for a terminal, so it has no markup."""
    opening = re.split(r"\n\s*\n|\\n\\n", help.strip())[0].replace("\\n", " ")
    return (" ".join(opening.split()),) if opening else ()
