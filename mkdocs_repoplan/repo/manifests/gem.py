"""Reads the literals of a .gemspec."""

import posixpath
import re
from pathlib import PurePosixPath

from mkdocs_repoplan.repo.manifests.data_nodes import prefix_of
from mkdocs_repoplan.repo.model import Inventory, Manifest, ManifestEntry

_STATEMENT = re.compile(r"\s*\w+\.(\w+)[\s=(<]*(.*)")
_LITERAL = re.compile(r"""(?:"([^"#]*)"|'([^']*)'|%[qw][{(\[]([^})\]]*).)(?:\.freeze)?[\s,]*""")


def read(inventory: Inventory, path: str) -> Manifest:
    """Read a gem. Where its executables are computed, they are the files in its `bindir`."""
    stated: dict[str, ManifestEntry] = {}
    dependencies = []
    for number, line in enumerate(inventory.text(path).split("\n"), 1):
        if statement := _STATEMENT.match(line):
            name, values = statement[1], _literals(statement[2].removeprefix("["))
            stated.setdefault(name, ManifestEntry(name, ", ".join(values), number))
            if name in ("add_dependency", "add_runtime_dependency") and values:
                dependencies.append(ManifestEntry(values[0], ", ".join(values[1:]), number))

    def value(name: str) -> str:
        return stated[name].value if name in stated else ""

    bindir, ruby = value("bindir") or "bin", stated.get("required_ruby_version")
    programs = value("executables").replace(",", " ").split()
    if value("bindir") and not programs:
        folder = f"{prefix_of(path)}{bindir}/"
        programs = [posixpath.basename(file) for file in inventory.files if prefix_of(file) == folder]
    return Manifest(
        path,
        "gem",
        name=value("name") or PurePosixPath(path).stem,
        description=value("summary") or value("description"),
        runtime=ManifestEntry("Ruby", ruby.value, ruby.line) if ruby and ruby.value else None,
        dependencies=tuple(dependencies),
        programs=tuple(
            ManifestEntry(name, f"{bindir}/{name}", stated["executables"].line) for name in programs
        )
        if "executables" in stated
        else (),
    )


def _literals(code: str) -> list[str]:
    """Return the strings with which a list of arguments opens."""
    values, position = [], 0
    while literal := _LITERAL.match(code, position):
        values.append(literal[1] or literal[2] or literal[3] or "")
        position = literal.end()
    return values
