"""Tells whether a page has changed, at a tenth of the cost of its `repr`."""

from collections.abc import Iterable, Iterator

import msgspec

from mkdocs_repoplan.cache import Cache
from mkdocs_repoplan.pages.model import Block, Explanation, Folded, Page


def fingerprint(page: Page, cache: Cache) -> bytes:
    """Return what stands for a page in a key of the cache.

    A packed record has the names of its fields, but not that of its class. Those names tell the parts of a
    line apart, but not all blocks, so the classes of those are added.
    """
    kinds = [kind for section in page.sections for kind in _kinds(section.blocks)]
    try:
        return cache.fingerprint(msgspec.msgpack.encode((page, kinds)))
    except (UnicodeEncodeError, TypeError):
        return cache.fingerprint(ascii(page).encode())


def _kinds(blocks: Iterable[Block]) -> Iterator[str]:
    for block in blocks:
        yield type(block).__name__
        if isinstance(block, Folded | Explanation):
            yield from _kinds(block.blocks)
