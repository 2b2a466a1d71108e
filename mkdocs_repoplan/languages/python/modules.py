"""Which file a Python import names."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from mkdocs_repoplan.languages.language import Modules, Space
from mkdocs_repoplan.repo.model import Inventory, Role

PROJECT_FILES = ("pyproject.toml", "setup.py", "setup.cfg")
# Fixed here, since the running interpreter's own list would make the graph depend on its version.
_STANDARD = frozenset(
    """abc argparse array ast asyncio base64 calendar cmd code codecs collections concurrent configparser
    contextlib copy csv dataclasses datetime decimal email enum functools glob gzip hashlib html http
    importlib inspect io itertools json keyword locale logging math numbers operator os pathlib pickle
    platform profile queue random re resource secrets select shutil signal socket sqlite3 ssl stat
    statistics string struct subprocess sys tempfile threading time token tokenize trace traceback types
    typing unittest urllib uuid warnings xml""".split()  # noqa: SIM905
)


class PythonModules(Modules):
    """Finds modules as Python would, with each project's folder and `src/` on the path."""

    def __init__(self, inventory: Inventory) -> None:
        super().__init__(inventory)
        self._modules: dict[str, Space] = {}
        """By path without the suffix; a folder without `__init__.py` is a namespace package."""
        # A `.py` file comes last, so that it replaces its `.pyi` stub.
        paths = [path for suffix in (".pyi", ".py") for path in inventory.files if path.endswith(suffix)]
        for path in paths:
            stem, suffix = posixpath.splitext(path)
            if suffix:
                stem = stem.removesuffix("/__init__")
                self._modules[stem] = Space(stem, file=path)
                # Whatever is already there has the folders above it too.
                while (stem := stem.rpartition("/")[0]) and stem not in self._modules:
                    self._modules[stem] = Space(stem)
        projects = {posixpath.dirname(p) for p in inventory.files if p.rpartition("/")[2] in PROJECT_FILES}
        self._roots = {
            posixpath.join(p, below).rstrip("/") for p in {"", *projects} for below in ("", "src", "lib")
        }
        self._located: dict[tuple[str, str], list[Space]] = {}
        """What each import, made from each folder, was found to name."""
        self._paths: dict[str, list[str]] = {}
        """For each folder, the folders at or above it in which its imports are searched."""
        self._tops: dict[str, list[str]] = defaultdict(list)
        """For each top-level package or module that could be installed, the folders that hold one."""
        for stem, space in sorted(self._modules.items()):
            folder, _, name = stem.rpartition("/")
            is_source = space.file is not None and inventory.files[space.file].role is Role.SOURCE
            if folder in self._roots or (
                is_source and self._is_package(stem) and not self._in_package(folder)
            ):
                self._tops[name].append(folder)

    def locate(self, specifier: str, importer: str) -> Space | None:
        key = (specifier, importer.rpartition("/")[0])
        if key not in self._located:
            self._located[key] = self._candidates(specifier, importer)
        # A module that imports its own name means another: `import json` in a package's json.py.
        spaces = [s for s in self._located[key] if s.file != importer or self._is_package(s.name)]
        return next((space for space in spaces if space.file), spaces[0] if spaces else None)

    def _candidates(self, specifier: str, importer: str) -> list[Space]:
        """Return the modules that an import may name, in the order in which Python would try them."""
        name = specifier.lstrip(".")
        relative = name.replace(".", "/")
        if dots := len(specifier) - len(name):
            folders = PurePosixPath(importer).parents
            if dots > len(folders):
                return []
            stem = str(folders[dots - 1] / relative)
            found = Space("", self._root_package()) if stem == "." else self._modules.get(stem)
            return [found] if found else []
        top = name.partition(".")[0]
        return [
            space
            for root in self._search_path(importer, top)
            if (space := self._modules.get(posixpath.join(root, relative)))
            if top not in _STANDARD
            or self._is_package(posixpath.join(root, top))
            or root == posixpath.dirname(importer)
        ]

    def child(self, space: Space, name: str) -> Space | None:
        stem = f"{space.name}/{name}" if space.name else name
        if stem in self._modules or space.file is not None:
            return self._modules.get(stem)
        # Other parts of a namespace package may lie in other projects.
        root = max((root for root in self._roots if stem.startswith(f"{root}/") or not root), key=len)
        relative = stem.removeprefix(root).lstrip("/")
        elsewhere = (
            posixpath.join(other, relative) for other in self._tops.get(relative.partition("/")[0], ())
        )
        return next((self._modules[other] for other in elsewhere if other in self._modules), None)

    def namespace(self, path: str, package: str) -> None:
        return None

    def around(self, path: str, package: str) -> Sequence[Space]:
        return ()

    def _search_path(self, importer: str, top: str) -> Iterator[str]:
        """Yield the folders around the importer that are in no package, then those of other projects."""
        yield from self._around(posixpath.dirname(importer))
        others = self._tops.get(top, [])
        # Captures of one namespace package may lie in several projects; two real packages are ambiguous.
        if sum(self._modules[posixpath.join(folder, top)].file is not None for folder in others) <= 1:
            yield from others

    def _around(self, folder: str) -> list[str]:
        """Return the likely entries of `sys.path` at and above a folder, nearest first."""
        if folder not in self._paths:
            own = (
                [folder, posixpath.join(folder, "src")]
                if folder in self._roots or not self._in_package(folder)
                else []
            )
            self._paths[folder] = own + (self._around(posixpath.dirname(folder)) if folder else [])
        return self._paths[folder]

    def _root_package(self) -> str | None:
        """Return the `__init__.py` of a repository that is itself a package."""
        return "__init__.py" if "__init__.py" in self.inventory.files else None

    def _is_package(self, folder: str) -> bool:
        space = self._modules.get(folder)
        return space is not None and space.file is not None and space.file.startswith(f"{folder}/")

    def _in_package(self, folder: str) -> bool:
        """Say whether a folder is a package or lies in one, below the nearest project's root."""
        while folder and folder not in self._roots:
            if self._is_package(folder):
                return True
            folder = posixpath.dirname(folder)
        return False
