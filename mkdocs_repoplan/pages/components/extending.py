"""How to add one more to a family of siblings: what to define, what to copy, and where else to name it."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from mkdocs_repoplan.analysis.extension.class_families import is_interface
from mkdocs_repoplan.analysis.extension.model import Additions, Share, Sibling, SiblingFamily
from mkdocs_repoplan.analysis.symbols import short_name
from mkdocs_repoplan.languages.kinds import Kind
from mkdocs_repoplan.pages.citations import citations_in, cite_file, cite_place, cite_symbol
from mkdocs_repoplan.pages.components.model import Component, named
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.model import Bullets, Citation, Code, Inline, Line, Section
from mkdocs_repoplan.pages.sections import MAX_SOURCES
from mkdocs_repoplan.pages.system.cells import joined
from mkdocs_repoplan.planning.model import PlannedPage

_MAX_FAMILIES = 2
_MIN_UNREGISTERED = 4
"""An application with fewer members of a family has no habit of adding to it."""
_MAX_LONE = 4
_MAX_REQUIRED = 20
"""An interface with more methods is only cited."""
_MAX_USUAL = 6
_MAX_MENTIONS = 6
_MAX_REGISTRIES = 3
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


def _replaceable(families: Sequence[SiblingFamily], context: PageContext) -> list[Section]:
    """Return a line for each abstract type that has one implementation."""
    wording, symbols = context.wording, context.graph.symbols
    ranked = sorted(families, key=lambda family: -context.importance.scores.get(family.base, 0))[:_MAX_LONE]
    lines = []
    for family in ranked:
        base = symbols[family.base]
        verb = "implement" if is_interface(base) else "subclass"
        start = wording.line(
            f"extending.{verb}", base=named(base), example=_cite(family.example, family, context)
        )
        lines.append(joined([start, *_definitions(family, context)]))
    sources = tuple(cite_symbol(symbols[family.base]) for family in ranked[:MAX_SOURCES])
    heading = wording.heading("extending.lone.heading")
    return [Section("replacing", heading, (Bullets(tuple(lines)),), sources)] if lines else []


def home_of(family: SiblingFamily, context: PageContext) -> PlannedPage | None:
    """Return the page that has most of the members, or else their base."""
    homes = Counter(context.homes.of_symbol(member.id) for member in family.members)
    page, count = homes.most_common(1)[0]
    return page if page and count * 2 > len(family.members) else context.homes.of_symbol(family.base)


def family_section(family: SiblingFamily, context: PageContext) -> list[Section]:
    """Return the steps, or nothing if they would tell no more than a look at any member."""
    additions = context.analysis.additions.of(family.members)
    if not _is_worth_telling(family, additions, context):
        return []
    needs = [*_definitions(family, context), *_other_places(family, additions, context)]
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


def _is_worth_telling(family: SiblingFamily, additions: Additions | None, context: PageContext) -> bool:
    """Say whether a family is one that grows, and something is known of what a new member needs."""
    if any(each.registry for each in family.mentions):
        return True
    if additions and (additions.changed or additions.extended):
        return True
    has_methods = bool(family.required or family.usual)
    if not context.analysis.is_application:
        return len(family.members) > 1 and (has_methods or bool(family.folder and family.mentions))
    # Subclasses that all stand in one file are the variants that this file needs.
    files = {member.paths for member in family.members}
    if len(files) == 1:
        return False
    if has_methods:
        return len(family.members) >= _MIN_UNREGISTERED or bool(family.mentions)
    return bool(family.folder and family.mentions)


def family_name(family: SiblingFamily, context: PageContext) -> str:
    """Return the name of the base or of the folder."""
    if family.base:
        return context.graph.symbols[family.base].name
    return f"{posixpath.basename(family.folder)}/"


def _first_step(family: SiblingFamily, context: PageContext) -> Line:
    wording = context.wording
    folder, example = Code(f"{family.folder}/"), _cite(family.example, family, context)
    if family.base:
        base = context.graph.symbols[family.base]
        verb = "implement" if is_interface(base) else "subclass"
        start = wording.line(f"extending.{verb}", base=named(base), example=example)
        inside = sum(posixpath.dirname(each.paths[0]) == family.folder for each in family.members)
        share = Share.of(inside, len(family.members))
        where = wording.line(f"extending.folder.{share}", folder=folder) if family.folder else ()
    else:
        is_file = posixpath.dirname(family.example.id) == family.folder
        start = wording.line(
            "extending.new_file" if is_file else "extending.new_folder", folder=folder, example=example
        )
        where = ()
    return joined([start, where])


def _definitions(family: SiblingFamily, context: PageContext) -> Iterator[Line]:
    wording = context.wording

    def listed(ids: Sequence[str]) -> Line:
        return wording.listed(named(context.graph.symbols[id]) for id in ids)

    if len(family.required) > _MAX_REQUIRED:
        yield wording.line("extending.required_many", count=len(family.required))
    elif family.required:
        yield wording.line("extending.required", names=listed(family.required))
    if family.outside_base:
        sentence = "may_require" if family.base else f"outside_base.{family.outside_share}"
        yield wording.line(f"extending.{sentence}", name=Code(family.outside_base))
    by_share = defaultdict(list)
    for id, share in family.usual.items():
        by_share[share].append(id)
    usual = [
        wording.line(f"extending.usual.{share}", names=listed(by_share[share][:_MAX_USUAL]))
        for share in Share
        if share in by_share
    ]
    if usual:
        yield joined(usual)


def _other_places(family: SiblingFamily, additions: Additions | None, context: PageContext) -> Iterator[Line]:
    wording = context.wording
    total = len(family.members)
    for each in [each for each in family.mentions if each.registry][:_MAX_REGISTRIES]:
        name = cite_place(each.place, short_name(context.graph, context.graph.symbols[each.registry]))
        sentence = f"extending.registry.{Share.of(each.count, total)}"
        yield wording.line(sentence, registry=name, file=Code(each.place.path))
    yield from history_lines(additions, context)
    changed = additions.changed if additions else ()
    folders = Counter(map(posixpath.dirname, changed))
    mentions = []
    for each in family.mentions:
        path = each.place.path
        if not (each.registry or path in changed or folders[posixpath.dirname(path)] >= _FILES_OF_A_FOLDER):
            mentions.append(each)
    if mentions:
        places = _by_folder((cite_place(each.place, each.place.path) for each in mentions), context)
        share = Share.of(min(each.count for each in mentions), total)
        yield wording.line(f"extending.mentions.{share}", places=wording.listed(places[:_MAX_MENTIONS]))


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


def _latest(family: SiblingFamily, additions: Additions | None, context: PageContext) -> Iterator[Line]:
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


def _cite(member: Sibling, family: SiblingFamily, context: PageContext) -> Citation:
    """Cite a member by its name, with its path if the name does not tell it from the others."""
    is_ambiguous = sum(each.name == member.name for each in family.members) > 1
    symbol = context.graph.symbols[member.id]
    if symbol.kind is Kind.FILE:
        return cite_symbol(symbol, symbol.path)
    return cite_symbol(symbol, f"{symbol.name} ({symbol.path})" if is_ambiguous else symbol.name)
