"""The tables of the database."""

import enum
from datetime import date

from sqlalchemy import ForeignKey, Index, String, text
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, relationship


class Base(DeclarativeBase):
    pass


class Member(Base):
    """Someone who may borrow books. A librarian may also add books and take them back."""

    __tablename__ = "members"

    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str] = mapped_column(unique=True)
    is_librarian: Mapped[bool] = mapped_column(default=False)
    # How reminders reach this member: a key of CHANNELS.
    channel: Mapped[str] = mapped_column(default="email")
    # A mail address, chat handle or phone number, as the channel needs.
    address: Mapped[str]

    loans: Mapped[list["Loan"]] = relationship(back_populates="member")


class Book(Base):
    """A title on the shelf. The library owns one copy of each."""

    __tablename__ = "books"

    isbn: Mapped[str] = mapped_column(String(13), primary_key=True)
    title: Mapped[str]

    loans: Mapped[list["Loan"]] = relationship(back_populates="book")


class LoanStatus(enum.Enum):
    """Where a loan stands."""

    ACTIVE = "active"  # The member has the book, and it is not yet due.
    OVERDUE = "overdue"  # The due date has passed. The member may borrow nothing else.
    RETURNED = "returned"  # The book is back on the shelf, and the fine is final.


class Loan(Base):
    """One borrowing of a book by a member. It is kept after the return, as the record of its fine."""

    __tablename__ = "loans"
    # Of two requests that borrow a book at the same moment, only one can succeed.
    __table_args__ = (Index("one_open_loan", "isbn", unique=True, sqlite_where=text("status != 'RETURNED'")),)

    id: Mapped[int] = mapped_column(primary_key=True)
    isbn: Mapped[str] = mapped_column(ForeignKey("books.isbn"))
    member_id: Mapped[int] = mapped_column(ForeignKey("members.id"))
    status: Mapped[LoanStatus]
    due: Mapped[date]
    # In cents. It is worked out when the book comes back.
    fine: Mapped[int] = mapped_column(default=0)

    book: Mapped[Book] = relationship(back_populates="loans")
    member: Mapped[Member] = relationship(back_populates="loans")
