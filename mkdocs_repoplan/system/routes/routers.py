"""Works out which routers an expression may be.

A router is the call that made it, in the context in which that call ran. So a factory that is called twice
makes two routers, while a route that the factory itself adds belongs to both.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from typing import TYPE_CHECKING, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from mkdocs_repoplan.languages.kinds import CALLABLES, CLASSES
from mkdocs_repoplan.languages.lowering import terms
from mkdocs_repoplan.system.code import contexts, patterns
from mkdocs_repoplan.system.code.call_site import CallSite
from mkdocs_repoplan.system.code.codebase import SourceCode
from mkdocs_repoplan.system.code.declared import Declared
from mkdocs_repoplan.system.code.expression import Expression, results_of
from mkdocs_repoplan.system.code.files import CodeFile
from mkdocs_repoplan.system.code.values import (
    ClassValue,
    CodeValue,
    InstanceValue,
    OutsideValue,
)
from mkdocs_repoplan.system.model import Guard, Place
from mkdocs_repoplan.system.routes.arguments import receiver_of
from mkdocs_repoplan.system.routes.handlers import guard_of, handler_of
from mkdocs_repoplan.system.routes.rules import RouterRule

if TYPE_CHECKING:
    from mkdocs_repoplan.system.rules import Framework

_MAX_NESTING = 400
"""Of the steps from an expression to a router. A chain of calls takes one for each link."""
_MAX_CALLS = 8
"""Of the repository's own functions that are entered on the way."""
_SERVING_MEMBERS = ("ServeHTTP", "fetch", "router")
"""The members of a router that stand for the whole of it."""


