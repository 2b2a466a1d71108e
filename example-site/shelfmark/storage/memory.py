"""A store for tests and experiments."""

from shelfmark.catalogue import Book, Loan
from shelfmark.storage.base import Store


class MemoryStore(Store):
    """Keeps the records until the program ends."""

    def __init__(self) -> None:
        self._books: dict[str, Book] = {}
        self._loans: dict[str, Loan] = {}

    def book(self, isbn: str) -> Book | None:
        return self._books.get(isbn)

    def save_book(self, book: Book) -> None:
        self._books[book.isbn] = book

    def loans(self) -> dict[str, Loan]:
        return dict(self._loans)

    def open_loan(self, loan: Loan) -> None:
        self._loans[loan.isbn] = loan

    def close_loan(self, isbn: str) -> None:
        del self._loans[isbn]
