"""Ranks definitions by how early a newcomer needs them.

No one signal will do: counting callers favours string helpers, size favours tables, and the documents leave
out the inner workings. So each signal is scaled to the repository's highest value, and the square roots of
those shares are added up with the weights in `ImportanceWeights`. Minor things, such as errors and private
helpers, are then discounted.

A definition's *owner* is the top-level definition around it, or else itself. What is known of a method also
counts for its owner, and a file scores by its top-level definitions.

Any edit moves these scores a little. The planner, whose plan should outlast edits, therefore orders files by
a coarser measure of its own (`planning.survey`).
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
"""How much of one quality each definition has, by id."""


class ImportanceWeights:
    """The tuned numbers of the ranking. `benchmarks/concepts.py` measures it."""

    # What each signal adds for the definition that has the most of it.
    MENTIONS = 3.0
    """Named as code in the documents, which is the authors' own choice of what to explain."""
    CENTRALITY = 2.0
    """Both used by and using many definitions. A helper has only users, and a script has none."""
    HEADINGS = 1.5
    """The subject of a heading in the documents."""
    TESTS = 1.5
    """Used by many test files, which mostly go through the public interface."""
    FOLDERS = 1.5
    """A class that many other folders use is part of the project's vocabulary."""
    SIZE = 1.5
    """Holds much code."""
    NEAR_MAIN = 1.5
    """Runs within a few calls of `main`. For an application, this makes up for the lack of exports."""
    EXAMPLES = 1.0
    """Used by many example files."""
    EXPORTED = 1.0
    """Offered by an outer index file."""
    NAMES_FILE = 0.7
    """The authors named a file after it."""
    SUBCLASSES = 0.7
    """Has many subclasses, and so is an extension point."""
    DOCSTRING = 0.5
    """Has a long docstring. This weighs least, as it is much a matter of habit."""
    BASE = 0.01
    """What every definition starts with, so that the discounts still order those without any signal."""

    # Within a signal.
    METHOD_MENTION = 0.25
    """The share of a method's mentions that also counts for its class."""
    MAX_DOCSTRING = 1000
    """Characters. A manual in a docstring would flatten the signal for all others."""
    MAX_FUNCTION_LINES = 150
    """One long function does not make a concept."""
    MAX_STEPS_FROM_MAIN = 4
    """Further away lies nearly all of a program."""
    MIN_PROGRAM_PERCENT = 10
    """A `main` that reaches less of the code is a tool beside a library."""

    # The odds that a mention means one definition among several of that name.
    ODDS_PER_USER = 0.5
    """A test or example file counts 1, as those use the code in the way that the documents do."""
    ODDS_EXPONENT = 0.75
    """Below 1, so that the most used namesake does not take everything."""
    ODDS_IF_EXPORTED = 3
    """Documents mostly speak of what a package exports."""
    ODDS_OF_OUTSIDER = 2
    """The name may also belong to the language or to another library."""

    # Discounts, which multiply the sum.
    BY_KIND: Mapping[Kind, float] = {
        Kind.FUNCTION: 0.8,
        Kind.TYPE: 0.8,
        Kind.ENUM: 0.7,
        Kind.VARIABLE: 0.7,
        Kind.FIELD: 0.6,
    }
    """A design is told by its classes first, and by its data last."""
    PRIVATE = 0.7
    """Not public, and not near `main` either."""
    UTILITY_PATH = 0.6
    """In `utils/` or the like, whose code is much used but explains little."""
    ERROR_OR_MEMORY = 0.55
    """The same holds for errors and for functions that only manage memory."""


