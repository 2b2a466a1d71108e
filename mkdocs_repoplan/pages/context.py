"""What the page writers work from: the plan, and the analysis of the repository."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from mkdocs_repoplan.analysis.model import Analysis
from mkdocs_repoplan.analysis.promises import TestedCode
from mkdocs_repoplan.graph.importance import Importance
from mkdocs_repoplan.graph.model import Graph, Relation
from mkdocs_repoplan.pages.crossings import Crossings, find_crossings
from mkdocs_repoplan.pages.flows.placement import FlowPlacement
from mkdocs_repoplan.pages.guides.subjects import Subjects
from mkdocs_repoplan.pages.homes import Homes
from mkdocs_repoplan.pages.system.clusters import EntityLinks
from mkdocs_repoplan.pages.wording import Wording
from mkdocs_repoplan.planning.model import Plan, PlannedPage
from mkdocs_repoplan.planning.validation import evidence_files
from mkdocs_repoplan.repo.model import File, Inventory
from mkdocs_repoplan.system.model import EntryKind

if TYPE_CHECKING:
    from mkdocs_repoplan.pages.components.model import Component


@dataclass(frozen=True, eq=False)
class PageContext:
    """The inputs of every page writer, and the look-ups that need the plan."""

    plan: Plan
    analysis: Analysis
    hosted: Container[str] = ()
    """The paths of the documents that the site already shows in pages of its own."""
    wording: Wording = field(default_factory=Wording)
    components: dict[PlannedPage, "Component"] = field(default_factory=dict, init=False, repr=False)
    """What `Component.of` has made."""

    @cached_property
    def inventory(self) -> Inventory:
        return self.analysis.inventory

    @cached_property
    def graph(self) -> Graph:
        return self.analysis.graph

    @cached_property
    def importance(self) -> Importance:
        return self.analysis.importance

    @cached_property
    def homes(self) -> Homes:
        """On which page each symbol, entry point, entity and setting is explained."""
        return Homes(self.plan, self.analysis)

    @cached_property
    def flows(self) -> FlowPlacement:
        """Which page tells which flow."""
        return FlowPlacement(self.plan, self.analysis, self.homes)

    @cached_property
    def entity_links(self) -> EntityLinks:
        return EntityLinks(self.analysis.system.entities)

    @cached_property
    def crossings(self) -> Crossings:
        """What the code of each component page uses from that of each other one."""
        return find_crossings({page.slug: page.slug for page in self.plan.pages}, self.homes, self.analysis)

    @cached_property
    def subjects(self) -> Subjects:
        """Which page a heading of the authors' guides is about."""
        return Subjects(self.plan, self.analysis, self.homes)

    @cached_property
    def tested_code(self) -> dict[str, list[TestedCode]]:
        """What has tests, by the slug of its page."""
        found = defaultdict(list)
        for tested in self.analysis.tested_code:
            if home := self.homes.of_symbol(tested.id):
                found[home.slug].append(tested)
        return found

    @cached_property
    def check_ids(self) -> frozenset[str]:
        """The ids of the repository's functions that decide who may do what."""
        return frozenset(check.id for check in self.analysis.behaviour.access.checks if check.id)

    @cached_property
    def handler_calls(self) -> Counter[str]:
        """By the id of a function, how many handlers of routes call it themselves."""
        handlers = {route.handler for route in self.analysis.system.of_kind(EntryKind.ROUTE) if route.handler}
        calls = (edge for handler in handlers for edge in self.graph.outgoing(handler, Relation.CALLS))
        return Counter(callee for _, callee in {(edge.source, edge.target) for edge in calls})

    def citable(self, paths: Iterable[str]) -> list[File]:
        """Return those of these files that exist and have a line to cite."""
        return [file for path in paths if (file := self.inventory.files.get(path)) and file.lines]

    def children(self, slug: str | None) -> list[PlannedPage]:
        """Return the pages that are nested directly under one."""
        return [page for page in self.plan.pages if page.parent == slug]

    def main_files(self, page: PlannedPage) -> list[File]:
        """Return the files that best stand for a page. One without files gets the best of each child."""
        own = self.citable(evidence_files(page, self.inventory, self.graph) if page.files else ())
        own = own or self.citable(self.homes.files_of(page))
        return own or [file for child in self.children(page.slug) for file in self.main_files(child)[:1]]

    def page_and_parent(self, path: str) -> tuple[str, ...]:
        """Return the slugs of a file's page and of the page above it. A top page is its own parent."""
        page = self.homes.by_file.get(path)
        return (page.slug, page.parent or page.slug) if page else ()
