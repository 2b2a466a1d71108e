"""The HTTP API."""

from datetime import date
from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException
from sqlalchemy import select
from sqlalchemy.orm import Session

from shelfmark import catalogue, loans
from shelfmark.auth import current_member, require_librarian
from shelfmark.database import get_session
from shelfmark.models import Book, Loan, Member
from shelfmark.schemas import BookRequest, BookResponse, LoanResponse
from shelfmark.tasks import send_reminder

router = APIRouter(prefix="/api")

Database = Annotated[Session, Depends(get_session)]
CurrentMember = Annotated[Member, Depends(current_member)]


@router.get("/books", response_model=list[BookResponse])
def list_books(session: Database):
    """List the library's books by title. Anyone may look."""
    return session.scalars(select(Book).order_by(Book.title)).all()


@router.post("/books", response_model=BookResponse, dependencies=[Depends(require_librarian)])
def create_book(body: BookRequest, session: Database):
    """Add a book by its ISBN."""
    isbn = catalogue.parse_isbn(body.isbn)
    return catalogue.add_book(session, isbn)


@router.get("/loans", response_model=list[LoanResponse])
def list_loans(member: CurrentMember, session: Database):
    """List the caller's own loans, past and present."""
    return session.scalars(select(Loan).where(Loan.member == member).order_by(Loan.due)).all()


@router.post("/loans", response_model=LoanResponse)
def borrow_book(body: BookRequest, member: CurrentMember, session: Database):
    """Borrow a book."""
    book = session.get(Book, catalogue.parse_isbn(body.isbn))
    if book is None:
        raise HTTPException(404, "The library does not own this book.")
    loan = loans.lend(session, book, member, date.today())
    # The worker sends it, so that a slow mail server does not keep the member waiting.
    send_reminder(loan.id)
    return loan


@router.post(
    "/loans/{loan_id}/return", response_model=LoanResponse, dependencies=[Depends(require_librarian)]
)
def return_book(loan_id: int, session: Database):
    """Take a book back. The answer has the fine to collect."""
    loan = session.get(Loan, loan_id)
    if loan is None:
        raise HTTPException(404, "There is no such loan.")
    loans.take_back(session, loan, date.today())
    return loan
