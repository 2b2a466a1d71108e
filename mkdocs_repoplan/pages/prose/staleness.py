"""Compares stored prose with today's code.

A claim is stale if code that it cites has changed or is gone. It is still shown, with a mark, until a model
mends it or someone accepts it with `repoplan check --accept`. Code that has only moved makes nothing stale:
its citations follow it.

Two kinds of claim are not shown. One whose file is gone is stale, and the file may be kept back in a place
that this checkout cannot see. One whose file is merely absent, as in a sparse checkout, only waits.
"""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from msgspec import structs

from mkdocs_repoplan.errors import RepoplanError
from mkdocs_repoplan.pages.anchors import Anchor, AnchorStatus, anchor_id, anchor_of, locate
from mkdocs_repoplan.pages.citations import Problem
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.model import Citation
from mkdocs_repoplan.pages.prose.checks import unknown_names
from mkdocs_repoplan.pages.prose.evidence import EvidenceMaker
from mkdocs_repoplan.pages.prose.store import ProseStore
from mkdocs_repoplan.pages.prose.stored import StoredBlock, StoredClaim, StoredProse
from mkdocs_repoplan.state import STATE_FOLDER, State

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class ClaimStatus:
    """What has become of the code behind a stored claim."""

    cited: tuple[Citation, ...]
    """Where it is today, unless it is gone."""
    reasons: tuple[str, ...] = ()
    """Why the claim is stale, if it is."""
    is_shown: bool = True


_WAITING = ClaimStatus((), is_shown=False)


class ClaimStatuses:
    """Finds the code of stored claims in today's files, once for each claim."""

    def __init__(self, context: PageContext, store: ProseStore) -> None:
        self.context = context
        self._lacks_files = any(lacks_files(entry, context) for entry in store.entries.values())
        self._found: dict[StoredClaim, ClaimStatus] = {}

    @cached_property
    def maker(self) -> EvidenceMaker:
        """The run's one maker of evidence."""
        return EvidenceMaker(self.context.analysis)

    def of(self, claim: StoredClaim) -> ClaimStatus:
        """Return what has become of a claim's code."""
        if claim not in self._found:
            self._found[claim] = self._find(claim)
        return self._found[claim]

    def _find(self, claim: StoredClaim) -> ClaimStatus:
        graph, inventory = self.context.graph, self.context.inventory
        found, changes, is_shown = [], [], True
        for anchor in claim.cites:
            place = locate(anchor, graph, inventory)
            if place.status is not AnchorStatus.SAME:
                if inventory.is_absent(anchor.path):
                    return _WAITING
                code = f"a passage of {anchor.id}" if anchor.lines else anchor.id
                changes.append(f"{code} is {place.status}")
            if place.citation:
                found.append(place.citation)
            elif anchor.path not in inventory.files:
                is_shown = False
        cited = tuple(dict.fromkeys(found))
        if self._lacks_files and self._unknown_names(claim, cited):
            return _WAITING
        # Changed code may well have lost a name, and the stale mark warns of that. Where the cited code is
        # unchanged, nothing would, so the claim is left out.
        if not changes and (unknown := self._unknown_names(claim, cited)):
            reason = f"a claim is not shown, as the code has no {', '.join(unknown)}"
            return ClaimStatus(cited, (reason,), is_shown=False)
        return ClaimStatus(cited, tuple(changes), is_shown)

    def _unknown_names(self, claim: StoredClaim, cited: Sequence[Citation]) -> list[str]:
        graph, inventory = self.context.graph, self.context.inventory
        if not unknown_names(claim.text, cited, graph, inventory):
            return []
        # The notes beside the code have names that no file spells out, such as a route's whole path.
        notes = "\n".join(note for each in cited for note in self.maker.of(each).notes)
        return unknown_names(claim.text, cited, graph, inventory, notes)


def lacks_files(entry: StoredProse, context: PageContext) -> bool:
    """True if some prose was written from a file that is absent from this checkout."""
    return any(map(context.inventory.is_absent, entry.paths - context.inventory.files.keys()))


