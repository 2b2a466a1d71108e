"""Evidence: an excerpt as a model sees it, with what the graph and the system know about it.

It never shows a line number. An item that is only a part of a definition says so, and names what is missing,
so that the model does not take what it cannot see for absent.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from textwrap import dedent

from mkdocs_repoplan import llm
from mkdocs_repoplan.analysis.model import Analysis
from mkdocs_repoplan.graph.model import Relation, Symbol
from mkdocs_repoplan.graph.queries import callers, is_test_code
from mkdocs_repoplan.graph.words import lower_words, singular
from mkdocs_repoplan.languages.kinds import CALLABLES, Kind
from mkdocs_repoplan.pages.citations import cite_place
from mkdocs_repoplan.pages.model import Citation
from mkdocs_repoplan.pages.prose.excerpts import Excerpts, comment_above, lines_around
from mkdocs_repoplan.repo.model import source_lines
from mkdocs_repoplan.system.model import EntryPoint, Place

_MAX_NAMES = 6
"""How many callers, subclasses or entry points are named beside an excerpt."""
_MAX_METHODS = 30
_MAX_LINE = 120
_SHORTEST_WORD = 4
_MARKUP_TOKENS = 15
"""What an item takes beside its text: its id and tags, and the id's places in the schema."""


@dataclass(frozen=True, slots=True)
class Evidence:
    """One numbered item of a request."""

    name: str
    """What the model may ask for it by: a symbol's name, or a path with a heading."""
    title: str
    text: str
    citations: tuple[Citation, ...]
    """What a claim that rests on it cites. That is one excerpt, unless it is another page's claim."""
    notes: tuple[str, ...] = ()
    entry_points: tuple[EntryPoint, ...] = ()
    """Those that it handles."""
    is_code: bool = False
    is_excerpt: bool = True
    """False for another page's claim, which has no lines of its own to show."""

    @property
    def whole_text(self) -> str:
        return "\n".join([self.title, *self.notes, self.text])

    @property
    def paths(self) -> set[str]:
        """The files that it quotes, and those that declare the entry points in its notes."""
        return {cited.path for cited in self.citations} | {entry.place.path for entry in self.entry_points}

    @property
    def tokens(self) -> int:
        return llm.count_tokens(self.whole_text) + _MARKUP_TOKENS

    def cut(self, tokens: int) -> "Evidence":
        """Return its start, marked as such, for a context that is too small for all of it."""
        if self.tokens <= tokens:
            return self
        start = replace(self, title=f"only the start of {self.title}", notes=(), text="")
        return replace(start, text=llm.cut(self.text, tokens - start.tokens))

    def citations_for(self, claim: str) -> list[Citation]:
        """Return its citations and, if a claim names a route that it handles, where that is declared."""
        words = set(claim.replace("`", " ").split())
        declared = [cite_place(entry.place) for entry in self.entry_points if entry.name in words]
        return [*self.citations, *(each for each in declared if not _holds(self.citations[0], each))]


def numbered(items: Iterable[Evidence]) -> dict[str, Evidence]:
    """Give each item its id: E1, E2 and so on."""
    return {f"E{number}": item for number, item in enumerate(items, 1)}


