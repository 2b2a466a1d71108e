"""Hashes code by its tokens, and finds a passage by that hash after its comments or layout have changed.

A hash has three parts, of which the first two, the marks, only speed up the search:

    4 digits   a checksum of the longest identifier: a file without such a word is not even parsed
    4 digits   a checksum of the first token: a place that starts otherwise is not hashed
    12 digits  the SHA-256 of all the tokens, with their relative depths
"""

import hashlib
import re
import zlib
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import lru_cache

import msgspec

from mkdocs_repoplan.languages.language import Language, language_named
from mkdocs_repoplan.languages.tokens import (
    Token,
    tokens_by_line,
    with_relative_depths,
    words_outside_grammar,
)
from mkdocs_repoplan.repo.secrets import mask_formats
from mkdocs_repoplan.repo.text import decode, with_line_feeds

_WORD = re.compile(r"\w+")
_MARK_LENGTH = 4
_OPENING_BRACKETS = ("(", "[")
_CLOSING_BRACKETS = (")", "]")


class TokenizedFile:
    """The tokens of one file, each with its line."""

    def __init__(self, text: str, language: Language) -> None:
        from mkdocs_repoplan.languages.parser import parse

        code, language = language.extract(text) if language.extract else (text, language)
        self._text_lines = code.split("\n")
        self._outside_grammar = words_outside_grammar(text, self._text_lines)
        self._tokens: list[Token] = []
        self._lines: list[int] = []
        by_line = tokens_by_line(parse(code.encode(errors="replace"), language))
        for line in sorted(by_line):
            self._tokens += by_line[line]
            self._lines += [line] * len(by_line[line])

    def hash_file(self) -> str:
        """Return the hash of the whole file, or an empty one if it holds no code."""
        return _hash(self._tokens + [Token(word, 0) for word in self._outside_grammar])

    def hash_lines(self, start: int, end: int) -> str:
        """Return the hash of the tokens on these lines, or an empty one if they hold no code."""
        return _hash(self._tokens[bisect_left(self._lines, start) : bisect_right(self._lines, end)])

    def count(self, start: int, end: int) -> int:
        """Return the number of tokens on these lines."""
        return bisect_right(self._lines, end) - bisect_left(self._lines, start)

    def find(self, token_hash: str, length: int) -> tuple[int, int] | None:
        """Return the first and the last line of the passage that has this hash and this many tokens."""
        first_mark = token_hash[_MARK_LENGTH : 2 * _MARK_LENGTH]
        for first in range(len(self._tokens) - max(length, 1) + 1):
            stop = first + length
            if _mark(self._tokens[first].text) != first_mark:
                continue
            if (
                self._may_start(first)
                and self._may_stop(stop)
                and _hash(self._tokens[first:stop]) == token_hash
            ):
                return self._lines_with_comments(first, stop)
        return None

    # A passage is whole lines, so more tokens on its first or last line are a change. The exception is
    # a passage that was cut between brackets, whose lines a formatter has joined since.

    def _may_start(self, index: int) -> bool:
        """Say whether a passage can start at this token."""
        if index == 0 or self._lines[index - 1] < self._lines[index]:
            return True
        before, first = self._tokens[index - 1].text, self._tokens[index].text
        return before in _OPENING_BRACKETS or first in _CLOSING_BRACKETS

    def _may_stop(self, index: int) -> bool:
        """Say whether a passage can end just before this token."""
        if index == len(self._tokens) or self._lines[index - 1] < self._lines[index]:
            return True
        last, after = self._tokens[index - 1].text, self._tokens[index].text
        return last in (*_OPENING_BRACKETS, ",") or after in _CLOSING_BRACKETS

    def _lines_with_comments(self, first: int, stop: int) -> tuple[int, int]:
        """Return the lines of some tokens with the comments around them, which prose may have quoted."""
        start = self._lines[first - 1] + 1 if first else 1
        end = self._lines[stop] - 1 if stop < len(self._lines) else len(self._text_lines)
        start, end = min(start, self._lines[first]), max(end, self._lines[stop - 1])
        while not self._text_lines[start - 1].strip():
            start += 1
        while not self._text_lines[end - 1].strip():
            end -= 1
        return start, end


def text_to_hash(content: bytes) -> str:
    """Return a file's text for a stored hash, never for show: only known formats of secrets are masked.

    A hash thus depends neither on the file's path nor on the finer rules for secrets, which may change.
    """
    return mask_formats(with_line_feeds(decode(content)))


@lru_cache(maxsize=64)
def tokenized(content: bytes, language_name: str) -> TokenizedFile | None:
    """Parse a file, or return None if we have no grammar for its language."""
    language = language_named(language_name)
    return TokenizedFile(text_to_hash(content), language) if language else None


def may_hold(content: bytes, token_hash: str) -> bool:
    """False if a file surely has no code with this hash. It costs far less than parsing the file."""
    return token_hash[:_MARK_LENGTH] in _word_marks(content) if token_hash else False


@lru_cache(maxsize=1024)
def _word_marks(content: bytes) -> frozenset[str]:
    """Return the mark of every word in a file."""
    return frozenset(map(_mark, set(_WORD.findall(text_to_hash(content)))))


def _hash(tokens: Sequence[Token]) -> str:
    """Return the two marks and the digest of these tokens, or nothing if none of them is a word."""
    words = [token.text for token in tokens if token.text.isidentifier()]
    if not words:
        return ""
    digest = hashlib.sha256(msgspec.json.encode(with_relative_depths(tokens))).hexdigest()
    return _mark(max(words, key=len)) + _mark(tokens[0].text) + digest[:12]


def _mark(text: str) -> str:
    """Return a checksum of four hexadecimal digits."""
    return f"{zlib.crc32(text.encode()) & 0xFFFF:04x}"
