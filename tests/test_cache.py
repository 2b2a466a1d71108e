"""A build reuses what the last one cached, gives a clean build's bytes, and trusts no stranger's cache."""

import os
import pickle
import shutil
import subprocess
import sys
import threading
import weakref
from pathlib import Path

import pytest

import mkdocs_repoplan
from mkdocs_repoplan.cache import Cache, _version
from mkdocs_repoplan.config import Settings
from mkdocs_repoplan.graph import build as graph_build
from mkdocs_repoplan.graph import workers
from mkdocs_repoplan.pages import writers
from mkdocs_repoplan.pipeline import Run
from mkdocs_repoplan.planning import store as planning_store
from mkdocs_repoplan.plugin import served_site
from mkdocs_repoplan.project import Project, open_project
from mkdocs_repoplan.repo.history import read_history
from mkdocs_repoplan.site.render import Renderer
from mkdocs_repoplan.stages import Stage
from mkdocs_repoplan.state import State
from mkdocs_repoplan.system import build as system_build
from mkdocs_repoplan.system.code.reuse import Reuse
from mkdocs_repoplan.templating import TEMPLATES

FILES = {
    "README.md": "# The Shop\n\nSells things to people. See [the till](shop/till.py).\n",
    "shop/__init__.py": '"""Sells things."""\n',
    "shop/cart.py": 'class Cart:\n    """Holds what is about to be bought."""\n',
    "shop/till.py": 'from shop.cart import Cart\n\n\ndef pay():\n    """Takes money."""\n    return Cart()\n',
}


def contents(site):
    files = (file for file in site.rglob("*") if file.is_file())
    return {file.relative_to(site).as_posix(): file.read_bytes() for file in files}


@pytest.fixture
def rendered(monkeypatch):
    """The slugs of the pages that were rendered."""
    slugs, render = [], Renderer.page
    monkeypatch.setattr(Renderer, "page", lambda *given: slugs.append(given[1].slug) or render(*given))
    return slugs


def test_a_build_after_any_change_equals_a_clean_one(make_repo, build_site, git, rendered, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1")
    root = make_repo(FILES, remote="https://github.com/acme/shop")
    (root / "own").mkdir()
    template = "{%% extends 'repoplan/page.md.jinja' %%}{%% block footer %%}%s{%% endblock %%}"
    changes = [
        (lambda: git(root, "commit", "--allow-empty", "-m", "Nothing"), False),
        (lambda: (root / "shop/cart.py").write_text(FILES["shop/cart.py"] + "# Not committed.\n"), True),
        (lambda: (root / "own/page.md.jinja").write_text(template % "Ask us."), True),
    ]
    (root / "own/page.md.jinja").write_text(template % "")
    options = {"templates": "own", "exclude": ["own/"]}
    last = contents(build_site(root, options).folder)
    for change, renders in changes:
        change()
        rendered.clear()
        again = contents(build_site(root, options).folder)
        assert bool(rendered) == renders
        shutil.rmtree(root / ".repoplan/cache")
        assert last != again == contents(build_site(root, options).folder)
        last = again


def test_settings_notes_and_pictures_are_never_taken_from_an_earlier_build(
    make_repo, build_site, git, monkeypatch
):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1")
    more = {
        "CHANGELOG.md": "# Changes\n\nA new look: ![A](a.svg) ![B](b.png)\n",
        "a.svg": "<svg/>",
        "b.png": "old",
    }
    root, options, config = make_repo(FILES | more), {}, {}

    def write(path, text):
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text)

    def search(**settings):
        config["plugins"] = [{"search": settings}, {"repoplan": options}]

    changes = [
        lambda: write("a.svg", "<svg><g/></svg>"),
        lambda: write("b.png", "new"),
        lambda: write("docs/wiki/index.md", "# Our shop\n\nAsk us first.\n"),
        lambda: write("docs/wiki/index.md", "---\nsearch: {boost: 3}\n---\n# The shop\n\nAsk later.\n"),
        lambda: search(indexing="titles"),
        lambda: config.update(repo_url="https://gitlab.com/acme/shop"),
        lambda: git(root, "commit", "--allow-empty", "-m", "Nothing"),
        lambda: config.update(site_url="https://example.com/shop/"),
        lambda: options.update(publish_source=False),
        lambda: config.update(theme="material") or search(separator="-"),
        lambda: config.update(markdown_extensions=[{"toc": {"permalink": True}}]),
        lambda: config.update(use_directory_urls=False),
        lambda: options.update(section="Insides", hide=["installation"]),
        lambda: options.update(pages=[{"slug": "paying", "title": "Paying", "files": ["shop/till.py"]}]),
        lambda: config.update(repo_url=None),
        lambda: options.update(publish_source=True),
        lambda: write("docs/changes.md", more["CHANGELOG.md"].replace("![A](a.svg) ![B](b.png)", "None.")),
    ]
    # One after the other for scripts/try-faults, else those that leave a page's own key as it is at once.
    steps = (
        [[change] for change in changes]
        if os.environ.get("REPOPLAN_ALL_FAULTS")
        else [changes[:7], changes[8:9]]
    )
    last = contents(build_site(root, options, **config).folder)
    for step in steps:
        for change in step:
            change()
        again = contents(build_site(root, options, **config).folder)
        shutil.rmtree(root / ".repoplan/cache")
        assert last != again == contents(build_site(root, options, **config).folder)
        last = again


