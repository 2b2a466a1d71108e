"""Which file an import names, by the rules of Node, TypeScript and the bundlers."""

import logging
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import PurePosixPath
from typing import Any

import pyjson5

from mkdocs_repoplan.languages.language import Modules, Space
from mkdocs_repoplan.repo.model import Inventory, Role

log = logging.getLogger(__name__)

ITSELF = ""
"""The specifier by which a file names its own exports."""
WHOLE = "export="
"""The name of what `require` returns: the value of `module.exports`, or else the module."""

_SUFFIXES = (".ts", ".tsx", ".js", ".jsx", ".mts", ".cts", ".mjs", ".cjs", ".d.ts", ".vue", ".json")
_SOURCES = {".js": (".ts", ".tsx", ".jsx"), ".jsx": (".tsx",), ".mjs": (".mts",), ".cjs": (".cts",)}
_BUILT_SUFFIX = re.compile(r"(\.(d|min|esm?|cjs|umd))?\.[cm]?[jt]sx?$")
_BUILT_FOLDER = re.compile(r"(dist|build|out|lib|esm?|cjs|types)\b")
_PATH_OPTIONS = ("baseUrl", "outDir", "rootDir")


class NodeModules(Modules):
    """Tries relative paths, then tsconfig's `paths` and `baseUrl`, then the repository's own packages."""

    def __init__(self, inventory: Inventory) -> None:
        super().__init__(inventory)
        self._documents: dict[str, dict[str, Any]] = {}
        self._options: dict[str, list[dict[str, Any]]] = {}

    def locate(self, specifier: str, importer: str) -> Space | None:
        name, folder = specifier.partition("?")[0], posixpath.dirname(importer)
        if specifier == ITSELF:
            path: str | None = importer
        elif name.partition("/")[0] in (".", ".."):
            path = self._module(folder, name)
        else:
            path = _first(self._configured(name, folder)) or _first(self._packaged(name, folder))
            is_fixture = path and self.inventory.files[path].role in (Role.TEST, Role.EXAMPLE)
            if is_fixture and self.inventory.files[importer].role is Role.SOURCE:
                return None
        return Space(path, path) if path else None

    def outside_name(self, specifier: str) -> str:
        return specifier.removeprefix("node:")

    def child(self, space: Space, name: str) -> Space | None:
        return space if name in (WHOLE, "default") else None

    def namespace(self, path: str, package: str) -> None:
        return None

    def around(self, path: str, package: str) -> Sequence[Space]:
        return ()

    def _module(self, folder: str, name: str) -> str | None:
        """Return the file that a path names, or the entry of the package that it names."""
        path = _join(folder, name)
        is_folder = name.rpartition("/")[2] in ("", ".", "..")
        return (None if is_folder else self._file(path)) or self._entry(path)

    def _file(self, path: str) -> str | None:
        """Return the file that a path names, trying each suffix, and `a.ts` for `a.js`."""
        stem, suffix = posixpath.splitext(path)
        candidates = [stem + source for source in _SOURCES.get(suffix, ())]
        candidates += [path, *(path + each for each in _SUFFIXES), f"{stem}.d.ts" if suffix == ".js" else ""]
        return next((each for each in candidates if each in self.inventory.files), None)

    def _entry(self, folder: str) -> str | None:
        """Return the file that importing a folder gives: by its package.json, or its index file."""
        package = self._json(folder, "package.json")
        targets = _strings([package.get(field) for field in ("source", "module", "main", "types")])
        found = _first(self._source(folder, target) for target in targets)
        return found or (self._source(folder, "index") if package else self._file(_join(folder, "index")))

    def _source(self, folder: str, target: str) -> str | None:
        """Return the source of a package's file, which is often named by where the build puts it."""
        target = _join(target)
        stem = _BUILT_SUFFIX.sub("", target)
        parts, path = stem.split("/"), _join(folder, stem)
        built = [
            _join(options.get("rootDir", _join(folder, "src")), path.removeprefix(f"{options['outDir']}/"))
            for options in self._projects(folder)
            if path.startswith(f"{options.get('outDir')}/")
        ]
        is_built = len(parts) > 1 and _BUILT_FOLDER.match(parts[0])
        tails = ["/".join(parts[start:]) for start in range(1, len(parts))] if is_built else []
        candidates = [
            *built,
            *(_join(folder, "src", tail) for tail in tails),
            _join(folder, target),
            *(_join(folder, root, tail) for tail in tails or [stem] for root in ("src", "source", "lib", "")),
        ]
        return _first(self._file(each) or self._file(_join(each, "index")) for each in candidates)

    def _configured(self, name: str, folder: str) -> Iterator[str | None]:
        """Yield what a name gives by each rule in tsconfig's `paths` and `baseUrl`, or None for a miss."""
        for options in self._projects(folder):
            base = options.get("baseUrl", options.get("pathsFrom", ""))
            for target in _mapped(options.get("paths"), name):
                yield self._module(base, target)
            if "baseUrl" in options:
                yield self._module(base, name)

    def _packaged(self, name: str, folder: str) -> Iterator[str | None]:
        """Yield what a name gives as a `#private` import or as one of the repository's own packages."""
        home = next((f for f in _upward(folder) if _join(f, "package.json") in self.inventory.files), "")
        if name.startswith("#"):
            for target in _mapped(self._json(home, "package.json").get("imports"), name):
                yield self._source(home, target)
        elif name.partition("/")[0] == "$lib":  # SvelteKit declares it in a tsconfig that is never committed.
            yield self._module(home, f"src/{name[1:]}")
        elif (found := self._package(name, folder)) is not None:
            root, subpath = found
            exports = self._json(root, "package.json").get("exports")
            if not (isinstance(exports, dict) and any(key.startswith(".") for key in exports)):
                exports = {".": exports}
            for target in _mapped(exports, subpath):
                yield self._source(root, target)
            yield self._entry(root) if subpath == "." else self._source(root, subpath)

    def _package(self, specifier: str, folder: str) -> tuple[str, str] | None:
        """Split a specifier into the folder of the nearest package of that name, and the path inside it."""
        parts = specifier.split("/")
        length = 2 if specifier.startswith("@") else 1
        roots = self._packages.get("/".join(parts[:length]))
        if not roots:
            return None
        root = max(roots, key=lambda root: (len(posixpath.commonpath([root, folder])), -len(root)))
        return root, "/".join([".", *parts[length:]])

    @cached_property
    def _packages(self) -> dict[str, list[str]]:
        """The folders of the repository's packages, by the name in their package.json."""
        found = defaultdict(list)
        for folder, file in map(posixpath.split, sorted(self.inventory.files)):
            if file == "package.json" and isinstance(name := self._json(folder, file).get("name"), str):
                found[name].append(folder)
        return found

    def _projects(self, folder: str) -> list[dict[str, Any]]:
        """Return the options of the nearest tsconfig.json, and of those beside it that it refers to."""
        if folder not in self._options:
            files = (_join(folder, name) for name in ("tsconfig.json", "jsconfig.json"))
            if file := next((file for file in files if file in self.inventory.files), None):
                referred = [_join(folder, path) for path in _strings(self._json(file).get("references"))]
                beside = [path for path in referred if posixpath.dirname(path) == folder]
                self._options[folder] = [self._inherited(path, folder, set()) for path in (file, *beside)]
            else:
                self._options[folder] = self._projects(posixpath.dirname(folder)) if folder else []
        return self._options[folder]

    def _inherited(self, file: str, project: str, seen: set[str]) -> dict[str, Any]:
        """Return a tsconfig's options over those that it extends, with folders relative to the root."""
        seen.add(file)
        folder, config = posixpath.dirname(file), self._json(file)
        options: dict[str, Any] = {}
        for name in _strings(config.get("extends")):
            path = _join(*(self._package(name, folder) or (folder, name)))
            for base in (path, f"{path}.json", _join(path, "tsconfig.json")):
                if base not in seen:
                    options |= self._inherited(base, project, seen)
        if isinstance(own := config.get("compilerOptions"), dict):
            here = f"/{project}"
            for key in _PATH_OPTIONS:
                if isinstance(own.get(key), str):
                    options[key] = _join(folder, own[key].replace("${configDir}", here))
            if isinstance(own.get("paths"), dict):
                options["pathsFrom"] = folder
                options["paths"] = {
                    pattern: [target.replace("${configDir}", here) for target in _strings(targets)]
                    for pattern, targets in own["paths"].items()
                }
        return options

    def _json(self, *parts: str) -> dict[str, Any]:
        """Return the object in a JSON file, or an empty one if it is missing or broken."""
        path = _join(*parts)
        if path not in self._documents:
            document = None
            if path.endswith(".json") and path in self.inventory.files:
                try:
                    document = pyjson5.decode(self.inventory.text(path))
                except pyjson5.Json5Exception as error:
                    log.info("Imports are resolved without %s, which is not JSON: %s", path, error.message)
            self._documents[path] = document if isinstance(document, dict) else {}
        return self._documents[path]


