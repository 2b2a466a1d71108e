"""Finds the one place to which each name leads.

A name leads to the passage that is about it, or else to its code. Files and symbols come from the graph,
since pages show only some of them. Routes, settings, entities and the like are the labels of citations. Only
the files that a searched page covers or cites are looked at, so what is excluded cannot be found.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from msgspec import Struct

from mkdocs_repoplan.graph.model import Graph, Symbol
from mkdocs_repoplan.graph.queries import without_tests
from mkdocs_repoplan.languages.kinds import CALLABLES, Kind
from mkdocs_repoplan.pages.model import Citation
from mkdocs_repoplan.planning.model import PageKind, PlannedPage
from mkdocs_repoplan.repo.model import Inventory, Role
from mkdocs_repoplan.site.search.passages import SearchMention, SearchPassage

_MAX_DEFINITIONS = 40_000
"""A browser needs about a second to read an index of this many. Beyond it, the index is kept brief."""
_SUMMARY_CHARACTERS = 120
_DEFINING_SECTIONS = ("symbols", "definitions")
_FILES_SECTION = "files"
_REFERENCE_PAGES = (
    PageKind.DATA_MODEL,
    PageKind.COMMANDS,
    PageKind.CONFIGURATION,
    PageKind.ROUTES,
    PageKind.JOBS,
)


class PlacedPassage(NamedTuple):
    """A passage, and where in the wiki it stands."""

    passage: SearchPassage
    page: PlannedPage
    section: str


class SearchName(Struct, frozen=True, gc=False):
    """Something that a reader may ask for by name."""

    name: str
    kind: str
    """A `Kind`, or empty for a label such as a route or a setting."""
    citation: Citation
    passage: int | None
    """The number of the passage that shows it."""
    is_subject: bool = False
    """Whether that passage is about it."""
    mentions: int = 0
    """How often the wiki names it, which tells namesakes apart."""
    summary: str = ""


class _Choice(NamedTuple):
    """The best mention of a name so far. The greatest rank wins, and among equals the first."""

    rank: tuple[bool, ...]
    passage: int
    page: PlannedPage
    mention: SearchMention
    is_subject: bool


class NameFinder:
    """Chooses among the mentions of each name in the wiki's passages."""

    def __init__(self, passages: Sequence[PlacedPassage], homes: Mapping[str, PlannedPage]) -> None:
        """`homes` has the page that lists each file, by path."""
        self._homes = homes
        self._code: dict[str, _Choice] = {}
        """By the id of a symbol or file."""
        self._labels: dict[str, _Choice] = {}
        self._counts: Counter[str] = Counter()
        for number, placed in enumerate(passages):
            for mention in placed.passage.mentions:
                self._note(mention, number, placed)

    def _note(self, mention: SearchMention, number: int, placed: PlacedPassage) -> None:
        cited, page, is_subject = mention.citation, placed.page, mention.is_subject
        choices = self._code
        rank: tuple[bool, ...]
        if cited.symbol:
            key = f"{cited.path}::{cited.symbol}"
            # Elsewhere, a row that opens with a symbol tells when it fails or what it calls.
            is_subject = is_subject and placed.section in _DEFINING_SECTIONS
            rank = (is_subject, page is self._homes.get(cited.path), placed.section != _FILES_SECTION)
        elif (cited.start == 1 or "." in cited.label) and f"/{cited.path}".endswith(f"/{cited.label}"):
            key = cited.path
            is_subject = is_subject and placed.section == _FILES_SECTION and cited.start == 1
            if not is_subject:
                return
            rank = (page is self._homes.get(cited.path),)
        else:
            choices, key = self._labels, f"{mention.methods} {cited.label}".lstrip()
            rank = (bool(mention.methods), is_subject, page.kind in _REFERENCE_PAGES, placed.passage.is_row)
        self._counts[key] += 1
        if key not in choices or rank > choices[key].rank:
            choices[key] = _Choice(rank, number, page, mention, is_subject)

    def files(self, paths: Sequence[str], inventory: Inventory) -> Iterator[SearchName]:
        """Yield a name for each of these files."""
        for path in paths:
            choice = self._code.get(path)
            whole = Citation(path, 1, inventory.files[path].lines)
            yield SearchName(path, Kind.FILE, whole, choice.passage if choice else None, bool(choice))

    def symbols(
        self, paths: Sequence[str], inventory: Inventory, graph: Graph, *, publish_source: bool
    ) -> Iterator[SearchName]:
        """Yield the definitions in these files.

        Without source, or if there are very many, only those that are public or on a page, and no summaries.
        """
        is_full = publish_source and sum(len(graph.defined_in(path)) for path in paths) <= _MAX_DEFINITIONS
        for path in paths:
            is_source = inventory.files[path].role is Role.SOURCE
            for symbol in without_tests(graph, path):
                choice = self._code.get(symbol.id)
                if not (choice or (is_source and _is_wanted(symbol, graph, is_full))):
                    continue
                is_subject = bool(choice and choice.is_subject)
                yield SearchName(
                    symbol.qualname,
                    symbol.kind,
                    Citation(path, symbol.start, symbol.end),
                    choice.passage if choice else None,
                    is_subject,
                    self._counts[symbol.id],
                    _summary(symbol) if is_full and not is_subject else "",
                )

    def labels(self, symbols: Sequence[SearchName]) -> Iterator[SearchName]:
        """Yield the other names, but not the label of a line that merely uses a symbol or route."""
        taken = {name for each in symbols for name in (each.name, each.name.rpartition(".")[2])}
        for choice in self._labels.values():
            if methods := choice.mention.methods:
                path = choice.mention.citation.label
                taken.update([path], (f"{method} {path}" for method in methods.split(", ")))
        for name, choice in self._labels.items():
            # An entity or a job may be named like its class or function.
            is_listed = choice.is_subject and choice.page.kind in _REFERENCE_PAGES and "/" not in name
            if choice.mention.methods or is_listed or name not in taken:
                cited = choice.mention.citation
                yield SearchName(name, "", cited, choice.passage, choice.is_subject, self._counts[name])


def _is_wanted(symbol: Symbol, graph: Graph, is_full: bool) -> bool:
    """True unless it is a local variable or is named by the language. A brief index has only the public."""
    holder = graph.symbols.get(symbol.parent or "")
    if holder and holder.kind in CALLABLES and symbol.kind not in (Kind.FUNCTION, Kind.CLASS):
        return False
    if is_full:
        return not symbol.name.startswith("__")
    return symbol.public and not (holder and holder.kind in CALLABLES)


def _summary(symbol: Symbol) -> str:
    """Return how a definition's documentation starts."""
    text = " ".join(symbol.doc.partition("\n\n")[0].split())
    return text if len(text) <= _SUMMARY_CHARACTERS else text[:_SUMMARY_CHARACTERS].rpartition(" ")[0] + "…"
