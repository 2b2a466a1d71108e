"""Reads the literal values of a Sphinx conf.py, without running it.

The statements are followed in order. An assignment at the top level replaces what a name held. One under
a condition, and `append` or `+=`, add to what it may hold. So a name ends with a list of possible values,
and a setting that keeps files back takes the strictest of them. If one of them is computed, there is no
telling what is kept back, and the reader stops.
"""

import ast
import logging
import warnings
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from mkdocs_repoplan.config import KEEPING_BACK, Settings, parse_settings
from mkdocs_repoplan.errors import SettingsError
from mkdocs_repoplan.repo.exclusion import Exclusion
from mkdocs_repoplan.repo.site_config.unpublished import left_out_by_sphinx, pages_rule

log = logging.getLogger(__name__)

CONFIG_NAME = "conf.py"
EXTENSION = "mkdocs_repoplan.sphinx"
PREFIX = "repoplan_"
"""What each of our settings starts with in conf.py."""
_MAX_BYTES = 1_000_000
_MAX_VALUE_SIZE = 100_000
"""Names that are built from names can double a value in each line."""
_READING_METHODS = frozenset({"copy", "count", "index", "get", "items", "keys", "values"})


@dataclass(frozen=True)
class _Computed:
    """Stands for a value that only running the file would give."""

    line: int


def parse_sphinx_settings(values: Mapping[str, object], where: str) -> Settings:
    """Check the `repoplan_*` values among those of a conf.py."""
    ours = {name.removeprefix(PREFIX): value for name, value in values.items() if name.startswith(PREFIX)}
    try:
        return parse_settings(ours, where)
    except SettingsError as error:
        raise SettingsError(str(error).replace("`repoplan.", f"`{PREFIX}")) from None


def keeps_state_beside(folder: Path) -> bool:
    """True if `.repoplan/` lies in the folder of conf.py, where a mkdocs.yml has put it, not at the root."""
    return any(folder.glob("mkdocs.y*ml"))


