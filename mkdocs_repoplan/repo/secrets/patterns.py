"""Rules most patterns out at a glance, before they pass over a whole text.

There are dozens of patterns, and few files hold the fixed text with which any of them opens. Source code
repeats its words, so its distinct words are about a tenth as long as the text, and are searched first.
"""

import re
import string
from collections.abc import Iterable
from functools import cached_property

_WORD_BYTES = (string.ascii_letters + string.digits + "_").encode()
_AS_WORDS = bytes(byte if byte in _WORD_BYTES else ord(" ") for byte in range(256)).lower()
"""A translation table that puts words in lower case, and a space for everything else."""


def _words(text: str) -> list[bytes]:
    return text.encode("ascii", "replace").translate(_AS_WORDS).split()


def vocabulary_of(text: str) -> str:
    """Return a text's distinct words, in lower case and in no order."""
    return b" ".join(set(_words(text))).decode()


class RarePattern:
    """A regular expression that opens with the fixed text `start`. It is compiled when first needed."""

    def __init__(self, start: str, rest: str) -> None:
        self._pattern = re.escape(start) + rest
        self._clue = max(_words(start), key=len, default=b"").decode()

    def finditer(self, text: str, vocabulary: str) -> Iterable[re.Match[str]]:
        """Return the matches in a text, given its `vocabulary_of`."""
        return self._compiled.finditer(text) if self._clue in vocabulary else ()

    @cached_property
    def _compiled(self) -> re.Pattern[str]:
        return re.compile(self._pattern)
