"""Finds the wiki pages that cover some files, without planning again where that can be avoided."""

import hashlib
from collections.abc import Callable, Collection

import msgspec

from mkdocs_repoplan.config import Settings
from mkdocs_repoplan.graph.store import code_version
from mkdocs_repoplan.planning.model import Plan, PlannedPage
from mkdocs_repoplan.planning.plan_file import PLAN_FILE
from mkdocs_repoplan.repo.model import Inventory
from mkdocs_repoplan.state import State

_CACHE_FILE = "pages.msgpack"


def pages_about(
    inventory: Inventory, settings: Settings, state: State, plan: Callable[[], Plan], paths: Collection[str]
) -> list[str]:
    """Return the slugs of the pages that have one of these files. `plan` is called if the cache is stale."""
    if not paths:
        return []
    content = state.read(PLAN_FILE) or b""
    pages = _planned(content, inventory, settings, state, plan)
    wanted = set(paths)
    return [page.slug for page in pages if not wanted.isdisjoint(page.files)]


def _planned(
    content: bytes, inventory: Inventory, settings: Settings, state: State, plan: Callable[[], Plan]
) -> tuple[PlannedPage, ...]:
    files = [(file.path, file.role, file.digest) for file in inventory.files.values()]
    code = code_version("repo", "languages", "graph", "surfaces", "planning")
    key = hashlib.sha256(
        msgspec.msgpack.encode((code, files, settings.pages, settings.hide, content))
    ).digest()
    try:
        known, pages = msgspec.msgpack.decode(
            state.read_cache(_CACHE_FILE) or b"", type=tuple[bytes, tuple[PlannedPage, ...]]
        )
    except msgspec.DecodeError:
        known, pages = b"", ()
    if known != key:
        pages = plan().pages
        state.write_cache(_CACHE_FILE, msgspec.msgpack.encode((key, pages)))
    return tuple(pages)
