"""Reads what packages say about themselves. No manifest is ever run."""

from mkdocs_repoplan.repo.model import Inventory, Manifest


def read_manifests(inventory: Inventory) -> tuple[Manifest, ...]:
    return ()
