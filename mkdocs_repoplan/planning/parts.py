"""A part of the code that gets a page, and what the name of a module or folder says about its role."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from mkdocs_repoplan.graph.words import singular, split_words
from mkdocs_repoplan.planning.folders import Folder
from mkdocs_repoplan.planning.model import PageKind

CORE_NAMES = frozenset({"base", "core", "main"})
"""The names of a module that the rest of its folder builds on."""
_GENERIC_NAMES = frozenset(
    {"common", "compat", "constants", "helpers", "misc", "types", "typing", "util", "utils"}
)
_INTERNAL_NAMES = frozenset({"detail", "details", "impl", "internal", "internals", "private"})
_PERIPHERAL_NAME = re.compile("contrib|docs|errors|exceptions?|scripts|test|testing|tools")
_VARIANT_WORDS = frozenset({"abstract", "base", "default", "i", "impl", "interface", "real", "trait"})
_INLINE_SUFFIX = re.compile(r"[-_]inl$")


@dataclass(eq=False)
class CodePart:
    """The files that become one component page. Parts compare by identity, as they grow while in use."""

    path: str
    """The folder or the file that it is named after."""
    name: str
    files: list[str]
    children: list["CodePart"] = field(default_factory=list)
    kind: PageKind = PageKind.COMPONENT
    is_topic: bool = False
    """Whether it is named after a subject, and has no folder or file of its own for a `path`."""
    symbols: list[str] = field(default_factory=list)
    """The ids of its definitions whose files are in other parts."""
    packages: list[str] = field(default_factory=list)
    """The names of the packages that share this page, in a workspace with too many for a page each."""

    @property
    def is_module(self) -> bool:
        """True if it is named after a file rather than a folder."""
        return self.path in self.files

    @property
    def is_peripheral(self) -> bool:
        """True for a part such as `utils`, `internal` or `scripts`, which is nothing to read first."""
        name = _normalized(self.name)
        return name in _GENERIC_NAMES or name in _INTERNAL_NAMES or bool(_PERIPHERAL_NAME.fullmatch(name))

    @property
    def all_files(self) -> list[str]:
        """Its files, and those of all parts below it."""
        return [path for part in self.walk() for path in part.files]

    def walk(self) -> Iterator["CodePart"]:
        """Yield this part and all below it, in reading order."""
        yield self
        for child in self.children:
            yield from child.walk()

    def is_core_of(self, folder: Folder) -> bool:
        """True for `auth/base.py`, and for `auth/auth_manager.py`, which repeats its folder's name."""
        return self.name in CORE_NAMES or terms(folder.name) <= terms(self.name)

    def is_variant_of(self, other: "CodePart") -> bool:
        """True if its name only adds a word such as "interface" or "impl" to the other's."""
        return terms(self.name) - terms(other.name) <= _VARIANT_WORDS

    def is_named_after(self, other: "CodePart") -> bool:
        """True if its name has all the telling words of the other's, as `cart_item` has of `cart_base`."""
        return (terms(other.name) - CORE_NAMES or terms(other.name)) <= terms(self.name)


def count_pages(parts: Iterable[CodePart]) -> int:
    """Count these parts and all below them."""
    return sum(1 for part in parts for _ in part.walk())


@lru_cache(maxsize=100_000)
def module_name(path: str) -> str:
    """Return the name that the files of one module share: `cart` for cart.cc, cart-inl.h and cart.d.ts."""
    return _INLINE_SUFFIX.sub("", posixpath.basename(path).lstrip(".").partition(".")[0])


@lru_cache(maxsize=10_000)
def terms(name: str) -> frozenset[str]:
    """Return the words of a name, in lower case and in the singular."""
    return frozenset(singular(word.lower()) for word in split_words(name))


def is_generic_name(name: str) -> bool:
    """True for a name such as `utils` or `types`, which says nothing about a feature."""
    return _normalized(name) in _GENERIC_NAMES


def is_internal(folder: Folder) -> bool:
    """True for a folder such as `internal/` or `impl/`, whose name marks it as private."""
    return _normalized(folder.name) in _INTERNAL_NAMES and not (folder.is_wrapper or folder.is_package)


def internal_files(folder: Folder) -> Iterator[str]:
    """Yield the files in the internal folders below this one, at every depth."""
    for child in folder.folders:
        yield from child.all_files if is_internal(child) else internal_files(child)


def _normalized(name: str) -> str:
    return name.strip("_").lower()
