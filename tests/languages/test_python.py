import pytest

SHOP = """
    class Item:
        def price(self): ...

    class Other:
        def price(self): ...
"""


def test_definitions_have_exact_lines_docs_and_signatures(graph_of):
    found = graph_of(
        {
            "shop.py": '''
        """The shop."""
        #: In cents.
        LIMIT = 5

        @register(
            1,
        )
        class Cart(Base):
            """Holds items.

            Many.
            """

            @property
            def size(self):
                return 1

            @size.setter
            def size(self, value):
                self._size = value
            # A trailing comment.

        @overload
        def total(a: int,
                  b: int,
                  c: int) -> int: ...
        def total(
            a,  # first
            b=1,
        ):
            return a
    '''
        }
    )
    assert found.symbol("shop.py").doc == "The shop."
    assert found.symbol("LIMIT").doc == "In cents."
    assert found.lines("Cart") == (5, 20)
    assert found.symbol("Cart").doc == "Holds items.\n\nMany."
    assert found.symbol("Cart").decorators == ("@register( 1, )",)
    assert (found.lines("Cart.size"), found.symbol("Cart.size").kind) == ((14, 16), "property")
    assert (found.symbol("Cart._size").kind, found.symbol("Cart._size").public) == ("field", False)
    assert found.lines("total") == (27, 31)
    assert found.symbol("total").signature == "def total(a, b=1)"


@pytest.mark.parametrize(
    "content",
    [
        b"\xef\xbb\xbf\r\n\r\ndef after():\r\n    return 1\r\n",
        "# one\x0c two\u2028 three\n\x0c\ndef after():\n    return 1\n".encode(),
        "# coding: latin-1\nx = 'été'\ndef after():\n    return 1\n".encode("latin-1"),
        "'''扣款 💳'''\n\ndef after():\n    return 1\n".encode(),
    ],
)
def test_lines_are_counted_as_git_does(graph_of, content):
    assert graph_of({"a.py": content}).lines("after") == (3, 4)


def test_imports_name_files_in_every_spelling(graph_of):
    found = graph_of(
        {
            "pyproject.toml": "[project]\nname = 'shop'\n",
            "src/shop/__init__.py": "from . import cart\nfrom .cart import Cart as Basket\n",
            "src/shop/cart.py": "class Cart: ...\n",
            "src/shop/types.py": "class Money: ...\n",
            "src/shop/plain/tax.py": "def rate(): ...\n",
            "src/shop/pay.py": """
            import types
            import shop.cart as c
            from typing import TYPE_CHECKING
            if TYPE_CHECKING:
                from shop import Basket
            def pay():
                from .plain import tax
                return tax.rate(), c.Cart()
        """,
        }
    )
    wanted = {"src/shop/cart.py", "src/shop/__init__.py", "src/shop/plain/tax.py"}
    assert found.targets("pay.py", "imports") == wanted
    assert found.targets("pay") == {"rate", "Cart"}
    assert found.graph.exports["src/shop/__init__.py"] == {"Basket": "src/shop/cart.py::Cart"}


def test_projects_of_one_repository_find_each_other_and_share_namespaces(graph_of):
    found = graph_of(
        {
            "libs/a/pyproject.toml": "",
            "libs/a/src/acme/a/__init__.py": "def one(): ...\n",
            "libs/b/pyproject.toml": "",
            "libs/b/src/acme/b/__init__.py": "import acme.a\nfrom acme.a import one\ndef two(): one()\n",
            "libs/b/src/acme/b/more.py": "import acme.a\ndef three(): acme.a.one()\n",
        }
    )
    assert found.targets("two") == found.targets("three") == {"one"}


def test_star_imports_obey_all_and_survive_cycles(graph_of):
    found = graph_of(
        {
            "p/__init__.py": "from .a import *\nfrom .b import *\n",
            "p/a.py": "from p import *\ndef shown(): ...\ndef _private(): ...\n",
            "p/b.py": "__all__ = ['listed']\ndef listed(): ...\ndef unlisted(): ...\n",
            "use.py": "from p import *\ndef go():\n    shown(), _private(), listed(), unlisted()\n",
        }
    )
    assert found.targets("go") == {"shown", "listed"}