def _join(*parts: str) -> str:
    """Join paths inside the repository, whose root is `/` when given and empty when returned."""
    path = posixpath.normpath(posixpath.join(*parts).replace("\\", "/")).lstrip("/")
    return "" if path == "." else path


def _upward(folder: str) -> Iterator[str]:
    """Yield a folder and those above it, up to the root."""
    return (_join(str(each)) for each in PurePosixPath(folder, "_").parents)


def _first(paths: Iterable[str | None]) -> str | None:
    return next(filter(None, paths), None)


def _strings(value: object) -> list[str]:
    """Return the strings in a JSON value, such as the targets of all conditions; declarations come last."""
    if isinstance(value, dict):
        value = [value[key] for key in sorted(value, key=lambda key: key == "types")]
    if isinstance(value, list):
        return [each for item in value for each in _strings(item)]
    return [value] if isinstance(value, str) else []


def _mapped(table: object, name: str) -> list[str]:
    """Look a name up in `paths`, `exports` or `imports`: exactly, or by the most specific pattern."""
    if not isinstance(table, Mapping):
        return []
    if name in table:
        return _strings(table[name])
    for pattern in sorted(table, key=lambda key: (key.find("*"), len(key)), reverse=True):
        start, star, end = pattern.partition("*")
        if star and name.startswith(start) and name[len(start) :].endswith(end):
            middle = name[len(start) :].removesuffix(end)
            return [target.replace("*", middle) for target in _strings(table[pattern])]
    return []
