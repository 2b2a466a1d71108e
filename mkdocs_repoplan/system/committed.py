"""Keeps the system of the last commit that was seen unedited, with which `impact --diff` compares an edit."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from mkdocs_repoplan.cache import Cache
from mkdocs_repoplan.repo.model import Inventory
from mkdocs_repoplan.system.model import System

if TYPE_CHECKING:
    from mkdocs_repoplan.system.rules import Framework

_CACHE_NAME = "committed-system"


def keep_if_committed(system: System, inventory: Inventory, rules: Sequence["Framework"]) -> None:
    """Store the system of an inventory, unless a file of it is new or edited."""
    if all(file.committed for file in inventory.files.values()):
        inventory.cache.save(_CACHE_NAME, system, (inventory.digest, list(rules)))


def committed_system(inventory: Inventory, rules: Sequence["Framework"], cache: Cache) -> System | None:
    """Return the stored system, if it is that of these very files."""
    return cache.load(_CACHE_NAME, System, (inventory.digest, list(rules)))
