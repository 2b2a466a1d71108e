"""What to know before changing a page's code: how to extend it, how it fails, who needs it, what tests it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import PurePosixPath

from mkdocs_repoplan.analysis.symbols import outermost
from mkdocs_repoplan.graph.conventions import is_error_like
from mkdocs_repoplan.graph.model import Relation, Symbol
from mkdocs_repoplan.graph.queries import is_test_code, tests_reaching
from mkdocs_repoplan.languages.kinds import CALLABLES, CLASSES, Kind
from mkdocs_repoplan.pages.citations import citations_in, cite_file
from mkdocs_repoplan.pages.components.model import Component, is_ordinary, names, words
from mkdocs_repoplan.pages.model import (
    Bullets,
    Citation,
    Line,
    Section,
)
from mkdocs_repoplan.pages.sections import MAX_SOURCES
from mkdocs_repoplan.repo.model import Role
from mkdocs_repoplan.repo.text import searchable

_MAX_RECIPES = 2
_MAX_NAMES = 6
_MAX_TESTS = 4
_MAX_TEST_DISTANCE = 30
"""A test that is more calls away than this tells a reader nothing about the page's code."""
_MAX_PATH = 50
_CANDIDATES = 12
_EXCEPTION_KEYWORDS = {"raised": r"\braise\s+", "thrown": r"\bthrow\s+(new\s+)?"}
"""What stands before an error's name, by the name of the sentence that reports it."""
_ERROR_VALUE_KEYWORDS = {"returned": r"(\bErr\(|\breturn\b.*[ &])"}
"""The same for Go and Rust, where errors are values."""
_ABSTRACT = re.compile(r"\b(abstract|ABC|ABCMeta|Protocol)\b|^class (Abstract|Base|\w+Interface\b)")
_TEST_FILE = re.compile(r"test|spec", re.I)


def changing_it(component: Component) -> list[Section]:
    """Return the section, if there is anything to say."""
    recipes = list(islice(_recipes(component), _MAX_RECIPES))
    facts = [line for line in (*_failures(component), _tests(component)) if line]
    if not recipes and not facts:
        return []
    blocks = [Bullets((*recipes, *facts))]
    firsts = [next(citations_in(line)) for line in (*recipes, *facts)]
    sources = dict.fromkeys(Citation(c.path, c.start, c.end) for c in firsts)
    heading = component.wording.heading("component.changing.heading")
    return [Section("changing", heading, tuple(blocks), tuple(sources)[:MAX_SOURCES])]


def _recipes(component: Component) -> Iterator[Line]:
    """Yield, for each base that has several subtypes, what they fill in and a short one to copy."""
    graph = component.context.graph
    classes = [piece for piece in component.definitions[:_CANDIDATES] if piece.kind in CLASSES]
    told: set[Symbol] = set()
    for base in dict.fromkeys(s for piece in classes for s in (piece, *component.bases(piece))):
        if base in told or is_error_like(base):
            continue
        subtypes = [subtype for subtype in component.subtypes(base) if subtype.kind is not Kind.INTERFACE]
        local = [subtype for subtype in subtypes if subtype.id in component.symbols]
        subtypes = subtypes if base.id in component.symbols else local
        is_open = base.id in component.symbols and (
            base.kind is Kind.INTERFACE or _ABSTRACT.search(base.signature)
        )
        fewest = 1 if is_open else 2
        ids = {subtype.id for subtype in subtypes}
        filled = {
            method: {override.parent for override in component.subtypes(method)} & ids
            for method in (graph.members(base.id) if len(subtypes) >= fewest else ())
            if is_ordinary(method, base)
        }
        most = max(map(len, filled.values()), default=0)
        usual = sorted((m for m in filled if len(filled[m]) * 3 >= most * 2), key=lambda m: -len(filled[m]))
        if most < fewest or most * 4 < len(subtypes):
            continue
        told.update(subtypes)
        model = min(
            local or subtypes,
            key=lambda h: (
                -sum(h.id in filled[m] for m in usual),
                not h.public,
                len(component.bases(h)),
                _size(component, h),
            ),
        )
        defined = [method for method in usual if model.id in filled[method]]
        if defined:
            yield _recipe(component, base, defined, model)


def _recipe(component: Component, base: Symbol, methods: Sequence[Symbol], model: Symbol) -> Line:
    verb = "implement" if base.kind is Kind.INTERFACE else "subclass"
    return component.wording.line(
        f"component.changing.{verb}",
        base=component.mention(base),
        methods=names(methods, component.wording, _MAX_NAMES),
        example=component.mention(model),
    )


def _size(component: Component, symbol: Symbol) -> int:
    return sum(member.end - member.start + 1 for member in component.context.graph.members(symbol.id))


