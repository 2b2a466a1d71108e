"""`repoplan serve` and `mkdocs serve`, each in a process of its own."""

import json
import socket
import time
from hashlib import sha256

import pytest

from mkdocs_repoplan.site.links import source_url

TILL = 'from shop.cart import Cart\n\n\ndef ring_up():\n    """Takes the money."""\n    return Cart()\n'
PLAN = [{"slug": "carts", "files": ["shop/cart.py"]}, {"slug": "tills", "files": ["shop/till.py"]}]


def test_a_server_outlasts_broken_files_and_ends_equal_to_a_clean_build(shop, serve, repoplan, git, tmp_path):
    untrusted = "site_name: Shop\nhooks: [hook.py]\nplugins: [repoplan]\n"
    files = {"shop/till.py": TILL, "mkdocs.yml": untrusted, "hook.py": "open('ran', 'w')\n"}
    root, look = shop(files, remote="https://github.com/example/shop.git"), tmp_path / "look"
    look.mkdir()
    site = serve(tmp_path, "mkdocs_repoplan", root, "--templates", look)
    assert "Sells things" in site.get("wiki/index.html")
    assert git(root, "status", "--porcelain") == ""

    site.save(root / "shop/till.py", TILL + "\ndef half(typed, \n")
    site.save(root / ".repoplan/plan.json", '{"pages": [')
    assert (root / ".repoplan/plan.json").read_text() == '{"pages": ['
    site.save(root / ".repoplan/plan.json", json.dumps(PLAN))
    assert "ring_up" in site.get("wiki/tills.html")

    site.save(look / "page.md.jinja", "{% if %}")
    assert "page.md.jinja" in site.log and "last good build" in site.log and "Traceback" not in site.log
    assert "ring_up" in site.get("wiki/tills.html")
    site.save(look / "page.md.jinja", 'Our own words.\n\n{% include "repoplan/page.md.jinja" %}')
    assert "Our own words." in site.get("wiki/tills.html")

    # Source pages are written after the reload, and can fail too.
    source_page = source_url("shop/till.py")
    site.save(look / "source.html.jinja", "{{ 1 / 0 }}")
    site.wait(lambda: "last good build" in site.log.partition("ZeroDivisionError")[2])
    assert "ring_up" in site.get(source_page)
    site.save(look / "source.html.jinja", "The text of {{ path }}")
    site.wait(lambda: site.get(source_page).startswith("The text of shop/till.py"))

    # No line moves, so pages stay equal as data, but their citations can no longer lead to the forge.
    site.save(root / "shop/cart.py", (root / "shop/cart.py").read_text().replace("Cart:", "Cart:  # Local."))
    site.save(root / "README.md", "# The Shop\n\nLends things to people who want to try them first.\n")
    clean = tmp_path / "clean"
    assert repoplan(root, "build", "-d", clean, "--templates", look).exit_code == 0
    assert "ring_up" in site.get("assets/repoplan/search-index.js")  # This waits for all that was put off.
    (served,) = tmp_path.glob("repoplan-*/site")

    def contents(folder):
        files = folder.rglob("[!.]*.*")
        return {file.relative_to(folder).as_posix(): sha256(file.read_bytes()).digest() for file in files}

    # Only a build writes the copies for agents, which would slow every save.
    copies = ["llms.txt", "assets/repoplan/copies-v1.json"]
    copies += [f"wiki/{name}.html.md" for name in ("index", "carts", "tills")]
    built = contents(clean)
    assert contents(served) | {name: built[name] for name in copies} == built
    assert not contents(served).keys() & copies
    assert not (root / "ran").exists() and not (tmp_path / "ran").exists()

    site.process.terminate()
    assert site.process.wait(30) == 0
    assert not served.exists()


def test_serving_calls_a_model_only_once_the_user_opts_in(shop, serve, model_server):
    def config(**more):
        plugin = {"repoplan": {"llm": model_server.options | more}}
        return json.dumps({"site_name": "Shop", "site_dir": "public", "plugins": ["search", plugin]})

    root = shop({"mkdocs.yml": config(), "docs/index.md": "# Shop\n"})
    site = serve(root, "mkdocs", "--livereload")
    (root / "public").mkdir()
    (root / "public/built.py").write_text("def left_by_a_build(): ...\n")
    site.save(root / "shop/till.py", TILL)
    index = site.get("assets/repoplan/search-index.js")
    assert "ring_up" in index and "left_by_a_build" not in index
    assert not model_server.requests

    site.save(root / "mkdocs.yml", "nav: [half")
    assert "last good build" in site.log and "Traceback" not in site.log
    site.save(root / "mkdocs.yml", config(on_serve=True, max_calls=1))
    assert model_server.requests
    assert [entry.name for entry in (root / ".repoplan").iterdir()] == ["cache"]


@pytest.mark.parametrize("address", ["localhost", "127.0.0.1:http", "127.0.0.1:70000"])
def test_an_address_needs_a_port(repoplan, tmp_path, address):
    result = repoplan(tmp_path, "serve", "-a", address)
    assert result.exit_code == 2 and "127.0.0.1:8000" in result.stderr


def test_a_port_in_use_is_reported_before_any_build(repoplan, shop):
    root = shop()
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = repoplan(root, "serve", "-a", f"127.0.0.1:{taken.getsockname()[1]}")
    assert result.exit_code == 1 and "Name another with -a" in result.stderr
    assert not (root / ".repoplan").exists()


def test_the_flag_lets_repoplan_serve_call_the_model(shop, serve, model_server):
    options = model_server.options
    flags = "--llm-model", options["model"], "--llm-base-url", options["base_url"], "--llm-max-calls", 1
    serve(shop(), "mkdocs_repoplan", "--llm-on-serve", *flags)
    assert model_server.requests


def test_docs_are_watched_after_a_visit_to_a_branch_without_them(shop, serve, git):
    root = shop({"mkdocs.yml": "site_name: Shop\nplugins: [repoplan]\n", "docs/guide.md": "First.\n"})
    git(root, "switch", "-qc", "bare")
    git(root, "rm", "-qr", "docs")
    git(root, "commit", "-qm", "Remove the docs")
    git(root, "switch", "-q", "main")
    site = serve(root, "mkdocs")

    git(root, "switch", "-q", "bare")
    site.wait(lambda: "last good build" in site.log)
    # Longer than MkDocs' own pause between two looks.
    time.sleep(1.5)
    git(root, "switch", "-q", "main")
    site.wait(lambda: site.log.count("Documentation built") > 1)
    for text in ("Second.", "Third."):
        site.save(root / "docs/guide.md", text)
        site.wait(lambda text=text: text in site.get("guide/"))