def stale_problems(name: str, entry: StoredProse, slug: str, statuses: ClaimStatuses) -> list[Problem]:
    """Report each stale section of a file, with what the user can do about it."""
    problems = []
    for section in entry.sections:
        claims = [claim for block in section.blocks for claim in block.claims]
        reasons = [reason for claim in claims for reason in statuses.of(claim).reasons]
        if not reasons:
            continue
        if all(_accepted(claim, statuses) for claim in claims):
            advice = "If it still holds, run `repoplan check --accept`."
        else:
            advice = f"It speaks of code that is gone, so edit or remove that claim in {STATE_FOLDER}/{name}."
        message = (
            f"Its prose is stale: {'; '.join(dict.fromkeys(reasons))}. {advice} "
            "With a model, `repoplan write` mends it."
        )
        problems.append(Problem("stale", f"page {slug}, {section.heading or 'opening'}", message))
    return problems


def accept_stale(context: PageContext, state: State) -> None:
    """Anchor each stale claim to today's code, on the user's word that it still holds."""
    store = ProseStore(state)
    store.withdraw_kept_back(context, dry_run=True)
    statuses = ClaimStatuses(context, store)
    for slug, names in store.assign(context).items():
        for name in names:
            entry = store.entries[name]
            accepted = entry.with_claims(lambda claim: [_accepted(claim, statuses) or claim])
            if accepted == entry:
                continue
            if not store.save(name, accepted):
                raise RepoplanError(f"{state.folder / name} cannot be written, so it is not accepted.")
            log.info("Accepted the prose of page %s. Commit %s.", slug, name)


def _accepted(claim: StoredClaim, statuses: ClaimStatuses) -> StoredClaim | None:
    """Return a claim anchored to today's code, or None if it would cite nothing or names lost code."""
    if not statuses.of(claim).reasons:
        return claim
    context = statuses.context
    anchors = []
    for anchor in claim.cites:
        for cited in todays_places(anchor, statuses):
            anchors.append(anchor_of(cited, context.graph, context.inventory))
    renewed = StoredClaim(claim.text, tuple(dict.fromkeys(anchors)))
    return renewed if anchors and not statuses.of(renewed).reasons else None


def todays_places(anchor: Anchor, statuses: ClaimStatuses) -> Sequence[Citation]:
    """Return the lines that an anchor stands for today, and none if its code is gone."""
    context, excerpts = statuses.context, statuses.maker.excerpts
    place = locate(anchor, context.graph, context.inventory)
    if not (found := place.citation):
        return []
    if place.status is AnchorStatus.SAME or not anchor.lines:
        return [found]
    # The ends of a changed passage are only a guess, so today's passages of that place are better.
    passages = [each for each in excerpts.overlapping(found.path, found.start, found.end) if not each.symbol]
    is_placed = (found.start, found.end) != (1, context.inventory.files[found.path].lines)
    return (passages[:1] if is_placed else passages) or [found]


def update_anchors(name: str, slug: str, store: ProseStore, context: PageContext) -> None:
    """Store today's ids of the cited code and today's slug, so that a later move can be followed too."""

    def renewed(anchors: tuple[Anchor, ...]) -> tuple[Anchor, ...]:
        return tuple(_with_todays_id(anchor, context) for anchor in anchors)

    def renewed_block(block: StoredBlock) -> StoredBlock:
        claims = tuple(StoredClaim(claim.text, renewed(claim.cites)) for claim in block.claims)
        excerpts, diagram = renewed(block.excerpts), renewed(block.diagram)
        return structs.replace(block, claims=claims, excerpts=excerpts, diagram=diagram)

    entry = store.entries[name]
    if lacks_files(entry, context):
        # Its page, and any copy of its code, may only be standing in for what is absent.
        return
    updated = structs.replace(entry.with_blocks(renewed_block), page=slug, subjects=renewed(entry.subjects))
    # Code that has both moved and changed keeps its id, but its new file may be kept back some day.
    places = (locate(anchor, context.graph, context.inventory).citation for anchor in updated.anchors)
    if new_paths := {place.path for place in places if place} - updated.paths:
        updated = structs.replace(updated, read=tuple(sorted({*updated.read, *new_paths})))
    if updated != entry:
        store.save(name, updated)
    store.follow_page(name, [page.slug for page in context.plan.pages])


def _with_todays_id(anchor: Anchor, context: PageContext) -> Anchor:
    """Give the anchor of unchanged code today's id, and the token hash if it lacks one.

    Changed code in another file may be a mere namesake. Its anchor stays, so that it fits again if the code
    comes back, as on another branch.
    """
    place = locate(anchor, context.graph, context.inventory)
    if not place.citation or place.status is not AnchorStatus.SAME:
        return anchor
    if not anchor.token_hash:
        return anchor_of(place.citation, context.graph, context.inventory)
    return structs.replace(anchor, id=anchor_id(place.citation))
