"""The store that the command uses."""

import sqlite3
from datetime import date

from shelfmark.catalogue import Book, Loan
from shelfmark.storage.base import Store


class SqliteStore(Store):
    """Keeps the records in one file, and saves each change at once."""

    def __init__(self, path: str) -> None:
        self._db = sqlite3.connect(path, isolation_level=None)
        self._db.execute("CREATE TABLE IF NOT EXISTS books (isbn TEXT PRIMARY KEY, title TEXT)")
        self._db.execute("CREATE TABLE IF NOT EXISTS loans (isbn TEXT PRIMARY KEY, member TEXT, due TEXT)")

    def book(self, isbn: str) -> Book | None:
        row = self._db.execute("SELECT isbn, title FROM books WHERE isbn = ?", [isbn]).fetchone()
        return Book(*row) if row else None

    def save_book(self, book: Book) -> None:
        self._db.execute("REPLACE INTO books VALUES (?, ?)", [book.isbn, book.title])

    def loans(self) -> dict[str, Loan]:
        rows = self._db.execute("SELECT isbn, member, due FROM loans")
        return {isbn: Loan(isbn, member, date.fromisoformat(due)) for isbn, member, due in rows}

    def open_loan(self, loan: Loan) -> None:
        self._db.execute("INSERT INTO loans VALUES (?, ?, ?)", [loan.isbn, loan.member, str(loan.due)])

    def close_loan(self, isbn: str) -> None:
        self._db.execute("DELETE FROM loans WHERE isbn = ?", [isbn])

    def close(self) -> None:
        """Release the file."""
        self._db.close()
