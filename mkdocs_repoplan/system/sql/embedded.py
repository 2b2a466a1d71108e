"""Finds the strings of code that define tables, as in an application that carries its own migrations."""

import re
from collections.abc import Iterator

from mkdocs_repoplan.languages.lowering import terms
from mkdocs_repoplan.repo.model import Inventory
from mkdocs_repoplan.repo.text import decode
from mkdocs_repoplan.system.code.codebase import SourceCode
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.code.files import CodeFile
from mkdocs_repoplan.system.model import UNKNOWN
from mkdocs_repoplan.system.sql.files import in_running_order, only_drops
from mkdocs_repoplan.system.sql.statements import SqlScript, has_definition

_MENTIONS_TABLE = re.compile(r"(?:create|alter|drop)\s+(?:virtual\s+)?table")
_UNDOES = re.compile(r"(?<![a-z])(?:down(?:grade)?|rollback|revert|reverse|undo|backwards?)(?![a-z])")
_MIGRATES = re.compile(r"migrat|upgrade|alembic", re.IGNORECASE)
_HEREDOC_REACH = 2
"""How many lines after its opening a string's text may start."""


def embedded_scripts(code: SourceCode) -> list[SqlScript]:
    """Return the strings that hold definitions. Within a file, they are taken to run from top to bottom."""
    scripts = []
    for file in code.files.values():
        if not _mentions_table(code.inventory, file.path):
            continue
        strings = {string.span: string for term in _stated_terms(file) for string in _strings_in(term)}
        for span in sorted(strings):
            script = _script(file, strings[span])
            # Outside of a migration, code drops a table to reset the database.
            if has_definition(script.text) and (_MIGRATES.search(file.path) or not only_drops(script.text)):
                scripts.append(script)
    return in_running_order(scripts)


def _mentions_table(inventory: Inventory, path: str) -> bool:
    """Tell by its text whether a file needs a second look. Masking it would be slow."""

    def search() -> bool:
        text = decode(inventory.content(path)).lower()
        return "table" in text and bool(_MENTIONS_TABLE.search(text))

    return inventory.cache.for_file("tables", path, inventory.files[path].digest.encode(), bool, search)


def _stated_terms(file: CodeFile) -> Iterator[terms.Term | None]:
    """Yield what a file passes, assigns and returns, except where that undoes a migration."""
    for site in file.facts.sites:
        if not _undoes(site.around.owner):
            yield from site.arguments
            yield from (term for keyword, term in site.keywords.items() if not _undoes(keyword))
            if type(site.callee) is terms.AttributeTerm:
                yield site.callee.of  # As in `"…".strip()`.
    for assignment in file.facts.assignments:
        target = Expression(file, assignment.target)
        if not _undoes(assignment.around.owner) and not _undoes(target.last_name):
            yield assignment.value
    for body in file.facts.bodies:
        if not (body.defines and _undoes(body.defines[0])):
            yield from body.results


def _undoes(name: str) -> bool:
    """True for a function or key such as `down`, `downAddUsers` or `reverse_sql`."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name.rpartition(".")[2]).lower()
    return bool(_UNDOES.search(words))


def _strings_in(term: terms.Term | None) -> Iterator[terms.Term]:
    match term:
        case terms.LiteralTerm(value=str()) | terms.JoinedTerm():
            yield term
        case terms.ListTerm(items=inner) | terms.ChoiceTerm(options=inner):
            for item in inner:
                yield from _strings_in(item)
        case terms.MapTerm(pairs=pairs):
            for key, value in pairs:
                if not (type(key) is terms.LiteralTerm and _undoes(str(key.value))):
                    yield from _strings_in(value)


def _script(file: CodeFile, string: terms.Term) -> SqlScript:
    """Return a string's text, with line breaks such that each part stands on its line of the file."""
    first_row = row = string.span[0]
    pieces = []
    pending = [string]
    while pending:
        part = pending.pop()
        if type(part) is terms.JoinedTerm:
            pending += reversed(part.parts)
            continue
        if type(part) is terms.LiteralTerm:
            start, text = _aligned(file, str(part.value), max(row, part.span[0]))
        else:
            start, text = row, _on_one_line(Expression(file, part).text or UNKNOWN)
        pieces.append("\n" * (start - row) + text)
        row = start + text.count("\n")
    return SqlScript("".join(pieces), file.path, first_row + 1)


def _aligned(file: CodeFile, text: str, row: int) -> tuple[int, str]:
    """Return the row on which a text starts, and the text. Breaks that are only escapes in the file go."""
    lines = [line.strip() for line in text.split("\n")]
    filled = [(offset, line) for offset, line in enumerate(lines) if line]
    for start in range(row, row + _HEREDOC_REACH + 1) if filled else ():
        ends = (filled[0], filled[-1])
        if all(line in "".join(file.lines[start + offset : start + offset + 1]) for offset, line in ends):
            return start, text.rstrip() + " " if text[-1].isspace() else text
    return row, _on_one_line(text)


def _on_one_line(text: str) -> str:
    return re.sub(r"(?:--.*)?\n", " ", text)
