"""Reads pyproject.toml, setup.cfg, setup.py and requirements.txt."""

import ast
import re
import warnings
from collections import defaultdict
from collections.abc import Iterable

from mkdocs_repoplan.repo.manifests.data_nodes import DataNode, listed, parse_toml
from mkdocs_repoplan.repo.model import Inventory, Manifest, ManifestEntry

_Lines = list[tuple[str, int]]
"""Strings, each with its line."""

_REQUIREMENT = re.compile(r"([A-Za-z0-9][\w.-]*(?:\[[^\]]*\])?)\s*($|[(<>=!~;@].*)")
_SCRIPT_GROUPS = ("console_scripts", "gui_scripts")
_PRIVATE = "Private ::"


def read_pyproject(inventory: Inventory, path: str) -> Manifest:
    """Read the standard `[project]` table, filling its gaps from Poetry's."""
    document = parse_toml(inventory.text(path))
    project, tool = document["project"], document["tool"]
    poetry = tool["poetry"]
    required: _Lines = []
    for requirement in project["dependencies"].value or ():
        previous = required[-1][1] if required else 0
        required.append((requirement, project["dependencies"].line_of(requirement, previous)))
    poetry_dependencies = tuple(
        ManifestEntry(name, node.text or node["version"].text, node.line)
        for name, node in poetry["dependencies"].items()
        if name != "python" and not node["optional"].value
    )
    runners = (
        tool["poe"]["tasks"],
        tool["pdm"]["scripts"],
        tool["taskipy"]["tasks"],
        tool["hatch"]["envs"]["default"]["scripts"],
    )
    return Manifest(
        path,
        "python",
        name=(project["name"] or poetry["name"]).text,
        description=(project["description"] or poetry["description"]).text,
        runtime=(project["requires-python"] or poetry["dependencies"]["python"]).entry("Python"),
        dependencies=_requirements(required) or poetry_dependencies,
        extras=(project["optional-dependencies"] or poetry["extras"]).entries(listed),
        programs=(project["scripts"] or poetry["scripts"]).entries(_command)
        + project["gui-scripts"].entries(),
        tasks=tuple(task for runner in runners for task in runner.entries(_command) if task.value),
        private=_PRIVATE in listed(project["classifiers"] or poetry["classifiers"])
        or False in (poetry["package-mode"].value, tool["uv"]["package"].value),
    )


def read_setup_cfg(inventory: Inventory, path: str) -> Manifest:
    """Read setuptools' declarative settings. configparser would lose the lines."""
    sections: dict[str, dict[str, _Lines]] = defaultdict(dict)
    section = ""
    values: _Lines = []
    for number, line in enumerate(inventory.text(path).split("\n"), 1):
        if header := re.match(r"\[(.+)\]", line):
            section = header[1].lower()
        elif option := re.match(r"([\w.-]+)\s*[=:](.*)", line):
            name = option[1] if section.endswith("extras_require") else option[1].lower().replace("-", "_")
            values = sections[section][name] = [(option[2].strip(), number)]
        elif not line.lstrip().startswith(("#", ";")):
            values.append((line.strip(), number))
    options = sections["metadata"] | sections["options"]
    return _from_setuptools(
        path, options, sections["options.extras_require"], sections["options.entry_points"]
    )


def read_setup_py(inventory: Inventory, path: str) -> Manifest:
    """Read those arguments of `setup()` that are literals, or names bound to literals."""
    with warnings.catch_warnings(action="ignore"):
        script = _SetupScript(ast.parse(inventory.text(path)))
    arguments = script.arguments()
    extras = script.table(arguments.get("extras_require"))
    entry_points = script.table(arguments.get("entry_points"))
    return _from_setuptools(path, script.lines(arguments), script.lines(extras), script.lines(entry_points))


