import pytest

SHOP = {
    "shop/cart.h": """
        #pragma once
        namespace shop {
        struct Item { int price() const { return 1; } void reset() {} int size() { return 1; } };
        class Base { public: virtual void clear() = 0; void log() {} };

        //! Holds items.
        class SHOP_EXPORT Cart : public Base {
         public:
          Cart(int room);
          /// Adds them up.
          int total() const;
          void clear() override;
          static Cart* open();
         private:
          struct Line;
          void audit();
          std::vector<Item> items_ GUARDED_BY(lock_);
          std::unique_ptr<Item> gift_;
        };
        }
    """,
    "shop/cart.cc": """
        #include "shop/cart.h"
        namespace shop {
        namespace { int tax() { return 1; } }
        struct Cart::Line { void print(); };
        void Cart::Line::print() { open(); }
        int Cart::total() const { for (const auto& item : items_) item.price(); return tax(); }
        void Cart::clear() { gift_.reset(); auto* all = &items_; all->size(); Base::log(); }
        void Cart::audit() { gift_->price(); items_[0].reset(); this->log(); Line line; line.print(); }
        Cart* Cart::open() { return new Cart(1); }
        }
    """,
}


def test_methods_outside_their_class_belong_to_it(graph_of):
    found = graph_of(SHOP)
    cart, total = found.symbol("shop/cart.h::shop.Cart"), found.symbol("shop/cart.cc::shop.Cart.total")
    assert (cart.doc, cart.start, cart.end) == ("Holds items.", 7, 19)
    assert (total.parent, total.kind, total.doc) == (cart.id, "method", "Adds them up.")
    assert not found.symbol("shop/cart.cc::shop.Cart.audit").public
    assert not found.symbol("tax").public
    assert found.targets(cart.id, "inherits") == {"shop.Base"}
    assert found.targets("shop/cart.cc::shop.Cart.clear", "overrides") == {"shop.Base.clear"}


def test_receivers_follow_fields_containers_and_smart_pointers(graph_of):
    found = graph_of(SHOP)
    calls = lambda name: found.targets(f"shop/cart.cc::shop.Cart.{name}")  # noqa: E731
    assert calls("total") == {"shop.Item.price", "shop.tax"}
    assert calls("clear") == {"shop.Base.log"}
    assert calls("audit") == {"shop.Item.price", "shop.Item.reset", "shop.Base.log", "shop.Cart.Line.print"}
    assert calls("Line.print") == {"shop.Cart.open"}
    assert calls("open") == {"shop.Cart"}


def test_names_are_found_through_using_and_qualifiers(graph_of):
    main = """
        #include "shop/cart.h"
        void a() { shop::Cart::open()->total(); shop::tax(); }
        namespace s = shop;
        void b() { s::Cart cart(2); std::make_unique<s::Item>()->price(); }
        using namespace shop;
        void c(Cart& cart) { cart.log(); }
        template <typename Item> void d(Item item) { item.price(); }
        TEST(Cart, Opens) { Cart::open(); }
    """
    found = graph_of(SHOP | {"main.cpp": main})
    assert found.ids("a") == {"shop/cart.cc::shop.Cart.open", "shop/cart.cc::shop.Cart.total"}
    assert found.targets("b") == {"shop.Cart", "shop.Item", "shop.Item.price"}
    assert found.targets("c") == {"shop.Base.log"}
    assert not found.targets("d")
    assert found.targets("main.cpp::TEST(Cart, Opens)") == {"shop.Cart.open"}


def test_a_conditional_inside_a_statement_costs_no_definition(graph_of):
    source = """
        class Limit {
          Limit(int n) :
        #if CHECKED
            most_(n),
        #endif
            left_(n) {}
          int most_, left_;
        };
        #ifdef WIDE
        void run(long n) {
        #else
        void run(int n) {
        #endif
        }
        void after() { run(1); }
    """
    found = graph_of({"limit.cpp": source})
    assert [found.lines(name) for name in ("limit.cpp::Limit", "run", "limit.cpp::after")] == [
        (1, 8),
        (10, 14),
        (15, 15),
    ]
    assert found.targets("after") == {"run"}


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_macros_that_only_annotate_move_no_line(graph_of, newline):
    lines = [
        "LIB_BEGIN_NAMESPACE",
        "#define TWICE(x) /* one */ \\",
        "  int hidden() { return x; }",
        "template <typename T,",
        "          LIB_ENABLE_IF(sizeof(T) > 1)>",
        "LIB_API auto first(T x) -> int LIB_NOEXCEPT { if LIB_CONSTEXPR (true) return 1; }",
        "void second() LIB_COLD { first(1); }",
        "LIB_END_NAMESPACE",
    ]
    found = graph_of({"lib.cpp": newline.join([*lines, ""]).encode()})
    spans = {s.qualname: (s.start, s.end) for s in found.graph.symbols.values() if s.kind != "file"}
    assert spans == {"TWICE": (2, 3), "first": (4, 6), "second": (7, 7)}
    assert found.targets("second") == {"first"}
