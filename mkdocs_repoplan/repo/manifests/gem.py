"""Reads the literals of a .gemspec and of a Gemfile."""

import posixpath
import re
from pathlib import PurePosixPath

from mkdocs_repoplan.repo.manifests.data_nodes import prefix_of
from mkdocs_repoplan.repo.model import Inventory, Manifest, ManifestEntry

_STATEMENT = re.compile(r"\s*\w+\.(\w+)[\s=(<]*(.*)")
_LITERAL = re.compile(r"""(?:"([^"#]*)"|'([^']*)'|%[qw][{(\[]([^})\]]*).)(?:\.freeze)?[\s,]*""")
_DEVELOPMENT_GROUP = re.compile(r"\bgroups?\b.*:(development|test)\b")


def read(inventory: Inventory, path: str) -> Manifest:
    """Read a gem. Only statements of one line are understood, such as `spec.name = "shop"`."""
    stated: dict[str, ManifestEntry] = {}
    dependencies = []
    for number, line in enumerate(inventory.text(path).split("\n"), 1):
        if statement := _STATEMENT.match(line):
            name = statement[1]
            values = _literals(statement[2].removeprefix("["))
            stated.setdefault(name, ManifestEntry(name, ", ".join(values), number))
            if name in ("add_dependency", "add_runtime_dependency") and values:
                dependencies.append(ManifestEntry(values[0], ", ".join(values[1:]), number))

    def value(name: str) -> str:
        return stated[name].value if name in stated else ""

    ruby = stated.get("required_ruby_version")
    executables = stated.get("executables")
    return Manifest(
        path,
        "gem",
        name=value("name") or PurePosixPath(path).stem,
        description=value("summary") or value("description"),
        runtime=ManifestEntry("Ruby", ruby.value, ruby.line) if ruby and ruby.value else None,
        dependencies=tuple(dependencies),
        programs=_programs(inventory, prefix_of(path), executables, value("bindir")) if executables else (),
    )


def read_gemfile(inventory: Inventory, path: str) -> Manifest:
    """Read an application's gems, without the groups for development. Beside a .gemspec, all are for that."""
    text = inventory.text(path)
    if re.search(r"^gemspec\b", text, re.M) or any(
        name.endswith(".gemspec") and prefix_of(name) == prefix_of(path) for name in inventory.files
    ):
        return Manifest(path, "gem")
    runtime, dependencies = None, []
    is_for_development = False
    for number, line in enumerate(text.split("\n"), 1):
        name, _, arguments = line.strip().partition(" ")
        values = _literals(arguments)
        if line.startswith(("group", "end")):
            is_for_development = bool(_DEVELOPMENT_GROUP.search(line)) and "production" not in line
        elif name == "ruby" and values:
            runtime = ManifestEntry("Ruby", ", ".join(values), number)
        elif name == "gem" and values and not (is_for_development or _DEVELOPMENT_GROUP.search(line)):
            dependencies.append(ManifestEntry(values[0], ", ".join(values[1:]), number))
    return Manifest(path, "gem", runtime=runtime, dependencies=tuple(dependencies), private=True)


def _programs(
    inventory: Inventory, folder: str, executables: ManifestEntry, bindir: str
) -> tuple[ManifestEntry, ...]:
    """Return a gem's executables. Where the gemspec computes them, they are the files in its `bindir`."""
    names = executables.value.replace(",", " ").split()
    if bindir and not names:
        names = [
            posixpath.basename(file) for file in inventory.files if prefix_of(file) == f"{folder}{bindir}/"
        ]
    return tuple(ManifestEntry(name, f"{bindir or 'bin'}/{name}", executables.line) for name in names)


def _literals(code: str) -> list[str]:
    """Return the strings with which a list of arguments opens."""
    values, position = [], 0
    while literal := _LITERAL.match(code, position):
        values.append(literal[1] or literal[2] or literal[3] or "")
        position = literal.end()
    return values
