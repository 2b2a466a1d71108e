"""The page on what runs in the background: jobs, and the handlers of events."""

from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.model import Section
from mkdocs_repoplan.pages.system.cells import sources_of
from mkdocs_repoplan.pages.system.entry_points import entry_point_table
from mkdocs_repoplan.pages.system.gaps import gap_notice
from mkdocs_repoplan.planning.model import PlannedPage
from mkdocs_repoplan.system.model import EntryKind


def write(page: PlannedPage, context: PageContext) -> list[Section]:
    """Return a table for each thing that starts background work: a schedule, other code, or an event."""
    system, wording = context.analysis.system, context.wording
    jobs, events = system.of_kind(EntryKind.JOB), system.of_kind(EntryKind.EVENT)
    by_trigger = {
        "scheduled": [job for job in jobs if job.schedule],
        "queued": [job for job in jobs if not job.schedule],
        "events": events,
    }
    sections = gap_notice(
        [EntryKind.JOB, EntryKind.EVENT], (each.place for each in (*jobs, *events)), context
    )
    for trigger, entries in by_trigger.items():
        if entries:
            blocks = entry_point_table(entries, context)
            sources = sources_of(entry.place for entry in entries)
            sections.append(Section(trigger, wording.heading(f"jobs.{trigger}.heading"), blocks, sources))
    return sections
