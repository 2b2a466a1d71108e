"""Deep hierarchies, long chains of imports and crowds of equal interfaces are resolved whole."""

import pytest

from mkdocs_repoplan.cache import Cache
from mkdocs_repoplan.graph.build import build_graph
from mkdocs_repoplan.graph.resolution.answers import MAX_DEPTH
from mkdocs_repoplan.graph.resolution.structural import MANY
from mkdocs_repoplan.repo.inventory import take_inventory
from mkdocs_repoplan.state import State

DEPTH = MAX_DEPTH + 30


def test_a_class_finds_the_members_of_every_level_above_it(graph_of):
    levels = [f"class L{n}(L{n - 1}):\n    def m{n}(self): ...\n" for n in range(1, DEPTH)]
    calls = "".join(f"    last.m{n}()\n" for n in range(DEPTH))
    found = graph_of(
        {
            # This file is resolved first, so nothing is known yet of the levels.
            "a.py": f"from levels import L{DEPTH - 1}\ndef use(last: L{DEPTH - 1}):\n{calls}",
            "levels.py": "class L0:\n    def m0(self): ...\n" + "".join(levels),
        }
    )
    assert found.targets("use", "calls") == {f"L{n}.m{n}" for n in range(DEPTH)}


def test_an_update_at_the_end_of_a_deep_hierarchy_equals_a_clean_run(make_repo, tmp_path):
    levels = "".join(f"class L{n}(L{n - 1}): ...\n" for n in range(1, DEPTH))
    user = f"from levels import L{DEPTH - 1}\ndef use(): L{DEPTH - 1}().run()\n"
    root = make_repo({"levels.py": "class L0:\n    def run(self): ...\n" + levels, "z.py": user})
    build_graph(take_inventory(root), Cache(State(tmp_path / "kept")))
    (root / "z.py").write_text("\n" + user)
    updated = build_graph(take_inventory(root), Cache(State(tmp_path / "kept")))
    assert "levels.py::L0.run" in {edge.target for edge in updated.edges if edge.source == "z.py::use"}
    assert updated == build_graph(take_inventory(root), Cache(State(tmp_path / "clean")))


def test_type_arguments_and_overloads_pass_down_a_deep_hierarchy(graph_of):
    levels = "".join(f"class L{n}<T> extends L{n - 1}<T> {{ void put() {{}} }}\n" for n in range(1, 40))
    found = graph_of(
        {
            "Levels.java": "class L0<T> { T get() { return null; } void put(int n) {} }\n" + levels,
            "Shop.java": """
                class Item { void price() {} }
                class Shop extends L39<Item> { void sell() { get().price(); put(); put(1); } }
            """,
        }
    )
    assert found.targets("sell", "calls") == {"L0.get", "Item.price", "L39.put", "L0.put"}


@pytest.mark.parametrize("imported", ["price", "*"])
def test_a_name_is_followed_through_a_long_chain_of_reexports(graph_of, imported):
    files = {f"m{n}.py": f"from m{n - 1} import {imported}\n" for n in range(1, DEPTH)}
    user = f"from m{DEPTH - 1} import price\ndef use(): price()\n"
    found = graph_of({"a.py": user, "m0.py": "def price(): ...\n", **files})
    assert found.targets("use", "calls") == {"price"}


def test_among_many_wildcard_imports_the_last_that_has_a_name_wins(graph_of):
    files = {f"m{n}.py": f"def only{n}(): ...\ndef common(): ...\n" for n in range(30)}
    files["m3.py"] = "from far import *\n"
    files["m4.py"] = "from far import other as renamed\n"
    imports = "".join(f"from m{n} import *\n" for n in range(30))
    user = imports + "def use(): only0(), common(), far(), renamed()\n"
    found = graph_of({**files, "far.py": "def far(): ...\ndef other(): ...\n", "a.py": user})
    called = {edge.target for edge in found.graph.edges if edge.source == "a.py::use"}
    assert called == {"m0.py::only0", "m29.py::common", "far.py::far", "far.py::other"}


def closers(count):
    files = {"go.mod": "module shop\n"}
    for n in range(count):
        files[f"p{n}/file.go"] = f"""
            package p{n}
            type Closer{n} interface {{ Close() error }}
            type File{n} struct{{}}
            func (f *File{n}) Close() error {{ return nil }}
            func Finish(c Closer{n}) {{ c.Close() }}
        """
    return files


def test_a_type_implements_each_of_a_few_equal_interfaces(graph_of):
    assert graph_of(closers(MANY)).targets("File0", "inherits") == {f"Closer{n}" for n in range(MANY)}


def test_of_many_equal_interfaces_a_type_implements_those_whose_package_it_meets(graph_of):
    count = MANY + 5
    imports = "".join(f'import "shop/p{n}"\n' for n in range(count))
    each_alone = "".join(f"p{n}.Finish(nil)\n" for n in range(count))
    found = graph_of(
        {
            **closers(count),
            "p0/uses.go": 'package p0\nimport "shop/p1"\nfunc Stop() { p1.Finish(&File0{}) }\n',
            "main.go": f"package main\n{imports}"
            "func small() {\nfile := &p0.File0{}\np2.Finish(file)\n}\n"
            f"func main() {{\np3.Finish(&p0.File0{{}})\n{each_alone}}}\n",
        }
    )
    assert found.targets("File0", "inherits") == {"Closer0", "Closer1", "Closer2", "Closer3"}
    assert found.targets("File9.Close", "overrides") == {"Closer9.Close"}