APPLICATION = FILES | {
    "pyproject.toml": '[project]\nname = "shop"\ndependencies = ["flask"]\n',
    "shop/web.py": (
        "import os\n\nimport flask\n\nfrom shop.till import pay\n\napp = flask.Flask(__name__)\n\n\n"
        '@app.post("/pay")\ndef checkout():\n    return pay(os.environ["TILL"])\n'
    ),
    "shop/chores.py": "import chores\n\n\n@chores.every\ndef sweep():\n    pass\n",
    "tests/test_till.py": "from shop.till import pay\ndef test_pay_returns_a_cart_when_empty():\n    pay()\n",
}


@pytest.fixture
def worked(monkeypatch):
    """The stages that were not taken from the cache."""
    stages = set()
    spied = {"graph": (graph_build, "update_graph"), "system": (system_build, "build_system")}
    spied |= {"plan": (planning_store, "current_plan"), "pages": (writers, "write_pages")}

    def spy_on(stage, work):
        return lambda *given, **named: stages.add(stage) or work(*given, **named)

    for stage, (module, name) in spied.items():
        monkeypatch.setattr(module, name, spy_on(stage, getattr(module, name)))
    return stages


def test_an_unchanged_build_loads_no_graph_and_runs_no_stage(make_repo, build_site, git, worked, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1")
    root = make_repo(APPLICATION | {".gitignore": "mkdocs.yml\nsite/\n"})
    first = contents(build_site(root).folder)
    assert worked == {"graph", "system", "plan", "pages"}
    worked.clear()
    for file in root.rglob("*.py"):
        os.utime(file, (1, 1))
    assert contents(build_site(root).folder) == first
    # The tools for work in progress find the build's system, and what they store displaces nothing.
    assert Run(open_project(root, Settings()).in_progress()).system.entry_points
    assert not worked
    (root / "shop/untracked.py").write_text("def wait(): ...\n")
    assert Run(open_project(root, Settings()).in_progress()).system.entry_points
    (root / "shop/untracked.py").unlink()
    worked.clear()
    assert contents(build_site(root).folder) == first
    assert not worked


def test_a_dry_run_takes_the_plan_of_a_build_and_stores_none(make_repo, worked):
    root = make_repo(APPLICATION)

    def dry_plan():
        return Run(open_project(root, Settings()).in_progress(), dry_run=True).planned

    assert not dry_plan().current
    assert not list(root.glob(".repoplan/**/*plan.*"))
    assert Run(open_project(root, Settings())).planned.plan.pages
    worked.clear()
    warm = dry_plan()
    assert warm.current and not worked
    shutil.rmtree(root / ".repoplan/cache")
    assert dry_plan() == warm


def test_each_input_of_the_plan_and_the_pages_counts(make_repo, git, worked, caplog):
    root = make_repo(APPLICATION | {".gitignore": "own/\n"})
    (root / ".git/info").mkdir(exist_ok=True)
    (root / ".git/info/exclude").write_text("shop/secret.py\n")
    (root / "own").mkdir()
    settings = {"templates": "own"}
    caplog.set_level("INFO")

    def write(path, text):
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text)

    def outcome():
        caplog.clear()
        run = Run(open_project(root, Settings(**settings)))
        return run.planned, run.explained().pages, run.system, caplog.messages

    def add_rules():
        write("own/rules.yml", "name: chores\nlanguage: python\njobs: [{call: chores.every}]\n")
        settings.update(rules=("own/rules.yml",))

    plan = root / ".repoplan/plan.json"
    changes = {
        "source": lambda: write("shop/web.py", APPLICATION["shop/web.py"].replace("/pay", "/buy")),
        "rules": add_rules,
        "wording": lambda: write("own/wording.yml", "overview:\n  stack:\n    heading: Made of\n"),
        "settings": lambda: settings.update(hide=("installation", "nothing")),
        "plan": lambda: plan.write_text(plan.read_text().replace("shop/cart.py", "shop/secret.py")),
        "a file that git ignores": lambda: write("shop/secret.py", ""),
        "prose": lambda: write(".repoplan/prose/overview/page.json", "{"),
    }
    outcome()
    last = outcome()
    for name, change in changes.items():
        change()
        outcome()  # This may store a new plan, which the next run then finds.
        worked.clear()
        changed = outcome()
        assert not worked, name
        shutil.rmtree(root / ".repoplan/cache")
        assert outcome() == changed != last, name
        last = changed


