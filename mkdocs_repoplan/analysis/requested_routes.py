"""Finds the routes that the text of a test requests, by their paths or by the names that they were given."""

import re
from collections import defaultdict
from functools import cache, partial

from mkdocs_repoplan.analysis.inputs import AnalysisInputs
from mkdocs_repoplan.analysis.source_text import unmasked_lines
from mkdocs_repoplan.graph.model import Graph
from mkdocs_repoplan.system.model import ANY_METHOD, EntryKind, EntryPoint

_REQUEST = re.compile(
    r"""\b(?P<method>get|post|put|patch|delete)(?:Json|Async)?(?:["']\s*,|[ (])"""
    r"""\s*f?["'`](?P<path>/[^"'`?\s]*)""",
    re.I,
)
_REVERSED_NAME = re.compile(
    r"""(?:\b(?:get|post|put|patch|delete|open)\(|\burl\s=)\s*"""
    r"""(?:[\w.]+\.)?(?:reverse|url_for|url_path_for|route)\(\s*["'](?:[\w-]+:)*([\w.-]+)["']"""
)
_DECLARED_NAME = re.compile(r"""\bname\s*[=(]\s*["']([\w.-]+)["']""")


def handler_id(entry: EntryPoint, graph: Graph) -> str:
    """Return the code that is an entry point's own: its handler, a class that inherits it, or its file."""
    handler = graph.symbols.get(entry.handler or "")
    if handler and entry.handler_class in (None, handler.parent):
        return handler.id
    return entry.handler_class or (entry.body or entry.place).path


class RequestedRoutes:
    """The look-ups from a request to its route. One that fits several routes proves nothing."""

    def __init__(self, inputs: AnalysisInputs) -> None:
        routes = [e for e in inputs.system.entry_points if e.kind is EntryKind.ROUTE and e.complete]
        lines = cache(partial(unmasked_lines, inputs.inventory))
        self._shapes: dict[int, set[tuple[bool, ...]]] = defaultdict(set)
        """By the number of a path's segments, each way in which some of them are parameters."""
        self._by_segments: dict[tuple[str | None, ...], list[EntryPoint]] = defaultdict(list)
        """None stands for a parameter."""
        self._by_name: dict[str, list[EntryPoint]] = defaultdict(list)
        for route in routes:
            segments = tuple(None if "{" in each else each for each in route.name.strip("/").split("/"))
            self._shapes[len(segments)].add(tuple(each is None for each in segments))
            self._by_segments[segments].append(route)
            declaration = lines(route.place.path)[route.place.start - 1 : route.place.end]
            if name := _DECLARED_NAME.search(" ".join(declaration)):
                self._by_name[name[1]].append(route)

    def requested_in(self, text: str) -> list[EntryPoint]:
        """Return the routes that some code requests, each once."""
        if not self._by_segments:
            return []
        found = []
        for method, path in _REQUEST.findall(text):
            found += self._fitting(method.upper(), path)
        for name in _REVERSED_NAME.findall(text):
            routes = self._by_name.get(name, [])
            if len(routes) > 1:
                routes = [each for each in routes if f".{each.method}(".lower() in text]
            found += routes if len(routes) == 1 else []
        return list({route.label: route for route in found}.values())

    def _fitting(self, method: str, path: str) -> list[EntryPoint]:
        """Return the one route that answers a request. A written segment beats a parameter."""
        asked = path.strip("/").split("/")
        by_parameters = defaultdict(list)
        for shape in self._shapes.get(len(asked), ()):
            segments = tuple(
                None if is_parameter else each for is_parameter, each in zip(shape, asked, strict=True)
            )
            for route in self._by_segments.get(segments, ()):
                if route.method in (method, ANY_METHOD) and not all(shape):
                    by_parameters[sum(shape)].append(route)
        best = by_parameters[min(by_parameters)] if by_parameters else []
        # A path that ends in a slash is often the start of a longer one.
        return best if len(best) == 1 and path.endswith("/") <= best[0].name.endswith("/") else []
