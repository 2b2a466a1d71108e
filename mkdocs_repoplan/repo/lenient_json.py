"""Reads JSON as people type and save it: in any encoding, with comments and trailing commas.

Every JSON file of ours that a user may edit is read here, so that all of them accept the same.
A JSON5 parser would accept these too, but it silently drops the backslash of a Windows path.
"""

import json
import re
from collections.abc import Callable

from mkdocs_repoplan.repo.text import decode, with_line_feeds

MAX_BYTES = 20_000_000
# Each pattern matches strings first, so that `//` or `,]` inside a string is passed over.
_STRING = r'(?P<string>"(?:[^"\\\n]|\\.)*+"?)'
_COMMENT = re.compile(rf"{_STRING}|//.*|/\*(?s:.*?)(?:\*/|\Z)")
_TRAILING_COMMA = re.compile(rf"{_STRING}|(?<![\[{{]),(?=\s*[\]}}])")
_ESCAPE = re.compile(r"\\(?:ud[89ab]\w\w\\ud[c-f]\w\w|(?P<half>ud[89a-f][\da-f]{2})|.)", re.IGNORECASE)
_CONFLICT_MARKER = re.compile(r"^(<{7}|>{7})", re.MULTILINE)


class EmptyJson(ValueError):
    """The file holds nothing but white space and comments."""


def parse_json(content: bytes, make_object: Callable[[list[tuple[str, object]]], object] = dict) -> object:
    """Return the value in a JSON file, or raise a `ValueError` that tells the user what is wrong, and where.

    `make_object` is given the keys and values of each object, with any key that is repeated.
    """
    if len(content) > MAX_BYTES:
        raise ValueError(f"it is larger than {MAX_BYTES // 1_000_000} MB")
    text = with_line_feeds(decode(content))
    text = _COMMENT.sub(_keep_strings_and_line_breaks, text)
    text = _TRAILING_COMMA.sub(_keep_strings_and_line_breaks, text)
    if not text.strip():
        raise EmptyJson("it is empty")
    try:
        return json.loads(without_lone_surrogates(text), object_pairs_hook=make_object)
    except json.JSONDecodeError as error:
        raise ValueError(f"line {error.lineno}: {error.msg}") from None
    except RecursionError:
        raise ValueError("it nests too deeply") from None


def without_lone_surrogates(text: str) -> str:
    """Return JSON with U+FFFD for each escape of half a surrogate pair, which could be saved nowhere."""
    return _ESCAPE.sub(lambda escape: r"\ufffd" if escape["half"] else escape[0], text)


def has_comments(content: bytes) -> bool:
    """True if the file has a comment, which writing its values again would lose."""
    return any(not match["string"] for match in _COMMENT.finditer(decode(content)))


def has_merge_conflicts(content: bytes) -> bool:
    """True if a line of the file starts with one of git's conflict markers."""
    return _CONFLICT_MARKER.search(decode(content[:MAX_BYTES])) is not None


def _keep_strings_and_line_breaks(match: re.Match[str]) -> str:
    """Line breaks are kept so that an error names the line that the user sees."""
    return match["string"] or "\n" * match[0].count("\n")
