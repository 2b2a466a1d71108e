"""Collects the jobs or the subscriptions of one language, and finds them by what the code calls them."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from functools import cached_property

from mkdocs_repoplan.languages.kinds import CLASSES
from mkdocs_repoplan.system.code.call_site import CallSite, sites_in
from mkdocs_repoplan.system.code.codebase import SourceCode
from mkdocs_repoplan.system.code.declared import Declared
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.findings import Findings
from mkdocs_repoplan.system.jobs.arguments import Topic
from mkdocs_repoplan.system.jobs.startup import Startup
from mkdocs_repoplan.system.model import UNKNOWN, Cited, EntryKind, EntryPoint, Place
from mkdocs_repoplan.system.routes.handlers import Handler, declared_handler, handler_of
from mkdocs_repoplan.system.routes.records import all_of

_SEPARATORS = re.compile(r"::|[.:/\\#]")


@dataclass(eq=False)
class HandlerDraft:
    """A job or a subscription whose schedules and senders are still being collected."""

    name: str
    place: Place
    handler: Handler
    framework: str
    subject: Topic | None = None
    conditions: list[str] = field(default_factory=list)
    schedules: list[str] = field(default_factory=list)
    senders: list[Cited] = field(default_factory=list)
    is_service: bool = False
    needs_starter: bool = False
    """Whether it is listed only if something starts it, as a base class is."""

    def add_sender(self, site: CallSite) -> None:
        """Record a call that starts it."""
        self.senders.append(Cited(site.owner_id, site.place))


class HandlerRegistry:
    """The drafts of one kind, by each of their identities: a name, a function's id, a class, an event."""

    def __init__(self, code: SourceCode, family: str, kind: EntryKind, findings: Findings) -> None:
        self.code, self.family, self.kind, self.findings = code, family, kind, findings
        self.startup = Startup(code, findings)
        self.drafts: dict[Hashable, HandlerDraft] = {}
        self._by_identity: dict[Hashable, list[HandlerDraft]] = defaultdict(list)

    def add(self, draft: HandlerDraft, identities: Iterable[Hashable] = ()) -> HandlerDraft:
        """Keep a draft, or return the one that is there already for the same handler."""
        handler = draft.handler
        runs = (handler.id, handler.class_id, handler.body) if handler else None
        if self.kind is EntryKind.JOB:
            key: Hashable = runs or draft.name
            identities = [*identities, draft.name, self.code.declared(handler.class_id or handler.id or "")]
        else:
            key = draft.name, runs or draft.place
        draft = self.drafts.setdefault(key, draft)
        for identity in identities:
            if identity is not None and draft not in self._by_identity[identity]:
                self._by_identity[identity].append(draft)
        return draft

    def add_variant(self, job: HandlerDraft, arguments: str, place: Place) -> HandlerDraft:
        """Return a job of its own for one that is scheduled with these arguments."""
        job.needs_starter = True
        name = f"{job.name}({arguments})"
        return self.drafts.setdefault(name, HandlerDraft(name, place, job.handler, job.framework))

    def known_as(self, identities: Iterable[Hashable]) -> list[HandlerDraft]:
        """Return the drafts that have one of these identities, in the order of their places."""
        found = {draft for identity in identities for draft in self._by_identity.get(identity, ())}
        return sorted(found, key=lambda draft: (draft.place, draft.name))

    def jobs_meant_by(self, expression: Expression) -> list[HandlerDraft]:
        """Return the known jobs that an expression is, is an instance of, or names."""
        functions = [each.declared for each in expression.functions]
        found = self.known_as([*functions, *expression.classes, *expression.named])
        return found or [job for text in expression.texts for job in self.jobs_named(text)]

    def jobs_named(self, text: str) -> list[HandlerDraft]:
        """Return the known jobs that have this name or this dotted path."""
        return self.known_as([text]) or self.known_as([self.defined_at(text)])

    def find_or_add_jobs(self, text: str, place: Place, framework: str) -> list[HandlerDraft]:
        """Return the jobs that a text names. A command, a function or anything else becomes a new one."""
        if known := self.jobs_named(text):
            return known
        first_word = next(iter(text.split()), "")
        handler = Handler()
        if (declared := self.defined_at(text)) and declared.kind not in CLASSES:
            text, handler = job_name(declared), declared_handler(declared)
        for entry in self.findings.entry_points:
            if entry.kind is EntryKind.COMMAND and entry.name == first_word and not handler:
                handler = Handler(entry.handler, entry.body, entry.handler_class)
        return [self.add(HandlerDraft(text, place, handler, framework))]

    def defined_at(self, path: str) -> Declared | None:
        """Return the one definition whose path ends in this, such as `tasks.sweep` or `Shop::Sweep`."""
        words = [word for word in _SEPARATORS.split(path) if word]
        if not words or UNKNOWN in path:
            return None
        fitting = []
        for declared in self._definitions.get(words[-1], ()):
            module = declared.file.path.rpartition(".")[0].removesuffix("/__init__")
            qualname = _SEPARATORS.split(declared.entity.qualname)
            is_whole_name = qualname == words and (len(words) > 1 or declared.kind in CLASSES)
            whole_path = [*_SEPARATORS.split(module), *qualname]
            if is_whole_name or (len(words) > 1 and whole_path[-len(words) :] == words):
                fitting.append(declared)
        return fitting[0] if len(fitting) == 1 else None

    @cached_property
    def _definitions(self) -> dict[str, list[Declared]]:
        found = defaultdict(list)
        for file in self.code.files_of(self.family):
            for symbol in self.code.graph.defined_in(file.path):
                if declared := self.code.declared(symbol.id):
                    found[symbol.name].append(declared)
        return found

    def entry_points(self) -> list[EntryPoint]:
        """Return the finished records."""
        return [
            self._entry_point(draft)
            for draft in self.drafts.values()
            if draft.senders or any(draft.schedules) or not draft.needs_starter
        ]

    def _entry_point(self, draft: HandlerDraft) -> EntryPoint:
        handler = draft.handler
        documented = [self.code.graph.symbols.get(id or "") for id in (handler.class_id, handler.id)]
        return EntryPoint(
            self.kind,
            draft.name,
            draft.place,
            handler=handler.id,
            body=handler.body,
            handler_class=handler.class_id,
            condition=all_of(draft.conditions),
            schedule="; ".join(dict.fromkeys(filter(None, draft.schedules))) or None,
            description=next((each.doc for each in reversed(documented) if each and each.doc), ""),
            framework=draft.framework,
            callers=tuple(sorted(set(draft.senders), key=lambda sender: (sender.place, sender.name))),
        )


