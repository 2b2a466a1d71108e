"""Changes are classified from two versions of real files, and followed to what they affect."""

import re
from textwrap import dedent

import pytest

from mkdocs_repoplan.cache import Cache
from mkdocs_repoplan.changes import impact
from mkdocs_repoplan.changes.impact import history
from mkdocs_repoplan.graph.build import build_graph
from mkdocs_repoplan.repo.inventory import take_inventory
from mkdocs_repoplan.state import State


class Edit:
    def __init__(self, before, after):
        self.before, self.after = before, after
        self.changes = impact.classify(before, after)
        self.impacted = impact.impacted_by(self.changes, before, after)

    @property
    def kinds(self):
        return {(change.kind, change.id.rpartition("::")[2]) for change in self.changes}

    def at(self, level):
        """Name definitions, and give a statement by its file and first line."""
        found = (each for each in self.impacted if each.level == level)
        return {e.id.rpartition("::")[2] if e.id != e.path else f"{e.path}:{e.start}" for e in found}

    def block(self, name):
        return next(each for each in self.impacted if each.id.endswith(f"::{name}"))

    @property
    def tests(self):
        return [t.pytest or t.id for t in impact.tests_for(self.changes, self.before, self.after)]


@pytest.fixture
def edit(make_repo, tmp_path):
    """Compare files with a copy in which each is replaced, deleted (None) or edited (old, new)."""

    def version(name, files):
        inventory = take_inventory(make_repo(files, name=name, commit=False))
        return impact.Version(inventory, build_graph(inventory, Cache(State(tmp_path / "state"))))

    def compare(files, edits):
        old = {path: dedent(text).removeprefix("\n") for path, text in files.items()}
        new = dict(old)
        for path, how in edits.items():
            if isinstance(how, tuple):
                assert how[0] in old[path]
                new[path] = old[path].replace(*how)
            else:
                new[path] = how and dedent(how).removeprefix("\n")
        return Edit(version("old", old), version("new", {p: t for p, t in new.items() if t is not None}))

    return compare


PRICE = """\
def price(item, rate=1):
    total = item.cost * rate
    if item.taxed:
        total += item.tax(rate)
    return round(total, 2)
"""
SHOP = {
    "shop/__init__.py": "from shop.prices import price\n",
    "shop/prices.py": PRICE,
    "shop/cart.py": """
        from shop.prices import price

        def total(items):
            return sum(price(item) for item in items)

        def checkout(items):
            return total(items)

        print(
            price(None),
        )
        # price
        SAMPLE = price(None)
        """,
    "shop/report.py": "import shop\n\ndef report(item):\n    return shop.price(item)\n",
    "tests/test_cart.py": """
        from shop.cart import checkout

        class TestCart:
            def test_checkout(self):
                assert checkout([]) == 0

        def test_nothing():
            assert 1
        """,
}
CALLERS = {"total", "report", "SAMPLE", "shop/cart.py:9"}


def test_a_signature_change_affects_callers_directly_and_theirs_indirectly(edit):
    found = edit(SHOP, {"shop/prices.py": ("rate=1", "rate")})
    assert found.kinds == {("signature", "price")}
    assert found.at("direct") == CALLERS
    assert found.at("indirect") == {"checkout", "TestCart.test_checkout"}
    assert [(e.source, e.line) for e in found.block("checkout").chain] == [
        ("shop/cart.py::total", 4),
        ("shop/cart.py::checkout", 7),
    ]
    assert found.tests == ["tests/test_cart.py::TestCart::test_checkout"]


def test_a_body_change_is_a_level_weaker(edit):
    found = edit(SHOP, {"shop/prices.py": ("    return", "        return")})
    assert found.kinds == {("body", "price")}
    assert (found.at("direct"), found.at("indirect")) == (set(), CALLERS)
    assert "checkout" in found.at("potential")


def test_the_end_of_a_long_signature_counts(edit):
    parameters = ", ".join(f"option_{number}: int = 0" for number in range(40))
    found = edit({"a.py": f"def f({parameters}):\n    pass\n"}, {"a.py": ("39: int", "39: str")})
    assert found.kinds == {("signature", "f")}


