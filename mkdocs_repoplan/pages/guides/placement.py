"""Gives each passage of the authors' guides the page that it is most about, or none.

Every clue votes for a page: a heading that has the page's subject, each name of its code, and the folder
of a README. A passage goes to the page with the most votes, if they are enough.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import PurePosixPath

from mkdocs_repoplan.analysis.passages import GuideKind, Passage
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.planning.model import PageKind, PlannedPage


class Votes:
    """What each clue is worth. `ENOUGH` of them place a passage."""

    ENOUGH = 2.0
    HEADING = 4.0
    """The heading says the page's subject and nothing else. A folder's README counts as such a heading."""
    TOPIC = 3.0
    """The heading has the topic of a standard page, such as deployment."""
    PART_OF_HEADING = 1.5
    """The heading holds the page's subject among other words, which takes one more clue."""
    INHERITED = 0.75
    """The share that a passage gets of the votes of the nearest heading above it that has any."""
    FILE_NAME = 3.0
    """The document has the name of one of the page's source files."""
    LAST_WORD = 3.0
    """The heading ends with the name of one of them, and fits no page otherwise."""
    COMPOSE_FILE = 6.0
    """An installation guide lists a file for Docker Compose, which shows best what runs where."""
    NAME = 1.0
    """The prose names a definition, file, route, job or command of the page, or the heading twice that."""
    SETTING = 0.5
    LISTED_NAME = 0.5
    """A code block names one. Examples use much that they are not about."""
    MOST_LISTED = 1.5
    WHOLE_DOCUMENT = 3.0
    """Among a page's excerpts, one that starts its document comes before scraps from the middle of others."""


_MAJORITY = 0.7
"""A name or folder stands for a page if this share of what it may mean is there."""
_ABOUT_THE_PROJECT = re.compile(
    r"\W*(licen[cs](e|ing)|(\w+ )?sponsors?(hip)?|backers|donat\w+|contribut(ing|ors|ions?|e)|authors?|"
    r"maintainers?|credits|acknowledge?ments?|thanks|community|support|(table of )?contents|change ?log|"
    r"related( projects)?|links|see also|next steps|screenshots?|roadmap|release \w+|versioning)\W*",
    re.I,
)
_SETTING_UP = re.compile(r"\b(install\w*|prerequisites|requirements|setup|getting started|tests)\b", re.I)
_ONE_OF_SEVERAL_STEPS = re.compile(r"step \d", re.I)
_DEPLOYMENT_FOLDER = re.compile(r"docker|podman|k8s|kubernetes|helm|deploy(ment)?", re.I)
_BY_OTHERS = re.compile(r"community[-_]|third[-_]party", re.I)
_ABOUT_THE_CODE = re.compile(
    r"architect|structure|overview|design|concept|flow|component|pattern|model|internals|how .* works", re.I
)


@dataclass
class Excerpt:
    """A passage with those of its subsections that belong to the same page."""

    votes: float
    """The most that any of them got."""
    passages: list[Passage] = field(default_factory=list)


