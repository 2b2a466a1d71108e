"""Tracks which assignments a variable may have its value from, at each point of the walk."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from mkdocs_repoplan.languages.lowering.terms import CodeFacts

MAX_REACHING = 12
"""The assignments of one variable that are looked at, from the latest back."""


@dataclass(slots=True)
class TrackedVariable:
    """A variable and its assignments so far."""

    qualname: str | None
    """Set where it is a symbol of the graph, and so not local."""
    assignments: list[int] = field(default_factory=list)


@dataclass(slots=True)
class _Block:
    is_function: bool
    variables: dict[str, TrackedVariable] = field(default_factory=dict)


class VariableTracker:
    """The variables of the open blocks."""

    def __init__(self, facts: CodeFacts) -> None:
        self._facts = facts
        self._blocks = [_Block(is_function=False)]

    @contextmanager
    def block(self, *, is_function: bool = False) -> Iterator[None]:
        """Open a block, whose variables end with it."""
        self._blocks.append(_Block(is_function))
        yield
        self._blocks.pop()

    def declare(self, name: str, qualname: str | None) -> TrackedVariable:
        """Return the innermost block's variable of this name, which is made if there is none."""
        variables = self._blocks[-1].variables
        if name not in variables:
            variables[name] = TrackedVariable(qualname)
        return variables[name]

    def find(self, name: str) -> TrackedVariable | None:
        """Return the variable that a name means here.

        A function runs after the code around it has ended, so it does not see that code's symbols as they
        are at this point. The resolver finds those.
        """
        in_function = False
        for block in reversed(self._blocks):
            if variable := block.variables.get(name):
                return None if in_function and variable.qualname else variable
            in_function = in_function or block.is_function
        return None

    def reaching(self, variable: TrackedVariable, branch: int | None) -> tuple[int, ...]:
        """Return the assignments whose value a variable may have inside `branch`, the earliest first."""
        if len(variable.assignments) == 1:
            return (variable.assignments[0],)
        here = list(self._outwards(branch))
        found = []
        for index in reversed(variable.assignments[-MAX_REACHING:]):
            there = self._facts.assignments[index].around.branch
            if there is None or there in here:
                found.append(index)
                break  # It has surely run, and replaced all earlier values.
            if not self._exclude_each_other(here, there):
                found.append(index)
        return tuple(reversed(found))

    def _outwards(self, branch: int | None) -> Iterator[int]:
        while branch is not None:
            yield branch
            branch = self._facts.branches[branch].outer

    def _exclude_each_other(self, here: list[int], there: int) -> bool:
        """Say whether two places lie in different arms of one `if` or `switch`."""
        branches = self._facts.branches
        tests = {branches[each].test for each in here} - {None}
        return any(each not in here and branches[each].test in tests for each in self._outwards(there))
