"""Limits the harm of a syntax error to the definition that holds it.

An unclosed bracket or string makes the parser swallow whatever follows. Indentation still shows
where each definition ends, so the broken one is found by trial and blanked, keeping the lines.
"""

import re
from collections.abc import Callable
from itertools import pairwise

MAX_BROKEN = 3
"""With more broken definitions than this, it is likely the grammar that is at fault."""
MAX_TRIAL_BYTES = 2_000_000
"""What the search inside one class may parse."""
_CONTINUES = re.compile(
    rb"[)\]}{]|(?:end|else|elif|except|finally|catch|where|rescue|ensure)\b|(?:public|protected|private):"
)
_NAMESPACE = re.compile(rb'(?:namespace\b[\w: ]*|extern "C" *)\{\s*(?://.*)?$')
_CLOSER = re.compile(rb"\}\s*(?:/[/*].*)?$")
_LEADS = re.compile(rb"@|#|//|/\*|\*|template\b|\[[A-Z]")


def without_broken_definitions(source: bytes, parses: Callable[[bytes], bool]) -> bytes | None:
    """Return the source with its broken definitions blanked, or None if that does not make it parse."""
    lines = source.splitlines(keepends=True)
    opening = b"<?php " if source.startswith(b"<?php") else b""
    broken = 0
    frame = {number: lines[number] for number in _flat_namespaces(lines)}
    lines = [b"\n" if number in frame else line for number, line in enumerate(lines)]
    for start, end in _blocks(lines, 0, len(lines)):
        prefix = opening if start else b""
        if not parses(prefix + b"".join(lines[start:end])):
            broken += 1
            if broken > MAX_BROKEN:
                return None
            first, last = _broken_block(lines, start, end, lambda text, prefix=prefix: parses(prefix + text))
            lines[first:last] = [b"\n"] * (last - first)
    repaired = b"".join(frame.get(number, line) for number, line in enumerate(lines))
    return repaired if broken and parses(repaired) else None


def _flat_namespaces(lines: list[bytes]) -> list[int]:
    """Return the lines that open and close namespaces, whose content is often not indented."""
    openers = [number for number, line in enumerate(lines) if _NAMESPACE.match(line)]
    if not openers or _indent(next((line for line in lines[openers[-1] + 1 :] if line.strip()), b"")):
        return []
    return openers + [number for number, line in enumerate(lines) if _CLOSER.match(line)][-len(openers) :]


def _broken_block(lines: list[bytes], start: int, end: int, parses: Callable[..., bool]) -> tuple[int, int]:
    """Return the smallest block without which the lines from `start` to `end` parse.

    Each round tries leaving out the blocks one level further in, and goes on inside the one that helps.
    """
    trials_left = MAX_TRIAL_BYTES // (sum(map(len, lines[start:end])) or 1)
    found = (start, end)
    while True:
        indent = _indent(lines[found[0]])
        inner = [n for n in range(*found) if lines[n].strip() and _indent(lines[n]) > indent]
        if not inner:
            return found
        for first, last in _blocks(lines, inner[0], inner[-1] + 1):
            trials_left -= 1
            if trials_left < 0:
                return found
            if _indent(lines[first]) > indent and parses(b"".join(lines[start:first] + lines[last:end])):
                found = (first, last)
                break
        else:
            return found


def _blocks(lines: list[bytes], start: int, end: int) -> list[tuple[int, int]]:
    """Split lines at each statement that is indented like the first. Comments and decorators go with it."""
    indent = _indent(lines[start])
    starts = [start]
    is_started = True  # By a comment or decorator above the statement, or as the first block.
    triple_quotes = 0
    for number in range(start, end):
        line = lines[number].strip()
        in_string = triple_quotes % 2 == 1
        if line and _indent(lines[number]) <= indent and not _CONTINUES.match(line) and not in_string:
            if not is_started:
                starts.append(number)
            is_started = bool(_LEADS.match(line))
        triple_quotes += line.count(b'"""')
    return list(pairwise([*starts, end]))


def _indent(line: bytes) -> int:
    return len(line) - len(line.lstrip(b" \t"))
