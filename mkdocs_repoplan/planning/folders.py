"""The tree of source folders, without the levels that only a language's conventions put there."""

import posixpath
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from mkdocs_repoplan.planning.survey import Survey

_WRAPPERS = frozenset({"src", "source", "sources", "lib", "pkg", "internal", "include", "packages", "crates"})
_JVM_ROOTS = ("src/main", "src/main/java", "src/main/kotlin", "src/main/scala")


@dataclass(frozen=True)
class Folder:
    """A folder that means something to its authors."""

    path: str
    files: tuple[str, ...]
    folders: tuple["Folder", ...]
    weight: int
    is_package: bool
    """Whether it has a manifest of its own."""

    @property
    def name(self) -> str:
        """The last part of its path."""
        return posixpath.basename(self.path)

    @property
    def is_wrapper(self) -> bool:
        """Whether its name says only that code is inside."""
        return not self.is_package and (self.name.lower() in _WRAPPERS or self.path.endswith(_JVM_ROOTS))

    @cached_property
    def all_files(self) -> tuple[str, ...]:
        """Its files at every depth."""
        return self.files + tuple(path for folder in self.folders for path in folder.all_files)


def source_tree(paths: Iterable[str], survey: Survey) -> Folder:
    """Arrange source files by folder."""
    packages = {posixpath.dirname(path) for path in survey.manifests}
    return _folder("", list(paths), survey, packages)


def _folder(path: str, paths: list[str], survey: Survey, packages: Collection[str]) -> Folder:
    prefix = path and path + "/"
    files: list[str] = []
    below: dict[str, list[str]] = defaultdict(list)
    for file in paths:
        name, slash, _ = file.removeprefix(prefix).partition("/")
        (below[prefix + name] if slash else files).append(file)
    folders: list[Folder] = []
    for child in (_folder(name, members, survey, packages) for name, members in below.items()):
        # At the root, the files of a wrapper stay apart from the scripts that lie beside it.
        if child.is_wrapper and (path or not child.files):
            files += child.files
            folders += child.folders
        else:
            folders.append(child)
    weight = sum(survey.sources[file].weight for file in paths)
    folder = Folder(path, tuple(files), tuple(folders), weight, path in packages)
    if not path or len(folders) != 1 or folders[0].is_package or weight > folders[0].weight:
        return folder
    # `com/example/shop` is called shop, but a package keeps its own name, and so does `api/v1`.
    only = folders[0]
    named = only if not folder.is_package and (folder.is_wrapper or "src/main/" in prefix) else folder
    return replace(named, files=(*files, *only.files), folders=only.folders)
