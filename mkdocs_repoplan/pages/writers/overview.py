"""The first page: what the project is, how it is used, its key concepts, and what to read in which order."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from mkdocs_repoplan import markup
from mkdocs_repoplan.analysis.examples import Example
from mkdocs_repoplan.analysis.key_concepts import KeyConcept, find_key_concepts
from mkdocs_repoplan.analysis.snippets import Snippet
from mkdocs_repoplan.graph.mentions import project_names
from mkdocs_repoplan.graph.model import Symbol
from mkdocs_repoplan.markup import BlockKind, Document
from mkdocs_repoplan.pages.citations import cite_file, cite_symbol
from mkdocs_repoplan.pages.components.model import label
from mkdocs_repoplan.pages.components.opening import tagline
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.dependencies import crossings_among, files_under, parts, system_map
from mkdocs_repoplan.pages.descriptions import describe
from mkdocs_repoplan.pages.model import (
    Block,
    Bullets,
    Citation,
    Folded,
    Line,
    PageLink,
    Paragraph,
    Section,
)
from mkdocs_repoplan.pages.sections import MAX_SOURCES, example_section, make_table, quote
from mkdocs_repoplan.pages.wording import Wording
from mkdocs_repoplan.planning.model import PageKind, PlannedPage

MAX_PARTS = 5
"""How many component pages the reading order names."""
MAX_PACKAGES = 12
"""More are folded away."""
_MAX_FEATURE_LINES = 20
_MAX_FEATURE_LENGTH = 1400
_FEATURES = re.compile(r"\b(features|highlights)\W*$", re.I)
_POINTER = re.compile(r"(See|Visit|Check out|(For m|M)ore (information|details))\b.{,120}$", re.S)
_ABOUT = re.compile(r"what|about|overview|intro", re.I)
_IS_A = re.compile(r"\sis (an?|the)\s")
_READ_FIRST = ("installation", "system", "commands", "data-model", "routes", "architecture")
_READ_LAST = ("development",)


def write(page: PlannedPage, context: PageContext) -> list[Section]:
    """Return the sections for which the repository has something to say."""
    example = context.analysis.first_example
    concepts, further = find_key_concepts(
        context.analysis, example.symbols if example else (), context.page_and_parent
    )
    top_parts = parts(context)
    about = _introduction(page, context)
    is_quoted = about and example and _is_within(example.snippet, about.sources[0])
    sections = (
        about,
        example_section(context.wording.heading("overview.example"), example)
        if example and not is_quoted
        else None,
        _concepts_table(concepts, further, context),
        system_map(top_parts, crossings_among(top_parts, context), context),
        _packages(context),
        _reading_order(concepts, example, context),
    )
    return [section for section in sections if section]


def _introduction(page: PlannedPage, context: PageContext) -> Section | None:
    readme = context.analysis.readme
    if readme and (opening := readme.introduction()):
        opening = tuple(block for block in opening if not _POINTER.match(block.text)) or opening
        blocks: list[Block] = [*quote(opening, readme.path)]
        sources = [Citation(readme.path, opening[0].start, opening[-1].end)]
        if said := _definition(readme, opening, context):
            blocks += quote([said], readme.path)
            sources.append(Citation(readme.path, said.start, said.end))
        lists = (
            block
            for part in readme.parts[:15]
            for before, block in zip((None, *part.blocks), part.blocks, strict=False)
            if block.kind is BlockKind.LIST
            and (_FEATURES.search(part.title) or (before and _FEATURES.search(before.text)))
        )
        if (features := next(lists, None)) and features not in opening:
            is_short = features.end - features.start < _MAX_FEATURE_LINES
            quoted = quote([features], readme.path)
            is_short &= len(features.text) <= _MAX_FEATURE_LENGTH
            blocks += quoted if is_short else [Folded(context.wording.text("overview.features"), quoted)]
            sources.append(Citation(readme.path, features.start, features.end))
        return Section("about", None, tuple(blocks), tuple(sources))
    for manifest in context.inventory.manifests[:1]:
        if manifest.description and manifest.description != page.purpose:
            source = cite_file(context.inventory.files[manifest.path])
            return Section("about", None, (Paragraph((manifest.description,)),), (source,))
    return None


def _definition(
    readme: Document, opening: Sequence[markup.Block], context: PageContext
) -> markup.Block | None:
    """Return the paragraph that says "NAME is a...", where the README opens with a banner or a preamble."""
    names = "|".join(map(re.escape, sorted(project_names(context.inventory))))
    defines = re.compile(rf"(^|\. )\W*({names})\W* is an? ", re.I)
    parts = (p for n, p in enumerate(readme.parts[:8]) if p.level < 2 or not n or _ABOUT.search(p.title))
    early = (block for part in parts for block in part.blocks if block.kind is BlockKind.PARAGRAPH)
    found = next((block for block in (*opening, *early) if names and defines.search(block.text)), None)
    return None if found in opening or any(_IS_A.search(block.text) for block in opening) else found


def _is_within(inner: Snippet, outer: Citation) -> bool:
    return inner.path == outer.path and outer.start <= inner.start <= outer.end


def _concepts_table(
    concepts: Sequence[KeyConcept], further: Sequence[Symbol], context: PageContext
) -> Section | None:
    """Return the table of key concepts, each with its main methods, related types and page.

    `further` are the definitions that rank next, which are only named below the table.
    """
    if not concepts:
        return None
    wording = context.wording
    rows = []
    for concept in concepts:
        about = describe(concept.symbol, context)
        if concept.members:
            names = _names(concept.members, wording)
            about += (
                " ",
                *wording.line("overview.concepts.methods", names=names, count=len(concept.members)),
            )
        if concept.relatives:
            about += (
                " ",
                *wording.line("overview.concepts.related", names=_names(concept.relatives, wording)),
            )
        home = context.homes.of_symbol(concept.symbol.id)
        rows.append(((_named(concept.symbol),), about, (_link(home),) if home else ()))
    blocks: list[Block] = [make_table(wording.columns("overview.concepts"), rows)]
    if further:
        blocks.append(wording.paragraph("overview.concepts.further", names=_names(further, wording)))
    sources = tuple(cite_symbol(concept.symbol) for concept in concepts[:MAX_SOURCES])
    return Section("ideas", wording.heading("overview.concepts.heading"), tuple(blocks), sources)


def _packages(context: PageContext) -> Section | None:
    """Return a table of the packages that are published from the repository, where there are several."""
    named = [manifest for manifest in context.inventory.manifests if manifest.name and not manifest.private]
    folders = {posixpath.dirname(manifest.path): manifest for manifest in reversed(named)}
    owned: dict[str, set[str]] = defaultdict(set)
    for path in context.homes.by_file:
        folder = posixpath.dirname(path)
        while folder and folder not in folders:
            folder = posixpath.dirname(folder)
        owned[folder].add(path)
    packages = sorted(folders.keys() & owned.keys())
    if len(packages) < 2:
        return None
    spans = {page: set(files_under(page, context)) for page in context.plan.pages if page.is_component}
    packages.sort(key=lambda f: (bool(f), -max(context.importance.scores.get(p, 0) for p in owned[f])))
    rows = []
    for folder in packages:
        manifest, own = folders[folder], owned[folder]
        home = max(spans, key=lambda page: len(spans[page] & own) / len(spans[page] | own))
        name = cite_file(context.inventory.files[manifest.path], manifest.name)
        rows.append(((name,), (manifest.description,) if manifest.description else (), (_link(home),)))
    titles = context.wording.columns("overview.packages")
    blocks: list[Block] = [make_table(titles, rows[:MAX_PACKAGES])]
    if rest := rows[MAX_PACKAGES:]:
        blocks.append(Folded(context.wording.text("overview.packages.rest"), (make_table(titles, rest),)))
    sources = tuple(cite_file(context.inventory.files[folders[f].path]) for f in packages[:MAX_SOURCES])
    return Section("packages", context.wording.heading("overview.packages.heading"), tuple(blocks), sources)


def _reading_order(
    concepts: Sequence[KeyConcept], example: Example | None, context: PageContext
) -> Section | None:
    """Go from running the project, through the parts that hold its concepts, to changing it."""
    held: dict[PlannedPage, list[Symbol]] = defaultdict(list)
    for concept in concepts:
        if (home := context.homes.of_symbol(concept.symbol.id)) and home.kind is not PageKind.REMAINDER:
            held[home].append(concept.symbol)
    shown = example.symbols if example else ()
    pending = sorted(list(held)[:MAX_PARTS], key=lambda page: not (shown and shown[0] in held[page]))

    wording = context.wording
    reasons: dict[PlannedPage, Line] = {}
    for page in pending:
        why = _why_next(page, held[page], list(reasons), shown, context)
        meet = wording.line("overview.reading.component", names=_names(held[page][:3], wording))
        reasons[page] = (*meet, " ", *why) if why else meet
    if not reasons:
        reasons = {page: tagline(page, context) for page in parts(context)[:MAX_PARTS]}

    standard = {page.slug: page for page in context.plan.pages if not page.is_component}
    first, last = (
        {standard[slug]: wording.line(f"overview.reading.{slug}") for slug in slugs if slug in standard}
        for slugs in (_READ_FIRST, _READ_LAST)
    )
    steps = {**first, **reasons, **last}
    if not steps:
        return None
    items = tuple((_link(page), ": ", *why) if why else (_link(page),) for page, why in steps.items())
    sources = [cite_symbol(held[page][0]) for page in pending] or [
        cite_file(file) for page in steps for file in context.main_files(page)[:1]
    ]
    cited = tuple(dict.fromkeys(sources))[:MAX_SOURCES]
    return (
        Section(
            "reading", wording.heading("overview.reading.heading"), (Bullets(items, numbered=True),), cited
        )
        if cited
        else None
    )


def _why_next(
    page: PlannedPage,
    held: Sequence[Symbol],
    earlier: Sequence[PlannedPage],
    shown: Sequence[Symbol],
    context: PageContext,
) -> Line:
    """Tie a page to the example, or to the page before it with which it has most to do."""
    wording, found = context.wording, context.crossings
    if shown and shown[0] in held:
        return wording.line("overview.reading.starts_example")
    ties: list[tuple[int, Line]] = []
    for other in earlier:
        if crossing := found.get((other.slug, page.slug)):
            ties.append((crossing.weight, wording.line("overview.reading.used_by", page=_link(other))))
        if crossing := found.get((page.slug, other.slug)):
            ties.append((crossing.weight, wording.line("overview.reading.uses", page=_link(other))))
    return max(ties, key=lambda tie: tie[0], default=(0, ()))[1]


def _named(symbol: Symbol) -> Citation:
    return cite_symbol(symbol, label(symbol))


def _names(symbols: Iterable[Symbol], wording: Wording) -> Line:
    return wording.listed(map(_named, symbols))


def _link(page: PlannedPage) -> PageLink:
    return PageLink(page.slug, page.title)
