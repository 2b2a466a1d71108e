"""Builds the graph, parsing only changed files and resolving only what they can affect.

A build has three steps: parse each file into facts, link each file's references into edges, and assemble
those into a `Graph`. A `Snapshot` keeps the results of the first two, and the next build reuses them:

- A file's facts depend on its content alone, so they are kept under its digest.
- A file's links depend on other files, but only through the names that were looked up for it, which the
  resolver records. For each edited file, the declarations before and after are compared name by name. A file
  is linked again if it was edited, or if it looked up a name whose meaning changed. Declarations hold no
  lines and no bodies, so most edits link only the edited file.
- Imports are resolved by the *layout*: which files exist, their packages, and settings such as
  `tsconfig.json`. If what a language reads of it changes, all files of that language are linked again.

The result always equals that of a clean build. tests/graph/test_incremental.py checks that with random edits.
"""

import contextlib
import fnmatch
import functools
import gc
import sys
from collections.abc import Iterator, Mapping

from mkdocs_repoplan.cache import Cache, Memo, packed_digest
from mkdocs_repoplan.graph import store, workers
from mkdocs_repoplan.graph.assembly import assemble
from mkdocs_repoplan.graph.model import Graph
from mkdocs_repoplan.graph.resolution.answers import name_set
from mkdocs_repoplan.graph.resolution.index import Index
from mkdocs_repoplan.graph.resolution.linker import FileLinks, link
from mkdocs_repoplan.graph.resolution.resolver import Resolver
from mkdocs_repoplan.graph.resolution.structural import implementations
from mkdocs_repoplan.graph.store import PackedFacts, Snapshot
from mkdocs_repoplan.languages.expressions import last_name
from mkdocs_repoplan.languages.facts import WILDCARD, Facts, Interface, Outline
from mkdocs_repoplan.languages.kinds import CLASSES, Kind
from mkdocs_repoplan.languages.language import ExtractionError, language_named
from mkdocs_repoplan.repo.model import File, Inventory, Role

_PARALLEL_LINK_FACTOR = 8
"""Linking is quicker than parsing, so it takes this much more source before workers pay."""
_FRAMES_PER_REEXPORT = 10
"""A name is followed through imports by recursion, and may pass through every file."""
_DEEP_RECURSION = 20_000


def build_graph(inventory: Inventory, cache: Cache, *, call_sites: bool = True) -> Graph:
    """Return the graph of a repository's code, and cache what was learned.

    The graph needs no `call_sites`, but the system model does, and they are cheapest to record while a file
    is parsed anyway. A later build that wants them parses again the files that were read without.
    """
    with bulk_work():
        # A server reads and writes the cache for its first build only.
        kept: list[Snapshot] = cache.memo.get(Snapshot, list)
        if kept:
            graph, snapshot = update_graph(inventory, kept[0], call_sites=call_sites)
        else:
            stored = store.StoredSnapshot(cache)
            graph, snapshot = update_graph(inventory, stored.snapshot, call_sites=call_sites)
            stored.replace(snapshot)
            cache.save_file_values()
        kept[:] = [snapshot]
    return graph


