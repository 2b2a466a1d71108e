"""Writes each tool's answer as short lines that cite their source.

There is one public function for each tool in `server.py`, here, in `system_answers.py` or in
`impact_answer.py`. Those that return a list leave paging to `fit`.
"""

import posixpath
import re
from collections.abc import Iterator, Sequence

from mkdocs_repoplan.analysis.search_index import Hit
from mkdocs_repoplan.errors import RepoplanError
from mkdocs_repoplan.graph import queries
from mkdocs_repoplan.graph.model import Edge, Relation, Symbol
from mkdocs_repoplan.graph.words import lower_words
from mkdocs_repoplan.languages.kinds import CALLABLES
from mkdocs_repoplan.llm import count_tokens
from mkdocs_repoplan.mcp.lookup import (
    did_you_mean,
    find_passage,
    find_symbol,
    known_path,
    source_first,
)
from mkdocs_repoplan.mcp.system_context import SystemContext
from mkdocs_repoplan.mcp.workspace import View
from mkdocs_repoplan.repo.model import source_lines

_NOTE_TOKENS = 25
"""Room for the closing note that says what was cut."""
_LONG_LINES = 120
"""A class or file of more lines begins with a list of its members."""
_EXCERPT_WIDTH = 160
_CONTEXT_HITS = 20
_LEAST_SOURCE_LINES = 5
"""A hit of which fewer lines would fit is only named."""
_NAMED_SYMBOLS = 3
_PLAN_CITATION = re.compile(r"`([^`]+):(\d+)(?:-(\d+))?`")
_NO_MATCH = "Nothing matches. Try other words, or a part of a name."


