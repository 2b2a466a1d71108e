"""The planner that asks a model: the request, and how the answer becomes pages.

The prompt lists the source files with their main definitions, but no code. The same request serves for a
whole plan and for an amendment, which asks only where some new files belong.
"""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace

import msgspec

from mkdocs_repoplan import llm
from mkdocs_repoplan.analysis.model import Analysis
from mkdocs_repoplan.config import Settings
from mkdocs_repoplan.errors import BadReply
from mkdocs_repoplan.planning import adjustments
from mkdocs_repoplan.planning.digest import Digest, planner_digest
from mkdocs_repoplan.planning.file_listing import file_listing, lines_within
from mkdocs_repoplan.planning.model import SHARED_SLUGS, STANDARD_SLUGS, PageKind, PlannedPage
from mkdocs_repoplan.planning.standard import closing_pages, opening_pages
from mkdocs_repoplan.planning.survey import Survey, take_survey
from mkdocs_repoplan.planning.validation import validate_pages

log = logging.getLogger(__name__)

MAX_HEADINGS = 40
MAX_PAGES = 150
_KINDS_NOT_ASKED_FOR = frozenset(
    {
        PageKind.SYSTEM,
        PageKind.DATA_MODEL,
        PageKind.COMMANDS,
        PageKind.CONFIGURATION,
        PageKind.ROUTES,
        PageKind.JOBS,
        PageKind.DECISIONS,
    }
)
"""These standard pages are added to the answer, as the prompt does not show what they would list."""


class _PromptShares:
    """The most that each list may take of the prompt's tokens, as a divisor. The files get what is left."""

    HEADINGS = 10
    CONCEPTS = 10
    IMPORTED_FILES = 20
    CLAIMS = 10
    EXISTING_PAGES = 2
    """An amendment must see the pages that it may add to, and has few files to list."""


def _schema(mandatory: Sequence[str], pages: int, files: int) -> dict[str, object]:
    """Return the JSON schema of an answer.

    Small models skip pages that are no required key, and never end a string that has no limit.
    """
    slug = {"type": "string", "pattern": "^[a-z0-9-]{1,60}$"}
    name = {"type": "string", "maxLength": 100}
    text = {"type": "string", "maxLength": 300}
    paths = llm.list_schema(text, min(60, files))
    page = llm.object_schema(slug=slug, title=name, purpose=text, files=paths, parent=name)
    first = {"mandatory": llm.object_schema(**dict.fromkeys(mandatory, text))} if mandatory else {}
    return llm.object_schema(**first, pages=llm.list_schema(page, pages))


def plan_request(analysis: Analysis, settings: Settings) -> llm.Request:
    """Return the request for a whole plan."""
    asked = msgspec.to_builtins(settings.pages)
    claims = validate_pages(asked, analysis.inventory).pages
    return PlanQuestion(analysis, take_survey(analysis), settings, claims).request()