def job_name(declared: Declared) -> str:
    """Return what a job is called after its function or class: `sweep`, or for a method `Harbour.sweep`."""
    parent = declared.parent
    is_method = parent is not None and parent.kind in CLASSES and declared.kind not in CLASSES
    return f"{parent.name}.{declared.name}" if parent and is_method else declared.name


def handler_in(expression: Expression) -> Handler:
    """Return the function that an expression is. A lambda that makes just one call stands for its callee."""
    handler = handler_of(expression)
    if handler.id is None and handler.function:
        sites = sites_in(handler.function)
        called = {target.declared for site in sites for target in site.targets if not site.callee.classes}
        if len(sites) == 1 and len(called) == 1:
            return declared_handler(called.pop()) or handler
    return handler


def name_after_work(handler: Handler) -> str:
    """Name a lambda after the one function of the repository that it calls outside any arguments."""
    if handler.id or not handler.function:
        return ""
    own = [site for site in sites_in(handler.function) if site.targets and not site.callee.classes]
    outermost = [site for site in own if not any(each in own for each in site.enclosing)]
    names = {job_name(each.declared) for site in outermost for each in site.targets if each.declared}
    return names.pop() if len(names) == 1 else ""


def name_after(handler: Handler, site: CallSite) -> str:
    """Return a name for a job that the code gives none. That of a lambda says where it is written."""
    if declared := site.file.code.declared(handler.id or ""):
        return job_name(declared)
    around = job_name(site.owner) if site.owner else site.file.path
    return f"anonymous function in {around}" if handler.body else around
