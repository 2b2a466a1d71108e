"""Reads composer.json."""

import posixpath

from mkdocs_repoplan.repo.manifests.data_nodes import listed, parse_json
from mkdocs_repoplan.repo.model import Inventory, Manifest, ManifestEntry


def read(inventory: Inventory, path: str) -> Manifest:
    """Read a package. One of the type `project` is an application, which nobody requires."""
    package = parse_json(inventory.text(path))
    programs = filter(None, listed(package["bin"]).split(", "))
    return Manifest(
        path,
        "composer",
        name=package["name"].text,
        description=package["description"].text,
        runtime=package["require"]["php"].entry("PHP"),
        dependencies=tuple(entry for entry in package["require"].entries() if entry.name != "php"),
        programs=tuple(
            ManifestEntry(posixpath.basename(file), file, package["bin"].line_of(file)) for file in programs
        ),
        private=package["type"].text == "project",
    )
