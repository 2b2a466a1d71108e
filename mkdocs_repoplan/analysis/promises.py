"""Finds the tests whose names state a behaviour, and the code that each of them tests.

A test's *subject* is the route that it requests, or what it uses in the source file after which its own file
is named, or that file. Else it is the definition that it uses and is named after or, in a library, the only
source file that its file uses. Failing that, it is the last function that the test runs before it asserts, or
the only route that it requests. A test with no subject is left out.
"""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache

from msgspec import Struct

from mkdocs_repoplan.analysis.exports import is_library
from mkdocs_repoplan.analysis.inputs import AnalysisInputs
from mkdocs_repoplan.analysis.requested_routes import RequestedRoute, RequestedRoutes
from mkdocs_repoplan.analysis.source_text import unmasked_lines
from mkdocs_repoplan.analysis.symbols import outermost
from mkdocs_repoplan.analysis.test_titles import TitledTest, titled_tests
from mkdocs_repoplan.graph.conventions import is_error_like
from mkdocs_repoplan.graph.mentions import project_names
from mkdocs_repoplan.graph.model import Relation, Symbol
from mkdocs_repoplan.graph.queries import is_test_code
from mkdocs_repoplan.graph.words import lower_words, singular
from mkdocs_repoplan.languages.kinds import Kind
from mkdocs_repoplan.repo.model import Role
from mkdocs_repoplan.system.code.codebase import SourceCode
from mkdocs_repoplan.system.code.reuse import find_each
from mkdocs_repoplan.system.model import Place

_TEST_WORDS = frozenset({"test", "spec", "it", "unit", "integration", "e2e", "cy"})
_FINITE_VERBS = re.compile(
    r"\b(should|must|may|can|cannot|cant|does|doesnt|do|dont|is|isnt|are|has|have|will|wont|never|always"
    r"|(return|raise|throw|fail|reject|require|allow|accept|ignore|keep|preserve|use|prevent|skip|respect"
    r"|override|create|remove|delete|send|set|show|hide|include|exclude|contain|strip|stop|take|get|give"
    r"|close|call|add|update|handle|support|redirect|render|honor|expire|disable|enable|emit|win|leave|hold)s"
    r"|retries|denies|applies|matches|passes|falls|goes|expect\w*)\b"
)
_RULE_WORDS = re.compile(
    r"\b(not(?! found)|never|only|cannot|doesnt|unless|without|when|if|after|before|even|instead|must"
    r"|(reject|require|refuse|prevent|raise|throw|fail|ignore)s|rejected|refused|ignored|once|at most)\b"
)
_VAGUE = re.compile(
    r"\b(works?|correct(ly)?|proper(ly)?|as expected|successfully|be defined|should call|issue|bug|foo)\b"
    r"|\b(can access|should (create|render|produce|init\w*) an?|instance of|injected instance)\b"
)
_NEGATION = re.compile(r"\b((do|does) not|(do|does)n'?t|not|never)\b")
_CONDITION = re.compile(r"(?<=\w) (?:when|if|where) ")
_LEAD_IN = re.compile(
    r"^(tests?|ensures?|verif(y|ies)|checks?|asserts?|make sure|shows?(?= that))( that)? ", re.I
)
_ABOUT_THE_TEST = re.compile(
    r"\b(tests?|we|verify)\b|^(if|whether|case|for) |regression|https?:|#\d|^@", re.I
)
_MIN_WORDS = 4
_MIN_PLAIN_WORDS = 6
"""A shorter sentence with no condition or refusal only says that a feature exists."""
_ASSERTION = re.compile(r"\b(assert|expect|require\.)", re.I)
_MAX_WORDS = 24
_TELLING_WORDS = 8
"""Up to here, a longer name says more."""


class Promise(Struct, frozen=True, array_like=True):
    """What one test states."""

    sentence: str
    """Not masked: it may be shown only if `place` holds no secret."""
    group: str
    """The title of the `describe` around it."""
    place: Place
    weight: int
    """Higher for one that states a rule or a condition."""
    is_documented: bool = False
    """True if the sentence is from the test's doc comment, as its name says nothing."""


class TestedCode(Struct, frozen=True):
    """A subject, with those of its tests that are in one file."""

    id: str
    """A definition or a file. For a route it is the handler."""
    route: str
    """The label of the route that the tests request, if they do."""
    test_path: str
    count: int
    promises: tuple[Promise, ...]


class _Project(Struct, frozen=True):
    """What finding a test's subject needs to know of the whole project."""

    is_library: bool
    words: list[str]
    """Those of its name."""
    sources: dict[str, list[str]]
    """The paths of the source files, by the `_key` of the words of their names."""
    routes: RequestedRoutes


def find_tested_code(inputs: AnalysisInputs) -> list[TestedCode]:
    """Return all that has tests, in the order of the test files."""
    return inputs.cached("promises", list[TestedCode], lambda: _find(inputs))


