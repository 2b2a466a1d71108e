"""The bodies of requests and responses."""

from datetime import date

from pydantic import BaseModel

from shelfmark.models import LoanStatus


class BookRequest(BaseModel):
    isbn: str


class BookResponse(BaseModel):
    isbn: str
    title: str


class LoanResponse(BaseModel):
    id: int
    book: BookResponse
    status: LoanStatus
    due: date
    fine: int
