"""Which folder a Go import path names."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from mkdocs_repoplan.languages.language import Modules, Space
from mkdocs_repoplan.repo.model import Inventory

FOLDER = "folder "
"""Before an import path, asks for the space that holds the package under the name that it gives itself."""
_MAJOR_VERSION = re.compile(r"[/.]v\d+(?=/|$)")
_MODULE = re.compile(r'^[ \t]*module\s*\(?\s*["`]?([^\s"`]+)', re.MULTILINE)
_REPLACE = re.compile(r'^[ \t]*(?:replace\s+)?"?([^\s"]+)"?(?:\s+v\S+)?\s*=>\s*"?(\.[^\s"]*)', re.MULTILINE)


class GoModules(Modules):
    """A package is the namespace `/folder.name`, which keeps `x_test` and stray `main` files apart."""

    def __init__(self, inventory: Inventory) -> None:
        super().__init__(inventory)
        self._packages: dict[str, Counter[str]] = defaultdict(Counter)
        self._roots: dict[str, list[str]] = defaultdict(list)
        """The folders of each module path; samples and templates often share one."""
        self._replaced: dict[str, dict[str, str]] = {}
        for path in inventory.files:
            folder, name = posixpath.split(f"/{path}")
            if name == "go.mod":
                source = re.sub(r"//.*", "", inventory.text(path))
                for module in _MODULE.findall(source)[:1]:
                    self._roots[module].append(folder)
                self._replaced[folder] = {
                    module: posixpath.join(folder, target) for module, target in _REPLACE.findall(source)
                }

    def locate(self, specifier: str, importer: str) -> Space | None:
        folder = self._folder(specifier.removeprefix(FOLDER), f"/{importer}")
        if folder is None or folder not in self._packages:
            return None
        if specifier.startswith(FOLDER):
            return Space(_level(folder))
        return Space(f"{_level(folder)}.{self._packages[folder].most_common(1)[0][0]}")

    def namespace(self, path: str, package: str) -> str:
        folder = posixpath.dirname(f"/{path}")
        if package != "main" and not path.endswith("_test.go"):
            # Every file is asked for its namespace before any import is located.
            self._packages[folder][package] += 1
        return f"{_level(folder)}.{package}"

    def around(self, path: str, package: str) -> Sequence[Space]:
        return [Space(f"{_level(posixpath.dirname(f'/{path}'))}.{package}")]

    def outside_name(self, specifier: str) -> str:
        """Return an import path without its major version, so that one rule fits all of them."""
        return _MAJOR_VERSION.sub("", specifier.removeprefix(FOLDER))

    def unresolved(self, name: str, wildcards: Sequence[str]) -> tuple[str, Sequence[str]]:
        """Take a name for the imported package whose path ends in it, as `yaml` for `…/go-yaml`."""
        paths = [self.outside_name(each) for each in wildcards if each.startswith(FOLDER)]
        exact = [path for path in paths if posixpath.basename(path) == name]
        similar = [path for path in paths if name in re.split(r"[-.]", posixpath.basename(path))]
        if found := exact or similar:
            return found[0], ()
        return name, [self.outside_name(each) for each in wildcards if not each.startswith(FOLDER)]

    def _folder(self, imported: str, importer: str) -> str | None:
        """Return the folder of an import path: by the longest module path, in `replace` or in a go.mod."""
        home = posixpath.dirname(importer)
        if imported.startswith("."):
            return posixpath.normpath(posixpath.join(home, imported))
        while home not in self._replaced and home != "/":
            home = posixpath.dirname(home)
        module = imported
        while module:
            root = self._replaced.get(home, {}).get(module)
            if root is None and module in self._roots:
                root = max(self._roots[module], key=lambda r: (len(posixpath.commonpath([r, home])), -len(r)))
            if root is not None:
                return posixpath.normpath(posixpath.join(root, imported[len(module) + 1 :]))
            module = module.rpartition("/")[0]
        return None


def _level(folder: str) -> str:
    """Return a folder as one level of a namespace, in which a dot would start another."""
    return folder.replace(".", "\0")
