"""The places at which a function raises an error, and the conditions under which it does."""

from msgspec import Struct

from mkdocs_repoplan.languages.lowering.terms import ExitFact, ExitKind, RegionFact, RegionKind, Span
from mkdocs_repoplan.system.code import contexts
from mkdocs_repoplan.system.code.call_site import CallSite, conditions_of
from mkdocs_repoplan.system.code.declared import Declared
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.code.files import CodeFile
from mkdocs_repoplan.system.code.values import FunctionValue
from mkdocs_repoplan.system.model import Place


class RaiseSite(Struct, frozen=True):
    """A `raise` or `throw`, or Go's `panic`."""

    file: CodeFile
    body: int
    fact: ExitFact
    context: contexts.Context | None = None

    @property
    def place(self) -> Place:
        return self.file.place(self.fact.span)

    @property
    def owner(self) -> Declared | None:
        """The innermost definition around it."""
        return self.file.code.declared_in(self.file, self.file.facts.bodies[self.body].around.owner)

    @property
    def error(self) -> Expression:
        """What is raised. It is false where a handler raises its own error again."""
        return Expression(self.file, self.fact.value, self.context)

    @property
    def conditions(self) -> list[str]:
        """The conditions under which it runs within its file, from the outside in, as they are written."""
        return conditions_of(self.file, self.fact.branch)

    @property
    def handler(self) -> RegionFact | None:
        """The innermost `except` or `catch` around it, whose `head` says what was caught."""
        regions = self.file.facts.bodies[self.body].regions
        handlers = [each for each in regions if each.kind is RegionKind.HANDLER]
        return next((each for each in reversed(handlers) if contains(each.span, self.fact.span)), None)


def raises_in(function: FunctionValue, call: CallSite | None = None) -> list[RaiseSite]:
    """Return where a function itself raises, but not the functions inside it. `call` binds its parameters."""
    if function.body is None:
        return []
    context = contexts.entering(function, call)
    exits = function.file.facts.bodies[function.body].exits
    return [RaiseSite(function.file, function.body, e, context) for e in exits if e.kind is ExitKind.RAISE]


def contains(outer: Span, inner: Span) -> bool:
    """Say whether one span lies within another."""
    return outer[:2] <= inner[:2] and inner[2:] <= outer[2:]
