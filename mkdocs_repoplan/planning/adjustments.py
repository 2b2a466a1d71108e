"""Adapts a list of pages to the settings and to today's files.

Each function returns new pages and leaves its arguments alone. `store` chains them, differently for each
author of a plan.
"""

import difflib
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from posixpath import basename, dirname

from mkdocs_repoplan.planning.heuristic import plan_pages
from mkdocs_repoplan.planning.model import (
    STANDARD_SLUGS,
    PageKind,
    PlannedPage,
    PlanProblem,
    hidden_slugs,
    path_of,
    subject_of_slug,
    successors_of,
    with_purpose_of,
)
from mkdocs_repoplan.planning.standard import closing_pages, opening_pages
from mkdocs_repoplan.planning.survey import Survey
from mkdocs_repoplan.planning.titles import unused_slug
from mkdocs_repoplan.planning.validation import Validated

_OPENING_KINDS = frozenset(
    {PageKind.OVERVIEW, PageKind.INSTALLATION, PageKind.SYSTEM, PageKind.ARCHITECTURE, PageKind.DATA_MODEL}
)


def with_claims(pages: Sequence[PlannedPage], claims: Sequence[PlannedPage]) -> list[PlannedPage]:
    """Give the pages of the settings their slugs and members. What one leaves unsaid stays as planned.

    A claim with a new slug goes before the first component, and a page that loses all its members is dropped.
    So is a standard page whose slug a component claims.
    """
    claimed_files = {path for claim in claims if claim.is_component for path in claim.files}
    claimed_symbols = {id for claim in claims if claim.is_component for id in claim.symbols}
    new_claims = {claim.slug: claim for claim in claims}
    result = []
    emptied = set()
    claimed_slugs = {claim.slug for claim in claims if claim.is_component}
    for page in pages:
        if page.slug in claimed_slugs and not page.is_component:
            continue
        left = _without_members(page, claimed_files, claimed_symbols) if page.is_component else page
        if claim := new_claims.pop(page.slug, None):
            result.append(_overridden(left, claim))
        else:
            result.append(left)
            if page.has_members and not left.has_members:
                emptied.add(page.slug)
    first = next((i for i, page in enumerate(result) if page.is_component), _end_of_components(result))
    return _without([*result[:first], *new_claims.values(), *result[first:]], emptied)


def without_hidden(pages: Sequence[PlannedPage], hide: Sequence[str]) -> list[PlannedPage]:
    """Leave out the pages that the settings hide. Their children move up."""
    return _without(pages, hidden_slugs(hide))


def unknown_hidden_slugs(pages: Sequence[PlannedPage], hide: Sequence[str]) -> list[PlanProblem]:
    """Return a problem for each slug of the setting `hide` that no page has or could have."""
    slugs = [page.slug for page in pages]
    successors = successors_of(pages)
    problems = []
    for slug in sorted(hidden_slugs(hide) - set(slugs) - STANDARD_SLUGS):
        namesakes = [each for each in slugs if subject_of_slug(each) == subject_of_slug(slug)]
        near = namesakes or difflib.get_close_matches(slug, slugs, 1)
        if slug in successors:
            hint = f"Most of its code is now on {successors[slug]!r}."
        else:
            hint = f"Did you mean {near[0]!r}?" if near else "`repoplan plan` lists the slugs."
        problems.append(PlanProblem("The setting `hide`", f"no page has the slug {slug!r}. {hint}"))
    return problems


def claims_for_todays_slugs(pages: Sequence[PlannedPage], claims: Sequence[PlannedPage]) -> Validated:
    """Return the claims with each parent that is gone replaced by its successor.

    A claim that only rewords a page that is gone is dropped, as its words may not fit the successor.
    """
    successors = successors_of(pages)
    result = Validated()
    for claim in claims:
        if claim.slug in successors and not claim.has_members:
            successor = successors[claim.slug]
            result.problems.append(f"ignored page {claim.slug!r}: most of its code is now on {successor!r}")
        else:
            result.pages.append(claim)
    claimed = {claim.slug for claim in result.pages}
    for place, claim in enumerate(result.pages):
        if claim.parent in successors and claim.parent not in claimed:
            result.pages[place] = replace(claim, parent=successors[claim.parent])
    return result


def unassigned_files(pages: Sequence[PlannedPage], survey: Survey) -> list[str]:
    """Return the source files that are on no component page."""
    assigned = {path for page in pages if page.is_component for path in page.files}
    return [path for path in survey.sources if path not in assigned]


def completed(
    pages: Sequence[PlannedPage], survey: Survey, claims: Sequence[PlannedPage]
) -> list[PlannedPage]:
    """Give each unassigned file a page as the heuristic planner would, and add the missing standard pages."""
    result = _with_unassigned_files(pages, survey, claims)
    slugs = {page.slug for page in result}
    for place, page in enumerate(opening_pages(survey)):
        if page.slug not in slugs:
            result.insert(place, page)
    return result + [page for page in closing_pages(survey) if page.slug not in slugs]


