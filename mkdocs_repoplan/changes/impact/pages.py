"""Finds the wiki pages that cover some files, without planning again where that can be avoided."""

from collections.abc import Callable, Collection

from mkdocs_repoplan.config import Settings
from mkdocs_repoplan.planning.model import Plan, PlannedPage, path_of
from mkdocs_repoplan.repo.model import Inventory
from mkdocs_repoplan.state import PLAN_FILE, State

_CACHE_NAME = "pages"


def pages_about(
    inventory: Inventory, settings: Settings, state: State, plan: Callable[[], Plan], paths: Collection[str]
) -> list[str]:
    """Return the slugs of the pages with code of these files. `plan` is called if the cache is stale."""
    if not paths:
        return []
    plan_file = state.read(PLAN_FILE) or b""
    pages = _planned_pages(plan_file, inventory, settings, plan)
    wanted = set(paths)
    return [page.slug for page in pages if not wanted.isdisjoint(map(path_of, page.files + page.symbols))]


def _planned_pages(
    plan_file: bytes, inventory: Inventory, settings: Settings, plan: Callable[[], Plan]
) -> tuple[PlannedPage, ...]:
    """Return the plan's pages, from the cache while the files, the settings and plan.json are the same."""
    files = [(file.path, file.role, file.digest) for file in inventory.files.values()]
    key = files, settings.pages, settings.hide, plan_file
    pages = inventory.cache.load(_CACHE_NAME, tuple[PlannedPage, ...], key)
    if pages is None:
        pages = plan().pages
        inventory.cache.save(_CACHE_NAME, pages, key)
    return pages
