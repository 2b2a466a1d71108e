"""Spreads work over all cores when there is enough of it."""

import atexit
import gc
import io
import logging
import mmap
import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, redirect_stderr, suppress
from functools import partial
from typing import TYPE_CHECKING, Any, Generic, TypeVar, cast

from mkdocs_repoplan.cache import Cache, Entries
from mkdocs_repoplan.console import track
from mkdocs_repoplan.errors import RepoplanError
from mkdocs_repoplan.repo.model import Inventory, Role

if TYPE_CHECKING:
    from multiprocessing.connection import Connection
    from multiprocessing.process import BaseProcess

log = logging.getLogger(__name__)

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

MAX_WORKERS = 8
PARALLEL_BYTES = 400_000
"""Less source than this is parsed faster than workers start."""
_work: Callable[[Any], Any]
"""In a worker process, the function to run. It is handed over once, as it may hold the whole index."""


def each(
    work: Callable[[_Item], _Result], items: Sequence[_Item], label: str, cache: Cache, *, heavy: bool
) -> list[_Result]:
    """Return `work(item)` for every item, in order, with a progress bar called `label`.

    Only `heavy` work is worth starting processes for. Where they are not forked, `work` must be picklable.
    The small values that it puts into `cache` come back from the workers.
    """
    workers = min(_cores(), MAX_WORKERS) if heavy else 1
    if workers == 1:
        return list(track(map(work, items), label, len(items)))
    results = []
    outcomes = _in_parallel(partial(_with_entries, work, cache), items, workers)
    for result, entries in track(outcomes, label, len(items)):
        results.append(result)
        cache.add_entries(entries)
    return results


def _with_entries(work: Callable[[_Item], _Result], cache: Cache, item: _Item) -> tuple[_Result, Entries]:
    """Do one item's work, and return the result with just what that has added to the cache."""
    with cache.collecting() as entries:
        return work(item), entries


@contextmanager
def alongside(work: Callable[[], object], cache: Cache) -> Iterator[None]:
    """Let another core do `work` while the enclosed code runs, and then wait for it.

    All that comes back is what it has put into the cache, so the caller then asks for the same results in
    the usual way. That is also why nothing is lost if the process fails, or is never started: on one core,
    or where it cannot share this one's memory.
    """

    def fill_cache() -> None:
        work()

    with closing(Background(fill_cache, cache)) as background:
        yield
        background.result()


class Background(Generic[_Result]):
    """Work that another core begins at once, if there is one that can share this process's memory.

    It logs nothing and raises nothing. So where there is no result, the caller does the work itself.
    """

    _process: "BaseProcess"

    def __init__(self, work: Callable[[], _Result], cache: Cache | None = None) -> None:
        self._cache = cache or Cache()
        self._receiver: Connection | None = None
        if (
            sys.platform == "win32"
            or not can_share_memory()
            or _cores() == 1
            or (cache and not cache.can_save())
        ):
            return
        import multiprocessing

        context = multiprocessing.get_context("fork")
        self._receiver, sender = context.Pipe(duplex=False)
        self._process = context.Process(target=_fill_cache, args=(work, self._cache, sender))
        atexit.register(self.close)  # Python would wait for the process, and that for a reader.
        with sender, suppress(OSError), _interrupts_blocked():
            self._process.start()

    def result(self) -> _Result | None:
        """Wait for the work's result, and add to the cache what it has put there."""
        with closing(self), suppress(EOFError, OSError):
            if self._receiver:
                result, entries = self._receiver.recv()
                self._cache.add_entries(entries)
                return cast(_Result, result)
        return None

    def close(self) -> None:
        """End the process, whether or not it is done."""
        if self._receiver:
            if self._process.pid:
                self._process.kill()
                self._process.join()
            self._receiver.close()
            self._receiver = None
            atexit.unregister(self.close)


def _fill_cache(work: Callable[[], object], cache: Cache, sender: "Connection") -> None:
    """Do the work of a `Background`. The parent meets any error again when it does the work itself."""
    _end_with_parent()
    gc.disable()  # Collecting would touch, and so copy, all the memory that is shared.
    logging.disable()
    with suppress(Exception), redirect_stderr(io.StringIO()):  # Only the parent shows progress bars.
        with cache.collecting() as entries:
            result = work()
        sender.send((result, entries))