class EvidenceMaker:
    """Makes evidence of excerpts."""

    def __init__(self, analysis: Analysis) -> None:
        self.excerpts = Excerpts(analysis)
        self._analysis = analysis
        self._graph = analysis.graph
        self._made: dict[Citation, Evidence] = {}

    def of(self, excerpt: Citation) -> Evidence:
        """Return the evidence that shows these lines."""
        if excerpt not in self._made:
            self._made[excerpt] = self._make(excerpt)
        return self._made[excerpt]

    def closest_to(self, text: str, excerpts: Iterable[Citation]) -> list[Citation]:
        """Sort excerpts by how much of a text they have. Long words count more, as they are rarer.

        Those that have none of its words are left out, but one is always returned.
        """
        words = {singular(word) for word in lower_words(text) if len(word) >= _SHORTEST_WORD}

        def shared_letters(excerpt: Citation) -> int:
            return sum(map(len, words.intersection(map(singular, lower_words(self.of(excerpt).text)))))

        ranked = sorted(excerpts, key=shared_letters, reverse=True)
        return list(filter(shared_letters, ranked)) or ranked[:1]

    def holder(self, excerpt: Citation) -> Symbol | None:
        """Return the innermost definition or the file that holds an excerpt, if it is code."""
        if excerpt.path not in self._graph.symbols:
            return None
        whole = self._graph.symbols.get(f"{excerpt.path}::{excerpt.symbol}")
        return whole or self._graph.symbol_at(excerpt.path, excerpt.start, excerpt.end)

    def _make(self, excerpt: Citation) -> Evidence:
        lines = source_lines(self._analysis.inventory, excerpt.path)
        holder = self.holder(excerpt)
        starts_definition = holder and holder.kind is not Kind.FILE and holder.start == excerpt.start
        comment = comment_above(lines, excerpt.start) if starts_definition else ()
        text = dedent("\n".join([*comment, *lines[excerpt.start - 1 : excerpt.end]])).strip("\n")
        name, title = self._name_and_title(excerpt, holder, len(lines))
        entry_points = tuple(self._entry_points_in(excerpt))
        notes = [*self._system_notes(excerpt, entry_points)]
        # A method's class is in its title. Anything else that is indented may run only under a condition.
        if holder and holder.kind not in (Kind.METHOD, Kind.PROPERTY):
            notes += [f"Within: {text[:_MAX_LINE]}" for text in lines_around(lines, excerpt.start)]
        if holder and starts_definition:
            notes += self._graph_notes(holder, is_whole=bool(excerpt.symbol))
        return Evidence(name, title, text, (excerpt,), tuple(notes), entry_points, is_code=holder is not None)

    def _name_and_title(self, excerpt: Citation, holder: Symbol | None, file_lines: int) -> tuple[str, str]:
        path = excerpt.path
        if holder and holder.kind is not Kind.FILE:
            is_test = is_test_code(self._graph, self._analysis.inventory, holder)
            whole = f"{'test ' * is_test}{holder.kind} `{holder.qualname}` in {path}"
            if excerpt.symbol:
                return holder.qualname, whole
            return holder.qualname, f"{'the start' if holder.start == excerpt.start else 'a part'} of {whole}"
        for passage in self._analysis.passages.by_document.get(path, ()):
            if passage.title and passage.start <= excerpt.start <= passage.end:
                age = ", which is about past versions" if passage.is_history else ""
                return f"{path}: {passage.title}", f'from the section "{passage.title}" of {path}{age}'
        others = len(self.excerpts.of_file(path)) > 1 and (excerpt.start, excerpt.end) != (1, file_lines)
        return path, f"a part of {path}" if others else path

    def _graph_notes(self, symbol: Symbol, *, is_whole: bool) -> Iterator[str]:
        graph = self._graph
        if not is_whole:
            methods = [each.name for each in graph.members(symbol.id) if each.kind in CALLABLES]
            yield f"Not shown here: {_some(methods, _MAX_METHODS) or 'the rest of it'}"
        relations = {
            "Called by": callers(graph, symbol.id),
            "Extended by": graph.incoming(symbol.id, Relation.INHERITS),
            "Overridden by": graph.incoming(symbol.id, Relation.OVERRIDES),
        }
        importance = self._analysis.importance
        for label, edges in relations.items():
            # Tests have no score.
            sources = {edge.source for edge in edges if edge.source in importance.scores} - {symbol.id}
            if names := [each.qualname for each in importance.ranked(graph.symbols[id] for id in sources)]:
                yield f"{label}: {_some(names, _MAX_NAMES)}"

    def _system_notes(self, excerpt: Citation, entry_points: Iterable[EntryPoint]) -> Iterator[str]:
        described = [_describe(entry) for entry in entry_points]
        if described:
            yield f"Handles: {_some(described, _MAX_NAMES, '; ')}"
        facts = [text for place, text in self._declared[excerpt.path] if _holds(excerpt, place)]
        if facts:
            yield f"Declares or reads: {_some(facts, _MAX_NAMES, '; ')}"

    def _entry_points_in(self, excerpt: Citation) -> Iterator[EntryPoint]:
        for place, entry in self._handlers[excerpt.path]:
            if _holds(excerpt, place):
                yield entry

    @cached_property
    def _handlers(self) -> Mapping[str, list[tuple[Place, EntryPoint]]]:
        """By path, the first line of each entry point's handler."""
        found = defaultdict(list)
        for entry in self._analysis.system.entry_points:
            code = self._graph.symbols.get(entry.handler_class or "") if not entry.handler else None
            start = entry.body or self._graph.symbols.get(entry.handler or "") or code or entry.place
            found[start.path].append((Place(start.path, start.start, start.start), entry))
        return found

    @cached_property
    def _declared(self) -> Mapping[str, list[tuple[Place, str]]]:
        """By path, the first line of each entity and setting, with a few words on it."""
        found = defaultdict(list)
        system = self._analysis.system
        for entity in system.entities:
            table = f" (table {entity.table})" if entity.table else ""
            found[entity.place.path].append((entity.place, f"the stored entity {entity.name}{table}"))
        for setting in system.settings:
            default = f" (default {setting.default})" if setting.default else ""
            found[setting.place.path].append((setting.place, f"the setting {setting.name}{default}"))
        return found


def _describe(entry: EntryPoint) -> str:
    """Return such as `route POST /orders, after login_required`."""
    parts = [f"{entry.kind} {entry.label}"]
    if entry.schedule:
        parts.append(f"on the schedule {entry.schedule}")
    if entry.condition:
        parts.append(f"only if {entry.condition}")
    if entry.guards:
        parts.append(f"after {' and '.join(guard.label for guard in entry.guards)}")
    return ", ".join(parts)


def _holds(excerpt: Citation, place: Place | Citation) -> bool:
    return excerpt.path == place.path and excerpt.start <= place.start <= excerpt.end


def _some(names: list[str], most: int, separator: str = ", ") -> str:
    """List the first names, and say if there are more."""
    names = list(dict.fromkeys(names))
    return separator.join(names[:most]) + (" and others" if len(names) > most else "")
