"""Says what a call runs, and what it does if it leaves the repository.

This builds on the system model's walk, and adds what only a flow needs: stubs are no targets, and a
library's calls into its dependencies and into its users' code count as outcomes.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from mkdocs_repoplan.analysis.flows.model import StepOutcome
from mkdocs_repoplan.languages.kinds import CALLABLES, Kind
from mkdocs_repoplan.languages.lowering import terms
from mkdocs_repoplan.repo.model import Manifest
from mkdocs_repoplan.system.code import patterns
from mkdocs_repoplan.system.code.call_site import CallSite
from mkdocs_repoplan.system.code.codebase import SourceCode
from mkdocs_repoplan.system.code.declared import Declared
from mkdocs_repoplan.system.code.exits import raises_in
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.code.truth import is_function_type, truth
from mkdocs_repoplan.system.code.values import (
    ClassValue,
    CodeValue,
    FunctionValue,
    InstanceValue,
    ListValue,
    LiteralValue,
    OutsideValue,
)
from mkdocs_repoplan.system.effects.calls_out import call_out_rule, calls_out
from mkdocs_repoplan.system.effects.entry_points import new_walk
from mkdocs_repoplan.system.effects.statements import StatementFinder
from mkdocs_repoplan.system.findings import Findings
from mkdocs_repoplan.system.model import EffectKind, EntryKind, EntryPoint, Place, System
from mkdocs_repoplan.system.rules import Framework

_MAY_BE_FUNCTIONS = (terms.FunctionTerm, terms.NameTerm, terms.VariableTerm, terms.AttributeTerm)
_TEST_DOUBLE = re.compile(r"::(Mock|Fake|Dummy|Stub)[A-Z]|[a-z]Mock\.\w+$|(^|/)(mocks?|fakes)/")
_KEEPS_OR_INSPECTS = re.compile(
    r"(?i)is_?(instance|subclass|callable|array|string|\w*function)|callable|type|cast|(get|has|set)attr|signature"
    r"|repr|str|partial|wraps|update_wrapper|bind|append|extend|insert|push|unshift|put|set|setdefault|get|remove"
    r"|add|add_?\w*(listener|handler|callback|hook)|register\w*|on|once|subscribe"
    r"|definePropert(y|ies)|assign|freeze|seal|[gs]etPrototypeOf"
)
"""Outside functions that look at a function, or keep it for later, and do not call it."""
_APPENDS = ("append", "push", "add", "push_back")
_SENDS_BUILT_REQUEST = "net/http.{Client(),DefaultClient}.Do"
"""The rules count such a request where it is built, as its address is there. A client library ends here."""
_FUNCTION_TYPE = re.compile(r"(type )?\w+ func\(")
"""Go's `type Handler func(*Context)`."""
_YIELD = re.compile(r"\byield\b")
_SEPARATORS = re.compile(r"[-_./\\:@]+")


