"""Joins each call that queues a job or sends an event to what it starts."""

from collections.abc import Hashable

from mkdocs_repoplan.system.code import patterns
from mkdocs_repoplan.system.code.call_site import CallSite
from mkdocs_repoplan.system.code.declared import Declared
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.jobs.arguments import Topic, picked, spots, topics_at
from mkdocs_repoplan.system.jobs.declarations import given_handler
from mkdocs_repoplan.system.jobs.registry import HandlerDraft, HandlerRegistry, name_after
from mkdocs_repoplan.system.jobs.rules import SenderRule, Spot
from mkdocs_repoplan.system.model import UNKNOWN, EntryKind


def add_senders(registry: HandlerRegistry, framework: str, rule: SenderRule) -> None:
    """Add the senders that one rule describes."""
    code, family = registry.code, registry.family
    for site in [*code.calls(family, rule.call), *code.sites_named(family, patterns.expanded(rule.method))]:
        for each in site.contexts(lambda s: [picked(s, rule.target)]):
            if registry.kind is EntryKind.JOB:
                started = _queued(registry, framework, rule, each)
            else:
                started = _notified(registry, rule, each)
            # Where a helper queues whatever it is given, the sender is the caller that chooses the job.
            sender = each if site.context or not each.callers else each.callers[-1]
            for draft in started:
                draft.add_sender(sender)


def _queued(
    registry: HandlerRegistry, framework: str, rule: SenderRule, site: CallSite
) -> list[HandlerDraft]:
    for spot in spots(rule.target):
        target = picked(site, spot)
        if spot is Spot.RECEIVER:
            target = _without_options(target, rule)
        if jobs := [job for item in target.items for job in registry.jobs_meant_by(item)]:
            return jobs
    if not rule.call:
        return []
    target = picked(site, rule.target)
    if handler := given_handler(site, target):
        return [registry.add(HandlerDraft(name_after(handler, site), site.place, handler, framework))]
    paths = [text for text in target.texts if UNKNOWN not in text and registry.defined_at(text)]
    return [job for path in paths for job in registry.find_or_add_jobs(path, site.place, framework)]


def _without_options(receiver: Expression, rule: SenderRule) -> Expression:
    """Return the `Job` of `Job.set(wait: 5)`, or nothing if an earlier link of the chain is the sender."""
    while (site := receiver.site) and site.receiver and not site.targets:
        if patterns.matches([site.name], rule.method):
            return receiver.part(None)
        receiver = site.receiver
    return receiver


def _notified(registry: HandlerRegistry, rule: SenderRule, site: CallSite) -> list[HandlerDraft]:
    subjects = _identities(topics_at(site, rule.subject))
    subscribers = registry.known_as(_identities(topics_at(site, rule.target)))
    return [
        each for each in subscribers if not (subjects and each.subject) or subjects & each.subject.identities
    ]


def _identities(topics: list[Topic]) -> set[Hashable]:
    """Return all that some topics are known as. Who listens for a class also hears its subclasses."""
    found = {identity for topic in topics for identity in topic.identities}
    return found | {base for each in found if isinstance(each, Declared) for base in each.ancestors}
