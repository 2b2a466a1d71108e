"""Makes the table of contents: features, then folders, then supporting code, within the budget of pages."""

from collections.abc import Sequence

from msgspec import structs

from mkdocs_repoplan.planning.budget import page_budget, with_packages
from mkdocs_repoplan.planning.features.headings import (
    documented_classes,
    headings_by_key,
    name_after_headings,
)
from mkdocs_repoplan.planning.features.resources import is_application, offered_features
from mkdocs_repoplan.planning.folders import source_tree
from mkdocs_repoplan.planning.model import PageKind, path_of
from mkdocs_repoplan.planning.partition import partition
from mkdocs_repoplan.planning.parts import CodePart, is_generic_name
from mkdocs_repoplan.planning.supporting import gathered, supporting_parts
from mkdocs_repoplan.planning.survey import Survey

_FEATURE_SHARE = 0.7
"""The share of an application's pages that its features may take."""
_LEAST_FOLDER_PAGES = 4
_CLASS_PAGES = 3
"""By so many pages, classes that have a heading may exceed the budget."""
_NOTABLE_WEIGHT = 6
"""Code that weighs less has nothing to say, unless it has a heading, an entry point or an entity."""


def table_of_contents(paths: Sequence[str], survey: Survey) -> list[CodePart]:
    """Return the top-level parts in reading order. Each of the files is in exactly one part."""
    root = source_tree(paths, survey)
    budget = page_budget(root, paths, survey)
    supporting = supporting_parts(paths, survey, is_application=is_application(survey))
    core = _without_files_of(supporting, paths)
    features = offered_features(core, survey, round(budget * _FEATURE_SHARE))
    rest = _without_files_of(features, core)
    if features:
        room = max(_LEAST_FOLDER_PAGES, budget - len(features) - len(gathered(supporting, survey)))
    else:
        room = with_packages(budget, root)
    survey = _without_symbols_of(features, survey)
    folders = partition(rest, survey, room)

    headings = headings_by_key(survey)
    name_after_headings([*features, *folders], headings)
    folders, minor = _split_off_minor(folders, survey, room, has_features=bool(features))
    if features:
        reached = _reached_files(survey)
        folders.sort(key=lambda part: reached.isdisjoint(part.all_files))
    else:
        free = room - _count(folders) + _CLASS_PAGES
        folders = _with_classes(folders, documented_classes(folders, survey, headings, free))
    return [*features, *folders, *gathered([*supporting, *minor], survey)]


def _without_files_of(parts: Sequence[CodePart], paths: Sequence[str]) -> list[str]:
    taken = {path for part in parts for path in part.all_files}
    return [path for path in paths if path not in taken]


def _without_symbols_of(parts: Sequence[CodePart], survey: Survey) -> Survey:
    """Return a survey in which each file weighs only what these parts have left of it."""
    taken = {id for part in parts for id in part.symbols}
    sources = dict(survey.sources)
    for path in set(map(path_of, taken)):
        lost = sum(each.weight for each in sources[path].definitions if each.id in taken)
        sources[path] = structs.replace(sources[path], weight=max(sources[path].weight - lost, 1))
    return structs.replace(survey, sources=sources)


def _count(parts: Sequence[CodePart]) -> int:
    return sum(1 for part in parts for _ in part.walk())


def _split_off_minor(
    parts: Sequence[CodePart], survey: Survey, room: int, *, has_features: bool
) -> tuple[list[CodePart], list[CodePart]]:
    """Return the parts that keep their pages, and those that join the supporting code.

    The latter are utilities, whatever has nothing to say, and the lightest parts for which there is no room.
    """
    minor = [part for part in parts if part.kind is PageKind.REMAINDER]
    for part in parts:
        is_utility = is_generic_name(part.name) and part.kind is PageKind.COMPONENT
        is_thin = has_features and survey.weight(part.all_files) < _NOTABLE_WEIGHT
        if is_utility or is_thin:
            minor.append(part)
    kept = [part for part in parts if part not in minor]
    for part in sorted(kept, key=lambda part: survey.weight(part.all_files)):
        if _count(kept) > room and (has_features or not part.packages):
            kept.remove(part)
            minor.append(part)
    return kept, list(dict.fromkeys(minor))


def _with_classes(parts: Sequence[CodePart], classes: Sequence[CodePart]) -> list[CodePart]:
    """Put the page of each class after that of its module."""
    ordered = []
    for part in parts:
        ordered += [part, *(each for each in classes if path_of(each.symbols[0]) == part.path)]
    return ordered


def _reached_files(survey: Survey) -> set[str]:
    """Return the files of the entry points, and all that they depend on."""
    reached = {path_of(entry.handler) for entry in survey.entry_points} & survey.sources.keys()
    waiting = list(reached)
    while waiting:
        new = set(survey.sources[waiting.pop()].needs) - reached
        reached |= new
        waiting += new
    return reached
