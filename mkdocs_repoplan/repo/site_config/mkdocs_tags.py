"""The values of a mkdocs.yml that have a tag, which MkDocs would evaluate."""

import os
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from yaml import Node


@dataclass(frozen=True)
class Tagged:
    """Stands for a value such as `!ENV NAME`."""

    tag: str
    node: "Node" = field(compare=False)

    def variables(self) -> list[str]:
        """Return the names in an `!ENV` tag. The last of several items is the default."""
        if self.tag != "!ENV":
            return []
        items = self.node.value if _kind(self.node) == "sequence" else [self.node]
        return [item.value for item in items[:-1] or items if _kind(item) == "scalar"]

    def is_known(self) -> bool:
        """True for an `!ENV` tag whose variable has a value, or is unset and has a default."""
        for name in self.variables():
            if name in os.environ:
                # CI services give an empty value to a variable that they lack.
                return bool(os.environ[name].strip())
        has_default = _kind(self.node) == "sequence" and len(self.node.value) > 1
        return bool(self.variables()) and has_default

    def value(self) -> object:
        """Return what MkDocs makes of an `!ENV` tag, and None for any other."""
        if not self.is_known():
            return None
        from mkdocs_repoplan.repo.site_config.mkdocs_yaml import evaluate_variable

        return evaluate_variable(self)


def _kind(node: "Node") -> str:
    """Return PyYAML's word for a node's class, which spares importing that."""
    return getattr(node, "id", "")