def _failures(component: Component) -> Iterator[Line]:
    """Yield the project's own errors that the code raises, each linked to a line that does."""
    graph = component.context.graph
    lines: dict[str, list[bytes]] = {}
    found: dict[str, dict[Symbol, list[Citation]]] = defaultdict(lambda: defaultdict(list))
    suspects = {id: outermost(graph, id) for id in {edge.target for edge in component.outgoing}}
    known = {s.id for s in set(suspects.values()) if s.kind is not Kind.FUNCTION and _is_error(component, s)}
    errors = {id: symbol for id, symbol in suspects.items() if symbol.id in known}
    for edge in component.outgoing:
        if (error := errors.get(edge.target)) and edge.relation is not Relation.INHERITS:
            path = graph.symbols[edge.source].path
            if path not in lines:
                # Only searched, so the time to mask secrets is saved.
                lines[path] = searchable(component.context.inventory.content(path)).split(b"\n")
            text = b"".join(lines[path][edge.line - 1 : edge.line]).decode(errors="replace")
            keywords = _ERROR_VALUE_KEYWORDS if path.endswith((".go", ".rs")) else _EXCEPTION_KEYWORDS
            for verb, keyword in keywords.items():
                if re.search(rf"{keyword}([\w.:]*[.:])?{re.escape(error.name)}\b", text):
                    found[verb][error].append(Citation(path, edge.line, edge.line, label=error.name))
    for verb, places in found.items():
        commonest = sorted(places.values(), key=len, reverse=True)
        cited = component.wording.listed([at[0] for at in commonest[:_MAX_NAMES]], len(places) - _MAX_NAMES)
        yield component.wording.line(f"component.changing.errors.{verb}", names=cited)


def _is_error(component: Component, symbol: Symbol) -> bool:
    graph = component.context.graph
    bases = (graph.symbols[edge.target] for edge in graph.outgoing(symbol.id, Relation.INHERITS))
    return is_error_like(symbol) or any(map(is_error_like, bases))


def _tests(component: Component) -> Line:
    """Name the test files that use most of the code. One that is named after it counts for more."""
    graph, inventory = component.context.graph, component.context.inventory
    used: dict[str, set[str]] = defaultdict(set)
    scores = component.context.importance.scores
    for edge in (edge for edge in component.incoming if edge.source not in scores):
        if is_test_code(graph, inventory, source := graph.symbols[edge.source]):
            used[source.path].add(edge.target)
    weights = Counter({path: len(ids) for path, ids in used.items() if _holds_tests(component, path)})
    sentence = "direct"
    if not weights:
        main_symbols = [piece.id for piece in component.definitions[:3]]
        routes = tests_reaching(graph, inventory, *main_symbols, max_steps=_MAX_TEST_DISTANCE)
        weights = Counter(graph.symbols[route.id].path for route in islice(routes, 20))
        sentence = "indirect"
    own = {word for path in component.page.files for word in words(PurePosixPath(path).stem)}
    own |= words(component.page.title)
    if not weights:
        stems = {frozenset(words(PurePosixPath(path).stem)) for path in component.page.files} - {frozenset()}
        tests = (file.path for file in inventory.with_role(Role.TEST) if file.lines)
        titled = ((path, path.rpartition("/")[2].rpartition(".")[0]) for path in tests)
        weights = Counter(path for path, name in titled if _TEST_FILE.search(name) and words(name) in stems)
        sentence = "by_name"
    for path in weights:
        weights[path] *= (1 + 3 * len(own & words("/".join(path.rpartition(".")[0].split("/")[-2:])))) ** 2
    best = sorted(weights, key=lambda path: (-weights[path], path))[:_MAX_TESTS]
    links = [
        (cite_file(inventory.files[path], _short(path)),)
        for path in best
        if weights[path] * 25 >= weights[best[0]]
    ]
    files = component.wording.listed(links)
    return component.wording.line(f"component.changing.tests.{sentence}", files=files) if links else ()


def _short(path: str) -> str:
    return path if len(path) <= _MAX_PATH else "/".join(["…", *path.split("/")[-2:]])


def _holds_tests(component: Component, path: str) -> bool:
    """Tell a file with tests from the models, fixtures, fuzzers and benchmarks beside them."""
    name = path.rpartition("/")[2]
    if re.search("fuzz|bench", path):
        return False
    if component.context.inventory.files[path].role is not Role.TEST or _TEST_FILE.search(name):
        return True
    defined = component.context.graph.defined_in(path)
    return not path.endswith(".py") or any(
        symbol.kind in CALLABLES and symbol.name.startswith("test") for symbol in defined
    )