def update_graph(
    inventory: Inventory, earlier: Snapshot, *, call_sites: bool = True
) -> tuple[Graph, Snapshot]:
    """Return the graph, reusing what still holds of an earlier snapshot, and the new snapshot."""
    files = [file for file in inventory.files.values() if language_named(file.language) and _is_read(file)]
    parsed = update_facts(inventory, files, earlier, call_sites=call_sites)
    keys, facts = parsed.keys, parsed.facts
    memo = inventory.cache.memo
    outlines = {path: memo.call(PackedFacts.outline, facts[key]) for path, key in keys.items()}
    layouts = layout_digests(inventory, outlines)

    settled = {name for name, layout in layouts.items() if earlier.layouts.get(name) == layout}
    comparable = {file.path: keys[file.path] for file in files if file.language in settled}
    kept = _kept_links(earlier, comparable, facts, memo)
    packed = {path: earlier.links[path] for path in kept}
    links = dict(kept)
    implicit = earlier.implicit if layouts == earlier.layouts else []
    if stale := [path for path in keys if path not in kept]:
        index = Index(inventory, outlines, lambda path: facts[keys[path]].interface())
        resolver = Resolver(index)
        work = functools.partial(_link, resolver, {path: facts[keys[path]] for path in stale})
        stale_bytes = sum(inventory.files[path].size for path in stale)
        heavy = workers.can_share_memory() and stale_bytes > _PARALLEL_LINK_FACTOR * workers.PARALLEL_BYTES
        with _recursion_limit(sys.getrecursionlimit() + _FRAMES_PER_REEXPORT * len(keys)):
            packed.update(
                zip(stale, workers.each(work, stale, "Resolving", inventory.cache, heavy=heavy), strict=True)
            )
            links.update((path, memo.call(store.unpack_links, packed[path])) for path in stale)
            if layouts != earlier.layouts or any(index.units[path].language.structural for path in stale):
                implicit = list(implementations(resolver, links))
    snapshot = Snapshot(layouts, keys, facts, packed, implicit)
    return assemble(inventory, snapshot), snapshot


def update_facts(
    inventory: Inventory, files: list[File], earlier: Snapshot, *, call_sites: bool = True
) -> Snapshot:
    """Return a snapshot with only the facts of some files, parsing those that an earlier one lacks."""
    keys: dict[str, str] = {}
    new: dict[str, File] = {}
    for file in files:
        key = _facts_key(file, _is_lowered(file))
        if not call_sites and key not in earlier.facts:
            key = _facts_key(file, lowered=False)
        keys[file.path] = key
        if key not in earlier.facts:
            new[key] = file
    heavy = sum(file.size for file in new.values()) > workers.PARALLEL_BYTES and len(new) > 1
    work = functools.partial(_parse, inventory, call_sites)
    parsed = workers.each(work, list(new.values()), "Parsing", inventory.cache, heavy=heavy)
    known = earlier.facts | dict(zip(new, parsed, strict=True))
    return Snapshot(keys=keys, facts={key: known[key] for key in keys.values()})


def _facts_key(file: File, lowered: bool) -> str:
    return f"{file.language} {lowered} {file.digest}"


def _is_read(file: File) -> bool:
    """Say whether a file is parsed. Generated code is, as the rest calls it; vendored code is not."""
    return file.role is not Role.VENDORED


def _is_lowered(file: File) -> bool:
    """Say whether a file's call sites are recorded.

    Tests and examples are no part of the system, and a bundle in `dist/` only repeats it.
    """
    is_bundle = file.role is Role.GENERATED and "/dist/" in f"/{file.path}"
    return file.role not in (Role.TEST, Role.EXAMPLE) and not is_bundle


def current_facts(cache: Cache) -> dict[str, PackedFacts]:
    """Return the facts of each parsed file by its path, from the graph that was last built with `cache`."""
    (snapshot,) = cache.memo.get(Snapshot, list[Snapshot])
    return {path: snapshot.facts[key] for path, key in snapshot.keys.items()}


@contextlib.contextmanager
def bulk_work() -> Iterator[None]:
    """Turn the cycle collector off, and allow deep recursion.

    A graph is millions of small objects that last, so collecting would cost more than the work itself.
    """
    collecting = gc.isenabled()
    gc.disable()
    try:
        with _recursion_limit(_DEEP_RECURSION):
            yield
    finally:
        if collecting:
            # This counts the new objects as old without a look at each of them.
            gc.freeze()
            gc.unfreeze()
            gc.enable()


@contextlib.contextmanager
def _recursion_limit(at_least: int) -> Iterator[None]:
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(max(limit, at_least))
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)


