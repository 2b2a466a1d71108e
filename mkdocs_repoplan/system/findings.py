"""What the steps of `build.py` have found so far."""

from dataclasses import dataclass, field

from mkdocs_repoplan.system.model import DataEntity, EntryKind, EntryPoint, Gap, Place, Process, Setting


@dataclass
class Findings:
    """Each step adds to these lists, and may read or replace what earlier steps have added."""

    entry_points: list[EntryPoint] = field(default_factory=list)
    entities: list[DataEntity] = field(default_factory=list)
    settings: list[Setting] = field(default_factory=list)
    processes: list[Process] = field(default_factory=list)
    gaps: list[Gap] = field(default_factory=list)
    pages: set[Place] = field(default_factory=set)
    """Where the routes are declared that a browser navigates to, and that no request of a front end means."""

    def add_route_gap(self, reason: str, place: Place) -> None:
        """Note a place whose routes are missing from the list, or are known only in part."""
        self.gaps.append(Gap(reason, place, EntryKind.ROUTE))
