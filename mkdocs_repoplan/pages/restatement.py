"""Recognises documentation that only says a name again, such as "CreateClient creates a client"."""

import html
import re

from mkdocs_repoplan.graph.model import Symbol
from mkdocs_repoplan.graph.words import lower_words, stem
from mkdocs_repoplan.pages.model import Line, Prose

_FILLER = (
    "a an the this is of for about to given holds information represents returns get new "
    "model class struct type object entity instance method function inheritdoc"
)
_FILLER_WORDS = frozenset(_FILLER.split())
_STOCK_PHRASE = re.compile(r"\b(returns? (true if|whether)|the (date|time)( when)?(?= the )|was)\b", re.I)
_PADDING = "default application current"
"""Words that say something in a sentence of their own, but not around a name that is spelled out."""
_TAG = re.compile(r"<[^<>]*>")


def new_words(text: str, name: str) -> set[str]:
    """Return the stems of the words that a text adds to a name."""
    named = set(lower_words(name))
    added = set(lower_words(text)) - named - _FILLER_WORDS
    return set(map(stem, added)) - set(map(stem, named))


def restates(said: Line, name: str) -> bool:
    """True if a line quotes the authors, and their words add nothing to a name."""
    text = _quoted_text(said)
    return bool(text) and not new_words(text, name)


def restates_symbol(said: Line, symbol: Symbol) -> bool:
    """True if the authors' words add only stock phrases to the names of a symbol and its class.

    A text that spells the name out may also take words from the file's path, as Go's "IsDev returns true
    if the mode is dev" does in `mode.go`.
    """
    text = _quoted_text(said)
    known = symbol.qualname
    if set(lower_words(symbol.name)) <= set(lower_words(text)):
        known = f"{known} {symbol.path} {_PADDING}"
    return bool(text) and not new_words(_STOCK_PHRASE.sub(" ", text), known)


def without_name(said: Line, name: str) -> str:
    """Return the authors' words with a gap for a name, to compare them with those on another symbol."""
    return re.sub(rf"\b{re.escape(name)}\b", "…", _quoted_text(said), flags=re.I)


def _quoted_text(said: Line) -> str:
    return html.unescape(" ".join(_TAG.sub(" ", part.html) for part in said if isinstance(part, Prose)))
