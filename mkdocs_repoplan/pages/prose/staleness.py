"""Compares stored prose with today's code.

A section is stale if code that one of its paragraphs cites has changed or is gone. It is still shown, with a
mark, until a model writes it again or someone accepts it with `repoplan check --accept`. Code that has only
moved makes nothing stale: its citations follow it.
"""

import logging
from collections.abc import Iterable

from msgspec import structs

from mkdocs_repoplan.errors import RepoplanError
from mkdocs_repoplan.pages.anchors import Anchor, AnchorStatus, anchor_id, anchor_of, locate
from mkdocs_repoplan.pages.citations import Problem
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.model import Explanation, Page, Statement
from mkdocs_repoplan.pages.prose.checks import paragraph_line, unknown_names
from mkdocs_repoplan.pages.prose.store import ProseStore, StoredParagraph, StoredSection
from mkdocs_repoplan.pages.prose.topics import ProseTopic
from mkdocs_repoplan.state import STATE_FOLDER, State

log = logging.getLogger(__name__)


def review(entry: StoredSection, context: PageContext) -> tuple[Explanation, list[str]]:
    """Return stored prose with today's citations, and the reasons why it is stale, if there are any."""
    statements, reasons = [], []
    for paragraph in entry.paragraphs:
        found = set()
        changes = []
        for anchor in paragraph.cites:
            place = locate(anchor, context.graph, context.inventory)
            if place.citation:
                found.add(place.citation)
            if place.status is not AnchorStatus.SAME:
                code = f"a passage of {anchor.id}" if anchor.lines else anchor.id
                changes.append(f"{code} is {place.status}")
        cited = tuple(sorted(found, key=lambda c: (c.path, c.start, c.end, c.symbol)))
        # Changed code may well have lost a name, and the stale mark warns of that. Where the cited code is
        # unchanged, nothing would, so the paragraph is left out.
        if not changes and (
            unknown := unknown_names(paragraph.text, cited, context.graph, context.inventory)
        ):
            reasons.append(f"a paragraph is not shown, as the code has no {', '.join(unknown)}")
            continue
        reasons += changes
        statements.append(Statement(paragraph_line(paragraph.text, cited, context.graph), cited))
    return Explanation(tuple(statements), stale=bool(reasons)), list(dict.fromkeys(reasons))


def _is_stale(entry: StoredSection, context: PageContext) -> bool:
    explanation, _ = review(entry, context)
    return explanation.stale


def needs_writing(entry: StoredSection | None, style: str, context: PageContext) -> bool:
    """Say whether to pay for a section: it is missing, stale, or was written with other style settings.

    Only the stored anchors decide, so a change in the ranking, the callers or other prose costs nothing.
    """
    if entry is None or entry.style != style:
        return True
    if entry.fruitless:
        # The last call gave nothing usable, and the same evidence would do no better.
        places = (locate(anchor, context.graph, context.inventory) for anchor in entry.fruitless)
        if all(place.status is AnchorStatus.SAME for place in places):
            return False
        if not entry.paragraphs:
            return True
    return _is_stale(entry, context)


def accept_stale(pages: Iterable[Page], context: PageContext, state: State) -> None:
    """Anchor each stale section to today's code, on the user's word that it still holds."""
    store = ProseStore(state)
    store.withdraw_kept_back(context, dry_run=True)
    if not store.entries:
        return
    for topic, name in store.assign(tuple(pages), context):
        entry = store.entries.get(name)
        if not entry or not _is_stale(entry, context):
            continue
        if accepted := _reanchored(entry, topic, context):
            if not store.save(name, accepted):
                raise RepoplanError(f"{state.folder / name} cannot be written, so it is not accepted.")
            log.info("Accepted the prose of page %s, %s. Commit %s.", topic.page.slug, topic.name, name)


def _reanchored(entry: StoredSection, topic: ProseTopic, context: PageContext) -> StoredSection | None:
    """Return a section with its paragraphs anchored to today's code.

    Return None if that cannot mend it: a paragraph would cite nothing, or names code that is gone.
    """
    paragraphs = []
    for paragraph in entry.paragraphs:
        cites = set()
        for anchor in paragraph.cites:
            cites.update(_anchors_for_today(anchor, topic, context))
        if not cites:
            return None
        paragraphs.append(StoredParagraph(paragraph.text, tuple(sorted(cites))))
    accepted = structs.replace(entry, paragraphs=tuple(paragraphs), fruitless=())
    return None if _is_stale(accepted, context) else accepted


def _anchors_for_today(anchor: Anchor, topic: ProseTopic, context: PageContext) -> list[Anchor]:
    """Return what replaces an anchor: itself if its code is unchanged, and nothing if that is gone."""
    place = locate(anchor, context.graph, context.inventory)
    if place.status is AnchorStatus.SAME:
        return [anchor]
    if not (found := place.citation):
        return []
    # The ends of a changed passage are only a guess, so today's excerpts of that place are better.
    passages = []
    for excerpt in topic.excerpts if anchor.lines else ():
        cited = excerpt.citation
        overlaps = cited.path == found.path and cited.start <= found.end and found.start <= cited.end
        if overlaps and not cited.symbol:
            passages.append(cited)
    return [anchor_of(cited, context.graph, context.inventory) for cited in passages or [found]]


def stale_problem(
    name: str, entry: StoredSection, topic: ProseTopic, reasons: list[str], context: PageContext
) -> Problem:
    """Report a stale section, with what the user can do about it. `name` is that of its file."""
    if _reanchored(entry, topic, context):
        advice = "If it still holds, run `repoplan check --accept`."
    else:
        advice = f"It speaks of code that is gone, so edit or remove that paragraph in {STATE_FOLDER}/{name}."
    if topic.excerpts:
        advice += " With a model, `repoplan write` rewrites it."
    else:
        advice += f" It was written for a section that is gone, so to drop it, delete {STATE_FOLDER}/{name}."
    message = f"Its prose is stale: {'; '.join(reasons)}. {advice}"
    return Problem("stale", f"page {topic.page.slug}, {topic.name}", message)


def update_anchors(name: str, topic: ProseTopic, store: ProseStore, context: PageContext) -> None:
    """Store today's ids of the cited code and today's slug, so that a later move can be followed too."""
    entry = store.entries[name]
    paragraphs = []
    for paragraph in entry.paragraphs:
        cites = sorted(_with_todays_id(anchor, context) for anchor in paragraph.cites)
        paragraphs.append(StoredParagraph(paragraph.text, tuple(cites)))
    subject = _with_todays_id(entry.subject, context)
    renewed = structs.replace(entry, page=topic.page.slug, subject=subject, paragraphs=tuple(paragraphs))
    if renewed != entry:
        store.save(name, renewed)
    store.follow_page(name, topic, [page.slug for page in context.plan.pages])


def _with_todays_id(anchor: Anchor, context: PageContext) -> Anchor:
    """Give an anchor today's id. Its hashes stay, but unchanged code gets the token hash that it lacks."""
    place = locate(anchor, context.graph, context.inventory)
    if not place.citation:
        return anchor
    if place.status is AnchorStatus.SAME and not anchor.token_hash:
        return anchor_of(place.citation, context.graph, context.inventory)
    return structs.replace(anchor, id=anchor_id(place.citation))
