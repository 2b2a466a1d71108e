"""TOML and JSON data that remembers the line of each key, which the standard parsers forget.

The standard parser gives the values, and a second pass with a pattern notes where each key stands:

    document = parse_toml(text)
    document["project"]["name"].text  # "shop", or "" if a key is missing
    document["project"]["name"].line  # 2
"""

import json
import posixpath
import re
import tomllib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from mkdocs_repoplan.repo.lenient_json import without_lone_surrogates
from mkdocs_repoplan.repo.model import Inventory, ManifestEntry, folders_above

Key = tuple[str, ...]
"""The names that lead to a value, such as `("tool", "ruff")`."""

MAX_KEY_PARTS = 100
"""The most parts of a dotted key, as the memory that tomllib takes grows by their square."""
_NAME = r"""[\w-]++|"[^"\n]*"|'[^'\n]*'"""
_DOTTED = rf"(?:{_NAME})(?:[ \t]*\.[ \t]*(?:{_NAME}))*"
_TOML_TOKEN = re.compile(
    rf"^[ \t]*(?:\[\[?[ \t]*(?P<table>{_DOTTED})[ \t]*\]\]?[ \t]*(?=#|$)|(?P<key>{_DOTTED})[ \t]*=)"
    r"|\"\"\"[\s\S]*?\"\"\"|'''[\s\S]*?'''|#.*|\n",
    re.MULTILINE,
)
_DEEP_KEY = re.compile(rf"(?:^|[\[{{,])(?:[ \t]*+(?:{_NAME})[ \t]*\.){{{MAX_KEY_PARTS}}}", re.MULTILINE)
_JSON_TOKEN = re.compile(r'(?P<string>"(?:[^"\\]|\\.)*")(?P<colon>\s*:)?|[{}]|\n')


@dataclass(frozen=True)
class DataNode:
    """A value in a parsed file. Looking up a missing key gives a node whose value is None."""

    value: Any
    key: Key
    _lines: dict[Key, int]
    _text: list[str]

    def __getitem__(self, name: str) -> "DataNode":
        value = self.value.get(name) if isinstance(self.value, dict) else None
        return DataNode(value, (*self.key, name), self._lines, self._text)

    def __bool__(self) -> bool:
        return self.value is not None

    @property
    def text(self) -> str:
        """The value if it is a string, else an empty one."""
        return self.value if isinstance(self.value, str) else ""

    @property
    def line(self) -> int:
        """The line of this key, or of the inline table that holds it."""
        holders = (self.key[:length] for length in range(len(self.key), 0, -1))
        return next((self._lines[key] for key in holders if key in self._lines), 1)

    def items(self) -> Iterator[tuple[str, "DataNode"]]:
        """Yield a table's names and values."""
        return ((name, self[name]) for name in (self.value if isinstance(self.value, dict) else ()))

    def entry(self, name: str) -> ManifestEntry | None:
        """Return a string value under the given name."""
        return ManifestEntry(name, self.text, self.line) if self.text else None

    def entries(
        self, describe: Callable[["DataNode"], str] = lambda node: node.text
    ) -> tuple[ManifestEntry, ...]:
        """Return a table's rows as entries. `describe` makes the text of each value."""
        return tuple(ManifestEntry(name, describe(node), node.line) for name, node in self.items())

    def line_of(self, string: str, start: int = 0) -> int:
        """Return the line of a string in this array, looking from line `start` on."""
        pattern = re.compile(rf"""[^#]*["']{re.escape(string.split('"')[0])}["'\\]""")
        lines = range(max(start, self.line), len(self._text) + 1)
        return next((line for line in lines if pattern.match(self._text[line - 1])), self.line)


def listed(node: DataNode) -> str:
    """Return an array of strings as one phrase."""
    return ", ".join(map(str, node.value)) if isinstance(node.value, list) else node.text


def parse_toml(text: str) -> DataNode:
    """Parse TOML, noting the first line that names each key. Raises `ValueError` if it is malformed."""
    if _DEEP_KEY.search(text):
        raise ValueError(f"a key has more than {MAX_KEY_PARTS} parts")
    data = tomllib.loads(text)
    lines: dict[Key, int] = {}
    table: Key = ()
    line = 1
    for token in _TOML_TOKEN.finditer(text):
        if dotted := token["table"] or token["key"]:
            key = tuple(name.strip("\"'") for name in re.findall(_NAME, dotted))
            if token["table"]:
                table = key
            else:
                key = table + key
            for length in range(len(key)):
                lines.setdefault(key[: length + 1], line)
        line += token[0].count("\n")
    return DataNode(data, (), lines, text.split("\n"))


def parse_json(text: str) -> DataNode:
    """Parse JSON, noting the line of each key. Raises `ValueError` if it is malformed."""
    data = json.loads(without_lone_surrogates(text))
    lines: dict[Key, int] = {}
    key: list[str] = []  # The latest key of each object that is open.
    line = 1
    for token in _JSON_TOKEN.finditer(text):
        if token[0] == "{":
            key.append("")
        elif token[0] == "}":
            key.pop()
        elif token["colon"]:
            key[-1] = json.loads(token["string"])
            lines[tuple(key)] = line
        line += token[0].count("\n")
    return DataNode(data, (), lines, text.split("\n"))


def line_at(text: str, offset: int) -> int:
    """Return the number of the line that holds an offset."""
    return text.count("\n", 0, offset) + 1


def prefix_of(path: str) -> str:
    """Return a file's folder, which is empty or ends in a slash."""
    return path[: path.rfind("/") + 1]


def texts_above(inventory: Inventory, path: str, name: str) -> Iterator[str]:
    """Yield the text of each other file of this name beside a file or above it, nearest first."""
    others = (posixpath.join(folder, name) for folder in folders_above(path))
    return (inventory.text(other) for other in others if other != path and other in inventory.files)
