"""Conditions, texts and definitions, as the code writes them."""

import re
from collections.abc import Iterator

from msgspec import structs

from mkdocs_repoplan.analysis.behaviour.model import Conditions, LocalTest
from mkdocs_repoplan.analysis.flows.control import ControlFlow
from mkdocs_repoplan.analysis.flows.model import ConditionKind, StepCondition
from mkdocs_repoplan.languages.lowering import terms
from mkdocs_repoplan.languages.lowering.terms import ExitKind, Span
from mkdocs_repoplan.repo.secrets import MASK
from mkdocs_repoplan.system.code.call_site import conditions_of
from mkdocs_repoplan.system.code.exits import contains
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.code.files import CodeFile
from mkdocs_repoplan.system.code.values import FunctionValue
from mkdocs_repoplan.system.model import UNKNOWN

NAMES = (terms.NameTerm, terms.AttributeTerm, terms.VariableTerm)
"""The terms that may name a definition."""
_LOOPS = (ConditionKind.LOOP, ConditionKind.ENDLESS_LOOP)
_TEST_OPERATOR = re.compile(r" (and|or|in|is|&&|\|\||[=!]==?|[<>]=?) |^(not |!)")
_PREDICATE_NAME = re.compile(r"\$?(is|has|can|may|should)[_A-Z]")
_LONGEST_LOCAL_TEST = 140
_ESCAPED_SPACE = re.compile(r"\\[nrt]")


def conditions_at(file: CodeFile, body: int | None, span: Span, branch: int | None) -> Conditions:
    """Return the branches and handlers around some code, up to the nearest function with a name.

    Code that stands in none depends on the returns before it, so these are given instead.
    """
    if body is None:
        place = file.place(span)
        return tuple(StepCondition(ConditionKind.IF, each, place) for each in conditions_of(file, branch))
    fact = file.facts.bodies[body]
    found = ControlFlow(FunctionValue(file, body), None).conditions(span, branch) or []
    tests = [_without_comment(each) for each in found if not _goes_without_saying(each)]
    own = tuple(each for each in tests if each.kind is not ConditionKind.EARLY_RETURN) or tuple(tests)
    if fact.defines or fact.around.body is None:
        return own
    outer = conditions_at(file, fact.around.body, fact.span, fact.around.branch)
    return (*(each for each in outer if each.kind is not ConditionKind.EARLY_RETURN), *own)


def returns_before(file: CodeFile, body: int, span: Span, branch: int | None) -> Conditions:
    """Return the conditions under which a function has returned before it comes to some code."""
    found = ControlFlow(FunctionValue(file, body), None).conditions(span, branch) or []
    return tuple(each for each in found if each.kind is ConditionKind.EARLY_RETURN)


def _goes_without_saying(condition: StepCondition) -> bool:
    """True for a loop, and for Go's test that nothing has failed so far."""
    if condition.kind is ConditionKind.IF:
        return condition.text == "err == nil"
    return condition.kind in _LOOPS or condition.text == "err != nil"


def _without_comment(condition: StepCondition) -> StepCondition:
    """Drop a comment that follows the head of a handler."""
    if condition.kind is not ConditionKind.HANDLER:
        return condition
    return structs.replace(condition, text=re.sub(r":?\s+#.*", "", condition.text))


def _branches_around(file: CodeFile, branch: int | None) -> Iterator[int]:
    """Yield a branch and those around it, from the inside out."""
    while branch is not None:
        yield branch
        branch = file.facts.branches[branch].outer


def local_tests_at(file: CodeFile, branch: int | None) -> tuple[LocalTest, ...]:
    """Return what `is_shared` stands for in `if not is_shared`, where one short test gives it its value."""
    found = {}
    pending = [file.facts.branches[each].test for each in _branches_around(file, branch)]
    for term in pending:
        if type(term) is terms.UnknownTerm and term.operator in ("not", "and", "or"):
            pending += term.operands
        elif type(term) is terms.ChoiceTerm:
            pending += term.options
        elif type(term) is terms.VariableTerm and len(term.assignments) == 1:
            assignment, name = file.facts.assignments[term.assignments[0]], file.source(term.span)
            # Neither the variable of a loop nor one of several that are assigned together fits this.
            plain = rf"(?:\w+ )*{re.escape(name)}(?:: \w+)? ?:?= ?(?:\( (.*) \)|(.*?));?"
            written = re.fullmatch(plain, file.source(assignment.span))
            code = (written[1] or written[2]) if written else ""
            is_test = _TEST_OPERATOR.search(code) or _PREDICATE_NAME.match(name)
            if is_test and 0 < len(code) <= _LONGEST_LOCAL_TEST:
                found[name] = LocalTest(name, code, file.place(assignment.span))
    return tuple(sorted(found.values(), key=lambda each: each.place))


def returned_in(file: CodeFile, body: int) -> Iterator[tuple[Expression, int | None]]:
    """Yield what a function returns, with the branch of its `return`."""
    fact = file.facts.bodies[body]
    for result in fact.results:
        returns = (e for e in fact.exits if e.kind is ExitKind.RETURN and contains(e.span, result.span))
        yield Expression(file, result), next((each.branch for each in returns), fact.around.branch)


def owner_of_body(file: CodeFile, body: int) -> str:
    """Return the id of the definition that is, or holds, a function."""
    owner = file.code.declared_in(file, file.facts.bodies[body].around.owner)
    return owner.id if owner else file.path


def shown_text(expression: Expression) -> str:
    """Return a text that is written out or is a constant, with `UNKNOWN` for each part that is computed.

    Literals are not masked, so one whose lines hold a secret gives nothing.
    """
    origins = expression.origins if isinstance(expression.term, NAMES) else [expression]
    if len(origins) != 1:
        return ""
    parts = _parts(origins[0].term)
    texts = [p.value if type(p) is terms.LiteralTerm and isinstance(p.value, str) else None for p in parts]
    if not any(texts) or MASK in origins[0].source:
        return ""
    text = "".join(UNKNOWN if each is None else each for each in texts)
    return " ".join(_ESCAPED_SPACE.sub(" ", text).split())


def _parts(term: terms.Term | None) -> list[terms.Term | None]:
    return (
        [each for part in term.parts for each in _parts(part)] if type(term) is terms.JoinedTerm else [term]
    )
