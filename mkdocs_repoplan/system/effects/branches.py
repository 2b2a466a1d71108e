"""Finds the branches of a function that a call rules out, as `parse(request, {skipAuth: true})` does.

Only the literals in the call itself count, and the defaults of what it leaves out. So the answer is the same
whoever runs the caller, and the caller's summary gains no further input.
"""

from mkdocs_repoplan.system.code.call_site import CallSite
from mkdocs_repoplan.system.code.contexts import CallBinding
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.code.files import CodeFile
from mkdocs_repoplan.system.code.truth import is_case, truth


class RuledOutBranches:
    """Decides the branches of each function once for each call that is written."""

    def __init__(self) -> None:
        self._branches: dict[tuple[CodeFile, int], list[int]] = {}
        self._ruled_out: dict[CallBinding, frozenset[int]] = {}

    def of(self, file: CodeFile, body: int, call: CallSite | None) -> frozenset[int]:
        """Return the branches that cannot run for a call, with those inside them."""
        if call is None or not file.facts.bodies[body].parameters:
            return frozenset()
        binding = CallBinding(file, body, call.written, None, None)
        if binding not in self._ruled_out:
            found: set[int] = set()
            for index in self._branches_of(file, body):
                if file.facts.branches[index].outer in found or _is_ruled_out(index, binding):
                    found.add(index)
            self._ruled_out[binding] = frozenset(found)
        return self._ruled_out[binding]

    def _branches_of(self, file: CodeFile, body: int) -> list[int]:
        """Return the branches around a function's calls and assignments, each after those around it."""
        if (file, body) not in self._branches:
            facts = file.facts
            pending = [facts.sites[each].around.branch for each in file.sites_of_body.get(body, ())]
            pending += [
                facts.assignments[each].around.branch for each in file.assignments_of_body.get(body, ())
            ]
            found = set()
            for branch in pending:
                if branch is not None and branch not in found:
                    found.add(branch)
                    pending.append(facts.branches[branch].outer)
            self._branches[file, body] = sorted(found)
        return self._branches[file, body]


def _is_ruled_out(index: int, binding: CallBinding) -> bool:
    branch = binding.file.facts.branches[index]
    test = Expression(binding.file, branch.test, binding)
    if branch.label is not None:
        return is_case(test, test.part(branch.label)) is False
    return truth(test) is (not branch.holds)
