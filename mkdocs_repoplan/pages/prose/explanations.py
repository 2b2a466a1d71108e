"""Writes the prose that is missing or stale, and adds all stored prose to the pages."""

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
from mkdocs_repoplan.pages.anchors import Anchor, anchor_of
from mkdocs_repoplan.pages.citations import Problem, cite_symbol
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.model import Citation, Explanation, Page, Section
from mkdocs_repoplan.pages.prose.checks import names_in
from mkdocs_repoplan.pages.prose.staleness import needs_writing, review, stale_problem, update_anchors
from mkdocs_repoplan.pages.prose.store import (
    FROM_OPENINGS,
    VERSION,
    ProseStore,
    StoredParagraph,
    StoredSection,
)
from mkdocs_repoplan.pages.prose.topics import ProseTopic, TopicKind
from mkdocs_repoplan.pages.wording import Wording
from mkdocs_repoplan.repo.model import Role
from mkdocs_repoplan.state import State

if TYPE_CHECKING:
    from mkdocs_repoplan.llm import Client, Request
    from mkdocs_repoplan.pages.prose.request import ProseRequest

log = logging.getLogger(__name__)


@dataclass
class ProseResult:
    """The pages with their prose, and an account of what was asked of the model."""

    pages: tuple[Page, ...]
    stale: list[Problem] = field(default_factory=list)
    unreadable: list[Problem] = field(default_factory=list)
    """Stored files that cannot be used. Each has been logged as a warning."""
    sections: int = 0
    """How many were written or, in a dry run, would be."""
    kept: int = 0
    """How many new paragraphs passed the checks. `dropped` counts those that did not."""
    dropped: int = 0
    failures: list[RepoplanError] = field(default_factory=list)
    """One for each section that was due and is not written."""
    requests: list[Request] = field(default_factory=list)
    """What a dry run would send first."""


def explain(
    pages: Iterable[Page], context: PageContext, state: State, client: Client | None, *, dry_run: bool = False
) -> ProseResult:
    """Add the stored prose to the pages. With a client, first write what is missing or stale."""
    store = ProseStore(state)
    store.withdraw_kept_back(context, dry_run=dry_run)
    result = ProseResult(tuple(pages), unreadable=list(store.faults.values()))
    for fault in result.unreadable:
        log.warning("%s", fault)
    if not (client or store.entries):
        return result
    assigned = store.assign(result.pages, context)
    # Whatever has stopped a client before this point has been reported already.
    if client and not client.has_stopped:
        # The layers and the overview are written last, from what the components' openings say.
        early = [(topic, name) for topic, name in assigned if topic.kind not in FROM_OPENINGS]
        late = [(topic, name) for topic, name in assigned if topic.kind in FROM_OPENINGS]
        for batch in (early, late):
            _write(batch, _openings(assigned, store), store, context, client, result, dry_run)

    by_slug = {page.slug: page for page in result.pages}
    for topic, name in assigned:
        if not (entry := store.entries.get(name)):
            continue
        if not dry_run and state.writable:
            update_anchors(name, topic, store, context)
        explanation, reasons = review(entry, context)
        if reasons:
            result.stale.append(stale_problem(name, entry, topic, reasons, context))
        if explanation.statements:
            by_slug[topic.page.slug] = _with_explanation(
                by_slug[topic.page.slug], topic, explanation, context.wording
            )
    result.pages = tuple(by_slug.values())
    return result


def _openings(assigned: Sequence[tuple[ProseTopic, str]], store: ProseStore) -> dict[str, str]:
    """Return the first two stored paragraphs of each component page, by slug."""
    openings = {}
    for topic, name in assigned:
        if topic.kind is TopicKind.OPENING and topic.excerpts and name in store.entries:
            openings[topic.page.slug] = " ".join(
                paragraph.text for paragraph in store.entries[name].paragraphs[:2]
            )
    return openings


