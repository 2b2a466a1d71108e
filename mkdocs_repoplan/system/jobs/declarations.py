"""Finds the jobs and the subscriptions that one rule describes."""

from collections.abc import Iterator

from mkdocs_repoplan.languages.kinds import CALLABLES, CLASSES
from mkdocs_repoplan.languages.lowering.terms import LiteralTerm, SiteKind
from mkdocs_repoplan.system.code import patterns
from mkdocs_repoplan.system.code.call_site import CallSite, sites_in
from mkdocs_repoplan.system.code.declared import Declared
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.code.patterns import Names
from mkdocs_repoplan.system.code.values import InstanceValue
from mkdocs_repoplan.system.jobs.arguments import (
    Topic,
    parameter_topics,
    picked,
    schedule_at,
    spots,
    topics_at,
    topics_of,
    type_topics,
)
from mkdocs_repoplan.system.jobs.registry import (
    HandlerDraft,
    HandlerRegistry,
    handler_in,
    job_name,
    name_after,
    name_after_work,
)
from mkdocs_repoplan.system.jobs.rules import HandlerRule, Spot
from mkdocs_repoplan.system.model import UNKNOWN, EntryKind, Gap
from mkdocs_repoplan.system.routes.handlers import Handler, declared_handler


class HandlerRuleReader:
    """Applies one rule, and adds what it finds to a registry."""

    def __init__(self, registry: HandlerRegistry, framework: str, rule: HandlerRule) -> None:
        self.registry, self.code = registry, registry.code
        self.framework, self.rule = framework, rule
        self._is_job = registry.kind is EntryKind.JOB

    def read_declarations(self) -> None:
        """Read the classes and the decorators."""
        rule = self.rule
        if rule.extends or (rule.files and rule.runs and not (rule.call or rule.method)):
            for cls in self.code.classes(self.registry.family):
                if self._is_in_files(cls.file.path) and (not rule.extends or cls.extends(rule.extends)):
                    add = self._add_table if rule.table else self._add_class
                    add(cls)
        for site in self._sites():
            for decorator, settings in self._uses_as_decorator(site):
                self._add_decorated(decorator, settings)

    def read_calls(self) -> None:
        """Read the calls that are given a handler. They may name a job that is declared elsewhere."""
        rule = self.rule
        needed = (rule.handler, rule.name, rule.subject)
        for site in self._sites() if rule.handler else ():
            if site.kind is SiteKind.DECORATOR or not picked(site, rule.handler):
                continue
            if rule.started_from and not self.registry.startup.reaches(site, rule.started_from):
                continue
            for each in site.contexts(lambda call: [picked(call, where) for where in needed]):
                if self._is_job:
                    self._add_given_job(each)
                else:
                    self._add_given_subscriber(each)

    def _sites(self) -> list[CallSite]:
        family, rule = self.registry.family, self.rule
        sites = [
            *self.code.calls(family, rule.call),
            *self.code.sites_named(family, patterns.expanded(rule.method)),
        ]
        return [
            site
            for site in sites
            if self._is_in_files(site.file.path) and (not rule.inside or self._block(site))
        ]

    def _is_in_files(self, path: str) -> bool:
        is_excepted = patterns.matches([path], self.rule.other_files)
        return not is_excepted and (not self.rule.files or patterns.matches([path], self.rule.files))

    def _block(self, site: CallSite) -> CallSite | None:
        """Return the call that the rule wants around a site."""
        return next(
            (each for each in site.enclosing if patterns.matches([each.name], self.rule.inside)), None
        )

    # Classes.

    def _add_class(self, cls: Declared) -> None:
        """Add a class as a job, or as a subscriber of each event that its types name."""
        handler = self._method_of(cls)
        if not handler:
            return
        if self._is_job:
            # Ruby's modules are often all that tells a job such as `Images::Upload` from another.
            name = cls.entity.qualname.replace(".", "::") if self.registry.family == "ruby" else cls.name
            draft = HandlerDraft(name, cls.place, handler, self.framework, needs_starter=bool(cls.subclasses))
            self.registry.add(draft).is_service = self.rule.is_service
            return
        topics = parameter_topics(self.rule.name, handler.function)
        if Spot.TYPE_ARGUMENT in spots(self.rule.name):
            bases = [base for base in cls.outside_bases if base.matches(self.rule.extends)]
            topics = [
                each for base in bases for given in base.type_arguments[:1] for each in type_topics(given)
            ]
        elif not self.rule.name:
            topics = [Topic(self.rule.called or patterns.each(self.rule.runs)[0], frozenset())]
        for topic in topics:
            draft = HandlerDraft(
                topic.label, cls.place, handler, self.framework, needs_starter=bool(cls.subclasses)
            )
            self.registry.add(draft, topic.identities)

    def _add_table(self, cls: Declared) -> None:
        """Add the subscriptions in a class's map from events to their listeners."""
        field = cls.member(self.rule.table)
        for event, listeners in field.value.pairs if field else ():
            for listener in (each for item in listeners.items for each in item.classes):
                for topic in topics_of(event):
                    draft = HandlerDraft(topic.label, event.place, self._method_of(listener), self.framework)
                    self.registry.add(draft, topic.identities)

    def _method_of(self, cls: Declared) -> Handler:
        return declared_handler(next(filter(None, map(cls.member, patterns.each(self.rule.runs))), None), cls)

    # Decorators.

    def _uses_as_decorator(self, site: CallSite) -> Iterator[tuple[CallSite, CallSite]]:
        """Yield each decorator that applies a site, and the site as that decorator calls it.

        That is the site itself, or each use of the repository's own decorator in which it stands.
        """
        if site.decorated and not _is_nested(site.decorated):
            yield site, site
            return
        uses = uses_of_decorator_around(site)
        for use in uses:
            entered = (each for target in use.targets for each in use.entered(target))
            yield use, next((each for each in entered if each.written == site.written), site)
        if site.decorated and not uses:
            yield site, site

    def _add_decorated(self, decorator: CallSite, settings: CallSite) -> None:
        decorated = decorator.decorated
        assert decorated
        handler = self._method_of(decorated) if decorated.kind in CLASSES else declared_handler(decorated)
        if not handler:
            return
        if not self._is_job:
            self._subscribe(settings, decorator, handler)
            return
        draft = self._add_job(settings, decorator, handler, job_name(decorated))
        draft.place = decorated.place
        for call in self.code.calls_of(decorated) if self.rule.queued_by_calling else ():
            draft.add_sender(call)

    # Calls.

    def _add_given_job(self, site: CallSite) -> None:
        """Schedule what a call is given: a known job, a function, or the name of one or of a command."""
        given = picked(site, self.rule.handler)
        if site.name in patterns.each(self.rule.method) and given.site and given.site.receiver.functions:
            given = given.site.receiver  # A job with its arguments, such as Celery's `job.s(1)`.
        jobs = self.registry.jobs_meant_by(given) if not self.rule.name else []
        handler = Handler() if jobs else self._handler_given(site)
        if handler:
            jobs = [self._add_job(site, site, handler, name_after_work(handler) or name_after(handler, site))]
        elif not jobs and (self.rule.call or self.rule.inside) and not self._wraps_for_decorator(site):
            texts = [text for text in given.texts if UNKNOWN not in text]
            jobs = [
                job
                for text in texts
                for job in self.registry.find_or_add_jobs(text, site.place, self.framework)
            ]
            if not jobs:
                self._note_gap(site)
        arguments = _literal_arguments(given)
        for job in jobs:
            scheduled = self.registry.add_variant(job, arguments, site.place) if arguments else job
            scheduled.schedules.append(self._schedule(site))

    def _wraps_for_decorator(self, site: CallSite) -> bool:
        return next(self._uses_as_decorator(site), None) is not None

    def _add_given_subscriber(self, site: CallSite) -> None:
        handler = self._handler_given(site)
        if handler:
            self._subscribe(site, site, handler)
        elif self.rule.call and not picked(site, self.rule.handler).outside:
            self._note_gap(site)

    def _handler_given(self, site: CallSite) -> Handler:
        found = (given_handler(site, picked(site, each), self.rule.runs) for each in spots(self.rule.handler))
        return next(filter(None, found), Handler())

    def _note_gap(self, site: CallSite) -> None:
        reason = f"What this {self.registry.kind} runs could not be read."
        self.registry.findings.gaps.append(Gap(reason, site.place, self.registry.kind))

    # Drafts.

    def _schedule(self, site: CallSite) -> str:
        return schedule_at(self._block(site) or site, self.rule)

    def _add_job(
        self, settings: CallSite, declaration: CallSite, handler: Handler, name: str
    ) -> HandlerDraft:
        name = next(filter(None, (picked(settings, each).text for each in spots(self.rule.name))), name)
        draft = HandlerDraft(
            name, declaration.place, handler, self.framework, conditions=declaration.conditions
        )
        draft = self.registry.add(draft)
        draft.schedules += filter(None, [self._schedule(settings)])
        return draft

    def _subscribe(self, settings: CallSite, declaration: CallSite, handler: Handler) -> None:
        """Add a subscription for each event. `settings` is `declaration`, or the call that this wraps."""
        rule = self.rule
        topics = topics_at(settings, rule.name, handler.function)
        if not topics and picked(settings, rule.name):
            reason = "This event's name could not be read."
            self.registry.findings.gaps.append(Gap(reason, declaration.place, EntryKind.EVENT))
            return
        subject = picked(settings, rule.subject)
        if settings.callers and len(subject.origins) == 1:
            subject = subject.origins[0]  # As the helper's caller writes it.
        for topic in topics or [Topic(rule.called or settings.name, frozenset())]:
            name = f"{topic.label} ({subject.text or subject.source})" if subject else topic.label
            draft = HandlerDraft(
                name, declaration.place, handler, self.framework, conditions=declaration.conditions
            )
            draft.subject = next(iter(topics_at(settings, rule.subject)), None)
            self.registry.add(draft, topic.identities)


