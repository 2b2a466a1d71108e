"""Types queries into the search of real sites in Chromium, and counts those that lead to the right place.

Usage: python benchmarks/searching.py QUERIES CLONES OUTPUT [--host HOST] [--site NAME]

QUERIES is a file of benchmarks/queries/. The folder CLONES has a clone of each repository that it names, and
the sites are built in OUTPUT. `--host` builds all of them with one host, and `--site` scores only one.

Each of the first three hits is opened. A query is right if the reader then has before them, by its kind:

- `symbol` (`path:line`): the citation of that definition, or its line in the source;
- `file`: the citation of that whole file, or its source;
- `route`, `setting`, `entity`: the citation or heading that bears that name, a route's with its method;
- `phrase`: one of the site's own pages that is named, or a passage that cites a file that is named. A passage
  without citations has the sources of its section.

A `word` is right only if the very first hit is one of the site's own pages that is named.
"""

import argparse
import json
import re
import shutil
import subprocess
import sys
import threading
from collections import Counter
from dataclasses import dataclass, field
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

import yaml
from playwright.sync_api import Page, sync_playwright

KINDS = ("file", "symbol", "route", "setting", "entity", "phrase", "word")
HOSTS = ("material", "mkdocs", "readthedocs", "sphinx")
_HITS = 3
_LINES_ABOVE_NAME = 6
"""A definition starts at its decorators."""

# In Material, a hit is the best link of its group.
_READ_HITS = """() => [...document.querySelectorAll(
  ".md-search-result__item, #mkdocs-search-results article, #search-results ul.search > li"
)].map((hit) => {
  const score = (link) => Number(link.firstElementChild?.dataset.mdScore ?? 0);
  return [...hit.querySelectorAll("a")].sort((a, b) => score(b) - score(a))[0].href;
})"""
_READ_LANDING = """async () => {
  await new Promise((done) => setTimeout(done, 150));
  const source = document.querySelector(".repoplan-source [data-path]");
  if (source) return { path: source.dataset.path, start: Number(location.hash.match(/\\d+/) ?? 0) };
  const page = document.querySelector(".repoplan-page");
  const target = [":focus", ":target", "h1"].map((each) => page?.querySelector(each)).find(Boolean);
  if (!target) return {};
  const box = target.getBoundingClientRect();
  if (!box.height || box.bottom < 0 || box.top > innerHeight) return {};
  const passage = target.closest("tr, li, p") ?? target.querySelector("h1, h2, h3") ?? target;
  const sources = [...page.querySelectorAll(".repoplan-sources")].find(
    (line) => passage.compareDocumentPosition(line) & Node.DOCUMENT_POSITION_FOLLOWING);
  const citing = passage.querySelector(".repoplan-cite") ? passage : sources;
  const { path, start, symbol } = target.dataset;
  const isNamed = path || passage.matches("h1, h2, h3, h4");
  return {
    path: path ?? "", start: Number(start ?? 0), symbol: symbol ?? "",
    name: isNamed ? (path ? target : passage).textContent.replace("¶", "").trim() : "",
    before: target.previousSibling?.textContent ?? "",
    cited: [...citing?.querySelectorAll("[data-path]") ?? []].map((cite) => cite.dataset.path),
  };
}"""


@dataclass(frozen=True)
class Landing:
    """What the reader has before them after a click on a hit."""

    url: str
    """From the site's root."""
    path: str = ""
    start: int = 0
    symbol: str = ""
    name: str = ""
    """The text of the citation or heading."""
    before: str = ""
    """The text in front of that citation."""
    cited: list[str] = field(default_factory=list)


class _QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *arguments: object) -> None:
        pass


def build(clone: Path, docs: str | None, host: str, folder: Path) -> None:
    """Build `folder/site` from a clone's own pages, if it has any, and its wiki."""
    (folder / "empty").mkdir(parents=True, exist_ok=True)
    source = clone / docs if docs else folder / "empty"
    if host == "sphinx":
        if not (source / "index.rst").is_file():
            source = folder / "empty"
            (source / "index.rst").write_text("Home\n====\n")
        (folder / "conf.py").write_text(
            f"import sys\nsys.path.insert(0, {str(clone / 'src')!r})\n"
            "extensions = ['sphinx.ext.autodoc', 'mkdocs_repoplan.sphinx']\n"
            f"repoplan_repo = {str(clone)!r}\n"
        )
        command = ["sphinx", "-QE", "-c", ".", str(source), "site"]
    else:
        config = {
            "site_name": clone.name,
            "docs_dir": str(source),
            "theme": {"name": host, "font": False, "highlightjs": False},
            "plugins": ["search", {"repoplan": {"repo": str(clone)}}],
        }
        (folder / "mkdocs.yml").write_text(json.dumps(config))
        command = ["mkdocs", "build", "-q"]
    subprocess.run([sys.executable, "-m", *command], cwd=folder, check=True)