def _find(inputs: AnalysisInputs) -> list[TestedCode]:
    inventory = inputs.inventory
    sources = defaultdict(list)
    for file in inventory.with_role(Role.SOURCE):
        words, folder = _file_words(file.path), posixpath.basename(posixpath.dirname(file.path))
        for each in dict.fromkeys([words, words | _words(folder)]):
            sources[_key(each)].append(file.path)
    project_words = sorted(_words(" ".join(project_names(inventory))))
    project = _Project(is_library(inputs), project_words, sources, RequestedRoutes(inputs))

    paths = []
    for file in inventory.with_role(Role.TEST, Role.SOURCE):
        may_hold_tests = file.role is Role.TEST or file.language == "rust"
        if may_hold_tests and file.path in inputs.graph.symbols:
            paths.append(file.path)
    of_files = find_each(inputs.reader.shared, "promises", _tested_in, paths, project)
    return [tested for of_file in of_files for tested in of_file]


def _tested_in(code: SourceCode, path: str, project: _Project) -> list[TestedCode]:
    return list(_Subjects(code, project).of_file(path))


class _Subjects:
    def __init__(self, code: SourceCode, project: _Project) -> None:
        self._graph, self._inventory, self._project = code.graph, code.inventory, project
        self._of_product = cache(self._if_of_product)

    def of_file(self, path: str) -> Iterator[TestedCode]:
        is_inline = self._inventory.files[path].role is Role.SOURCE
        lines = unmasked_lines(self._inventory, path)
        tests = titled_tests(self._graph, path, lines)
        if not tests:
            return
        used_in_file = self._used_by([path, *(each.id for each in self._graph.defined_in(path))])
        namesake = path if is_inline else self._namesake(path, used_in_file)
        used_files = {each.path for each in used_in_file if not is_error_like(each)}
        only_file = min(used_files) if len(used_files) == 1 and self._project.is_library else ""
        # A file that is named after the whole project leaves it to each test to name its subject.
        file_words = _file_words(path).difference(self._project.words)

        grouped: dict[tuple[str, str], list[TitledTest]] = defaultdict(list)
        for test in tests:
            body = "\n".join(lines[test.place.start - 1 : test.place.end])
            words = _words(f"{test.group} {test.sentence}")
            # The edges of a test without a name are its file's.
            used = self._used_by([test.id]) if test.id else [s for s in used_in_file if s.name in body]
            routes = self._project.routes.requested_in(body)
            route = _best_route(routes, words | file_words)
            handler = route.own_code if route else ""
            if route and namesake in ("", handler.partition("::")[0]):
                grouped[handler, route.label].append(test)
            elif namesake:
                named = self._named([each for each in used if each.path == namesake], words, file_words)
                grouped[named or namesake, ""].append(test)
            elif (
                subject := self._named(used, file_words or words, words)
                or only_file
                or self._last_run(test, lines)
            ):
                grouped[subject, ""].append(test)
            elif len(routes) == 1:
                grouped[routes[0].own_code, routes[0].label].append(test)
        for (id, label), members in grouped.items():
            name = self._graph.symbols[id].name if id in self._graph.symbols else ""
            promises = [promise for test in members if (promise := _promise(test, name))]
            yield TestedCode(id, label, path, len(members), _without_contradictions(promises))

    def _last_run(self, test: TitledTest, lines: Sequence[str]) -> str:
        """Return the last function of the product that a test uses before its first assertion."""
        if not test.id:
            return ""
        functions = {each.id for each in self._used_by([test.id]) if each.kind is Kind.FUNCTION}
        if not functions or self._tests_a_helper(test):
            return ""
        numbers = range(test.place.start + 1, test.place.end + 1)
        end = next((number for number in numbers if _ASSERTION.search(lines[number - 1])), test.place.end)
        edges = self._graph.outgoing(test.id, Relation.CALLS, Relation.USES)
        run = [(edge.line, edge.target) for edge in edges if edge.target in functions and edge.line <= end]
        return max(run)[1] if run else ""

    def _tests_a_helper(self, test: TitledTest) -> bool:
        """Say whether a test's file is named after other test code that it uses, such as a mock server."""
        words, files = _file_words(test.place.path), self._inventory.files
        for edge in self._graph.outgoing(test.id, Relation.CALLS, Relation.USES):
            path = self._graph.symbols[edge.target].path
            if path != test.place.path and files[path].role is Role.TEST and words <= _words(path):
                return True
        return False

    def _used_by(self, ids: Sequence[str]) -> list[Symbol]:
        """Return the definitions of the product that these symbols of a test call or use."""
        targets = {e.target for id in ids for e in self._graph.outgoing(id, Relation.CALLS, Relation.USES)}
        return list(filter(None, map(self._of_product, sorted(targets))))

    def _if_of_product(self, id: str) -> Symbol | None:
        symbol = self._graph.symbols[id]
        if self._inventory.files[symbol.path].role is not Role.SOURCE:
            return None
        is_definition = symbol.kind not in (Kind.FILE, Kind.FIELD)
        return symbol if is_definition and not is_test_code(self._graph, self._inventory, symbol) else None

    def _namesake(self, path: str, used: Sequence[Symbol]) -> str:
        """Return the source file with a test file's name, if the test uses it or lies where it does."""
        used_paths = {each.path for each in used}
        folder = posixpath.basename(posixpath.dirname(path))
        words = _file_words(path)
        candidates = self._project.sources.get(_key(words), []) if words else []
        in_use = [each for each in candidates if each in used_paths]
        beside = [each for each in candidates if posixpath.dirname(each) == posixpath.dirname(path)]
        mirrored = [each for each in candidates if posixpath.basename(posixpath.dirname(each)) == folder]
        return next((found[0] for found in (beside, in_use, mirrored) if len(found) == 1), "")

    def _named(self, used: Sequence[Symbol], main: frozenset[str], other: frozenset[str]) -> str:
        """Return the definition whose whole name is among these words, and partly among the main ones."""
        best, longest = "", 0
        for symbol in dict.fromkeys([*used, *(outermost(self._graph, each.id) for each in used)]):
            words = _words(symbol.name)
            if len(words) > longest and words & main and words <= main | other and not is_error_like(symbol):
                best, longest = symbol.id, len(words)
        return best


