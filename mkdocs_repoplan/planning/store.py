"""Decides between the stored plan and a new one, and never loses what a person or a model wrote.

The stored plan is held against today's files, not against a hash of them. So it stays current through
any edit that adds or removes no file, and through a merge of two branches that were each current.
"""

from __future__ import annotations

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import msgspec

from mkdocs_repoplan.analysis.model import Analysis
from mkdocs_repoplan.config import Settings
from mkdocs_repoplan.errors import BadReply, BudgetSpent, CallFailed, ModelError
from mkdocs_repoplan.memo import recall
from mkdocs_repoplan.planning import fitting
from mkdocs_repoplan.planning.amendment import amended_pages, in_stored_order
from mkdocs_repoplan.planning.document import StoredPlan, Unusable
from mkdocs_repoplan.planning.heuristic import plan_pages
from mkdocs_repoplan.planning.model import Plan, PlannedPage, Planner
from mkdocs_repoplan.planning.plan_file import SHOWN_PATH, PlanFile
from mkdocs_repoplan.planning.standard import opening_pages
from mkdocs_repoplan.planning.survey import fingerprint, take_survey
from mkdocs_repoplan.planning.validation import arrange, validate_pages
from mkdocs_repoplan.planning.withdrawal import without_words_from
from mkdocs_repoplan.repo.kept_back import kept_back_among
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


@dataclass(frozen=True)
class PlanOutcome:
    """The plan to build from, and how the stored one was found."""

    plan: Plan
    reused: bool = False
    """Whether the stored plan fits today's files, and was used."""
    current: bool = False
    """Whether the stored plan needed no change; `plan --check` fails otherwise."""
    protected: bool = False
    """Whether plan.json holds something that only `force` replaces."""
    unsaved: bool = False
    """Whether a new plan should have been stored, but could not be."""
    request: Request | None = None
    """In a dry run, the call that would be made."""
    failed: bool = False
    """Whether the model was asked and gave no plan, which has been logged as a warning."""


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
    if force or stored is None:
        return planning.plan_afresh(force)
    if planning.author is Planner.HEURISTIC:
        return planning.amend_heuristic_plan(stored)
    if planning.author is Planner.MODEL:
        return planning.fit_model_plan()
    return planning.follow_handwritten_plan(stored)


