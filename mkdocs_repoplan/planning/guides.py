"""Reads what the authors' documents tell a planner: their headings, and how they spell names."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath

from mkdocs_repoplan.analysis.passages import GuideKind, Passages, guide_kind
from mkdocs_repoplan.graph.words import lower_words
from mkdocs_repoplan.planning.features.names import key_words
from mkdocs_repoplan.planning.model import PageKind, PlannedPage
from mkdocs_repoplan.repo.model import Inventory, Role

_ABOUT_THE_PRODUCT = (GuideKind.README, GuideKind.GUIDE, GuideKind.DESIGN)
FENCE = re.compile(r"^(```|~~~).*?^\1", re.M | re.S)
_HEADING = re.compile(r"^#{1,6} +(.+)$|^(\w.*)\n[=~^-]{3,} *$", re.M)
_PLAIN_HEADING = re.compile(r"[^\W\d_][\w/&' -]{2,40}")
_NOT_PROSE = re.compile(r"`[^`\n]*`+|\]\([^)\n]*\)|<[^>\n]*>|\S+[/_]\S+|^(?: {4}|\t).*", re.M)
_WORD = re.compile(r"[A-Za-z][A-Za-z\d]+")


def headings_of(text: str) -> list[str]:
    """Return the headings of a document in Markdown or reStructuredText."""
    return [(marked or underlined).strip() for marked, underlined in _HEADING.findall(FENCE.sub("", text))]


def topic_headings(passages: Passages, inventory: Inventory) -> tuple[str, ...]:
    """Return the guides' headings that are plain words, and so could be titles. Outer ones come first.

    The names of the guides' files follow, as the index leaves out much of a large manual.
    """
    guides = sorted(passages.of_kind(*_ABOUT_THE_PRODUCT), key=lambda passage: len(passage.parents))
    titles = [passage.title for passage in guides]
    for file in inventory.with_role(Role.DOC):
        if guide_kind(file) is GuideKind.GUIDE:
            path = PurePosixPath(file.path)
            titles.append(" ".join(lower_words(path.parent.name if path.stem == "index" else path.stem)))
    return tuple(dict.fromkeys(filter(_PLAIN_HEADING.fullmatch, titles)))


def guides_behind_titles(pages: Sequence[PlannedPage], passages: Passages, inventory: Inventory) -> list[str]:
    """Return the first document that has the title of each feature whose own code does not spell it.

    That is where "Event hooks" for `hooks.py` came from, be it a heading or the name of the file.
    """
    sources = [(passage.path, passage.title) for passage in passages.of_kind(*_ABOUT_THE_PRODUCT)]
    sources += [(file.path, file.path) for file in inventory.with_role(Role.DOC)]
    found = set()
    for page in pages:
        title = set(key_words(page.title))
        if page.kind is PageKind.FEATURE and not title.issubset(key_words(" ".join(page.members))):
            found.update([path for path, text in sources if title.issubset(key_words(text))][:1])
    return sorted(found)


def spelt_names(texts: Iterable[str]) -> tuple[str, ...]:
    """Return the words that the prose mostly writes with a capital inside, such as "GitHub" and "OIDC"."""
    counts: Counter[str] = Counter()
    for text in texts:
        counts.update(_WORD.findall(_NOT_PROSE.sub(" ", FENCE.sub("", text))))
    spellings = defaultdict(list)
    for word, _ in counts.most_common():
        spellings[word.lower()].append(word)
    commonest = (words[0] for words in spellings.values())
    return tuple(sorted(word for word in commonest if word[1:] != word[1:].lower()))
