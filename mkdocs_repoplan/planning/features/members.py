"""Lets each file, or each definition of a file such as `views.py`, rank the topics that it could join."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, replace

from msgspec import structs

from mkdocs_repoplan.planning.features.names import key_of, subject_of, url_segments
from mkdocs_repoplan.planning.features.topics import Topics
from mkdocs_repoplan.planning.model import path_of
from mkdocs_repoplan.planning.parts import is_generic_name, module_name
from mkdocs_repoplan.planning.summaries import EntitySummary, EntrySummary
from mkdocs_repoplan.planning.survey import Survey

_MOST_OWNED = 4
"""How many kinds of entity one may own and still be their topic."""
_HTTP_METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS")
"""A handler with such a name is about the folder that it stands in."""
_SMALL_FILE = 6
"""Among more definitions than this, one name says little about the file."""


@dataclass(frozen=True)
class TopicMember:
    """A file or a definition, and where it would like to be."""

    id: str
    """A definition's id, or a file's path."""
    weight: int
    choices: tuple[str, ...]
    """The keys of topics, best first."""
    entry_points: int = 0
    entities: int = 0


def find_members(paths: Sequence[str], survey: Survey, topics: Topics) -> list[TopicMember]:
    """Return a member for each file, and for each definition of the files that serve several topics."""
    entries: dict[str, list[EntrySummary]] = defaultdict(list)
    entities: dict[str, list[EntitySummary]] = defaultdict(list)
    # The few handlers that a table of routes spells out say nothing about that file.
    tables = {entry.path for entry in survey.entry_points if path_of(entry.handler) != entry.path}
    for entry in _without_side_effects(survey.entry_points):
        if entry.handler not in tables:
            entries[entry.handler].append(entry)
    # Nearly everything belongs to a user or a tenant, which says nothing about it.
    owned = Counter(owner for entity in survey.stored for owner in entity.owners)
    for entity in survey.stored:
        owners = tuple(owner for owner in entity.owners if owned[owner] <= _MOST_OWNED)
        entities[entity.id or ""].append(structs.replace(entity, owners=owners))

    def member(id: str, weight: int, by_name: list[str], ids: Sequence[str]) -> TopicMember:
        own_entries = [entry for each in ids for entry in entries.get(each, ())]
        own_entities = [entity for each in ids for entity in entities.get(each, ())]
        proved = _served_and_written(own_entries, topics) if is_definition(id) else []
        # `borrow_book` is about loans, whatever its name says, if it answers `POST /loans` and writes `Loan`.
        preferred = proved if set(proved).isdisjoint(by_name) else []
        choices = [*preferred, *by_name, *_by_system(own_entries, own_entities, topics)]
        entry_names = {entry.name for entry in own_entries}
        return TopicMember(id, weight, tuple(dict.fromkeys(choices)), len(entry_names), len(own_entities))

    served = {*entries, *entities}
    members = []
    for path in paths:
        source = survey.sources[path]
        if not _is_shared(path, survey, topics, served):
            ids = [path, *(definition.id for definition in source.definitions)]
            whole = member(path, source.weight, topics.of_file(path), ids)
            members.append(replace(whole, choices=whole.choices or _named_inside(path, survey, topics)))
            continue
        folders = topics.of_folders(path)
        members.append(member(path, 1, folders, [path]))
        for each in source.definitions:
            name = "" if each.name in _HTTP_METHODS else each.name
            members.append(member(each.id, each.weight, topics.of_name(name, folders), [each.id]))
    return members


def _without_side_effects(entries: Sequence[EntrySummary]) -> Iterator[EntrySummary]:
    """Drop from a resource's routes what is also written beside many others, such as a log of activity."""
    beside = defaultdict(set)
    for entry in entries:
        if len(entry.writes) == 2:
            first, second = entry.writes
            beside[first].add(second)
            beside[second].add(first)
    for entry in entries:
        main = tuple(name for name in entry.writes if len(beside[name]) <= _MOST_OWNED)
        is_about_main = not set(map(key_of, main)).isdisjoint(map(key_of, url_segments(entry.name)[-1:]))
        yield structs.replace(entry, writes=main) if is_about_main else entry


def is_definition(id: str) -> bool:
    """True for a member's id that is not a file's path."""
    return path_of(id) != id


def _is_shared(path: str, survey: Survey, topics: Topics, served: Container[str]) -> bool:
    """True for a file of handlers, entities, forms or the like, whose name is no topic's."""
    name = module_name(path)
    definitions = survey.sources[path].definitions
    if len(definitions) < 2 or topics.of_name(name):
        return False
    is_collection = name.endswith("s") and not is_generic_name(name) and not subject_of(name)
    return is_collection or any(definition.id in served for definition in definitions)


def _named_inside(path: str, survey: Survey, topics: Topics) -> tuple[str, ...]:
    """Return the entity of a small file that names and uses only one, as `catalogue.py` with `add_book`."""
    definitions = survey.sources[path].definitions
    named = {key for each in definitions for key in topics.of_name(each.name)}
    if len(named) != 1 or len(definitions) > _SMALL_FILE:
        return ()
    uses = {id for each in definitions for id in each.uses}
    used = {key for entity in survey.stored if entity.id in uses for key in topics.of_name(entity.name)}
    return tuple(named) if named == used else ()


def _served_and_written(entries: list[EntrySummary], topics: Topics) -> list[str]:
    """Return the topics that a handler's URL or command names, and whose entities it also writes."""
    written = {key for entry in entries for name in entry.writes for key in topics.of_name(name)}
    named = [key for entry in entries for key in topics.of_entry_name(entry.kind, entry.name)]
    return [key for key in named if key in written]


def _by_system(entries: list[EntrySummary], entities: list[EntitySummary], topics: Topics) -> list[str]:
    """Return the topics of most of some handlers' URLs, then of what they write, and of entities' owners."""
    by_name = Counter(
        key for each in entries for key in dict.fromkeys(topics.of_entry_name(each.kind, each.name))
    )
    written = Counter(name for entry in entries for name in entry.writes)
    names = [*_of_half(written, len(entries)), *(name for entity in entities for name in entity.owners)]
    return [*_of_half(by_name, len(entries)), *(key for name in names for key in topics.of_name(name))]


def _of_half(counts: Counter[str], total: int) -> list[str]:
    """Return the keys with at least half of the total, the commonest first."""
    return [key for key, count in counts.most_common() if count * 2 >= total]
