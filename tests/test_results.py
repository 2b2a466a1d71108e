"""A build reuses what the last one rendered, and gives the bytes that a clean build gives."""

import os
import shutil

import pytest

from mkdocs_repoplan.results import Results
from mkdocs_repoplan.site.render import Renderer
from mkdocs_repoplan.state import State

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


def test_only_links_follow_a_new_commit(tmp_path):
    first, second = "a" * 40, "b" * 40
    results = Results(State(tmp_path), first)
    results.put("page", f"Since {first}, see /blob/{first}/cart.py")
    results.save()
    assert Results(State(tmp_path), second).get("page", str) == f"Since {first}, see /blob/{second}/cart.py"


def saved(folder):
    results = Results(State(folder), None)
    results.put("page", "<script>")
    results.save()
    assert Results(State(folder), None).get("page", str) == "<script>"
    return folder


def test_results_that_a_repository_brings_along_are_not_used(tmp_path):
    shutil.copytree(saved(tmp_path / "theirs"), tmp_path / "clone")
    assert Results(State(tmp_path / "clone"), None).get("page", str) is None


def test_damaged_results_are_not_used(tmp_path):
    file = saved(tmp_path) / "cache/results.msgpack"
    file.write_bytes(file.read_bytes()[:-1])
    assert Results(State(tmp_path), None).get("page", str) is None