def _write(
    batch: Sequence[tuple[ProseTopic, str]],
    openings: dict[str, str],
    store: ProseStore,
    context: PageContext,
    client: Client,
    result: ProseResult,
    dry_run: bool,
) -> None:
    """Have the model write those topics that need it, each with the name of its file, and count in `result`.

    Each section is stored as soon as it arrives, so an interrupted run keeps what it has paid for.
    """
    from mkdocs_repoplan.pages.prose.request import ProseRequest

    settings = client.settings
    style_settings = repr((settings.language, settings.audience, settings.instructions))
    style = hashlib.sha256(style_settings.encode()).hexdigest()[:8]
    due = [
        (ProseRequest(topic, context, settings, openings), name)
        for topic, name in batch
        if topic.excerpts and needs_writing(store.entries.get(name), style, context)
    ]
    if dry_run or not due:
        result.sections += len(due)
        result.requests += [each.request for each, _ in due]
        return

    def ask_and_store(item: tuple[ProseRequest, str]) -> None:
        request, name = item
        request.ask(client)
        store.save(name, _entry_for(request, store.entries.get(name), style, context))

    for (request, _), outcome in client.each(ask_and_store, due, "Explaining"):
        if isinstance(outcome, RepoplanError):
            result.failures.append(outcome)
        else:
            result.sections += 1
            result.kept += len(request.passed)
            result.dropped += request.dropped or 0


def _entry_for(
    request: ProseRequest, earlier: StoredSection | None, style: str, context: PageContext
) -> StoredSection:
    """Return what to store for an answered request.

    If no paragraph passed, the earlier text stays, with a note of the evidence that gave nothing.
    """

    def anchors(citations: Iterable[Citation]) -> tuple[Anchor, ...]:
        return tuple(sorted({anchor_of(cited, context.graph, context.inventory) for cited in citations}))

    topic = request.topic
    paragraphs = tuple(
        StoredParagraph(paragraph.text, anchors(paragraph.cited)) for paragraph in request.passed
    )
    subject = anchor_of(topic.subject, context.graph, context.inventory)
    read = _files_read(topic, paragraphs, context)
    entry = StoredSection(VERSION, topic.page.slug, topic.name, subject, style, paragraphs, read=read)
    if paragraphs:
        return entry
    fruitless = anchors(excerpt.citation for excerpt in topic.excerpts)
    return structs.replace(earlier or entry, style=style, fruitless=fruitless)


def _files_read(
    topic: ProseTopic, paragraphs: Sequence[StoredParagraph], context: PageContext
) -> tuple[str, ...]:
    """Return the files that prose may tell of, so that it can be withdrawn if one is later kept back.

    They are the files of the excerpts, and those that the text names or whose definitions it names.
    """
    paths = {excerpt.citation.path for excerpt in topic.excerpts}
    for paragraph in paragraphs:
        for name in names_in(paragraph.text):
            defined_in = {symbol.path for symbol in context.graph.matching(name)}
            if len(defined_in) == 1:
                paths |= defined_in
    words = set(re.findall(r"\w+", " ".join(paragraph.text for paragraph in paragraphs).lower()))
    sources = [file.path for file in context.inventory.with_role(Role.SOURCE)]
    stems = {path: PurePosixPath(path).stem.lower() for path in sources}
    stem_counts = Counter(stems.values())
    paths.update(path for path, stem in stems.items() if stem in words and stem_counts[stem] == 1)
    return tuple(sorted(paths))


def _with_explanation(page: Page, topic: ProseTopic, explanation: Explanation, wording: Wording) -> Page:
    """Put prose after the authors' own opening words, and before any other section's tables and diagrams.

    If the page lacks its section, an opening comes first, and any other prose stands before the reference.
    """
    sections = list(page.sections)
    keys = [section.key for section in sections]
    sources = (cite_symbol(topic.subject),)
    if topic.key in keys:
        section = sections[keys.index(topic.key)]
        blocks = (*section.blocks, explanation) if section.key == "about" else (explanation, *section.blocks)
        sections[keys.index(topic.key)] = replace(section, blocks=blocks)
    elif not topic.key:
        sections.insert(0, Section("explained", None, (explanation,), sources))
    else:
        sentence = "changing" if topic.kind is TopicKind.CHANGING else "other"
        heading = wording.heading(f"prose.{sentence}", name=topic.subject.name)
        end = keys.index("files") if "files" in keys else len(keys)
        sections.insert(
            end, Section(f"explained:{topic.key}:{topic.subject.id}", heading, (explanation,), sources)
        )
    return replace(page, sections=tuple(sections))
