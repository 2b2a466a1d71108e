"""Keeps addresses alive when pages are planned again.

A page whose subject is still there keeps its slug. Any other slug becomes a *former slug* of its successor,
the page that has most of its code now, and the site leads from the one to the other.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from posixpath import basename

from mkdocs_repoplan.planning.features.names import key_words
from mkdocs_repoplan.planning.model import PageKind, PlannedPage, hidden_slugs, path_of, subject_of_slug
from mkdocs_repoplan.planning.titles import unused_slug
from mkdocs_repoplan.planning.validation import Validated

_SAME_PAGE_OVERLAP = 1 / 3
"""Two pages of different plans are the same page if they share so much of their members."""
_RENAMED_FEATURE_OVERLAP = 3 / 4
"""The same for a feature whose name is not the earlier page's: it may have taken much of a folder."""


def with_stable_slugs(
    pages: Sequence[PlannedPage],
    earlier: Sequence[PlannedPage],
    claims: Sequence[PlannedPage],
    hide: Sequence[str] = (),
) -> list[PlannedPage]:
    """Give each page the slug of the earlier page that had the same subject, so that links last."""
    in_settings = {claim.slug for claim in claims} | hidden_slugs(hide)
    stock_slugs = {page.slug for page in earlier if page.has_stock_purpose} - in_settings
    taken = {claim.slug for claim in claims if claim.files}
    taken |= {page.slug for page in pages if not page.is_component}
    slugs: dict[str | None, str] = {}
    for new_slug, old_slug in _matching_slugs(pages, earlier, stock_slugs):
        if new_slug not in slugs and old_slug not in taken:
            slugs[new_slug] = old_slug
            taken.add(old_slug)
    for page in pages:
        if page.slug not in slugs:
            slugs[page.slug] = unused_slug(page.slug, taken) if page.is_component else page.slug
            taken.add(slugs[page.slug])
    return [replace(page, slug=slugs[page.slug], parent=slugs.get(page.parent)) for page in pages]


def pages_that_settings_need(
    earlier: Sequence[PlannedPage],
    fresh: Sequence[PlannedPage],
    claims: Sequence[PlannedPage],
    hide: Sequence[str],
) -> list[PlannedPage]:
    """Return the earlier pages that must stay as they are, because the settings name them.

    A page that the user has renamed must not vanish, and a hidden page's code must not move to a shown one.
    """
    hidden = hidden_slugs(hide)
    renamed = {claim.slug for claim in claims if not claim.has_members}
    claimed = {path for claim in claims for path in claim.files}
    fresh_slugs = {page.slug for page in fresh}
    shown = [page for page in fresh if page.is_component and page.slug not in hidden]
    shown_files = {path for page in shown for path in page.files}
    shown_files |= {path_of(id) for page in shown for id in page.symbols}
    shown_files -= {path_of(id) for page in earlier for id in page.symbols}
    needed = []
    for page in earlier:
        is_lost = page.slug in hidden | renamed and page.slug not in fresh_slugs
        is_exposed = page.slug in hidden and not shown_files.isdisjoint(page.files)
        files = tuple(path for path in page.files if path not in claimed)
        if page.is_component and files and (is_lost or is_exposed):
            needed.append(replace(page, files=files))
    return needed


def with_former_slugs(pages: Sequence[PlannedPage], earlier: Validated) -> list[PlannedPage]:
    """Hand each slug that is gone to its successor, with those that it had inherited itself."""
    slugs = {page.slug for page in pages}
    inherited: dict[str, set[str]] = defaultdict(set)
    for old in earlier.pages:
        if old.slug in slugs:
            inherited[old.slug].update(old.former_slugs)
        elif old.is_component and (slug := _successor(old, earlier.missing_files.get(old.slug, []), pages)):
            inherited[slug].update([old.slug, *old.former_slugs])
    return [replace(page, former_slugs=tuple(sorted(inherited[page.slug] - slugs))) for page in pages]


def _successor(old: PlannedPage, missing: Sequence[str], pages: Sequence[PlannedPage]) -> str | None:
    """Return the slug of the page with most of an earlier page's code, whose files may have been moved."""
    components = [page for page in pages if page.is_component]
    homes = {member: page.slug for page in components for member in page.members}
    votes = Counter(homes.get(member) or homes.get(path_of(member)) for member in old.members)
    moved = set(map(basename, missing))
    votes.update(page.slug for page in components for path in page.files if basename(path) in moved)
    del votes[None]
    return max(votes, key=lambda slug: (votes[slug], slug), default=None)


def _matching_slugs(
    pages: Sequence[PlannedPage], earlier: Sequence[PlannedPage], stock_slugs: set[str]
) -> list[tuple[str, str]]:
    """Return the slugs of each new and earlier page that may be the same, the likeliest pair first.

    `stock_slugs` were made from the code's names, and would mislead as the address of another topic.
    """
    earlier_members = {page.slug: set(page.members) for page in earlier if page.is_component}
    ranked = []
    for page in pages:
        members = set(page.members) if page.is_component else set()
        for old_slug, old_members in earlier_members.items():
            if members.isdisjoint(old_members):
                continue
            overlap = len(members & old_members) / len(members | old_members)
            is_namesake = key_words(subject_of_slug(old_slug)) == key_words(subject_of_slug(page.slug))
            is_stock = page.has_stock_purpose or old_slug in stock_slugs
            least = (
                _RENAMED_FEATURE_OVERLAP if page.kind is PageKind.FEATURE and is_stock else _SAME_PAGE_OVERLAP
            )
            # A page that was split keeps its slug, even where one of its children took most files.
            if overlap >= least or is_namesake:
                # Identical members win, then an identical slug, then the same name, then the larger overlap.
                rank = (overlap < 1, old_slug != page.slug, not is_namesake, -overlap)
                ranked.append((rank, page.slug, old_slug))
    return [(new_slug, old_slug) for _, new_slug, old_slug in sorted(ranked)]
