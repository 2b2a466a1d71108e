"""Scores the steps from one function to the next, by how likely each is to carry on the main work.

A step is a call, a callback, or the move from an abstract method to an override. Its score, the gain, rises
with a name such as `dispatch` and with the amount of code behind it. It falls if the callee only prepares,
runs on a condition, or has many callers, as helpers do. A gain near 0 is neutral.
"""

import math
import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache

from mkdocs_repoplan.analysis.inputs import AnalysisInputs
from mkdocs_repoplan.analysis.symbols import is_declaration, outermost
from mkdocs_repoplan.graph.conventions import is_error_like, is_utility_path
from mkdocs_repoplan.graph.mentions import project_names
from mkdocs_repoplan.graph.model import Edge, Relation, Symbol
from mkdocs_repoplan.graph.queries import is_constructor
from mkdocs_repoplan.graph.words import split_words
from mkdocs_repoplan.languages.kinds import CALLABLES, CLASSES, Kind
from mkdocs_repoplan.repo.model import source_lines

MINOR = -0.4
"""A step that gains less is a helper's, wherever it leads."""
_FEW = 3
_SHORT = 12
"""A function of fewer lines only passes its work on."""
_DOES = re.compile(
    r"send|handler?|dispatch|run|exec(ute)?|process|serve|search|render|call|compile|fetch|invoke|main|loop"
    r"|eval(uate)?|perform|walk|visit|emit|do|impl|inner|internal|compose|route|generate"
)
_WORKS = re.compile(
    r"match|read|write|parse|save|add|insert|load|update|resolve|response|request|scan|apply|start|build"
    r"|app|next|transfer|forward|collect|acquire|borrow"
)
_PREPARES = re.compile(
    r"is|has|should|can|validate|check|prepare|merge|format|make|new|init|log|print|debug|close|setup|ensure"
    r"|errors?|exceptions?|err|fail|help|usage|versions?|config(ure|uration)?|warn|special|redirect|clone"
    r"|copy|finali[sz]e|teardown|cleanup|before|after|(pre|post)process|skip|replace|default|set|free|test"
    r"|options?|settings|env(iron)?|fallback|legacy|stop|reset|clear|remove|dump|stats"
)
_ENDING = re.compile(r"e?s?|.?(ing|[eo]rs?|ion)|ation")
_NO_TOPIC = re.compile(r"\(.*?\)|<.*?>|\b(that|this|with|from|into|us(es|ing|ed)|makes?|command|line|type)\b")
_BRANCH = re.compile(r"[\s}]*(?:(?P<rescue>except|catch|rescue)|if|elif|elsif|unless)\b")


