"""Reads package.json."""

from mkdocs_repoplan.repo.manifests.data_nodes import parse_json
from mkdocs_repoplan.repo.model import Inventory, Manifest


def read(inventory: Inventory, path: str) -> Manifest:
    """Read a package. Its peers count as dependencies, or as extras where they are optional."""
    package = parse_json(inventory.text(path))
    name = package["name"].text
    peers = package["peerDependencies"].entries()
    optional = tuple(peer for peer in peers if package["peerDependenciesMeta"][peer.name]["optional"].value)
    lone_program = package["bin"].entry(name.rpartition("/")[2])
    return Manifest(
        path,
        "npm",
        name=name,
        description=package["description"].text,
        runtime=package["engines"]["node"].entry("Node.js"),
        dependencies=package["dependencies"].entries()
        + tuple(peer for peer in peers if peer not in optional),
        extras=package["optionalDependencies"].entries() + optional,
        programs=(lone_program,) if lone_program else package["bin"].entries(),
        tasks=package["scripts"].entries(),
        private=package["private"].value in (True, "true"),
    )
