"""Skips a whole stage, the plan or the pages, when nothing that it reads has changed.

A stage's result is stored with all else that running it would do or depend on:

- The messages that it logged. They are logged again, so `--strict` fails on a warm build as on a cold one.
- What it asked about things outside the inventory, such as the history, with the answers. No key can hold
  those, as only running the stage tells which it asks. They are asked again before the result is used.

A stage that has written to the state, or called a model, must not be stored. `pipeline.py` sees to that.
"""

import importlib
import io
import logging
import pickle
from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum
from typing import Any, Generic, TypeVar

from msgspec import Struct

from mkdocs_repoplan.repo.history import read_history
from mkdocs_repoplan.repo.kept_back import defined_names, is_on_disk
from mkdocs_repoplan.repo.model import Inventory, matches_exclusion

log = logging.getLogger(__name__)

_Result = TypeVar("_Result")

_PACKAGES = (f"{__package__}.planning", f"{__package__}.pages")
"""Where the stages log, and where the classes of their results are defined."""
_QUESTIONS = {each.__name__: each for each in (read_history, defined_names, is_on_disk, matches_exclusion)}

Messages = list[tuple[str, int, str]]
"""For each message, the name of its logger, its level and its text."""


class _StoredStage(Struct):
    result: bytes
    messages: Messages
    answers: dict[tuple[str, ...], str]


class Stage(Generic[_Result]):
    """The place in the cache for one stage's result. `key` has what it depends on, beside the inventory."""

    def __init__(self, name: str, inventory: Inventory, key: object) -> None:
        self._name = name
        self._inventory = inventory
        # A message below the logger's level is never made, so it could not be logged again.
        level = log.getEffectiveLevel()
        # Neither the commit nor what is committed counts, as pages hold no URL.
        addresses = [remote.address for remote in inventory.remotes]
        repository = (
            inventory.digest,
            inventory.skipped,
            sorted(inventory.images),
            inventory.prefix,
            addresses,
        )
        self._key = repository, level, key

    def load(self) -> _Result | None:
        """Return the stored result and log its messages, if it still holds."""
        inventory = self._inventory
        stored = inventory.cache.load(self._name, _StoredStage, self._key)
        if stored is None or not all(self._answers_as_before(*each) for each in stored.answers.items()):
            return None
        try:
            result: _Result = _RecordUnpickler(io.BytesIO(stored.result)).load()
        except (pickle.UnpicklingError, TypeError):
            return None
        for logger, level, text in stored.messages:
            logging.getLogger(logger).log(level, "%s", text)
        return result

    def save(self, result: _Result, messages: Messages) -> None:
        """Store a result, unless it holds anything but plain data and our records."""
        cache, packed = self._inventory.cache, io.BytesIO()
        try:
            _RecordPickler(packed).dump(result)
            cache.save(self._name, _StoredStage(packed.getvalue(), messages, dict(cache.answers)), self._key)
        except (pickle.PicklingError, UnicodeEncodeError) as error:
            log.debug("The stage %s is not cached: %s", self._name, error)

    def _answers_as_before(self, question: tuple[str, ...], answer: str) -> bool:
        name, *arguments = question
        if name not in _QUESTIONS:
            return False
        self._inventory.ask(_QUESTIONS[name], *arguments)
        return self._inventory.cache.answers[question] == answer


@contextmanager
def recorded_messages(*, shown: bool = True) -> Iterator[Messages]:
    """Yield a list that gets what the enclosed stage logs."""
    messages: Messages = []

    class Recorder(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            messages.append((record.name, record.levelno, record.getMessage()))

    recorder, loggers = Recorder(), list(map(logging.getLogger, _PACKAGES))
    for logger in loggers:
        logger.addHandler(recorder)
        logger.propagate = shown
    try:
        yield messages
    finally:
        for logger in loggers:
            logger.removeHandler(recorder)
            logger.propagate = True


def _is_record(kind: object) -> bool:
    """True for a dataclass or an enum of the stages' packages. Making one has no effect on anything else."""
    if not isinstance(kind, type) or not kind.__module__.startswith(_PACKAGES):
        return False
    return hasattr(kind, "__dataclass_fields__") or issubclass(kind, Enum)


class _RecordPickler(pickle.Pickler):
    """Packs pages, whose unions of dataclasses msgspec cannot tell apart."""

    def reducer_override(self, value: Any) -> Any:
        kind = value if isinstance(value, type) else type(value)
        if not _is_record(kind):
            raise pickle.PicklingError(f"{kind.__name__} is no record")
        if value is kind or isinstance(value, Enum):
            return NotImplemented
        return kind, tuple([getattr(value, name) for name in value.__dataclass_fields__])


class _RecordUnpickler(pickle.Unpickler):
    """Finds no function and no class but a record's, so even a forged file can make nothing but data."""

    def find_class(self, module: str, name: str) -> Any:
        kind = getattr(importlib.import_module(module), name, None) if module.startswith(_PACKAGES) else None
        if not _is_record(kind):
            raise pickle.UnpicklingError(f"{module}.{name} is no record")
        return kind
