"""The page on what runs, and what it talks to."""

from collections.abc import Sequence

from mkdocs_repoplan.analysis.services import OutsideService, find_services
from mkdocs_repoplan.pages.citations import cite_place
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.model import Citation, Code, Line, Section
from mkdocs_repoplan.pages.sections import MAX_SOURCES, make_table
from mkdocs_repoplan.pages.system.cells import (
    cite_within,
    code_cell,
    first_few,
    joined,
    sources_of,
    symbol_cell,
)
from mkdocs_repoplan.pages.system.gaps import gap_notice
from mkdocs_repoplan.pages.system.process_diagram import by_importance, process_diagram
from mkdocs_repoplan.planning.model import PlannedPage
from mkdocs_repoplan.system.model import Process

_MAX_NAMES = 4
_MAX_FILES = 2


def write(page: PlannedPage, context: PageContext) -> list[Section]:
    """Return the diagram, a table of the processes, and one of the services that the code calls."""
    system = context.analysis.system
    services = find_services(system)
    sections = []
    if diagram := process_diagram(system.processes, services, context):
        sources = tuple(dict.fromkeys(arrow.proof for arrow in diagram.arrows))[:MAX_SOURCES]
        sections.append(Section("system-diagram", None, (diagram,), sources))
    if system.processes:
        sections.append(_processes(by_importance(system.processes), context))
    sections += gap_notice(["process"], (), context)
    if services:
        sections.append(_services(services, context))
    return sections


def _processes(processes: Sequence[Process], context: PageContext) -> Section:
    rows = [
        ((cite_place(each.place, each.name),), _what_it_runs(each, context), _network(each, context))
        for each in processes
    ]
    table = make_table(context.wording.columns("system.processes"), rows)
    sources = sources_of(place for each in processes for place in (each.place, *each.other_places))
    return Section("processes", context.wording.heading("system.processes.heading"), (table,), sources)


def _what_it_runs(process: Process, context: PageContext) -> Line:
    wording = context.wording
    phrases = []
    if process.image:
        phrases.append(wording.line("system.processes.image", image=Code(process.image)))
    command = code_cell(process.command, process.place)
    if command and process.runs:
        inner = code_cell(process.runs.name, process.runs.place)
        phrases.append(wording.line("system.processes.indirect_command", command=command, inner=inner))
    elif command:
        phrases.append(wording.line("system.processes.command", command=command))
    if symbol := symbol_cell(process.starts, context):
        phrases.append(wording.line("system.processes.starts", symbol=symbol))
    further = [*([process.runs.place] if process.runs else []), *process.other_places]
    if files := {place.path: cite_place(place, place.path) for place in further}:
        lines = first_few(list(files.values()), _MAX_FILES, context)
        phrases.append(wording.line("system.processes.also", lines=lines))
    return joined(phrases)


def _network(process: Process, context: PageContext) -> Line:
    wording = context.wording
    phrases = []
    if process.ports:
        ports = wording.listed(map(Code, process.ports))
        phrases.append(wording.line("system.processes.ports", count=len(process.ports), ports=ports))
    if process.uses:
        names = wording.listed(cite_place(used.place, used.name) for used in process.uses)
        phrases.append(wording.line("system.processes.uses", names=names))
    return joined(phrases)


def _services(services: Sequence[OutsideService], context: PageContext) -> Section:
    wording = context.wording
    rows = []
    for service in services:
        name = Code(service.name) if service.name else wording.text(f"system.services.{service.kind}")
        callers: dict[str, Citation] = {}
        entries: dict[str, Citation] = {}
        for entry, effect in service.calls:
            caller = cite_within(effect.place, context)
            callers.setdefault(caller.label, caller)
            entries.setdefault(entry.label, cite_place(entry.place, entry.label))
        lists = [first_few(list(cited.values()), _MAX_NAMES, context) for cited in (callers, entries)]
        rows.append(((name,), *lists))
    table = make_table(wording.columns("system.services"), rows)
    sources = sources_of(service.calls[0][1].place for service in services)
    return Section("services", wording.heading("system.services.heading"), (table,), sources)
