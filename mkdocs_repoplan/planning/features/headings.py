"""Lets the authors' headings name the parts of a library, and divide its large modules and folders."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from mkdocs_repoplan.planning.features.names import key_of, key_words, project_keys
from mkdocs_repoplan.planning.model import PageKind
from mkdocs_repoplan.planning.parts import CORE_NAMES, CodePart, is_generic_name
from mkdocs_repoplan.planning.summaries import DefinitionSummary
from mkdocs_repoplan.planning.survey import Survey

_FILLER_WORDS = frozenset(
    {"a", "advanced", "an", "basic", "class", "custom", "object", "the", "use", "using", "with", "working"}
)
"""Words of a heading that do not change what it is about: "Session Objects", "Using sessions"."""
_PLACES = CORE_NAMES | {
    "app",
    "backend",
    "component",
    "config",
    "contrib",
    "docker",
    "frontend",
    "shared",
    "util",
}
"""A heading with the name of such a folder is about something else."""
_VAGUE_WORDS = frozenset({"all", "common", "example", "more", "no", "other", "your"})
_SHORTEST_ABBREVIATION = 4
_LARGE_MODULE = 40
_LARGE_CLASS = 4
"""The weight of a class with a few methods."""
_CLASS_PAGE = 9
"""What a class must weigh for a page, together with its namesakes."""
_FOLDER_PAGE = 40
"""What a subfolder must weigh for a page, and what it must leave to the folder above."""


class Headings:
    """The authors' headings, by the key of what they are about."""

    def __init__(self, survey: Survey) -> None:
        self._by_key: dict[str, str] = {}
        self._by_last_word = defaultdict(set)
        self._excluded = _PLACES | project_keys(survey.project_names)
        # Where several are about one thing, the plainest is taken.
        for heading in sorted(survey.topics, key=lambda heading: len(heading.split())):
            words = [word for word in heading.lower().split() if key_of(word) not in _FILLER_WORDS]
            self._by_key.setdefault(key_of(" ".join(words)), " ".join(words))
            if len(words) == 2 and not words[0].endswith("ing") and words[0] not in _VAGUE_WORDS:
                self._by_last_word[key_of(words[1])].add(" ".join(words))

    def exactly(self, name: str) -> str | None:
        """Return the heading that is a name, but for its case and number."""
        key = key_of(name)
        return None if key in self._excluded else self._by_key.get(key)

    def about(self, name: str) -> str | None:
        """Return a module's heading: also "Authentication" for `auth`, and "Event hooks" for `hooks`."""
        key = key_of(name)
        if key in self._by_key or key in self._excluded or len(key) < _SHORTEST_ABBREVIATION:
            return self.exactly(name)
        longer = {each for each in self._by_key.values() if _is_abbreviation(key, each)}
        candidates = longer or self._by_last_word[key]
        return min(candidates) if len(candidates) == 1 else None


@dataclass(frozen=True)
class _Candidate:
    """A feature that could be taken out of a part."""

    feature: CodePart
    source: CodePart
    weight: int


def name_after_headings(parts: Sequence[CodePart], headings: Headings, *, renames: bool) -> None:
    """Make a feature of each part that has a heading. Unless it `renames`, that must be the part's name."""
    for part in (inner for top in parts for inner in top.walk()):
        heading = headings.about(part.name) if renames else headings.exactly(part.name)
        if heading and part.kind is PageKind.COMPONENT:
            part.kind = PageKind.FEATURE
            if key_of(heading) != key_of(part.name) or heading.endswith("s"):
                part.name = heading


def with_documented_features(
    parts: Sequence[CodePart], survey: Survey, headings: Headings, limit: int
) -> list[CodePart]:
    """Give a page to the heaviest classes and subfolders that have a heading, up to `limit`.

    The page of a class follows that of its module, and that of a subfolder goes below its folder's.
    """
    candidates = [
        *_documented_classes(parts, survey, headings),
        *_documented_folders(parts, survey, headings),
    ]
    ordered = list(parts)
    chosen = sorted(candidates, key=lambda each: -each.weight)[: max(limit, 0)]
    for candidate in reversed(chosen):
        feature, source = candidate.feature, candidate.source
        rest = [path for path in source.files if path not in feature.files]
        if feature.symbols:
            ordered.insert(ordered.index(source) + 1, feature)
        elif survey.weight(rest) >= _FOLDER_PAGE:
            source.files = rest
            source.children.append(feature)
            source.children.sort(key=lambda child: -survey.weight(child.all_files))
    return ordered


def _documented_classes(
    parts: Sequence[CodePart], survey: Survey, headings: Headings
) -> Iterator[_Candidate]:
    """Yield the large classes that have a heading or are state machines, and share a large module.

    A class brings its namesakes from all top-level modules, such as the decorator `option` for `Option`.
    """
    modules = [part for part in parts if part.is_module]
    definitions = [
        each for part in modules for path in part.files for each in survey.sources[path].definitions
    ]
    functions = {each.id: each for each in definitions if each.is_public and not each.is_class}
    taken_keys = {key_of(inner.name) for part in parts for inner in part.walk()}
    for part in modules:
        source = survey.sources[part.path]
        classes = [each for each in source.definitions if each.is_class and each.is_public]
        if source.weight < _LARGE_MODULE:
            continue
        # The module keeps its largest class, so that its own page has something to say.
        for cls in sorted(classes, key=lambda each: -each.weight)[1:]:
            name = headings.exactly(cls.name) or (cls.name if cls.is_state_machine else None)
            if not name or key_of(name) in taken_keys or cls.weight < _LARGE_CLASS:
                continue
            taken_keys.add(key_of(name))
            members = [
                cls,
                *(functions.pop(id) for id, each in list(functions.items()) if _ends_in(each, cls)),
            ]
            weight = sum(each.weight for each in members)
            if weight >= _CLASS_PAGE:
                ids = [each.id for each in members]
                yield _Candidate(
                    CodePart("", name, [], kind=PageKind.FEATURE, is_topic=True, symbols=ids), part, weight
                )


def _documented_folders(
    parts: Sequence[CodePart], survey: Survey, headings: Headings
) -> Iterator[_Candidate]:
    """Yield the large subfolders that have a heading, and no page yet."""
    for part in parts:
        subfolders = defaultdict(list)
        for path in part.files:
            name, is_inside, _ = path.removeprefix(f"{part.path}/").partition("/")
            if is_inside and path.startswith(f"{part.path}/"):
                subfolders[name].append(path)
        for name, files in subfolders.items():
            weight = survey.weight(files)
            if weight >= _FOLDER_PAGE and headings.exactly(name) and not is_generic_name(name):
                yield _Candidate(
                    CodePart(f"{part.path}/{name}", name, files, kind=PageKind.FEATURE), part, weight
                )


def _is_abbreviation(key: str, heading: str) -> bool:
    return " " not in heading and heading.startswith(key) and len(heading) >= 2 * len(key)


def _ends_in(function: DefinitionSummary, cls: DefinitionSummary) -> bool:
    words = key_words(cls.name)
    return bool(words) and key_words(function.name)[-len(words) :] == words
