"""The planner that asks a model: the request, and how the answer becomes pages.

The prompt has a `briefing` on the system, the guides and the features, and lists the source files with their
main definitions, but no code. The same request serves for a whole plan and for an amendment, which asks only
where some new files belong.
"""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace

import msgspec

from mkdocs_repoplan import llm
from mkdocs_repoplan.analysis.model import Analysis
from mkdocs_repoplan.config import Settings
from mkdocs_repoplan.errors import BadReply
from mkdocs_repoplan.languages.kinds import Kind
from mkdocs_repoplan.planning import adjustments
from mkdocs_repoplan.planning.briefing import briefing
from mkdocs_repoplan.planning.budget import page_budget, with_packages
from mkdocs_repoplan.planning.file_listing import file_listing, lines_within
from mkdocs_repoplan.planning.folders import source_tree
from mkdocs_repoplan.planning.heuristic import plan_pages
from mkdocs_repoplan.planning.leftovers import with_leftover_files
from mkdocs_repoplan.planning.model import SHARED_SLUGS, STANDARD_SLUGS, PageKind, PlannedPage, path_of
from mkdocs_repoplan.planning.standard import closing_pages, opening_pages
from mkdocs_repoplan.planning.survey import Survey, take_survey
from mkdocs_repoplan.planning.validation import validate_pages

log = logging.getLogger(__name__)

MAX_PAGES = 150
MAX_QUESTIONS = 6
_MAX_BUDGET = 32
"""The questions of more pages would not fit in one answer."""
_CROSS_CUTTING_PAGES = 3
_MAX_MEMBERS = 60
_WEIGHT_PER_PAGE = 8
"""So many functions are the least that a page is asked for, however many files they are spread over."""
_FULL_RULES_TOKENS = 4000
"""A smaller prompt has the rules in a sentence, to leave room for the repository."""
_TOKENS_PER_PAGE = 400
_MAX_ANSWER_TOKENS = 12_000
_INTRODUCTIONS = (PageKind.OVERVIEW.value, PageKind.ARCHITECTURE.value)
"""The standard pages that get questions."""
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
"""These standard pages are added to the answer, as they list facts and need no planning."""


class _PromptShares:
    """The most that each list may take of the prompt's tokens, as a divisor. The files get what is left."""

    CLAIMS = 10
    EXISTING_PAGES = 2
    """An amendment must see the pages that it may add to, and has few files to list."""


@dataclass(frozen=True)
class _WikiSize:
    """How many pages of code a model is asked for."""

    least: int
    most: int