def _parse(inventory: Inventory, call_sites: bool, file: File) -> PackedFacts:
    """Return a file's facts. If it cannot be parsed, they hold only the reason."""
    from mkdocs_repoplan.languages.parser import read_facts

    language = language_named(file.language)
    try:
        with _recursion_limit(_DEEP_RECURSION):  # A worker that was not forked has the default.
            text = inventory.text(file.path)
            lower = call_sites and _is_lowered(file)
            facts = read_facts(text, language, lower=lower) if language else Facts(Outline())
    except ExtractionError as error:
        facts = Facts(Outline(unparsed=str(error)))
    except (AttributeError, LookupError, TypeError, ValueError, RecursionError) as error:
        # A tree that the parser patched around an error can have any shape. It costs only its own file.
        facts = Facts(Outline(unparsed=f"unexpected syntax ({type(error).__name__}: {error})"))
    return store.pack(facts)


def _link(resolver: Resolver, facts: Mapping[str, PackedFacts], path: str) -> bytes:
    """Return a file's links, encoded, which is how they leave a worker and are cached."""
    return store.pack_links(link(resolver, resolver.index.units[path], facts[path].references()))


def layout_digests(inventory: Inventory, outlines: Mapping[str, Outline]) -> dict[str, str]:
    """Return by language a digest of all that its import rules read: paths, roles, packages and settings."""
    used = {inventory.files[path].language for path in outlines}
    languages = {name: language for name in used if (language := language_named(name))}
    patterns = {pattern for language in languages.values() for pattern in language.settings}
    names = {path: path.rpartition("/")[2] for path in inventory.files}
    distinct = set(names.values())
    settings = {name for pattern in patterns for name in fnmatch.filter(distinct, pattern)}
    described = []
    for path, file in inventory.files.items():
        if path in outlines:
            described.append((path, file.role, file.language, outlines[path].package))
        elif names[path] in settings:
            described.append((path, file.role, file.language, file.digest))
        elif file.role is not Role.DOC:
            described.append((path, file.role, file.language, ""))
    digests = {}
    for name, language in sorted(languages.items()):
        family = {other for other in languages if languages[other].family == language.family}
        read = [each for each in described if each[0].endswith(language.layout_suffixes) or each[2] in family]
        digests[name] = packed_digest(read).hex()
    return digests


def _kept_links(
    earlier: Snapshot, keys: Mapping[str, str], facts: Mapping[str, PackedFacts], memo: Memo
) -> dict[str, FileLinks]:
    """Return the links of the unchanged files that looked up no name whose meaning may have changed."""
    edited = {
        path
        for path, key in keys.items()
        if earlier.keys[path] != key and not facts[key].links_like(earlier.facts[earlier.keys[path]])
    }
    changed = 0
    for path in edited:
        before = name_meanings(earlier.facts[earlier.keys[path]].interface())
        after = name_meanings(facts[keys[path]].interface())
        changed |= name_set(
            name for name in before.keys() | after.keys() if before.get(name) != after.get(name)
        )
    links = {path: memo.call(store.unpack_links, earlier.links[path]) for path in keys if path not in edited}
    return {path: each for path, each in links.items() if not int.from_bytes(each.names) & changed}


def name_meanings(interface: Interface) -> dict[str, list[object]]:
    """Return all that a file says about each name."""
    found: dict[str, list[object]] = {WILDCARD: [interface.exports]}
    for declaration in interface.declarations:
        names = declaration.qualname.split(".")
        for name in names if declaration.kind is Kind.MODULE else names[-1:]:
            found.setdefault(name, []).append(declaration)
        for name in names[:-1] if declaration.kind in CLASSES else ():  # It may imply a namespace.
            found.setdefault(name, []).append(declaration.qualname)
    for alias in interface.aliases:
        found.setdefault(alias.name, []).append(alias)
    for extension in interface.extensions:
        for name in {last_name(extension.target), extension.scope.rpartition(".")[2]}:
            found.setdefault(name, []).append(extension)
    return found
