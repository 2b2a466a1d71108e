"""Reports a run's use of the model, and the prose that is left undone, in the same words for every host."""

import logging

from mkdocs_repoplan.console import count
from mkdocs_repoplan.errors import BudgetSpent, ModelError
from mkdocs_repoplan.llm import Client
from mkdocs_repoplan.pages.prose import ProseResult
from mkdocs_repoplan.state import State

log = logging.getLogger(__name__)


def spent(client: Client) -> str:
    """Return the calls and tokens that a client has used."""
    usage = client.usage
    tokens = f" ({usage.input_tokens:,} tokens in, {usage.output_tokens:,} out)" if usage.calls else ""
    return f"{count(usage.calls, 'call')} to {client.model}{tokens}"


def report_prose(explained: ProseResult) -> bool:
    """Log how much prose is unwritten, dropped or stale. Return True if a call to the model failed."""
    # A cap that is reached is what the user asked for.
    capped = [error for error in explained.work.failures if isinstance(error, BudgetSpent)]
    failed = [error for error in explained.work.failures if not isinstance(error, BudgetSpent)]
    # Only the first is shown, and what has stopped all calls matters most.
    failed.sort(key=lambda error: not isinstance(error, ModelError))
    for level, errors in ((logging.WARNING, failed), (logging.INFO, capped)):
        if errors:
            log.log(level, "The model left %s unwritten: %s", count(len(errors), "page"), errors[0])
    if dropped := explained.work.dropped:
        log.info("Dropped %s of the model's that failed the checks.", count(dropped, "claim"))
    if explained.stale:
        log.info("Code has changed under %s; see `repoplan check`.", count(len(explained.stale), "section"))
    return bool(failed)


def report_unsaved(client: Client | None, state: State) -> None:
    """Tell the user if the model's text was paid for but could not be stored in the committed state."""
    if client and client.usage.calls and state.lost:
        log.info(
            "This build did not store what the model wrote, so at most %s holds it. To keep it, run "
            "`repoplan write`, which does not pay again for a cached reply.",
            state.folder / "cache",
        )
