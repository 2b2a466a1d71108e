"""Divides the source files into the parts that a maintainer would name.

Each file has a weight: about the number of things that it defines. Given a *threshold*, the weight that
earns a page, one pass walks the tree of folders:

1. A subfolder that is heavy enough, or is a package, gets a page. A very heavy one is divided in turn.
2. Among a folder's own files, each heavy or advertised module gets a page. It is a *leader*.
3. A light module joins the leader that it is named after, or else the one that it is tied to by imports.
   Light modules that are tied to each other get a page if they weigh enough together.
4. What is left stays on the folder's own page, or at the top level goes on a remainder page.

`partition` repeats the pass with a rising threshold until the pages are few enough for the repository's
size. The top level has lower bars than the levels below, as it is what a reader sees first.
"""

import re
import statistics
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from mkdocs_repoplan.graph.communities import communities
from mkdocs_repoplan.graph.conventions import INDEX_STEMS
from mkdocs_repoplan.planning.budget import MAX_PARTS
from mkdocs_repoplan.planning.bundles import bundle_packages
from mkdocs_repoplan.planning.folders import Folder, source_tree
from mkdocs_repoplan.planning.model import PageKind
from mkdocs_repoplan.planning.parts import (
    CORE_NAMES,
    CodePart,
    is_generic_name,
    is_internal,
    module_name,
    terms,
)
from mkdocs_repoplan.planning.survey import Survey

_EXCEPTION_NAME = re.compile(r"[a-z](Exception|Error)$")


class _Thresholds:
    """The weights and ratios that decide what gets a page."""

    FINEST = 5
    """The first threshold that is tried. Anything lighter is next to nothing."""
    STEP = 1.1
    """The factor by which it rises: small enough not to overshoot the budget by much."""
    COARSEST = 1000
    """From here on even packages and top-level folders are merged, as the pages would be too many."""
    ONE_PAGE = 66
    """A folder below the top that weighs no more is never split."""
    SPLIT_FOLDER = 4
    """Nor is one that weighs no more than so many thresholds, as its pages would be thin."""
    SUBFOLDER = 0.75
    """The thresholds that a subfolder needs for a page: under one, as its authors have set it apart."""
    CROWDED_SUBFOLDER = 1.25
    """The same for one of many tiny siblings, which must stand out from them."""
    TOP_MODULE = 0.5
    """The thresholds that a top-level module needs."""
    NESTED_MODULE = 1.5
    """The thresholds that a deeper module needs, as its folder has a page for it already."""
    GROUP = 1.5
    """Light modules that get a page together need so much more than one module, having no common name."""
    INTERNAL = 2
    """The threshold is so much higher inside an internal folder."""
    ADVERTISED_BONUS = 8
    """How much more a module weighs that its authors put forward."""
    LIGHT_MODULE = 16
    """A module that weighs less shares the page of one that it is named after."""
    MAIN_FOLDER_SHARE = 0.7
    """A folder with this share of all weight is the project itself, and needs no section."""
    MAIN_PACKAGE_SHARE = 0.85
    """The same for a package of a monorepo, whose name the reader should otherwise see."""
    MAX_SIBLING_PAGES = 100
    """Among more sibling folders than this, being a package does not earn a page."""
    CROWD = 8
    """So many tiny sibling folders are instances of one thing, such as locales."""


class _OrderWeights:
    """What puts a part early in the table of contents, besides its weight."""

    USERS_PER_DEPENDENCY = 6
    """So many files that use a part count as one that it uses: a reader starts at the top, not the base."""
    IN_README = 4
    """The factor for a part that the README's listings use."""


def partition(paths: Sequence[str], survey: Survey, budget: int) -> list[CodePart]:
    """Return the top-level parts, as fine as a `budget` of pages allows."""
    root = source_tree(paths, survey)
    users = defaultdict(list)
    for path in paths:
        for needed in survey.sources[path].needs:
            users[needed].append(path)
    threshold = float(_Thresholds.FINEST)
    while True:
        parts = _Partitioner(survey, users, threshold).top_level_parts(root)
        count = sum(1 for part in parts for _ in part.walk())
        # Past twice an average page, only packages and top-level folders are left, which do not merge.
        is_as_coarse_as_useful = threshold > root.weight / budget * 2
        if count <= budget or (count <= MAX_PARTS and is_as_coarse_as_useful):
            return parts
        threshold *= _Thresholds.STEP


@lru_cache(maxsize=1000)
def _cached_communities(
    needs: tuple[tuple[str, frozenset[str]], ...], apart: frozenset[str]
) -> list[list[str]]:
    """Most folders fall into the same groups at each threshold that is tried."""
    return communities(dict(needs), apart)


