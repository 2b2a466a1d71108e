"""An update gives what a clean run gives, and does less work."""

import dataclasses
import random

import pytest

from mkdocs_repoplan.cache import Cache, Memo
from mkdocs_repoplan.graph import store, workers
from mkdocs_repoplan.graph.build import build_graph, current_facts
from mkdocs_repoplan.graph.compact import cached_graph
from mkdocs_repoplan.graph.model import Relation
from mkdocs_repoplan.graph.resolution import lineage, names
from mkdocs_repoplan.repo.inventory import take_inventory
from mkdocs_repoplan.state import State

# Few names and many ways to tie them together, so that an edit often changes what another file means.
# {m} is a module, {T} and {U} are types, {f} and {g} are functions or members.
STATEMENTS = {
    "p/{m}.py": [
        "from p.{m} import {T}, {f}",
        "from .{m} import {T} as {U}",
        "from .{m} import *",
        "from . import {m}",
        "__all__ = ['{T}', '{f}']",
        "class {T}({U}):\n    def {f}(self): return self.{g}()",
        "class {T}:\n    def {f}(self) -> {U}: ...\n    def {g}(self): self.{f}().{g}()",
        "class {T}:\n    def __init__(self): self.{f} = {U}()\n    def {g}(self): self.{f}.{g}()",
        "def {f}(): return {g}()",
        "def {f}(): return {T}()",
        "def {f}(x: {T}, y): x.{g}().{f}(), {g}().{f}(), {m}.{g}(), y.{g}()",
        "{f} = {T}()",
        "{T} = {U}",
    ],
    "src/{m}.ts": [
        "import {{ {T}, {f} }} from './{m}'",
        "import * as {m} from './{m}.js'",
        "export * from './{m}'",
        "export {{ {T} as {U} }} from './{m}'",
        "export class {T} extends {U} {{ {f}() {{ this.{g}() }} }}",
        "export class {T} {{ {f}(): {U} {{ }} {g}() {{ this.{f}().{g}() }} }}",
        "export const {f} = () => new {T}()",
        "function {f}(x: {T}) {{ x.{g}().{f}(); {g}().{f}(); {m}.{g}() }}",
        "export type {T} = {U}",
    ],
    "{d}/{m}.go": [
        'import "x/{d}"',
        "type {T} struct {{ {U} }}",
        "type {T} interface {{ {f}() }}",
        "func (x *{T}) {f}() {{ x.{g}() }}",
        "func (x {T}) {f}() *{U} {{ return nil }}",
        "func {f}(x {d}.{T}) {U} {{ x.{g}().{f}(); {g}().{f}() }}",
    ],
    "src/{m}.rs": [
        "use crate::{m}::{T};",
        "pub use crate::{m}::*;",
        "pub struct {T};",
        "pub trait {T} {{ fn {f}(&self) {{}} }}",
        "impl {T} {{ pub fn {f}(&self) -> {U} {{ self.{g}().{f}() }} }}",
        "impl {U} for {T} {{ fn {f}(&self) {{ self.{g}() }} }}",
        "pub fn {f}(x: &{T}) -> {U} {{ x.{g}(); {g}().{f}() }}",
        "pub mod inner {{ use super::*; pub fn {f}() {{ {g}(); }} }}",
    ],
    "{d}/{m}.java": [
        "import {d}.{T};",
        "import {d}.*;",
        "class {T} extends {U} {{ {U} {f}() {{ return {g}().{f}(); }} }}",
        "class {T} {{ {U} {f}(int n) {{ new {U}().{g}(1).{f}(); }} }}",
        "interface {T} {{ {U} {f}(); }}",
    ],
    "src/{m}.cpp": [
        '#include "{m}.cpp"',
        "class {T} : public {U} {{ public: {U}* {f}(); }};",
        "{U}* {T}::{f}() {{ return {g}()->{f}(); }}",
        "{T}* {f}();",
        "{T}* {f}() {{ {g}()->{g}(); }}",
        "namespace {d} {{ void {f}() {{ {g}(); }} }}",
        "using namespace {d};",
    ],
    "lib/{m}.rb": [
        "class {T} < {U}\n  def {f}\n    {g}\n  end\nend",
        "class {T}\n  def {f}\n    {U}.new.{g}\n  end\nend",
        "module {T}\n  class {U}\n    def {f}\n      {T}.new\n    end\n  end\nend",
    ],
}
HEADERS = {"{d}/{m}.go": "package {d}\n", "{d}/{m}.java": "package {d};\n"}
FIXED = {
    "go.mod": "module x\n",
    "Cargo.toml": '[package]\nname = "x"\n',
    "src/lib.rs": "mod a; mod b; mod c; mod d;\n",
}
WORDS = {"d": ["p", "q"], "m": ["a", "b", "c", "d"], "T": ["A", "B", "C"], "f": ["run", "get_it", "put"]}


