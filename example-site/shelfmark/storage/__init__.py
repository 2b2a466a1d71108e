"""Where the records are kept. A store knows no lending rule."""

from shelfmark.storage.base import Store
from shelfmark.storage.memory import MemoryStore
from shelfmark.storage.sqlite import SqliteStore

__all__ = ["MemoryStore", "SqliteStore", "Store"]
