"""The sections on the rules that a page's code enforces, and on the errors that the page defines."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from http import HTTPStatus

from mkdocs_repoplan.analysis.behaviour.model import Refusal
from mkdocs_repoplan.analysis.flows.model import ConditionKind
from mkdocs_repoplan.analysis.symbols import outermost
from mkdocs_repoplan.graph.conventions import is_error_like
from mkdocs_repoplan.graph.model import Symbol
from mkdocs_repoplan.languages.kinds import Kind
from mkdocs_repoplan.pages.behaviour.phrases import (
    answer,
    cite_in,
    is_readable,
    meanings,
    name_of,
    route_of,
    when,
)
from mkdocs_repoplan.pages.citations import cite_place, cite_symbol
from mkdocs_repoplan.pages.components.model import Component, named
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.model import Block, Citation, Line, Paragraph, Section
from mkdocs_repoplan.pages.sections import MAX_SOURCES, make_table, summarise
from mkdocs_repoplan.pages.system.cells import joined, sources_of

_MAX_REFUSALS = 8
_MAX_OF_ONE_FUNCTION = 3
_MIN_ERRORS = 3
_MAX_ERRORS = 30
_MAX_RAISERS = 3
_LONGEST_CONDITIONS = 160
_PROGRAMMERS_MISTAKE = re.compile(
    r"(Type|Assertion|Import|ModuleNotFound|Attribute|NotImplemented|NoMethod|ArgumentNull|NullPointer"
    r"|UnsupportedOperation|NotSupported)(Error|Exception)|Stop\w*Iteration|SystemExit"
)
_TYPE_TEST = re.compile(
    r"\b(isinstance|issubclass|callable|typeof|instanceof|is_a\?|isArray|is_string|is_array)"
)
_OPAQUE_TEST = re.compile(
    r"\W*(not )?(\w*[eE]rr(or)?|ok|success|e)\W*([!=]= nil)?|except( Exception.*)?|rescue( => \w+)?"
    r"|err != nil && (!errors\.Is\(.*|err != \S+)"
)
"""These say that something failed, and not what."""
_ABSENCE_TEST = re.compile(
    r"(not |!)?[\w$.]+( (is None|===? (nil|null|undefined))|\.(nil|blank)\?)?|.*(NotFound|DoesNotExist).*"
)


def refusal_sections(component: Component) -> list[Section]:
    """Return the few refusals that tell most about the rules of a page's code."""
    context = component.context
    own = [e for e in context.analysis.behaviour.refusals if e.owner in component.symbols and _is_a_rule(e)]
    checks = {each.name for each in context.analysis.behaviour.access.checks if not each.is_guard}
    own = [each for each in own if not _repeats_a_check(each, checks)]
    handlers = {entry.handler for entry in component.entry_points}

    def rank(refusal: Refusal) -> tuple[int, float]:
        score = component.score(outermost(context.graph, refusal.owner))
        return -_merit(refusal) - (refusal.owner in handlers), -score

    chosen: dict[object, Refusal] = {}
    counts = Counter[str]()
    for refusal in sorted(own, key=rank):
        key = refusal.message or (refusal.error, refusal.status, refusal.conditions[-1].text)
        if key not in chosen and counts[refusal.owner] < _MAX_OF_ONE_FUNCTION and len(chosen) < _MAX_REFUSALS:
            chosen[key] = refusal
            counts[refusal.owner] += 1
    if not chosen:
        return []
    shown = sorted(chosen.values(), key=lambda refusal: refusal.place)
    rows = []
    for each in shown:
        condition = joined([when(each.conditions, context), meanings(each.local_tests, context)], ". ")
        rows.append(((_place(each, context),), condition, answer(each, context)))
    table = replace(make_table(component.wording.columns("behaviour.refusals"), rows), is_wide=True)
    heading = component.wording.heading("behaviour.refusals.heading")
    return [Section("refusals", heading, (table,), sources_of(each.place for each in shown))]


def _place(refusal: Refusal, context: PageContext) -> Citation:
    return cite_place(refusal.place, route_of(refusal.owner, context) or name_of(refusal.owner, context))


def _repeats_a_check(refusal: Refusal, checks: set[str]) -> bool:
    """True for a denial on the word of a check, which the page on routes explains."""
    is_denial = refusal.status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN)
    return is_denial and not checks.isdisjoint(re.findall(r"(\w+)\(", refusal.conditions[-1].text))


