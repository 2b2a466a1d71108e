"""Gives a file's lines for searching, which saves the time that masking its secrets takes."""

from mkdocs_repoplan.repo.model import Inventory
from mkdocs_repoplan.repo.text import searchable


def unmasked_lines(inventory: Inventory, path: str) -> list[str]:
    """Return lines that are numbered as in git. Text that is taken from them must be masked to be shown."""
    return searchable(inventory.content(path)).decode(errors="replace").split("\n")
