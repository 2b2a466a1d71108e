"""Puts the words of templates/wording.yml into pages.

A writer names a sentence and gives its values, and gets a page record back:

    rest: "The rest is in {lines}."                       # under `document:` in wording.yml
    wording.line("document.rest", lines=citation)         # ("The rest is in ", citation, ".")

This happens as the pages are written, so every host, the export and MCP show the same words. A value is
placed between the words and never searched for placeholders, so the repository's text stays inert.

The user's templates folder may hold a wording.yml with some of the entries. It must keep each sentence's
placeholders, so rewording cannot lose a citation.
"""

import difflib
import logging
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

import yaml

from mkdocs_repoplan.errors import SettingsError
from mkdocs_repoplan.pages.model import Heading, Inline, Line, Paragraph
from mkdocs_repoplan.repo.text import decode
from mkdocs_repoplan.templating import TEMPLATES

log = logging.getLogger(__name__)

Value = Inline | Line | int
"""What can stand for a placeholder."""
_Group = dict[str, "str | _Group"]
"""Sentences and groups of them, as they are nested in the file."""

_FILE_NAME = "wording.yml"
_PLACEHOLDER = re.compile(r"\{(\w+)\}")
# A base loader reads every value as text, so that a column can be called `No`.
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


class Wording:
    """The sentences of the pages, each known by its dotted name, such as `document.rest`."""

    def __init__(self, overrides: Path | None = None) -> None:
        """Read our sentences, and replace those that the user's templates folder has."""
        self._sentences: _Group = yaml.load((TEMPLATES / _FILE_NAME).read_bytes(), _LOADER)
        if overrides and (file := overrides / _FILE_NAME).is_file():
            _override(self._sentences, _read_overrides(file), file)

    def __repr__(self) -> str:
        """Every sentence, so that the wording can be part of a key of the cache."""
        return f"Wording({self._sentences!r})"

    def line(self, name: str, /, **values: Value) -> Line:
        """Return a sentence with its values in place. `count` also chooses between singular and plural."""
        sentence = self._entry(name)
        if isinstance(sentence, dict):
            sentence = sentence["one" if values["count"] == 1 else "other"]
        assert isinstance(sentence, str)
        parts: list[Inline] = []
        # The words are at the even indexes, and the names of the placeholders at the odd ones.
        for index, text in enumerate(_PLACEHOLDER.split(sentence)):
            parts += _as_line(values[text] if index % 2 else text)
        return _with_text_merged(parts)

    def text(self, name: str, /, **values: str | int) -> str:
        """Return a sentence for a place that holds only text, such as a label in a diagram."""
        return "".join(map(str, self.line(name, **values)))

    def paragraph(self, name: str, /, **values: Value) -> Paragraph:
        """Return a sentence as a paragraph of its own."""
        return Paragraph(self.line(name, **values))

    def heading(self, name: str, /, **values: str | int) -> Heading:
        """Return a sentence as a section's heading."""
        return Heading(self.text(name, **values))

    def columns(self, group: str) -> tuple[str, ...]:
        """Return the titles of a table, which a group has under `columns`, in the order of our file."""
        return tuple(self.text(f"{group}.columns.{column}") for column in self._entry(f"{group}.columns"))

    def listed(self, items: Iterable[Inline | Line], more: int = 0) -> Line:
        """Return `a, b and c` or, if `more` items were left out, `a, b and 3 more`."""
        lines = [_as_line(item) for item in items]
        if more > 0:
            lines.append(self.line("lists.more", count=more))
        parts: list[Inline] = []
        for index, line in enumerate(lines):
            if index:
                parts += self.line("lists.last_separator" if index == len(lines) - 1 else "lists.separator")
            parts += line
        return tuple(parts)

    def _entry(self, name: str) -> str | _Group:
        entry: str | _Group = self._sentences
        for key in name.split("."):
            assert isinstance(entry, dict)
            entry = entry[key]
        return entry


def _as_line(value: Value) -> Line:
    if isinstance(value, tuple):
        return value
    return (str(value),) if isinstance(value, int) else (value,)


def _with_text_merged(parts: Iterable[Inline]) -> Line:
    """Join neighbouring strings, and drop empty ones."""
    merged: list[Inline] = []
    for part in parts:
        if isinstance(part, str) and merged and isinstance(merged[-1], str):
            merged[-1] += part
        elif part:
            merged.append(part)
    return tuple(merged)


def _read_overrides(file: Path) -> Mapping[str, object]:
    try:
        entries = yaml.load(decode(file.read_bytes()), _LOADER) or {}
    except yaml.YAMLError as error:
        raise _mistake(file, f"It is not valid YAML: {' '.join(str(error).split())}") from None
    if not isinstance(entries, dict):
        raise _mistake(file, "It must hold names with their sentences")
    return entries


def _override(ours: _Group, theirs: Mapping[str, object], file: Path, prefix: str = "") -> None:
    """Replace entries of a group with the user's. `prefix` is the group's dotted name, for messages."""
    for key, new in theirs.items():
        name, old = f"{prefix}{key}", ours.get(key)
        if old is None:
            # Only a note, as a later release may have dropped the sentence.
            near = difflib.get_close_matches(key, list(ours), n=1)
            hint = f" Did you mean {prefix}{near[0]}?" if near else ""
            log.info("%s in %s overrides nothing.%s", name, _FILE_NAME, hint)
        elif isinstance(old, dict):
            if not isinstance(new, dict):
                raise _mistake(file, f"`{name}` must hold some of these entries: {', '.join(old)}")
            _override(old, new, file, f"{name}.")
        elif isinstance(new, str):
            _check_placeholders(name, old, new, file)
            ours[key] = new
        else:
            raise _mistake(file, f"`{name}` must be text, in quotes if it starts with a placeholder")


def _check_placeholders(name: str, old: str, new: str, file: Path) -> None:
    """Refuse a sentence that has a placeholder which ours lacks, or lacks one other than `{count}`."""
    known, used = set(_PLACEHOLDER.findall(old)), set(_PLACEHOLDER.findall(new))
    if unknown := used - known:
        raise _mistake(file, f'`{name}` has no value for {{{min(unknown)}}}. Ours reads "{old}"')
    if missing := known - used - {"count"}:
        raise _mistake(file, f'`{name}` leaves out {{{min(missing)}}}. Ours reads "{old}"')


def _mistake(file: Path, message: str) -> SettingsError:
    return SettingsError(f"{file}: {message}. Mend the file or remove it.")
