"""Directory maps: a small file in each source folder that tells a coding agent which file to open."""

from mkdocs_repoplan.graph.model import Graph
from mkdocs_repoplan.maps.atlas import Atlas
from mkdocs_repoplan.maps.document import render
from mkdocs_repoplan.repo.model import Inventory

__all__ = ["directory_map"]


def directory_map(directory: str, inventory: Inventory, graph: Graph) -> str | None:
    """Return the map that a folder should have now, if any. Nothing is written and no model is called."""
    atlas = Atlas(inventory, graph)
    folder = "/".join(part for part in directory.split("/") if part not in ("", "."))
    return render(atlas.map_of(folder)) if folder in atlas.files else None
