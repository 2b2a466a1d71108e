"""What is left to dependencies: a table for the project, and a line on a page that leans on one."""

import html
from collections import Counter, defaultdict
from collections.abc import Sequence

from mkdocs_repoplan.analysis.dependency_uses import (
    DependencyUse,
    UsedDependency,
    UseKind,
    manifest_without_dependencies,
)
from mkdocs_repoplan.pages.citations import cite_file, cite_place, cite_symbol
from mkdocs_repoplan.pages.components.model import Component, label
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.model import Bullets, Line, PageLink, Prose, Section
from mkdocs_repoplan.pages.sections import table_with_fold
from mkdocs_repoplan.pages.system.cells import joined, sources_of

_MAX_OPEN_ROWS = 15
_MAX_USERS = 3
_MAX_NAMES = 4
_HEAVY_USE = 4
"""A page leans on a dependency if it uses so many of its names, and has most of its uses."""
_MAX_LEANED_ON = 3


def dependency_table(context: PageContext) -> list[Section]:
    """Return a row for each run-time dependency that the code uses."""
    wording, dependencies = context.wording, context.analysis.used_dependencies
    if not dependencies:
        return _no_dependencies(context)
    titles = wording.columns("dependency_uses")
    tell = _told_by_page if context.analysis.is_application else _told
    rows = [
        ((cite_place(each.place, each.name),), joined([_comment(each), tell(each.uses, context)]))
        for each in dependencies
    ]
    blocks = table_with_fold(titles, rows, _MAX_OPEN_ROWS, wording.text("dependency_uses.rest"))
    heading = wording.heading("dependency_uses.heading")
    return [Section("dependencies", heading, blocks, sources_of(each.place for each in dependencies))]


def _no_dependencies(context: PageContext) -> list[Section]:
    manifest = None if context.analysis.is_application else manifest_without_dependencies(context.inventory)
    if manifest is None:
        return []
    file = context.inventory.files[manifest.path]
    sentence = context.wording.paragraph("dependency_uses.none", file=cite_file(file, file.path))
    heading = context.wording.heading("dependency_uses.heading")
    return [Section("dependencies", heading, (sentence,), (cite_file(file),))]


def leaned_on(component: Component) -> list[Section]:
    """Return a line for each dependency that is used heavily, and mainly by this page's code."""
    context, wording = component.context, component.wording
    lines: list[Line] = []
    places = []
    for dependency in context.analysis.used_dependencies:
        here = [use for use in dependency.uses if use.user in component.symbols]
        is_heavy = len({use.name for use in here}) >= _HEAVY_USE and len(here) * 2 > len(dependency.uses)
        if is_heavy and len(lines) < _MAX_LEANED_ON:
            lines.append((cite_place(dependency.place, dependency.name), ": ", *_told(here, context)))
            places += [use.place for use in here]
    heading = wording.heading("dependency_uses.heading")
    return [Section("dependencies", heading, (Bullets(tuple(lines)),), sources_of(places))] if lines else []


def _told_by_page(uses: Sequence[DependencyUse], context: PageContext) -> Line:
    """Say which parts of an application use a dependency most, and for which of its names.

    Among hundreds of users, any one definition would be a chance pick.
    """
    homes = Counter(filter(None, (context.homes.of_symbol(use.user) for use in uses)))
    if not homes or len({use.user for use in uses}) <= _MAX_USERS:
        return _told(uses, context)
    firsts = {use.name: use.place for use in reversed(uses)}
    most_used = Counter(use.name for use in uses).most_common(_MAX_NAMES)
    wording = context.wording
    names = wording.listed(cite_place(firsts[name], name) for name, _ in most_used)
    pages = wording.listed(PageLink(page.slug, page.title) for page, _ in homes.most_common(_MAX_USERS))
    return wording.line("dependency_uses.by_page", pages=pages, names=names)


def _told(uses: Sequence[DependencyUse], context: PageContext) -> Line:
    """Return a sentence for each of the main users, as long as it brings a name that is new."""
    by_user = defaultdict(list)
    for use in uses:
        by_user[use.user].append(use)
    scores = context.importance.scores
    sentences: list[Line] = []
    told: set[str] = set()
    for user in sorted(by_user, key=lambda id: -len(by_user[id]) * scores.get(id, 0)):
        new = [use for use in by_user[user] if use.name not in told]
        if new and len(sentences) < _MAX_USERS:
            told.update(use.name for use in new)
            sentences.append(_sentence(new, context))
    return joined(sentences)


def _sentence(uses: Sequence[DependencyUse], context: PageContext) -> Line:
    """Say what one definition extends or, failing that, calls or imports."""
    kind = next(kind for kind in UseKind if any(use.kind is kind for use in uses))
    cited = {use.name: cite_place(use.place, use.name) for use in uses if use.kind is kind}
    user = context.graph.symbols[uses[0].user]
    names = context.wording.listed(list(cited.values())[:_MAX_NAMES])
    # A class that has the name of its base is told from it by its qualified name.
    name = user.qualname if user.name in cited else label(user)
    return context.wording.line(f"dependency_uses.{kind}", user=cite_symbol(user, name), names=names)


def _comment(dependency: UsedDependency) -> Line:
    text = html.escape(dependency.comment.rstrip("."), quote=False)
    return (Prose(f"{text}.", dependency.place.path),) if text else ()
