"""Recognises documentation that only says a name again, such as "CreateClient creates a client"."""

import html
import re

from mkdocs_repoplan.graph.words import lower_words, stem
from mkdocs_repoplan.pages.model import Line, Prose

_FILLER = (
    "a an the this is of for about to given holds information represents returns get new "
    "model class struct type object entity instance method function inheritdoc"
)
_FILLER_WORDS = frozenset(_FILLER.split())
_TAG = re.compile(r"<[^<>]*>")


def new_words(text: str, name: str) -> set[str]:
    """Return the stems of the words that a text adds to a name."""
    named = set(lower_words(name))
    added = set(lower_words(text)) - named - _FILLER_WORDS
    return set(map(stem, added)) - set(map(stem, named))


def restates(said: Line, name: str) -> bool:
    """True if a line quotes the authors, and their words add nothing to a name."""
    text = " ".join(_TAG.sub(" ", part.html) for part in said if isinstance(part, Prose))
    return bool(text) and not new_words(html.unescape(text), name)
