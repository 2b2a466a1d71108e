"""Brings the stored prose up to date, and adds it to the pages."""

from __future__ import annotations

import hashlib
import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from msgspec import structs

from mkdocs_repoplan.errors import RepoplanError
from mkdocs_repoplan.state import State
from mkdocs_repoplan.wiki.anchors import Anchor, Fate, Located, anchor_of, locate
from mkdocs_repoplan.wiki.citations import Problem
from mkdocs_repoplan.wiki.evidence import Evidence
from mkdocs_repoplan.wiki.model import Citation, Explanation, Page, Section, Statement
from mkdocs_repoplan.wiki.prose.checking import line_of, unknown_names
from mkdocs_repoplan.wiki.prose.store import VERSION, Claim, Entry, Store
from mkdocs_repoplan.wiki.prose.topics import Angle, Topic, topics_of

if TYPE_CHECKING:
    from mkdocs_repoplan.llm import Client, Request
    from mkdocs_repoplan.wiki.prose.asking import Question

log = logging.getLogger(__name__)

_FROM_PROSE = (Angle.LAYERS, Angle.OVERVIEW)


@dataclass
class Explained:
    """The pages with their prose, and what it took."""

    pages: tuple[Page, ...]
    stale: list[Problem] = field(default_factory=list)
    unreadable: list[Problem] = field(default_factory=list)
    """Stored files that cannot be used. Each has been logged as a warning."""
    sections: int = 0
    """How many were written or, in a dry run, would be."""
    kept: int = 0
    dropped: int = 0
    failures: list[RepoplanError] = field(default_factory=list)
    """One for each section that was due and is not written."""
    requests: list[Request] = field(default_factory=list)
    """What a dry run would send first."""


def explain(
    pages: Iterable[Page], evidence: Evidence, state: State, client: Client | None, *, dry_run: bool = False
) -> Explained:
    """Add the stored prose to the pages. With a client, first write what is missing or stale."""
    store = Store(state)
    result = Explained(tuple(pages), unreadable=list(store.faults.values()))
    for fault in result.unreadable:
        log.warning("%s", fault)
    if not (client or store.entries):
        return result
    assigned = store.assign(topics_of(result.pages, evidence), evidence)
    # Whatever has stopped a client before this point has been reported already.
    if client and not client.has_stopped:
        for is_late in (False, True):
            wave = [(topic, name) for topic, name in assigned if (topic.angle in _FROM_PROSE) == is_late]
            openings = {
                topic.page.slug: " ".join(claim.text for claim in store.entries[name].paragraphs[:2])
                for topic, name in assigned
                if topic.angle is Angle.OPENING and name in store.entries
            }
            _write(wave, openings, store, evidence, client, result, dry_run)

    by_slug = {page.slug: page for page in result.pages}
    for topic, name in assigned:
        if not (entry := store.entries.get(name)) or not entry.paragraphs:
            continue
        explanation, reasons = _review(entry, evidence)
        if reasons:
            message = f"Its prose is stale: {'; '.join(reasons)}. `repoplan write` rewrites it."
            result.stale.append(Problem("stale", f"page {topic.page.slug}, {topic.name}", message))
        elif not dry_run and (moved := _moved(entry, topic, evidence)) != entry:
            store.save(name, moved)
        if explanation.statements:
            by_slug[topic.page.slug] = _insert(by_slug[topic.page.slug], topic, explanation)
    result.pages = tuple(by_slug.values())
    return result


