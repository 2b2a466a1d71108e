"""Picks the statements that define tables out of a script, and offers each as a list of tokens.

A parser gives up on a whole statement for one storage option that it does not know, and every engine has
its own. So definitions are read clause by clause, and what says nothing of the data model is passed over.
One pattern skips everything between them, which makes a dump's rows cheap.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from mkdocs_repoplan.system.model import UNKNOWN, Place

_DEFINITION = r"""\b(?:
    create\s+(?:or\s+replace\s+)?(?:(?:unlogged|virtual|foreign|cached|memory)\s+)?table
    | create\s+(?:type|unique) | (?:alter|drop|rename)\s+table | alter\s+type | drop\s+index | sp_rename
)\b"""
_COMMENT = r"--.*+|/\*[\s\S]*?(?:\*/|\Z)|(?<!\S)\#(?:[ \t\#].*+|$)"
_QUOTED = r"""\"[^"\n]*+"|`[^`\n]*+`"""
_HOLE = rf"{UNKNOWN}|%[sv]|\$?\{{\{{?[^{{}}\n]*\}}+"
_FLAGS = re.IGNORECASE | re.VERBOSE | re.MULTILINE


class _Lexer:
    """The patterns for one way of writing strings."""

    def __init__(self, string: str) -> None:
        self.definition = re.compile(
            rf"""{_COMMENT} | {string} | {_QUOTED}
            | \bfrom\s+stdin;[\s\S]*?(?:^\\\.|\Z)
            | \bas\s+(?P<tag>\$\w*\$)[\s\S]*?(?:(?P=tag)|\Z)  # A function's body, which does not run.
            | (?P<definition>{_DEFINITION})""",
            _FLAGS,
        )
        self.token = re.compile(
            rf"""(?P<comment>{_COMMENT})
            | (?P<end>; | \$\w*\$ | ^[ \t]*(?:go|/)[ \t]*$)
            | [ne]?(?P<string>{string})
            | (?P<quoted>{_QUOTED} | (?<![\w\]])\[[^\W\d][^\]\n]*+\])
            | (?P<word>(?:{_HOLE}|[\w$\#@])+)
            | (?P<sign>\S)""",
            _FLAGS,
        )


_STANDARD = _Lexer(r"(?<=\be)'(?:[^'\\]++|\\[\s\S]|'')*+'|'(?:[^']++|'')*+'")
_MYSQL = _Lexer(r"'(?:[^'\\]++|\\[\s\S]|'')*+'")
_OPENS_DEFINITION = re.compile(_DEFINITION, _FLAGS)
_OPENS_STATEMENT = re.compile(
    rf"{_DEFINITION}|(?:create|insert\s+into|exec|execute|print|begin)\s|end\s*(?:$|;)", _FLAGS
)
_NAMED_TABLE = re.compile(
    rf"""\s+(?:if\s+not\s+exists\s+)?+(?!["`]?(?:{_HOLE}|%\(\w+\)s)["`]?[\s(])[^\s(]+\s*(?:\(|as\b|using\b|like\b)""",
    _FLAGS,
)
_HAS_HOLE = re.compile(_HOLE)


class SqlScript(NamedTuple):
    """SQL from a file, or from a string in code that starts on line `line`."""

    text: str
    path: str
    line: int = 1


class SqlToken(NamedTuple):
    """A word, a quoted name, a string or a sign."""

    kind: str
    text: str
    line: int
    start: int

    @property
    def keyword(self) -> str:
        """The text in upper case. Quotes stay, so a quoted name is never taken for a keyword."""
        return self.text.upper()

    @property
    def value(self) -> str:
        """The text without its quotes."""
        return self.text[1:-1].replace("''", "'") if self.kind in ("string", "quoted") else self.text


class UnreadableSql(Exception):
    """A definition does not go on as it must."""


