"""The books that the library owns, and the numbers that identify them."""

import httpx
from sqlalchemy.orm import Session

from shelfmark.errors import LibraryError
from shelfmark.models import Book


def parse_isbn(text: str) -> str:
    """Return the 13 digits of an ISBN. The check digit catches most typing mistakes."""
    digits = text.replace("-", "").replace(" ", "")
    if len(digits) != 13 or not digits.isdecimal():
        raise LibraryError(f"{text} does not have 13 digits.")
    if sum(int(digit) * (3 if place % 2 else 1) for place, digit in enumerate(digits)) % 10:
        raise LibraryError(f"{text} has a wrong digit.")
    return digits


def fetch_title(isbn: str) -> str:
    """Ask the book registry for a title, so that nobody has to type it."""
    response = httpx.get(f"https://registry.books.example/isbn/{isbn}", timeout=5)
    if response.status_code == 404:
        raise LibraryError(f"The registry does not know {isbn}.")
    response.raise_for_status()
    return response.json()["title"]


def add_book(session: Session, isbn: str) -> Book:
    """Put a book on the shelf."""
    if session.get(Book, isbn) is not None:
        raise LibraryError(f"The library already owns {isbn}.")
    book = Book(isbn=isbn, title=fetch_title(isbn))
    session.add(book)
    session.commit()
    return book
