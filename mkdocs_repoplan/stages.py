"""Skips a whole stage when nothing that it reads has changed.

The system depends on the files and the rules alone. The plan and the pages are each a `Stage`, whose result
is stored with all else that running it would do or depend on:

- The messages that it logged. They are logged again, so `--strict` fails on a warm build as on a cold one.
- What it asked about things outside the inventory, such as the history, with the answers. No key can hold
  those, as only running the stage tells which it asks. They are asked again before the result is used.

A stage that has called a model must not be stored, nor one that has written to the state, unless that is
done again. `StageCache` sees to that.
"""

from __future__ import annotations

import importlib
import io
import logging
import pickle
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import Enum
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from msgspec import Struct, structs

from mkdocs_repoplan.graph import workers
from mkdocs_repoplan.repo.history import read_history
from mkdocs_repoplan.repo.kept_back import files_named_by, is_on_disk, naming_words
from mkdocs_repoplan.repo.model import Inventory, matches_exclusion
from mkdocs_repoplan.repo.moves import deleted_unstaged, trace_missing
from mkdocs_repoplan.state import PLAN_FILE

if TYPE_CHECKING:
    from mkdocs_repoplan.analysis.model import Analysis
    from mkdocs_repoplan.llm import Client
    from mkdocs_repoplan.pages.prose import ProseResult
    from mkdocs_repoplan.planning.model import PlanOutcome
    from mkdocs_repoplan.project import Project
    from mkdocs_repoplan.system.model import System
    from mkdocs_repoplan.system.rules import Framework

log = logging.getLogger(__name__)

_Result = TypeVar("_Result")

_PROSE = "prose/**/*"
_PACKAGES = (f"{__package__}.planning", f"{__package__}.pages")
"""Where the stages log, and where the classes of their results are defined."""
_QUESTIONS = {
    each.__name__: each
    for each in (
        read_history,
        trace_missing,
        deleted_unstaged,
        files_named_by,
        naming_words,
        is_on_disk,
        matches_exclusion,
    )
}

Messages = list[tuple[str, int, str]]
"""For each message, the name of its logger, its level and its text."""


def cached_system(inventory: Inventory, rules: list[Framework], find: Callable[[], System]) -> System:
    """Return the system from the cache, which needs neither the graph nor the rules' engine, or `find` it."""
    from mkdocs_repoplan.system.committed import keep_if_committed
    from mkdocs_repoplan.system.model import System

    key = rules, inventory.digest
    system = inventory.cache.load("system", System, key)
    if system is None:
        system = find()
        inventory.cache.save("system", system, key)
        keep_if_committed(system, inventory, rules)
    return system


def analyse_ahead(inventory: Inventory, analysis: Callable[[], Analysis], plan: Callable[[], object]) -> None:
    """Analyse a large repository on two cores, unless the last site was built from the same files."""
    cache = inventory.cache
    if not workers.is_large(inventory) or cache.load("analysed", bool, inventory.digest):
        return
    from mkdocs_repoplan.analysis.overlap import analyse_on_two_cores
    from mkdocs_repoplan.system.model import System

    analyse_on_two_cores(analysis(), cache.load("last-system", System, key=()) or System(), plan)
    cache.save("last-system", analysis().system, key=())
    cache.save("analysed", True, inventory.digest)


@dataclass(frozen=True)
class StageCache:
    """Gives a run its plan and its pages, and decides whether the next run may have the same."""

    project: Project
    inventory: Inventory
    own_rules: list[Framework]
    client: Client | None
    force: bool
    """If True, nothing is loaded and nothing is stored."""
    dry_run: bool
    """If True, nothing is stored, and only a plan is loaded."""
    is_serving: bool

    def plan(self, make: Callable[[], PlanOutcome], analysis: Callable[[], Analysis]) -> PlanOutcome:
        """Return the cached plan, or `make` it and cache what the next run would get without a model."""
        # With a model, or a state that cannot be written, a dry run's outcome differs from a real one's.
        if self.force or (self.dry_run and (self.client or not self.project.state.writable)):
            return make()
        stored = self._stored(PLAN_FILE)
        outcome: PlanOutcome | None = self._stage("plan", stored).load()
        if outcome is not None:
            return outcome
        if self.dry_run:
            return make()
        if not stored and (outcome := self._first_plan()):
            return outcome

        from mkdocs_repoplan.planning.model import Planner
        from mkdocs_repoplan.planning.store import current_plan

        with _recorded_messages() as messages:
            outcome = make()
        may_need_model = outcome.plan.planner is Planner.HEURISTIC or not outcome.current
        if (self.client and may_need_model) or (outcome.unsaved and self.project.state.writable):
            return outcome
        written = self._stored(PLAN_FILE)
        if written == stored:
            self._stage("plan", stored).save(outcome, messages)
            return outcome
        if not stored and (content := self.project.state.read(PLAN_FILE)):
            self._stage("first-plan").save((outcome, content), messages)
        # The next run will find the plan.json that was just written.
        with _recorded_messages(shown=False) as messages:
            for_next_run = current_plan(analysis(), self.project.settings, self.project.state, dry_run=True)
        if for_next_run.current:
            self._stage("plan", written).save(for_next_run, messages)
        return outcome

    def _first_plan(self) -> PlanOutcome | None:
        """Repeat what a run did that found no plan.json either, as in each CI job where none is committed."""
        state = self.project.state
        if state.writable and state.can_write() and (first := self._stage("first-plan").load()):
            outcome, content = first
            return outcome if state.write(PLAN_FILE, content) else None
        return None

    def wiki(self, key: object, write: Callable[[], ProseResult]) -> ProseResult:
        """Return the cached pages, or `write` them. They depend on `key`, and on the stored prose."""
        if self.force or self.dry_run:
            return write()
        prose = self._stored(_PROSE)
        stage: Stage[ProseResult] = self._stage("wiki", key, prose)
        if result := stage.load():
            self.inventory.cache.keep_unused_results()
            return result
        with _recorded_messages() as messages:
            result = write()
        needs_model = self.client and (self.client.has_stopped or result.work.is_needed)
        # A server has the next build's inputs in memory, and would only lose time.
        if not (needs_model or self.is_serving) and self._stored(_PROSE) == prose:
            stage.save(result, messages)
        return result

    def _stage(self, name: str, *key: object) -> Stage[Any]:
        """Return a stage that depends on the repository, the settings and `key`."""
        # The inventory stands for the root, whose path differs from clone to clone.
        settings = structs.replace(self.project.settings, repo=None)
        mode = self.project.state.writable, self.client is not None
        return Stage(name, self.inventory, (settings, self.own_rules, mode, key))

    def _stored(self, pattern: str) -> list[tuple[str, bytes | None]]:
        """Return the name and the content of those files of the committed state that fit a glob pattern."""
        state = self.project.state
        names = sorted(file.relative_to(state.folder).as_posix() for file in state.folder.glob(pattern))
        return [(name, state.read(name)) for name in names]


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
        addresses = [(rank, each.address) for rank, each in enumerate(inventory.remotes) if each.address]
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
def _recorded_messages(*, shown: bool = True) -> Iterator[Messages]:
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
