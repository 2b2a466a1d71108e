"""Makes obligations from a task, a plan, a change or a failure, and keeps the queue of them in order."""

import difflib
import logging
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from msgspec import structs

from mkdocs_repoplan.changes.edit_loop.journal import JournalStep, Obligation, Outcome, Priority
from mkdocs_repoplan.changes.edit_loop.named_definitions import named_definitions
from mkdocs_repoplan.changes.edit_loop.renaming import may_spell, renamed_parameters
from mkdocs_repoplan.changes.fix_plan import FixPlan
from mkdocs_repoplan.changes.impact import (
    Change,
    ChangeKind,
    Level,
    SourceBlock,
    Version,
    block_at,
    impacted_by,
)
from mkdocs_repoplan.changes.localization import locate
from mkdocs_repoplan.changes.oracles import Failure
from mkdocs_repoplan.errors import RepoplanError
from mkdocs_repoplan.graph.model import Relation
from mkdocs_repoplan.graph.queries import is_test_code
from mkdocs_repoplan.llm import cut
from mkdocs_repoplan.repo.model import Role
from mkdocs_repoplan.system.model import System

log = logging.getLogger(__name__)

MAX_SEEDS = 5
MAX_POSSIBLE = 10
"""Of the blocks that one edit only perhaps affects, the rest are left to the oracles."""
DEPENDENCE = (Relation.CALLS, Relation.USES, Relation.INHERITS, Relation.OVERRIDES)
_MAX_REASONS = 8
_RULER = re.compile(r"(?:[_=-] ?){20,}")


def obligation_for(
    block: SourceBlock, priority: Priority, reason: str, causes: Iterable[int] = (), line: int | None = None
) -> Obligation:
    """Return the obligation to look at a block."""
    place = block.id, block.path, block.start, block.end, line or block.start
    return Obligation(*place, priority, (reason,), tuple(causes))


def block_of(version: Version, id: str) -> SourceBlock:
    """Return the lines of a definition or a file."""
    symbol = version.graph.symbols[id]
    return SourceBlock(id, symbol.path, symbol.start, symbol.end)


def text_of(version: Version, path: str, start: int, end: int) -> str:
    """Return some lines of a file, or nothing if there is no such file yet."""
    if path not in version.inventory.files:
        return ""
    return "\n".join(version.text(path).split("\n")[start - 1 : end])


def is_test(version: Version, block: SourceBlock | Obligation) -> bool:
    """Say whether a block is a test, or code that only tests use."""
    symbol = version.graph.symbols.get(block.id)
    return bool(symbol and is_test_code(version.graph, version.inventory, symbol))


def from_task(task: str, version: Version, system: Callable[[], System]) -> list[Obligation]:
    """Return the definitions that a task names or, if it names none, the places that its words fit."""
    named = [
        obligation_for(block_of(version, symbol.id), Priority.SEED, "The task names this block.")
        for symbol in named_definitions(task, version)
    ]
    found = named or from_words(task, version, system())
    if not found:
        raise RepoplanError(f"No code fits {cut(task, 30)!r}. Name a file or a definition in it.")
    return found


def from_words(task: str, version: Version, system: System) -> list[Obligation]:
    """Return the places that fit a task's words best."""
    places = locate(task, version.inventory, version.graph, system).places[:MAX_SEEDS]
    return [
        obligation_for(
            SourceBlock(place.symbol or place.path, place.path, place.start, place.end),
            Priority.SEED,
            " ".join(("The task may be about this block.", *place.evidence[:2])),
        )
        for place in places
    ]


