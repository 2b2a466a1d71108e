import pytest

from mkdocs_repoplan.graph import queries
from mkdocs_repoplan.repo.inventory import take_inventory

FILES = {
    "shop.py": """
        class Cart:
            def add(self): ...
        class Till:
            def add(self): ...
        def reset(): ...
        def test_connection(cart): cart.add()
    """,
    "conftest.py": """
        import pytest, shop
        pytest_plugins = ["tests.plugin"]
        @pytest.fixture
        def cart(): return shop.Cart()
        @pytest.fixture(name="till")
        def make_till():
            yield shop.Till()
        def plain(): return shop.Cart()
    """,
    "tests/plugin.py": """
        import pytest, shop, typing
        @pytest.fixture
        def test_till() -> typing.Iterator[shop.Till]:
            yield shop.Till()
    """,
    "tests/test_a.py": """
        import pytest, shop
        def test_returned(cart): cart.add()
        def test_yielded(till): till.add()
        def test_plugin(test_till): test_till.add()
        def test_plain(plain): plain.add()
        def test_default(cart=None): cart.add()
        @pytest.mark.parametrize("n, cart", [])
        def test_given(n, cart): cart.add()
        @pytest.mark.usefixtures("till")
        def test_marked(): ...
        class Base:
            @pytest.fixture
            def cart(self): return shop.Till()
        class TestHeir(Base):
            def test_inherited(self, cart): cart.add()
    """,
    "tests/deep/conftest.py": """
        import pytest, shop
        @pytest.fixture(autouse=True)
        def clean(): shop.reset()
        @pytest.fixture
        def cart(cart): return cart
    """,
    "tests/deep/test_b.py": "def test_overridden(cart): cart.add()\n",
    "tests/test_c.py": "from tests.deep.conftest import cart\ndef test_imported(cart): ...\n",
}


@pytest.mark.parametrize(
    ("test", "called"),
    {
        "test_returned": {"Cart.add"},
        "test_yielded": {"Till.add"},
        "test_plugin": {"Till.add"},
        "test_inherited": {"Till.add"},
        "test_overridden": {"Cart.add"},
        "test_plain": set(),
        "test_default": set(),
        "test_given": set(),
        "test_connection": set(),
    }.items(),
)
def test_a_parameter_is_what_its_fixture_gives(graph_of, test, called):
    assert graph_of(FILES).targets(test) == called


def test_tests_are_reached_through_fixtures(graph_of, tmp_path):
    found, inventory = graph_of(FILES), take_inventory(tmp_path / "repo")

    def reaching(tail):
        routes = queries.tests_reaching(found.graph, inventory, found.symbol(tail).id)
        return {route.id.partition("::")[2] for route in routes}

    assert reaching("reset") == {"test_overridden"}
    assert reaching("make_till") == {"test_yielded", "test_marked"}
    assert reaching("test_till") == {"test_plugin"}
    assert found.ids("test_imported", "uses") == {"tests/deep/conftest.py::cart"}


def test_a_fixture_that_is_added_later_is_found(graph_of, tmp_path):
    from mkdocs_repoplan.cache import Cache
    from mkdocs_repoplan.graph.build import build_graph
    from mkdocs_repoplan.state import State

    graph_of(FILES)
    conftest = tmp_path / "repo/conftest.py"
    conftest.write_text(conftest.read_text().replace("def plain", "@pytest.fixture\ndef plain"))
    graph = build_graph(take_inventory(conftest.parent), Cache(State(tmp_path / "state")))
    assert "shop.py::Cart.add" in {e.target for e in graph.edges if e.source.endswith("::test_plain")}