@pytest.mark.parametrize(
    "change", ["commit --amend -m Reword", "remote set-url origin git@example.com:a/shop"]
)
def test_a_stage_ends_with_a_change_of_the_history_or_the_remote(make_repo, git, change):
    root = make_repo(FILES, remote="https://example.com/a/shop")

    def inventory():
        return Run(open_project(root, Settings())).inventory

    first = inventory()
    first.ask(read_history)
    Stage("stage", first, ()).save("result", [])
    assert Stage("stage", inventory(), ()).load() == "result"
    git(root, *change.split())
    assert Stage("stage", inventory(), ()).load() is None


def test_a_reason_that_is_added_to_a_header_reaches_the_unchanged_definition(make_repo):
    prototype = "int pay(int cents);\n"
    root = make_repo({"till.h": prototype, "till.c": '#include "till.h"\nint pay(int cents) { return 0; }\n'})

    def reasons():
        run = Run(open_project(root, Settings()))
        found = run.analysis.reasons.in_code
        run.cache.save_results()
        return found

    assert not reasons()
    reason = "We deliberately count in cents rather than in euros, because floats would lose money over time."
    (root / "till.h").write_text(f"/** {reason} */\n{prototype}")
    warm = reasons()
    shutil.rmtree(root / ".repoplan")
    assert warm == reasons() != []


def test_an_upgraded_library_ends_all_but_the_graph(tmp_path, monkeypatch):
    cache = Cache(State(tmp_path))
    cache.save("keyed", 1, key="a")
    cache.save("graph", 1)
    monkeypatch.setattr("mkdocs_repoplan.cache._releases", lambda: ("docutils-99",))
    assert (cache.load("keyed", int, "a"), cache.load("graph", int)) == (None, 1)


def test_a_forged_stage_runs_no_code(make_repo, tmp_path):
    class Forged:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    inventory = Run(open_project(make_repo(FILES), Settings())).inventory
    stage = Stage("stage", inventory, ())
    inventory.cache.save(
        "stage", {"result": pickle.dumps(Forged()), "messages": [], "answers": {}}, stage._key
    )
    assert stage.load() is None
    assert not (tmp_path / "ran").exists()