def from_plan(plan: FixPlan, version: Version, system: Callable[[], System]) -> Iterator[Obligation]:
    """Yield the place of each step. A definition is found by its name, since its lines may have moved."""
    for step in plan.will_do:
        line = None
        if step.symbol and step.symbol != step.path and step.symbol in version.graph.symbols:
            block = block_of(version, step.symbol)
        elif step.path is None or step.symbol not in (None, step.path):
            # The step names no place, or a definition that is gone, so its words are searched for.
            found = from_task(f"{step.text} {step.symbol or plan.summary}", version, system)[0]
            block = SourceBlock(found.id, found.path, found.start, found.end)
        else:
            block, line = _block_around(version, step.path, step.start, step.end)
        yield obligation_for(block, Priority.SEED, f"The plan says: {step.text}", line=line)


def _block_around(version: Version, path: str, start: int | None, end: int | None) -> tuple[SourceBlock, int]:
    """Widen some lines to whole blocks, and return those with the line that matters most.

    Without valid lines, that is the whole file and its last line. The file need not exist yet.
    """
    file = version.inventory.files.get(path)
    length = file.lines if file else 0
    if not start or not 0 < start <= length:
        return SourceBlock(path, path, 1, length), length
    first = block_at(version, path, start)
    last = block_at(version, path, max(start, min(end or 0, length)))
    id = first.id if first == last else path
    return SourceBlock(id, path, min(first.start, last.start), max(first.end, last.end)), start


def from_changes(changes: Mapping[Change, int], before: Version, after: Version) -> list[Obligation]:
    """Return the blocks that changes affect in one step. `changes` maps each to the step that made it.

    Blocks further away are queued only if one of these is then edited.
    """
    found = []
    renames = {change: renamed_parameters(change, before, after) for change in changes}
    # Each block is reported for one change only, so one that a rename spares must not hide another change.
    others = [change for change in changes if not renames[change]]
    impacted = impacted_by(others, before, after, depth=1)
    for change in filter(renames.get, changes):
        for each in impacted_by([change], before, after, depth=1):
            if may_spell(text_of(after, each.path, each.start, each.end), renames[change]):
                impacted.append(each)
    for each in impacted:
        if after.inventory.files[each.path].role not in (Role.GENERATED, Role.VENDORED):
            priority = Priority.DIRECT if each.level is Level.DIRECT else Priority.POSSIBLE
            reason = f"It {each.reason}, and {each.change.description}."
            block = SourceBlock(each.id, each.path, each.start, each.end)
            obligation = obligation_for(block, priority, reason, [changes[each.change]], each.line)
            found.append(structs.replace(obligation, may_drop_tests=each.change.kind is ChangeKind.DELETED))
    found.sort(key=lambda each: each.priority)
    kept = sum(each.priority is Priority.DIRECT for each in found) + MAX_POSSIBLE
    if found[kept:]:
        log.info("%d more blocks are perhaps affected; they are left to the oracles.", len(found) - kept)
    return found[:kept]


def from_failure(
    failure: Failure, command: str, version: Version, steps: Sequence[JournalStep]
) -> Obligation | None:
    """Return the block in which a failure shows or, if it names none, the edit that probably caused it."""
    output = _RULER.sub("", f"{failure.test} {failure.message}\n{failure.detail}").strip()
    reason = f"`{command}` now fails: {cut(output, 500)}"
    places = [(path, line) for path, line in ((failure.path, failure.line), *failure.frames) if path]
    edits = [step for step in steps if step.is_edit]
    suspects = _edits_named_in(output, {path for path, _ in places}, edits)
    causes = _causes_to_show(suspects, edits)
    for path, line in places:
        file = version.inventory.files.get(path)
        if file and file.role not in (Role.GENERATED, Role.VENDORED):
            line = max(1, min(line, file.lines))
            return obligation_for(block_at(version, path, line), Priority.FAILURE, reason, causes, line)
    for step in reversed(suspects or edits):
        if step.id in version.graph.symbols:
            return obligation_for(block_of(version, step.id), Priority.FAILURE, reason, causes)
    return None


