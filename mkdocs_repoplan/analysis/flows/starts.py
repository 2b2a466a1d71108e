"""Says where flows may begin, and which of many entry points or functions are worth telling."""

import difflib
import posixpath
import re
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence

from mkdocs_repoplan.analysis.examples import Example
from mkdocs_repoplan.analysis.flows.model import FlowStart, StartKind
from mkdocs_repoplan.analysis.inputs import AnalysisInputs
from mkdocs_repoplan.analysis.symbols import members_of, short_name
from mkdocs_repoplan.errors import SymbolError
from mkdocs_repoplan.graph.conventions import MAIN_NAMES, is_utility_path
from mkdocs_repoplan.graph.model import Graph, Relation, Symbol
from mkdocs_repoplan.graph.queries import is_constructor
from mkdocs_repoplan.graph.words import lower_words, singular, split_words
from mkdocs_repoplan.languages.kinds import CALLABLES, CLASSES, Kind
from mkdocs_repoplan.repo.model import Role
from mkdocs_repoplan.system.model import Effect, EffectKind, EntryKind, EntryPoint, System

_LEADING_CONCEPTS = 6
_MAX_REACH = 60
"""The functions that are counted when two operations are compared by what they reach."""
_MAX_JOBS = 2
_MIN_JOB_REACH = 4
"""The functions on the ways to a job's effects. One with fewer only tidies up or sends a message."""
_ACCOUNTS = re.compile(r"(?i)/(admin|o?auth|accounts?|users?|log_?in|register|sign_?(up|in)|password)(/|$)")
_PATH_FILLER = re.compile(r"api|v\d*|\d+|new|add|create")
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


# Entry points.


def start_at(entry: EntryPoint) -> FlowStart:
    """Return the start of an entry point's flow."""
    id = entry.handler or entry.handler_class or (entry.body or entry.place).path
    return FlowStart(StartKind.ENTRY_POINT, entry.label, id, entry)


def main_entry_points(entries: Iterable[EntryPoint], limit: int) -> list[EntryPoint]:
    """Return those that tell most: for each of the entities that they are mostly about, its main writer.

    The one that reaches furthest comes only second, as it is often an import and not the daily work.
    """
    entries = [each for each in entries if each.complete and (each.effects or each.kind is EntryKind.COMMAND)]
    # One that only passes the request on to another's handler adds nothing to it.
    handlers = {each.handler for each in entries if each.kind is EntryKind.ROUTE}
    entries = [each for each in entries if not _passes_on(each, handlers)]
    chosen: list[EntryPoint] = []
    for entity in _main_entities(entries):
        writers = [e for e in entries if entity in e.targets(EffectKind.WRITE) and is_about(e, entity)]
        if writers and len(chosen) < limit and not any(each in chosen for each in writers):
            chosen.append(max(writers, key=_prominence))
    by_reach = sorted(entries, key=lambda each: (_doings(each), _prominence(each)), reverse=True)
    if by_reach and not any(_repeats(by_reach[0], each) for each in chosen):
        chosen.insert(1, by_reach[0])
    for entry in by_reach:
        if len(chosen) < limit and not any(_repeats(entry, each) for each in chosen):
            chosen.append(entry)
    return chosen[:limit]


def core_entry_points(entries: Sequence[EntryPoint], limit: int) -> list[EntryPoint]:
    """Return those that show what a whole application is for, the best first.

    They are up to `limit` requests, and among them the work that runs in the background. Most applications
    manage accounts, so that comes last.
    """
    routes = [each for each in entries if each.kind is EntryKind.ROUTE]
    own = [each for each in routes if not _manages_accounts(each)]
    is_storing = any(each.targets(EffectKind.WRITE) for each in routes)
    requests = [*([] if is_storing else _creating_routes(own)[:1]), *main_entry_points(own, limit)]
    first = [*requests[:1], *_fuller_way(requests[0], own)] if requests else []
    served = [each for each in entries if each.kind is not EntryKind.COMMAND]
    ranked = [*first, *_background_work(entries), *requests[1:], *main_entry_points(served, limit)]
    by_handler: dict[object, EntryPoint] = {}
    for entry in ranked:
        by_handler.setdefault((entry.handler, entry.handler_class, entry.body), entry)
    return list(by_handler.values())


def _creating_routes(routes: Sequence[EntryPoint]) -> list[EntryPoint]:
    """Return the POSTs, first the one that adds to what most paths are about. That takes no known write."""

    def nouns(entry: EntryPoint) -> set[str]:
        words = lower_words(re.sub(r"\{.*?}", "", entry.name))
        return {singular(word) for word in words if not _PATH_FILLER.fullmatch(word)}

    counts = Counter(noun for each in routes for noun in nouns(each))

    def centrality(entry: EntryPoint) -> tuple[int, int]:
        return min(map(counts.__getitem__, nouns(entry)), default=0), -len(entry.name)

    posts = [each for each in routes if each.method == "POST" and each.complete]
    return sorted(posts, key=centrality, reverse=True)


def _manages_accounts(entry: EntryPoint) -> bool:
    written = [entity_words(each) for each in entry.targets(EffectKind.WRITE)]
    is_only_user = len(written) == 1 and [word.lower() for word in written[0]] == ["user"]
    return is_only_user or bool(_ACCOUNTS.search(entry.name))


