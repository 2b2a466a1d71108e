"""Finds the authors' words on what the whole project is, for the top of the overview."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile
from pathlib import PurePosixPath

from mkdocs_repoplan import markup
from mkdocs_repoplan.graph.conventions import INDEX_STEMS
from mkdocs_repoplan.graph.mentions import project_names
from mkdocs_repoplan.markup import BlockKind, Document
from mkdocs_repoplan.pages.citations import cite_file, cite_symbol
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.model import Block, Citation, Folded, Heading, Paragraph, Section
from mkdocs_repoplan.pages.sections import doc_paragraph, first_sentence, quote
from mkdocs_repoplan.repo.model import Role

_PARTS_SEARCHED = 15
_MAX_SECTIONS = 2
_MAX_CONTINUATION = 2
_MAX_OPEN_TEXT = 1600
"""The characters of a section on what the project does, after which its further blocks are folded."""
_WHAT_IT_DOES = re.compile(
    r"\W*(((key|main|core|supported) )?(features?|highlights|capabilities)( (overview|&.*|and .*))?"
    r"|benefits.*|what (it|\S+) (does|can do)|.*things (that )?you can do.*|how it works"
    r"|project definition)\W*",
    re.I,
)
_POINTER = re.compile(r"(See|Visit|Check out|(For m|M)ore (information|details))\b.{,120}$", re.S)
_THANKS = re.compile(r"\b(special thanks|sponsored by|our sponsors|supported by the community)\b", re.I)
_ABOUT = re.compile(r"what|about|overview|intro", re.I)
_IS_A = re.compile(r"\sis (an?|the)\s")
_FRONT_PAGE = re.compile(r"(docs?|documentation)/((src|source|content|docs|en)/)*index\.(md|mdx|rst)", re.I)


def introduction(context: PageContext) -> list[Section]:
    """Return what the project is, and the README's sections on what it does."""
    readme = context.analysis.readme
    opening = _opening(readme, context) if readme else []
    about = _quoted(opening, readme.path) if readme and opening else next(_other_descriptions(context), None)
    sections = [about] if about else []
    return sections + (_what_it_does(readme, opening, context) if readme else [])


def _quoted(blocks: Sequence[markup.Block], path: str) -> Section:
    source = Citation(path, min(each.start for each in blocks), max(each.end for each in blocks))
    return Section("about", None, quote(blocks, path), (source,))


def _opening(document: Document, context: PageContext) -> list[markup.Block]:
    """Return a document's introduction, with the list that it goes on to announce."""
    found = document.introduction()
    if any(_THANKS.search(block.text) for block in found):
        found = tuple(block for block in found if _IS_A.search(block.text) and not _THANKS.search(block.text))
    blocks = [block for block in found if not _POINTER.match(block.text)]
    if said := _definition(document, blocks, context):
        blocks += [said, *_continuation(document, said)]
    if not blocks:
        return []
    part = next(part for part in document.parts if part.start <= blocks[-1].start <= part.end)
    lists = [
        (lead_in, block)
        for lead_in, block in pairwise(part.blocks)
        if block.kind is BlockKind.LIST and lead_in.text.endswith(":") and block.start > blocks[-1].end
    ]
    features = [pair for pair in lists if _WHAT_IT_DOES.fullmatch(pair[0].text)]
    adjacent = [pair for pair in lists if pair[0].start - blocks[-1].end <= 2]
    announced = next(iter(features or adjacent), ())
    return [*blocks, *(block for block in announced if block not in blocks)]


def _continuation(document: Document, first: markup.Block) -> list[markup.Block]:
    """Return the few paragraphs that follow a block in its section, past any badges."""
    part = next(part for part in document.parts if part.start <= first.start <= part.end)
    later = (each for each in part.blocks if each.start > first.end and each.kind is not BlockKind.DECORATION)
    paragraphs = takewhile(lambda each: each.kind is BlockKind.PARAGRAPH and each.text.endswith("."), later)
    telling = [each for each in paragraphs if not (_POINTER.match(each.text) or _THANKS.search(each.text))]
    return telling[:_MAX_CONTINUATION]


