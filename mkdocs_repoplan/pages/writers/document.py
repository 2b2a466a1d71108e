"""The pages that show one of the project's own documents: changelog, contributing, security."""

import re
from collections.abc import Sequence
from dataclasses import replace

from mkdocs_repoplan import markup
from mkdocs_repoplan.pages.changelog import latest_changes
from mkdocs_repoplan.pages.citations import cite_file
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.hosted import HOSTED
from mkdocs_repoplan.pages.model import Block, Citation, FileLink, Folded, Heading, Paragraph, Section
from mkdocs_repoplan.pages.sections import quote, quote_parts
from mkdocs_repoplan.planning.model import PageKind, PlannedPage
from mkdocs_repoplan.repo.model import DocumentKind

_DOCUMENT_LINES = 1000
_UPGRADE_LINES = 40
_OPEN_RELEASES = 2
_RELEASE = re.compile(r"\d[.-]\d")
"""A heading with a version or a date."""
_UPGRADE_GUIDE = re.compile(r"(upgrad(e|ing)|migrat(ion|ing))([-_]guide)?\.(md|rst|adoc)", re.I)


def path_for(page: PlannedPage, context: PageContext) -> str | None:
    """Return the document that a page shows, if it shows one."""
    documents = context.inventory.documents
    return next((documents[t] for t in documents if t == page.slug and t is not DocumentKind.README), None)


def write(page: PlannedPage, context: PageContext) -> list[Section]:
    """Return the document, cut if it is long, or a link where the site already has it."""
    path = path_for(page, context)
    if path is None:
        return []
    if path in context.hosted:
        link = context.wording.paragraph("document.hosted", page=FileLink(path, page.title))
        return [Section(HOSTED, None, (link,), (cite_file(context.inventory.files[path]),))]
    if page.kind is PageKind.CHANGELOG:
        return [*_changelog(path, context), *_upgrade_guide(context)]
    return _beginning(path, _DOCUMENT_LINES, context)


def _changelog(path: str, context: PageContext) -> list[Section]:
    file, parts = context.inventory.files[path], context.analysis.document(path).parts
    shown = list(latest_changes(parts))
    releases = [index for index, part in enumerate(shown) if _RELEASE.search(part.title)]
    fold = releases[_OPEN_RELEASES] if releases[_OPEN_RELEASES:] else len(shown)
    sections = quote_parts(shown[:fold], path, file.lines) + _earlier_releases(shown[fold:], path, context)
    is_whole = len(shown) == len(parts) and all(
        a.blocks == b.blocks for a, b in zip(shown, parts, strict=True)
    )
    return sections if is_whole else [*sections, _rest(cite_file(file), context)]


def _earlier_releases(parts: Sequence[markup.Part], path: str, context: PageContext) -> list[Section]:
    """Return a section in which each release is folded. The first part must begin one."""
    releases: list[tuple[str, list[Block]]] = []
    for part in parts:
        if _RELEASE.search(part.title):
            releases.append((part.title, []))
        else:
            releases[-1][1].append(Paragraph((part.title,)))
        releases[-1][1].extend(quote(part.blocks, path))
    folded = tuple(Folded(title, tuple(blocks)) for title, blocks in releases if blocks)
    ends = [block.end for part in parts for block in part.blocks]
    if not folded or not ends:
        return []
    heading = context.wording.heading("document.earlier_releases")
    return [Section("earlier", heading, folded, (Citation(path, parts[0].start, max(ends)),))]


def _upgrade_guide(context: PageContext) -> list[Section]:
    """Quote the start of a file such as `UPGRADING.md`, folded, as it tells of code that is gone."""
    for path in filter(_UPGRADE_GUIDE.fullmatch, context.inventory.files):
        if path not in context.hosted and (sections := _beginning(path, _UPGRADE_LINES, context)):
            blocks = [each for section in sections for each in (section.heading, *section.blocks) if each]
            # The table of contents must not lead into what is folded.
            plain = (Paragraph((each.text,)) if isinstance(each, Heading) else each for each in blocks)
            folded = Folded(context.wording.text("document.upgrade.summary", file=path), tuple(plain))
            heading = context.wording.heading("document.upgrade.heading")
            return [Section("upgrade", heading, (folded,), (cite_file(context.inventory.files[path]),))]
    return []


def _beginning(path: str, limit: int, context: PageContext) -> list[Section]:
    """Quote a document. A main section that starts within `limit` lines is finished, up to twice as many."""
    parts = context.analysis.document(path).parts
    main_level = min((part.level for part in parts[1:]), default=0)
    shown = []
    for part in parts:
        if part.start > (limit if part.level <= main_level else 2 * limit):
            break
        shown.append(part)
    sections = quote_parts(shown, path, 2 * limit)
    end = sections[-1].sources[0].end if sections else 0
    if len(shown) < len(parts) or any(block.start > 2 * limit for part in shown for block in part.blocks):
        sections.append(_rest(Citation(path, end + 1, context.inventory.files[path].lines), context))
    return sections


def _rest(lines: Citation, context: PageContext) -> Section:
    link = context.wording.paragraph("document.rest", lines=replace(lines, label=lines.path))
    return Section("rest", None, (link,), (lines,))
