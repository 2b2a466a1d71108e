"""The walk over one syntax tree, and what a language's rules can ask of it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypeAlias

from mkdocs_repoplan.languages.expressions import Expr, This, TypeOf, spelled
from mkdocs_repoplan.languages.kinds import CLASSES, Kind
from mkdocs_repoplan.languages.lowering.control import with_control_flow
from mkdocs_repoplan.languages.lowering.terms import (
    AssignmentFact,
    AttributeTerm,
    BodyFact,
    BranchFact,
    CodeFacts,
    FunctionTerm,
    LiteralTerm,
    NameTerm,
    ParameterFact,
    ParameterTerm,
    ResultTerm,
    Scalar,
    SiteFact,
    SiteKind,
    Span,
    Surroundings,
    Term,
    ThisTerm,
    UnknownTerm,
    VariableTerm,
    span_of,
)
from mkdocs_repoplan.languages.lowering.variables import VariableTracker
from mkdocs_repoplan.languages.syntax import first_line, text

if TYPE_CHECKING:
    from tree_sitter import Node

    from mkdocs_repoplan.languages.drafts import DefinitionDraft
    from mkdocs_repoplan.languages.language import Language
    from mkdocs_repoplan.languages.reader import Reader

MAX_LOWERING_DEPTH = 1000
"""Of nodes. Each link in a chain of calls takes two."""

LoweringRule: TypeAlias = "Callable[[Lowerer, Node], Term | None]"
"""Lowers one type of syntax node, and all inside it. A statement's rule returns None."""


