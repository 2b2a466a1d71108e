"""Each test gets an empty library. Jobs run at once, and nothing reaches the network."""

import os
import smtplib
from unittest.mock import MagicMock

# The settings are read on import.
os.environ["SHELFMARK_SECRET_KEY"] = "only-for-tests"
os.environ["SHELFMARK_QUEUE_FILE"] = ":memory:"

import httpx
import pytest
from fastapi.testclient import TestClient
from sqlalchemy import create_engine

from shelfmark.app import app
from shelfmark.auth import token_for
from shelfmark.database import SessionLocal
from shelfmark.models import Base, Book, Member
from shelfmark.tasks import huey

huey.immediate = True


@pytest.fixture(autouse=True)
def network(monkeypatch):
    """Stand in for the book registry, the chat, the SMS gateway and the mail server."""
    network = MagicMock()
    monkeypatch.setattr(httpx, "get", network.get)
    monkeypatch.setattr(httpx, "post", network.post)
    monkeypatch.setattr(smtplib, "SMTP", network.smtp)
    return network


@pytest.fixture(autouse=True)
def session(tmp_path):
    engine = create_engine(f"sqlite:///{tmp_path}/library.db")
    Base.metadata.create_all(engine)
    SessionLocal.configure(bind=engine)
    with SessionLocal() as session:
        yield session
    engine.dispose()


@pytest.fixture
def book(session):
    book = Book(isbn="9780141439518", title="Pride and Prejudice")
    session.add(book)
    session.commit()
    return book


@pytest.fixture
def member(session):
    member = Member(name="desk-12", channel="chat", address="@desk-12")
    session.add(member)
    session.commit()
    return member


@pytest.fixture
def client(member):
    return TestClient(app, headers={"Authorization": f"Bearer {token_for(member.name)}"})


@pytest.fixture
def librarian(session):
    session.add(Member(name="front-desk", address="front-desk@office.example", is_librarian=True))
    session.commit()
    return TestClient(app, headers={"Authorization": f"Bearer {token_for('front-desk')}"})