@pytest.mark.parametrize(
    "code",
    [
        "def go(x: Item): x.price()",
        "def go(x: 'Item | None' = None): x.price()",
        "def go(x: Optional['Item']): x.price()",
        "Alias = Union[Item, None]\ndef go(x: Alias): x.price()",
        "type Alias = Item\ndef go(x: Alias): x.price()",
        "def go(xs: list[Item]):\n    for x in xs: x.price()",
        "def go(xs: tuple[Item, ...]): return [x.price() for x in xs]",
        "def go(xs: list[Item]):\n    for i, x in enumerate(sorted(xs)): x.price()",
        "def go(xs: dict[str, Item]): xs['a'].price()",
        "def go(xs: dict[Other, Item]):\n    for k, v in xs.items(): v.price()",
        "def go(*xs: Item): xs[0].price()",
        "def make() -> tuple[Other, Item]: ...\ndef go():\n    a, b = make()\n    b.price()",
        "def make(): return Item()\ndef go(): make().price()",
        "async def make() -> Item: ...\nasync def go(): (await make()).price()",
        "def go():\n    x = Other()\n    x = Item()\n    x.price()",
        "def go(x):\n    if isinstance(x, Item): x.price()",
        "def go(x: Other):\n    if not isinstance(x, Item): return\n    x.price()",
        "def go(x): cast(Item, x).price()",
        "def go():\n    if x := Item(): x.price()",
        "class A:\n    def __init__(self, x: Item): self.x = x\n    def go(self): self.x.price()",
        "class A:\n def a(self): self.x = Item()\n def go(self):\n  self.x = self.x\n  self.x.price()",
        "class A:\n    @property\n    def x(self) -> Item: ...\ndef go(a: A): a.x.price()",
        "class A:\n    maker = Item\n    def go(self): self.maker().price()",
        "class A(Item):\n    def __enter__(self: T) -> T: ...\ndef go():\n    with A() as a: a.price()",
        "@contextmanager\ndef opened():\n    yield Item()\ndef go():\n    with opened() as x: x.price()",
        "class A(Item):\n    @classmethod\n    def new(cls): return cls()\ndef go(): A.new().price()",
        "T = TypeVar('T')\nclass B(Generic[T]):\n def f(self) -> T: ...\ndef go(b: B[Item]): b.f().price()",
        "class Box[T]:\n    held: T\nclass Full(Box[Item]): ...\ndef go(b: Full): b.held.price()",
        "T = TypeVar('T', bound='Item')\ndef go(x: T): x.price()",
        "class A:\n    def __iter__(self) -> Iterator[Item]: ...\ndef go(a: A):\n    for x in a: x.price()",
        "def go(make: Callable[[], Item]): make().price()",
        "def go():\n    try: ...\n    except Item as x: x.price()",
        "shared = Item()\ndef go(): shared.price()",
    ],
)
def test_the_receiver_is_known_from(graph_of, code):
    found = graph_of({"shop.py": SHOP, "use.py": f"from shop import Item, Other\n{code}\n"})
    assert {name for name in found.targets("go") if name.endswith("price")} == {"Item.price"}


@pytest.mark.parametrize(
    "code",
    [
        "def go(x): x.log()",
        "import logging\nlogger = logging.getLogger()\ndef go(): logger.log()",
        "from audit import log\ndef go(log): log()",
        "from audit import log\ndef go(xs): return [log() for log in xs]",
        "from audit import log\ndef go(x):\n    match x:\n        case [log]: log()",
        "from math import log\ndef go(): log()",
        "class A:\n    def log(self): ...\n    def go(self): log()",
    ],
)
def test_a_name_alone_proves_nothing(graph_of, code):
    assert graph_of({"audit.py": "def log(): ...\n", "use.py": code}).targets("go") == set()


