"""Builds the system model of an earlier version, unless the diff cannot have changed it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from mkdocs_repoplan.changes.impact.model import Change, ChangeKind
from mkdocs_repoplan.changes.impact.version import Version
from mkdocs_repoplan.repo.model import Role
from mkdocs_repoplan.system.committed import committed_system
from mkdocs_repoplan.system.model import System

if TYPE_CHECKING:
    from mkdocs_repoplan.system.reader import CodeReader

_CACHE_NAME = "earlier-system"
_UNREAD_ROLES = (Role.TEST, Role.EXAMPLE, Role.CI, Role.VENDORED)
_UNREAD_SUFFIXES = (".css", ".scss", ".sass", ".less", ".svg", ".po", ".pot", ".lock", ".sum", "-lock.json")
_PAGE_SUFFIXES = (".md", ".mdx", ".html")
"""Where files are routes, it counts that such a file exists, but not what it says."""


def may_change_system(changes: Sequence[Change], before: Version, after: Version) -> bool:
    """False if only tests, documents, styles and the like have changed, or only comments and layout."""
    for change in changes:
        if change.kind is ChangeKind.ASSUMED:
            continue
        for path in {change.path, (change.old_id or change.id).partition("::")[0]}:
            old, new = before.inventory.files.get(path), after.inventory.files.get(path)
            file = new or old
            if file is None or file.role in _UNREAD_ROLES or path.endswith(_UNREAD_SUFFIXES):
                continue
            if path.endswith(_PAGE_SUFFIXES):
                if old is None or new is None:
                    return True
            elif file.role is not Role.DOC:
                return True
    return False


def earlier_system(before: Version, after: Version, reader: "CodeReader") -> System:
    """Return the system as it was. It is cached, as a branch is compared with one commit again and again.

    `reader` is that of the working tree, whose rules are applied to both versions.
    """
    cache, own_rules = after.inventory.cache, reader.own_rules
    key = before.inventory.digest, list(own_rules)
    system = cache.load(_CACHE_NAME, System, key) or committed_system(before.inventory, own_rules, cache)
    if system is None:
        from mkdocs_repoplan.changes.impact.history import with_full_graph
        from mkdocs_repoplan.system.build import build_system
        from mkdocs_repoplan.system.reader import CodeReader

        whole = with_full_graph(before, after, cache)
        system = build_system(CodeReader(whole.inventory, whole.graph, own_rules))
        cache.save(_CACHE_NAME, system, key)
    return system
