"""The page that shows the parts of the code side by side."""

from mkdocs_repoplan.planning.model import PlannedPage
from mkdocs_repoplan.repo.model import Role
from mkdocs_repoplan.wiki.citations import cite_file, cite_symbol
from mkdocs_repoplan.wiki.evidence import Evidence
from mkdocs_repoplan.wiki.model import Heading, Line, PageLink, Section
from mkdocs_repoplan.wiki.sections import MAX_SOURCES, make_table


def write(page: PlannedPage, evidence: Evidence) -> list[Section]:
    """Return a row for each outermost part, with the place to start reading it."""
    rows: list[tuple[Line, ...]] = []
    sources = []
    parts = {part.slug: part for part in evidence.plan.pages if part.is_component}
    for part in parts.values():
        if part.parent in parts:
            continue
        if files := [file for file in evidence.main_files(part) if file.role is Role.SOURCE]:
            symbol = next(iter(evidence.main_symbols(files, 1)), None)
            start = cite_symbol(symbol, symbol.qualname) if symbol else cite_file(files[0], files[0].path)
            rows.append(
                ((PageLink(part.slug, part.title),), (part.purpose,) if part.purpose else (), (start,))
            )
            sources.append(cite_symbol(symbol) if symbol else cite_file(files[0]))
    table = make_table(("Part", "Purpose", "Start with"), rows)
    return [Section("parts", Heading("The parts"), (table,), tuple(sources[:MAX_SOURCES]))] if rows else []
