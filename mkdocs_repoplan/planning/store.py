"""Decides between the stored plan and a new one, and never loses what a person or a model wrote.

What happens to plan.json depends on who wrote it last:

| Author                  | When files have come or gone                                     |
|-------------------------|------------------------------------------------------------------|
| nobody (no usable file) | A new plan is made and stored                                    |
| the heuristic planner   | The pages concerned are planned again; a model replaces them all |
| that of an older format | All pages are planned again, even if no file has changed         |
| a model                 | The model amends it; without one it is fitted in memory          |
| a person                | It is completed in memory, and never rewritten                   |

The stored plan is compared with today's files, not with a hash of them. So it stays current through
any edit that adds or removes no file, and through a merge of two branches that were each current.
A model's plan is not amended while the checkout lacks some of its files, as a sparse one does.
"""

from __future__ import annotations

import logging
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import msgspec

from mkdocs_repoplan.analysis.model import Analysis
from mkdocs_repoplan.config import Settings
from mkdocs_repoplan.errors import BadReply, BudgetSpent, CallFailed, ModelError
from mkdocs_repoplan.planning import adjustments
from mkdocs_repoplan.planning.added_pages import in_reading_order
from mkdocs_repoplan.planning.amendment import amended_pages
from mkdocs_repoplan.planning.document import VERSION, StoredPlan, Unusable
from mkdocs_repoplan.planning.guides import guides_behind_titles
from mkdocs_repoplan.planning.heuristic import plan_pages
from mkdocs_repoplan.planning.model import (
    PageKind,
    Plan,
    PlannedPage,
    Planner,
    PlanOutcome,
    PlanProblem,
    hidden_slugs,
    successors_of,
)
from mkdocs_repoplan.planning.plan_file import SHOWN_PATH, PlanFile
from mkdocs_repoplan.planning.renamed_files import with_moved_symbols
from mkdocs_repoplan.planning.standard import opening_pages
from mkdocs_repoplan.planning.succession import pages_that_settings_need, with_former_slugs, with_stable_slugs
from mkdocs_repoplan.planning.survey import fingerprint, take_survey
from mkdocs_repoplan.planning.validation import Validated, arrange, validate_pages
from mkdocs_repoplan.planning.withdrawal import without_words_from
from mkdocs_repoplan.repo.kept_back import PrivateWords, find_kept_back, is_unstaged_move
from mkdocs_repoplan.repo.moves import deleted_unstaged
from mkdocs_repoplan.state import State

if TYPE_CHECKING:
    from mkdocs_repoplan.llm import Client, Request

log = logging.getLogger(__name__)

_SETTING = "The setting `pages`"
_MAX_LISTED_FILES = 10
_NEXT_STEPS = {
    Unusable.CONFLICTED: "Keep either side of each conflict and run `repoplan plan` to add the rest",
    Unusable.NEWER: "Upgrade, or run `repoplan plan --force`",
}
"""The faults for which plan.json is left alone, and what the user should do about each."""


def current_plan(
    analysis: Analysis,
    settings: Settings,
    state: State,
    *,
    force: bool = False,
    dry_run: bool = False,
    client: Client | None = None,
) -> PlanOutcome:
    """Return the validated plan for today's files and settings. A `dry_run` calls and stores nothing."""
    planning = _Planning(analysis, settings, PlanFile(state), dry_run)
    if client and planning.needs_model(force):
        if outcome := planning.ask_model(client, force):
            return outcome
        # Without an answer, nothing that is stored gives way to the heuristic plan.
        force = False
    stored = planning.file.plan
    if force or stored is None or (planning.author is Planner.HEURISTIC and stored.version < VERSION):
        return planning.plan_afresh(force)
    if planning.author is Planner.HEURISTIC:
        return planning.amend_heuristic_plan(stored)
    if planning.author is Planner.MODEL:
        return planning.fit_model_plan(stored)
    return planning.follow_handwritten_plan(stored)


