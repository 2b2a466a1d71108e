"""Which file a Rust module or crate is, by Cargo's manifests and the layout of files."""

import posixpath
import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from mkdocs_repoplan.languages.language import Modules, Space
from mkdocs_repoplan.repo.model import Inventory

FILE = "file "
"""Before the value of a `#[path]` attribute."""
_CRATES = "crates of "
_TARGET = re.compile(r"(?:src/bin|tests|examples|benches)/[^/]+\.rs|build\.rs")


class RustModules(Modules):
    """A module's space is named after the folder that holds its children."""

    def __init__(self, inventory: Inventory) -> None:
        super().__init__(inventory)
        self._manifests = {
            posixpath.dirname(path): _manifest(inventory.text(path))
            for path in inventory.files
            if posixpath.basename(path) == "Cargo.toml"
        }
        declared = {
            _joined(folder, target["path"])
            for folder, manifest in self._manifests.items()
            for kind in ("lib", "bin", "test", "example", "bench")
            for target in _tables(manifest.get(kind))
            if "path" in target
        }
        self._roots: dict[str, list[str]] = defaultdict(list)
        """For each folder, the files in it at which a crate starts."""
        for path in inventory.files:
            folder, name = posixpath.split(path)
            if name.endswith(".rs") and (
                path in declared
                or name in ("lib.rs", "main.rs")
                or _TARGET.fullmatch(path.removeprefix(f"{self._package(path)}/"))
            ):
                self._roots[folder].append(path)
        self._crates = {folder: dict(self._dependencies(folder)) for folder in self._manifests}

    def locate(self, specifier: str, importer: str) -> Space | None:
        if specifier.startswith(FILE):
            return self._space(_joined(posixpath.dirname(importer), specifier.removeprefix(FILE)))
        first, *rest = specifier.split("::")
        space = self._space(importer)
        if first == "crate":
            space = self._crate(importer)
        elif first == "super":
            rest.insert(0, first)
        elif first != "self":
            own = space and self.child(space, first)
            space = own or self.child(Space(_CRATES + self._package(importer)), first)
        for index, name in enumerate(rest, 1):
            if space is not None and name == "super":
                space = self._module(posixpath.dirname(space.name))
            elif space is not None:
                # The folders of inline modules have no file of their own.
                between = Space(posixpath.join(space.name, name)) if index < len(rest) else None
                space = self.child(space, name) or between
        return space

    def child(self, space: Space, name: str) -> Space | None:
        if space.name.startswith(_CRATES):
            return self._space(self._crates.get(space.name.removeprefix(_CRATES), {}).get(name, ""))
        stem = posixpath.join(space.name, name)
        found = self._space(f"{stem}.rs") or self._space(f"{stem}/mod.rs")
        return found if found != space and name not in ("lib", "main") else None

    def namespace(self, path: str, package: str) -> None:
        return None

    def around(self, path: str, package: str) -> Sequence[Space]:
        return [Space(_CRATES + self._package(path))]

    def unresolved(self, name: str, wildcards: Sequence[str]) -> tuple[str, Sequence[str]]:
        """Rules know a macro without the `!` that keeps it apart from the repository's functions."""
        return super().unresolved(name.removesuffix("!"), wildcards)

    def _space(self, path: str) -> Space | None:
        """Return the module that a file is, or None if there is no such file."""
        if path not in self.inventory.files:
            return None
        folder, name = posixpath.split(path)
        owns_folder = name == "mod.rs" or path in self._roots.get(folder, ())
        return Space(folder if owns_folder else path.removesuffix(".rs"), path)

    def _module(self, folder: str) -> Space:
        """Return the module whose children lie in a folder. Where several crates share it, a library wins."""
        roots = self._roots.get(folder, [])
        main = roots if len(roots) == 1 else [root for root in roots if posixpath.basename(root) == "lib.rs"]
        options = (posixpath.join(folder, "mod.rs"), *main, f"{folder}.rs")
        return Space(folder, next((path for path in options if path in self.inventory.files), None))

    def _crate(self, path: str) -> Space | None:
        """Return the root module of the crate that a file belongs to."""
        folder = posixpath.dirname(path)
        if path in self._roots.get(folder, ()):
            return self._space(path)
        while folder and folder not in self._roots:
            folder = posixpath.dirname(folder)
        return self._module(folder)

    def _package(self, path: str) -> str:
        """Return the folder of the nearest Cargo.toml above a file."""
        return next((folder for folder in _above(path) if folder in self._manifests), "")

    def _library(self, folder: str) -> tuple[str, str]:
        """Return the name and the first file of a package's library."""
        manifest = self._manifests.get(folder, {})
        library = _table(manifest, "lib")
        name = library.get("name") or _table(manifest, "package").get("name", "")
        return str(name).replace("-", "_"), _joined(folder, library.get("path", "src/lib.rs"))

    def _dependencies(self, folder: str) -> Iterator[tuple[str, str]]:
        """Yield the name and first file of each of the repository's crates that a package can use."""
        yield self._library(folder)
        manifest = self._manifests[folder]
        above = _above(posixpath.join(folder, "Cargo.toml"))
        workspace = next((each for each in above if "workspace" in self._manifests.get(each, {})), folder)
        for section in (manifest, *_tables(list(_table(manifest, "target").values()))):
            for kind in ("dependencies", "dev-dependencies", "build-dependencies"):
                for key in _table(section, kind):
                    if crate := self._dependency(key, _table(section, kind, key), folder, workspace):
                        yield crate

    def _dependency(
        self, key: str, entry: dict[str, Any], folder: str, workspace: str
    ) -> tuple[str, str] | None:
        """Return a dependency's name and first file, if it, the workspace or a `[patch]` gives it a path."""
        if entry.get("workspace"):
            entry = _table(self._manifests[workspace], "workspace", "dependencies", key)
            folder = workspace
        if "path" not in entry:
            package = str(entry.get("package", key))
            entry = entry | _table(self._manifests[workspace], "patch", "crates-io", package)
            folder = workspace
        if "path" not in entry:
            return None
        name, file = self._library(_joined(folder, entry["path"]))
        is_renamed = "package" in entry
        return key.replace("-", "_") if is_renamed else name, file


def _manifest(source: str) -> dict[str, Any]:
    try:
        return tomllib.loads(source)
    except tomllib.TOMLDecodeError:
        return {}  # Often a template. Its modules still resolve by their layout.


def _table(value: object, *keys: str) -> dict[str, Any]:
    """Return the TOML table under these keys, or an empty one."""
    for key in keys:
        value = _table(value).get(key)
    return value if isinstance(value, dict) else {}


def _tables(value: object) -> list[dict[str, Any]]:
    """Return a TOML table, or an array of them, as a list."""
    return [_table(each) for each in (value if isinstance(value, list) else [value])]


def _above(path: str) -> Iterator[str]:
    """Yield the folders above a path, nearest first."""
    while path:
        path = posixpath.dirname(path)
        yield path


def _joined(folder: str, path: object) -> str:
    joined = posixpath.normpath(posixpath.join(folder, str(path)))
    return "" if joined == "." else joined
