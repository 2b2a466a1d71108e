"""Chooses the evidence for a page, by its subject.

Several lists each rank the excerpts in their own way: a search for the page's title and purpose, one for each
of its questions, what those name, what its computed sections cite, and the importance of its own code. They
take turns, so every question gets its best excerpts before any gets its tenth. What those call comes next.
The authors' text and the tests have shares of the budget, and code takes all that is left.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath

from mkdocs_repoplan.analysis.passages import GuideKind
from mkdocs_repoplan.analysis.rankings import in_turns
from mkdocs_repoplan.analysis.search_index import SearchIndex
from mkdocs_repoplan.graph.conventions import INDEX_STEMS
from mkdocs_repoplan.graph.model import Relation, Symbol
from mkdocs_repoplan.graph.queries import callees, callers, constructors, is_constructor, is_test_code
from mkdocs_repoplan.languages.kinds import CALLABLES, CLASSES, Kind
from mkdocs_repoplan.pages.citations import citations_in
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.model import Citation, Page
from mkdocs_repoplan.pages.prose.evidence import Evidence, EvidenceMaker
from mkdocs_repoplan.planning.model import PageKind, PlannedPage
from mkdocs_repoplan.repo.model import DocumentKind, Role

MAX_ITEMS = 100
_OWN_HITS = 10
"""How many hits of one query are taken from the page's own code, and then from anywhere else."""
_OTHER_HITS = 3
_LEADING = 20
"""Of so many of the best excerpts, the callees and the callers are evidence too."""
_BEST = 3
_TRIVIAL_LINES = 3
_MODEST_CLASS_LINES = 80
_NAME_IN_QUESTION = re.compile(r"(?<![\w./])(?=[\w./]*(?:_|[A-Z]|\.\w))\w+(?:[./]\w+)*")
"""A word with a capital, an underscore or a dot. Any other is too likely just a word."""


class _EvidenceShares:
    """The most that each kind of evidence may take of what is left of the budget, as a divisor."""

    GUIDES = 6
    TESTS = 12
    GUIDES_IN_SUMMARY = 3
    OTHER_PAGES = 3


