"""The lending rules. Every change to the library goes through the desk."""

from datetime import date, timedelta

from shelfmark.catalogue import Book, LibraryError, Loan
from shelfmark.fines import fine_for
from shelfmark.storage import Store

LOAN_PERIOD = timedelta(weeks=3)
MOST_LOANS = 3


class Desk:
    """Lends books and takes them back, whichever store holds the records."""

    def __init__(self, store: Store) -> None:
        self.store = store

    def add(self, book: Book) -> None:
        """Put a book on the shelf, or correct its title."""
        self.store.save_book(book)

    def lend(self, isbn: str, member: str, today: date) -> Loan:
        """Hand a book to a member.

        Raises:
            LibraryError: If the book is unknown or out, or the member holds too many.
        """
        loans = self.store.loans()
        if self.store.book(isbn) is None:
            raise LibraryError(f"The library does not own {isbn}.")
        if isbn in loans:
            raise LibraryError(f"{isbn} is out until {loans[isbn].due}.")
        if sum(loan.member == member for loan in loans.values()) >= MOST_LOANS:
            raise LibraryError(f"{member} already holds {MOST_LOANS} books.")
        loan = Loan(isbn, member, today + LOAN_PERIOD)
        self.store.open_loan(loan)
        return loan

    def take_back(self, isbn: str, today: date) -> int:
        """End a loan, and return its fine in cents."""
        loan = self.store.loans().get(isbn)
        if loan is None:
            raise LibraryError(f"{isbn} is not out.")
        self.store.close_loan(isbn)
        return fine_for(loan, today)
