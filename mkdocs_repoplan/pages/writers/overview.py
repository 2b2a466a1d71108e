"""The first page: what the project is, what it is built on, what it offers, and what to read next.

An application is presented by what runs, its features and its main flows. A library or a tool is presented
by a first example and its central definitions.
"""

import posixpath
from collections import defaultdict
from collections.abc import Sequence

from mkdocs_repoplan.analysis.key_concepts import MAX_CONCEPTS, KeyConcept, find_key_concepts
from mkdocs_repoplan.graph.model import Symbol
from mkdocs_repoplan.languages.kinds import CLASSES, Kind
from mkdocs_repoplan.pages.aims import aims
from mkdocs_repoplan.pages.citations import cite_file, cite_place, cite_symbol
from mkdocs_repoplan.pages.components.model import Component, named
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.dependencies import files_under
from mkdocs_repoplan.pages.descriptions import describe, describe_by_members, describe_page, flow_links
from mkdocs_repoplan.pages.introduction import introduction
from mkdocs_repoplan.pages.model import Block, Bullets, Code, Line, PageLink, Section
from mkdocs_repoplan.pages.public_interface import public_interface
from mkdocs_repoplan.pages.sections import (
    MAX_SOURCES,
    example_section,
    make_table,
    sources_of_pages,
    summarise,
    table_with_fold,
)
from mkdocs_repoplan.pages.stack import built_on
from mkdocs_repoplan.pages.system.cells import code_cell, joined, sources_of, symbol_cell
from mkdocs_repoplan.pages.system.process_diagram import by_importance
from mkdocs_repoplan.planning.model import PageKind, PlannedPage
from mkdocs_repoplan.system.model import EntryKind, EntryPoint, Process

_MAX_OPEN_PACKAGES = 12
_MAX_FEATURES = 12
_MAX_PROCESSES = 4
_MAX_JOBS = 3


def write(page: PlannedPage, context: PageContext) -> list[Section]:
    """Return the sections for which the repository has something to say."""
    about = introduction(context)
    if context.analysis.is_application:
        middle = [built_on(context), _what_runs(context), _features(context) or _concepts(context)]
    else:
        middle = [_first_example(about, context), _concepts(context), built_on(context)]
    has_architecture = any(each.kind is PageKind.ARCHITECTURE for each in context.plan.pages)
    has_decisions = any(each.kind is PageKind.DECISIONS for each in context.plan.pages)
    sections = (
        *about,
        *([] if has_decisions else aims(context, about)),
        *middle,
        flow_links(context.flows.main_flows, context),
        *([] if has_architecture else public_interface(context)),
        _packages(context),
        # The reader of an application begins with its main flows.
        None if context.analysis.is_application else _where_to_begin(context),
    )
    return [section for section in sections if section]


def _first_example(about: Sequence[Section], context: PageContext) -> Section | None:
    """Return the first example, unless the introduction holds it."""
    example = context.analysis.first_example
    if example is None:
        return None
    snippet = example.snippet
    for source in (source for section in about for source in section.sources):
        if source.path == snippet.path and source.start <= snippet.start <= source.end:
            return None
    return example_section(context.wording.heading("overview.example"), example)


def _concepts(context: PageContext) -> Section | None:
    """Return a table of those central definitions of which there is something to say."""
    example = context.analysis.first_example
    concepts = find_key_concepts(
        context.analysis, example.symbols if example else (), context.page_and_parent
    )
    described = {each: about for each in concepts if (about := _concept_line(each, context))}
    if not described:
        return None
    rows = []
    for concept, about in described.items():
        home = context.homes.of_symbol(concept.symbol.id)
        methods = joined([(named(each),) for each in concept.members], ", ")
        rows.append(((named(concept.symbol),), about, methods, (_link(home),) if home else ()))
    table = make_table(context.wording.columns("overview.concepts"), rows)
    sources = tuple(cite_symbol(each.symbol) for each in described)[:MAX_SOURCES]
    return Section("ideas", context.wording.heading("overview.concepts.heading"), (table,), sources)


def _concept_line(concept: KeyConcept, context: PageContext) -> Line:
    """Say what a definition is, and what sets its related types apart from it."""
    wording, symbol = context.wording, concept.symbol
    phrases = [describe(symbol, context) or describe_by_members(symbol, concept.members, context)]
    # An alias of which nothing is known is not explained by what is like it.
    for relative in concept.relatives if phrases[0] or symbol.kind is not Kind.VARIABLE else ():
        if said := summarise(relative, context):
            phrases.append(wording.line("overview.concepts.related", name=named(relative), sentence=said))
    return joined(phrases)


def _what_runs(context: PageContext) -> Section | None:
    """Return a line for each main process, and one for what runs on a schedule."""
    wording, system = context.wording, context.analysis.system
    processes = [each for each in by_importance(system.processes) if each.command or each.image]
    own = [each for each in processes if each.starts]
    needed = {used.name for each in own for used in each.uses}
    # What the application neither is nor needs, such as a monitor, is left to the page on the system.
    processes = [each for each in processes if not own or each in own or each.name in needed][:_MAX_PROCESSES]
    items = [_process_line(each, context) for each in processes]
    scheduled = [job for job in system.of_kind(EntryKind.JOB) if job.schedule]
    jobs = scheduled or system.of_kind(EntryKind.JOB)
    if jobs:
        names = wording.listed(_job_line(job, context) for job in jobs[:_MAX_JOBS])
        key = ("scheduled" if scheduled else "queued") + ("_some" if jobs[_MAX_JOBS:] else "")
        items.append(wording.line(f"overview.running.{key}", names=names))
    if not items:
        return None
    blocks: list[Block] = [Bullets(tuple(items))]
    if pages := [page for page in context.plan.pages if page.kind in (PageKind.SYSTEM, PageKind.JOBS)]:
        blocks.append(wording.paragraph("overview.running.more", pages=wording.listed(map(_link, pages))))
    sources = sources_of([*(each.place for each in processes), *(job.place for job in jobs[:1])])
    return Section("running", wording.heading("overview.running.heading"), tuple(blocks), sources)