def test_a_decorator_is_part_of_the_signature_and_its_own_affects_what_it_wraps(edit):
    files = {"a.py": "def mark(f):\n    return f\n\n@mark\ndef g():\n    pass\n\ndef h():\n    pass\n"}
    found = edit(
        files, {"a.py": files["a.py"].replace("mark(f)", "mark(f, x)").replace("def h", "@x\ndef h")}
    )
    assert found.kinds == {("signature", "mark"), ("signature", "h")}
    assert found.at("direct") == {"g"}


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        (
            "a.py",
            "import os, re\ndef f(a, b):\n  return 'x'\nclass C:\n  x = 1\n  def g(self): pass\nf(1, 2)\n",
            '"""Doc."""\r\nimport re\r\nimport os\r\nclass C:\r\n    def g(self):\r\n'
            '        """Doc."""\r\n        pass\r\n'
            "    x=1\r\n# Why\r\ndef f(\r\n    a,  # first\r\n    b,\r\n):\r\n"
            '    return "x"\r\nf(1,\\\r\n 2)\r\n',
        ),
        (
            "a.py",
            "class C:\n  def f(self):\n    self.x = 1\n  def g(self):\n    self.x = 2\n",
            "class C:\n  def g(self):\n    self.x = 2\n  def f(self):\n    self.x = 1\n",
        ),
        (
            "A.java",
            "class A {\n  void f(int n) {}\n  void f() {}\n}\n",
            "class A {\n  // First\n  void f() {\n  }\n  void f(int n) {}\n}\n",
        ),
        (
            "a.ts",
            "interface P { x: number; y: number }\nconst f = (a) => { return 'x' }\nlet z = 1\n",
            '/** Doc */\nconst f = (a) => {\n  return "x";\n};\n'
            "interface P {\n  x: number;\n  y: number;\n}\nlet z = 1\n",
        ),
    ],
)
def test_comments_layout_and_order_are_no_change(edit, path, old, new):
    assert edit({path: old}, {path: new}).changes == []


@pytest.mark.parametrize(
    ("old", "new"),
    [('"a b"', '"a  b"'), ("(a,)", "(a)"), ("a,", "a"), ("a[1,]", "a[1]"), (r'"a\nb"', r'"a\nc"')],
)
def test_what_only_looks_like_layout_is_a_change(edit, old, new):
    assert edit({"a.py": f"def f(a):\n    return {old}\n"}, {"a.py": (old, new)}).kinds == {("body", "f")}


def test_order_nesting_and_what_the_grammar_skips_are_changes(edit):
    cases = {
        "calls.py": ("a()\nb()\n", "b()\na()\n"),
        "early.py": ("X = 1\nprint(X)\n", "print(X)\nX = 1\n"),
        "late.py": ("set_up()\nimport b\n", "import b\nset_up()\n"),
        "nested.py": ("if a:\n    b()\nC = 1\n", "if a:\n    b()\n    C = 1\n"),
        "branch.py": ("if a:\n  X = 1\nelse:\n  X = 2\n", "if a:\n  X = 2\nelse:\n  X = 1\n"),
        "tuple.py": ("X = 1\n", "X = 1,\n"),
        "future.py": ("import os\n", "from __future__ import annotations\nimport os\n"),
        "loop.go": ("package a\nfunc f() { for ; a(); {} }\n", "package a\nfunc f() { for a(); ; {} }\n"),
        "tag.go": ("//go:build linux\n\npackage a\n", "//go:build js\n\npackage a\n"),
        "a.rs": ("pub use b::c;\n", "use b::c;\n"),
        "a.rb": ("class A\n  def f; end\n  private\nend\n", "class A\n  private\n  def f; end\nend\n"),
        "a.vue": ("<p>a</p>\n<script>\nf()\n</script>\n", "<p>b</p>\n<script>\nf()\n</script>\n"),
    }
    found = edit(*({path: texts[side] for path, texts in cases.items()} for side in (0, 1)))
    assert [change.path for change in found.changes] == sorted(cases)


def test_fields_that_swap_places_affect_whoever_makes_the_record(edit):
    code = "@dataclass\nclass P:\n    x: int\n    y: int\n    z: int\ndef f():\n    return P(1, 2, 3)\n"
    found = edit({"a.py": code}, {"a.py": ("x: int\n    y", "y: int\n    x")})
    assert (found.kinds, found.at("direct")) == ({("field", "P.x"), ("field", "P.y")}, {"f"})


def test_a_statement_may_affect_the_users_of_a_variable_that_it_fills(edit):
    found = edit({"a.py": "X = {}\nX['a'] = 1\ndef f():\n    return X\n"}, {"a.py": ("1", "2")})
    assert found.at("potential") == {"f"}


