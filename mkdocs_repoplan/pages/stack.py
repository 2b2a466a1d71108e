"""Tells what a project is built on."""

from collections import defaultdict
from collections.abc import Sequence

from mkdocs_repoplan.analysis.dependency_uses import UsedDependency, manifest_without_dependencies
from mkdocs_repoplan.analysis.stack import StackRole, find_roles, main_languages
from mkdocs_repoplan.pages.citations import cite_file, cite_place
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.model import Bullets, Section
from mkdocs_repoplan.pages.sections import MAX_SOURCES
from mkdocs_repoplan.system.model import Cited

_MAX_LIBRARIES = 6
_MAX_PER_ROLE = 4


def built_on(context: PageContext) -> Section | None:
    """Return a line each for the languages, for each role of a framework, and for the main libraries."""
    wording, analysis = context.wording, context.analysis
    languages = main_languages(context.inventory)
    if not languages:
        return None
    # The repository of a framework declares routes and commands only to show or test itself.
    roles = find_roles(analysis) if analysis.is_application else {}
    items = [wording.line("overview.stack.languages", names=wording.listed(each.name for each in languages))]
    sources = [cite_place(languages[0].place)]
    # A framework that does several things gets one line.
    by_names: dict[tuple[str, ...], list[StackRole]] = defaultdict(list)
    for role, used in roles.items():
        by_names[tuple(each.name for each in used)].append(role)
    for shared in by_names.values():
        used = roles[shared[0]][:_MAX_PER_ROLE]
        names = wording.listed(cite_place(each.place, each.name) for each in used)
        purposes = wording.listed(wording.text(f"overview.stack.roles.{role}") for role in shared)
        items.append(wording.line("overview.stack.framework", names=names, roles=purposes))
        sources.append(cite_place(used[0].place))
    with_role = [each for used in roles.values() for each in used]
    libraries = [each for each in analysis.used_dependencies if not _is_among(each, with_role)]
    if libraries := libraries[:_MAX_LIBRARIES]:
        names = wording.listed(cite_place(each.place, each.name) for each in libraries)
        items.append(
            wording.line(f"overview.stack.{'other_libraries' if roles else 'libraries'}", names=names)
        )
        sources.append(cite_place(libraries[0].place))
    elif manifest := manifest_without_dependencies(context.inventory):
        file = cite_file(context.inventory.files[manifest.path], manifest.path)
        items.append(wording.line("overview.stack.no_dependencies", file=file))
        sources.append(cite_file(context.inventory.files[manifest.path]))
    heading = wording.heading("overview.stack.heading")
    return Section("stack", heading, (Bullets(tuple(items)),), tuple(dict.fromkeys(sources))[:MAX_SOURCES])


def _is_among(library: UsedDependency, named: Sequence[Cited]) -> bool:
    """Say whether a package is, or is a part of, one that has been named with its role."""
    package = "".join(filter(str.isalnum, library.name.lower()))
    for each in named:
        name = "".join(filter(str.isalnum, each.name.lower().removesuffix(".js")))
        if name in package or each.place == library.place:
            return True
    return False
