"""Recognises documentation that only says a name again, such as "CreateClient creates a client"."""

import html
import re
from functools import cache

from mkdocs_repoplan.graph.model import Symbol
from mkdocs_repoplan.graph.words import lower_words, stem
from mkdocs_repoplan.languages.kinds import CALLABLES, CLASSES
from mkdocs_repoplan.pages.model import Line, Prose

_FILLER = (
    "a an the this is of for about to given holds information represents returns get new "
    "model class struct type object entity instance method function inheritdoc"
)
_FILLER_WORDS = frozenset(_FILLER.split())
_STOCK_PHRASE = re.compile(
    r"\b(returns? (true if|whether)|the (date|time)( when)?(?= the )|was)\b"
    r"|\b(handles|handler for) (GET|POST|PUT|PATCH|DELETE) /\S*",
    re.I,
)
_PADDING = "default application current"
"""Words that say something in a sentence of their own, but not around a name that is spelled out."""
_LINKING = "to by in on from with and as its it that which used use up"
_VAGUE = (
    "simple basic plain domain business helper utility provide define contain perform handle process "
    "give representing specified provided data value java bean interface abstract see"
)
_QUALIFIER = re.compile(
    r"\b(no|not|never|only|all|if|unless|without|first|last|\w+ly)\b|\d|[^\x00-\x7f]", re.I
)
"""One such word is worth a sentence. So is any in a language whose words are not told apart here."""
_TAG = re.compile(r"<[^<>]*>")


def new_words(text: str, name: str) -> set[str]:
    """Return the stems of the words that a text adds to a name."""
    named = set(lower_words(name))
    added = set(lower_words(text)) - named - _FILLER_WORDS
    return set(map(stem, added)) - set(map(stem, named))


def restates(said: Line, name: str) -> bool:
    """True if a line quotes the authors, and their words add nothing to a name."""
    text = quoted_text(said)
    return bool(text) and not new_words(text, name)


def restates_symbol(said: Line, symbol: Symbol) -> bool:
    """True if the authors' words add next to nothing to the names of a symbol, its class and its parameters.

    A text that spells the name out may also take words from the file's path, as Go's "IsDev returns true
    if the mode is dev" does in `mode.go`. And it may add one plain word, as "Run application" does to `run`.
    """
    text = _STOCK_PHRASE.sub(" ", quoted_text(said))
    if not text:
        return False
    known = symbol.qualname
    name = set(map(stem, lower_words(symbol.name)))
    is_spelled_out = name <= set(map(stem, lower_words(text)))
    if is_spelled_out:
        known = f"{known} {symbol.path} {_PADDING}"
    added = new_words(text, known)
    has_code = any("<code>" in part.html for part in said if isinstance(part, Prose))
    if not added or has_code or _QUALIFIER.search(text):
        return not added
    added = new_words(text, symbol.qualname) - _weak_stems()
    if symbol.kind in CALLABLES and not added - set(map(stem, lower_words(symbol.signature))):
        return True
    return len(added) <= (is_spelled_out and symbol.kind not in CLASSES)


def without_name(said: Line, name: str) -> str:
    """Return the authors' words with a gap for a name, to compare them with those on another symbol."""
    return re.sub(rf"\b{re.escape(name)}\b", "…", quoted_text(said), flags=re.I)


def quoted_text(said: Line) -> str:
    """Return the authors' words in a line, without markup."""
    return html.unescape(" ".join(_TAG.sub(" ", part.html) for part in said if isinstance(part, Prose)))


@cache
def _weak_stems() -> frozenset[str]:
    return frozenset(map(stem, f"{_LINKING} {_VAGUE}".split()))
