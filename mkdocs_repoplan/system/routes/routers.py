"""Works out which routers an expression may be.

A router is the call that made it, in the context in which that call ran. So a factory that is called twice
makes two routers, while a route that the factory itself adds belongs to both.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from mkdocs_repoplan.languages.lowering import terms
from mkdocs_repoplan.system.code import contexts, patterns
from mkdocs_repoplan.system.code.call_site import CallSite
from mkdocs_repoplan.system.code.codebase import SourceCode
from mkdocs_repoplan.system.code.declared import Declared
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.code.files import CodeFile
from mkdocs_repoplan.system.code.values import (
    ClassValue,
    CodeValue,
    FunctionValue,
    InstanceValue,
    OutsideValue,
)
from mkdocs_repoplan.system.model import Guard, Place
from mkdocs_repoplan.system.routes.handlers import guard_of, handler_of, results_of
from mkdocs_repoplan.system.routes.rules import RouterRule

if TYPE_CHECKING:
    from mkdocs_repoplan.system.rules import Framework

_MAX_NESTING = 400
"""Of the steps from an expression to a router. A chain of calls takes one for each link."""
_MAX_CALLS = 8
"""Of the repository's own functions that are entered on the way."""
_SERVING_MEMBERS = ("ServeHTTP", "fetch", "router")
"""The members of a router that stand for the whole of it."""


class Router(Struct, frozen=True, cache_hash=True):
    """Something that holds routes."""

    framework: str
    rule: RouterRule
    origin: CallSite | Place
    """The call that made it or, if only its type is known, where that is stated."""
    holder: Declared | None = None
    """The class in whose field it was found. Subclasses each have their own router in an inherited field."""
    wrappers: tuple[Guard, ...] = ()
    """The calls that it was handed through, from the outside in."""

    @property
    def site(self) -> CallSite | None:
        return self.origin if isinstance(self.origin, CallSite) else None

    @property
    def key(self) -> CallSite | Place:
        """What all routers have in common that the same lines make."""
        return self.site.written if self.site else self.origin

    def may_be(self, other: Router) -> bool:
        """Say whether two routers with one `key` agree in all that is known of both."""
        if (ours := self.holder) and (theirs := other.holder):
            is_sibling = ours is not theirs and ours not in theirs.ancestors and theirs not in ours.ancestors
            if is_sibling and set(ours.ancestors) & set(theirs.ancestors):
                return False
        if self.site is None or other.site is None:
            return True
        callers = zip(self.site.callers, other.site.callers, strict=False)
        items = _loop_items(other.site)
        return all(a.written == b.written for a, b in callers) and all(
            items.get(variable, item) is item for variable, item in _loop_items(self.site).items()
        )


def _loop_items(site: CallSite) -> dict[object, terms.Term | None]:
    """Return the item that each loop around a site, or around its callers, is at."""
    bindings = (each for call in (site, *site.callers) for each in contexts.bindings(call.context))
    return {each.variable: each.item.term for each in bindings if type(each) is contexts.ItemBinding}


