"""Says where flows may begin, and which of a library's functions are worth telling."""

import difflib
import posixpath
import re
from collections.abc import Iterable, Iterator

from mkdocs_repoplan.analysis.examples import Example
from mkdocs_repoplan.analysis.flows.model import FlowStart, StartKind
from mkdocs_repoplan.analysis.inputs import AnalysisInputs
from mkdocs_repoplan.analysis.symbols import members_of, short_name
from mkdocs_repoplan.errors import SymbolError
from mkdocs_repoplan.graph.conventions import MAIN_NAMES, is_utility_path
from mkdocs_repoplan.graph.model import Graph, Relation, Symbol
from mkdocs_repoplan.graph.queries import is_constructor
from mkdocs_repoplan.languages.kinds import CALLABLES, CLASSES, Kind
from mkdocs_repoplan.repo.model import Role
from mkdocs_repoplan.system.model import EntryKind, EntryPoint, System

_LEADING_CONCEPTS = 6
_MAX_REACH = 60
"""The functions that are counted when two operations are compared by what they reach."""
_CALL_METHODS = ("__call__", "__invoke")
_SERVING_NAMES = ("__call__", "ServeHTTP", "call", "call!")
_SERVED = re.compile(
    r"__call__\(.*(\benviron\b.*\bstart_response\b|\bscope\b.*\breceive\b)"  # WSGI and ASGI
    r"|\bServeHTTP\(|\bcall!?\(env\)"  # Go and Rack
)
_PROGRAM_FILE = re.compile(r"(?i)^[^/]*$|(main|app|application|server|index|program)_*\.\w+$")
_ASIDE = re.compile(r"bench|example|sample|demo|fuzz|scripts?/|tools?/|build\.rs", re.IGNORECASE)


def is_application(system: System) -> bool:
    """Say whether a repository's work starts at its own routes and jobs, and not at its users' calls."""
    return any(entry.effects for entry in system.entry_points if entry.kind is not EntryKind.COMMAND)


def start_at(entry: EntryPoint) -> FlowStart:
    """Return the start of an entry point's flow."""
    id = entry.handler or entry.handler_class or (entry.body or entry.place).path
    return FlowStart(StartKind.ENTRY_POINT, entry.label, id, entry)


# Programs and libraries.


def program_starts(inputs: AnalysisInputs) -> list[FlowStart]:
    """Return the functions that a deployment file or a manifest starts or, without any, each `main`."""
    return list(_declared_programs(inputs)) or list(_main_functions(inputs))


def _declared_programs(inputs: AnalysisInputs) -> Iterator[FlowStart]:
    graph = inputs.graph
    for process in inputs.system.processes:
        if (symbol := graph.symbols.get(process.starts or "")) and symbol.kind in CALLABLES:
            yield FlowStart(StartKind.PROGRAM, process.name, symbol.id)
    for manifest in inputs.inventory.manifests:
        for program in manifest.programs:
            if symbol := _program(graph, posixpath.dirname(manifest.path), program.value):
                yield FlowStart(StartKind.PROGRAM, program.name, symbol.id)


def _main_functions(inputs: AnalysisInputs) -> Iterator[FlowStart]:
    """In an application, the `main` of most files seeds a database or does some other task."""
    has_routes = is_application(inputs.system)
    for main in (inputs.graph.symbols[id] for id in inputs.importance.scores if id.endswith(MAIN_NAMES)):
        is_static = main.kind is Kind.FUNCTION or "static" in main.signature
        is_aside = _ASIDE.search(main.path) or is_utility_path(main.path)
        is_aside = is_aside or (has_routes and not _PROGRAM_FILE.search(main.path))
        if main.name in MAIN_NAMES and is_static and not is_aside:
            yield FlowStart(StartKind.PROGRAM, main.path, main.id)


def _program(graph: Graph, folder: str, target: str) -> Symbol | None:
    """Return the function that a manifest's `package.module:function` or path names."""
    module, _, name = target.partition(":")
    if name.strip():
        files, name = _python_modules(graph, module.strip()), name.split()[0]
    else:
        files, name = graph.matching(posixpath.normpath(posixpath.join(folder, target))), "main"
    return _exported(graph, files[0].path, name) if files else None


def _python_modules(graph: Graph, dotted_name: str) -> list[Symbol]:
    """Return the files that `package.module` may mean."""
    stem = dotted_name.replace(".", "/")
    return [*graph.matching(f"{stem}.py"), *graph.matching(f"{stem}/__init__.py")]


def _exported(graph: Graph, path: str, name: str) -> Symbol | None:
    """Return the definition that a file passes on, or has itself, under a name."""
    return graph.symbols.get(graph.exports.get(path, {}).get(name, f"{path}::{name}"))


def example_starts(inputs: AnalysisInputs, example: Example) -> Iterator[FlowStart]:
    """Yield what the first example calls, and the objects that it makes for others to call.

    A decorator such as `@command` only sets things up. The work starts when what it made is called.
    """
    graph, code = inputs.graph, example.snippet.code
    for symbol in example.symbols:
        is_decorator = re.search(rf"@[\w.]*\b{re.escape(symbol.name)}\b", code)
        if symbol.kind in CALLABLES and not is_decorator:
            written = re.search(rf"(?<![\w.])\w+\.{re.escape(symbol.name)}(?=\()", code)
            name = written[0] if written and symbol.kind is Kind.FUNCTION else short_name(graph, symbol)
            yield FlowStart(StartKind.EXAMPLE, name, symbol.id)
            continue
        used = (graph.symbols[edge.target] for edge in graph.outgoing(symbol.id, Relation.USES))
        returned = [each for each in used if each.name in re.findall(r"\w+", symbol.signature)]
        for cls in [symbol] if symbol.kind in CLASSES else returned:
            members = members_of(graph, cls) if cls.kind in CLASSES else {}
            for method in (members[name] for name in _CALL_METHODS if name in members):
                kind = StartKind.SERVER if _SERVED.search(method.signature) else StartKind.CALLABLE
                yield FlowStart(kind, cls.name, method.id, receiver=cls.id)


