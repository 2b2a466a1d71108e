import pytest

AROUND = "def before():\n    return 1\n\n{}\n\n\ndef after():\n    return before()\n"
METHODS = "class A:\n    def first(self):\n        pass\n\n{}\n\n    def last(self):\n        self.first()\n"


@pytest.mark.parametrize(
    "broken",
    ["def oops(:", "def oops():\n    x = foo(1,", "def oops():\n    return [{", "class Oops(\n", "x = ("],
)
def test_a_syntax_error_costs_only_its_definition(graph_of, broken):
    found = graph_of({"a.py": AROUND.format(broken)})
    start = 7 + broken.count("\n")
    assert (found.lines("before"), found.lines("a.py::after")) == ((1, 2), (start, start + 1))
    assert found.targets("after") == {"before"}


@pytest.mark.parametrize("broken", ["    def oops(self,", "    def oops(self):\n        x = foo(1,"])
def test_a_broken_method_leaves_the_rest_of_its_class(graph_of, broken):
    assert graph_of({"a.py": METHODS.format(broken)}).targets("A.last") == {"A.first"}


def test_a_definition_whose_name_is_missing_holds_no_others(graph_of):
    found = graph_of({"a.py": "def moor(): ...\ndef add(a):\n    a.b(1).!!set ()\n :\n        a.b(c)\n"})
    assert found.symbol("moor").parent == "a.py" and "a.py::" not in found.graph.symbols


def test_deep_nesting_is_refused_with_the_reason(graph_of):
    found = graph_of({"a.py": "x = " + "[1,\n" * 5000 + "]\n" * 5000, "b.py": "def fine(): ...\n"})
    assert found.graph.unparsed == {"a.py": "brackets nest more than 200 deep"}
    assert found.lines("fine") == (1, 1)


@pytest.mark.parametrize(
    "code",
    [
        "def go():\n    return (start()\n" + "    .more()\n" * 5000 + ")",
        "def go():\n    x = start()\n" + "    x = x.a() or x.b()\n" * 2000,
        "def go():\n    return (start()\n" + "    + 1\n" * 5000 + ")",
        "".join(f"def f{n}(): return f{n + 1}()\n" for n in range(2000)) + "def go(): start(), f0().x()",
        "class C0: ...\n" + "".join(f"class C{n + 1}(C{n}): ...\n" for n in range(500)) + "def go(): start()",
        "class A(B): ...\nclass B(A): ...\na = b\nb = a\ndef go(): start(), a.x(), A.y()",
    ],
    ids=["calls", "assignments", "sums", "results", "bases", "cycles"],
)
def test_long_chains_and_cycles_end(graph_of, code):
    assert "start" in graph_of({"a.py": f"def start(): ...\n{code}\n"}).targets("go")


@pytest.mark.parametrize("broken", ["x = f(1,", 'x = "abc', "if (x) {"])
def test_a_broken_method_leaves_a_namespace_that_is_not_indented(graph_of, broken):
    methods = "".join(
        f"  void {name}() {{\n    {body}\n  }}\n" for name, body in [("a", ""), ("b", broken), ("c", "a();")]
    )
    found = graph_of({"a.cpp": f"namespace n {{\nclass K {{\npublic:\n{methods}}};\n}}  // namespace n\n"})
    assert found.targets("n.K.c") == {"n.K.a"}
