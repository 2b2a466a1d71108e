"""The records of fault localization: the leads, and the locations that they point to."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, StrEnum, auto

from mkdocs_repoplan.changes.localization.weights import LocalizationWeights


class Confidence(StrEnum):
    """How well the evidence singles out the first place's file."""

    HIGH = "High"
    MEDIUM = "Medium"
    LOW = "Low"


class LeadKind(Enum):
    """A kind of evidence."""

    FRAME = auto()
    """A traceback passes through the code."""
    PATH = auto()
    """The issue gives the file's path, or links to it."""
    NAME = auto()
    """The issue names the definition."""
    QUOTE = auto()
    """The issue repeats a message or a line of the code."""
    LABEL = auto()
    """The issue repeats a text of the screen, which the code shows."""
    URL = auto()
    """The code handles a URL of the issue."""
    SYSTEM = auto()
    """The issue names a command, a job, a setting or a table, and the code is behind it."""
    GRAPH = auto()
    """The code is one step from what the issue names, which calls, extends or renders it, for example."""
    HISTORY = auto()
    """Commits whose subjects are like the title changed the file."""


@dataclass(frozen=True, slots=True)
class Lead:
    """One reason to look at a file, or at a line in it."""

    kind: LeadKind
    strength: float
    """From 0 to 1."""
    path: str
    line: int | None
    """None where it is about the whole file."""
    evidence: str
    """The sentence that tells the user of it."""

    @property
    def weight(self) -> float:
        """What it adds to a file's score."""
        if self.kind in (LeadKind.QUOTE, LeadKind.GRAPH):
            return self.strength * LocalizationWeights.INDIRECT_LEAD
        if self.kind is LeadKind.URL:
            return self.strength * LocalizationWeights.URL
        if self.kind is LeadKind.HISTORY:
            return self.strength * LocalizationWeights.HISTORY
        return self.strength


def total_weight(leads: Iterable[Lead]) -> float:
    """Return the sum of the leads' weights, the same in whatever order they were found."""
    return math.fsum(lead.weight for lead in leads)


@dataclass(frozen=True, slots=True)
class FaultLocation:
    """A definition, or lines outside any, as they are in the repository now."""

    path: str
    start: int
    end: int
    symbol: str | None
    """The definition's id."""
    score: float = 0
    evidence: tuple[str, ...] = ()
    """Sentences of one line, the strongest first. Their only markup is code spans."""


@dataclass(frozen=True, slots=True)
class Localization:
    """The likely places and the likely files, the best first."""

    places: tuple[FaultLocation, ...]
    candidates: tuple[str, ...]
    confidence: Confidence
