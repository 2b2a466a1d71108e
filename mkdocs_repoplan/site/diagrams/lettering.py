"""Measures and wraps labels, without a font at hand. Sizes are those of diagram.css, in pixels."""

import re
import unicodedata
from dataclasses import dataclass

_LINES = 3
# A line may end after a space or a separator, and between the humps of a camelCase name.
_BREAK = re.compile(r"(?<=[ /._:,-])(?=[^\W_])|(?<=[ /.])(?=_)|(?<=[a-z])(?=[A-Z])")


@dataclass(frozen=True, slots=True)
class Lettering:
    """Lines of text and the room that they take."""

    lines: tuple[str, ...]
    width: int
    leading: int

    @property
    def height(self) -> int:
        return self.leading * len(self.lines)


def letter(text: str, size: int, limit: int) -> Lettering:
    """Wrap text to a width, and cut it short where a few lines will not hold it."""

    def width(line: str) -> int:
        return round(size * sum(map(_advance, line.rstrip())))

    lines: list[str] = []
    for word in _BREAK.split(" ".join(text.split())):
        for piece in [word] if word and width(word) <= limit else word:
            if lines and width(lines[-1] + piece) <= limit:
                lines[-1] += piece
            else:
                lines.append(piece)
    if len(lines) > _LINES:
        lines[_LINES - 1 :] = [lines[_LINES - 1].rstrip() + "…"]
    return Lettering(tuple(map(str.strip, lines)), max(map(width, lines), default=0), size + 3)


def _advance(character: str) -> float:
    """Return about how many ems a character takes in Arial and the fonts that share its widths."""
    if unicodedata.combining(character):
        return 0
    if unicodedata.east_asian_width(character) in "WF" or character in "W@…":
        return 1
    if character in "mwM%":
        return 0.85
    if character in " !'(),-./:;I[]fijlrt|":
        return 0.3
    return 0.72 if character.isupper() else 0.56 if character.isascii() else 0.62
