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
"""A browser needs about a second for each half million characters of the index, on every page."""


@dataclass(frozen=True, slots=True)
class _Name:
    """An outermost name. Its members are only words in its text, to keep the index small."""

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
    homes = _homes(run.planned.plan, [page for page in pages if urls[page.slug] in indexed])
    sources = [file.path for file in run.inventory.with_role(Role.SOURCE) if file.path in homes]
    names = [name for path in sources for name in _names(run.graph, path)]
    for name in _within_budget(names, run.graph):
        location = f"{urls[homes[name.path]]}#code:{quote(name.path)}::{quote(name.title)}"
        title, text = escape(name.title or name.path), escape(name.text)
        entries.append({"location": location, "title": title, "text": text, "boost": _BOOST})
    # A prebuilt `index` would lack our entries; without one, the browser builds it.
    text = json.dumps({"config": index["config"], "docs": entries}, separators=(",", ":"))
    file.write_text(text, encoding="utf-8")
    if searches_from_disk(config):
        file.with_suffix(".js").write_text(f"var __index = {text}", encoding="utf-8")


def _homes(plan: Plan, pages: Sequence[model.Page]) -> dict[str, str]:
    """Return the slug of the page that tells of each file."""
    shown = {page.slug: page for page in pages}
    homes: dict[str, str] = {}
    # A file's home is its first component page. Only a file with none is found on another kind of page.
    for planned in sorted(plan.pages, key=lambda page: not page.is_component):
        if planned.slug in shown:
            parts = parts_of(planned.slug, shown)
            citing = {c.path: part.slug for part in parts[::-1] if parts[1:] for c in citations_in(part)}
            for path in planned.files:
                homes.setdefault(path, citing.get(path, planned.slug))
    return homes


def _names(graph: Graph, path: str) -> Iterator[_Name]:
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
        yield _Name(path, name, " · ".join(filter(None, parts)), symbols)


def _within_budget(names: list[_Name], graph: Graph) -> list[_Name]:
    """Keep the most used names as they are. The others lose their members, and share an entry by file."""
    if sum(len(name.text) for name in names) <= _FULL_CHARACTERS:
        return names
    uses = Counter(edge.target for edge in graph.edges if edge.relation is not Relation.CONTAINS)
    ranked = sorted(names, key=lambda name: -sum(uses[symbol.id] for symbol in name.symbols))
    kept = bisect(list(accumulate(len(name.text) for name in ranked)), _FULL_CHARACTERS)
    rest = defaultdict(list)
    for name in ranked[kept:]:
        rest[name.path].append(name.title)
    return ranked[:kept] + [_Name(path, "", " ".join(titles)) for path, titles in rest.items()]
