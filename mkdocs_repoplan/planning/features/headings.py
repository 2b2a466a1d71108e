"""Lets the authors' headings name the parts of a library, and divide its large modules."""

from collections.abc import Mapping, Sequence

from mkdocs_repoplan.planning.features.names import key_of, key_words
from mkdocs_repoplan.planning.model import PageKind
from mkdocs_repoplan.planning.parts import CORE_NAMES, CodePart
from mkdocs_repoplan.planning.summaries import DefinitionSummary
from mkdocs_repoplan.planning.survey import Survey

_FILLER_WORDS = frozenset(
    {"a", "advanced", "an", "basic", "class", "custom", "object", "the", "use", "using", "with", "working"}
)
"""Words of a heading that do not change what it is about: "Session Objects", "Using sessions"."""
_SHORTEST_ABBREVIATION = 4
_PLACES = frozenset({"app", "backend", "config", "docker", "frontend", "src"})
_LARGE_CLASS = 4
"""The least weight of a class that gets a page: one with a few methods."""
_LARGE_MODULE = 40
_FEATURE_WEIGHT = 9
"""What a class must weigh, together with its namesakes."""


def headings_by_key(survey: Survey) -> dict[str, str]:
    """Return the headings by what they are about. The plainest is taken where several are about one thing."""
    found: dict[str, str] = {}
    for heading in sorted(survey.topics, key=lambda heading: len(key_words(heading))):
        if key := "".join(word for word in key_words(heading) if word not in _FILLER_WORDS):
            words = [word for word in heading.split() if key_of(word) not in _FILLER_WORDS]
            is_plain = len(words) == len(heading.split())
            if is_plain or key not in found:
                found.setdefault(key, " ".join(words))
    return found


def heading_for(name: str, headings: Mapping[str, str]) -> str | None:
    """Return the heading that is about a module, folder or class, or of which its name is the start."""
    key = key_of(name)
    if key in headings or len(key) < _SHORTEST_ABBREVIATION:
        return headings.get(key)
    longer = (each for each in headings.values() if " " not in each and each.lower().startswith(key))
    return next((each for each in longer if len(each) >= 2 * len(key)), None)


def name_after_headings(parts: Sequence[CodePart], headings: Mapping[str, str]) -> None:
    """Make a feature of each part that has a heading."""
    for part in (inner for top in parts for inner in top.walk()):
        heading = heading_for(part.name, headings)
        if heading and part.kind is PageKind.COMPONENT and not _is_structural(part):
            part.kind = PageKind.FEATURE
            if key_of(heading) != key_of(part.name) or heading.endswith("s"):
                part.name = heading.lower()


def documented_classes(
    parts: Sequence[CodePart], survey: Survey, headings: Mapping[str, str], limit: int
) -> list[CodePart]:
    """Return a feature for each large class with a heading that shares a large module, heaviest first.

    The class brings its namesakes from all top-level modules, such as the decorator `option` for `Option`.
    """
    modules = [path for part in parts if part.is_module for path in part.files]
    definitions = [each for path in modules for each in survey.sources[path].definitions]
    taken_keys = {key_of(inner.name) for part in parts for inner in part.walk()}
    found = []
    for part in parts:
        if not part.is_module or survey.sources[part.path].weight < _LARGE_MODULE:
            continue
        classes = [each for each in survey.sources[part.path].definitions if each.is_class and each.is_public]
        # The module keeps its largest class, so that its own page has something to say.
        for cls in sorted(classes, key=lambda each: -each.weight)[1:]:
            key = key_of(cls.name)
            is_subject = key in headings or cls.is_state_machine
            if is_subject and key not in taken_keys and cls.weight >= _LARGE_CLASS:
                taken_keys.add(key)
                found.append((headings.get(key, cls.name), _namesakes(cls, definitions)))
    found.sort(key=lambda each: -_weight(each[1]))
    features = []
    taken: set[str] = set()
    for name, members in found:
        ids = [each.id for each in members if each.id not in taken]
        if _weight(members) >= _FEATURE_WEIGHT and ids:
            taken.update(ids)
            features.append(CodePart("", name.lower(), [], symbols=ids, kind=PageKind.FEATURE, is_topic=True))
    return features[: max(limit, 0)]


def _is_structural(part: CodePart) -> bool:
    """True for a name such as `core`, `docker` or `frontend`. A heading of that name is on something else."""
    return part.name in CORE_NAMES or part.name.lower() in _PLACES or key_of(part.name) in ("util", "utility")


def _namesakes(cls: DefinitionSummary, definitions: Sequence[DefinitionSummary]) -> list[DefinitionSummary]:
    """Return a class, and the public functions whose names end in its name."""
    words = key_words(cls.name)
    functions = [each for each in definitions if each.is_public and not each.is_class]
    return [cls, *(each for each in functions if key_words(each.name)[-len(words) :] == words)]


def _weight(definitions: Sequence[DefinitionSummary]) -> int:
    return sum(each.weight for each in definitions)
