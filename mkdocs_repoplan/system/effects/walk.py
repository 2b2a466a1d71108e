"""Follows the calls from a handler, and gathers the effects on the way.

Many entry points run the same code, so the effects of a function are kept, and reused wherever it is called
with the same *signature*: the classes, functions and entities among its receiver and arguments. Texts count
only for a function whose effects hang on one, such as a wrapper around a query.
"""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from mkdocs_repoplan.languages.kinds import CALLABLES
from mkdocs_repoplan.languages.lowering.terms import FunctionTerm, SiteKind
from mkdocs_repoplan.system.code import contexts, patterns
from mkdocs_repoplan.system.code.call_site import CallSite, sites_in
from mkdocs_repoplan.system.code.declared import Declared, place_of
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.code.values import (
    ClassValue,
    CodeValue,
    FunctionValue,
    InstanceValue,
    OutsideValue,
)
from mkdocs_repoplan.system.effects.calls_out import calls_out
from mkdocs_repoplan.system.effects.queries import QueryFinder
from mkdocs_repoplan.system.effects.rules import CallOut, MessageBus
from mkdocs_repoplan.system.model import Cited, Effect, EffectKind, EntryPoint, Place

MAX_CHAIN = 24
"""The calls that are followed from a handler, one inside the other."""
MAX_SIGNATURES = 200
"""Of one function. It is followed no further for callers beyond these."""
MAX_OVERRIDES = 100
_SIGNATURE_DEPTH = 2
"""An object is told from another of its class by what it was made with, and so on to this depth."""


@dataclass
class EffectSummary:
    """What a function does, with all that it calls. Of each effect, the shortest proof is kept."""

    effects: dict[tuple[EffectKind, str], Effect] = field(default_factory=dict)
    changes: dict[tuple[EffectKind, str], Effect] = field(default_factory=dict)
    """Rows that are changed in memory, and so written only if something commits."""
    commits: bool = False
    reads_text: bool = False
    """Whether another text among its arguments could give other effects."""

    def add(self, found: Iterable[tuple[EffectKind, str]], place: Place) -> None:
        for kind, target in found:
            _keep_shortest(self.effects, Effect(kind, target, place))

    def include(self, callee: "EffectSummary", step: Cited | None) -> None:
        """Add what a callee does. `step` is the call, unless the callee is written in place."""
        self.commits |= callee.commits
        self.reads_text |= callee.reads_text
        for ours, theirs in ((self.effects, callee.effects), (self.changes, callee.changes)):
            for each in theirs.values():
                _keep_shortest(
                    ours, Effect(each.kind, each.target, each.place, (step, *each.chain)) if step else each
                )

    def settled(self) -> tuple[Effect, ...]:
        """Return the effects of a whole entry point, in a fixed order."""
        found = (self.changes | self.effects) if self.commits else self.effects
        return tuple(found[key] for key in sorted(found))


def _keep_shortest(effects: dict[tuple[EffectKind, str], Effect], effect: Effect) -> None:
    known = effects.get((effect.kind, effect.target))
    if known is None or len(effect.chain) < len(known.chain):
        effects[effect.kind, effect.target] = effect


