"""Which file a `require` names."""

import posixpath
from collections import defaultdict

from mkdocs_repoplan.languages.language import Modules, Space
from mkdocs_repoplan.repo.model import Inventory

_ON_PATH = ("lib", "test", "spec")


class LoadPath(Modules):
    """Finds files with each gem's usual folders on the load path. A relative specifier starts with a dot."""

    def __init__(self, inventory: Inventory) -> None:
        super().__init__(inventory)
        self._features: dict[str, list[str]] = defaultdict(list)
        for path in inventory.files:
            parts = path.split("/")
            for depth, folder in enumerate(parts if path.endswith(".rb") else (), 1):
                if folder in _ON_PATH:
                    self._features["/".join(parts[depth:])].append(path)

    def locate(self, specifier: str, importer: str) -> Space | None:
        if not specifier:
            return Space("")
        name = specifier.removesuffix(".rb") + ".rb"
        if name.startswith("."):
            paths = [posixpath.normpath(posixpath.join(posixpath.dirname(importer), name))]
        else:
            paths = [path for path in self._features.get(name, ()) if path != importer]
        path = max(paths, key=lambda path: len(posixpath.commonpath([path, importer])), default="")
        return Space(path, path) if path in self.inventory.files else None