class _Planning:
    """The steps of `current_plan`, and what they share.

    `claims` are the pages of the settings. They are laid over a plan and never stored in it, so that
    taking one out of the settings undoes it. `earlier` holds what is still valid of the stored plan.
    """

    def __init__(self, analysis: Analysis, settings: Settings, file: PlanFile, dry_run: bool) -> None:
        self.analysis = analysis
        self.settings = settings
        self.file = file
        self.dry_run = dry_run
        self.survey = take_survey(analysis)
        self.fingerprint = fingerprint(self.survey, settings)
        self.author = self._find_author()
        self.protected = self.author is Planner.MANUAL or file.fault in _NEXT_STEPS

        # The steps fill these in, for the outcome.
        self.problems: list[PlanProblem] = []
        self.request: Request | None = None
        self.failed = False
        self.unsaved = False

        from_settings = validate_pages(
            msgspec.to_builtins(settings.pages), analysis.inventory, analysis.graph
        )
        self._report(_SETTING, from_settings.problems)
        self.claims = from_settings.pages

        self.earlier = Validated()
        self.kept_back: set[str] = set()
        self.lacks_files = False
        self.is_move_unstaged = False
        if file.plan:
            valid = validate_pages(file.plan.entries, analysis.inventory, analysis.graph)
            self.earlier = replace(valid, pages=in_reading_order(valid.pages, file.plan.predecessors))
            if file.plan.planner is not Planner.MANUAL:
                self._follow_missing_files(file.plan)

    def needs_model(self, force: bool) -> bool:
        """True if the model's plan is out of date, or if a new one is allowed and has files to place."""
        if self.author is Planner.MODEL and not force:
            return not self.lacks_files and not self._is_stored(self._fitted_model_pages())
        return (force or not self.protected) and bool(adjustments.unassigned_files(self.claims, self.survey))

    def ask_model(self, client: Client, force: bool) -> PlanOutcome | None:
        """Have the model write a plan or amend its own. Return None in a dry run, or if it gives none."""
        is_amendment = self.author is Planner.MODEL and not force
        pages = self._model_pages(client, self._pages_with_obvious_files() if is_amendment else [], force)
        if pages is None:
            return None
        pages = adjustments.without_empty(pages, self.earlier.missing_files)
        pages = adjustments.with_standard_pages(pages, self.survey)
        if not is_amendment:
            pages = with_stable_slugs(pages, self.earlier.pages, self.claims, self.settings.hide)
        arranged = arrange(adjustments.completed(pages, self.survey, self.claims))
        # A model's impossible parents are no fault of the user's, unlike those of the settings.
        self._report("The model's plan", arranged.problems, must_be_mended=False)
        pages = self._with_former_slugs(arranged.pages)
        if is_amendment:
            pages = self.file.as_read_back(pages)
            self._save_amendment(Planner.MODEL, pages)
        else:
            self._save_new_plan(Planner.MODEL, pages)
        return self._outcome(Planner.MODEL, self._with_settings(pages))

    def plan_afresh(self, force: bool) -> PlanOutcome:
        """Make the heuristic plan, and store it unless the file holds what must be left alone."""
        pages = self._with_former_slugs(self._heuristic_pages())
        fault = self.file.fault
        if fault in _NEXT_STEPS and not force:
            self._report(
                SHOWN_PATH, [f"it {fault.value}, so it is left as it is and not used. {_NEXT_STEPS[fault]}"]
            )
        else:
            self._save_new_plan(Planner.HEURISTIC, pages)
            if fault is Unusable.CORRUPT and (self.unsaved or self.dry_run):
                log.info("%s %s and is not used.", SHOWN_PATH, self.file.describe_fault())
        return self._outcome(Planner.HEURISTIC, self._with_settings(pages))

    def amend_heuristic_plan(self, stored: StoredPlan) -> PlanOutcome:
        """Reuse our own plan, or store it with the pages whose files have changed planned again."""
        pages = arrange(amended_pages(self.earlier, self.survey, self.claims, self._heuristic_pages)).pages
        pages = self.file.as_read_back(self._with_former_slugs(pages))
        fits = self._is_stored(pages) and not self.kept_back
        if not fits or stored.unchecked_files:
            self._save_amendment(Planner.HEURISTIC, pages)
        return self._outcome(Planner.HEURISTIC, self._with_settings(pages), fits=fits)

    def fit_model_plan(self, stored: StoredPlan) -> PlanOutcome:
        """Use a model's plan with no call. New files are placed in memory, and left for the model."""
        pages = self.file.as_read_back(self._fitted_model_pages())
        fits = self._is_stored(pages) and not self.kept_back
        if self.kept_back or (fits and stored.unchecked_files):
            self._save_amendment(Planner.MODEL, pages)
        elif self.lacks_files:
            _log_out_of_date("It is not amended while this checkout lacks files of it that git tracks")
        elif not fits:
            _log_out_of_date("With a model, `repoplan plan` amends it")
        return self._outcome(Planner.MODEL, self._with_settings(pages), fits=fits)

    def follow_handwritten_plan(self, stored: StoredPlan) -> PlanOutcome:
        """Use a plan that a person wrote or edited. It is completed in memory, and never stored."""
        is_manual = stored.planner is Planner.MANUAL
        # In a model's plan that someone has edited, a fault may well be the model's.
        must_be_mended = stored.planner is not Planner.MODEL
        self._report(SHOWN_PATH, self.earlier.problems, must_be_mended=must_be_mended)
        fits = stored.fingerprint == self.fingerprint
        if is_manual:
            pages = self._with_overview(self._with_claims(self.earlier.pages))
        else:
            written = adjustments.with_todays_standard_files(self.earlier.pages, self.survey)
            features = [page.slug for page in written if page.kind is PageKind.FEATURE]
            written = self._with_claims(adjustments.without_empty(written, features))
            pages = adjustments.completed(written, self.survey, self.claims)
            fits = fits or pages == written
            if not fits:
                _log_out_of_date("As it was edited by hand, only `repoplan plan --force` replaces it")
        _log_files_without_page(adjustments.unassigned_files(pages, self.survey))
        arranged = arrange(pages)
        if any(claim.parent for claim in self.claims):
            self._report(f"{_SETTING} or {SHOWN_PATH}", arranged.problems)
        else:
            self._report(SHOWN_PATH, arranged.problems, must_be_mended=must_be_mended)
        current = (fits or is_manual) and not self.earlier.problems and not arranged.problems
        return replace(self._outcome(stored.planner, arranged.pages, fits=fits), current=current)

    def _find_author(self) -> Planner | None:
        """Return who last wrote the stored plan. An edit by hand makes it the user's."""
        stored = self.file.plan
        if stored is None:
            return None
        has_typed_path = any(path not in self.survey.sources for path in stored.unchecked_files)
        return Planner.MANUAL if stored.edited or has_typed_path else stored.planner

    def _follow_missing_files(self, stored: StoredPlan) -> None:
        """Adapt `earlier` to the stored files and guides that are renamed, kept back or absent today."""
        missing = [path for paths in self.earlier.missing_files.values() for path in paths]
        inventory = self.analysis.inventory
        wording = " ".join(
            " ".join([page.slug, page.title, page.purpose, *page.questions, *page.former_slugs])
            for page in self.earlier.pages
        )
        self.kept_back = find_kept_back(dict.fromkeys([*missing, *stored.guides], wording), inventory)
        self.is_move_unstaged = is_unstaged_move(self.kept_back, inventory)
        if stored.planner is Planner.MODEL:
            new_files = adjustments.unassigned_files([*self.earlier.pages, *self.claims], self.survey)
            absent = set(filter(inventory.is_absent, missing))
            if absent and new_files:
                # Deletions beside new files are a move or a rewrite, which the plan follows at once.
                absent -= inventory.ask(deleted_unstaged).keys()
            self.lacks_files = bool(absent)
            self.earlier = with_moved_symbols(self.earlier, new_files, self.kept_back, self.analysis.graph)
        if self.kept_back:
            self._withdraw_kept_back(stored)

    def _withdraw_kept_back(self, stored: StoredPlan) -> None:
        """Take the words that may have come from kept-back files out of `earlier`."""
        slugs = {claim.slug for claim in self.claims} | {claim.parent or "" for claim in self.claims}
        slugs |= hidden_slugs(self.settings.hide)
        self.earlier = without_words_from(
            self.kept_back,
            PrivateWords(self.kept_back, self.analysis.inventory),
            self.earlier,
            self.survey,
            entries=stored.entries,
            slugs_in_settings=slugs,
        )
        log.info("Pages of %s that may give away files which are kept back are named afresh.", SHOWN_PATH)

    def _model_pages(
        self, client: Client, existing: list[PlannedPage], force: bool
    ) -> list[PlannedPage] | None:
        """Return `existing` with the model's pages for the other files. None in a dry run or on a failure."""
        from mkdocs_repoplan.planning.model_planner import PlanQuestion

        question = PlanQuestion(self.analysis, self.survey, self.settings, self.claims, existing)
        if not question.files:
            return existing
        if self.dry_run:
            self.request = question.request()
            return None
        log.info("Asking %s for the pages of %d source files.", client.model, len(question.files))
        try:
            return client.ask(question.request(), question.accept, fresh=force)
        except (BadReply, BudgetSpent, CallFailed, ModelError) as error:
            # A cap that is reached is what the user asked for.
            self.failed = not isinstance(error, BudgetSpent)
            level = logging.WARNING if self.failed else logging.INFO
            log.log(level, "The model gave no plan, so the stored or the heuristic one is used: %s", error)
            return None

    def _heuristic_pages(self) -> list[PlannedPage]:
        """Return a whole new heuristic plan, with the slugs of the stored one where pages match."""
        pages = self._planned_around(self.claims)
        if kept := pages_that_settings_need(self.earlier.pages, pages, self.claims, self.settings.hide):
            pages = adjustments.with_claims(self._planned_around([*self.claims, *kept]), kept)
        return arrange(pages).pages

    def _planned_around(self, claims: Sequence[PlannedPage]) -> list[PlannedPage]:
        # A server stores no plan, and would otherwise make the same one after each save.
        memo = self.analysis.inventory.cache.memo
        made = memo.get((Plan, self.fingerprint, *claims), lambda: plan_pages(self.survey, claims))
        return with_stable_slugs(list(made), self.earlier.pages, claims)

    def _with_former_slugs(self, pages: Sequence[PlannedPage]) -> list[PlannedPage]:
        """Hand on the slugs that are gone. One that a withdrawal has just made up was never an address."""
        stored = self.file.plan
        slugs = {*stored.main_list, *stored.predecessors} if stored else set()
        published = [page for page in self.earlier.pages if page.slug in slugs]
        return with_former_slugs(pages, replace(self.earlier, pages=published))

    def _pages_with_obvious_files(self) -> list[PlannedPage]:
        """Return the stored pages with those moved, renamed and new files whose place is obvious."""
        pages = adjustments.with_todays_standard_files(self.earlier.pages, self.survey)
        # A page of symbols alone is left empty when they are all renamed.
        features = {page.slug for page in pages if page.kind is PageKind.FEATURE}
        pages = adjustments.without_empty(pages, features - self.earlier.missing_files.keys())
        return adjustments.with_obvious_files(pages, self.earlier.missing_files, self.survey, self.claims)

    def _fitted_model_pages(self) -> list[PlannedPage]:
        """Return the model's pages with every amendment that needs no call."""
        pages = adjustments.without_empty(self._pages_with_obvious_files(), self.earlier.missing_files)
        return arrange(adjustments.with_standard_pages(pages, self.survey)).pages

    def _with_overview(self, pages: list[PlannedPage]) -> list[PlannedPage]:
        if any(page.kind is PageKind.OVERVIEW for page in pages):
            return pages
        return [opening_pages(self.survey)[0], *pages]

    def _with_claims(self, pages: Sequence[PlannedPage]) -> list[PlannedPage]:
        claims = adjustments.claims_for_todays_slugs(pages, self.claims)
        self._report(_SETTING, claims.problems)
        return adjustments.with_claims(pages, claims.pages)

    def _with_settings(self, pages: Sequence[PlannedPage]) -> list[PlannedPage]:
        """Lay the pages of the settings over a plan, and add whatever it then lacks."""
        arranged = arrange(adjustments.completed(self._with_claims(pages), self.survey, self.claims))
        self._report(_SETTING, arranged.problems)
        return arranged.pages

    def _is_stored(self, pages: Sequence[PlannedPage]) -> bool:
        """True if these pages hold every source file, and plan.json has them already.

        Their order does not count: no amendment moves a page, but a merge may leave one out of place.
        """
        if self.earlier.problems or adjustments.unassigned_files([*pages, *self.claims], self.survey):
            return False
        return set(adjustments.as_stored(pages, self.survey)) == set(
            adjustments.as_stored(self.earlier.pages, self.survey)
        )

    def _save_new_plan(self, planner: Planner, pages: Sequence[PlannedPage]) -> None:
        """Replace plan.json. Anything in it but a heuristic plan is set aside first."""
        if not self.dry_run:
            stored = adjustments.as_stored(pages, self.survey)
            guides = self._guides(planner, pages, shown=self.analysis.passages.by_document)
            back_up = self.author is not Planner.HEURISTIC
            self.unsaved = not self.file.replace(planner, stored, guides, back_up=back_up)

    def _save_amendment(self, planner: Planner, pages: Sequence[PlannedPage]) -> None:
        if not (self.dry_run or self.is_move_unstaged):
            guides = self._guides(planner, pages, shown=self.file.plan.guides if self.file.plan else ())
            self.unsaved = not self.file.amend(planner, adjustments.as_stored(pages, self.survey), guides)

    def _guides(self, planner: Planner, pages: Sequence[PlannedPage], *, shown: Iterable[str]) -> list[str]:
        """Return the documents that a plan may have words from. For a model, those are all it was `shown`."""
        if planner is Planner.MODEL:
            return [path for path in shown if path not in self.kept_back]
        return guides_behind_titles(pages, self.analysis.passages, self.analysis.inventory)

    def _report(self, where: str, problems: Sequence[str], *, must_be_mended: bool = True) -> None:
        """Add problems to the outcome. Those that are no fault of the user's are only logged."""
        for clause in problems:
            problem = PlanProblem(where, clause if clause.endswith("?") else f"{clause}.")
            if must_be_mended:
                self.problems.append(problem)
            else:
                log.info("%s", problem)

    def _outcome(self, planner: Planner, pages: Sequence[PlannedPage], *, fits: bool = False) -> PlanOutcome:
        """Return the outcome for these pages. `fits` says that the stored plan needed no change."""
        shown = adjustments.without_hidden(pages, self.settings.hide)
        self.problems += adjustments.unknown_hidden_slugs(pages, self.settings.hide)
        shown_slugs = {page.slug for page in shown}
        redirects = sorted(each for each in successors_of(pages).items() if each[1] in shown_slugs)
        return PlanOutcome(
            Plan(planner, self.fingerprint, tuple(shown), frozenset(self.kept_back), tuple(redirects)),
            problems=tuple(self.problems),
            reused=fits and not self.request,
            current=fits,
            protected=self.protected,
            unsaved=self.unsaved,
            request=self.request,
            failed=self.failed,
        )


def _log_out_of_date(next_step: str) -> None:
    log.info("%s is out of date, so it is fitted to today's files in memory. %s.", SHOWN_PATH, next_step)


def _log_files_without_page(paths: Sequence[str]) -> None:
    if paths:
        rest = len(paths) - _MAX_LISTED_FILES
        listed = ", ".join(paths[:_MAX_LISTED_FILES]) + (f" and {rest} more" if rest > 0 else "")
        log.info("%s gives no page to %s.", SHOWN_PATH, listed)
