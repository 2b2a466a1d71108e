"""Mends or refuses what models get wrong in a block: fences, indentation and elided code."""

import re
from difflib import SequenceMatcher

from mkdocs_repoplan.changes.edit_loop.hidden_secrets import HiddenSecrets
from mkdocs_repoplan.errors import BadReply

_FENCE = re.compile(r"(?:`{3,}|~{3,})[\w+#.-]*\s*")
_ELISION = re.compile(
    r"""(?:^\s*|\s)(?:\#|//|/\*|<!--|\{/\*)[\s(\[]*(?:
        (?:\.\.\.|…)[\s*/>})\]-]*$
      | (?:\.\.\.|…)?[\s(\[]*(?:the\ |keep\ |all\ )?(?:
            (?:rest|remainder)(?:\ of\ (?:the\ |this\ |your\ )?(?:\w+\ )?
                (?:code|function|method|class|file|body|implementation|logic|block|module|test)s?\b
              | (?:\ is|\ remains|\ stays)?\ (?:unchanged|the\ same|as\ before))
          | (?:existing|remaining|other|previous|original)\ \w+(?:\ \w+)?
                \ ?(?:\.\.\.|…|unchanged|omitted|here\b|the\ same)
          | (?:(?:existing|remaining|original)\ (?:code|implementation|logic)|unchanged(?:\ \w+)?
              |same\ as\ (?:before|above))\W*$)
      | .*omitted\ for\ brevity)""",
    re.VERBOSE | re.IGNORECASE,
)


def reply_lines(shown: list[str], reply: str, *, prose: bool) -> list[str]:
    """Return a reply's lines, with no fence, between the blank lines that the block had."""
    lines = _trimmed(reply.removeprefix("\ufeff").replace("\r\n", "\n").split("\n"))
    if "\0" in reply:
        raise BadReply("The code holds a NUL character.")
    if not any(_FENCE.fullmatch(line) for line in (shown if prose else shown[:1])):
        if len(lines) > 1 and _FENCE.fullmatch(lines[0].strip()) and _FENCE.fullmatch(lines[-1].strip()):
            lines = _trimmed(lines[1:-1])
        # In Go and JavaScript, a pair of fences even parses.
        elif not prose and any(line.startswith("```") for line in lines[:1] + lines[-1:]):
            raise BadReply("Give only the code, with no fence or words around it.")
    known = {line.strip() for line in shown}
    lost = known - {line.strip() for line in lines} - {"", "pass"}
    for line in () if prose else lines:
        bare = line.strip() in ("...", "…") and lost
        if line.strip() not in known and (bare or _ELISION.search(line)):
            raise BadReply(f"`{line.strip()}` stands for code that is left out. Write the whole block.")
    filled = [number for number, line in enumerate(shown) if line.strip()]
    if filled:
        return [*shown[: filled[0]], *lines, *shown[filled[-1] + 1 :]] if lines else []
    # New code has no blank lines to copy, so it keeps its own.
    before, after = re.match(r"\n*", reply), reply[len(reply.rstrip()) :]
    return [""] * len(before[0] if before else "") + lines + [""] * (after.count("\n") - 1) if lines else []


def shifts(shown: list[str], lines: list[str]) -> list[list[str]]:
    """Return the ways to put lines at the block's indentation, the likeliest first."""
    if not (old := _trimmed(shown)) or not _trimmed(lines):
        return [lines]
    if any(line[:1] == "\t" for line in old) and not any(line[:1] == "\t" for line in lines):
        lines = [line if line in old else re.sub(r"^( {4})+", _tabs, line) for line in lines]
    first = next(number for number, line in enumerate(lines) if line.strip())
    wanted, given = _indent(old[0]), _indent(lines[first])
    if wanted == given:
        return [lines]

    def shifted(line: str) -> str:
        # A line to the left of its block is inside a string.
        inside = line in old and len(_indent(line)) < len(wanted) and wanted + line not in old
        fixed = inside or not line.strip() or not line.startswith(given)
        return line if fixed else wanted + line.removeprefix(given)

    head = [*lines[:first], wanted + lines[first].lstrip()]
    # Either all lines moved, or the reply was stripped and only its first line did.
    ways = [[*head, *map(shifted, lines[first + 1 :])], [*head, *lines[first + 1 :]]]
    depths = set(map(_indent, old))
    return sorted(ways, key=lambda way: -sum((line in old) + (_indent(line) in depths) for line in way))


def merge(real: list[str], secrets: HiddenSecrets, new: list[str], ending: str) -> list[str]:
    """Return the block's new lines. Those that the model repeated keep their bytes, and so do secrets."""
    kept = {
        match.b + step: match.a + step
        for match in SequenceMatcher(None, secrets.shown, new, autojunk=False).get_matching_blocks()
        for step in range(match.size)
    }
    written = {number: line for number, line in enumerate(new) if number not in kept}
    restored = secrets.restore(written, repeated=set(kept.values()))
    return [real[kept[number]] if number in kept else restored[number] + ending for number in range(len(new))]


def _trimmed(lines: list[str]) -> list[str]:
    filled = [number for number, line in enumerate(lines) if line.strip()]
    return lines[filled[0] : filled[-1] + 1] if filled else []


def _indent(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t"))]


def _tabs(spaces: re.Match[str]) -> str:
    return "\t" * (len(spaces[0]) // 4)
