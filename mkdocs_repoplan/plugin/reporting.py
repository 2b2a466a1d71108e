"""Makes our log and errors MkDocs' own, so that warnings fail `--strict` and errors have no traceback."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from mkdocs.exceptions import PluginError

from mkdocs_repoplan.errors import RepoplanError

log = logging.getLogger("mkdocs.plugins.repoplan")


class _Forward(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        log.log(record.levelno, "repoplan: %s", record.getMessage())


@contextmanager
def reported() -> Iterator[None]:
    """Hand what the enclosed work logs or raises to MkDocs."""
    ours = logging.getLogger("mkdocs_repoplan")
    handlers, level, propagate = ours.handlers, ours.level, ours.propagate
    ours.handlers, ours.propagate = [_Forward()], False
    ours.setLevel(log.getEffectiveLevel())
    try:
        yield
    except RepoplanError as error:
        raise PluginError(f"repoplan: {error}") from None
    finally:
        ours.handlers, ours.propagate = handlers, propagate
        ours.setLevel(level)
