"""What pages are written from."""

from collections.abc import Container, Iterable
from dataclasses import dataclass, field
from functools import cached_property

from mkdocs_repoplan.graph.importance import Importance, rank
from mkdocs_repoplan.graph.model import Graph, Symbol
from mkdocs_repoplan.languages.kinds import CLASSES, Kind
from mkdocs_repoplan.markup import Document, read_document
from mkdocs_repoplan.planning.model import Plan, PlannedPage
from mkdocs_repoplan.planning.validation import evidence_files
from mkdocs_repoplan.repo.model import File, Inventory, Role, Topic
from mkdocs_repoplan.surfaces.model import Surfaces


@dataclass(frozen=True, eq=False)
class Evidence:
    """A repository, its graph and its plan."""

    plan: Plan
    inventory: Inventory
    graph: Graph
    hosted: Container[str] = ()
    """The documents that the site already shows in pages of its own."""
    surfaces: Surfaces = field(default_factory=Surfaces)

    @cached_property
    def readme(self) -> Document | None:
        path = self.inventory.documents.get(Topic.README)
        return self.document(path) if path else None

    def document(self, path: str) -> Document:
        return read_document(path, self.inventory.text(path))

    def citable(self, paths: Iterable[str]) -> list[File]:
        """Return those of these files that have a line to cite."""
        return [file for path in paths if (file := self.inventory.files.get(path)) and file.lines]

    def children(self, slug: str | None) -> list[PlannedPage]:
        return [page for page in self.plan.pages if page.parent == slug]

    def main_files(self, page: PlannedPage) -> list[File]:
        """Return the files that best stand for a page; for one that only groups others, theirs."""
        own = self.citable(evidence_files(page, self.inventory, self.graph) if page.files else ())
        return own or [file for child in self.children(page.slug) for file in self.main_files(child)[:1]]

    def main_symbols(self, files: Iterable[File], limit: int) -> list[Symbol]:
        """Return the public classes and functions of these files that matter most."""
        symbols = [
            symbol
            for file in files
            if file.role in (Role.SOURCE, Role.EXAMPLE)
            for symbol in self.graph.defined_in(file.path)
            if symbol.kind in CLASSES or symbol.kind is Kind.FUNCTION
            if self.graph.symbols[symbol.parent or file.path].kind in (Kind.FILE, Kind.MODULE)
        ]
        return self.importance.ranked([s for s in symbols if s.public] or symbols)[:limit]

    @cached_property
    def importance(self) -> Importance:
        return rank(self.graph, self.inventory)

    @cached_property
    def homes(self) -> dict[str, PlannedPage]:
        """The component page of each file that has one."""
        return {path: page for page in reversed(self.plan.pages) if page.is_component for path in page.files}
