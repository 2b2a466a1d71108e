"""Decides which paths the user keeps back, reading each `exclude` pattern as it was meant.

A pattern that matches nothing protects nothing, and the usual cause is a slip: the wrong letter case,
two patterns in one string, a path from another folder. Such a pattern is replaced by the readings of it
that do match. Leaving out too much is logged and easily undone, while publishing too much is not.
"""

import difflib
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from mkdocs_repoplan.errors import SettingsError
from mkdocs_repoplan.repo.git import path_prefix

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

EXCLUDED = "excluded in the settings"
"""The reason for skipping a file that the setting `exclude` matches."""

_SEPARATOR = re.compile(r"\s*[,;|]\s*|\s+")
_BRACES = re.compile(r"\{([^{}]*,[^{}]*)\}")
_MAX_BRACE_GROUPS = 3
# An escape or a character class, which must stay as it is, or else one letter.
_LETTER = re.compile(r"\\.|\[[^]]*\]|([^\W\d_])")
# One dropped, doubled or swapped letter in a name of six or more reaches this; `dist` and `list` do not.
_TYPO_SIMILARITY = 0.83


@dataclass(frozen=True)
class Exclusion:
    """A rule by which the user keeps files back, such as `exclude` or MkDocs' `draft_docs`."""

    reason: str
    """Shown for each file that it leaves out. It names the setting and its file."""
    matches: Callable[[str], bool]
    """Takes a path relative to the documented folder."""
    within: str = ""
    """What every path that it matches starts with, which spares asking about the others."""


@dataclass
class Patterns:
    """The patterns of an `exclude` setting, with their slips corrected."""

    lines: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """What to tell the user: each pattern that was corrected, and each that matches nothing."""

    def matcher(self) -> Callable[[str], bool]:
        """Return a function that says whether a path is excluded."""
        return gitignore_spec(self.lines).match_file


def read_patterns(patterns: Iterable[str], paths: Sequence[str], root: Path) -> Patterns:
    """Fit the setting `exclude` to the `paths` below `root`.

    Raises `SettingsError` for a pattern that is malformed, or that looks like a misspelt name.
    """
    result = Patterns()
    for typed in patterns:
        pattern = _with_plain_separators(typed)
        if not is_pattern(pattern):
            raise SettingsError(f"exclude: {typed!r} is not a gitignore pattern. Write it like 'vendor/'.")
        result.lines.append(pattern)
        if pattern.startswith(("!", "#")) or _matches_any(pattern, paths):
            continue
        corrected = _corrections(pattern, paths, root)
        result.lines += map(_in_any_case, corrected)
        if corrected:
            meant = " and ".join(map(repr, corrected))
            result.notes.append(
                f"The pattern {typed!r} of the setting `exclude` matches no file as it is typed, "
                f"so it is read as {meant}, in any letter case."
            )
        else:
            result.notes.append(f"The pattern {typed!r} of the setting `exclude` matches no file.")
    return result


def relocated(matches: Callable[[str], bool], base: Path, root: Path) -> Callable[[str], bool]:
    """Turn a test of paths below the folder `base` into one of paths below `root`."""
    if root.is_relative_to(base):
        above = path_prefix(root, base)
        return lambda path: matches(above + path)
    if base.is_relative_to(root):
        below = f"{base.relative_to(root).as_posix()}/"
        return lambda path: path.startswith(below) and matches(path.removeprefix(below))
    return lambda path: False


def gitignore_spec(lines: Iterable[str]) -> "GitIgnoreSpec":
    """Compile lines in gitignore syntax. As in git, a malformed one matches nothing."""
    from pathspec import GitIgnoreSpec

    return GitIgnoreSpec.from_lines(filter(is_pattern, lines))


def is_pattern(line: str) -> bool:
    """Say whether a line is well formed in gitignore syntax."""
    from pathspec import GitIgnoreSpec

    try:
        GitIgnoreSpec.from_lines([line])
    except (ValueError, re.error):
        return False
    return True


def _with_plain_separators(pattern: str) -> str:
    """Turn Windows' backslashes into slashes, and a leading `./` into the `/` that gitignore expects."""
    # No letter needs an escape, so a backslash before one, or at the end, separates folders.
    pattern = re.sub(r"\\(?=[\w.]|$)", "/", pattern)
    return re.sub(r"^(!?)\./", r"\1/", pattern)


def _matches_any(pattern: str, paths: Sequence[str]) -> bool:
    return any(map(gitignore_spec([pattern]).match_file, paths))


