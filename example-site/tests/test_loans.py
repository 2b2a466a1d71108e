"""The lending rules."""

from datetime import date, timedelta

import pytest

from shelfmark import Book, Desk, LibraryError, MemoryStore

ISBN = "9780141439518"
TODAY = date(2026, 3, 2)


@pytest.fixture
def desk():
    desk = Desk(MemoryStore())
    desk.add(Book(ISBN, "Pride and Prejudice"))
    return desk


def test_a_book_is_lent_to_one_member_at_a_time(desk):
    desk.lend(ISBN, "desk-12", TODAY)
    with pytest.raises(LibraryError, match="out until 2026-03-23"):
        desk.lend(ISBN, "desk-7", TODAY)


@pytest.mark.parametrize(("days_late", "fine"), [(-1, 0), (2, 0), (3, 20), (400, 500)])
def test_fines_start_after_the_grace_and_are_capped(desk, days_late, fine):
    loan = desk.lend(ISBN, "desk-12", TODAY)
    assert desk.take_back(ISBN, loan.due + timedelta(days_late)) == fine