def _definition(
    document: Document, opening: Sequence[markup.Block], context: PageContext
) -> markup.Block | None:
    """Return the paragraph that says "NAME is a...", where a document opens with a banner or a preamble."""
    defines = _defining(context)
    parts = (p for n, p in enumerate(document.parts[:8]) if p.level < 2 or not n or _ABOUT.search(p.title))
    prose = (BlockKind.PARAGRAPH, BlockKind.QUOTE)
    early = (block for part in parts for block in part.blocks if block.kind in prose)
    found = next((block for block in (*opening, *early) if defines.search(block.text)), None)
    return None if found in opening or any(_IS_A.search(block.text) for block in opening) else found


def _defining(context: PageContext) -> re.Pattern[str]:
    """Return a pattern for the start of a sentence such as "Shop is a"."""
    names = "|".join(map(re.escape, sorted(project_names(context.inventory)))) or "(?!)"
    return re.compile(rf"(^|\. )\W*(({names})\W*){{1,2}} is an? ", re.I)


def _other_descriptions(context: PageContext) -> Iterator[Section]:
    """Yield what the manifest, the manual, the top package and the rest of the README say."""
    inventory = context.inventory
    for manifest in inventory.manifests:
        is_main = "/" not in manifest.path or len(inventory.manifests) == 1
        if is_main and manifest.description:
            source = cite_file(inventory.files[manifest.path])
            yield Section("about", None, (Paragraph((manifest.description,)),), (source,))
    for path in filter(_FRONT_PAGE.fullmatch, inventory.files):
        if blocks := _opening(context.analysis.document(path), context):
            yield _quoted(blocks, path)
    yield from _package_docstring(context)
    if readme := context.analysis.readme:
        for block in (block for part in readme.parts[:_PARTS_SEARCHED] for block in part.blocks):
            if block.kind is BlockKind.PARAGRAPH and _defining(context).match(block.text):
                sentence = Paragraph(first_sentence(block.text, readme.path))
                yield Section("about", None, (sentence,), (Citation(readme.path, block.start, block.end),))


def _package_docstring(context: PageContext) -> Iterator[Section]:
    """Yield the doc of the index file of a package that holds most of the code."""
    paths = [PurePosixPath(file.path) for file in context.inventory.with_role(Role.SOURCE)]
    for index in paths:
        is_index = index.stem in (*INDEX_STEMS, "lib", "doc") or len(paths) == 1
        module = context.graph.symbols.get(str(index)) if is_index else None
        said = doc_paragraph(module, context)
        if module and said and 2 * sum(index.parent in path.parents for path in paths) > len(paths):
            yield Section("about", None, (Paragraph(said),), (cite_symbol(module),))


def _what_it_does(readme: Document, opening: Sequence[markup.Block], context: PageContext) -> list[Section]:
    """Quote the sections with a title such as "Features", as far as the opening has not."""
    sections = []
    end = 0
    for top in readme.parts[:_PARTS_SEARCHED]:
        if top.start <= end or not _WHAT_IT_DOES.fullmatch(top.title):
            continue
        first, *subparts = readme.section(f"^{re.escape(top.title)}$")
        if first.start != top.start:
            continue  # An earlier section has this title too.
        end = (first, *subparts)[-1].end
        own = [block for block in first.blocks if block not in opening]
        blocks: list[Block] = [*quote(own, readme.path)]
        if sum(len(block.text) for block in own) > _MAX_OPEN_TEXT:
            blocks = [Folded(context.wording.text("overview.whole_list"), tuple(blocks))]
        # A title with many sections below it is that of the whole document.
        for part in subparts if top is not readme.parts[0] else ():
            if quoted := quote(part.blocks, readme.path):
                blocks.append(Folded(part.title, quoted))
        if blocks:
            source = Citation(readme.path, first.start, end)
            sections.append(
                Section(f"quote:{top.title}", Heading(top.title.rstrip(":")), tuple(blocks), (source,))
            )
    return sections[:_MAX_SECTIONS]