def test_a_new_variant_leaves_the_others_alone_but_may_affect_a_match(edit):
    code = "enum E {\n    A,\n}\nfn f(e: E) {\n    match e { E::A => {} }\n}\n"
    found = edit({"a.rs": code}, {"a.rs": ("A,", "A,\n    B,")})
    assert (found.kinds, found.at("potential")) == ({("added", "E.B")}, {"f"})


NUMBERED = {
    "a.go": ("package a\n\nconst (\n\tA = iota\n\tB\n\tC = 9\n\tD\n)\n", "\tB\n", "\tNew\n"),
    "a.py": ("class E(Enum):\n    A = auto()\n    B = auto()\n    C = 9\n", "    B =", "    New = auto()\n"),
    "a.ts": ("enum E {\n  A,\n  B,\n  C = 9,\n  D,\n}\n", "  B,", "  New,\n"),
    "a.c": ("enum E {\n  A,\n  B,\n  C = 9,\n  D,\n};\n", "  B,", "  New,\n"),
}


@pytest.mark.parametrize("path", NUMBERED)
def test_a_new_constant_renumbers_those_that_count_on_from_it(edit, path):
    code, second, inserted = NUMBERED[path]
    found = edit({path: code}, {path: (second, inserted + second)})
    assert {name.rpartition(".")[2] for kind, name in found.kinds if kind == "field"} == {"B"}


def test_the_parts_of_a_new_file_do_not_affect_each_other(edit):
    code = "def f():\n    pass\nclass A:\n    def g(self):\n        f()\n"
    assert edit({"a.py": ""}, {"b.py": code}).impacted == []


@pytest.mark.parametrize(
    ("how", "direct"),
    [
        (("\tF(a int)", "\tF(a string)"), {"P.F"}),
        (("P) F(a int)", "P) F(a string)"), {"I.F"}),
        (("\tF(a int)", "\tF(a int)\n\tG()"), {"P"}),
    ],
)
def test_a_go_type_and_an_interface_that_no_longer_fit_affect_each_other(make_repo, tmp_path, how, direct):
    code = "package a\ntype I interface {\n\tF(a int)\n}\ntype P struct{}\nfunc (p P) F(a int) {\n}\n"
    root, state = make_repo({"go.mod": "module a\n", "a.go": code}), State(tmp_path / "state")
    (root / "a.go").write_text(code.replace(*how))
    now = impact.Version(inventory := take_inventory(root), build_graph(inventory, Cache(state)))
    found = impact.impacted_by(*history.changes_since("HEAD", now, Cache(state)), now)
    assert {each.id.removeprefix("a.go::") for each in found if each.level == "direct"} == direct


def test_users_of_something_deleted_are_reported_at_todays_lines(edit):
    edits = {
        "shop/prices.py": "",
        "shop/cart.py": ("def total", "\n\n\ndef total"),
        "shop/report.py": ("shop.price(item)", "0"),
    }
    found = edit(SHOP, edits)
    assert ("deleted", "price") in found.kinds
    assert found.at("direct") == {
        "total",
        "SAMPLE",
        "shop/cart.py:1",
        "shop/cart.py:12",
        "shop/__init__.py:1",
    }
    assert (found.block("total").start, found.block("total").line) == (6, 7)
    assert found.tests == ["tests/test_cart.py::TestCart::test_checkout"]


def test_a_rename_affects_only_what_has_not_followed_it(edit):
    edits = {
        "shop/prices.py": ("price", "cost_of"),
        "shop/cart.py": dedent(SHOP["shop/cart.py"])
        .replace("price(", "cost_of(")
        .replace("import price", "import cost_of"),
    }
    found = edit(SHOP, edits)
    assert [c.old_id for c in found.changes if c.kind == "renamed"] == ["shop/prices.py::price"]
    assert not {"added", "deleted"} & {kind for kind, _ in found.kinds}
    assert found.at("direct") == {"report", "shop/__init__.py:1"}


def test_unlike_functions_are_no_rename(edit):
    found = edit({"a.py": "def up(x):\n    return x + 1\n"}, {"a.py": "def down(x):\n    return x - 1\n"})
    assert found.kinds == {("deleted", "up"), ("added", "down")}


