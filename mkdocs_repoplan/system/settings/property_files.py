"""Reads the files that ship with a program and give its settings their values, such as `application.yml`."""

import re
from collections.abc import Iterator

from mkdocs_repoplan.repo.model import Inventory, Role, source_lines
from mkdocs_repoplan.system.code import patterns
from mkdocs_repoplan.system.model import Gap, Place
from mkdocs_repoplan.system.settings.placeholders import spring_placeholders
from mkdocs_repoplan.system.settings.readings import Authority, Reading
from mkdocs_repoplan.system.settings.rules import SettingRules
from mkdocs_repoplan.system.yaml_values import YamlValue, yaml_documents

_PROPERTY = re.compile(r"\s*([\w.\[\]-]+)(?:\s*[=:]|\s)\s*(.*)")
_PROFILE_OF_FILE = re.compile(r"[A-Za-z]+[-.](.+)\.\w+")
_PROFILE_KEYS = ("spring.config.activate.onprofile", "spring.profiles")
"""These limit one document of a file to a profile."""
_BUILD_TOKEN = re.compile(r"@[\w.-]+@")
"""The build replaces it, so what ships is not known."""
_JSON_COMMENT = re.compile(r'("(?:[^"\\\n]|\\.)*+")|//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)')
_NOT_SHIPPED = re.compile(r"(?i)(?:^|[/.])\w*(?:tests?|benchmarks?)(?:/|$)")
_MAX_DEPTH = 12
"""The keys that are followed, one inside the other."""

_Property = tuple[str, str, Place]
"""A key, its value and its lines."""


def property_readings(inventory: Inventory, rules: SettingRules, gaps: list[Gap]) -> Iterator[Reading]:
    """Yield each key of the files that the rules name, and each placeholder in their values."""
    for file in inventory.with_role(Role.SOURCE, Role.OTHER, Role.MANIFEST) if rules.files else ():
        folder, _, name = file.path.rpartition("/")
        if not patterns.matches([name], rules.files) or _NOT_SHIPPED.search(folder):
            continue
        try:
            documents = property_documents(inventory, file.path, rules.separator)
        except ValueError:
            gaps.append(Gap("This file of settings is malformed.", Place(file.path, 1, 1), "setting"))
            continue
        of_file = _PROFILE_OF_FILE.fullmatch(name)
        for properties in documents:
            # A document for one profile, in the file of another, needs both.
            profiles = dict.fromkeys(filter(None, (of_file and of_file[1], profile_of(properties))))
            yield from _readings(properties, " and ".join(profiles))


def profile_of(properties: list[_Property]) -> str | None:
    """Return the profile to which a document limits itself."""
    return next((value for key, value, _ in properties if property_key(key) in _PROFILE_KEYS), None)


def property_key(name: str) -> str:
    """Return the one spelling of `context-path`, `context_path` and `contextPath`."""
    return name.strip().lower().replace("-", "").replace("_", "")


def _readings(properties: list[_Property], profile: str) -> Iterator[Reading]:
    condition = f"profile is {profile}" if profile else None
    for key, value, place in properties:
        if property_key(key) in _PROFILE_KEYS:
            continue
        for name, default in spring_placeholders(value):
            yield Reading(name, place, Authority.CODE, default, default is None, condition)
        authority = Authority.MENTION if profile else Authority.PROPERTY_FILE
        shipped = "" if _BUILD_TOKEN.search(value) else value
        yield Reading(key, place, authority, shipped, condition=condition, profile=profile)


def property_documents(inventory: Inventory, path: str, separator: str) -> list[list[_Property]]:
    """Return the properties of each document in a file. Raises `ValueError` if it is malformed."""
    lines = source_lines(inventory, path)
    if any("\\${" in line for line in lines):
        # Gradle expands this file. It fills in each placeholder that is not escaped.
        lines = [re.sub(r"(?<!\\)\$\{([\w.-]+)\}", r"@\1@", line).replace("\\${", "${") for line in lines]
    if path.endswith(".properties"):
        return _properties_documents(path, lines)
    text = "\n".join(lines)
    if path.endswith(".json"):
        # Without comments and tabs, JSON is YAML, whose parser keeps the lines.
        text = _JSON_COMMENT.sub(lambda found: found[1] or "\n" * found[0].count("\n"), text).expandtabs()
    else:
        text = re.sub(r"(?m)(?<=[:-] )@[\w.-]+@[^\s']*", r"'\g<0>'", text)
    return [list(_flattened(each, [], separator)) for each in yaml_documents(text, path)]


def _flattened(value: YamlValue, keys: list[str], separator: str) -> Iterator[_Property]:
    """Yield the plain values, and the lists of plain values, under their whole keys."""
    if value.fields and len(keys) < _MAX_DEPTH:
        for key, inner in value.fields.items():
            yield from _flattened(inner, [*keys, key], separator)
    elif (value or len(keys) > 1) and keys and not any(item.fields for item in value.items):
        yield separator.join(keys), ",".join(item.text for item in value.items), value.place


def _properties_documents(path: str, lines: list[str]) -> list[list[_Property]]:
    """Read a `.properties` file. `#---` parts its documents, and a backslash continues a line."""
    documents: list[list[_Property]] = [[]]
    numbered = enumerate(lines, 1)
    for start, line in numbered:
        if line.rstrip() in ("#---", "!---"):
            documents.append([])
        elif found := _PROPERTY.fullmatch(line):
            value, end = found[2].rstrip(), start
            while value.endswith("\\"):
                end, following = next(numbered, (end, ""))
                value = value[:-1] + following.strip()
            documents[-1].append((found[1], re.sub(r"\\([:=])", r"\1", value), Place(path, start, end)))
    return documents
