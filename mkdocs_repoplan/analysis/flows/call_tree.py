"""Follows the calls from a start, and keeps them as a tree.

The whole tree would be endless, so it grows where a run most likely goes: first through the calls with the
fewest conditions, and through those whose result is handed back to the start. It stops when its budget of
call sites is spent.
"""

from __future__ import annotations

import heapq
import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from mkdocs_repoplan.analysis.flows.control import ControlFlow
from mkdocs_repoplan.analysis.flows.model import (
    ConditionKind,
    FlowStart,
    StartKind,
    StepCondition,
    StepKind,
    StepOutcome,
)
from mkdocs_repoplan.analysis.flows.targets import CallTargets, is_made_here, is_stub
from mkdocs_repoplan.languages.kinds import CLASSES
from mkdocs_repoplan.system.code.call_site import CallSite
from mkdocs_repoplan.system.code.codebase import SourceCode
from mkdocs_repoplan.system.code.declared import Declared, place_of
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.code.values import FunctionValue, InstanceValue
from mkdocs_repoplan.system.effects.entry_points import handler_functions, serving_class
from mkdocs_repoplan.system.effects.error_paths import OWN_WRITE_DEPTH, is_on_error_path
from mkdocs_repoplan.system.model import EffectKind, EntryKind, EntryPoint, Place, System

_MAX_DEPTH = 16
_MAX_VISITS = 2
"""Of one function, for one class of receiver."""
_MAX_VISITS_TO_EFFECT = 8
"""Of one that the system model knows to lead to an effect of this entry point."""
_MAX_IMPLEMENTATIONS = 6
"""Of one call, that are followed."""
FEW_IMPLEMENTATIONS = 3
"""Of more, one would be taken for the rule if its steps were shown."""
_UNLIKELINESS = {
    ConditionKind.EARLY_RETURN: 0,
    ConditionKind.ENDLESS_LOOP: 0,
    ConditionKind.LOOP: 3,
    ConditionKind.OTHER_CASE: 2,
    ConditionKind.LATER: 2,
    ConditionKind.HANDLER: 6,
}
"""How many plain `if`s a condition counts for. An early return is mostly for the rare case."""


@dataclass(eq=False)
class CallNode:
    """One call, with those that it makes in their order."""

    kind: StepKind
    place: Place
    name: str = ""
    """As it is written, for a call that leaves the repository."""
    function: FunctionValue | None = None
    site: CallSite | None = None
    binds_arguments: bool = True
    is_planned: bool = False
    """Whether the authors list its function among the stages of the work."""
    conditions: list[StepCondition] = field(default_factory=list)
    outcomes: list[StepOutcome] = field(default_factory=list)
    alternatives: list[FunctionValue] = field(default_factory=list)
    detour: int = 0
    """How far its result is from being that of its caller. See `ControlFlow.detour`."""
    parent: CallNode | None = None
    children: list[CallNode] = field(default_factory=list)
    control: ControlFlow | None = None
    """Set once its function has been read."""
    unlikeliness: int = 0
    """Of all conditions from the start to here."""
    detours: int = 0
    """Of all calls from the start to here."""

    @property
    def declared(self) -> Declared | None:
        return self.function.declared if self.function else None

    @property
    def is_anonymous(self) -> bool:
        """Whether it runs a lambda, whose calls are told as those of the step around it."""
        return self.function is not None and self.declared is None and self.parent is not None

    def path(self) -> list[CallNode]:
        """Return the calls from the start to this one."""
        return [*(self.parent.path() if self.parent else ()), self]

    def size(self) -> int:
        """Count it and all calls inside it."""
        return sum(1 for _ in self.walk())

    def walk(self) -> Iterator[CallNode]:
        """Yield it and all calls inside it, in the order in which they run."""
        yield self
        for child in self.children:
            yield from child.walk()


class _NodeAdder(Protocol):
    """Adds a node for one call site below its caller, with `more` conditions than the site's own."""

    def __call__(self, kind: StepKind, function: FunctionValue | None, *more: StepCondition) -> CallNode: ...


