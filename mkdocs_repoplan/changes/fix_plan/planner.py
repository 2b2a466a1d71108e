"""Turns an issue into a plan: finds the places, lets a model explain them if there is one, and words it."""

import logging
import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from msgspec import structs

from mkdocs_repoplan.changes.fix_plan import tests_and_risks
from mkdocs_repoplan.changes.fix_plan.document import cite
from mkdocs_repoplan.changes.fix_plan.feedback import holds, locate_with_feedback
from mkdocs_repoplan.changes.fix_plan.issue_text import condense_report
from mkdocs_repoplan.changes.fix_plan.model import FixPlan, Issue, PlannedFile, PlanStep
from mkdocs_repoplan.changes.fix_plan.safe_text import clean_pasted_text, inert, is_quotable
from mkdocs_repoplan.changes.impact import Version
from mkdocs_repoplan.changes.localization import Confidence, FaultLocation
from mkdocs_repoplan.errors import BadReply, BudgetSpent, CallFailed, ModelError
from mkdocs_repoplan.graph import queries
from mkdocs_repoplan.graph.model import Graph, Symbol
from mkdocs_repoplan.pages.citations import verify
from mkdocs_repoplan.pages.model import Citation
from mkdocs_repoplan.pages.plural import count
from mkdocs_repoplan.repo.model import Inventory

if TYPE_CHECKING:
    from mkdocs_repoplan.changes.fix_plan.diagnosis import Diagnosis
    from mkdocs_repoplan.llm import Client

log = logging.getLogger(__name__)

# With the bounds on a model's answer, these keep a plan within GitHub's limit for a comment.
_PLACES, _OFFERED, _NEIGHBOURS, _COMMENTS = 5, 8, 4, 5
_TITLE, _TEXT, _PARAGRAPH = 200, 700, 1400
_BASIS = {
    Confidence.HIGH: "The evidence singles out one file.",
    Confidence.MEDIUM: "The evidence points at a likely place, but others may fit too.",
    Confidence.LOW: "The evidence is weak. A traceback, an error message or a function's name would help.",
}
_CITED = re.compile(
    r"(?<![\w./-])(?!//)([\w./-]+\.(?!com\b|org\b|net\b|io\b)[a-z]{1,5}):(\d{1,9})(?:-(\d{1,9}))?"
)


def plan_fix(issue: Issue, inventory: Inventory, graph: Graph, client: "Client | None" = None) -> FixPlan:
    """Return the plan. If the model fails, that is the one made without it, which says so."""
    issue = Issue(
        clean_pasted_text(issue.title),
        clean_pasted_text(issue.body),
        issue.number,
        tuple(map(clean_pasted_text, issue.feedback)),
    )
    now = Version(inventory, graph)
    located, ruled_out = locate_with_feedback(issue, inventory, graph)
    places = _verified(located.places, inventory)
    confidence = located.confidence if places else Confidence.LOW
    plan, changed = _likely(issue, _varied(places), confidence, inventory)
    if client and places:
        from mkdocs_repoplan.changes.fix_plan.diagnosis import diagnose

        offered = places[:_OFFERED]
        offered += _verified(_neighbours(offered, ruled_out, now), inventory)[:_NEIGHBOURS]
        numbered = {f"E{number}": place for number, place in enumerate(offered, 1)}
        try:
            plan, changed = _explained(
                diagnose(issue, numbered, inventory, graph, client), numbered, confidence
            )
        except (BadReply, BudgetSpent, CallFailed, ModelError) as error:
            log.warning("The plan is made without the model. %s", error)
            plan = structs.replace(plan, notes=(*plan.notes, "The model gave no usable answer."))
    feedback = [f"Feedback: {_quote(comment, inventory)}" for comment in issue.feedback[-_COMMENTS:]]
    spared = [f"Won't change `{symbol.qualname}`, as the feedback asks" for symbol in ruled_out[-_COMMENTS:]]
    plan = structs.replace(
        plan,
        issue=issue.number,
        root_cause=_lines([*plan.root_cause, *feedback]),
        wont_do=_lines(
            [*spared, *(plan.wont_do or ["Won't refactor, or change what the issue does not ask for"])]
        ),
        candidates=tuple(dict.fromkeys([*(place.path for place in changed), *located.candidates])),
    )
    return _with_reach(plan, changed, issue.title, now)


