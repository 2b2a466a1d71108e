"""Turns an issue into a plan: finds the places, lets a model explain them if there is one, and words it."""

import logging
import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from msgspec import structs

from mkdocs_repoplan.changes.fix_plan import tests_and_risks
from mkdocs_repoplan.changes.fix_plan.document import cite
from mkdocs_repoplan.changes.fix_plan.feedback import contains_place, locate_with_feedback
from mkdocs_repoplan.changes.fix_plan.issue_text import condense_report
from mkdocs_repoplan.changes.fix_plan.model import FixPlan, Issue, PlannedFile, PlanStep
from mkdocs_repoplan.changes.fix_plan.safe_text import clean_pasted_text, inert, is_quotable
from mkdocs_repoplan.changes.fix_plan.similar_fields import merge_similar_fields
from mkdocs_repoplan.changes.impact import Version
from mkdocs_repoplan.changes.localization import Confidence, FaultLocation
from mkdocs_repoplan.console import count
from mkdocs_repoplan.errors import MODEL_FAILURES
from mkdocs_repoplan.graph import queries
from mkdocs_repoplan.graph.model import Graph, Symbol
from mkdocs_repoplan.pages.citations import verify
from mkdocs_repoplan.pages.model import Citation
from mkdocs_repoplan.repo.model import Inventory
from mkdocs_repoplan.system.model import System

if TYPE_CHECKING:
    from mkdocs_repoplan.changes.fix_plan.diagnosis import Diagnosis
    from mkdocs_repoplan.llm import Client

log = logging.getLogger(__name__)

# With the bounds on a model's answer, these keep a plan within GitHub's limit for a comment.
_MAX_PLACES = 5
"""Listed in a plan that is made without a model."""
_MAX_OFFERED = 8
"""Of the located places, those that a model is shown."""
_MAX_NEIGHBOURS = 4
"""Callers and callees of the best place, which it is shown as well."""
_MAX_COMMENTS = 5
_TITLE_LENGTH = 200
_TEXT_LENGTH = 700
_PARAGRAPH_LENGTH = 1400
_CONFIDENCE_NOTES = {
    Confidence.HIGH: "The evidence singles out one file.",
    Confidence.MEDIUM: "The evidence points at a likely place, but others may fit too.",
    Confidence.LOW: "The evidence is weak. A traceback, an error message or a function's name would help.",
}
_CITED = re.compile(
    r"(?<![\w./-])(?!//)([\w./-]+\.(?!com\b|org\b|net\b|io\b)[a-z]{1,5}):(\d{1,9})(?:-(\d{1,9}))?"
)


def plan_fix(
    issue: Issue,
    inventory: Inventory,
    graph: Graph,
    client: "Client | None" = None,
    system: System | None = None,
) -> FixPlan:
    """Return the plan for an issue. If the model fails, the plan is made without it, and says so."""
    issue = Issue(
        clean_pasted_text(issue.title),
        clean_pasted_text(issue.body),
        issue.number,
        tuple(map(clean_pasted_text, issue.feedback)),
    )
    now = Version(inventory, graph)
    located, ruled_out = locate_with_feedback(issue, inventory, graph, system)
    places = _verified(located.places, inventory)
    confidence = located.confidence if places else Confidence.LOW
    plan, changed = _plan_without_model(issue, _distinct_places(places), confidence, inventory)
    if client and places:
        from mkdocs_repoplan.changes.fix_plan.diagnosis import diagnose

        offered = merge_similar_fields(places, graph)[:_MAX_OFFERED]
        offered += _verified(_neighbours(offered, ruled_out, now), inventory)[:_MAX_NEIGHBOURS]
        numbered = {f"E{number}": place for number, place in enumerate(offered, 1)}
        try:
            diagnosis = diagnose(issue, numbered, inventory, graph, client)
            plan, changed = _plan_from_diagnosis(diagnosis, numbered, confidence)
        except MODEL_FAILURES as error:
            log.warning("The plan is made without the model. %s", error)
            plan = structs.replace(plan, notes=(*plan.notes, "The model gave no usable answer."))
    feedback = [f"Feedback: {_quote(comment, inventory)}" for comment in issue.feedback[-_MAX_COMMENTS:]]
    ruled_out_notes = [
        f"Won't change `{symbol.qualname}`, as the feedback asks" for symbol in ruled_out[-_MAX_COMMENTS:]
    ]
    plan = structs.replace(
        plan,
        issue=issue.number,
        root_cause=_safe_paragraphs([*plan.root_cause, *feedback]),
        wont_do=_safe_paragraphs(
            [
                *ruled_out_notes,
                *(plan.wont_do or ["Won't refactor, or change what the issue does not ask for"]),
            ]
        ),
        candidates=tuple(dict.fromkeys([*(place.path for place in changed), *located.candidates])),
    )
    return _with_tests_and_risks(plan, changed, issue.title, now)


