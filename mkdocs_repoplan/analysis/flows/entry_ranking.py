"""Says which of many entry points are worth telling as flows, by their names and their effects."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Sequence

from mkdocs_repoplan.graph.words import lower_words, singular, split_words
from mkdocs_repoplan.system.model import Effect, EffectKind, EntryKind, EntryPoint

_MAX_JOBS = 2
_MIN_JOB_REACH = 4
"""The functions on the ways to a job's effects. One with fewer only tidies up or sends a message."""
_ACCOUNTS = re.compile(r"(?i)/(admin|o?auth|accounts?|users?|log_?in|register|sign_?(up|in)|password)(/|$)")
_PATH_FILLER = re.compile(r"api|v\d*|\d+|new|add|create")


def main_entry_points(entries: Iterable[EntryPoint], limit: int) -> list[EntryPoint]:
    """Return those that tell most: for each of the entities that they are mostly about, its main writer.

    The one that reaches furthest comes only second, as it is often an import and not the daily work.
    """
    entries = [each for each in entries if each.complete and (each.effects or each.kind is EntryKind.COMMAND)]
    # One that only passes the request on to another's handler adds nothing to it.
    handlers = {each.handler for each in entries if each.kind is EntryKind.ROUTE}
    entries = [each for each in entries if not _passes_on(each, handlers)]
    by_written_entity = defaultdict(list)
    for entry in entries:
        for entity in entry.targets(EffectKind.WRITE):
            by_written_entity[entity].append(entry)
    chosen: list[EntryPoint] = []
    for entity in _main_entities(entries):
        if len(chosen) >= limit:
            break
        writers = [each for each in by_written_entity[entity] if is_about(each, entity)]
        if writers and not any(each in chosen for each in writers):
            chosen.append(max(writers, key=_prominence))
    by_reach = sorted(entries, key=lambda each: (_activity(each), _prominence(each)), reverse=True)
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
    first = [*requests[:1], *_variant_with_service(requests[0], own)] if requests else []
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


def _variant_with_service(main: EntryPoint, routes: Sequence[EntryPoint]) -> list[EntryPoint]:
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


def _activity(entry: EntryPoint) -> tuple[bool, bool, bool, int]:
    """Return a key that is highest for a request that changes something, deletes nothing and reaches far."""
    return bool(_changes(entry)), entry.kind is not EntryKind.COMMAND, entry.method != "DELETE", _reach(entry)


def _repeats(entry: EntryPoint, other: EntryPoint) -> bool:
    """True if an entry point has the other's handler, or no effect that the other lacks."""
    ours, theirs = ({(e.kind, e.target) for e in _changes(each) or each.effects} for each in (entry, other))
    return (entry.handler, entry.body) == (other.handler, other.body) or (bool(ours) and ours <= theirs)


def _changes(entry: EntryPoint) -> list[Effect]:
    return [each for each in entry.effects if each.kind is not EffectKind.READ]