# Bounds on the work of searching from `main`.
_MAX_PROGRAMS = 10
_MAX_REACHED = 2000
_NAMESPACES = (Kind.FILE, Kind.MODULE)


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
    """Score every definition and file of the product's source."""
    weights = ImportanceWeights
    owners = _owners(graph, inventory)
    symbols = [graph.symbols[id] for id in owners]
    top_level = [symbol for symbol in symbols if owners[symbol.id] == symbol.id]
    uses = _Uses(graph, inventory, owners)
    exported = _exported(graph, symbols)
    mentioned, in_headings = _in_documents(inventory, symbols, owners, uses, exported)
    near_main = _near_main(graph, symbols, owners)
    signals: list[tuple[float, Signal]] = [
        (weights.MENTIONS, _with_mentions_of_methods(graph, mentioned, owners)),
        (weights.HEADINGS, in_headings),
        (weights.NAMES_FILE, {symbol.id: 1 for symbol in top_level if names_its_file(symbol)}),
        (weights.EXAMPLES, {id: len(files) for id, files in uses.examples.items()}),
        (weights.TESTS, {id: len(files) for id, files in uses.tests.items()}),
        (weights.CENTRALITY, _centrality(uses)),
        (weights.FOLDERS, _using_folders(graph, symbols, uses)),
        (weights.SUBCLASSES, uses.subclasses),
        (weights.SIZE, _sizes(graph, symbols, owners, uses)),
        (weights.DOCSTRING, {symbol.id: min(len(symbol.doc), weights.MAX_DOCSTRING) for symbol in symbols}),
        (weights.EXPORTED, exported),
        (weights.NEAR_MAIN, near_main),
    ]
    scores = dict.fromkeys(owners, weights.BASE)
    for weight, signal in signals:
        best = max(signal.values(), default=0) or 1
        for id, value in signal.items():
            scores[id] += weight * math.sqrt(value / best)

    utility_paths = set(filter(is_utility_path, {symbol.path for symbol in symbols}))
    for symbol in symbols:
        is_visible = symbol.public or symbol.id in near_main
        scores[symbol.id] *= _discount(symbol, is_visible, symbol.path in utility_paths)

    concepts = sorted(top_level, key=lambda symbol: (-scores[symbol.id], symbol.id))
    return Importance(scores | _file_scores(concepts, scores), tuple(concepts), mentioned)


def _file_scores(concepts: list[Symbol], scores: Signal) -> dict[str, float]:
    """Score each file by its best definition, a quarter of its second, a ninth of its third, and so on."""
    counted: Counter[str] = Counter()
    totals: dict[str, float] = defaultdict(float)
    for concept in concepts:
        counted[concept.path] += 1
        totals[concept.path] += scores[concept.id] / counted[concept.path] ** 2
    return totals


def _discount(symbol: Symbol, is_visible: bool, in_utility_path: bool) -> float:
    """Return the factor by which a minor definition's score shrinks."""
    factor = ImportanceWeights.BY_KIND.get(symbol.kind, 1)
    if not is_visible:
        factor *= ImportanceWeights.PRIVATE
    if is_error_like(symbol) or is_memory_helper(symbol):
        factor *= ImportanceWeights.ERROR_OR_MEMORY
    if in_utility_path:
        factor *= ImportanceWeights.UTILITY_PATH
    return factor


def _owners(graph: Graph, inventory: Inventory) -> dict[str, str]:
    """Return the id of each definition that is ranked, with the id of its owner."""
    owners = {}
    for file in inventory.with_role(Role.SOURCE):
        for symbol in without_tests(graph, file.path):
            if symbol.kind is not Kind.MODULE and (owner := _owner(graph, symbol)):
                owners[symbol.id] = owner.id
    return {id: owner for id, owner in owners.items() if owner in owners}


def _owner(graph: Graph, symbol: Symbol) -> Symbol | None:
    """Return the top-level definition around a symbol. None if it is local to a function, or holds itself."""
    outer = symbol
    while (holder := graph.symbols[outer.parent or outer.path]).kind not in _NAMESPACES:
        if holder.kind in CALLABLES or holder is symbol:
            return None
        outer = holder
    return outer