RouterKey: TypeAlias = CallSite | Place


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
    def place(self) -> Place:
        return self.origin.place if isinstance(self.origin, CallSite) else self.origin

    @property
    def key(self) -> RouterKey:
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
        self._makers = tuple(name for _, rule in self._rules for name in patterns.each(rule.new))
        self._given = cache(self._find_given)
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

    def receivers(self, site: CallSite) -> list[Router]:
        """Return the routers on which a method is called, also where `this.` is left out."""
        if receiver := receiver_of(site):
            return self.routers(receiver)
        return self._by_type(site.callee, [each.of for each in site.callee.outside])

    def subjects(self, site: CallSite) -> list[Router]:
        """Return the routers that a call acts on: the one that it makes, or else its receiver."""
        found = self._new(site) or [self._group(site, each) or each for each in self.receivers(site)]
        return list(dict.fromkeys(found))

    def _find(self, expression: Expression, wrapped: bool) -> list[Router]:
        term = expression.term
        if site := expression.site:
            found = self._result(site, wrapped)
        else:
            sources = self.code.evaluator.sources(expression) or self._given_elsewhere(expression)
            found = self._all(sources, wrapped)
        if type(term) is terms.AttributeTerm:
            found = self._member(expression.part(term.of), term.name, found, wrapped)
        elif type(term) is terms.ParameterTerm and not found:
            found = self._handed(expression, term)
        elif type(term) is terms.PartTerm and term.position == 0 and type(term.of) is terms.ResultTerm:
            found = found or self.routers(expression.part(term.of), wrapped=wrapped)
        return found or self._by_values(expression, wrapped)

    def _all(self, expressions: Iterable[Expression], wrapped: bool) -> list[Router]:
        return [router for each in expressions for router in self.routers(each, wrapped=wrapped)]

    def _member(self, holder: Expression, name: str, held: list[Router], wrapped: bool) -> list[Router]:
        """Return what `holder.name` is, given the routers that a field of this name holds."""
        if not held:
            return self.routers(holder, wrapped=wrapped) if name in _SERVING_MEMBERS else []
        classes = holder.classes
        return (
            [replace(each, holder=each.holder or classes[0]) for each in held] if len(classes) == 1 else held
        )

    # Calls.

    def _result(self, site: CallSite, wrapped: bool) -> list[Router]:
        """Return the routers that a call gives. A router's methods are taken to return it, for chaining."""
        found = self._new(site)
        if not found and site.targets:
            found = self._returned(site, wrapped)
        elif not found and site.receiver and not _is_look_up(site):
            found = self.subjects(site)
        if found or not wrapped:
            return found
        is_conversion = site.matches("net/http.Handler{,Func}") or bool(site.callee.classes)
        guards = () if is_conversion else (guard_of(site.result),)
        inner = self._all((*site.arguments, *site.keywords.values()), wrapped=True)
        return [replace(each, wrappers=(*guards, *each.wrappers)) for each in inner]

    def _returned(self, site: CallSite, wrapped: bool) -> list[Router]:
        if self._calls >= _MAX_CALLS or site.written in (each.written for each in site.callers):
            return []
        results = [each for target in site.targets for each in results_of(target, site)]
        if self.language == "go":  # Of `return router, nil`, the first stands for the call.
            results = [item for each in results for item in each.items[:1]]
        self._calls += 1
        found = self._all(results, wrapped)
        self._calls -= 1
        return found

    def _new(self, site: CallSite) -> list[Router]:
        """Return the router that a call of the framework's class, or of a subclass, makes."""
        if site.kind is terms.SiteKind.ITEM:
            return []
        values = site.callee.values
        classes = [each for each in values if type(each) is OutsideValue]
        bases = [base for each in values if type(each) is ClassValue for base in each.declared.outside_bases]
        if not any(each.matches(self._makers) for each in (*classes, *bases)):
            return []
        if bases and self.language == "go":  # The router that a struct embeds is a field of its literal.
            embedded = self._all((*site.arguments, *site.keywords.values()), wrapped=False)
            if embedded:
                return embedded
        fitting = (
            each for each in self._rules if any(cls.matches(each[1].new) for cls in (*classes, *bases))
        )
        return [Router(*next(fitting), site)]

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
        file, around = parameter.file, parameter.file.facts.bodies[term.body].around.site
        found: list[Router] = []
        for taker in self._callbacks.get((file, term.body), ()) if term.position == 0 else ():
            is_inline = taker.file is file and taker.index == around
            here = CallSite(file, taker.index, parameter.context) if is_inline else taker
            for site in here.contexts(lambda each: [each.receiver]):
                found += filter(
                    None, (self._group(site, each, in_callback=True) for each in self.receivers(site))
                )
        return found

    @cached_property
    def _callbacks(self) -> dict[tuple[CodeFile, int | None], list[CallSite]]:
        """For each function, the calls that may hand it a group."""
        found = defaultdict(list)
        for _, rule in self._rules:
            for site in self._callback_takers(rule) if rule.callback else ():
                if function := handler_of(site.pick(rule.callback)).function:
                    found[function.file, function.body].append(site)
        return found

    def _callback_takers(self, rule: RouterRule) -> list[CallSite]:
        sites = self.code.sites_named(self.language, patterns.expanded(rule.group))
        return [each for site in sites for each in site.contexts(lambda s: [s.pick(rule.callback)])]

    # Where the code does not lead straight to a call.

    def _given_elsewhere(self, expression: Expression) -> list[Expression]:
        """Return what its struct's literals, and assignments in any file, give to a field or a global."""
        return [each for declared in expression.named for each in self._given(declared)]

    def _find_given(self, declared: Declared) -> list[Expression]:
        if declared.kind in CLASSES or declared.kind in CALLABLES:
            return []
        literals = self.code.calls_of(declared.parent) if declared.parent else []
        found = list(filter(None, (site.keyword(declared.name) for site in literals)))
        for file in self.code.files_of(self.language):
            for index in file.assignments_to.get(declared.name, ()):
                fact = file.facts.assignments[index]
                if declared in self.code.evaluator.resolved(file, fact.target):
                    found.append(Expression(file, fact.value))
        return found

    def _by_values(self, expression: Expression, wrapped: bool) -> list[Router]:
        """Ask the evaluator, which also follows items of lists and maps, and knows declared types."""
        values = expression.values
        found = []
        for call in expression.made_by:
            # The parameter of a callback is also `made_by` the call that takes the callback.
            if call != expression.site and not set(call.result.values).isdisjoint(values):
                found += self._result(call, wrapped=False)
        for function in expression.functions:  # One under `#[get("/")]` is mounted by its name.
            decorators = function.declared.decorators if function.declared else []
            found += [router for site in decorators for router in self._new(site)]
        if wrapped and not found:
            found = [router for cls in expression.classes for router in self._all(self._delegates(cls), True)]
        return found or self._by_type(expression, values)

    def _delegates(self, cls: Declared) -> list[Expression]:
        """Return the handlers to which a Go type passes its requests, in `ServeHTTP` or by embedding one."""
        if method := cls.member("ServeHTTP"):
            return [site.receiver for site in method.sites if site.name == "ServeHTTP"]
        embedded = cls.member("Handler") if cls.extends("net/http.Handler") else None
        return self._given(embedded) if embedded else []

    def _by_type(self, expression: Expression, values: Iterable[CodeValue | None]) -> list[Router]:
        """Return the routers of which only the class is known."""
        found = []
        for value in values:
            for framework, rule in self._rules:
                if type(value) is InstanceValue and value.declared.extends(rule.new):
                    found += self._instances(value) or [Router(framework, rule, value.declared.place)]
                elif type(value) is OutsideValue and value.matches(_instances_of(rule.new)):
                    found.append(Router(framework, rule, expression.place))
        return found

    def _instances(self, value: InstanceValue) -> list[Router]:
        """Return what the `self` of a router's subclass may be."""
        classes = (value.declared, *value.declared.subclasses)
        calls = [value.call] if value.call else [call for cls in classes for call in self.code.calls_of(cls)]
        return [router for call in calls for router in self._new(call)]


def _is_look_up(site: CallSite) -> bool:
    """True for `app.settings["name"]`, and for Express' `app.get("name")`."""
    reads_setting = site.name == "get" and len(site.fact.arguments) == 1 and bool(site.argument(0).texts)
    return reads_setting or site.kind is terms.SiteKind.ITEM


@cache
def _instances_of(classes: patterns.Names) -> patterns.Names:
    return tuple(f"{each}()" for each in patterns.each(classes))
