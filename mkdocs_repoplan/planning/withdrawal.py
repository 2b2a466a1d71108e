"""Removes from a stored plan the words that may have come from a file which the user has since kept back.

A title, purpose or slug may give such a file away in three ways:

- Its page held the file, or is a section above one that did. The page is named afresh.
- It belongs to a standard page, whose purpose a model writes from all files. The standard wording returns.
- It belongs to any other page, and mentions a word that only the kept-back files had in their paths,
  definitions or headings. That text is replaced.

The new words are plain names for the code that is left, which need no model. Former slugs go by the same
rules, but are dropped and not renamed, and so are questions.
"""

import posixpath
from collections.abc import Collection, Sequence
from dataclasses import replace

from mkdocs_repoplan.planning.checksums import is_typed_by_hand, typed_questions
from mkdocs_repoplan.planning.heuristic import plan_pages
from mkdocs_repoplan.planning.model import PlannedPage, path_of, subject_of_slug, with_purpose_of
from mkdocs_repoplan.planning.survey import Survey
from mkdocs_repoplan.planning.titles import slugify, title_for, unused_slug, vocabulary
from mkdocs_repoplan.planning.validation import Validated
from mkdocs_repoplan.repo.kept_back import PrivateWords


def without_words_from(
    kept_back: set[str],
    private_words: PrivateWords,
    stored: Validated,
    survey: Survey,
    *,
    entries: Sequence[object],
    slugs_in_settings: Collection[str],
) -> Validated:
    """Rename the pages that may give one of these files away, and drop those that have no code left.

    What a person typed stays: wording that `entries` show to be edited, and slugs that the settings name.
    """
    heuristic = {page.slug: page for page in plan_pages(survey)}
    affected = _pages_that_held(kept_back, stored)
    entry_of = {str(entry.get("slug")): entry for entry in entries if isinstance(entry, dict)}
    taken_slugs = {page.slug for page in stored.pages}
    taken_titles = {page.title for page in stored.pages if page.slug not in affected}
    renamed: dict[str, PlannedPage] = {}
    for page in stored.pages:
        files = _source_files_below(page, stored.pages, survey)
        if not page.is_component:
            standard = heuristic.get(page.slug) or PlannedPage(page.slug, "")
            new = with_purpose_of(standard, replace(page, title=standard.title))
        elif page.slug in affected and not files:
            continue
        elif page.slug in affected or private_words.occur_in(f"{page.slug} {page.title} {page.purpose}"):
            new = _named_after_files(page, files, survey, taken_titles - {page.title})
            if page.slug in slugs_in_settings or page.slug in heuristic or _is_spelt_by(page.slug, files):
                new = replace(new, slug=page.slug)
            else:
                new = replace(new, slug=unused_slug(new.slug, taken_slugs))
            if page.slug not in affected:
                new = _with_harmless_words_of(page, new, private_words)
            taken_slugs.add(new.slug)
            taken_titles.add(new.title)
        else:
            new = page
        entry, is_affected = entry_of.get(page.slug), page.slug in affected
        new = replace(
            new,
            former_slugs=_harmless_former_slugs(page, files, private_words, is_affected=is_affected),
            questions=_harmless_questions(page, entry, private_words, is_affected=is_affected),
        )
        renamed[page.slug] = _with_typed_words_of(page, new, entry)
    return _with_renamed_pages(stored, renamed, affected, kept_back)


def _harmless_former_slugs(
    page: PlannedPage, files: list[str], private_words: PrivateWords, *, is_affected: bool
) -> tuple[str, ...]:
    """Return those that mention nothing private. On an affected page, its `files` must also spell them."""
    slugs = [slug for slug in page.former_slugs if not private_words.occur_in(slug)]
    return tuple(slug for slug in slugs if not is_affected or _is_spelt_by(slug, files))


