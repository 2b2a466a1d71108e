"""The page on what runs, and what it talks to."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Sequence

from mkdocs_repoplan.analysis.services import OutsideService, find_services, is_only_for_tools
from mkdocs_repoplan.pages.citations import cite_place
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.model import Block, Citation, Code, Folded, Heading, Line, Section, Table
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
from mkdocs_repoplan.repo.model import source_lines
from mkdocs_repoplan.system.model import Place, Process

_MAX_NAMES = 4
_MAX_FILES = 3
_PROSE_COMMENT = re.compile(r"\s*# ?(?![\w-]+: )\w\S*( \S+)+\s*")
"""Neither a ruler, nor a line that is commented out."""


def write(page: PlannedPage, context: PageContext) -> list[Section]:
    """Return the diagram, a table of the processes, and one of the services that the code calls."""
    system = context.analysis.system
    called = find_services(system)
    for_tools = [each for each in called if is_only_for_tools(each, system)]
    services = [each for each in called if each not in for_tools]
    sections = []
    if diagram := process_diagram(system.processes, services, context):
        sources = tuple(dict.fromkeys(arrow.proof for arrow in diagram.arrows))[:MAX_SOURCES]
        sections.append(Section("system-diagram", None, (diagram,), sources))
    if system.processes:
        sections.append(_processes(by_importance(system.processes), context))
    sections += gap_notice(["process"], (), context)
    if services:
        heading = context.wording.heading("system.services.heading")
        sections.append(_services("services", heading, services, context))
    if for_tools:
        heading = context.wording.heading("system.tool_services.heading")
        sections.append(_services("tool-services", heading, for_tools, context))
    return sections


def _processes(processes: Sequence[Process], context: PageContext) -> Section:
    wording = context.wording
    apart = _declared_apart(processes)
    blocks: list[Block] = [_process_table([each for each in processes if each not in apart], context)]
    if apart:
        blocks.append(Folded(wording.text("system.processes.apart"), (_process_table(apart, context),)))
    sources = sources_of(place for each in processes for place in _places(each))
    return Section("processes", wording.heading("system.processes.heading"), tuple(blocks), sources)


def _places(process: Process) -> tuple[Place, ...]:
    return process.place, *process.other_places


def _declared_apart(processes: Sequence[Process]) -> list[Process]:
    """Return the containers, such as monitoring, that share no file or link with the application."""
    linked = [each for each in processes if each.starts or not each.image]
    if not any(each.starts for each in linked):
        return []
    for process in linked:
        files = {place.path for place in _places(process)}
        for other in processes:
            is_used = any(used.name == other.name for used in process.uses)
            if other not in linked and (is_used or any(place.path in files for place in _places(other))):
                linked.append(other)
    return [each for each in processes if each not in linked]


def _process_table(processes: Sequence[Process], context: PageContext) -> Table:
    rows = [
        ((cite_place(each.place, each.name),), _what_it_runs(each, context), _network(each, context))
        for each in processes
    ]
    return make_table(context.wording.columns("system.processes"), rows)


def _comment(place: Place, context: PageContext) -> Line:
    """Return the comment above a process. In a Procfile, one comment may stand above several lines."""
    above = source_lines(context.inventory, place.path)[: place.start - 1]
    is_procfile = posixpath.basename(place.path).startswith("Procfile")
    while is_procfile and above and above[-1][:1].isalpha():
        above.pop()
    end = len(above)
    while above and _PROSE_COMMENT.fullmatch(above[-1]):
        above.pop()
    if len(above) == end:
        return ()
    lines = Place(place.path, len(above) + 1, end)
    text = " ".join(
        line.strip("# \t") for line in source_lines(context.inventory, place.path)[len(above) : end]
    )
    return context.wording.line("system.processes.comment", comment=Code(text, cite_place(lines)))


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
    phrases.append(_comment(process.place, context))
    files = {place.path: cite_place(place, place.path) for place in _places(process)}
    lines = first_few(list(files.values()), _MAX_FILES, context)
    phrases.append(wording.line("system.processes.files", files=lines))
    return joined(phrases)


def _network(process: Process, context: PageContext) -> Line:
    wording = context.wording
    phrases = []
    if process.ports:
        ports = wording.listed(map(Code, process.ports))
        phrases.append(wording.line("system.processes.ports", count=len(process.ports), ports=ports))
    if process.volumes:
        volumes = wording.listed(cite_place(each.place, each.name) for each in process.volumes)
        phrases.append(wording.line("system.processes.volumes", volumes=volumes))
    by_file: dict[str, list[Citation]] = defaultdict(list)
    for used in process.uses:
        by_file[used.place.path].append(cite_place(used.place, used.name))
    # Several files may be alternatives, such as one for each kind of database.
    sentence = "uses_with" if len(by_file) > 1 else "uses"
    for path, names in by_file.items():
        file = Code(posixpath.basename(path))
        phrases.append(wording.line(f"system.processes.{sentence}", names=wording.listed(names), file=file))
    return joined(phrases)


def _services(
    key: str, heading: Heading, services: Sequence[OutsideService], context: PageContext
) -> Section:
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
    blocks = table, wording.paragraph("system.services.caveat")
    return Section(key, heading, blocks, sources)
