"""Binds parameters to the arguments of one call, and loop variables to one item."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from mkdocs_repoplan.languages.lowering.terms import LoopTerm, ParameterTerm, Span
from mkdocs_repoplan.system.code.values import CodeValue, FunctionValue

if TYPE_CHECKING:
    from mkdocs_repoplan.system.code.call_site import CallSite
    from mkdocs_repoplan.system.code.expression import Expression
    from mkdocs_repoplan.system.code.files import CodeFile


class CallBinding(Struct, frozen=True, cache_hash=True):
    """Says that a function runs for one call."""

    file: CodeFile
    body: int
    call: CallSite | None
    """None where only the receiver is known."""
    this: CodeValue | None
    outer: Context | None
    for_result: bool = False
    """Whether the call was followed only to learn what it returns."""


class ItemBinding(Struct, frozen=True, cache_hash=True):
    """Says that the variable of a loop, or the parameter of a callback such as `forEach`'s, is one item."""

    variable: tuple[CodeFile, Span]
    """Where the variable is declared."""
    item: Expression
    key: Expression | None
    outer: Context | None


Context: TypeAlias = CallBinding | ItemBinding
"""A chain of bindings, the latest first."""


class OpenVariable(Struct, frozen=True, cache_hash=True):
    """A parameter or a loop's variable that is not bound. For the latter, `items` is what is looped over."""

    file: CodeFile
    term: LoopTerm | ParameterTerm
    items: Expression | None = None

    @property
    def key(self) -> tuple[CodeFile, Span]:
        """Where it is declared. The parts of an unpacked variable each hold a copy of its term."""
        return self.file, self.term.span


def bindings(context: Context | None) -> Iterator[Context]:
    """Yield each binding of a context."""
    while context is not None:
        yield context
        context = context.outer


def call_binding(context: Context | None, file: CodeFile, body: int) -> CallBinding | None:
    """Return the binding of a function to a call, if the context has one."""
    for binding in bindings(context):
        if type(binding) is CallBinding and binding.body == body and binding.file is file and binding.call:
            return binding
    return None


def followed_for_results(context: Context | None) -> list[tuple[CodeFile, int]]:
    """Return the functions that were entered last, one from the other, to learn a result."""
    found = []
    while type(context) is CallBinding and context.for_result and context.call:
        found.append((context.file, context.body))
        context = context.call.context
    return found


def entering(function: FunctionValue, call: CallSite | None) -> Context | None:
    """Return the context in which a function's body runs for a call.

    A callback that binds nothing stays in the context around it. With one of its own, each of the lambdas in
    `query = query.Where(row => ...)` would have all the variables before it evaluated anew.
    """
    if function.body is None:
        return None
    if call is None and function.this is None:
        return function.context
    return CallBinding(function.file, function.body, call, function.this, function.context)


def settling(variable: OpenVariable) -> Iterator[Context]:
    """Yield one binding for each caller or item that gives an open variable a value. It has no `outer`."""
    term, file = variable.term, variable.file
    if variable.items is not None:
        for key, item in variable.items.entries:
            yield ItemBinding(variable.key, item, key, None)
    elif type(term) is ParameterTerm:
        for call, function in file.code.callers(file, term.body):
            yield CallBinding(file, term.body, call, function.this, None)


def extended(context: Context | None, binding: Context) -> Context:
    """Return a context with one more binding.

    The callers and items that the context has already bound get it too, since the open variable may be
    theirs: a wrapper hands its own parameter on to another wrapper.
    """
    if context is None:
        return binding
    outer = extended(context.outer, binding)
    if isinstance(context, ItemBinding):
        item = replace(context.item, context=extended(context.item.context, binding))
        return replace(context, item=item, outer=outer)
    call = context.call and replace(context.call, context=extended(context.call.context, binding))
    return replace(context, call=call, outer=outer)
