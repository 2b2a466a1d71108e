"""Decides a branch's test where the callers' arguments settle it.

The evaluator's answer is what an expression *may* be, and leaves out what it cannot tell. To rule a branch
out takes what it *must* be, so this follows only literals, through parameters, plain variables and the
keys of an object that is written as an argument.
"""

from enum import Enum
from typing import TypeAlias

from mkdocs_repoplan.languages.expressions import Form
from mkdocs_repoplan.languages.lowering import terms
from mkdocs_repoplan.system.code import contexts
from mkdocs_repoplan.system.code.call_site import ANY_KEYWORDS, CallSite
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.code.values import (
    CodeValue,
    ContainerValue,
    FunctionValue,
    LiteralValue,
    OutsideValue,
)

_MAX_STEPS = 24
_FALLING_THROUGH = ("javascript", "jvm", "php", "csharp")
_FUNCTION_TYPES = ("*Callable*", "callable*", "Closure*", "Function*", "typing.cast()")


class _NoLiteral(Enum):
    UNKNOWN = 0
    FUNCTION = 1
    UNDEFINED = 2
    """What JavaScript gives a parameter that a call leaves out."""
    TRUTHY = 3
    """`unknown or "a"`, which is true whichever of the two it is."""
    FALSY = 4


_Constant: TypeAlias = terms.Scalar | _NoLiteral


def truth(test: Expression) -> bool | None:
    """Return whether a test holds, or None if that is not settled."""
    return _as_truth(_constant(test, _MAX_STEPS))


def is_case(subject: Expression, label: Expression) -> bool | None:
    """Return False if a `switch` cannot take a case, and None otherwise. Cases may fall through."""
    is_equal = _are_equal(_constant(subject, _MAX_STEPS), _constant(label, _MAX_STEPS))
    return False if is_equal is False and subject.file.unit.family not in _FALLING_THROUGH else None


def _as_truth(value: _Constant) -> bool | None:
    """Languages disagree on whether `0` and `""` are true."""
    if value is None or value is False or value in (_NoLiteral.UNDEFINED, _NoLiteral.FALSY):
        return False
    return None if value is _NoLiteral.UNKNOWN or value in (0, "", "0") else True


def _constant(expression: Expression, steps: int) -> _Constant:
    term = expression.term
    if not steps:
        return _NoLiteral.UNKNOWN
    match term:
        case terms.LiteralTerm():
            return term.value
        case terms.FunctionTerm():
            return _NoLiteral.FUNCTION
        case terms.UnknownTerm() if term.operator:
            return _operation(
                term.operator, [_constant(expression.part(t), steps - 1) for t in term.operands]
            )
        case terms.ChoiceTerm() if term.is_or or term.guard:
            operands = (term.guard, *term.options) if term.guard else term.options
            values = [_constant(expression.part(each), steps - 1) for each in operands]
            return _operation("or" if term.is_or else "and", values)
        case terms.VariableTerm() if _is_assigned_once(expression, term):
            value = expression.file.facts.assignments[term.assignments[0]].value
            return _constant(expression.part(value), steps - 1)
        case terms.ParameterTerm() if _is_undefined(expression, term):
            return _NoLiteral.UNDEFINED
        case terms.ParameterTerm() if argument := _argument(expression, term):
            return _constant(argument, steps - 1)
        case terms.AttributeTerm() if option := _option(expression, term):
            return _constant(option, steps - 1)
        case terms.ResultTerm() if (site := expression.site) and _asks_function_for_class(site):
            return False
    return _NoLiteral.UNKNOWN


def _operation(operator: str, operands: list[_Constant]) -> _Constant:
    if operator in ("==", "!="):
        is_equal = _are_equal(*operands)
        return _NoLiteral.UNKNOWN if is_equal is None else is_equal == (operator == "==")
    truths = [_as_truth(each) for each in operands]
    if operator == "not":
        return _NoLiteral.UNKNOWN if truths[0] is None else not truths[0]
    # The first operand that settles `and` or `or` is its value, unless an unknown one may do so before it.
    settling = operator == "or"
    if settling not in truths:
        return operands[-1] if operands and None not in truths else _NoLiteral.UNKNOWN
    position = truths.index(settling)
    if None in truths[:position]:
        return _NoLiteral.TRUTHY if settling else _NoLiteral.FALSY
    return operands[position]