class _Uses:
    """Who depends on each definition or its members, by id. Sets keep one busy user from deciding."""

    def __init__(self, graph: Graph, inventory: Inventory, owners: Mapping[str, str]) -> None:
        self.users: dict[str, set[str]] = defaultdict(set)
        """The ranked definitions that use it."""
        self.needs: dict[str, set[str]] = defaultdict(set)
        """The top-level definitions that it uses."""
        self.tests: dict[str, set[str]] = defaultdict(set)
        """The files whose tests use it."""
        self.examples: dict[str, set[str]] = defaultdict(set)
        """The example files that use it."""
        self.subclasses: Counter[str] = Counter()
        self.inheritance: list[tuple[str, str]] = []
        """Each ranked class, with one of its bases."""
        files_by_role = {Role.TEST: self.tests, Role.EXAMPLE: self.examples}
        contains, inherits = Relation.CONTAINS, Relation.INHERITS  # Looked up once: the edges are many.
        for edge in graph.edges:
            target = edge.target
            if edge.relation is contains or target not in owners or not edge.certain:
                continue
            owner, user = owners[target], owners.get(edge.source)
            if user is None:
                source = graph.symbols[edge.source]
                files = files_by_role.get(inventory.files[source.path].role)
                if files is None and source.kind is not Kind.FILE and is_test_code(graph, inventory, source):
                    files = self.tests
                if files is not None:
                    files[target].add(source.path)
                    files[owner].add(source.path)
            else:
                # Inside one class, each member counts as a user. From outside, a whole class counts once.
                self.users[target].add(edge.source if user == owner and target != owner else user)
                self.needs[edge.source].add(owner)
                if user != owner:
                    self.users[owner].add(user)
                    self.needs[user].add(owner)
            if edge.relation is inherits:
                self.subclasses[target] += 1
                if user:
                    self.inheritance.append((user, target))


def _centrality(uses: _Uses) -> Signal:
    """Return the geometric mean of how many use each definition, and how many it uses (plus one)."""
    return {id: (len(users) * (1 + len(uses.needs.get(id, ())))) ** 0.5 for id, users in uses.users.items()}


def _sizes(graph: Graph, symbols: list[Symbol], owners: Mapping[str, str], uses: _Uses) -> Signal:
    """Return the lines of functions in each definition, with a share of those in its related types."""
    own: Counter[str] = Counter()
    for symbol in symbols:
        if symbol.kind in CALLABLES:
            for id in {symbol.id, owners[symbol.id]}:
                own[id] += min(symbol.end - symbol.start + 1, ImportanceWeights.MAX_FUNCTION_LINES)
    sizes: dict[str, float] = defaultdict(float, own)
    siblings = Counter(base for _, base in uses.inheritance)
    for subclass, base in uses.inheritance:
        # An interface stands for its implementations, and a thin class for the base that does its work.
        if graph.symbols[base].kind is Kind.INTERFACE:
            sizes[base] += own[subclass] / siblings[base]
        else:
            sizes[subclass] = max(sizes[subclass], own[base] / (1 + siblings[base]))
    return sizes


def _using_folders(graph: Graph, symbols: list[Symbol], uses: _Uses) -> Signal:
    """Return how many other folders use each class."""

    def folder(id: str) -> str:
        return graph.symbols[id].path.rpartition("/")[0]

    classes = (symbol.id for symbol in symbols if symbol.kind in CLASSES)
    return {id: len({*map(folder, uses.users[id])} - {folder(id)}) for id in classes}


def _exported(graph: Graph, symbols: list[Symbol]) -> Signal:
    """Return 1 for what the outermost entry files offer, 1/4 for those a level further in, and so on."""
    ranked = {symbol.id for symbol in symbols}
    offers: list[tuple[str, str]] = []  # The id of a definition, and the file that offers it.
    for path, names in graph.exports.items():
        if is_entry_file(path):
            offers += [(id, path) for id in names.values() if id in ranked]
    # In a language such as Go or Java, no entry file passes names on, and all that is public is on offer.
    reexporting_suffixes = {posixpath.splitext(path)[1] for _, path in offers}
    for symbol in symbols:
        if not symbol.public or symbol.parent != symbol.path:
            continue
        if is_entry_file(symbol.path) or posixpath.splitext(symbol.path)[1] not in reexporting_suffixes:
            offers.append((symbol.id, symbol.path))
    depths = sorted({path.count("/") for _, path in offers})
    levels = {depth: level for level, depth in enumerate(depths, 1)}
    exported: dict[str, float] = {}
    for id, path in offers:
        exported[id] = max(exported.get(id, 0), 1 / levels[path.count("/")] ** 2)
    return exported


