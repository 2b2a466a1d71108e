"""All that a planner may know. Planners get nothing else, so the same survey gives the same plan."""

import hashlib
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath

import msgspec
from msgspec import Struct, structs

from mkdocs_repoplan.analysis.model import Analysis
from mkdocs_repoplan.config import Settings
from mkdocs_repoplan.graph.communities import file_needs
from mkdocs_repoplan.graph.model import Graph, Symbol
from mkdocs_repoplan.graph.queries import without_tests
from mkdocs_repoplan.languages.kinds import CALLABLES, CLASSES, Kind
from mkdocs_repoplan.repo.model import DocumentKind, File, Inventory, Role

_TASK_RUNNER = re.compile(
    r"(gnu)?makefile|\.?justfile|taskfile\.ya?ml|tox\.ini|noxfile\.py|rakefile|\.pre-commit-config\.ya?ml",
    re.I,
)
_WEIGHTY = CLASSES | CALLABLES
_CLASS_SIZES = ((24, 20), (8, 8), (3, 3), (0, 0))
"""From how many methods on a class weighs how much more."""
_UNPARSED_SIZES = ((400, 24), (100, 8), (0, 2))
"""From how many lines on a file whose definitions are unknown weighs how much."""
_SEVERAL = 5
_TAUGHT_TYPES = 2
_RUN_SCRIPT = re.compile(r"\b(?:python3?|node|ruby|php|bash|sh|run) (?:\./)?([\w/-]+\.\w+)")
_FENCE = re.compile(r"^(```|~~~).*?^\1", re.M | re.S)
_HEADING = re.compile(r"^#{1,6} +(.+)$|^(\w.*)\n[=~^-]{3,} *$", re.M)


class Source(Struct, frozen=True):
    """A source file, without its text or its lines."""

    types: tuple[str, ...]
    functions: tuple[str, ...]
    variables: tuple[str, ...]
    weight: int
    """How much there is to explain, where a function counts 1."""
    needs: tuple[str, ...]
    """The source files that it is proved to depend on."""
    main_types: tuple[tuple[int, str], ...] = ()
    """Its largest public classes, each with the weight of its size."""
    is_featured: bool = False
    """Whether a document is named after it, or the package's entry file passes on several of its names."""
    is_taught: bool = False
    """Whether the README's listings run it, or turn on one of its types."""


class Survey(Struct, frozen=True):
    """A repository as planners see it."""

    sources: dict[str, Source]
    tests: tuple[str, ...]
    examples: tuple[str, ...]
    automation: tuple[str, ...]
    """CI files and task runners."""
    manifests: dict[str, str]
    """Each manifest's path, shallowest first, and the name of its package."""
    documents: dict[DocumentKind, str]
    headings: tuple[str, ...]
    """The README's."""
    commands: tuple[str, ...] = ()
    """The files that declare commands; likewise for `settings` and `routes`."""
    settings: tuple[str, ...] = ()
    routes: tuple[str, ...] = ()


def take_survey(analysis: Analysis) -> Survey:
    """Reduce a repository to what planners read."""
    inventory, graph, surfaces = analysis.inventory, analysis.graph, analysis.surfaces
    needs = file_needs(graph, (file.path for file in inventory.with_role(Role.SOURCE)))
    readme = inventory.documents.get(DocumentKind.README)
    text = inventory.text(readme) if readme else ""
    prose, listings = _FENCE.sub("", text), "\n".join(found[0] for found in _FENCE.finditer(text))
    sources = {path: _source(path, inventory, graph, needs[path]) for path in needs}
    for path in _featured(inventory, graph):
        sources[path] = structs.replace(sources[path], is_featured=True)
    for path in _taught(listings, sources):
        sources[path] = structs.replace(sources[path], is_taught=True)
    return Survey(
        sources=sources,
        tests=tuple(file.path for file in inventory.with_role(Role.TEST)),
        examples=tuple(file.path for file in inventory.with_role(Role.EXAMPLE)),
        automation=tuple(
            path
            for path, file in inventory.files.items()
            if file.role is Role.CI or _TASK_RUNNER.fullmatch(path)
        ),
        manifests={manifest.path: manifest.name for manifest in inventory.manifests},
        documents={
            topic: inventory.documents[topic] for topic in DocumentKind if topic in inventory.documents
        },
        headings=tuple((marked or underlined).strip() for marked, underlined in _HEADING.findall(prose)),
        commands=tuple(sorted({command.place.path for command in surfaces.commands})),
        settings=tuple(sorted({setting.place.path for setting in surfaces.settings})),
        routes=tuple(sorted({route.place.path for route in surfaces.routes})),
    )


