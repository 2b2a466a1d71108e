"""How to add one more to a family of siblings: what to define, what to copy, and where else to name it."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from mkdocs_repoplan.analysis.extension.class_families import is_interface
from mkdocs_repoplan.analysis.extension.model import Additions, Family, Sibling
from mkdocs_repoplan.languages.kinds import Kind
from mkdocs_repoplan.pages.citations import citations_in, cite_file, cite_place, cite_symbol
from mkdocs_repoplan.pages.components.model import Component, named
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.model import Bullets, Citation, Code, Inline, Line, Section
from mkdocs_repoplan.pages.sections import MAX_SOURCES
from mkdocs_repoplan.pages.system.cells import joined
from mkdocs_repoplan.planning.model import PlannedPage

_MAX_FAMILIES = 3
_MIN_NAMED_ALONE = 5
"""Fewer subclasses that share no method are variants of a record, and any of their users names them all."""
_MAX_LONE = 4
_MAX_REQUIRED = 20
"""An interface with more methods is only cited."""
_MAX_USUAL = 6
_MAX_MENTIONS = 6
_FILES_OF_A_FOLDER = 4
"""So many files of one folder, such as its translations, are named as that folder."""
_SHORT_ID = 8


def how_to_add(component: Component) -> list[Section]:
    """Return a section for each of the largest families that are at home on a page."""
    context, paths = component.context, {file.path for file in component.files}
    families = [
        family
        for family in context.analysis.families
        if (family.base in component.symbols or any(each.paths[0] in paths for each in family.members))
        and home_of(family, context) is component.page
    ]
    sections = (each for family in families for each in family_section(family, context))
    lone = [family for family in families if len(family.members) == 1]
    return [*islice(sections, _MAX_FAMILIES), *_replaceable(lone, context)]


def _replaceable(families: Sequence[Family], context: PageContext) -> list[Section]:
    """Return a line for each abstract type that has one implementation."""
    wording, symbols = context.wording, context.graph.symbols
    ranked = sorted(families, key=lambda family: -context.importance.scores.get(family.base, 0))[:_MAX_LONE]
    lines = []
    for family in ranked:
        base = symbols[family.base]
        verb = "implement" if is_interface(base) else "subclass"
        start = wording.line(
            f"extending.lone.{verb}", base=named(base), example=_cite(family.example, family, context)
        )
        lines.append(joined([start, *_definitions(family, context)]))
    sources = tuple(cite_symbol(symbols[family.base]) for family in ranked[:MAX_SOURCES])
    heading = wording.heading("extending.lone.heading")
    return [Section("replacing", heading, (Bullets(tuple(lines)),), sources)] if lines else []


def home_of(family: Family, context: PageContext) -> PlannedPage | None:
    """Return the page that has most of the members, or else their base."""
    homes = Counter(context.homes.of_symbol(member.id) for member in family.members)
    page, count = homes.most_common(1)[0]
    return page if page and count * 2 > len(family.members) else context.homes.of_symbol(family.base)


def family_section(family: Family, context: PageContext) -> list[Section]:
    """Return the steps, or nothing if all that is known is that the members are alike."""
    additions = context.analysis.additions.of(family.members)
    needs = [*_definitions(family, context), *_other_places(family, additions, context)]
    is_shown_by_names_alone = not (family.required or family.usual or additions or family.folder)
    if not needs or len(family.members) < (_MIN_NAMED_ALONE if is_shown_by_names_alone else 2):
        return []
    steps = (_first_step(family, context), *needs, *_latest(family, additions, context))
    example = context.graph.symbols[family.example.id]
    cited = [*(cite_symbol(context.graph.symbols[id]) for id in [family.base] if id), cite_symbol(example)]
    cited += [Citation(each.path, each.start, each.end) for each in citations_in(steps)]
    first_by_path: dict[str, Citation] = {}
    for each in cited:
        first_by_path.setdefault(each.path, each)
    sources = tuple(first_by_path.values())[:MAX_SOURCES]
    heading = context.wording.heading(
        f"extending.heading.{'class' if family.base else 'folder'}", name=family_name(family, context)
    )
    return [Section(f"adding:{family.base or family.folder}", heading, (Bullets(steps),), sources)]


def family_name(family: Family, context: PageContext) -> str:
    """Return the name of the base or of the folder."""
    if family.base:
        return context.graph.symbols[family.base].name
    return f"{posixpath.basename(family.folder)}/"


def _first_step(family: Family, context: PageContext) -> Line:
    wording = context.wording
    folder = Code(f"{family.folder}/")
    if family.base:
        base = context.graph.symbols[family.base]
        verb = "implement" if is_interface(base) else "subclass"
        start = wording.line(f"extending.{verb}", base=named(base))
        where = wording.line("extending.most_are_in", folder=folder) if family.folder else ()
    else:
        is_file = posixpath.dirname(family.example.id) == family.folder
        start = wording.line(f"extending.{'new_file' if is_file else 'new_folder'}", folder=folder)
        where = ()
    return joined(
        [start, where, wording.line("extending.copy", example=_cite(family.example, family, context))]
    )


def _definitions(family: Family, context: PageContext) -> Iterator[Line]:
    wording = context.wording

    def listed(ids: Sequence[str]) -> Line:
        return wording.listed(named(context.graph.symbols[id]) for id in ids)

    if len(family.required) > _MAX_REQUIRED:
        yield wording.line("extending.required_many", count=len(family.required))
    elif family.required:
        yield wording.line("extending.required", names=listed(family.required))
    if family.outside_base:
        yield wording.line("extending.outside_base", name=Code(family.outside_base))
    if family.usual:
        sentence = "also_usual" if family.required else "usual"
        yield wording.line(f"extending.{sentence}", names=listed(family.usual[:_MAX_USUAL]))


def _other_places(family: Family, additions: Additions | None, context: PageContext) -> Iterator[Line]:
    wording = context.wording
    yield from history_lines(additions, context)
    changed = additions.changed if additions else ()
    folders = Counter(map(posixpath.dirname, changed))
    mentions = [
        cite_place(each.place, each.place.path)
        for each in family.mentions
        if each.place.path not in changed and folders[posixpath.dirname(each.place.path)] < _FILES_OF_A_FOLDER
    ]
    if places := _by_folder(mentions, context)[:_MAX_MENTIONS]:
        yield wording.line("extending.mentions", places=wording.listed(places))


def history_lines(additions: Additions | None, context: PageContext) -> Iterator[Line]:
    """Yield what most of the commits that added a member did besides."""
    if additions is None:
        return
    wording = context.wording
    if files := [cite_file(file, file.path) for file in context.citable(additions.changed)]:
        places = wording.listed(_by_folder(files, context))
        yield wording.line("extending.history.changed", count=additions.count, places=places)
    if additions.extended:
        folders = wording.listed(Code(f"{folder}/") for folder in additions.extended)
        yield wording.line("extending.history.extended", count=additions.count, folders=folders)


def _latest(family: Family, additions: Additions | None, context: PageContext) -> Iterator[Line]:
    if additions:
        yield context.wording.line(
            "extending.history.latest",
            member=_cite(additions.latest_member, family, context),
            commit=Code(additions.latest_id[:_SHORT_ID]),
            subject=additions.latest_subject,
        )


def _by_folder(cited: Iterable[Citation], context: PageContext) -> list[Inline | Line]:
    """Return these citations of files, with one for all where a folder has many of one type."""
    groups = defaultdict(list)
    for each in cited:
        groups[posixpath.dirname(each.path), posixpath.splitext(each.path)[1]].append(each)
    places: list[Inline | Line] = []
    for (folder, _), group in groups.items():
        is_text = all(each.path not in context.graph.symbols for each in group)
        if folder and is_text and len(group) >= _FILES_OF_A_FOLDER:
            first = Citation(group[0].path, group[0].start, group[0].end, label=f"{folder}/")
            places.append(context.wording.line("extending.files_of", count=len(group), folder=first))
        else:
            places += group
    return places


def _cite(member: Sibling, family: Family, context: PageContext) -> Citation:
    """Cite a member by its name or, if that does not tell it from the others, by its path."""
    is_ambiguous = sum(each.name == member.name for each in family.members) > 1
    symbol = context.graph.symbols[member.id]
    return cite_symbol(symbol, symbol.path if symbol.kind is Kind.FILE or is_ambiguous else symbol.name)