def _write(
    wave: Sequence[tuple[Topic, str]],
    openings: dict[str, str],
    store: Store,
    evidence: Evidence,
    client: Client,
    result: Explained,
    dry_run: bool,
) -> None:
    from mkdocs_repoplan.wiki.prose.asking import Question

    settings, inventory = client.settings, evidence.inventory
    style = hashlib.sha256(repr((settings.language, settings.audience, settings.instructions)).encode())
    digest = style.hexdigest()[:8]
    due = [
        (Question(topic, evidence, settings, openings), name)
        for topic, name in wave
        if _is_due(store.entries.get(name), digest, evidence)
    ]
    if dry_run or not due:
        result.sections += len(due)
        result.requests += [question.request for question, _ in due]
        return

    def anchors(citations: Iterable[Citation]) -> tuple[Anchor, ...]:
        return tuple(sorted({anchor_of(citation, inventory) for citation in citations}))

    def work(item: tuple[Question, str]) -> None:
        question, name = item
        question.ask(client)
        topic = question.topic
        claims = tuple(Claim(paragraph.text, anchors(paragraph.cited)) for paragraph in question.passed)
        entry = Entry(
            VERSION, topic.page.slug, topic.name, anchor_of(topic.subject, inventory), digest, claims
        )
        if not claims:
            fruitless = anchors(excerpt.citation for excerpt in topic.excerpts)
            entry = structs.replace(store.entries.get(name, entry), style=digest, fruitless=fruitless)
        store.save(name, entry)

    for (question, _), outcome in client.each(work, due, "Explaining"):
        if isinstance(outcome, RepoplanError):
            result.failures.append(outcome)
        else:
            result.sections += 1
            result.kept += len(question.passed)
            result.dropped += question.dropped or 0


def _is_due(entry: Entry | None, style: str, evidence: Evidence) -> bool:
    """Only stored anchors decide, so a shift in ranking, callers or other prose costs nothing."""
    if entry is None or entry.style != style:
        return True
    if entry.fruitless and all(_locate(anchor, evidence).fate is Fate.SAME for anchor in entry.fruitless):
        return False
    return bool(_review(entry, evidence)[1] if entry.paragraphs else entry.fruitless)


def _review(entry: Entry, evidence: Evidence) -> tuple[Explanation, list[str]]:
    """Return stored prose with today's citations, and the reasons why it is stale."""
    statements, reasons = [], []
    for claim in entry.paragraphs:
        places = {anchor: _locate(anchor, evidence) for anchor in claim.cites}
        found = {place.citation for place in places.values() if place.citation}
        cited = tuple(sorted(found, key=lambda c: (c.path, c.start, c.end, c.symbol)))
        changes = [
            f"{'a passage of ' if anchor.lines else ''}{anchor.id} is {place.fate}"
            for anchor, place in places.items()
            if place.fate is not Fate.SAME
        ]
        # Changed code may well have lost a name, which the mark then excuses.
        if not changes and (unknown := unknown_names(claim.text, cited, evidence)):
            reasons.append(f"a paragraph is not shown, as the code has no {', '.join(unknown)}")
            continue
        reasons += changes
        statements.append(Statement(line_of(claim.text, cited, evidence), cited))
    return Explanation(tuple(statements), stale=bool(reasons)), list(dict.fromkeys(reasons))


def _moved(entry: Entry, topic: Topic, evidence: Evidence) -> Entry:
    """Return current prose under today's names, so that a later change still finds its code."""

    def renamed(anchor: Anchor) -> Anchor:
        place = _locate(anchor, evidence).citation
        return structs.replace(anchor, id=anchor_of(place, evidence.inventory).id) if place else anchor

    claims = tuple(Claim(claim.text, tuple(sorted(map(renamed, claim.cites)))) for claim in entry.paragraphs)
    return structs.replace(entry, page=topic.page.slug, subject=renamed(entry.subject), paragraphs=claims)


def _locate(anchor: Anchor, evidence: Evidence) -> Located:
    return locate(anchor, evidence.graph, evidence.inventory)


def _insert(page: Page, topic: Topic, explanation: Explanation) -> Page:
    """Put prose after the authors' own opening words, and before any other section's tables and diagrams."""
    sections = list(page.sections)
    if not topic.key:
        sources = tuple(excerpt.citation for excerpt in topic.excerpts[:1])
        return replace(page, sections=(Section("explained", None, (explanation,), sources), *sections))
    index, section = next((n, s) for n, s in enumerate(sections) if s.key == topic.key)
    blocks = (*section.blocks, explanation) if section.key == "about" else (explanation, *section.blocks)
    sections[index] = replace(section, blocks=blocks)
    return replace(page, sections=tuple(sections))
