"""Adds to each feature the code that names no topic, but that only this feature uses or that calls it."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from mkdocs_repoplan.graph.conventions import is_utility_path
from mkdocs_repoplan.planning.features.members import TopicMember
from mkdocs_repoplan.planning.model import path_of
from mkdocs_repoplan.planning.survey import Survey
from mkdocs_repoplan.system.model import EntryKind


def with_reached_code(
    homes: Mapping[str, str], homeless: Sequence[TopicMember], survey: Survey
) -> dict[str, str]:
    """Return `homes`, the topic of each file and definition, with those `homeless` ones that have one too."""
    found = dict(homes)
    screens = _screens(homes, survey)
    users = _users({*homes, *(member.id for member in homeless)}, survey)
    queued = {each.handler for each in survey.entry_points if each.kind is EntryKind.JOB and each.callers}
    waiting = []
    for member in homeless:
        if member.id in screens:
            found[member.id] = screens[member.id]
        # A handler is reached from outside, not from the code that registers it. A job has real callers.
        elif member.entry_points and member.id not in queued:
            continue
        elif users[member.id] and not is_utility_path(path_of(member.id)):
            waiting.append(member.id)
    while True:
        joining = {}
        for id in waiting:
            topics = {found.get(user) for user in users[id]}
            if len(topics) == 1 and (topic := topics.pop()):
                joining[id] = topic
        if not joining:
            return found
        found |= joining
        waiting = [id for id in waiting if id not in joining]


def _screens(homes: Mapping[str, str], survey: Survey) -> dict[str, str]:
    """Return the files that mostly call the routes of one feature, each with its topic."""
    calls: dict[str, Counter[str]] = defaultdict(Counter)
    for entry in survey.entry_points:
        topic = homes.get(entry.handler) or homes.get(path_of(entry.handler), "")
        for path in entry.callers:
            calls[path][topic] += 1
    screens = {}
    for path, topics in calls.items():
        [(topic, count)] = topics.most_common(1)
        if topic and count * 2 > topics.total():
            screens[path] = topic
    return screens


def _users(members: set[str], survey: Survey) -> dict[str, set[str]]:
    """Return by member the others that depend on it. A definition that is no member counts as its file."""
    users = defaultdict(set)
    for path, source in survey.sources.items():
        used_by_definitions = set()
        for definition in source.definitions:
            user = definition.id if definition.id in members else path
            for id in definition.uses:
                used = id if id in members else path_of(id)
                used_by_definitions.add(path_of(id))
                if used != user:
                    users[used].add(user)
        for needed in set(source.needs) - used_by_definitions:
            users[needed].add(path)
    return users
