"""Decides which pages a model must write or mend, and has that done.

Only what is stored decides, so a change in the ranking, the callers or another page's prose costs nothing.
"""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from msgspec import structs

from mkdocs_repoplan.analysis.rankings import in_turns
from mkdocs_repoplan.errors import RepoplanError
from mkdocs_repoplan.llm import Client
from mkdocs_repoplan.pages.anchors import AnchorStatus, locate
from mkdocs_repoplan.pages.model import Page
from mkdocs_repoplan.pages.prose.evidence import Evidence
from mkdocs_repoplan.pages.prose.figures import figures_of
from mkdocs_repoplan.pages.prose.revision import Revision
from mkdocs_repoplan.pages.prose.selection import EvidenceFinder
from mkdocs_repoplan.pages.prose.staleness import ClaimStatuses, lacks_files
from mkdocs_repoplan.pages.prose.store import SUMMING_UP, ProseStore
from mkdocs_repoplan.pages.prose.stored import BlockForm, StoredProse
from mkdocs_repoplan.pages.prose.work import ModelWork
from mkdocs_repoplan.pages.prose.writing import PageWriter, brief_of, shared_instructions, size_of
from mkdocs_repoplan.planning.model import PlannedPage

_MIN_NEW_LINES = 200
"""A page is written anew once its code has doubled, and grown by this much: most is then unexplained."""
_CLAIMS_OF_A_PAGE = 6
"""With how many of its first claims a page stands in the evidence for the overview and the architecture."""


@dataclass(frozen=True)
class _PageTask:
    """A page to write or a file to mend, with the files that the result replaces."""

    writer: PageWriter | Revision
    names: Sequence[str]


class Commission:
    """The work that one run gives to a model."""

    def __init__(self, store: ProseStore, statuses: ClaimStatuses, client: Client, *, dry_run: bool) -> None:
        self._store, self._statuses, self._client, self._dry_run = store, statuses, client, dry_run
        self._context, self._maker = statuses.context, statuses.maker
        self._finder = EvidenceFinder(self._context, self._maker)
        self._storing = threading.Lock()
        self._work = ModelWork()

    def carry_out(self, pages: Sequence[Page]) -> ModelWork:
        """Write and store what is due among these pages. The overview and the architecture come last."""
        computed = {page.slug: page for page in pages}
        planned = [page for page in self._context.plan.pages if page.slug in computed]
        components = [page for page in planned if page.is_component]
        for batch in (components, [page for page in planned if page.kind in SUMMING_UP]):
            assigned = self._store.assign(self._context)
            tasks: list[_PageTask] = []
            for page in batch:
                tasks += self._tasks(page, computed[page.slug], assigned)
            self._run(tasks)
        return self._work

    def _tasks(self, planned: PlannedPage, page: Page, assigned: dict[str, list[str]]) -> Iterator[_PageTask]:
        names = assigned.get(planned.slug, [])
        entries = [self._store.entries[name] for name in names]
        if not self._store.has_fault(planned.slug) and self._needs_writing(planned, entries):
            other_pages = [] if planned.is_component else self._other_pages(assigned)
            candidates = self._finder.candidates(planned, page, other_pages)
            if candidates.code or candidates.guides or candidates.other_pages:
                instructions = shared_instructions(self._context, self._client.settings)
                figures = list(figures_of(page).values())
                writer = PageWriter(
                    planned, candidates, figures, instructions, self._maker, self._context, self._client
                )
                yield _PageTask(writer, names)
                return
        for name, entry in zip(names, entries, strict=True):
            revision = Revision(entry, planned.title, self._statuses, self._client)
            if revision.sections:
                yield _PageTask(revision, [name])

    def _needs_writing(self, planned: PlannedPage, entries: Sequence[StoredProse]) -> bool:
        """Say whether to pay for a whole page: it has none, its brief has changed, or its code has grown."""
        if not entries:
            return True
        if any(lacks_files(entry, self._context) for entry in entries):
            # A new page would replace the claims that wait for those files.
            return False
        first = entries[0]
        is_as_asked = first.brief == brief_of(planned, self._client.settings)
        if first.fruitless:
            # The last call gave nothing usable, and the same evidence would do no better.
            places = (locate(each, self._context.graph, self._context.inventory) for each in first.fruitless)
            return not is_as_asked or any(place.status is not AnchorStatus.SAME for place in places)
        if first.brief and not any(entry.sections for entry in entries):
            # The user has emptied it, to keep the computed page.
            return False
        written_for = sum(entry.size for entry in entries)
        growth = size_of(planned, self._context) - written_for
        return first.is_partial or not is_as_asked or growth > max(written_for, _MIN_NEW_LINES)

    def _other_pages(self, assigned: dict[str, list[str]]) -> list[Evidence]:
        """Return the opening claims of the component pages as evidence: each page's first, and so on."""
        by_page = []
        for page in self._context.plan.pages:
            names = assigned.get(page.slug, []) if page.is_component else []
            placed = self._store.entries[names[0]].placed_claims if names else ()
            # A row or a step says little without the others.
            claims = [claim for _, block, claim in placed if block.kind is BlockForm.PARAGRAPH]
            items = []
            for claim in claims[:_CLAIMS_OF_A_PAGE]:
                status = self._statuses.of(claim)
                if status.is_shown and not status.reasons:
                    title = f"from the page [[{page.slug}]]"
                    items.append(Evidence(claim.text, title, claim.text, status.cited, is_excerpt=False))
            by_page.append(items)
        return in_turns(*by_page)

    def _run(self, tasks: Sequence[_PageTask]) -> None:
        work = self._work
        if self._dry_run:
            for task in tasks:
                work.requests += task.writer.expected_requests()
                self._count(task, sections=1)
            return
        for task, outcome in self._client.each(self._write_and_store, tasks, "Explaining"):
            if isinstance(outcome, RepoplanError):
                work.failures.append(outcome)
            else:
                self._count(task, sections=len(outcome.sections))

    def _count(self, task: _PageTask, sections: int) -> None:
        work, writer = self._work, task.writer
        work.kept += writer.kept
        work.dropped += writer.dropped
        if isinstance(writer, Revision):
            work.sections += writer.sections
            work.mended += writer.sections
        else:
            work.sections += sections
            work.pages += 1

    def _write_and_store(self, task: _PageTask) -> StoredProse:
        """Store a page as soon as it is done, so that an interrupted run keeps what it has paid for."""
        prose = task.writer.write()
        store = self._store
        with self._storing:
            if isinstance(task.writer, Revision):
                store.replace(task.names, task.names[0], prose)
            elif prose.fruitless and task.names:
                # The earlier text stays, with a note of the evidence that gave nothing.
                earlier = store.entries[task.names[0]]
                store.save(
                    task.names[0], structs.replace(earlier, brief=prose.brief, fruitless=prose.fruitless)
                )
            else:
                store.replace(task.names, store.unused_name(prose.page, but=task.names), prose)
        return prose
