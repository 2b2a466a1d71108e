"""Links the symbols that pages cite to their entries in a mkdocstrings reference."""

import re
from collections.abc import Callable, Iterator, Mapping
from html import unescape

from mkdocs.config.defaults import MkDocsConfig

from mkdocs_repoplan.repo.model import Inventory, Role

# A citation in running text that shows a name, not a place. Those in a diagram are passed over.
_NAMED = re.compile(
    r"<svg\b.*?</svg>|"
    r'<a class="repoplan-cite"[^>]* data-path="([^"]*)"[^>]* data-symbol="([^"]*)" title=.*?</a>',
    re.DOTALL,
)


class Reference:
    """The entries of the site's own reference. It is complete once all pages are converted."""

    def __init__(self, config: MkDocsConfig, inventory: Inventory) -> None:
        plugin = config.plugins.get("mkdocstrings")
        # What is documented under a re-exported name is listed under its defining module too.
        entries = plugin.handlers.inventory if plugin and plugin.config.get("enabled") else {}
        self.urls: Mapping[str, str] = {name: entry.uri for name, entry in entries.items()}
        self._modules: dict[str, list[str]] = {}
        for module, path in _modules(inventory).items() if self.urls else ():
            self._modules.setdefault(path, []).append(module)

    def add_links(self, content: str, show: Callable[[str, str], str]) -> str:
        """Follow each such citation with `show(symbol, url)`, where the symbol has an entry."""

        def replace(found: re.Match[str]) -> str:
            symbol = unescape(found[2] or "")
            names = (f"{module}.{symbol}" for module in self._modules.get(unescape(found[1] or ""), ()))
            return found[0] + next((show(symbol, self.urls[name]) for name in names if name in self.urls), "")

        return _NAMED.sub(replace, content)


def _modules(inventory: Inventory) -> dict[str, str]:
    """Return the file that each dotted name imports. Of namesakes, the project's own and shallowest wins."""
    files = sorted(
        inventory.files.values(), key=lambda file: (file.role != Role.SOURCE, file.path.count("/"))
    )
    return {
        name: file.path
        for file in reversed(files)
        if file.path.endswith(".py")
        for name in _dotted_names(file.path, inventory)
    }


def _dotted_names(path: str, inventory: Inventory) -> Iterator[str]:
    parts = path.removesuffix(".py").removesuffix("/__init__").split("/")
    # Any folder that is not itself a package may be on the search path.
    for start in range(len(parts)):
        if not start or "/".join([*parts[:start], "__init__.py"]) not in inventory.files:
            yield ".".join(parts[start:])
