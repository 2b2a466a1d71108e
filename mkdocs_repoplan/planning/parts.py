"""A part of the code, and what the name of a module or folder says about its place in the design."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from mkdocs_repoplan.graph.words import singular, split_words
from mkdocs_repoplan.planning.folders import Folder

FOUNDATIONS = frozenset({"base", "core", "main"})
_ODDMENTS = frozenset({"common", "constants", "helpers", "misc", "types", "typing", "util", "utils"})
_DETAILS = frozenset({"detail", "details", "impl", "internal", "internals", "private"})
_PERIPHERY = re.compile("contrib|docs|errors|exceptions?|scripts|test|testing|tools")
_VARIANTS = frozenset({"abstract", "base", "default", "i", "impl", "interface", "real", "trait"})
_INLINE_HALF = re.compile(r"[-_]inl$")


@dataclass(eq=False)
class Part:
    """What becomes one component page."""

    path: str
    """The folder or the file that it is named after."""
    name: str
    files: list[str]
    parts: list["Part"] = field(default_factory=list)
    is_remainder: bool = False
    """Whether it holds what is left of a folder whose other parts stand beside it."""
    packages: list[str] = field(default_factory=list)
    """The names of the packages that share this page, in a workspace with too many for a page each."""

    @property
    def is_module(self) -> bool:
        """Whether it is named after a file."""
        return self.path in self.files

    @property
    def is_peripheral(self) -> bool:
        """Whether its name marks it as nothing to read first."""
        return _plain(self.name) in _ODDMENTS | _DETAILS or bool(_PERIPHERY.fullmatch(_plain(self.name)))

    def walk(self) -> Iterator["Part"]:
        """Yield this part and all below it, in reading order."""
        yield self
        for part in self.parts:
            yield from part.walk()

    def is_foundation_of(self, folder: Folder) -> bool:
        return self.name in FOUNDATIONS or terms(folder.name) <= terms(self.name)

    def is_variant_of(self, other: "Part") -> bool:
        """Say whether it is the interface or the implementation of another, by name."""
        return terms(self.name) - terms(other.name) <= _VARIANTS

    def is_named_after(self, other: "Part") -> bool:
        return (terms(other.name) - FOUNDATIONS or terms(other.name)) <= terms(self.name)


@lru_cache(maxsize=100_000)
def module_name(path: str) -> str:
    """Return the name that a file shares with its header, its typings and its inline half."""
    return _INLINE_HALF.sub("", posixpath.basename(path).lstrip(".").partition(".")[0])


@lru_cache(maxsize=10_000)
def terms(name: str) -> frozenset[str]:
    """Return the words of a name, in lower case and in the singular."""
    return frozenset(singular(word.lower()) for word in split_words(name))


def is_oddment(name: str) -> bool:
    """Say whether a name tells of no feature."""
    return _plain(name) in _ODDMENTS


def is_detail(folder: Folder) -> bool:
    """Say whether a folder's authors ask the reader to look away."""
    return _plain(folder.name) in _DETAILS and not (folder.is_wrapper or folder.is_package)


def details(folder: Folder) -> Iterator[str]:
    """Yield the files in folders of details, at every depth."""
    for child in folder.folders:
        yield from child.all_files if is_detail(child) else details(child)


def _plain(name: str) -> str:
    return name.strip("_").lower()
