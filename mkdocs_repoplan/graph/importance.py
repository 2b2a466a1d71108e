"""Ranks definitions by how early a newcomer needs them.

No one signal will do: fan-in crowns string helpers, size crowns tables, and documents leave out
the inner workings. Each is therefore scaled to the repository's best, and they are added up.
"""

import math
import posixpath
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import islice

from mkdocs_repoplan.graph.conventions import (
    MAIN_NAMES,
    is_entry_file,
    is_error_like,
    is_memory_helper,
    is_utility_path,
)
from mkdocs_repoplan.graph.mentions import mentions, project_names
from mkdocs_repoplan.graph.model import Graph, Relation, Symbol
from mkdocs_repoplan.graph.queries import is_test_code, reachable_from, without_tests
from mkdocs_repoplan.graph.words import singular, squashed
from mkdocs_repoplan.languages.kinds import CALLABLES, CLASSES, Kind
from mkdocs_repoplan.repo.model import Inventory, Role

Signal = Mapping[str, float]

_MAX_ROUTES = 2000
_NAMESPACES = (Kind.FILE, Kind.MODULE)
_BY_KIND = {Kind.FUNCTION: 0.8, Kind.ENUM: 0.7, Kind.TYPE: 0.8, Kind.VARIABLE: 0.7, Kind.FIELD: 0.6}


@dataclass(frozen=True)
class Importance:
    """A score for each source file and its definitions. Tests, examples and local functions have none."""

    scores: Mapping[str, float]
    concepts: tuple[Symbol, ...]
    """The definitions outside any class or function, most important first."""
    named: Mapping[str, float]
    """How much the documents speak of a definition. About 1 is a single mention."""

    def ranked(self, symbols: Iterable[Symbol]) -> list[Symbol]:
        """Return these symbols, most important first."""
        return sorted(symbols, key=lambda symbol: (-self.scores.get(symbol.id, 0), symbol.id))


def rank_symbols(graph: Graph, inventory: Inventory) -> Importance:
    """Weigh every definition. A class gathers the weight of its members, and a file that of its concepts."""
    owners = _owners(graph, inventory)
    symbols = [graph.symbols[id] for id in owners]
    links = _Links(graph, inventory, owners)
    exported = _exported(graph, symbols)
    named, taught = _in_documents(inventory, symbols, owners, links, exported)
    spoken_of = defaultdict(float, named)
    for id, weight in named.items():
        if owners[id] != id and graph.symbols[id].kind in CALLABLES:
            spoken_of[owners[id]] += weight / 4
    on_main_path = _near_main(graph, symbols, owners)
    central = {
        id: (len(users) * (1 + len(links.needs.get(id, ())))) ** 0.5 for id, users in links.users.items()
    }
    signals: list[tuple[float, Signal]] = [
        (3.0, spoken_of),
        (1.5, taught),
        (0.7, {s.id: 1 for s in symbols if owners[s.id] == s.id and names_its_file(s)}),
        (1.0, {id: len(files) for id, files in links.examples.items()}),
        (1.5, {id: len(files) for id, files in links.tests.items()}),
        (2.0, central),
        (1.5, _spread(graph, symbols, links)),
        (0.7, links.heirs),
        (1.5, _sizes(graph, symbols, owners, links)),
        (0.5, {symbol.id: min(len(symbol.doc), 1000) for symbol in symbols}),
        (1.0, exported),
        (1.5, on_main_path),
    ]
    scores = dict.fromkeys(owners, 0.01)
    for weight, signal in signals:
        best = max(signal.values(), default=0) or 1
        for id, value in signal.items():
            scores[id] += weight * math.sqrt(value / best)
    backstage = {path for path in {symbol.path for symbol in symbols} if is_utility_path(path)}
    for symbol in symbols:
        scores[symbol.id] *= _discount(symbol, symbol.public or symbol.id in on_main_path) * (
            0.6 if symbol.path in backstage else 1
        )
    concepts = sorted((s for s in symbols if owners[s.id] == s.id), key=lambda s: (-scores[s.id], s.id))
    places: Counter[str] = Counter()
    for concept in concepts:
        places[concept.path] += 1
        scores[concept.path] = scores.get(concept.path, 0) + scores[concept.id] / places[concept.path] ** 2
    return Importance(scores, tuple(concepts), named)


