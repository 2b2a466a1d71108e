"""Variables such as `${PORT:-8000}` in deployment files."""

import re
from collections.abc import Mapping

from msgspec import Struct

from mkdocs_repoplan.repo.model import Inventory, source_lines
from mkdocs_repoplan.system.model import Place
from mkdocs_repoplan.system.processes.files import DeploymentKind, deployment_files

_VARIABLE = re.compile(
    r"\$\$|\$(?P<bare>[A-Za-z_]\w*)"
    r"|\$\{(?P<name>[A-Za-z_]\w*)(?::?(?P<operator>[-=?+])(?P<operand>(?:[^{}\n]|\{[^{}\n]*\})*+))?\}"
)
_COMMENT = re.compile(r"(?:^|\s)#.*")
_MAX_EXPANDED = 2000
"""Variables that repeat each other would double in length at every step."""


class Placeholder(Struct, frozen=True):
    """A variable that a deployment file takes from the operator's environment."""

    name: str
    place: Place
    default: str | None = None
    required: bool = False
    """True for `${NAME:?message}`."""


def find_placeholders(inventory: Inventory) -> list[Placeholder]:
    """Return every use of a variable in Compose files and Procfiles, outside of comments."""
    files = deployment_files(inventory)
    found = []
    for path in files[DeploymentKind.COMPOSE] + files[DeploymentKind.PROCFILE]:
        for number, line in enumerate(source_lines(inventory, path), 1):
            found += _placeholders_in(_COMMENT.sub("", line), Place(path, number, number))
    return found


def _placeholders_in(text: str, place: Place) -> list[Placeholder]:
    found = []
    for variable in _VARIABLE.finditer(text):
        if name := variable["bare"] or variable["name"]:
            default = variable["operand"] if variable["operator"] in ("-", "=") else None
            found.append(Placeholder(name, place, default, required=variable["operator"] == "?"))
            found += _placeholders_in(default or "", place)
    return found


def expand(text: str, values: Mapping[str, str] | None = None) -> str:
    """Replace each variable with its value or else its default. One with neither stays."""

    def replace(variable: re.Match[str]) -> str:
        name = variable["bare"] or variable["name"]
        if not name:
            return "$"
        if variable["operator"] == "+":
            return ""
        if values and name in values and len(values[name]) < _MAX_EXPANDED:
            return values[name]
        if variable["operator"] in ("-", "="):
            return expand(variable["operand"], values)
        return f"${{{name}}}" if variable["operator"] else variable[0]

    return _VARIABLE.sub(replace, text)
