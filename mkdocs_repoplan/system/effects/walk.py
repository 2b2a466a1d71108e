"""Follows the calls from a handler, and gathers the effects on the way.

Many entry points run the same code, so the summary of a function is kept, and reused as `signatures.py`
allows. Inside a cycle of calls, a summary lacks what the functions that were still being walked go on to do.

The work is bounded by counting the expressions that are evaluated, so the result is the same on any machine.
"""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field

from mkdocs_repoplan.languages.kinds import CALLABLES
from mkdocs_repoplan.languages.lowering import terms
from mkdocs_repoplan.system.code import contexts, patterns
from mkdocs_repoplan.system.code.call_site import CallSite
from mkdocs_repoplan.system.code.contexts import Context
from mkdocs_repoplan.system.code.declared import Declared, place_of
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.code.truth import truth
from mkdocs_repoplan.system.code.values import FunctionValue, InstanceValue
from mkdocs_repoplan.system.effects.branches import RuledOutBranches
from mkdocs_repoplan.system.effects.callees import CalleeFinder
from mkdocs_repoplan.system.effects.calls_out import call_out_rule, calls_out
from mkdocs_repoplan.system.effects.cascades import Cascades
from mkdocs_repoplan.system.effects.error_paths import OWN_WRITE_DEPTH, is_on_error_path
from mkdocs_repoplan.system.effects.queries import QueryFinder
from mkdocs_repoplan.system.effects.relevance import RelevantSite, RelevantSites
from mkdocs_repoplan.system.effects.request_methods import excluded_methods
from mkdocs_repoplan.system.effects.rows import member_name
from mkdocs_repoplan.system.effects.rules import CallOut, MessageBus
from mkdocs_repoplan.system.effects.signatures import REQUEST_METHOD, Input, Signatures, in_order
from mkdocs_repoplan.system.effects.statements import StatementFinder
from mkdocs_repoplan.system.effects.summary import EffectSummary
from mkdocs_repoplan.system.effects.table_paths import is_macro, tables_in_macro
from mkdocs_repoplan.system.model import Cited, EffectKind, EntryKind, EntryPoint, Gap, Place

MAX_CHAIN = 40
"""The calls that are followed from a handler, one inside the other."""
_TOO_DEEP = "Effects may be missing, as the calls here nest too deeply to be followed."
_TOO_MANY = "Effects may be missing, as the calls here lead too many ways to be followed."


@dataclass
class _Walked:
    """A function's summary, with the inputs that it depends on."""

    summary: EffectSummary = field(default_factory=EffectSummary)
    inputs: set[Input] = field(default_factory=set)


