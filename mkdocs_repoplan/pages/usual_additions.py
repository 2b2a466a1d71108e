"""Where one more of the usual things goes: a route, an entity, a job, a setting, or a family's member."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from mkdocs_repoplan.analysis.extension.model import Share, Sibling
from mkdocs_repoplan.analysis.requested_routes import handler_id
from mkdocs_repoplan.analysis.source_text import unmasked_lines
from mkdocs_repoplan.pages.citations import citations_in, cite_file, cite_place
from mkdocs_repoplan.pages.components.extending import family_name, family_section, history_lines, home_of
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.model import Block, Bullets, Citation, Code, Inline, Line, PageLink, Section
from mkdocs_repoplan.pages.sections import MAX_SOURCES
from mkdocs_repoplan.pages.system.cells import joined
from mkdocs_repoplan.planning.model import PlannedPage
from mkdocs_repoplan.repo.model import File
from mkdocs_repoplan.system.model import ANY_METHOD, EffectKind, EntryKind, EntryPoint, Place

_MIN_SIBLINGS = 3
_MAX_FRAMEWORKS = 2
_MAX_LINKS = 6
_MAX_HOMELESS_FAMILIES = 3
_MIGRATIONS = re.compile(r"(.*?\b(migrations?|migrate|alembic/versions|changelog)/)(?=[^/]*\d)", re.I)
"""The folder of a file or folder whose name has a serial number or a date."""
_PLACE_FOR_JOBS = re.compile(r"job|task|work|schedul|cron|queue|celery|background|periodic|consum", re.I)


def usual_additions(context: PageContext) -> list[Section]:
    """Return a line for each kind of thing, and the sections of the families that are spread over pages."""
    wording = context.wording
    lines = [line for line in _kinds(context) if line] if context.analysis.is_application else []
    links: dict[PlannedPage, Line] = {}
    homeless: list[Section] = []
    for family in context.analysis.families:
        home = home_of(family, context)
        if home is None and len(homeless) < _MAX_HOMELESS_FAMILIES:
            homeless += family_section(family, context)
        elif home and home not in links and len(links) < _MAX_LINKS and family_section(family, context):
            name, page = Code(family_name(family, context)), PageLink(home.slug, home.title)
            links[home] = wording.line("usual_additions.family", name=name, page=page)
    blocks: list[Block] = [Bullets(tuple(lines))] if lines else []
    if links:
        blocks.append(wording.paragraph("usual_additions.families", families=wording.listed(links.values())))
    paths = [each.path for each in citations_in(tuple(lines))]
    paths += [family.example.paths[0] for family in context.analysis.families[:1]]
    sources = tuple(map(cite_file, context.citable(dict.fromkeys(paths))[:MAX_SOURCES]))
    heading = wording.heading("usual_additions.heading")
    return [*([Section("adding", heading, tuple(blocks), sources)] if blocks else []), *homeless]


def _kinds(context: PageContext) -> Iterator[Line]:
    system = context.analysis.system
    for kind in (EntryKind.ROUTE, EntryKind.JOB, EntryKind.COMMAND):
        entries = [each for each in system.entry_points if each.kind is kind and each.complete]
        # One that writes shows more of the habits than the home page does.
        entries.sort(key=lambda each: (not each.targets(EffectKind.WRITE), len(each.name)))
        frameworks = Counter(each.framework for each in entries if each.framework)
        for framework, _ in frameworks.most_common(_MAX_FRAMEWORKS):
            thing = context.wording.text(f"usual_additions.kinds.{kind}")
            if len(frameworks) > 1:
                thing = context.wording.text(
                    "usual_additions.with_framework", thing=thing, framework=framework
                )
            alike = [each for each in entries if each.framework == framework]
            if kind is not EntryKind.JOB or _have_own_place(alike):
                yield _entry_points(thing, alike, context)
    entity, setting = (
        context.wording.text(f"usual_additions.kinds.{each}") for each in ("entity", "setting")
    )
    if entities := _declared(entity, [(each.name, each.place) for each in system.entities], context):
        yield entities
        yield _migrations(context)
    if settings := _declared(setting, [(each.name, each.place) for each in system.settings], context):
        described = [each.description_place for each in system.settings if each.description_place]
        read_in = {each.place.path for each in system.settings}
        where = _where([each for each in described if each.path not in read_in], context)
        yield joined(
            [settings, context.wording.line("usual_additions.described", where=where) if where else ()]
        )


def _have_own_place(jobs: Sequence[EntryPoint]) -> bool:
    """False where jobs are only marked methods of other code, such as a mail service."""
    return sum(bool(_PLACE_FOR_JOBS.search(each.place.path)) for each in jobs) * 2 > len(jobs)


def _entry_points(thing: str, entries: Sequence[EntryPoint], context: PageContext) -> Line:
    declared = _declared(
        thing, [(each.label.removeprefix(f"{ANY_METHOD} "), each.place) for each in entries], context
    )
    symbols = context.graph.symbols
    handlers = [symbols[id] for each in entries if (id := handler_id(each, context.graph)) in symbols]
    declared_in = {each.place.path for each in entries}
    elsewhere = [Place(each.path, each.start, each.end) for each in handlers if each.path not in declared_in]
    where = _where(elsewhere, context) if declared and len(elsewhere) * 2 > len(entries) else ()
    return joined([declared, context.wording.line("usual_additions.handlers", where=where) if where else ()])


def _declared(thing: str, things: Sequence[tuple[str, Place]], context: PageContext) -> Line:
    """Say where most things of a kind are declared, and what the commits that added a file of them did."""
    where = _where([place for _, place in things], context)
    if not where:
        return ()
    folder = _main_folder([place.path for _, place in things])
    name, place = next((name, place) for name, place in things if place.path.startswith(folder))
    files = [Sibling(path, path, (path,)) for path in dict.fromkeys(place.path for _, place in things)]
    is_file_for_each = len(files) * 2 > len(things)
    history = history_lines(context.analysis.additions.of(files), context) if is_file_for_each else ()
    named = [each.path for each in citations_in(where)] or [folder]
    share = Share.ALL if all(each.path.startswith(tuple(named)) for _, each in things) else Share.MOST
    sentence = context.wording.line(
        f"usual_additions.declared.{share}", thing=thing, where=where, example=cite_place(place, name)
    )
    return joined([sentence, *history])


def _where(places: Sequence[Place], context: PageContext) -> Line:
    """Return the one or two files that hold most of these places, or else the folder that does."""
    if len(places) < _MIN_SIBLINGS:
        return ()
    counts = Counter(place.path for place in places)
    folder = _main_folder([place.path for place in places])
    main: list[Inline] = []
    covered = 0
    for path, count in counts.most_common(2 if len(places) > 2 * _MIN_SIBLINGS else 1):
        main.append(cite_file(context.inventory.files[path], path))
        covered += count
        if covered * 4 >= len(places) * 3:
            return context.wording.listed(main)
    return (Code(folder),) if folder.endswith("/") else tuple(main[:1]) if folder else ()


def _main_folder(paths: Sequence[str]) -> str:
    """Return the deepest folder, with its slash, or the file that holds most of these. Or nothing."""
    counts: Counter[str] = Counter(paths)
    for path in paths:
        parts = path.split("/")
        counts.update("/".join(parts[:depth]) + "/" for depth in range(1, len(parts)))
    return max((name for name, count in counts.items() if count * 2 > len(paths)), key=len, default="")


def _migrations(context: PageContext) -> Line:
    """Name the folder with the most numbered migrations, the last one, and what else a new one changes."""
    folders = {path: match[1] for path in context.inventory.files if (match := _MIGRATIONS.match(path))}
    for folder, count in Counter(folders.values()).most_common(1):
        files = context.citable(path for path in folders if folders[path] == folder)
        if count >= _MIN_SIBLINGS and files:
            last = max(files, key=lambda file: _in_numeric_order(file.path))
            example = Citation(last.path, 1, last.lines, label=posixpath.relpath(last.path, folder))
            start = context.wording.line("usual_additions.migrations", folder=Code(folder), example=example)
            additions = context.analysis.additions.of([Sibling(f.path, f.path, (f.path,)) for f in files])
            return joined(
                [start, _migration_index(folder, files, context), *history_lines(additions, context)]
            )
    return ()


def _migration_index(folder: str, migrations: Sequence[File], context: PageContext) -> Line:
    """Name the file in or beside their folder that lists the migrations, such as a master changelog."""
    names = {posixpath.basename(file.path) for file in migrations}
    own = {file.path for file in migrations}
    near = (folder.rstrip("/"), posixpath.dirname(folder.rstrip("/")))
    paths = [path for path in context.inventory.files if posixpath.dirname(path) in near and path not in own]
    for file in context.citable(paths) if len(names) >= _MIN_SIBLINGS else ():
        text = "\n".join(unmasked_lines(context.inventory, file.path))
        count = sum(name in text for name in names)
        if count * 2 > len(names):
            share = Share.of(count, len(names))
            return context.wording.line(f"usual_additions.index.{share}", file=cite_file(file, file.path))
    return ()


def _in_numeric_order(path: str) -> list[int]:
    return [int(digits) for digits in re.findall(r"\d{1,18}", path)]
