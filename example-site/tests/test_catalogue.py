import pytest

from shelfmark.catalogue import parse_isbn
from shelfmark.errors import LibraryError


def test_an_isbn_may_be_typed_with_hyphens():
    assert parse_isbn("978-0-14-143951-8") == "9780141439518"


def test_an_isbn_with_a_wrong_digit_is_refused():
    with pytest.raises(LibraryError, match="wrong digit"):
        parse_isbn("9780141439519")


def test_a_new_book_gets_its_title_from_the_registry(librarian, network):
    network.get.return_value.json.return_value = {"title": "Pride and Prejudice"}
    librarian.post("/api/books", json={"isbn": "9780141439518"})
    assert librarian.get("/api/books").json() == [{"isbn": "9780141439518", "title": "Pride and Prejudice"}]


def test_only_a_librarian_may_add_a_book(client):
    assert client.post("/api/books", json={"isbn": "9780141439518"}).status_code == 403