def server_starts(inputs: AnalysisInputs) -> Iterator[FlowStart]:
    """Yield the methods that a web server calls for each request, the most important class's first."""
    graph, scores = inputs.graph, inputs.importance.scores
    methods = (graph.symbols[id] for id in scores if id.endswith(_SERVING_NAMES))
    served = [each for each in methods if each.name in _SERVING_NAMES and _SERVED.search(each.signature)]
    # An asynchronous twin does the same, through more wrappers.
    served = [each for each in served if not each.signature.startswith("async")] or served
    for method in sorted(served, key=lambda each: -scores.get(each.parent or "", 0)):
        if not is_utility_path(method.path):
            yield FlowStart(StartKind.SERVER, short_name(graph, method), method.id, receiver=method.parent)


def concept_starts(inputs: AnalysisInputs, limit: int) -> list[FlowStart]:
    """Return the main operations of the most central classes and functions."""
    concepts = inputs.importance.concepts[:_LEADING_CONCEPTS]
    members = [member for concept in concepts for member in inputs.graph.members(concept.id)]
    return operation_starts(inputs, [*concepts, *members], limit)


def operation_starts(inputs: AnalysisInputs, symbols: Iterable[Symbol], limit: int) -> list[FlowStart]:
    """Return those of some definitions that are public operations, first those that matter and reach far."""
    graph, scores = inputs.graph, inputs.importance.scores
    operations = [each for each in symbols if each.id in scores and _is_operation(inputs, each)]
    likeliest = inputs.importance.ranked(operations)[: 10 * limit]
    ranked = sorted(likeliest, key=lambda each: -scores[each.id] * _functions_reached(inputs, each.id))
    return [FlowStart(StartKind.FUNCTION, short_name(graph, each), each.id) for each in ranked[:limit]]


def _is_operation(inputs: AnalysisInputs, symbol: Symbol) -> bool:
    graph = inputs.graph
    holder = graph.symbols[symbol.parent or symbol.path]
    return (
        symbol.kind in (Kind.FUNCTION, Kind.METHOD)
        and symbol.public
        and holder.public
        and holder.kind not in CALLABLES
        and (symbol.name[0] != "_" or symbol.name in _CALL_METHODS)
        and inputs.inventory.files[symbol.path].role is Role.SOURCE
        and not is_constructor(graph, symbol)
        and symbol.name not in ("new", "default")
        and bool(graph.outgoing(_implementation(inputs, symbol.id), Relation.CALLS))
    )


def _implementation(inputs: AnalysisInputs, id: str) -> str:
    """Return a method's only override if it calls nothing itself, as in an interface. Otherwise return it."""
    graph = inputs.graph
    overrides = [
        e.source for e in graph.incoming(id, Relation.OVERRIDES) if e.source in inputs.importance.scores
    ]
    return overrides[0] if len(overrides) == 1 and not graph.outgoing(id, Relation.CALLS) else id


def _functions_reached(inputs: AnalysisInputs, id: str) -> int:
    graph, id = inputs.graph, _implementation(inputs, id)
    reached, seen = [id], {id}
    for each in reached:
        for edge in graph.outgoing(each, Relation.CALLS) if len(reached) < _MAX_REACH else ():
            if edge.target not in seen:
                seen.add(edge.target)
                reached.append(edge.target)
    return min(len(reached), _MAX_REACH)


# What a user types.


def start_named(typed: str, inputs: AnalysisInputs) -> FlowStart:
    """Return the entry point or function that a user means, or raise with the nearest names."""
    entries = inputs.system.entry_points
    wanted = _plain(typed)
    found = [each for each in entries if _plain(each.label) == wanted]
    found = found or [each for each in entries if wanted in _other_names(each, wanted)]
    labels = list(dict.fromkeys(each.label for each in found))
    if len(labels) == 1:
        return start_at(found[0])
    if labels:
        raise SymbolError(
            f"{typed!r} fits {len(labels)} entry points: {', '.join(labels)}. Give one in full."
        )
    graph = inputs.graph
    symbols = _symbols_named(graph, typed)
    near = difflib.get_close_matches(typed, dict.fromkeys(each.label for each in entries), n=5)
    if not symbols and (near or " " in typed.strip() or typed.startswith("/")):
        hint = f"Did you mean {', '.join(near)}?" if near else "`repoplan system` lists them all."
        raise SymbolError(f"No entry point or symbol is called {typed!r}. {hint}")
    symbol = symbols[0] if len(symbols) == 1 else graph.find(typed)
    return FlowStart(StartKind.FUNCTION, short_name(graph, symbol), symbol.id)


def _symbols_named(graph: Graph, typed: str) -> list[Symbol]:
    """`requests.get` is the `get` that the package `requests` has or passes on."""
    if found := graph.matching(typed):
        return found
    module, _, name = typed.rpartition(".")
    files = _python_modules(graph, module) if module else []
    return [symbol for file in files if (symbol := _exported(graph, file.path, name))]


def _plain(label: str) -> str:
    return " ".join(label.lower().split()).rstrip("/") or label


def _other_names(entry: EntryPoint, wanted: str) -> list[str]:
    """A route is also known by its bare path and, if it takes any method, with the one that was typed."""
    names = (
        [entry.name, f"{wanted.partition(' ')[0]} {entry.name}"] if entry.method == "ANY" else [entry.name]
    )
    return [_plain(name) for name in names]
