"""Reads one function: in which order its calls run, under which conditions, and what it raises."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from functools import cached_property

from mkdocs_repoplan.analysis.flows.model import ConditionKind, RaisedError, StepCondition
from mkdocs_repoplan.languages.lowering import terms
from mkdocs_repoplan.languages.lowering.terms import ExitFact, ExitKind, RegionKind, SiteKind, Span
from mkdocs_repoplan.system.code import contexts
from mkdocs_repoplan.system.code.call_site import CallSite
from mkdocs_repoplan.system.code.exits import contains
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.code.truth import is_case, truth
from mkdocs_repoplan.system.code.values import FunctionValue
from mkdocs_repoplan.system.effects.request_methods import is_taken_for
from mkdocs_repoplan.system.model import Place

UNUSED_RESULT = 3
_ENDLESS = re.compile(r"(?i)loop|for(\s*\([\s;]*\))?|while\s*\(?\s*(true|1)\s*\)?")
_CAPITALIZES_FUNCTIONS = ("go", "csharp")
"""The families in which a call such as `fmt.Errorf()` looks like that of a class, and never is."""
_REGION_CONDITIONS = {
    RegionKind.LOOP: ConditionKind.LOOP,
    RegionKind.HANDLER: ConditionKind.HANDLER,
    RegionKind.AFTER_AND: ConditionKind.IF,
    RegionKind.AFTER_OR: ConditionKind.UNLESS,
}


class ControlFlow:
    """A function that has a body, as it runs for one call, and for a request's HTTP method if given."""

    def __init__(
        self, function: FunctionValue, call: CallSite | None, http_method: str | None = None
    ) -> None:
        assert function.body is not None
        self._file, self._index = function.file, function.body
        self._body = function.file.facts.bodies[function.body]
        self._context = contexts.entering(function, call)
        self._http_method = http_method
        self._decided: dict[int, bool | None] = {}
        self._exit_conditions: dict[ExitFact, list[StepCondition] | None] = {}

    def sites(self) -> list[CallSite]:
        """Return its calls in the order in which they run. One that only makes an error is left out."""
        raised = [each.span for each in self._body.exits if each.kind is ExitKind.RAISE]
        indexes = self._file.sites_of_body.get(self._index, ())
        sites = [CallSite(self._file, index, self._context) for index in indexes]
        if self._file.unit.family == "rust":
            raised += [site.fact.span for site in sites if site.name == "Err"]
        found = []
        for site in sites:
            if site.kind is not SiteKind.ITEM and not any(contains(each, site.fact.span) for each in raised):
                found.append(site)
        return sorted(found, key=self._turn)

    def _turn(self, site: CallSite) -> tuple[bool, tuple[int, int], tuple[int, int]]:
        """A call runs when its arguments have, and after a test that is written behind it: `f() if x()`."""
        span = site.fact.span
        regions = [each for each in self._body.regions if contains(each.span, span)]
        tests = (self._file.facts.branches[each].test for each in self._branches(site.fact.around.branch))
        before = [span, *(each.head for each in regions), *(test.span for test in tests if test)]
        is_deferred = any(each.kind is RegionKind.DEFERRED for each in regions)
        last = max(each[2:] for each in before)
        return is_deferred, last, span[2:] if last == span[2:] else (last[0] + span[2] + 1, span[3])

    def conditions(self, span: Span, branch: int | None) -> list[StepCondition] | None:
        """Return the conditions of the code in a span, from the outside in, or None if it cannot run."""
        own = self._enclosing(span, branch)
        if own is None:
            return None
        earlier, left_on = [], set[str]()
        for exit in self._body.exits:
            theirs = self._around_exit(exit) if self._comes_before(exit, span, branch) else None
            if theirs is None:
                continue
            further = [each for each in theirs if each not in own]
            if not further and exit.kind is not ExitKind.JUMP and self._is_settled(exit, branch):
                return None
            # Of `if a: return` and `elif b: return`, the second needs no `not a`.
            further = [c for c in further if c.kind is not ConditionKind.UNLESS or c.text not in left_on]
            if len(further) == 1 and further[0].kind is ConditionKind.IF:
                left_on.add(further[0].text)
            is_retry = exit.kind is ExitKind.JUMP and any(c.kind is ConditionKind.HANDLER for c in further)
            if further and exit.kind is not ExitKind.RAISE and not is_retry:
                earlier.append(self._early_exit(exit, further))
        return earlier + own

    def _around_exit(self, exit: ExitFact) -> list[StepCondition] | None:
        if exit not in self._exit_conditions:
            self._exit_conditions[exit] = self._enclosing(exit.span, exit.branch)
        return self._exit_conditions[exit]

    def _comes_before(self, exit: ExitFact, span: Span, branch: int | None) -> bool:
        """Say whether an exit may keep some code from running."""
        if exit.span[2:] > span[:2]:
            return False
        if exit.kind is ExitKind.JUMP:
            loops = [r.span for r in self._body.regions if r.kind is RegionKind.LOOP]
            around = [each for each in loops if contains(each, exit.span)]
            if not around or not contains(max(around), span):
                return False
        # One in another arm of the same `if` or `switch` is not on the way.
        branches, ours = self._file.facts.branches, list(self._branches(branch))
        tests = {test.span for each in ours if (test := branches[each].test)}
        theirs = (branches[each].test for each in self._branches(exit.branch) if each not in ours)
        return not any(test and test.span in tests for test in theirs)

    def _is_settled(self, exit: ExitFact, branch: int | None) -> bool:
        """Say whether the caller's arguments make an exit certain."""
        theirs = set(self._branches(exit.branch)) - set(self._branches(branch))
        return bool(theirs) and all(self._is_taken(each) for each in theirs)

    def _early_exit(self, exit: ExitFact, conditions: list[StepCondition]) -> StepCondition:
        tests = [each for each in conditions if each.kind in (ConditionKind.IF, ConditionKind.UNLESS)]
        parts = [_negated(each.text) if each.kind is ConditionKind.UNLESS else each.text for each in tests]
        if len(parts) > 1:
            parts = [f"({each})" if " or " in each or "||" in each else each for each in parts]
        handlers = [each.text for each in conditions if each.kind is ConditionKind.HANDLER]
        text = ": ".join(filter(None, [*handlers, " and ".join(parts)])) or conditions[-1].text
        kind = ConditionKind.UNLESS if exit.kind is ExitKind.JUMP else ConditionKind.EARLY_RETURN
        place = min(conditions[0].place, self._file.place(exit.span)).through(self._file.place(exit.span))
        return StepCondition(kind, text, place)

    def _enclosing(self, span: Span, branch: int | None) -> list[StepCondition] | None:
        """Return the branches, loops and handlers around a span, or None if one of them cannot be entered."""
        found: list[tuple[Span, StepCondition]] = []
        regions = [each for each in self._body.regions if contains(each.span, span)]
        for region in regions:
            is_true = truth(self._expression(region.test)) if region.test else None
            if is_true is not None and is_true != (region.kind is RegionKind.AFTER_AND):
                return None
            if is_true is None and (kind := _REGION_CONDITIONS.get(region.kind)):
                found.append((region.head, self._condition(kind, region.head)))
        handlers = sum(each.kind is RegionKind.HANDLER for each in regions)
        for index in self._branches(branch):
            fact, is_taken = self._file.facts.branches[index], self._is_taken(index)
            if is_taken is False:
                return None
            if fact.test is None and handlers:
                handlers -= 1
            elif fact.test is None:
                found.append((span, StepCondition(ConditionKind.OTHER_CASE, "", self._file.place(span))))
            elif fact.label is not None:
                subject, label = (_bare(self._file.source(each.span)) for each in (fact.test, fact.label))
                text = f"{subject} in ({label})" if "," in label else f"{subject} == {label}"
                place = self._file.place(fact.test.span).through(self._file.place(fact.label.span))
                found.append((fact.label.span, StepCondition(ConditionKind.IF, text, place)))
            elif is_taken is None:
                kind = ConditionKind.IF if fact.holds else ConditionKind.UNLESS
                found.append((fact.test.span, self._condition(kind, fact.test.span)))
        return [condition for _, condition in sorted(found, key=lambda each: each[0])]

    def _branches(self, branch: int | None) -> Iterator[int]:
        """Yield a branch and those around it, as far as they lie in this function."""
        while branch is not None and branch != self._body.around.branch:
            yield branch
            branch = self._file.facts.branches[branch].outer

    def _is_taken(self, branch: int) -> bool | None:
        if branch not in self._decided:
            fact = self._file.facts.branches[branch]
            test = self._expression(fact.test)
            holds = is_case(test, self._expression(fact.label)) if fact.label else truth(test)
            self._decided[branch] = None if holds is None else holds == fact.holds
            if holds is None and self._http_method:
                self._decided[branch] = is_taken_for(self._http_method, fact, self._file)
        return self._decided[branch]

    def _condition(self, kind: ConditionKind, span: Span) -> StepCondition:
        text = self._file.source(span)
        if kind is ConditionKind.HANDLER:
            text = text.partition(" #")[0]  # Its head takes in a comment on the first statement.
        text = _bare(text.rstrip(":{ "))
        if kind is ConditionKind.LOOP and _ENDLESS.fullmatch(text):
            kind = ConditionKind.ENDLESS_LOOP
        return StepCondition(kind, text, self._file.place(span))

    def _expression(self, term: terms.Term | None) -> Expression:
        return Expression(self._file, term, self._context)

    def raises(self) -> list[RaisedError]:
        """Return the errors that its own code may raise for this call, where the code names their class."""
        found = []
        for exit in self._body.exits:
            if exit.kind is ExitKind.RAISE and (name := _error_name(self._expression(exit.value))):
                conditions = self.conditions(exit.span, exit.branch)
                if conditions is not None:
                    found.append(RaisedError(name, self._file.place(exit.span), tuple(conditions)))
        return found

    def returns(self) -> Iterator[tuple[Place, list[StepCondition]]]:
        """Yield each `return` that one `if` decides: the lines from the test to it, and its conditions."""
        for exit in self._body.exits:
            around = self._around_exit(exit) if exit.kind is ExitKind.RETURN else None
            if around and len(around) == 1 and around[0].kind in (ConditionKind.IF, ConditionKind.UNLESS):
                place = self._file.place(exit.span)
                if conditions := self.conditions(exit.span, exit.branch):
                    yield min(around[0].place, place).through(place), conditions

    def detour(self, site: CallSite) -> int:
        """Return 0 for a call whose result it returns, 1 for one that goes into such a call, or else more."""
        return self._detours.get(site.index, UNUSED_RESULT)

    @cached_property
    def _detours(self) -> dict[int, int]:
        facts, found = self._file.facts, dict[int, int]()
        assignments: set[int] = set()
        pending: deque[tuple[terms.Term | None, int]] = deque((each, 0) for each in self._body.results)
        while pending:
            term, detour = pending.popleft()
            parts: Iterable[terms.Term | None] = ()
            match term:
                case terms.ResultTerm() if term.site not in found:
                    found[term.site], site = detour, facts.sites[term.site]
                    pending += [(each, 1) for each in (site.callee, *site.arguments, *site.keywords.values())]
                case terms.VariableTerm():
                    parts = [facts.assignments[i].value for i in term.assignments if i not in assignments]
                    assignments.update(term.assignments)
                case terms.AttributeTerm() | terms.PartTerm() | terms.SpreadTerm():
                    parts = [term.of]
                case terms.ChoiceTerm():
                    parts = term.options
                case terms.ListTerm():
                    parts = term.items
            pending.extendleft((each, detour) for each in parts)
        return found


def _error_name(error: Expression) -> str:
    for origin in error.origins[:1] if type(error.term) is terms.VariableTerm else [error]:
        site = origin.site
        if site and site.kind is SiteKind.CALL and site.file.unit.family in _CAPITALIZES_FUNCTIONS:
            continue
        name = site.receiver.last_name if site and site.name == "new" else origin.last_name
        if name[:1].isupper():
            return name
    return ""


def _bare(text: str) -> str:
    """Remove the brackets around a whole test."""
    depth = 0
    for position, character in enumerate(text):
        depth += (character == "(") - (character == ")")
        if not depth:
            return text[1:-1].strip() if position == len(text) - 1 and text[0] == "(" else text
    return text


def _negated(text: str) -> str:
    return f"not ({text})" if " " in text else f"not {text}"
