import json
import runpy
from pathlib import Path

import msgspec
import pytest

BENCHMARKS = Path(__file__).parents[2] / "benchmarks"
scorer = runpy.run_path(BENCHMARKS / "system.py")
key_parts = runpy.run_path(BENCHMARKS / "keys" / "key_parts.py")


@pytest.fixture
def report(capsys):
    def lines(key, **found):
        system = {"entry_points": [], "entities": [], "settings": []} | found
        scorer["report"](system, msgspec.convert(key, scorer["SystemKey"]))
        return capsys.readouterr().out.splitlines()

    return lines


def faults(lines):
    return [line for line in lines if not line.startswith("==")]


def figures(lines, heading):
    (line,) = (line for line in lines if line.startswith(f"== {heading}: "))
    scores = json.loads(line.partition(": ")[2])
    return scores["precision"], scores["recall"]


def route(label, writes=()):
    method, path = label.split()
    return {"kind": "route", "method": method, "name": path, "writes": writes}


def true_route(label, standing="declared"):
    method, path = label.split()
    return {"method": method, "path": path, "standing": standing}


def entity(name, table=None, **relations):
    links = [{"target": target, "cardinality": cardinality} for target, cardinality in relations.items()]
    return {"name": name, "table": table, "relations": links}


def test_routes_may_differ_only_in_parameter_names_and_a_trailing_slash(report):
    key = {"routes": [true_route(label) for label in ("GET /a/{id}/", "GET /b", "GET /c/{id}", "ANY /d")]}
    lines = report(key, entry_points=[route(r) for r in ("GET /a/{pk}", "ANY /b", "GET /c/:id", "GET /d")])
    assert faults(lines) == [
        "routes: missed: ANY /d",
        "routes: missed: GET /b",
        "routes: missed: GET /c/{}",
        "routes: extra: ANY /b",
        "routes: extra: GET /c/:id",
        "routes: extra: GET /d",
    ]
    assert figures(lines, "routes declared") == (0.25, 0.25)


def test_a_librarys_routes_count_only_for_all_and_optional_ones_never(report):
    standings = {"/own": "declared", "/admin": "library", "/login": "library", "/static": "optional"}
    key = {"routes": [true_route(f"GET {path}", standing) for path, standing in standings.items()]}
    lines = report(key, entry_points=[route(f"GET {path}") for path in ("/own", "/admin", "/static", "/no")])
    assert figures(lines, "routes declared") == (0.5, 1)
    assert figures(lines, "routes all") == (0.667, 0.667)


def test_an_entity_matches_once_and_a_relation_from_either_end(report):
    key = {
        "entities": [{"name": "Order", "table": "orders"}, {"name": "User", "table": "users"}],
        "relations": [
            {"source": "Order", "target": "User", "cardinality": "many-to-one"},
            {"source": "User", "target": "User", "cardinality": "many-to-many"},
        ],
    }
    user = entity("shop.User", "users", Order="one-to-many", User="one-to-one")
    assert faults(report(key, entities=[entity("orders", "orders"), entity("Order"), user])) == [
        "entities: extra: orders",
        "relations: missed: User many-to-many User",
        "relations: extra: User one-to-one User",
    ]


def test_a_default_is_wrong_if_its_value_differs_and_not_judged_if_computed(report):
    true = {"DEBUG": [False], "PORT": [80], "HOST": ["db"], "MODE": [None], "USER": ["app"], "HOME": []}
    stated = {"DEBUG": "False", "PORT": "'80'", "HOST": "DB", "MODE": "fast", "USER": None, "HOME": "home()"}
    key = {"settings": [{"name": name, "defaults": defaults} for name, defaults in true.items()]}
    assert faults(report(key, settings=[{"name": name, "default": d} for name, d in stated.items()])) == [
        "defaults: wrong: HOST = 'DB', not 'db'",
        "defaults: wrong: MODE = 'fast', not None",
        "defaults: unstated: USER = None, not 'app'",
    ]


def test_writes_have_recall_only_and_a_request_counts_for_the_route_that_takes_any_method(report):
    tables = {"Order": "declared", "Item": "declared", "Session": "library"}
    key = {
        "routes": [true_route("ANY /buy")],
        "entities": [{"name": name, "table": name.lower(), "standing": s} for name, s in tables.items()],
        "writes": [{"method": "POST", "path": "/buy", "table": name.lower()} for name in tables],
    }
    found = [entity("Order"), entity("Item")]
    lines = report(key, entry_points=[route("ANY /buy", ["Order", "Unseen"])], entities=found)
    assert faults(lines) == ["writes: missed: ANY /buy writes Item"]
    assert figures(lines, "writes declared") == (None, 0.5)


@pytest.mark.parametrize(
    ("pattern", "path"),
    [
        ("shops/<int:shop>/^orders/(?P<pk>[^/.]+)/$", "/shops/{shop}/orders/{pk}/"),
        (r"^feed\.(?P<format>(rss|atom))/?$", "/feed.{format}/"),
    ],
)
def test_djangos_patterns_become_plain_paths(pattern, path):
    assert key_parts["django_path"](pattern) == path
