"""Reads the properties that a Spring Boot or Quarkus application has when no profile is active."""

import re
from collections.abc import Iterator

from mkdocs_repoplan.repo.model import Inventory, Role
from mkdocs_repoplan.system.yaml_values import YamlValue, yaml_documents

_FILE = re.compile(r"(?:^|/)(?:application|bootstrap)\.(?:properties|ya?ml)$")
_PROPERTY = re.compile(r"^[ \t]*([^#!\s=:][^\s=:]*)[ \t]*[=: \t][ \t]*(.*?)[ \t]*$", re.MULTILINE)
_NEXT_DOCUMENT = re.compile(r"^[#!]---$", re.MULTILINE)
_PROFILE_KEYS = ("spring.config.activate.onprofile", "spring.profiles")
_MAX_KEY_PARTS = 12


def property_key(name: str) -> str:
    """Return the one spelling of `context-path`, `context_path` and `contextPath`."""
    return name.strip().lower().replace("-", "").replace("_", "")


def default_properties(inventory: Inventory) -> dict[str, dict[str, str]]:
    """Return the properties of each file by `property_key`. A file replaces the values of earlier ones."""
    paths = [path for path in inventory.files if _FILE.search(path) and "src/test/" not in path]
    found: dict[str, dict[str, str]] = {}
    for path in sorted(paths, key=lambda each: ("/config/" in each, each.endswith(".properties"), each)):
        if inventory.files[path].role not in (Role.TEST, Role.EXAMPLE):
            found[path] = {}
            for document in _documents(inventory.text(path), path):
                if not any(key in document for key in _PROFILE_KEYS):
                    found[path].update(document)
    return found


def _documents(text: str, path: str) -> list[dict[str, str]]:
    if path.endswith(".properties"):
        parts = _NEXT_DOCUMENT.split(text)
        return [{property_key(key): value for key, value in _PROPERTY.findall(part)} for part in parts]
    try:
        # Maven fills in `@name@` before the file is read, and YAML does not allow it.
        return [dict(_flattened(each, ())) for each in yaml_documents(re.sub(r"@[\w.-]+@", "x", text), path)]
    except ValueError:
        return []


def _flattened(value: YamlValue, keys: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    if not value.fields:
        yield property_key(".".join(keys)), value.text
    for key, inner in value.fields.items() if len(keys) < _MAX_KEY_PARTS else ():
        yield from _flattened(inner, (*keys, key))
