"""Asks a model for an issue's cause and the steps that fix it, and refuses claims without evidence."""

import builtins
import keyword
import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from textwrap import dedent

import msgspec

from mkdocs_repoplan import llm
from mkdocs_repoplan.changes.fix_plan.model import Issue
from mkdocs_repoplan.changes.localization import Confidence, FaultLocation
from mkdocs_repoplan.errors import BadReply
from mkdocs_repoplan.graph.model import Graph
from mkdocs_repoplan.pages.model import Citation
from mkdocs_repoplan.pages.prose.checks import cited_text, find_fault, tidy, unknown_names
from mkdocs_repoplan.repo.model import Inventory

log = logging.getLogger(__name__)

_MAX_STEPS, _MAX_ITEMS = 6, 3
_MAX_EVIDENCE_TOKENS, _MAX_OUTPUT_TOKENS = 8000, 2000


@dataclass(frozen=True)
class CitedText:
    """A text, and the id of the evidence that it is about."""

    evidence: str
    text: str


@dataclass(frozen=True)
class Diagnosis:
    """A model's reply: the cause of an issue and how to fix it. `new_names` is what the fix would define."""

    cause: tuple[CitedText, ...]
    steps: tuple[CitedText, ...]
    summary: str
    confidence: Confidence
    tests: tuple[str, ...] = ()
    wont_do: tuple[str, ...] = ()
    risks: tuple[str, ...] = ()
    new_names: tuple[str, ...] = ()


def diagnose(
    issue: Issue, places: dict[str, FaultLocation], inventory: Inventory, graph: Graph, client: llm.Client
) -> Diagnosis:
    """Return an answer that cites only these places, by their ids, and names only code that exists."""
    cited = [Citation(place.path, place.start, place.end) for place in places.values()]
    issue_words = {*re.findall(r"\w+", "\n".join((issue.title, issue.body, *issue.feedback)))}
    issue_words |= {*dir(builtins), *keyword.kwlist}

    def fault(text: str, new_names: Sequence[str] = ()) -> str | None:
        """Say what is wrong with a text. It may name code that exists, or is in the issue or `new_names`."""
        known = issue_words.union(re.findall(r"\w+", " ".join(new_names)))
        unknown = unknown_names(text, cited, graph, inventory)
        unknown = [name for name in unknown if "/" in name or not known.issuperset(re.findall(r"\w+", name))]
        if found := find_fault(text):
            return found
        return f"names {', '.join(unknown)}, which the code does not have" if unknown else None

    def accept(reply: object) -> Diagnosis:
        diagnosis = _read_diagnosis(reply)
        faults = [] if diagnosis.cause and diagnosis.steps else ["The plan needs a cause and a step."]
        if found := fault(diagnosis.summary, diagnosis.new_names):
            faults.append(f"The summary {found}.")
        for label, claims, new in (
            ("Cause", diagnosis.cause, ()),
            ("Step", diagnosis.steps, diagnosis.new_names),
        ):
            for number, claim in enumerate(claims, 1):
                found = fault(claim.text, new) if claim.evidence in places else "cites no evidence"
                if found:
                    faults.append(f"{label} {number} {found}.")
        if faults:
            raise BadReply(" ".join(faults))

        def valid_remarks(texts: Sequence[str]) -> tuple[str, ...]:
            """Drop the faulty remarks. A plan can do without one, so that is not worth another call."""
            judged = {
                text: fault(text, diagnosis.new_names) for text in map(tidy, texts[:_MAX_ITEMS]) if text
            }
            for found in filter(None, judged.values()):
                log.info("One of the model's remarks is left out: it %s.", found)
            return tuple(text for text, found in judged.items() if not found)

        return replace(
            diagnosis,
            tests=valid_remarks(diagnosis.tests),
            wont_do=valid_remarks(diagnosis.wont_do),
            risks=valid_remarks(diagnosis.risks),
        )

    sources = {id: dedent(cited_text(lines, inventory)) for id, lines in zip(places, cited, strict=True)}
    return client.ask(_request(issue, places, sources, client), accept)


def _read_diagnosis(reply: object) -> Diagnosis:
    """Convert a reply, tidy its texts and drop repeated ones."""
    try:
        diagnosis = msgspec.convert(reply, Diagnosis)
    except msgspec.ValidationError as error:
        raise BadReply(f"The JSON does not follow the schema: {error}.") from error
    cause, steps = (
        tuple(dict.fromkeys(CitedText(claim.evidence, tidy(claim.text)) for claim in claims))
        for claims in (diagnosis.cause[:_MAX_ITEMS], diagnosis.steps)
    )
    if steps[_MAX_STEPS:]:
        raise BadReply(f"A plan has at most {_MAX_STEPS} steps.")
    return replace(diagnosis, summary=tidy(diagnosis.summary), cause=cause, steps=steps)


def _request(
    issue: Issue, places: dict[str, FaultLocation], sources: dict[str, str], client: llm.Client
) -> llm.Request:
    """Build the request. The issue and the source of each place are cut to fit the model's input limit."""
    system = llm.prompt("fix_system.jinja", settings=client.settings)
    budget = client.settings.max_input_tokens - llm.count_tokens(system)
    texts = dict.fromkeys(places, "")

    def prompt() -> str:
        report = llm.cut(f"{issue.title}\n\n{issue.body}", budget // 4)
        feedback = llm.cut("\n\n".join(reversed(issue.feedback)), budget // 8)
        return llm.prompt("fix.jinja", report=report, feedback=feedback, places=places, texts=texts)

    # Short excerpts leave their share of the budget to the long ones.
    room = min(_MAX_EVIDENCE_TOKENS, (budget - llm.count_tokens(prompt())) * 9 // 10)
    for done, id in enumerate(sorted(places, key=lambda id: len(sources[id]))):
        texts[id] = llm.cut(sources[id], max(room // (len(places) - done), 20))
        room -= llm.count_tokens(texts[id])

    text = {"type": "string"}
    claim = llm.object_schema(evidence=text | {"enum": [*places]}, text=text)
    remarks = llm.list_schema(text, _MAX_ITEMS)
    schema = llm.object_schema(
        cause=llm.list_schema(claim, _MAX_ITEMS),
        steps=llm.list_schema(claim, _MAX_STEPS),
        summary=text,
        tests=remarks,
        wont_do=remarks,
        risks=remarks,
        new_names=llm.list_schema(text, _MAX_STEPS) | {"minItems": 0},
        confidence=text | {"enum": [level.value for level in Confidence]},
    )
    return llm.Request(system, prompt(), schema, "fix_plan", _MAX_OUTPUT_TOKENS)
