"""Reads the URL of a request."""

import re
from typing import NamedTuple

from mkdocs_repoplan.languages.lowering.terms import JoinedTerm, LiteralTerm
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.model import UNKNOWN

_ORIGIN = re.compile(rf"(?:https?:|{UNKNOWN}:?)?//([^/]*)")
_OWN_HOST = re.compile(rf"(?:localhost|127\.0\.0\.1|0\.0\.0\.0|{UNKNOWN})(?::[\d{UNKNOWN}]+)?")
_PLACEHOLDER = re.compile(r"\{[^{}/]*\}|(?<=/):\w+")
_MAX_STEPS = 6


class RequestAddress(NamedTuple):
    """The path of a URL. In a segment, `UNKNOWN` stands for what is filled in."""

    segments: tuple[str, ...]
    is_rooted: bool
    """False if a base that is not known comes before it."""


def segments_of(path: str) -> tuple[str, ...]:
    """Split a route's path or a URL's, so that the two can be compared."""
    return tuple(filter(None, _PLACEHOLDER.sub(UNKNOWN, path).lower().split("/")))


def address_of(url: str) -> RequestAddress | None:
    """Return a URL's path, or None if it leads to another host."""
    path = re.split("[?#]", url)[0]
    if origin := _ORIGIN.match(path):
        if not _OWN_HOST.fullmatch(origin[1]):
            return None
        path = path[origin.end() :]
    return RequestAddress(segments_of(path.lstrip(UNKNOWN)), path.startswith("/"))


def lacks_end(url: str) -> bool:
    """True for a URL such as `/api…` or `…/v1/…`, of which only a base is known."""
    path = re.split("[?#]", url)[0]
    return path.endswith(UNKNOWN) and f"/{UNKNOWN}/" not in path


def urls_of(expression: Expression, steps: int = _MAX_STEPS) -> list[str]:
    """Return the texts that a URL may be.

    What builds on a path, such as `new URL(path)` or `path.replace("{id}", id)`, is taken for that path
    behind an unknown base.
    """
    if (texts := expression.texts) or not steps:
        return [_without_placeholder(text, expression) for text in texts]
    found = []
    for site in filter(None, (origin.site for origin in expression.origins)):
        given = urls_of(site.receiver, steps - 1) or urls_of(site.argument(0), steps - 1)
        found += [UNKNOWN + text if text.startswith("/") else text for text in given if "/" in text]
    return list(dict.fromkeys(found))


def _without_placeholder(url: str, expression: Expression) -> str:
    """In `config.url + "boats"`, a base without any slash only holds the place of one that is set later."""
    first, *rest = _parts(expression) or [expression]
    is_read = rest and type(first.term) is not LiteralTerm
    if is_read and first.text and "/" not in first.text and rest[0].text and rest[0].text[0].isalpha():
        return UNKNOWN + url.removeprefix(first.text)
    return url


def _parts(expression: Expression) -> list[Expression]:
    """Return the parts of a sum or a template that are not empty. Anything else has none."""
    found = []
    for part in map(expression.part, expression.term.parts if type(expression.term) is JoinedTerm else ()):
        found += _parts(part) or ([] if part.text == "" else [part])
    return found


def start_of(expression: Expression) -> str:
    """Return the code that a URL starts with, by which URLs with the same unknown base are told."""
    for _ in range(_MAX_STEPS):
        expression = next(iter(expression.origins), expression)
        if not (parts := _parts(expression)):
            break
        expression = parts[0]
    site = expression.site
    return site.callee.source if site and site.targets else expression.source


def is_written_out(expression: Expression, steps: int = _MAX_STEPS) -> bool:
    """Say whether all the texts that a URL may be come about without a function that chooses among them."""
    for origin in expression.origins if steps else ():
        if origin.site and len(urls_of(origin)) > 1:
            return False
        if not all(is_written_out(part, steps - 1) for part in _parts(origin)):
            return False
    return bool(steps)