class RouterFinder:
    """Finds the routers of all frameworks of one language, since one may be mounted on another."""

    def __init__(self, code: SourceCode, frameworks: Sequence[Framework]) -> None:
        self.code, self.language = code, frameworks[0].language
        self.frameworks = {each.name: each for each in frameworks}
        self._rules = [(each.name, rule) for each in frameworks for rule in each.routers]
        self._known: dict[tuple[Expression, bool], list[Router]] = {}
        self._nesting = self._calls = 0

    def routers(self, expression: Expression, *, wrapped: bool = False) -> list[Router]:
        """Return the routers that an expression may be. With `wrapped`, also those that it wraps."""
        key = (expression, wrapped)
        if key not in self._known and expression and self._nesting < _MAX_NESTING:
            self._known[key] = []
            self._nesting += 1
            self._known[key] = list(dict.fromkeys(self._find(expression, wrapped)))
            self._nesting -= 1
        return self._known.get(key, [])

    def subjects(self, site: CallSite) -> list[Router]:
        """Return the routers that a call acts on: the one that it makes, or else its receiver."""
        if made := self._new(site):
            return made
        receivers = self.routers(site.receiver)
        if not receivers and not site.receiver:
            receivers = self._typed(site.callee, [each.of for each in site.callee.outside])
        return list(dict.fromkeys(self._group(site, each) or each for each in receivers))

    def _find(self, expression: Expression, wrapped: bool) -> list[Router]:
        term = expression.term
        if site := expression.site:
            found = self._result(site, wrapped)
        else:
            sources = self.code.evaluator.sources(expression) or self._field_values(expression)
            found = [router for each in sources for router in self.routers(each, wrapped=wrapped)]
        if type(term) is terms.AttributeTerm:
            holder = expression.part(term.of)
            if not found and term.name in _SERVING_MEMBERS and self.routers(holder, wrapped=wrapped):
                return self.routers(holder, wrapped=wrapped)
            if found and len(classes := holder.classes) == 1:
                found = [each if each.holder else replace(each, holder=classes[0]) for each in found]
        elif type(term) is terms.ParameterTerm and not found:
            found = self._handed(expression, term)
        elif (
            type(term) is terms.PartTerm
            and not found
            and term.position == 0
            and expression.part(term.of).site
        ):
            found = self.routers(expression.part(term.of), wrapped=wrapped)
        return found or self._by_values(expression, wrapped)

    # Calls.

    def _result(self, site: CallSite, wrapped: bool) -> list[Router]:
        """Return the routers that a call gives. A router's methods are taken to return it, for chaining."""
        if found := self._new(site):
            return found
        if targets := site.targets:
            found = self._returned(site, targets, wrapped)
        elif site.receiver and site.kind is not terms.SiteKind.ITEM:
            found = [each for each in self.subjects(site) if not self._is_look_up(site, each)]
        if found or not wrapped:
            return found
        guards = () if site.matches("net/http.Handler{,Func}") else (guard_of(site.result),)
        arguments = (*site.arguments, *site.keywords.values())
        inner = [router for argument in arguments for router in self.routers(argument, wrapped=True)]
        return [replace(each, wrappers=(*guards, *each.wrappers)) for each in inner]

    def _returned(self, site: CallSite, targets: list[FunctionValue], wrapped: bool) -> list[Router]:
        if self._calls >= _MAX_CALLS or site.written in (each.written for each in site.callers):
            return []
        self._calls += 1
        results = []
        for result in (each for target in targets for each in results_of(target, site)):
            # Of Go's `return router, nil`, the first stands for the call.
            results += (
                result.items[:1]
                if type(result.term) is terms.ListTerm and self.language == "go"
                else [result]
            )
        found = [router for result in results for router in self.routers(result, wrapped=wrapped)]
        self._calls -= 1
        return found

    def _is_look_up(self, site: CallSite, router: Router) -> bool:
        """True for Express' `app.get("name")`, which reads a setting."""
        return site.name == "get" and len(site.fact.arguments) == 1 and bool(site.argument(0).texts)

    def _new(self, site: CallSite) -> list[Router]:
        if site.kind is terms.SiteKind.ITEM:
            return []
        callee = site.callee
        subclasses = [each.declared for each in callee.values if type(each) is ClassValue]
        for framework, rule in self._rules:
            if callee.matches(rule.new) or any(each.extends(rule.new) for each in subclasses):
                embedded = [each for value in site.keywords.values() for each in self._embedded(site, value)]
                return embedded or [Router(framework, rule, site)]
        return []

    def _embedded(self, site: CallSite, field: Expression) -> list[Router]:
        """Return the router that a Go struct embeds, which is one of the fields of its literal."""
        return self.routers(field) if self.language == "go" and site.callee.classes else []

    def _group(self, site: CallSite, parent: Router, *, in_callback: bool = False) -> Router | None:
        """Return the group that a call makes below a router. What stands for a single route has none."""
        framework = self.frameworks[parent.framework]
        name = parent.site.name if parent.site and parent.rule.group else ""
        if any(patterns.matches([name], each.call) for each in framework.routes):
            return None
        for rule in framework.routers:
            if bool(rule.callback) == in_callback and patterns.matches([site.name], rule.group):
                return Router(framework.name, rule, site)
        return None

    # Callbacks.

    def _handed(self, parameter: Expression, term: terms.ParameterTerm) -> list[Router]:
        """Return the groups that the framework hands to the function of which this is a parameter."""
        if term.position != 0:
            return []
        file, around = parameter.file, parameter.file.facts.bodies[term.body].around.site
        found = []
        for written in self._callbacks.get((file, term.body), ()):
            is_inline = written.file is file and written.index == around
            taker = CallSite(file, written.index, parameter.context) if is_inline else written
            for site in taker.contexts(lambda each: [each.receiver]):
                groups = (self._group(site, each, in_callback=True) for each in self.routers(site.receiver))
                found += filter(None, groups)
        return found

    @cached_property
    def _callbacks(self) -> dict[tuple[CodeFile, int | None], list[CallSite]]:
        """For each function, the calls that may hand it a group."""
        found = defaultdict(list)
        for _, rule in self._rules:
            for site in self.code.sites_named(
                self.language, patterns.expanded(rule.group) if rule.callback else ()
            ):
                for each in site.contexts(lambda each, rule=rule: [each.pick(rule.callback)]):  # type: ignore[misc]
                    if function := handler_of(each.pick(rule.callback)).function:
                        found[function.file, function.body].append(each)
        return found

    # Where the code does not lead to a call.

    def _field_values(self, expression: Expression) -> list[Expression]:
        """Return what a field is given by its struct's literals, and by assignments in other files."""
        found = []
        for field in expression.named:
            if (cls := field.parent) and type(expression.term) is terms.AttributeTerm:
                found += filter(None, (site.keyword(field.name) for site in self.code.calls_of(cls)))
            for file in self.code.files_of(self.language):
                facts = (file.facts.assignments[index] for index in file.assignments_to.get(field.name, ()))
                found += [
                    Expression(file, fact.value)
                    for fact in facts
                    if fact.value and field in self.code.evaluator.resolved(file, fact.target)
                ]
        return found

    def _by_values(self, expression: Expression, wrapped: bool) -> list[Router]:
        if made := [
            router
            for call in expression.made_by
            if call != expression.site
            for router in self._made(call, expression)
        ]:
            return made
        # A function under `#[get("/")]` is mounted by its name.
        decorators = [
            site for each in expression.functions if each.declared for site in each.declared.decorators
        ]
        made = [router for site in decorators for router in self._new(site)]
        return made or self._typed(expression, expression.values)

    def _made(self, call: CallSite, expression: Expression) -> list[Router]:
        """Return the routers that a call gives, unless the expression is a parameter of its callback."""
        is_result = set(call.result.values) & set(expression.values)
        return self._result(call, wrapped=False) if is_result else []

    def _typed(self, expression: Expression, values: Sequence[CodeValue | None]) -> list[Router]:
        """Return the routers of which only the class is known."""
        return list(self._each_typed(expression, values))

    def _each_typed(self, expression: Expression, values: Sequence[CodeValue | None]) -> Iterator[Router]:
        for value in values:
            for framework, rule in self._rules:
                if type(value) is InstanceValue and value.declared.extends(rule.new):
                    classes = (value.declared, *value.declared.subclasses)
                    calls = (
                        [value.call]
                        if value.call
                        else [c for each in classes for c in self.code.calls_of(each)]
                    )
                    made = [router for call in calls for router in self._new(call)]
                    yield from made or [Router(framework, rule, value.declared.place)]
                elif type(value) is OutsideValue and value.matches(_instances(rule.new)):
                    yield Router(framework, rule, expression.place)


def _instances(classes: patterns.Names) -> patterns.Names:
    return tuple(f"{each}()" for each in patterns.each(classes))