def test_a_renamed_file_is_one_change_and_its_edits_are_still_seen(edit):
    found = edit(SHOP, {"shop/prices.py": None, "shop/costs.py": PRICE.replace("2)", "3)")})
    assert found.kinds == {("renamed", "shop/costs.py"), ("body", "price")}
    assert {"shop/cart.py:1", "shop/__init__.py:1", "total"} <= found.at("direct")


def test_a_move_whose_imports_followed_affects_nothing(edit):
    moved = ("shop.prices", "shop.costs")
    files = SHOP | {"shop/costs.py": "RATE = 1\n"}
    edits = {
        "shop/prices.py": "",
        "shop/costs.py": f"RATE = 1\n{PRICE}",
        "shop/cart.py": moved,
        "shop/__init__.py": moved,
    }
    found = edit(files, edits)
    assert {kind for kind, _ in found.kinds} == {"renamed", "import"}
    assert found.impacted == []


def test_a_dropped_import_affects_the_users_of_its_name_here_and_where_it_was_passed_on(edit):
    files = SHOP | {
        "a.py": "import os, re\n\ndef f():\n    return os.sep\n\ndef g():\n    return re.I  # os\n"
    }
    found = edit(files, {"shop/__init__.py": "", "a.py": ("os, re", "re")})
    assert found.kinds == {("import", "shop/__init__.py"), ("import", "a.py")}
    assert found.at("direct") == {"f", "report"}


def test_a_dropped_wildcard_affects_what_came_through_it(edit):
    files = SHOP | {"shop/__init__.py": "from shop.prices import *\n\ndef twice(n):\n    return n * 2\n"}
    assert edit(files, {"shop/__init__.py": ("from shop.prices import *", "")}).at("direct") == {"report"}


def test_an_import_that_moves_into_its_user_affects_nothing(edit):
    rest = "def g(x):\n    return x.os\n"
    old, new = "import os\ndef f():\n    return os.sep\n", "def f():\n    import os\n    return os.sep\n"
    assert edit({"a.py": old + rest}, {"a.py": new + rest}).impacted == []


SHAPES = {
    "shapes.py": """
        from dataclasses import dataclass

        class Shape:
            unit = "m"

            def __init__(self, name):
                self.name = name

            def area(self):
                return 0

        class Square(Shape):
            def area(self):
                return 1

        @dataclass
        class Point:
            x: int

        def measure(shape: Shape):
            return shape.area()

        def label(shape: Shape):
            return shape.unit

        def square():
            return Square("a")

        def origin():
            return Point(0)
        """
}


@pytest.mark.parametrize(
    ("how", "change", "direct"),
    [
        (
            ("self):\n        return 0", "self, k):\n        return 0"),
            ("signature", "Shape.area"),
            {"Square.area", "measure"},
        ),
        (
            ("self):\n        return 1", "self, k):\n        return 1"),
            ("signature", "Square.area"),
            {"Shape.area", "measure"},
        ),
        (("self, name)", "self, name, size)"), ("signature", "Shape.__init__"), {"square"}),
        (('"m"', "None"), ("field", "Shape.unit"), {"label"}),
        (("x: int", "x: int\n    y: int"), ("added", "Point.y"), {"origin"}),
        (("class Shape:", "class Shape(dict):"), ("declaration", "Shape"), {"Square", "measure", "label"}),
    ],
)
def test_each_change_to_a_class_has_its_own_reach(edit, how, change, direct):
    found = edit(SHAPES, {"shapes.py": how})
    assert (found.kinds, found.at("direct")) == ({change}, direct)


@pytest.mark.parametrize(
    ("method", "use"),
    [
        ("__enter__", "with box as b: pass"),
        ("__aexit__", "async with box: pass"),
        ("__iter__", "return [x for x in box]"),
        ("__aiter__", "async for x in box: pass"),
        ("__contains__", "return 1 not in box"),
        ("__eq__", "return box != 1"),
        ("__add__", "return box + 1"),
        ("__len__", "return len(box)"),
        ("__getitem__", "return dict(box)"),
        ("__getitem__", "return box[1]"),
        ("__setitem__", "box[1] = 2"),
    ],
)
def test_syntax_that_runs_a_special_method_is_affected_by_it(edit, method, use):
    code = f"class Box:\n  def {method}(self): pass\nasync def f(box: Box):\n  {use}\ndef g():\n  Box()\n"
    found = edit({"a.py": code}, {"a.py": ("(self)", "(self, k)")})
    assert (found.at("direct"), found.at("potential")) == ({"f"}, {"g"})


