"""Reads and writes `.repoplan/plan.json`, and sets aside whatever in it could not be made again."""

import hashlib
import logging
from collections.abc import Sequence

from mkdocs_repoplan.planning.added_pages import find_predecessors, in_reading_order
from mkdocs_repoplan.planning.document import StoredPlan, Unusable, decode_plan, encode_plan, why_corrupt
from mkdocs_repoplan.planning.model import PageKind, PlannedPage, Planner
from mkdocs_repoplan.state import PLAN_FILE, STATE_FOLDER, State

log = logging.getLogger(__name__)

SHOWN_PATH = f"{STATE_FOLDER}/{PLAN_FILE}"
_IGNORE_FILE = ".gitignore"
_BACKUPS = b"*.bak"


class PlanFile:
    """plan.json as it was found."""

    def __init__(self, state: State) -> None:
        self._state = state
        self._content = state.read(PLAN_FILE)
        found = None if self._content is None else decode_plan(self._content)
        self.plan = found if isinstance(found, StoredPlan) else None
        self.fault = found if isinstance(found, Unusable) else None

    def as_read_back(self, pages: Sequence[PlannedPage]) -> list[PlannedPage]:
        """Return an amended plan in the order that it will have once it is saved and read again."""
        return in_reading_order(pages, self._predecessors(pages))

    def amend(self, planner: Planner, pages: Sequence[PlannedPage], guides: Sequence[str]) -> bool:
        """Store a changed plan, with its new pages below the main list. Say whether that was done."""
        return self._write(encode_plan(planner, pages, self._predecessors(pages), guides), back_up=False)

    def replace(
        self, planner: Planner, pages: Sequence[PlannedPage], guides: Sequence[str], *, back_up: bool
    ) -> bool:
        """Store a whole new plan, and say whether that was done. `back_up` first sets the old one aside."""
        return self._write(encode_plan(planner, pages, {}, guides), back_up=back_up)

    def describe_fault(self) -> str:
        """Say why the file cannot be read."""
        if self.fault is Unusable.CORRUPT:
            return why_corrupt(self._content or b"")
        return self.fault.value if self.fault else ""

    def _predecessors(self, pages: Sequence[PlannedPage]) -> dict[str, str | None]:
        main_list = self.plan.main_list if self.plan else set()
        # The overview starts the main list, which must not be empty.
        return find_predecessors(pages, main_list | {PageKind.OVERVIEW.value})

    def _write(self, content: bytes, *, back_up: bool) -> bool:
        if content == self._content:
            return True
        if back_up and self._content and not self._set_aside(self._content):
            return False
        return self._state.write(PLAN_FILE, content)

    def _set_aside(self, content: bytes) -> bool:
        """Copy the file under a name that no other content gets, and that git ignores."""
        name = f"{PLAN_FILE}.{hashlib.sha256(content).hexdigest()[:8]}.bak"
        if not (self._ignore_backups() and self._state.write(name, content)):
            return False
        reason = self.describe_fault() or "is being replaced"
        log.info("%s %s; it is set aside as %s.", SHOWN_PATH, reason, name)
        return True

    def _ignore_backups(self) -> bool:
        """Make git ignore the backups, and say whether it does."""
        # A .gitignore of our own also ignores itself, so that it leaves nothing to commit either.
        rules = self._state.read(_IGNORE_FILE) or b"/.gitignore\n"
        if _BACKUPS in rules.split():
            return True
        return self._state.write(_IGNORE_FILE, rules.removesuffix(b"\n") + b"\n" + _BACKUPS + b"\n")
