"""What the user sees while work goes on: progress bars, counts in messages, and our log inside a host's."""

import logging
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from mkdocs_repoplan.errors import RepoplanError

T = TypeVar("T")


def count(number: int, noun: str) -> str:
    """Return `1 file` or `2 files`."""
    return f"{number} {noun}{'' if number == 1 else 's'}"


def track(items: Iterable[T], label: str, total: int | None = None) -> Iterable[T]:
    """Yield `items`, with a bar on a terminal once the work has taken long enough to need one."""
    if not sys.stderr.isatty():
        return items
    from tqdm import tqdm

    return tqdm(items, desc=label, total=total, leave=False, delay=0.3)


@contextmanager
def reported_to(
    host_log: Callable[[int, str], object], least: int, failure: Callable[[str], BaseException]
) -> Iterator[None]:
    """Hand a host what the enclosed work logs from level `least` up, and raise our errors as its own."""

    class Forward(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            host_log(record.levelno, f"repoplan: {record.getMessage()}")

    ours = logging.getLogger("mkdocs_repoplan")
    handlers, level, propagate = ours.handlers, ours.level, ours.propagate
    ours.handlers, ours.propagate = [Forward()], False
    ours.setLevel(least)
    try:
        yield
    except (RepoplanError, OSError) as error:
        raise failure(f"repoplan: {error}") from None
    finally:
        ours.handlers, ours.propagate = handlers, propagate
        ours.setLevel(level)
