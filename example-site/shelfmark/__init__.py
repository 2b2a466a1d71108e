"""Keep track of a small library's books and loans."""

from shelfmark.catalogue import Book, LibraryError, Loan
from shelfmark.loans import Desk
from shelfmark.storage import MemoryStore, SqliteStore, Store

__all__ = ["Book", "Desk", "LibraryError", "Loan", "MemoryStore", "SqliteStore", "Store"]
