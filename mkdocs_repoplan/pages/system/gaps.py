"""Says that a list is partial, and where the code is that could not be read."""

import posixpath
from collections import defaultdict
from collections.abc import Collection, Iterable

from mkdocs_repoplan.pages.citations import cite_place
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.model import Bullets, Citation, Code, Folded, Line, Section
from mkdocs_repoplan.pages.system.cells import first_few
from mkdocs_repoplan.system.model import Place

_MAX_PLACES = 40
"""For each reason. `repoplan system` prints them all."""


def gap_notice(subjects: Collection[str], listed: Iterable[Place], context: PageContext) -> list[Section]:
    """Return a folded notice of the gaps that are about these subjects, or nothing if there are none.

    A gap with no subject, such as broken syntax, counts if it lies in a folder with something `listed`.
    """
    folders = {posixpath.dirname(place.path) for place in listed}
    by_reason: dict[str, list[Citation]] = defaultdict(list)
    for gap in context.analysis.system.gaps:
        if gap.about in subjects or (not gap.about and posixpath.dirname(gap.place.path) in folders):
            by_reason[gap.reason].append(cite_place(gap.place))
    if not by_reason:
        return []
    wording = context.wording
    items = tuple(
        wording.line("gaps.reason", reason=_with_code(reason), lines=first_few(places, _MAX_PLACES, context))
        for reason, places in by_reason.items()
    )
    summary = wording.text("gaps.summary", count=sum(map(len, by_reason.values())))
    return [Section("gaps", None, (Folded(summary, (Bullets(items),)),), ())]


def _with_code(reason: str) -> Line:
    """Show as code what a reason has between backticks."""
    return tuple(Code(part) if index % 2 else part for index, part in enumerate(reason.split("`")))
