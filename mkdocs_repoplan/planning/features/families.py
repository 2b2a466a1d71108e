"""Finds families: sibling files that each implement one base, such as a project's integrations."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from posixpath import basename, dirname

from mkdocs_repoplan.planning.features.names import is_telling, key_of, key_words
from mkdocs_repoplan.planning.features.topics import Topics
from mkdocs_repoplan.planning.model import path_of
from mkdocs_repoplan.planning.survey import Survey

_LEAST_MEMBERS = 5


@dataclass(frozen=True)
class SiblingFiles:
    """The files of the siblings, with that of their base if it lies among them."""

    name: str
    files: tuple[str, ...]
    kind: str
    """The key of what each member is."""


def find_families(paths: Sequence[str], survey: Survey, topics: Topics) -> list[SiblingFiles]:
    """Return the families, of which no two share a file.

    Controllers and repositories have one base too. But they are a layer: each is named after a resource.
    """
    members: dict[tuple[str, str], set[str]] = defaultdict(set)
    for path in paths:
        for definition in survey.sources[path].definitions:
            for base in definition.bases:
                members[dirname(path), base].add(path)
    families = []
    free = set(paths)
    for (folder, base), files in sorted(members.items(), key=lambda item: (-len(item[1]), item[0])):
        base_name = base.rpartition("::")[2].rpartition(".")[2]
        kind = "".join(key_words(base_name)[-1:])
        if len(files & free) < _LEAST_MEMBERS or not is_telling(kind) or _is_layer(files, kind, topics):
            continue
        # Siblings are named after what they are. Otherwise their base only lends them some code.
        if sum(kind in key_words(path) for path in files) * 2 < len(files):
            continue
        if dirname(path_of(base)) == folder:
            files.add(path_of(base))
        name = basename(folder) if kind in key_words(basename(folder)) else base_name
        if key_of(name) in topics.offered:
            name = f"{' '.join(key_words(name))} types"
        families.append(SiblingFiles(name, tuple(sorted(files & free)), kind))
        free -= files
    return families


def _is_layer(files: set[str], kind: str, topics: Topics) -> bool:
    """True if most of these siblings are named after something else that the system offers."""
    named = 0
    for path in files:
        words = [word for word in key_words(basename(path).partition(".")[0]) if word != kind]
        named += any(key in topics.offered for key in topics.of_name(" ".join(words)))
    return named * 2 > len(files)