def _wiki_size(files: Sequence[str], survey: Survey) -> _WikiSize:
    """Return a range around the heuristic planner's budget. A model can also divide a file by topic."""
    budget = min(survey.weight(files) // _WEIGHT_PER_PAGE, _MAX_BUDGET)
    if files:
        root = source_tree(files, survey)
        budget = min(budget, with_packages(page_budget(root, files, survey), root))
    return _WikiSize(least=max(1, budget * 3 // 4), most=budget + _CROSS_CUTTING_PAGES)


def _schema(mandatory: Sequence[str], introductions: Sequence[str], pages: int) -> dict[str, object]:
    """Return the JSON schema of an answer.

    Small models skip pages that are no required key, and never end a string that has no limit.
    """
    slug = {"type": "string", "pattern": "^[a-z0-9-]{1,60}$"}
    name = {"type": "string", "maxLength": 100}
    text = {"type": "string", "maxLength": 300}
    questions = llm.list_schema(text, MAX_QUESTIONS)
    members = llm.list_schema(text, _MAX_MEMBERS) | {"minItems": 0}
    page = llm.object_schema(
        slug=slug, title=name, purpose=text, questions=questions, files=members, symbols=members, parent=name
    )
    standard = {}
    if mandatory:
        standard["mandatory"] = llm.object_schema(**dict.fromkeys(mandatory, text))
        standard["questions"] = llm.object_schema(**dict.fromkeys(introductions, questions))
    return llm.object_schema(**standard, pages=llm.list_schema(page, pages))


def plan_request(analysis: Analysis, settings: Settings) -> llm.Request:
    """Return the request for a whole plan."""
    asked = msgspec.to_builtins(settings.pages)
    claims = validate_pages(asked, analysis.inventory, analysis.graph).pages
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
        size = _wiki_size(files, self.survey)
        mandatory = self._mandatory()
        introductions = [slug for slug in mandatory if slug in _INTRODUCTIONS]
        values: dict[str, object] = {
            "amending": bool(self.existing),
            "is_brief": budget < _FULL_RULES_TOKENS,
            "is_application": self.analysis.is_application,
            "count": len(files),
            "size": size,
            "mandatory": mandatory,
            "introductions": introductions,
            "tables": [page.slug for page in self._standard_pages() if page.kind in _KINDS_NOT_ASKED_FOR],
            "briefing": {},
            "claims": [],
            "existing": [],
            "files": ["..."],
        }

        def room() -> int:
            return budget - llm.count_tokens(llm.prompt("plan.jinja", **values))

        tokens = room()
        if self.existing:
            # An amendment needs only the existing pages and the new files.
            values["existing"] = lines_within(
                _page_lines(self.existing), tokens // _PromptShares.EXISTING_PAGES
            )
        else:
            claims = [page for page in self.claims if page.has_members]
            values["claims"] = lines_within(_page_lines(claims), tokens // _PromptShares.CLAIMS)
            values["briefing"] = briefing(self.analysis, plan_pages(self.survey, self.claims), tokens)
        values["files"] = file_listing(files, self.analysis, self.survey, room())
        return llm.Request(
            system,
            llm.prompt("plan.jinja", **values),
            _schema(mandatory, introductions, 2 * size.most),
            "plan",
            min(_MAX_ANSWER_TOKENS, _TOKENS_PER_PAGE * (size.most + len(_INTRODUCTIONS))),
        )

    def accept(self, reply: object) -> list[PlannedPage]:
        """Return the plan with the pages of an answer, or refuse the answer with the reason."""
        entries = reply.get("pages") if isinstance(reply, dict) else reply
        if not isinstance(entries, list) or len(entries) > MAX_PAGES:
            raise BadReply(f'the answer must be an object with a list of up to {MAX_PAGES} "pages"')
        entries = [*self._mandatory_entries(reply), *map(self._with_symbol_ids, entries)]
        valid = validate_pages(entries, self.analysis.inventory, self.analysis.graph)
        for problem in valid.problems:
            log.info("The model's plan: %s.", problem)
        pages = _without_repeated_titles([_tidied(page) for page in valid.pages], self.existing)
        if missing := [slug for slug in self._mandatory() if all(page.slug != slug for page in pages)]:
            raise BadReply(f"these mandatory pages are missing: {', '.join(missing)}")
        files = set(self.files)
        named = {path_of(each) for page in pages if page.is_component for each in page.members}
        if files and files.isdisjoint(named):
            raise BadReply('no feature page has any of the listed source files in its "files"')
        pages = adjustments.with_closest_matches(pages, valid.match_sizes)
        if self.existing:
            pages = adjustments.with_new_files(self.existing, pages, files)
        leftovers = adjustments.unassigned_files([*self.claims, *pages], self.survey)
        return with_leftover_files(pages, leftovers, self.survey)

    def _standard_pages(self) -> list[PlannedPage]:
        return [*opening_pages(self.survey), *closing_pages(self.survey)]

    def _mandatory(self) -> list[str]:
        """Return the slugs of the standard pages whose purposes the model must write."""
        pages = [] if self.existing else self._standard_pages()
        return [page.slug for page in pages if page.kind not in _KINDS_NOT_ASKED_FOR]

    def _mandatory_entries(self, reply: object) -> list[dict[str, object]]:
        """Return the standard pages to which an answer gives a purpose, in the form of its other pages."""
        if not isinstance(reply, dict) or not isinstance(purposes := reply.get("mandatory"), dict):
            return []
        questions = reply["questions"] if isinstance(reply.get("questions"), dict) else {}
        return [
            {"slug": slug, "purpose": purposes[slug], "questions": questions.get(slug)}
            for slug in self._mandatory()
            if slug in purposes
        ]

    def _with_symbol_ids(self, entry: object) -> object:
        """Return a page of an answer with the ids of its symbols, and without the names that fit none."""
        if not isinstance(entry, dict) or not isinstance(entry.get("symbols"), list):
            return entry
        ids = []
        for typed in entry["symbols"]:
            if id := self._symbol_id(str(typed)):
                ids.append(id)
            else:
                log.info("The model's plan: dropped %r, which names no one definition.", typed)
        return entry | {"symbols": ids}

    def _symbol_id(self, typed: str) -> str | None:
        """Return the one definition in the source files that a model means. It may leave out the class."""
        graph = self.analysis.graph
        typed = typed.strip().removesuffix("()")
        path, _, name = typed.rpartition("::")
        symbols = graph.matching(typed) or [each for each in graph.matching(name) if each.path == path]
        ids = [each.id for each in symbols if each.kind is not Kind.FILE and each.path in self.survey.sources]
        return ids[0] if len(ids) == 1 else None


def _page_lines(pages: Sequence[PlannedPage]) -> list[str]:
    """Return a line of the prompt for each component page, with two of its members as examples."""
    components = [page for page in pages if page.is_component]
    return [f"{page.slug}: {page.title} ({', '.join(page.members[:2])})" for page in components]


def _without_repeated_titles(pages: list[PlannedPage], existing: Sequence[PlannedPage]) -> list[PlannedPage]:
    """Where a title is another page's already, take it away, so that the page is named after its slug."""
    owners = {page.title.casefold(): page.slug for page in reversed([*existing, *pages])}
    return [page if owners[page.title.casefold()] == page.slug else replace(page, title="") for page in pages]


def _tidied(page: PlannedPage) -> PlannedPage:
    """Cut overlong words, and let only components nest: models like to put all pages under the overview."""
    is_nested = page.is_component and page.parent not in STANDARD_SLUGS - SHARED_SLUGS
    return replace(
        page,
        kind=PageKind.FEATURE if page.is_component and page.has_members else page.kind,
        former_slugs=(),
        title=page.title[:100],
        purpose=page.purpose[:500],
        questions=tuple(
            dict.fromkeys(question[:300].rstrip() for question in page.questions[:MAX_QUESTIONS])
        ),
        parent=page.parent if is_nested else None,
    )