class EffectWalk:
    """Follows the calls in one family of languages."""

    def __init__(
        self,
        queries: QueryFinder,
        call_rules: Sequence[CallOut],
        buses: Sequence[MessageBus],
        queued: Mapping[Place, Sequence[EntryPoint]],
    ) -> None:
        """`queued` has the jobs that each place queues."""
        self.queries, self.rows, self.inherited = queries, queries.rows, queries.rows.inherited
        self.code = self.rows.code
        self._call_rules, self._buses, self._queued = call_rules, buses, queued
        self._summaries: dict[tuple[object, int], dict[Hashable, EffectSummary]] = {}
        self._open: list[tuple[object, int]] = []
        self._handlers: dict[MessageBus, list[Declared]] = {}

    def function(self, function: FunctionValue, call: CallSite | None = None) -> EffectSummary:
        """Return what a function does when it runs for a call, or for the outside world."""
        if function.body is None:
            return EffectSummary()
        body = function.file, function.body
        # A method of a generic class may well run again inside itself, for another object.
        if self._open.count(body) > 1 or len(self._open) >= MAX_CHAIN:
            return EffectSummary()
        if function.context is not None:  # It sees the variables around it, which no signature holds.
            return EffectSummary() if body in self._open else self._summarise(function, call)
        known = self._summaries.setdefault(body, {})
        arguments = [*call.arguments, *call.keywords.values()] if call else []
        key: Hashable = self._value_signature(function.this), tuple(map(self._signature, arguments))
        if key in known and known[key].reads_text:
            key = (
                key,
                tuple(tuple(text for item in each.items[:1] for text in item.texts) for each in arguments),
            )
        if key not in known:
            if len(known) >= MAX_SIGNATURES:
                return EffectSummary()
            known[key] = EffectSummary()
            known[key] = self._summarise(function, call)
        return known[key]

    def _signature(self, argument: Expression, depth: int = _SIGNATURE_DEPTH) -> Hashable:
        return self.rows.of(argument), frozenset(
            self._value_signature(each, depth) for each in argument.values
        )

    def _value_signature(self, value: CodeValue | None, depth: int = _SIGNATURE_DEPTH) -> Hashable:
        match value:
            case InstanceValue(call=CallSite() as call) if depth and not self.rows.entity_of(value.declared):
                given = (*call.arguments, *call.keywords.values())
                return (
                    value.declared,
                    value.arguments,
                    tuple(self._signature(each, depth - 1) for each in given),
                )
            case InstanceValue():
                return value.declared, value.arguments, value.is_exact
            case ClassValue():
                return value
            case FunctionValue():
                return value.file, value.body, self._value_signature(value.this, 0)
            case OutsideValue():
                return value.name.partition("()")[0]
        return None

    def _summarise(self, function: FunctionValue, call: CallSite | None) -> EffectSummary:
        assert function.body is not None
        summary = EffectSummary()
        self._open.append((function.file, function.body))
        for site in sites_in(function, call):
            self._visit(site, summary)
        is_being_made = isinstance(function.this, InstanceValue) and call and function.this.call == call
        if self.rows.words.commits and not is_being_made:
            file, context = function.file, contexts.entering(function, call)
            for index in file.assignments_of_body.get(function.body, ()):
                target = Expression(file, file.facts.assignments[index].target, context)
                self._note_changes(self.queries.changed_by_assignment(target), target.place, summary)
        self._open.pop()
        return summary

    @staticmethod
    def _note_changes(entities: Iterable[str], place: Place, summary: EffectSummary) -> None:
        for entity in entities:
            _keep_shortest(summary.changes, Effect(EffectKind.WRITE, entity, place))

    def _visit(self, site: CallSite, summary: EffectSummary) -> None:
        """Add all that one call does."""
        if site.kind is SiteKind.ITEM:
            return
        jobs = self._queued.get(site.place, ())
        summary.add(((EffectKind.QUEUE, job.name) for job in jobs), site.place)
        run_later = {job.handler for job in jobs}
        callees = self._callees(site)
        for callee in callees:
            if not (callee.declared and callee.declared.id in run_later):
                self._enter(callee, site, summary)
        self._note_changes(self.queries.changed_by_call(site), site.place, summary)
        if not callees:
            self._leave_repository(site, summary)
        for argument in (*site.arguments, *site.keywords.values()):
            # The repository's own callee is seen to call what it is given. An outside one is taken to.
            if type(argument.term) is FunctionTerm or not (callees or jobs):
                for callback in argument.functions:
                    self._enter(callback, None, summary, argument.place)

    def _enter(
        self,
        function: FunctionValue,
        call: CallSite | None,
        summary: EffectSummary,
        place: Place | None = None,
    ) -> None:
        place = call.place if call else place or place_of(function)
        step = Cited(function.declared.id, place) if function.declared else None
        summary.include(self.function(function, call), step)

    def _callees(self, site: CallSite) -> list[FunctionValue]:
        """Return the repository's functions that a call may run, with the overrides of a method."""
        found = []
        for target in site.targets:
            this, declared = target.this, target.declared
            overrides = []
            is_exact = isinstance(this, InstanceValue) and (this.call or this.is_exact)
            if declared and declared.overrides and not is_exact and not site.is_of_super:
                for override in declared.overrides[:MAX_OVERRIDES]:
                    overrides += self._overriding(override, this)
            if self._has_code(target):
                found.append(target)
            found += filter(self._has_code, overrides)
        return found + self._message_handlers(site)

    @staticmethod
    def _has_code(function: FunctionValue) -> bool:
        """False for a method of an interface, or any other that neither calls, assigns nor returns."""
        file, body = function.file, function.body
        if body is None:
            return False
        return bool(
            file.sites_of_body.get(body)
            or file.assignments_of_body.get(body)
            or file.facts.bodies[body].results
        )

    @staticmethod
    def _overriding(override: Declared, this: CodeValue | None) -> list[FunctionValue]:
        """Return an override as a method of its own class, unless the receiver cannot be of that class."""
        cls = override.parent
        if cls is None or not isinstance(this, InstanceValue):
            return override.functions()
        if this.declared not in cls.ancestors and not cls.file.unit.language.structural:
            return []
        # A generic class that implements a generic interface hands its own type parameters on to it.
        arguments = this.arguments if cls.entity.declaration.type_parameters else ()
        return override.functions(InstanceValue(cls, None, arguments))

    def _message_handlers(self, site: CallSite) -> list[FunctionValue]:
        """Return the handlers that a bus runs for the message that it is given."""
        found = []
        for bus in self._buses:
            if not site.matches(bus.call):
                continue
            if bus not in self._handlers:
                self._handlers[bus] = self.code.subclasses(site.file.unit.family, bus.handlers)
            messages = site.argument(0).classes
            for handler in self._handlers[bus]:
                bases = (base for base in handler.outside_bases if base.matches(bus.handlers))
                taken = [each for base in bases for first in base.type_arguments[:1] for each in first]
                if any(isinstance(each, InstanceValue) and each.declared in messages for each in taken):
                    methods = filter(None, map(handler.member, patterns.each(bus.method)))
                    found += [each for method in methods for each in method.functions(InstanceValue(handler))]
        return found

    def _leave_repository(self, site: CallSite, summary: EffectSummary) -> None:
        """Add what the rules say of a call that the repository does not implement."""
        out = calls_out(site, self._call_rules)
        statements = self.queries.statements(site)
        summary.add(out, site.place)
        for statement in statements:
            summary.add(self.queries.of_sql(statement), site.place)
        summary.reads_text |= bool(out or statements)
        summary.commits |= site.matches(self.rows.words.commits)
        summary.add(self.queries.of_orm(site), site.place)
        if site.name in self.inherited.names:
            for cls in self.inherited.classes_of(site.receiver):
                summary.include(self.method(cls, site.name, site.place, inherited=site.is_of_super), None)

    def method(self, cls: Declared, name: str, place: Place, *, inherited: bool = False) -> EffectSummary:
        """Return what a class's method does: its own, or with `inherited` or for lack of one, the library's.

        `place` is what the library's part is cited at, as it has no lines in the repository.
        """
        summary = EffectSummary()
        own = None if inherited else cls.member(name)
        if own is not None and own.kind in CALLABLES:
            for function in own.functions(InstanceValue(cls, is_exact=True)):
                self._enter(function, None, summary, place)
            return summary
        rule = self.inherited.rule(cls, name)
        if rule is None or len(self._open) >= MAX_CHAIN:
            return summary
        self._open.append((cls, 0))
        for path in patterns.each(rule.runs):
            *through, method = path.split(".")
            for holder in self.inherited.holders(cls, through):
                summary.include(self.method(holder, method, place), None)
        self._open.pop()
        for kind, paths in ((EffectKind.READ, rule.reads), (EffectKind.WRITE, rule.writes)):
            for path in patterns.each(paths):
                members = [each for each in self.inherited.members(cls, path) if self.rows.of(each)]
                for member in members:
                    summary.add(((kind, each.entity) for each in self.rows.of(member)), member.place)
                if members:
                    break
        return summary
