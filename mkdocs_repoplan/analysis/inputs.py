"""What every part of the analysis starts from."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from typing import Self, TypeVar

from mkdocs_repoplan.analysis.documents import cached_document
from mkdocs_repoplan.cache import packed_digest
from mkdocs_repoplan.graph.importance import Importance, rank_symbols
from mkdocs_repoplan.graph.model import Graph
from mkdocs_repoplan.markup import Document
from mkdocs_repoplan.repo.model import DocumentKind, Inventory
from mkdocs_repoplan.system.model import System
from mkdocs_repoplan.system.reader import CodeReader

_Found = TypeVar("_Found")


@dataclass(frozen=True, eq=False)
class AnalysisInputs:
    """A repository's files, graph and system, with its parsed README and the ranking of its symbols."""

    reader: CodeReader
    """Gives the call sites and values of the code, and caches what is found in them."""
    find_system: Callable[[], System]
    """Gives the system. What does not need it can be analysed while another core works it out."""

    @cached_property
    def system(self) -> System:
        return self.find_system()

    def assuming(self, system: System) -> Self:
        """Return the analysis that this would be with another system."""
        return replace(self, find_system=lambda: system)

    def cached(self, name: str, kind: type[_Found], find: Callable[[], _Found], key: object = None) -> _Found:
        """Like `CodeReader.cached`, for a result that depends on the system."""
        return self.reader.cached(name, kind, find, (self._system_digest, key))

    @cached_property
    def _system_digest(self) -> str:
        return packed_digest(self.system).hex()

    @cached_property
    def inventory(self) -> Inventory:
        return self.reader.inventory

    @cached_property
    def graph(self) -> Graph:
        return self.reader.graph

    @cached_property
    def importance(self) -> Importance:
        cache, key = self.inventory.cache, self.inventory.digest
        if known := cache.load("importance", tuple[dict[str, float], list[str], dict[str, float]], key):
            scores, concepts, named = known
            return Importance(scores, tuple(self.graph.symbols[id] for id in concepts), named)
        ranking = rank_symbols(self.graph, self.inventory)
        cache.save("importance", (ranking.scores, [each.id for each in ranking.concepts], ranking.named), key)
        return ranking

    @cached_property
    def readme(self) -> Document | None:
        path = self.inventory.documents.get(DocumentKind.README)
        return self.document(path) if path else None

    @cached_property
    def document(self) -> Callable[[str], Document]:
        """Given a path, one of the repository's documents."""
        return cache(partial(cached_document, self.inventory))
