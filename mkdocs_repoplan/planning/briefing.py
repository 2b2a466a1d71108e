"""What a model is told about a repository before it plans, apart from the list of source files.

Each subject is a list of lines such as `shop/views.py: GET /cart, POST /pay`, within its share of the prompt.
Where room is short, all lines get shorter before any is left out, so a model sees a little of everything.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from mkdocs_repoplan.analysis.model import Analysis
from mkdocs_repoplan.planning.digest import planner_digest
from mkdocs_repoplan.planning.file_listing import lines_within
from mkdocs_repoplan.planning.model import PlannedPage, path_of
from mkdocs_repoplan.system.model import EntryKind, EntryPoint, System

Groups = Mapping[str, Sequence[str]]
"""The items of each line by its label, the most telling first."""

_ITEMS_PER_LINE = (40, 24, 16, 10, 6, 3, 1)
"""The lengths of a line that are tried, in turn."""
_ITEM_CHARACTERS = 140
_MEMBERS_PER_FEATURE = 6
_MAX_FAMILIES = 10


class _Shares:
    """The most that each subject may take of the prompt. What they leave goes to the files."""

    PACKAGES = 0.02
    HEADINGS = 0.14
    PROCESSES = 0.02
    ENTRY_POINTS = 0.12
    GUARDS = 0.02
    ENTITIES = 0.04
    SETTINGS = 0.04
    FAMILIES = 0.03
    FEATURES = 0.07
    CONCEPTS = 0.04
    IMPORTED_FILES = 0.02


def briefing(analysis: Analysis, drafts: Sequence[PlannedPage], tokens: int) -> dict[str, list[str]]:
    """Return the lines on each subject, for a prompt of `tokens`. `drafts` is the plan made with no model."""
    system = analysis.system
    digest = planner_digest(analysis.graph, analysis.inventory, analysis.importance)
    subjects: dict[str, tuple[Groups, float]] = {
        "packages": (_packages(analysis), _Shares.PACKAGES),
        "headings": (_headings(analysis), _Shares.HEADINGS),
        "processes": (_processes(system), _Shares.PROCESSES),
        "entry_points": (_entry_points(system), _Shares.ENTRY_POINTS),
        "guards": (_guards(system), _Shares.GUARDS),
        "entities": (_entities(system), _Shares.ENTITIES),
        "settings": (_grouped((each.place.path, each.name) for each in system.settings), _Shares.SETTINGS),
        "families": (_families(analysis), _Shares.FAMILIES),
        "features": (_features(drafts, analysis), _Shares.FEATURES),
        "concepts": ({f"{each.name} ({each.path})": () for each in digest.concepts}, _Shares.CONCEPTS),
        "imported": (dict.fromkeys(digest.files, ()), _Shares.IMPORTED_FILES),
    }
    return {name: _fitted_lines(groups, int(tokens * share)) for name, (groups, share) in subjects.items()}


def _fitted_lines(groups: Groups, tokens: int) -> list[str]:
    """Return a line for each group, as long as `tokens` allow. Failing that, leave out the last."""
    for length in _ITEMS_PER_LINE:
        kept = lines_within((_line(label, items, length) for label, items in groups.items()), tokens)
        if len(kept) == len(groups):
            break
    return kept


def _line(label: str, items: Sequence[str], length: int) -> str:
    shown = [" ".join(item.split())[:_ITEM_CHARACTERS] for item in items[:length]]
    if len(items) > length:
        shown.append(f"{len(items) - length} more")
    return f"{label}: {'; '.join(shown)}" if shown else label


def _grouped(pairs: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    """Gather the items of each label, without repeats. The label with the most comes first."""
    groups = defaultdict(list)
    for label, item in dict.fromkeys(pairs):
        groups[label].append(item)
    return dict(sorted(groups.items(), key=lambda group: -len(group[1])))


def _packages(analysis: Analysis) -> Groups:
    described = (each for each in analysis.inventory.manifests if each.name and each.description)
    return {manifest.name: [manifest.description] for manifest in described}


def _headings(analysis: Analysis) -> Groups:
    """Return the headings of each guide, the outer ones first. Those about past versions are left out."""
    groups = {}
    for path, passages in analysis.passages.by_document.items():
        current = [passage for passage in passages if passage.title and not passage.is_history]
        current.sort(key=lambda passage: len(passage.parents))
        if current:
            groups[path] = list(dict.fromkeys(passage.title for passage in current))
    return groups


def _processes(system: System) -> Groups:
    return _grouped((each.name, each.command or each.image or each.place.path) for each in system.processes)


def _entry_points(system: System) -> Groups:
    """Return the entry points by the file of their handlers.

    Jobs, commands and events are few and say much, so they precede the routes.
    """
    groups: dict[str, list[str]] = {}
    for kind in (EntryKind.JOB, EntryKind.COMMAND, EntryKind.EVENT, EntryKind.ROUTE):
        # A route that writes or calls out says more about a feature than one that only reads.
        entries = sorted(system.of_kind(kind), key=lambda entry: entry.method == "GET")
        labels = (f"{kind.value}s in {path_of(entry.handler or entry.place.path)}" for entry in entries)
        groups |= _grouped(zip(labels, map(_described_entry_point, entries), strict=True))
    return groups


def _described_entry_point(entry: EntryPoint) -> str:
    """Return such as `POST /pay -> pay`, or `expire (hourly)`."""
    text = f"{entry.label} ({entry.schedule})" if entry.schedule else entry.label
    handler = (entry.handler or "").partition("::")[2]
    return f"{text} -> {handler}" if handler and handler != entry.name else text


def _guards(system: System) -> Groups:
    """Return what runs before handlers, the commonest first."""
    counts = Counter(guard.id or guard.name for entry in system.entry_points for guard in entry.guards)
    return {f"{name} ({count})": () for name, count in counts.most_common()}


def _entities(system: System) -> Groups:
    """Return each entity with those that it points to and its enumerated fields, the best connected first."""
    groups = {}
    for entity in sorted(system.entities, key=lambda entity: -len(entity.relations)):
        targets = dict.fromkeys(relation.target for relation in entity.relations)
        states = [f"{field.name} is {'|'.join(field.states)}" for field in entity.fields if field.states]
        groups[entity.id or entity.name] = [*targets, *states]
    return groups


def _families(analysis: Analysis) -> Groups:
    return {
        family.base or f"{family.folder}/": [member.name for member in family.members]
        for family in analysis.families[:_MAX_FAMILIES]
    }


def _features(drafts: Sequence[PlannedPage], analysis: Analysis) -> Groups:
    """Return the title of each page of code, with its most important files and symbols."""
    scores = analysis.importance.scores
    groups = {}
    for page in drafts:
        if page.is_component and page.has_members:
            members = sorted(page.members, key=lambda id: -scores.get(id, 0))
            groups[page.title] = members[:_MEMBERS_PER_FEATURE]
    return groups
