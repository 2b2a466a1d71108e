"""The tree of source folders, without the levels that only a language's conventions put there.

`src/main/java/com/example/shop/cart/` becomes `cart` directly below the project, and `include/db/` and
`src/db/` become one folder. A folder that stands for several keeps the path of one of them.
"""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from mkdocs_repoplan.planning.survey import Survey

_WRAPPERS = frozenset({"src", "source", "sources", "lib", "pkg", "include", "packages", "crates"})
_JVM_ROOT = re.compile(r"(^|/)src/(main|\w+Main)(/(java|kotlin|scala))?$")
_JVM_PACKAGE = re.compile(r"(^|/)src/(main|\w+Main)/")


@dataclass(frozen=True)
class Folder:
    """A folder that means something to its authors."""

    path: str
    files: tuple[str, ...]
    folders: tuple["Folder", ...]
    weight: int
    """Of all files at every depth."""
    is_package: bool
    """Whether it has a manifest of its own."""

    @property
    def name(self) -> str:
        """The last part of its path."""
        return posixpath.basename(self.path)

    @property
    def is_wrapper(self) -> bool:
        """True for a folder such as `src/` or `lib/`, whose name says only that code is inside."""
        # Go keeps most of a program in `internal`; elsewhere that name sets details apart from the API.
        is_go_internal = self.name == "internal" and any(path.endswith(".go") for path in self.all_files)
        has_wrapper_name = self.name.lower() in _WRAPPERS or bool(_JVM_ROOT.search(self.path))
        return not self.is_package and (is_go_internal or has_wrapper_name)

    @cached_property
    def all_files(self) -> tuple[str, ...]:
        """Its files at every depth."""
        return self.files + tuple(path for folder in self.folders for path in folder.all_files)


def source_tree(paths: Iterable[str], survey: Survey) -> Folder:
    """Arrange source files by folder."""
    packages = {posixpath.dirname(path) for path in survey.manifests}
    return _folder("", list(paths), survey, packages)


def _merged(folders: Iterable[Folder]) -> list[Folder]:
    """Make one folder of those with one name, as below `include` and `src`, or each platform's sources."""
    merged: dict[str, Folder] = {}
    for folder in sorted(folders, key=lambda folder: -folder.weight):
        key = folder.path if folder.is_package else f"/{folder.name}"
        if first := merged.get(key):
            inner = tuple(_merged(first.folders + folder.folders))
            folder = Folder(
                first.path, first.files + folder.files, inner, first.weight + folder.weight, False
            )
        merged[key] = folder
    return sorted(merged.values(), key=lambda folder: folder.path + "/")


def _folder(path: str, paths: list[str], survey: Survey, packages: Collection[str]) -> Folder:
    """Return the simplified tree of the folder at `path`, given all files below it."""
    prefix = f"{path}/" if path else ""
    files: list[str] = []
    paths_by_subfolder: dict[str, list[str]] = defaultdict(list)
    for file in paths:
        name, slash, _ = file.removeprefix(prefix).partition("/")
        if slash:
            paths_by_subfolder[prefix + name].append(file)
        else:
            files.append(file)
    folders: list[Folder] = []
    for subfolder, members in paths_by_subfolder.items():
        child = _folder(subfolder, members, survey, packages)
        # At the root, the files of a wrapper stay apart from the scripts that lie beside it.
        stays_apart = not path and child.files and not any(each.is_package for each in child.folders)
        if child.is_wrapper and not stays_apart:
            files += child.files
            folders += child.folders
        else:
            folders.append(child)
    folders = _merged(folders)
    if path in packages:
        # `shop/src/shop` and `shop/src/main/java/com/example/shop` are the package shop itself.
        for inner in [f for f in folders if f.name == posixpath.basename(path) and not f.is_package]:
            folders = _merged([*(folder for folder in folders if folder is not inner), *inner.folders])
            files += inner.files
    weight = sum(survey.sources[file].weight for file in paths)
    return _joined_with_only_child(
        Folder(path, tuple(files), tuple(folders), weight, path in packages), survey
    )


def _joined_with_only_child(folder: Folder, survey: Survey) -> Folder:
    """Make one level of a folder and its only subfolder, unless the folder has code of its own."""
    if not folder.path or len(folder.folders) != 1 or folder.folders[0].is_package:
        return folder
    child = folder.folders[0]
    # Ruby keeps `shop.rb` beside `shop/`, as its index file.
    own_files = [file for file in folder.files if posixpath.splitext(file)[0] != child.path]
    if any(survey.sources[file].weight for file in own_files):
        return folder
    # `com/example/shop` is called shop, but a package keeps its own name, and so does `api/v1`.
    is_convention = folder.is_wrapper or _JVM_PACKAGE.search(f"{folder.path}/")
    named = child if is_convention and not folder.is_package else folder
    return replace(named, files=(*folder.files, *child.files), folders=child.folders)
