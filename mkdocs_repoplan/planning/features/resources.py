"""Divides an application or a tool by what it offers.

Every file, or definition of a shared file, ranks the topics that it could join. Each joins its first choice.
Then the weakest topic is dropped and its members move on to their next choice, until the topics are few
and strong enough. So `ShoppingListItem` ends up under shopping lists, unless there is much to say of items.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from posixpath import splitext

from mkdocs_repoplan.planning.features.families import find_families
from mkdocs_repoplan.planning.features.members import TopicMember, find_members, is_definition
from mkdocs_repoplan.planning.features.names import AUTH, LOGIN_METHOD_KEYS, key_of
from mkdocs_repoplan.planning.features.reach import with_reached_code
from mkdocs_repoplan.planning.features.topics import Topics
from mkdocs_repoplan.planning.model import PageKind, path_of
from mkdocs_repoplan.planning.parts import CodePart
from mkdocs_repoplan.planning.survey import Survey
from mkdocs_repoplan.system.model import EntryKind


class _Strength:
    """What makes a topic worth a page. A function counts 1."""

    ENTRY_POINT = 3
    ENTITY = 5
    UNSERVED_SHARE = 0.6
    """What all that counts for in a topic without entry points."""
    LEAST = 12
    """As of an entity with two routes."""
    LEAST_SHARE = 0.2
    """The least share of what an average page would have."""


_APPLICATION_SHARE = 0.1
"""An application has at least so many routes and entities for each file in the routes' language."""
_TOOL_SHARE = 0.1
"""In a tool, at least this share holds a command."""
_LEAST_COMMANDS = 3
_OWN_FILE_SHARE = 0.75
_HOUSEKEEPING = {AUTH, *LOGIN_METHOD_KEYS, "account", "admin", "plugin", "session", "setting", "user"}


def is_shaped_by_routes(survey: Survey) -> bool:
    """True if the code has enough routes and entities to be planned as an application.

    That asks more than `Analysis.is_application`, as a framework or a large tool has a few routes too.
    """
    routes = {entry.name: entry for entry in survey.entry_points if entry.kind is EntryKind.ROUTE}
    suffixes = tuple({splitext(entry.path)[1] for entry in routes.values()})
    server_files = sum(path.endswith(suffixes) for path in survey.sources)
    return len(routes) > 1 and len(routes) + len(survey.stored) >= _APPLICATION_SHARE * server_files


def offered_features(paths: Sequence[str], survey: Survey, limit: int) -> list[CodePart]:
    """Return up to `limit` parts, strongest first. They leave the files that fit none of them."""
    is_served = is_shaped_by_routes(survey)
    if not is_served and not _is_tool(survey):
        return []
    topics = Topics(paths, survey, is_application=is_served)
    families = {f"/{family.name}": family for family in find_families(paths, survey, topics)}
    family_keys = {path: key for key, family in families.items() for path in family.files}
    members = []
    for member in find_members(paths, survey, topics):
        key = family_keys.get(path_of(member.id))
        members.append(replace(member, choices=(key, *member.choices)) if key else member)

    members = _with_users_topics(members, survey)
    chosen = _strongest_topics(members, limit)
    homes = {member.id: key for key, own in chosen.items() for member in own}
    homeless = [member for member in members if member.id not in homes]
    homes = with_reached_code(homes, homeless, survey)
    parts = {}
    for key, own in chosen.items():
        has_entities = any(member.entities for member in own)
        is_feature = key in families or key in topics.offered or key == AUTH or has_entities
        name = families[key].name if key in families else topics.name(key)
        kind = PageKind.FEATURE if is_feature else PageKind.COMPONENT
        parts[key] = CodePart("", name, [], kind=kind, is_topic=True)
    _fill(parts, members, homes)
    places = {key: place for place, key in enumerate(_by_purpose(list(chosen), survey))}

    def reading_order(key: str) -> tuple[bool, int, bool]:
        """Features come before folders, and a family follows the resource of which it has the kinds."""
        place = places.get(families[key].kind, places[key]) if key in families else places[key]
        return parts[key].kind is not PageKind.FEATURE, place, key in families

    return [parts[key] for key in sorted(parts, key=reading_order) if parts[key].files or parts[key].symbols]