def with_closest_matches(
    pages: Sequence[PlannedPage], match_sizes: Mapping[tuple[str, str], int]
) -> list[PlannedPage]:
    """Leave each file on the component pages that name it most closely: by path rather than by folder."""
    components = {page.slug for page in pages if page.is_component}
    sizes = {(slug, path): size for (slug, path), size in match_sizes.items() if slug in components}
    smallest: dict[str, int] = {}
    for (_, path), size in sizes.items():
        smallest[path] = min(size, smallest.get(path, size))
    looser = {(slug, path) for (slug, path), size in sizes.items() if size > smallest[path]}
    result = []
    for page in pages:
        files = tuple(path for path in page.files if (page.slug, path) not in looser)
        result.append(replace(page, files=files))
    return without_empty(result, {slug for slug, _ in looser})


def without_empty(pages: Sequence[PlannedPage], slugs: Collection[str]) -> list[PlannedPage]:
    """Leave out those of `slugs` that have neither a member nor a child."""
    parents = {page.parent for page in pages}
    return [page for page in pages if page.has_members or page.slug in parents or page.slug not in slugs]


def with_obvious_files(
    pages: Sequence[PlannedPage],
    missing_files: Mapping[str, list[str]],
    survey: Survey,
    claims: Sequence[PlannedPage],
) -> list[PlannedPage]:
    """Place the unassigned files for which no model need be asked.

    A moved or renamed file stays on its page, and a new one joins the page that has the rest of its folder.
    """
    missing_by_folder: dict[str, set[str]] = defaultdict(set)
    slugs_by_missing_name: dict[str, set[str]] = defaultdict(set)
    slugs_by_folder: dict[str, set[str]] = defaultdict(set)
    files = {page.slug: list(page.files) for page in pages}
    for page in pages:
        if not page.is_component:
            continue
        sources = [path for path in page.files if path in survey.sources]
        missing = missing_files.get(page.slug, [])
        for path in missing:
            slugs_by_missing_name[basename(path)].add(page.slug)
            missing_by_folder[dirname(path)].add(path)
        for path in sources + missing:
            slugs_by_folder[dirname(path)].add(page.slug)
        # A page that lost its last source file stays, empty, in case the code is back under another name.
        if page.slug in missing_files and not sources:
            files[page.slug] = []
    new_files = unassigned_files([*pages, *claims], survey)
    new_per_folder = Counter(map(dirname, new_files))
    for path in new_files:
        folder = dirname(path)
        slugs = slugs_by_missing_name[basename(path)]
        # Where a folder has lost one file and gained one, that is taken for a new name.
        if not slugs and len(missing_by_folder[folder]) == new_per_folder[folder] == 1:
            slugs = slugs_by_missing_name[basename(min(missing_by_folder[folder]))]
        slugs = slugs or slugs_by_folder[folder]
        if len(slugs) == 1:
            files[min(slugs)].append(path)
    return [replace(page, files=tuple(files[page.slug])) for page in pages]


def with_new_files(
    pages: Sequence[PlannedPage], proposed: Sequence[PlannedPage], files: Collection[str]
) -> list[PlannedPage]:
    """Put `files` and their symbols where `proposed` has them: on a new page, or on one that is there.

    Nothing else moves, and the pages that are there keep their words.
    """
    by_slug = {page.slug: page for page in pages}
    for page in proposed:
        new_files = tuple(path for path in page.files if path in files)
        new_symbols = tuple(id for id in page.symbols if path_of(id) in files)
        if page.is_component and (new_files or new_symbols):
            home = by_slug.get(page.slug)
            if home is None or not home.is_component:
                home = replace(page, files=(), symbols=())
            by_slug[page.slug] = replace(
                home, files=home.files + new_files, symbols=home.symbols + new_symbols
            )
    result = [by_slug.pop(page.slug) for page in pages]
    for new_page in by_slug.values():
        result.insert(_place_by_path(new_page, result), new_page)
    return result


def with_standard_pages(pages: Sequence[PlannedPage], survey: Survey) -> list[PlannedPage]:
    """Give the standard pages their places and today's files. Their wording stays."""
    unplaced = {page.slug: page for page in pages}
    components = {page.slug for page in pages if page.is_component}

    def with_given_wording(page: PlannedPage) -> PlannedPage:
        given = unplaced.pop(page.slug, page)
        page = replace(page, title=given.title or page.title, questions=given.questions)
        return with_purpose_of(given, page) if given.purpose else page

    opening = [with_given_wording(page) for page in opening_pages(survey) if page.slug not in components]
    closing = [with_given_wording(page) for page in closing_pages(survey) if page.slug not in components]
    # Any other standard page has lost its material, unless a model has found some in the code.
    documents = set(survey.documents.values())
    obsolete = [p.slug for p in unplaced.values() if not p.is_component and documents.issuperset(p.files)]
    return _without([*opening, *unplaced.values(), *closing], obsolete)


