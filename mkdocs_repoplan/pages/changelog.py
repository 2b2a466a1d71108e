"""Shortens a changelog to what a newcomer reads: the latest releases, without their housekeeping."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from mkdocs_repoplan import markup

_MAX_ENTRIES = 40
"""List items, rows of a table and other blocks, over all releases."""
_ENTRY = re.compile(r"<li>(?:(?!</?li>).)*</li>\s*|<tr>\s*<td.*?</tr>\s*", re.S)
"""A list item that holds no list, or a row below a table's head."""
_EMPTY_LIST = re.compile(r"<([uo]l)>\s*</\1>")
_TAG = re.compile(r"<[^<>]*>")
_DEPENDENCY_UPDATE = re.compile(
    r"(dependabot|renovate|pre-commit-ci)(\[bot\]|-bot)|\b(chore|build|fix)\(deps(-dev)?\)"
    r"|\bupdate dependency |\b(bump|update) \S+( requirement)? from \W*v?\d\S* to "
    r"|^\W*(bump|update|upgrade)d? (\w+ )?dependencies\W*$",
    re.I,
)
_HOUSEKEEPING = re.compile(
    r"^[\W\d]*(chore|ci|tests?|docs?|style|clean ?up|full changelog)\b(?! [a-z])"
    r"|\b(refactor\w*|typos?|readme|linters?|linting|(code|coding) (style|standards?)|php ?(stan|doc|unit|cs)"
    r"|psalm|rubocop|eslint|mypy|doc ?(block|string)s?|github actions|travis"
    r"|(unit|flaky|failing|broken|missing|more) tests?|test (suite|failures?|coverage|matrix)"
    r"|(property|return) types|type ?hints?)\b",
    re.I,
)
"""An entry on the project's own tests, tools or spelling, which changes nothing for its users."""
_MUST_KNOW = re.compile(r"breaking|security|CVE-|deprecat", re.I)


def latest_changes(parts: Sequence[markup.Part]) -> Iterator[markup.Part]:
    """Yield the first parts of a changelog, with as many of their entries as there is room for."""
    shortener = _Shortener()
    for part in parts:
        if shortener.room <= 0:
            return
        blocks = list(shortener.shortened(part.blocks))
        if blocks or not part.blocks:
            yield replace(part, render=partial(tuple, blocks))


class _Shortener:
    """Counts the entries that it lets through."""

    def __init__(self) -> None:
        self.room = _MAX_ENTRIES

    def shortened(self, blocks: Sequence[markup.Block]) -> Iterator[markup.Block]:
        """Yield the blocks that have an entry left."""
        for block in blocks:
            if self.room <= 0:
                return
            html, entries = _ENTRY.subn(self._kept, block.html)
            if not entries:
                self.room -= 1
                yield block
            elif _TAG.sub("", html).strip():
                yield replace(block, html=_EMPTY_LIST.sub("", html))

    def _kept(self, entry: re.Match[str]) -> str:
        text = _TAG.sub("", entry[0])
        is_housekeeping = _HOUSEKEEPING.search(text) and not _MUST_KNOW.search(text)
        if self.room <= 0 or is_housekeeping or _DEPENDENCY_UPDATE.search(text):
            return ""
        self.room -= 1
        return entry[0]