def words(rng):
    chosen = {key: rng.choice(options) for key, options in WORDS.items()}
    return chosen | {"U": rng.choice(WORDS["T"]), "g": rng.choice(WORDS["f"])}


def edit(rng, root, pattern, files):
    """Change one file at random: mostly a statement, sometimes its existence."""
    chosen = words(rng)
    path = pattern.format(**chosen)
    statements = files.setdefault(path, [])
    if rng.random() < 0.04:
        del files[path]
        (root / path).unlink(missing_ok=True)
        return
    if len(statements) > rng.randrange(3, 9):
        statements.pop(rng.randrange(len(statements)))
    else:
        statements.insert(
            rng.randint(0, len(statements)), rng.choice(STATEMENTS[pattern]).format(**words(rng))
        )
    (root / path).parent.mkdir(parents=True, exist_ok=True)
    (root / path).write_text(HEADERS.get(pattern, "").format(**chosen) + "\n".join(statements) + "\n")


def answers(graph):
    """Return what the look-ups of single files say about every symbol."""
    return [
        (
            graph.defined_in(id),
            graph.members(id),
            graph.outgoing(id, *Relation),
            graph.outgoing(id, Relation.INHERITS),
        )
        for id in graph.symbols
    ]


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("pattern", STATEMENTS)
def test_random_edits_give_the_graph_of_a_clean_run(make_repo, tmp_path, monkeypatch, pattern, seed):
    rng, files, server = random.Random(seed), {}, Memo()
    monkeypatch.setattr(store, "_MAX_CHANGED_SHARE", 0.7)  # Few files, so each is a large share.
    root = make_repo(FIXED, commit=False)
    for _ in range(20):
        edit(rng, root, pattern, files)
    across_files = 0
    for step in range(40):
        edit(rng, root, pattern, files)
        inventory = take_inventory(root)
        updated = build_graph(inventory, Cache(State(tmp_path / "kept")))
        assert updated == build_graph(inventory, Cache(State(tmp_path / f"clean{step}"))), f"step {step}"
        served = build_graph(take_inventory(root, cache=Cache(memo=server)), Cache(memo=server))
        assert served == updated and answers(served) == answers(dataclasses.replace(updated)), f"step {step}"
        across_files += sum(
            updated.symbols[e.source].path != updated.symbols[e.target].path for e in updated.edges
        )
    assert across_files > 40


@pytest.mark.parametrize("pattern", STATEMENTS)
def test_the_tables_for_large_repositories_change_no_result(make_repo, tmp_path, monkeypatch, pattern):
    rng, files = random.Random(0), {}
    root = make_repo(FIXED, commit=False)
    for step in range(20):
        for _ in range(5 if step % 2 else 1):
            edit(rng, root, pattern, files)
        inventory = take_inventory(root)
        with monkeypatch.context() as patch:
            patch.setattr(lineage, "_MIN_SKIP", 1)
            patch.setattr(names, "_FEW_WILDCARDS", 0)
            with_tables = build_graph(inventory, Cache(State(tmp_path / "kept")))
        assert with_tables == build_graph(inventory, Cache(State(tmp_path / f"clean{step}"))), f"step {step}"


