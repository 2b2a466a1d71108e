"""Runs every recogniser."""

from mkdocs_repoplan.graph.model import Graph
from mkdocs_repoplan.repo.model import Inventory
from mkdocs_repoplan.surfaces.code import Codebase
from mkdocs_repoplan.surfaces.commands import find_commands
from mkdocs_repoplan.surfaces.model import Surfaces
from mkdocs_repoplan.surfaces.routes import find_routes
from mkdocs_repoplan.surfaces.settings import find_settings


def find_surfaces(inventory: Inventory, graph: Graph) -> Surfaces:
    """Return the commands, routes and settings that the source files declare."""
    codebase = Codebase(inventory, graph)
    return Surfaces(find_commands(codebase), find_routes(codebase), find_settings(codebase))