class EffectWalk:
    """Follows the calls in one family of languages."""

    def __init__(
        self,
        family: str,
        queries: QueryFinder,
        call_rules: Sequence[CallOut],
        buses: Sequence[MessageBus],
        entry_points: Sequence[EntryPoint],
    ) -> None:
        self.queries, self.rows, self.inherited = queries, queries.rows, queries.rows.inherited
        self.code = self.rows.code
        self.callees = CalleeFinder(self.rows, buses)
        self._call_rules = call_rules
        self._queued: dict[Place, list[EntryPoint]] = {}
        """The jobs that each place queues."""
        self._registered: dict[str | Place | None, list[Place]] = {}
        """Where each route is declared, by the id of its handler, or by the lines of one without a name."""
        for entry in entry_points:
            if entry.kind is EntryKind.ROUTE:
                self._registered.setdefault(entry.body or entry.handler, []).append(entry.place)
            elif entry.kind is EntryKind.JOB:
                for caller in entry.callers:
                    self._queued.setdefault(caller.place, []).append(entry)
        self._statements = StatementFinder(self.rows)
        self._cascades = Cascades(self.rows.by_name.values())
        self._signatures = Signatures(self.rows)
        names = [name for rule in call_rules for name in patterns.each(rule.call)]
        names += [name for bus in buses for name in patterns.each(bus.call)]
        names += [*self.rows.words.names, *self.rows.scope_names, *self.inherited.names]
        self._bus_names = tuple(
            patterns.last_part(name) for bus in buses for name in patterns.expanded(bus.call)
        )
        self._relevant = RelevantSites(self.code, family, names, self._matters_by_any_name)
        self._ruled_out = RuledOutBranches()
        self._known: dict[Hashable, dict[tuple[Input, ...], dict[Hashable, _Walked]]] = {}
        """The finished walks: by function, then by their inputs, then by the signature of those."""
        self._open: list[object] = []
        """The functions that are being walked, from the handler inwards."""
        self._limit = 0

    @property
    def _work(self) -> int:
        return self.code.evaluator.evaluated

    @property
    def is_exhausted(self) -> bool:
        """Whether the entry point has used up its share, and so might find more with another."""
        return self._work > self._limit

    def _matters_by_any_name(self, site: CallSite) -> bool:
        return site.place in self._queued or self._statements.may_run(site) or self._may_hide_queries(site)

    def _may_hide_queries(self, site: CallSite) -> bool:
        return self.rows.words.table_paths and is_macro(site)

    def start_entry_point(self, http_method: str | None, share: int) -> None:
        """Let the next entry point evaluate `share` expressions, beyond those that earlier ones needed."""
        self._signatures.request_method = http_method
        self._limit = self._work + share

    def function(self, function: FunctionValue) -> EffectSummary:
        """Return what a function does when the outside world runs it."""
        return self._function(function, None).summary

    def _function(self, function: FunctionValue, call: CallSite | None) -> _Walked:
        if function.body is None:
            return _Walked()
        file, context = function.file, contexts.entering(function, call)
        body = file, function.body
        ruled_out = self._ruled_out.of(file, function.body, call)
        known = self._known.setdefault((body, ruled_out), {})
        for inputs, by_signature in known.items():
            if found := by_signature.get(self._signatures.of_inputs(inputs, file, context)):
                return found
        # A method of a generic class may well run again inside itself, but only for another object.
        receiver = function.this.declared if type(function.this) is InstanceValue else None
        running: Hashable = body, ruled_out, receiver
        if running in self._open and call and _passes_functions(call):
            running = running, call.written  # So may a function that runs what it is given, for another call.
        if running in self._open:
            return _Walked()
        if len(self._open) >= MAX_CHAIN or self.is_exhausted:
            reason = _TOO_MANY if self.is_exhausted else _TOO_DEEP
            return _Walked(
                EffectSummary(gap=Gap(reason, call.place if call else place_of(function), "effect"))
            )
        self._open.append(running)
        walked = self._walk(function, call, ruled_out)
        self._open.pop()
        if not self.is_exhausted:
            inputs = in_order(walked.inputs)
            known.setdefault(inputs, {})[self._signatures.of_inputs(inputs, file, context)] = walked
        return walked

    def _walk(self, function: FunctionValue, call: CallSite | None, ruled_out: frozenset[int]) -> _Walked:
        assert function.body is not None
        file, context, walked = function.file, contexts.entering(function, call), _Walked()
        for relevant in self._relevant.of(file, function.body):
            site, cuts = CallSite(file, relevant.position, context), self.code.evaluator.cuts
            if site.fact.around.branch in ruled_out:
                continue
            if not self.is_exhausted and self._runs_for_request(relevant.excluded_methods, walked):
                visit = self._visit_error_path if is_on_error_path(site) else self._visit
                visit(site, relevant, walked)
            if self.is_exhausted or self.code.evaluator.cuts > cuts:
                walked.summary.gap = walked.summary.gap or Gap(_TOO_MANY, site.place, "effect")
        if self.rows.words.tracks_changes:
            self._visit_assignments(function, context, ruled_out, walked)
        if function.declared and self.rows.words.is_transaction(function.declared):
            walked.summary.commit()
        return walked

    def _visit_assignments(
        self, function: FunctionValue, context: Context | None, ruled_out: frozenset[int], walked: _Walked
    ) -> None:
        """Add the rows that a function changes in memory. A constructor's own row is not stored yet."""
        file, is_constructor = function.file, function.declared and function.declared.is_constructor
        for index in file.assignments_of_body.get(function.body, ()):
            assignment = file.facts.assignments[index]
            target = Expression(file, assignment.target, context)
            if member_name(target) not in self.queries.field_names or assignment.around.branch in ruled_out:
                continue
            if self._runs_for_request(excluded_methods(file, assignment.around.branch), walked):
                self._note([target], walked)
                changed = [] if is_constructor else self.queries.changed_by_assignment(target)
                changed += self.queries.attached_by_assignment(target, assignment)
                walked.summary.add_changes(changed, target.place)

    def _runs_for_request(self, excluded: frozenset[str], walked: _Walked) -> bool:
        """Say whether code that is skipped for some HTTP methods runs for this entry point."""
        if excluded:
            walked.inputs.add(REQUEST_METHOD)
        return self._signatures.request_method not in excluded

    def _note(self, looked_at: Iterable[Expression], walked: _Walked, *, as_text: bool = False) -> None:
        """Record that a summary depends on some expressions."""
        walked.inputs |= self._signatures.inputs(looked_at, as_text=as_text)

    def _visit_error_path(self, site: CallSite, relevant: RelevantSite, walked: _Walked) -> None:
        """Add the little that counts of a call that runs only after a failure."""
        aside = _Walked()
        self._visit(site, relevant, aside)
        walked.inputs |= aside.inputs
        walked.summary.include(aside.summary.nearby_writes(OWN_WRITE_DEPTH), None)

    def _visit(self, site: CallSite, relevant: RelevantSite, walked: _Walked) -> None:
        """Add all that one call does."""
        jobs = self._queued.get(site.place, ())
        walked.summary.add(((EffectKind.QUEUE, job.name) for job in jobs), site.place)
        run_later = {job.handler for job in jobs}
        is_bus = relevant.may_match and patterns.matches([site.name], self._bus_names)
        if relevant.may_enter or relevant.may_match:
            self._note([site.callee, *(site.arguments if is_bus else ())], walked)
        callees = self.callees.callees(site) if relevant.may_enter or is_bus else []
        for callee in callees:
            if not (callee.declared and callee.declared.id in run_later):
                self._enter(callee, site, site.place, walked)
        if relevant.may_match:
            if changed := self.queries.changed_row(site):
                self._note([changed], walked)
                walked.summary.add_changes(self.queries.entities_of(changed), site.place)
            if not callees:
                self._leave_repository(site, walked)
            elif site.name in patterns.expanded(self.rows.words.writes) and not site.targets:
                # A row's own `save` or `delete` is taken to do what the ORM's does too.
                walked.summary.add(self.queries.of_orm(site), site.place)
                self._add_cascades(self.queries.deleted(site), walked.summary)
        if relevant.passes_method and not callees:
            self._note([each.holder for each in site.arguments], walked)
            walked.summary.add(self.queries.of_method_references(site), site.place)
        for term in () if jobs else relevant.callbacks:
            # The repository's own callee is seen to call what it is given. An outside one is taken to.
            if type(term) is terms.FunctionTerm or not callees:
                self._visit_callback(site, site.callee.part(term), walked)

    def _visit_callback(self, site: CallSite, argument: Expression, walked: _Walked) -> None:
        """Add what the functions do that a call is given as one argument."""
        self._note([argument.holder], walked)
        for callback in argument.functions:
            if not self._registers_route(site, callback):
                self._enter(callback, None, argument.place, walked)

    def _registers_route(self, site: CallSite, callback: FunctionValue) -> bool:
        """True where a call only hands a route's handler to the router, as a server's `main` does."""
        lines = place_of(callback)
        if lines.contains(place_of(FunctionValue(site.file, site.fact.around.body))):
            return False  # A callback inside a handler of one line has the handler's own lines.
        places = self._registered.get(callback.declared.id if callback.declared else lines, ())
        return any(place.contains(site.place) for place in places)

    def _enter(self, function: FunctionValue, call: CallSite | None, place: Place, walked: _Walked) -> None:
        """Add what a callee does, and trace its inputs back to the caller's."""
        callee = self._function(function, call)
        walked.summary.include(
            callee.summary, Cited(function.declared.id, place) if function.declared else None
        )
        context = contexts.entering(function, call)
        for each in in_order(callee.inputs):
            if each.is_request_method:
                walked.inputs.add(each)
            elif each.term is not None and each.term.body == function.body:
                given = self.code.evaluator.sources(Expression(function.file, each.term, context))
                self._note(_written_in(call, given) if call else (), walked, as_text=each.as_text)
            elif function.context is not None and function.file.path == place.path:
                walked.inputs.add(each)  # A closure shares the variables around it.
            elif call is not None:
                self._note([call.callee], walked, as_text=each.as_text)

    def _leave_repository(self, site: CallSite, walked: _Walked) -> None:
        """Add what the rules say of a call that the repository does not implement."""
        summary = walked.summary
        if rule := call_out_rule(site, self._call_rules):
            self._note([site.pick(rule.target)], walked, as_text=True)
            summary.add(calls_out(site, rule), site.place)
        if self._statements.may_run(site):
            self._note(self._statements.arguments(site), walked, as_text=True)
            summary.add(self._statements.effects(site), site.place)
            self._add_cascades(self._statements.deleted(site), summary)
        for kind, table, place in tables_in_macro(site) if self._may_hide_queries(site) else ():
            if entity := self.rows.by_table.get(table):
                summary.add([(kind, entity)], place)
        if query_rule := self.rows.words.call_rule(site):
            self._note([site.pick(query_rule.entity)], walked, as_text=query_rule.names_table)
        summary.commits |= site.matches(self.rows.words.commits)
        summary.add(self.queries.of_orm(site), site.place)
        self._add_cascades(self.queries.deleted(site), summary)
        summary.add_changes(self.queries.relinked(site), site.place)
        if site.name in self.inherited.names:
            for cls in self.inherited.classes_of(site.receiver):
                switch = self.inherited.switch(cls, site)
                self._note([switch], walked, as_text=True)
                if truth(switch) is not False:
                    summary.include(self.method(cls, site.name, site.place, inherited=site.is_of_super), None)

    def _add_cascades(self, deleted: Iterable[str], summary: EffectSummary) -> None:
        for dependent in self._cascades.deleted_with(deleted):
            summary.add([(EffectKind.WRITE, dependent.name)], dependent.place)

    def method(self, cls: Declared, name: str, place: Place, *, inherited: bool = False) -> EffectSummary:
        """Return what a class's method does: its own, or with `inherited` or for lack of one, the library's.

        `place` is what the library's part is cited at, as it has no lines in the repository.
        """
        summary = EffectSummary()
        own = None if inherited else cls.member(name)
        if own is not None and own.kind in CALLABLES:
            for function in own.functions(InstanceValue(cls, is_exact=True)):
                summary.include(self.function(function), Cited(own.id, place))
            return summary
        rule = self.inherited.rule(cls, name)
        if rule is None or (cls, name) in self._open:
            return summary
        self._open.append((cls, name))
        for path in patterns.each(rule.runs):
            *through, method = path.split(".")
            for holder in self.inherited.holders(cls, through):
                for each in _members_named(holder, method):
                    summary.include(self.method(holder, each, place), None)
        self._open.pop()
        for kind, paths in ((EffectKind.READ, rule.reads), (EffectKind.WRITE, rule.writes)):
            for member in self._members_with_rows(cls, paths):
                entities = [each.entity for each in self.rows.of(member)]
                summary.add(((kind, entity) for entity in entities), member.place)
                if rule.deletes and kind is EffectKind.WRITE:
                    self._add_cascades(entities, summary)
        return summary

    def _members_with_rows(self, cls: Declared, paths: patterns.Names) -> list[Expression]:
        """Return the values at the first of some member paths that leads to an entity."""
        for path in patterns.each(paths):
            if members := [each for each in self.inherited.members(cls, path) if self.rows.of(each)]:
                return members
        return []


def _written_in(call: CallSite, given: Iterable[Expression]) -> list[Expression]:
    """Return those of a parameter's sources that a call writes, and the lists that it spreads.

    The items of such a list are written elsewhere, so the list stands for them.
    """
    own = [argument for argument in given if argument.context == call.context]
    return own + [call.callee.part(term) for term in call.fact.arguments if type(term) is terms.SpreadTerm]


def _passes_functions(call: CallSite) -> bool:
    """Say whether a call is given a function, also as a value of a map."""
    given = [*call.arguments, *call.keywords.values()]
    given += [value for each in given for _, value in each.pairs]
    return any(each.functions for each in given)


def _members_named(cls: Declared, pattern: str) -> list[str]:
    """Return a plain name as it is, since a library may define it, and else the members that fit."""
    if "*" not in pattern:
        return [pattern]
    names = dict.fromkeys(member.name for owner in (cls, *cls.ancestors) for member in owner.members)
    return [name for name in names if patterns.matches([name], pattern)]