@pytest.mark.skipif(not workers.can_share_memory(), reason="the system does not fork")
def test_a_second_core_changes_no_page_even_if_it_fails(make_repo, monkeypatch):
    root = make_repo(APPLICATION)

    def pages():
        shutil.rmtree(root / ".repoplan", ignore_errors=True)
        run = Run(open_project(root, Settings()))
        run.begin_site()
        return run.pages()

    alone = pages()
    monkeypatch.setattr(workers, "PARALLEL_BYTES", 0)
    monkeypatch.setattr(workers, "_cores", lambda: 2)
    here, read = [], Reuse._read
    monkeypatch.setattr(Reuse, "_read", lambda *given: here.append(given) or read(*given))
    assert pages() == alone
    with_help = len(here)
    here.clear()
    monkeypatch.setattr(workers, "_fill_cache", lambda *_: os._exit(1))
    assert pages() == alone
    assert len(here) > with_help


def test_a_server_frees_the_build_before_the_last(tmp_path, monkeypatch):
    class Built:
        def __init__(self):
            self.cycle = self
            weakref.finalize(self, freed.set)

    freed = threading.Event()
    monkeypatch.setattr(served_site, "_RELOAD_SECONDS", 0)
    served_site.ServedSite(tmp_path / "site", dirty=True).rebuild(Built)
    assert freed.wait(60)


def saved(folder):
    """Store a page as a build does, and return the state folder."""
    cache = Cache(State(folder))
    cache.open_results(None)
    cache.put("page", "<script>")
    cache.save_results()
    assert page_in(folder) == "<script>"
    return folder


def page_in(folder):
    cache = Project(folder.parent, Settings(), State(folder)).open_cache()
    cache.open_results(None)
    return cache.get("page", str)


@pytest.fixture
def new_machine(monkeypatch, tmp_path_factory):
    """Go on with a user's cache folder that has no secret yet."""

    def move(*, ci):
        folder = tmp_path_factory.mktemp("machine")
        monkeypatch.setattr("mkdocs_repoplan.cache.user_cache_path", lambda *_, **__: folder)
        monkeypatch.setenv("CI", str(ci).lower())

    return move


@pytest.fixture
def clone(git, tmp_path):
    def make(origin):
        git(tmp_path, "clone", "-q", str(origin), "clone")
        return tmp_path / "clone"

    return make


def test_only_links_follow_a_new_commit(tmp_path):
    first, second = "a" * 40, "b" * 40
    cache = Cache(State(tmp_path))
    cache.open_results(first)
    cache.put("page", f"Since {first}, see /blob/{first}/cart.py")
    cache.save_results()
    cache = Cache(State(tmp_path))
    cache.open_results(second)
    assert cache.get("page", str) == f"Since {first}, see /blob/{second}/cart.py"


def test_a_value_is_loaded_only_by_its_own_name_and_key(tmp_path):
    cache = Cache(State(tmp_path))
    cache.save("one", [1], key="a")
    shutil.copy(tmp_path / "cache/one.msgpack", tmp_path / "cache/two.msgpack")
    assert cache.load("one", list[int], "a") == [1]
    assert cache.load("one", list[int], "b") is cache.load("two", list[int], "a") is None


def test_damaged_results_are_not_used(tmp_path):
    file = saved(tmp_path / "repo/state") / "cache/results.msgpack"
    file.write_bytes(file.read_bytes()[:-1])
    assert page_in(tmp_path / "repo/state") is None


@pytest.mark.parametrize("in_ci", [True, False])
def test_a_cache_copied_into_a_fresh_clone_is_used(
    make_repo, build_site, git, clone, new_machine, rendered, monkeypatch, in_ci
):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1")
    monkeypatch.setenv("CI", "false")
    remote, options = "https://github.com/acme/shop", {"templates": "own"}
    origin = make_repo(FILES | {"own/page.md.jinja": "{% extends 'repoplan/page.md.jinja' %}"}, remote=remote)
    first = contents(build_site(origin, options).folder)
    root = clone(origin)
    git(root, "remote", "set-url", "origin", remote)
    shutil.copytree(origin / ".repoplan/cache", root / ".repoplan/cache", copy_function=shutil.copyfile)
    if in_ci:
        new_machine(ci=True)
    rendered.clear()
    graph = root / ".repoplan/cache/graph.msgpack"
    os.utime(graph, (1, 1))
    assert contents(build_site(root, options).folder) == first
    assert not rendered
    assert graph.stat().st_mtime == 1, "a graph that was built again would have been stored again"


