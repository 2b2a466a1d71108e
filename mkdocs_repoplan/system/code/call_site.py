"""A place where something is called, and the questions that rules ask of it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING

from msgspec import Struct

from mkdocs_repoplan.languages.lowering import terms
from mkdocs_repoplan.languages.lowering.terms import SiteFact, SiteKind
from mkdocs_repoplan.system.code import contexts
from mkdocs_repoplan.system.code.contexts import CallBinding, Context
from mkdocs_repoplan.system.code.expression import Expression, written_name
from mkdocs_repoplan.system.code.files import CodeFile
from mkdocs_repoplan.system.code.patterns import Names, each
from mkdocs_repoplan.system.code.values import FunctionValue, OpenValue
from mkdocs_repoplan.system.model import Place

if TYPE_CHECKING:
    from mkdocs_repoplan.system.code.declared import Declared

MAX_WRAPPERS = 5
"""The callers and loops that are bound for one site, one after the other."""
MAX_CONTEXTS = 1000
"""Of one site. A wrapper around `getenv` has one for each setting."""
MAX_NESTED_RESULTS = 4
"""The calls of the repository's functions that are followed, one inside the other, to learn a result."""
ANY_KEYWORDS = "**"
"""The keyword under which Python's `**options` is kept."""


class Selector(Struct, frozen=True, forbid_unknown_fields=True):
    """In a rule, says where a call has an argument: at a position, under a keyword, or either."""

    argument: int | None = None
    """Counted from 0, or from the end if it is negative."""
    keyword: Names = ()
    """Also a key of an object or hash that is passed as an argument."""


