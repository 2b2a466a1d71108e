"""Writes JSON lists and objects to which two git branches can each add an item without a conflict.

Git reports a conflict when both branches insert at the same line, as they do in any short sorted list.
So the items are spread over a fixed number of blank lines, each at the line that a hash of its key picks:

    "pages": [
      {"slug": "overview"}

      , {"slug": "tax"}


      , {"slug": "user"}

    ]

Two new items then conflict only if they pick the same line: once in `slots` times. The commas come first,
so that adding an item changes no other line. That needs a fixed first item, which the caller writes.
"""

import hashlib
import re
from collections.abc import Mapping


def scattered_items(items: Mapping[str, str], *, slots: int, margin: str) -> str:
    """Return the lines that follow the first item of a list or object. `items` maps keys to JSON text."""
    slot_texts = ["\n"] * slots
    for key in sorted(items):
        digest = hashlib.sha256(key.encode(errors="replace")).digest()
        slot = int.from_bytes(digest[:8]) % slots
        text = _with_distinct_ends(items[key]).replace("\n", f"\n{margin}")
        slot_texts[slot] += f"{margin}, {text}\n"
    return "".join(slot_texts) + "\n"


def _with_distinct_ends(text: str) -> str:
    """Join the outer brackets of indented JSON to its first and last value.

    Git takes a lone `}` followed by blank lines for that of another item. It then sees blank lines come
    and go where there was one insertion, which makes conflicts ten times as likely.
    """
    text = re.sub(r"\A\{\n *", "{ ", text)
    return re.sub(r"\n *([\]}])(?=[\s\]}]*\Z)", r"\1", text)
