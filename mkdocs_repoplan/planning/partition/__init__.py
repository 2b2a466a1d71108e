"""Divides the source files that no feature has taken, by their folders and modules.

Each file has a weight: about the number of things that it defines. Given a *threshold*, the weight that
earns a page, one pass walks the tree of folders:

1. A subfolder that is heavy enough, or is a package, gets a page. A very heavy one is divided in turn.
2. Among a folder's own files, each heavy or advertised module gets a page. It is a *leader*.
3. A light module joins the leader that it is named after, or else the one that it is tied to by imports.
   Light modules that are tied to each other get a page if they weigh enough together.
4. What is left stays on the folder's own page, or at the top level goes on a remainder page.

Steps 2 and 3 are in `modules`. `partition` repeats the pass with a rising threshold until the pages fit the
budget. The top level has lower bars than the levels below, as it is what a reader sees first.
"""

import statistics
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from mkdocs_repoplan.graph.conventions import INDEX_STEMS
from mkdocs_repoplan.planning.budget import MAX_PARTS
from mkdocs_repoplan.planning.folders import Folder, source_tree
from mkdocs_repoplan.planning.model import PageKind
from mkdocs_repoplan.planning.partition.bundles import bundle_packages
from mkdocs_repoplan.planning.partition.file_metrics import FileMetrics
from mkdocs_repoplan.planning.partition.modules import ModuleGrouper
from mkdocs_repoplan.planning.partition.thresholds import Thresholds
from mkdocs_repoplan.planning.parts import CodePart, count_pages, is_generic_name, is_internal, module_name
from mkdocs_repoplan.planning.survey import Survey


def partition(paths: Sequence[str], survey: Survey, budget: int) -> list[CodePart]:
    """Return the top-level parts, as fine as a `budget` of pages allows."""
    root = source_tree(paths, survey)
    code = FileMetrics(paths, survey)
    threshold = float(Thresholds.FINEST)
    while True:
        parts = _Partitioner(code, threshold).top_level_parts(root)
        count = count_pages(parts)
        # Past twice an average page, only packages and top-level folders are left, which do not merge.
        is_as_coarse_as_useful = threshold > root.weight / budget * 2
        if count <= budget or (count <= MAX_PARTS and is_as_coarse_as_useful):
            return parts
        threshold *= Thresholds.STEP


@dataclass(frozen=True)
class _Partitioner:
    """One pass over the folders, at one threshold."""

    code: FileMetrics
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
        return sorted(
            self._parts_at_top(main) + beside, key=lambda part: not self.code.has_project_name(part)
        )

    def _parts_at_top(self, folder: Folder) -> list[CodePart]:
        """Return the parts of a folder that has no page of its own, so that left-over files need one."""
        parts, left_over = self._divide(folder, is_top=True)
        rest = []
        modules = {path: part for part in parts if part.is_module for path in part.files}
        for path in left_over:
            if user := self._sole_user(path, modules):
                user.files.append(path)
                modules[path] = user
            else:
                rest.append(path)
        parts.sort(key=lambda part: not self.code.has_project_name(part))
        if parts and folder.path and not self.code.weight(rest):
            parts[0].files += rest
        elif len(rest) == 1 and (name := module_name(rest[0])) and name not in INDEX_STEMS:
            parts.append(CodePart(rest[0], name, rest))
        elif rest:
            kind = PageKind.REMAINDER if parts or not folder.path else PageKind.COMPONENT
            parts.append(CodePart(folder.path, folder.name, rest, kind=kind))
        return parts

    def _sole_user(self, path: str, modules: dict[str, CodePart]) -> CodePart | None:
        """Return the only module that uses a file. Index files and shared code belong to none."""
        if module_name(path) in INDEX_STEMS or is_generic_name(module_name(path)):
            return None
        if self.code.is_shared([path]):
            return None
        using = {modules[user] for user in self.code.users([path]) if user in modules}
        return using.pop() if len(using) == 1 else None

    def _section(self, folder: Folder) -> tuple[list[CodePart], list[str]]:
        """Return a subfolder's page with those below it, and any files that its parent must take.

        A folder with no files of its own to show gets no page, and its parts move up a level.
        """
        undivided = CodePart(folder.path, folder.name, list(folder.all_files))
        is_small = folder.weight <= max(Thresholds.ONE_PAGE, Thresholds.SPLIT_FOLDER * self.threshold)
        is_minor = is_generic_name(folder.name) or self.in_internal_folder
        if (is_small or is_minor) and not any(child.is_package for child in folder.folders):
            return [undivided], []
        inner = self
        if is_internal(folder):
            inner = replace(self, threshold=Thresholds.INTERNAL * self.threshold, in_internal_folder=True)
        parts, rest = inner._divide(folder, is_top=False)
        leaves = [part for part in parts if not part.children]
        if self.code.weight(rest) < self.threshold and len(parts) == len(leaves) == 1:
            return [undivided], []
        modules = [part for part in leaves if part.is_module]
        if self._is_negligible(rest) and modules:
            # A section with next to nothing of its own is the page of its main module.
            parts.remove(modules[0])
            rest += modules[0].files
        elif not self.code.weight(rest) and leaves:
            # A section needs something to cite, and its smallest page is the least missed.
            smallest = min(leaves, key=lambda part: self.code.weight(part.files))
            if rest and self.code.weight(smallest.files) > Thresholds.ONE_PAGE:
                return [CodePart(folder.path, folder.name, rest, parts)], []
            parts.remove(smallest)
            rest += smallest.files
        if self.code.weight(rest) or (rest and (folder.is_package or not parts)):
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

        leaders, light = ModuleGrouper(self.code, self.threshold).divide(folder, parts, is_top=is_top)
        return sorted(leaders + parts, key=self.code.reading_order) + bundle_packages(bundled), rest + light

    def _bundles_packages(self, folder: Folder) -> bool:
        """True if a folder has too many subfolders for each package to get a page, so that they share."""
        return len(folder.folders) > Thresholds.MAX_SIBLING_PAGES and self.threshold < Thresholds.COARSEST

    def _subfolders_with_pages(self, folder: Folder, *, is_top: bool) -> set[str]:
        """Return the paths of the subfolders that get a page or a section."""
        weights = [child.weight for child in folder.folders]
        is_crowd = len(weights) >= Thresholds.CROWD and statistics.median(weights) < Thresholds.FINEST * 2
        merges_everything = self.threshold >= Thresholds.COARSEST
        packages_fit = len(weights) <= Thresholds.MAX_SIBLING_PAGES and not merges_everything
        factor = Thresholds.CROWDED_SUBFOLDER if is_crowd else Thresholds.SUBFOLDER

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

    def _is_negligible(self, paths: Iterable[str]) -> bool:
        return self.code.weight(paths) < Thresholds.FINEST


def _main_folder(root: Folder) -> Folder | None:
    """Return the folder that is the project itself, such as `src/` or the one Python package, if any."""
    heaviest = max(root.folders, key=lambda folder: folder.weight, default=None)
    if not heaviest or heaviest.is_wrapper:
        return heaviest
    is_one_of_several_packages = heaviest.is_package and sum(each.is_package for each in root.folders) > 1
    share = Thresholds.MAIN_PACKAGE_SHARE if is_one_of_several_packages else Thresholds.MAIN_FOLDER_SHARE
    return heaviest if heaviest.weight >= share * root.weight else None


def _is_numbered_series(folder: Folder) -> bool:
    """True for a folder such as `migrations/`, where most names start with a digit."""
    numbered = sum(module_name(path)[:1].isdigit() for path in folder.all_files)
    return numbered * 2 > len(folder.all_files)
