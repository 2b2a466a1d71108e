"""The records of a plan."""

from dataclasses import dataclass
from enum import StrEnum


class Planner(StrEnum):
    """Who wrote a plan."""

    HEURISTIC = "heuristic"
    MODEL = "model"
    MANUAL = "manual"


SURFACE_SLUGS = frozenset({"commands", "configuration", "routes"})
STANDARD_SLUGS = SURFACE_SLUGS | {
    "overview",
    "installation",
    "architecture",
    "development",
    "contributing",
    "security",
    "changelog",
}
"""Pages about the whole project. They may cite a source file, but are never its home."""


@dataclass(frozen=True, slots=True)
class PlannedPage:
    """One page of the wiki. `files` is its whole membership."""

    slug: str
    title: str
    purpose: str = ""
    files: tuple[str, ...] = ()
    parent: str | None = None

    @property
    def is_component(self) -> bool:
        """Whether the page is the home of its files."""
        return self.slug not in STANDARD_SLUGS


@dataclass(frozen=True, slots=True)
class Plan:
    """The pages in reading order, each parent before its children."""

    planner: Planner
    fingerprint: str
    pages: tuple[PlannedPage, ...]