def _plan_without_model(
    issue: Issue, places: list[FaultLocation], confidence: Confidence, inventory: Inventory
) -> tuple[FixPlan, list[FaultLocation]]:
    """Return a plan that only says where to look, and the places that its steps name."""
    is_sure = confidence is Confidence.HIGH
    changed = places[:1] + _runners_up(places, is_file_sure=is_sure)[:2]
    title = _quote(issue.title, inventory, _TITLE_LENGTH)
    where = f", starting at {_describe_place(places[0])}" if places else ": no code in the repository fits it"
    report = _quote(condense_report(issue.body), inventory, _PARAGRAPH_LENGTH)
    tasks = ["Find the cause and fix it, starting here", *["If the cause is not above, look here"] * 2]
    plan = FixPlan(
        summary=inert(f'Investigate "{title}"{where}'),
        scope="up to " if changed[1:] and not is_sure else "",
        confidence=confidence,
        notes=(f"{_CONFIDENCE_NOTES[confidence]} This plan says where to look, not what the cause is.",),
        root_cause=(
            *([f"The issue says: {report}"] if report else []),
            "The cause has not been determined." + (" The likely places, best first:" if places else ""),
            *(f"{_describe_place(place)}: {_quote(' '.join(place.evidence), inventory)}" for place in places),
        ),
        will_do=tuple(map(_step, tasks, changed)),
        files=tuple(_file(place, _quote("".join(place.evidence[:1]), inventory)) for place in changed),
    )
    return plan, changed


def _runners_up(places: list[FaultLocation], *, is_file_sure: bool) -> list[FaultLocation]:
    """Return the places with half the best score or more: in the best file if it is sure, else outside."""
    close = [place for place in places[1:] if place.score >= places[0].score / 2]
    if is_file_sure:
        return [place for place in close if place.path == places[0].path]
    return [place for place in close if place.path != places[0].path]


def _plan_from_diagnosis(
    diagnosis: "Diagnosis", places: dict[str, FaultLocation], located_confidence: Confidence
) -> tuple[FixPlan, list[FaultLocation]]:
    """Return the plan that a model's diagnosis gives, and the places that its steps name.

    `places` has the evidence that the model saw, by id. The plan takes the lower of the model's confidence
    and that of the search.
    """
    steps = [(claim.text, places[claim.evidence]) for claim in diagnosis.steps]
    changed = list(dict.fromkeys(place for _, place in steps))
    # The search was sure only of the first place's file.
    if located_confidence is Confidence.HIGH and all(place.path != places["E1"].path for place in changed):
        located_confidence = Confidence.MEDIUM
    causes = [(claim.text, places[claim.evidence]) for claim in diagnosis.cause]
    plan = FixPlan(
        summary=inert(diagnosis.summary, _TEXT_LENGTH),
        confidence=max(diagnosis.confidence, located_confidence, key=list(Confidence).index),
        notes=(
            f"{_CONFIDENCE_NOTES[located_confidence]} "
            "A model wrote the cause and the steps; nothing has been run.",
        ),
        root_cause=tuple(f"{_describe_place(place)}: {text}" for text, place in causes),
        will_do=tuple(_step(text, place) for text, place in steps),
        wont_do=diagnosis.wont_do,
        files=tuple(_file(place, next(text for text, at in steps if at == place)) for place in changed),
        testing=diagnosis.tests,
        risks=diagnosis.risks,
    )
    return plan, changed


