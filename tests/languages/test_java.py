import pytest

SHOP = {
    "shop/Item.java": """
        package shop;
        public class Item {
            public int price() { return 1; }
            public static Item free() { return new Item(); }
            public static class Tag { public void print() {} }
        }
    """,
    "shop/Other.java": "package shop; public class Other { public int price() { return 2; } }",
}


def calls_in(graph_of, parameters, body):
    source = f"package shop; import java.util.*; class Till {{ void run({parameters}) {{ {body} }} }}"
    return graph_of({**SHOP, "shop/Till.java": source}).targets("Till.run")


def test_definitions_have_exact_lines_docs_and_visibility(graph_of):
    found = graph_of(
        {
            "shop/package-info.java": "/** The shop. */\npackage shop;",
            "shop/Cart.java": """
                package shop;

                /** Holds each {@link Item}. */
                @Entity(
                    name = "cart")
                public class Cart {
                    /** In cents. */
                    public static final int LIMIT = 5;
                    int first, second, third;

                    @Override
                    public int total(int a) {
                        return a;
                    }
                    public int total() { return 0; }
                    private interface Rule { void check(); }
                }
            """,
        }
    )
    assert found.symbol("shop/package-info.java").doc == "The shop."
    assert (found.lines("Cart"), found.symbol("Cart").doc) == ((4, 17), "Holds each `Item`.")
    assert (found.lines("Cart.LIMIT"), found.symbol("Cart.LIMIT").doc) == ((8, 8), "In cents.")
    assert found.lines("Cart.total") == (11, 14)
    assert found.symbol("Cart.total").signature == "public int total(int a)"
    names = ("LIMIT", "total", "first", "second", "third", "Rule.check")
    assert [name for name in names if found.symbol(f"Cart.{name}").public] == ["LIMIT", "total"]


@pytest.mark.parametrize(
    ("imports", "body", "called"),
    [
        ("import shop.Item;", "new Item().price();", {"Item", "Item.price"}),
        ("import shop.*;", "Item.free();", {"Item.free"}),
        ("import shop.Item.Tag;", "new Tag().print();", {"Item.Tag", "Item.Tag.print"}),
        ("import static shop.Item.free;", "free().price();", {"Item.free", "Item.price"}),
        ("import static shop.Item.*;", "free();", {"Item.free"}),
        ("", "shop.Item.free();", {"Item.free"}),
        ("", "Item.free();", set()),
        ("import shop.*; import shop.library.Item;", "Item.free();", set()),
    ],
)
def test_names_are_found_only_through_imports(graph_of, imports, body, called):
    found = graph_of(
        {**SHOP, "app/Main.java": f"package app; {imports} class Main {{ void run() {{ {body} }} }}"}
    )
    assert found.targets("Main.run") == called
    if imports and called:
        assert found.targets("app/Main.java", "imports") == {"shop/Item.java"}


@pytest.mark.parametrize(
    ("parameters", "body"),
    [
        ("Item... items", "items[0].price();"),
        ("List<? extends Item> items", "for (var item : items) item.price();"),
        ("Map<Other, Item> items", "for (var entry : items.entrySet()) entry.getValue().price();"),
        ("List<Item> items", "items.stream().filter(x -> true).findFirst().get().price();"),
        ("List<Item> items", "items.forEach(item -> item.price());"),
        ("Item item", "Function<Item, Other> f = x -> { x.price(); return null; };"),
        ("Object o", "if (o instanceof Item item) item.price();"),
        ("Object o", "switch (o) { case Other x -> {} case Item x -> x.price(); }"),
        ("Object o", "((Item) o).price();"),
        ("Item item", "{ Other inner = null; } var inner = item; inner.price();"),
    ],
)
def test_receivers_take_their_declared_types(graph_of, parameters, body):
    assert calls_in(graph_of, parameters, body) == {"Item.price"}


def test_a_mapped_stream_loses_its_element_type(graph_of):
    assert (
        calls_in(graph_of, "List<Item> all", "all.stream().map(x -> null).forEach(x -> x.price());") == set()
    )


