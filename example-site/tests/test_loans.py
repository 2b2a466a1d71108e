from datetime import date, timedelta

import pytest

from shelfmark.errors import LibraryError
from shelfmark.fines import fine_for
from shelfmark.loans import check_may_borrow, lend, mark_overdue
from shelfmark.models import Loan, LoanStatus

TODAY = date(2026, 3, 2)


def test_a_book_is_due_after_three_weeks(session, book, member):
    assert lend(session, book, member, TODAY).due == date(2026, 3, 23)


def test_a_book_that_is_out_cannot_be_borrowed(session, book, member, client):
    lend(session, book, member, TODAY)
    assert client.post("/api/loans", json={"isbn": book.isbn}).json() == {"detail": f"{book.title} is out."}


def test_a_member_holds_at_most_three_books(member):
    member.loans = [Loan(status=LoanStatus.ACTIVE) for _ in range(3)]
    with pytest.raises(LibraryError, match="already hold 3"):
        check_may_borrow(member)


def test_an_overdue_book_stops_further_borrowing(session, book, member):
    loan = lend(session, book, member, TODAY)
    mark_overdue(session, loan.due + timedelta(days=1))
    with pytest.raises(LibraryError, match="overdue"):
        check_may_borrow(member)


def test_a_returned_book_can_be_borrowed_again(book, client, librarian):
    loan = client.post("/api/loans", json={"isbn": book.isbn}).json()
    assert librarian.post(f"/api/loans/{loan['id']}/return").json()["status"] == "returned"
    assert client.post("/api/loans", json={"isbn": book.isbn}).json()["status"] == "active"


@pytest.mark.parametrize(("days_late", "cents"), [(2, 0), (3, 20), (365, 500)])
def test_a_fine_starts_after_two_days_and_is_capped(days_late, cents):
    assert fine_for(Loan(due=TODAY), TODAY + timedelta(days=days_late)) == cents
