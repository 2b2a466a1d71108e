import pytest

from mkdocs_repoplan.graph.importance import rank_symbols
from mkdocs_repoplan.repo.inventory import take_inventory

TWINS = {"shop/a.py": "class Apple:\n    def peel(self): ...\nclass Pear:\n    def slice(self): ...\n"}


@pytest.fixture
def concepts(graph_of, tmp_path):
    def ranked(files):
        graph = graph_of(files).graph
        return [symbol.name for symbol in rank_symbols(graph, take_inventory(tmp_path / "repo")).concepts]

    return ranked


@pytest.mark.parametrize(
    "files",
    [
        {"README.md": "Make a `Pear`.\n"},
        {"README.md": "Call `fruit.slice()`.\n"},
        {"docs/fruit.md": "# Pears\n"},
        {"docs/quickstart.md": "`Pear`\n", "docs/reference.md": "`Apple`\n"},
        {"docs/api.md": "`Pear`\n", "CHANGELOG.md": "`Apple`\n" * 9},
        {"shop/__init__.py": "from .a import Pear\n__all__ = ['Pear']\n"},
        {"tests/test_a.py": "from shop.a import Pear\ndef test_a(): Pear()\n"},
        {"examples/demo.py": "from shop.a import Pear\nPear()\n"},
        {"shop/b.py": "from .a import Pear\nclass Nashi(Pear): ...\n"},
    ],
)
def test_each_signal_decides_between_equals(concepts, files):
    assert concepts(TWINS | files)[0] == "Pear"


def test_equals_are_ordered_by_id(concepts):
    assert concepts(TWINS) == ["Apple", "Pear"]


def test_fan_in_crowns_neither_helpers_nor_exceptions(concepts):
    user = "from .utils import ShopError, to_text\ndef step{}():\n    raise ShopError(to_text())\n"
    files = {f"shop/step{number}.py": user.format(number) for number in range(9)} | {
        "shop/utils.py": "class ShopError(Exception): ...\ndef to_text(): ...\n",
        "shop/till.py": "from .step0 import step0\nclass Till:\n    def ring(self):\n        step0()\n",
    }
    ranked = concepts(files)
    assert ranked.index("Till") < min(ranked.index("ShopError"), ranked.index("to_text"))


def test_tests_and_local_functions_are_not_ranked(concepts):
    files = {
        "a.py": "def outer():\n    def inner(): ...\n",
        "tests/test_a.py": "def test_a(): ...\n",
        "src/lib.rs": "#[cfg(test)]\nmod tests {\n    pub struct Fake;\n}\n",
    }
    assert concepts(files) == ["outer"]


def test_a_method_call_in_the_documents_gives_a_namesake_class_no_credit(concepts):
    files = {"shop/a.py": "class Apple: ...\nclass Json: ...\nclass Pear:\n    def Json(self): ...\n"}
    assert concepts(files | {"README.md": "Call `fruit.Json()`.\n"}) == ["Pear", "Apple", "Json"]