def _likely(
    issue: Issue, places: list[FaultLocation], confidence: Confidence, inventory: Inventory
) -> tuple[FixPlan, list[FaultLocation]]:
    """Return what can be said without knowing the cause, and the places that it would change."""
    rivals = [place for place in places[1:] if place.score >= places[0].score / 2]
    # Where the file is sure, the doubt is about the place in it.
    is_sure = confidence is Confidence.HIGH
    changed = places[:1] + [place for place in rivals if (place.path == places[0].path) == is_sure][:2]
    title = _quote(issue.title, inventory, _TITLE)
    where = f", starting at {_name(places[0])}" if places else ": no code in the repository fits it"
    report = _quote(condense_report(issue.body), inventory, _PARAGRAPH)
    tasks = ["Find the cause and fix it, starting here", *["If the cause is not above, look here"] * 2]
    plan = FixPlan(
        summary=inert(f'Investigate "{title}"{where}'),
        scope="up to " if changed[1:] and not is_sure else "",
        confidence=confidence,
        notes=(f"{_BASIS[confidence]} This plan says where to look, not what the cause is.",),
        root_cause=(
            *([f"The issue says: {report}"] if report else []),
            "The cause has not been determined." + (" The likely places, best first:" if places else ""),
            *(f"{_name(place)}: {_quote(' '.join(place.evidence), inventory)}" for place in places),
        ),
        will_do=tuple(map(_step, tasks, changed)),
        files=tuple(_file(place, _quote("".join(place.evidence[:1]), inventory)) for place in changed),
    )
    return plan, changed


def _explained(
    answer: "Diagnosis", places: dict[str, FaultLocation], evident: Confidence
) -> tuple[FixPlan, list[FaultLocation]]:
    steps = [(claim.text, places[claim.evidence]) for claim in answer.steps]
    changed = list(dict.fromkeys(place for _, place in steps))
    # What the evidence bears, it bears for the first place's file alone.
    if evident is Confidence.HIGH and all(place.path != places["E1"].path for place in changed):
        evident = Confidence.MEDIUM
    causes = [(claim.text, places[claim.evidence]) for claim in answer.cause]
    plan = FixPlan(
        summary=inert(answer.summary, _TEXT),
        confidence=max(answer.confidence, evident, key=list(Confidence).index),
        notes=(f"{_BASIS[evident]} A model wrote the cause and the steps; nothing has been run.",),
        root_cause=tuple(f"{_name(place)}: {text}" for text, place in causes),
        will_do=tuple(_step(text, place) for text, place in steps),
        wont_do=answer.wont_do,
        files=tuple(_file(place, next(text for text, at in steps if at == place)) for place in changed),
        testing=answer.tests,
        risks=answer.risks,
    )
    return plan, changed


def _with_reach(plan: FixPlan, changed: list[FaultLocation], title: str, now: Version) -> FixPlan:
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
    home = tests_and_risks.home_of_test(changed[0], tests, now)
    task = f"Add a test: {plan.testing[0]}" if plan.testing else "Add a test that fails before the fix"
    files = [*plan.files]
    if home and (length := now.inventory.files[home].lines):
        files.append(PlannedFile(home, length, length, "Add the test at the end"))
    number = len({file.path for file in files}) + (not home)
    return structs.replace(
        plan,
        scope=f"{plan.scope}{count(number, 'file')} changed, 1 test added",
        will_do=(*plan.will_do, PlanStep(inert(task, _TEXT), home)),
        files=tuple(files),
        testing=_lines([*plan.testing, *tests_and_risks.testing(changed[0], tests, now)]),
        risks=_lines(
            [*plan.risks, *tests_and_risks.risks(changed, now)] or ["Nothing else is known to use this code"]
        ),
    )


def _varied(places: Iterable[FaultLocation]) -> list[FaultLocation]:
    """Return the best places for a reader: none that overlaps a better one, and at most two in a file."""
    kept: list[FaultLocation] = []
    for place in places:
        beside = [other for other in kept if other.path == place.path]
        if len(beside) < 2 and all(place.end < other.start or other.end < place.start for other in beside):
            kept.append(place)
    return kept[:_PLACES]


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
    return [place for place in found if not any(holds(symbol, place) for symbol in ruled_out)]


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


def _quote(text: str, inventory: Inventory, limit: int = _TEXT) -> str:
    """Return someone's words, less any line number that the repository does not bear out."""

    def checked(cited: re.Match[str]) -> str:
        file = inventory.files.get(cited[1])
        return (
            cited[0] if file and 1 <= int(cited[2]) <= int(cited[3] or cited[2]) <= file.lines else cited[1]
        )

    return _CITED.sub(checked, inert(text, limit))


def _lines(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(inert(text, _PARAGRAPH) for text in texts)


def _name(place: FaultLocation) -> str:
    cited = cite(place.path, place.start, place.end)
    return f"`{place.symbol.removeprefix(f'{place.path}::')}` in {cited}" if place.symbol else cited


def _step(text: str, place: FaultLocation) -> PlanStep:
    return PlanStep(inert(text, _TEXT), place.path, place.start, place.end, place.symbol)


def _file(place: FaultLocation, reason: str) -> PlannedFile:
    return PlannedFile(place.path, place.start, place.end, inert(reason, _TITLE))
