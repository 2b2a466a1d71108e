"""Picks from a tree of calls the few that explain it.

The *main path* leads from the start to the outcome that the flow is for, and is always shown. Then come the
calls beside it that lead to other weighty outcomes, and the stages that every run goes through. A step whose
inside is not shown stands for all outcomes below it. While the flow is short, such steps are opened too.
Last come the calls without which the order would mislead. Other notable calls are only named.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache

from mkdocs_repoplan.analysis.flows.call_tree import FEW_IMPLEMENTATIONS, CallNode
from mkdocs_repoplan.analysis.flows.control import UNUSED_RESULT
from mkdocs_repoplan.analysis.flows.entry_ranking import entity_words, is_about
from mkdocs_repoplan.analysis.flows.model import (
    ConditionKind,
    StepCondition,
    StepKind,
    StepOutcome,
    is_in_returning_branch,
)
from mkdocs_repoplan.graph.conventions import is_utility_path
from mkdocs_repoplan.languages.lowering.terms import ParameterTerm
from mkdocs_repoplan.system.code.declared import Declared
from mkdocs_repoplan.system.model import EffectKind, EntryPoint

MAX_STEPS = 18
_ENOUGH_STEPS = 11
"""No further step is opened once a flow has so many."""
_ENOUGH_FOR_MAIN_OPERATION = 15
_KEPT_FOR_STAGES = 3
"""The steps that calls with weighty outcomes must leave to the stages of the work."""
_FEW_STEPS = 6
_MAX_FACTORIES = 2
"""Of the many calls by which a start-up makes its services."""
_FACTORY = re.compile(r"[nN]ew([A-Z_]|$)")
_REPORTS_ERROR = re.compile(r"(?i)(serve|handle|report|send|render|write)_?error$")
_FAILURE = re.compile(r"\w*(err|Err)\w* != nil")
_MAX_ADDED = 3
"""Steps beyond the room, without which those beside them would mislead."""
_SHORT = 4
"""Lines of a setter."""
_LONG = 25
"""Lines of a function that is a stage of a library's work, though it may call little."""
_LARGE = 8
"""A function that reaches so many calls is a stage of the work, whatever it leads to."""
_DOMINANT = 0.8
"""The share of a function's work that one call must do, for the function only to pass it on."""
_FAR = 5
"""The unlikeliness beyond which a call of the user's code is a side issue."""
_LOGGING = re.compile(r"(?i)(\b|_)(log(ger|ging|f)?|debug|trace)(\b|_)")
_MINOR = (EffectKind.READ, EffectKind.DEPENDENCY, EffectKind.FILE, EffectKind.COMMIT)
_RANKS = {
    EffectKind.WRITE: 0,
    EffectKind.HTTP: 1,
    EffectKind.MAIL: 1,
    EffectKind.QUEUE: 1,
    EffectKind.SUBPROCESS: 2,
    EffectKind.USER_CODE: 2,
    EffectKind.FILE: 8,
    EffectKind.DEPENDENCY: 10,
    EffectKind.COMMIT: 11,
    EffectKind.READ: 12,
}
"""Which outcome a flow is for. One that ranks lower wins only if it has that many fewer conditions."""


def outcome_rank(kind: EffectKind) -> int:
    """Return a number that is lower for an outcome that matters more."""
    return _RANKS[kind]


def main_outcome(root: CallNode, entry: EntryPoint | None) -> CallNode | None:
    """Return the call that the flow is for. Of equals, the last, as the others prepare for it."""

    def remoteness(node: CallNode) -> tuple[int, ...]:
        written = [each.target for each in node.outcomes if each.kind is EffectKind.WRITE]
        # `POST /recipes` is for `Recipe`, sooner than for `UserToRecipe`.
        named = [len(entity_words(name)) for name in written if entry and is_about(entry, name)]
        rank = min(_RANKS[each.kind] for each in node.outcomes)
        if _calls_parameter_of(root, node):
            return True, 0, 0, 0
        if written:
            return not named, min(named, default=0), rank + node.unlikeliness, 0
        returns = sum(
            each.kind is ConditionKind.EARLY_RETURN for step in node.path() for each in step.conditions
        )
        return True, 0, rank + node.unlikeliness + node.detours, returns

    candidates = [node for node in root.walk() if node.outcomes and not _is_error_report(node)]
    return min(reversed(candidates), key=remoteness, default=None)


