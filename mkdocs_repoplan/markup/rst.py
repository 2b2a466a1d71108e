"""Finds the headings and blocks of reStructuredText itself, as docutils is slow and vague on lines."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from textwrap import dedent

from mkdocs_repoplan.markup.outline import Heading, Piece
from mkdocs_repoplan.markup.rst_html import rst_html
from mkdocs_repoplan.markup.safe_html import listing, sanitise, text_of

_RULE = re.compile(r"([!-/:-@\[-`{-~])\1+")
_ITEM = re.compile(r"[-*+•] |(?:\d+|#)[.)] ")
_BORDER = re.compile(r"=+( +=+)+")
_DEFINITION = re.compile(r"^\.\. (?:_`?([^`\n]+?)`?:(?=\s)|\|([^|\n]+)\| ).*(?:\n[ \t]+\S.*)*", re.M)


def read_rst(source: Sequence[str]) -> Iterator[Heading | Piece]:
    """Yield a document's headings and top-level blocks."""
    lines = [line.expandtabs().rstrip() for line in source] + ["", ""]
    definitions: defaultdict[str, str] = defaultdict(str)
    for found in _DEFINITION.finditer("\n".join(lines)):
        # A badge is a substitution and a link target of one name.
        definitions[(found[1] or found[2]).lower()] += f"{found[0]}\n"
    styles: list[tuple[str, int]] = []
    start, is_literal, language = 0, False, ""
    while start < len(source):
        if not lines[start]:
            start += 1
            continue
        if height := _title_height(lines, start):
            end, title = start + height, lines[start + height - 2].strip()
            if (style := (lines[end - 1][0], height)) not in styles:
                styles.append(style)
            if re.search(r"[`*|\\]|_\b", title):
                title = text_of(sanitise(_html(f"\\ {title}", definitions)))
            yield Heading(title, styles.index(style) + 1, start + 1, end)
        else:
            end = _block_end(lines, start)
            text = dedent("\n".join(lines[start:end])).strip("\n")
            if text.startswith(".. highlight::"):
                language = text.partition("\n")[0].partition("::")[2].strip()
            elif is_literal and lines[start][0] == " ":
                yield Piece(start + 1, end, partial(listing, text, language))
            elif not text.startswith((".. _", ".. |")):
                yield Piece(start + 1, end, partial(_html, text, definitions))
            is_literal = text.endswith("::") and not text.startswith("..")
        start = end


def _title_height(lines: Sequence[str], start: int) -> int:
    first, second, third = lines[start : start + 3]
    if _RULE.fullmatch(first):
        return 3 if second and third == first else 0
    return 2 if first[0] != " " and _RULE.fullmatch(second) and len(second) >= min(len(first), 4) else 0


def _block_end(lines: Sequence[str], start: int) -> int:
    first = lines[start]
    is_list, is_table = _ITEM.match(first), _BORDER.fullmatch(first)
    is_explicit = first.startswith("..")
    holds_indented = is_list or is_explicit or first[0] == " " or lines[start + 1].startswith(" ")
    for end in range(start + 1, len(lines)):
        line, previous = lines[end], lines[end - 1]
        if is_table:
            if not line and _BORDER.fullmatch(previous):
                return end
        elif not line:
            if not holds_indented:
                return end
        elif line[0] != " " and (is_explicit or not previous) and not (is_list and _ITEM.match(line)):
            return end
    return len(lines)


def _html(text: str, definitions: Mapping[str, str]) -> str:
    """Render a block together with the link targets and substitutions that it may name."""
    needed: dict[str, str] = {}
    words = text if "_" in text or "|" in text else ""
    # A substitution may name a link target, which may name another.
    for _ in range(3):
        words = " ".join(words.lower().split())
        found = {name: source for name, source in definitions.items() if name in words and name not in needed}
        needed |= found
        words = " ".join(found.values())
    return rst_html(text, "\n".join(needed.values()))