def _edits_named_in(output: str, paths: set[str], edits: Sequence[JournalStep]) -> list[JournalStep]:
    """Return the edits whose definition a failure's output names, or whose file is among its `paths`."""
    named = {*re.findall(r"\w+", output), *paths}
    return [
        step for step in edits if re.split(r"[.:]", step.id)[-1] in named or step.obligation.path in named
    ]


def _causes_to_show(suspects: list[JournalStep], edits: list[JournalStep]) -> list[int]:
    """Return the numbers of the steps that the model sees with a failure."""
    # With no suspect, the first edit is the change itself, and the last two are the newest.
    shown = suspects[-3:] or edits[:1] + edits[-2:]
    # The latest attempt at a failure is shown too, so that the model does not repeat it.
    attempts = [s for s in edits if s.obligation.priority is Priority.FAILURE and s.outcome is Outcome.EDITED]
    return sorted({step.number for step in shown + attempts[-1:]})


def merge_by_block(obligations: Iterable[Obligation]) -> list[Obligation]:
    """Return one obligation for each block, with all of its reasons."""
    found: dict[tuple[str, int, int], Obligation] = {}
    for new in obligations:
        key = new.path, new.start, new.end
        old = found.get(key, new)
        found[key] = structs.replace(
            old,
            priority=min(old.priority, new.priority),
            reasons=tuple(dict.fromkeys(old.reasons + new.reasons))[:_MAX_REASONS],
            causes=tuple(sorted({*old.causes, *new.causes})),
            may_drop_tests=old.may_drop_tests or new.may_drop_tests,
        )
    return list(found.values())


def by_urgency(queue: Sequence[Obligation], version: Version) -> list[Obligation]:
    """Sort by priority, source before tests, and a block before those that depend on it."""
    waiting = {each.id for each in queue}

    def rank(each: Obligation) -> tuple[int, bool, bool]:
        needs = {edge.target for edge in version.graph.outgoing(each.id, *DEPENDENCE)} - {each.id}
        return each.priority, is_test(version, each), not waiting.isdisjoint(needs)

    return sorted(queue, key=rank)


def relocate(
    queue: Iterable[Obligation], changes: Sequence[Change], before: Version, after: Version
) -> Iterator[Obligation]:
    """Yield obligations at the lines that their blocks have after an edit, unless they are gone."""
    renamed = {change.old_id: change.id for change in changes if change.old_id}
    for each in queue:
        was, now = before.inventory.files.get(each.path), after.inventory.files.get(each.path)
        id, old = renamed.get(each.id, each.id), before.graph.symbols.get(each.id)
        if (was and was.digest) == (now and now.digest):
            yield each
        elif now and each.end < each.start:  # A file that was to be written has been begun.
            yield structs.replace(each, end=now.lines)
        elif old and (old.start, old.end) == (each.start, each.end) and id in after.graph.symbols:
            new = after.graph.symbols[id]
            line = min(each.line - each.start + new.start, new.end)
            yield structs.replace(each, id=id, path=new.path, start=new.start, end=new.end, line=line)
        elif now and (id == each.path or id in after.graph.symbols):
            lines = _lines_after_edit(each, before, after)
            if lines:
                line = min(each.line - each.start + lines[0], lines[-1])
                yield structs.replace(each, id=id, start=lines[0], end=lines[-1], line=line)


def _lines_after_edit(block: Obligation, before: Version, after: Version) -> list[int]:
    """Return the lines that a block's lines have become, by a diff of its file."""
    old_text, new_text = before.text(block.path).split("\n"), after.text(block.path).split("\n")
    length = after.inventory.files[block.path].lines
    opcodes = difflib.SequenceMatcher(None, old_text, new_text, autojunk=False).get_opcodes()
    lines = []
    for tag, old_start, old_end, new_start, new_end in opcodes:
        if old_start >= block.end or old_end < block.start:
            continue
        for index in range(new_start, min(new_end, length)):
            old_line = index - new_start + old_start + 1
            if tag != "equal" or block.start <= old_line <= block.end:
                lines.append(index + 1)
    return lines