def _with_tests_and_risks(plan: FixPlan, changed: list[FaultLocation], title: str, now: Version) -> FixPlan:
    """Add the new test, the tests to run and the code that depends on the change."""
    if not changed:
        steps = (PlanStep("Ask for a traceback, an error message or the steps to reproduce"),)
        return structs.replace(
            plan,
            scope="unknown",
            will_do=steps,
            testing=("Reproduce the issue first",),
            risks=("The cause may lie outside this repository",),
        )
    tests = tests_and_risks.nearest_tests(changed, title, now)
    test_file = tests_and_risks.file_for_new_test(changed[0], tests, now)
    task = f"Add a test: {plan.testing[0]}" if plan.testing else "Add a test that fails before the fix"
    # Each file is listed once, at its best place. The steps have them all.
    files: dict[str, PlannedFile] = {}
    for file in plan.files:
        files.setdefault(file.path, file)
    if test_file and (length := now.inventory.files[test_file].lines):
        files.setdefault(test_file, PlannedFile(test_file, length, length, "Add the test at the end"))
    scope = f"{plan.scope}{count(len(files), 'file')} changed, 1 test added"
    return structs.replace(
        plan,
        scope=scope if test_file in files else f"{scope} in a new file",
        will_do=(*plan.will_do, PlanStep(inert(task, _TEXT_LENGTH), test_file)),
        files=tuple(files.values()),
        testing=_safe_paragraphs([*plan.testing, *tests_and_risks.testing_advice(changed[0], tests, now)]),
        risks=_safe_paragraphs(
            [*plan.risks, *tests_and_risks.risks(changed, now)] or ["Nothing else is known to use this code"]
        ),
    )


def _distinct_places(places: Iterable[FaultLocation]) -> list[FaultLocation]:
    """Return the best places for a reader: none that overlaps a better one, and at most two in a file."""
    kept: list[FaultLocation] = []
    for place in places:
        beside = [other for other in kept if other.path == place.path]
        if len(beside) < 2 and all(place.end < other.start or other.end < place.start for other in beside):
            kept.append(place)
    return kept[:_MAX_PLACES]


def _neighbours(
    places: Sequence[FaultLocation], ruled_out: Sequence[Symbol], now: Version
) -> list[FaultLocation]:
    """Return what the best place calls, and what calls it: a fault often shows one call away."""
    if not (id := places[0].symbol):
        return []
    graph = now.graph
    near = {edge.target: "E1 calls it." for edge in queries.callees(graph, id)}
    near |= {edge.source: "It calls E1." for edge in queries.callers(graph, id)}
    symbols = [graph.symbols[id] for id in near if all(id != place.symbol for place in places)]
    found = [
        FaultLocation(symbol.path, symbol.start, symbol.end, symbol.id, 0, (near[symbol.id],))
        for symbol in symbols
        if symbol.id != symbol.path and not queries.is_test_code(graph, now.inventory, symbol)
    ]
    return [place for place in found if not any(contains_place(symbol, place) for symbol in ruled_out)]


def _verified(places: Iterable[FaultLocation], inventory: Inventory) -> list[FaultLocation]:
    """Keep the places whose lines are in the files as they are now, and whose names a plan can hold."""
    kept = []
    for place in places:
        cited = Citation(place.path, place.start, place.end)
        if is_quotable(place.symbol or place.path) and not verify([("", cited)], inventory):
            kept.append(place)
        else:
            log.info("%s is left out: its name cannot be shown, or its lines are gone.", place.path)
    return kept


def _quote(text: str, inventory: Inventory, limit: int = _TEXT_LENGTH) -> str:
    """Return someone's words as safe text. A `path:line` loses its line number if that does not exist."""

    def checked(cited: re.Match[str]) -> str:
        file = inventory.files.get(cited[1])
        start, end = int(cited[2]), int(cited[3] or cited[2])
        return cited[0] if file and 1 <= start <= end <= file.lines else cited[1]

    return _CITED.sub(checked, inert(text, limit))


def _safe_paragraphs(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(inert(text, _PARAGRAPH_LENGTH) for text in texts)


def _describe_place(place: FaultLocation) -> str:
    cited = cite(place.path, place.start, place.end)
    return f"`{place.symbol.removeprefix(f'{place.path}::')}` in {cited}" if place.symbol else cited


def _step(text: str, place: FaultLocation) -> PlanStep:
    return PlanStep(inert(text, _TEXT_LENGTH), place.path, place.start, place.end, place.symbol)


def _file(place: FaultLocation, reason: str) -> PlannedFile:
    return PlannedFile(place.path, place.start, place.end, inert(reason, _TITLE_LENGTH))