def as_stored(pages: Sequence[PlannedPage], survey: Survey) -> list[PlannedPage]:
    """Leave only the documents on the standard pages.

    Their other files are chosen by rank, so that nearly every branch would change the same lines.
    """
    standard = _standard_pages(survey)
    documents = set(survey.documents.values())
    stored = []
    for page in pages:
        if page.slug in standard and not page.is_component:
            page = replace(page, files=tuple(path for path in page.files if path in documents))
        stored.append(page)
    return stored


def with_todays_standard_files(pages: Sequence[PlannedPage], survey: Survey) -> list[PlannedPage]:
    """Undo `as_stored`. A page that lists more than documents keeps its list."""
    standard = _standard_pages(survey)
    documents = set(survey.documents.values())
    restored = []
    for page in pages:
        if page.slug in standard and not page.is_component and documents.issuperset(page.files):
            page = replace(page, files=standard[page.slug].files)
        restored.append(page)
    return restored


def _without_members(page: PlannedPage, files: set[str], symbols: set[str]) -> PlannedPage:
    """Take files and symbols from a page. A file that is taken takes all its symbols along."""
    return replace(
        page,
        files=tuple(path for path in page.files if path not in files),
        symbols=tuple(id for id in page.symbols if id not in symbols and path_of(id) not in files),
    )


def _overridden(page: PlannedPage, claim: PlannedPage) -> PlannedPage:
    """Return a planned page with whatever the settings say about it."""
    if claim.purpose:
        # A remainder page that the user has given a purpose is a component like any other.
        page = replace(
            with_purpose_of(claim, page), kind=PageKind.COMPONENT if page.is_component else page.kind
        )
    return replace(
        page,
        title=claim.title or page.title,
        questions=claim.questions or page.questions,
        files=claim.files or page.files,
        symbols=claim.symbols if claim.files else tuple(dict.fromkeys(page.symbols + claim.symbols)),
        parent=claim.parent or page.parent,
    )


def _with_unassigned_files(
    pages: Sequence[PlannedPage], survey: Survey, claims: Sequence[PlannedPage]
) -> list[PlannedPage]:
    """Put each unassigned file with the files that a heuristic plan groups it with, or on a new page."""
    unassigned = set(unassigned_files([*pages, *claims], survey))
    if not unassigned:
        return list(pages)
    by_slug = {page.slug: page for page in pages}
    homes = {path: page.slug for page in pages if page.is_component for path in page.files}
    new_slugs = []
    for draft in plan_pages(survey, claims):
        files = tuple(path for path in draft.files if path in unassigned)
        if not files or not draft.is_component:
            continue
        if neighbours_homes := Counter(homes[path] for path in draft.files if path in homes):
            home = by_slug[neighbours_homes.most_common(1)[0][0]]
            by_slug[home.slug] = replace(home, files=home.files + files)
        else:
            slug = unused_slug(draft.slug, by_slug)
            by_slug[slug] = replace(
                draft, slug=slug, symbols=(), parent=draft.parent if draft.parent in by_slug else None
            )
            new_slugs.append(slug)
    result = [by_slug[page.slug] for page in pages]
    end = _end_of_components(result)
    return [*result[:end], *(by_slug[slug] for slug in new_slugs), *result[end:]]


def _standard_pages(survey: Survey) -> dict[str, PlannedPage]:
    return {page.slug: page for page in (*opening_pages(survey), *closing_pages(survey))}


def _place_by_path(new: PlannedPage, pages: Sequence[PlannedPage]) -> int:
    """Return the index after the page whose files sort just before a new one's, as its code is related."""
    components = [
        (min(page.files), place) for place, page in enumerate(pages) if page.is_component and page.files
    ]
    first = min(new.files or new.symbols)
    if earlier := [(path, place) for path, place in components if path < first]:
        return max(earlier)[1] + 1
    return components[0][1] if components else len(pages)


def _end_of_components(pages: Sequence[PlannedPage]) -> int:
    """Return the index after the last component or, with none, after the opening pages."""
    ends = [end for end, page in enumerate(pages, 1) if page.is_component or page.kind in _OPENING_KINDS]
    return max(ends, default=0)


def _without(pages: Sequence[PlannedPage], slugs: Collection[str]) -> list[PlannedPage]:
    """Leave out these pages, and give their children to their parents."""
    result = list(pages)
    for slug in [page.slug for page in pages if page.slug in slugs]:
        removed = next(page for page in result if page.slug == slug)
        result.remove(removed)
        result = [replace(page, parent=removed.parent) if page.parent == slug else page for page in result]
    return result
