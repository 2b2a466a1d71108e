"""Reads what packages say about themselves. No manifest is ever run.

Each ecosystem has a module whose readers turn one file into a `Manifest`. Pages cite every value, so the
readers parse with `data_nodes` and `xml_nodes`, which keep line numbers. To add a kind of manifest, write a
reader, list it in `_READERS`, and see that `roles` gives the file the role `MANIFEST`.
"""

import logging
import posixpath
from collections.abc import Callable

from mkdocs_repoplan.repo.manifests import cargo, composer, dotnet, gem, go, jvm, npm, python
from mkdocs_repoplan.repo.model import File, Inventory, Manifest, Role

log = logging.getLogger(__name__)

MAX_BYTES = 300_000
# By name or extension. Of several manifests in one folder, the earlier kind is the main one.
_READERS: dict[str, Callable[[Inventory, str], Manifest]] = {
    "pyproject.toml": python.read_pyproject,
    "setup.cfg": python.read_setup_cfg,
    "setup.py": python.read_setup_py,
    "cargo.toml": cargo.read,
    "go.mod": go.read,
    "pom.xml": jvm.read_pom,
    "build.gradle.kts": jvm.read_gradle,
    "build.gradle": jvm.read_gradle,
    ".csproj": dotnet.read,
    ".gemspec": gem.read,
    "gemfile": gem.read_gemfile,
    "composer.json": composer.read,
    "package.json": npm.read,
    "requirements.txt": python.read_requirements,
}


def read_manifests(inventory: Inventory, note: Callable[[str], object] = log.info) -> tuple[Manifest, ...]:
    """Return the manifests that say something, shallowest first, and a folder's main one before the rest.

    `note` is told of each that cannot be read.
    """
    by_file = {}
    for file in inventory.with_role(Role.MANIFEST):
        manifest = _read(inventory, file, note)
        if manifest and manifest != Manifest(manifest.path, manifest.ecosystem, private=manifest.private):
            by_file[file.path] = manifest
    manifests = [by_file[path] for path in sorted(by_file, key=lambda path: _order(path, by_file[path]))]
    # Beside a package's own list of dependencies, requirements.txt is what its developers need.
    for_developers = {
        posixpath.join(posixpath.dirname(manifest.path), "requirements.txt")
        for manifest in manifests
        if manifest.ecosystem == "python" and manifest.name and manifest.dependencies
    }
    return tuple(manifest for manifest in manifests if manifest.path not in for_developers)


def _read(inventory: Inventory, file: File, note: Callable[[str], object]) -> Manifest | None:
    """Read one file. Return None if it has no reader, or cannot be read, which is noted."""
    reader = _READERS.get(_kind_of(file.path))
    if not reader:
        return None
    if file.size > MAX_BYTES:
        note(f"{file.path} is larger than {MAX_BYTES // 1000} KB, so its facts are left out.")
        return None
    try:
        manifest = reader(inventory, file.path)
    except Exception as error:  # Each parser has errors of its own, and any value may have any type.
        note(f"{file.path} cannot be read as a manifest, so its facts are left out: {error}")
        return None
    # An empty file has no line to cite.
    return manifest if inventory.files[manifest.path].lines else None


def _kind_of(path: str) -> str:
    """Return the key under which `_READERS` would have a file: its name, or else its extension."""
    name = posixpath.basename(path).lower()
    return name if name in _READERS else posixpath.splitext(name)[1]


def _order(path: str, manifest: Manifest) -> tuple[int, str, bool, bool, int]:
    """Sort by depth and folder. Within a folder, a named and published package comes first."""
    kind = list(_READERS).index(_kind_of(path))
    return path.count("/"), posixpath.dirname(path), not manifest.name, manifest.private, kind
