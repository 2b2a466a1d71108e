"""Puts several packages on each page where a workspace has too many to give each its own."""

import math
from collections import defaultdict
from collections.abc import Sequence

from mkdocs_repoplan.graph.words import split_words
from mkdocs_repoplan.planning.folders import Folder
from mkdocs_repoplan.planning.parts import CodePart

_PACKAGES_PER_PAGE = 12
_FULL_PAGES = 30
"""If the packages would fill more pages than this, each page takes more of them."""


def bundle_packages(packages: Sequence[Folder]) -> list[CodePart]:
    """Return pages that together hold these packages.

    A family such as `plugin-*` gets a page, or several if it is large. The others follow in
    alphabetical runs, whose titles tell the reader on which page to look for a name.
    """
    page_size = max(_PACKAGES_PER_PAGE, math.ceil(len(packages) / _FULL_PAGES))
    parts = []
    others = []
    for word, family in _families(packages).items():
        if not word or len(family) < page_size / 2:
            others += family
        elif len(family) <= 2 * page_size:
            parts.append(_bundle(f"{word} packages", family))
        else:
            parts += _alphabetical_runs(family, page_size)
    return parts + _alphabetical_runs(others, page_size)


def _families(packages: Sequence[Folder]) -> dict[str, list[Folder]]:
    """Group packages by the first word of their names, after any words with which all of them start."""
    names = [[word.lower() for word in split_words(package.name)] for package in packages]
    shared = 0
    while names and all(len(words) > shared and words[shared] == names[0][shared] for words in names):
        shared += 1
    families = defaultdict(list)
    for package, words in zip(packages, names, strict=True):
        families[words[shared] if len(words) > shared else ""].append(package)
    return families


def _alphabetical_runs(packages: Sequence[Folder], page_size: int) -> list[CodePart]:
    """Split packages evenly into pages with names such as "auth to cache"."""
    ordered = sorted(packages, key=lambda package: (package.name.lower(), package.path))
    pages = math.ceil(len(ordered) / page_size)
    parts = []
    for page in range(pages):
        run = ordered[page * len(ordered) // pages : (page + 1) * len(ordered) // pages]
        name = f"{run[0].name} to {run[-1].name}" if len(run) > 1 else run[0].name
        parts.append(_bundle(name, run))
    return parts


def _bundle(name: str, packages: Sequence[Folder]) -> CodePart:
    files = [path for package in packages for path in package.all_files]
    return CodePart(packages[0].path, name, files, packages=[package.name for package in packages])