@pytest.fixture
def work_done(monkeypatch):
    """Record which files are parsed and which are resolved."""
    done, each = {}, workers.each

    def spy(work, items, label, cache, **options):
        done[label] = [getattr(item, "path", item) for item in items]
        return each(work, items, label, cache, **options)

    monkeypatch.setattr(workers, "each", spy)
    return done


FILES = {
    "a.py": "class A:\n    def run(self): ...\ndef make() -> A: ...\n",
    "b.py": "from a import make\ndef go(): make().run()\n",
    "c.py": "def alone(): ...\n",
}


def test_only_what_an_edit_can_affect_is_done_again(make_repo, tmp_path, work_done):
    root, state = make_repo(FILES), State(tmp_path / "state")
    build_graph(take_inventory(root), Cache(state))
    (root / "a.py").write_text("\n\n" + FILES["a.py"])
    build_graph(take_inventory(root), Cache(state))
    assert work_done == {"Parsing": ["a.py"], "Resolving": ["a.py"]}
    (root / "a.py").write_text(FILES["a.py"].replace("run", "walk"))
    build_graph(take_inventory(root), Cache(state))
    assert work_done == {"Parsing": ["a.py"], "Resolving": ["a.py", "b.py"]}
    (root / "c.py").rename(root / "d.py")
    build_graph(take_inventory(root), Cache(state))
    assert work_done["Parsing"] == []
    (root / "menu.js").write_text("export function open() {}\n")
    assert build_graph(take_inventory(root), Cache(state)).symbols["menu.js::open"]
    assert work_done == {"Parsing": ["menu.js"], "Resolving": ["menu.js"]}


def test_call_sites_are_recorded_once_they_are_wanted_and_then_kept(make_repo, tmp_path, work_done):
    root = make_repo(FILES | {"tests/test_a.py": "from a import make\nmake()\n"})

    def build(call_sites):
        cache = Cache(State(tmp_path / "state"))
        graph = build_graph(take_inventory(root), cache, call_sites=call_sites)
        return graph, current_facts(cache)["b.py"].code(), work_done["Parsing"]

    first, code, _ = build(call_sites=False)
    assert code is None
    del work_done["Resolving"]
    second, code, parsed = build(call_sites=True)
    assert "Resolving" not in work_done
    assert second == first and len(code.sites) == 2 and parsed == list(FILES)
    third, code, parsed = build(call_sites=False)
    assert third == first and len(code.sites) == 2 and parsed == []


MANY_FILES = {f"m{number}.py": f"def step{number}(): ...\n" for number in range(40)}


def test_an_edit_is_stored_beside_the_base_until_much_has_changed(make_repo, tmp_path, work_done):
    root, state = make_repo(MANY_FILES), State(tmp_path / "state")
    base = tmp_path / "state/cache/graph.msgpack"

    def build():
        return build_graph(take_inventory(root), Cache(state))

    build()
    written = base.read_bytes()
    for path in ("m1.py", "m2.py", "new.py"):
        (root / path).write_text("def edited(): ...\n" + MANY_FILES.get(path, ""))
        assert f"{path}::edited" in build().symbols and work_done["Parsing"] == [path]
    assert build() == build_graph(take_inventory(root), Cache()) and base.read_bytes() == written
    for path in MANY_FILES:
        (root / path).write_text(f"def {path[:-3]}(): ...\n")
    build()
    assert base.read_bytes() != written
    assert "m1.py::m1" in build().symbols and work_done["Parsing"] == []


