"""Directory maps: a small file in each source folder that tells a coding agent which file to open.

`builder.py` works out each map from the graph and the authors' comments (`facts.py`), and from the system
(`declarations.py`). If a model is configured, `descriptions.py` has it describe the files and folders.
`store.py` compares the result with the maps on disk and writes those that differ, in the format of
`document.py`.
"""

from mkdocs_repoplan.graph.model import Graph
from mkdocs_repoplan.maps.builder import MapBuilder
from mkdocs_repoplan.maps.document import render
from mkdocs_repoplan.repo.model import Inventory
from mkdocs_repoplan.system.model import System

__all__ = ["directory_map"]


def directory_map(directory: str, inventory: Inventory, graph: Graph, system: System) -> str | None:
    """Return the map that a folder should have now, if any. Nothing is written and no model is called."""
    builder = MapBuilder(inventory, graph, system)
    folder = "/".join(part for part in directory.split("/") if part not in ("", "."))
    return render(builder.map_of(folder)) if folder in builder.files else None
