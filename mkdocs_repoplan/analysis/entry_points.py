"""Finds the entry points: the places where a person or outside code starts the program.

There are five kinds: a web server's handler, a program's `main`, a call in the first example, the handler of
a route or command, and the public API. Each gets odds of leading to the main work, and the tracer
follows the likeliest.
"""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from mkdocs_repoplan.analysis.examples import Example, scripts_run_by
from mkdocs_repoplan.analysis.inputs import AnalysisInputs
from mkdocs_repoplan.analysis.symbols import members_of, short_name
from mkdocs_repoplan.graph.conventions import MAIN_NAMES, is_utility_path
from mkdocs_repoplan.graph.model import Graph, Symbol
from mkdocs_repoplan.graph.queries import is_constructor
from mkdocs_repoplan.languages.kinds import CALLABLES, CLASSES, Kind
from mkdocs_repoplan.repo.model import Role
from mkdocs_repoplan.system.model import EntryKind

_LEADING_CONCEPTS = 10
_ASIDE = re.compile(r"bench|example|sample|demo|fuzz|build\.rs", re.IGNORECASE)
_SERVED = re.compile(
    r"__call__\(.*(\benviron\b.*\bstart_response\b|\bscope\b.*\breceive\b)"  # WSGI and ASGI
    r"|\bServeHTTP\(|\bcall!?\(env\)|\bfn call\(.*\bRequest\b"  # Go, Rack and Tower
    r"|[hH]andler? ?\(req, res\b|\bfetch\b.*\(\s*request: Request\b.*\benv\b"  # Node and workers
)
_FRONT = re.compile(r"Server|App|Rout|Engine|Mux|SGI")
"""Middleware is called in the same way as the application, but is seldom named like it."""
_PLAIN_NAME = re.compile(r"(?!_)\w*[^\W_]!?|__call__|__invoke")
_SERVING_NAME = re.compile(r"__call__|ServeHTTP|call!?|fetch|\w*[hH]andler?")


class StartKind(StrEnum):
    """What makes a symbol an entry point."""

    SERVER = "server"
    """A web server calls it for each request."""
    PROGRAM = "program"
    """A manifest installs it as a command."""
    SCRIPT = "script"
    """The README runs it."""
    MAIN = "main"
    EXAMPLE = "example"
    """The first example calls it."""
    ROUTE = "route"
    COMMAND = "command"
    """It handles a command that the code declares."""
    API = "api"


@dataclass(frozen=True, slots=True)
class FlowStart:
    """A place where outside code or a person starts the program."""

    symbol: Symbol
    kind: StartKind
    name: str
    """The command, route, path or function, as users know it. A server's handler has none."""
    odds: float
    """How likely an entry of this sort is to lead to the main operation. 1 is any public function."""

    @property
    def is_command(self) -> bool:
        """Whether a user types its name to get here."""
        return self.kind in (StartKind.PROGRAM, StartKind.COMMAND)

    @property
    def is_api(self) -> bool:
        """Whether it is one of many functions that a user may call, so that its name must speak for it."""
        return self.kind in (StartKind.EXAMPLE, StartKind.API)

    def looks_like(self, other: "FlowStart") -> bool:
        """Say whether a reader would take two entry points for the same one."""
        are_commands = self.is_command and other.is_command
        are_calls = self.is_api and other.is_api
        return self.name == other.name and (self.kind is other.kind or are_commands or are_calls)


def find_entry_points(inputs: AnalysisInputs, example: Example | None) -> list[list[FlowStart]]:
    """Return the entry points of each kind. One that is of several kinds counts as the most telling."""
    kinds = [
        list(_served(inputs)),
        list(_programs(inputs, example)),
        list(_in_example(inputs, example)),
        list(_handlers(inputs)),
        list(_offered(inputs, example)),
    ]
    first = {entry.symbol.id: entry for kind in reversed(kinds) for entry in reversed(kind)}
    return [[entry for entry in kind if first[entry.symbol.id] is entry] for kind in kinds]


def _served(inputs: AnalysisInputs) -> Iterator[FlowStart]:
    graph = inputs.graph
    for path in (file.path for file in inputs.inventory.with_role(Role.SOURCE)):
        for symbol in graph.defined_in(path):
            is_served = _SERVING_NAME.fullmatch(symbol.name) and _SERVED.search(symbol.signature)
            if is_served and not is_utility_path(path):
                odds = 5 if _FRONT.search(symbol.qualname) else 3
                yield FlowStart(symbol, StartKind.SERVER, "", odds)


