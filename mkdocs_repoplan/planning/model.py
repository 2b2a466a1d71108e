"""The records of a plan."""

from dataclasses import dataclass
from enum import StrEnum


class Planner(StrEnum):
    """Who wrote a plan."""

    HEURISTIC = "heuristic"
    MODEL = "model"
    MANUAL = "manual"


@dataclass(frozen=True, slots=True)
class PlannedPage:
    """One page of the wiki. `files` is its whole membership."""

    slug: str
    title: str
    purpose: str = ""
    files: tuple[str, ...] = ()
    parent: str | None = None


@dataclass(frozen=True, slots=True)
class Plan:
    """The pages in reading order, each parent before its children."""

    planner: Planner
    fingerprint: str
    pages: tuple[PlannedPage, ...]