class CallTargets:
    """Answers for the call sites of one family of languages."""

    def __init__(
        self, code: SourceCode, frameworks: Sequence[Framework], system: System, family: str
    ) -> None:
        findings = Findings(entry_points=list(system.entry_points), entities=list(system.entities))
        self._walk = new_walk(code, family, frameworks, findings)
        self._statements = StatementFinder(self._walk.rows)
        frameworks = [each for each in frameworks if each.language == family]
        self._call_rules = [rule for each in frameworks for rule in each.calls_out]
        self._bus_calls = [bus.call for each in frameworks for bus in each.message_buses]
        self._dependencies = _dependencies_by_prefix(code.inventory.manifests)
        self._started: dict[Place, list[EntryPoint]] = defaultdict(list)
        for entry in system.entry_points:
            for caller in entry.callers if entry.kind in (EntryKind.JOB, EntryKind.EVENT) else ():
                self._started[caller.place].append(entry)

    def started_by(self, site: CallSite) -> Sequence[EntryPoint]:
        """Return the jobs that a call queues, and the subscribers of the event that it sends."""
        return self._started.get(site.place, ())

    def callees(self, site: CallSite) -> list[FunctionValue]:
        """Return the repository's functions that a call may run.

        Those of objects that the code is seen to make come first, and then a base before its overrides.
        """
        found: dict[object, FunctionValue] = {}
        if _calls_given_function(site):
            return []
        callees = self._walk.callees.callees(site) or _by_declared_type(site)
        for function in sorted(callees, key=lambda each: not is_made_here(each.this)):
            if not is_stub(function):
                found.setdefault(function.declared or (function.file, function.body), function)
        real = [
            each for each in found.values() if not (each.declared and _TEST_DOUBLE.search(each.declared.id))
        ]
        return real or list(found.values())

    def runs_all(self, site: CallSite) -> bool:
        """Say whether a call runs each of its callees, as a message bus does, and not just one."""
        return any(site.matches(each) for each in self._bus_calls)

    def callbacks(self, site: CallSite) -> list[FunctionValue]:
        """Return the functions among a call's arguments that it may run."""
        if _KEEPS_OR_INSPECTS.fullmatch(site.name) and not site.targets:
            return []
        given = (*site.fact.arguments, *site.fact.keywords.values())
        arguments = (site.callee.part(term) for term in given if isinstance(term, _MAY_BE_FUNCTIONS))
        return [each for argument in arguments for each in argument.functions[:1]]

    def applied(self, site: CallSite) -> list[FunctionValue]:
        """Return the `f` of JavaScript's `f.call(this, ...)` and `f.apply(this, ...)`."""
        is_applied = site.name in ("call", "apply") and site.file.unit.family == "javascript"
        return site.receiver.functions[:1] if is_applied else []

    def pipeline(self, site: CallSite) -> list[FunctionValue]:
        """Return the functions that `for step in steps: step()` runs in turn, if a literal lists them all."""
        origins = site.callee.origins if type(site.fact.callee) is terms.VariableTerm else []
        term = origins[0].term if len(origins) == 1 else None
        term = term.of if type(term) is terms.PartTerm else term
        if type(term) is not terms.LoopTerm:
            return []
        lists = [each for each in origins[0].part(term.of).values if type(each) is ListValue]
        items = lists[0].items if len(lists) == 1 else ()
        functions = [each.functions[0] for each in items if len(each.functions) == 1]
        return functions if len(functions) == len(items) and all(each.declared for each in functions) else []

    def queued_methods(self, site: CallSite, callee: FunctionValue) -> list[FunctionValue]:
        """Return the method in `self.add_action(self.method)`, by which an object plans its own work."""
        arguments = site.arguments if type(site.receiver.term) is terms.ThisTerm else []
        own = [each for each in arguments if type(each.holder.term) is terms.ThisTerm]
        methods = [function for each in own for function in each.functions[:1] if not is_stub(function)]
        is_kept = bool(methods) and any(each.name in _APPENDS for each in site.entered(callee))
        return methods if is_kept else []

    def yielded_to(self, site: CallSite, callee: FunctionValue) -> list[FunctionValue]:
        """Return the block of a Ruby call if the callee yields to it. A `yield` is no call site."""
        if site.file.unit.family != "ruby" or callee.body is None or not site.fact.arguments:
            return []
        block = site.fact.arguments[-1]
        if type(block) is not terms.FunctionTerm:
            return []
        yields = _YIELD.search(callee.file.source(callee.file.facts.bodies[callee.body].span))
        return list(site.callee.part(block).functions[:1]) if yields else []

    def effects(self, site: CallSite) -> list[StepOutcome]:
        """Return what the rules say of a call that the repository does not implement."""
        effects = [*self._walk.queries.of_orm(site), *self._walk.queries.of_method_references(site)]
        if rule := call_out_rule(site, self._call_rules):
            effects += calls_out(site, rule)
        if self._statements.may_run(site):
            effects += self._statements.effects(site)
        found = [StepOutcome(kind, target) for kind, target in dict.fromkeys(effects)]
        if not found and site.matches(self._walk.rows.words.commits):
            found.append(StepOutcome(EffectKind.COMMIT))
        return found

    def delegation(self, site: CallSite) -> list[StepOutcome]:
        """Return the declared dependency that a call goes into, or that it runs the user's code or sends."""
        if any(each.matches(_SENDS_BUILT_REQUEST) for each in site.callee.outside):
            return [StepOutcome(EffectKind.HTTP)]
        if _calls_given_function(site) or any(map(_is_abstract, site.targets)):
            return [StepOutcome(EffectKind.USER_CODE)]
        # What a dependency's object hands out, such as an item that it stores, may be anyone's.
        for callee in (each for each in site.callee.outside if each.name.count("()") <= 1):
            words = _words(callee.name.partition("(")[0])
            for length in range(len(words), 0, -1):
                if package := self._dependencies.get("".join(words[:length])):
                    return [StepOutcome(EffectKind.DEPENDENCY, package)]
        return []

    # Methods that a class has from a library's base, such as a generic view.

    def inheriting(self, site: CallSite) -> list[Declared]:
        """Return the classes for which a call runs a method of their library base that the rules know."""
        inherited = self._walk.inherited
        classes = inherited.classes_of(site.receiver) if site.name in inherited.names else []
        return [cls for cls in classes if truth(inherited.switch(cls, site)) is not False]

    def serving(self, cls: Declared, http_method: str) -> list[str]:
        """Return the names of the inherited methods that answer an HTTP method."""
        return self._walk.inherited.serving(cls, http_method)

    def run_by_base(
        self, cls: Declared, name: str, running: tuple[tuple[Declared, str], ...] = ()
    ) -> Iterator[FunctionValue | StepOutcome]:
        """Yield in their order the own methods that a library's method runs, and its own effects."""
        inherited = self._walk.inherited
        rule = inherited.rule(cls, name)
        if rule is None or (cls, name) in running:
            return
        for path in patterns.each(rule.runs):
            *through, method = path.split(".")
            for holder in inherited.holders(cls, through):
                own = holder.member(method)
                if own and own.kind in CALLABLES:
                    yield from own.functions(InstanceValue(holder, is_exact=True))[-1:]
                else:
                    yield from self.run_by_base(holder, method, (*running, (cls, name)))
        for kind, paths in ((EffectKind.READ, rule.reads), (EffectKind.WRITE, rule.writes)):
            members = (member for path in patterns.each(paths) for member in inherited.members(cls, path))
            for rows in next(filter(None, map(self._walk.rows.of, members)), ()):
                yield StepOutcome(kind, rows.entity)


