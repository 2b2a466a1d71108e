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
    """Return a reply's lines without a code fence, and with the blank lines that were around the block.

    `shown` is the block as the model saw it. In `prose`, such as Markdown, fences and "..." may be content.
    """
    if "\0" in reply:
        raise BadReply("The code holds a NUL character.")
    lines = _trimmed(reply.removeprefix("\ufeff").replace("\r\n", "\n").split("\n"))
    has_own_fence = any(_FENCE.fullmatch(line) for line in (shown if prose else shown[:1]))
    if not has_own_fence:
        lines = _without_fence(lines, prose=prose)
    if not prose:
        _refuse_elision(shown, lines)
    if not lines:
        return []
    filled = [number for number, line in enumerate(shown) if line.strip()]
    if filled:
        return [*shown[: filled[0]], *lines, *shown[filled[-1] + 1 :]]
    # New code has no blank lines to copy, so it keeps its own.
    blanks_before = len(reply) - len(reply.lstrip("\n"))
    blanks_after = reply[len(reply.rstrip()) :].count("\n") - 1
    return [""] * blanks_before + lines + [""] * blanks_after


def _without_fence(lines: list[str], *, prose: bool) -> list[str]:
    """Remove a fence around the whole reply. Refuse code with a fence at only one end."""
    if len(lines) > 1 and _FENCE.fullmatch(lines[0].strip()) and _FENCE.fullmatch(lines[-1].strip()):
        return _trimmed(lines[1:-1])
    # The syntax check would miss it: in Go and JavaScript, a pair of fences parses.
    if not prose and any(line.startswith("```") for line in lines[:1] + lines[-1:]):
        raise BadReply("Give only the code, with no fence or words around it.")
    return lines


def _refuse_elision(shown: list[str], lines: list[str]) -> None:
    """Raise `BadReply` for a new line such as `# rest unchanged`, or a `...` that takes the place of code."""
    known = {line.strip() for line in shown}
    lost = known - {line.strip() for line in lines} - {"", "pass"}
    for line in lines:
        replaces_code = line.strip() in ("...", "…") and lost
        if line.strip() not in known and (replaces_code or _ELISION.search(line)):
            raise BadReply(f"`{line.strip()}` stands for code that is left out. Write the whole block.")


def indentations(shown: list[str], lines: list[str]) -> list[list[str]]:
    """Return the ways to put lines at the block's indentation, the likeliest first."""
    old = _trimmed(shown)
    if not old or not _trimmed(lines):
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

    def likeness(way: list[str]) -> int:
        repeated = sum(line in old for line in way)
        at_known_depth = sum(_indent(line) in depths for line in way)
        return repeated + at_known_depth

    return sorted(ways, key=likeness, reverse=True)


def merge_lines(real: list[str], secrets: HiddenSecrets, new: list[str], ending: str) -> list[str]:
    """Return the block's new lines, with their endings and with secrets restored.

    `real` is the block as it is in the file. A line that the model repeated is copied from there, byte for
    byte.
    """
    kept = {
        match.b + step: match.a + step
        for match in SequenceMatcher(None, secrets.shown, new, autojunk=False).get_matching_blocks()
        for step in range(match.size)
    }
    written = {number: line for number, line in enumerate(new) if number not in kept}
    restored = secrets.restore(written, repeated=set(kept.values()))
    return [real[kept[number]] if number in kept else restored[number] + ending for number in range(len(new))]


def _trimmed(lines: list[str]) -> list[str]:
    """Return the lines without the blank ones at either end."""
    filled = [number for number, line in enumerate(lines) if line.strip()]
    return lines[filled[0] : filled[-1] + 1] if filled else []


def _indent(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t"))]


def _tabs(spaces: re.Match[str]) -> str:
    return "\t" * (len(spaces[0]) // 4)
