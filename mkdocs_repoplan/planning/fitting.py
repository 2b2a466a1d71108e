"""Adapts pages to the settings, to today's files and to the slugs of an earlier plan."""

import difflib
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from posixpath import basename, dirname

from mkdocs_repoplan.planning.heuristic import plan_pages
from mkdocs_repoplan.planning.model import STANDARD_SLUGS, PageKind, PlannedPage, PlanProblem, with_purpose_of
from mkdocs_repoplan.planning.standard import closing_pages, opening_pages
from mkdocs_repoplan.planning.survey import Survey
from mkdocs_repoplan.planning.titles import unused_slug


def with_claims(pages: Sequence[PlannedPage], claims: Sequence[PlannedPage]) -> list[PlannedPage]:
    """Give the pages of the settings their slugs and files. What one leaves unsaid stays as planned."""
    claimed = {path for claim in claims if claim.is_component for path in claim.files}
    unmet = {claim.slug: claim for claim in claims}
    result, emptied = [], set()
    for page in pages:
        files = tuple(path for path in page.files if path not in claimed or not page.is_component)
        if claim := unmet.pop(page.slug, None):
            page = _overridden(replace(page, files=files), claim)
        else:
            emptied |= {page.slug} if page.files and not files else set()
            page = replace(page, files=files)
        result.append(page)
    first = next((i for i, page in enumerate(result) if page.is_component), _end_of_components(result))
    return _without([*result[:first], *unmet.values(), *result[first:]], emptied)


def _overridden(page: PlannedPage, claim: PlannedPage) -> PlannedPage:
    """Return a planned page with whatever the settings say about it."""
    if claim.purpose:
        # A remainder page that the user has given a purpose is a component like any other.
        page = replace(with_purpose_of(claim, page), kind=claim.kind)
    return replace(
        page,
        title=claim.title or page.title,
        files=claim.files or page.files,
        parent=claim.parent or page.parent,
    )


def without_hidden(pages: Sequence[PlannedPage], hide: Sequence[str]) -> list[PlannedPage]:
    """Leave out the pages that the settings hide. Their children move up."""
    return _without(pages, {slug.strip().lower() for slug in hide})


def unknown_hidden_slugs(pages: Sequence[PlannedPage], hide: Sequence[str]) -> list[PlanProblem]:
    """Return a problem for each slug of the setting `hide` that no page has or could have."""
    slugs = [page.slug for page in pages]
    problems = []
    for slug in sorted({slug.strip().lower() for slug in hide} - set(slugs) - STANDARD_SLUGS):
        near = difflib.get_close_matches(slug, slugs, 1) or [s for s in slugs if s == f"component-{slug}"]
        hint = f"Did you mean {near[0]!r}?" if near else "`repoplan plan` lists the slugs."
        problems.append(PlanProblem("The setting `hide`", f"no page has the slug {slug!r}. {hint}"))
    return problems


def homeless_files(pages: Sequence[PlannedPage], survey: Survey) -> list[str]:
    """Return the source files that are on no component page."""
    housed = {path for page in pages if page.is_component for path in page.files}
    return [path for path in survey.sources if path not in housed]


def completed(
    pages: Sequence[PlannedPage], survey: Survey, claims: Sequence[PlannedPage]
) -> list[PlannedPage]:
    """Add the missing mandatory pages, and put each homeless file with its kin or else on a new page."""
    by_slug = {page.slug: page for page in pages}
    added = []
    if homeless := set(homeless_files([*pages, *claims], survey)):
        homes = {path: page.slug for page in pages if page.is_component for path in page.files}
        for draft in plan_pages(survey, claims):
            files = tuple(path for path in draft.files if path in homeless)
            if not files or not draft.is_component:
                continue
            if kin := Counter(homes[path] for path in draft.files if path in homes):
                home = by_slug[kin.most_common(1)[0][0]]
                by_slug[home.slug] = replace(home, files=home.files + files)
            else:
                slug = unused_slug(draft.slug, by_slug)
                by_slug[slug] = replace(
                    draft, slug=slug, parent=draft.parent if draft.parent in by_slug else None
                )
                added.append(slug)
    result = [by_slug[page.slug] for page in pages]
    end = _end_of_components(result)
    result[end:end] = [by_slug[slug] for slug in added]
    for place, page in enumerate(opening_pages(survey)):
        if page.slug not in by_slug:
            result.insert(place, page)
    return result + [page for page in closing_pages(survey) if page.slug not in by_slug]


