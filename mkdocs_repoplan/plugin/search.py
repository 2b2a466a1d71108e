"""Adds the public symbols to a search plugin's index, and spares it reading unchanged pages."""

import json
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from itertools import accumulate
from pathlib import Path
from typing import Any
from urllib.parse import quote

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.pages import Page

from mkdocs_repoplan.cache import Cache
from mkdocs_repoplan.graph.model import Graph, Relation, Symbol
from mkdocs_repoplan.graph.queries import without_tests
from mkdocs_repoplan.languages.kinds import CALLABLES
from mkdocs_repoplan.pages import model
from mkdocs_repoplan.pages.citations import citations_in
from mkdocs_repoplan.pipeline import Run
from mkdocs_repoplan.planning.model import Plan
from mkdocs_repoplan.repo.model import Role
from mkdocs_repoplan.site.page_size import parts_of

# In Material, this puts the page that defines a name above those that only mention it.
_BOOST = 4
_FULL_CHARACTERS = 750_000
"""The budget for full entries. A browser needs a second for each half million characters, on every page."""


@dataclass(frozen=True, slots=True)
class _SymbolEntry:
    """The entry for a top-level symbol. Its members are only words in its text, to keep the index small."""

    path: str
    title: str
    """Empty where it stands for several names of the file."""
    text: str
    symbols: Sequence[Symbol] = ()


def searches_from_disk(config: MkDocsConfig) -> bool:
    """Tell whether the site can be opened from disk in Material, whose search then needs our help."""
    return config.theme.name == "material" and not config.use_directory_urls


def reuse_entries(config: MkDocsConfig, cache: Cache) -> None:
    """Have the search plugin take an unchanged page's entries from the last build."""
    for name in {"search", "material/search"}.intersection(config.plugins):
        _reuse_entries(config.plugins[name], cache)


def _reuse_entries(search: Any, cache: Cache) -> None:
    """Wrap the method by which the plugin parses a page into entries, if it has the one that we know."""
    index = getattr(search, "search_index", None)
    # Material's name for the list, and MkDocs' own.
    entries = getattr(index, "entries", getattr(index, "_entries", None))
    if index is None or entries is None:
        return
    add, settings = index.add_entry_from_context, repr(search.config)

    def add_or_reuse(page: Page) -> None:
        key = "search", settings, page.url, page.title, page.content, page.meta, str(page.toc)
        if (known := cache.get(key, list[dict[str, Any]])) is not None:
            entries.extend(known)
        else:
            start = len(entries)
            add(page)
            cache.put(key, entries[start:])

    index.add_entry_from_context = add_or_reuse


def add_symbols(config: MkDocsConfig, run: Run, pages: Sequence[model.Page], urls: Mapping[str, str]) -> None:
    """Let search lead from a name to the page of its file. `urls` has the pages by slug."""
    file = Path(config.site_dir, "search", "search_index.json")
    if not file.is_file():
        return
    index = json.loads(file.read_bytes())
    # A `--dirty` build keeps the entries of the last one.
    entries = [entry for entry in index["docs"] if "#code:" not in entry["location"]]
    indexed = {entry["location"].partition("#")[0] for entry in entries}
    slugs = _page_of_each_file(run.planned.plan, [page for page in pages if urls[page.slug] in indexed])
    sources = [file.path for file in run.inventory.with_role(Role.SOURCE) if file.path in slugs]
    symbols = [entry for path in sources for entry in _symbol_entries(run.graph, path)]
    for symbol in _within_budget(symbols, run.graph):
        # search.js reads this fragment, and scrolls to the symbol's citation.
        location = f"{urls[slugs[symbol.path]]}#code:{quote(symbol.path)}::{quote(symbol.title)}"
        title, text = escape(symbol.title or symbol.path), escape(symbol.text)
        entries.append({"location": location, "title": title, "text": text, "boost": _BOOST})
    # A prebuilt `index` would lack our entries; without one, the browser builds it.
    text = json.dumps({"config": index["config"], "docs": entries}, separators=(",", ":"))
    file.write_text(text, encoding="utf-8")
    if searches_from_disk(config):
        file.with_suffix(".js").write_text(f"var __index = {text}", encoding="utf-8")


def _page_of_each_file(plan: Plan, pages: Sequence[model.Page]) -> dict[str, str]:
    """Return the slug of the page that tells of each file."""
    shown = {page.slug: page for page in pages}
    slugs: dict[str, str] = {}
    # A file belongs to its first component page. Only a file with none is found on another kind of page.
    for planned in sorted(plan.pages, key=lambda page: not page.is_component):
        if planned.slug not in shown:
            continue
        # If the page was split, a file belongs to the first part that cites it.
        first_citing: dict[str, str] = {}
        parts = parts_of(planned.slug, shown)
        if len(parts) > 1:
            for part in parts:
                for citation in citations_in(part):
                    first_citing.setdefault(citation.path, part.slug)
        for path in planned.files:
            slugs.setdefault(path, first_citing.get(path, planned.slug))
    return slugs


def _symbol_entries(graph: Graph, path: str) -> Iterator[_SymbolEntry]:
    """Yield an entry for each public top-level symbol of a file."""
    groups: dict[str, list[Symbol]] = defaultdict(list)
    for symbol in without_tests(graph, path):
        holder = graph.symbols.get(symbol.parent or path)
        is_local = holder and holder.kind in CALLABLES
        if symbol.public and not is_local and not symbol.name.startswith("__"):
            groups[symbol.qualname.partition(".")[0]].append(symbol)
    for name, symbols in groups.items():
        members = [symbol for symbol in symbols if symbol.qualname != name]
        # The index splits words at spaces, so `Client.send` and `send` are different words.
        parts = (path, " ".join(m.name for m in members), " ".join(m.qualname for m in members))
        yield _SymbolEntry(path, name, " · ".join(filter(None, parts)), symbols)


def _within_budget(entries: list[_SymbolEntry], graph: Graph) -> list[_SymbolEntry]:
    """Keep the entries of the most used symbols. The others lose their members, and share one by file."""
    if sum(len(entry.text) for entry in entries) <= _FULL_CHARACTERS:
        return entries
    uses = Counter(edge.target for edge in graph.edges if edge.relation is not Relation.CONTAINS)
    ranked = sorted(entries, key=lambda entry: -sum(uses[symbol.id] for symbol in entry.symbols))
    kept = bisect(list(accumulate(len(entry.text) for entry in ranked)), _FULL_CHARACTERS)
    other_titles = defaultdict(list)
    for entry in ranked[kept:]:
        other_titles[entry.path].append(entry.title)
    return ranked[:kept] + [_SymbolEntry(path, "", " ".join(titles)) for path, titles in other_titles.items()]
