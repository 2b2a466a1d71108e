import json

MORE = {"shop/café.py": "from .cart import Cart\n\ndef buy():\n    Cart()\n", "shop/tax.hs": "x = 1\n"}


def test_the_json_is_node_link_data_in_ascii(repoplan, shop):
    printed = repoplan(shop(MORE), "graph", "--json").stdout
    data = json.loads(printed)
    assert printed.isascii()
    assert data["directed"] and data["multigraph"]
    buy = {"id": "shop/café.py::buy", "kind": "function", "name": "buy", "path": "shop/café.py"}
    assert buy | {"start": 3, "end": 4} in data["nodes"]
    call = {"source": buy["id"], "target": "shop/cart.py::Cart", "relation": "calls"}
    assert call | {"line": 4, "certain": True} in data["edges"]
    assert data["unparsed"] == [{"path": "shop/tax.hs", "reason": "no parser for haskell"}]


def test_the_digest_names_what_is_central_and_what_is_not_parsed(repoplan, shop):
    printed = " ".join(repoplan(shop(MORE), "graph").stdout.split())
    assert printed.startswith("4 files with 2 definitions.")
    assert "Central definitions: Cart shop/cart.py" in printed
    assert "Most imported files: shop/cart.py Not parsed: shop/tax.hs" in printed


def test_a_repository_without_code_has_an_empty_graph(repoplan, make_repo):
    assert repoplan(make_repo({"README.md": "# A\n"}), "graph").stdout == "0 files with 0 definitions.\n"
