"""The connection to the database."""

from collections.abc import Iterator

from sqlalchemy import create_engine
from sqlalchemy.orm import Session, sessionmaker

from shelfmark.settings import settings

engine = create_engine(settings.database_url)
SessionLocal = sessionmaker(engine)


def get_session() -> Iterator[Session]:
    """Open a session for one request. What the request does not commit is rolled back."""
    with SessionLocal() as session:
        yield session
