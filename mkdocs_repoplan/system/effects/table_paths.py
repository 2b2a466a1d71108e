"""Reads Diesel's way to name a table: the path `orders::table`.

Its queries often stand in a macro with a grammar of its own, whose calls are not lowered. The paths are
unmistakable, so there they are found in the text.
"""

import re
from collections.abc import Iterator

from mkdocs_repoplan.system.code.call_site import CallSite
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.model import EffectKind, Place

_TABLE = r"(?:\w+::)*?(\w+)::table\b"
_PATH = re.compile(_TABLE)
_USE = re.compile(rf"\b(?:(insert_into|insert_or_ignore_into|replace_into|update|delete)\(\s*)?{_TABLE}")
_MACRO = re.compile(r"[\w:]+!")
_MAX_MACRO_NAME_LENGTH = 80
_COMMENT = re.compile(r"//.*")


def table_named_by(expression: Expression) -> str | None:
    """Return the `orders` of `schema::orders::table`."""
    path = _PATH.fullmatch(expression.source) if expression.last_name == "table" else None
    return path[1] if path else None


def is_macro(site: CallSite) -> bool:
    """Say whether a site opens with a name and `!`, as `db_run! { ... }` does."""
    row, column = site.fact.span[:2]
    return bool(_MACRO.match(site.file.source((row, column, row, column + _MAX_MACRO_NAME_LENGTH))))


def tables_in_macro(site: CallSite) -> Iterator[tuple[EffectKind, str, Place]]:
    """Yield each table that the lines of a macro read or write."""
    place = site.place
    text = _COMMENT.sub("", "\n".join(site.file.lines[place.start - 1 : place.end]))
    for use in _USE.finditer(text):
        start, end = (place.start + text.count("\n", 0, offset) for offset in use.span())
        yield EffectKind.WRITE if use[1] else EffectKind.READ, use[2], Place(place.path, start, end)
