"""Reads Cargo.toml, with what a crate inherits from its workspace."""

import re

from mkdocs_repoplan.repo.manifests.data_nodes import DataNode, listed, parse_toml, prefix_of, texts_above
from mkdocs_repoplan.repo.model import Inventory, Manifest, ManifestEntry


def read(inventory: Inventory, path: str) -> Manifest:
    """Read a crate or a bare workspace. An inherited value has the line that inherits it."""
    document = parse_toml(inventory.text(path))
    workspace = document["workspace"] or _find_workspace(inventory, path) or document["workspace"]
    package = document["package"] or document["workspace"]["package"]

    def resolve(node: DataNode, table: str) -> DataNode:
        return workspace[table][node.key[-1]] if node["workspace"].value else node

    def version(node: DataNode) -> str:
        stated = resolve(node, "dependencies")
        return stated.text or stated["version"].text

    rust = resolve(package["rust-version"], "package").text
    return Manifest(
        path,
        "cargo",
        name=package["name"].text,
        description=" ".join(resolve(package["description"], "package").text.split()),
        runtime=ManifestEntry("Rust", f">={rust}", package["rust-version"].line) if rust else None,
        dependencies=tuple(
            ManifestEntry(name, version(node), node.line)
            for name, node in document["dependencies"].items()
            if not node["optional"].value
        ),
        extras=tuple(
            feature for feature in document["features"].entries(listed) if feature.name != "default"
        ),
        programs=_programs(inventory, prefix_of(path), document),
        private=resolve(package["publish"], "package").value in (False, []),
    )


def _find_workspace(inventory: Inventory, path: str) -> DataNode | None:
    workspaces = (parse_toml(text)["workspace"] for text in texts_above(inventory, path, "Cargo.toml"))
    return next(filter(None, workspaces), None)


def _programs(inventory: Inventory, folder: str, document: DataNode) -> tuple[ManifestEntry, ...]:
    """Return the declared binaries, and those that Cargo finds by their place."""
    name = document["package"]["name"]
    place = re.compile(rf"{re.escape(folder)}(src/(?:main|bin/([^/]+?)(?:/main)?)\.rs)")
    found = {match[2] or name.text: match[1] for match in map(place.fullmatch, inventory.files) if match}
    programs = [
        ManifestEntry(
            row["name"],
            row.get("path") or found.get(row["name"], "src/main.rs"),
            document["bin"].line_of(row["name"]),
        )
        for row in document["bin"].value or ()
    ]
    if name and document["package"]["autobins"].value is not False:
        taken = {text for program in programs for text in (program.name, program.value)}
        programs += (ManifestEntry(*pair, name.line) for pair in found.items() if taken.isdisjoint(pair))
    return tuple(programs)