@dataclass(frozen=True)
class _Partitioner:
    """One pass over the folders, at one threshold."""

    survey: Survey
    users: dict[str, list[str]]
    """By file, the files that depend on it."""
    threshold: float
    in_internal_folder: bool = False
    """Below an internal folder, one level of pages is enough."""

    def top_level_parts(self, root: Folder) -> list[CodePart]:
        """Return the parts of the project's main folder, if it has one, beside whatever else there is."""
        main = _main_folder(root)
        if not main:
            return self._parts_at_top(root)
        others = tuple(folder for folder in root.folders if folder is not main)
        beside = self._parts_at_top(replace(root, folders=others))
        # A stray script beside the project is no feature to be named.
        if beside and beside[-1].files == [beside[-1].path] and self._is_negligible(beside[-1].files):
            beside[-1].path = ""
            beside[-1].kind = PageKind.REMAINDER
        return sorted(self._parts_at_top(main) + beside, key=lambda part: not self._has_project_name(part))

    def _parts_at_top(self, folder: Folder) -> list[CodePart]:
        """Return the parts of a folder that has no page of its own, so that left-over files need one."""
        parts, left_over = self._divide(folder, is_top=True)
        rest = []
        for path in left_over:
            if user := self._sole_user(path, parts):
                user.files.append(path)
            else:
                rest.append(path)
        parts.sort(key=lambda part: not self._has_project_name(part))
        if parts and folder.path and not self._weight(rest):
            parts[0].files += rest
        elif len(rest) == 1 and (name := module_name(rest[0])) and name not in INDEX_STEMS:
            parts.append(CodePart(rest[0], name, rest))
        elif rest:
            kind = PageKind.REMAINDER if parts or not folder.path else PageKind.COMPONENT
            parts.append(CodePart(folder.path, folder.name, rest, kind=kind))
        return parts

    def _has_project_name(self, part: CodePart) -> bool:
        """True for a module that is named after the project, which is where its authors start."""
        titles = (heading.partition("](")[0] for heading in self.survey.headings[:1])
        name = next(filter(None, (*self.survey.manifests.values(), *titles)), "")
        project = terms(name.rpartition("/")[2]) - CORE_NAMES
        return bool(project) and part.is_module and terms(part.name) - CORE_NAMES == project

    def _sole_user(self, path: str, parts: list[CodePart]) -> CodePart | None:
        """Return the only module among `parts` that uses a file. Index files and utilities belong to none."""
        if module_name(path) in INDEX_STEMS or is_generic_name(module_name(path)):
            return None
        users = set(self.users.get(path, ()))
        using = [part for part in parts if part.is_module and users.intersection(part.files)]
        return using[0] if len(using) == 1 else None

    def _section(self, folder: Folder) -> tuple[list[CodePart], list[str]]:
        """Return a subfolder's page with those below it, and any files that its parent must take.

        A folder with no files of its own to show gets no page, and its parts move up a level.
        """
        undivided = CodePart(folder.path, folder.name, list(folder.all_files))
        is_small = folder.weight <= max(_Thresholds.ONE_PAGE, _Thresholds.SPLIT_FOLDER * self.threshold)
        is_minor = is_generic_name(folder.name) or self.in_internal_folder
        if (is_small or is_minor) and not any(child.is_package for child in folder.folders):
            return [undivided], []
        inner = self
        if is_internal(folder):
            inner = replace(self, threshold=_Thresholds.INTERNAL * self.threshold, in_internal_folder=True)
        parts, rest = inner._divide(folder, is_top=False)
        leaves = [part for part in parts if not part.children]
        if self._weight(rest) < self.threshold and len(parts) == len(leaves) == 1:
            return [undivided], []
        modules = [part for part in leaves if part.is_module]
        if self._is_negligible(rest) and modules:
            # A section with next to nothing of its own is the page of its main module.
            parts.remove(modules[0])
            rest += modules[0].files
        elif not self._weight(rest) and leaves:
            # A section needs something to cite, and its smallest page is the least missed.
            smallest = min(leaves, key=lambda part: self._weight(part.files))
            if rest and self._weight(smallest.files) > _Thresholds.ONE_PAGE:
                return [CodePart(folder.path, folder.name, rest, parts)], []
            parts.remove(smallest)
            rest += smallest.files
        if self._weight(rest) or (rest and (folder.is_package or not parts)):
            return [CodePart(folder.path, folder.name, rest, parts)], []
        return parts, rest

    def _divide(self, folder: Folder, *, is_top: bool) -> tuple[list[CodePart], list[str]]:
        """Return the parts that a folder falls into, in reading order, and the files that are left."""
        parts: list[CodePart] = []
        rest: list[str] = []
        with_pages = self._subfolders_with_pages(folder, is_top=is_top)
        bundled = []
        for child in folder.folders:
            if child.path in with_pages:
                section, left_over = self._section(child)
                parts += section
                rest += left_over
            elif child.is_package and self._bundles_packages(folder):
                bundled.append(child)
            else:
                rest += child.all_files

        # `cart.rb` goes with `cart/`, and `cart.h` with `cart.cc`.
        parts_by_name = {part.name: part for part in parts}
        modules: dict[str, CodePart] = {}
        for path in sorted(folder.files, key=lambda path: -self._weight([path])):
            name = module_name(path)
            owner = parts_by_name.get(name) or modules.setdefault(name, CodePart(path, name, []))
            owner.files.append(path)

        leaders = [module for module in modules.values() if self._earns_page(module, folder, is_top=is_top)]
        leaders = self._without_companions(leaders)
        leading = set(leaders)
        light = [module for module in modules.values() if module not in leading]
        for module in self._attach_light_modules(light, leaders, folder, is_top=is_top):
            rest += module.files
        return sorted(leaders + parts, key=self._reading_order) + bundle_packages(bundled), rest

    def _bundles_packages(self, folder: Folder) -> bool:
        """True if a folder has too many subfolders for each package to get a page, so that they share."""
        return len(folder.folders) > _Thresholds.MAX_SIBLING_PAGES and self.threshold < _Thresholds.COARSEST

    def _earns_page(self, module: CodePart, folder: Folder, *, is_top: bool) -> bool:
        """True if a module gets a page. Below the top, a core module stays on its folder's page."""
        weight = self._weight(module.files)
        is_featured = is_top and any(
            self.survey.sources[path].is_featured or path in self.survey.commands for path in module.files
        )
        if module.name in INDEX_STEMS or (is_generic_name(module.name) and not is_featured):
            return False
        if weight < _Thresholds.LIGHT_MODULE and _EXCEPTION_NAME.search(module.name):
            return False
        if is_top and weight and self._has_project_name(module):
            return True
        is_advertised = (is_featured or module.name in CORE_NAMES) and weight > 1
        if is_advertised or (is_top and self._is_used_in_readme(module.files)):
            weight += _Thresholds.ADVERTISED_BONUS
        return weight >= self._module_threshold(is_top=is_top) and (is_top or not module.is_core_of(folder))

    def _without_companions(self, leaders: list[CodePart]) -> list[CodePart]:
        """Leave out a module such as `cart_impl` or a light `cart_item`, which belongs on `cart`'s page."""
        # Indexing each name by one of its words spares comparing all pairs.
        by_longest_term = defaultdict(list)
        for leader in leaders:
            longest = max(terms(leader.name), key=lambda term: (len(term), term), default="")
            by_longest_term[longest].append(leader)

        def is_companion(module: CodePart) -> bool:
            own_terms = terms(module.name)
            is_light = self._weight(module.files) < _Thresholds.LIGHT_MODULE
            for term in own_terms:
                for other in by_longest_term.get(term, ()):
                    if not terms(other.name) < own_terms:
                        continue
                    if module.is_variant_of(other) or (is_light and not self._has_project_name(other)):
                        return True
            return False

        return [each for each in leaders if not is_companion(each) or self._is_used_in_readme(each.files)]

    def _is_used_in_readme(self, paths: Iterable[str]) -> bool:
        return any(self.survey.sources[path].is_used_in_readme for path in paths)

    def _module_threshold(self, *, is_top: bool) -> float:
        """Return the weight from which a single module gets a page."""
        if is_top:
            return max(_Thresholds.FINEST, _Thresholds.TOP_MODULE * self.threshold)
        return max(_Thresholds.ONE_PAGE / 3, _Thresholds.NESTED_MODULE * self.threshold)

    def _subfolders_with_pages(self, folder: Folder, *, is_top: bool) -> set[str]:
        """Return the paths of the subfolders that get a page or a section."""
        weights = [child.weight for child in folder.folders]
        is_crowd = len(weights) >= _Thresholds.CROWD and statistics.median(weights) < _Thresholds.FINEST * 2
        merges_everything = self.threshold >= _Thresholds.COARSEST
        packages_fit = len(weights) <= _Thresholds.MAX_SIBLING_PAGES and not merges_everything
        factor = _Thresholds.CROWDED_SUBFOLDER if is_crowd else _Thresholds.SUBFOLDER

        def has_page(child: Folder) -> bool:
            if child.is_package and packages_fit and (is_top or not is_crowd):
                return True
            if not is_top and (child.name == folder.name or _is_numbered_series(child)):
                return False
            is_more_than_a_file = child.weight > 0 and len(child.all_files) > 1
            if is_top and is_more_than_a_file and not is_crowd and not merges_everything:
                return True
            return child.weight >= self.threshold * factor

        return {child.path for child in folder.folders if has_page(child)}

    def _attach_light_modules(
        self, light: list[CodePart], leaders: list[CodePart], folder: Folder, *, is_top: bool
    ) -> list[CodePart]:
        """Add light modules to the leader that they are named after or work with, and return the others.

        If some work with each other and weigh enough together, one of them is appended to `leaders`.
        """
        left_over = []
        free = {}
        for module in light:
            if module.name in INDEX_STEMS:
                left_over.append(module)
            elif namesakes := [leader for leader in leaders if module.is_named_after(leader)]:
                max(namesakes, key=lambda leader: len(leader.name)).files += module.files
            else:
                free[module.path] = module
        leaders_by_path = {leader.path: leader for leader in leaders}
        modules = free | leaders_by_path
        for group in self._groups_by_imports(modules, leaders_by_path.keys()):
            members = [free[key] for key in group if key in free]
            files = {path for key in group for path in modules[key].files}
            leader = next((leaders_by_path[key] for key in group if key in leaders_by_path), None)
            bound = [each for each in members if self._belongs_to(each, files, has_leader=bool(leader))]
            stays_with_folder = not is_top and any(module.is_core_of(folder) for module in members)
            if not leader and not stays_with_folder:
                leader = self._new_leader(bound, is_top=is_top)
                if leader:
                    leaders.append(leader)
            for module in members:
                if not leader or module not in bound:
                    left_over.append(module)
                elif module is not leader:
                    leader.files += module.files
        return left_over

    def _groups_by_imports(self, modules: dict[str, CodePart], leaders: Collection[str]) -> list[list[str]]:
        """Group the paths of modules that depend on each other, with no two leaders in one group."""
        owners = {path: key for key, module in modules.items() for path in module.files}
        needs = []
        for key, module in modules.items():
            needed = frozenset(owners[path] for path in self._needs(module.files) if path in owners)
            # The project's own module may do no more than load all the others, and would attract them all.
            loads_most = len(needed) * 2 > len(modules) > _Thresholds.CROWD
            if not (loads_most and key in leaders and self._has_project_name(module)):
                needs.append((key, needed))
        return _cached_communities(tuple(needs), frozenset(leaders))

    def _new_leader(self, group: list[CodePart], *, is_top: bool) -> CodePart | None:
        """Return the module to name a page after, if these light modules deserve one together."""
        named = [module for module in group if not is_generic_name(module.name)]
        weight = sum(self._weight(module.files) for module in group)
        if len(named) > 1 and weight >= _Thresholds.GROUP * self._module_threshold(is_top=is_top):
            return min(named, key=self._reading_order)
        return None

    def _belongs_to(self, module: CodePart, group: set[str], *, has_leader: bool) -> bool:
        """True if most of a module's users, or with none its dependencies, are among the group's files."""
        if not has_leader and not is_generic_name(module.name):
            return True
        users = {user for user in self._users(module.files) if module_name(user) not in INDEX_STEMS}
        partners = users or self._needs(module.files)
        return len(partners & group) * 2 > len(partners)

    def _needs(self, paths: Collection[str]) -> set[str]:
        """Return the other files that these depend on."""
        return {need for path in paths for need in self.survey.sources[path].needs}.difference(paths)

    def _users(self, paths: Collection[str]) -> set[str]:
        """Return the other files that depend on these."""
        return {user for path in paths for user in self.users.get(path, ())}.difference(paths)

    def _reading_order(self, part: CodePart) -> tuple[bool, float, str]:
        """Sort first what is substantial and brings much together, as a reader starts from there."""
        files = {path for inner in part.walk() for path in inner.files}
        links = 1 + len(self._needs(files)) + len(self._users(files)) / _OrderWeights.USERS_PER_DEPENDENCY
        score = self._weight(files) * links
        if self._is_used_in_readme(files):
            score *= _OrderWeights.IN_README
        return part.is_peripheral, -score, part.path

    def _is_negligible(self, paths: Iterable[str]) -> bool:
        return self._weight(paths) < _Thresholds.FINEST

    def _weight(self, paths: Iterable[str]) -> int:
        return sum(self.survey.sources[path].weight for path in paths)


def _main_folder(root: Folder) -> Folder | None:
    """Return the folder that is the project itself, such as `src/` or the one Python package, if any."""
    heaviest = max(root.folders, key=lambda folder: folder.weight, default=None)
    if not heaviest or heaviest.is_wrapper:
        return heaviest
    is_one_of_several_packages = heaviest.is_package and sum(each.is_package for each in root.folders) > 1
    share = _Thresholds.MAIN_PACKAGE_SHARE if is_one_of_several_packages else _Thresholds.MAIN_FOLDER_SHARE
    return heaviest if heaviest.weight >= share * root.weight else None


def _is_numbered_series(folder: Folder) -> bool:
    """True for a folder such as `migrations/`, where most names start with a digit."""
    numbered = sum(module_name(path)[:1].isdigit() for path in folder.all_files)
    return numbered * 2 > len(folder.all_files)