@dataclass
class Clause:
    """A statement or a part of one, which is read from left to right."""

    tokens: list[SqlToken]
    path: str
    position: int = 0

    def __bool__(self) -> bool:
        return self.position < len(self.tokens)

    @property
    def place(self) -> Place:
        """The lines of the whole clause."""
        return Place(self.path, self.tokens[0].line, self.tokens[-1].line)

    def peek(self, ahead: int = 0) -> str:
        """Return a coming token in upper case, or an empty string past the end."""
        index = self.position + ahead
        return self.tokens[index].keyword if index < len(self.tokens) else ""

    def take(self, *phrases: str) -> bool:
        """Move past the first of these phrases that comes next, and say whether one did."""
        for phrase in phrases:
            words = phrase.split()
            if all(self.peek(ahead) == word for ahead, word in enumerate(words)):
                self.position += len(words)
                return True
        return False

    def find(self, *phrases: str) -> "Clause | None":
        """Return what follows a phrase outside of brackets, without moving on."""
        rest = Clause(self.tokens, self.path, self.position)
        while rest:
            if rest.take(*phrases):
                return rest
            rest.skip()
        return None

    def skip(self) -> list[SqlToken]:
        """Move past one token, or past a bracket and all that it holds. Return what was passed."""
        start, depth = self.position, 0
        while self:
            depth += {"(": 1, ")": -1}.get(self.tokens[self.position].text, 0)
            self.position += 1
            if depth <= 0:
                return self.tokens[start : self.position]
        raise UnreadableSql

    def name(self) -> str:
        """Read a name. SQLite lets a string be one."""
        if not self or self.tokens[self.position].kind == "sign":
            raise UnreadableSql
        return self.skip()[0].value

    def dotted_name(self) -> list[str]:
        """Read a name such as `public.orders`, whose last part must be spelt out."""
        parts = [self.name()]
        while self.take("."):
            parts.append(self.name())
        if has_hole(parts[-1]):
            raise UnreadableSql
        return parts

    def split(self) -> list["Clause"]:
        """Read all that is left, as parts between commas."""
        parts: list[list[SqlToken]] = [[]]
        while self:
            if self.take(","):
                parts.append([])
            else:
                parts[-1] += self.skip()
        return [Clause(tokens, self.path) for tokens in parts if tokens]

    def bracketed(self) -> list["Clause"]:
        """Read a list in brackets."""
        if self.peek() != "(":
            raise UnreadableSql
        return Clause(self.skip()[1:-1], self.path).split()

    def strings(self) -> tuple[str, ...]:
        """Return the strings among the tokens that are left."""
        return tuple(token.value for token in self.tokens[self.position :] if token.kind == "string")


def spelling(tokens: list[SqlToken]) -> str:
    """Return tokens as they were written, on one line and without the quotes of names."""
    text, end = "", None
    for token in tokens:
        text += " " if end is not None and token.start > end else ""
        text += token.value if token.kind == "quoted" else token.text
        end = token.start + len(token.text)
    return text


def has_hole(name: str) -> bool:
    """True for a name of which a template or some code fills in a part."""
    return bool(_HAS_HOLE.search(name))


def has_definition(text: str) -> bool:
    """True for a string of code that is a script with definitions, and not a message that mentions one."""
    found = _OPENS_DEFINITION.search(text)
    if not found or found[0][:2].istitle():
        return False
    # A message says "create table failed", and a tool that makes any table leaves the whole name open.
    is_creation = found[0].upper().startswith("CREATE") and found[0].upper().endswith("TABLE")
    if is_creation and not _NAMED_TABLE.match(text, found.end()):
        return False
    before = re.sub(_COMMENT, "", text[: found.start()], flags=re.MULTILINE).strip()
    return not before or ";" in before or before.upper().endswith(("BEGIN", "EXEC"))


def definitions_in(script: SqlScript) -> Iterator[Clause]:
    """Yield each statement that creates, changes or drops a table, an enumeration or a unique index."""
    text = script.text
    if not _OPENS_DEFINITION.search(text):
        return
    lexer = _MYSQL if "`" in text and "\\'" in text else _STANDARD
    position, counted, line = 0, 0, script.line
    while found := lexer.definition.search(text, position):
        position = found.end()
        if found["definition"]:
            line += text.count("\n", counted, found.start())
            counted = found.start()
            tokens = list(_tokens(lexer, text, counted, line))
            position = max(position, tokens[-1].start + len(tokens[-1].text))
            yield Clause(tokens, script.path)


def _tokens(lexer: _Lexer, text: str, start: int, line: int) -> Iterator[SqlToken]:
    """Yield one statement's tokens. T-SQL needs no semicolon, so the next statement ends it too."""
    counted, depth = start, 0
    for found in lexer.token.finditer(text, start):
        kind = found.lastgroup or ""
        at = found.start(kind)
        if kind == "end" or (
            kind == "word" and at > start and not depth and _OPENS_STATEMENT.match(text, at)
        ):
            return
        if kind != "comment":
            line += text.count("\n", counted, at)
            counted = at
            depth += {"(": 1, ")": -1}.get(found[kind], 0)
            yield SqlToken(kind, found[kind], line, at)
