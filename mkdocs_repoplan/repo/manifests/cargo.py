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
        """Follow `workspace = true` to the value in this table of the workspace."""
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
    """Return the `[workspace]` table of the nearest Cargo.toml above a crate that has one."""
    workspaces = (parse_toml(text)["workspace"] for text in texts_above(inventory, path, "Cargo.toml"))
    return next(filter(None, workspaces), None)


def _programs(inventory: Inventory, folder: str, document: DataNode) -> tuple[ManifestEntry, ...]:
    """Return the declared binaries, and those that Cargo finds by their place."""
    name = document["package"]["name"]
    place = re.compile(rf"{re.escape(folder)}(src/(?:main|bin/([^/]+?)(?:/main)?)\.rs)")
    by_place = {}  # The file of each binary, by its name.
    for path in inventory.files:
        if match := place.fullmatch(path):
            by_place[match[2] or name.text] = match[1]
    programs = []
    for row in document["bin"].value or ():
        file = row.get("path") or by_place.get(row["name"], "src/main.rs")
        programs.append(ManifestEntry(row["name"], file, document["bin"].line_of(row["name"])))
    if name and document["package"]["autobins"].value is not False:
        declared = {program.name for program in programs} | {program.value for program in programs}
        for binary, file in by_place.items():
            if binary not in declared and file not in declared:
                programs.append(ManifestEntry(binary, file, name.line))
    return tuple(programs)
