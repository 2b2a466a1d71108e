"""The records of a search for an issue's place, and what its evidence weighs."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, StrEnum, auto


class Confidence(StrEnum):
    """How well the evidence singles out the first place's file."""

    HIGH = "High"
    MEDIUM = "Medium"
    LOW = "Low"


class Clue(Enum):
    """A kind of evidence."""

    FRAME = auto()
    PATH = auto()
    NAME = auto()
    QUOTE = auto()
    GRAPH = auto()


@dataclass(frozen=True, slots=True)
class Lead:
    """One reason to look at a file, or at a line in it."""

    clue: Clue
    strength: float
    """From 0 to 1."""
    path: str
    line: int | None
    """None where it is about the whole file."""
    evidence: str

    @property
    def weight(self) -> float:
        """Where the best fit of words weighs 1. A message shows where a fault is noticed, not its cause."""
        return self.strength * (0.5 if self.clue in (Clue.QUOTE, Clue.GRAPH) else 1)


def total_weight(leads: Iterable[Lead]) -> float:
    """Add up leads. Of one kind, each counts half as much as the one before, so agreeing kinds win."""
    total = 0.0
    earlier: Counter[Clue] = Counter()
    for lead in sorted(leads, key=lambda lead: -lead.weight):
        total += lead.weight * 0.5 ** earlier[lead.clue]
        earlier[lead.clue] += 1
    return total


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
