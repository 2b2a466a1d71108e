"""Says how many pages of code suit a repository."""

import math
from collections.abc import Sequence

from mkdocs_repoplan.planning.folders import Folder
from mkdocs_repoplan.planning.parts import internal_files
from mkdocs_repoplan.planning.survey import Survey

MAX_PARTS = 135
_LEAST = 4
"""Even a tiny project may have so many."""
_PAGES_PER_DOUBLING = 3.2
_ONE_PAGE_FILES = 2.4
"""Together these give 7 pages for 10 files, 17 for 100, and 28 for 1,000."""
_INTERNAL_FILE = 0.25
"""What a file in an internal folder counts for, as few readers look there."""


def page_budget(root: Folder, paths: Sequence[str], survey: Survey) -> int:
    """Return how many pages these files should get, beside the standard pages."""
    internal = set(internal_files(root))
    size = sum(_INTERNAL_FILE if path in internal else 1 for path in paths if survey.sources[path].weight)
    return max(_LEAST, round(_PAGES_PER_DOUBLING * math.log2(max(size, 1) / _ONE_PAGE_FILES)))


def with_packages(budget: int, root: Folder) -> int:
    """Return a budget with room for each package of a monorepo, and for dividing the main ones."""
    packages = sum(folder.is_package for folder in root.folders)
    return min(MAX_PARTS, max(budget, packages + budget // 2))
