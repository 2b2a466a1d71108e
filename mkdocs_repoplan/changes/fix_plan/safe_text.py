"""Makes anyone's text safe in a GitHub comment, a Markdown file and a terminal."""

import re
import unicodedata

from mkdocs_repoplan.repo.secrets import mask

# GitHub finds mentions and references after it has read the Markdown, so a backslash does not stop them.
# It leaves code alone. So a word that could act in any way becomes code, and nothing needs an escape.
_ACTIVE = re.compile(r"[\\*_\[\]<>&~|@#$]|://|www\.|(?:mailto|xmpp):|gh-\d|[\da-f]{7}(?<![a-f]{7})", re.I)
_BLOCK_START = re.compile(r"[-+=/]|\d+[.)]$")
_SPAN = re.compile(r"`([^`]*)`")
# Programs that look for a marker, or for the end of the plan, do not know code from text.
_MARKER = re.compile(r"<(?=!--|/details)", re.I)
_SELECTORS = re.compile("[\ufe00-\ufe0f\U000e0100-\U000e01ef]")
_COLOURS = re.compile(r"\x1b\[[\d;]*[A-Za-z]")


def clean_pasted_text(text: str) -> str:
    """Return pasted text without a terminal's colours, and with secrets masked."""
    return mask(unicodedata.normalize("NFC", _COLOURS.sub("", text)))


def inert(text: str, limit: int | None = None) -> str:
    """Return text as one line of Markdown that has no effect but to be read, with secrets masked.

    It cannot mention anyone, link, hide words or start a block: a word that could is put in a code span.
    Secrets are masked again after each step that joins or drops characters, as that may bring one to light.
    """
    line = " ".join(mask(text).split())
    line = mask(_SELECTORS.sub("", "".join(filter(str.isprintable, line))))
    if limit and len(line) > limit:
        line = line[: limit - len("` ...")].rsplit(" ", 1)[0]
        is_in_span = line.count("`") % 2 == 1
        line += "` ..." if is_in_span else " ..."
    # Plain text is at the even indexes, and the content of code spans at the odd ones.
    parts = _SPAN.split(re.sub("`+", "`", line))
    parts[-1] = parts[-1].replace("`", "'")
    parts[1::2] = [f"`{span.strip()}`" if span.strip() else " " for span in parts[1::2]]
    parts[::2] = [re.sub(r"\S+", _quoted, part) for part in parts[::2]]
    line = " ".join("".join(parts).split())
    first_word = re.split("[ `]", line)[0]
    if _BLOCK_START.match(first_word):
        line = f"`{first_word}`{line.removeprefix(first_word)}"
    line = mask(_MARKER.sub("< ", line.replace("``", "")))
    # The backticks may have taken it past the limit. A second pass adds none.
    return inert(line, limit) if limit and len(line) > limit else line


def _quoted(word: re.Match[str]) -> str:
    """Put a word in a code span if Markdown or GitHub would act on it. Punctuation stays outside."""
    if not _ACTIVE.search(word[0]):
        return word[0]
    core = word[0].lstrip("(\"'")
    core = core.rstrip(".,;:!?\"'" if "(" in core else ".,;:!?\"')")
    return word[0].replace(core, f"`{core}`", 1)


def is_quotable(name: str) -> bool:
    """Say whether a path or an id can stand in a code span and be read back."""
    return len(name) <= 400 and inert(f"`{name}`") == f"`{name}`"
