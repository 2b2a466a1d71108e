"""The first page: what the project is, and what to read."""

from mkdocs_repoplan.planning.model import PlannedPage
from mkdocs_repoplan.repo.model import Role
from mkdocs_repoplan.wiki.citations import cite_file
from mkdocs_repoplan.wiki.evidence import Evidence
from mkdocs_repoplan.wiki.model import Citation, Paragraph, Section
from mkdocs_repoplan.wiki.sections import page_list, quote, symbol_table

MAX_SYMBOLS = 10


def write(page: PlannedPage, evidence: Evidence) -> list[Section]:
    """Return the README's introduction, the main definitions and the other pages."""
    symbols = evidence.main_symbols(evidence.inventory.with_role(Role.SOURCE), MAX_SYMBOLS)
    others = [other for other in evidence.plan.pages if other.parent in (None, page.slug) and other != page]
    return [
        *_introduction(page, evidence),
        *symbol_table("Main definitions", symbols, evidence),
        *page_list("Where to go next", others, evidence),
    ]


def _introduction(page: PlannedPage, evidence: Evidence) -> list[Section]:
    readme = evidence.readme
    if readme and (blocks := readme.introduction()):
        source = Citation(readme.path, blocks[0].start, blocks[-1].end)
        return [Section("about", None, quote(blocks, readme.path), (source,))]
    for manifest in evidence.inventory.manifests[:1]:
        if manifest.description and manifest.description != page.purpose:
            source = cite_file(evidence.inventory.files[manifest.path])
            return [Section("about", None, (Paragraph((manifest.description,)),), (source,))]
    return []