def _best_route(routes: Sequence[RequestedRoute], words: frozenset[str]) -> RequestedRoute | None:
    """Return the route that a test is about. Of several, the others only set it up or look at the result."""
    shared = [len(words & _words(f"{e.name} {e.handler.partition('::')[2]}")) for e in routes]
    most = max(shared, default=0)
    return routes[shared.index(most)] if most and shared.count(most) == 1 else None


def _promise(test: TitledTest, subject: str) -> Promise | None:
    """Return a test's name, or else the first sentence of its doc comment, if that states a behaviour."""
    name = _LEAD_IN.sub("", test.sentence) if " that " in test.sentence else test.sentence
    # A verb in the subject's own name, as in `should_strip_auth`, makes no sentence.
    predicate = name.removeprefix(" ".join(lower_words(subject)) + " ")
    opens_with_verb = not test.id or (predicate != name and bool(_FINITE_VERBS.match(predicate)))
    if weight := _weight(predicate, may_open_with_verb=opens_with_verb):
        return Promise(name, test.group, test.place, weight)
    opening = " ".join(test.doc.partition("\n\n")[0].split()).partition(". ")[0]
    sentence = _LEAD_IN.sub("", opening)
    weight = 0 if _ABOUT_THE_TEST.search(sentence) else _weight(sentence, may_open_with_verb=False)
    return Promise(sentence, "", test.place, weight, is_documented=True) if weight else None


def _weight(sentence: str, *, may_open_with_verb: bool) -> int:
    """Return how much a sentence tells, or 0 if it is none. `it "sends mail"` opens with its verb."""
    text = sentence.lower().replace("'", "")
    words = text.split()
    if not _MIN_WORDS <= len(words) <= _MAX_WORDS or _VAGUE.search(text):
        return 0
    # In a function's name, a last word is more often a noun, and an opening "is" part of another's name.
    inner = " ".join(words[words[0] in ("is", "has") : -1])
    # "Body when it is empty" names a case, and no outcome.
    inner = _CONDITION.split(inner)[0]
    if not (may_open_with_verb and words[0].endswith("s")) and not _FINITE_VERBS.search(inner):
        return 0
    rules = len(_RULE_WORDS.findall(text))
    if not rules and len(words) < _MIN_PLAIN_WORDS:
        return 0
    return min(len(words), _TELLING_WORDS) + 2 * min(rules, 2)


def _without_contradictions(promises: Sequence[Promise]) -> tuple[Promise, ...]:
    """Leave out both of two sentences that differ only by a "not". Their tests differ in what they set up."""
    claims = {}
    for each in promises:
        text, negations = _NEGATION.subn("", each.sentence.lower())
        claims[each] = (each.group, _words(text)), bool(negations)
    stated = set(claims.values())
    return tuple(each for each, (claim, is_denied) in claims.items() if (claim, not is_denied) not in stated)


@lru_cache(maxsize=10_000)
def _words(name: str) -> frozenset[str]:
    return frozenset(map(singular, lower_words(name))) - _TEST_WORDS


def _key(words: frozenset[str]) -> str:
    return " ".join(sorted(words))


def _file_words(path: str) -> frozenset[str]:
    """Return the words of a file's name or, for a file such as `tests.py`, of its folder's."""
    folder, name = posixpath.split(path)
    return _words(posixpath.splitext(name)[0]) - {"index", "init"} or _words(posixpath.basename(folder))
