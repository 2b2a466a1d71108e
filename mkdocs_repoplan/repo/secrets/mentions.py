"""Finds the names in a text that suggest a secret, and reads what stands next to them."""

import re
from collections.abc import Iterator

from msgspec import Struct

from mkdocs_repoplan.repo.secrets.names import STEMS, Suspicion, suspicion_of
from mkdocs_repoplan.repo.secrets.patterns import RarePattern
from mkdocs_repoplan.repo.secrets.syntax import SourceText, Span, StringOrComment, Syntax

_LONGEST_NAME = 80
_LONGEST_VALUE = 20_000

_NAME_ENDS = [RarePattern(stem, rf"(?:[\w.-]{{0,{_LONGEST_NAME}}}\w)?") for stem in STEMS]
_NAME_CHARACTERS = re.compile(r"[\w.-]*")
# What may surround a name in a string of its own: "Db:Password", "-p, --password <text>".
_QUOTED_NAME_OPENING = re.compile(r"(?:-\w, |[\w:]+:)?")
QUOTED_NAME_CLOSING = re.compile(r"""(?:[ ][<\[][\w.-]+[>\]])?\\?["'`]""")

# The quotes of a string are escaped if it stands inside another.
_STRING = re.compile(
    r"""(?:[bBrRuUfFLN@]{1,2}|r\#)?(?P<quote>\"\"\"|'''|\\?["'`])
        (?P<value>(?:(?!(?P=quote))(?:[^\\]|\\.))*+)(?P=quote)""",
    re.VERBOSE,
)
MULTILINE_QUOTES = ('"""', "'''", "`")


class Mention(Struct, frozen=True):
    """A suspect name in a text."""

    source: SourceText
    name: str
    start: int
    end: int
    suspicion: Suspicion
    before: str
    """What precedes the name on its line."""
    passage: StringOrComment | None
    """The string or comment that holds the name and more. None where the name is a string of its own."""
    limit: int
    """Where a value must end. In `"password=" + x + "&"`, what stands between the quotes is no value."""

    @property
    def is_in_config(self) -> bool:
        return self.source.syntax is Syntax.CONFIG

    @property
    def is_in_code(self) -> bool:
        """True where a word with no quotes is a variable."""
        return self.source.syntax is Syntax.CODE and not self.passage

    def above(self, reach: int) -> str:
        """Return so many characters from before the name, across lines."""
        return self.source.text[max(0, self.start - reach) : self.start]

    def is_followed_by(self, text: str) -> bool:
        return self.source.text.startswith(text, self.end)

    def match(self, pattern: re.Pattern[str], offset: int | None = None) -> re.Match[str] | None:
        """Match a pattern just after the name, or at an offset."""
        return pattern.match(self.source.text, self.end if offset is None else offset, self.limit)

    def string_at(self, offset: int) -> re.Match[str] | None:
        """Match a string literal, whose inside is the group `value`."""
        found = self.match(_STRING, offset)
        # Backticks are a command in a shell, and a code span in prose.
        if not found or (found["quote"] == "`" and not self.is_in_code):
            return None
        return found if "\n" not in found["value"] or found["quote"] in MULTILINE_QUOTES else None

    def string_after(self, pattern: re.Pattern[str], offset: int | None = None) -> Iterator[Span]:
        """Yield the inside of the string literal that follows a pattern, if both are there."""
        if (lead := self.match(pattern, offset)) and (found := self.string_at(lead.end())):
            yield found.span("value")


def find_mentions(source: SourceText) -> Iterator[Mention]:
    """Yield the suspect names. Only the words around a stem are looked at, which is far faster than all."""
    text = source.text
    ends: set[int] = set()
    for pattern in _NAME_ENDS:
        ends.update(map(re.Match.end, pattern.finditer(source.lowered, source.vocabulary)))
    for end in ends:
        # A pattern cannot match backwards, so the name's start is found in the reversed text.
        backwards = _NAME_CHARACTERS.match(text[max(0, end - _LONGEST_NAME) : end][::-1])
        start = end - (backwards.end() if backwards else 0)
        if text.endswith("\\", 0, start):  # The `n` of an escaped line break is no part of the name.
            start += 1
        name = text[start:end]
        if suspicion := suspicion_of(name):
            passage = source.passage_at(start)
            if passage and _is_only_a_name(text, passage, start, end):
                passage = None
            limit = min(passage.end if passage else len(text), end + _LONGEST_VALUE)
            yield Mention(source, name, start, end, suspicion, source.line_before(start), passage, limit)


def _is_only_a_name(text: str, passage: StringOrComment, start: int, end: int) -> bool:
    """True if a string holds nothing but the name, as a key or an option's declaration does."""
    closing = QUOTED_NAME_CLOSING.match(text, end)
    if not passage.quote or not closing or closing.end() != passage.end + 1:
        return False
    return bool(_QUOTED_NAME_OPENING.fullmatch(text, passage.start, start))