def _near_main(graph: Graph, symbols: list[Symbol], owners: Mapping[str, str]) -> Signal:
    """Return how soon a program runs each definition. Of several programs, the one that runs most counts."""
    mains = [
        s for s in symbols if s.name in MAIN_NAMES and s.kind in CALLABLES and not is_utility_path(s.path)
    ]
    mains.sort(key=lambda main: main.path.count("/"))
    programs = (list(islice(reachable_from(graph, main.id), _MAX_REACHED)) for main in mains[:_MAX_PROGRAMS])
    reached = [each for each in max(programs, key=len, default=[]) if each.id in owners]
    covered = len({owners[each.id] for each in reached})
    coverable = min(len(set(owners.values())), _MAX_REACHED)
    if 100 * covered < ImportanceWeights.MIN_PROGRAM_PERCENT * coverable:
        return {}
    nearness = {}
    for each in reversed(reached):  # The nearest comes last, and so decides for its owner.
        if len(each.edges) <= ImportanceWeights.MAX_STEPS_FROM_MAIN:
            nearness[each.id] = nearness[owners[each.id]] = 1 / max(1, len(each.edges) - 1)
    return nearness


def names_its_file(symbol: Symbol) -> bool:
    """Say whether a definition's file, or the folder of an entry file, is named after it."""
    *folders, file = symbol.path.split("/")
    module = folders[-1] if folders and is_entry_file(file) else file.partition(".")[0]
    return _comparable(symbol.name) == _comparable(module)


def _comparable(name: str) -> str:
    return singular(squashed(name))


def _with_mentions_of_methods(graph: Graph, mentioned: Signal, owners: Mapping[str, str]) -> Signal:
    """Add to each class a share of the mentions of its methods."""
    totals = defaultdict(float, mentioned)
    for id, weight in mentioned.items():
        if owners[id] != id and graph.symbols[id].kind in CALLABLES:
            totals[owners[id]] += weight * ImportanceWeights.METHOD_MENTION
    return totals


def _in_documents(
    inventory: Inventory, symbols: list[Symbol], owners: Mapping[str, str], uses: _Uses, exported: Signal
) -> tuple[Signal, Signal]:
    """Return how much the documents name each public definition: as code, and in headings.

    Definitions of one name share its mentions, the more used and the exported ones getting more.
    """
    weights = ImportanceWeights
    names, heading_words = mentions(inventory, (symbol.doc for symbol in symbols))
    project = project_names(inventory)
    by_name: dict[str, list[Symbol]] = defaultdict(list)
    by_word: dict[str, list[Symbol]] = defaultdict(list)
    for symbol in symbols:
        if symbol.public:
            by_name[symbol.name].append(symbol)
            if symbol.kind in CLASSES or (owners[symbol.id] == symbol.id and names_its_file(symbol)):
                by_word[_comparable(symbol.name)].append(symbol)

    def meant(written: str) -> list[Symbol]:
        """Return what `name` or `before.name` may mean, where `before` is a module, class or variable."""
        before, _, name = written.rpartition(".")
        namesakes = by_name.get(name, [])
        if not before:
            return namesakes
        top_level = [s for s in namesakes if owners[s.id] == s.id]
        if before.lower() not in project:
            top_level = [s for s in top_level if f"/{before}/" in f"/{s.path.replace('.', '/')}"]
        return (
            top_level
            or [s for s in namesakes if s.id.endswith(f":{written}")]
            or [s for s in namesakes if owners[s.id] != s.id]
        )

    @cache
    def odds(id: str) -> float:
        use = 1 + len(uses.tests[id]) + len(uses.examples[id]) + len(uses.users[id]) * weights.ODDS_PER_USER
        return math.pow(use, weights.ODDS_EXPONENT) * (1 + weights.ODDS_IF_EXPORTED * exported.get(id, 0))

    def shared_out(said: Iterable[tuple[list[Symbol], float]]) -> Signal:
        found: dict[str, float] = defaultdict(float)
        for namesakes, weight in said:
            total = sum(odds(symbol.id) for symbol in namesakes) + weights.ODDS_OF_OUTSIDER
            for symbol in namesakes:
                found[symbol.id] += weight * odds(symbol.id) / total
        return found

    as_code = shared_out((meant(written), weight) for written, weight in names.items())
    in_headings = shared_out((by_word.get(word, []), weight) for word, weight in heading_words.items())
    return as_code, in_headings
