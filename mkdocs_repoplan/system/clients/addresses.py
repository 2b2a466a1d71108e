"""Reads the URL of a request."""

import re
from typing import NamedTuple

from mkdocs_repoplan.languages.lowering.terms import JoinedTerm
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.model import UNKNOWN

_ORIGIN = re.compile(rf"(?:https?:|{UNKNOWN}:?)?//([^/]*)")
_OWN_HOST = re.compile(rf"(?:localhost|127\.0\.0\.1|0\.0\.0\.0|{UNKNOWN})(?::[\d{UNKNOWN}]+)?")
_PLACEHOLDER = re.compile(r"\{[^{}/]*\}|(?<=/):\w+")
_MAX_STEPS = 6


class Address(NamedTuple):
    """The path of a URL. In a segment, `UNKNOWN` stands for what is filled in."""

    segments: tuple[str, ...]
    is_rooted: bool
    """False if a base that is not known comes before it."""


def segments_of(path: str) -> tuple[str, ...]:
    """Split a route's path or a URL's, so that the two can be compared."""
    return tuple(filter(None, _PLACEHOLDER.sub(UNKNOWN, path).lower().split("/")))


def address_of(url: str) -> Address | None:
    """Return a URL's path, or None if it leads to another host."""
    path = re.split("[?#]", url)[0]
    if origin := _ORIGIN.match(path):
        if not _OWN_HOST.fullmatch(origin[1]):
            return None
        path = path[origin.end() :]
    return Address(segments_of(path.lstrip(UNKNOWN)), path.startswith("/"))


def urls_of(expression: Expression, steps: int = _MAX_STEPS) -> list[str]:
    """Return the texts that a URL may be.

    What builds on a path, such as `new URL(path)` or `path.replace("{id}", id)`, is taken for that path
    behind an unknown base.
    """
    if (texts := expression.texts) or not steps:
        return texts
    found = []
    for site in filter(None, (origin.site for origin in expression.origins)):
        given = urls_of(site.receiver, steps - 1) or urls_of(site.argument(0), steps - 1)
        found += [UNKNOWN + text if text.startswith("/") else text for text in given if "/" in text]
    return list(dict.fromkeys(found))


def start_of(expression: Expression) -> str:
    """Return the code that a URL starts with, by which URLs with the same unknown base are told."""
    for _ in range(_MAX_STEPS):
        origin = next(iter(expression.origins), expression)
        parts = [origin.part(each) for each in origin.term.parts] if type(origin.term) is JoinedTerm else []
        parts = [each for each in parts if each.text != ""]
        if not parts:
            return (
                ""
                if origin.text
                else origin.site.callee.source
                if origin.site and origin.site.targets
                else origin.source
            )
        expression = parts[0]
    return ""
