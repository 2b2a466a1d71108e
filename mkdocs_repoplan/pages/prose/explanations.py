"""Has the pages written that are missing, mends those that are stale, and shows all stored prose."""

from __future__ import annotations

import logging
from collections.abc import Iterable
from typing import TYPE_CHECKING

from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.model import Page
from mkdocs_repoplan.pages.prose.layout import with_prose
from mkdocs_repoplan.pages.prose.staleness import ClaimStatuses, stale_problems, update_anchors
from mkdocs_repoplan.pages.prose.store import ProseStore
from mkdocs_repoplan.pages.prose.work import ProseResult
from mkdocs_repoplan.state import State

if TYPE_CHECKING:
    from mkdocs_repoplan.llm import Client

log = logging.getLogger(__name__)


def explain(
    pages: Iterable[Page], context: PageContext, state: State, client: Client | None, *, dry_run: bool = False
) -> ProseResult:
    """Add the stored prose to the pages. With a client, first write what is missing or stale."""
    store = ProseStore(state)
    store.withdraw_kept_back(context, dry_run=dry_run)
    result = ProseResult(tuple(pages), unreadable=list(store.faults.values()))
    for fault in result.unreadable:
        log.warning("%s", fault)
    statuses = ClaimStatuses(context, store)
    # Whatever has stopped a client before this point has been reported already.
    if client and not (client.has_stopped or store.is_on_hold):
        from mkdocs_repoplan.pages.prose.commission import Commission

        result.work = Commission(store, statuses, client, dry_run=dry_run).carry_out(result.pages)
    if not store.entries:
        return result

    if state.writable and not (dry_run or store.is_on_hold):
        for slug, names in store.assign(context).items():
            for name in names:
                update_anchors(name, slug, store, context)
    assigned = store.assign(context)
    shown = []
    for page in result.pages:
        names = assigned.get(page.slug, [])
        for name in names:
            result.stale += stale_problems(name, store.entries[name], page.slug, statuses)
        shown.append(with_prose(page, [store.entries[name] for name in names], statuses))
    result.pages = tuple(shown)
    return result
