"""The records of a fix plan. Their fields are those of `fix-plan --json`, a stored format."""

from msgspec import Struct

from mkdocs_repoplan.changes.localization import Confidence

VERSION = 1


class Issue(Struct, frozen=True):
    """What was reported, as its author wrote it."""

    title: str
    body: str = ""
    number: int | None = None
    feedback: tuple[str, ...] = ()
    """Comments that the plan must heed, oldest first."""


class PlanStep(Struct, frozen=True):
    """One thing to do. A new test has a path but no lines, and a person's own step may have neither."""

    text: str
    path: str | None = None
    start: int | None = None
    end: int | None = None
    symbol: str | None = None
    """The id of the definition at those lines, by which it is found when they have moved."""


class PlannedFile(Struct, frozen=True):
    """Lines that are likely to change. Only a person's edit leaves them out."""

    path: str
    start: int | None = None
    end: int | None = None
    reason: str = ""


class FixPlan(Struct, frozen=True, kw_only=True):
    """Each text is one line, in which only code spans are markup: see `inert`."""

    version: int = VERSION
    issue: int | None = None
    summary: str
    scope: str = ""
    confidence: Confidence = Confidence.LOW
    notes: tuple[str, ...] = ()
    """What the confidence rests on, and whether a model took part."""
    root_cause: tuple[str, ...] = ()
    will_do: tuple[PlanStep, ...] = ()
    wont_do: tuple[str, ...] = ()
    files: tuple[PlannedFile, ...] = ()
    testing: tuple[str, ...] = ()
    risks: tuple[str, ...] = ()
    candidates: tuple[str, ...] = ()
    """The files that fit the issue, best first. The Markdown form leaves them out."""
