"""Decides between the stored plan and a new one, and never loses what a person or a model wrote."""

import hashlib
import logging
from dataclasses import dataclass

import msgspec

from mkdocs_repoplan.config import Settings
from mkdocs_repoplan.graph.model import Graph
from mkdocs_repoplan.planning import fitting
from mkdocs_repoplan.planning.document import (
    StoredPlan,
    Unusable,
    decode_plan,
    encode_plan,
    plan_document,
    why_corrupt,
)
from mkdocs_repoplan.planning.heuristic import plan_pages
from mkdocs_repoplan.planning.model import Plan, PlannedPage, Planner
from mkdocs_repoplan.planning.standard import opening_pages
from mkdocs_repoplan.planning.survey import Survey, fingerprint, take_survey
from mkdocs_repoplan.planning.validation import Validated, arrange, validate_pages
from mkdocs_repoplan.repo.model import Inventory
from mkdocs_repoplan.state import STATE_FOLDER, State
from mkdocs_repoplan.surfaces.model import Surfaces

__all__ = ["PlanOutcome", "current_plan", "plan_document"]

log = logging.getLogger(__name__)

PLAN_FILE = "plan.json"
_SHOWN = f"{STATE_FOLDER}/{PLAN_FILE}"
_SETTING = "The setting `pages`"


@dataclass(frozen=True)
class PlanOutcome:
    """The plan to build from, and how the stored one was found."""

    plan: Plan
    reused: bool
    """Whether the stored plan matched the fingerprint."""
    current: bool
    """Whether the stored plan needed no change; `plan --check` fails otherwise."""
    protected: bool = False
    """Whether plan.json holds something that only `force` replaces."""
    unsaved: bool = False
    """Whether a new plan should have been stored, but could not be."""


def current_plan(
    inventory: Inventory,
    graph: Graph,
    surfaces: Surfaces,
    settings: Settings,
    state: State,
    *,
    force: bool = False,
    dry_run: bool = False,
) -> PlanOutcome:
    """Return the validated plan for today's files and settings. A new one is stored unless `dry_run`."""
    survey = take_survey(inventory, graph, surfaces)
    today = fingerprint(survey, settings)
    asked = msgspec.to_builtins(settings.pages)
    claims = validate_pages(asked, inventory, origin=_SETTING, level=logging.WARNING).pages
    content = state.read(PLAN_FILE)
    found = None if content is None else decode_plan(content)
    stored = found if isinstance(found, StoredPlan) else None
    is_ours = stored is not None and stored.planner is Planner.HEURISTIC and not stored.edited
    reused = stored is not None and stored.fingerprint == today and not force
    protected = found in (Unusable.CONFLICTED, Unusable.NEWER) or (stored is not None and not is_ours)
    unsaved = False

    if stored and not force and (reused or not is_ours):
        planner, recorded = stored.planner, stored.fingerprint
        kept = _keep(stored, inventory, survey, claims)
        pages, current = kept.pages, not kept.problems and (reused or planner is Planner.MANUAL)
        if not reused and planner is not Planner.MANUAL:
            log.info(
                "%s is out of date, but %s, so it is kept and fitted to today's files. "
                "`repoplan plan --force` replaces it.",
                _SHOWN,
                "a model wrote it" if planner is Planner.MODEL else "it was edited by hand",
            )
    else:
        planner, recorded, current = Planner.HEURISTIC, today, False
        earlier = validate_pages(
            stored.entries if stored else [], inventory, origin=_SHOWN, level=logging.DEBUG
        )
        pages = fitting.with_lasting_slugs(plan_pages(survey, claims), earlier.pages, claims)
        pages = arrange(fitting.with_claims(pages, claims), origin=_SETTING, level=logging.WARNING).pages
        if isinstance(found, Unusable) and protected and not force:
            step = "Upgrade" if found is Unusable.NEWER else "Resolve them"
            log.warning(
                "%s: it %s, so it is left as it is and not used. %s, or run `repoplan plan --force`.",
                *(_SHOWN, found.value, step),
            )
        elif not dry_run and (content is None or is_ours or _set_aside(content, found, state)):
            if (encoded := encode_plan(Plan(planner, today, tuple(pages)))) != content:
                unsaved = not state.write(PLAN_FILE, encoded)
        else:
            unsaved = not dry_run
            if content is not None and found is Unusable.CORRUPT:
                log.info("%s %s and is not used.", _SHOWN, why_corrupt(content))
    shown = tuple(fitting.without_hidden(pages, settings.hide))
    return PlanOutcome(Plan(planner, recorded or today, shown), reused, current, protected, unsaved)


def _keep(stored: StoredPlan, inventory: Inventory, survey: Survey, claims: list[PlannedPage]) -> Validated:
    """Validate a stored plan and fit it, in memory, to today's files and settings."""
    by_hand = stored.planner is Planner.MANUAL or (stored.edited and stored.planner is Planner.HEURISTIC)
    level = logging.WARNING if by_hand else logging.INFO
    valid = validate_pages(stored.entries, inventory, origin=_SHOWN, level=level)
    pages = fitting.with_claims(valid.pages, claims)
    if stored.planner is not Planner.MANUAL:
        pages = fitting.completed(pages, survey, claims)
    elif all(page.slug != "overview" for page in pages):
        pages.insert(0, opening_pages(survey)[0])
    if homeless := fitting.homeless_files(pages, survey):
        listed = ", ".join(homeless[:10]) + (f" and {len(homeless) - 10} more" if homeless[10:] else "")
        log.info("%s gives no page to %s.", _SHOWN, listed)
    if any(claim.parent for claim in claims):
        arranged = arrange(pages, origin=f"{_SETTING} or {_SHOWN}", level=logging.WARNING)
    else:
        arranged = arrange(pages, origin=_SHOWN, level=level)
    return Validated(arranged.pages, valid.problems + arranged.problems)


def _set_aside(content: bytes, found: StoredPlan | Unusable | None, state: State) -> bool:
    """Copy a plan.json that is about to be replaced, under a name that no other content gets."""
    name = f"{PLAN_FILE}.{hashlib.sha256(content).hexdigest()[:8]}.bak"
    if saved := state.write(name, content):
        reason = found.value if isinstance(found, Unusable) else "is being replaced"
        reason = why_corrupt(content) if found is Unusable.CORRUPT else reason
        log.info("%s %s; it is set aside as %s.", _SHOWN, reason, name)
    return saved
