"""Makes citations, and proves that the lines they name exist and hold what they claim."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from mkdocs_repoplan.graph.model import Edge, Graph, Symbol
from mkdocs_repoplan.languages.kinds import Kind
from mkdocs_repoplan.pages.model import Citation, Page
from mkdocs_repoplan.repo.model import File, Inventory, source_lines
from mkdocs_repoplan.system.model import Place


@dataclass(frozen=True, slots=True)
class Problem:
    """Something that the user must mend."""

    kind: str
    where: str
    message: str

    def __str__(self) -> str:
        return f"{self.where}: {self.message}"


def cite_file(file: File, label: str = "") -> Citation:
    """Cite a whole file, which must not be empty."""
    return Citation(file.path, 1, file.lines, label=label)


def cite_symbol(symbol: Symbol, label: str = "") -> Citation:
    """Cite a definition."""
    name = "" if symbol.kind is Kind.FILE else symbol.qualname
    return Citation(symbol.path, symbol.start, symbol.end, name, label)


def cite_place(place: Place, label: str = "") -> Citation:
    """Cite the lines that prove a record of the system model."""
    return Citation(place.path, place.start, place.end, label=label)


def cite_edge(graph: Graph, edge: Edge, label: str = "") -> Citation:
    """Cite the line that proves an edge."""
    return Citation(graph.symbols[edge.source].path, edge.line, edge.line, label=label)


def citations_in(node: object) -> Iterator[Citation]:
    """Yield every citation in a page record or a tuple of records, in reading order."""
    # A stack, as a generator for each word of each page takes several times as long.
    pending = [node]
    while pending:
        node = pending.pop()
        if isinstance(node, Citation):
            yield node
        elif isinstance(node, tuple):
            pending += reversed(node)
        elif fields := getattr(node, "__dataclass_fields__", None):
            pending += [getattr(node, name) for name in reversed(fields)]


def verify_pages(pages: Iterable[Page], inventory: Inventory) -> list[Problem]:
    """Return a problem for each citation on these pages that does not match the files."""
    return verify(placed_citations(pages), inventory)


def placed_citations(pages: Iterable[Page]) -> list[tuple[str, Citation]]:
    """Return the citations on these pages as `verify` takes them."""
    return [(f"page {page.slug}", cited) for page in pages for cited in citations_in(page)]


def verify(citations: Iterable[tuple[str, Citation]], inventory: Inventory) -> list[Problem]:
    """Check citations against the files as they are now, reading each file once.

    Each citation comes with the place where it stands, such as `page overview`, for the message.
    """
    by_path: dict[str, dict[tuple[str, Citation], None]] = defaultdict(dict)
    for where, citation in citations:
        by_path[citation.path][where, citation] = None
    problems = []
    for path, placed in by_path.items():
        lines = source_lines(inventory, path)
        for where, citation in placed:
            if fault := _fault(citation, lines):
                problems.append(Problem("citation", where, f"The citation {citation.place} {fault}."))
    return list(dict.fromkeys(problems))


def _fault(citation: Citation, lines: list[str]) -> str | None:
    """Say why a citation does not match the lines of its file, or return None if it does."""
    if not lines:
        return "names a file that is missing, empty or left out"
    if not 1 <= citation.start <= citation.end <= len(lines):
        return f"lies outside the file, which ends at line {len(lines)}"
    name = citation.symbol.rpartition(".")[2]
    if not any(name in line for line in lines[citation.start - 1 : citation.end]):
        return f"does not hold `{name}`"
    return None
