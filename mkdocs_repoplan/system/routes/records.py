"""Adds routes to the findings, in the same form for every framework."""

import re
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.findings import Findings
from mkdocs_repoplan.system.model import UNKNOWN, EntryKind, EntryPoint, Gap, Guard, Place
from mkdocs_repoplan.system.routes.defaults import texts_by_default
from mkdocs_repoplan.system.routes.handlers import Handler
from mkdocs_repoplan.system.routes.paths import PathSyntax, join_paths, plain_path

_REGEX_LITERAL = re.compile(r"/(\^.+)/[a-z]*")
"""JavaScript's. One without an anchor fits anywhere in a path."""
_WILDCARD = re.compile(r"(?<=/)\*$")
"""A parameter without a name, which takes the rest of the path."""


def paths_of(expression: Expression, syntax: PathSyntax) -> list[str]:
    """Return the plain paths that an argument gives, which may be a list of them.

    One that is left out gives the empty path, and one that cannot be read gives `UNKNOWN`.
    """
    if regex := _REGEX_LITERAL.fullmatch(expression.source):
        return [plain_path(regex[1], PathSyntax.REGEX)]
    texts = [text for item in expression.items for text in texts_by_default(item)]
    return list(dict.fromkeys(plain_path(text, syntax) for text in texts)) or [""]


def add_routes(
    findings: Findings,
    *,
    framework: str,
    methods: Iterable[str],
    path: str,
    place: Place,
    handler: Handler,
    guards: Iterable[Guard] = (),
    conditions: Iterable[str] = (),
    gap: Gap | None = None,
) -> None:
    """Add one route for each method, and a gap if `UNKNOWN` stands for a part of the plain `path`.

    A route whose prefix is not known has a path that starts with `UNKNOWN`. The handler's own guards follow
    `guards`, and a guard that is attached twice counts once. `conditions` go from the outside in.
    `gap` takes the place of the route's own, where many routes are incomplete for one reason.
    """
    name = _WILDCARD.sub("{*}", join_paths(path))
    complete = UNKNOWN not in name
    condition = all_of(conditions)
    if not complete:
        findings.gaps.append(
            gap or Gap("A part of this route's path could not be read.", place, EntryKind.ROUTE)
        )
    named_once = _each_once([*guards, *handler.guards])
    for method in dict.fromkeys(each.upper() for each in methods):
        route = EntryPoint(
            EntryKind.ROUTE,
            name,
            place,
            method,
            handler=handler.id,
            body=handler.body,
            handler_class=handler.class_id,
            guards=named_once,
            condition=condition,
            complete=complete,
            framework=framework,
        )
        findings.entry_points.append(route)


def _each_once(guards: Iterable[Guard]) -> tuple[Guard, ...]:
    """Return the first guard of each name, under the conditions of them all."""
    namesakes: dict[str, list[Guard]] = {}
    for guard in guards:
        namesakes.setdefault(guard.name, []).append(guard)
    found = []
    for group in namesakes.values():
        ways = [[each.condition] if each.condition else [] for each in group]
        found.append(replace(group[0], condition=all_of(any_of(ways))))
    return tuple(found)


def all_of(conditions: Iterable[str]) -> str | None:
    """Return several conditions as one, or None if there are none."""
    distinct = list(dict.fromkeys(conditions))
    if len(distinct) > 1:
        distinct = [f"({each})" if " or " in each or "||" in each else each for each in distinct]
    return " and ".join(distinct) or None


def any_of(ways: Sequence[Sequence[str]]) -> list[str]:
    """Return the conditions of something that exists if all the conditions of any one way hold."""
    common = [each for each in ways[0] if all(each in way for way in ways)]
    rests = list(dict.fromkeys(all_of(each for each in way if each not in common) for way in ways))
    always = any(rest is None or f"not {rest}" in rests or f"not ({rest})" in rests for rest in rests)
    return common if always else [*common, " or ".join(filter(None, rests))]