@dataclass(frozen=True)
class Candidates:
    """All that could be evidence for one page, the best of each kind first."""

    code: Sequence[Evidence]
    guides: Sequence[Evidence]
    tests: Sequence[Evidence] = ()
    other_pages: Sequence[Evidence] = ()
    subjects: Sequence[Citation] = ()
    """The page's own main code."""

    def within(self, tokens: int, asked_for: Sequence[Evidence] = ()) -> list[Evidence]:
        """Return as much as a budget has room for. What the model has asked for comes first."""
        guides = _EvidenceShares.GUIDES_IN_SUMMARY if self.other_pages else _EvidenceShares.GUIDES
        chosen: list[Evidence] = []
        room = tokens
        for items, divisor, most in (
            ([item.cut(tokens // 2) for item in asked_for], 2, MAX_ITEMS // 3),
            (self.other_pages, _EvidenceShares.OTHER_PAGES, MAX_ITEMS // 2),
            (self.guides, guides, MAX_ITEMS // 6),
            (self.tests, _EvidenceShares.TESTS, MAX_ITEMS // 12),
        ):
            chosen += _fitting(items, chosen, room // divisor, most)
            room = tokens - sum(item.tokens for item in chosen)
        # One of the best that could never fit is cut, or a small context would get only trifles.
        best = [item if item.tokens <= room else item.cut(room * 2 // 3) for item in self.code[:_BEST]]
        code = [*best, *self.code[_BEST:]]
        chosen += _fitting(code, chosen, room, MAX_ITEMS)
        # With no code, a small context's share may hold none of the authors' text.
        return chosen or [item.cut(tokens) for item in (*self.guides, *self.other_pages)[:1]]

    def left_out(self, chosen: Iterable[Evidence]) -> list[Evidence]:
        """Return the rest, the best of each kind first."""
        shown = {item.name for item in chosen}
        rest = ([item for item in items if item.name not in shown] for items in (self.code, self.guides))
        return in_turns(*rest)


def _fitting(items: Iterable[Evidence], chosen: Sequence[Evidence], tokens: int, most: int) -> list[Evidence]:
    """Return the first new items that fit. One that is too large is passed over, never cut."""
    taken: list[Evidence] = []
    known = {(item.name, item.citations) for item in chosen}
    for item in items:
        if len(taken) == min(most, MAX_ITEMS - len(chosen)):
            break
        if item.tokens <= tokens and (item.name, item.citations) not in known:
            tokens -= item.tokens
            known.add((item.name, item.citations))
            taken.append(item)
    return taken


class EvidenceFinder:
    """Finds the candidates for pages. It searches, so it is for one thread at a time."""

    def __init__(self, context: PageContext, maker: EvidenceMaker) -> None:
        self._context = context
        self._graph = context.graph
        self._maker = maker
        self._excerpts = maker.excerpts

    def candidates(
        self, planned: PlannedPage, page: Page, other_pages: Sequence[Evidence] = ()
    ) -> Candidates:
        """Rank the evidence for a page. `page` has its computed sections."""
        own = self._own_excerpts(planned) if planned.is_component else self._main_flow(planned)
        is_own = set(own).__contains__
        hits = [self._search(query) for query in _queries(planned)]
        cited = self._cited_by(page)

        named = [each for query in _queries(planned) for each in self._named_in(query, is_own)]
        code_hits = [self._code_among(found) for found in hits]
        rankings = [
            named,
            in_turns(*([each for each in found if is_own(each)][:_OWN_HITS] for found in code_hits)),
            in_turns(*([each for each in found if not is_own(each)][:_OTHER_HITS] for found in code_hits)),
            self._code_among(cited),
            [each for each in own if not self._is_trivial(each)],
        ]
        best = in_turns(*rankings)
        leading = ([each for each in best if is_own(each)] or best)[:_LEADING]
        # A constant is short, and often holds the very rule that its function applies.
        constants = list(self._constants_of(leading))
        code = in_turns(*rankings, constants, list(self._callees_of(leading)))
        neighbours = [*self._callers_of(leading), *self._callees_of(best[:_LEADING])]
        code = list(dict.fromkeys([*code, *neighbours, *own]))

        def of_role(role: Role) -> list[Citation]:
            found = ([each for each in ranking if self._role(each) is role][:_OTHER_HITS] for ranking in hits)
            return in_turns([each for each in cited if self._role(each) is role], *found)

        titled = [each for query in _queries(planned) for each in self._excerpts.titled_in(query)]
        guides = list(dict.fromkeys([*self._introductions(planned), *titled, *of_role(Role.DOC)]))
        return Candidates(
            code=[self._maker.of(each) for each in code[: 3 * MAX_ITEMS]],
            guides=[self._maker.of(each) for each in guides[:MAX_ITEMS]],
            tests=[self._maker.of(each) for each in of_role(Role.TEST)[:MAX_ITEMS]],
            other_pages=other_pages,
            subjects=[each for each in code if is_own(each)][:_BEST],
        )

    def _own_excerpts(self, planned: PlannedPage) -> list[Citation]:
        """Return the excerpts of a page's own code, most important first."""
        homes = self._context.homes
        symbols = homes.symbols_of(planned)
        ranked = [
            each
            for symbol in self._context.importance.ranked(symbols.values())
            for each in self._excerpts.of_symbol(symbol)
        ]
        entries = [
            each
            for entry in homes.entry_points_of(planned)
            for place in [entry.body or self._graph.symbols.get(entry.handler or "") or entry.place]
            for each in self._excerpts.overlapping(place.path, place.start, place.start)
        ]
        passages = []
        for file in self._context.citable(planned.files):
            if file.role not in (Role.TEST, Role.GENERATED, Role.VENDORED):
                excerpts = self._excerpts.of_file(file.path)
                passages += [each for each in excerpts if not each.symbol and self._says_something(each)]
        return list(dict.fromkeys([*in_turns(ranked, entries), *passages]))

    def _main_flow(self, planned: PlannedPage) -> list[Citation]:
        """Return the functions of the main operation, outermost first. They are the architecture's code."""
        flows = self._context.analysis.main_flows[:1] if planned.kind is PageKind.ARCHITECTURE else []
        steps = sorted((step for flow in flows for step in flow.steps), key=lambda step: step.depth)
        symbols = filter(None, (self._graph.symbols.get(step.id or "") for step in steps))
        return list(dict.fromkeys(each for symbol in symbols for each in self._excerpts.of_symbol(symbol)))

    def _named_in(self, query: str, is_own: Callable[[Citation], bool]) -> Iterator[Citation]:
        """Yield the files and definitions that a question names. Of namesakes, its own are meant."""
        scores = self._context.importance.scores
        for name in _NAME_IN_QUESTION.findall(query):
            paths = [path for path in self._context.inventory.files if f"/{path}".endswith(f"/{name}")]
            if len(paths) == 1:
                yield from self._excerpts.of_file(paths[0])[:_BEST]
            symbols = [each for each in self._graph.matching(name) if each.id in scores]
            for symbol in symbols:
                start = self._excerpts.of_symbol(symbol)
                if len(symbols) == 1 or any(map(is_own, start)):
                    yield from start
                    yield from self._essential_methods(symbol)

    def _essential_methods(self, symbol: Symbol) -> list[Citation]:
        """Return all of a modest class, as its operators may be its point, or else its constructor."""
        if symbol.kind not in CLASSES:
            return []
        if symbol.end - symbol.start < _MODEST_CLASS_LINES:
            return self._excerpts.overlapping(symbol.path, symbol.start, symbol.end)
        return self._product_code(each.id for each in constructors(self._graph, symbol.id))

    def _tells_of_todays_code(self, path: str, line: int) -> bool:
        """False for what others or a program wrote, a licence, a translation, and notes on past releases."""
        role = self._context.inventory.files[path].role
        if role is not Role.DOC:
            return role not in (Role.GENERATED, Role.VENDORED)
        passages = self._context.analysis.passages.by_document.get(path, ())
        return bool(passages) and not any(p.is_history and p.start <= line <= p.end for p in passages)

    def _search(self, query: str) -> list[Citation]:
        """Return the excerpts that fit a query at least half as well as the best code, guide or test does."""
        found = []
        best_scores: dict[Role, float] = {}
        for hit in self._index.search(query):
            if not self._tells_of_todays_code(hit.path, hit.start):
                continue
            role = self._context.inventory.files[hit.path].role
            kind = role if role in (Role.DOC, Role.TEST) else Role.SOURCE
            if hit.score * 2 < best_scores.setdefault(kind, hit.score):
                continue
            if hit.symbol:
                found += [] if _is_operator(hit.symbol) else self._excerpts.of_symbol(hit.symbol)
            else:
                passages = self._excerpts.overlapping(hit.path, hit.start, hit.end)
                passages = [each for each in passages if not each.symbol and self._says_something(each)]
                # The index has windows of lines, which may span several sections of a document.
                found += self._maker.closest_to(query, passages)
        return [each for each in dict.fromkeys(found) if self._tells_of_todays_code(each.path, each.start)]

    def _cited_by(self, page: Page) -> list[Citation]:
        """Return what a page's computed sections cite: its flows, settings, entities, states and guides."""
        by_section = []
        for section in page.sections:
            found = []
            for cited in citations_in(section) if section.key != "files" else ():
                file = self._context.inventory.files[cited.path]
                is_whole_file = cited.start == 1 and cited.end == file.lines
                if not is_whole_file and self._tells_of_todays_code(cited.path, cited.start):
                    found += self._excerpts.overlapping(cited.path, cited.start, cited.start)[:1]
            by_section.append(found)
        return in_turns(*by_section)

    def _introductions(self, planned: PlannedPage) -> list[Citation]:
        """Return the README for the overview, and the design notes for the architecture."""
        paths = []
        if planned.kind is PageKind.ARCHITECTURE:
            notes = self._context.analysis.passages.of_kind(GuideKind.DESIGN, GuideKind.DECISION)
            paths = list(dict.fromkeys(passage.path for passage in notes))
        elif planned.kind is PageKind.OVERVIEW:
            paths = list(filter(None, [self._context.inventory.documents.get(DocumentKind.README)]))
        return in_turns(*map(self._excerpts.of_file, paths))

    def _callees_of(self, excerpts: Iterable[Citation]) -> Iterator[Citation]:
        """Yield the functions that these excerpts call, and a few overrides of each."""
        for symbol in self._functions(excerpts):
            for edge in callees(self._graph, symbol.id):
                if self._graph.symbols[edge.target].kind in CALLABLES:
                    overrides = [
                        each.source for each in self._graph.incoming(edge.target, Relation.OVERRIDES)
                    ]
                    yield from self._product_code([edge.target, *overrides[:_OTHER_HITS]])

    def _constants_of(self, excerpts: Iterable[Citation]) -> Iterator[Citation]:
        """Yield the constants that these excerpts use, and those that the constants are made of."""
        graph = self._graph
        users = self._functions(excerpts)
        # The list grows as the constants are found.
        for user in users:
            for edge in graph.outgoing(user.id, Relation.USES):
                used = graph.symbols[edge.target]
                if used.kind is Kind.VARIABLE and _is_constant(used, user) and used not in users:
                    users.append(used)
                    yield from self._excerpts.of_symbol(used)

    def _callers_of(self, excerpts: Iterable[Citation]) -> Iterator[Citation]:
        for symbol in self._functions(excerpts):
            sources = (edge.source for edge in callers(self._graph, symbol.id))
            yield from self._product_code(sources)[:_OTHER_HITS]

    def _functions(self, excerpts: Iterable[Citation]) -> list[Symbol]:
        holders = (self._maker.holder(each) for each in excerpts if each.symbol)
        return [holder for holder in holders if holder and holder.kind in CALLABLES]

    def _product_code(self, ids: Iterable[str]) -> list[Citation]:
        """Return the excerpts of those symbols that are neither tests nor trivial, most important first."""
        importance = self._context.importance
        symbols = importance.ranked({self._graph.symbols[id] for id in ids if id in importance.scores})
        excerpts = (each for symbol in symbols for each in self._excerpts.of_symbol(symbol))
        return [each for each in excerpts if not self._is_trivial(each)]

    def _is_trivial(self, excerpt: Citation) -> bool:
        """True for an accessor or an operator, which may be used everywhere and still explain nothing."""
        symbol = self._maker.holder(excerpt)
        if not symbol or symbol.kind not in (Kind.METHOD, Kind.PROPERTY):
            return False
        # However short, an override says how its class differs from its siblings.
        if is_constructor(self._graph, symbol) or self._graph.outgoing(symbol.id, Relation.OVERRIDES):
            return False
        return _is_operator(symbol) or symbol.end - symbol.start < _TRIVIAL_LINES

    def _says_something(self, passage: Citation) -> bool:
        """False for the lines of a code file that only import, and so have the names of everything."""
        holder = self._maker.holder(passage)
        # The imports of a file such as `__init__.py` are what its package offers.
        is_index = PurePosixPath(passage.path).stem in INDEX_STEMS
        if holder is None or holder.kind in CLASSES | CALLABLES or is_index:
            return True
        item = self._maker.of(passage)
        uses = self._graph.outgoing(holder.id, Relation.CALLS, Relation.USES)
        defined = self._graph.defined_in(passage.path)
        lines = [*(edge.line for edge in uses), *(symbol.start for symbol in defined)]
        return not defined or bool(item.entry_points) or any(passage.start <= n <= passage.end for n in lines)

    def _code_among(self, excerpts: Iterable[Citation]) -> list[Citation]:
        return [each for each in excerpts if self._role(each) not in (Role.DOC, Role.TEST)]

    def _role(self, excerpt: Citation) -> Role:
        """Return a file's role, or that of a test for one that stands among the source."""
        holder = self._maker.holder(excerpt)
        if holder and is_test_code(self._graph, self._context.inventory, holder):
            return Role.TEST
        return self._context.inventory.files[excerpt.path].role

    @cached_property
    def _index(self) -> SearchIndex:
        index = SearchIndex()
        index.update(self._context.inventory, self._graph)
        return index


def _is_constant(variable: Symbol, user: Symbol) -> bool:
    """Capitals say so. Else another file's variable is mostly an alias, and a call's result a logger."""
    return variable.name.isupper() or (variable.path == user.path and "(" not in variable.signature)


def _is_operator(symbol: Symbol) -> bool:
    """True for a method such as `__eq__`, which Python calls by itself. Two such do a class's real work."""
    is_special = symbol.kind is Kind.METHOD and symbol.name.startswith("__") and symbol.name.endswith("__")
    return is_special and symbol.name not in ("__init__", "__call__")


def _queries(planned: PlannedPage) -> list[str]:
    """Return what to search for. A standard page's title and purpose name no code."""
    subject = planned.title if planned.has_stock_purpose else f"{planned.title} {planned.purpose}"
    return [subject, *planned.questions] if planned.is_component else list(planned.questions)
