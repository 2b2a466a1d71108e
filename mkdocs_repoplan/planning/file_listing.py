"""Lists source files in few enough tokens for a prompt: the heaviest by name, the rest by their folders."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from posixpath import dirname

from mkdocs_repoplan.llm import count_tokens
from mkdocs_repoplan.planning.survey import Survey

MAX_LINES = 600
_NAMES_PER_LINE = 5


def file_listing(paths: Sequence[str], survey: Survey, tokens: int) -> list[str]:
    """Return a line for each file and folder that there is room for, with its main definitions.

    For example `shop/cart.py: Cart, add`, or `shop/pay/ (12 files): Card, Refund`.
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
    shown = set(entries[: len(lines_within(map(line, entries), tokens))])
    if shown.issuperset(paths):
        # A folder that holds everything would only tempt a model to name it on every page.
        shown = {entry for entry in shown if not entry.endswith("/") or len(files_in[entry]) < len(paths)}
    lines = []
    for entry in sorted(shown):
        has_all_files_shown = entry.endswith("/") and shown.issuperset(files_in[entry])
        lines.append(label(entry) if has_all_files_shown else line(entry))
    return lines


def lines_within(lines: Iterable[str], tokens: int) -> list[str]:
    """Return the first lines, as many as `tokens` have room for."""
    kept = []
    for line in lines:
        tokens -= count_tokens(f"{line}\n") + 1
        if tokens < 0:
            break
        kept.append(line)
    return kept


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
