"""Finds the entry points, entities, settings and processes that an agent means."""

import re
from collections.abc import Iterator

from mkdocs_repoplan.graph.words import lower_words, singular
from mkdocs_repoplan.system.clients.addresses import RequestAddress, segments_of
from mkdocs_repoplan.system.clients.mentions import requests_in, starts_with_request
from mkdocs_repoplan.system.clients.route_table import RouteTable
from mkdocs_repoplan.system.model import DataEntity, EntryKind, EntryPoint, Process, Setting, System
from mkdocs_repoplan.system.summary import Record, label_of

_WORD = re.compile(r"\w(?:[\w.:-]*\w)?")
_PLAIN_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]{1,4}")


def records_of(system: System) -> list[Record]:
    """Return all that a system has."""
    return [*system.entities, *system.entry_points, *system.settings, *system.processes]


def kind_of(record: Record) -> str:
    """Return `route`, `job`, `command`, `event`, `entity`, `setting` or `process`."""
    if isinstance(record, EntryPoint):
        return record.kind
    return {DataEntity: "entity", Setting: "setting", Process: "process"}[type(record)]


def routes_requested(text: str, system: System) -> list[EntryPoint]:
    """Return the routes of the paths and URLs in a text. `/orders/7?full=1` means `/orders/{id}`."""
    table = RouteTable(route for route in system.of_kind(EntryKind.ROUTE) if route.complete)
    found = []
    for methods, path in requests_in(text):
        address = RequestAddress(segments_of(path), is_rooted=True)
        for method in methods:
            found += table.candidates(method, address).get((), [])
    return list(dict.fromkeys(found))


def records_called(typed: str, system: System) -> list[Record]:
    """Return what has exactly this name, in any letter case, or else answers this request."""
    wanted = " ".join(typed.lower().split())
    found = [each for each in records_of(system) if wanted in (name.lower() for name in _names(each))]
    is_request = starts_with_request(typed)
    return found or [*(routes_requested(typed.strip(), system) if is_request else ())]


def records_with_words(query: str, system: System) -> list[Record]:
    """Return what has all words of a query in its name, its handler's, or its fields'."""
    stems = [singular(word) or word for word in lower_words(query)]
    found = []
    for record in records_of(system):
        names = [label_of(record)]
        if isinstance(record, EntryPoint):
            names.append((record.handler or "").rpartition("::")[2])
        elif isinstance(record, DataEntity):
            names += [field.name for field in record.fields]
        words = lower_words(" ".join(names))
        if stems and all(any(word.startswith(stem) for word in words) for stem in stems):
            found.append(record)
    return found


def records_mentioned(task: str, system: System) -> list[Record]:
    """Return what a task names: by a URL, or by a name that cannot be taken for a plain word."""
    quoted = re.findall("`([^`]+)`", task)
    words = {*quoted, *(word for word in _WORD.findall(task) if not _PLAIN_WORD.fullmatch(word))}
    named = [each for each in records_of(system) if words.intersection(_names(each))]
    return list(dict.fromkeys([*routes_requested(task, system), *named]))


def _names(record: Record) -> Iterator[str]:
    yield record.name
    if isinstance(record, EntryPoint):
        yield record.label
    elif isinstance(record, DataEntity) and record.table:
        yield record.table
    elif isinstance(record, Setting):
        yield from record.aliases