def _programs(inputs: AnalysisInputs, example: Example | None) -> Iterator[FlowStart]:
    graph, scores = inputs.graph, inputs.importance.scores
    # Where the first example is code, a program is only a tool beside the library.
    odds = 0.5 if example and example.symbols else 1.5
    for manifest in inputs.inventory.manifests:
        for program in manifest.programs:
            if symbol := _program(graph, posixpath.dirname(manifest.path), program.value):
                typed = 2 if _typed_at(program.name, inputs) else 1
                yield FlowStart(symbol, StartKind.PROGRAM, program.name, odds * typed)
    for path in scripts_run_by(_readme(inputs), inputs.inventory):
        if script := graph.symbols.get(path):
            yield FlowStart(script, StartKind.SCRIPT, path, 2)
    for main in (graph.symbols[id] for id in scores if id.endswith(MAIN_NAMES)):
        if main.name in MAIN_NAMES and not (_ASIDE.search(main.path) or is_utility_path(main.path)):
            yield FlowStart(main, StartKind.MAIN, main.path, odds)


def _program(graph: Graph, folder: str, target: str) -> Symbol | None:
    """Return what a manifest's `package.module:function` or path names."""
    module, _, name = target.partition(":")
    if name:
        stem, name = module.strip().replace(".", "/"), name.split()[0]
        files = [*graph.matching(f"{stem}.py"), *graph.matching(f"{stem}/__init__.py")]
    else:
        files, name = graph.matching(posixpath.normpath(posixpath.join(folder, target))), "main"
    for file in files[:1]:
        id = graph.exports.get(file.path, {}).get(name, f"{file.path}::{name}")
        return graph.symbols.get(id, file)
    return None


def _in_example(inputs: AnalysisInputs, example: Example | None) -> Iterator[FlowStart]:
    for symbol in example.symbols if example else ():
        if symbol.kind in CALLABLES and symbol.id in inputs.importance.scores:
            yield _call(inputs.graph, symbol, StartKind.EXAMPLE, 1.5)


def _handlers(inputs: AnalysisInputs) -> Iterator[FlowStart]:
    for declared, kind in (EntryKind.ROUTE, StartKind.ROUTE), (EntryKind.COMMAND, StartKind.COMMAND):
        for entry in inputs.system.of_kind(declared):
            if entry.complete and entry.handler and entry.handler in inputs.importance.scores:
                odds = 0.8 + (2 * _typed_at(entry.label, inputs) if kind is StartKind.COMMAND else 0)
                yield FlowStart(inputs.graph.symbols[entry.handler], kind, entry.label, odds)


def _offered(inputs: AnalysisInputs, example: Example | None) -> Iterator[FlowStart]:
    # The example may call a method on an object whose class it never names.
    called = set(re.findall(r"(?:\.|->)(\w+)\(", example.snippet.code)) if example else set()
    for concept in filter(lambda concept: concept.public, inputs.importance.concepts[:_LEADING_CONCEPTS]):
        for symbol in members_of(inputs.graph, concept).values() if concept.kind in CLASSES else [concept]:
            is_plain = _PLAIN_NAME.fullmatch(symbol.name) and not is_constructor(inputs.graph, symbol)
            if symbol.public and symbol.kind in (Kind.FUNCTION, Kind.METHOD) and is_plain:
                yield _call(inputs.graph, symbol, StartKind.API, 1.5 if symbol.name in called else 1)


def _call(graph: Graph, symbol: Symbol, kind: StartKind, odds: float) -> FlowStart:
    return FlowStart(symbol, kind, short_name(graph, symbol), odds)


def _readme(inputs: AnalysisInputs) -> str:
    return inputs.inventory.text(inputs.readme.path) if inputs.readme else ""


def _typed_at(command: str, inputs: AnalysisInputs) -> float:
    """Return 1 for a command that the README types at once, less for a later one, and 0 for any other."""
    text = _readme(inputs)
    typed = (
        re.search(rf"(?m)^[ $>]*([a-z][\w/-]* ){{0,2}}{re.escape(command)}(?!\S)", text) if command else None
    )
    return 1 / (1 + text.count("```", 0, typed.start()) // 2) ** 0.5 if typed else 0
