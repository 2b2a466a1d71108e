"""Reads `django.conf.settings`, whose values are the variables of the project's settings modules."""

import posixpath
from functools import cached_property

from mkdocs_repoplan.system.code.codebase import SourceCode
from mkdocs_repoplan.system.code.declared import Declared
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.routes.defaults import DefaultReader

_SETTINGS = "django.conf.settings."
_SIGNS_OF_SETTINGS = ("ROOT_URLCONF", "INSTALLED_APPS")
_DEFAULT_POSITIONS = {"getenv": 1, "get": 1, "env": 1, "str": 1, "config": 1, "getattr": 2}
"""The functions that read an operator's choice, and where each takes the default."""


class DjangoSettings(DefaultReader):
    """The settings of all the project's environments together."""

    def __init__(self, code: SourceCode) -> None:
        self._code = code

    @cached_property
    def _variables(self) -> dict[str, list[Declared]]:
        """The variables of the settings modules, and of the classes in them, by name."""
        found: dict[str, list[Declared]] = {}
        for file in self._code.files_of("python"):
            names = {qualname: qualname.rpartition(".")[2] for qualname in file.facts.variables}
            is_in_package = posixpath.basename(posixpath.dirname(file.path)) == "settings"
            if not is_in_package and not any(name in _SIGNS_OF_SETTINGS for name in names.values()):
                continue
            for qualname, name in names.items():
                if declared := self._code.declared_in(file, qualname):
                    found.setdefault(name, []).append(declared)
        return found

    def values(self, name: str) -> list[Expression]:
        """Return each value that a settings module gives to a setting."""
        assignments = [
            (each.file, fact) for each in self._variables.get(name, ()) for fact in each.assignments
        ]
        return [Expression(file, fact.value) for file, fact in assignments if fact.value]

    def _default_texts(self, origin: Expression, steps: int) -> list[str]:
        """Projects let the operator move all routes below a prefix, which is empty by default."""
        if site := origin.site:
            if site.name in ("strip", "lstrip", "rstrip"):
                strip = getattr(str, site.name)
                return [strip(text, site.argument(0).text) for text in self.texts(site.receiver, steps)]
            if site.name in _DEFAULT_POSITIONS:
                return self.texts(site.argument(_DEFAULT_POSITIONS[site.name], "default"), steps)
        names = [
            each.name.removeprefix(_SETTINGS) for each in origin.outside if each.name.startswith(_SETTINGS)
        ]
        values = [value for name in names for value in self.values(name)]
        return [text for value in values for text in self.texts(value, steps)] or origin.texts
