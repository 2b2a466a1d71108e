"""What the desk needs from a store."""

from abc import ABC, abstractmethod

from shelfmark.catalogue import Book, Loan


class Store(ABC):
    """Holds books and open loans. Subclass it to keep them somewhere else."""

    @abstractmethod
    def book(self, isbn: str) -> Book | None:
        """Return a book, or None if the library does not own it."""

    @abstractmethod
    def save_book(self, book: Book) -> None:
        """Add a book, or replace the one with its ISBN."""

    @abstractmethod
    def loans(self) -> dict[str, Loan]:
        """Return the open loans by ISBN."""

    @abstractmethod
    def open_loan(self, loan: Loan) -> None:
        """Record a new loan."""

    @abstractmethod
    def close_loan(self, isbn: str) -> None:
        """Forget a loan. The library keeps no history of who read what."""
