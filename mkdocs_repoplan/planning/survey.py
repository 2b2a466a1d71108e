"""All that a planner may know. Planners get nothing else, so the same survey gives the same plan."""

import hashlib
import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import PurePosixPath

import msgspec
from msgspec import Struct, structs

from mkdocs_repoplan.analysis.model import Analysis
from mkdocs_repoplan.analysis.services import find_services
from mkdocs_repoplan.config import Settings
from mkdocs_repoplan.graph.communities import file_needs
from mkdocs_repoplan.graph.model import Graph, Symbol
from mkdocs_repoplan.graph.queries import without_tests
from mkdocs_repoplan.languages.kinds import CALLABLES, CLASSES, Kind
from mkdocs_repoplan.planning.features.names import key_words
from mkdocs_repoplan.planning.guides import FENCE, headings_of, spelt_names, topic_headings
from mkdocs_repoplan.planning.summaries import (
    CLASS_SIZES,
    DefinitionSummary,
    EntitySummary,
    EntrySummary,
    holders_in,
    summarize_definitions,
    summarize_entities,
    summarize_entry_points,
    weight_for_size,
)
from mkdocs_repoplan.repo.model import DocumentKind, File, Inventory, Role
from mkdocs_repoplan.system.model import DataEntity, Effect, EntryKind, EntryPoint, Process, Setting

_TASK_RUNNER = re.compile(
    r"(gnu)?makefile|\.?justfile|taskfile\.ya?ml|tox\.ini|noxfile\.py|rakefile|\.pre-commit-config\.ya?ml",
    re.I,
)
_COUNTED_KINDS = CLASSES | CALLABLES
"""The top-level definitions that add 1 each to a file's weight."""
_UNPARSED_SIZES = ((400, 24), (100, 8), (0, 2))
"""Pairs of a least number of lines, and the weight of such a file whose definitions are unknown."""
_FEATURED_EXPORTS = 5
"""A file is featured if the package's index file exports so many of its classes and functions."""
_README_TYPES = 2
"""How many of the types in the README's listings count. The rest are mostly incidental."""
_MAIN_TYPES = 3
_QUALIFIED_CALL = re.compile(r"\b([a-z]\w+)\.(\w+)\(")
_BUNDLER_CONFIG = re.compile(r"(^|/)(rollup|webpack|vite|tsup|esbuild)\b[\w.-]*\.[cm]?[jt]s$")
_BUNDLE_INPUT = re.compile(r"""\b(?:input|entry|entryPoints): *\[? *["']([^"'\n]+)["']""")
_RUN_SCRIPT = re.compile(r"\b(?:python3?|node|ruby|php|bash|sh|run) (?:\./)?([\w/-]+\.\w+)")


class SourceSummary(Struct, frozen=True):
    """What a planner knows of a source file: its top-level names, its weight and its dependencies."""

    types: tuple[str, ...]
    functions: tuple[str, ...]
    variables: tuple[str, ...]
    """No planner reads them or `Survey.examples`. They count only towards the fingerprint."""
    weight: int
    """How much there is to explain, where a function counts 1."""
    needs: tuple[str, ...]
    """The source files that it is proved to depend on."""
    main_types: tuple[tuple[int, str], ...] = ()
    """Its largest public classes, each with the weight of its size."""
    is_featured: bool = False
    """Whether a document is named after it, or the package's index file exports several of its names."""
    is_used_in_readme: bool = False
    """Whether the README's listings run it, or use one of its types more than nearly any other."""
    definitions: tuple[DefinitionSummary, ...] = ()


class Survey(Struct, frozen=True):
    """A repository as planners see it."""

    sources: dict[str, SourceSummary]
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
    """The files that declare commands; likewise for `settings`, `routes` and `entities`."""
    settings: tuple[str, ...] = ()
    routes: tuple[str, ...] = ()
    entities: tuple[str, ...] = ()
    jobs: tuple[str, ...] = ()
    """The files that declare jobs, or subscribe to events."""
    has_reasons: bool = False
    """Whether the authors give reasons for their design. No file is listed, so comments seldom count."""
    system: tuple[str, ...] = ()
    """The files that declare processes, or reach a known host, a mail server or a queue."""
    topics: tuple[str, ...] = ()
    """The plain headings of the README and the manual."""
    spelt_names: tuple[str, ...] = ()
    """Names such as "GitHub", as the documents spell them."""
    starts: tuple[str, ...] = ()
    """The files where a user's code or the program starts."""
    entry_points: tuple[EntrySummary, ...] = ()
    stored: tuple[EntitySummary, ...] = ()
    introduced: tuple[str, ...] = ()
    """The entities that the README's introduction mentions."""
    bundle_inputs: tuple[str, ...] = ()
    """The source files from which a bundler, such as Rollup, builds a script."""

    @property
    def project_names(self) -> list[str]:
        """What the manifests and then the README's title call the project or its packages."""
        titles = (heading.partition("](")[0] for heading in self.headings[:1])
        return [name.rpartition("/")[2] for name in (*self.manifests.values(), *titles) if name]

    def weight(self, paths: Iterable[str]) -> int:
        """Return how much some source files define."""
        return sum(self.sources[path].weight for path in paths)


