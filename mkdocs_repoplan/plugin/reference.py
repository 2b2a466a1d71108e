"""Links the symbols that pages cite to their entries in a mkdocstrings reference."""

import re
from collections.abc import Callable, Iterator, Mapping
from html import unescape

from mkdocs.config.defaults import MkDocsConfig

from mkdocs_repoplan.repo.model import Inventory, Role

# A citation in running text that shows a name, not a place. Those in a diagram are passed over.
_NAMED_CITATION = re.compile(
    r"<svg\b.*?</svg>|"
    r'<a class="repoplan-cite"[^>]* data-path="([^"]*)"[^>]* data-symbol="([^"]*)" title=.*?</a>',
    re.DOTALL,
)


class ApiReference:
    """The entries of the site's own reference. It is complete once all pages are converted."""

    def __init__(self, config: MkDocsConfig, inventory: Inventory) -> None:
        plugin = config.plugins.get("mkdocstrings")
        # What is documented under a re-exported name is listed under its defining module too.
        entries = plugin.handlers.inventory if plugin and plugin.config.get("enabled") else {}
        self.urls: Mapping[str, str] = {name: entry.uri for name, entry in entries.items()}
        """The URL of each entry, by its dotted name."""
        self._modules: dict[str, list[str]] = {}
        """The dotted names by which a file can be imported, by its path."""
        if self.urls:
            for module, path in _modules(inventory).items():
                self._modules.setdefault(path, []).append(module)

    def add_links(self, content: str, show: Callable[[str, str], str]) -> str:
        """Put `show(symbol, url)` after each citation that names a symbol which has an entry."""

        def replace(found: re.Match[str]) -> str:
            path, symbol = unescape(found[1] or ""), unescape(found[2] or "")
            for module in self._modules.get(path, ()):
                if (url := self.urls.get(f"{module}.{symbol}")) is not None:
                    return found[0] + show(symbol, url)
            return found[0]

        return _NAMED_CITATION.sub(replace, content)


def _modules(inventory: Inventory) -> dict[str, str]:
    """Return the file that each dotted name imports. If several could, source files and shallow ones win."""
    files = sorted(
        inventory.files.values(), key=lambda file: (file.role != Role.SOURCE, file.path.count("/"))
    )
    modules = {}
    for file in reversed(files):
        if file.path.endswith(".py"):
            for name in _dotted_names(file.path, inventory):
                modules[name] = file.path
    return modules


def _dotted_names(path: str, inventory: Inventory) -> Iterator[str]:
    """Yield the names that may import a file: `src.shop.cart` and `shop.cart` for src/shop/cart.py."""
    parts = path.removesuffix(".py").removesuffix("/__init__").split("/")
    # Any folder that is not itself a package may be on the search path.
    for start in range(len(parts)):
        if not start or "/".join([*parts[:start], "__init__.py"]) not in inventory.files:
            yield ".".join(parts[start:])
