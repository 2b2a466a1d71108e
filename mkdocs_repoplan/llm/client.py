"""Puts the cache, the budget, retries and threads around a provider."""

import hashlib
import json
import logging
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import astuple, dataclass, replace
from typing import TypeVar

from mkdocs_repoplan.config import LlmSettings
from mkdocs_repoplan.errors import BadReply, BudgetSpent, CallFailed, ModelError
from mkdocs_repoplan.llm.cache import Entry, ReplyCache
from mkdocs_repoplan.llm.prompts import count_tokens, cut, prompt
from mkdocs_repoplan.llm.provider import Completion, Ending, Provider, Request, Transient, conceal
from mkdocs_repoplan.llm.replies import read_reply
from mkdocs_repoplan.progress import track
from mkdocs_repoplan.state import State

log = logging.getLogger(__name__)

T = TypeVar("T")
Item = TypeVar("Item")
Failure = BadReply | BudgetSpent | CallFailed | ModelError

_WAITS = (1, 2, 4)
_LONGEST_WAIT = 300
_FAILURES_IN_A_ROW = 4
"""After so many calls whose retries ran out, the server is taken to be down for this run."""
_UNREADABLE_IN_A_ROW = 16
_REFUSAL_LIFETIME = 24 * 3600


@dataclass
class Usage:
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
        self.usage = Usage()
        self._provider = provider
        self._key = key
        self._cache = ReplyCache(state)
        self._lock = threading.Lock()
        self._reserved_tokens = 0
        self._failures = 0
        self._unreadable = 0
        self._stop_reason: ModelError | CallFailed | None = None
        self._stopped = threading.Event()
        self.now: Callable[[], float] = time.time
        self.sleep: Callable[[float], object] = self._stopped.wait

    def ask(self, request: Request, accept: Callable[[object], T], *, fresh: bool = False) -> T:
        """Return what `accept` makes of the reply. If it raises BadReply, ask once more with the reason.

        `fresh` passes over cached replies.
        """
        request = self._prepare(request)
        first = self._reply(request, fresh)
        try:
            return accept(read_reply(first.completion))
        except BadReply as refusal:
            note = prompt(
                "retry.jinja", reason=cut(str(refusal), 200), schema=cut(json.dumps(request.schema), 200)
            )
        room = request.max_output_tokens * (2 if first.completion.ending is Ending.CUT_OFF else 1)
        second = self._reply(self._prepare(replace(request, max_output_tokens=room), f"\n\n{note}"), fresh)
        try:
            return accept(read_reply(second.completion))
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
        return self._cache.get(self._digest(self._prepare(request))) is not None

    def each(
        self, work: Callable[[Item], T], items: Iterable[Item], label: str
    ) -> Iterator[tuple[Item, T | Failure]]:
        """Run `work` on several items at once, and yield each with its result or failure as it finishes."""
        # Unlike an executor's, this pool's threads do not hold up the exit after Ctrl-C.
        from multiprocessing.pool import ThreadPool

        def attempt(item: Item) -> tuple[Item, T | Failure]:
            try:
                return item, work(item)
            except (BadReply, BudgetSpent, CallFailed, ModelError) as failure:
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
        model = (self.settings.provider, self.settings.model or self.settings.base_url, self.settings.command)
        return hashlib.sha256(json.dumps([model, astuple(request)]).encode()).hexdigest()

    def _reply(self, request: Request, fresh: bool) -> Entry:
        digest = self._digest(request)
        if fresh or not (entry := self._cache.get(digest)):
            completion = self._spend(request)
            text = conceal(completion.text.encode(errors="replace").decode(), self._key)
            entry = Entry(replace(completion, text=text), self.now())
            self._cache.put(digest, entry)
            self._watch(completion)
        return entry

    def _watch(self, completion: Completion) -> None:
        """Stop paying a model that gives no JSON, whatever it is asked."""
        try:
            read_reply(completion)
            self._unreadable = 0
        except BadReply as fault:
            with self._lock:
                self._unreadable += 1
            if self._unreadable >= _UNREADABLE_IN_A_ROW:
                said = f"{_UNREADABLE_IN_A_ROW} replies in a row could not be read. {fault}"
                self._stop(ModelError(f"{said} Choose another `llm.model`."))

    def _spend(self, request: Request) -> Completion:
        """Make a call if the caps allow it. Calls under way count at their largest."""
        if not self._provider:
            raise BudgetSpent("A dry run makes no call.")
        size = count_tokens(request.system + request.prompt)
        largest = size + request.max_output_tokens
        with self._lock:
            self._raise_if_stopped()
            tokens = self.usage.input_tokens + self.usage.output_tokens + self._reserved_tokens + largest
            for name, need in (("max_calls", self.usage.calls + 1), ("max_tokens", tokens)):
                if (cap := getattr(self.settings, name)) is not None and need > cap:
                    raise BudgetSpent(
                        f"`llm.{name}` ({cap}) allows no further call. Run again to go on, or raise it."
                    )
            self.usage.calls += 1
            self._reserved_tokens += largest
        try:
            completion = self._call(self._provider, request)
            with self._lock:
                self._failures = 0
                self.usage.input_tokens += completion.input_tokens or size
                self.usage.output_tokens += completion.output_tokens or count_tokens(completion.text)
            return completion
        finally:
            with self._lock:
                self._reserved_tokens -= largest

    def _call(self, provider: Provider, request: Request) -> Completion:
        waits = list(_WAITS)
        while True:
            try:
                return provider(request)
            except ModelError as error:
                self._stop(error)
            except Transient as error:
                if not waits or (error.wait or 0) > _LONGEST_WAIT:
                    raise self._give_up(error) from None
                usual = waits.pop(0)
                wait = usual if error.wait is None else error.wait
                log.info("%s Trying again in %.0f s.", error, wait)
                self.sleep(wait)
            self._raise_if_stopped()

    def _give_up(self, error: Transient) -> CallFailed:
        is_long = (error.wait or 0) > _LONGEST_WAIT
        when = f"in {error.wait:.0f} s" if is_long else "later"
        failure = CallFailed(f"{error} Run again {when}; finished calls are kept.")
        with self._lock:
            self._failures += 1
        if is_long or self._failures >= _FAILURES_IN_A_ROW:
            self._stop(failure)
        return failure

    def _stop(self, reason: ModelError | CallFailed) -> None:
        with self._lock:
            self._stop_reason = self._stop_reason or reason
        self._stopped.set()

    def _raise_if_stopped(self) -> None:
        if self._stop_reason:
            raise type(self._stop_reason)(str(self._stop_reason)) from None
