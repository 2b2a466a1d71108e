"""Reads go.mod."""

import re

from mkdocs_repoplan.repo.manifests.data_nodes import prefix_of
from mkdocs_repoplan.repo.model import Inventory, Manifest, ManifestEntry, Role

_MAIN_PACKAGE = re.compile(r"^package main\b", re.MULTILINE)


def read(inventory: Inventory, path: str) -> Manifest:
    """Read a module, without its indirect dependencies."""
    module = ManifestEntry("", "", 1)
    runtime = None
    dependencies = []
    # Inside `require ( ... )`, this holds `require`, so that each line reads as a directive of its own.
    block: list[str] = []
    for number, line in enumerate(inventory.text(path).split("\n"), 1):
        code, _, comment = line.partition("//")
        match block + code.replace('"', "").replace("(", " (").split():
            case [directive, "("]:
                block = [directive]
            case [_, ")"]:
                block = []
            case ["module", name]:
                module = ManifestEntry(name, "", number)
            case ["go", version]:
                runtime = ManifestEntry("Go", f">={version}", number)
            case ["require", name, version] if not comment.strip().startswith("indirect"):
                dependencies.append(ManifestEntry(name, version, number))
    programs = _programs(inventory, prefix_of(path), module)
    return Manifest(
        path, "go", module.name, runtime=runtime, dependencies=tuple(dependencies), programs=programs
    )


def _programs(inventory: Inventory, folder: str, module: ManifestEntry) -> tuple[ManifestEntry, ...]:
    """Return the commands in the usual places. go.mod does not list them, so they get the module's line."""
    place = re.compile(rf"{re.escape(folder)}(main\.go|cmd/([^/]+)/(?:main|\2)\.go)")
    own_name = re.sub(r"/v\d+$", "", module.name).rpartition("/")[2]
    programs = {}
    for file in inventory.with_role(Role.SOURCE):
        match = place.fullmatch(file.path)
        if match and _MAIN_PACKAGE.search(inventory.text(file.path)):
            programs[match[2] or own_name] = match[1]
    return tuple(ManifestEntry(name, file, module.line) for name, file in programs.items())
