"""Divides a folder's own files: heavy modules lead a page, and light ones join them or each other."""

import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache

from mkdocs_repoplan.graph.communities import communities
from mkdocs_repoplan.graph.conventions import INDEX_STEMS
from mkdocs_repoplan.planning.folders import Folder
from mkdocs_repoplan.planning.partition.file_metrics import FileMetrics
from mkdocs_repoplan.planning.partition.thresholds import Thresholds
from mkdocs_repoplan.planning.parts import (
    CORE_NAMES,
    CodePart,
    is_generic_name,
    module_name,
    terms,
)

_EXCEPTION_NAME = re.compile(r"[a-z](Exception|Error)$")


@lru_cache(maxsize=1000)
def _cached_communities(
    needs: tuple[tuple[str, frozenset[str]], ...], apart: frozenset[str]
) -> list[list[str]]:
    """Most folders fall into the same groups at each threshold that is tried."""
    return communities(dict(needs), apart)


@dataclass(frozen=True)
class ModuleGrouper:
    """Groups modules at one threshold."""

    code: FileMetrics
    threshold: float

    def divide(
        self, folder: Folder, parts: list[CodePart], *, is_top: bool
    ) -> tuple[list[CodePart], list[str]]:
        """Return the modules that get a page, and the files that are left.

        `parts` are the pages of the subfolders. A file that is named like one of them is added to it.
        """
        # `cart.rb` goes with `cart/`, and `cart.h` with `cart.cc`.
        parts_by_name = {part.name: part for part in parts}
        modules: dict[str, CodePart] = {}
        for path in sorted(folder.files, key=lambda path: -self.code.weight([path])):
            name = module_name(path)
            owner = parts_by_name.get(name) or modules.setdefault(name, CodePart(path, name, []))
            owner.files.append(path)

        if is_top and "core" not in {*modules, *parts_by_name}:
            for module in filter(self._is_core_in_index, modules.values()):
                module.name = "core"
        leaders = [module for module in modules.values() if self._earns_page(module, folder, is_top=is_top)]
        leaders = self._without_companions(leaders)
        leading = set(leaders)
        light = [module for module in modules.values() if module not in leading]
        left_over = self._attach_light_modules(light, leaders, folder, is_top=is_top)
        return leaders, [path for module in left_over for path in module.files]

    def _is_core_in_index(self, module: CodePart) -> bool:
        """True for an index file that defines what the user starts with, and does not only export it."""
        is_large = self.code.weight([module.path]) >= Thresholds.LIGHT_MODULE
        return module.name in INDEX_STEMS and is_large and module.path in self.code.survey.starts

    def _earns_page(self, module: CodePart, folder: Folder, *, is_top: bool) -> bool:
        """True if a module gets a page. Below the top, a core module stays on its folder's page."""
        weight = self.code.weight(module.files)
        is_featured = is_top and any(
            self.code.survey.sources[path].is_featured or path in self.code.survey.commands
            for path in module.files
        )
        if module.name in INDEX_STEMS or (is_generic_name(module.name) and not is_featured):
            return False
        if weight < Thresholds.LIGHT_MODULE and _EXCEPTION_NAME.search(module.name):
            return False
        if is_top and weight and self.code.has_project_name(module):
            return True
        is_advertised = (is_featured or module.name in CORE_NAMES) and weight > 1
        if is_advertised or (is_top and self.code.is_used_in_readme(module.files)):
            weight += Thresholds.ADVERTISED_BONUS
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
            is_light = self.code.weight(module.files) < Thresholds.LIGHT_MODULE
            for term in own_terms:
                for other in by_longest_term.get(term, ()):
                    if not terms(other.name) < own_terms:
                        continue
                    if module.is_variant_of(other) or (is_light and not self.code.has_project_name(other)):
                        return True
            return False

        return [each for each in leaders if not is_companion(each) or self.code.is_used_in_readme(each.files)]

    def _module_threshold(self, *, is_top: bool) -> float:
        """Return the weight from which a single module gets a page."""
        if is_top:
            return max(Thresholds.FINEST, Thresholds.TOP_MODULE * self.threshold)
        return max(Thresholds.ONE_PAGE / 3, Thresholds.NESTED_MODULE * self.threshold)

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
            bound = [each for each in members if self._belongs_to(each, files, leader)]
            stays_with_folder = not is_top and any(module.is_core_of(folder) for module in members)
            if not leader and not stays_with_folder:
                leader = self._new_leader(bound, is_top=is_top)
                if leader:
                    leaders.append(leader)
            joining = set(bound)
            for module in members:
                if not leader or module not in joining:
                    left_over.append(module)
                elif module is not leader:
                    leader.files += module.files
        return left_over

    def _groups_by_imports(self, modules: dict[str, CodePart], leaders: Collection[str]) -> list[list[str]]:
        """Group the paths of modules that depend on each other, with no two leaders in one group."""
        owners = {path: key for key, module in modules.items() for path in module.files}
        needs = []
        for key, module in modules.items():
            needed = frozenset(owners[path] for path in self.code.needs(module.files) if path in owners)
            # The project's own module may do no more than load all the others, and would attract them all.
            loads_most = len(needed) * 2 > len(modules) > Thresholds.CROWD
            if not (loads_most and key in leaders and self.code.has_project_name(module)):
                needs.append((key, needed))
        return _cached_communities(tuple(needs), frozenset(leaders))

    def _new_leader(self, group: list[CodePart], *, is_top: bool) -> CodePart | None:
        """Return the module to name a page after, if these light modules deserve one together."""
        named = [module for module in group if not is_generic_name(module.name)]
        weight = sum(self.code.weight(module.files) for module in group)
        if len(named) > 1 and weight >= Thresholds.GROUP * self._module_threshold(is_top=is_top):
            return min(named, key=self.code.reading_order)
        return None

    def _belongs_to(self, module: CodePart, group: set[str], leader: CodePart | None) -> bool:
        """True if most of a module's users, or with none its dependencies, are among the group's files."""
        if not leader and not is_generic_name(module.name):
            return True
        users = {user for user in self.code.users(module.files) if module_name(user) not in INDEX_STEMS}
        partners = users or self.code.needs(module.files)
        if leader and self.code.is_shared(module.files):
            return False
        # That it and the leader import the same helper is no tie between them.
        if leader and not users and len(partners) == 1 and partners.isdisjoint(leader.files):
            return False
        return len(partners & group) * 2 > len(partners)
