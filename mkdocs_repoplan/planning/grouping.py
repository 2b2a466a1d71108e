"""Divides the source files into the parts that a maintainer would name."""

import re
import statistics
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from mkdocs_repoplan.graph.communities import communities
from mkdocs_repoplan.graph.conventions import INDEX_STEMS
from mkdocs_repoplan.planning.bundles import bundle_packages
from mkdocs_repoplan.planning.folders import Folder, source_tree
from mkdocs_repoplan.planning.parts import (
    FOUNDATIONS,
    Part,
    details,
    is_detail,
    is_oddment,
    module_name,
    terms,
)
from mkdocs_repoplan.planning.survey import Survey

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
_MAX_SIBLING_PAGES = 100
"""Among more sibling folders than this, being a package does not earn a page."""
_CROWD = 8
"""So many tiny sibling folders are instances of one thing, such as locales."""
_TAUGHT = 4
"""How much earlier a part comes that the README teaches."""
_LIGHT = 16
"""A module that weighs less shares the page of one that it is named after."""


def divide(paths: Sequence[str], survey: Survey) -> list[Part]:
    """Return the top-level parts, as fine as a table of contents of fitting length allows."""
    root = source_tree(paths, survey)
    hidden = set(details(root))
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


@lru_cache(maxsize=1000)
def _groups(needs: tuple[tuple[str, frozenset[str]], ...], apart: frozenset[str]) -> list[list[str]]:
    """Most folders fall into the same groups at each grain that is tried."""
    return communities(dict(needs), apart)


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
        if not main or (main.is_package and is_monorepo and main.weight < 0.85 * root.weight):
            return self._lifted(root)
        if main.weight < 0.7 * root.weight and not main.is_wrapper:
            return self._lifted(root)
        others = tuple(folder for folder in root.folders if folder is not main)
        beside = self._lifted(replace(root, folders=others))
        # A stray script beside the project is no feature to be named.
        for part in beside[-1:]:
            if part.files == [part.path] and self._weight(part.files) < _FINEST_GRAIN:
                part.path, part.is_remainder = "", True
        return sorted(self._lifted(main) + beside, key=lambda part: not self._is_namesake(part))

    def _lifted(self, folder: Folder) -> list[Part]:
        parts, rest = self._contents(folder, is_top=True)
        rest = [path for path in rest if not self._adopted(path, parts)]
        parts.sort(key=lambda part: not self._is_namesake(part))
        if parts and folder.path and not self._weight(rest):
            parts[0].files += rest
        elif rest:
            name = (
                module_name(rest[0]) if len(rest) == 1 and module_name(rest[0]) not in INDEX_STEMS else None
            )
            parts.append(
                Part(rest[0], name, rest)
                if name
                else Part(folder.path, folder.name, rest, is_remainder=bool(parts) or not folder.path)
            )
        return parts

    def _is_namesake(self, part: Part) -> bool:
        """Say whether a module bears the project's name, so that it is where its authors start."""
        titles = (heading.partition("](")[0] for heading in self.survey.headings[:1])
        name = next(filter(None, (*self.survey.manifests.values(), *titles)), "")
        project = terms(name.rpartition("/")[2]) - FOUNDATIONS
        return bool(project) and part.is_module and terms(part.name) - FOUNDATIONS == project

    def _adopted(self, path: str, parts: list[Part]) -> bool:
        """Give a left-over module to the only module with a page beside it that uses it, if there is one."""
        users = {*self.users.get(path, ())}
        homes = [part for part in parts if part.is_module and users.intersection(part.files)]
        if len(homes) != 1 or module_name(path) in INDEX_STEMS or is_oddment(module_name(path)):
            return False
        homes[0].files.append(path)
        return True

    def _section(self, folder: Folder) -> tuple[list[Part], list[str]]:
        """Return a folder's page with those below it, and any files that its parent must take."""
        whole = [Part(folder.path, folder.name, list(folder.all_files))], list[str]()
        is_small = folder.weight <= max(_ONE_PAGE, 4 * self.grain)
        is_lesser = is_oddment(folder.name) or self.in_details
        if (is_small or is_lesser) and not any(child.is_package for child in folder.folders):
            return whole
        inner = replace(self, grain=2 * self.grain, in_details=True) if is_detail(folder) else self
        parts, rest = inner._contents(folder, is_top=False)
        leaves = [part for part in parts if not part.parts]
        if self._weight(rest) < self.grain and len(parts) == len(leaves) == 1:
            return whole
        modules = [part for part in leaves if part.is_module]
        if self._weight(rest) < _FINEST_GRAIN and modules:
            # A section with next to nothing of its own is the page of its main module.
            parts.remove(modules[0])
            rest += modules[0].files
        elif not self._weight(rest) and leaves:
            # A section needs something to cite, and its smallest page is the least missed.
            smallest = min(leaves, key=lambda part: self._weight(part.files))
            if rest and self._weight(smallest.files) > _ONE_PAGE:
                return [Part(folder.path, folder.name, rest, parts)], []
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
        bundled = self._packages_to_bundle(folder, chosen)
        for child in folder.folders:
            if child.path in bundled:
                continue
            inner, left = self._section(child) if child.path in chosen else ([], list(child.all_files))
            parts += inner
            rest += left
        namesakes = {part.name: part for part in parts}
        modules: dict[str, Part] = {}
        for path in sorted(folder.files, key=lambda path: -self._weight([path])):
            name = module_name(path)
            (namesakes.get(name) or modules.setdefault(name, Part(path, name, []))).files.append(path)
        leaders = [module for module in modules.values() if self._leads(module, folder, is_top=is_top)]
        leaders = self._without_offshoots(leaders)
        leading = set(leaders)
        small = [module for module in modules.values() if module not in leading]
        for module in self._join(small, leaders, folder, is_top=is_top):
            rest += module.files
        return sorted(leaders + parts, key=self._prominence) + bundle_packages(list(bundled.values())), rest

    def _packages_to_bundle(self, folder: Folder, with_pages: Collection[str]) -> dict[str, Folder]:
        """Return by path the packages that get no page because they have so many siblings."""
        if len(folder.folders) <= _MAX_SIBLING_PAGES or self.grain >= _COARSEST_GRAIN:
            return {}
        return {
            child.path: child for child in folder.folders if child.is_package and child.path not in with_pages
        }

    def _leads(self, module: Part, folder: Folder, *, is_top: bool) -> bool:
        """Say whether a module gets a page. Below the top, the folder's own page holds its foundations."""
        weight = self._weight(module.files)
        is_taught = is_top and self._is_taught(module.files)
        is_featured = is_top and any(
            self.survey.sources[path].is_featured or path in self.survey.commands for path in module.files
        )
        if module.name in INDEX_STEMS or (is_oddment(module.name) and not is_featured):
            return False
        if weight < _LIGHT and re.search(r"[a-z](Exception|Error)$", module.name):
            return False
        if is_top and weight and self._is_namesake(module):
            return True
        weight += _FEATURED * (is_taught or ((is_featured or module.name in FOUNDATIONS) and weight > 1))
        return weight >= self._page_weight(is_top=is_top) and (is_top or not module.is_foundation_of(folder))

    def _without_offshoots(self, leaders: list[Part]) -> list[Part]:
        """Leave out the modules that belong on the page of one whose name is part of their own."""
        by_term = defaultdict(list)
        for leader in leaders:
            by_term[max(terms(leader.name), key=lambda term: (len(term), term), default="")].append(leader)

        def is_offshoot(module: Part) -> bool:
            own, is_light = terms(module.name), self._weight(module.files) < _LIGHT
            stems = (other for term in own for other in by_term.get(term, ()) if terms(other.name) < own)
            return any(module.is_variant_of(s) or (is_light and not self._is_namesake(s)) for s in stems)

        return [module for module in leaders if not is_offshoot(module) or self._is_taught(module.files)]

    def _is_taught(self, paths: Iterable[str]) -> bool:
        return any(self.survey.sources[path].is_taught for path in paths)

    def _page_weight(self, *, is_top: bool) -> float:
        return max(_FINEST_GRAIN, self.grain / 2) if is_top else max(_ONE_PAGE / 3, 1.5 * self.grain)

    def _subfolders_with_pages(self, folder: Folder, *, is_top: bool) -> set[str]:
        weights = [child.weight for child in folder.folders]
        is_crowd = len(weights) >= _CROWD and statistics.median(weights) < _FINEST_GRAIN * 2
        packages_fit = len(weights) <= _MAX_SIBLING_PAGES and self.grain < _COARSEST_GRAIN

        def has_page(child: Folder) -> bool:
            if child.is_package and packages_fit and (is_top or not is_crowd):
                return True
            numbered = sum(module_name(path)[:1].isdigit() for path in child.all_files)
            if not is_top and (child.name == folder.name or numbered * 2 > len(child.all_files)):
                return False
            if (
                is_top
                and not is_crowd
                and child.weight
                and child.all_files[1:]
                and self.grain < _COARSEST_GRAIN
            ):
                return True
            return child.weight >= self.grain * (1.25 if is_crowd else 0.75)

        return {child.path for child in folder.folders if has_page(child)}

    def _join(self, small: list[Part], leaders: list[Part], folder: Folder, *, is_top: bool) -> list[Part]:
        """Add small modules to the leader that they are named after or work with, and return the others.

        Those that work with each other and weigh enough together become a leader themselves.
        """
        free = {}
        for module in (module for module in small if module.name not in INDEX_STEMS):
            if named := [leader for leader in leaders if module.is_named_after(leader)]:
                max(named, key=lambda leader: len(leader.name)).files += module.files
            else:
                free[module.path] = module
        left = [module for module in small if module.name in INDEX_STEMS]
        led = {leader.path: leader for leader in leaders}
        homes = {path: key for key, part in (free | led).items() for path in part.files}
        needs = {
            key: frozenset(homes[need] for need in self._needs(part.files) if need in homes)
            for key, part in (free | led).items()
        }
        # The project's own module may do no more than load all the others.
        hubs = [
            key for key in led if self._is_namesake(led[key]) and len(needs[key]) * 2 > len(needs) > _CROWD
        ]
        for group in _groups(tuple(item for item in needs.items() if item[0] not in hubs), frozenset(led)):
            members = [free[key] for key in group if key in free]
            files = {path for key in group for path in (free.get(key) or led[key]).files}
            leader = next((led[key] for key in group if key in led), None)
            bound = [module for module in members if self._is_bound(module, files, has_leader=bool(leader))]
            heads = [module for module in bound if not is_oddment(module.name)]
            weight = sum(self._weight(module.files) for module in bound)
            stays = not is_top and any(module.is_foundation_of(folder) for module in members)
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
        if not has_leader and not is_oddment(module.name):
            return True
        users = {user for path in module.files for user in self.users.get(path, ())}
        users = {user for user in users if module_name(user) not in INDEX_STEMS} - {*module.files}
        partners = users or self._needs(module.files)
        return len(partners & group) * 2 > len(partners)

    def _needs(self, paths: Collection[str]) -> set[str]:
        return {need for path in paths for need in self.survey.sources[path].needs}.difference(paths)

    def _prominence(self, part: Part) -> tuple[bool, float, str]:
        """Put first what is substantial and brings much together, as a reader starts from there."""
        files = {path for inner in part.walk() for path in inner.files}
        users = {user for path in files for user in self.users.get(path, ())} - files
        reach = self._weight(files) * (1 + len(self._needs(files)) + len(users) / 6)
        return part.is_peripheral, -reach * (_TAUGHT if self._is_taught(files) else 1), part.path

    def _weight(self, paths: Iterable[str]) -> int:
        return sum(self.survey.sources[path].weight for path in paths)