class _SetupScript:
    """Reads the literal values of a setup.py from its syntax tree."""

    def __init__(self, tree: ast.Module) -> None:
        self._nodes = list(ast.walk(tree))
        self._assigned: dict[str, ast.expr] = {}
        for node in self._nodes:
            if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name):
                self._assigned.setdefault(node.targets[0].id, node.value)

    def arguments(self) -> dict[str, ast.expr]:
        """Return the keyword arguments of the first call of `setup`, with those that `**` passes."""
        for node in self._nodes:
            if isinstance(node, ast.Call) and ast.unparse(node.func).split(".")[-1] == "setup":
                arguments = self.table(node)
                return arguments | self.table(arguments.get("**"))
        return {}

    def table(self, node: ast.expr | None) -> dict[str, ast.expr]:
        """Return the values of a dictionary, or the keyword arguments of a call, by name."""
        rows = {}
        match self._follow(node):
            case ast.Dict(keys=keys, values=values):
                for key, value in zip(keys, values, strict=True):
                    for name, _ in self._strings(key):
                        rows[name] = value
            case ast.Call(keywords=keywords):
                rows = {keyword.arg or "**": keyword.value for keyword in keywords}
        return rows

    def lines(self, table: dict[str, ast.expr]) -> dict[str, _Lines]:
        """Give a table the form that setup.cfg has. An empty first string holds the line of each value."""
        return {name: [("", value.lineno), *self._strings(value)] for name, value in table.items()}

    def _strings(self, node: ast.expr | None) -> _Lines:
        """Return each line of a string, or of the strings in a list. Of a sum, only one side is read."""
        match self._follow(node):
            case ast.Constant(value=str(text), lineno=first, end_lineno=int(last)):
                return [(line.strip(), min(first + i, last)) for i, line in enumerate(text.split("\n"))]
            case ast.List(elts=items) | ast.Tuple(elts=items):
                strings = []
                for item in items:
                    # Lists that name lists could multiply without end.
                    if isinstance(self._follow(item), ast.Constant):
                        strings += self._strings(item)
                return strings
            case ast.BinOp(left=ast.List() as part, op=ast.Add()) | ast.BinOp(left=part, right=ast.List()):
                return self._strings(part)
        return []

    def _follow(self, node: ast.expr | None) -> ast.expr | None:
        """Return what was assigned to a name, and any other expression as it is."""
        return self._assigned.get(node.id) if isinstance(node, ast.Name) else node


def read_requirements(inventory: Inventory, path: str) -> Manifest:
    """Read pip's list, which is all the manifest that many applications have."""
    lines = ((line, number) for number, line in enumerate(inventory.text(path).split("\n"), 1))
    return Manifest(path, "python", dependencies=_requirements(lines))


def _from_setuptools(
    path: str, options: dict[str, _Lines], extras: dict[str, _Lines], entry_points: dict[str, _Lines]
) -> Manifest:
    """Make a manifest of setuptools' settings, whether they come from setup.cfg or setup.py."""

    def joined(values: _Lines, separator: str = " ") -> str:
        """Join a setting's lines, but for those that only say where setuptools finds the value."""
        return separator.join(text for text, _ in values if text and not text.startswith(("file:", "attr:")))

    python = options.get("python_requires", [])
    programs = []
    for group in _SCRIPT_GROUPS:
        for text, line in entry_points.get(group, []):
            name, _, target = text.partition("=")
            if target:
                programs.append(ManifestEntry(name.strip(), target.strip(), line))
    return Manifest(
        path,
        "python",
        name=joined(options.get("name", [])),
        description=joined(options.get("description") or options.get("summary", [])),
        runtime=ManifestEntry("Python", joined(python), python[0][1]) if joined(python) else None,
        dependencies=_requirements(options.get("install_requires", [])),
        extras=tuple(
            ManifestEntry(name, joined(values, ", "), values[0][1]) for name, values in extras.items()
        ),
        programs=tuple(programs),
        private=_PRIVATE in joined(options.get("classifiers", [])),
    )


def _requirements(lines: Iterable[tuple[str, int]]) -> tuple[ManifestEntry, ...]:
    """Split each line such as `click>=8  # why` into name and version range. Other lines are passed over."""
    entries = []
    for text, line in lines:
        without_comment_or_options = re.split(r"\s(?:#|--|\\$)", text)[0].strip()
        if match := _REQUIREMENT.fullmatch(without_comment_or_options):
            entries.append(ManifestEntry(match[1], match[2], line))
    return tuple(entries)


def _command(node: DataNode) -> str:
    """Return what a task or script runs. A bare list holds several commands, and one under a key, words."""
    command = node["cmd"] or node["shell"] or node["call"] or node["callable"] or node["reference"] or node
    if isinstance(command.value, list) and all(isinstance(word, str) for word in command.value):
        return (" && " if command is node else " ").join(command.value)
    return command.text