@dataclass
class SphinxFile:
    """A conf.py, as far as it can be read."""

    path: Path
    has_plugin: bool
    """Whether it names our extension."""
    _values: dict[str, list[object]] = field(default_factory=dict)
    """The values that each name may hold."""
    _sizes: dict[str, int] = field(default_factory=dict)
    """Roughly how large each name's value is, to keep it within `_MAX_VALUE_SIZE`."""

    def repo(self) -> str | None:
        """Return the setting `repo` alone, which is needed to tell whether the others matter."""
        name = f"{PREFIX}repo"
        value = self._strictest(name) if name in self._values else None
        return parse_sphinx_settings({name: value}, str(self.path)).repo

    def settings(self) -> Settings:
        """Return the `repoplan_*` settings."""
        values: dict[str, object] = {}
        for name, possible in self._values.items():
            if not name.startswith(PREFIX):
                continue
            if name.removeprefix(PREFIX) in KEEPING_BACK:
                values[name] = self._strictest(name)
            elif len(possible) == 1 and not isinstance(possible[0], _Computed):
                values[name] = possible[0]
            else:
                log.info("%s: `%s` is computed, so it counts as unset here.", self.path, name)
                values[name] = None
        return parse_sphinx_settings(values, str(self.path))

    def unpublished(self, root: Path) -> list[Exclusion]:
        """Return the rules for the pages that the site leaves out."""
        source = self.path.parent.resolve()
        excluded, included = self._texts("exclude_patterns"), self._texts("include_patterns")
        rules = left_out_by_sphinx(root, source, excluded, included or ["**"])
        if self.has_plugin:
            # The check is made an exclusion, since only the commands that make a wiki apply those.
            rules.append(pages_rule(root, source, "", self._require_literal_patterns))
        return rules

    def _require_literal_patterns(self, path: str) -> bool:
        """Match no path, but stop if the site's patterns are computed."""
        self._known("exclude_patterns")
        self._known("include_patterns")
        return False

    def _texts(self, name: str) -> list[str]:
        """Return the strings of every list that a name may hold."""
        texts = []
        for value in self._values.get(name, []):
            if isinstance(value, list):
                texts += [item for item in value if isinstance(item, str)]
        return texts

    def _known(self, name: str) -> list[object]:
        """Return the values that a name may have, or stop if one of them is computed."""
        possible = self._values.get(name, [])
        for value in possible:
            if isinstance(value, _Computed):
                raise SettingsError(
                    f"{self.path}:{value.line}: `{name}` depends on code that this command does not run, so "
                    "it cannot tell what you keep back. Assign it a literal value below that line, or name "
                    "another configuration with -f."
                )
        return possible

    def _strictest(self, name: str) -> object:
        """Return the value of a setting that keeps back all that any of its possible values would."""
        possible = self._known(name)
        if len(possible) == 1:
            return possible[0]
        choices = [parse_sphinx_settings({name: value}, str(self.path)) for value in possible]
        match name.removeprefix(PREFIX):
            case "publish_source":
                return all(choice.publish_source for choice in choices)
            case "exclude":
                return [pattern for choice in choices for pattern in choice.exclude]
            case "hide":
                return [slug for choice in choices for slug in choice.hide]
        raise SettingsError(f"{self.path}: `{name}` depends on a condition. Assign it one literal value.")

    def follow(self, statement: ast.stmt) -> None:
        """Note what one top-level statement does to the file's names."""
        match statement:
            case (
                ast.Assign(targets=[ast.Name(id=name)], value=value)
                | ast.AnnAssign(target=ast.Name(id=name), value=ast.expr() as value)
            ):
                self._values[name] = [self._literal(name, value)]
            case _:
                for name, possible in self._changes(statement):
                    self._values.setdefault(name, []).append(possible)

    def _changes(self, node: ast.AST) -> Iterator[tuple[str, object]]:
        """Yield each name that the code may change, with the value that it may get or gain."""
        computed = _Computed(getattr(node, "lineno", 0))
        match node:
            case (
                ast.Assign(targets=[ast.Name(id=name) | ast.Attribute(attr=name)], value=value)
                | ast.AnnAssign(target=ast.Name(id=name), value=ast.expr() as value)
                | ast.AugAssign(target=ast.Name(id=name) | ast.Attribute(attr=name), value=value)
            ):
                yield name, self._literal(name, value)
            case ast.Call(
                func=ast.Attribute(value=ast.Name(id=name) | ast.Attribute(attr=name), attr=method),
                args=arguments,
            ) if self._is_setting(name) or isinstance(self._values.get(name, [None])[0], list):
                if method in ("append", "insert", "extend") and arguments:
                    yield name, self._added_items(name, method, arguments[-1])
                elif method not in (*_READING_METHODS, "remove", "sort"):
                    yield name, computed
            case ast.Name(id=name, ctx=ast.Store()) | ast.Subscript(value=ast.Name(id=name), ctx=ast.Store()):
                yield name, computed
            case ast.alias(name=name, asname=alias):
                yield alias or name, computed
            case _ if self._may_set_any_name(node):
                yield from ((PREFIX + name, computed) for name in ("exclude", "publish_source"))
                yield "exclude_patterns", computed
            case _:
                for child in ast.iter_child_nodes(node):
                    yield from self._changes(child)

    def _added_items(self, name: str, method: str, argument: ast.expr) -> object:
        """Return the list of items that `append`, `insert` or `extend` adds, or that it is computed."""
        value = self._literal(name, argument)
        return value if method == "extend" or isinstance(value, _Computed) else [value]

    def _is_setting(self, name: str) -> bool:
        """True for a name of conf.py that we read."""
        return name.startswith(PREFIX) or name in ("exclude_patterns", "include_patterns")

    def _may_set_any_name(self, node: ast.AST) -> bool:
        """True for `exec`, `globals()`, and `import *` from a module of the project."""
        match node:
            case ast.Call(func=ast.Name(id="exec" | "globals")):
                return True
            case ast.ImportFrom(module=module, names=[ast.alias(name="*")]):
                first = (module or "").partition(".")[0]
                places = (folder / first for folder in self.path.resolve().parents[:3])
                return not first or any(p.with_name(f"{first}.py").is_file() or p.is_dir() for p in places)
        return False

    def _literal(self, name: str, expression: ast.expr) -> object:
        """Return the value of an expression that goes into `name`, or `_Computed` if it is no literal."""
        size = 0
        for node in ast.walk(expression):
            size += self._sizes.get(node.id, 1) if isinstance(node, ast.Name) else 1
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                size += len(node.value)
        try:
            if size <= _MAX_VALUE_SIZE:
                self._sizes[name] = max(size, self._sizes.get(name, 0))
                return self._evaluate(expression)
        except (ValueError, TypeError):
            pass
        return _Computed(expression.lineno)

    def _evaluate(self, node: ast.expr | None) -> object:
        """Evaluate literals, the names that hold one, and sums of them. Anything else is a ValueError."""
        match node:
            case ast.Constant(value=value):
                return value
            case ast.Name(id=name) if len(possible := self._values.get(name, [])) == 1:
                if not isinstance(possible[0], _Computed):
                    return possible[0]
            case ast.List(elts=elements) | ast.Tuple(elts=elements) | ast.Set(elts=elements):
                items: list[object] = []
                for element in elements:
                    is_spread = isinstance(element, ast.Starred)
                    item = self._evaluate(element.value if isinstance(element, ast.Starred) else element)
                    items += item if is_spread and isinstance(item, list) else [item]
                return items
            case ast.Dict(keys=keys, values=values):
                return dict(zip(map(self._evaluate, keys), map(self._evaluate, values), strict=True))
            case ast.BinOp(left=left, op=ast.Add(), right=right):
                return self._evaluate(left) + self._evaluate(right)  # type: ignore[operator]
        raise ValueError("not a literal")


def read_sphinx_file(path: Path) -> SphinxFile:
    """Read a conf.py."""
    if path.stat().st_size > _MAX_BYTES:
        raise SettingsError(f"{path} is larger than 1 MB. Name a smaller configuration with -f.")
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(path.read_bytes())
        texts = (node.value for node in ast.walk(tree) if isinstance(node, ast.Constant))
        file = SphinxFile(path, EXTENSION in texts)
        for statement in tree.body:
            file.follow(statement)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        line = f":{error.lineno}" if isinstance(error, SyntaxError) and error.lineno else ""
        cause = error.msg if isinstance(error, SyntaxError) else error
        raise SettingsError(f"{path}{line}: this is not valid Python: {cause}.") from None
    return file