class WorkList(Generic[_Item]):
    """Items that a process and its forks work through together. Each loop skips what another has taken.

    There is no lock, so now and then two take the same item.
    """

    def __init__(self, items: Sequence[_Item]) -> None:
        self._items = items
        self._is_taken = mmap.mmap(-1, len(items) + 1)  # Shared with forks. It cannot be empty.

    def __iter__(self) -> Iterator[_Item]:
        for position, item in enumerate(self._items):
            if not self._is_taken[position]:
                self._is_taken[position] = True
                yield item


def shared_out(tasks: Sequence[Callable[[], _Result]], label: str, inventory: Inventory) -> list[_Result]:
    """Return the result of each task. For a large repository, a second core does some.

    Unlike `each`, this process works too, and so has all that its tasks have worked out along the way.
    """
    done: dict[int, _Result] = {}
    if is_large(inventory):
        positions = WorkList(range(len(tasks)))
        with closing(Background(lambda: {at: tasks[at]() for at in positions}, inventory.cache)) as other:
            done = {at: tasks[at]() for at in track(positions, label, len(tasks))}
            done |= other.result() or {}
    left = [at for at in range(len(tasks)) if at not in done]
    done |= {at: tasks[at]() for at in track(left, label)}
    return [done[at] for at in range(len(tasks))]


def is_large(inventory: Inventory) -> bool:
    """Say whether a repository has enough source for a second process to pay."""
    return sum(file.size for file in inventory.with_role(Role.SOURCE)) > PARALLEL_BYTES


def can_share_memory() -> bool:
    """Say whether workers inherit this process's objects. Elsewhere, forking is absent or unsafe."""
    return sys.platform == "linux"


def _cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _in_parallel(work: Callable[[_Item], _Result], items: Sequence[_Item], workers: int) -> Iterator[_Result]:
    """Yield the results from a pool. If a worker is killed, do the rest with a single one."""
    from concurrent.futures import BrokenExecutor

    done = 0
    # One worker takes the least memory, and unlike this process it can be killed without ending the run.
    for size in (workers, 1):
        with suppress(BrokenExecutor):
            for result in _in_pool(work, items[done:], size):
                done += 1
                yield result
            return
        log.info("A worker process was killed after %d of %d tasks.", done, len(items))
    raise RepoplanError(
        "A worker process was killed twice, most likely for lack of memory. "
        "Free some, or leave the largest files out with the setting `exclude`."
    )


def _in_pool(work: Callable[[_Item], _Result], items: Sequence[_Item], workers: int) -> Iterator[_Result]:
    """Yield the results from one pool of processes, or from this process if no pool can be made."""
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    context = multiprocessing.get_context("fork" if can_share_memory() else "spawn")
    try:
        with _safe_import_path():
            pool = ProcessPoolExecutor(workers, context, initializer=_start, initargs=(work,))
    except (OSError, NotImplementedError) as error:
        log.info("Going on without worker processes, which this system cannot give: %s", error)
        yield from map(work, items)
        return
    try:
        with _interrupts_blocked(), _safe_import_path():
            results = pool.map(_run, items, chunksize=max(1, min(32, len(items) // (8 * workers))))
        yield from results
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def _safe_import_path() -> Iterator[None]:
    """Keep a spawned Python from importing out of the current folder, which may be a stranger's code."""
    before = os.environ.get("PYTHONSAFEPATH")
    os.environ["PYTHONSAFEPATH"] = "1"
    try:
        yield
    finally:
        if before is None:
            del os.environ["PYTHONSAFEPATH"]
        else:
            os.environ["PYTHONSAFEPATH"] = before


@contextmanager
def _interrupts_blocked() -> Iterator[None]:
    """Hold Ctrl-C back while workers start, as they would answer it with a traceback."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start(work: Callable[[Any], Any]) -> None:
    global _work
    _work = work
    _end_with_parent()


def _end_with_parent() -> None:
    """Set up a worker process, so that it ignores Ctrl-C and ends when its parent does."""
    import multiprocessing
    import threading

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent handles Ctrl-C, once.
    if parent := multiprocessing.parent_process():
        threading.Thread(target=_die_with, args=(parent.join,), daemon=True).start()


def _die_with(wait_for_parent: Callable[[], None]) -> None:
    wait_for_parent()
    os._exit(1)


def _run(item: object) -> Any:
    return _work(item)
