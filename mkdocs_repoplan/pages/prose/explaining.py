"""Brings the stored prose up to date, and adds it to the pages."""

from __future__ import annotations

import hashlib
import logging
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from msgspec import structs

from mkdocs_repoplan.errors import RepoplanError
from mkdocs_repoplan.pages.anchors import Anchor, Fate, Located, anchor_id, anchor_of, locate
from mkdocs_repoplan.pages.citations import Problem, cite_symbol
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.model import Citation, Explanation, Page, Section, Statement
from mkdocs_repoplan.pages.prose.checking import line_of, names_in, unknown_names
from mkdocs_repoplan.pages.prose.store import FROM_OPENINGS, VERSION, Claim, Entry, Store
from mkdocs_repoplan.pages.prose.topics import Angle, Topic, topics_of
from mkdocs_repoplan.repo.model import Role
from mkdocs_repoplan.state import STATE_FOLDER, State

if TYPE_CHECKING:
    from mkdocs_repoplan.llm import Client, Request
    from mkdocs_repoplan.pages.prose.asking import Question

log = logging.getLogger(__name__)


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
    pages: Iterable[Page], context: PageContext, state: State, client: Client | None, *, dry_run: bool = False
) -> Explained:
    """Add the stored prose to the pages. With a client, first write what is missing or stale."""
    store = Store(state)
    store.withdraw_kept_back(context, dry_run=dry_run)
    result = Explained(tuple(pages), unreadable=list(store.faults.values()))
    for fault in result.unreadable:
        log.warning("%s", fault)
    if not (client or store.entries):
        return result
    assigned = store.assign(topics_of(result.pages, context), context)
    # Whatever has stopped a client before this point has been reported already.
    if client and not client.has_stopped:
        for is_late in (False, True):
            wave = [(topic, name) for topic, name in assigned if (topic.angle in FROM_OPENINGS) == is_late]
            openings = {
                topic.page.slug: " ".join(claim.text for claim in store.entries[name].paragraphs[:2])
                for topic, name in assigned
                if topic.angle is Angle.OPENING and name in store.entries
            }
            _write(wave, openings, store, context, client, result, dry_run)

    by_slug = {page.slug: page for page in result.pages}
    for topic, name in assigned:
        if not (entry := store.entries.get(name)):
            continue
        if not dry_run and state.writable:
            _keep_in_step(name, topic, store, context)
        explanation, reasons = _review(entry, context)
        if reasons:
            message = f"Its prose is stale: {'; '.join(reasons)}. {_advice(name, entry, topic, context)}"
            result.stale.append(Problem("stale", f"page {topic.page.slug}, {topic.name}", message))
        if explanation.statements:
            by_slug[topic.page.slug] = _insert(by_slug[topic.page.slug], topic, explanation)
    result.pages = tuple(by_slug.values())
    return result


def accept_stale(pages: Iterable[Page], context: PageContext, state: State) -> None:
    """Record that each stale section still fits its code, as someone who has read both says."""
    store = Store(state)
    store.withdraw_kept_back(context, dry_run=True)
    if not store.entries:
        return
    for topic, name in store.assign(topics_of(pages, context), context):
        entry = store.entries.get(name)
        if not entry or not _review(entry, context)[1]:
            continue
        if accepted := _accepted(entry, topic, context):
            if not store.save(name, accepted):
                raise RepoplanError(f"{state.folder / name} cannot be written, so it is not accepted.")
            log.info("Accepted the prose of page %s, %s. Commit %s.", topic.page.slug, topic.name, name)


def _accepted(entry: Entry, topic: Topic, context: PageContext) -> Entry | None:
    """Return prose anchored to today's code, or None if a paragraph is left with no code or a false name."""
    claims = []
    for claim in entry.paragraphs:
        cites = set()
        for anchor in claim.cites:
            cites.update(_anchored_again(anchor, topic, context))
        if not cites:
            return None
        claims.append(Claim(claim.text, tuple(sorted(cites))))
    accepted = structs.replace(entry, paragraphs=tuple(claims), fruitless=())
    return None if _review(accepted, context)[1] else accepted


def _anchored_again(anchor: Anchor, topic: Topic, context: PageContext) -> list[Anchor]:
    place = _locate(anchor, context)
    if place.fate is Fate.SAME:
        return [anchor]
    if not (found := place.citation):
        return []
    # The ends of a changed passage are only a guess, so today's excerpts of that place are better.
    passages = [
        cited
        for cited in (excerpt.citation for excerpt in topic.excerpts)
        if anchor.lines and not cited.symbol and cited.path == found.path
        if cited.start <= found.end and found.start <= cited.end
    ]
    return [_anchor(cited, context) for cited in passages or [found]]


def _advice(name: str, entry: Entry, topic: Topic, context: PageContext) -> str:
    if _accepted(entry, topic, context):
        return "If it still holds, run `repoplan check --accept`. With a model, `repoplan write` rewrites it."
    return (
        f"It speaks of code that is gone, so edit or remove that paragraph in {STATE_FOLDER}/{name}. "
        "With a model, `repoplan write` rewrites it."
    )


