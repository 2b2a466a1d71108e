import pytest

from mkdocs_repoplan.graph import queries
from mkdocs_repoplan.graph.build import build_graph
from mkdocs_repoplan.graph.model import Relation
from mkdocs_repoplan.repo.inventory import take_inventory

SHOP = {
    "shop.py": """
        class Store:
            def __init__(self):
                connect()
            def save(self): ...
        class Disk(Store):
            def save(self):
                write()
        class Zip(Disk):
            def __init__(self): ...
        class Logged(Store):
            def save(self):
                super().save()
        def connect(): ...
        def write(): ...
        def checkout(store: Store):
            store.save()
            checkout(store)
        def open_disk():
            return Disk()
        def open_zip():
            return Zip()
    """,
    "tests/test_shop.py": """
        import unittest
        from shop import Logged, checkout, open_disk, write
        def buy():
            checkout(None)
        def test_checkout():
            buy()
        def test_write():
            write()
        def test_logged(store: Logged):
            store.save()
        class DiskTests(unittest.TestCase):
            def setUp(self):
                open_disk()
            def test_nothing(self): ...
    """,
}


@pytest.fixture
def shop(graph_of):
    return graph_of(SHOP).graph


def names(ids):
    return [id.rpartition("::")[2] for id in ids]


def reaching(graph, tmp_path, tail):
    routes = queries.tests_reaching(graph, take_inventory(tmp_path / "repo"), graph.find(tail).id)
    return names(route.id for route in routes)


def test_an_override_is_called_by_the_callers_of_its_base_but_not_through_super(shop):
    assert names(edge.source for edge in queries.callers(shop, "shop.py::Disk.save")) == ["checkout"]


def test_a_constructor_is_called_where_a_class_that_inherits_it_is_made(shop):
    assert names(edge.source for edge in queries.callers(shop, "shop.py::Store.__init__")) == ["open_disk"]


def test_the_search_for_tests_can_be_kept_near(shop, tmp_path):
    inventory = take_inventory(tmp_path / "repo")
    routes = queries.tests_reaching(shop, inventory, "shop.py::write", max_steps=1)
    assert names(route.id for route in routes) == ["test_write"]


def test_a_class_calls_what_its_members_call(shop):
    assert names(edge.target for edge in queries.callees(shop, "shop.py::Disk")) == ["write"]


def test_the_hierarchy_is_listed_nearest_first(shop):
    assert names(route.id for route in queries.ancestors(shop, "shop.py::Zip")) == ["Disk", "Store"]
    assert names(route.id for route in queries.descendants(shop, "shop.py::Store")) == [
        "Disk",
        "Logged",
        "Zip",
    ]


def test_a_route_goes_through_overrides_and_constructors(shop):
    route = next(r for r in queries.reachable_from(shop, "shop.py::checkout") if r.id == "shop.py::write")
    assert [edge.relation for edge in route.edges] == ["calls", "overrides", "calls"]
    reached = names(route.id for route in queries.reachable_from(shop, "shop.py::open_disk"))
    assert reached == ["open_disk", "Disk", "Store.__init__", "connect"]


def test_a_call_through_super_reaches_no_sibling(shop):
    assert "write" not in names(route.id for route in queries.reachable_from(shop, "shop.py::Logged.save"))


def test_tests_are_found_through_helpers_and_overrides_nearest_first(shop, tmp_path):
    assert reaching(shop, tmp_path, "write") == ["test_write", "test_checkout"]


def test_a_test_class_stands_for_its_set_up(shop, tmp_path):
    assert reaching(shop, tmp_path, "connect") == ["DiskTests"]


def test_tests_inside_a_rust_source_file_are_found(graph_of, tmp_path):
    source = """
        pub fn add() {}
        pub fn test_connection() { add(); }
        #[cfg(test)]
        mod tests {
            use super::*;
            fn prepare() { add(); }
            #[test]
            fn adds() { prepare(); }
        }
    """
    graph = graph_of({"Cargo.toml": '[package]\nname = "a"\n', "src/lib.rs": source}).graph
    assert reaching(graph, tmp_path, "add") == ["tests.adds"]


def test_a_file_stands_for_its_anonymous_tests(graph_of, tmp_path):
    files = {
        "add.js": "export function add() {}\n",
        "add.test.js": "import {add} from './add.js'\nfunction testData() {}\nit('adds', () => { add() })\n",
    }
    assert reaching(graph_of(files).graph, tmp_path, "add") == ["add.test.js"]


def test_a_helper_of_go_tests_is_no_test(graph_of, tmp_path):
    files = {
        "go.mod": "module shop\n",
        "shop.go": "package shop\n\nfunc Pay() {}\n",
        "shop_test.go": "package shop\n\nfunc testPaying() { Pay() }\n\nfunc TestPay() { testPaying() }\n",
    }
    assert list(reaching(graph_of(files).graph, tmp_path, "Pay")) == ["TestPay"]


def test_a_deep_hierarchy_is_followed_only_so_far_from_each_class(make_repo):
    chain = "".join(f"class Level{n}(Level{n - 1}): ...\n" for n in range(1, 50))
    inventory = take_inventory(make_repo({"a.py": f"class Level0: ...\n{chain}"}, commit=False))
    graph = build_graph(inventory, inventory.cache)
    below = queries.near_descendants(graph, "a.py::Level0", Relation.INHERITS, lambda id: True)
    assert list(below) == [f"a.py::Level{n}" for n in range(1, 33)]
    assert queries.near_ancestors(graph, "a.py::Level40") == [f"a.py::Level{n}" for n in range(39, 7, -1)]
