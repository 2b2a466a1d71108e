"""The files that are searched, and which of them a path in an issue means."""

import re
from collections import defaultdict
from collections.abc import Sequence

from mkdocs_repoplan.changes.localization.resources import resource_kind
from mkdocs_repoplan.changes.localization.weights import LocalizationWeights
from mkdocs_repoplan.graph.mentions import project_names
from mkdocs_repoplan.graph.model import Graph, Symbol
from mkdocs_repoplan.graph.queries import without_tests
from mkdocs_repoplan.repo.model import Inventory, Role

_TOPICS = {
    Role.DOC: re.compile(r"\b(?:docs?|documentation|readme|typos?|tutorial|changelog)\b", re.I),
    Role.TEST: re.compile(r"\b(?:tests?\b|test_|flaky)", re.I),
    Role.EXAMPLE: re.compile(r"\b(?:examples?|demos?)\b", re.I),
    Role.MANIFEST: re.compile(r"\b(?:dependenc|requirement|install|packaging|bump)", re.I),
    Role.CI: re.compile(r"\b(?:CI|workflows?)\b"),
}
_INSTALLED = re.compile(r"^(?:.*/)?(?:(?:site|dist)-packages(?:/[^/]+\.egg)?|lib/python[\d.]+)/")
_COMPILED = re.compile(r"\.(?:[cm]?[jt]sx?)$|(?<=\.py)c$")


class SearchedFiles:
    """The product's code and resources, and the other kinds of file that an issue's title speaks of."""

    def __init__(self, inventory: Inventory, graph: Graph, title: str) -> None:
        self.inventory, self.graph = inventory, graph
        roles = [role for role, topic in _TOPICS.items() if topic.search(title)]
        files = inventory.with_role(Role.SOURCE, *roles) or inventory.files.values()
        self.resources = {
            path: kind for path, file in inventory.files.items() if (kind := resource_kind(file))
        }
        self.texts = {
            path: inventory.text(path) for path in (*(file.path for file in files), *self.resources)
        }
        self._own_names = project_names(inventory)
        self._by_name = defaultdict(list)
        for path in inventory.files:
            self._by_name[_COMPILED.sub("", path.rpartition("/")[2]).lower()].append(path)

    def weight(self, path: str) -> float:
        """Return how much a file's evidence counts. Tests and documents are mentioned more than mended."""
        if self.inventory.files[path].role is Role.SOURCE:
            return 1
        if path in self.resources:
            return LocalizationWeights.RESOURCE
        return LocalizationWeights.ON_TOPIC_FILE if path in self.texts else LocalizationWeights.OFF_TOPIC_FILE

    def lines(self, path: str) -> list[str]:
        """Return the lines of any file of the repository."""
        return (self.texts.get(path) or self.inventory.text(path)).split("\n")

    def definitions(self, path: str) -> Sequence[Symbol]:
        """Return a file's definitions, without the tests that a file of the product has inside it."""
        is_product = self.inventory.files[path].role is Role.SOURCE
        return without_tests(self.graph, path) if is_product else self.graph.defined_in(path)

    def files_at(self, typed: str, function: str = "") -> list[str]:
        """Return the files that a path may mean, whether it is relative, installed, compiled or a link."""
        relative, installed = _INSTALLED.subn("", typed.replace("/Lib/", "/lib/"), count=1)
        parts = _parts(relative)
        is_ours = not self._own_names.isdisjoint(re.findall(r"\w+", "/".join(parts[:-1])))
        if not parts or ("node_modules" in parts and not is_ours):
            return []
        fits = {}
        for path in self._by_name.get(parts[-1], ()):
            if "." not in parts[-1] and bool(_COMPILED.search(path)) != bool(_COMPILED.search(typed)):
                continue  # One is a script without its suffix, and the other a file that has none.
            shared = _shared_end(parts, _parts(path))
            is_whole = shared == path.count("/") + 1
            has_function = any(symbol.name == function for symbol in self.graph.defined_in(path))
            # Every project has a `utils.py`, so a name alone does not make another's file ours.
            is_likely = shared > 1 or is_ours or (is_whole and has_function)
            if shared == len(parts) or (is_likely and not installed):
                fits[path] = (shared, path == relative, has_function, is_whole)
        best = max(fits.values(), default=None)
        return [path for path, fit in fits.items() if fit == best]


def _parts(path: str) -> list[str]:
    """Split a path in lower case, without `.`, `..` and the suffixes that compiling changes."""
    return [part for part in _COMPILED.sub("", path).lower().split("/") if part.strip(".")]


def _shared_end(ones: list[str], others: list[str]) -> int:
    """Return how many parts two paths have in common at their ends."""
    shared = 0
    for one, other in zip(reversed(ones), reversed(others), strict=False):
        if one != other:
            break
        shared += 1
    return shared
