"""Tells what a run asked of its model, and what is left undone, in the same words for every host."""

import logging

from mkdocs_repoplan.errors import BudgetSpent, ModelError
from mkdocs_repoplan.llm import Client
from mkdocs_repoplan.pages.plural import count
from mkdocs_repoplan.pages.prose import Explained
from mkdocs_repoplan.state import State

log = logging.getLogger(__name__)


def spent(client: Client) -> str:
    """Return the calls and tokens that a client has used."""
    usage = client.usage
    tokens = f" ({usage.input_tokens:,} tokens in, {usage.output_tokens:,} out)" if usage.calls else ""
    return f"{count(usage.calls, 'call')} to {client.model}{tokens}"


def report_prose(explained: Explained) -> bool:
    """Log what is unwritten, dropped or stale, a line for each. Say whether a call has failed."""
    # A cap that is reached is what the user asked for.
    capped = [error for error in explained.failures if isinstance(error, BudgetSpent)]
    failed = [error for error in explained.failures if not isinstance(error, BudgetSpent)]
    # Only the first is shown, and what has stopped all calls matters most.
    failed.sort(key=lambda error: not isinstance(error, ModelError))
    for level, errors in ((logging.WARNING, failed), (logging.INFO, capped)):
        if errors:
            log.log(level, "The model left %s unwritten: %s", count(len(errors), "section"), errors[0])
    if explained.dropped:
        log.info("Dropped %s of the model's that failed the checks.", count(explained.dropped, "paragraph"))
    if explained.stale:
        log.info("Code has changed under %s; see `repoplan check`.", count(len(explained.stale), "section"))
    return bool(failed)


def report_unsaved(client: Client | None, state: State) -> None:
    """Say so if something was paid for and is not in the committed state."""
    if client and client.usage.calls and state.lost:
        log.info(
            "This build did not store what the model wrote, so at most %s holds it. To keep it, run "
            "`repoplan write`, which does not pay again for a cached reply.",
            state.folder / "cache",
        )