class CallTree:
    """Grows the tree of one start."""

    def __init__(self, start: FlowStart, code: SourceCode, system: System, targets: CallTargets) -> None:
        self._start, self._code, self._targets = start, code, targets
        entry = start.entry
        self._known_ways = {call.name for each in entry.effects for call in each.chain} if entry else set()
        self._http_method = entry.method if entry else None
        # Where no entities are known, the call into the package that stores them is the next best thing.
        self._counts_delegation = not (entry and entry.effects and system.entities)
        self._has_users = start.kind is not StartKind.PROGRAM and not (entry and entry.effects)
        self._route_handlers = {each.handler for each in system.of_kind(EntryKind.ROUTE)}
        self._registered = {each.handler for each in system.entry_points}
        self._registered |= {guard.id for each in system.entry_points for guard in each.guards}
        self._registrations = {(each.place.path, each.place.start) for each in system.entry_points}
        self._pending: list[tuple[int, int, int, CallNode]] = []
        self._numbers = itertools.count()
        self._visits: Counter[object] = Counter()

    def grow(self, budget: int) -> CallNode | None:
        """Return the root, after reading about `budget` call sites. None if the start has no code."""
        root = self._root()
        while self._pending and budget > 0:
            node = heapq.heappop(self._pending)[-1]
            if self._is_due(node):
                budget -= self._read(node)
        if root and self._start.entry:
            _clear_error_paths(root)
            _add_changed_rows(root, self._start.entry)
        return root

    def _root(self) -> CallNode | None:
        start = self._start
        if start.entry:
            return self._entered(start.entry, None, StepKind.START, start.entry.place, [])
        declared = self._code.declared(start.id)
        if declared is None:
            return None
        cls = self._code.declared(start.receiver or "") or declared.parent
        if declared.kind in CLASSES:
            cls, declared = declared, self._code.evaluator.members.constructor(declared)
        # An abstract class has no instance of its own, so its methods may run any subclass's.
        is_exact = start.receiver is not None or not (cls and cls.subclasses)
        this = InstanceValue(cls, is_exact=is_exact) if cls and cls.kind in CLASSES else None
        functions = [each for each in declared.functions(this) if each.body is not None] if declared else []
        if not functions and declared:  # A variable that holds a function.
            functions = [v for v in declared.values if type(v) is FunctionValue and v.body is not None]
        if declared and all(map(is_stub, functions)) and (only := self._only_implementation(declared)):
            own = InstanceValue(only.parent) if only.parent and only.parent.kind in CLASSES else this
            functions = [each for each in only.functions(own) if each.body is not None]
        if not functions:
            return None
        # Of overloads, the short ones only fill in defaults for the one that does the work.
        function = max(reversed(functions), key=lambda each: place_of(each).end - place_of(each).start)
        return self._add(None, CallNode(StepKind.START, place_of(function), function=function))

    def _only_implementation(self, declared: Declared) -> Declared | None:
        """Return the one override of an abstract method, or the definition of a prototype in a header."""
        found, name = declared.overrides, declared.entity.qualname
        if not found and declared.file.unit.language.includes_text:
            files = (
                each for each in self._code.files_of(declared.file.unit.family) if name in each.bodies_of
            )
            found = [each for file in files if (each := self._code.declared_in(file, name))]
        return found[0] if len(found) == 1 else None

    def _entered(
        self,
        entry: EntryPoint,
        parent: CallNode | None,
        kind: StepKind,
        place: Place,
        conditions: list[StepCondition],
    ) -> CallNode | None:
        """Add the node of an entry point's handler, which may be a library's method."""
        cls, functions = serving_class(entry, self._code), handler_functions(entry, self._code)
        if functions:
            return self._add(parent, CallNode(kind, place, entry.name, functions[-1], conditions=conditions))
        if cls is None:
            return None
        node = self._add(parent, CallNode(kind, place, cls.name, conditions=conditions))
        for name in self._targets.serving(cls, entry.method or ""):
            self._add_inherited(node, cls, name)
        return node

    def _add(self, parent: CallNode | None, node: CallNode) -> CallNode:
        if parent:
            node.parent = parent
            parent.children.append(node)
            own = sum(_UNLIKELINESS.get(each.kind, 1) for each in node.conditions)
            node.unlikeliness = parent.unlikeliness + own
            node.detours = parent.detours + node.detour
        if node.function and node.function.body is not None:
            urgency = -1 if self._is_known_way(node) else node.unlikeliness + node.detours
            heapq.heappush(self._pending, (urgency, len(node.path()), next(self._numbers), node))
        return node

    def _is_due(self, node: CallNode) -> bool:
        """Say whether to read a function: not inside itself, and not again and again."""
        *above, _ = node.path()
        identity = _identity(node)
        if len(above) >= _MAX_DEPTH or any(_identity(each) == identity for each in above if each.function):
            return False
        # What a function does with a callback differs from call to call.
        takes_callback = node.site is not None and bool(self._targets.callbacks(node.site))
        key = identity, node.site.written if node.site and takes_callback else None
        self._visits[key] += 1
        return self._visits[key] <= (_MAX_VISITS_TO_EFFECT if self._is_known_way(node) else _MAX_VISITS)

    def _is_known_way(self, node: CallNode) -> bool:
        return node.declared is not None and node.declared.id in self._known_ways

    def _read(self, node: CallNode) -> int:
        """Add the calls of a node's function, and return how many sites it has."""
        assert node.function
        call = node.site if node.binds_arguments else None
        node.control = control = ControlFlow(node.function, call, self._http_method)
        sites = control.sites()
        for site in sites:
            branch = site.fact.around.branch
            if (conditions := control.conditions(site.fact.span, branch)) is not None:
                self._add_call(node, site, conditions + _concurrency(site), control.detour(site))
        if node.parent is None and self._start.entry is None:
            self._add_returned(node, node.function)
        return len(sites) + 1

    def _add_returned(self, root: CallNode, factory: FunctionValue) -> None:
        """Add the inner function that a factory returns, unless it also runs that itself."""
        assert factory.body is not None
        bodies = factory.file.facts.bodies
        run = {(each.function.file, each.function.body) for each in root.children if each.function}
        for result in bodies[factory.body].results:
            for made in Expression(factory.file, result).functions[:1]:
                if made.file is not factory.file or made.body is None or (made.file, made.body) in run:
                    continue
                if bodies[made.body].around.body == factory.body:
                    later = [StepCondition(ConditionKind.RETURNED, "", place_of(made))]
                    self._add(root, CallNode(StepKind.CALL, place_of(made), "", made, conditions=later))
                    return

    def _add_call(
        self, parent: CallNode, site: CallSite, conditions: list[StepCondition], detour: int
    ) -> None:
        def add(kind: StepKind, function: FunctionValue | None, *more: StepCondition) -> CallNode:
            node = CallNode(kind, site.place, "", function, site, conditions=[*conditions, *more])
            node.detour = detour
            return self._add(parent, node)

        if started := [
            each for each in self._targets.started_by(site) if not self._is_inner_call(site, each)
        ]:
            self._add_started(add(StepKind.CALL, None), started)
        elif applied := self._targets.applied(site):
            add(StepKind.CALL, applied[0]).binds_arguments = False
        elif stages := self._targets.pipeline(site):
            self._add_pipeline(parent, site, conditions, stages)
        elif callees := self._targets.callees(site):
            self._add_own_call(site, callees, add)
        else:
            self._add_outside_call(site, add)

    def _add_own_call(self, site: CallSite, callees: list[FunctionValue], add: _NodeAdder) -> None:
        """Add the repository's functions that a call may run, and the blocks that those go on to run."""
        ids = [each.declared.id for each in callees if each.declared]
        if self._start.kind is StartKind.PROGRAM and self._route_handlers.intersection(ids):
            return  # It only makes the handler of a route.
        if self._is_widely_overridden(site, callees):
            self._add_implementations(add(StepKind.OVERRIDDEN, None), callees)
            return
        is_sure = len(callees) == 1 or self._targets.runs_all(site)
        nodes = []
        for position, callee in enumerate(callees[:_MAX_IMPLEMENTATIONS]):
            is_default = position == 0 and _overrides_all(callees[1:], callee)
            dispatch = [] if is_sure or is_default else [_dispatch(site.place)]
            is_new = callee.declared and callee.declared.is_constructor and not site.is_of_super
            node = add(StepKind.NEW if is_new else StepKind.CALL, callee, *dispatch)
            node.unlikeliness += bool(position and not is_sure)
            node.alternatives = [] if is_sure else [each for each in callees if each is not callee]
            nodes.append(node)
        queued = [] if self._start.entry else self._targets.queued_methods(site, callees[0])
        if queued and (parent := nodes[0].parent):  # The call that keeps the method is told in the same step.
            del parent.children[-len(nodes) :]
        for block in (*self._targets.yielded_to(site, callees[0]), *queued):
            node = add(StepKind.PASSED, block, _inside(site))
            node.binds_arguments, node.is_planned = False, bool(queued)

    def _add_outside_call(self, site: CallSite, add: _NodeAdder) -> None:
        """Add a call that leaves the repository, if it is known to do something, and its callbacks."""
        outcomes = self._targets.effects(site)
        if self._counts_delegation:
            delegation = self._targets.delegation(site)
            if not self._has_users:
                delegation = [each for each in delegation if each.kind is not EffectKind.USER_CODE]
            outcomes += [d for d in delegation if not outcomes or d.kind is EffectKind.DEPENDENCY]
        classes = self._targets.inheriting(site)
        if outcomes or classes:
            node = add(StepKind.CALL, None)
            node.outcomes = outcomes
            for cls in classes[:1]:
                self._add_inherited(node, cls, site.name)
        if (site.place.path, site.place.start) not in self._registrations:
            for callback in self._targets.callbacks(site):
                if not (callback.declared and callback.declared.id in self._registered):
                    add(StepKind.PASSED, callback, _inside(site)).binds_arguments = False

    def _add_pipeline(
        self, parent: CallNode, site: CallSite, conditions: list[StepCondition], stages: list[FunctionValue]
    ) -> None:
        """Add a call for each function of a list. Told one after the other, they need no loop."""
        loops = [each for each in conditions if each.kind is ConditionKind.LOOP]
        around = [each for each in conditions if each not in loops[-1:]]
        for stage in stages:
            node = CallNode(StepKind.CALL, site.place, "", stage, site, conditions=list(around))
            node.is_planned = True
            self._add(parent, node)

    def _is_widely_overridden(self, site: CallSite, callees: Sequence[FunctionValue]) -> bool:
        """Say whether a call has many implementations, and neither a base nor the code favours one."""
        if len(callees) <= FEW_IMPLEMENTATIONS or self._targets.runs_all(site):
            return False
        classes = {
            each.declared.parent for each in callees if each.declared and each.declared.name == site.name
        }
        first, *others = callees
        is_favoured = _overrides_all(others, first) or sum(is_made_here(each.this) for each in callees) == 1
        return len(classes) == len(callees) and not is_favoured

    def _add_implementations(self, node: CallNode, callees: list[FunctionValue]) -> None:
        """Follow a few implementations for the sake of their outcomes. They never become steps."""
        node.alternatives = callees
        for callee in callees[:_MAX_IMPLEMENTATIONS]:
            conditions = [_dispatch(node.place)]
            self._add(node, CallNode(StepKind.CALL, node.place, "", callee, node.site, conditions=conditions))

    def _is_inner_call(self, site: CallSite, entry: EntryPoint) -> bool:
        """A job's callers are known by their lines, which its arguments may share with the call."""
        return any(each.place == site.place for each in site.enclosing[:1]) and site.name not in entry.name

    def _add_started(self, node: CallNode, entries: Sequence[EntryPoint]) -> None:
        """Add the jobs that a call queues, or the subscribers to the event that it sends."""
        for entry in entries[:_MAX_IMPLEMENTATIONS]:
            is_job = entry.kind is EntryKind.JOB
            node.outcomes += [StepOutcome(EffectKind.QUEUE, entry.name)] if is_job else []
            kind = ConditionKind.LATER if is_job else ConditionKind.CALLBACK
            condition = StepCondition(kind, node.site.name if node.site else "", node.place)
            self._entered(entry, node, StepKind.JOB if is_job else StepKind.CALL, node.place, [condition])

    def _add_inherited(self, node: CallNode, cls: Declared, name: str) -> None:
        for found in self._targets.run_by_base(cls, name):
            if isinstance(found, StepOutcome):
                node.outcomes.append(found)
            else:
                self._add(node, CallNode(StepKind.INHERITED, place_of(found), function=found))


