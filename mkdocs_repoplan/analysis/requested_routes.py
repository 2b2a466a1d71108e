"""Finds the routes that the text of a test requests, by their paths or by the names that they were given."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cache, partial

from msgspec import Struct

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


class RequestedRoute(Struct, frozen=True):
    """What tells whether a test is about a route. It holds no lines, so that most edits leave it equal."""

    method: str
    name: str
    label: str
    handler: str
    """The id of its handler, if it has one."""
    own_code: str
    """See `handler_id`."""


@dataclass(init=False)
class RequestedRoutes:
    """The look-ups from a request to its route. One that fits several routes proves nothing."""

    shapes: dict[int, list[tuple[bool, ...]]]
    """By the number of a path's segments, each way in which some of them are parameters."""
    by_segments: dict[tuple[str | None, ...], list[RequestedRoute]]
    """None stands for a parameter."""
    by_name: dict[str, list[RequestedRoute]]

    def __init__(self, inputs: AnalysisInputs) -> None:
        entries = [e for e in inputs.system.entry_points if e.kind is EntryKind.ROUTE and e.complete]
        lines = cache(partial(unmasked_lines, inputs.inventory))
        self.shapes, self.by_segments, self.by_name = {}, {}, {}
        for entry in entries:
            own_code = handler_id(entry, inputs.graph)
            route = RequestedRoute(entry.method or "", entry.name, entry.label, entry.handler or "", own_code)
            segments = tuple(None if "{" in each else each for each in route.name.strip("/").split("/"))
            shape = tuple(each is None for each in segments)
            if shape not in self.shapes.setdefault(len(segments), []):
                self.shapes[len(segments)].append(shape)
            self.by_segments.setdefault(segments, []).append(route)
            declaration = lines(entry.place.path)[entry.place.start - 1 : entry.place.end]
            if name := _DECLARED_NAME.search(" ".join(declaration)):
                self.by_name.setdefault(name[1], []).append(route)

    def requested_in(self, text: str) -> list[RequestedRoute]:
        """Return the routes that some code requests, each once."""
        if not self.by_segments:
            return []
        found = []
        for method, path in _REQUEST.findall(text):
            found += self._fitting(method.upper(), path)
        for name in _REVERSED_NAME.findall(text):
            routes = self.by_name.get(name, [])
            if len(routes) > 1:
                routes = [each for each in routes if f".{each.method}(".lower() in text]
            found += routes if len(routes) == 1 else []
        return list({route.label: route for route in found}.values())

    def _fitting(self, method: str, path: str) -> list[RequestedRoute]:
        """Return the one route that answers a request. A written segment beats a parameter."""
        asked = path.strip("/").split("/")
        by_parameters = defaultdict(list)
        for shape in self.shapes.get(len(asked), ()):
            segments = tuple(
                None if is_parameter else each for is_parameter, each in zip(shape, asked, strict=True)
            )
            for route in self.by_segments.get(segments, ()):
                if route.method in (method, ANY_METHOD) and not all(shape):
                    by_parameters[sum(shape)].append(route)
        best = by_parameters[min(by_parameters)] if by_parameters else []
        # A path that ends in a slash is often the start of a longer one.
        return best if len(best) == 1 and path.endswith("/") <= best[0].name.endswith("/") else []
