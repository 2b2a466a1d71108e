"""Reads an issue's text: its title, its prose, and the frames of its tracebacks."""

import re
from dataclasses import dataclass
from urllib.parse import unquote

MAX_CHARACTERS = 60_000
"""Of a longer text the start and the end are read, as a log's error is at one of them."""
_MAX_LINE = 500
"""How much is read of a title or a frame, which also bounds the work of each pattern below."""
_PATH, _LINE = r"(?P<path>[^\s:()]++)", r"(?P<line>\d{1,7}+)"
_DRIVE = re.compile(r"\b(?:[A-Za-z]|file|webpack):/++")
# Python's tracebacks end with the innermost call. Besides the interpreter's form: IPython's and pytest's.
_INNERMOST_LAST = (
    re.compile(rf'File "(?P<path>[^"]++)"(?:, line {_LINE})?,?(?: in (?P<name>[\w<>.]++))?'),
    re.compile(rf"^(?:File )?{_PATH}(?::{_LINE}[,:])? in (?P<name>[\w<>.]++)(?:\(|$)"),
)
# The others start with it: the JVM's, C#'s, JavaScript's and Rust's, Ruby's, PHP's, Go's, a Rust panic.
_INNERMOST_FIRST = (
    re.compile(rf"^at (?:[\w.@-]*+/)*+(?P<name>[\w$.<>-]++)\((?P<source>[\w$.-]++):{_LINE}\)"),
    re.compile(rf"^at (?P<name>[^( ]++)\([^)]*+\) in (?P<path>[^:]++):line {_LINE}"),
    re.compile(rf"^at (?:(?:async |new )?(?P<name>[\w$.<>#]++) [^(]*+\()?(?P<path>[^:]++):{_LINE}:\d"),
    re.compile(rf"^(?:from )?{_PATH}:{_LINE}:in [`'](?P<name>[^']++)'"),
    re.compile(rf"^#\d++ (?P<path>[^(]++)\({_LINE}\): "),
    re.compile(rf"^{_PATH}(?<=\.go):{_LINE}(?: \+0x\w++.*|$)"),
    re.compile(rf"panicked at (?:'[^']*+', )?{_PATH}:{_LINE}"),
)
# Go and Rust name the function on the line above its place.
_NAME_ABOVE = re.compile(r"(?:\d++: (?:0x\w++ - )?.*::|\S*\.)(\w++)(?:\([^()]*+\))?$")
_FLAG = re.compile(r"(?<![\w-])--(\w++(?:-\w++)++)")
_CLOSES_ISSUE = re.compile(r"\b(?:close|resolve)[sd]?:? #\d++", re.I)
_TRACEBACK_LINE = re.compile(
    r"Traceback \(most recent call last\)|^(?:During handling of the above|The above exception was).*", re.M
)
_GENERATED_PART = re.compile(r"::h[\da-f]{16}$|(?:::\{\{closure\}\}|\.func\d++|\[\.\.\.\])")


@dataclass(frozen=True, slots=True)
class Frame:
    """A call in a traceback, as the reporter's version and machine had it."""

    path: str
    line: int | None
    name: str
    """The function's own name. It may be empty."""
    code: str
    """The line that follows, which in Python is the line of code."""


@dataclass(frozen=True, slots=True)
class ParsedIssue:
    """An issue, taken apart."""

    title: str
    text: str
    """All of it, with the title but without the frames, whose outer calls say little."""
    frames: tuple[Frame, ...]
    """The innermost first."""


def parse_issue(text: str) -> ParsedIssue:
    """Take an issue apart. Its first line is the title."""
    text = _without_comments(text.removeprefix("\ufeff"))
    lines = [line.strip().removeprefix("> ").lstrip() for line in text.strip().splitlines()]
    text = "\n".join(filter(None, lines))
    if len(text) > MAX_CHARACTERS:
        text = f"{text[: MAX_CHARACTERS // 2]}\n{text[-MAX_CHARACTERS // 2 :]}"
    lines = text.split("\n")
    kept: list[str] = []
    innermost_last: list[Frame] = []
    innermost_first: list[Frame] = []
    for above, line, below in zip(["", *lines], lines, [*lines[1:], ""], strict=False):
        plain = _DRIVE.sub("/", unquote(line[:_MAX_LINE]).replace("\\", "/"))
        found = next(
            filter(None, (pattern.search(plain) for pattern in (*_INNERMOST_LAST, *_INNERMOST_FIRST))), None
        )
        if found and (frame := _frame(found, above, below)):
            if found.re in _INNERMOST_LAST:
                innermost_last.append(frame)
            else:
                innermost_first.append(frame)
            continue
        is_code_of_frame = innermost_last and innermost_last[-1].code == line and not _is_error(line)
        if not is_code_of_frame:
            kept.append(line)
    frames = tuple(dict.fromkeys((*reversed(innermost_last), *innermost_first)))
    return ParsedIssue(_as_code(lines[0][:_MAX_LINE]), _as_code("\n".join(kept)), frames)


def _as_code(text: str) -> str:
    """Spell a flag as the code behind it would, and drop "closes #7" and every traceback's lines."""
    text = _CLOSES_ISSUE.sub("", _TRACEBACK_LINE.sub("", text))
    return _FLAG.sub(lambda flag: flag[1].replace("-", "_"), text)


def _without_comments(text: str) -> str:
    """Drop an issue template's comments and a terminal's colours. An unclosed comment is text."""
    first, *others = re.sub(r"\x1b\[[\d;]*+m", "", text).split("<!--")
    return first + "".join(part.split("-->", 1)[-1] for part in others)


def _is_error(line: str) -> bool:
    """Say whether a line is an exception's message, such as `ValueError: no items`."""
    return bool(re.match(r"[\w.]++: ", line))


def _frame(found: re.Match[str], above: str, below: str) -> Frame | None:
    """Make a frame of a matched line, with the help of the lines around it. None if it names no file."""
    parts = found.groupdict("")
    path, name = parts.get("path", ""), parts.get("name", "")
    if source := parts.get("source"):
        path = "/".join([*name.split(".")[:-2], source])
    if not name and found.re in _INNERMOST_FIRST:
        named = _NAME_ABOVE.match(_GENERATED_PART.sub("", above[:_MAX_LINE]))
        name = named[1] if named else ""
    frame = Frame(path, int(parts["line"] or 0) or None, re.split(r"[.# ]", name)[-1], below)
    return frame if "." in path else None
