"""The requests that an issue or an agent's task names."""

import pytest

from mkdocs_repoplan.system.clients.mentions import requests_in

ANY = ("GET", "POST", "PUT", "PATCH", "DELETE")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("post /orders", [(("POST",), "/orders")]),
        ("Open the post /posts/3.", [(ANY, "/posts/3")]),
        ('Logged: DELETE "https://shop.example/orders/7?full=1"', [(("DELETE",), "/orders/7")]),
        ("At localhost:8000/orders/<int:id>/pay<br>", [(ANY, "/orders/<int:id>/pay")]),
        ("<b>and/or</b> in ./src/app or ~/app", []),
    ],
)
def test_requests_are_found_as_people_type_them(text, expected):
    assert requests_in(text) == expected
