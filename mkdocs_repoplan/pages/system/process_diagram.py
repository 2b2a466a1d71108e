"""Draws what runs and what it talks to.

Which process makes a given call cannot be told from the code. So the processes point to one box for the
repository's code, and the calls leave from there.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from mkdocs_repoplan.pages.citations import cite_place
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.model import Arrow, Box, Diagram, Stroke
from mkdocs_repoplan.pages.system.cells import symbol_name
from mkdocs_repoplan.system.model import Effect, EffectKind, EntryKind, EntryPoint, Process

_CODE = "code"
_MAX_BOXES = 15
_MAX_ARROWS = 24
_ROOM_FOR_SERVICES = 5
"""The boxes that processes leave to services, if there are so many."""
_SERVICE_KINDS = (EffectKind.HTTP, EffectKind.MAIL, EffectKind.QUEUE, EffectKind.SUBPROCESS)


@dataclass
class OutsideService:
    """A host, a mail server, a queue or a program, with the calls that reach it."""

    kind: EffectKind
    name: str
    """A host or program. It is empty where the code does not say, and for mail and queues."""
    calls: list[tuple[EntryPoint, Effect]] = field(default_factory=list)


def find_services(entries: Sequence[EntryPoint]) -> list[OutsideService]:
    """Return what these entry points call: by kind, and then the most used first."""
    services: dict[tuple[EffectKind, str], OutsideService] = {}
    for entry in entries:
        for effect in entry.effects:
            if effect.kind in _SERVICE_KINDS:
                key = effect.kind, "" if effect.kind in (EffectKind.MAIL, EffectKind.QUEUE) else effect.target
                services.setdefault(key, OutsideService(*key)).calls.append((entry, effect))
    for service in services.values():
        service.calls.sort(key=lambda call: len(call[1].chain))
    return sorted(
        services.values(),
        key=lambda each: (_SERVICE_KINDS.index(each.kind), not each.name, -len(each.calls), each.name),
    )


def process_diagram(
    processes: Sequence[Process], services: Sequence[OutsideService], context: PageContext
) -> Diagram | None:
    """Draw the best connected processes and the main services. Return None if there is no arrow to draw."""
    # A program that the code runs is no part of the network.
    services = [service for service in services if service.kind is not EffectKind.SUBPROCESS]
    room = _MAX_BOXES - 1 - min(len(services), _ROOM_FOR_SERVICES)
    shown = {process.name: process for process in _best_connected(processes)[:room]}
    # There is one box each for mail, queues and unknown hosts, but there may be any number of named ones.
    called = sorted(services, key=lambda service: bool(service.name))[: _MAX_BOXES - 1 - len(shown)]

    boxes = [_process_box(process, context) for process in shown.values()]
    arrows = []
    for process in shown.values():
        if process.starts:
            label = symbol_name(process.starts, context)
            proof = cite_place(process.runs.place if process.runs else process.place)
            arrows.append(Arrow(_key(process.name), _CODE, label, proof, Stroke.STARTS))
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
        Arrow(_key(process.name), _key(used.name), "", cite_place(used.place))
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


def _key(process_name: str) -> str:
    return f"process:{process_name}"


def _best_connected(processes: Sequence[Process]) -> list[Process]:
    """Put first the processes that run the repository's code, and then those with the most links."""
    users = Counter(used.name for process in processes for used in process.uses)
    return sorted(processes, key=lambda each: (not each.starts, -len(each.uses) - users[each.name]))


def _process_box(process: Process, context: PageContext) -> Box:
    note = ""
    if process.ports:
        ports = ", ".join(process.ports)
        note = context.wording.text("system.diagram.ports", count=len(process.ports), ports=ports)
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
