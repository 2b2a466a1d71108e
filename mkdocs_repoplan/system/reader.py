"""Makes a run's `SourceCode` when something first needs it, and caches what is found in it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from mkdocs_repoplan.graph.build import bulk_work, current_facts
from mkdocs_repoplan.graph.model import Graph
from mkdocs_repoplan.repo.model import Inventory
from mkdocs_repoplan.system.code import patterns
from mkdocs_repoplan.system.code.codebase import SourceCode
from mkdocs_repoplan.system.rules import Framework, bundled_frameworks

_Found = TypeVar("_Found")


@dataclass(frozen=True, eq=False)
class CodeReader:
    """A repository whose graph has just been built. `own_rules` are the user's.

    Making `code` costs time in proportion to the repository, so use it only inside a function that is given
    to `cached`. A warm build then never makes it.
    """

    inventory: Inventory
    graph: Graph
    own_rules: Sequence[Framework] = ()

    @cached_property
    def code(self) -> SourceCode:
        outside = [pattern for each in self.own_rules for pattern in patterns.each(each.implemented_in)]
        return SourceCode(self.inventory, self.graph, current_facts(self.inventory.cache), tuple(outside))

    @cached_property
    def frameworks(self) -> list[Framework]:
        """The rules of the frameworks that the repository uses."""
        return [each for each in (*bundled_frameworks(), *self.own_rules) if _is_used(each, self.code)]

    def cached(self, name: str, kind: type[_Found], find: Callable[[], _Found], key: object = None) -> _Found:
        """Return what `find` gives, or gave in an earlier run on the same files, rules and `key`.

        `kind` is the type of the result, which must be one that msgspec can store.
        """
        cache, whole_key = self.inventory.cache, (self.inventory.digest, list(self.own_rules), key)
        found = cache.load(name, kind, whole_key)
        if found is None:
            found = self.find(find)
            cache.save(name, found, whole_key)
        return found

    def find(self, find: Callable[[], _Found]) -> _Found:
        """Call a function that uses `code`, without the cache."""
        with bulk_work():
            self.code.start_afresh()
            return find()


def _is_used(framework: Framework, code: SourceCode) -> bool:
    """Say whether a repository has code in a framework's language, and shows a sign of using it."""
    if framework.language not in code.index.families:
        return False
    if not (framework.imports or framework.dependencies or framework.files):
        return True
    packages = (entry.name for manifest in code.inventory.manifests for entry in manifest.dependencies)
    return (
        patterns.matches(code.imports.get(framework.language, ()), patterns.with_contents(framework.imports))
        or patterns.matches((re.sub(r"\[.*", "", each).lower() for each in packages), framework.dependencies)
        or patterns.matches(code.inventory.files, framework.files)
    )