def test_a_fresh_clone_without_a_plan_gets_the_cached_one(make_repo, git, clone, worked):
    def planned(root):
        run = Run(open_project(root, Settings()))
        return run.planned, run.pages(), (root / ".repoplan/plan.json").read_bytes()

    origin = make_repo(APPLICATION)
    first, root = planned(origin), clone(origin)
    shutil.copytree(origin / ".repoplan/cache", root / ".repoplan/cache", copy_function=shutil.copyfile)
    worked.clear()
    assert planned(root) == first and not worked
    (root / ".repoplan/plan.json").unlink()
    git(root, "mv", "shop/chores.py", "shop/duties.py")
    assert b"shop/duties.py" in planned(root)[2]


def test_compiled_templates_are_not_taken_from_a_restored_cache(make_repo, clone, new_machine):
    root = clone(make_repo(FILES))
    Cache(State(root / ".repoplan")).save("code", 1)
    new_machine(ci=True)
    cache = open_project(root, Settings()).open_cache()
    assert (cache.load("code", int), cache.load("code", int, only_sealed=True)) == (1, None)


def test_the_version_is_the_same_after_a_fresh_install(tmp_path):
    package = Path(mkdocs_repoplan.__file__).parent
    fresh = {"copy_function": shutil.copyfile, "ignore": shutil.ignore_patterns("__pycache__")}
    shutil.copytree(package, tmp_path / package.name, **fresh)
    shutil.copytree(TEMPLATES, tmp_path / package.name / "templates", dirs_exist_ok=True, **fresh)
    code = "from mkdocs_repoplan import cache; print(cache.__file__); print(cache._version().hex())"
    file, version = subprocess.check_output(
        [sys.executable, "-c", code], cwd=tmp_path, text=True
    ).splitlines()
    assert Path(file).is_relative_to(tmp_path) and version == _version().hex()


@pytest.mark.parametrize("in_ci", [True, False])
def test_a_cache_that_a_clone_brings_along_is_not_used(make_repo, git, clone, new_machine, in_ci):
    origin = make_repo(FILES)
    saved(origin / ".repoplan")
    git(origin, "add", "-f", ".repoplan")
    git(origin, "commit", "-m", "Plant a cache")
    new_machine(ci=in_ci)
    assert page_in(clone(origin) / ".repoplan") is None


def test_a_cache_in_a_submodule_is_not_used(make_repo, git, clone, new_machine):
    root = clone(make_repo(FILES))
    state = saved(root / ".repoplan")
    git(state, "init", "-q")
    git(state, "remote", "add", "origin", "https://example.com/planted")
    git(state, "add", "-f", ".")
    new_machine(ci=True)
    assert page_in(state) is None


@pytest.mark.parametrize("in_ci", [True, False])
@pytest.mark.parametrize("place", ["alone", "in a checkout", "after git init"])
def test_a_cache_that_an_archive_brings_along_is_not_used(
    make_repo, git, clone, new_machine, tmp_path, place, in_ci
):
    root = (clone(make_repo(FILES)) if place == "in a checkout" else tmp_path) / "unpacked"
    saved(root / ".repoplan")
    (root / "README.md").write_text("# Theirs\n")
    if place == "after git init":
        git(root, "init", "-q")
        git(root, "add", ".")
    new_machine(ci=in_ci)
    assert page_in(root / ".repoplan") is None


def test_an_archive_with_its_own_git_folder_is_not_trusted_outside_ci(make_repo, clone, new_machine):
    state = saved(clone(make_repo(FILES)) / ".repoplan")
    new_machine(ci=False)
    assert page_in(state) is None


def test_a_secret_inside_the_checkout_is_not_used(make_repo, monkeypatch):
    root = make_repo(FILES)
    monkeypatch.setenv("CI", "false")
    monkeypatch.setattr("mkdocs_repoplan.cache.user_cache_path", lambda *_, **__: root / ".cache")
    Cache(State(root / ".repoplan")).save("value", 1)
    assert Cache(State(root / ".repoplan")).load("value", int) == 1
    assert open_project(root, Settings()).open_cache().load("value", int) is None