def test_a_subscript_is_followed_on_self_and_on_what_a_generator_sends_back(edit):
    code = """
        from typing import Generator

        class Box:
            def __getitem__(self): pass
            def first(self):
                return self[0]

        def f(boxes: Generator[Box, None, None]):
            return boxes.send(None)[0]
        """
    assert edit({"a.py": code}, {"a.py": ("__(self)", "__(self, k)")}).at("direct") == {"Box.first", "f"}


def test_a_renamed_class_takes_its_members_along(edit):
    found = edit(SHAPES, {"shapes.py": ("class Square", "class Box")})
    assert (found.kinds, found.at("direct")) == ({("renamed", "Box")}, {"square"})


def test_a_guess_and_all_behind_it_are_only_potential(edit):
    code = (
        "class A:\n    def add_up(self):\n        pass\n\ndef f(x):\n    x.add_up()\n\ndef g():\n    f(1)\n"
    )
    found = edit({"a.py": code}, {"a.py": ("(self)", "(self, n)")})
    assert {each.level for each in found.impacted} == {"potential"}
    assert found.at("potential") == {"f", "g"}


def test_files_that_cannot_be_compared_are_listed(edit):
    files = {"a.lua": "x = 1\n", "b.yml": "a: 1\n", "c.py": "def f():\n    pass\n"}
    found = edit(files, {"a.lua": ("1", "2"), "b.yml": None, "c.py": ("pass", "pass\n)(")})
    assert {c.path for c in found.changes if c.kind == "unparsed"} == set(files)


LANGUAGES = {
    "a.go": "package a\nfunc inner(n int) int {\n\treturn 1\n}\nfunc outer() int {\n\treturn inner(2)\n}\n",
    "a.ts": "const inner = (n: number) => {\n  return 1;\n};\nfunction outer() {\n  return inner(2);\n}\n",
    "a.js": "function inner(n) {\n  return 1;\n}\nfunction outer() {\n  return inner(2);\n}\n",
    "a.vue": "<script>\nfunction inner(n) {\n  return 1;\n}\nfunction outer() { inner() }\n</script>\n",
    "a.rs": "fn inner(n: i32) -> i32 {\n    1\n}\nfn outer() -> i32 {\n    inner(2)\n}\n",
    "A.java": "class A {\n  int inner(int n) {\n    return 1;\n  }\n  int outer() { inner(2); }\n}\n",
    "A.cs": "class A {\n  int inner(int n) => 1;\n  int outer() {\n    return inner(2);\n  }\n}\n",
    "a.kt": "fun inner(n: Int): Int {\n  return 1\n}\nfun outer(): Int {\n  return inner(2)\n}\n",
    "a.c": "int inner(int n) {\n  return 1;\n}\nint outer(void) {\n  return inner(2);\n}\n",
    "a.cpp": "int inner(int n) {\n  return 1;\n}\nint outer() {\n  return inner(2);\n}\n",
    "a.rb": "def inner(n)\n  1\nend\ndef outer\n  inner(2)\nend\n",
    "a.php": "<?php\nfunction inner($n) {\n  return 1;\n}\nfunction outer() {\n  return inner(2);\n}\n",
}


@pytest.mark.parametrize(
    ("rewrite", "kind", "level"),
    [
        (lambda text: text.replace("1", "7"), "body", "indirect"),
        (lambda text: re.sub(r"\bn\b", "m", text), "signature", "direct"),
        (lambda text: text.replace("inner", "deeper", 1), "renamed", "direct"),
    ],
)
def test_every_language_tells_the_kinds_apart(edit, rewrite, kind, level):
    files = {f"{number}/{path}": text for number, (path, text) in enumerate(LANGUAGES.items())}
    found = edit(files, {path: rewrite(text) for path, text in files.items()})
    assert {(change.path, change.kind) for change in found.changes} == {(path, kind) for path in files}
    assert {(e.path, e.level, e.id[-5:]) for e in found.impacted} == {
        (path, level, "outer") for path in files
    }


def test_a_block_is_a_method_rather_than_the_field_it_sets_or_else_a_statement(edit):
    now = edit(SHOP | SHAPES, {}).after
    assert impact.block_at(now, "shapes.py", 7) == impact.SourceBlock(
        "shapes.py::Shape.__init__", "shapes.py", 6, 7
    )
    assert impact.block_at(now, "shop/cart.py", 10) == impact.SourceBlock(
        "shop/cart.py", "shop/cart.py", 9, 11
    )