def test_guesses_and_calls_through_a_replaceable_field_are_marked(graph_of):
    found = graph_of(
        {
            "a.py": """
        class Cart:
            def add_item(self): ...
        class Shop:
            cart_class = Cart
            def go(self, thing):
                thing.add_item()
                return self.cart_class()
    """
        }
    )
    assert found.targets("go") == set()
    assert found.targets("go", certain=False) == {"Cart.add_item", "Cart"}


def test_a_row_that_a_library_returns_is_guessed_to_be_of_a_class_that_extends_the_library(graph_of):
    found = graph_of(
        {
            "a.py": """
        import orm
        class Base(orm.Model): ...
        class User(Base):
            def check_password(self): ...
            def get_size(self): ...
        class Report:
            def to_text(self): ...
        def sign_in():
            user = orm.session.first(User)
            user.check_password(), user.to_text(), orm.get_size()
    """
        }
    )
    assert found.targets("sign_in") == set()
    assert found.targets("sign_in", certain=False) == {"User.check_password"}


def test_members_follow_the_method_resolution_order(graph_of):
    found = graph_of(
        {
            "a.py": """
        class Base:
            LIMIT = 1
            def run(self): ...
        class Left(Base): ...
        class Right(Base):
            def run(self): super().run()
        class Both(Left, Right):
            def go(self, other: Left):
                return self.run(), self.LIMIT
    """
        }
    )
    assert found.targets("Both.go") == {"Right.run"}
    assert found.targets("Both.go", "uses") == {"Base.LIMIT", "Left"}
    assert found.targets("Right.run") == found.targets("Right.run", "overrides") == {"Base.run"}
    assert found.targets("Both", "inherits") == {"Left", "Right"}


def test_nested_functions_and_decorators(graph_of):
    found = graph_of(
        {
            "a.py": """
        def mark(f): ...
        def second(): ...
        @mark
        def outer():
            def first(): second()
            def second(): ...
            first()
    """
        }
    )
    assert found.targets("a.py::outer") == {"mark", "outer.first"}
    assert found.targets("first") == {"outer.second"}


def test_both_branches_count(graph_of):
    code = "from shop import *\ndef go(a):\n    x = Item()\n    if a:\n        x = Other()\n    x.price()\n"
    assert {"Item.price", "Other.price"} < graph_of({"shop.py": SHOP, "use.py": code}).targets("go")


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("[A(x) for x in xs][0].go()", {"A.go"}),
        ("{x: A(x) for x in xs}[key].go()", {"A.go"}),
        ("[A() for A in xs][0].go()", set()),
        ("max(xs, key=len).go()", {"B.go"}),
        ("min(A(), xs[0]).go()", {"A.go", "B.go"}),
        ("next(filter(None, xs)).go()", {"B.go"}),
        ("new.go()", {"A.go"}),
        ("match key:\n        case A() | B(): key.go()", {"A.go", "B.go"}),
        ("match key:\n        case A() as a: a.go()", {"A.go"}),
        ("match key:\n        case A(): pass\n        case [B()]: key.go()", set()),
    ],
)
def test_receivers_from_comprehensions_builtins_and_patterns(graph_of, code, expected):
    classes = "class A:\n    def go(self): ...\nclass B:\n    def go(self): ...\nN = NewType('N', A)\n"
    found = graph_of({"a.py": f"{classes}def run(xs: list[B], key, new: N):\n    {code}\n"})
    assert found.targets("run") - {"A"} == expected


@pytest.mark.parametrize("alias", ["A", "A | None", '"A | None"', "Optional[A]"])
def test_a_declared_type_alias_stands_for_its_value(graph_of, alias):
    source = f"class A:\n    def go(self): ...\nB: t.TypeAlias = {alias}\ndef run(b: B): b.go()\n"
    assert graph_of({"a.py": source}).targets("run") == {"A.go"}
