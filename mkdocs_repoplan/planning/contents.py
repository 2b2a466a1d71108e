"""Makes the table of contents: features, then folders, then supporting code, within the budget of pages."""

from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import replace
from posixpath import basename, dirname

from msgspec import structs

from mkdocs_repoplan.planning.budget import page_budget, with_packages
from mkdocs_repoplan.planning.features.headings import Headings, name_after_headings, with_documented_features
from mkdocs_repoplan.planning.features.names import key_of
from mkdocs_repoplan.planning.features.resources import is_shaped_by_routes, offered_features
from mkdocs_repoplan.planning.folders import source_tree
from mkdocs_repoplan.planning.model import PageKind, path_of
from mkdocs_repoplan.planning.partition import partition
from mkdocs_repoplan.planning.parts import CodePart, count_pages, is_generic_name, module_name, terms
from mkdocs_repoplan.planning.supporting import gathered, supporting_parts
from mkdocs_repoplan.planning.survey import Survey

_FEATURE_SHARE = 0.75
"""The share of an application's pages that its features may take."""
_LEAST_FOLDER_PAGES = 5
_DOCUMENTED_SHARE = 0.2
"""By this share a library may exceed its budget, for the classes and subfolders that have a heading."""
_FAR = 2
"""From so many steps on, the distance from where a user starts no longer orders the pages."""
_LEAST_WEIGHT = 5
"""A few functions, or a class with hardly a method, are too little for a page."""
_TINY_PROJECT = 100
"""In a project that weighs less, they may be all that there is to say."""
_PROGRAM_SHARE = 0.1
"""A bundle with a larger share of the files is the front end, which the features divide among them."""
_LEAST_TYPE_FILES = 5
"""A library's folder of types with so many files is its interface, and no utility."""
_SMALL_TOOL_FILES = 30
_SMALL_TOOL_PAGES = 4
_NOTABLE_SHARE = 0.25
"""Beside features, a folder has something to say if it has this share of an average page's weight."""


def table_of_contents(paths: Sequence[str], survey: Survey) -> list[CodePart]:
    """Return the top-level parts in reading order. Each of the files is in exactly one part."""
    root = source_tree(paths, survey)
    budget = page_budget(root, paths, survey)
    is_application = is_shaped_by_routes(survey)
    supporting = supporting_parts(paths, survey, is_application=is_application)
    programs = _bundled_programs(paths, survey) if is_application else []
    core = _without_files_of([*supporting, *programs], paths)
    features = offered_features(core, survey, round(budget * _FEATURE_SHARE))
    if features:
        room = max(_LEAST_FOLDER_PAGES, budget - len(features) - len(gathered(supporting, survey)))
        parts, minor = _beside_features(features, core, survey, room)
    else:
        parts, minor = _by_folders(core, survey, with_packages(budget, root))
    return [*parts, *programs, *gathered([*supporting, *minor], survey)]


def _bundled_programs(paths: Sequence[str], survey: Survey) -> list[CodePart]:
    """Return a part for each small folder that is built into a script of its own, such as a widget."""
    parts: list[CodePart] = []
    for folder in sorted(set(map(dirname, survey.bundle_inputs))):
        files = [path for path in paths if path.startswith(f"{folder}/")]
        is_small = 0 < len(files) <= _PROGRAM_SHARE * len(paths)
        is_nested = any(folder.startswith(f"{part.path}/") for part in parts)
        if is_small and not is_nested and basename(folder) not in ("src", "js", "lib"):
            parts.append(CodePart(folder, basename(folder), files))
    return parts


def _beside_features(
    features: list[CodePart], paths: Sequence[str], survey: Survey, room: int
) -> tuple[list[CodePart], list[CodePart]]:
    """Return the features and up to `room` pages for the folders that they leave, and the minor parts.

    What is left of an application is its layers, such as `views/`. Each gets one page at most.
    """
    least = max(_LEAST_WEIGHT, survey.weight(paths) / (len(features) + room) * _NOTABLE_SHARE)
    survey = _without_symbols_of(features, survey)
    by_key = {key_of(feature.name): feature for feature in features}
    folders = []
    for part in _layers(_without_files_of(features, paths), survey, room):
        if key_of(part.name) in by_key and not _is_minor(part):
            by_key[key_of(part.name)].files += part.files
        else:
            folders.append(part)
    notable = [part for part in folders if not _is_minor(part) and survey.weight(part.files) >= least]
    kept = sorted(notable, key=lambda part: -survey.weight(part.files))[:room]
    reached = _reached_files({path_of(entry.handler) for entry in survey.entry_points}, survey)
    kept.sort(key=lambda part: reached.keys().isdisjoint(part.files))
    name_after_headings(features, Headings(survey), renames=False)
    features = sorted(features, key=lambda part: part.kind is not PageKind.FEATURE)
    return [*features, *kept], [part for part in folders if part not in kept]


