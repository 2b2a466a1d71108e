"""Picks the call sites of a function that could have an effect for some caller.

Most calls, such as `text.strip()`, can have none whatever their receiver turns out to be: no rule has their
name, and nothing in the repository has it either. Each site is judged once, without a context, and the walk
never looks at the others again.
"""

from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

from mkdocs_repoplan.languages.lowering import terms
from mkdocs_repoplan.system.code import patterns
from mkdocs_repoplan.system.code.call_site import CallSite
from mkdocs_repoplan.system.code.codebase import SourceCode
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.code.files import CodeFile
from mkdocs_repoplan.system.code.shared import SharedCode, question
from mkdocs_repoplan.system.effects.request_methods import excluded_methods


class RelevantSite(NamedTuple):
    """A site, and the reasons to look at it."""

    position: int
    """Its index in the file."""
    may_enter: bool
    """Whether it may run a function of the repository."""
    may_match: bool
    """Whether a rule has its name."""
    callbacks: list[terms.Term | None]
    """The arguments that are functions."""
    passes_method: bool
    """Whether an argument is a member that a rule names, as in `.map(orders::save)`."""
    excluded_methods: frozenset[str]
    """The HTTP methods for which it does not run."""


class RelevantSites:
    """Answers for the functions of one family of languages."""

    def __init__(
        self,
        code: SourceCode,
        family: str,
        rule_names: Iterable[str],
        is_special: Callable[[CallSite], bool],
    ) -> None:
        """`rule_names` are patterns. `is_special` is true for a site that matters whatever its name is."""
        self._rule_names = tuple(
            sorted({patterns.last_part(each) for each in patterns.expanded(tuple(rule_names))})
        )
        self._is_special = is_special
        self._is_defined = partial(code.ask, _is_member_name, family)
        self._is_function = partial(code.ask, _is_function_name, family)
        self._known: dict[tuple[CodeFile, int], list[RelevantSite]] = {}

    def of(self, file: CodeFile, body: int) -> list[RelevantSite]:
        """Return the sites of a function that have to be looked at."""
        if (file, body) not in self._known:
            sites = (CallSite(file, index) for index in file.sites_of_body.get(body, ()))
            self._known[file, body] = [each for each in map(self._if_relevant, sites) if each]
        return self._known[file, body]

    def _if_relevant(self, site: CallSite) -> RelevantSite | None:
        if site.kind is terms.SiteKind.ITEM:
            return None
        callee, names = site.fact.callee, [site.name]
        if type(callee) is terms.AttributeTerm:
            may_enter = self._is_defined(site.name) or (
                type(callee.of) is terms.NameTerm and bool(site.targets)
            )
        elif type(callee) is terms.NameTerm:
            may_enter = not site.callee.outside or self._is_defined(site.name)
        else:
            may_enter = True
        if type(callee) is not terms.AttributeTerm:  # It may be an alias.
            names += [patterns.last_part(each.name) for each in site.callee.outside]
        may_match = patterns.matches(names, self._rule_names) or self._is_special(site)
        given = [site.callee.part(term) for term in (*site.fact.arguments, *site.fact.keywords.values())]
        callbacks = [each.term for each in given if self._may_be_function(each) and each.functions]
        passes_method = patterns.matches([each.last_name for each in given if each.holder], self._rule_names)
        if not (may_enter or may_match or callbacks or passes_method):
            return None
        excluded = excluded_methods(site.file, site.fact.around.branch)
        return RelevantSite(site.index, may_enter, may_match, callbacks, passes_method, excluded)

    def _may_be_function(self, argument: Expression) -> bool:
        """Tell by its spelling alone whether an argument is worth evaluating."""
        written = [argument]
        if type(argument.term) is terms.VariableTerm:
            assignments = argument.file.facts.assignments
            written = [argument.part(assignments[index].value) for index in argument.term.assignments]
        return any(
            type(each.term) is terms.FunctionTerm or (not each.site and self._is_function(each.last_name))
            for each in written
        )


@question
def _is_function_name(shared: SharedCode, family: str, name: str) -> bool:
    return name in shared.once(_function_names, family)


def _function_names(shared: SharedCode, family: str) -> set[str]:
    files = map(shared.tables, shared.paths_of(family))
    return {patterns.last_part(name) for file in files for name in file.bodies_of}


@question
def _is_member_name(shared: SharedCode, family: str, name: str) -> bool:
    return name in shared.once(_member_names, family)


def _member_names(shared: SharedCode, family: str) -> set[str]:
    """Return the names of all that a member could be: definitions, and attributes that are assigned."""
    names = set(shared.once(_function_names, family))
    for file in map(shared.tables, shared.paths_of(family)):
        names.update(map(patterns.last_part, file.facts.variables))
        names.update(patterns.last_part(each.rpartition(".")[0]) for each in file.bodies_of)
        names.update(file.assignments_to)
    return names
