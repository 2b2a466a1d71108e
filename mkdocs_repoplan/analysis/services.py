"""The outside services that an application's entry points call."""

import posixpath
from dataclasses import dataclass, field

from mkdocs_repoplan.system.model import Effect, EffectKind, EntryKind, EntryPoint, System

_SERVICE_KINDS = (EffectKind.HTTP, EffectKind.MAIL, EffectKind.QUEUE, EffectKind.SUBPROCESS)


@dataclass
class OutsideService:
    """A host, a mail server, a queue or a program, with the calls that reach it."""

    kind: EffectKind
    name: str
    """A host or program. It is empty where the code does not say, and for mail and queues."""
    calls: list[tuple[EntryPoint, Effect]] = field(default_factory=list)
    """The most direct come first."""

    @property
    def is_notable(self) -> bool:
        """False for a program, or a host that is only known at run time. Neither is worth a page."""
        return bool(self.name) if self.kind is EffectKind.HTTP else self.kind is not EffectKind.SUBPROCESS


def is_only_for_tools(service: OutsideService, system: System) -> bool:
    """True where a server's repository calls a service only from commands that no process starts.

    Such a command is a generator, a script or an operator's tool, and no part of the running system.
    """
    started = {posixpath.dirname(each.starts.partition("::")[0]) for each in system.processes if each.starts}
    return bool(system.of_kind(EntryKind.ROUTE)) and all(
        entry.kind is EntryKind.COMMAND and posixpath.dirname(entry.place.path) not in started
        for entry, _ in service.calls
    )


def find_services(system: System) -> list[OutsideService]:
    """Return what the entry points call: by kind, and then the most used first.

    Queueing one of the application's own jobs is no such call, as that job may run in the same process.
    """
    jobs = {job.name for job in system.of_kind(EntryKind.JOB)}
    services: dict[tuple[EffectKind, str], OutsideService] = {}
    for entry in system.entry_points:
        for effect in entry.effects:
            is_own_job = effect.kind is EffectKind.QUEUE and effect.target in jobs
            if effect.kind in _SERVICE_KINDS and not is_own_job:
                key = effect.kind, "" if effect.kind in (EffectKind.MAIL, EffectKind.QUEUE) else effect.target
                services.setdefault(key, OutsideService(*key)).calls.append((entry, effect))
    for service in services.values():
        service.calls.sort(key=lambda call: len(call[1].chain))
    return sorted(
        services.values(),
        key=lambda each: (_SERVICE_KINDS.index(each.kind), not each.name, -len(each.calls), each.name),
    )
