"""The namespaces that a C# file sees without a `using` of its own."""

import fnmatch
import posixpath
import re
from collections import defaultdict
from collections.abc import Sequence

from mkdocs_repoplan.languages.language import Modules, Space
from mkdocs_repoplan.repo.model import Inventory

USING_FILES = ("*.csproj", "Directory.Build.props", "*[Uu]sings.cs", "*Imports.cs", "Global*.cs")
"""A `global using` may stand in any file, but only these are read before the others."""
_USING = re.compile(r'^[ \t]*global\s+using\s+([\w.]+)\s*;|<Using\s+Include="([\w.]+)"\s*/>', re.MULTILINE)
ATTRIBUTE_SUFFIX = "Attribute"
_IMPLICIT_USINGS = """System System.Collections.Generic System.IO System.Linq System.Net.Http
    System.Net.Http.Json System.Threading System.Threading.Tasks Microsoft.AspNetCore.Builder
    Microsoft.AspNetCore.Hosting Microsoft.AspNetCore.Http Microsoft.AspNetCore.Routing
    Microsoft.Extensions.Configuration Microsoft.Extensions.DependencyInjection Microsoft.Extensions.Hosting
    Microsoft.Extensions.Logging"""
"""Those of the SDKs for the web and for workers. They only give names to what the repository lacks."""


class CSharpModules(Modules):
    """Adds the enclosing namespaces, and the global usings of the file's project."""

    def __init__(self, inventory: Inventory) -> None:
        super().__init__(inventory)
        projects = {posixpath.dirname(path) for path in inventory.files if path.endswith(".csproj")}
        self._usings: dict[str, list[Space]] = defaultdict(list)
        for path in sorted(path for each in USING_FILES for path in _named(inventory, each)):
            folder = posixpath.dirname(path)
            while path.endswith(".cs") and folder and folder not in projects:
                folder = posixpath.dirname(folder)
            self._usings[folder] += [Space(a or b) for a, b in _USING.findall(inventory.text(path))]

    def around(self, path: str, package: str) -> Sequence[Space]:
        names = package.split(".") if package else []
        spaces = [Space(".".join(names[:depth])) for depth in range(len(names), -1, -1)]
        while path:
            path = posixpath.dirname(path)
            spaces += self._usings.get(path, ())
        return spaces

    def implicit_imports(self, path: str, package: str) -> Sequence[str]:
        return [
            *(space.name for space in self.around(path, package) if space.name),
            *_IMPLICIT_USINGS.split(),
        ]

    def unresolved(self, name: str, wildcards: Sequence[str]) -> tuple[str, Sequence[str]]:
        """`[Key]` and `[KeyAttribute]` are the same, so an outside attribute is known by the shorter name."""
        return name.removesuffix(ATTRIBUTE_SUFFIX) or name, wildcards


def _named(inventory: Inventory, pattern: str) -> list[str]:
    return [path for path in inventory.files if fnmatch.fnmatchcase(posixpath.basename(path), pattern)]
