"""Finds what a project is built on: its languages, and its frameworks and stores.

A framework's role comes from what it declares in the system model. That of a well-known package, such as a
database driver, comes from `stack.yml`. Any other library is left to dependency_uses.py.
"""

import functools
import re
from collections import Counter
from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path

import msgspec

from mkdocs_repoplan.analysis.inputs import AnalysisInputs
from mkdocs_repoplan.repo.filetypes import PROGRAM_LANGUAGES
from mkdocs_repoplan.repo.model import Inventory, Manifest, ManifestEntry, Role
from mkdocs_repoplan.repo.tasks.yaml_nodes import load_yaml
from mkdocs_repoplan.system.code import patterns
from mkdocs_repoplan.system.model import Cited, Place, System

_MIN_LANGUAGE_SHARE = 0.05
_LANGUAGE_NAMES = {
    "typescript": "TypeScript",
    "tsx": "TypeScript",
    "javascript": "JavaScript",
    "coffeescript": "CoffeeScript",
    "cpp": "C++",
    "csharp": "C#",
    "fsharp": "F#",
    "php": "PHP",
    "cuda": "CUDA",
    "ocaml": "OCaml",
    "powershell": "PowerShell",
    "objective-c": "Objective-C",
}
_PLATFORMS = frozenset({"Python", "Go", "Java", "Ruby", "Rust", "PHP", "Node.js", ".NET", "SQL", "flag"})
"""The rule files that describe a language's own library, and no framework."""
_SETTINGS_PATH = re.compile(r"settings|config|database|\bdb")
_SELECTS_DATABASE = re.compile(
    r"""^[^#\n]*["'](?:(?P<url>sqlite):///|django\.db\.backends\.(?P<engine>sqlite|postgresql|mysql))""", re.M
)
_DATABASE_NAMES = {"sqlite": "SQLite", "postgresql": "PostgreSQL", "mysql": "MySQL"}


class StackRole(StrEnum):
    """What a project uses something for. The first five are what the system model declares."""

    ROUTE = "route"
    ENTITY = "entity"
    JOB = "job"
    EVENT = "event"
    COMMAND = "command"
    INTERFACE = "interface"
    TEMPLATE = "template"
    DATABASE = "database"
    SERVICE = "service"
    SERVER = "server"


def main_languages(inventory: Inventory) -> list[Cited]:
    """Return the languages with a fair share of the source, the largest first, each with its longest file."""
    lines: Counter[str] = Counter()
    longest: dict[str, Place] = {}
    for file in inventory.with_role(Role.SOURCE):
        if file.language in PROGRAM_LANGUAGES and file.lines:
            name = _LANGUAGE_NAMES.get(file.language, file.language.capitalize())
            lines[name] += file.lines
            if name not in longest or file.lines > longest[name].end:
                longest[name] = Place(file.path, 1, file.lines)
    least = _MIN_LANGUAGE_SHARE * lines.total()
    return [Cited(name, longest[name]) for name, count in lines.most_common() if count >= least]


def find_roles(inputs: AnalysisInputs) -> dict[StackRole, list[Cited]]:
    """Return the frameworks and well-known packages for each role that has any."""
    found: dict[StackRole, dict[str, Cited]] = {role: {} for role in StackRole}
    uses = Counter[tuple[StackRole, str]]()
    for role, used in (
        *_frameworks(inputs.system),
        *_known_packages(inputs.inventory),
        *_selected_databases(inputs.inventory),
    ):
        found[role].setdefault(used.name, used)
        uses[role, used.name] += 1
    return {
        role: sorted(by_name.values(), key=lambda each: -uses[role, each.name])
        for role, by_name in found.items()
        if by_name
    }


def _selected_databases(inventory: Inventory) -> Iterator[tuple[StackRole, Cited]]:
    """Yield the databases that Python's settings can select.

    No manifest has SQLite's driver, which comes with Python, and another may be installed only on request.
    """
    for file in inventory.with_role(Role.SOURCE):
        if file.language == "python" and _SETTINGS_PATH.search(file.path) and "test" not in file.path:
            text = inventory.text(file.path)
            for found in _SELECTS_DATABASE.finditer(text):
                line = text.count("\n", 0, found.start()) + 1
                name = _DATABASE_NAMES[found["url"] or found["engine"]]
                yield StackRole.DATABASE, Cited(name, Place(file.path, line, line))


def _frameworks(system: System) -> Iterator[tuple[StackRole, Cited]]:
    declared = [(StackRole(entry.kind), entry.framework, entry.place) for entry in system.entry_points]
    declared += [(StackRole.ENTITY, entity.framework, entity.place) for entity in system.entities]
    for role, framework, place in declared:
        if framework and framework not in _PLATFORMS:
            yield role, Cited(framework, place)


def _known_packages(inventory: Inventory) -> Iterator[tuple[StackRole, Cited]]:
    for manifest in inventory.manifests:
        for entry in _requirements(manifest):
            for role, known in _catalogue().items():
                for name, wanted in known.items():
                    if patterns.matches([_package(entry).lower()], wanted):
                        yield role, Cited(name, Place(manifest.path, entry.line, entry.line))


def _requirements(manifest: Manifest) -> Iterator[ManifestEntry]:
    """Yield the dependencies, and the packages that Python's extras bring in."""
    yield from manifest.dependencies
    for extra in manifest.extras if manifest.ecosystem == "python" else ():
        for name in re.findall(r"(?:^|, )([A-Za-z][\w.-]*)", extra.value):
            yield ManifestEntry(name, "", extra.line)


@functools.cache
def _catalogue() -> dict[StackRole, dict[str, patterns.Names]]:
    text = Path(__file__).with_suffix(".yml").read_text(encoding="utf-8")
    return msgspec.convert(load_yaml(text), dict[StackRole, dict[str, patterns.Names]])


def _package(entry: ManifestEntry) -> str:
    """Return a dependency's name without its extras."""
    return entry.name.partition("[")[0]
