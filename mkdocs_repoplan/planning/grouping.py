"""Divides the source files into the parts that a maintainer would name."""

import posixpath
import statistics
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from mkdocs_repoplan.graph.communities import communities
from mkdocs_repoplan.planning.folders import Folder, source_tree
from mkdocs_repoplan.planning.survey import Survey
from mkdocs_repoplan.planning.titles import split_words

MAX_PARTS = 135
_LIBRARY_PARTS = 23
"""As many as a reader takes in at a glance. Only a repository of hundreds of files gets more."""
_FEATURED = 8
"""How much more a module weighs that its authors put forward."""
_ONE_PAGE = 66
"""A folder below the top that weighs no more is never split."""
_FINEST_GRAIN = 5
_COARSEST_GRAIN = 1000
"""From here on even packages and top-level folders are merged, as the pages would be too many."""
_CROWD = 8
"""So many tiny sibling folders are instances of one thing, such as locales."""
_DOORS = frozenset({"__init__", "index", "mod", "lib", "doc", "package-info", "module-info"})
"""Files that stand for their folder."""
_ODDMENTS = frozenset({"common", "constants", "helpers", "misc", "types", "typing", "util", "utils"})
"""Names that tell of no feature."""
_DETAILS = frozenset({"detail", "impl", "internal", "internals", "private"})
"""Folders whose authors ask the reader to look away."""
_FOUNDATIONS = frozenset({"base", "core", "main"})
_PERIPHERY = _ODDMENTS | {
    "internal",
    "contrib",
    "docs",
    "errors",
    "exceptions",
    "scripts",
    "test",
    "testing",
    "tools",
}


@dataclass(eq=False)
class Part:
    """What becomes one component page."""

    path: str
    """The folder or the file that it is named after."""
    name: str
    files: list[str]
    parts: list["Part"] = field(default_factory=list)
    is_remainder: bool = False
    """Whether it holds what is left of a folder whose other parts stand beside it."""

    def walk(self) -> Iterator["Part"]:
        """Yield this part and all below it, in reading order."""
        yield self
        for part in self.parts:
            yield from part.walk()


def divide(paths: Sequence[str], survey: Survey) -> list[Part]:
    """Return the top-level parts, as fine as a table of contents of fitting length allows."""
    root = source_tree(paths, survey)
    hidden = set(_details(root))
    size = sum(0.25 if path in hidden else 1 for path in paths if survey.sources[path].weight)
    budget = min(MAX_PARTS, max(5, min(_LIBRARY_PARTS, 2.7 * size**0.6), size / 8))
    # Each package of a monorepo takes a page, and the main ones should still be divided.
    packages = sum(folder.is_package for folder in root.folders)
    budget = min(MAX_PARTS, max(budget, packages + min(budget, _LIBRARY_PARTS) / 2))
    users = defaultdict(list)
    for path in paths:
        for needed in survey.sources[path].needs:
            users[needed].append(path)
    grain = float(_FINEST_GRAIN)
    while True:
        parts = _Division(survey, users, grain).top(root)
        count = sum(1 for part in parts for _ in part.walk())
        # A coarser grain cannot merge packages and top-level folders; then only the limit counts.
        if count <= budget or (count <= MAX_PARTS and grain > root.weight / budget * 2):
            return parts
        grain *= 1.1


def _is_detail(folder: Folder) -> bool:
    return folder.name.strip("_").lower() in _DETAILS and not (folder.is_wrapper or folder.is_package)


def _details(folder: Folder) -> Iterator[str]:
    for child in folder.folders:
        yield from child.all_files if _is_detail(child) else _details(child)


def _stem(path: str) -> str:
    return posixpath.basename(path).lstrip(".").partition(".")[0]


def _is_oddment(part: Part) -> bool:
    return part.name.strip("_").lower() in _ODDMENTS


def _is_foundation(module: Part, folder: Folder) -> bool:
    return module.name in _FOUNDATIONS or _terms(folder.name) <= _terms(module.name)


def _terms(name: str) -> set[str]:
    return {word.lower().removesuffix("s") for word in split_words(name)}


