"""Finds the wiki pages that cover some files, without planning again where that can be avoided."""

from collections.abc import Callable, Collection
from typing import TYPE_CHECKING

from mkdocs_repoplan.config import Settings
from mkdocs_repoplan.repo.model import Inventory
from mkdocs_repoplan.state import PLAN_FILE, State

if TYPE_CHECKING:
    from mkdocs_repoplan.planning.model import Plan

_CACHE_NAME = "pages"


def pages_about(
    inventory: Inventory, settings: Settings, state: State, plan: Callable[[], "Plan"], paths: Collection[str]
) -> list[str]:
    """Return the slugs of the pages with code of these files.

    `plan` is not called while the files, the settings and plan.json are the same.
    """
    if not paths:
        return []
    key = inventory.digest, settings.pages, settings.hide, state.read(PLAN_FILE)
    covered = inventory.cache.load(_CACHE_NAME, dict[str, list[str]], key)
    if covered is None:
        from mkdocs_repoplan.planning.model import path_of

        covered = {page.slug: list(map(path_of, page.files + page.symbols)) for page in plan().pages}
        inventory.cache.save(_CACHE_NAME, covered, key)
    wanted = set(paths)
    return [slug for slug, files in covered.items() if not wanted.isdisjoint(files)]