def with_nearest_homes(
    pages: Sequence[PlannedPage], breadths: Mapping[tuple[str, str], int]
) -> list[PlannedPage]:
    """Leave each file on the component pages that name it most closely: by path rather than by folder."""
    components = {page.slug for page in pages if page.is_component}
    least: dict[str, int] = {}
    for (slug, path), breadth in breadths.items():
        if slug in components:
            least[path] = min(breadth, least.get(path, breadth))
    farther = {key for key, breadth in breadths.items() if key[0] in components and breadth > least[key[1]]}
    result = [replace(p, files=tuple(f for f in p.files if (p.slug, f) not in farther)) for p in pages]
    return without_empty(result, {slug for slug, _ in farther})


def without_empty(pages: Sequence[PlannedPage], slugs: Collection[str]) -> list[PlannedPage]:
    """Leave out those of `slugs` that have neither a file nor a child."""
    parents = {page.parent for page in pages}
    return [page for page in pages if page.files or page.slug in parents or page.slug not in slugs]


def settled(
    pages: Sequence[PlannedPage], lost: Mapping[str, list[str]], survey: Survey, claims: Sequence[PlannedPage]
) -> list[PlannedPage]:
    """Keep a moved or renamed file on its page; a new one joins the page with the rest of its folder."""
    gone: dict[str, set[str]] = defaultdict(set)
    by_name: dict[str, set[str]] = defaultdict(set)
    by_folder: dict[str, set[str]] = defaultdict(set)
    files = {page.slug: list(page.files) for page in pages}
    for page in (page for page in pages if page.is_component):
        sources = [path for path in page.files if path in survey.sources]
        for path in lost.get(page.slug, []):
            by_name[basename(path)].add(page.slug)
            gone[dirname(path)].add(path)
        for path in sources + lost.get(page.slug, []):
            by_folder[dirname(path)].add(page.slug)
        # A page that lost its last source file stays, empty, in case the code is back under another name.
        if page.slug in lost and not sources:
            files[page.slug] = []
    homeless = homeless_files([*pages, *claims], survey)
    arrivals = Counter(map(dirname, homeless))
    for path in homeless:
        folder = dirname(path)
        # Where a folder has lost one file and gained one, that is taken for a new name.
        former = min(gone[folder]) if len(gone[folder]) == arrivals[folder] == 1 else path
        if len(slugs := by_name[basename(path)] or by_name[basename(former)] or by_folder[folder]) == 1:
            files[min(slugs)].append(path)
    return [replace(page, files=tuple(files[page.slug])) for page in pages]


def extended(
    pages: Sequence[PlannedPage], more: Sequence[PlannedPage], files: Collection[str]
) -> list[PlannedPage]:
    """Put `files` where `more` has them: on a new page, or on one that is otherwise left as it is."""
    by_slug = {page.slug: page for page in pages}
    for page in (page for page in more if page.is_component):
        if new := tuple(path for path in page.files if path in files):
            home = by_slug.get(page.slug, replace(page, files=()))
            by_slug[page.slug] = replace(home, files=home.files + new)
    result = [by_slug.pop(page.slug) for page in pages]
    for page in by_slug.values():
        result.insert(_place_by_path(page, result), page)
    return result