def _inside(site: CallSite) -> StepCondition:
    return StepCondition(ConditionKind.CALLBACK, site.name, site.place)


def _dispatch(place: Place) -> StepCondition:
    return StepCondition(ConditionKind.DISPATCH, "", place)


def _concurrency(site: CallSite) -> list[StepCondition]:
    """Return the condition of the call in Go's `go f()`, which runs beside the code after it."""
    statement = next((each for each in site.enclosing[:1] if each.matches("go")), None)
    is_started = statement is not None and statement.fact.around.body == site.fact.around.body
    return [StepCondition(ConditionKind.GOROUTINE, "", site.place)] if is_started else []


def _identity(node: CallNode) -> object:
    """A generic class's method is another function for each class and object that it runs on."""
    assert node.function
    this = node.function.this
    receiver = (
        (this.declared, this.arguments, this.call and this.call.written)
        if type(this) is InstanceValue
        else None
    )
    return node.function.file, node.function.body, receiver


def _overrides_all(others: Sequence[FunctionValue], base: FunctionValue) -> bool:
    return base.declared is not None and all(each.declared in base.declared.overrides for each in others)


def _clear_error_paths(root: CallNode) -> None:
    """Take away the outcomes that only a failure leads to, as the entry point's effects leave them out."""
    for call in root.walk():
        if call.site and is_on_error_path(call.site):
            for node in call.walk():
                is_own = len(node.path()) - len(call.path()) <= OWN_WRITE_DEPTH
                node.outcomes = [each for each in node.outcomes if is_own and each.kind is EffectKind.WRITE]


def _add_changed_rows(root: CallNode, entry: EntryPoint) -> None:
    """Credit a function with the rows that it writes by assigning to them, which is no call."""
    nodes = list(root.walk())
    seen = {each for node in nodes for each in node.outcomes}
    for effect in entry.effects:
        outcome = StepOutcome(EffectKind.WRITE, effect.target)
        if effect.kind is not EffectKind.WRITE or outcome in seen:
            continue
        for node in nodes:
            lines = place_of(node.function) if node.function and node.control else None
            if lines and lines.path == effect.place.path and lines.start <= effect.place.start <= lines.end:
                node.outcomes.append(StepOutcome(EffectKind.WRITE, effect.target, is_certain=False))
                break
