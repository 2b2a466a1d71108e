"""Measures and wraps the labels of a diagram, without a font at hand. Sizes are in pixels."""

import re
import unicodedata
from dataclasses import dataclass

_MAX_LINES = 3
_LINE_GAP = 3
# A line may end after a space or a separator, and between the humps of a camelCase name.
_BREAK = re.compile(r"(?<=[ /._:,-])(?=[^\W_])|(?<=[ /.])(?=_)|(?<=[a-z])(?=[A-Z])")


@dataclass(frozen=True, slots=True)
class WrappedText:
    """Lines of text and the room that they take."""

    lines: tuple[str, ...]
    width: int
    leading: int
    """The distance from one line to the next."""

    @property
    def height(self) -> int:
        return self.leading * len(self.lines)


def wrap_text(text: str, font_size: int, max_width: int) -> WrappedText:
    """Wrap text to a width, and end it with "…" where a few lines will not hold it."""

    def width(line: str) -> int:
        return round(font_size * sum(map(_character_width, line.rstrip())))

    lines: list[str] = []
    for word in _BREAK.split(" ".join(text.split())):
        # A word that is too wide for a line may break after any character.
        pieces = [word] if word and width(word) <= max_width else list(word)
        for piece in pieces:
            if lines and width(lines[-1] + piece) <= max_width:
                lines[-1] += piece
            else:
                lines.append(piece)
    if len(lines) > _MAX_LINES:
        lines = lines[:_MAX_LINES]
        lines[-1] = lines[-1].rstrip() + "…"
    return WrappedText(tuple(map(str.strip, lines)), max(map(width, lines), default=0), font_size + _LINE_GAP)


def _character_width(character: str) -> float:
    """Return about how many ems a character takes in Arial and the fonts that share its widths."""
    if unicodedata.combining(character):
        return 0
    if unicodedata.east_asian_width(character) in "WF" or character in "W@…":
        return 1
    if character in "mwM%":
        return 0.85
    if character in " !'(),-./:;I[]fijlrt|":
        return 0.3
    if character.isupper():
        return 0.72
    return 0.56 if character.isascii() else 0.62
