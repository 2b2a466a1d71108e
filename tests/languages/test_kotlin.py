import pytest

SHOP = {
    "shop/Item.kt": """
        package shop

        /** Is for sale. */
        @Serializable
        open class Item(val other: Other, label: String) {
            open fun price(tax: Int = 0): Int = 1

            private fun hide() {}

            companion object {
                fun free() = Item(Other(), "")
            }
        }
    """,
    "shop/Other.java": "package shop; public class Other { public int price() { return 2; } }",
    "shop/Extras.kt": "package shop\n\nfun Item.double(): Int = price() * 2\n",
}


def test_definitions_have_exact_lines_docs_and_visibility(graph_of):
    found = graph_of(SHOP)
    item = found.symbol("shop/Item.kt::Item")
    assert (item.start, item.end, item.doc) == (4, 13, "Is for sale.")
    assert found.symbol("Item.price").signature == "open fun price(tax: Int = 0): Int"
    assert [found.symbol(f"Item.{name}").public for name in ("other", "hide")] == [True, False]
    assert found.targets("Item.double") == {"Item.price"}


@pytest.mark.parametrize(
    ("body", "called"),
    [
        ("item?.price()", {"Item.price"}),
        ("val no = !item.price()", {"Item.price"}),
        ("Ware.free().double()", {"Item.free", "Item.double"}),
        ("item.other.price()", {"Other.price"}),
        ("Other().price()", {"Other", "Other.price"}),
        ("items.forEach { it.price(1) }", {"Item.price"}),
        ("for (each in items) { each.price() }", {"Item.price"}),
        ("item.other.let { o -> o.price() }", {"Other.price"}),
        ("if (any is Other) { any.price() }", {"Other.price"}),
        ("unknown { item -> item.price() }", set()),
    ],
)
def test_calls_follow_imports_and_declared_types(graph_of, body, called):
    source = f"""
        package app
        import shop.Item as Ware
        import shop.*

        fun run(item: Ware?, items: List<Ware>, any: Any) {{
            {body}
        }}
    """
    assert graph_of({**SHOP, "app/Main.kt": source}).targets("run") == called


def test_classes_and_objects_inherit_and_override(graph_of):
    source = """
        package shop

        interface Shown {
            fun show()
        }

        class Gift(other: Other) : Item(other, "") {
            override fun price(tax: Int): Int = super.price(tax)

            fun view() = object : Shown {
                override fun show() {
                    price()
                }
            }
        }
    """
    found = graph_of({**SHOP, "shop/Gift.kt": source})
    assert found.targets("Gift", "inherits") == {"Item"}
    assert found.targets("Gift.price") == found.targets("Gift.price", "overrides") == {"Item.price"}
    assert found.targets("Gift.view.object : Shown.show", "overrides") == {"Shown.show"}
    assert found.targets("Gift.view.object : Shown.show") == {"Gift.price"}