@dataclass(frozen=True)
class PlanQuestion:
    """Asks for pages for the source files that neither the settings nor an earlier plan have placed."""

    analysis: Analysis
    survey: Survey
    settings: Settings
    claims: Sequence[PlannedPage]
    existing: Sequence[PlannedPage] = ()
    """The plan to amend. Without one, a whole plan is asked for."""

    @property
    def files(self) -> list[str]:
        """The files to find pages for."""
        return adjustments.unassigned_files([*self.claims, *self.existing], self.survey)

    def request(self) -> llm.Request:
        """Return a request that fits the input budget, however large the repository."""
        system = llm.prompt("plan_system.jinja", llm=self.settings.llm)
        # A tenth is left for the reason of a retry.
        budget = self.settings.llm.max_input_tokens * 9 // 10 - llm.count_tokens(system)
        files = self.files
        # An amendment needs only the existing pages and the new files.
        digest = Digest()
        headings = []
        claims = []
        if not self.existing:
            digest = planner_digest(self.analysis.graph, self.analysis.inventory, self.analysis.importance)
            headings = [heading[:100] for heading in self.survey.headings[:MAX_HEADINGS]]
            claims = [page for page in self.claims if page.files]
        concepts = [f"{concept.name} ({concept.path})" for concept in digest.concepts]
        values = {
            "amending": bool(self.existing),
            "count": len(files),
            "mandatory": self._mandatory(),
            "headings": lines_within(headings, budget // _PromptShares.HEADINGS),
            "concepts": lines_within(concepts, budget // _PromptShares.CONCEPTS),
            "imported": lines_within(digest.files, budget // _PromptShares.IMPORTED_FILES),
            "claims": lines_within(_page_lines(claims), budget // _PromptShares.CLAIMS),
            "existing": lines_within(_page_lines(self.existing), budget // _PromptShares.EXISTING_PAGES),
        }
        room = budget - llm.count_tokens(llm.prompt("plan.jinja", files=["..."], **values))
        prompt = llm.prompt("plan.jinja", files=file_listing(files, self.survey, room), **values)
        pages = min(50, len(files) + 1)
        schema = _schema(self._mandatory(), pages, len(files))
        return llm.Request(system, prompt, schema, "plan", 500 + 150 * pages)

    def accept(self, reply: object) -> list[PlannedPage]:
        """Return the plan with the pages of an answer, or refuse the answer with the reason."""
        entries = reply.get("pages") if isinstance(reply, dict) else reply
        if not isinstance(entries, list) or len(entries) > MAX_PAGES:
            raise BadReply(f'the answer must be an object with a list of up to {MAX_PAGES} "pages"')
        purposes = reply.get("mandatory") if isinstance(reply, dict) else None
        if isinstance(purposes, dict):
            standard = [
                {"slug": slug, "purpose": purposes[slug]} for slug in self._mandatory() if slug in purposes
            ]
            entries = standard + entries
        valid = validate_pages(entries, self.analysis.inventory)
        for problem in valid.problems:
            log.info("The model's plan: %s.", problem)
        pages = _without_repeated_titles([_tidied(page) for page in valid.pages], self.existing)
        if missing := [slug for slug in self._mandatory() if all(page.slug != slug for page in pages)]:
            raise BadReply(f"these mandatory pages are missing: {', '.join(missing)}")
        files = set(self.files)
        if files and not any(files.intersection(page.files) for page in pages if page.is_component):
            raise BadReply('no feature page has any of the listed source files in its "files"')
        pages = adjustments.with_closest_matches(pages, valid.match_sizes)
        return adjustments.with_new_files(self.existing, pages, files) if self.existing else pages

    def _mandatory(self) -> list[str]:
        """Return the slugs of the standard pages whose purposes the model must write."""
        pages = [] if self.existing else [*opening_pages(self.survey), *closing_pages(self.survey)]
        return [page.slug for page in pages if page.kind not in _KINDS_NOT_ASKED_FOR]


def _page_lines(pages: Sequence[PlannedPage]) -> list[str]:
    """Return a line of the prompt for each component page, with two of its files as examples."""
    return [f"{page.slug}: {page.title} ({', '.join(page.files[:2])})" for page in pages if page.is_component]


def _without_repeated_titles(pages: list[PlannedPage], existing: Sequence[PlannedPage]) -> list[PlannedPage]:
    """Where a title is another page's already, take it away, so that the page is named after its slug."""
    owners = {page.title.casefold(): page.slug for page in reversed([*existing, *pages])}
    return [page if owners[page.title.casefold()] == page.slug else replace(page, title="") for page in pages]


def _tidied(page: PlannedPage) -> PlannedPage:
    """Cut overlong words, and let only components nest: models like to put all pages under the overview."""
    is_nested = page.is_component and page.parent not in STANDARD_SLUGS - SHARED_SLUGS
    return replace(
        page,
        former_slugs=(),
        title=page.title[:100],
        purpose=page.purpose[:500],
        parent=page.parent if is_nested else None,
    )
