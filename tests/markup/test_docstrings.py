"""Doc comments of every style become blocks and first sentences."""

import pytest

from mkdocs_repoplan.markup import plain_summary, render_doc, summary


@pytest.mark.parametrize(
    ("language", "doc", "expected"),
    [
        ("python", "Add an item, e.g. Tea. Then pay.", "Add an item, e.g. Tea."),
        ("python", "Add an\nitem (one. Or two). Pay.", "Add an item (one. Or two)."),
        ("python", "Use ``a. B`` here. Pay.", "Use <code>a. B</code> here."),
        ("python", "Fill a :class:`~shop.Cart`.\n:param x: Item.", "Fill a <code>Cart</code>."),
        (
            "python",
            "Pass *args, **kwargs to __init__ of <name>",
            "Pass *args, **kwargs to __init__ of &lt;name&gt;",
        ),
        ("python", "Add it\nArgs:\n    x: Item.", "Add it"),
        ("python", "shop.cart\n~~~~~~~~~\n\nHolds carts.", "Holds carts."),
        ("python", "**Stop. Now** please.", "<strong>Stop.</strong>"),
        ("python", "扣款。然后退款。", "扣款。"),
        ("python", ":param x: Item.", ""),
        ("python", "pylint: disable=all", ""),
        ("go", "Copyright 2020 Shop. All rights reserved.\n\nMore terms.", ""),
        ("go", "Copyright returns the notice.", "Copyright returns the notice."),
        ("go", "Open makes an [io.Reader].", "Open makes an <code>io.Reader</code>."),
        ("typescript", "Formats Map<string, number>.", "Formats Map&lt;string, number&gt;."),
        ("typescript", "@experimental\nPays {@link Cart | the cart}.", "Pays the cart."),
        ("typescript", "@module\nCarts for shops.", "Carts for shops."),
        (
            "java",
            "Gives {@code List<T>} of {@link Cart#items}.<p>More",
            "Gives <code>List&lt;T&gt;</code> of <code>Cart.items</code>.",
        ),
        ("python", 'cart = Cart("a")\n\nassert cart.name == "a"\n\nHolds items.', "Holds items."),
        ("python", "total = 1", ""),
        ("go", "Cart ...", ""),
        ("cpp", "\\brief Frees \\p cart.", "Frees <code>cart</code>."),
        ("csharp", '<summary>\n    Pays a <see cref="T:Cart"/>.\n</summary>', "Pays a <code>Cart</code>."),
        ("rust", "Makes a [`Cart`] or [bag](crate::Bag).", "Makes a <code>Cart</code> or bag."),
    ],
)
def test_the_summary_is_the_first_sentence(language, doc, expected):
    assert summary(doc, language) == expected


def test_the_plain_summary_has_no_markup():
    assert plain_summary("Gives a `Vec<T>` & **more**. Then.", "rust") == "Gives a Vec<T> & more."


@pytest.mark.parametrize(
    ("language", "tail"),
    [
        ("python", ":param int item: What to\n    add.\n:type item: int\n:returns: The total."),
        ("python", "Args:\n    item (int): What to\n        add.\n\nReturns:\n    The total."),
        ("python", "Parameters\n----------\nitem : int\n    What to add.\n\nReturns\n-------\nThe total."),
        ("javascript", "@param {{a: number}} [item=1] - What to\n  add.\n@returns The total."),
        ("java", "@param item What to add.\n@return The total.\n@author Someone"),
        ("ruby", "@param item [Integer] What to add.\n@return The total."),
        ("cpp", "\\param[in] item What to add.\n\\return The total."),
        ("csharp", '<param name="item">What to add.</param>\n<returns>The total.</returns>'),
    ],
)
def test_parameters_are_a_block_of_their_own(language, tail):
    assert [(block.kind, block.text) for block in render_doc(f"Add it.\n\n{tail}", language)] == [
        ("paragraph", "Add it."),
        ("parameters", "item: What to add. Returns: The total."),
    ]


@pytest.mark.parametrize(
    ("language", "doc", "code"),
    [
        ("python", "Use it::\n\n  add(`a`)\n\nDone.", "add(`a`)"),
        ("python", "Use it:\n>>> add(1)\n2", ">>> add(1)\n2"),
        ("python", ".. code-block:: python\n    :linenos:\n\n    add(1)", "add(1)"),
        ("python", "Example:\n    add(1)", "add(1)"),
        ("python", "Example:\n\n````\n```\nx\n````\n", "```\nx"),
        ("rust", "# Examples\n\n```\n# use shop::add;\n#[test]\nadd(1);\n```", "#[test]\nadd(1);"),
        ("go", "Use it:\n\tAdd(1)\nDone.", "Add(1)"),
        ("java", "Use it:\n<pre>{@code\n  List<T> a = {1};\n}</pre>", "List<T> a = {1};"),
        ("typescript", "@example\n```tsx\n<p>a</p>\n```\n@since 2", "<p>a</p>"),
        ("javascript", "@example\nadd(1)\n\nadd(2)\n@since 2", "add(1)\n\nadd(2)"),
    ],
)
def test_examples_are_code(language, doc, code):
    (example,) = [block for block in render_doc(doc, language) if block.kind == "code"]
    assert example.text == code and example.language


def test_a_list_item_keeps_its_later_paragraphs():
    blocks = render_doc("- one\n\n  more\n\n  and more\n\nAfter.", "python")
    assert [(block.kind, block.text) for block in blocks] == [
        ("list", "one more and more"),
        ("paragraph", "After."),
    ]
