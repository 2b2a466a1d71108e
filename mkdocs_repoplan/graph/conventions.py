"""What the name of a definition or a file says about it, by conventions that most languages share."""

import re

from mkdocs_repoplan.graph.model import Symbol
from mkdocs_repoplan.languages.kinds import CLASSES, Kind

PACKAGE_STEMS = frozenset({"__init__", "index", "mod"})
"""The stems of the files that are imported by their folder's name: `__init__.py`, `index.ts`, `mod.rs`."""
INDEX_STEMS = PACKAGE_STEMS | {"doc", "lib", "module-info", "package-info"}
"""The stems of index files, which stand for their folder. Go's `doc.go` and Rust's `lib.rs` do so too."""
MAIN_NAMES = ("main", "Main", "wmain")
"""The names of the function in which a program starts."""
_ERROR_NAME = re.compile(r"(Error|Exception|Warning|Throwable)s?\W*$|\b[Ee]rr[A-Z]")
_MEMORY_HELPER_NAME = re.compile(r"(_|[a-z](?=[A-Z]))(?i:m?alloc|clone|copy|destroy|free|unref)$")
_UTILITY_PATH = re.compile(
    r"(^|[/_.-])(util(itie)?s?|helpers?|compat|internal|contrib|test(ing)?|scripts|examples|bench(mark)?s?|(dev)?tools)[/_.-]",
    re.I,
)


def is_entry_file(path: str) -> bool:
    """Say whether a file is an index file, or the `main` file in which its folder's program starts."""
    stem = path.rpartition("/")[2].partition(".")[0]
    return stem in INDEX_STEMS or stem == "main"


def is_error_like(symbol: Symbol) -> bool:
    """Say whether a definition, or a class's base, is named like an error."""
    return bool(
        _ERROR_NAME.search(symbol.name) or (symbol.kind in CLASSES and _ERROR_NAME.search(symbol.signature))
    )


def is_memory_helper(symbol: Symbol) -> bool:
    """Say whether a function only manages memory. Everything calls it, and it explains nothing."""
    return symbol.kind is Kind.FUNCTION and bool(_MEMORY_HELPER_NAME.search(symbol.name))


def is_utility_path(path: str) -> bool:
    """Say whether a path has a word such as `utils`, `compat` or `scripts`, which marks supporting code."""
    return bool(_UTILITY_PATH.search(path))