def first_hits(page: Page, root: str, host: str, query: str) -> list[str]:
    """Search as a reader does, and return the addresses of the first hits once the list has settled."""
    if host in ("sphinx", "readthedocs"):
        page.goto(f"{root}search.html?q={quote(query)}", wait_until="networkidle")
    else:
        box = ".md-search__input" if host == "material" else "#mkdocs-search-query"
        if page.url == "about:blank":
            page.goto(f"{root}wiki/", wait_until="networkidle")
            page.keyboard.press("s")
            # The theme builds its index meanwhile.
            page.wait_for_timeout(5000)
        page.fill(box, query)
        page.press(box, "End")
    hits = None
    while True:
        page.wait_for_timeout(500)
        earlier, hits = hits, page.evaluate(_READ_HITS)[:_HITS]
        if hits == earlier:
            return list(hits)


def follow(page: Page, root: str, url: str) -> Landing:
    """Open a hit. One that leads to a forge is judged by its address."""
    if at_forge := re.match(r"https://.*?/[0-9a-f]{40}/([^?#]*)[^#]*(?:#L(\d+))?", url):
        return Landing(url, unquote(at_forge[1]), int(at_forge[2] or 0))
    page.goto("about:blank")
    page.goto(url)
    return Landing(url.removeprefix(root), **page.evaluate(_READ_LANDING))


def is_right(kind: str, place: str, landing: Landing, clone: Path) -> bool:
    """Say whether a landing is at one of a query's right places."""
    is_own_page = bool(re.match(rf"{re.escape(place)}(/|\.html)", landing.url))
    if kind == "word":
        return is_own_page
    if kind == "phrase":
        return is_own_page or any(_is_file(path, place) for path in [landing.path, *landing.cited])
    if kind == "file":
        return _is_file(landing.path, place) and not landing.symbol and landing.start <= 1
    if kind == "symbol":
        path, _, line = place.partition(":")
        if not (_is_file(landing.path, path) and 0 <= int(line) - landing.start <= _LINES_ABOVE_NAME):
            return False
        text = (clone / landing.path).read_text("utf-8").split("\n")[int(line) - 1]
        return (landing.symbol or landing.name).rpartition(".")[2] in text
    method, _, name = place.rpartition(" ")
    return landing.name == place or (landing.name == name and method in landing.before)


def _is_file(path: str, ending: str) -> bool:
    return f"/{path}".endswith(f"/{ending}")


def score(pages: tuple[Page, Page], root: str, site: dict[str, Any], clone: Path) -> Counter[str]:
    """Count a site's right answers by kind, and print the queries that miss."""
    searching, reading = pages
    right: Counter[str] = Counter()
    for kind in KINDS:
        for query, places in site.get(kind, {}).items():
            hits = first_hits(searching, root, site["host"], query)[: 1 if kind == "word" else _HITS]
            wanted = [places] if isinstance(places, str) else places
            landings = (follow(reading, root, hit) for hit in hits)
            if any(is_right(kind, place, landing, clone) for landing in landings for place in wanted):
                right[kind] += 1
            else:
                print(f"  missed {kind} {query!r}:", *(hit.removeprefix(root) for hit in hits), flush=True)
    return right


def main() -> None:
    """Print the score of each site, and then of each kind of query."""
    parser = argparse.ArgumentParser(usage=__doc__)
    for name in ("queries", "clones", "output"):
        parser.add_argument(name, type=lambda typed: Path(typed).resolve())
    parser.add_argument("--host", choices=HOSTS)
    parser.add_argument("--site")
    options = parser.parse_args()
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(_QuietHandler, directory=options.output))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    right: Counter[str] = Counter()
    asked: Counter[str] = Counter()
    with sync_playwright() as playwright:
        offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=[offline])
        for name, site in yaml.safe_load(options.queries.read_text("utf-8")).items():
            if options.site not in (None, name):
                continue
            clone = options.clones / name
            if not subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=clone, text=True).startswith(
                site["commit"]
            ):
                sys.exit(f"Check out {site['commit']} in {clone}.")
            site["host"] = options.host or site["host"]
            build(clone, site.get("docs"), site["host"], options.output / name)
            root = f"http://127.0.0.1:{server.server_port}/{name}/site/"
            with browser.new_context() as window:
                found = score((window.new_page(), window.new_page()), root, site, clone)
            queries = Counter({kind: len(site.get(kind, ())) for kind in KINDS})
            print(f"{name} ({site['host']}): {found.total()} of {queries.total()}", flush=True)
            right += found
            asked += queries
    print(*(f"{kind}: {right[kind]} of {asked[kind]}" for kind in asked), sep="\n")
    print(f"All: {right.total()} of {asked.total()}")


if __name__ == "__main__":
    main()