class CallSteps:
    """The steps within one repository's own source. Each function is looked at once."""

    def __init__(self, inputs: AnalysisInputs) -> None:
        self._graph, self._scores = inputs.graph, inputs.importance.scores
        self._topic = _topic(inputs)
        self._source = cache(lambda path: source_lines(inputs.inventory, path))
        self._users = cache(self._count_users)
        self._behind = cache(self._count_behind)
        self.calls = cache(self._calls)
        self.implementations = cache(self._implementations)
        self.by_name = cache(self._by_name)
        self.leaving = cache(self._leaving)

    def _leaving(self, id: str) -> dict[Edge, float]:
        """Return the steps from a function with their gains, the best first."""
        here = self._graph.symbols[id]
        if subtypes := self.implementations(id):
            return {subtypes[0]: 0.2}
        gains = {edge: self._gain(here, edge) for edge in (*self.calls(id), *self._stored_twins(here))}
        weighed = [edge for edge in gains if gains[edge] > MINOR and edge.source == id]
        last_line = max((edge.line for edge in weighed), default=0)
        by_line = _doubts(self._source(here.path), here.start, last_line) if weighed else {}
        doubts = {edge: by_line.get(edge.line, 0.0) for edge in weighed}
        # Where all the work is conditional, the condition only chooses a way to do it.
        least = min(doubts.values(), default=0)
        gains |= {edge: gains[edge] - doubt + least for edge, doubt in doubts.items()}
        ranked = sorted(gains, key=gains.__getitem__, reverse=True)
        if ranked and length(here) < _SHORT and gains[ranked[0]] > 2 * MINOR:
            gains[ranked[0]] = max(gains[ranked[0]], 0.15)
        return {edge: gains[edge] for edge in ranked}

    def _gain(self, here: Symbol, edge: Edge) -> float:
        there = self._graph.symbols[edge.target]
        if not _is_run(there) or is_constructor(self._graph, there):
            return MINOR if there.kind in CLASSES and not is_error_like(there) else -2
        gain = self.by_name(there.name) + math.log(min(max(self._behind(there.id, 2), 8), 300) / 35) / 4
        gain -= math.log(max(self._users(there.id) / 2, 1)) / 4
        gain -= 0.5 * (
            is_utility_path(there.path) or (length(there) < _SHORT and there.name[:3].lower() == "get")
        )
        gain += 0.3 * (self.by_name(there.name) >= 0 and not words(here.name).isdisjoint(words(there.name)))
        # Of a runner and the function that is handed to it, the latter is the particular work.
        gain += (edge.relation is Relation.USES) * (0.9 if len(self.calls(here.id)) <= _FEW else 0.2)
        is_trivial = self._behind(there.id, 2) <= _FEW
        return min(gain, 0.1) if is_trivial else gain

    def _by_name(self, name: str) -> float:
        """Say how far a name speaks of doing or of preparing. To log is no chore in a logging library."""
        said = words(name)
        topical = set(filter(self._is_topical, said))
        if name.endswith("?") or any(map(_PREPARES.fullmatch, said - topical)):
            return -0.1 if topical and name[-1] != "?" else -1.2
        does = said == {"next"} or any(map(_DOES.fullmatch, said))  # Alone, it is middleware's word.
        doing = 0.7 if does else 0.3 if any(map(_WORKS.fullmatch, said)) else 0
        return (doing + 0.6 * bool(topical)) / max(1, len(said) / 2) - 0.15 * (1 + ("async" in name.lower()))

    def _is_topical(self, word: str) -> bool:
        """Say whether the project describes itself by a word or one derived from it: `parse`, `parser`."""
        stem = word.removesuffix("e")
        derived = (topic for topic in self._topic if topic.startswith(stem))
        return len(word) > 2 and any(_ENDING.fullmatch(topic, len(stem)) for topic in derived)

    def _count_behind(self, id: str, depth: int) -> float:
        """Add up the lines that a function runs. What others call too counts for its share."""
        if subtypes := self.implementations(id):
            return max(20, self._behind(subtypes[0].source, depth - 1) if depth else 0)
        symbol = self._graph.symbols[id]
        called = (edge.target for edge in self.calls(id)) if depth else ()
        shares = (self._behind(each, depth - 1) / max(1, self._users(each)) for each in called)
        return min(length(symbol), 60) + sum(shares) if _is_run(symbol) else 0

    def _count_users(self, id: str) -> int:
        callers = (edge.source for edge in self._graph.incoming(id, Relation.CALLS))
        return sum(outermost(self._graph, caller).id in self._scores for caller in callers)

    def _implementations(self, id: str) -> list[Edge]:
        """Return what can run in the place of a method that does no work itself, the most typical first."""
        base = self._graph.symbols[id]
        if length(base) >= _SHORT or self.calls(id):
            return []

        def typical(override: Edge) -> float:
            subtype = self._graph.symbols[override.source]
            is_near = subtype.path.startswith(posixpath.dirname(base.path))
            is_topical = self._is_topical(posixpath.basename(subtype.path).partition(".")[0])
            return self._scores.get(subtype.parent or "", 0) * (1 + is_near) * (1 + 3 * is_topical)

        overrides = (e for e in self._graph.incoming(id, Relation.OVERRIDES) if e.source in self._scores)
        return sorted(overrides, key=typical, reverse=True)

    def _calls(self, id: str) -> list[Edge]:
        """Return the calls and callbacks of a function and of those inside it, each once, by line."""
        symbol = self._graph.symbols[id]
        if symbol.kind in CLASSES:
            return []
        # Decorators run when a function is defined, not when it is called.
        marks = range(symbol.start, symbol.start + len(symbol.decorators))
        edges = [
            edge
            for edge in self._graph.outgoing(id, Relation.CALLS, Relation.USES)
            if edge.line not in marks and (edge.relation is Relation.CALLS or self._is_callback(edge))
        ]
        if symbol.kind in CALLABLES:
            inner = [member.id for member in self._graph.members(id) if member.kind in CALLABLES]
            # A factory of many functions only defines them.
            run = inner if len(inner) <= _FEW else filter(self._users, inner)
            edges += [edge for each in run for edge in self.calls(each)]
        found: dict[str, Edge] = {}
        for edge in sorted(edges, key=lambda edge: edge.line):
            if (target := self._body(edge.target)) in self._scores and target != id:
                found.setdefault(target, Edge(id, target, edge.relation, edge.line))
        return list(found.values())

    def _body(self, id: str) -> str:
        """Return where a function is defined, which may not be where it is declared."""
        uses = self._graph.incoming(id, Relation.USES) if self._graph.symbols[id].kind in CALLABLES else ()
        return next((use.source for use in uses if is_declaration(self._graph, use)), id)

    def _is_callback(self, use: Edge) -> bool:
        """A function that nothing calls by name can only run through a reference to it."""
        target = self._graph.symbols[use.target]
        is_plain = _is_run(target) and not target.name.startswith("__")
        return is_plain and not self._users(target.id) and not is_declaration(self._graph, use)

    def _stored_twins(self, method: Symbol) -> Iterator[Edge]:
        """Yield where a class stores `_name` for later: `name` runs it, as a rule, through a variable."""
        twin = f"{method.parent}._{method.name}"
        if twin in self._scores and all(edge.target != twin for edge in self.calls(method.id)):
            for use in self._graph.incoming(twin, Relation.USES):
                if self._graph.symbols[use.source].parent == method.parent and self._is_callback(use):
                    yield use