def _write(
    wave: Sequence[tuple[Topic, str]],
    openings: dict[str, str],
    store: Store,
    context: PageContext,
    client: Client,
    result: Explained,
    dry_run: bool,
) -> None:
    from mkdocs_repoplan.pages.prose.asking import Question

    settings = client.settings
    style = hashlib.sha256(repr((settings.language, settings.audience, settings.instructions)).encode())
    digest = style.hexdigest()[:8]
    due = [
        (Question(topic, context, settings, openings), name)
        for topic, name in wave
        if _is_due(store.entries.get(name), digest, context)
    ]
    if dry_run or not due:
        result.sections += len(due)
        result.requests += [question.request for question, _ in due]
        return

    def anchors(citations: Iterable[Citation]) -> tuple[Anchor, ...]:
        return tuple(sorted({_anchor(citation, context) for citation in citations}))

    def work(item: tuple[Question, str]) -> None:
        question, name = item
        question.ask(client)
        topic = question.topic
        claims = tuple(Claim(paragraph.text, anchors(paragraph.cited)) for paragraph in question.passed)
        subject = _anchor(cite_symbol(topic.subject), context)
        read = _files_read(topic, claims, context)
        entry = Entry(VERSION, topic.page.slug, topic.name, subject, digest, claims, read=read)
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


def _files_read(topic: Topic, claims: Sequence[Claim], context: PageContext) -> tuple[str, ...]:
    """Return the files of the excerpts, and those that the prose names, or whose definitions it names."""
    paths = {excerpt.citation.path for excerpt in topic.excerpts}
    for claim in claims:
        for name in names_in(claim.text):
            homes = {symbol.path for symbol in context.graph.matching(name)}
            if len(homes) == 1:
                paths |= homes
    words = set(re.findall(r"\w+", " ".join(claim.text for claim in claims).lower()))
    sources = [file.path for file in context.inventory.with_role(Role.SOURCE)]
    stems = {path: PurePosixPath(path).stem.lower() for path in sources}
    stem_counts = Counter(stems.values())
    paths.update(path for path, stem in stems.items() if stem in words and stem_counts[stem] == 1)
    return tuple(sorted(paths))


def _is_due(entry: Entry | None, style: str, context: PageContext) -> bool:
    """Only stored anchors decide, so a shift in ranking, callers or other prose costs nothing."""
    if entry is None or entry.style != style:
        return True
    if entry.fruitless and all(_locate(anchor, context).fate is Fate.SAME for anchor in entry.fruitless):
        return False
    return bool(_review(entry, context)[1] if entry.paragraphs else entry.fruitless)


def _review(entry: Entry, context: PageContext) -> tuple[Explanation, list[str]]:
    """Return stored prose with today's citations, and the reasons why it is stale."""
    statements, reasons = [], []
    for claim in entry.paragraphs:
        places = {anchor: _locate(anchor, context) for anchor in claim.cites}
        found = {place.citation for place in places.values() if place.citation}
        cited = tuple(sorted(found, key=lambda c: (c.path, c.start, c.end, c.symbol)))
        changes = [
            f"{'a passage of ' if anchor.lines else ''}{anchor.id} is {place.fate}"
            for anchor, place in places.items()
            if place.fate is not Fate.SAME
        ]
        # Changed code may well have lost a name, which the mark then excuses.
        if not changes and (unknown := unknown_names(claim.text, cited, context.graph, context.inventory)):
            reasons.append(f"a paragraph is not shown, as the code has no {', '.join(unknown)}")
            continue
        reasons += changes
        statements.append(Statement(line_of(claim.text, cited, context.graph), cited))
    return Explanation(tuple(statements), stale=bool(reasons)), list(dict.fromkeys(reasons))


def _keep_in_step(name: str, topic: Topic, store: Store, context: PageContext) -> None:
    """Store prose under today's names, so that a later change still finds its code."""
    entry = store.entries[name]
    claims = []
    for claim in entry.paragraphs:
        cites = sorted(_renewed(anchor, context) for anchor in claim.cites)
        claims.append(Claim(claim.text, tuple(cites)))
    subject = _renewed(entry.subject, context)
    renewed = structs.replace(entry, page=topic.page.slug, subject=subject, paragraphs=tuple(claims))
    if renewed != entry:
        store.save(name, renewed)
    store.follow_page(name, topic, [page.slug for page in context.plan.pages])


def _renewed(anchor: Anchor, context: PageContext) -> Anchor:
    """Give an anchor today's id. Its hashes stay, but unchanged code gets the token hash that it lacks."""
    place = _locate(anchor, context)
    if not place.citation:
        return anchor
    if place.fate is Fate.SAME and not anchor.token_hash:
        return _anchor(place.citation, context)
    return structs.replace(anchor, id=anchor_id(place.citation))


def _anchor(cited: Citation, context: PageContext) -> Anchor:
    return anchor_of(cited, context.graph, context.inventory)


def _locate(anchor: Anchor, context: PageContext) -> Located:
    return locate(anchor, context.graph, context.inventory)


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