def _calls_parameter_of(root: CallNode, node: CallNode) -> bool:
    """True for the call of a function that the start itself is given, as a decorator's wrapper has it."""
    if node.parent is not root or node.site is None or node.outcomes != [StepOutcome(EffectKind.USER_CODE)]:
        return False
    return any(type(each.term) is ParameterTerm for each in node.site.callee.origins)


def is_incidental(goal: CallNode) -> bool:
    """True for a call into a dependency that is far from what a function mostly does."""
    is_minor = all(each.kind is EffectKind.DEPENDENCY for each in goal.outcomes)
    return is_minor and goal.unlikeliness + goal.detours > _FAR


def shown_path(end: CallNode) -> list[CallNode]:
    """Return the calls that lead to one, as far as a method that many classes override."""
    path = []
    for node in end.path():
        path.append(node)
        if node.kind is StepKind.OVERRIDDEN:
            break
    return path


def trunk_end(root: CallNode) -> CallNode:
    """Return the function in which a program's work branches out, below those that only pass it on.

    A start-up has no one outcome that it is for.
    """
    sizes = {child: child.size() for child in root.children}
    largest = max(sizes, key=sizes.__getitem__, default=None)
    return trunk_end(largest) if largest and sizes[largest] > _DOMINANT * sum(sizes.values()) else root


