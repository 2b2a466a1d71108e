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
from functools import lru_cache

from msgspec import Struct

from mkdocs_repoplan.analysis.exports import is_library
from mkdocs_repoplan.analysis.inputs import AnalysisInputs
from mkdocs_repoplan.analysis.requested_routes import RequestedRoutes, handler_id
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
from mkdocs_repoplan.system.model import EntryPoint, Place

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


def find_tested_code(inputs: AnalysisInputs) -> list[TestedCode]:
    """Return all that has tests, in the order of the test files."""
    return inputs.reader.cached("promises", list[TestedCode], lambda: list(_Subjects(inputs).find()))


class _Subjects:
    def __init__(self, inputs: AnalysisInputs) -> None:
        self._inputs, self._graph = inputs, inputs.graph
        self._is_library = is_library(inputs)
        self._project_words = _words(" ".join(project_names(inputs.inventory)))
        self._routes = RequestedRoutes(inputs)
        self._sources: dict[frozenset[str], list[str]] = defaultdict(list)
        for file in inputs.inventory.with_role(Role.SOURCE):
            words, folder = _file_words(file.path), posixpath.basename(posixpath.dirname(file.path))
            for key in {words, words | _words(folder)}:
                self._sources[key].append(file.path)

    def find(self) -> Iterator[TestedCode]:
        for file in self._inputs.inventory.with_role(Role.TEST, Role.SOURCE):
            may_hold_tests = file.role is Role.TEST or file.language == "rust"
            if may_hold_tests and file.path in self._graph.symbols:
                yield from self._of_file(file.path, is_inline=file.role is Role.SOURCE)

    def _of_file(self, path: str, *, is_inline: bool) -> Iterator[TestedCode]:
        lines = unmasked_lines(self._inputs.inventory, path)
        tests = titled_tests(self._graph, path, lines)
        if not tests:
            return
        used_in_file = self._used_by([path, *(each.id for each in self._graph.defined_in(path))])
        namesake = path if is_inline else self._namesake(path, used_in_file)
        used_files = {each.path for each in used_in_file if not is_error_like(each)}
        only_file = min(used_files) if len(used_files) == 1 and self._is_library else ""
        # A file that is named after the whole project leaves it to each test to name its subject.
        file_words = _file_words(path) - self._project_words

        grouped: dict[tuple[str, str], list[TitledTest]] = defaultdict(list)
        for test in tests:
            body = "\n".join(lines[test.place.start - 1 : test.place.end])
            words = _words(f"{test.group} {test.sentence}")
            # The edges of a test without a name are its file's.
            used = self._used_by([test.id]) if test.id else [s for s in used_in_file if s.name in body]
            routes = self._routes.requested_in(body)
            route = _best_route(routes, words | file_words)
            handler = handler_id(route, self._graph) if route else ""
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
                grouped[handler_id(routes[0], self._graph), routes[0].label].append(test)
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
        words, files = _file_words(test.place.path), self._inputs.inventory.files
        for edge in self._graph.outgoing(test.id, Relation.CALLS, Relation.USES):
            path = self._graph.symbols[edge.target].path
            if path != test.place.path and files[path].role is Role.TEST and words <= _words(path):
                return True
        return False

    def _used_by(self, ids: Sequence[str]) -> list[Symbol]:
        """Return the definitions of the product that these symbols of a test call or use."""
        graph, inventory = self._graph, self._inputs.inventory
        targets = {e.target for id in ids for e in graph.outgoing(id, Relation.CALLS, Relation.USES)}
        symbols = (graph.symbols[id] for id in sorted(targets))
        return [
            symbol
            for symbol in symbols
            if inventory.files[symbol.path].role is Role.SOURCE
            and symbol.kind not in (Kind.FILE, Kind.FIELD)
            and not is_test_code(graph, inventory, symbol)
        ]

    def _namesake(self, path: str, used: Sequence[Symbol]) -> str:
        """Return the source file with a test file's name, if the test uses it or lies where it does."""
        used_paths = {each.path for each in used}
        folder = posixpath.basename(posixpath.dirname(path))
        words = _file_words(path)
        candidates = self._sources.get(words, []) if words else []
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


def _best_route(routes: Sequence[EntryPoint], words: frozenset[str]) -> EntryPoint | None:
    """Return the route that a test is about. Of several, the others only set it up or look at the result."""
    shared = [len(words & _words(f"{e.name} {(e.handler or '').partition('::')[2]}")) for e in routes]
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


def _file_words(path: str) -> frozenset[str]:
    """Return the words of a file's name or, for a file such as `tests.py`, of its folder's."""
    folder, name = posixpath.split(path)
    return _words(posixpath.splitext(name)[0]) - {"index", "init"} or _words(posixpath.basename(folder))