def _layers(paths: Sequence[str], survey: Survey, room: int) -> list[CodePart]:
    """Return one part for each top-level folder. One with no name to show, as `src`, is divided in turn."""
    layers: dict[str, CodePart] = {}
    for part in partition(paths, survey, room):
        files = part.all_files
        if (part.name == "src" or _is_root_package(part, survey)) and len(files) < len(paths):
            found = _layers(files, survey, room)
        elif _is_mostly_other_modules(part):
            found = [CodePart(dirname(part.path), basename(dirname(part.path)), files)]
        else:
            found = [replace(part, files=files, children=[])]
        for layer in found:
            if layer.name == "src":
                layer.kind = PageKind.REMAINDER
            key = f"{layer.kind}:{layer.path}"
            if key in layers:
                layers[key].files += layer.files
            else:
                layers[key] = layer
    return list(layers.values())


def _is_root_package(part: CodePart, survey: Survey) -> bool:
    """True for a folder such as `com/example/shop`, which holds all code for the JVM."""
    on_jvm = [path for path in survey.sources if path.endswith((".java", ".kt", ".scala"))]
    return (
        bool(on_jvm) and "src/main/" in part.path and all(each.startswith(f"{part.path}/") for each in on_jvm)
    )


def _is_mostly_other_modules(part: CodePart) -> bool:
    """True for modules that only import each other, so that the name of one would mislead about the rest."""
    if not part.is_module or not dirname(part.path):
        return False
    namesakes = [path for path in part.files if terms(part.name) <= terms(module_name(path))]
    return 2 * len(namesakes) < len(part.files)


def _by_folders(paths: Sequence[str], survey: Survey, budget: int) -> tuple[list[CodePart], list[CodePart]]:
    """Return the pages of a library, or of whatever else offers no features, and the minor parts."""
    folders = partition(paths, survey, budget)
    headings = Headings(survey)
    name_after_headings(folders, headings, renames=True)
    kept = [part for part in folders if not _is_minor(part) or _is_typed_interface(part, survey)]
    if survey.weight(paths) >= _TINY_PROJECT:
        kept = [part for part in kept if _has_something_to_say(part, survey)]
        for section in [inner for part in kept for inner in part.walk()]:
            for child in [each for each in section.children if not _has_something_to_say(each, survey)]:
                section.children.remove(child)
                section.files += child.all_files
    for part in sorted(kept, key=lambda part: survey.weight(part.all_files)):
        if count_pages(kept) > budget and not part.packages:
            kept.remove(part)
    room = round(budget * (1 + _DOCUMENTED_SHARE)) - count_pages(kept)
    kept = _in_order_of_use(kept, survey)
    if _is_small_tool(paths, survey):
        kept, room = kept[:_SMALL_TOOL_PAGES], 0
    parts = with_documented_features(kept, survey, headings, room)
    return parts, [part for part in folders if part not in kept]


def _is_small_tool(paths: Sequence[str], survey: Survey) -> bool:
    """True for a program of few files, whose commands and settings have pages already."""
    has_main = any(module_name(path) == "main" for path in survey.starts)
    return has_main and bool(survey.commands) and len(paths) <= _SMALL_TOOL_FILES


def _is_minor(part: CodePart) -> bool:
    """True for left-over files, and for utilities that no heading is about."""
    return part.kind is PageKind.REMAINDER or (part.kind is PageKind.COMPONENT and is_generic_name(part.name))


def _is_typed_interface(part: CodePart, survey: Survey) -> bool:
    """True for a substantial `types/`, in which a TypeScript library declares what it offers."""
    is_typescript = all(path.endswith(".ts") for path in part.files)
    return part.name == "types" and is_typescript and len(part.files) >= _LEAST_TYPE_FILES


def _has_something_to_say(part: CodePart, survey: Survey) -> bool:
    """True for a part with enough code, a heading or a manifest, or one where the user starts."""
    files = part.all_files
    is_package = bool(part.packages) or any(dirname(path) == part.path for path in survey.manifests)
    is_start = any(
        survey.sources[path].is_used_in_readme or path in (*survey.starts, *survey.commands) for path in files
    )
    # Files of statements, such as hooks or rules, define nothing and may still do much.
    size = max(survey.weight(files), len(files))
    return size >= _LEAST_WEIGHT or part.kind is PageKind.FEATURE or is_package or is_start


def _in_order_of_use(parts: list[CodePart], survey: Survey) -> list[CodePart]:
    """Put first the parts where a user's code starts, and then those that they use. Ties keep their order."""
    distances = _reached_files(survey.starts, survey)

    def distance(part: CodePart) -> int:
        nearest = min(distances.get(path, _FAR) for path in part.all_files)
        return _FAR if part.is_peripheral else min(nearest, _FAR)

    return sorted(parts, key=distance)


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


def _reached_files(starts: Iterable[str], survey: Survey) -> dict[str, int]:
    """Return these source files and all that they depend on, each with the least number of steps to it."""
    distances = dict.fromkeys(survey.sources.keys() & starts, 0)
    waiting = deque(distances)
    while waiting:
        path = waiting.popleft()
        for needed in survey.sources[path].needs:
            if needed not in distances:
                distances[needed] = distances[path] + 1
                waiting.append(needed)
    return distances
