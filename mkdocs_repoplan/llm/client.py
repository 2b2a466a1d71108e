"""The client: puts the reply cache, the budget, retries and threads around a provider.

A request passes through these methods, each of which adds one concern:

    ask               checks the reply, and asks once more if it is unusable
    _reply            answers from the cache, or stores what comes back
    _complete         discards replies to a prompt that the server cut, and allows room for thinking
    _call_in_budget   reserves tokens before the call, and counts what it used
    _call_with_retry  waits and tries again after a transient failure

A failure that every later call would share, such as a bad key, stops the client: all threads then raise it.
"""

import hashlib
import json
import logging
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import TypeVar

from mkdocs_repoplan.config import LlmSettings
from mkdocs_repoplan.console import track
from mkdocs_repoplan.errors import (
    MODEL_FAILURES,
    BadReply,
    BudgetSpent,
    CallFailed,
    ModelError,
    TokenBudgetSpent,
)
from mkdocs_repoplan.llm.prompts import count_tokens, cut, prompt
from mkdocs_repoplan.llm.provider import (
    Completion,
    Provider,
    Request,
    StopReason,
    TransientFailure,
    UnexplainedFailure,
    conceal,
)
from mkdocs_repoplan.llm.replies import match_enums, read_reply
from mkdocs_repoplan.llm.reply_cache import CachedReply, ReplyCache
from mkdocs_repoplan.llm.tokens import may_fill_context, prompt_was_cut
from mkdocs_repoplan.state import State

log = logging.getLogger(__name__)

T = TypeVar("T")
Item = TypeVar("Item")
Failure = BadReply | BudgetSpent | CallFailed | ModelError

_RETRY_WAITS = (1, 2, 4)
"""The seconds before each retry, where the server names no wait."""
_LONGEST_WAIT = 300
"""If a server asks for a longer wait, in seconds, the run ends instead."""
_FAILURES_IN_A_ROW = 4
"""After so many calls that ran out of retries or failed for no known reason, the rest would fail too."""
_UNREADABLE_IN_A_ROW = 16
_REFUSAL_LIFETIME = 24 * 3600
"""For how many seconds an unusable reply stays in the cache before the model gets another chance."""


@dataclass
class ModelUsage:
    """What a run has spent. Cached replies and retries of a transient failure are free."""

    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0


