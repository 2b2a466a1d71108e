"""Judges a file: first by its name and content alone, then by its place among the others.

This is apart from `inventory` since a run in which no file is new needs none of it.
"""

from collections.abc import Callable

from mkdocs_repoplan.repo.c_headers import CppFolders
from mkdocs_repoplan.repo.file_reader import LFS_POINTER, SkipFile
from mkdocs_repoplan.repo.file_records import Traits
from mkdocs_repoplan.repo.filetypes import language_of
from mkdocs_repoplan.repo.gitattributes import attribute_files, stated_roles
from mkdocs_repoplan.repo.model import Role, Unreadable
from mkdocs_repoplan.repo.roles import Roles, Sign, signs_in
from mkdocs_repoplan.repo.text import searchable

_MINIFIED_LINE = 300
"""A script or style sheet whose lines are longer than this on average was not written by hand."""
_MINIFIED_BYTES = 2000
"""A smaller file has too few lines for their average to tell."""
_BINARY_PROBE_BYTES = 8000
"""How far git looks for a zero byte, which makes a file binary."""


def traits_of(path: str, content: bytes) -> Traits:
    """Return what a file's name and content tell."""
    text = searchable(content)
    name = path.rpartition("/")[2]
    language = language_of(name, text)
    try:
        lines = _count_lines(text, language)
    except SkipFile as reason:
        return Traits(skipped=str(reason), unreadable=reason.unreadable)
    return Traits(language, lines, _has_gits_lines(text, content), int(signs_in(name, language, text)))


class Places:
    """Knows what the rest of a repository says about each of its files."""

    def __init__(self, paths: list[str], own_paths: list[str], read: Callable[[str], str]) -> None:
        self._roles = Roles(frozenset(paths), frozenset(own_paths))
        self._cpp_folders = CppFolders(paths)
        self._stated_roles = stated_roles(attribute_files(paths, read), paths)

    def language_and_role(self, path: str, traits: Traits) -> tuple[str, Role]:
        language = (
            "cpp" if traits.language == "c" and self._cpp_folders.is_cpp_header(path) else traits.language
        )
        return language, self._roles.of(path, language, Sign(traits.signs), self._stated_roles.get(path, {}))


def _count_lines(content: bytes, language: str) -> int:
    """Count lines as git does, or raise the reason why these bytes are no text for people."""
    if _is_binary(content):
        raise SkipFile("binary", Unreadable.BINARY)
    if content.startswith(LFS_POINTER):
        raise SkipFile("Git LFS pointer")
    lines = content.count(b"\n")
    if content and not content.endswith(b"\n"):
        lines += 1
    if language in ("javascript", "css") and len(content) > max(lines * _MINIFIED_LINE, _MINIFIED_BYTES):
        raise SkipFile("minified", Unreadable.MINIFIED)
    return lines


def _is_binary(content: bytes) -> bool:
    return b"\0" in content[:_BINARY_PROBE_BYTES]


def _has_gits_lines(text: bytes, content: bytes) -> bool:
    """True if a forge numbers the lines of the stored `content` as we number those of the decoded `text`.

    It does not for a file in UTF-16, which it takes for binary, or one whose lines end in CR alone.
    """
    return text is content or (text.count(b"\n") == content.count(b"\n") and not _is_binary(content))