def with_standard_pages(pages: Sequence[PlannedPage], survey: Survey) -> list[PlannedPage]:
    """Give the pages about the whole project their places and today's files. Their wording stays."""
    unplaced = {page.slug: page for page in pages}

    def worded(page: PlannedPage) -> PlannedPage:
        given = unplaced.pop(page.slug, page)
        page = replace(page, title=given.title or page.title)
        return with_purpose_of(given, page) if given.purpose else page

    opening, closing = [*map(worded, opening_pages(survey))], [*map(worded, closing_pages(survey))]
    # What is left of them has no material any more, unless a model has found some in the code.
    documents = set(survey.documents.values())
    obsolete = [p.slug for p in unplaced.values() if not p.is_component and documents.issuperset(p.files)]
    return _without([*opening, *unplaced.values(), *closing], obsolete)


def as_stored(pages: Sequence[PlannedPage], survey: Survey) -> list[PlannedPage]:
    """Leave only the documents on the pages about the whole project.

    Their other files are chosen by rank, so that nearly every branch would change the same lines.
    """
    standard, documents = _standard_pages(survey), set(survey.documents.values())
    stored = []
    for page in pages:
        if page.slug in standard:
            page = replace(page, files=tuple(path for path in page.files if path in documents))
        stored.append(page)
    return stored


def with_todays_standard_files(pages: Sequence[PlannedPage], survey: Survey) -> list[PlannedPage]:
    """Undo `as_stored`. A page that lists more than documents keeps its list."""
    standard, documents = _standard_pages(survey), set(survey.documents.values())
    restored = []
    for page in pages:
        if page.slug in standard and documents.issuperset(page.files):
            page = replace(page, files=standard[page.slug].files)
        restored.append(page)
    return restored


def with_lasting_slugs(
    pages: Sequence[PlannedPage], earlier: Sequence[PlannedPage], claims: Sequence[PlannedPage]
) -> list[PlannedPage]:
    """Give each page the slug of the earlier page that held mostly the same files, so that links last."""
    taken = {claim.slug for claim in claims if claim.files}
    before = {page.slug: set(page.files) for page in earlier if page.is_component}
    matches = []
    for page in (page for page in pages if page.is_component):
        for slug, files in before.items():
            if shared := len(files.intersection(page.files)):
                overlap = shared / (len(files) + len(page.files) - shared)
                # A page that was split keeps its slug, even where one of its children took most files.
                if overlap >= 1 / 3 or slug == page.slug:
                    matches.append((overlap < 1, slug != page.slug, -overlap, page.slug, slug))
    slugs: dict[str | None, str] = {}
    for *_, new, old in sorted(matches):
        if new not in slugs and old not in taken:
            slugs[new] = old
            taken.add(old)
    for page in (page for page in pages if page.slug not in slugs):
        slugs[page.slug] = unused_slug(page.slug, taken) if page.is_component else page.slug
        taken.add(slugs[page.slug])
    return [replace(page, slug=slugs[page.slug], parent=slugs.get(page.parent)) for page in pages]


def _standard_pages(survey: Survey) -> dict[str, PlannedPage]:
    return {page.slug: page for page in (*opening_pages(survey), *closing_pages(survey))}


def _place_by_path(new: PlannedPage, pages: Sequence[PlannedPage]) -> int:
    """Return the place after the page whose files sort just before those of a new one.

    Related code then stands together, and two branches seldom add their pages at the same line.
    """
    components = [
        (min(page.files), place) for place, page in enumerate(pages) if page.is_component and page.files
    ]
    if earlier := [component for component in components if component[0] < min(new.files)]:
        return max(earlier)[1] + 1
    return components[0][1] if components else len(pages)


def _end_of_components(pages: Sequence[PlannedPage]) -> int:
    opening = {PageKind.OVERVIEW, PageKind.INSTALLATION, PageKind.ARCHITECTURE}
    return max((i for i, page in enumerate(pages, 1) if page.is_component or page.kind in opening), default=0)


def _without(pages: Sequence[PlannedPage], slugs: Collection[str]) -> list[PlannedPage]:
    result = list(pages)
    for slug in [page.slug for page in pages if page.slug in slugs]:
        gone = next(page for page in result if page.slug == slug)
        result = [replace(p, parent=gone.parent) if p.parent == slug else p for p in result if p is not gone]
    return result