def test_type_arguments_pass_through_inheritance(graph_of):
    source = """
        package shop;
        class Box<T> { T take() { return null; } }
        class Crate extends Box<Item> {
            <U extends Other> void run(U other) { take().price(); other.price(); }
            Object ref() { return Item::free; }
        }
    """
    found = graph_of({**SHOP, "shop/Crate.java": source})
    assert found.targets("Crate.run") == {"Box.take", "Item.price", "Other.price"}
    assert "Item.free" in found.targets("Crate.ref", "uses")


def test_an_overload_in_a_subclass_neither_hides_nor_overrides(graph_of):
    source = """
        class Base<T> {
            void put() {}
            void add(int n) {}
            void set(T value) {}
            private void own() {}
        }
        class Sub extends Base<String> {
            void put(int n) {}
            void add(String s) {}
            void set(String value) {}
            void own() {}
            void byCount() { put(); set(""); }
            void byType() { add(1); }
        }
    """
    found = graph_of({"Sub.java": source})
    assert found.targets("Sub.byCount") == {"Base.put", "Sub.set"}
    assert found.targets("Sub.byType") == set()
    assert found.targets("Sub.byType", certain=False) == {"Base.add", "Sub.add"}
    assert [n for n in ("put", "add", "set", "own") if found.targets(f"Sub.{n}", "overrides")] == ["set"]


def test_each_overload_has_its_own_result(graph_of):
    source = """
        package shop;
        class Till {
            Item find() { return null; }
            Other find(int n) { return null; }
            void run() { find().price(); }
        }
    """
    assert graph_of({**SHOP, "shop/Till.java": source}).targets("Till.run") == {"Till.find", "Item.price"}


def test_fields_locals_and_methods_can_share_a_name(graph_of):
    source = """
        package shop;
        class Base { Other item() { return null; } }
        class Till extends Base {
            Item item;
            void field() { item.price(); }
            void method(int item) { item().price(); }
        }
    """
    found = graph_of({**SHOP, "shop/Till.java": source})
    assert found.targets("Till.field") == {"Item.price"}
    assert found.targets("Till.method") == {"Base.item", "Other.price"}


def test_constructors_call_their_own_class_or_the_superclass(graph_of):
    source = """
        interface Marked {}
        class Base {}
        class Sub extends Base { Sub() { super(); } static Sub make() { return new Sub(); } }
        class Failure extends Exception implements Marked {
            Failure() { this(1); }
            Failure(int n) { super(); }
        }
    """
    found = graph_of({"Sub.java": source})
    assert found.targets("Sub.Sub") == {"Base"}
    assert found.targets("Sub.make") == {"Sub"}
    assert found.targets("Failure.Failure") == {"Failure"}


def test_an_anonymous_class_sees_its_base_before_the_class_around(graph_of):
    source = """
        abstract class Task { abstract void work(); void log() {} }
        class Pool {
            void log() {}
            void stop() {}
            Task make() { return new Task() { void work() { log(); Pool.this.stop(); } }; }
        }
    """
    found = graph_of({"Pool.java": source})
    assert found.targets("Pool.make.new Task.work") == {"Task.log", "Pool.stop"}
    assert found.targets("Pool.make.new Task.work", "overrides") == {"Task.work"}


def test_records_and_enums_have_typed_members(graph_of):
    source = """
        package shop;
        record Line(Item item) { void total() { item.price(); } }
        enum Size { SMALL, BIG { void show() {} }; void show() {} }
        class Till { void run(Line line) { line.item().price(); Size.SMALL.show(); } }
    """
    found = graph_of({**SHOP, "shop/Till.java": source})
    assert found.targets("Line.total") == {"Item.price"}
    assert found.targets("Till.run") == {"Line.item", "Item.price", "Size.show"}
    assert found.targets("Size.BIG.show", "overrides") == {"Size.show"}


def test_enums_and_collection_factories_give_their_elements(graph_of):
    source = """
        enum E { X; void go() {} }
        class U {
            void each() { for (var e : E.values()) e.go(); }
            void named() { E.valueOf("X").go(); }
            void listed(E e) { List.of(e).get(0).go(); }
        }
    """
    found = graph_of({"U.java": source})
    assert [found.targets(name) for name in ("each", "named", "listed")] == [{"E.go"}] * 3