def take_survey(analysis: Analysis) -> Survey:
    """Reduce a repository to what planners read."""
    inventory, graph, system = analysis.inventory, analysis.graph, analysis.system
    needs = file_needs(graph, (file.path for file in inventory.with_role(Role.SOURCE)))
    calls_out = [call for each in find_services(system) if each.is_notable for _, call in each.calls]
    readme = inventory.documents.get(DocumentKind.README)
    text = inventory.text(readme) if readme else ""
    listings = "\n".join(found[0] for found in FENCE.finditer(text))
    topics = topic_headings(analysis.passages, inventory)
    holders = holders_in(graph, needs)
    definitions = summarize_definitions(graph, holders)
    sources = {path: _summarize(path, inventory, graph, needs[path], definitions[path]) for path in needs}
    for path in _featured(inventory, graph):
        sources[path] = structs.replace(sources[path], is_featured=True)
    for path in _used_in_listings(listings, sources):
        sources[path] = structs.replace(sources[path], is_used_in_readme=True)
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
        headings=tuple(headings_of(text)),
        topics=topics,
        starts=_starts(listings, sources) or _example_start(analysis, sources),
        introduced=_introduced_entities(analysis),
        spelt_names=spelt_names([text, *topics]),
        entry_points=summarize_entry_points(system, holders),
        stored=summarize_entities(system, holders),
        bundle_inputs=_bundle_inputs(inventory, sources),
        commands=_files_of(system.of_kind(EntryKind.COMMAND)),
        settings=_files_of(system.settings),
        has_reasons=analysis.reasons.fill_a_page,
        routes=_files_of(system.of_kind(EntryKind.ROUTE)),
        entities=_files_of(system.entities),
        jobs=_files_of([*system.of_kind(EntryKind.JOB), *system.of_kind(EntryKind.EVENT)]),
        system=_files_of([*system.processes, *calls_out]),
    )


def fingerprint(survey: Survey, settings: Settings) -> str:
    """Return the SHA-256 of all that a plan depends on."""
    return hashlib.sha256(msgspec.json.encode((survey, settings.pages, sorted(settings.hide)))).hexdigest()


def weight_of(file: File, graph: Graph) -> int:
    """Return how much a file defines. Sizes count in coarse steps, so that an edit seldom changes it."""
    symbols = without_tests(graph, file.path)
    if not symbols and file.path in graph.unparsed:
        return weight_for_size(file.lines, _UNPARSED_SIZES)
    if not symbols:
        return 0
    top_level = [each for each in symbols if each.kind in _COUNTED_KINDS and _is_top_level(each, graph)]
    # A file that defines only variables still weighs 1.
    return 1 + len(top_level) + sum(_class_weights(symbols).values())


def most_central(survey: Survey) -> list[str]:
    """Return the source files, first those that are both substantial and well connected."""
    users = Counter(path for source in survey.sources.values() for path in source.needs)

    def rank(path: str) -> tuple[int, int]:
        source = survey.sources[path]
        return -source.weight * (1 + users[path] + len(source.needs)), len(PurePosixPath(path).parts)

    return sorted(survey.sources, key=rank)


def _files_of(records: Iterable[EntryPoint | DataEntity | Setting | Process | Effect]) -> tuple[str, ...]:
    return tuple(sorted({record.place.path for record in records}))


def _is_top_level(symbol: Symbol, graph: Graph) -> bool:
    holder = graph.symbols.get(symbol.parent or "")
    return holder is not None and holder.kind in (Kind.FILE, Kind.MODULE)


def _class_weights(symbols: Sequence[Symbol]) -> dict[str | None, int]:
    """Return by id the weight that each class with methods adds for its size."""
    methods = Counter(symbol.parent for symbol in symbols if symbol.kind in (Kind.METHOD, Kind.PROPERTY))
    return {id: weight_for_size(count, CLASS_SIZES) for id, count in methods.items()}


