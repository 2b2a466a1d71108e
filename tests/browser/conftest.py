"""One Chromium and one build per theme, served on loopback under a sub-path."""

import json
import os
import shutil
import subprocess
import sys
import threading
from dataclasses import dataclass
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

MARKUP = '<script>window.ran=1</script><img src=x onerror="window.ran=1"><svg onload="window.ran=1">'
LONG_PATH = "shop/storage/" + "a_very_long_file_name_" * 4 + ".py"
FILES = {
    "README.md": f"# Shop\n\nSells things to people.\n\n{MARKUP}\n\n[Press](javascript:window.ran=1)\n\n"
    "![Logo](https://pictures.invalid/logo.png)\n",
    "CHANGELOG.md": f"# Changes\n\n## 1.0 `{MARKUP}`\n\n- {{{{ 6 * 7 }}}} {MARKUP}\n",
    "shop/__init__.py": "",
    "shop/cart.py": "from shop.storage.base import Disk\n\n\n"
    'class Cart:\n    """Holds items."""\n\n'
    "    def total(self):\n        return Disk().read()  # in cents\n\n"
    "    def apply_coupon(self):\n" + "".join(f"        step = {n}\n" for n in range(250)),
    "shop/storage/__init__.py": "",
    "shop/storage/base.py": 'class Store:\n    """Keeps things."""\n\n    def read(self): ...\n\n\n'
    "class Disk(Store):\n    def read(self): ...\n\n\nclass MemoryStore(Store):\n"
    "    def read(self): ...\n",
    LONG_PATH: "def a_function_with_a_name_that_is_far_wider_than_the_screen_of_any_phone(): ...\n",
    "shop/<img src=x onerror=window.ran=1>é.py": f"def odd():\n    '''{MARKUP}'''\n"
    f"    return '</script>{MARKUP}'\n",
    "docs/guide.md": "# Guide\n\n[total](code:Cart.total), [coupon](code:apply_coupon), [odd](code:odd).\n",
}
PAGES = [
    {"slug": "carts", "files": ["shop/cart.py"]},
    {"slug": "storage", "files": ["shop/storage/"]},
]
MATERIAL = {
    "name": "material",
    "font": False,
    "palette": [
        {"scheme": "default", "toggle": {"icon": "material/weather-night", "name": "Go dark"}},
        {"scheme": "slate", "toggle": {"icon": "material/weather-sunny", "name": "Go light"}},
    ],
}
THEMES = {
    "material": MATERIAL,
    "instant": MATERIAL
    | {"features": ["navigation.instant", "navigation.instant.prefetch", "search.highlight"]},
    "mkdocs": {"name": "mkdocs", "highlightjs": False},
    "readthedocs": {"name": "readthedocs", "highlightjs": False},
}
SPHINX_THEMES = ("alabaster", "furo")


@dataclass
class Served:
    folder: Path
    url: str

    def pages(self):
        files = [*self.folder.glob("wiki/*.html"), *self.folder.glob("assets/repoplan/source/*")]
        return [f"{self.url}/{file.relative_to(self.folder)}" for file in sorted(files)]


def build_with_mkdocs(root, theme, served):
    config = {
        "site_name": "Shop",
        "theme": THEMES[theme],
        "use_directory_urls": False,
        "plugins": ["search", {"repoplan": {"pages": PAGES}}],
    }
    if theme == "readthedocs":
        config["repo_url"] = "https://gitea.invalid/example/shop"
    if theme == "instant":
        # Material swaps only the pages that the sitemap lists.
        config |= {"site_url": served.url, "use_directory_urls": True}
    (root / "mkdocs.yml").write_text(json.dumps(config))
    subprocess.run([sys.executable, "-m", "mkdocs", "build", "-sd", served.folder], cwd=root, check=True)


def build_with_sphinx(root, theme, served):
    manual = root / "manual"
    manual.mkdir(exist_ok=True)
    (manual / "index.rst").write_text("Shop\n====\n\nSee :repoplan:`Cart.total`.\n")
    (manual / "conf.py").write_text(
        f"extensions = ['mkdocs_repoplan.sphinx']\nhtml_theme = {theme!r}\nrepoplan_pages = {PAGES!r}\n"
    )
    subprocess.run([sys.executable, "-m", "sphinx", "-q", manual, served.folder], cwd=root, check=True)
    # Alabaster names no icon, so the browser asks the server for this one.
    (served.folder.parent / "favicon.ico").touch()


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="module")
def browser():
    missing = pytest.fail if os.environ.get("CI", "").lower() == "true" else pytest.skip
    program = shutil.which(os.environ.get("REPOPLAN_TEST_BROWSER") or "chromium")
    if not program:
        missing("No browser: put `chromium` on PATH, or name one in REPOPLAN_TEST_BROWSER.")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        yield playwright.chromium.launch(executable_path=program, args=[offline])


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    """Return the site in a theme. The one in `readthedocs` has a forge; the others have none.

    `instant` is Material with instant navigation, and a theme named in `SPHINX_THEMES` is built by Sphinx.
    """
    root, public = tmp_path_factory.mktemp("repo"), tmp_path_factory.mktemp("public")
    for path, text in FILES.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text, encoding="utf-8")
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    for arguments in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "Start"]):
        subprocess.run([*git, *arguments], cwd=root, check=True)
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=public))
    threading.Thread(target=server.serve_forever, daemon=True).start()

    @cache
    def build(theme="material"):
        served = Served(public / theme, f"http://127.0.0.1:{server.server_port}/{theme}")
        (build_with_sphinx if theme in SPHINX_THEMES else build_with_mkdocs)(root, theme, served)
        return served

    yield build
    server.shutdown()
    server.server_close()


@pytest.fixture
def open_page(browser):
    """Open a URL in a new window. A test fails on a console error, a dialog or a request to another host."""
    faults, contexts = [], []

    def note(request):
        if not request.url.startswith(("http://127.0.0.1:", "file:", "data:")):
            faults.append(request.url)

    def open_(url, **options):
        contexts.append(browser.new_context(**options))
        contexts[-1].on("request", note)
        page = contexts[-1].new_page()
        page.set_default_timeout(15_000)
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.goto(url)
        return page

    yield open_
    for context in contexts:
        context.close()
    assert not faults
