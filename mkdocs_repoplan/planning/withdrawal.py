"""Takes out of a stored plan the words that may have come from a file which is kept back since.

A page's title, purpose and slug describe its files. Those of a section describe its children's too, and
a model writes the purposes of the pages about the whole project from all files. All of these give way
to plain names for the code that is left, which needs no model and so is the same in every clone.
"""

import posixpath
from collections.abc import Collection, Sequence
from dataclasses import replace

from mkdocs_repoplan.planning.checksums import is_typed_by_hand
from mkdocs_repoplan.planning.heuristic import plan_pages
from mkdocs_repoplan.planning.model import PlannedPage
from mkdocs_repoplan.planning.survey import Survey
from mkdocs_repoplan.planning.titles import slugify, subject, unused_slug, vocabulary
from mkdocs_repoplan.planning.validation import Validated


def without_words_from(
    kept_back: set[str],
    valid: Validated,
    survey: Survey,
    *,
    entries: Sequence[object],
    slugs_in_settings: Collection[str],
) -> Validated:
    """Rename the pages that held one of these files, and drop those that have no code left.

    What a person typed stays: wording that `entries` show to be edited, and slugs that the settings name.
    """
    heuristic = {page.slug: page for page in plan_pages(survey)}
    affected = _affected_slugs(valid, kept_back)
    entry_of = {str(entry.get("slug")): entry for entry in entries if isinstance(entry, dict)}
    taken_slugs = {page.slug for page in valid.pages}
    taken_titles = {page.title for page in valid.pages if page.slug not in affected}
    renamed: dict[str | None, PlannedPage] = {}
    for page in valid.pages:
        if not page.is_component:
            stock = heuristic.get(page.slug) or PlannedPage(page.slug, "")
            new = replace(page, title=stock.title, purpose=stock.purpose)
        elif page.slug not in affected:
            new = page
        elif files := _files_below(page, valid.pages, survey):
            new = _named_after(files, page, survey, taken_titles)
            if page.slug in slugs_in_settings or page.slug in heuristic or _is_spelt_by(page.slug, files):
                new = replace(new, slug=page.slug)
            else:
                new = replace(new, slug=unused_slug(new.slug, taken_slugs))
            taken_slugs.add(new.slug)
            taken_titles.add(new.title)
        else:
            continue
        if is_typed_by_hand(entry_of.get(page.slug), "title"):
            new = replace(new, title=page.title)
        if is_typed_by_hand(entry_of.get(page.slug), "purpose"):
            new = replace(new, purpose=page.purpose)
        renamed[page.slug] = new
    pages, lost = [], {}
    for old_slug, page in renamed.items():
        parent = renamed.get(page.parent)
        pages.append(replace(page, parent=parent.slug if parent else None))
        if old_slug in valid.lost or old_slug in affected:
            lost[page.slug] = [path for path in valid.lost.get(old_slug or "", []) if path not in kept_back]
    return replace(valid, pages=pages, lost=lost)


def _affected_slugs(valid: Validated, kept_back: set[str]) -> set[str]:
    """Return the pages that held one of the files, and all pages above them."""
    parents = {page.slug: page.parent for page in valid.pages}
    affected: set[str] = set()
    for holder, paths in valid.lost.items():
        slug = None if kept_back.isdisjoint(paths) else holder
        while slug and slug not in affected:
            affected.add(slug)
            slug = parents.get(slug)
    return affected


def _files_below(top: PlannedPage, pages: Sequence[PlannedPage], survey: Survey) -> list[str]:
    """Return the source files of a page and of all pages below it."""
    below = [top]
    for page in below:
        below += [child for child in pages if child.parent == page.slug and child not in below]
    return sorted({path for page in below for path in page.files if path in survey.sources})


def _named_after(files: list[str], page: PlannedPage, survey: Survey, taken_titles: set[str]) -> PlannedPage:
    """Name a page after the folder that holds its files, or else after the largest of them."""
    folder = posixpath.commonpath(files) if len(files) > 1 else ""
    largest = max(files, key=lambda path: survey.sources[path].weight)
    place = f"{folder}/" if folder else largest
    name = posixpath.basename(folder or posixpath.splitext(largest)[0])
    title = subject(name, [], vocabulary(survey))
    return replace(
        page,
        slug=f"component-{slugify(title)}",
        title=f"{title} ({place})" if title in taken_titles else title,
        purpose=f"The code in {place}{' and the files that go with it' if len(files) > 1 else ''}.",
    )


def _is_spelt_by(slug: str, files: list[str]) -> bool:
    """True if each word of a slug is in one of these paths, so that it gives nothing away."""
    words = {word for path in files for part in path.split("/") for word in slugify(part).split("-")}
    return words.issuperset(slug.removeprefix("component-").split("-"))
