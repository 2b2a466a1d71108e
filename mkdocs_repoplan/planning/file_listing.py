"""Lists source files in few enough tokens for a prompt.

The most important get an outline, from which a model can pick symbols. Others get a few names, and the rest
are listed by their folders.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from posixpath import dirname

from mkdocs_repoplan.analysis.model import Analysis
from mkdocs_repoplan.graph.queries import without_tests
from mkdocs_repoplan.languages.kinds import CALLABLES, CLASSES
from mkdocs_repoplan.llm import count_tokens
from mkdocs_repoplan.planning.survey import Survey

MAX_LINES = 600
_NAMES_PER_LINE = 5
_NAMES_PER_OUTLINE = 36
_OUTLINE_SHARE = 0.4
"""What the outlines may take of the room, even if files then go unnamed."""


def file_listing(paths: Sequence[str], analysis: Analysis, survey: Survey, tokens: int) -> list[str]:
    """Return a line for each file and folder that there is room for, with its main definitions.

    For example `shop/cart.py: Cart(add, total), load`, or `shop/pay/ (12 files): Card, Refund`.
    """
    files_in = _files_by_entry(paths, survey)

    def label(entry: str) -> str:
        return f"{entry} ({len(files_in[entry])} files)" if entry.endswith("/") else entry

    def line(entry: str) -> str:
        return f"{label(entry)}: {_main_names(files_in[entry], survey)}".removesuffix(": ")

    def rank(entry: str) -> tuple[float, str]:
        # Depth counts against an entry, so that a small package is shown before the corners of a large one.
        weight = sum(1 + survey.sources[path].weight for path in files_in[entry])
        return -weight / 2 ** entry.rstrip("/").count("/"), entry

    entries = [entry for entry, files in files_in.items() if not entry.endswith("/") or len(files) > 1]
    entries = sorted(entries, key=rank)[:MAX_LINES]
    short_lines = {entry: line(entry) for entry in entries}
    spare = tokens - sum(map(_line_tokens, short_lines.values()))
    outlines = _outlines(paths, analysis, max(spare, int(tokens * _OUTLINE_SHARE)))
    room = tokens - sum(map(_line_tokens, outlines.values()))
    others = [entry for entry in entries if entry not in outlines]
    shown = {*outlines, *others[: len(lines_within((short_lines[entry] for entry in others), room))]}
    if shown.issuperset(paths):
        # A folder that holds everything would only tempt a model to name it on every page.
        shown = {entry for entry in shown if not entry.endswith("/") or len(files_in[entry]) < len(paths)}
    lines = []
    for entry in sorted(shown):
        has_all_files_shown = entry.endswith("/") and shown.issuperset(files_in[entry])
        lines.append(label(entry) if has_all_files_shown else outlines.get(entry) or short_lines[entry])
    return lines


def lines_within(lines: Iterable[str], tokens: int) -> list[str]:
    """Return the first lines, as many as `tokens` have room for."""
    kept = []
    for line in lines:
        tokens -= _line_tokens(line)
        if tokens < 0:
            break
        kept.append(line)
    return kept


def _line_tokens(line: str) -> int:
    return count_tokens(f"- {line}\n")


def _outlines(paths: Sequence[str], analysis: Analysis, tokens: int) -> dict[str, str]:
    """Return by path the full lines of the most important files, as many as `tokens` have room for."""
    scores = analysis.importance.scores
    outlines = {}
    for path in sorted(paths, key=lambda path: (-scores.get(path, 0), path)):
        if names := _outline(path, analysis):
            line = f"{path}: {names}"
            tokens -= _line_tokens(line)
            if tokens < 0:
                break
            outlines[path] = line
    return outlines


def _outline(path: str, analysis: Analysis) -> str:
    """Return a file's classes with their methods, and its functions, in their order.

    Of a large file the longest are kept, private or not, as they hold the behaviour that a page explains.
    """
    graph = analysis.graph
    definitions = []
    for symbol in without_tests(graph, path):
        holder = graph.symbols.get(symbol.parent or "")
        is_local = holder is not None and holder.kind in CALLABLES
        is_special = symbol.name.startswith("__") or symbol.name == "constructor"
        if symbol.kind in CLASSES | CALLABLES and not is_local and not is_special:
            definitions.append(symbol)
    longest = sorted(definitions, key=lambda symbol: symbol.start - symbol.end)[:_NAMES_PER_OUTLINE]
    members: dict[str, list[str]] = {}
    for symbol in sorted(longest, key=lambda symbol: symbol.start):
        owner = symbol.qualname.rpartition(".")[0]
        if owner and symbol.kind in CALLABLES:
            members.setdefault(owner, []).append(symbol.name)
        else:
            members.setdefault(symbol.qualname, [])
    return ", ".join(f"{owner}({', '.join(names)})" if names else owner for owner, names in members.items())


def _files_by_entry(paths: Sequence[str], survey: Survey) -> dict[str, list[str]]:
    """Map each file to itself, and each folder (ending in a slash) to its files, the heaviest first."""
    files_in = defaultdict(list)
    for path in sorted(paths, key=lambda path: (-survey.sources[path].weight, path)):
        files_in[path].append(path)
        folder = dirname(path)
        while folder:
            files_in[f"{folder}/"].append(path)
            folder = dirname(folder)
    return files_in


def _main_names(paths: Sequence[str], survey: Survey) -> str:
    """Return the first few public names of these files, with their largest classes first."""
    sources = [survey.sources[path] for path in paths[:_NAMES_PER_LINE]]
    names = [name for source in sources for _, name in source.main_types]
    names += [name for source in sources for name in (*source.types, *source.functions)]
    public = [name for name in dict.fromkeys(names) if not name.startswith("_")]
    return ", ".join(public[:_NAMES_PER_LINE])
