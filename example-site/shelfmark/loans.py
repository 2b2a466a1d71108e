"""The lending rules. Every change to a loan goes through this module."""

from datetime import date, timedelta

from sqlalchemy import select
from sqlalchemy.orm import Session

from shelfmark.errors import LibraryError
from shelfmark.fines import fine_for
from shelfmark.models import Book, Loan, LoanStatus, Member
from shelfmark.settings import settings


def check_may_borrow(member: Member) -> None:
    """Refuse a member who has a late book, or too many books."""
    held = [loan for loan in member.loans if loan.status != LoanStatus.RETURNED]
    if any(loan.status == LoanStatus.OVERDUE for loan in held):
        raise LibraryError("Bring back your overdue book first.")
    if len(held) >= settings.max_loans:
        raise LibraryError(f"You already hold {len(held)} books.")


def lend(session: Session, book: Book, member: Member, today: date) -> Loan:
    """Hand a book to a member, and set the day on which it is due."""
    check_may_borrow(member)
    if any(loan.status != LoanStatus.RETURNED for loan in book.loans):
        raise LibraryError(f"{book.title} is out.")
    # The date is stored, so that a new loan period does not move the dates that members were told.
    due = today + timedelta(days=settings.loan_days)
    loan = Loan(book=book, member=member, due=due, status=LoanStatus.ACTIVE)
    session.add(loan)
    session.commit()
    return loan


def take_back(session: Session, loan: Loan, today: date) -> None:
    """End a loan, and work out its fine."""
    if loan.status == LoanStatus.RETURNED:
        raise LibraryError("This book is already back.")
    loan.fine = fine_for(loan, today)
    loan.status = LoanStatus.RETURNED
    session.commit()


def mark_overdue(session: Session, today: date) -> list[Loan]:
    """Mark the active loans whose due date has passed, and return them."""
    late = []
    for loan in session.scalars(select(Loan).where(Loan.status == LoanStatus.ACTIVE)):
        if loan.due < today:
            loan.status = LoanStatus.OVERDUE
            late.append(loan)
    session.commit()
    return late
