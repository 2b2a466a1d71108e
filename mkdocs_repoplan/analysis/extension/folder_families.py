"""Finds the folders whose entries have one shape, such as integrations, commands or controllers.

The entries are a folder's files or, apart from those, its subfolders. They have one shape if most of them
define the same name, extend the same outside class, or end their names in the same word.
"""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from mkdocs_repoplan.analysis.extension.model import Share, Sibling, SiblingFamily
from mkdocs_repoplan.graph.conventions import MAIN_NAMES, is_entry_file, is_error_like
from mkdocs_repoplan.graph.model import Symbol
from mkdocs_repoplan.graph.queries import without_tests
from mkdocs_repoplan.graph.words import lower_words
from mkdocs_repoplan.languages.kinds import CLASSES, Kind
from mkdocs_repoplan.repo.model import Role
from mkdocs_repoplan.system.code.codebase import SourceCode
from mkdocs_repoplan.system.code.values import OutsideValue

MIN_MEMBERS = 4
_MAX_FILES = 4
"""A subfolder with more is a part of its own, and no sibling to copy."""
_SUPPORTING_PATH = re.compile(r"(^|/)(testing|testdata|scripts|bench(mark)?s?)/")
_SEPARATORS = {"ruby": "::", "rust": "::", "php": "\\"}
_SHAPELESS_NAMES = frozenset({"default", "init", *MAIN_NAMES})
_SHAPELESS_BASES = (
    "object",
    "*ABC",
    "*Generic",
    "*Protocol",
    "*Serializable",
    "*Enum",
    "*Concern",
    "*Exception",
    "*Error",
)


def find_folder_families(code: SourceCode) -> Iterator[SiblingFamily]:
    """Yield the families of files and of subfolders. It uses the source code, so cache the result."""
    files_in = defaultdict(list)
    for file in code.inventory.with_role(Role.SOURCE):
        if file.lines and not _SUPPORTING_PATH.search(file.path) and code.graph.defined_in(file.path):
            files_in[posixpath.dirname(file.path)].append(file.path)
    subfolders = defaultdict(list)
    for folder, paths in files_in.items():
        files = [Sibling(_stem(path), path, (path,)) for path in paths if not is_entry_file(path)]
        yield from _family(folder, files, code)
        parent, name = posixpath.split(folder)
        if folder and len(paths) <= _MAX_FILES:
            main = min(paths, key=lambda path: (_stem(path) != name, not is_entry_file(path)))
            subfolders[parent].append(Sibling(name, main, tuple(paths)))
    for folder, entries in subfolders.items():
        yield from _family(folder, entries, code)


def _family(folder: str, entries: Sequence[Sibling], code: SourceCode) -> Iterator[SiblingFamily]:
    if len(entries) < MIN_MEMBERS or not folder:
        return
    defined = {entry: _top_level(entry, code) for entry in entries}
    names = _common({entry: {each.name for each in defined[entry]} - _SHAPELESS_NAMES for entry in entries})
    are_files = posixpath.dirname(entries[0].id) == folder
    bases = _common({entry: _outside_bases(defined[entry], code) for entry in entries}) if are_files else {}
    suffixes = _common({entry: set(lower_words(entry.name)[1:][-1:]) for entry in entries})
    members = next((each for shared in (names, bases, suffixes) for each in shared.values()), None)
    if not members or all(is_error_like(each) for member in members for each in defined[member]):
        return

    def unfitness(member: Sibling) -> tuple[int, int]:
        missing = sum(member not in having for having in (*names.values(), *bases.values()))
        return missing, sum(code.inventory.files[path].lines for path in member.paths)

    example = min(members, key=unfitness)

    def share(having: Sequence[Sibling]) -> Share:
        return Share.ALL if len(having) == len(entries) else Share.MOST

    usual = {each.id: share(names[each.name]) for each in defined[example] if each.name in names}
    base = next((name for name, having in bases.items() if example in having), "")
    yield SiblingFamily(
        tuple(members),
        example,
        folder=folder,
        usual=usual,
        outside_base=base.replace(".", _SEPARATORS.get(code.inventory.files[example.id].language, ".")),
        outside_share=share(bases.get(base, ())),
    )


def _common(traits: dict[Sibling, set[str]]) -> dict[str, list[Sibling]]:
    """Return the traits that most entries have, commonest first, each with those that have it."""
    counts = Counter(trait for own in traits.values() for trait in sorted(own))
    return {
        trait: [entry for entry, own in traits.items() if trait in own]
        for trait, count in counts.most_common()
        if count >= MIN_MEMBERS and count * 2 > len(traits)
    }


def _top_level(entry: Sibling, code: SourceCode) -> list[Symbol]:
    graph = code.graph
    return [
        symbol
        for path in entry.paths
        for symbol in without_tests(graph, path)
        if (symbol.kind in CLASSES or symbol.kind is Kind.FUNCTION)
        and symbol.public
        and graph.symbols[symbol.parent or path].kind in (Kind.FILE, Kind.MODULE)
    ]


def _outside_bases(symbols: Sequence[Symbol], code: SourceCode) -> set[str]:
    classes = (code.declared(each.id) for each in symbols if each.kind in CLASSES)
    bases = (base for cls in classes if cls and not cls.ancestors for base in cls.outside_bases)
    return {base.name for base in bases if gives_shape(base)}


def gives_shape(base: OutsideValue) -> bool:
    """False for a base such as `Generic` or `Serializable`, which asks nothing of its subclasses."""
    return not base.matches(_SHAPELESS_BASES) and "(" not in base.name


def _stem(path: str) -> str:
    return posixpath.splitext(posixpath.basename(path))[0]