def test_changes_are_not_applied_to_another_base(make_repo, tmp_path):
    root, state = make_repo(MANY_FILES | FILES), State(tmp_path / "state")
    changes = tmp_path / "state/cache/graph-changes.msgpack"
    build_graph(take_inventory(root), Cache(state))
    (root / "b.py").write_text(FILES["b.py"] + "def again(): make().run()\n")
    build_graph(take_inventory(root), Cache(state))
    for_the_first_base = changes.read_bytes()
    (root / "a.py").write_text(FILES["a.py"].replace("run", "walk"))
    changes.with_name("graph.msgpack").unlink()
    clean = build_graph(take_inventory(root), Cache(state))
    changes.write_bytes(for_the_first_base)
    assert build_graph(take_inventory(root), Cache(state)) == clean


@pytest.mark.parametrize("is_in_base", [True, False])
def test_nothing_of_a_file_that_is_gone_stays_in_the_cache(make_repo, tmp_path, is_in_base):
    root, state = make_repo(MANY_FILES), State(tmp_path / "state")
    if not is_in_base:
        build_graph(take_inventory(root), Cache(state))
    (root / "plans.py").write_text("def takeover(): ...\n")
    build_graph(take_inventory(root), Cache(state))
    (root / "plans.py").unlink()
    build_graph(take_inventory(root), Cache(state))
    assert not any(b"takeover" in file.read_bytes() for file in (state.folder / "cache").iterdir())


@pytest.mark.parametrize(
    "damage", [lambda data: data[:-9], lambda data: b"", lambda data: data.replace(b"run", b"fun")]
)
def test_a_damaged_cache_changes_no_result(make_repo, tmp_path, damage):
    inventory, state = take_inventory(make_repo(FILES)), State(tmp_path / "state")
    clean = build_graph(inventory, Cache(state))
    cache = tmp_path / "state/cache/graph.msgpack"
    cache.write_bytes(damage(cache.read_bytes()))
    assert build_graph(inventory, Cache(state)) == clean


def test_the_finished_graph_answers_alike_until_a_file_changes(make_repo, tmp_path):
    more = {"__init__.py": "from .b import *\nfrom .a import A as A\n", "deep.py": "(" * 3000}
    root, state, built = make_repo(FILES | more), State(tmp_path / "state"), []

    def ask():
        inventory = take_inventory(root, cache=Cache(state))

        def build():
            built.append(build_graph(inventory, Cache()))
            return built[-1]

        return cached_graph(inventory, build)

    ask()
    compact, (whole,) = ask(), built
    assert whole.edges and whole.exports and whole.unparsed
    assert (compact.exports, compact.unparsed) == (whole.exports, whole.unparsed)
    assert (list(compact.symbols.items()), list(compact.edges)) == (list(whole.symbols.items()), whole.edges)
    questions = [("defined_in",), ("members",), ("guessed",), ("matching",)]
    for relations in (*zip(Relation), tuple(Relation)):
        questions += ("incoming", *relations), ("outgoing", *relations)
    for text in ("unknown", *whole.symbols, *(symbol.qualname for symbol in whole.symbols.values())):
        for name, *more in questions:
            assert list(getattr(compact, name)(text, *more)) == list(getattr(whole, name)(text, *more))
    (root / "a.py").write_text("def walk(): ...\n")
    assert "a.py::walk" in ask().symbols


@pytest.mark.parametrize("forks", [True, False])
def test_workers_give_the_graph_of_one_process(make_repo, tmp_path, monkeypatch, forks):
    inventory = take_inventory(make_repo(FILES))
    alone = build_graph(inventory, Cache(State(tmp_path / "one")))
    monkeypatch.setattr(workers, "PARALLEL_BYTES", 0)
    if not forks:
        monkeypatch.setattr(workers, "can_share_memory", lambda: False)
        # A new Python looks in the current folder first, unless it is told not to.
        (inventory.root / "multiprocessing.py").write_text("raise SystemExit('The repository ran.')")
        monkeypatch.chdir(inventory.root)
    assert build_graph(inventory, Cache(State(tmp_path / "many"))) == alone