class GuidePlacement:
    """Where the passages of the guides belong."""

    def __init__(self, context: PageContext) -> None:
        self._context = context
        self._subjects = context.subjects
        self._heading_votes = cache(self._weigh_heading)
        self._name_votes = cache(self._weigh_name)

    def excerpts(self) -> dict[str, list[Excerpt]]:
        """Return each page's excerpts by its slug, the one that is most about it first."""
        found: dict[str, list[Excerpt]] = defaultdict(list)
        for passages in self._context.analysis.passages.by_document.values():
            for slug, excerpt in self._of_document(passages):
                found[slug].append(excerpt)
        return {slug: sorted(excerpts, key=lambda each: -each.votes) for slug, excerpts in found.items()}

    def _of_document(self, passages: Sequence[Passage]) -> Iterator[tuple[str, Excerpt]]:
        # The excerpts whose first heading is above the passage at hand, by the slug of their page.
        current: dict[str, Excerpt] = {}
        for passage in passages:
            current = {slug: each for slug, each in current.items() if each.passages[0].level < passage.level}
            votes = self._votes(passage)
            slug = max(votes, key=votes.__getitem__, default="")
            if not slug or votes[slug] < Votes.ENOUGH:
                continue
            if slug not in current:
                if _ONE_OF_SEVERAL_STEPS.match(passage.title):
                    continue
                current[slug] = Excerpt(votes[slug] + Votes.WHOLE_DOCUMENT * (not passage.parents))
                yield slug, current[slug]
            current[slug].votes = max(current[slug].votes, votes[slug])
            current[slug].passages.append(passage)

    def _votes(self, passage: Passage) -> dict[str, float]:
        if is_past_or_foreign(passage):
            return {}
        if passage.has_compose_file and passage.kind is GuideKind.INSTALLATION:
            return {PageKind.SYSTEM.value: Votes.COMPOSE_FILE}
        return self._weigh_clues(passage) if explains_code(passage) else {}

    def _weigh_clues(self, passage: Passage) -> dict[str, float]:
        votes: dict[str, float] = defaultdict(float, self._heading_votes(passage.title))
        inherited = self._inherited_votes(passage)
        if " " not in passage.title and Votes.HEADING in inherited.values():
            # `Groups` in a guide on authentication is about authentication first.
            votes = defaultdict(float, {slug: weight / 2 for slug, weight in votes.items()})
        if not votes and not inherited and (namesake := self._subjects.page_of_last_word(passage.title)):
            votes[namesake.slug] = Votes.LAST_WORD
        for slug, weight in inherited.items():
            votes[slug] += Votes.INHERITED * weight

        for name in passage.names:
            is_in_heading = name in passage.title
            for slug, weight in self._name_votes(name, passage.path if "/" in name else "").items():
                votes[slug] += weight * (1 + is_in_heading)
        listed = Counter(slug for name in passage.listed_names for slug in self._name_votes(name, ""))
        for slug, count in listed.items():
            votes[slug] += min(count * Votes.LISTED_NAME, Votes.MOST_LISTED)
        if PageKind.CONFIGURATION in votes and not self._is_about_own_settings(passage):
            del votes[PageKind.CONFIGURATION]
        return votes

    def _inherited_votes(self, passage: Passage) -> dict[str, float]:
        """Return the votes of the nearest heading, document or folder around a passage that has any."""
        folders = PurePosixPath(passage.path).parent.parts
        if passage.kind is GuideKind.README and folders:
            if any(map(_DEPLOYMENT_FOLDER.fullmatch, folders)):
                return {PageKind.SYSTEM.value: Votes.TOPIC}
            if slugs := list(self._name_votes(f"{'/'.join(folders)}/", "")):
                return dict.fromkeys(slugs, Votes.HEADING)
        name = document_name(passage)
        for title in (*reversed(passage.parents), name):
            if votes := self._heading_votes(title):
                return votes
        if namesake := self._subjects.page_of_namesake_file(name):
            return {namesake.slug: Votes.FILE_NAME}
        return {
            page.slug: Votes.HEADING for folder in folders[-1:] for page in self._subjects.named_by(folder)
        }

    def _is_about_own_settings(self, passage: Passage) -> bool:
        """False for a heading such as `Configuration` in a guide on something else, like another tool."""
        analysis = self._context.analysis
        if passage.kind is GuideKind.README or PageKind.CONFIGURATION in self._heading_votes(
            document_name(passage)
        ):
            return True
        parts = analysis.passages.with_subsections(passage)
        names = (name for each in parts for name in (*each.names, *each.listed_names))
        return any(analysis.named_code.find(name, "").setting for name in names)

    def _weigh_heading(self, heading: str) -> dict[str, float]:
        if pages := self._subjects.named_by(heading):
            return {page.slug: Votes.HEADING for page in pages}
        votes = {page.slug: Votes.PART_OF_HEADING for page in self._subjects.mentioned_in(heading)}
        if standard := self._subjects.standard_page(heading):
            votes[standard.slug] = Votes.TOPIC
        return votes

    def _weigh_name(self, name: str, document: str) -> dict[str, float]:
        homes = self._context.homes
        named = self._context.analysis.named_code.find(name, document)
        if named.setting:
            slugs = [*_majority(homes.readers(named.setting)), PageKind.CONFIGURATION.value]
            return dict.fromkeys(slugs, Votes.SETTING)
        pages = [
            *(homes.of_symbol(symbol.id) for symbol in named.symbols),
            *map(homes.by_file.get, named.files),
            *map(homes.of_entry_point, named.entry_points),
        ]
        return dict.fromkeys(_majority(pages), Votes.NAME)


def document_name(passage: Passage) -> str:
    """Return what a document is named after: `routing` for `routing.md` and for `routing/index.md`."""
    path = PurePosixPath(passage.path)
    is_index = path.stem.lower() in ("index", "_index", "readme")
    if is_index and passage.kind is GuideKind.README:
        return ""
    return re.sub(r"[-_]", " ", path.parent.name if is_index else path.stem)


def is_past_or_foreign(passage: Passage) -> bool:
    """True for what is about an earlier version, or about other people's projects."""
    return passage.is_history or bool(_BY_OTHERS.search(passage.path))


def _majority(pages: Iterable[PlannedPage | None]) -> list[str]:
    """Return the slug that most of these pages have, if there is one."""
    counts = Counter(page.slug for page in pages if page)
    return [slug for slug, count in counts.items() if count >= _MAJORITY * counts.total()]


def explains_code(passage: Passage) -> bool:
    """False for what is about the project's people or its set-up, and for orders to a coding agent."""
    titles = (*passage.parents, passage.title)
    if any(map(_ABOUT_THE_PROJECT.fullmatch, titles)):
        return False
    # The pages on installation and development choose from these.
    if passage.kind is GuideKind.README and any(map(_SETTING_UP.search, titles[1:] or titles)):
        return False
    if passage.kind in (GuideKind.INSTALLATION, GuideKind.CONTRIBUTING) and _SETTING_UP.search(passage.title):
        return False
    if passage.kind is GuideKind.AGENT:
        return any(map(_ABOUT_THE_CODE.search, titles))
    return passage.kind is not GuideKind.DECISION
