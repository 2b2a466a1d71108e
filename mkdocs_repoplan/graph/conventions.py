"""What the name of a definition or file says about it, in any language."""

import re

from mkdocs_repoplan.graph.model import Symbol
from mkdocs_repoplan.languages.kinds import CLASSES, Kind

INDEX_STEMS = frozenset({"__init__", "doc", "index", "lib", "mod", "module-info", "package-info"})
"""The stems of the files that stand for their folder."""
MAIN_NAMES = ("main", "Main", "wmain")
"""The names of the function in which a program starts."""
_WORD = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+\d*(?![a-z])|[A-Z]?[^\W_A-Z]+")
_FAILURE = re.compile(r"(Error|Exception|Warning|Throwable)s?\W*$|\b[Ee]rr[A-Z]")
_PLUMBING = re.compile(r"(_|[a-z](?=[A-Z]))(?i:m?alloc|clone|copy|destroy|free|unref)$")
_BACKSTAGE = re.compile(
    r"(^|[/_.-])(util(itie)?s?|helpers?|compat|internal|contrib|test(ing)?|scripts|examples|bench(mark)?s?|(dev)?tools)[/_.-]",
    re.I,
)


def split_words(name: str) -> list[str]:
    """Split a name in any style of case into its words."""
    return _WORD.findall(name)


def is_entry_file(path: str) -> bool:
    """Say whether a file stands for its folder, or is where the folder's program starts."""
    stem = path.rpartition("/")[2].partition(".")[0]
    return stem in INDEX_STEMS or stem == "main"


def is_error_like(symbol: Symbol) -> bool:
    """Say whether a definition, or a class's base, is named like an error."""
    return bool(
        _FAILURE.search(symbol.name) or (symbol.kind in CLASSES and _FAILURE.search(symbol.signature))
    )


def is_memory_helper(symbol: Symbol) -> bool:
    """Say whether a function only manages memory. Everything calls it, and it explains nothing."""
    return symbol.kind is Kind.FUNCTION and bool(_PLUMBING.search(symbol.name))


def is_utility_path(path: str) -> bool:
    """Say whether a file holds helpers, tools or other code that supports the project proper."""
    return bool(_BACKSTAGE.search(path))