def fit(lines: Sequence[str], max_tokens: int, offset: int = 0) -> str:
    """Return the lines from `offset` on that fit the budget, and say how to get the rest."""
    if offset and offset >= len(lines):
        raise RepoplanError(f"The answer has only {len(lines)} lines. Give a smaller offset.")
    room = max_tokens - _NOTE_TOKENS
    kept = _lines_within(lines[offset:], room) or [_clip(lines[offset], room // 2)]
    if (end := offset + len(kept)) < len(lines):
        kept.append(f"[{len(lines) - end} more lines cut; go on with offset={end}]")
    return "\n".join(kept)


def search(view: View, query: str, path: str, limit: int) -> str:
    """Return the best hits, each with the line of its source that has the most words of the query."""
    hits, words = view.index.search(query, known_path(view, path)), set(lower_words(query))
    lines = []
    for hit in hits[:limit]:
        source = source_lines(view.run.inventory, hit.path)[hit.start - 1 : hit.end]
        lines.append(_title(hit.symbol or hit))
        if source:
            best = max(range(len(source)), key=lambda n: len(words.intersection(lower_words(source[n]))))
            lines.append(f"  {hit.start + best}: {_clip(source[best].strip(), _EXCERPT_WIDTH)}")
    if hits[limit:]:
        lines.append("[weaker matches cut; raise limit or give a path]")
    return "\n".join(lines) or _NO_MATCH


def symbol(view: View, name: str) -> list[str]:
    """Return the source of a symbol or a cited passage. A class's related types come first."""
    if passage := find_passage(view, name):
        return [_title(passage), *_numbered_source(view, passage)]
    graph, found = view.run.graph, find_symbol(view, name)
    lines = [_title(found)]
    for label, routes in ("Based on", queries.ancestors), ("Extended by", queries.descendants):
        lines += _first_few(label, [graph.symbols[route.id] for route in routes(graph, found.id)])
    lines += [f"Also declared at {found.path}:L{start}-L{end}" for start, end in found.also]
    source, members = _numbered_source(view, found), graph.members(found.id)
    if members and found.kind not in CALLABLES and len(source) > _LONG_LINES:
        lines += ["Members:", *(f"  {_title(member)}" for member in members), "Source:"]
    return lines + source


def calls(view: View, name: str, direction: str) -> list[str]:
    """Return the callees of a symbol, its callers and other uses, or both."""
    graph, inventory, found = view.run.graph, view.run.inventory, find_symbol(view, name)

    def listed(label: str, edges: list[Edge], *, inward: bool) -> list[str]:
        lines = []
        for edge in edges:
            source, target = graph.symbols[edge.source], graph.symbols[edge.target]
            other = source.qualname if inward else f"-> {_title(target)}"
            lines.append(f"  {source.path}:L{edge.line}-L{edge.line} {other}")
        return [f"{label} ({len(lines)}):", *lines]

    def tests_last(edge: Edge) -> tuple[bool, str, int]:
        source = graph.symbols[edge.source]
        return queries.is_test_code(graph, inventory, source), source.path, edge.line

    lines = [_title(found), "Only calls that the code makes certain are listed; dynamic ones may be missing."]
    if direction != "callers":
        lines += listed("Callees", queries.callees(graph, found.id), inward=False)
    if direction != "callees":
        lines += listed("Callers", sorted(queries.callers(graph, found.id), key=tests_last), inward=True)
        if uses := graph.incoming(found.id, Relation.USES, Relation.IMPORTS):
            lines += listed("Other uses", sorted(uses, key=tests_last), inward=True)
    return lines


def directory_map(view: View, path: str) -> list[str]:
    """Return a folder's current map. For a folder without source files, list what it holds."""
    from mkdocs_repoplan import maps

    inventory, folder = view.run.inventory, known_path(view, path)
    folder = posixpath.dirname(folder) if folder in inventory.files else folder
    if text := maps.directory_map(folder, inventory, view.run.graph, view.run.system):
        return text.splitlines()
    prefix = f"{folder}/" if folder else ""
    entries: dict[str, None] = {}
    for file in inventory.files:
        if file.startswith(prefix):
            name, slash, _ = file.removeprefix(prefix).partition("/")
            entries[prefix + name + slash] = None
    return [f"{folder or '.'} has no source files to map. It holds:", *entries]


def wiki(view: View, page: str) -> list[str]:
    """Return a page, by its slug or title, as Markdown. With no name, return the outline of all pages."""

    def outline(parent: str | None, indent: str) -> Iterator[str]:
        for each in view.pages.values():
            if each.parent == parent:
                yield f"{indent}{each.slug}: {each.title}. {_clip(each.purpose, _EXCERPT_WIDTH)}".rstrip()
                yield from outline(each.slug, f"{indent}  ")

    if not (slug := page.strip().lower().removesuffix(".md")):
        return ["Pages (slug: title. purpose):", *outline(None, "")]
    slugs = {each.title.lower(): each.slug for each in view.pages.values()} | {s: s for s in view.pages}
    if slug not in slugs:
        raise RepoplanError(
            f"No page is called {page!r}.{did_you_mean(slug, list(view.pages))} Give none to list all."
        )
    return view.markdown(slugs[slug]).splitlines()


def task_context(view: View, task: str, max_tokens: int) -> str:
    """Spend most of the budget on the source of the best hits, and the rest on naming the next ones.

    What the task names of the system comes first, with the flow of its entry point, and its code leads.
    """
    graph, found = view.run.graph, view.index.search(task)
    context = SystemContext(view, task, found)
    hits = [*context.leading_code(), *found[:_CONTEXT_HITS]]
    opening = context.opening()
    lines = _lines_within(opening, max_tokens // 4)
    if lines:
        lines += [""] if lines == opening else ["[cut: `flow` and `system` have the rest]", ""]
    shown: list[tuple[str, range]] = []
    others: list[str] = []
    for hit in hits:
        if any(path == hit.path and hit.start in span for path, span in shown):
            continue
        head = [_title(hit.symbol or hit)]
        if hit.symbol:
            callers = dict.fromkeys(edge.source for edge in queries.callers(graph, hit.symbol.id))
            head += _first_few("Called by", source_first(view, [graph.symbols[id] for id in callers]))
            head += context.entry_points_of(hit.symbol, rank=len(shown))
        # Source gets four fifths of the budget, and no single hit more than a quarter.
        left = max_tokens * 4 // 5 - count_tokens("\n".join(lines + head)) - _NOTE_TOKENS
        source = _numbered_source(view, hit)
        kept = _lines_within(source, min(left, max_tokens // 4))
        if not kept or len(kept) < min(len(source), _LEAST_SOURCE_LINES):
            others += [] if head[0] in others else head[:1]
            continue
        rest = [f"[cut: {hit.path}:L{hit.start + len(kept)}-L{hit.end}]"] if source != kept else []
        lines += [*head, *kept, *rest, ""]
        shown.append((hit.path, range(hit.start, hit.start + len(kept))))
    if others:
        named = _lines_within(others, max_tokens - count_tokens("\n".join(lines)) - _NOTE_TOKENS)
        lines += [f"[source of {len(others)} more matches cut; the best {len(named)} follow]", *named]
    return "\n".join(lines).rstrip() or _NO_MATCH


def fix_plan(view: View, text: str) -> list[str]:
    """Return the likely places of an issue's cause, with citations written as the other tools write them."""
    from mkdocs_repoplan.changes.fix_plan import read_issue
    from mkdocs_repoplan.changes.fix_plan.planner import plan_fix
    from mkdocs_repoplan.changes.github import is_reference

    if is_reference(text.strip()):
        raise RepoplanError("This tool fetches nothing. Give the issue's text, not its number or URL.")
    plan = plan_fix(read_issue(text, "The issue"), view.run.inventory, view.run.graph, system=view.run.system)
    # The agent has the issue's own words. The other paragraphs that begin with code are the places.
    places = [paragraph for paragraph in plan.root_cause if paragraph.startswith("`")]
    if not places:
        return [_NO_MATCH]
    lines = [f"Confidence: {plan.confidence}. {plan.notes[0]}", *places, *plan.testing, *plan.risks]
    return [_PLAN_CITATION.sub(lambda at: f"{at[1]}:L{at[2]}-L{at[3] or at[2]}", line) for line in lines]


def _title(place: Symbol | Hit) -> str:
    """Return a citation such as `shop/cart.py:L3-L9`, with the kind and name if it is of a symbol."""
    cited = f"{place.path}:L{place.start}-L{place.end}"
    return f"{cited} {place.kind} {place.qualname}" if isinstance(place, Symbol) else cited


def _first_few(label: str, symbols: list[Symbol]) -> list[str]:
    """Return one labelled line that names the first few symbols, or no line if there are none."""
    more = f"; {len(symbols) - _NAMED_SYMBOLS} more" if symbols[_NAMED_SYMBOLS:] else ""
    return [f"{label}: {'; '.join(map(_title, symbols[:_NAMED_SYMBOLS]))}{more}"] if symbols else []


def _numbered_source(view: View, place: Symbol | Hit) -> list[str]:
    """Return the source lines of a place, each after its number."""
    source = source_lines(view.run.inventory, place.path)[place.start - 1 : place.end]
    return [f"{number}: {line}" for number, line in enumerate(source, place.start)]


def _lines_within(lines: Sequence[str], tokens: int) -> list[str]:
    """Return as many of the first lines as fit into `tokens`."""
    kept = []
    for line in lines:
        tokens -= count_tokens(f"{line}\n")
        if tokens < 0:
            break
        kept.append(line)
    return kept


def _clip(line: str, length: int) -> str:
    return line if len(line) <= length else f"{line[:length]} [line cut]"