def _harmless_questions(
    page: PlannedPage, entry: object, private_words: PrivateWords, *, is_affected: bool
) -> tuple[str, ...]:
    """Return those that a person typed and, on an unaffected page of code, any that name nothing private."""
    typed = typed_questions(entry)
    is_untouched = page.is_component and not is_affected
    return tuple(
        question
        for question in page.questions
        if question in typed or (is_untouched and not private_words.occur_in(question))
    )


def _with_harmless_words_of(old: PlannedPage, new: PlannedPage, private_words: PrivateWords) -> PlannedPage:
    """Give a renamed page back whichever of its slug, title and purpose mentions nothing private."""
    if not private_words.occur_in(old.slug):
        new = replace(new, slug=old.slug)
    if not private_words.occur_in(old.title):
        new = replace(new, title=old.title)
    return new if private_words.occur_in(old.purpose) else with_purpose_of(old, new)


def _with_typed_words_of(old: PlannedPage, new: PlannedPage, entry: object) -> PlannedPage:
    """Give a renamed page back the title and purpose that a person typed into its entry in plan.json."""
    if is_typed_by_hand(entry, "title"):
        new = replace(new, title=old.title)
    return with_purpose_of(old, new) if is_typed_by_hand(entry, "purpose") else new


def _with_renamed_pages(
    stored: Validated, renamed: dict[str, PlannedPage], affected: set[str], kept_back: set[str]
) -> Validated:
    """Return the stored plan with only the `renamed` pages, which are given by their old slugs."""
    pages = []
    missing_files = {}
    for old_slug, page in renamed.items():
        parent = renamed.get(page.parent or "")
        pages.append(replace(page, parent=parent.slug if parent else None))
        # An entry, even an empty one, marks the page as one to plan again.
        if old_slug in stored.missing_files or old_slug in affected:
            missing = stored.missing_files.get(old_slug, [])
            missing_files[page.slug] = [path for path in missing if path not in kept_back]
    return replace(stored, pages=pages, missing_files=missing_files)


def _pages_that_held(kept_back: set[str], stored: Validated) -> set[str]:
    """Return the slugs of the pages that held one of the files, and of all pages above them."""
    parents = {page.slug: page.parent for page in stored.pages}
    affected: set[str] = set()
    for holder, paths in stored.missing_files.items():
        slug = None if kept_back.isdisjoint(paths) else holder
        while slug and slug not in affected:
            affected.add(slug)
            slug = parents.get(slug)
    return affected


def _source_files_below(top: PlannedPage, pages: Sequence[PlannedPage], survey: Survey) -> list[str]:
    """Return the source files of a page and of all pages below it."""
    below = [top]
    for page in below:
        below += [child for child in pages if child.parent == page.slug and child not in below]
    paths = {path_of(member) for page in below for member in page.members}
    return sorted(paths & survey.sources.keys())


def _named_after_files(
    page: PlannedPage, files: list[str], survey: Survey, taken_titles: set[str]
) -> PlannedPage:
    """Name a page after the folder that holds its source files, or else after the largest of them."""
    if not files:
        return replace(page, slug="other-files", title="Other files", purpose="", has_stock_purpose=False)
    folder = posixpath.commonpath(files) if len(files) > 1 else ""
    largest = max(files, key=lambda path: survey.sources[path].weight)
    place = f"{folder}/" if folder else largest
    name = posixpath.basename(folder or posixpath.splitext(largest)[0])
    title = title_for(name, [], vocabulary(survey))
    return replace(
        page,
        slug=f"component-{slugify(title)}",
        title=f"{title} ({place})" if title in taken_titles else title,
        purpose=f"The code in {place}{' and the files that go with it' if len(files) > 1 else ''}.",
        has_stock_purpose=True,
    )


def _is_spelt_by(slug: str, files: list[str]) -> bool:
    """True if each word of a slug is in one of these paths, so that it gives nothing away."""
    words = set()
    for path in files:
        for part in path.split("/"):
            words.update(slugify(part).split("-"))
    return words.issuperset(subject_of_slug(slug).split("-"))