def _job_line(job: EntryPoint, context: PageContext) -> Line:
    name = cite_place(job.place, job.name)
    schedule = code_cell(job.schedule, job.place)
    return context.wording.line("overview.running.job", name=name, schedule=schedule) if schedule else (name,)


def _process_line(process: Process, context: PageContext) -> Line:
    wording = context.wording
    phrases = []
    if symbol := symbol_cell(process.starts, context):
        phrases.append(wording.line("system.processes.starts", symbol=symbol))
    elif process.image:
        phrases.append(wording.line("system.processes.image", image=Code(process.image)))
    else:
        command = code_cell(process.command, process.place)
        phrases.append(wording.line("system.processes.command", command=command))
    if process.ports:
        ports = wording.listed(map(Code, process.ports))
        phrases.append(wording.line("system.processes.ports", count=len(process.ports), ports=ports))
    if process.uses:
        # Another file is another way to deploy, which may have another database.
        together = [used for used in process.uses if used.place.path == process.uses[0].place.path]
        names = wording.listed(cite_place(used.place, used.name) for used in together)
        phrases.append(wording.line("system.processes.uses", names=names))
    name, file = cite_place(process.place, process.name), Code(process.place.path)
    return wording.line("overview.running.process", name=name, file=file, facts=joined(phrases))


def _features(context: PageContext) -> Section | None:
    """Return a table of the first features, in the order of the navigation."""
    features = {page.slug: page for page in context.plan.pages if page.kind is PageKind.FEATURE}
    main = [page for page in features.values() if page.parent not in features][:_MAX_FEATURES]
    sources = sources_of_pages(main, context)
    if not sources:
        return None
    rows = [((_link(page),), describe_page(page, context)) for page in main]
    table = make_table(context.wording.columns("overview.features"), rows)
    heading = context.wording.heading("overview.features.heading")
    return Section("features", heading, (table,), sources)


def _packages(context: PageContext) -> Section | None:
    """Return a table of the packages that are published from the repository, where there are several."""
    public = [manifest for manifest in context.inventory.manifests if manifest.name and not manifest.private]
    folders = {posixpath.dirname(manifest.path): manifest for manifest in reversed(public)}
    owned: dict[str, set[str]] = defaultdict(set)
    for path in context.homes.by_file:
        folder = posixpath.dirname(path)
        while folder and folder not in folders:
            folder = posixpath.dirname(folder)
        owned[folder].add(path)
    packages = sorted(folders.keys() & owned.keys())
    if len(packages) < 2:
        return None
    spans = {page: set(files_under(page, context)) for page in context.plan.pages if page.is_component}
    packages.sort(key=lambda f: (bool(f), -max(context.importance.scores.get(p, 0) for p in owned[f])))
    rows = []
    for folder in packages:
        manifest, own = folders[folder], owned[folder]
        home = max(spans, key=lambda page: len(spans[page] & own) / len(spans[page] | own))
        name = cite_file(context.inventory.files[manifest.path], manifest.name)
        rows.append(((name,), (manifest.description,) if manifest.description else (), (_link(home),)))
    titles = context.wording.columns("overview.packages")
    blocks = table_with_fold(titles, rows, _MAX_OPEN_PACKAGES, context.wording.text("overview.packages.rest"))
    sources = tuple(cite_file(context.inventory.files[folders[f].path]) for f in packages[:MAX_SOURCES])
    return Section("packages", context.wording.heading("overview.packages.heading"), blocks, sources)


def _where_to_begin(context: PageContext) -> Section | None:
    """Name the main definition of each of the first parts. The navigation gives the order of pages."""
    parts = [page for page in context.children(None) if page.kind in (PageKind.FEATURE, PageKind.COMPONENT)]
    starts = {page: main for page in parts[:MAX_SOURCES] if (main := _first_definition(page, context))}
    if not starts:
        return None
    wording = context.wording
    definitions = wording.listed(
        wording.line("overview.reading.start", name=named(main), file=Code(main.path), page=_link(page))
        for page, main in starts.items()
    )
    said = wording.paragraph("overview.reading.code", definitions=definitions)
    heading = wording.heading("overview.reading.heading")
    return Section("reading", heading, (said,), tuple(map(cite_symbol, starts.values())))


def _first_definition(page: PlannedPage, context: PageContext) -> Symbol | None:
    """Return the most central of the project's concepts that a page explains, or else its own main one."""
    concepts = context.importance.concepts[:MAX_CONCEPTS]
    own = (each for each in concepts if context.homes.of_symbol(each.id) is page and each.kind in CLASSES)
    return next(own, None) or Component.of(page, context).main_definition


def _link(page: PlannedPage) -> PageLink:
    return PageLink(page.slug, page.title)
