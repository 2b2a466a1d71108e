"""Finds the secrets of a Jupyter notebook, whose cells are code inside JSON strings."""

import json
import re
from collections.abc import Callable, Iterable, Iterator

from mkdocs_repoplan.repo.secrets.syntax import SourceText, Span, Syntax

_TOKEN = re.compile(r'"(?P<string>(?:[^"\\\n]++|\\.)*+)"?(?P<colon>\s*:)?|[\[\]{}]')
_CHARACTER = re.compile(r'\\u[\da-fA-F]{4}|\\["\\/bfnrt]|.')
_OUTPUT_KEYS = ("outputs", "widgets")
_STRUCTURE_KEYS = ("output_type", "name")


def find_in_notebook(text: str, find: Callable[[SourceText], Iterable[Span]]) -> Iterator[Span]:
    """Yield all that the cells printed, and what `find` finds in their code.

    An output has no name beside it to judge it by, and may be a token or rows of a database.
    """
    code: list[Span] = []
    enclosing: list[str] = []
    key, output_depth = "", None
    for token in _TOKEN.finditer(text):
        if token["colon"]:
            key = token["string"]
        elif token[0] in "[{":
            if output_depth is None and key in _OUTPUT_KEYS:
                output_depth = len(enclosing)
            enclosing.append(key)
        elif token[0] in "]}":
            key = enclosing.pop() if enclosing else ""
            if output_depth == len(enclosing):
                output_depth = None
        elif output_depth is not None:
            if key not in _STRUCTURE_KEYS:
                yield token.span("string")
        elif key in ("source", "input"):
            code.append(token.span("string"))
    yield from _find_in_code(text, code, find)


def _find_in_code(
    text: str, strings: list[Span], find: Callable[[SourceText], Iterable[Span]]
) -> Iterator[Span]:
    """Undo JSON's escapes, search the code, and map what is found back to the file."""
    characters: list[str] = []
    places: list[Span] = []
    for start, end in strings:
        for written in _CHARACTER.finditer(text, start, end):
            characters.append(json.loads(f'"{written[0]}"') if len(written[0]) > 1 else written[0])
            places.append(written.span())
        if characters[-1:] != ["\n"]:
            characters.append("\n")
            places.append((end, end))
    for start, end in find(SourceText("".join(characters), "notebook", Syntax.CODE)):
        for index in range(start, end):
            if characters[index] != "\n":
                yield places[index]
