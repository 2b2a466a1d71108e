"""Starts the readings of a run's code, and caches what is found in them."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from mkdocs_repoplan.graph.build import bulk_work, current_facts
from mkdocs_repoplan.graph.model import Graph
from mkdocs_repoplan.repo.model import Inventory
from mkdocs_repoplan.system.code import patterns
from mkdocs_repoplan.system.code.codebase import SourceCode
from mkdocs_repoplan.system.code.reuse import find_once
from mkdocs_repoplan.system.code.shared import SharedCode
from mkdocs_repoplan.system.rules import Framework, bundled_frameworks

_Found = TypeVar("_Found")


@dataclass(frozen=True, eq=False)
class CodeReader:
    """A repository whose graph has just been built. `own_rules` are the user's.

    Work is saved at two levels. `cached` keeps a whole result while no file changes, and needs no `shared`,
    which costs time in proportion to the repository. After an edit, `code/reuse.py` keeps those of its parts
    that the edit did not touch.
    """

    inventory: Inventory
    graph: Graph
    own_rules: Sequence[Framework] = ()

    @cached_property
    def shared(self) -> SharedCode:
        outside = [pattern for each in self.own_rules for pattern in patterns.each(each.implemented_in)]
        return SharedCode(self.inventory, self.graph, current_facts(self.inventory.cache), tuple(outside))

    @cached_property
    def frameworks(self) -> list[Framework]:
        """The rules of the frameworks that the repository uses."""
        return find_once(self.shared, "frameworks", _used_frameworks, self.own_rules)

    @contextmanager
    def reading(self) -> Iterator[SourceCode]:
        """Yield a new reading, whose results nothing reuses after an edit."""
        with bulk_work(), SourceCode(self.shared) as code:
            yield code

    def cached(self, name: str, kind: type[_Found], find: Callable[[], _Found], key: object = None) -> _Found:
        """Return what `find` gives, or gave in an earlier run on the same files, rules and `key`.

        `kind` is the type of the result, which must be one that msgspec can store.
        """
        cache, whole_key = self.inventory.cache, (self.inventory.digest, list(self.own_rules), key)
        found = cache.load(name, kind, whole_key)
        if found is None:
            with bulk_work():
                found = find()
            cache.save(name, found, whole_key)
        return found


def _used_frameworks(code: SourceCode, own_rules: Sequence[Framework]) -> list[Framework]:
    return [each for each in (*bundled_frameworks(), *own_rules) if _is_used(each, code)]


def _is_used(framework: Framework, code: SourceCode) -> bool:
    """Say whether a repository has code in a framework's language, and shows a sign of using it."""
    if framework.language not in code.families:
        return False
    if not (framework.imports or framework.dependencies or framework.files):
        return True
    packages = (entry.name for manifest in code.inventory.manifests for entry in manifest.dependencies)
    return (
        patterns.matches(code.imports.get(framework.language, ()), patterns.with_contents(framework.imports))
        or patterns.matches((re.sub(r"\[.*", "", each).lower() for each in packages), framework.dependencies)
        or patterns.matches(code.inventory.files, framework.files)
    )
