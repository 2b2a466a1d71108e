"""Finds the requests that people write into a text, such as `POST /orders` or a pasted URL."""

import re
from typing import NamedTuple

_METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE")
_METHOD = "|".join(_METHODS)
# Within a sentence, "get" and "post" are plain words, so only the start of a text may be in lower case.
_REQUEST = re.compile(
    rf"(?:(?P<method>\b(?:{_METHOD})|\A(?i:{_METHOD}))[ \t`\"']++)?"
    r"(?:https?://[^/\s]++|\blocalhost[:\d]*+|(?<![\w./<>~-]))"
    r"(?P<path>/(?:[\w{}:@%.~/+-]|(?<=/)<[\w:]++>)*+)"
)


class MentionedRequest(NamedTuple):
    """A path as it was typed, without its host and its query."""

    methods: tuple[str, ...]
    """The one that stands before it, or else all the usual ones."""
    path: str


def requests_in(text: str) -> list[MentionedRequest]:
    """Return each request that a text mentions, once."""
    found = []
    for method, path in _REQUEST.findall(text):
        found.append(MentionedRequest((method.upper(),) if method else _METHODS, path.rstrip(".:")))
    return list(dict.fromkeys(found))


def starts_with_request(text: str) -> bool:
    """True for `POST /orders`, but not for a name that merely holds a path."""
    return _REQUEST.match(text.strip()) is not None
