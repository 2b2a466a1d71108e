"""The pages that show one of the project's own documents: changelog, contributing, security."""

from mkdocs_repoplan.pages.citations import cite_file
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.hosted import HOSTED
from mkdocs_repoplan.pages.model import Citation, FileLink, Section
from mkdocs_repoplan.pages.sections import quote_parts
from mkdocs_repoplan.planning.model import PageKind, PlannedPage
from mkdocs_repoplan.repo.model import DocumentKind

_CHANGELOG_LINES = 200
_DOCUMENT_LINES = 1000


def path_for(page: PlannedPage, context: PageContext) -> str | None:
    """Return the document that a page shows, if it shows one."""
    documents = context.inventory.documents
    return next((documents[t] for t in documents if t == page.slug and t is not DocumentKind.README), None)


def write(page: PlannedPage, context: PageContext) -> list[Section]:
    """Return the document, cut if it is long, or a link where the site already has it."""
    path = path_for(page, context)
    if path is None:
        return []
    file = context.inventory.files[path]
    if path in context.hosted:
        link = context.wording.paragraph("document.hosted", page=FileLink(path, page.title))
        return [Section(HOSTED, None, (link,), (cite_file(file),))]

    limit = _CHANGELOG_LINES if page.kind is PageKind.CHANGELOG else _DOCUMENT_LINES
    parts = context.analysis.document(path).parts
    # A main section, such as a release, is finished if it starts within the limit, up to twice that limit.
    main_level = min((part.level for part in parts[1:]), default=0)
    shown = []
    for part in parts:
        if part.start > (limit if part.level <= main_level else 2 * limit):
            break
        shown.append(part)
    sections = quote_parts(shown, path, 2 * limit)
    end = sections[-1].sources[0].end if sections else 0
    if len(shown) < len(parts) or any(block.start > 2 * limit for part in shown for block in part.blocks):
        rest = context.wording.paragraph(
            "document.rest", lines=Citation(path, end + 1, file.lines, label=path)
        )
        sections.append(Section("rest", None, (rest,), (Citation(path, end + 1, file.lines),)))
    return sections