@dataclass(frozen=True)
class _Division:
    survey: Survey
    users: dict[str, list[str]]
    grain: float
    """The weight from which a module deserves a page."""
    in_details: bool = False
    """Whether this is below a folder of details, where one level of pages is enough."""

    def top(self, root: Folder) -> list[Part]:
        """Lift the parts of the project's main folder to the top, beside whatever else there is."""
        main = max(root.folders, key=lambda folder: folder.weight, default=None)
        is_monorepo = sum(folder.is_package for folder in root.folders) > 1
        if not main or (main.is_package and is_monorepo):
            return self._lifted(root)
        if main.weight < 0.7 * root.weight and not main.is_wrapper:
            return self._lifted(root)
        others = tuple(folder for folder in root.folders if folder is not main)
        beside = self._lifted(replace(root, folders=others))
        # A stray script beside the project is no feature to be named.
        for part in beside[-1:]:
            if part.files == [part.path] and self._weight(part.files) < _FINEST_GRAIN:
                part.path, part.is_remainder = "", True
        return self._lifted(main) + beside

    def _lifted(self, folder: Folder) -> list[Part]:
        parts, rest = self._contents(folder, is_top=True)
        rest = [path for path in rest if not self._adopted(path, parts)]
        parts.sort(key=lambda part: not self._is_namesake(part))
        if parts and folder.path and not self._weight(rest):
            parts[0].files += rest
        elif rest:
            name = _stem(rest[0]) if len(rest) == 1 and _stem(rest[0]) not in _DOORS else None
            parts.append(
                Part(rest[0], name, rest)
                if name
                else Part(folder.path, folder.name, rest, is_remainder=bool(parts) or not folder.path)
            )
        return parts

    def _is_namesake(self, part: Part) -> bool:
        """Say whether a module bears the project's name, so that it is where its authors start."""
        project = _terms(next(iter(self.survey.manifests.values()), "").rpartition("/")[2]) - _FOUNDATIONS
        return bool(project) and part.path in part.files and _terms(part.name) - _FOUNDATIONS == project

    def _adopted(self, path: str, parts: list[Part]) -> bool:
        """Give a left-over module to the only module with a page beside it that uses it, if there is one."""
        users = {*self.users.get(path, ())}
        homes = [part for part in parts if part.path in part.files and users.intersection(part.files)]
        if len(homes) != 1 or _stem(path) in _DOORS or _stem(path).strip("_").lower() in _ODDMENTS:
            return False
        homes[0].files.append(path)
        return True

    def _section(self, folder: Folder) -> tuple[list[Part], list[str]]:
        """Return a folder's page with those below it, and any files that its parent must take."""
        whole = [Part(folder.path, folder.name, list(folder.all_files))], list[str]()
        is_small = folder.weight <= max(_ONE_PAGE, 4 * self.grain)
        is_lesser = folder.name.strip("_").lower() in _ODDMENTS or self.in_details
        if (is_small or is_lesser) and not any(child.is_package for child in folder.folders):
            return whole
        inner = replace(self, grain=2 * self.grain, in_details=True) if _is_detail(folder) else self
        parts, rest = inner._contents(folder, is_top=False)
        leaves = [part for part in parts if not part.parts]
        if self._weight(rest) < self.grain and len(parts) == len(leaves) == 1:
            return whole
        if not self._weight(rest) and leaves:
            # A section needs something to cite, and its smallest page is the least missed.
            smallest = min(leaves, key=lambda part: self._weight(part.files))
            parts.remove(smallest)
            rest += smallest.files
        if self._weight(rest) or (rest and (folder.is_package or not parts)):
            return [Part(folder.path, folder.name, rest, parts)], []
        return parts, rest

    def _contents(self, folder: Folder, *, is_top: bool) -> tuple[list[Part], list[str]]:
        """Return the parts that a folder falls into, most connected first, and the files that are left."""
        parts: list[Part] = []
        rest: list[str] = []
        chosen = self._subfolders_with_pages(folder, is_top=is_top)
        for child in folder.folders:
            inner, left = self._section(child) if child.path in chosen else ([], list(child.all_files))
            parts += inner
            rest += left
        namesakes = {part.name: part for part in parts}
        modules: dict[str, Part] = {}
        for path in folder.files:
            stem = _stem(path)
            (namesakes.get(stem) or modules.setdefault(stem, Part(path, stem, []))).files.append(path)
        leaders = [module for module in modules.values() if self._leads(module, folder, is_top=is_top)]
        small = [module for module in modules.values() if module not in leaders]
        for module in self._join(small, leaders, folder, is_top=is_top):
            rest += module.files
        return sorted(leaders + parts, key=self._prominence), rest

    def _leads(self, module: Part, folder: Folder, *, is_top: bool) -> bool:
        """Say whether a module gets a page. Below the top, the folder's own page holds its foundations."""
        weight = self._weight(module.files)
        is_featured = is_top and any(
            self.survey.sources[path].is_featured or path in self.survey.commands for path in module.files
        )
        if module.name in _DOORS or (_is_oddment(module) and not is_featured):
            return False
        if is_top and weight >= _FINEST_GRAIN and self._is_namesake(module):
            return True
        weight += _FEATURED * ((is_featured or module.name in _FOUNDATIONS) and weight > 1)
        return weight >= self._page_weight(is_top=is_top) and (is_top or not _is_foundation(module, folder))

    def _page_weight(self, *, is_top: bool) -> float:
        return max(_FINEST_GRAIN, self.grain / 2) if is_top else max(_ONE_PAGE / 3, 1.5 * self.grain)

    def _subfolders_with_pages(self, folder: Folder, *, is_top: bool) -> set[str]:
        weights = [child.weight for child in folder.folders]
        is_crowd = len(weights) >= _CROWD and statistics.median(weights) < _FINEST_GRAIN * 2
        packages_fit = len(weights) <= 100 and self.grain < _COARSEST_GRAIN

        def has_page(child: Folder) -> bool:
            if child.is_package and packages_fit and (is_top or not is_crowd):
                return True
            numbered = sum(_stem(path)[:1].isdigit() for path in child.all_files)
            if not is_top and (child.name == folder.name or numbered * 2 > len(child.all_files)):
                return False
            if is_top and not is_crowd and len(child.all_files) > 1 and self.grain < _COARSEST_GRAIN:
                return True
            return child.weight >= self.grain * (1.25 if is_crowd else 0.75)

        return {child.path for child in folder.folders if has_page(child)}

    def _join(self, small: list[Part], leaders: list[Part], folder: Folder, *, is_top: bool) -> list[Part]:
        """Add small modules to the leader that they are named after or work with, and return the others.

        Those that work with each other and weigh enough together become a leader themselves.
        """
        free = {}
        for module in (module for module in small if module.name not in _DOORS):
            terms = _terms(module.name)
            if named := [
                leader
                for leader in leaders
                if (_terms(leader.name) - _FOUNDATIONS or _terms(leader.name)) <= terms
            ]:
                max(named, key=lambda leader: len(leader.name)).files += module.files
            else:
                free[module.path] = module
        left = [module for module in small if module.name in _DOORS]
        led = {leader.path: leader for leader in leaders}
        homes = {path: key for key, part in (free | led).items() for path in part.files}
        needs = {
            key: {homes[need] for need in self._needs(part.files) if need in homes}
            for key, part in (free | led).items()
        }
        for group in communities(needs, apart=led):
            members = [free[key] for key in group if key in free]
            files = {path for key in group for path in (free.get(key) or led[key]).files}
            leader = next((led[key] for key in group if key in led), None)
            bound = [module for module in members if self._is_bound(module, files, has_leader=bool(leader))]
            heads = [module for module in bound if not _is_oddment(module)]
            weight = sum(self._weight(module.files) for module in bound)
            stays = not is_top and any(_is_foundation(module, folder) for module in members)
            if not (leader or stays) and heads[1:] and weight >= 1.5 * self._page_weight(is_top=is_top):
                leaders.append(leader := min(heads, key=self._prominence))
            for module in (module for module in members if module is not leader):
                if leader and module in bound:
                    leader.files += module.files
                else:
                    left.append(module)
        return left

    def _is_bound(self, module: Part, group: set[str], *, has_leader: bool) -> bool:
        """Say whether a module belongs to its group, and does not serve the rest of the code as much."""
        if not has_leader and not _is_oddment(module):
            return True
        users = {user for path in module.files for user in self.users.get(path, ())}
        users = {user for user in users if _stem(user) not in _DOORS} - {*module.files}
        partners = users or self._needs(module.files)
        return len(partners & group) * 2 > len(partners)

    def _needs(self, paths: Collection[str]) -> set[str]:
        return {need for path in paths for need in self.survey.sources[path].needs}.difference(paths)

    def _prominence(self, part: Part) -> tuple[bool, float, str]:
        """Put first what is substantial and brings much together, as a reader starts from there."""
        files = {path for inner in part.walk() for path in inner.files}
        users = {user for path in files for user in self.users.get(path, ())} - files
        reach = self._weight(files) * (1 + len(self._needs(files)) + len(users) / 6)
        return part.name.strip("_").lower() in _PERIPHERY, -reach, part.path

    def _weight(self, paths: Iterable[str]) -> int:
        return sum(self.survey.sources[path].weight for path in paths)
