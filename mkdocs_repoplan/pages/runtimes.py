"""Tells which versions of its languages a project asks for and uses, and where its documents lag behind."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from mkdocs_repoplan.analysis.runtimes import (
    RuntimeVersion,
    is_older_than_all,
    mentioned_versions,
    required_versions,
    used_versions,
)
from mkdocs_repoplan.pages.citations import citations_in, cite_place
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.hosted import HOSTED
from mkdocs_repoplan.pages.instructions import LINKS
from mkdocs_repoplan.pages.model import Block, Bullets, Code, Line, Section
from mkdocs_repoplan.pages.system.cells import joined, sources_of
from mkdocs_repoplan.system.model import Place

_MAX_FILES = 3


def with_runtimes(sections: Sequence[Section], context: PageContext) -> list[Section]:
    """Add a section on the versions: beside the first instructions that name one, or else at the end."""
    required, used = required_versions(context.inventory), used_versions(context.inventory)
    known = [*required, *used]
    if not known:
        return list(sections)
    names = dict.fromkeys(each.name for each in known)
    blocks: list[Block] = [Bullets(tuple(_versions(name, required, used, context) for name in names))]

    mentions = [(index, each) for index, quote in enumerate(sections) for each in _mentions(quote, context)]
    outdated = {each.name: each for _, each in reversed(mentions) if is_older_than_all(each, known)}
    for each in outdated.values():
        file = cite_place(each.place, each.place.path)
        blocks.append(
            context.wording.paragraph(
                "installation.versions.outdated", file=file, name=each.name, version=Code(each.version)
            )
        )

    position = len(sections)
    if mentions:
        # Instructions without a heading would seem to go on from this section.
        first = mentions[0][0]
        position = next((n for n in range(first, position) if sections[n].heading), position)
    heading = context.wording.heading("installation.runtimes")
    sources = sources_of(Place(each.path, each.start, each.end) for each in citations_in(tuple(blocks)))
    section = Section("runtimes", heading, tuple(blocks), sources)
    return [*sections[:position], section, *sections[position:]]


def _mentions(section: Section, context: PageContext) -> Iterator[RuntimeVersion]:
    if section.key not in (LINKS, HOSTED, "rest", "checkout"):
        for source in section.sources:
            yield from mentioned_versions(context.inventory, Place(source.path, source.start, source.end))


def _versions(
    name: str, required: Sequence[RuntimeVersion], used: Sequence[RuntimeVersion], context: PageContext
) -> Line:
    """Say what the manifest asks for, and what the first few files select."""
    wording = context.wording
    phrases = []
    for each in required:
        if each.name == name:
            file = cite_place(each.place, each.place.path)
            phrases.append(
                wording.line("installation.versions.required", file=file, version=Code(each.version))
            )
    by_file: dict[str, dict[str, Place]] = defaultdict(dict)
    for each in used:
        if each.name == name:
            by_file[each.place.path].setdefault(each.version, each.place)
    # A workflow that tries many versions says more than one that publishes with a single one.
    in_order = sorted(by_file.items(), key=lambda each: ("/workflows/" in each[0], -len(each[1])))
    for path, places in in_order[:_MAX_FILES]:
        versions = sorted(places, key=lambda version: [*map(int, re.findall(r"\d+", version))])
        file = cite_place(places[versions[0]], path)
        listed = wording.listed(map(Code, versions))
        phrases.append(wording.line("installation.versions.used", file=file, versions=listed))
    return wording.line("installation.versions.line", name=name, facts=joined(phrases, "; "))
