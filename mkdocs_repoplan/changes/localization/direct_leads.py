"""Follows what points straight at code: the frames of tracebacks, paths and links, and quotations."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from urllib.parse import unquote

from mkdocs_repoplan.changes.localization.files import SearchedFiles
from mkdocs_repoplan.changes.localization.issue import Frame, ParsedIssue
from mkdocs_repoplan.changes.localization.model import Lead, LeadKind
from mkdocs_repoplan.changes.localization.weights import LocalizationWeights

_MAX_FRAMES = 10
_PATH = re.compile(r"([\w./@+~-]++)(?:(?:#L|#lines-|:|\(|,? line )(\d{1,7}+))?")
_STRING = re.compile(r""""((?:[^"\\\n]|\\.)*+)"|'((?:[^'\\\n]|\\.)*+)'|`([^`\n]*+)`""")
_PLACEHOLDER = re.compile(r"%(?:\(\w++\))?[-+#.\d]*+[a-zA-Z]|\{[^{}]*+\}|\$\w++|\\.")
_WORD = re.compile(r"[^\W_]++")
_IMPORT_LINE = re.compile(r"\b(import|require|include|use|using)\b")
# The least that counts as a quotation: words of a message, characters of a line of code.
_MIN_WORDS = 3
_MIN_CODE = 30


def frame_leads(issue: ParsedIssue, files: SearchedFiles) -> Iterator[Lead]:
    """Yield the calls that are in the repository. The nearer to the error, the stronger."""
    graph, depth = files.graph, 0
    for frame in issue.frames:
        paths = files.files_at(frame.path, frame.name)
        strength = 1 / (1 + depth * LocalizationWeights.FRAME_DECAY)
        for path in _unless_too_many(paths):
            line, is_sure = _line_of(frame, path, files)
            name = graph.symbol_at(path, line).qualname if line and path in graph.symbols else path
            where = f"`{path}:{line}`" if is_sure else f"`{name}`"
            said = f"The traceback {'passes through' if depth else 'ends in'} {where}."
            yield Lead(LeadKind.FRAME, strength / len(paths), path, line, said)
        if paths:
            depth += 1
        if depth == _MAX_FRAMES:
            return


def _unless_too_many(paths: list[str]) -> list[str]:
    """Return the files that a lead fits, or none if they are too many for it to mean anything."""
    return paths if len(paths) <= LocalizationWeights.MAX_FILES_PER_LEAD else []


def _line_of(frame: Frame, path: str, files: SearchedFiles) -> tuple[int | None, bool]:
    """Return a frame's line in the present code, and whether that very line was found.

    The reporter may have had another version, so the frame's line of code is trusted most, then its
    function's name, and its number least.
    """
    lines, given = files.lines(path), frame.line or 1
    named = [symbol for symbol in files.graph.defined_in(path) if symbol.name == frame.name]
    spans = [range(symbol.start, symbol.end + 1) for symbol in named] or [range(1, len(lines) + 1)]
    if same := [n for span in spans for n in span if lines[n - 1].strip() == frame.code != ""]:
        return min(same, key=lambda number: abs(number - given)), True
    if named:
        nearest = min(named, key=lambda symbol: max(symbol.start - given, given - symbol.end))
        is_inside = files.graph.symbol_at(path, given) == nearest
        return (given if is_inside else nearest.start), False
    is_anonymous = not frame.name.isidentifier()
    return (frame.line if is_anonymous and given <= len(lines) else None), False


def path_leads(issue: ParsedIssue, files: SearchedFiles) -> Iterator[Lead]:
    """Yield the files that the issue gives by path or by link."""
    for typed, number in dict.fromkeys(_PATH.findall(unquote(issue.text).replace("\\", "/"))):
        typed = typed.rstrip(".")
        is_path = "." in typed or "/" in typed or typed.isupper() or typed.endswith("file")
        paths = files.files_at(typed) if is_path else []
        strength = 1 if "/" in typed else LocalizationWeights.BARE_FILE_NAME
        for path in _unless_too_many(paths):
            line = int(number) if number and 0 < int(number) <= files.inventory.files[path].lines else None
            said = f"The issue points at `{path}:{line}`." if line else f"The issue names the file `{path}`."
            yield Lead(LeadKind.PATH, strength / len(paths), path, line, said)


def quote_leads(issue: ParsedIssue, files: SearchedFiles) -> Iterator[Lead]:
    """Yield the messages and the lines of code that the issue repeats, unless many files have them."""
    words = _WORD.findall(issue.text.lower())
    said, pairs = f" {' '.join(words)} ", set(pairwise(words))
    pasted = {code for line in issue.text.split("\n") if len(code := line.lstrip("+- \t")) >= _MIN_CODE}
    # For each quotation and its kind, the first line of each file that has it.
    found: dict[tuple[str, str], dict[str, int]] = defaultdict(dict)
    for path, text in files.texts.items():
        for number, phrase in files.inventory.cache.memo.call(_phrases, text):
            if phrase[:2] in pairs and f" {' '.join(phrase)} " in said:
                found["message", " ".join(phrase)].setdefault(path, number)
        for number, line in enumerate(text.split("\n"), 1):
            if line.strip() in pasted and not _IMPORT_LINE.search(line):
                found["line", line.strip()].setdefault(path, number)
    for (kind, quote), places in found.items():
        completeness = min(len(_WORD.findall(quote)) / LocalizationWeights.FULL_QUOTE_WORDS, 1)
        strength = completeness**2 / len(places)
        for path in _unless_too_many(list(places)):
            number = places[path]
            yield Lead(
                LeadKind.QUOTE, strength, path, number, f"The issue quotes the {kind} at `{path}:{number}`."
            )


def _phrases(text: str) -> list[tuple[int, tuple[str, ...]]]:
    """Return the runs of words that a file's strings have between their placeholders, with their lines."""
    phrases = []
    number, counted = 1, 0
    for string in _STRING.finditer(text):
        if string[0].count(" ") >= _MIN_WORDS - 1:
            number += text.count("\n", counted, string.start())
            counted = string.start()
            for part in _PLACEHOLDER.split(string[0]):
                if len(words := _WORD.findall(part.lower())) >= _MIN_WORDS:
                    phrases.append((number, tuple(words)))
    return phrases