def _owners(graph: Graph, inventory: Inventory) -> dict[str, str]:
    """Return the id of the outermost definition around each that is ranked."""
    owners = {}
    for file in inventory.with_role(Role.SOURCE):
        for symbol in without_tests(graph, file.path):
            outer = symbol
            while (holder := graph.symbols[outer.parent or outer.path]).kind not in _NAMESPACES:
                if holder.kind in CALLABLES or holder is symbol:
                    break
                outer = holder
            else:
                if symbol.kind is not Kind.MODULE:
                    owners[symbol.id] = outer.id
    return {id: owner for id, owner in owners.items() if owner in owners}


class _Links:
    """Who depends on each definition or its members. Counting files keeps one busy user from deciding."""

    def __init__(self, graph: Graph, inventory: Inventory, owners: Mapping[str, str]) -> None:
        self.users: dict[str, set[str]] = defaultdict(set)
        self.needs: dict[str, set[str]] = defaultdict(set)
        self.tests: dict[str, set[str]] = defaultdict(set)
        self.examples: dict[str, set[str]] = defaultdict(set)
        self.heirs: Counter[str] = Counter()
        self.faces: list[tuple[str, str]] = []
        """Each class of the source, with a base."""
        outside = {Role.TEST: self.tests, Role.EXAMPLE: self.examples}
        contains, inherits = Relation.CONTAINS, Relation.INHERITS  # Looked up once: the edges are many.
        for edge in graph.edges:
            target = edge.target
            if edge.relation is contains or target not in owners or not edge.certain:
                continue
            owner, user = owners[target], owners.get(edge.source)
            if user is None:
                source = graph.symbols[edge.source]
                found = outside.get(inventory.files[source.path].role)
                if found is None and source.kind is not Kind.FILE and is_test_code(graph, inventory, source):
                    found = self.tests
                if found is not None:
                    found[target].add(source.path)
                    found[owner].add(source.path)
            else:
                self.users[target].add(edge.source if user == owner and target != owner else user)
                self.needs[edge.source].add(owner)
                if user != owner:
                    self.users[owner].add(user)
                    self.needs[user].add(owner)
            if edge.relation is inherits:
                self.heirs[target] += 1
                self.faces += [(user, target)] if user else []


def _sizes(graph: Graph, symbols: list[Symbol], owners: Mapping[str, str], links: _Links) -> Signal:
    """Return the lines of code in and behind each definition. One long function does not make a concept."""
    own: Counter[str] = Counter()
    for symbol in (symbol for symbol in symbols if symbol.kind in CALLABLES):
        for id in {symbol.id, owners[symbol.id]}:
            own[id] += min(symbol.end - symbol.start + 1, 150)
    sizes: dict[str, float] = defaultdict(float, own)
    siblings = Counter(base for _, base in links.faces)
    for heir, base in links.faces:
        # An interface stands for its implementations, and a thin class for the base that does its work.
        if graph.symbols[base].kind is Kind.INTERFACE:
            sizes[base] += own[heir] / siblings[base]
        else:
            sizes[heir] = max(sizes[heir], own[base] / (1 + siblings[base]))
    return sizes


def _spread(graph: Graph, symbols: list[Symbol], links: _Links) -> Signal:
    """Return how many other folders use each class. What many parts share is the project's vocabulary."""

    def folder(id: str) -> str:
        return graph.symbols[id].path.rpartition("/")[0]

    classes = (symbol.id for symbol in symbols if symbol.kind in CLASSES)
    return {id: len({*map(folder, links.users[id])} - {folder(id)}) for id in classes}


def _exported(graph: Graph, symbols: list[Symbol]) -> dict[str, float]:
    """Return 1 for what the outermost entry file offers, and less for each folder further in."""
    ranked = {symbol.id for symbol in symbols}
    offers = [
        (id, path)
        for path, names in graph.exports.items()
        if is_entry_file(path)
        for id in names.values()
        if id in ranked
    ]
    # Where a folder or namespace is the unit, there is no entry file, and all that is public is on offer.
    doors = {posixpath.splitext(path)[1] for _, path in offers}
    offers += [
        (s.id, s.path)
        for s in symbols
        if s.public
        and s.parent == s.path
        and (is_entry_file(s.path) or posixpath.splitext(s.path)[1] not in doors)
    ]
    levels = {depth: level for level, depth in enumerate(sorted({path.count("/") for _, path in offers}), 1)}
    exported: dict[str, float] = {}
    for id, path in offers:
        exported[id] = max(exported.get(id, 0), 1 / levels[path.count("/")] ** 2)
    return exported


