"""Puts together the families of a repository."""

from collections.abc import Sequence
from functools import partial

from msgspec import structs

from mkdocs_repoplan.analysis.exports import is_library
from mkdocs_repoplan.analysis.extension.class_families import ClassFamilies
from mkdocs_repoplan.analysis.extension.folder_families import find_folder_families
from mkdocs_repoplan.analysis.extension.mentions import Mentions
from mkdocs_repoplan.analysis.extension.model import SiblingFamily
from mkdocs_repoplan.analysis.inputs import AnalysisInputs
from mkdocs_repoplan.graph.queries import ancestors
from mkdocs_repoplan.languages.kinds import CLASSES
from mkdocs_repoplan.system.model import EntryKind


def find_families(inputs: AnalysisInputs) -> list[SiblingFamily]:
    """Return the families, largest first."""
    # This is all that they need of the system, so that they outlast most changes to it.
    of_library = is_library(inputs)
    handlers = sorted({route.handler or "" for route in inputs.system.of_kind(EntryKind.ROUTE)})
    find = partial(_find, inputs, handlers, is_library=of_library)
    return inputs.reader.cached("families", list[SiblingFamily], find, (of_library, handlers))


def _find(inputs: AnalysisInputs, handlers: Sequence[str], *, is_library: bool) -> list[SiblingFamily]:
    with inputs.reader.reading() as code:
        families = list(ClassFamilies(inputs, code, is_library=is_library).find())
        of_folders = list(find_folder_families(code))
    for family in of_folders:
        if not _has_own_base(family, inputs) and not _is_told_as_routes_or_migrations(family, handlers):
            families.append(family)
    mentions = Mentions(families, inputs)
    families = [structs.replace(family, mentions=mentions.of(family)) for family in families]
    return sorted(families, key=lambda family: (-len(family.members), family.base, family.folder))


def _has_own_base(family: SiblingFamily, inputs: AnalysisInputs) -> bool:
    """Say whether most of a folder's members extend one of the repository's types.

    The advice is then that type's to give or, if it is closed, to withhold.
    """
    graph = inputs.graph
    extending: dict[str, set[str]] = {}
    for member in family.members:
        for symbol in (each for path in member.paths for each in graph.defined_in(path)):
            for base in ancestors(graph, symbol.id) if symbol.kind in CLASSES else ():
                extending.setdefault(base.id, set()).add(member.id)
    return any(len(members) * 2 > len(family.members) for members in extending.values())


def _is_told_as_routes_or_migrations(family: SiblingFamily, handlers: Sequence[str]) -> bool:
    """Say whether a folder holds route files or numbered files. Such folders need one sentence for all."""
    if all(member.name[0].isdigit() for member in family.members):
        return True
    return any(handler in family.usual for handler in handlers)
