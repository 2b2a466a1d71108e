"""Names the well-known frameworks that a repository uses and that have no rules.

Without this, a list that lacks all of a framework's routes would look whole.
"""

import functools
from collections.abc import Sequence
from pathlib import Path

import msgspec
from msgspec import Struct

from mkdocs_repoplan.repo.tasks.yaml_nodes import load_yaml
from mkdocs_repoplan.system.code import patterns
from mkdocs_repoplan.system.code.codebase import SourceCode
from mkdocs_repoplan.system.code.patterns import Names
from mkdocs_repoplan.system.code.shared import SharedCode, question
from mkdocs_repoplan.system.model import Gap, Place
from mkdocs_repoplan.system.rules import Framework

_PLURALS = {"entity": "entities"}


class UnsupportedFramework(Struct, frozen=True, forbid_unknown_fields=True):
    """A line of `unsupported.yml`."""

    name: str
    declares: str
    """What is missed without rules, in the words of `Gap.about`."""
    imports: Names = ()
    calls: Names = ()
    """For a library that clients import too: the calls that make a server."""


@functools.cache
def unsupported_frameworks() -> dict[str, list[UnsupportedFramework]]:
    """Return them by the family of their language."""
    text = Path(__file__).with_suffix(".yml").read_text(encoding="utf-8")
    return msgspec.convert(load_yaml(text), dict[str, list[UnsupportedFramework]])


def find_unsupported(code: SourceCode, frameworks: Sequence[Framework]) -> list[Gap]:
    """Return a gap at the first import or call of each. `frameworks` have rules, which may be the user's."""
    gaps = []
    for family, known in unsupported_frameworks().items():
        own = (each.imports for each in frameworks if each.language == family)
        covered = tuple(pattern for imports in own for pattern in patterns.with_contents(imports))
        imports = {
            name: place
            for name, place in code.imports.get(family, {}).items()
            if not patterns.matches([name], covered)
        }
        for framework in known:
            if framework.calls:
                gaps += [_gap(framework, site.place) for site in code.calls(family, framework.calls)[:1]]
            wanted = patterns.with_contents(framework.imports)
            for name, place in imports.items() if patterns.matches(imports, wanted) else ():
                if patterns.matches([name], wanted) and not _is_own_module(code, name, place):
                    gaps.append(_gap(framework, place))
                    break
    return gaps


def _is_own_module(code: SourceCode, name: str, place: Place) -> bool:
    """True where the repository is that framework, or has a module of the same name."""
    unit = code.files[place.path].unit
    module = unit.modules.locate(name.partition(".")[0], place.path)
    packages = tuple(f"{manifest.name}/" for manifest in code.inventory.manifests if manifest.name)
    return bool(
        (module and module.file)
        or code.ask(_is_own_namespace, unit.family, name)
        or ("." in name and code.ask(_is_own_namespace, unit.family, name.rpartition(".")[0]))
        or f"{name}/".startswith(packages)
    )


@question
def _is_own_namespace(shared: SharedCode, family: str, name: str) -> bool:
    return bool(shared.index.families[family].namespaces.get(name))


def _gap(framework: UnsupportedFramework, place: Place) -> Gap:
    missed = _PLURALS.get(framework.declares, f"{framework.declares}s")
    reason = f"There are no rules for {framework.name}, so the {missed} that it declares are not listed."
    return Gap(reason, place, framework.declares)
