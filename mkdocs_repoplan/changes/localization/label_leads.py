"""Follows a label from the screen to the file that shows it.

A label stands in a template or in code, or else in a *catalog* of translations, where it has a key that the
templates and the code use. Catalogs come in many formats that all put one entry on a line and nest by
indentation, so they are read by lines.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mkdocs_repoplan.changes.localization.files import SearchedFiles
from mkdocs_repoplan.changes.localization.issue import ParsedIssue
from mkdocs_repoplan.changes.localization.model import Lead, LeadKind
from mkdocs_repoplan.changes.localization.resources import is_catalog
from mkdocs_repoplan.changes.localization.weights import LocalizationWeights

_MAX_LABELS = 10
_MIN_UNQUOTED_WORDS = 3
_CODE_BLOCK = re.compile(r"^```.*?(?:^```|\Z)", re.M | re.S)
# Quoted or bold, and not in lower case, as a value in a code sample would be.
_QUOTED = re.compile(
    r"""(?<![\w(=\[])(?:\*\*|["'`\u201c\u201e\u2018\u00ab\u300c])"""
    r"""((?![a-z])[^\W\d_][^"`*\n\u201c\u201d\u00bb\u300d]{1,80}?)"""
    r"""(?:\*\*|["'`\u201c\u201d\u2019\u00bb\u300d])(?!\w)"""
)
_ENGLISH = re.compile(r"(?:^|[/._-])en(?:[-_][A-Za-z]{2})?[/.]|(?:^|/)messages\.properties$")
_ENTRY = re.compile(r"""([ \t]*+)["']?([\w.-]++)["']?\s*+(?::|=>?)(.*)""")
_WORD = re.compile(r"[^\W_]++")


class CatalogEntry(NamedTuple):
    """A text of a catalog. `key` has the keys around it first, and `words` is in lower case."""

    key: tuple[str, ...]
    words: str
    line: int


def label_leads(issue: ParsedIssue, files: SearchedFiles) -> Iterator[Lead]:
    """Yield the places that show a label which the issue repeats."""
    quoted = list(dict.fromkeys(_QUOTED.findall(_CODE_BLOCK.sub("", issue.text))))[:_MAX_LABELS]
    for label in quoted:
        # A whole string, or the whole text of an element.
        whole = re.compile(rf"""(?:["'`>]|^)[ \t]*{re.escape(label)}[ \t]*(?:["'`<]|$)""", re.M)
        lines = _first_lines(files, label, whole)
        yield from _shared_leads(_words(label), lines, issue, "the label")
    for (words, key), catalog in _repeated_entries(issue, quoted, files).items():
        yield from _shared_leads(words, _uses_of_key(key, files), issue, f"the text at `{catalog}`, used")


def _shared_leads(words: str, lines: dict[str, int], issue: ParsedIssue, what: str) -> Iterator[Lead]:
    """Yield a lead to each file that shows a label. A short label, or one outside the title, counts less."""
    if len(lines) > LocalizationWeights.MAX_FILES_PER_NAME:
        return
    strength = min(len(words.split()) / LocalizationWeights.FULL_LABEL_WORDS, 1)
    if words not in _words(issue.title):
        strength *= LocalizationWeights.NAME_IN_BODY
    for path, line in lines.items():
        said = f"The issue quotes {what} at `{path}:{line}`."
        yield Lead(LeadKind.LABEL, strength / len(lines), path, line, said)


def _repeated_entries(
    issue: ParsedIssue, quoted: list[str], files: SearchedFiles
) -> dict[tuple[str, tuple[str, ...]], str]:
    """Return the words and the key of each entry that the issue repeats, with its `path:line`.

    There may be a catalog for each of fifty languages. Besides the English, only those with a quoted label
    are read.
    """
    inventory, said, labels = files.inventory, f" {_words(issue.text)} ", set(map(_words, quoted))
    catalogs = [file.path for file in inventory.files.values() if is_catalog(file)]
    read = [path for path in catalogs if _ENGLISH.search(path)]
    for label in quoted:
        encoded = label.encode(errors="replace")
        if not any(encoded in inventory.content(path) for path in read):
            read += [path for path in catalogs if encoded in inventory.content(path)][:1]
    found: dict[tuple[str, tuple[str, ...]], str] = {}
    for path in read:
        for key, words, line in inventory.cache.memo.call(_entries, inventory.text(path)):
            if words in labels or (len(words.split()) >= _MIN_UNQUOTED_WORDS and f" {words} " in said):
                found.setdefault((words, key), f"{path}:{line}")
    return dict(list(found.items())[:_MAX_LABELS])


def _entries(catalog: str) -> list[CatalogEntry]:
    """Return the entries of a catalog."""
    entries = []
    outer: list[tuple[int, str]] = []  # The indentation and the key of each mapping that is open.
    for number, line in enumerate(catalog.split("\n"), 1):
        if not (entry := _ENTRY.match(line)):
            continue
        indent, key, words = len(entry[1]), entry[2], _words(entry[3])
        while outer and outer[-1][0] >= indent:
            outer.pop()
        if words:
            entries.append(CatalogEntry((*(name for _, name in outer), *key.split(".")), words, number))
        else:
            outer.append((indent, key))
    return entries


def _uses_of_key(key: tuple[str, ...], files: SearchedFiles) -> dict[str, int]:
    """Return the files that use a key, each with a line.

    Code may give only the end of a key. The rest is then named elsewhere in the file, or by its path.
    """
    for start in range(len(key)):
        end = ".".join(key[start:])
        if lines := _first_lines(files, end, re.compile(rf"""(?:["'`{{:]|["']\.){re.escape(end)}["'`}})]""")):
            named = {
                path: sum(part in path or part in files.texts[path] for part in key[:start]) for path in lines
            }
            most = max(named.values())
            return {path: line for path, line in lines.items() if named[path] == most}
    return {}


def _first_lines(files: SearchedFiles, literal: str, pattern: re.Pattern[str]) -> dict[str, int]:
    """Return the line of the first match in each file. `literal` is a part of every match."""
    lines = {}
    for path, text in files.texts.items():
        if (
            literal in text
            and not is_catalog(files.inventory.files[path])
            and (found := pattern.search(text))
        ):
            lines[path] = text.count("\n", 0, found.start()) + 1
    return lines


def _words(text: str) -> str:
    return " ".join(_WORD.findall(text.lower()))