def _are_equal(left: _Constant, right: _Constant) -> bool | None:
    """Values of different types may be loosely equal, and JavaScript has two nulls."""
    if type(left) is type(right) and not isinstance(left, _NoLiteral):
        return left == right
    return False if None in (left, right) and True in (_as_truth(left), _as_truth(right)) else None


def _is_assigned_once(expression: Expression, term: terms.VariableTerm) -> bool:
    """A loop or a closure may run an assignment that stands further down, so any other one counts."""
    if len(term.assignments) != 1:
        return False
    assignments, first = expression.file.facts.assignments, term.assignments[0]
    body = assignments[first].around.body
    if body is None or type(assignments[first].value) not in (terms.ParameterTerm, terms.VariableTerm):
        return False
    last_row = expression.file.facts.bodies[body].span[2]
    for index in range(first + 1, len(assignments)):
        later = assignments[index]
        if later.span[0] > last_row:
            break
        if type(later.target) is terms.NameTerm and later.target.name == term.name:
            return False
    return True


def _argument(expression: Expression, term: terms.ParameterTerm) -> Expression | None:
    """Return what the caller gives a parameter, or its default. Spread arguments may hold anything."""
    file = expression.file
    binding = contexts.call_binding(expression.context, file, term.body)
    parameter = file.facts.bodies[term.body].parameters[term.position]
    if binding is None or binding.call is None or parameter.is_variadic:
        return None
    call = binding.call.fact
    if parameter.name not in call.keywords:
        is_spread = any(type(each) is terms.SpreadTerm for each in call.arguments)
        is_left_out = term.position >= len(call.arguments)
        # Ruby's bare `super` passes on all that the method was given.
        if is_spread or (is_left_out and (ANY_KEYWORDS in call.keywords or binding.call.callee.is_super)):
            return None
    given = file.code.evaluator.sources(expression)
    return given[0] if len(given) == 1 else None


def _is_undefined(expression: Expression, term: terms.ParameterTerm) -> bool:
    """True for a JavaScript parameter without a default, if a call by the function's name leaves it out."""
    file = expression.file
    binding = contexts.call_binding(expression.context, file, term.body)
    if file.unit.family != "javascript" or binding is None or binding.call is None:
        return False
    body, call = file.facts.bodies[term.body], binding.call
    parameter = body.parameters[term.position]
    name = body.defines[0].rpartition(".")[2] if body.defines else None
    # A function that is called by another name may have been bound to its first arguments.
    is_direct = call.kind is terms.SiteKind.CALL and call.name == name
    is_spread = any(type(each) is terms.SpreadTerm for each in call.fact.arguments)
    is_left_out = term.position >= len(call.fact.arguments) and not is_spread
    return is_direct and is_left_out and parameter.default is None and not parameter.is_variadic


def _option(expression: Expression, term: terms.AttributeTerm) -> Expression | None:
    """Return the `true` of `f({quiet: true})` for `options.quiet`, unless something may replace it."""
    holder: Expression | None = expression.holder
    for _ in range(_MAX_STEPS):
        if holder is None:
            return None
        match held := holder.term:
            case terms.VariableTerm() if _is_assigned_once(holder, held):
                holder = holder.part(holder.file.facts.assignments[held.assignments[0]].value)
            case terms.ParameterTerm():
                holder = _argument(holder, held)
            case terms.MapTerm() if term.name not in expression.file.assignments_to:
                for key, value in reversed(held.pairs):
                    if type(key) is not terms.LiteralTerm:
                        return None  # What is spread or computed may be any key.
                    if key.value == term.name:
                        return holder.part(value)
                return None
            case _:
                return None
    return None


def _asks_function_for_class(site: CallSite) -> bool:
    """True for `isinstance(x, SomeClass)`, where the caller's `x` is declared to be a plain function."""
    if site.name != "isinstance" or not site.argument(1).classes or site.context is None:
        return False
    tested = site.argument(0)
    given = [origin for origin in tested.origins if origin.context != tested.context]
    values = [value for origin in given for value in origin.values if value != LiteralValue(None)]
    return bool(values) and all(type(each) is FunctionValue or is_function_type(each) for each in values)


def is_function_type(value: CodeValue) -> bool:
    """Say whether no more is known of a value than that it can be called."""
    if type(value) is ContainerValue:
        return value.container.form is Form.FUNCTION
    return type(value) is OutsideValue and value.matches(_FUNCTION_TYPES)
