"""Source files as a list that fits a prompt: the weightiest by name, the rest by their folders."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import accumulate
from posixpath import dirname

from mkdocs_repoplan.llm import count_tokens
from mkdocs_repoplan.planning.survey import Survey

MAX_LINES = 600
_NAMES = 5


def outline(paths: Sequence[str], survey: Survey, tokens: int) -> list[str]:
    """Return a line for each file and folder that there is room for, with its main definitions."""
    inside: dict[str, list[str]] = defaultdict(list)
    for path in sorted(paths, key=lambda path: (-survey.sources[path].weight, path)):
        inside[folder := path].append(path)
        while folder := dirname(folder):
            inside[f"{folder}/"].append(path)

    def label(entry: str) -> str:
        return f"{entry} ({len(inside[entry])} files)" if entry.endswith("/") else entry

    def line(entry: str) -> str:
        return f"{label(entry)}: {_main_names(inside[entry], survey)}".removesuffix(": ")

    def rank(entry: str) -> tuple[float, str]:
        # Depth counts against an entry, so that a small package is shown before the corners of a large one.
        weight = sum(1 + survey.sources[path].weight for path in inside[entry])
        return -weight / 2 ** entry.rstrip("/").count("/"), entry

    entries = sorted((e for e in inside if not e.endswith("/") or inside[e][1:]), key=rank)[:MAX_LINES]
    shown = set(entries[: len(within(map(line, entries), tokens))])
    if shown.issuperset(paths):
        # A folder that holds everything would only tempt a model to name it on every page.
        shown = {e for e in shown if not e.endswith("/") or len(inside[e]) < len(paths)}
    return [label(e) if e.endswith("/") and shown.issuperset(inside[e]) else line(e) for e in sorted(shown)]


def within(lines: Iterable[str], tokens: int) -> list[str]:
    """Return the first lines, as many as `tokens` have room for."""
    listed = list(lines)
    totals = accumulate(count_tokens(f"{line}\n") + 1 for line in listed)
    return [line for line, total in zip(listed, totals, strict=True) if total <= tokens]


def _main_names(paths: Sequence[str], survey: Survey) -> str:
    sources = [survey.sources[path] for path in paths[:_NAMES]]
    names = [name for source in sources for _, name in source.main_types]
    names += [name for source in sources for name in (*source.types, *source.functions)]
    return ", ".join([name for name in dict.fromkeys(names) if not name.startswith("_")][:_NAMES])
