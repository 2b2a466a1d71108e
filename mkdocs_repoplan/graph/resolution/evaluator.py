"""What the look-ups of names and members need from the resolver.

Resolution is mutually recursive: to evaluate `a.b` takes a look-up in a class, and to know the bases of that
class takes evaluation. The look-ups depend on this protocol, so that imports still go one way.
"""

from typing import Protocol, TypeAlias

from mkdocs_repoplan.graph.resolution.answers import AnswerCache
from mkdocs_repoplan.graph.resolution.index import Entity, Index, Unit
from mkdocs_repoplan.graph.resolution.values import Object, Value, Values
from mkdocs_repoplan.languages.expressions import Expr

Found: TypeAlias = tuple[Entity | Value, ...]
"""What a name refers to: definitions, or values for what has no definition, such as a module."""


class Evaluator(Protocol):
    """Implemented by `Resolver`, which documents the methods."""

    index: Index
    answers: AnswerCache
    names_outside: bool

    def evaluate(self, unit: Unit, expr: Expr | None) -> Values: ...

    def select(self, unit: Unit, receiver: Value, name: str) -> tuple[Found, Values]: ...

    def outside_member(self, holder: Value, name: str) -> Values: ...

    def receivers(self, unit: Unit, scope: str) -> tuple[Object, ...]: ...
