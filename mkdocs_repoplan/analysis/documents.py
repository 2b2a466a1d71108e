"""Gives a document from the cache, part by part. A build of unchanged guides then imports no parser."""

from collections.abc import Sequence
from functools import partial

from mkdocs_repoplan.markup import Block, Document, Part, read_document
from mkdocs_repoplan.repo.model import Inventory

_Heading = tuple[str, int, int, int]
"""A part's title, level, first line and last line."""


def cached_document(inventory: Inventory, path: str) -> Document:
    """Return one of the repository's documents. It is parsed only for what the cache lacks."""
    cache, digest = inventory.cache, inventory.files[path].digest

    def parsed() -> Sequence[Part]:
        return cache.memo.call(read_document, path, inventory.text(path)).parts

    def blocks(position: int) -> tuple[Block, ...]:
        key = "blocks", path, digest, position
        known = cache.get(key, tuple[Block, ...])
        return cache.put(key, parsed()[position].blocks) if known is None else known

    key = "headings", path, digest
    headings = cache.get(key, list[_Heading])
    if headings is None:
        headings = cache.put(key, [(part.title, part.level, part.start, part.end) for part in parsed()])
    parts = (Part(*heading, partial(blocks, position)) for position, heading in enumerate(headings))
    return Document(path, tuple(parts))