class StepSelection:
    """The nodes of one tree that are shown as steps."""

    def __init__(self, root: CallNode, goal: CallNode | None, room: int, *, is_main_operation: bool) -> None:
        """`room` is the most steps. A library's main operation gets more of them than another flow."""
        enough = _ENOUGH_FOR_MAIN_OPERATION if is_main_operation else _ENOUGH_STEPS
        self._room = room
        self._is_main_operation = is_main_operation
        self._size = cache(CallNode.size)
        self._weighty = cache(_weighty_outcomes)
        path = [node for node in shown_path(goal or root) if not node.is_anonymous]
        self.shown = set(path)
        self._open = [node for node in path if node.kind is not StepKind.OVERRIDDEN]
        self._fill()
        while len(self.shown) < enough and (closed := self._best_closed(root)):
            self._open.append(closed)
            self._fill()
        self._take(lambda node: _always_runs(node) and _is_statement(node), enough)
        self._take(lambda node: _own_unlikeliness(node) <= 1 and self._is_stage(node), enough)
        self._take(lambda node: _prepares_for(node, path) and self._is_stage(node), enough)
        self._take(self._is_stage, _FEW_STEPS)
        self._complete()
        self._add_other_arms()

    def omitted(self, holder: CallNode) -> Iterator[tuple[CallNode, list[CallNode], list[CallNode]]]:
        """Yield each step inside one, with the notable calls before it and, for the last, after it."""
        steps = [each for each in steps_inside(holder) if each in self.shown]
        gaps: list[list[CallNode]] = [[]]
        for node in steps_inside(holder):
            if node in self.shown:
                gaps.append([])
            elif self._is_notable(node) and all(node.site != each.site for each in steps):
                gaps[-1].append(node)
        for step, before in zip(steps, gaps, strict=False):
            after = gaps[-1] if step is steps[-1] else []
            yield (
                step,
                [each for each in before if _may_follow(each, step)],
                [each for each in after if _may_follow(step, each)],
            )

    def _is_notable(self, node: CallNode) -> bool:
        if (
            node.declared is None
            or node.kind is not StepKind.CALL
            or node.alternatives
            or _is_error_report(node)
        ):
            return False
        is_large = self._size(node) >= _LARGE and not _is_logging(node)
        return is_large or bool(self._weighty(node)) or _is_statement(node)

    def _complete(self) -> None:
        """Show the calls that belong with a shown one: an earlier save, or the other half of a branch."""
        limit = len(self.shown) + _MAX_ADDED
        for holder in self._open:
            calls = list(steps_inside(holder))
            steps = [each for each in calls if each in self.shown]
            for node in calls:
                is_other_call = all(node.site != step.site for step in steps)
                if len(self.shown) < limit and is_other_call and any(self._belongs(node, s) for s in steps):
                    self.shown.add(node)

    def _add_other_arms(self) -> None:
        """Show a function in both arms of an `if` if both run it, or it would seem to need the test."""
        for holder in self._open:
            calls = [each for each in steps_inside(holder) if each.declared and not _is_error_report(each)]
            for step in [each for each in calls if each in self.shown]:
                others = [
                    each for each in calls if each.declared is step.declared and _are_opposite(each, step)
                ]
                if self.shown.isdisjoint(others):
                    self.shown.update(others[:1])

    def _belongs(self, node: CallNode, step: CallNode) -> bool:
        if node.parent is not step.parent or _is_error_report(node):
            return False
        if node.function is None:
            writes = any(each.kind is EffectKind.WRITE for each in node.outcomes)
            return writes and node.place.end < step.place.start
        if _are_opposite(node, step) and len(node.conditions) == len(step.conditions):
            return self._is_notable(node) and not self._repeats(node)
        if node.conditions != step.conditions:
            return False
        if node.declared and node.declared is step.declared:
            return bool(self._weighty(node) or self._weighty(step))
        return not _always_runs(node) and _is_statement(node) and not self._repeats(node)

    def _fill(self) -> None:
        self._take(lambda node: bool(self._weighty(node)), self._room - _KEPT_FOR_STAGES)
        self._take(lambda node: node.is_planned, self._room)
        self._take(lambda node: _always_runs(node) and self._is_stage(node), self._room)
        self._take(lambda node: bool(self._weighty(node)), self._room)

    def _take(self, is_wanted: Callable[[CallNode], bool], limit: int) -> None:
        """Show the wanted calls of the open steps, the likeliest and largest first, up to a limit."""
        waiting = [child for node in self._open for child in steps_inside(node) if child not in self.shown]
        for node in sorted(filter(is_wanted, waiting), key=lambda n: (n.unlikeliness, -self._size(n))):
            is_new = not self._repeats(node) and not self._is_further_factory(node)
            if len(self.shown) < limit and not _is_error_report(node) and is_new:
                self.shown.add(node)

    def _is_further_factory(self, node: CallNode) -> bool:
        """Say whether a call makes an object, as several steps beside it do already."""
        if not _is_factory(node) or self._weighty(node):
            return False
        return sum(each.parent is node.parent and _is_factory(each) for each in self.shown) >= _MAX_FACTORIES

    def _repeats(self, node: CallNode) -> bool:
        """Say whether a shown step has the same function, the same call site, or the same plain outcome."""
        for other in self.shown:
            if node.function and other.function:
                is_same = node.declared is other.declared or (node.alternatives and node.site == other.site)
            else:
                is_plain = all(each.kind is not EffectKind.USER_CODE for each in node.outcomes)
                on_same_line = node.parent is other.parent and abs(node.place.start - other.place.end) <= 2
                told = {
                    each for inner in (other.walk() if on_same_line else [other]) for each in inner.outcomes
                }
                is_same = is_plain and bool(node.outcomes) and set(node.outcomes) <= told
            if is_same:
                return True
        return False

    def _is_stage(self, node: CallNode) -> bool:
        """Say whether a call does a part of the work, unlike a getter or a helper that formats a text."""
        if node.kind is StepKind.OVERRIDDEN:
            return self._size(node) >= _LARGE + len(node.children)
        if node.function is None:
            return any(each.kind is not EffectKind.DEPENDENCY for each in node.outcomes)
        if self._is_main_operation and node.declared and _is_long_work(node.declared):
            return True
        if _is_logging(node):
            return False
        if self._size(node) >= _LARGE or (node.control and node.control.raises()):
            return True
        kinds = {each.kind for inner in node.walk() for each in inner.outcomes}
        return bool(kinds - {EffectKind.DEPENDENCY}) or (bool(kinds) and self._size(node) > 2)

    def _best_closed(self, root: CallNode) -> CallNode | None:
        closed = [n for n in root.walk() if n in self.shown and n not in self._open and n.children]
        closed = [node for node in closed if len(node.alternatives) < FEW_IMPLEMENTATIONS]
        if len(self.shown) >= _FEW_STEPS:
            closed = [node for node in closed if self._weighty(node) or self._carries_work_on(node)]
        return min(closed, key=lambda n: (not self._weighty(n), n.unlikeliness, -self._size(n)), default=None)

    def _carries_work_on(self, node: CallNode) -> bool:
        """True for a call with listed stages inside, and for one that makes a main operation's result."""
        has_stages = any(each.is_planned for child in node.children for each in child.walk())
        makes_result = self._is_main_operation and node.detours <= 1 and self._size(node) >= _LARGE
        return has_stages or makes_result


