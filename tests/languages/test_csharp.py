import pytest

SHOP = {
    "Shop/Item.cs": """
        namespace Shop;

        /// <summary>
        /// Is sold with an <see cref="Other"/>.
        /// </summary>
        [Serializable]
        public class Item
        {
            public Other Other { get; } = new();
            public virtual int Price(int tax = 0) => 1;
            public static Task<Item> Load() => null;
            int first, second;
        }
        public class Other { public int Price() => 2; }
        public static class Extras { public static int Double(this Item item) => item.Price(); }
    """
}


def test_definitions_have_exact_lines_docs_and_visibility(graph_of):
    found = graph_of(SHOP)
    assert (found.lines("Item"), found.symbol("Item").doc) == ((6, 13), "Is sold with an `Other`.")
    assert found.symbol("Item.Price").signature == "public virtual int Price(int tax = 0)"
    assert [found.symbol(f"Item.{name}").public for name in ("Other", "first", "second")] == [
        True,
        False,
        False,
    ]
    assert found.targets("Item.Other") == {"Other"}


@pytest.mark.parametrize(
    ("body", "called"),
    [
        ("new Item().Price(1);", {"Item", "Item.Price"}),
        ("item?.Price();", {"Item.Price"}),
        ("item?.Other.Price();", {"Other.Price"}),
        ("item.Double();", {"Extras.Double"}),
        ("var x = await Item.Load().ConfigureAwait(false); x.Price();", {"Item.Load", "Item.Price"}),
        ("foreach (var each in items) each.Price();", {"Item.Price"}),
        ("if (any is Other other) other.Price();", {"Other.Price"}),
        ("Unknown(item => item.Price());", set()),
    ],
)
def test_calls_follow_declared_types(graph_of, body, called):
    source = (
        f"using Shop; class App {{ async void Run(Item? item, List<Item> items, object any) {{ {body} }} }}"
    )
    assert graph_of({**SHOP, "App.cs": source}).targets("App.Run") == called


@pytest.mark.parametrize(
    ("source", "is_found"),
    [
        ("namespace Shop.Inner { class App { void Run() => Item.Load(); } }", True),
        ("namespace Shop.Inner;\nclass App { void Run() => Item.Load(); }", True),
        ("namespace Far { using Shop; class App { void Run() => Item.Load(); } }", True),
        ("using static Shop.Item; class App { void Run() => Load(); }", True),
        ("using Ware = Shop.Item; class App { void Run() => Ware.Load(); }", True),
        ("class App { void Run() => Item.Load(); }", False),
    ],
)
def test_names_are_found_through_namespaces_and_usings(graph_of, source, is_found):
    assert graph_of({**SHOP, "App.cs": source}).targets("App.Run") == ({"Item.Load"} if is_found else set())


def test_global_usings_hold_for_their_own_project(graph_of):
    files = {f"{name}/{name}.csproj": "<Project/>" for name in "AB"}
    files |= {f"{name}/App.cs": f"class {name} {{ void Run() => Item.Load(); }}" for name in "AB"}
    found = graph_of({**SHOP, **files, "A/Properties/GlobalUsings.cs": "global using Shop;"})
    assert (found.targets("A.Run"), found.targets("B.Run")) == ({"Item.Load"}, set())


def test_the_parts_of_a_partial_class_share_members_and_bases(graph_of):
    found = graph_of(
        {
            **SHOP,
            "Gift.cs": "namespace Shop;\npartial class Gift : Item { void Wrap() {} }",
            "Gift.Price.cs": """
                namespace Shop;
                partial class Gift { public override int Price(int tax) { Wrap(); return base.Price(tax); } }
            """,
        }
    )
    assert found.targets("Gift.Price") == {"Gift.Wrap", "Item.Price"}
    assert found.targets("Gift.Price", "overrides") == {"Item.Price"}


def test_one_part_stands_for_a_partial_class_but_not_for_its_overloads(graph_of):
    found = graph_of(
        {
            "Gift.cs": "partial class Gift { public void Add(int n) {} }",
            "Gift.Text.cs": "partial class Gift { public void Add(string s) {} }",
            "App.cs": 'class App { void Run() => new Gift().Add(""); }',
        }
    )
    assert found.ids("App.Run") == {"Gift.cs::Gift"}
    assert found.ids("App.Run", certain=False) == {"Gift.cs::Gift.Add", "Gift.Text.cs::Gift.Add"}
