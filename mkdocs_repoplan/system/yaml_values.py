"""YAML values that know their lines, with merge keys such as `<<: *defaults` applied."""

from dataclasses import dataclass
from functools import cached_property

import yaml

from mkdocs_repoplan.repo.tasks import yaml_nodes
from mkdocs_repoplan.system.model import Place


@dataclass(frozen=True)
class YamlValue:
    """A value in a file. Looking up a missing key gives an empty value, so look-ups chain."""

    path: str
    node: yaml.Node | None = None
    key: yaml.Node | None = None

    def __bool__(self) -> bool:
        return self.node is not None and self.node.tag != "tag:yaml.org,2002:null"

    def __getitem__(self, name: str) -> "YamlValue":
        return self.fields.get(name, YamlValue(self.path))

    @cached_property
    def fields(self) -> dict[str, "YamlValue"]:
        """A mapping's values by key, and nothing for any other value."""
        return {key.value: YamlValue(self.path, node, key) for key, node in _pairs(self.node)}

    @property
    def items(self) -> list["YamlValue"]:
        """A list's items. A lone value counts as a list of one."""
        return [YamlValue(self.path, node) for node in yaml_nodes.items(self.node)] if self else []

    @property
    def text(self) -> str:
        """A plain value, and an empty string for any other."""
        return yaml_nodes.scalar(self.node).strip() if self else ""

    @property
    def is_list(self) -> bool:
        """True for a sequence."""
        return isinstance(self.node, yaml.SequenceNode)

    @property
    def place(self) -> Place:
        """The lines from the key to the last one that holds a part of the value."""
        last = self.key or self.node
        if last is None:
            return Place(self.path, 1, 1)
        start = last.start_mark.line + 1
        following = self.node
        # An alias leads back to an earlier line. A collection itself ends only where the next key starts.
        while following and following.start_mark.index >= last.start_mark.index:
            last = following
            child = last.value[-1] if isinstance(last, yaml.CollectionNode) and last.value else None
            if isinstance(child, tuple):
                last, child = child
            following = None if child is last else child
        return Place(self.path, start, max(start, last.end_mark.line + bool(last.end_mark.column)))


def yaml_documents(text: str, path: str) -> list[YamlValue]:
    """Return a file's documents. Raises `ValueError` if it is malformed or past the limits."""
    try:
        return [YamlValue(path, node) for node in yaml_nodes.parse_yaml_documents(text)]
    except yaml.YAMLError as error:
        raise ValueError(str(error)) from None


def _pairs(node: yaml.Node | None) -> list[tuple[yaml.Node, yaml.Node]]:
    """Return a mapping's keys and values. Those that it merges come first, so that its own replace them."""
    if not isinstance(node, yaml.MappingNode):
        return []
    merged: list[tuple[yaml.Node, yaml.Node]] = []
    own = []
    for key, value in node.value:
        if key.value == "<<":
            for other in reversed(yaml_nodes.items(value)):
                # A mapping that is still open, such as this one, would be merged without end.
                if (
                    other.end_mark.index < node.end_mark.index
                    or other.start_mark.index > node.start_mark.index
                ):
                    merged += _pairs(other)
        elif isinstance(key, yaml.ScalarNode):
            own.append((key, value))
    return merged + own