def _by_purpose(keys: Sequence[str], survey: Survey) -> list[str]:
    """Put first the topics by which the README introduces the project, and last those of any application."""
    introduced = set(map(key_of, survey.introduced))
    return sorted(keys, key=lambda key: (key in _HOUSEKEEPING, key not in introduced))


def _is_tool(survey: Survey) -> bool:
    handlers = {entry.handler for entry in survey.entry_points if entry.kind is EntryKind.COMMAND}
    files = set(map(path_of, handlers))
    return len(handlers) >= _LEAST_COMMANDS and len(files) >= _TOOL_SHARE * len(survey.sources)


def _with_users_topics(members: Sequence[TopicMember], survey: Survey) -> list[TopicMember]:
    """Let code with no choice of its own choose the one topic that uses it, and so add to its strength."""
    first_choices = {member.id: member.choices[0] for member in members if member.choices}
    homes = with_reached_code(first_choices, [member for member in members if not member.choices], survey)
    return [
        replace(member, choices=(homes[member.id],)) if member.id in homes and not member.choices else member
        for member in members
    ]


def _strongest_topics(members: Sequence[TopicMember], limit: int) -> dict[str, list[TopicMember]]:
    """Return the topics that get a page, strongest first, each with its members."""
    joined: dict[str, list[TopicMember]] = {key: [] for member in members for key in member.choices}
    strengths = dict.fromkeys(joined, 0.0)

    def join(moving: Sequence[TopicMember]) -> None:
        changed = set()
        for member in moving:
            if key := next((key for key in member.choices if key in joined), None):
                joined[key].append(member)
                changed.add(key)
        strengths.update({key: _strength(joined[key]) for key in changed})

    join(members)
    least = max(_Strength.LEAST, _strength(members) / max(limit, 1) * _Strength.LEAST_SHARE)
    # A topic is judged by all that it could gather, until the narrower ones have had their turn.
    supporters = Counter(key for member in members for key in member.choices)
    while joined:
        weak = [key for key in joined if strengths[key] < least]
        if weak:
            dropped = min(weak, key=lambda key: (supporters[key], key))
        elif len(joined) > limit:
            dropped = min(joined, key=lambda key: (strengths[key], key))
        else:
            break
        join(joined.pop(dropped))
    return {key: joined[key] for key in sorted(joined, key=lambda key: (-strengths[key], key))}


def _strength(members: Sequence[TopicMember]) -> float:
    code = sum(member.weight for member in members)
    entry_points = sum(member.entry_points for member in members)
    entities = sum(member.entities for member in members)
    strength = code + entry_points * _Strength.ENTRY_POINT + entities * _Strength.ENTITY
    return strength if entry_points else strength * _Strength.UNSERVED_SHARE


def _fill(parts: Mapping[str, CodePart], members: Sequence[TopicMember], homes: Mapping[str, str]) -> None:
    """Give the parts their files, and those definitions whose files are elsewhere.

    A shared file that no folder places goes to a topic only if most of it is about that.
    """
    by_file = defaultdict(list)
    for member in members:
        by_file[path_of(member.id)].append(member)
    for path, own in by_file.items():
        weights: Counter[str] = Counter()
        for member in own:
            weights[homes.get(member.id, "")] += member.weight
        [(largest, weight)] = weights.most_common(1)
        home = homes.get(path) or (largest if weight >= _OWN_FILE_SHARE * weights.total() else "")
        if home:
            parts[home].files.append(path)
        for member in own:
            if is_definition(member.id) and homes.get(member.id, home) != home:
                parts[homes[member.id]].symbols.append(member.id)
