"""What every part of the analysis starts from."""

from dataclasses import dataclass, field
from functools import cached_property

from mkdocs_repoplan.graph.importance import Importance, rank_symbols
from mkdocs_repoplan.graph.model import Graph
from mkdocs_repoplan.markup import Document, read_document
from mkdocs_repoplan.repo.model import DocumentKind, Inventory
from mkdocs_repoplan.system.model import System


@dataclass(frozen=True, eq=False)
class AnalysisInputs:
    """A repository's files, graph and system, with its parsed README and the ranking of its symbols."""

    inventory: Inventory
    graph: Graph
    system: System = field(default_factory=System)

    @cached_property
    def importance(self) -> Importance:
        return rank_symbols(self.graph, self.inventory)

    @cached_property
    def readme(self) -> Document | None:
        path = self.inventory.documents.get(DocumentKind.README)
        return self.document(path) if path else None

    def document(self, path: str) -> Document:
        """Parse one of the repository's documents."""
        return self.inventory.cache.memo.call(read_document, path, self.inventory.text(path))