def _near_main(graph: Graph, symbols: list[Symbol], owners: Mapping[str, str]) -> dict[str, float]:
    """Return how soon a program runs each definition. Of several programs, the one that runs most counts."""
    mains = [s for s in symbols if s.name in MAIN_NAMES and s.kind in CALLABLES]
    outermost = sorted((s for s in mains if not is_utility_path(s.path)), key=lambda s: s.path.count("/"))
    programs = (list(islice(reachable_from(graph, main.id), _MAX_ROUTES)) for main in outermost[:10])
    routes = [route for route in max(programs, key=len, default=[]) if route.id in owners]
    if len({owners[route.id] for route in routes}) * 10 < min(len({*owners.values()}), _MAX_ROUTES):
        return {}  # A tool beside a library, not the project itself.
    return {
        id: 1 / max(1, len(route.edges) - 1)
        for route in reversed(routes)
        if len(route.edges) <= 4
        for id in (route.id, owners[route.id])
    }


def names_its_file(symbol: Symbol) -> bool:
    """Say whether its authors called a file, or the folder of an entry file, after a definition."""
    *folders, name = symbol.path.split("/")
    return _word(symbol.name) == _word(
        folders[-1] if folders and is_entry_file(name) else name.partition(".")[0]
    )


def _word(name: str) -> str:
    return singular(squashed(name))


def _in_documents(
    inventory: Inventory, symbols: list[Symbol], owners: Mapping[str, str], links: _Links, exported: Signal
) -> tuple[Signal, Signal]:
    """Return how much each definition is named as code, and in headings. Namesakes share by their use."""
    names, topics = mentions(inventory, (symbol.doc for symbol in symbols))
    project = project_names(inventory)
    by_name: dict[str, list[Symbol]] = defaultdict(list)
    by_topic: dict[str, list[Symbol]] = defaultdict(list)
    for symbol in (symbol for symbol in symbols if symbol.public):
        by_name[symbol.name].append(symbol)
        if symbol.kind in CLASSES or (owners[symbol.id] == symbol.id and names_its_file(symbol)):
            by_topic[_word(symbol.name)].append(symbol)

    def meant(written: str) -> list[Symbol]:
        """After a dot comes what the module or class before it holds, or else a member of some object."""
        before, _, name = written.rpartition(".")
        fits = by_name.get(name, [])
        if not before:
            return fits
        outer = [s for s in fits if owners[s.id] == s.id]
        return (
            [s for s in outer if before.lower() in project or f"/{before}/" in f"/{s.path.replace('.', '/')}"]
            or [s for s in fits if s.id.endswith(f":{written}")]
            or [s for s in fits if owners[s.id] != s.id]
        )

    @cache
    def odds(id: str) -> float:
        use = 1 + len(links.tests[id]) + len(links.examples[id]) + len(links.users[id]) / 2
        return math.pow(use, 0.75) * (1 + 3 * exported.get(id, 0))

    def shares(said: Iterable[tuple[list[Symbol], float]]) -> dict[str, float]:
        found: dict[str, float] = defaultdict(float)
        for namesakes, weight in said:
            # The added odds are those of a name that belongs to the language or to another library.
            total = sum(odds(symbol.id) for symbol in namesakes) + 2
            for symbol in namesakes:
                found[symbol.id] += weight * odds(symbol.id) / total
        return found

    named = shares((meant(written), weight) for written, weight in names.items())
    return named, shares((by_topic.get(word, []), weight) for word, weight in topics.items())


def _discount(symbol: Symbol, is_visible: bool) -> float:
    is_minor = is_error_like(symbol) or is_memory_helper(symbol)
    return _BY_KIND.get(symbol.kind, 1) * (1 if is_visible else 0.7) * (0.55 if is_minor else 1)