class _Planning:
    """The steps of `current_plan`, and what they share.

    `claims` are the pages of the settings. They are laid over a plan and never stored in it, so that
    taking one out of the settings undoes it.
    """

    def __init__(
        self,
        analysis: Analysis,
        settings: Settings,
        file: PlanFile,
        dry_run: bool,
    ) -> None:
        inventory = analysis.inventory
        self.analysis, self.inventory, self.settings = analysis, inventory, settings
        self.file, self.dry_run = file, dry_run
        self.survey = take_survey(analysis)
        self.fingerprint = fingerprint(self.survey, settings)
        asked = msgspec.to_builtins(settings.pages)
        self.claims = validate_pages(asked, inventory, origin=_SETTING, level=logging.WARNING).pages
        self.author = self._find_author()
        self.protected = self.author is Planner.MANUAL or file.fault in _NEXT_STEPS
        self.request: Request | None = None
        self.failed = False

        entries = file.plan.entries if file.plan else []
        self.earlier = validate_pages(entries, inventory, origin=SHOWN_PATH, level=logging.DEBUG)
        self.kept_back: set[str] = set()
        if file.plan and file.plan.planner is not Planner.MANUAL:
            self._withdraw_kept_back(entries)

    def needs_model(self, force: bool) -> bool:
        """True if some file is in want of a page by the model, or the model's plan is to be amended."""
        if self.author is Planner.MODEL and not force:
            return not self._is_stored(self._fitted_model_pages())
        return (force or not self.protected) and bool(fitting.homeless_files(self.claims, self.survey))

    def ask_model(self, client: Client, force: bool) -> PlanOutcome | None:
        """Have the model write a plan or amend its own. Return None in a dry run, or if it gives none."""
        from mkdocs_repoplan.planning.asking import Question

        is_amendment = self.author is Planner.MODEL and not force
        pages = self._settled_pages() if is_amendment else []
        question = Question(self.analysis, self.survey, self.settings, self.claims, pages)
        if question.files and self.dry_run:
            self.request = question.request()
            return None
        if question.files:
            log.info("Asking %s for the pages of %d source files.", client.model, len(question.files))
            try:
                pages = client.ask(question.request(), question.accept, fresh=force)
            except (BadReply, BudgetSpent, CallFailed, ModelError) as error:
                # A cap that is reached is what the user asked for.
                self.failed = not isinstance(error, BudgetSpent)
                level = logging.WARNING if self.failed else logging.INFO
                log.log(
                    level, "The model gave no plan, so the stored or the heuristic one is used: %s", error
                )
                return None
        pages = fitting.with_standard_pages(fitting.without_empty(pages, self.earlier.lost), self.survey)
        if not is_amendment:
            pages = fitting.with_lasting_slugs(pages, self.earlier.pages, self.claims)
        # A model's impossible parents are no fault of the user's, unlike those of the settings.
        pages = fitting.completed(pages, self.survey, self.claims)
        pages = arrange(pages, origin="The model's plan", level=logging.INFO).pages
        back_up = not is_amendment and self.author is not Planner.HEURISTIC
        unsaved = self._fails_to_save(Planner.MODEL, pages, back_up=back_up)
        return replace(self._outcome(Planner.MODEL, self._with_settings(pages)), unsaved=unsaved)

    def plan_afresh(self, force: bool) -> PlanOutcome:
        """Make the heuristic plan, and store it unless the file holds what must be left alone."""
        pages = self._heuristic_pages()
        outcome = self._outcome(Planner.HEURISTIC, self._with_settings(pages))
        if self.file.fault in _NEXT_STEPS and not force:
            fault, step = self.file.fault.value, _NEXT_STEPS[self.file.fault]
            log.warning("%s: it %s, so it is left as it is and not used. %s.", SHOWN_PATH, fault, step)
            return outcome
        unsaved = self._fails_to_save(Planner.HEURISTIC, pages, back_up=self.author is not Planner.HEURISTIC)
        if self.file.fault is Unusable.CORRUPT and (unsaved or self.dry_run):
            log.info("%s %s and is not used.", SHOWN_PATH, self.file.describe_fault())
        return replace(outcome, unsaved=unsaved)

    def amend_heuristic_plan(self, stored: StoredPlan) -> PlanOutcome:
        """Reuse our own plan, or store it with the pages whose files have changed planned again."""
        if stored.fingerprint == self.fingerprint:
            pages = fitting.with_todays_standard_files(self.earlier.pages, self.survey)
        elif stored.fingerprint:
            # Version 1 does not tell the pages of the settings from the planner's, so only its order stays.
            pages = _in_order(in_stored_order(self._heuristic_pages(), self.earlier.pages, self.survey))
        else:
            pages = _in_order(amended_pages(self.earlier, self.survey, self.claims, self._heuristic_pages))
        shown = self._with_settings(pages)
        fits = self._is_stored(pages) or (bool(stored.fingerprint) and self._is_stored(shown))
        unsaved = (not fits or bool(stored.unchecked_files)) and self._fails_to_save(Planner.HEURISTIC, pages)
        return replace(self._outcome(Planner.HEURISTIC, shown, fits=fits), unsaved=unsaved)

    def fit_model_plan(self) -> PlanOutcome:
        """Use a model's plan with no call. New files are placed in memory, and left for the model."""
        pages = self._fitted_model_pages()
        fits, unsaved = self._is_stored(pages), False
        if self.kept_back or (fits and self.file.plan and self.file.plan.unchecked_files):
            unsaved = self._fails_to_save(Planner.MODEL, pages)
        elif not fits:
            _log_out_of_date("With a model, `repoplan plan` amends it")
        return replace(self._outcome(Planner.MODEL, self._with_settings(pages), fits=fits), unsaved=unsaved)

    def follow_handwritten_plan(self, stored: StoredPlan) -> PlanOutcome:
        """Use a plan that a person wrote or edited. It is completed in memory, and never stored."""
        is_manual = stored.planner is Planner.MANUAL
        level = logging.INFO if stored.planner is Planner.MODEL else logging.WARNING
        for problem in self.earlier.problems:
            log.log(level, "%s: %s.", SHOWN_PATH, problem)
        pages = self.earlier.pages
        if not is_manual:
            pages = fitting.with_todays_standard_files(pages, self.survey)
        written = fitting.with_claims(pages, self.claims)
        pages = (
            self._with_overview(written)
            if is_manual
            else fitting.completed(written, self.survey, self.claims)
        )
        fits = stored.fingerprint == self.fingerprint or (not is_manual and pages == written)
        if not fits and not is_manual:
            _log_out_of_date("As it was edited by hand, only `repoplan plan --force` replaces it")
        _log_files_without_page(fitting.homeless_files(pages, self.survey))
        if any(claim.parent for claim in self.claims):
            arranged = arrange(pages, origin=f"{_SETTING} or {SHOWN_PATH}", level=logging.WARNING)
        else:
            arranged = arrange(pages, origin=SHOWN_PATH, level=level)
        current = (fits or is_manual) and not self.earlier.problems and not arranged.problems
        return replace(self._outcome(stored.planner, arranged.pages, fits=fits), current=current)

    def _find_author(self) -> Planner | None:
        """Return who last wrote the stored plan. An edit by hand makes it the user's."""
        stored = self.file.plan
        if stored is None:
            return None
        is_typed = any(path not in self.survey.sources for path in stored.unchecked_files)
        return Planner.MANUAL if stored.edited or is_typed else stored.planner

    def _withdraw_kept_back(self, entries: Sequence[object]) -> None:
        lost = [path for paths in self.earlier.lost.values() for path in paths]
        self.kept_back = kept_back_among(lost, self.inventory)
        if self.kept_back:
            slugs = {claim.slug for claim in self.claims} | {claim.parent or "" for claim in self.claims}
            slugs |= {slug.strip().lower() for slug in self.settings.hide}
            self.earlier = without_words_from(
                self.kept_back, self.earlier, self.survey, entries=entries, slugs_in_settings=slugs
            )
            log.info("Pages of %s that held files which are kept back are named afresh.", SHOWN_PATH)

    def _heuristic_pages(self) -> list[PlannedPage]:
        # A server stores no plan, and would otherwise make the same one after each save.
        made = recall((Plan, self.fingerprint, *self.claims), lambda: plan_pages(self.survey, self.claims))
        return _in_order(fitting.with_lasting_slugs(list(made), self.earlier.pages, self.claims))

    def _settled_pages(self) -> list[PlannedPage]:
        pages = fitting.with_todays_standard_files(self.earlier.pages, self.survey)
        return fitting.settled(pages, self.earlier.lost, self.survey, self.claims)

    def _fitted_model_pages(self) -> list[PlannedPage]:
        """Return the model's pages with every amendment that needs no call."""
        pages = fitting.without_empty(self._settled_pages(), self.earlier.lost)
        return _in_order(fitting.with_standard_pages(pages, self.survey))

    def _with_overview(self, pages: list[PlannedPage]) -> list[PlannedPage]:
        if any(page.slug == "overview" for page in pages):
            return pages
        return [opening_pages(self.survey)[0], *pages]

    def _with_settings(self, pages: Sequence[PlannedPage]) -> list[PlannedPage]:
        pages = fitting.completed(fitting.with_claims(pages, self.claims), self.survey, self.claims)
        return arrange(pages, origin=_SETTING, level=logging.WARNING).pages

    def _is_stored(self, pages: Sequence[PlannedPage]) -> bool:
        """True if these pages hold every source file, and plan.json has them already."""
        if self.earlier.problems or fitting.homeless_files([*pages, *self.claims], self.survey):
            return False
        return fitting.as_stored(pages, self.survey) == fitting.as_stored(self.earlier.pages, self.survey)

    def _fails_to_save(
        self, planner: Planner, pages: Sequence[PlannedPage], *, back_up: bool = False
    ) -> bool:
        """Store pages, unless this is a dry run. Return True if that was tried in vain."""
        if self.dry_run:
            return False
        return not self.file.save(planner, fitting.as_stored(pages, self.survey), back_up=back_up)

    def _outcome(self, planner: Planner, pages: Sequence[PlannedPage], *, fits: bool = False) -> PlanOutcome:
        plan = Plan(planner, self.fingerprint, tuple(fitting.without_hidden(pages, self.settings.hide)))
        return PlanOutcome(
            plan,
            reused=fits and not self.request,
            current=fits,
            protected=self.protected,
            request=self.request,
            failed=self.failed,
        )


def _in_order(pages: Sequence[PlannedPage]) -> list[PlannedPage]:
    return arrange(pages, origin=SHOWN_PATH, level=logging.DEBUG).pages


def _log_out_of_date(next_step: str) -> None:
    log.info("%s is out of date, so it is fitted to today's files in memory. %s.", SHOWN_PATH, next_step)


def _log_files_without_page(paths: Sequence[str]) -> None:
    if paths:
        rest = len(paths) - _MAX_LISTED_FILES
        listed = ", ".join(paths[:_MAX_LISTED_FILES]) + (f" and {rest} more" if rest > 0 else "")
        log.info("%s gives no page to %s.", SHOWN_PATH, listed)