def _fuller_way(main: EntryPoint, routes: Sequence[EntryPoint]) -> list[EntryPoint]:
    """Return a request below the main one that also calls another service, such as an import from a URL."""
    below = [each for each in routes if each.method == main.method and each.name.startswith(main.name)]
    written = set(main.targets(EffectKind.WRITE))
    fuller = [
        each for each in below if _asks_service(each) and written <= set(each.targets(EffectKind.WRITE))
    ]
    if _asks_service(main) or not fuller:
        return []
    return [min(fuller, key=lambda each: (each.name.count("{"), len(each.name)))]


def _asks_service(entry: EntryPoint) -> bool:
    return any(each.kind is EffectKind.HTTP for each in entry.effects)


def _background_work(entries: Sequence[EntryPoint]) -> list[EntryPoint]:
    """Return the jobs that do most or, where a schedule sets them off through other jobs, that schedule."""
    jobs = [each for each in entries if each.kind is EntryKind.JOB]
    busy = [each for each in jobs if _changes(each) and _reach(each) >= _MIN_JOB_REACH]
    chosen: list[EntryPoint] = []
    for job in sorted(busy, key=_reach, reverse=True)[:_MAX_JOBS]:
        origin = _scheduled_origin(job, jobs)
        chosen.append(job if origin in chosen else origin)
    return chosen


def _scheduled_origin(job: EntryPoint, jobs: Sequence[EntryPoint]) -> EntryPoint:
    reached = [job]
    for each in reached:
        if each.schedule:
            return each
        reached += [j for j in jobs if each.name in j.targets(EffectKind.QUEUE) and j not in reached]
    return job


def _main_entities(entries: Iterable[EntryPoint]) -> list[str]:
    """Return the entities, first those that most entry points write or are named after."""
    standing: Counter[str] = Counter()
    for entry in entries:
        standing.update(entry.targets(EffectKind.WRITE))
        standing.update(name for name in {each.target for each in entry.effects} if is_about(entry, name))
    return sorted(standing, key=lambda name: (-standing[name], name))


def _passes_on(entry: EntryPoint, handlers: Container[str | None]) -> bool:
    changes = _changes(entry)
    return bool(changes) and all(any(call.name in handlers for call in each.chain) for each in changes)


def is_about(entry: EntryPoint, entity: str) -> bool:
    """Say whether an entry point's name ends in that of an entity: `POST /bookmarks/new` for `Bookmark`."""
    parts = [part for part in entry.name.split("/") if part and "{" not in part][-2:]
    last_word = entity_words(entity)[-1:]
    words = (word.lower() for part in parts for word in split_words(part))
    return any(word.startswith(each.lower().rstrip("sy")) for word in words for each in last_word)


def entity_words(entity: str) -> list[str]:
    """Return the words of an entity's name, without one that only marks it as an entity."""
    return [word for word in split_words(entity) if word.lower() not in ("model", "entity")]


def _prominence(entry: EntryPoint) -> tuple[bool, bool, int, int, int]:
    """A request that creates something comes first, and of those the one with the plainest path."""
    is_creating = entry.method in ("POST", "ANY")
    return entry.kind is EntryKind.ROUTE, is_creating, -entry.name.count("{"), -_depth(entry), _reach(entry)


def _depth(entry: EntryPoint) -> int:
    return len([part for part in entry.name.split("/") if part not in ("", "api", "new", "create")])


def _reach(entry: EntryPoint) -> int:
    """Count the functions on the ways to its effects. Deleting an account writes much, but reaches little."""
    return len({call.name for each in _changes(entry) or entry.effects for call in each.chain})


def _doings(entry: EntryPoint) -> tuple[bool, bool, bool, int]:
    return bool(_changes(entry)), entry.kind is not EntryKind.COMMAND, entry.method != "DELETE", _reach(entry)


def _repeats(entry: EntryPoint, other: EntryPoint) -> bool:
    ours, theirs = ({(e.kind, e.target) for e in _changes(each) or each.effects} for each in (entry, other))
    return (entry.handler, entry.body) == (other.handler, other.body) or (bool(ours) and ours <= theirs)


def _changes(entry: EntryPoint) -> list[Effect]:
    return [each for each in entry.effects if each.kind is not EffectKind.READ]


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
        stem, name = module.strip().replace(".", "/"), name.split()[0]
        files = [*graph.matching(f"{stem}.py"), *graph.matching(f"{stem}/__init__.py")]
    else:
        files, name = graph.matching(posixpath.normpath(posixpath.join(folder, target))), "main"
    for file in files[:1]:
        return graph.symbols.get(graph.exports.get(file.path, {}).get(name, f"{file.path}::{name}"))
    return None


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
    stem = module.replace(".", "/")
    files = [*graph.matching(f"{stem}.py"), *graph.matching(f"{stem}/__init__.py")] if module else []
    ids = (graph.exports.get(file.path, {}).get(name, f"{file.path}::{name}") for file in files)
    return [graph.symbols[id] for id in ids if id in graph.symbols]


def _plain(label: str) -> str:
    return " ".join(label.lower().split()).rstrip("/") or label


def _other_names(entry: EntryPoint, wanted: str) -> list[str]:
    """A route is also known by its bare path and, if it takes any method, with the one that was typed."""
    names = (
        [entry.name, f"{wanted.partition(' ')[0]} {entry.name}"] if entry.method == "ANY" else [entry.name]
    )
    return [_plain(name) for name in names]
