"""Tells the code that runs when a program starts from that which runs for a request, or not at all."""

from functools import cached_property

from mkdocs_repoplan.graph.model import Relation
from mkdocs_repoplan.languages.kinds import CALLABLES
from mkdocs_repoplan.system.code import patterns
from mkdocs_repoplan.system.code.call_site import CallSite
from mkdocs_repoplan.system.code.codebase import SourceCode
from mkdocs_repoplan.system.code.patterns import Names
from mkdocs_repoplan.system.findings import Findings
from mkdocs_repoplan.system.model import EntryKind, Place

_MAINS = ("main", "Main", "init")
_MAX_CALLS_TO_START = 8
"""The callers that are followed upwards from a site."""


class Startup:
    """The ways in which a program starts, as far as the entry points that are found so far show them."""

    def __init__(self, code: SourceCode, findings: Findings) -> None:
        self.code, self.findings = code, findings

    def reaches(self, site: CallSite, started_from: Names) -> bool:
        """Say whether calls lead to a site from a `main`, from the top of a file, or from a startup hook.

        If `started_from` names modules, a file on the way must import one of them.
        """
        graph = self.code.graph
        level = [(site.owner_id, site.place, self._imports_any(site.file.path, started_from))]
        seen = {site.owner_id}
        for _ in range(_MAX_CALLS_TO_START):
            above = []
            for id, place, is_server in level:
                symbol = graph.symbols.get(id)
                if symbol is None or symbol.path not in self.code.files or self._serves_requests(id, place):
                    continue
                is_start = symbol.name in _MAINS or symbol.kind not in CALLABLES or id in self._hooks
                if is_start and is_server:
                    return True
                for edge in graph.incoming(id, Relation.CALLS):
                    if edge.source not in seen:
                        seen.add(edge.source)
                        path = graph.symbols[edge.source].path
                        line = Place(path, edge.line, edge.line)
                        above.append((edge.source, line, is_server or self._imports_any(path, started_from)))
            level = above
        return False

    def loads_server_module(self, path: str, modules: Names) -> bool:
        """Say whether a file imports one of these modules, itself or through other files."""
        graph, paths, seen = self.code.graph, [path], {path}
        for each in paths:
            if each in self.code.files and self._imports_any(each, modules):
                return True
            imported = {graph.symbols[edge.target].path for edge in graph.outgoing(each, Relation.IMPORTS)}
            paths += sorted(imported - seen)
            seen |= imported
        return False

    def _imports_any(self, path: str, started_from: Names) -> bool:
        """Say whether a file imports one of these modules. It is true of any file if there are none."""
        file = self.code.files.get(path)
        imported = map(file.unit.modules.outside_name, file.facts.imports) if file else ()
        inside = tuple(f"{each}{rest}" for each in patterns.each(started_from) for rest in ("", ".*", "/*"))
        return not inside or patterns.matches(imported, inside)

    @cached_property
    def _hooks(self) -> set[str | None]:
        """The handlers of commands, and of events that the code never sends, such as a server's start."""
        entries = self.findings.entry_points
        return {each.handler for each in entries if each.kind is not EntryKind.ROUTE and not each.callers}

    def _serves_requests(self, id: str, place: Place) -> bool:
        for route in self.findings.entry_points:
            body = route.body
            is_inside = body is not None and body.path == place.path and body.start <= place.start <= body.end
            if route.kind is EntryKind.ROUTE and (is_inside or (body is None and route.handler == id)):
                return True
        return False
