"""Splits what stands between brackets into items, for values that are found by their position.

That is so in a collection, `PASSWORDS = {"alice": "x"}`, and in a parallel assignment,
`user, password = "admin", "x"`.
"""

import re
from collections.abc import Iterator
from itertools import islice

from mkdocs_repoplan.repo.secrets.mentions import Mention
from mkdocs_repoplan.repo.secrets.syntax import COMMENT, GAP

_DEEPEST_NESTING = 5
"""Giving up there keeps the time linear on a text whose brackets never close."""

_TOKEN = re.compile(
    rf"""(?:"(?:[^"\\\n]++|\\.)*+" | '(?:[^'\\\n]++|\\.)*+' | `[^`\n]*+` | {COMMENT})
      | (?P<open>[(\[{{]) | (?P<close>[)\]}}]) | (?P<comma>,{GAP}) | (?P<end>[\n;])""",
    re.VERBOSE,
)
_GAP = re.compile(GAP)

_PLURAL = re.compile(r"(?:passwords|secrets|keys|tokens|fallbacks|salts|peppers)\Z", re.IGNORECASE)
_COLLECTION_OPENING = re.compile(
    r"""(?: (?:map\[\w+\]|\[\w*\])string | new[ ]?[\w<>,\[\] ]{0,60}(?:\(\))?\s{0,80} )?\{
      | (?:&|vec!)?\[
      | (?:dict|array|(?:map|list|set|array)Of|(?:List|Set)\.of|Arrays\.asList)?\(""",
    re.VERBOSE,
)
_ENTRY_KEY = re.compile(
    rf"""(?:\[?["':]?(?P<key>[\w.@ -]{{1,80}}?)["']?\]?[ ]*(?:=>|:|=|[ ]to[ ]){GAP})?""", re.VERBOSE
)
_DESCRIBING_KEYS = ("name", "id", "type", "label", "title", "description", "path", "version", "provider")

_TARGET = r"[$@*]?[\w.]{1,80}"
_TARGETS_BEFORE = re.compile(
    rf"""(?:^|[;{{]|\b(?:if|for)[ ])[ \t]*+(?:(?:const|let|var|val|local|my)[ ]+)?
        (?P<bracket>(?:list)?[(\[][ ]?)?(?P<targets>(?:{_TARGET},[ ]*)*+)[$@]?\Z""",
    re.VERBOSE,
)
_TARGETS_AFTER = re.compile(
    rf"(?P<targets>(?:,[ ]*{_TARGET}){{0,20}})(?:[ ]?[)\]]|[ ]string)?[ ]*:?=(?![=>])[ ]*(?:\\\n\s*)?"
)
_VALUES_OPENING = re.compile(r"(?:array)?[(\[]")
_KEYWORD_ARGUMENT = re.compile(r"\*|\w+[ ]*=(?!=)")
# Elsewhere, `let user, password = "x"` gives the value to the last name alone.
_UNBRACKETED_TARGETS = ("python", "cython", "notebook", "go", "ruby", "crystal", "lua", "julia")


def collection_values(mention: Mention, offset: int) -> Iterator[int]:
    """Yield where each value starts, if the name is a plural and a list or mapping opens at `offset`."""
    opening = mention.match(_COLLECTION_OPENING, offset)
    if not opening or not _PLURAL.search(mention.name):
        return
    for start in _item_starts(mention, opening.end(), is_bracketed=True):
        entry = mention.match(_ENTRY_KEY, start)
        if entry and entry["key"] not in _DESCRIBING_KEYS:
            yield entry.end()


def parallel_value(mention: Mention) -> int | None:
    """Return where this name's value starts in `a, b = x, y`, or None if the statement is of another kind."""
    after = mention.match(_TARGETS_AFTER)
    if not after or not (after["targets"] or "," in mention.before):
        return None
    before = _TARGETS_BEFORE.search(mention.before)
    if not before:
        return None
    if mention.is_in_code and not before["bracket"] and mention.source.language not in _UNBRACKETED_TARGETS:
        return None
    position = before["targets"].count(",")
    count = position + 1 + after["targets"].count(",")
    opening = mention.match(_VALUES_OPENING, after.end())
    items = _item_starts(mention, (opening or after).end(), is_bracketed=bool(opening))
    starts = list(islice(items, count))
    # A line of arguments looks alike: `host, password="x", port=1`.
    if len(starts) < max(count, 2) or any(mention.match(_KEYWORD_ARGUMENT, start) for start in starts):
        return None
    return starts[position]


def _item_starts(mention: Mention, offset: int, *, is_bracketed: bool) -> Iterator[int]:
    """Yield where each comma-separated item starts, up to the closing bracket or the statement's end."""
    gap = mention.match(_GAP, offset)
    yield gap.end() if gap else offset
    depth = 0
    for token in _TOKEN.finditer(mention.source.text, offset, mention.limit):
        if token["open"]:
            depth += 1
        elif token["close"]:
            depth -= 1
        elif token["comma"] and depth == 0:
            yield token.end()
        elif token["end"] and depth == 0 and not is_bracketed:
            return
        if not 0 <= depth <= _DEEPEST_NESTING:
            return