def _literal_arguments(job: Expression) -> str:
    """Return the `'a', 1` of `new Job('a', 1)`, if all its arguments are written out."""
    arguments = job.site.arguments if job.site and job.site.callee.classes else []
    is_written_out = all(type(each.term) is LiteralTerm for each in arguments)
    return ", ".join(each.source for each in arguments) if is_written_out else ""


def given_handler(site: CallSite, given: Expression, runs: Names = ()) -> Handler:
    """Return the function that a call is given, or the method `runs` of the class that it is given."""
    for cls in given.classes:
        if method := next(filter(None, map(cls.member, patterns.each(runs))), None):
            return declared_handler(method, cls)
    handler = handler_in(given)
    if handler.id is None and handler.function:
        # In `Enqueue<Mailer>(x => x.Send())`, only the type argument says what `x` is.
        classes = [
            each.declared for t in site.type_arguments for each in t.instances if type(each) is InstanceValue
        ]
        for inner in sites_in(handler.function):
            if classes and (method := classes[0].member(inner.name)):
                return declared_handler(method)
    return handler


def uses_of_decorator_around(site: CallSite) -> list[CallSite]:
    """Return where the outermost function around a site is used as a decorator."""
    owner = site.owner
    while owner is not None and _is_nested(owner):
        owner = owner.parent
    if owner is None or owner.kind not in CALLABLES:
        return []
    return [each for each in site.file.code.calls_of(owner) if each.decorated]


def _is_nested(declared: Declared) -> bool:
    return declared.parent is not None and declared.parent.kind in CALLABLES