def _featured(inventory: Inventory, graph: Graph) -> set[str]:
    """Return the source files that the authors put forward, however small they are."""

    def subject(file: File) -> str:
        return re.sub(r"[-_]|s$", "", PurePosixPath(file.path).stem.lower())

    sources = inventory.with_role(Role.SOURCE)
    documented = {subject(file) for file in inventory.with_role(Role.DOC)}
    index_files = [file.path for file in sources if file.path in graph.exports]
    outermost = min((path.count("/") for path in index_files), default=0)
    exported: set[str] = set()
    for path in index_files:
        if path.count("/") == outermost:
            exported.update(graph.exports[path].values())
    symbols = [graph.symbols[id] for id in exported if id in graph.symbols]
    exports = Counter(symbol.path for symbol in symbols if symbol.kind in _COUNTED_KINDS)
    return {
        file.path
        for file in sources
        if subject(file) in documented or exports[file.path] >= _FEATURED_EXPORTS
    }


def _used_in_listings(listings: str, sources: Mapping[str, SourceSummary]) -> set[str]:
    """Return the scripts that these listings run, and the files of the few types that they use most."""
    uses = Counter(re.findall(r"\b[A-Z]\w+(?=[()<]|\.\w|::)", listings))
    defined = [(name, path) for path, source in sources.items() for name in source.types if name in uses]
    commonest = sorted({name for name, _ in defined}, key=lambda name: (-uses[name], name))[:_README_TYPES]
    scripts = sources.keys() & _RUN_SCRIPT.findall(listings)
    return scripts | {path for name, path in defined if name in commonest}


def _starts(listings: str, sources: Mapping[str, SourceSummary]) -> tuple[str, ...]:
    """Return the files of the first function that the listings call on a package, or else of `main`."""
    for package, name in _QUALIFIED_CALL.findall(listings):
        files = [
            path
            for path, source in sources.items()
            if name in source.functions and f"/{package}/" in f"/{path}"
        ]
        if files:
            return tuple(files)
    mains = [
        path
        for path, source in sources.items()
        if "main" in source.functions and "main" in PurePosixPath(path).stem
    ]
    return tuple(mains) if len(mains) == 1 else ()


def _example_start(analysis: Analysis, sources: Mapping[str, SourceSummary]) -> tuple[str, ...]:
    """Return the file of the most important definition that a library's first example uses."""
    example = None if analysis.is_application else analysis.first_example
    used = [each for each in example.symbols if each.path in sources] if example else []
    return tuple(each.path for each in analysis.importance.ranked(used)[:1])


def _introduced_entities(analysis: Analysis) -> tuple[str, ...]:
    introduction = analysis.readme.introduction() if analysis.readme else ()
    words = {word for block in introduction for word in key_words(block.text)}
    names = {entity.name for entity in analysis.system.entities}
    return tuple(sorted(name for name in names if words.issuperset(key_words(name))))


def _bundle_inputs(inventory: Inventory, sources: Mapping[str, SourceSummary]) -> tuple[str, ...]:
    """Return the source files that the bundlers' configuration files name as their input."""
    inputs = set()
    for path in filter(_BUNDLER_CONFIG.search, inventory.files):
        for name in _BUNDLE_INPUT.findall(inventory.text(path)):
            inputs.add(posixpath.normpath(posixpath.join(posixpath.dirname(path), name)))
    return tuple(sorted(inputs & sources.keys()))


def _summarize(
    path: str, inventory: Inventory, graph: Graph, needs: set[str], definitions: Sequence[DefinitionSummary]
) -> SourceSummary:
    symbols = without_tests(graph, path)
    top = [symbol for symbol in symbols if _is_top_level(symbol, graph)]
    sizes = _class_weights(symbols)
    classes = sorted((-sizes[s.id], s.name) for s in top if s.public and s.id in sizes)

    def names(*kinds: Kind) -> tuple[str, ...]:
        return tuple(sorted({symbol.name for symbol in top if symbol.kind in kinds}))

    return SourceSummary(
        types=names(*CLASSES, Kind.TYPE),
        functions=names(*CALLABLES),
        variables=names(Kind.VARIABLE),
        weight=weight_of(inventory.files[path], graph),
        needs=tuple(sorted(needs)),
        main_types=tuple((-size, name) for size, name in classes[:_MAIN_TYPES]),
        definitions=tuple(definitions),
    )
