"""Finds the versions of its languages that a project asks for, and those that it runs and is tested with."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import yaml

from mkdocs_repoplan.repo.model import Inventory, Role, source_lines
from mkdocs_repoplan.repo.tasks.yaml_nodes import fields, items, parse_yaml, scalar
from mkdocs_repoplan.system.model import Place
from mkdocs_repoplan.system.processes.files import DeploymentKind, deployment_files


@dataclass(frozen=True, slots=True)
class _Runtime:
    name: str
    languages: tuple[str, ...]
    aliases: str
    """A pattern for what images, version managers, CI and prose call it."""


_RUNTIMES = (
    _Runtime("Python", ("python",), "python"),
    _Runtime("Node.js", ("javascript", "typescript", "tsx"), r"node(?:\.?js)?"),
    _Runtime("Ruby", ("ruby",), "ruby"),
    _Runtime("Go", ("go",), "go(?:lang)?"),
    _Runtime("Java", ("java", "kotlin"), "java|(?:open)?jdk|eclipse-temurin|amazoncorretto"),
    _Runtime("PHP", ("php",), "php"),
    _Runtime("Rust", ("rust",), "rust"),
)
_NUMBERED_BY_MAJOR = ("Java", "Node.js")
"""One number names a release of these, where the others take two."""
_VERSION_FILES = {
    ".python-version": "python",
    ".nvmrc": "node",
    ".node-version": "node",
    ".ruby-version": "ruby",
    ".java-version": "java",
}
_NUMBER = re.compile(r"\d{1,4}(?:\.\d{1,4}){0,2}")
_PINNED = re.compile(rf"(?:ruby-|v)?({_NUMBER.pattern})(?![\da-z])")
_VERSION_IN_PROSE = rf"(?:\]\([^()]*\))?[ *`(]+(?:version )?[>=v ]*({_NUMBER.pattern})"
"""What follows the name of a language, which may be a link."""
_ARGUMENT = re.compile(r"""\s*ARG\s+(\w+)=["']?([^\s"']+)""", re.I)
_FROM = re.compile(r"\s*FROM\s+(?:--\S+\s+)*(?:\S*/)?([\w.-]+):(\S+)", re.I)
_VARIABLE = re.compile(r"\$\{?(\w+)\}?")
_CI_REFERENCE = re.compile(r"\$\{\{\s*(matrix|env)\.([\w-]+)\s*\}\}")


@dataclass(frozen=True, slots=True)
class RuntimeVersion:
    """A version of a language, or a range of them, and the line that names it."""

    name: str
    version: str
    place: Place


def required_versions(inventory: Inventory) -> list[RuntimeVersion]:
    """Return what the first manifest of each language asks for, among those near the top."""
    found: dict[str, RuntimeVersion] = {}
    for manifest in inventory.manifests:
        runtime = manifest.runtime
        is_near_top = manifest.path.count("/") <= inventory.manifests[0].path.count("/") + 1
        if runtime and is_near_top:
            place = Place(manifest.path, runtime.line, runtime.line)
            found.setdefault(runtime.name, RuntimeVersion(runtime.name, runtime.value, place))
    return list(found.values())


def used_versions(inventory: Inventory) -> list[RuntimeVersion]:
    """Return the versions that version managers, the main Dockerfile and GitHub's workflows select.

    A language counts only if the product has code in it, as CI also sets up others for its own tools.
    """
    languages = {file.language for file in inventory.with_role(Role.SOURCE)}
    runtimes = [each for each in _RUNTIMES if languages.intersection(each.languages)]
    found = []
    for tool, value, place in (*_pinned(inventory), *_in_dockerfile(inventory), *_in_workflows(inventory)):
        for runtime in runtimes:
            version = _PINNED.match(value) if re.fullmatch(runtime.aliases, tool) else None
            # Python's `3.x` is whichever release is the latest.
            if version and ("." in version[1] or runtime.name in _NUMBERED_BY_MAJOR):
                found.append(RuntimeVersion(runtime.name, version[1], place))
    return found


def mentioned_versions(inventory: Inventory, passage: Place) -> Iterator[RuntimeVersion]:
    """Yield the versions that some lines of a document name, as in "Node.js version 18.18+"."""
    lines = source_lines(inventory, passage.path)[passage.start - 1 : passage.end]
    for runtime in _RUNTIMES:
        mention = re.compile(rf"(?<![\w/-])(?:{runtime.aliases}){_VERSION_IN_PROSE}", re.I)
        for number, line in enumerate(lines, passage.start):
            if found := mention.search(line):
                yield RuntimeVersion(runtime.name, found[1], Place(passage.path, number, number))


def is_older_than_all(mentioned: RuntimeVersion, known: Iterable[RuntimeVersion]) -> bool:
    """True if there are other versions of the language, and each is of a later release."""
    own = _release(mentioned)
    others = [_release(each) for each in known if each.name == mentioned.name]
    return bool(others) and all(own[: len(other)] < other[: len(own)] for other in others)


def _release(runtime: RuntimeVersion) -> tuple[int, ...]:
    """Return the lowest release that a version or range names. A patch does not make another release."""
    numbers = min((tuple(map(int, each.split("."))) for each in _NUMBER.findall(runtime.version)), default=())
    if runtime.name == "Java" and numbers[:1] == (1,):
        numbers = numbers[1:]  # 1.8 is 8.
    return numbers[:1] if runtime.name in _NUMBERED_BY_MAJOR else numbers[:2]


_Selection = tuple[str, str, Place]
"""A tool or image, the version or tag that is selected, and where."""


def _pinned(inventory: Inventory) -> Iterator[_Selection]:
    for path, tool in _VERSION_FILES.items():
        if path in inventory.files:
            for line in source_lines(inventory, path)[:1]:
                yield tool, line.strip(), Place(path, 1, 1)
    path = ".tool-versions"
    for number, line in enumerate(source_lines(inventory, path) if path in inventory.files else (), 1):
        if len(words := line.split()) > 1:
            yield words[0], words[1], Place(path, number, number)


def _in_dockerfile(inventory: Inventory) -> Iterator[_Selection]:
    for path in deployment_files(inventory).get(DeploymentKind.DOCKERFILE, [])[:1]:
        arguments: dict[str, str] = {}
        for number, line in enumerate(source_lines(inventory, path), 1):
            if argument := _ARGUMENT.match(line):
                arguments[argument[1]] = argument[2]
            elif image := _FROM.match(_expanded(line, arguments)):
                yield image[1], image[2], Place(path, number, number)


def _expanded(line: str, arguments: dict[str, str]) -> str:
    return _VARIABLE.sub(lambda variable: arguments.get(variable[1], variable[0]), line)


def _in_workflows(inventory: Inventory) -> Iterator[_Selection]:
    for file in inventory.with_role(Role.CI):
        if file.language != "yaml" or "-version" not in (text := inventory.text(file.path)):
            continue
        try:
            workflow = fields(parse_yaml(text))
        except (yaml.YAMLError, ValueError):
            continue
        for job in map(fields, fields(workflow.get("jobs")).values()):
            for tool, node in _set_up_by(job, workflow):
                line = node.start_mark.line + 1
                yield tool, scalar(node), Place(file.path, line, line)


def _set_up_by(job: dict[str, yaml.Node], workflow: dict[str, yaml.Node]) -> Iterator[tuple[str, yaml.Node]]:
    """Yield the tool and each value of a step's input such as `node-version`, through a matrix or `env`."""
    matrix = fields(fields(job.get("strategy")).get("matrix"))
    scopes = {
        "matrix": [matrix, *map(fields, items(matrix.get("include")))],
        "env": [fields(workflow.get("env")) | fields(job.get("env"))],
    }
    for step in items(job.get("steps")):
        for key, node in fields(fields(step).get("with")).items():
            if not key.endswith("-version"):
                continue
            values = [node]
            if reference := _CI_REFERENCE.fullmatch(scalar(node)):
                values = [each for scope in scopes[reference[1]] for each in items(scope.get(reference[2]))]
            for value in values:
                yield key.removesuffix("-version"), value