def length(symbol: Symbol) -> int:
    """Return the lines of a function's longest overload, without a docstring."""
    longest = max(end - start + 1 for start, end in ((symbol.start, symbol.end), *symbol.also))
    return longest - (symbol.doc.count("\n") if symbol.path.endswith(".py") else 0)


@lru_cache(maxsize=4096)
def words(name: str) -> frozenset[str]:
    """Return the words of a name, which are the same for its asynchronous twin."""
    joined = re.sub(r"\b(pre|post) (?=process)", r"\1", " ".join(split_words(name)).lower())
    return frozenset(joined.split()) - {"async", "sync"}


def _is_run(symbol: Symbol) -> bool:
    """Say whether a definition can be a step. A property that is worth caching does real work."""
    return symbol.kind in (Kind.FUNCTION, Kind.METHOD) or any("cached" in mark for mark in symbol.decorators)


def _doubts(lines: Sequence[str], start: int, end: int) -> dict[int, float]:
    """Weigh the conditions around each line of a function after `start`, going by indentation."""
    doubts, doubt = {}, 0.0
    open_blocks: list[tuple[int, float]] = []  # The indentation of each, and the doubt inside it.
    for number, text in enumerate(lines[start:end], start + 1):
        if (code := text.lstrip()) and code[0] not in "{)#/":
            indentation = len(text) - len(code)
            while open_blocks and open_blocks[-1][0] >= indentation:
                open_blocks.pop()
            doubt = open_blocks[-1][1] if open_blocks else 0.0
            inside = doubt
            if branch := _BRANCH.match(text):
                inside += 0.6 if branch["rescue"] else 0.3
            open_blocks.append((indentation, inside))
        doubts[number] = min(doubt, 0.6)
    return doubts


def _topic(inputs: AnalysisInputs) -> set[str]:
    """Return the words with which the project says what it is, but for its name."""
    said = [block.text for block in inputs.readme.introduction()[:1]] if inputs.readme else []
    said += [manifest.description for manifest in inputs.inventory.manifests[:1]]
    sentences = (_NO_TOPIC.sub("", text[:1000].lower()).partition(". ")[0][:200] for text in said)
    return set(re.findall(r"[a-z]{4,}", " ".join(sentences))) - project_names(inputs.inventory)
