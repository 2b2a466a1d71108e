"""Decides when the summary of a function holds for another caller too.

While a function is walked, each expression that was looked at is traced back to the parameters that it is
made from: its *inputs*. The summary then holds for any caller whose receiver and inputs have the same
*signature*: the same classes, functions and entities, and the same texts where a text was read. A function
whose effects depend on nothing that it is given is thus walked once, however many call it.
"""

from collections.abc import Hashable, Iterable
from typing import NamedTuple

from mkdocs_repoplan.languages.lowering import terms
from mkdocs_repoplan.system.code import contexts
from mkdocs_repoplan.system.code.call_site import CallSite
from mkdocs_repoplan.system.code.contexts import CallBinding, Context
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.code.files import CodeFile
from mkdocs_repoplan.system.code.values import (
    ClassValue,
    CodeValue,
    FunctionValue,
    InstanceValue,
    ListValue,
    LiteralValue,
    MapValue,
    OutsideValue,
)
from mkdocs_repoplan.system.effects.rows import RowFinder

_DEPTH = 2
"""An object is told from another of its class by what it was made with, and so on to this depth."""
_SAYS_NOTHING: Hashable = frozenset(), ()
"""The signature of an expression with no known value and no entity."""


class Input(NamedTuple):
    """A parameter of a function, or of one around it. Without a `term`, it is the receiver."""

    term: terms.ParameterTerm | None
    as_text: bool = False
    is_request_method: bool = False
    """Whether it is instead the HTTP method of the route that is being walked."""


REQUEST_METHOD = Input(None, is_request_method=True)


def in_order(inputs: Iterable[Input]) -> tuple[Input, ...]:
    """Sort inputs by where they are written.

    Terms hash by their address, so a set of them has another order in each run. Within a cycle or near a
    bound, a value depends on what was evaluated before it.
    """

    def key(each: Input) -> tuple[tuple[int, ...], bool, bool]:
        written = (each.term.body, each.term.position) if each.term else ()
        return written, each.as_text, each.is_request_method

    return tuple(sorted(inputs, key=key))


class Signatures:
    """Traces inputs and works out signatures, each once."""

    def __init__(self, rows: RowFinder) -> None:
        self._rows = rows
        self.request_method: str | None = None
        self._parameters: dict[tuple[CodeFile, int, int], terms.ParameterTerm] = {}
        self._made_from: dict[terms.Term, set[terms.ParameterTerm | None]] = {}
        self._of_values: dict[tuple[CodeValue | None, bool, int], Hashable] = {}

    def inputs(self, expressions: Iterable[Expression], *, as_text: bool = False) -> set[Input]:
        """Return the inputs from which some expressions are made."""
        found: set[Input] = set()
        for each in expressions:
            if each.term is not None:
                if each.term not in self._made_from:
                    self._made_from[each.term] = self._trace(each.file, each.term)
                found.update(Input(term, as_text) for term in self._made_from[each.term])
        return found

    def _trace(self, file: CodeFile, start: terms.Term) -> set[terms.ParameterTerm | None]:
        found: set[terms.ParameterTerm | None] = set()
        pending, seen = [start], {start}
        for term in pending:
            if type(term) is terms.ParameterTerm:
                found.add(self._parameters.setdefault((file, term.body, term.position), term))
            elif _may_mean_receiver(Expression(file, term)):
                found.add(None)
            for part in _parts(file, term):
                if part is not None and part not in seen:
                    seen.add(part)
                    pending.append(part)
        return found

    def of_inputs(self, inputs: Iterable[Input], file: CodeFile, context: Context | None) -> Hashable:
        """Return the signature that some inputs have in the context of one call."""
        found: set[Hashable] = set()
        for each in inputs:
            if each.term is not None:
                given = Expression(file, each.term, context)
                found.add((each, self._of_expression(given, each.as_text, _DEPTH)))
            elif each.is_request_method:
                found.add((each, self.request_method))
            else:
                receivers = (one.this for one in contexts.bindings(context) if type(one) is CallBinding)
                found.update((each, self._of_value(this, each.as_text, _DEPTH)) for this in receivers)
        return frozenset(found)

    def _of_expression(self, expression: Expression, as_text: bool, depth: int) -> Hashable:
        values = frozenset([self._of_value(each, as_text, depth) for each in expression.values]) - {None}
        return values, self._rows.of(expression)

    def _of_value(self, value: CodeValue | None, as_text: bool, depth: int) -> Hashable:
        key = value, as_text, depth
        if key not in self._of_values:
            self._of_values[key] = self._new_signature(value, as_text, depth)
        return self._of_values[key]

    def _new_signature(self, value: CodeValue | None, as_text: bool, depth: int) -> Hashable:
        held: list[Expression]
        match value:
            case InstanceValue(call=CallSite() as call) if depth and not self._rows.entity_of(value.declared):
                held = [*call.arguments, *call.keywords.values()]
                return value.declared, value.arguments, self._of_all(held, as_text, depth - 1)
            case InstanceValue():
                return value.declared, value.arguments, bool(value.is_exact or value.call)
            case ListValue() if depth:
                return self._of_all(value.items, as_text, depth - 1)
            case MapValue() if depth:
                return self._of_all([item for _, item in value.pairs], as_text, depth - 1)
            case FunctionValue() if value.context is None:
                return value.file, value.body, self._of_value(value.this, as_text, max(depth - 1, 0))
            case ClassValue() | FunctionValue():  # A closure is like no other, as it sees its own variables.
                return value
            case OutsideValue() if depth == _DEPTH:
                return value.name.partition("()")[0]
            case LiteralValue() if as_text:
                return value
        return None

    def _of_all(self, held: Iterable[Expression], as_text: bool, depth: int) -> Hashable:
        """Return the signature of what an object holds, without the parts that say nothing."""
        found = []
        for position, expression in enumerate(held):
            signature = self._of_expression(expression, as_text, depth)
            if signature != _SAYS_NOTHING:
                found.append((position, signature))
        return tuple(found) or None


def _may_mean_receiver(expression: Expression) -> bool:
    if type(expression.term) is terms.NameTerm and expression.file.unit.language.implicit_this:
        return True
    return type(expression.term) is terms.ThisTerm or expression.is_super


def _parts(file: CodeFile, term: terms.Term) -> Iterable[terms.Term | None]:
    """Return the terms from which the value of one is worked out."""
    match term:
        case terms.AttributeTerm() | terms.SpreadTerm() | terms.LoopTerm() | terms.PartTerm():
            return [term.of]
        case terms.JoinedTerm():
            return term.parts
        case terms.ListTerm():
            return term.items
        case terms.ChoiceTerm():
            return term.options
        case terms.MapTerm():
            return [part for pair in term.pairs for part in pair]
        case terms.VariableTerm():
            return [file.facts.assignments[index].value for index in term.assignments]
        case terms.ResultTerm():
            site = file.facts.sites[term.site]
            return [site.callee, *site.arguments, *site.keywords.values()]
        case terms.FunctionTerm():
            sites = (file.facts.sites[index] for index in file.sites_of_body.get(term.body, ()))
            called = [part for site in sites for part in (site.callee, *site.arguments)]
            return [*called, *file.facts.bodies[term.body].results]
        case terms.ParameterTerm():  # A callback is handed something by the call that takes it.
            body = file.facts.bodies[term.body]
            if not body.defines and body.around.site is not None:
                return [file.facts.sites[body.around.site].callee]
    return []
