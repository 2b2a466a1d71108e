"""The sections of a rule file about jobs and events."""

from enum import StrEnum
from typing import TypeAlias

from msgspec import Struct

from mkdocs_repoplan.system.code.call_site import Selector
from mkdocs_repoplan.system.code.patterns import Names


class Spot(StrEnum):
    """Where a rule finds something that is no argument."""

    RECEIVER = "receiver"
    """The `a` of `a.b(...)`."""
    RECEIVER_NAME = "receiver_name"
    """The first argument of the call that made the receiver, or of the decorator that injects it."""
    PARAMETER_TYPE = "parameter_type"
    """The type of the handler's first parameter."""
    TYPE_ARGUMENT = "type_argument"
    """The `T` of `call<T>(...)`, or of a base class `Base<T>`."""


Where: TypeAlias = Selector | Spot | tuple[Selector | Spot, ...]
"""One place to look, or several, of which the first that has something counts."""


class HandlerRule(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """A call, decorator or base class that makes some code a job, or subscribes it to an event."""

    call: Names = ()
    """Outside functions, decorators or annotations. A decorator of the repository may wrap one."""
    method: Names = ()
    """Or calls of this name, whoever defines them."""
    inside: Names = ()
    """The name of a call in whose block it must stand. The schedule is then read from that call."""
    extends: Names = ()
    """Or classes with one of these outside bases."""
    files: Names = ()
    """Only in these files. With none of the above, every class in them."""
    other_files: Names = ()
    """Never in these."""
    table: str = ""
    """Such a class only has this field, which maps each event to the classes that listen for it."""
    runs: Names = ()
    """For a class, the method that runs: the first of these that it has."""
    handler: Where = ()
    """For a call, what runs: a function, a class, a dotted path, or the name of a job or a command."""
    name: Where = ()
    """A job's name, or the event. A job without one is named after its handler, and an event after `call`."""
    called: str = ""
    """The event's name, where the code states none."""
    subject: Where = ()
    """What an event is limited to, such as the sender of a Django signal."""
    schedule: Where = ()
    """A cron expression, or any code that says when it runs."""
    interval: Where = ()
    """The time between two runs."""
    unit: str = ""
    """That of an `interval` that is a bare number."""
    schedule_parts: Names = ()
    """Keywords, and methods that are called on the result, which together say when it runs."""
    started_from: Names = ()
    """If given, the call counts only as the program starts, by way of a file that imports one of these."""
    is_service: bool = False
    """Whether a class runs as long as the program does. A timer in its loop then gives its schedule."""
    queued_by_calling: bool = False
    """Whether calling the decorated function queues it."""


class SenderRule(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """A call that queues a job or sends an event."""

    call: Names = ()
    """Outside functions. A plain function that one of them queues becomes a job."""
    method: Names = ()
    """Or calls of this name, whoever defines them. They count only if the target is a known job or event."""
    target: Where = Spot.RECEIVER
    """The job or the event: itself, an instance of it, its name or its dotted path."""
    subject: Where = ()


class ScheduleTable(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """Maps that each name a job and say when it runs, at any depth."""

    files: Names = ()
    """The YAML files that hold them. With none, they are written in the code."""
    job: Names
    """The keys that may hold the job. In a file, a map without one is named after its job."""
    schedule: Names
    """The keys that may hold the schedule."""


class TimerRule(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """A call that waits, or that makes something tick."""

    call: Names
    interval: Selector = Selector(argument=0)
    unit: str = ""
    """That of an `interval` that is a bare number."""
    ticks: bool = False
    """Whether it sets the pace of a loop that follows it. If not, it must stand inside the loop."""


class BackgroundRule(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """A call that starts code in the background. That is a job if it repeats, and the program starts it."""

    call: Names = ()
    """With none, the language needs no such call: any function that waits in an endless loop counts."""
    handler: Where = Selector(argument=0)
    interval: Where = ()
    """Where the call itself repeats its handler, the time between two runs."""
    unit: str = ""
    started_from: Names = ()
    """If given, a file on the way from the program's start must import one of these, as no browser's does."""