def _corrections(pattern: str, paths: Sequence[str], root: Path) -> list[str]:
    """Return what a pattern that matches nothing was meant to be. That may be several patterns, or none."""
    if whole := _first_matching_reading(pattern, paths, root):
        return [whole]
    corrected = []
    for part in _parts(pattern):
        if reading := _first_matching_reading(part, paths, root):
            corrected.append(reading)
        else:
            _refuse_typo(part, paths, root)
    return corrected


def _parts(pattern: str) -> list[str]:
    """Split a list that was typed as one pattern: `a/, b/`, `[a/, b/]`, `a/ # why` or `*.{a,b}`."""
    alternatives = [pattern.partition(" #")[0].strip()]
    for _ in range(_MAX_BRACE_GROUPS):
        alternatives = [expanded for text in alternatives for expanded in _expand_braces(text)]
    parts: list[str] = []
    for text in alternatives:
        if text.startswith("[") and text.endswith("]"):
            text = text[1:-1]
        parts += (_with_plain_separators(part.strip("'\"`")) for part in _SEPARATOR.split(text))
    return [part for part in parts if part.strip("-*/") and not part.startswith("!")]


def _expand_braces(text: str) -> list[str]:
    """Expand the first `{a,b}` of a text, as a shell would."""
    group = _BRACES.search(text)
    if not group:
        return [text]
    return [text[: group.start()] + choice.strip() + text[group.end() :] for choice in group[1].split(",")]


def _first_matching_reading(pattern: str, paths: Sequence[str], root: Path) -> str | None:
    """Return the likeliest reading of a pattern that matches a path in any letter case, if one does."""
    for reading in dict.fromkeys(_readings(pattern.strip(), root)):
        if reading.strip("*/") and _matches_any(_in_any_case(reading), paths):
            return reading
    return None


def _readings(pattern: str, root: Path) -> Iterator[str]:
    """Yield what one pattern may stand for, likeliest first."""
    yield pattern
    yield unicodedata.normalize("NFC", pattern)
    yield unicodedata.normalize("NFD", pattern)
    # A file that is written as a folder, and doubled slashes.
    yield re.sub("//+", "/", pattern).removesuffix("/")
    # A path from elsewhere: the top of the disk, the folder above the repository, or that of mkdocs.yml.
    yield pattern.removeprefix(root.as_posix())
    yield pattern.removeprefix(root.name) if pattern.startswith(f"{root.name}/") else pattern
    yield re.sub(r"^(\.\./)+", "/", pattern)
    # A module's name, and a regular expression.
    if re.fullmatch(r"\w+(\.\w+)+", pattern):
        yield f"**/{pattern.replace('.', '/')}/"
        yield f"**/{pattern.replace('.', '/')}.*"
    if pattern.startswith("^") or pattern.endswith("$") or "/." in pattern:
        yield re.sub(r"^\^", "/", pattern).removesuffix("$").replace(".*", "*").replace("/.", ".")
    # A file without its extension. A lone word such as `build` is far more often a folder that is absent.
    if "/" in pattern and not pattern.endswith("/"):
        yield f"{pattern}.*"
    # A path that lacks its first folders, as `shop/internal/` for `src/shop/internal/`.
    if not pattern.startswith("/"):
        yield f"**/{pattern}"


def _in_any_case(pattern: str) -> str:
    """Turn `ab/` into `[aA][bB]/`, since gitignore syntax has no flag for that."""

    def both_cases(found: re.Match[str]) -> str:
        return f"[{found[1].lower()}{found[1].upper()}]" if found[1] else found[0]

    return _LETTER.sub(both_cases, pattern)


def _refuse_typo(pattern: str, paths: Sequence[str], root: Path) -> None:
    """Stop if changing one name of the pattern to a very similar one makes it match."""
    if any(wildcard in pattern for wildcard in "*?[") or _is_on_disk(root, pattern):
        return
    names = sorted({name for path in paths for name in path.split("/")})
    typed = pattern.split("/")
    for index, name in enumerate(typed):
        for similar in difflib.get_close_matches(name, names, cutoff=_TYPO_SIMILARITY):
            meant = "/".join([*typed[:index], similar, *typed[index + 1 :]])
            if _matches_any(meant, paths):
                raise SettingsError(
                    f"exclude: {pattern!r} matches no file, but {meant!r} does. "
                    "Correct the pattern, or remove it if nothing has to be left out."
                )


def _is_on_disk(root: Path, pattern: str) -> bool:
    """Say whether a pattern names something that exists, though git ignores it."""
    try:
        return (root / pattern.strip("/")).exists()
    except (OSError, ValueError):
        return False
