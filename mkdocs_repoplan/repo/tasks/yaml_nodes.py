"""YAML as nodes, which keep their lines."""

from typing import Any

import yaml

from mkdocs_repoplan.repo.yaml_limits import check_limits

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_OTHER_BREAKS = str.maketrans("\x85\u2028\u2029", "   ")
"""PyYAML would end a line at each of these, where git and editors do not."""


def parse_yaml(text: str) -> yaml.Node | None:
    """Return a file's first document."""
    return next(iter(parse_yaml_documents(text)), None)


def parse_yaml_documents(text: str) -> list[yaml.Node]:
    """Return all documents of a file. Tags stay unresolved, so nothing is constructed."""
    text = text.translate(_OTHER_BREAKS)
    check_limits(yaml.parse(text, _LOADER))
    return list(yaml.compose_all(text, _LOADER))


def load_yaml(text: str) -> Any:
    """Return a document as plain data. No limit is checked, so parse a stranger's text to nodes first."""
    try:
        return yaml.load(text.translate(_OTHER_BREAKS), _LOADER)
    except (LookupError, AttributeError):
        raise yaml.YAMLError("a value does not fit the tag before it, such as `!!int`") from None


def fields(node: yaml.Node | None) -> dict[str, yaml.Node]:
    """Return a mapping's values by key, and nothing for any other node."""
    pairs = node.value if isinstance(node, yaml.MappingNode) else ()
    return {key.value: value for key, value in pairs if isinstance(key, yaml.ScalarNode)}


def items(node: yaml.Node | None) -> list[yaml.Node]:
    """Return a list's items. A lone value counts as a list of one."""
    if isinstance(node, yaml.SequenceNode):
        return list(node.value)
    return [node] if node else []


def scalar(node: yaml.Node | None) -> str:
    """Return a plain value, and an empty string for any other node."""
    return str(node.value) if isinstance(node, yaml.ScalarNode) else ""