class Client:
    """One run's access to a model. Without a provider, as in a dry run, only the cache answers."""

    def __init__(
        self, settings: LlmSettings, provider: Provider | None, state: State, key: str | None = None
    ) -> None:
        self.settings = settings
        self.model = settings.model or settings.provider or "model"
        self.usage = ModelUsage()
        self._provider = provider
        self._key = key
        self._cache = ReplyCache(state)
        self._lock = threading.Lock()
        self._call_ended = threading.Condition(self._lock)
        self._reserved_tokens = 0
        self._failures = 0
        self._unreadable = 0
        self._stop_reason: ModelError | CallFailed | None = None
        self._stopped = threading.Event()
        # Tests replace these two.
        self.now: Callable[[], float] = time.time
        self.sleep: Callable[[float], object] = self._stopped.wait

    def ask(self, request: Request, accept: Callable[[object], T], *, fresh: bool = False) -> T:
        """Return what `accept` makes of the reply. If it raises BadReply, ask once more with the reason.

        `fresh` ignores cached replies. Without it, two unusable replies that are over a day old are asked for
        anew.
        """
        request = self._prepare(request)
        first = self._reply(request, fresh)
        try:
            return accept(match_enums(read_reply(first.completion), request.schema))
        except BadReply as refusal:
            note = prompt(
                "retry.jinja", reason=cut(str(refusal), 200), schema=cut(json.dumps(request.schema), 200)
            )
        room = request.max_output_tokens * (2 if first.completion.ending is StopReason.CUT_OFF else 1)
        second = self._reply(self._prepare(replace(request, max_output_tokens=room), f"\n\n{note}"), fresh)
        try:
            return accept(match_enums(read_reply(second.completion), request.schema))
        except BadReply:
            # Refused replies are kept for a while, or every build would pay for them again.
            if fresh or self.now() - second.received < _REFUSAL_LIFETIME:
                raise
        return self.ask(request, accept, fresh=True)

    @property
    def has_stopped(self) -> bool:
        """Whether a failure has ended this run's calls."""
        return self._stopped.is_set()

    def is_cached(self, request: Request) -> bool:
        """Say whether a reply to this request is at hand."""
        return self._cached(self._prepare(request)) is not None

    def each(
        self, work: Callable[[Item], T], items: Iterable[Item], label: str
    ) -> Iterator[tuple[Item, T | Failure]]:
        """Run `work` on several items at once, and yield each with its result or failure as it finishes."""
        # Unlike an executor's, this pool's threads do not hold up the exit after Ctrl-C.
        from multiprocessing.pool import ThreadPool

        def attempt(item: Item) -> tuple[Item, T | Failure]:
            try:
                return item, work(item)
            except MODEL_FAILURES as failure:
                return item, failure

        if todo := list(items):
            with ThreadPool(min(self.settings.concurrency, len(todo))) as pool:
                yield from track(pool.imap_unordered(attempt, todo), label, len(todo))

    def _prepare(self, request: Request, note: str = "") -> Request:
        """Mask a request, then fit it to the budget: half a secret would have no known shape."""
        system, text, note = (
            conceal(part.encode(errors="replace").decode(), self._key)
            for part in (request.system, request.prompt, note)
        )
        limit = self.settings.max_input_tokens
        return replace(
            request, system=system, prompt=cut(text, max(limit - count_tokens(system), limit // 2)) + note
        )

    def _digest(self, request: Request) -> str:
        """Return a request's key in the reply cache. Changing it loses every reply that was paid for."""
        model = (self.settings.provider, self.settings.model or self.settings.base_url, self.settings.command)
        asked = request.system, request.prompt, request.schema, request.name, request.max_output_tokens
        return hashlib.sha256(json.dumps([model, asked]).encode()).hexdigest()

    def _cached(self, request: Request) -> CachedReply | None:
        """Return the cached reply to a prepared request, unless the server had cut the prompt."""
        entry = self._cache.get(self._digest(request))
        return entry if entry and not prompt_was_cut(request, entry.completion) else None

    def _reply(self, request: Request, fresh: bool) -> CachedReply:
        """Return the cached reply, or else get a new one, mask it and cache it."""
        if not fresh and (entry := self._cached(request)):
            return entry
        completion = self._complete(request)
        text = conceal(completion.text.encode(errors="replace").decode(), self._key)
        entry = CachedReply(replace(completion, text=text), self.now())
        self._cache.put(self._digest(request), entry)
        self._count_unreadable(completion)
        return entry

    def _complete(self, request: Request) -> Completion:
        """Get a reply from a model that saw the whole prompt and had room to think.

        No other reply is cached, since a larger context or cap must get a new one.
        """
        if not self._provider:
            raise BudgetSpent("A dry run makes no call.")
        least_room = 0
        while True:
            completion, room = self._call_in_budget(self._provider, request, least_room)
            if prompt_was_cut(request, completion):
                raise _cut_prompt_error(completion)
            if may_fill_context(completion):
                # If a longer prompt counts no more, the server cuts them both.
                longer = replace(request, prompt=f"{request.prompt}\n\n{prompt('reminder.jinja')}")
                again, _ = self._call_in_budget(self._provider, longer, least_room)
                if again.input_tokens == completion.input_tokens:
                    raise _cut_prompt_error(completion)
            if completion.ending is not StopReason.CUT_OFF or room >= self._provider.thinking_room:
                return completion
            # The model ran out of tokens while thinking. Only a call with more room is worth its price.
            least_room = room + 1

    def _count_unreadable(self, completion: Completion) -> None:
        """Stop the client after many replies in a row without JSON, as further calls would waste money."""
        try:
            read_reply(completion)
            self._unreadable = 0
        except BadReply as fault:
            with self._lock:
                self._unreadable += 1
            if self._unreadable >= _UNREADABLE_IN_A_ROW:
                said = f"{_UNREADABLE_IN_A_ROW} replies in a row could not be read. {fault}"
                self._stop(ModelError(f"{said} Choose another `llm.model`."))

    def _call_in_budget(
        self, provider: Provider, request: Request, least_room: int
    ) -> tuple[Completion, int]:
        """Make a call if the caps allow it. Return the reply, and the tokens that it had for thinking."""
        size = count_tokens(request.system + request.prompt)
        needed = size + request.max_output_tokens
        room = self._reserve(needed, least_room, provider.thinking_room)
        try:
            completion = self._call_with_retry(provider, request, room)
            with self._lock:
                self._failures = 0
                self.usage.input_tokens += completion.input_tokens or size
                self.usage.output_tokens += completion.output_tokens or count_tokens(completion.text)
            return completion, room
        finally:
            with self._call_ended:
                self._reserved_tokens -= needed + room
                self._call_ended.notify_all()

    def _reserve(self, needed: int, least_room: int, room: int) -> int:
        """Count a call against the caps at its largest size, and return the tokens that it may have for
        thinking.

        `needed` covers the prompt and the answer. The call gets as much of `room` for thinking as the cap
        allows, and is refused if that is under `least_room`. Calls seldom use what they reserve, so one that
        does not fit first waits for those under way.
        """
        with self._call_ended:
            self._call_ended.wait_for(
                lambda: not self._reserved_tokens or self._tokens_left() >= needed + room
            )
            self._raise_if_stopped()
            if self.settings.max_calls is not None and self.usage.calls >= self.settings.max_calls:
                raise BudgetSpent(_cap_message("max_calls", self.settings.max_calls))
            room = min(room, self._tokens_left() - needed)
            if room < least_room:
                raise TokenBudgetSpent(_cap_message("max_tokens", self.settings.max_tokens))
            self.usage.calls += 1
            self._reserved_tokens += needed + room
        return room

    def _tokens_left(self) -> int:
        """Return how many tokens under `llm.max_tokens` are neither spent nor reserved."""
        cap = sys.maxsize if self.settings.max_tokens is None else self.settings.max_tokens
        return cap - self.usage.input_tokens - self.usage.output_tokens - self._reserved_tokens

    def _call_with_retry(self, provider: Provider, request: Request, room: int) -> Completion:
        """Call the provider, and try again after each transient failure until `_RETRY_WAITS` runs out."""
        waits = list(_RETRY_WAITS)
        while True:
            try:
                return provider(request, room)
            except ModelError as error:
                self._stop(error)
            except UnexplainedFailure as error:
                self._count_failure(error)
                raise
            except TransientFailure as error:
                if not waits or (error.wait or 0) > _LONGEST_WAIT:
                    raise self._give_up(error) from None
                usual = waits.pop(0)
                wait = usual if error.wait is None else error.wait
                log.info("%s Trying again in %.0f s.", error, wait)
                self.sleep(wait)
            self._raise_if_stopped()

    def _give_up(self, error: TransientFailure) -> CallFailed:
        """Return the error for a call that is not retried. A demand for a long wait stops all calls."""
        is_long = (error.wait or 0) > _LONGEST_WAIT
        when = f"in {error.wait:.0f} s" if is_long else "later"
        failure = CallFailed(f"{error} Run again {when}; finished calls are kept.")
        if is_long:
            self._stop(failure)
        self._count_failure(failure)
        return failure

    def _count_failure(self, failure: CallFailed) -> None:
        """Stop the client once `_FAILURES_IN_A_ROW` calls have failed with no success between them."""
        with self._lock:
            self._failures += 1
        if self._failures >= _FAILURES_IN_A_ROW:
            self._stop(CallFailed(str(failure)))

    def _stop(self, reason: ModelError | CallFailed) -> None:
        """End all calls, and wake the threads that wait to retry. The first reason is the one reported."""
        with self._lock:
            self._stop_reason = self._stop_reason or reason
        self._stopped.set()

    def _raise_if_stopped(self) -> None:
        """Raise a copy of the reason for stopping, as threads cannot share one traceback."""
        if self._stop_reason:
            raise type(self._stop_reason)(str(self._stop_reason)) from None


def _cut_prompt_error(completion: Completion) -> CallFailed:
    return CallFailed(
        f"The server cut the prompt to {completion.input_tokens:,} tokens, so its answer is not used. "
        "Give the model a larger context (for Ollama, set OLLAMA_CONTEXT_LENGTH), or lower "
        "`llm.max_input_tokens`."
    )


def _cap_message(setting: str, cap: int | None) -> str:
    return f"`llm.{setting}` ({cap}) allows no further call. Run again to go on, or raise it."