class Lowerer:
    """Collects a file's `CodeFacts`. Each node must be lowered once, by `term` or `visit`."""

    def __init__(self, reader: Reader, language: Language) -> None:
        self.reader = reader
        self.facts = CodeFacts()
        self.variables = VariableTracker(self.facts)
        self.around = Surroundings("", None, None, None)
        self._rules = with_control_flow(language.lowering, language.family)
        self._calls_bare_names = language.calls_bare_names
        self._expressions: dict[Expr, int] = {}
        self._decorated = {
            node: draft
            for drafts in reader.drafts.values()
            for draft in drafts
            for node in draft.decorator_nodes
        }
        self._depth = 0

    def lower_file(self, root: Node) -> CodeFacts:
        """Walk a whole tree, and return its facts."""
        try:
            self.visit(root)
        except (AttributeError, LookupError, TypeError, ValueError, RecursionError):
            # A tree that the parser patched around an error can have any shape. The graph keeps the file.
            return CodeFacts(unread=1)
        self.facts.expressions = list(self._expressions)
        for target, line in self.reader.imports():
            self.facts.imports.setdefault(spelled(target), line)
        return self.facts

    def term(self, node: Node) -> Term:
        """Lower an expression."""
        return self.visit(node) or self.unknown(node)

    def optional(self, node: Node | None) -> Term | None:
        """Lower an expression that may be missing."""
        return None if node is None else self.term(node)

    def visit(self, node: Node | None) -> Term | None:
        """Lower a node whose value is not needed, such as a statement."""
        if node is None:
            return None
        if self._depth > MAX_LOWERING_DEPTH:
            self.facts.unread = self.facts.unread or first_line(node)
            return None
        self._depth += 1
        draft = self.reader.defined.get(node.id)
        if draft is None:
            term = self._rules.get(node.type, Lowerer.visit_children)(self, node)
        else:
            term = self._visit_definition(node, draft)
        self._depth -= 1
        return term

    def visit_children(self, node: Node) -> None:
        """Lower all that is inside a node. This is the rule for a node that has no other."""
        for child in node.named_children:
            if child.child_count or self._calls_bare_names:
                self.visit(child)

    def _visit_definition(self, node: Node, draft: DefinitionDraft) -> Term | None:
        rule = self._rules.get(node.type, Lowerer.visit_children)
        outer = self.around
        self.around = Surroundings(draft.qualname, outer.body, outer.site, outer.branch)
        if draft.kind in CLASSES or draft.kind is Kind.MODULE:
            with self.variables.block():
                term = rule(self, node)
        else:
            term = rule(self, node)
        self.around = outer
        return term

    # Terms.

    def origin(self, node: Node) -> tuple[Span, int | None]:
        """Return the two fields with which every term of a node opens."""
        # `span_of` and `index_of` are spelled out, as this runs for nearly every node.
        span, expr = node.start_point + node.end_point, self.reader.expressions.get(node.id)
        return span, None if expr is None else self._expressions.setdefault(expr, len(self._expressions))

    def index_of(self, expr: Expr | None) -> int | None:
        """Return the index under which a resolver's expression is kept."""
        return None if expr is None else self._expressions.setdefault(expr, len(self._expressions))

    def unknown(self, node: Node) -> Term:
        """Return a term that has only the node's type. Nothing inside the node is lowered."""
        return UnknownTerm(*self.origin(node))

    def written_type(self, node: Node | None) -> Term | None:
        """Return the term of a type, which only the resolver reads."""
        return None if node is None else self.unknown(node)

    def literal(self, node: Node, value: Scalar) -> Term:
        """Return a node as a literal with this value."""
        return LiteralTerm(span_of(node), None, value)

    def name(self, node: Node, name: str | None = None) -> Term:
        """Return what a name means here: a variable, the receiver, or something for the resolver to find."""
        name = text(node) if name is None else name
        span, index = self.origin(node)
        if variable := self.variables.find(name):
            return VariableTerm(span, index, name, self.variables.reaching(variable, self.around.branch))
        expr = self.reader.expressions.get(node.id)
        if type(expr.of if type(expr) is TypeOf else expr) is This:
            return ThisTerm(span, index)
        return NameTerm(span, index, name)

    # Calls.

    @contextmanager
    def site(self, node: Node, callee: Term, kind: SiteKind = SiteKind.CALL) -> Iterator[SiteFact]:
        """Record a call site. Its arguments must be lowered inside the `with`, which marks them as its."""
        site = self._open_site(node, callee, kind)
        yield site
        self.around = site.around

    def _open_site(self, node: Node, callee: Term, kind: SiteKind) -> SiteFact:
        span = span_of(node)
        if type(callee) is AttributeTerm and callee.span[2] > span[0]:
            span = (callee.span[2], max(callee.span[3] - len(callee.name), 0), span[2], span[3])
        outer = self.around
        site = SiteFact(kind, span, outer, callee)
        self.around = Surroundings(outer.owner, outer.body, len(self.facts.sites), outer.branch)
        self.facts.sites.append(site)
        return site

    def call(
        self,
        node: Node,
        callee: Term,
        arguments: Iterable[tuple[str | None, Node]] = (),
        kind: SiteKind = SiteKind.CALL,
        type_arguments: Iterable[Node] = (),
    ) -> ResultTerm:
        """Record a call site and lower its arguments, each of which comes with its keyword or None."""
        index = len(self.facts.sites)
        site = self._open_site(node, callee, kind)
        positional = []
        for keyword, argument in arguments:
            if keyword is None:
                positional.append(self.term(argument))
            else:
                site.keywords[keyword] = self.term(argument)
        site.arguments = tuple(positional)
        if type_arguments:
            site.type_arguments = tuple(map(self.unknown, type_arguments))
        self.around = site.around
        return ResultTerm(*self.origin(node), index)

    def decorator(self, node: Node, written: Term) -> ResultTerm:
        """Mark a call as a decorator, or make a call of a bare name.

        `node` is of a type in `Language.decorators`, by which the decorated definition is known.
        """
        result = written if type(written) is ResultTerm else self.call(node, written)
        site = self.facts.sites[result.site]
        site.kind = SiteKind.DECORATOR
        if draft := self._decorated.get(node.id):
            site.decorates = draft.qualname, draft.start
        return result

    # Variables.

    def assign(self, node: Node, target: Term, value: Term | None, written_type: Term | None = None) -> int:
        """Record an assignment to anything, such as an attribute, and return its index."""
        self.facts.assignments.append(AssignmentFact(span_of(node), self.around, target, value, written_type))
        return len(self.facts.assignments) - 1

    def declare(
        self,
        node: Node,
        label: Node,
        value: Term | None,
        written_type: Term | None = None,
        name: str | None = None,
    ) -> None:
        """Record that the statement `node` binds the name `label` in the innermost block."""
        name = text(label) if name is None else name
        draft = self.reader.declared_by.get(label.id)
        variable = self.variables.declare(name, draft.qualname if draft else None)
        variable.assignments.append(
            self.assign(node, NameTerm(span_of(label), None, name), value, written_type)
        )
        if variable.qualname:
            self.facts.variables[variable.qualname] = self.variables.reaching(variable, None)

    def reassign(self, node: Node, label: Node, value: Term | None, name: str | None = None) -> None:
        """Record `label = value` in a language where that declares nothing."""
        name = text(label) if name is None else name
        variable = self.variables.find(name)
        index = self.assign(node, NameTerm(*self.origin(label), name), value)
        if variable is not None:
            variable.assignments.append(index)
            if variable.qualname:
                self.facts.variables[variable.qualname] = self.variables.reaching(variable, None)

    # Functions.

    @contextmanager
    def function(self, node: Node) -> Iterator[FunctionTerm]:
        """Record a function. Inside the `with`, add its parameters and then lower its body."""
        outer, index = self.around, len(self.facts.bodies)
        draft = self.reader.defined.get(node.id)
        self.facts.bodies.append(
            BodyFact(span_of(node), outer, (draft.qualname, draft.start) if draft else None)
        )
        self.around = Surroundings(outer.owner, index, outer.site, outer.branch)
        with self.variables.block(is_function=True):
            yield FunctionTerm(*self.origin(node), index)
        self.around = outer

    def parameter(
        self,
        node: Node,
        name: str,
        written_type: Term | None = None,
        default: Term | None = None,
        *,
        decorators: Iterable[Node] = (),
        is_variadic: bool = False,
        is_receiver: bool = False,
    ) -> Term:
        """Add a parameter to the open function, and return its value. With no `name`, nothing is bound."""
        assert self.around.body is not None
        marks = [mark.site for mark in map(self.visit, decorators) if type(mark) is ResultTerm]
        parameters = self.facts.bodies[self.around.body].parameters
        span = span_of(node)
        value = ParameterTerm(span, None, self.around.body, len(parameters))
        parameters.append(
            ParameterFact(name, span, written_type, default, tuple(marks), is_variadic, is_receiver)
        )
        if name:
            index = self.assign(node, NameTerm(span, None, name), value)
            self.variables.declare(name, None).assignments.append(index)
        return value

    def add_result(self, value: Term | None) -> None:
        """Record a value that the open function returns."""
        if value is not None and self.around.body is not None:
            self.facts.bodies[self.around.body].results.append(value)

    # Conditions.

    @contextmanager
    def branch(self, test: Term | None, *, holds: bool = True, label: Term | None = None) -> Iterator[None]:
        """Mark what is lowered inside the `with` as running only if `test` holds, or only if it does not."""
        outer = self.around
        self.around = Surroundings(outer.owner, outer.body, outer.site, len(self.facts.branches))
        self.facts.branches.append(BranchFact(outer.branch, test, holds, label))
        yield
        self.around = outer
