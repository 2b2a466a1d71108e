"""Follows what points straight at code: the frames of tracebacks, paths and links, and quotations."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from urllib.parse import unquote

from mkdocs_repoplan.changes.localization.files import SearchedFiles
from mkdocs_repoplan.changes.localization.issue import Frame, ParsedIssue
from mkdocs_repoplan.changes.localization.model import Clue, Lead

_MAX_FRAMES, _MAX_SHARING = 10, 3
_PATH = re.compile(r"([\w./@+~-]++)(?:(?:#L|#lines-|:|\(|,? line )(\d{1,7}+))?")
_STRING = re.compile(r""""((?:[^"\\\n]|\\.)*+)"|'((?:[^'\\\n]|\\.)*+)'|`([^`\n]*+)`""")
_PLACEHOLDER = re.compile(r"%(?:\(\w++\))?[-+#.\d]*+[a-zA-Z]|\{[^{}]*+\}|\$\w++|\\.")
_WORD = re.compile(r"[^\W_]++")
_MIN_WORDS, _TELLING_WORDS, _MIN_CODE = 3, 6, 30


def frame_leads(report: ParsedIssue, sources: SearchedFiles) -> Iterator[Lead]:
    """Yield the calls that are in the repository. The nearer to the error, the stronger."""
    graph, depth = sources.graph, 0
    for frame in report.frames:
        paths = sources.files_at(frame.path, frame.name)
        for path in paths if len(paths) <= _MAX_SHARING else ():
            line, is_sure = _line_of(frame, path, sources)
            name = graph.symbol_at(path, line).qualname if line and path in graph.symbols else path
            where = f"`{path}:{line}`" if is_sure else f"`{name}`"
            said = f"The traceback {'passes through' if depth else 'ends in'} {where}."
            yield Lead(Clue.FRAME, 1 / (1 + depth / 2) / len(paths), path, line, said)
        depth += bool(paths)
        if depth == _MAX_FRAMES:
            return


def _line_of(frame: Frame, path: str, sources: SearchedFiles) -> tuple[int | None, bool]:
    """Find a frame in today's code, and say whether the very line is known. Its number may be stale."""
    lines, given = sources.lines(path), frame.line or 1
    named = [symbol for symbol in sources.graph.defined_in(path) if symbol.name == frame.name]
    spans = [range(symbol.start, symbol.end + 1) for symbol in named] or [range(1, len(lines) + 1)]
    if same := [n for span in spans for n in span if lines[n - 1].strip() == frame.code != ""]:
        return min(same, key=lambda number: abs(number - given)), True
    if named:
        nearest = min(named, key=lambda symbol: max(symbol.start - given, given - symbol.end))
        return given if sources.graph.symbol_at(path, given) == nearest else nearest.start, False
    is_anonymous = not frame.name.isidentifier()
    return frame.line if is_anonymous and given <= len(lines) else None, False


def path_leads(report: ParsedIssue, sources: SearchedFiles) -> Iterator[Lead]:
    """Yield the files that the issue gives by path or by link."""
    for typed, number in dict.fromkeys(_PATH.findall(unquote(report.text).replace("\\", "/"))):
        typed = typed.rstrip(".")
        is_path = "." in typed or "/" in typed or typed.isupper() or typed.endswith("file")
        paths = sources.files_at(typed) if is_path else []
        for path in paths if len(paths) <= _MAX_SHARING else ():
            line = int(number) if number and 0 < int(number) <= sources.inventory.files[path].lines else None
            said = f"The issue points at `{path}:{line}`." if line else f"The issue names the file `{path}`."
            yield Lead(Clue.PATH, (1 if "/" in typed else 0.5) / len(paths), path, line, said)


def quote_leads(report: ParsedIssue, sources: SearchedFiles) -> Iterator[Lead]:
    """Yield the messages and the lines of code that the issue repeats, unless many files have them."""
    words = _WORD.findall(report.text.lower())
    said, pairs = f" {' '.join(words)} ", set(pairwise(words))
    pasted = {code for line in report.text.split("\n") if len(code := line.lstrip("+- \t")) >= _MIN_CODE}
    found: dict[tuple[str, str], dict[str, int]] = defaultdict(dict)
    for path, text in sources.texts.items():
        for number, phrase in sources.inventory.cache.memo.call(_phrases, text):
            if phrase[:2] in pairs and f" {' '.join(phrase)} " in said:
                found["message", " ".join(phrase)].setdefault(path, number)
        for number, line in enumerate(text.split("\n"), 1):
            if line.strip() in pasted and not re.search(r"\b(import|require|include|use|using)\b", line):
                found["line", line.strip()].setdefault(path, number)
    for (kind, quote), places in found.items():
        strength = min(len(_WORD.findall(quote)) / _TELLING_WORDS, 1) ** 2 / len(places)
        for path, number in places.items() if len(places) <= _MAX_SHARING else ():
            yield Lead(
                Clue.QUOTE, strength, path, number, f"The issue quotes the {kind} at `{path}:{number}`."
            )


def _phrases(text: str) -> list[tuple[int, tuple[str, ...]]]:
    """Return the runs of words that a file's strings have between their placeholders, with their lines."""
    phrases = []
    number, counted = 1, 0
    for string in _STRING.finditer(text):
        if string[0].count(" ") >= _MIN_WORDS - 1:
            number, counted = number + text.count("\n", counted, string.start()), string.start()
            for part in _PLACEHOLDER.split(string[0]):
                if len(words := _WORD.findall(part.lower())) >= _MIN_WORDS:
                    phrases.append((number, tuple(words)))
    return phrases
