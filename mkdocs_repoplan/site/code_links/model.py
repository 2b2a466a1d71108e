"""A link as it was written, and the rules for following an include."""

from dataclasses import dataclass
from pathlib import Path

from mkdocs_repoplan.repo.text import read_text


@dataclass(frozen=True, slots=True)
class WrittenLink:
    """A `code:` link or citation role in a hand-written file."""

    file: Path
    line: int
    target: str


def may_include(file: Path, folders: tuple[Path, ...]) -> bool:
    """Tell whether a file exists and lies in one of `folders`, once symbolic links are followed."""
    try:
        return file.is_file() and any(file.resolve().is_relative_to(folder.resolve()) for folder in folders)
    except (OSError, ValueError):
        return False


def line_of(text: str, file: Path, start: int = 1) -> int | None:
    """Return the number of the first line from `start` on that holds `text`.

    Parsers tell only where a block starts, and this finds a link's own line within it.
    """
    for number, line in enumerate(read_text(file).split("\n")[start - 1 :], start):
        if text in line:
            return number
    return None


def role_target(text: str) -> str:
    """Return the target of a role, which is written `target` or `title <target>`."""
    title, bracket, target = text.rpartition("<")
    return target[:-1] if title and bracket and target.endswith(">") else text


def excerpt(text: str, after: str | None, before: str | None) -> tuple[int, str]:
    """Return the number of lines above the part of a text between two markers, and that part."""
    start = text.index(after) + len(after) if after and after in text else 0
    end = text.find(before, start) if before else -1
    return text.count("\n", 0, start), text[start : end if end >= 0 else None]
