"""Spreads work over all cores when there is enough of it."""

import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from mkdocs_repoplan.progress import track

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

MAX_WORKERS = 8
_work: Callable[[Any], Any]


def each(
    work: Callable[[_Item], _Result], items: Sequence[_Item], label: str, *, heavy: bool
) -> list[_Result]:
    """Return `work(item)` for every item. Where processes are not forked, `work` must be picklable."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    workers = min(cores, MAX_WORKERS) if heavy else 1
    results = _in_parallel(work, items, workers) if workers > 1 else map(work, items)
    return list(track(results, label, len(items)))


def can_share_memory() -> bool:
    """Say whether workers inherit this process's objects. Elsewhere, forking is absent or unsafe."""
    return sys.platform == "linux"


def _in_parallel(work: Callable[[_Item], _Result], items: Sequence[_Item], workers: int) -> Iterator[_Result]:
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    context = multiprocessing.get_context("fork" if can_share_memory() else "spawn")
    pool = ProcessPoolExecutor(workers, context, initializer=_start, initargs=(work,))
    try:
        yield from pool.map(_run, items, chunksize=max(1, min(32, len(items) // (8 * workers))))
    finally:
        pool.shutdown(cancel_futures=True)


def _start(work: Callable[[Any], Any]) -> None:
    import multiprocessing
    import threading

    global _work
    _work = work
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent handles Ctrl-C, once.
    if parent := multiprocessing.parent_process():
        threading.Thread(target=_die_with, args=(parent.join,), daemon=True).start()


def _die_with(wait_for_parent: Callable[[], None]) -> None:
    wait_for_parent()
    os._exit(1)


def _run(item: object) -> Any:
    return _work(item)