def fingerprint(survey: Survey, settings: Settings) -> str:
    """Return the SHA-256 of all that a plan depends on."""
    return hashlib.sha256(msgspec.json.encode((survey, settings.pages, sorted(settings.hide)))).hexdigest()


def weight_of(file: File, graph: Graph) -> int:
    """Return how much a file defines. Sizes count in coarse steps, so that an edit seldom changes it."""
    symbols = without_tests(graph, file.path)
    if not symbols and file.path in graph.unparsed:
        return next(weight for least, weight in _UNPARSED_SIZES if file.lines >= least)
    large = sum(_class_weights(symbols).values())
    top = sum(s.kind in _WEIGHTY and _is_top_level(s.parent, graph) for s in symbols)
    return large + top + bool(symbols)


def most_central(survey: Survey) -> list[str]:
    """Return the source files, first those that are both substantial and well connected."""
    users = Counter(path for source in survey.sources.values() for path in source.needs)

    def rank(path: str) -> tuple[int, int]:
        source = survey.sources[path]
        return -source.weight * (1 + users[path] + len(source.needs)), len(PurePosixPath(path).parts)

    return sorted(survey.sources, key=rank)


def _is_top_level(parent: str | None, graph: Graph) -> bool:
    holder = graph.symbols.get(parent or "")
    return holder is not None and holder.kind in (Kind.FILE, Kind.MODULE)


def _class_weights(symbols: Sequence[Symbol]) -> dict[str | None, int]:
    methods = Counter(s.parent for s in symbols if s.kind in (Kind.METHOD, Kind.PROPERTY))
    return {id: next(bonus for least, bonus in _CLASS_SIZES if n >= least) for id, n in methods.items()}


def _featured(inventory: Inventory, graph: Graph) -> set[str]:
    """Return the source files that the authors put forward, however small they are."""

    def subject(file: File) -> str:
        return re.sub(r"[-_]|s$", "", PurePosixPath(file.path).stem.lower())

    sources = inventory.with_role(Role.SOURCE)
    subjects = {subject(file) for file in inventory.with_role(Role.DOC)}
    doors = [file.path for file in sources if file.path in graph.exports]
    outermost = min((path.count("/") for path in doors), default=0)
    offered = {id for path in doors if path.count("/") == outermost for id in graph.exports[path].values()}
    offers = Counter(s.path for id in offered if (s := graph.symbols.get(id)) and s.kind in _WEIGHTY)
    return {file.path for file in sources if subject(file) in subjects or offers[file.path] >= _SEVERAL}


def _taught(listings: str, sources: Mapping[str, Source]) -> set[str]:
    """Return the scripts that these listings run, and the homes of the few types that they use most."""
    uses = Counter(re.findall(r"\b[A-Z]\w+(?=[()<]|\.\w|::)", listings))
    homes = [(name, path) for path, source in sources.items() for name in source.types if name in uses]
    commonest = sorted({name for name, _ in homes}, key=lambda name: (-uses[name], name))[:_TAUGHT_TYPES]
    scripts = sources.keys() & _RUN_SCRIPT.findall(listings)
    return scripts | {path for name, path in homes if name in commonest}


def _source(path: str, inventory: Inventory, graph: Graph, needs: set[str]) -> Source:
    symbols = without_tests(graph, path)
    top = [symbol for symbol in symbols if _is_top_level(symbol.parent, graph)]
    sizes = _class_weights(symbols)
    classes = sorted((-sizes[s.id], s.name) for s in top if s.public and s.id in sizes)

    def names(*kinds: Kind) -> tuple[str, ...]:
        return tuple(sorted({symbol.name for symbol in top if symbol.kind in kinds}))

    return Source(
        types=names(*CLASSES, Kind.TYPE),
        functions=names(*CALLABLES),
        variables=names(Kind.VARIABLE),
        weight=weight_of(inventory.files[path], graph),
        needs=tuple(sorted(needs)),
        main_types=tuple((-size, name) for size, name in classes[:3]),
    )