def is_stub(function: FunctionValue) -> bool:
    """True for a function that is there to be overridden: it is empty, or does nothing but raise."""
    if function.body is None:
        return True
    file, body = function.file, function.file.facts.bodies[function.body]
    if any(each.fact.branch == body.around.branch for each in raises_in(function)[:1]):
        return len(body.exits) == 1 and "implemented" in file.source(body.exits[0].span).lower()
    index = function.body
    return not (file.sites_of_body.get(index) or file.assignments_of_body.get(index) or body.results)


def _calls_given_function(site: CallSite) -> bool:
    """Say whether a call runs a function that was passed in or stored, and that nothing here defines."""
    callee = site.callee
    if any(
        is_function_type(each) or _is_named_function_type(each) for each in callee.values
    ):  # Of `Command | Callable`, a call means the latter.
        is_known = any(map(_is_own_callable, callee.values))
    else:
        is_known = not all(map(_says_nothing, callee.values))
    if is_known or site.kind is not terms.SiteKind.CALL:
        return False
    return any(map(_is_handed_in, callee.origins)) or _is_handed_in(callee)


def _is_named_function_type(value: CodeValue) -> bool:
    return type(value) is InstanceValue and bool(_FUNCTION_TYPE.match(value.declared.symbol.signature))


def is_made_here(value: CodeValue | None) -> bool:
    """True for an object that the code is seen to create."""
    return type(value) is InstanceValue and value.call is not None


def _is_own_callable(value: CodeValue) -> bool:
    return isinstance(value, FunctionValue | ClassValue) or is_made_here(value)


def _says_nothing(value: CodeValue) -> bool:
    """True for null, and for any item of an outside collection."""
    return value == LiteralValue(None) or (type(value) is OutsideValue and value.name.endswith("[]"))


def _is_abstract(function: FunctionValue) -> bool:
    """Say whether a function is a method that a subclass must implement."""
    method = function.declared
    if method is None or method.kind is not Kind.METHOD or method.is_constructor or method.overrides:
        return False
    return is_stub(function) and (function.body is None or bool(raises_in(function)))


def _by_declared_type(site: CallSite) -> list[FunctionValue]:
    """Return the method that the resolver finds on an outside call's result, by a cast or a type comment."""
    if type(site.fact.callee) is not terms.AttributeTerm or not site.callee.outside:
        return []
    named = site.file.code.evaluator.resolved(site.file, site.fact.callee)
    return [function for each in named if each.kind is Kind.METHOD for function in each.functions()]


def _is_handed_in(expression: Expression) -> bool:
    """True for a parameter, a field, or an item of a collection, also if a call wraps it: `sync(view)`."""
    term = expression.term
    if site := expression.site:
        given = [origin for each in site.arguments[:1] for origin in each.origins if site.targets]
        return site.kind is terms.SiteKind.ITEM or any(map(_is_handed_in, given))
    if type(term) is terms.AttributeTerm:
        fields = (each for each in expression.named if each.kind is Kind.FIELD)
        return any(each.parent and each.parent.kind is not Kind.ENUM for each in fields)
    return isinstance(term, terms.ParameterTerm | terms.LoopTerm)


def _dependencies_by_prefix(manifests: Sequence[Manifest]) -> dict[str, str]:
    """Return the declared packages by the letters with which the names of their contents begin."""
    found = {}
    for manifest in manifests:
        for dependency in manifest.dependencies:
            name = dependency.name.partition("[")[0]
            found["".join(_words(name))] = name
            if manifest.ecosystem == "composer":  # `nikic/fast-route` holds the namespace `FastRoute`.
                found.setdefault("".join(_words(name.rpartition("/")[2])), name)
            elif manifest.ecosystem in ("maven", "gradle"):
                found.setdefault("".join(_words(name.partition(":")[0])), name.partition(":")[0])
    return found


def _words(name: str) -> list[str]:
    return _SEPARATORS.split(name.lower())
