"""The record that each language's folder declares, and the base class for its import rules."""

from __future__ import annotations

import functools
import importlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path
from typing import TYPE_CHECKING

from mkdocs_repoplan.languages.expressions import Form
from mkdocs_repoplan.languages.reader import ReadingRules

if TYPE_CHECKING:
    from mkdocs_repoplan.languages.lowering.lowerer import LoweringRule
    from mkdocs_repoplan.repo.model import Inventory


class ExtractionError(Exception):
    """Says why a file's embedded code cannot be read."""


class Gives(Enum):
    """What a method of a built-in container returns: `get` an element, `copy` the same container."""

    ELEMENT = auto()
    SAME = auto()
    KEYS = auto()
    VALUES = auto()
    PAIRS = auto()
    FIRST = auto()
    """Its first type argument: the key of an entry."""
    LAST = auto()


@dataclass(frozen=True, slots=True)
class Space:
    """What an import can name: one file, or the namespace `name`, which many files may add to."""

    name: str
    file: str | None = None


class Modules:
    """A language's import rules: which file or namespace an import names.

    The defaults suit a language whose imports name dotted namespaces, such as Java. Answers may depend
    only on the repository's paths and on the files that `Language.settings` names, since a change to any
    other file does not make the graph ask again.
    """

    def __init__(self, inventory: Inventory) -> None:
        self.inventory = inventory

    def locate(self, specifier: str, importer: str) -> Space | None:
        """Return what `specifier` means in the file `importer`, or None if it is outside the repository."""
        return Space(specifier)

    def child(self, space: Space, name: str) -> Space | None:
        """Return the module that is reached as `space.name` although `space` does not define it."""
        return None

    def namespace(self, path: str, package: str) -> str | None:
        """Return the namespace that a file's top-level names join, or None if the file keeps them."""
        return package

    def around(self, path: str, package: str) -> Sequence[Space]:
        """Return the spaces whose names a file sees without an import, nearest first."""
        return [Space(package), Space("")]

    def implicit_imports(self, path: str, package: str) -> Sequence[str]:
        """Return the outside packages whose names a file may use without an import of its own."""
        return ()

    def outside_name(self, specifier: str) -> str:
        """Return the dotted name by which rules know a module from outside the repository."""
        return specifier.replace("::", ".")

    def unresolved(self, name: str, wildcards: Sequence[str]) -> tuple[str, Sequence[str]]:
        """Return the outside name for a name that nothing defines, and the packages that may hold it.

        `wildcards` are the dotted names of the file's wildcard imports.
        """
        return name, [self.outside_name(each) for each in wildcards]


@dataclass(frozen=True, kw_only=True, eq=False)
class Language(ReadingRules):
    """All that we know of one language: how to read a file (the base class), and how names resolve."""

    family: str
    """Languages of one family can import each other, and share their `modules`."""
    modules: type[Modules] = Modules
    settings: tuple[str, ...] = ()
    """Patterns for the names of the files whose content `modules` reads."""
    layout_suffixes: tuple[str, ...] = ("",)
    """How the paths end of all files that `modules` looks for. By default, any file may be imported."""
    extract: Callable[[str], tuple[str, Language]] | None = None
    """For a file that embeds code: blanks all else, keeping the lines, and says what the code is."""
    prepare: Callable[[str], str] | None = None
    """Rewrites code that the grammar misreads into code that means the same, on the same lines."""

    # Recording call sites and literals.
    lowering: Mapping[str, LoweringRule] = field(default_factory=dict)
    """By node type. A language without them takes no part in the system model."""
    calls_bare_names: bool = False
    """Whether a name alone can be a call, as in Ruby."""
    loops_over_pairs: bool = False
    """Whether a loop over a map that is written out yields each key together with its value."""

    # Resolving references.
    generics: Mapping[str, Form] = field(default_factory=dict)
    container_methods: Mapping[str, Gives] = field(default_factory=dict)
    folds: frozenset[str] = frozenset()
    """The container methods whose callback does not get an element first."""
    loops_over_keys: bool = False
    """Whether a loop over a mapping yields its keys, rather than pairs."""
    call_method: str = ""
    """The method that runs when an object is called."""
    item_method: str = ""
    iterator_method: str = ""
    constructor: str = ""
    """The class method that makes an instance, where that is written as a method call."""
    functions_construct: bool = False
    """Whether `new f()` makes an object with the members that were added to the function."""
    types_convert: bool = False
    """Whether calling a type converts a value, rather than constructing one."""
    calls_variables: bool = False
    """Whether a variable that holds a function is that function's usual definition."""
    extends_types: bool = False
    """Whether a file of this family can add members to a type, by `@extension` or `@owner`."""
    reopens_classes: bool = False
    """Whether several files can each hold a part of one class."""
    structural: bool = False
    """Whether a type implements an interface just by having its methods."""
    private_to_file: bool = False
    """Whether a top-level name that is not public is hidden from the rest of its namespace."""
    includes_text: bool = False
    """Whether a file sees only what it, or a file that it includes, defines or announces."""
    explicit_exports: bool = False
    """Whether others see only what a file exports, and the file does not see what it passes on wholesale."""
    wildcards_take_private: bool = False
    inherits_scope: bool = True
    """Whether a namespace inside a file sees the names around it."""


@functools.cache
def language_named(name: str) -> Language | None:
    """Return the language in the folder of this name, which is the inventory's name for it."""
    if not (Path(__file__).parent / name / "__init__.py").is_file() or not name:
        return None
    language: Language = importlib.import_module(f"{__package__}.{name}").LANGUAGE
    return language
