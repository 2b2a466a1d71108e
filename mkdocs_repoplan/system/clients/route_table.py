"""Finds the routes that a request may mean."""

from collections import defaultdict
from collections.abc import Iterable
from typing import TypeAlias

from mkdocs_repoplan.system.clients.addresses import RequestAddress, segments_of
from mkdocs_repoplan.system.model import ANY_METHOD, UNKNOWN, EntryPoint

Segments: TypeAlias = tuple[str, ...]


class RouteTable:
    """The routes, by each way in which their path splits into a base without parameters and a rest."""

    def __init__(self, routes: Iterable[EntryPoint]) -> None:
        self._by_start: dict[tuple[int, str], list[tuple[Segments, Segments, EntryPoint]]] = defaultdict(list)
        for route in routes:
            segments = segments_of(route.name)
            for split, first in enumerate(segments):
                if UNKNOWN in first:
                    break
                self._by_start[len(segments) - split, first].append(
                    (segments[:split], segments[split:], route)
                )

    def written_siblings(self, method: str, address: RequestAddress, base: Segments) -> list[EntryPoint]:
        """Return the routes that spell out a segment which a request fills in, and otherwise fit it."""
        asked, found = address.segments, []
        for own_base, rest, route in self._by_start.get((len(asked), asked[0]), ()) if asked else ():
            differing = [given for own, given in zip(rest, asked, strict=True) if own != given]
            if own_base == base and route.method in (method, ANY_METHOD) and set(differing) == {UNKNOWN}:
                found.append(route)
        return found

    def candidates(self, method: str, address: RequestAddress) -> dict[Segments, list[EntryPoint]]:
        """Return for each base that a request may have the routes that then fit it best.

        As in a router, `/users/me` goes before `/users/{id}`. What is filled in fits only a parameter.
        """
        asked = address.segments
        fitting = defaultdict(list)
        for base, rest, route in self._by_start.get((len(asked), asked[0]), ()) if asked else ():
            if route.method not in (method, ANY_METHOD) or (base and address.is_rooted):
                continue
            differing = [own for own, given in zip(rest, asked, strict=True) if own != given]
            if all(each == UNKNOWN for each in differing):
                fitting[base].append(((len(differing), route.method == ANY_METHOD), route))
        best = {base: min(rank for rank, _ in ranked) for base, ranked in fitting.items()}
        return {
            base: [route for rank, route in ranked if rank == best[base]] for base, ranked in fitting.items()
        }
