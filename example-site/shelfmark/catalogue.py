"""Books, loans and the numbers that identify them."""

from dataclasses import dataclass
from datetime import date


class LibraryError(Exception):
    """A request that the library's rules do not allow."""


@dataclass(frozen=True)
class Book:
    """A title on the shelf. The library owns one copy of each."""

    isbn: str
    title: str


@dataclass(frozen=True)
class Loan:
    """A book in a member's hands."""

    isbn: str
    member: str
    due: date


def parse_isbn(text: str) -> str:
    """Return the 13 digits of an ISBN. The check digit catches most typing mistakes."""
    digits = text.replace("-", "").replace(" ", "")
    if len(digits) != 13 or not digits.isdecimal():
        raise LibraryError(f"{text} does not have 13 digits.")
    if sum(int(digit) * (3 if place % 2 else 1) for place, digit in enumerate(digits)) % 10:
        raise LibraryError(f"{text} has a wrong digit.")
    return digits