class CallSite(Struct, frozen=True, cache_hash=True):
    """A call, construction, decorator or look-up of an item, in one context."""

    file: CodeFile
    index: int
    context: Context | None = None

    def __repr__(self) -> str:
        return f"CallSite({self.file.path}:{self.place.start} {self.name})"

    @property
    def fact(self) -> SiteFact:
        return self.file.facts.sites[self.index]

    @property
    def kind(self) -> SiteKind:
        return self.fact.kind

    @property
    def place(self) -> Place:
        return self.file.place(self.fact.span)

    @property
    def written(self) -> CallSite:
        """The same site without a context, by which its copies are known as one."""
        return CallSite(self.file, self.index)

    def _expression(self, term: terms.Term | None) -> Expression:
        return Expression(self.file, term, self.context)

    # What is called.

    @property
    def callee(self) -> Expression:
        return Expression(self.file, self.file.facts.sites[self.index].callee, self.context)

    @property
    def name(self) -> str:
        """The callee's last name, as it is written."""
        return written_name(self.file, self.file.facts.sites[self.index].callee)

    @property
    def receiver(self) -> Expression:
        """The `a` of `a.b(...)`."""
        callee = self.fact.callee
        return self._expression(callee.of if type(callee) is terms.AttributeTerm else None)

    @property
    def is_of_super(self) -> bool:
        """Whether it is `super(...)` or `super.method(...)`."""
        return self.callee.is_super or self.receiver.is_super

    def matches(self, names: Names) -> bool:
        """Say whether the callee is an outside thing whose name fits one of these patterns."""
        return self.callee.matches(names)

    @property
    def result(self) -> Expression:
        """What the call gives."""
        return self._expression(self.file.code.evaluator.result_term(self.file, self.index))

    @property
    def targets(self) -> list[FunctionValue]:
        """The repository's functions that it runs; for a class, the constructor. Overrides are not added."""
        return self.file.code.evaluator.targets(self)

    def entered(self, function: FunctionValue) -> list[CallSite]:
        """Return the sites of a function, with its parameters bound to this call's arguments."""
        return sites_in(function, self)

    def results(self, function: FunctionValue) -> list[Expression]:
        """Return what a function returns, with its parameters bound to this call's arguments.

        A call inside a result may be followed in turn, but not into a function that is already being
        followed, and no deeper than `MAX_NESTED_RESULTS`. The resolver's types do the rest.
        """
        file, body = function.file, function.body
        if body is None:
            return []
        followed = contexts.followed_for_results(self.context)
        if len(followed) >= MAX_NESTED_RESULTS or (file, body) in followed:
            return []
        context = CallBinding(file, body, self, function.this, function.context, for_result=True)
        return [Expression(file, each, context) for each in file.facts.bodies[body].results]

    # With what.

    @property
    def arguments(self) -> list[Expression]:
        """The positional arguments. A list that is spread gives its items."""
        found = []
        for term in self.fact.arguments:
            found += (
                self._expression(term.of).items
                if type(term) is terms.SpreadTerm
                else [self._expression(term)]
            )
        return found

    @property
    def keywords(self) -> dict[str, Expression]:
        """The keyword arguments that are written out."""
        return {name: self._expression(term) for name, term in self.fact.keywords.items()}

    @property
    def type_arguments(self) -> list[Expression]:
        """The written types in `f<A, B>()`. Ask each for its `instances` or `classes`."""
        return [self._expression(term) for term in self.fact.type_arguments]

    def keyword(self, names: Names) -> Expression:
        """Return the argument under the first of these keywords, or under such a key of an argument."""
        fact = self.fact
        for name in each(names):
            if name in fact.keywords:
                return self._expression(fact.keywords[name])
        holders = [*fact.arguments, fact.keywords.get(ANY_KEYWORDS)] if names else []
        for holder in map(self._expression, holders):
            for key, value in reversed(holder.pairs):
                if key.text in each(names):
                    return value
        return self._expression(None)

    def argument(self, position: int | None, keywords: Names = ()) -> Expression:
        """Return the argument under one of these keywords, or else at this position."""
        if keywords and (found := self.keyword(keywords)):
            return found
        arguments = self.arguments
        if position is not None and -len(arguments) <= position < len(arguments):
            return arguments[position]
        return self._expression(None)

    def pick(self, selector: Selector | None) -> Expression:
        """Return the argument that a rule selects."""
        return self.argument(selector.argument, selector.keyword) if selector else self._expression(None)

    @property
    def fallback(self) -> Expression:
        """The `b` of `site() or b`."""
        return self._expression(self.fact.fallback)

    # Where.

    @property
    def owner(self) -> Declared | None:
        """The innermost definition around it. None at the top of a file."""
        return self.file.code.declared_in(self.file, self.fact.around.owner)

    @property
    def owner_id(self) -> str:
        """The id of the symbol around it, which may be the file."""
        return owner.id if (owner := self.owner) else self.file.path

    @property
    def decorated(self) -> Declared | None:
        """For a decorator, the definition that it stands on."""
        target = self.fact.decorates
        return self.file.code.declared_in(self.file, target[0]) if target else None

    @property
    def enclosing(self) -> list[CallSite]:
        """The calls among whose arguments it stands, also inside their callbacks, from the inside out."""
        found = []
        index = self.fact.around.site
        while index is not None:
            found.append(CallSite(self.file, index, self.context))
            index = self.file.facts.sites[index].around.site
        return found

    @property
    def conditions(self) -> list[str]:
        """The conditions under which it runs within its file, from the outside in, as they are written."""
        return conditions_of(self.file, self.fact.around.branch)

    @property
    def callers(self) -> list[CallSite]:
        """The calls through which its context reaches it, from the nearest to the furthest."""
        found: list[CallSite] = []
        site = self
        while caller := site._caller():
            found.append(site := caller)
        return found

    def _caller(self) -> CallSite | None:
        """Return the call that the context binds the innermost function around this site to."""
        body = self.fact.around.body
        while body is not None:
            if binding := contexts.call_binding(self.context, self.file, body):
                return binding.call
            body = self.file.facts.bodies[body].around.body
        return None

    def contexts(self, needed: Callable[[CallSite], Iterable[Expression]]) -> list[CallSite]:
        """Return a copy of this site for each way in which callers and loops settle the `needed` expressions.

        Where they depend on none, or nothing calls the function, the site itself is returned.
        """
        found: list[CallSite] = []
        pending: list[tuple[CallSite, tuple[object, ...]]] = [(self, ())]
        while pending:
            site, bound = pending.pop()
            may_grow = len(bound) < MAX_WRAPPERS and len(found) + len(pending) < MAX_CONTEXTS
            variable, bindings = site._next_bindings(needed, bound) if may_grow else (None, [])
            if not bindings:
                found.append(site)
            for binding in reversed(bindings):
                copy = CallSite(site.file, site.index, contexts.extended(site.context, binding))
                pending.append((copy, (*bound, variable)))
        return found

    def _next_bindings(
        self, needed: Callable[[CallSite], Iterable[Expression]], bound: tuple[object, ...]
    ) -> tuple[object, list[Context]]:
        """Return the first open variable that something settles, with each binding that does."""
        for expression in needed(self):
            for value in self.file.code.evaluator.evaluate(expression):
                if type(value) is not OpenValue or value.variable.key in bound:
                    continue
                if found := list(contexts.settling(value.variable)):
                    return value.variable.key, found
        return None, []


def sites_in(function: FunctionValue, call: CallSite | None = None) -> list[CallSite]:
    """Return the sites of a function, but not of the functions inside it. `call` binds its parameters."""
    if function.body is None:
        return []
    context = contexts.entering(function, call)
    return [CallSite(function.file, i, context) for i in function.file.sites_of_body.get(function.body, ())]


def conditions_of(file: CodeFile, branch: int | None) -> list[str]:
    """Return the conditions of a branch and of those around it, from the outside in."""
    return list(_conditions(file, branch))[::-1]


def _conditions(file: CodeFile, branch: int | None) -> Iterator[str]:
    while branch is not None:
        fact = file.facts.branches[branch]
        if fact.test is not None:
            test = file.source(fact.test.span)
            if fact.label is not None:
                yield f"{test} is {file.source(fact.label.span)}"
            elif fact.holds:
                yield test
            else:
                yield f"not ({test})" if " " in test else f"not {test}"
        branch = fact.outer
