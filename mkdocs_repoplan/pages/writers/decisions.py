"""The page on why the project is built as it is, all in its authors' words."""

from collections import defaultdict
from collections.abc import Sequence

from mkdocs_repoplan import markup
from mkdocs_repoplan.analysis.reasons import CodeReason, DecisionRecord
from mkdocs_repoplan.analysis.symbols import outermost, short_name
from mkdocs_repoplan.pages.aims import aims
from mkdocs_repoplan.pages.citations import cite_place
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.guides.placement import Excerpt
from mkdocs_repoplan.pages.guides.sections import Quoter
from mkdocs_repoplan.pages.model import Bullets, FileLink, Line, Prose, Section
from mkdocs_repoplan.pages.sections import MAX_SOURCES, inner_html, make_table
from mkdocs_repoplan.planning.model import PlannedPage

_MAX_SECTIONS = 12
_MAX_WORDS = 3000
_MAX_RECORDS = 60
_LONGEST_OUTCOME = 600
"""In characters, of the paragraph that stands for a record in the table."""
_MAX_REASONS = 30
_MAX_REASONS_OF_PAGE = 5


def write(page: PlannedPage, context: PageContext) -> list[Section]:
    """Return the aims, the design notes, the decision records, and the reasons in the code of each page."""
    reasons = context.analysis.reasons
    excerpts = [Excerpt(0, passages) for passages in reasons.sections]
    notes = Quoter(context).sections(excerpts, max_excerpts=_MAX_SECTIONS, room=_MAX_WORDS)
    records = _records(reasons.records[-_MAX_RECORDS:], context)
    return [*aims(context, notes), *notes, *records, *_from_code(context)]


def _records(records: Sequence[DecisionRecord], context: PageContext) -> list[Section]:
    if not records:
        return []
    rows = [
        (
            (FileLink(each.place.path, each.title),),
            (each.status,) if each.status else (),
            _outcome(each, context),
        )
        for each in records
    ]
    table = make_table(context.wording.columns("decisions.records"), rows)
    sources = tuple(cite_place(record.place) for record in records[:MAX_SOURCES])
    return [Section("records", context.wording.heading("decisions.records.heading"), (table,), sources)]


def _outcome(record: DecisionRecord, context: PageContext) -> Line:
    """Return the first paragraph on what was decided, unless it no longer holds or the site has it."""
    if not record.outcome or not record.is_in_force or record.place.path in context.hosted:
        return ()
    if context.analysis.named_code.is_outdated(record.outcome):
        return ()
    for first in context.analysis.passages.blocks(record.outcome)[:1]:
        is_whole = len(first.text) <= _LONGEST_OUTCOME and not first.text.endswith(":")
        if first.kind is markup.BlockKind.PARAGRAPH and is_whole:
            return (Prose(inner_html(first), record.place.path),)
    return ()


def _from_code(context: PageContext) -> list[Section]:
    """Return a list for each page, in the plan's order, of the reasons in its most important code."""

    def rank(reason: CodeReason) -> tuple[bool, float]:
        definition = outermost(context.graph, reason.symbol.id)
        return not reason.is_deliberate, -context.importance.scores.get(definition.id, 0)

    by_page: dict[str, list[CodeReason]] = defaultdict(list)
    for reason in sorted(context.analysis.reasons.in_code, key=rank):
        home = context.homes.of_symbol(reason.symbol.id)
        has_room = sum(map(len, by_page.values())) < _MAX_REASONS
        if home and has_room and len(by_page[home.slug]) < _MAX_REASONS_OF_PAGE:
            by_page[home.slug].append(reason)

    sections = []
    for page in context.plan.pages:
        reasons = by_page.get(page.slug, [])
        if items := tuple(filter(None, (_line(reason, context) for reason in reasons))):
            heading = context.wording.heading("decisions.code.heading", page=page.title)
            sources = tuple(cite_place(reason.place) for reason in reasons[:MAX_SOURCES])
            sections.append(Section(f"reasons:{page.slug}", heading, (Bullets(items),), sources))
    return sections


def _line(reason: CodeReason, context: PageContext) -> Line:
    path = reason.place.path
    language = context.inventory.files[path].language
    blocks = context.inventory.cache.stored(markup.render_doc, reason.text, language)
    if len(blocks) != 1 or blocks[0].kind is not markup.BlockKind.PARAGRAPH:
        return ()
    words = Prose(inner_html(blocks[0]), path, source=None if reason.is_doc else cite_place(reason.place))
    return cite_place(reason.place, short_name(context.graph, reason.symbol)), ": ", words
