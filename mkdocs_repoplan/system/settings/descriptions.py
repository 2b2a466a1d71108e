"""Finds what the authors wrote about each setting that does not describe itself in its declaration.

The documents come first, as they are written for operators. Then come sample files, and then the
documentation of the field that holds the setting, or the comment above the line that reads it.
"""

import html
import re
from collections import Counter
from collections.abc import Container, Iterator

from msgspec.structs import replace

from mkdocs_repoplan.languages.kinds import Kind
from mkdocs_repoplan.markup.loader import read_document
from mkdocs_repoplan.markup.model import BlockKind
from mkdocs_repoplan.repo.model import Inventory, Role, source_lines
from mkdocs_repoplan.repo.text import decode
from mkdocs_repoplan.system.code.codebase import SourceCode
from mkdocs_repoplan.system.code.declared import Declared
from mkdocs_repoplan.system.code.reuse import find_once
from mkdocs_repoplan.system.model import Cited, Place, Setting
from mkdocs_repoplan.system.reader import CodeReader
from mkdocs_repoplan.system.settings.fields import summary_of
from mkdocs_repoplan.system.settings.samples import FACTS, sample_variables

MAX_DESCRIPTION_LENGTH = 400
_MAX_DOCUMENTS = 12
"""Those that name the most settings are read."""
_FEWEST_WORDS = 3
"""A shorter comment is a heading."""
_TRANSLATION_BYTES_PER_CHARACTER = 1.1
"""In UTF-8, a text with more than this is largely in a script other than Latin."""
_WORD = re.compile(r"[A-Za-z_][\w.:-]*\w")
_HISTORY = re.compile(r"(?i)change[-_]?log|changes|history|releases?\b|news|blog|migrat|upgrad")
_DESCRIPTION_COLUMN = re.compile(r"(?i)descr|purpose|meaning|explan|comment|notes?\b|details|usage")
_TABLE_RULE = re.compile(r"\s*\|?[\s:]*-[\s:|-]*\|[\s:|-]*")
_LIST_ITEM = re.compile(
    r"\s*[-*+] +[*`]+([\w.:-]+)(?:=[^`]*)?[*`]+ *(?:\([^()]*\))? *[-:\u2013\u2014] +(\S.*)"
)
_LINK = re.compile(r"!?\[([^\[\]]*)\]\([^()]*\)")
_COMMENT = re.compile(r"\s*(?:#+|//+|/\*+|\*|\|)(?!\[)(.*?)(?:\*/)?\s*")
_NOT_PROSE = re.compile(
    r"(?i)^\W*(?:todo|fixme|noqa|type:|eslint|@ts-|nolint|https?:)|[;{}]$|^\S+ ?[=:] ?\S+$|\w\(.*\)$"
)
_DECLARATION = re.compile(
    r"""(?:export |const |var |let |\$)*[\w.]+(?:: [^=]+)? ?=|\s*["']?[\w.-]+["']? ?(?:=>|: )"""
)
"""Opens a line that gives a value to a variable of the file, or to a key."""


def with_descriptions(reader: CodeReader, settings: list[Setting]) -> list[Setting]:
    """Return the settings, each with the best description that can be found."""
    wanted = {name for each in settings if not each.description for name in (each.name, *each.aliases)}
    written = find_once(reader.shared, "descriptions", _written_about, sorted(wanted))
    with reader.reading() as code:
        return _described(code, settings, written)


def _written_about(code: SourceCode, names: list[str]) -> dict[str, Cited]:
    """Return by name what the documents, or else the sample files, say about some settings."""
    inventory, wanted = code.inventory, set(names)
    written: dict[str, Cited] = {}
    for path in _documents_about(inventory, wanted):
        for name, said in _described_in(inventory, path, wanted - written.keys()):
            written.setdefault(name, said)
    for variable in sample_variables(inventory):
        if len(variable.comment.split()) >= _FEWEST_WORDS:
            written.setdefault(variable.name, Cited(variable.comment, variable.comment_place))
    return written


def _described(code: SourceCode, settings: list[Setting], written: dict[str, Cited]) -> list[Setting]:
    on_line = Counter((each.place.path, each.place.start) for each in settings)
    fields = [_field_holding(code, each) for each in settings]
    in_field = Counter(fields)
    found = []
    for setting, field in zip(settings, fields, strict=True):
        if not setting.description:
            text = next((written[name] for name in (setting.name, *setting.aliases) if name in written), None)
            if text is None and field and in_field[field] == 1:
                text = _documentation(field)
            if text is None and on_line[setting.place.path, setting.place.start] == 1:
                text = _comment_above(setting.place, code.lines_of(setting.place.path))
            if text:
                setting = replace(setting, description=text.name, description_place=text.place)
        found.append(replace(setting, description=_shortened(setting.description)))
    return found


def _shortened(text: str) -> str:
    """Return a text on one line, cut after a sentence if it is too long."""
    text = " ".join(text.split())
    if len(text) <= MAX_DESCRIPTION_LENGTH:
        return text
    sentences, stop, _ = text[:MAX_DESCRIPTION_LENGTH].rpartition(". ")
    return f"{sentences}." if stop else text[:MAX_DESCRIPTION_LENGTH].rpartition(" ")[0] + "…"


