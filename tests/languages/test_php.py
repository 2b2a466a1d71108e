SHOP = {
    "src/Parts.php": r"""
        <?php
        namespace Shop\Parts;
        function tax() {}
        trait Saves { function save() {} }
        class Base { function save() {} static function open(): static {} }
        class Item { public $price; function price() {} function name() {} }
    """,
    "src/Cart.php": r"""
        <?php
        namespace Shop;

        use Shop\Parts\{Item as Article, Saves};
        use function Shop\Parts\tax;

        /** Holds items. */
        #[Entity]
        class Cart extends Parts\Base {
            use Saves;
            private ?Article $gift;
            private $old;

            function __construct(private Article $item, Article $old) { $this->old = $old; }
            function promoted() { $this->item->price(); tax(); }
            function typed() { $this->gift?->name(); return $this->gift->price; }
            function untyped() { $this->old->price(); }
            function own() { $this->save(); self::open()->typed(); }
            function inherited() { parent::save(); return $this->own(...); }
            function narrowed($x) { if ($x instanceof Article) { $x->name(); } $x->price(); }
            private function other() { return new class { function f() { $this->save(); } }; }
        }
    """,
}


def test_definitions_have_docs_lines_and_visibility(graph_of):
    found = graph_of(SHOP)
    assert (found.symbol("Cart").doc, found.lines("Cart")) == ("Holds items.", (8, 22))
    assert [found.symbol(f"Cart.{name}").public for name in ("own", "other", "$item")] == [True, False, False]
    assert found.targets("src/Cart.php", "imports") == {"src/Parts.php"}
    assert found.targets("Cart", "inherits") == {"Base", "Saves"}


def test_calls_follow_the_types_of_properties_and_variables(graph_of):
    found = graph_of(SHOP)
    assert found.targets("Cart.promoted") == {"Item.price", "tax"}
    assert found.targets("Cart.typed") == {"Item.name"}
    assert found.targets("Cart.typed", "uses") == {"Cart.$gift", "Item.$price"}
    assert found.targets("Cart.untyped") == {"Item.price"}
    assert found.targets("Cart.narrowed") == {"Item.name"}


def test_a_trait_comes_before_the_parent_but_is_not_the_parent(graph_of):
    found = graph_of(SHOP)
    assert found.targets("Cart.own") == {"Saves.save", "Base.open", "Cart.typed"}
    assert found.targets("Cart.inherited") == {"Base.save"}
    assert not found.targets("Cart.other")


def test_a_script_requires_files_and_uses_full_names(graph_of):
    script = "<?php require_once __DIR__ . '/../src/Cart.php';\n$cart = new \\Shop\\Cart();\n$cart->own();\n"
    found = graph_of(SHOP | {"web/index.php": script})
    assert found.targets("web/index.php", "imports") == {"src/Cart.php"}
    assert found.targets("web/index.php") == {"Cart", "Cart.own"}
