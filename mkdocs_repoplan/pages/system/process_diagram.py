"""Draws what runs and what it talks to.

Which process makes a given call cannot be told from the code. So the processes point to one box for the
repository's code, and the calls leave from there.
"""

import posixpath
from collections import Counter
from collections.abc import Sequence

from mkdocs_repoplan.analysis.services import OutsideService
from mkdocs_repoplan.pages.citations import cite_place
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.model import Arrow, Box, Diagram, Stroke
from mkdocs_repoplan.pages.system.cells import symbol_name
from mkdocs_repoplan.system.model import Cited, EffectKind, EntryKind, Place, Process, System

_CODE = "code"
_DATABASE = "database"
_MAX_BOXES = 13
"""Besides the code and the database."""
_MAX_ARROWS = 24
_ROOM_FOR_SERVICES = 5
"""The boxes that processes leave to services, if there are so many."""


def process_diagram(
    processes: Sequence[Process], services: Sequence[OutsideService], context: PageContext
) -> Diagram | None:
    """Draw the connected processes, the database and the main services, or nothing if there is no arrow."""
    # A program that the code runs is no part of the network.
    services = [service for service in services if service.kind is not EffectKind.SUBPROCESS]
    room = _MAX_BOXES - min(len(services), _ROOM_FOR_SERVICES)
    shown = {process.name: process for process in _connected(processes)[:room]}
    # There is one box each for mail, queues and unknown hosts, but there may be any number of named ones.
    called = sorted(services, key=lambda service: bool(service.name))[: _MAX_BOXES - len(shown)]

    boxes = [_process_box(process, context) for process in shown.values()]
    arrows = []
    for process in shown.values():
        if process.starts:
            label = symbol_name(process.starts, context)
            proof = cite_place(process.runs.place if process.runs else process.place)
            arrows.append(Arrow(_key(process.name), _CODE, label, proof, Stroke.STARTS))
    if entities := context.analysis.system.entities:
        proof = cite_place(_first_write(context.analysis.system) or entities[0].place)
        label = context.wording.text("system.diagram.database")
        note = context.wording.text("system.counts.entity", count=len(entities))
        boxes.append(Box(_DATABASE, label, proof, note, outside=True))
        arrows.append(Arrow(_CODE, _DATABASE, "", proof))
    for number, service in enumerate(called):
        proof = cite_place(service.calls[0][1].place)
        label = service.name or context.wording.text(f"system.services.{service.kind}")
        boxes.append(Box(f"service:{number}", label, proof, outside=True))
        arrows.append(Arrow(_CODE, boxes[-1].key, "", proof, Stroke.CALLS))
    if arrows:
        boxes.append(
            Box(_CODE, context.wording.text("system.diagram.code"), arrows[0].proof, _counts(context))
        )
    uses = [
        Arrow(_key(process.name), _key(used.name), _file_label(process, used), cite_place(used.place))
        for process in shown.values()
        for used in process.uses
        if used.name in shown
    ]
    left_out = len(processes) - len(shown) + len(services) - len(called) + len(uses[_MAX_ARROWS:])
    arrows += uses[:_MAX_ARROWS]
    if not arrows:
        return None
    omitted = context.wording.text("system.diagram.omitted", count=left_out) if left_out else ""
    return Diagram(context.wording.text("system.diagram.title"), tuple(boxes), tuple(arrows), omitted)


def _file_label(process: Process, used: Cited) -> str:
    """Name the file that states a dependency, where several do, as these may be alternatives."""
    return posixpath.basename(used.place.path) if len({each.place.path for each in process.uses}) > 1 else ""


def _key(process_name: str) -> str:
    return f"process:{process_name}"


def by_importance(processes: Sequence[Process]) -> list[Process]:
    """Put first the processes that run the repository's code, and then those with the most links."""
    users = Counter(used.name for process in processes for used in process.uses)
    return sorted(processes, key=lambda each: (not each.starts, -len(each.uses) - users[each.name]))


def _connected(processes: Sequence[Process]) -> list[Process]:
    """Return the processes that an arrow would touch, the most important first."""
    used = {each.name for process in processes for each in process.uses}
    return [each for each in by_importance(processes) if each.starts or each.uses or each.name in used]


def _first_write(system: System) -> Place | None:
    """Return the line of a write, as near to its handler as any."""
    effects = (effect for entry in system.entry_points for effect in entry.effects)
    writes = [effect for effect in effects if effect.kind is EffectKind.WRITE]
    return min(writes, key=lambda write: len(write.chain)).place if writes else None


def _process_box(process: Process, context: PageContext) -> Box:
    note = ""
    # Of `127.0.0.1:8080:80`, a box has room only for the port at which the process listens.
    if ports := dict.fromkeys(port.rpartition(":")[2] for port in process.ports):
        note = context.wording.text("system.diagram.ports", count=len(ports), ports=", ".join(ports))
    return Box(_key(process.name), process.name, cite_place(process.place), note or process.image or "")


def _counts(context: PageContext) -> str:
    """Return how many entry points of each kind the code has: `12 routes, 3 jobs`."""
    counts = Counter(entry.kind for entry in context.analysis.system.entry_points)
    phrases = [
        context.wording.text(f"system.counts.{kind}", count=counts[kind])
        for kind in EntryKind
        if counts[kind]
    ]
    return context.wording.text("lists.separator").join(phrases)
