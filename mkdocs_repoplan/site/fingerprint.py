"""Tells whether a page has changed, at a tenth of the cost of its `repr`."""

from collections.abc import Iterable, Iterator
from weakref import WeakKeyDictionary

import msgspec

from mkdocs_repoplan.cache import Cache
from mkdocs_repoplan.pages.model import Block, Explanation, Folded, Page

_known: WeakKeyDictionary[Cache, dict[int, tuple[Page, bytes]]] = WeakKeyDictionary()
"""For each run, the fingerprints by the `id` of their page, which is held so that no other gets that id."""


def fingerprint(page: Page, cache: Cache) -> bytes:
    """Return what stands for a page in a key of the cache."""
    known = _known.setdefault(cache, {})
    if id(page) not in known:
        known[id(page)] = page, cache.fingerprint(_packed(page))
    return known[id(page)][1]


def _packed(page: Page) -> bytes:
    """Return bytes that no other page has.

    A packed record has the names of its fields, but not that of its class. Those names tell the parts of a
    line apart, but not all blocks, so the classes of those are added.
    """
    kinds = [kind for section in page.sections for kind in _kinds(section.blocks)]
    try:
        return msgspec.msgpack.encode((page, kinds))
    except (UnicodeEncodeError, TypeError):
        return ascii(page).encode()


def _kinds(blocks: Iterable[Block]) -> Iterator[str]:
    for block in blocks:
        yield type(block).__name__
        if isinstance(block, Folded | Explanation):
            yield from _kinds(block.blocks)
