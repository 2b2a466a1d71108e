SHOP = {
    "lib/shop/base.rb": """
        module Shop
          def self.version = 1

          module Logging
            def log; end
            def save; end
          end

          class Base
            def save; end
            def total; end
          end

          class Item
            def price; end
          end
        end
    """,
    "lib/shop/cart.rb": """
        require "json"
        require_relative "base"

        module Shop
          # Holds items.
          class Cart < Base
            include Logging
            # The first one.
            attr_reader :item

            def self.open = new

            def initialize
              @item = Item.new
            end

            def total
              super + item.price + Shop.version
              save
            end

            def hide(log)
              log
              [1].each { |save| save }
            end

            class Line
              def print = total
            end

            private

            def audit; end
          end
        end
    """,
}


def test_definitions_have_docs_lines_and_visibility(graph_of):
    found = graph_of(SHOP)
    assert (found.symbol("Shop.Cart").doc, found.lines("Shop.Cart")) == ("Holds items.", (6, 34))
    assert found.symbol("Cart.item").doc == "The first one."
    assert [found.symbol(f"Cart.{name}").public for name in ("total", "audit", "@item")] == [
        True,
        False,
        False,
    ]
    assert found.targets("lib/shop/cart.rb", "imports") == {"lib/shop/base.rb"}
    assert found.targets("Shop.Cart", "inherits") == {"Shop.Base", "Shop.Logging"}


def test_calls_follow_self_mixins_and_instance_variables(graph_of):
    found = graph_of(SHOP)
    assert found.targets("Cart.total") == {
        "Shop.Base.total",
        "Shop.Cart.item",
        "Shop.Item.price",
        "Shop.version",
        "Shop.Logging.save",
    }
    assert found.targets("Cart.open") == {"Shop.Cart"}


def test_locals_and_enclosing_classes_give_no_calls(graph_of):
    found = graph_of(SHOP)
    assert not found.targets("Cart.hide")
    assert not found.targets("Line.print")


def test_a_reopened_class_shares_its_methods(graph_of):
    more = """
        require "shop/cart"
        class Shop::Cart
          def pay = log
          def elsewhere(other) = other.instance_eval { log }
        end
    """
    found = graph_of(SHOP | {"lib/pay.rb": more, "run.rb": "def run = Shop::Cart.open.pay\n"})
    assert found.targets("lib/pay.rb", "imports") == {"lib/shop/cart.rb"}
    assert found.targets("Cart.pay") == {"Shop.Logging.log"}
    assert not found.targets("Cart.elsewhere")
    assert found.targets("run") == {"Shop.Cart.open", "Shop.Cart.pay"}


def test_a_namespace_needs_no_declaration_of_its_own(graph_of):
    found = graph_of(
        {
            "admin/base.rb": "class Admin::Base\n  def check; end\nend\n",
            "admin/users.rb": "class Admin::Users < Admin::Base\n  def show = check\nend\n",
        }
    )
    assert found.targets("Users.show") == {"Admin.Base.check"}
