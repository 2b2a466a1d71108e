"""Finds a fixture where pytest does: in the test's class, its file, and each conftest.py above it."""

from collections.abc import Callable, Iterator

from mkdocs_repoplan.graph.resolution.answers import name_bit
from mkdocs_repoplan.graph.resolution.classes import ClassHierarchy
from mkdocs_repoplan.graph.resolution.evaluator import Evaluator, Found
from mkdocs_repoplan.graph.resolution.index import Entity, Unit
from mkdocs_repoplan.graph.resolution.values import Namespace
from mkdocs_repoplan.languages.expressions import Expr, Module
from mkdocs_repoplan.languages.facts import AUTOUSE, FIXTURE, PLUGINS


class FixtureLookup:
    """Looks up the aliases that the Python parser makes for fixtures, whose names start with `FIXTURE`."""

    def __init__(
        self, evaluator: Evaluator, classes: ClassHierarchy, in_scope: Callable[[Unit, str, str], Found]
    ) -> None:
        self._evaluator = evaluator
        self._classes = classes
        self._in_scope = in_scope

    def named(self, unit: Unit, scope: str, name: str) -> tuple[Entity, ...]:
        """Return the nearest fixture of a name, or all `autouse` ones.

        A fixture that asks for its own name means the one that it overrides, so `scope` itself is left out.
        """
        asker = unit.entities.get(scope)
        found: dict[Entity, None] = {}
        for file, holder in self._search_path(unit, scope):
            for fixture in self._offered(file, holder, name):
                if fixture is asker:
                    continue
                if name != FIXTURE + AUTOUSE:
                    return (fixture,)
                found[fixture] = None
        return tuple(found)

    def _search_path(self, unit: Unit, scope: str) -> Iterator[tuple[Unit, str]]:
        """Yield each file and scope in which pytest looks, the nearest first and plugins last."""
        answers = self._evaluator.answers
        while scope:
            answers.looked_up |= name_bit(scope.rpartition(".")[2])
            yield unit, scope
            if holder := unit.entities.get(scope):
                for base in self._classes.ancestors(holder):
                    yield base.cls.unit, base.cls.qualname
            scope = scope.rpartition(".")[0]
        files = [unit]
        if not unit.is_product:
            for level in range(1, unit.path.count("/") + 2):
                files += self._files(unit, Module("." * level + "conftest"))
        for file in files:
            yield file, ""
        answers.looked_up |= name_bit(PLUGINS)
        for file in files:
            for alias in file.aliases.get(PLUGINS, ()):
                for plugin in self._files(file, alias.target):
                    yield plugin, ""

    def _files(self, unit: Unit, module: Expr) -> list[Unit]:
        """Return the parsed files that an import of `module` leads to, such as those of `pytest_plugins`.

        A `Unit` is a parsed file. An import evaluates to namespaces, of which only some are one file.
        """
        units = self._evaluator.index.units
        values = self._evaluator.evaluate(unit, module)
        paths = [value.space.file for value in values if type(value) is Namespace]
        return [units[path] for path in paths if path in units]

    def _offered(self, unit: Unit, scope: str, name: str) -> list[Entity]:
        """Return the fixtures that a file or class defines under a name, or imports."""
        found = self._in_scope(unit, scope, name)
        if found or scope:
            return [each for each in found if type(each) is Entity]
        # An import brings in the plain name, which is a fixture if its own file says so.
        return [
            each
            for each in self._in_scope(unit, "", name.removeprefix(FIXTURE))
            if type(each) is Entity and each in self._in_scope(each.unit, "", FIXTURE + each.name)
        ]