def _is_a_rule(refusal: Refusal) -> bool:
    """False for a check of a programmer's arguments, a failure that is passed on, and a plain 404."""
    if refusal.is_redirect or not is_readable(refusal.conditions):
        return False
    if (refusal.status or 0) >= HTTPStatus.INTERNAL_SERVER_ERROR or _PROGRAMMERS_MISTAKE.fullmatch(
        refusal.error
    ):
        return False
    test = refusal.conditions[-1].text
    if sum(len(each.text) for each in refusal.conditions) > _LONGEST_CONDITIONS:
        return False
    if _TYPE_TEST.search(test) or _OPAQUE_TEST.fullmatch(test):
        return False
    if refusal.status == HTTPStatus.NOT_FOUND and _ABSENCE_TEST.fullmatch(test) and not refusal.local_tests:
        return False
    return bool(refusal.message or refusal.status or refusal.error_id)


def _merit(refusal: Refusal) -> int:
    """A message explains most. An error of the project's own, or a status, is meant for the caller."""
    is_plain = len(refusal.conditions) == 1
    is_own_test = refusal.conditions[-1].kind is not ConditionKind.HANDLER
    is_for_caller = bool(refusal.error_id or refusal.status) and refusal.status != HTTPStatus.NOT_FOUND
    return 2 * bool(refusal.message) + is_for_caller + is_plain + is_own_test


def error_sections(component: Component) -> list[Section]:
    """Return the hierarchy of the errors that a page defines, with who raises each."""
    errors = _error_classes(component)
    if not errors:
        return []
    context = component.context
    raised = defaultdict(list)
    for refusal in context.analysis.behaviour.refusals:
        raised[refusal.error_id].append(refusal)
    rows = [
        (
            (named(error),),
            component.wording.listed(map(named, component.bases(error))),
            summarise(error, context),
            _raisers(raised[error.id], component),
        )
        for error in errors
    ]
    telling = []
    bare: dict[Line, list[Line]] = defaultdict(list)
    for row in rows:
        name, bases, meaning, raisers = row
        if meaning or raisers or not bases:
            telling.append(row)
        else:
            bare[bases].append(name)
    if not any(meaning or raisers for _, _, meaning, raisers in telling):
        return []
    wording = component.wording
    blocks: list[Block] = [replace(make_table(wording.columns("behaviour.errors"), telling), is_wide=True)]
    if bare:
        kinds = (
            wording.line("behaviour.errors.kinds", bases=bases, names=wording.listed(bare[bases]))
            for bases in bare
        )
        blocks.append(Paragraph(joined(kinds)))
    heading = wording.heading("behaviour.errors.heading")
    return [Section("errors", heading, tuple(blocks), tuple(map(cite_symbol, errors[:MAX_SOURCES])))]


def explained_errors(component: Component) -> set[str]:
    """Return the ids of the errors whose meaning the section on errors gives."""
    return {error.id for error in _error_classes(component) if error.doc}


def _error_classes(component: Component) -> list[Symbol]:
    """Return the errors that the section on them explains, each after its base. A few need no section."""
    classes = [each for each in component.definitions if each.kind is Kind.CLASS and each.public]
    errors = [each for each in classes if any(map(is_error_like, [each, *component.bases(each)]))]
    errors = sorted(errors[:_MAX_ERRORS], key=lambda each: (each.path, each.start))
    below: dict[Symbol | None, list[Symbol]] = defaultdict(list)
    for error in errors:
        below[next((base for base in component.bases(error) if base in errors), None)].append(error)

    def in_order(base: Symbol | None) -> Iterator[Symbol]:
        for error in below[base]:
            yield error
            yield from in_order(error)

    return list(in_order(None)) if len(errors) >= _MIN_ERRORS else []


def _raisers(refusals: Sequence[Refusal], component: Component) -> Line:
    """List the most important functions that raise an error. Of a single place, say when.

    That is only an example, as an error may also be stored or handed on, and raised from there.
    """
    context = component.context
    firsts = {each.owner: each for each in reversed(refusals)}
    owners = sorted(firsts, key=lambda id: (-context.importance.scores.get(id, 0), id))
    names = [(cite_in(id, firsts[id].place, context),) for id in owners[:_MAX_RAISERS]]
    if len(refusals) == 1 and (condition := when(refusals[0].conditions, context)):
        return context.wording.line("behaviour.errors.example", name=names[0], when=condition)
    others = [context.wording.line("behaviour.states.others")] if len(owners) > _MAX_RAISERS else []
    return joined([*names, *others], "; ")
