"""An expression of the source code, and the questions that rules ask of it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from msgspec import Struct

from mkdocs_repoplan.languages.expressions import Super
from mkdocs_repoplan.languages.lowering import terms
from mkdocs_repoplan.system.code.contexts import Context, entering
from mkdocs_repoplan.system.code.files import CodeFile
from mkdocs_repoplan.system.code.patterns import Names
from mkdocs_repoplan.system.code.values import (
    ClassValue,
    CodeValues,
    ContainerValue,
    FunctionValue,
    InstanceValue,
    ListValue,
    LiteralValue,
    MapValue,
    OpenValue,
    OutsideValue,
)
from mkdocs_repoplan.system.model import UNKNOWN, Place

if TYPE_CHECKING:
    from mkdocs_repoplan.system.code.call_site import CallSite
    from mkdocs_repoplan.system.code.declared import Declared

_MAX_ORIGIN_STEPS = 12
_NAMED = (terms.NameTerm, terms.VariableTerm, terms.AttributeTerm)


class Expression(Struct, frozen=True, cache_hash=True):
    """A term in its file and context.

    One that is not written, such as an argument that was left out, has no term. It is false, and gives an
    empty answer to every question.
    """

    file: CodeFile
    term: terms.Term | None
    context: Context | None = None

    def __bool__(self) -> bool:
        return self.term is not None

    def __repr__(self) -> str:
        return f"Expression({self.source!r})"

    def part(self, term: terms.Term | None) -> Expression:
        """Return another term of the same file and context."""
        return Expression(self.file, term, self.context)

    # As it is written.

    @property
    def source(self) -> str:
        """Its code, on one line."""
        return self.file.source(self.term.span) if self.term else ""

    @property
    def place(self) -> Place:
        return self.file.place(self.term.span if self.term else (0, 0, 0, 0))

    @property
    def last_name(self) -> str:
        """The `c` of `c`, `a.c` or `a.c(...)`, as it is written."""
        return written_name(self.file, self.term)

    @property
    def is_super(self) -> bool:
        """Whether it is `super`, `base`, `parent` or Python's `super()`."""
        if type(self.term) is terms.NameTerm and self.file.unit.family == "php":
            return self.term.name.lower() == "parent"  # The resolver has it as the base class's name.
        index = self.term.expr if self.term else None
        return index is not None and type(self.file.facts.expressions[index]) is Super

    @property
    def holder(self) -> Expression:
        """The `a` of `a.b`."""
        return self.part(self.term.of if type(self.term) is terms.AttributeTerm else None)

    @property
    def site(self) -> CallSite | None:
        """The call that it is, if it is written as one."""
        if type(self.term) is not terms.ResultTerm:
            return None
        return self.file.code.site(self.file, self.term.site, self.context)

    @property
    def named(self) -> list[Declared]:
        """The definitions that it names, through imports. A variable counts itself, not its value."""
        return self.file.code.evaluator.named(self)

    @property
    def origins(self) -> list[Expression]:
        """The expressions that it leads to through variables, fields, bound parameters and choices.

        These are calls, literals, lambdas, and the names of functions, classes and outside things.
        """
        return list(dict.fromkeys(self._origins(_MAX_ORIGIN_STEPS, set())))

    def _origins(self, steps: int, seen: set[Expression]) -> Iterator[Expression]:
        if not self or self in seen:
            return
        seen.add(self)
        sources = self.file.code.evaluator.sources(self) if steps else []
        if not sources:
            yield self
        for source in sources:
            yield from source._origins(steps - 1, seen)

    # What it may be.

    @property
    def values(self) -> CodeValues:
        """All that it may be. None at all means unknown."""
        values = self.file.code.evaluator.evaluate(self)
        if OpenValue in map(type, values):
            return tuple([each for each in values if type(each) is not OpenValue])
        return values

    @property
    def instances(self) -> CodeValues:
        """For a written type, a value of that type."""
        return self.file.code.evaluator.instances(self)

    @property
    def literals(self) -> list[terms.Scalar]:
        """The texts, numbers and truth values that it may be."""
        return [each.value for each in self.values if type(each) is LiteralValue]

    @property
    def texts(self) -> list[str]:
        """The texts that it may be, in which `UNKNOWN` stands for each part that is not known."""
        return [each for each in self.literals if isinstance(each, str)]

    @property
    def text(self) -> str | None:
        """Its text, if it can be only that one, and all of it is known."""
        texts = self.texts
        return texts[0] if len(texts) == 1 and UNKNOWN not in texts[0] else None

    @property
    def items(self) -> list[Expression]:
        """The items of a list. Anything else is its own only item, as in an option that takes one or many."""
        lists = [each for each in self.values if type(each) is ListValue]
        if not lists:
            return [self] if self else []
        return list(dict.fromkeys(item for each in lists for item in each.items))

    @property
    def pairs(self) -> list[tuple[Expression, Expression]]:
        """The keys and values of a map."""
        return [pair for each in self.values if type(each) is MapValue for pair in each.pairs]

    @property
    def entries(self) -> list[tuple[Expression | None, Expression]]:
        """What a loop over it goes through: the items of a list, or the keys and values of a map."""
        found: list[tuple[Expression | None, Expression]] = [*self.pairs]
        for each in self.values:
            if type(each) is ListValue:
                found += [(None, item) for item in each.items]
        return found

    def get(self, key: str) -> Expression:
        """Return the value under a key of a map, or under a keyword of the call that made this."""
        for written, value in reversed(self.pairs):
            if written.text == key:
                return value
        for site in self.made_by:
            if key in site.fact.keywords:
                return site.keyword(key)
        return self.part(None)

    @property
    def outside(self) -> list[OutsideValue]:
        """The things from outside the repository that it may be."""
        return [each for each in self.values if type(each) is OutsideValue]

    def matches(self, names: Names) -> bool:
        """Say whether it may be an outside thing whose name fits one of these patterns."""
        return any(each.matches(names) for each in self.outside)

    @property
    def made_by(self) -> list[CallSite]:
        """The calls of outside functions, or of classes, whose result it may be."""
        calls = (each.call for each in self.values if isinstance(each, OutsideValue | InstanceValue))
        return list(dict.fromkeys(call for call in calls if call))

    @property
    def functions(self) -> list[FunctionValue]:
        """The repository's functions that it may be."""
        return [each for each in self.values if type(each) is FunctionValue]

    @property
    def classes(self) -> list[Declared]:
        """The repository's classes that it may be, be an instance of, or hold instances of."""
        found = []
        for value in self.values:
            held = self.file.code.evaluator.contents(value) if isinstance(value, ContainerValue) else (value,)
            found += [each.declared for each in held if isinstance(each, ClassValue | InstanceValue)]
        return list(dict.fromkeys(found))


def written_name(file: CodeFile, term: terms.Term | None) -> str:
    """Return the `c` of `c`, `a.c` or `a.c(...)`."""
    while type(term) is terms.ResultTerm:
        term = file.facts.sites[term.site].callee
    return term.name if isinstance(term, _NAMED) else ""


def results_of(function: FunctionValue, call: CallSite | None = None) -> list[Expression]:
    """Return what a function returns. `call` binds its parameters.

    Unlike `CallSite.results`, it sets no limit, so a caller that recurses needs its own.
    """
    if function.body is None:
        return []
    file, context = function.file, entering(function, call)
    return [Expression(file, each, context) for each in file.facts.bodies[function.body].results]