def steps_inside(node: CallNode) -> Iterator[CallNode]:
    """Yield the calls that a step makes, with those of its lambdas."""
    for child in node.children:
        yield from steps_inside(child) if child.is_anonymous else [child]


def _prepares_for(node: CallNode, main_path: Sequence[CallNode]) -> bool:
    """Say whether a call has always run when its caller gets to the next step of the main path."""
    return any(
        step.parent is node.parent
        and node.place < step.place
        and set(node.conditions) <= set(step.conditions)
        for step in main_path
    )


def _are_opposite(one: CallNode, other: CallNode) -> bool:
    """Say whether two calls stand in the two arms of an `if`."""
    arms = {ConditionKind.IF, ConditionKind.UNLESS}
    return any(
        a.place == b.place and {a.kind, b.kind} == arms for a in _in_step(one) for b in _in_step(other)
    )


def _in_step(node: CallNode) -> list[StepCondition]:
    """Return the conditions of a call, with those of the lambdas around it."""
    outer = _in_step(node.parent) if node.parent and node.parent.is_anonymous else []
    return [*outer, *node.conditions]


def _may_follow(first: CallNode, second: CallNode) -> bool:
    """Say whether one run of a function may make both calls."""
    has_returned = any(is_in_returning_branch(first.place, each) for each in second.conditions)
    return not has_returned and not _are_opposite(first, second)


def _weighty_outcomes(node: CallNode) -> set[EffectKind]:
    found = set()
    for inner in node.walk():
        for outcome in inner.outcomes:
            is_remote = outcome.kind is EffectKind.USER_CODE and _is_side_issue(inner)
            if outcome.kind not in _MINOR and not is_remote and not _is_error_report(inner):
                found.add(outcome.kind)
    return found | ({EffectKind.QUEUE} if node.kind is StepKind.JOB else set())


def _is_side_issue(node: CallNode) -> bool:
    """True for a remote call of the user's code, and for a single optional one whose result is not used."""
    kinds = {each.kind for each in node.conditions}
    is_optional = ConditionKind.IF in kinds and ConditionKind.LOOP not in kinds
    return node.unlikeliness > _FAR or (is_optional and node.detour == UNUSED_RESULT)


def _is_statement(node: CallNode) -> bool:
    """True for a call of the repository's own function whose result is not used, other than a log line."""
    if node.site is None or node.declared is None or node.kind is not StepKind.CALL:
        return False
    if not node.children and _lines(node.declared) < _SHORT:
        return False
    row, column, _, _ = node.site.fact.callee.span
    before = node.site.file.lines[row].encode(errors="replace")[:column].strip()
    return before in (b"", b"await") and not node.site.enclosing and not _is_logging(node)


def _lines(function: Declared) -> int:
    return function.place.end - function.place.start


def _is_long_work(function: Declared) -> bool:
    is_helper = is_utility_path(function.file.path) or bool(_LOGGING.search(function.name))
    return _lines(function) >= _LONG and not is_helper


def _is_factory(node: CallNode) -> bool:
    return node.kind is StepKind.NEW or bool(node.declared and _FACTORY.match(node.declared.name))


def _is_logging(node: CallNode) -> bool:
    return node.declared is not None and bool(_LOGGING.search(node.declared.id))


def _always_runs(node: CallNode) -> bool:
    """Say whether a call runs whenever its step does and gets that far."""
    return not _own_unlikeliness(node)


def _own_unlikeliness(node: CallNode) -> int:
    """Return how much less likely a call is than the step that makes it."""
    holder = node.parent
    while holder and holder.is_anonymous:
        holder = holder.parent
    return node.unlikeliness - holder.unlikeliness if holder else 0


def _follows_failure(condition: StepCondition) -> bool:
    """True for an exception handler, and for Go's `if err != nil`."""
    is_test = condition.kind is ConditionKind.IF and bool(_FAILURE.fullmatch(condition.text))
    return is_test or condition.kind is ConditionKind.HANDLER


def _is_error_report(node: CallNode) -> bool:
    """True for a call in a handler, unless it writes: it may create a row that was not found."""
    path = node.path()
    is_in_handler = any(_follows_failure(each) for step in path for each in step.conditions) or any(
        step.declared and _REPORTS_ERROR.search(step.declared.name) for step in path[1:]
    )
    return is_in_handler and all(
        each.kind is not EffectKind.WRITE for n in node.walk() for each in n.outcomes
    )