# Documents.


def _documents_about(inventory: Inventory, names: set[str]) -> list[str]:
    """Return the documents that name most settings. Translations into other scripts come last."""
    ranked = []
    for file in inventory.with_role(Role.DOC) if names else ():
        if not _HISTORY.search(file.path):
            text = _unmasked(inventory, file.path)
            if count := len(names.intersection(_WORD.findall(text))):
                is_translation = (
                    len(text.encode(errors="replace")) > len(text) * _TRANSLATION_BYTES_PER_CHARACTER
                )
                ranked.append((is_translation, -count, len(file.path), file.path))
    return [path for *_, path in sorted(ranked)[:_MAX_DOCUMENTS]]


def _unmasked(inventory: Inventory, path: str) -> str:
    """Return a text in which names are only counted. Masking every document would be slow."""
    try:
        return decode(inventory.content(path))
    except OSError:
        return ""


def _described_in(inventory: Inventory, path: str, names: Container[str]) -> Iterator[tuple[str, Cited]]:
    lines = source_lines(inventory, path)
    yield from _in_tables(path, lines, names)
    yield from _under_headings(path, lines, names)
    for number, line in enumerate(lines, 1):
        if (item := _LIST_ITEM.fullmatch(line)) and item[1] in names:
            end = number
            while end < len(lines) and re.match(r" +[^-*+\s]", lines[end]):
                end += 1
            yield item[1], Cited(_plain(" ".join([item[2], *lines[number:end]])), Place(path, number, end))


def _in_tables(path: str, lines: list[str], names: Container[str]) -> Iterator[tuple[str, Cited]]:
    """Yield the rows of Markdown tables that have a column of descriptions."""
    column = None
    for number, line in enumerate(lines, 1):
        if "|" not in line:
            column = None
        elif _TABLE_RULE.fullmatch(line):
            titles = _cells(lines[number - 2])
            column = next((at for at, title in enumerate(titles) if _DESCRIPTION_COLUMN.search(title)), None)
        elif column is not None and column < len(cells := _cells(line)) and cells[column]:
            for name in filter(None, (_opening_name(cell, names) for cell in cells[:column][:2])):
                yield name, Cited(cells[column], Place(path, number, number))


def _cells(row: str) -> list[str]:
    return [_plain(cell.replace("\\|", "|")) for cell in re.split(r"(?<!\\)\|", row.strip().strip("|"))]


def _plain(markdown: str) -> str:
    text = re.sub(r"</?(?:br|super|sup|sub|code|b|i|a|span)\b[^<>]*>", " ", _LINK.sub(r"\1", markdown))
    return html.unescape(re.sub(r"`|\*\*|\\(?=[_*])", "", text)).strip()


def _opening_name(text: str, names: Container[str]) -> str | None:
    """Return the setting that a cell or a heading is about. No other word may follow its name."""
    name = _WORD.match(text)
    if name and name[0] in names and not re.match(r" +[A-Za-z]", text[name.end() :]):
        return name[0]
    return None


def _under_headings(path: str, lines: list[str], names: Container[str]) -> Iterator[tuple[str, Cited]]:
    if path.endswith((".md", ".mdx")):  # Parsing is slow, and most documents have no such heading.
        titles = (_plain(line.lstrip("# ")) for line in lines if line.startswith("#"))
        if not any(_opening_name(title, names) for title in titles):
            return
    for part in read_document(path, "\n".join(lines)).parts:
        if name := _opening_name(part.title, names):
            for block in part.blocks:
                if block.kind is BlockKind.PARAGRAPH and not FACTS.match(block.text):
                    yield name, Cited(block.text.removeprefix(":"), Place(path, block.start, block.end))
                    break


# Comments.


def _field_holding(code: SourceCode, setting: Setting) -> Declared | None:
    """Return the field of a class on whose lines a setting is read."""
    reader = code.declared(setting.reader or "")
    for each in (reader, *reader.members) if reader else ():
        is_field = each.kind in (Kind.FIELD, Kind.PROPERTY)
        if is_field and each.place.start <= setting.place.start <= each.place.end:
            return each
    return None


def _documentation(field: Declared) -> Cited | None:
    summary = summary_of(field)
    return Cited(summary, field.place) if len(summary.split()) >= _FEWEST_WORDS else None


def _comment_above(place: Place, lines: list[str]) -> Cited | None:
    """Return the comment above a declaration, unless it may be the heading of several."""
    if not 1 < place.start <= len(lines) or not _DECLARATION.match(lines[place.start - 1]):
        return None
    below = lines[place.end] if place.end < len(lines) else ""
    if _DECLARATION.match(below):
        return None
    start = place.start
    said: list[str] = []
    while start > 1 and (comment := _COMMENT.fullmatch(lines[start - 2])):
        start -= 1
        if re.search(r"\w", comment[1]):
            said.insert(0, comment[1].strip())
    prose = " ".join(line for line in said if not _NOT_PROSE.search(line))
    if start == 1 or len(prose.split()) < _FEWEST_WORDS:
        return None
    return Cited(prose, Place(place.path, start, place.start - 1))
