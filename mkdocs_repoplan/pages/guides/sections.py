"""Quotes the passages that belong to a page, as far as it has room, and links to the others."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby, takewhile

from mkdocs_repoplan import markup
from mkdocs_repoplan.analysis.key_concepts import find_key_concepts
from mkdocs_repoplan.analysis.passages import GuideKind, Passage
from mkdocs_repoplan.graph.mentions import project_names
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.guides.placement import (
    Excerpt,
    document_name,
    explains_code,
    is_past_or_foreign,
)
from mkdocs_repoplan.pages.model import (
    Block,
    Bullets,
    Citation,
    FileLink,
    Folded,
    Heading,
    Line,
    Prose,
    Section,
)
from mkdocs_repoplan.pages.sections import MAX_SOURCES, insert_before_files, quote, worth_quoting

GUIDES = Section("guides", None, (), ())
"""A writer puts this where its page is to have the passages. Without it, they come last."""

_MAX_EXCERPTS = 5
_MAX_WORDS = 1500
"""What one page quotes in all."""
_WORDS_PER_LINE = 3
"""A line counts for at least so many words, so that listings take up room too."""
_FEWEST_WORDS = 12
"""An excerpt with less prose only points elsewhere, or introduces a listing."""
_LIST_OF_SETTINGS = 3
"""A passage that describes so many settings is a list of them, whose defaults the code knows better."""
_MAX_OPENING_BLOCKS = 4
"""A longer excerpt would keep the reader from the rest of the page."""
_MAX_DOCUMENTS = 6
_MAX_LINKS = 8
"""For each document."""
_MAX_GUIDES = 2
_MIN_GUIDE_PASSAGES = 8
"""A library with so few guides keeps what it has to say in those with so many sections."""
_MAX_FOLDED_WORDS = 4000
_MOSTLY = 0.6
"""A passage is a copy if the wiki already has this share of its text, as that of a docstring."""
_FEWEST_WORDS_OF_COPY = 50
"""Shorter passages, such as those on similar options, are alike although neither is a copy."""
_REFERS_BACK = re.compile(
    r"\b(as (\w+ ){1,2}(above|earlier|previously)|the (above|previous|preceding) (examples?|sections?|code)"
    r"|(examples?|code) above)\b",
    re.I,
)
_SHINGLE_WORDS = 4
_NO_PROSE = re.compile(r"<pre>.*?</pre>|<[^<>]*>", re.S)
_WORD = re.compile(r"\w+")


def with_guides(
    pages: Mapping[str, Sequence[Section]], excerpts: Mapping[str, Sequence[Excerpt]], context: PageContext
) -> dict[str, list[Section]]:
    """Return the sections of each page, by its slug, with the passages that belong there."""
    quoter = Quoter(context, (section for sections in pages.values() for section in sections))
    titles = {page.slug: page.title for page in context.plan.pages}
    result = {}
    for slug, sections in pages.items():
        place = sections.index(GUIDES) if GUIDES in sections else len(sections)
        guides = quoter.sections(excerpts.get(slug, ()))
        ordered = [*sections[:place], *guides, *sections[place + 1 :]]
        ordered = [each for each in ordered if not _is_example_from(each, guides)]
        namesakes = [each for each in guides if each.heading == Heading(titles.get(slug, ""))]
        if namesakes and len(namesakes[0].blocks) <= _MAX_OPENING_BLOCKS:
            ordered = _with_opening(ordered, namesakes[0])
        result[slug] = ordered
    if (unplaced := _long_guides(context)) and (main := _main_page(context)) in result:
        insert_before_files(result[main], quoter.folded(unplaced))
    return result


def _long_guides(context: PageContext) -> list[Passage]:
    """Return the passages on the code, for a library whose manual is one or two long guides."""
    if context.analysis.is_application:
        return []
    documents = context.analysis.passages.by_document.values()
    guides = [each for each in documents if each and each[0].kind is GuideKind.GUIDE]
    long = [each for each in guides if len(each) >= _MIN_GUIDE_PASSAGES]
    if len(long) > _MAX_GUIDES:
        return []
    passages = (passage for each in long for passage in each if passage.path not in context.hosted)
    return [
        each for each in passages if each.parents and explains_code(each) and not is_past_or_foreign(each)
    ]


def _main_page(context: PageContext) -> str:
    """Return the slug of the page that has a library's main definition."""
    example = context.analysis.first_example
    concepts = find_key_concepts(
        context.analysis, example.symbols if example else (), context.page_and_parent
    )
    homes = (context.homes.of_symbol(concept.symbol.id) for concept in concepts)
    return next((home.slug for home in homes if home), "")


def _is_example_from(section: Section, guides: Iterable[Section]) -> bool:
    """True for a page's example if the page also quotes the passage that it was taken from."""
    quoted = (source for guide in guides if guide.key != GUIDES.key for source in guide.sources)
    return section.key == "example" and any(_overlaps(each, section.sources[0]) for each in quoted)


def _with_opening(sections: Sequence[Section], opening: Section) -> list[Section]:
    """Move a section that has the page's own title up, to stand before the first heading without its own."""
    others = [each for each in sections if each is not opening]
    place = next((index for index, each in enumerate(others) if each.heading), len(others))
    return [*others[:place], replace(opening, heading=None), *others[place:]]


class Quoter:
    """Makes sections of excerpts, without the text that the wiki has elsewhere."""

    def __init__(self, context: PageContext, written: Iterable[Section] = ()) -> None:
        self._context = context
        self._quoted: dict[str, set[str]] = defaultdict(set)
        self._said: set[tuple[str, ...]] = set()
        """The runs of words in all that is quoted, from whatever file."""
        self._sources: list[Citation] = []
        self._shown: set[Passage] = set()
        for section in written:
            for prose in _prose_in(section.blocks):
                self._quoted[prose.path].add(prose.html)
                self._said.update(_shingles(prose.html))
            self._sources += section.sources
        self._described_settings: dict[str, list[int]] = defaultdict(list)
        """By document, the lines from which the tables of settings have their descriptions."""
        for setting in context.analysis.system.settings:
            if place := setting.description_place:
                self._described_settings[place.path].append(place.start)
        self._project_names = project_names(context.inventory)
        self._settings = {setting.name for setting in context.analysis.system.settings}

    def sections(
        self, excerpts: Iterable[Excerpt], max_excerpts: int = _MAX_EXCERPTS, room: int = _MAX_WORDS
    ) -> list[Section]:
        """Return a section for each of the best excerpts, in the documents' order, and one of links."""
        shown: list[list[Passage]] = []
        linked: list[Passage] = []
        old: dict[str, Passage] = {}
        for excerpt in excerpts:
            first = excerpt.passages[0]
            if self._context.analysis.named_code.is_old_document(first.path):
                old.setdefault(first.path, first)
                continue
            passages = self._untold(excerpt.passages)
            if sum(each.word_count for each in passages) < _FEWEST_WORDS:
                continue
            is_repeat = any(each[0].title.lower() == passages[0].title.lower() for each in shown)
            if passages[0].path in self._context.hosted or len(shown) == max_excerpts or is_repeat:
                linked.append(passages[0])
                continue
            fitting = _fitting(filter(self._is_current, passages), room)
            if sum(each.word_count for each in fitting) < _FEWEST_WORDS or self._refers_back(fitting[0]):
                linked.append(passages[0])
                continue
            linked += [each for each in passages if each.start > fitting[-1].start]
            if original := [each for each in fitting if not self._is_copy(each)]:
                shown.append(original)
                room -= sum(map(_size, original))
                self._remember(original)
                self._shown.update(original)
        documents = [passages[0].path for passages in shown]
        shown.sort(key=lambda passages: (documents.index(passages[0].path), passages[0].start))
        return [*filter(None, map(self._section, shown)), *self._links(linked, list(old.values()))]

    def folded(self, passages: Sequence[Passage]) -> list[Section]:
        """Return one section in which each of these passages that no page has quoted is folded."""
        left = [
            each
            for each in self._untold(passages)
            if each not in self._shown and each.word_count >= _FEWEST_WORDS
        ]
        fitting = _fitting((each for each in left if self._is_current(each)), _MAX_FOLDED_WORDS)
        sections = [
            section for each in fitting if not self._is_copy(each) and (section := self._section([each]))
        ]
        if not sections:
            return []
        blocks = tuple(Folded(each.heading.text, each.blocks) for each in sections if each.heading)
        cited: dict[str, Citation] = {}
        for source in (source for each in sections for source in each.sources):
            cited[source.path] = replace(cited.get(source.path, source), end=source.end)
        heading = self._context.wording.heading("guides.rest")
        return [Section("rest-of-guide", heading, blocks, tuple(cited.values()))]

    def _untold(self, passages: Sequence[Passage]) -> list[Passage]:
        """Return the passages that no page has yet. What stands below a setting's heading goes with it."""
        listed = {each.title for each in passages if self._is_in_table_of_settings(each)}
        return [
            each for each in passages if listed.isdisjoint((*each.parents, each.title)) and self._is_new(each)
        ]

    def _is_in_table_of_settings(self, passage: Passage) -> bool:
        described = sum(
            passage.start <= line <= passage.end for line in self._described_settings[passage.path]
        )
        return described >= (1 if passage.title.partition(" ")[0] in self._settings else _LIST_OF_SETTINGS)

    def _is_new(self, passage: Passage) -> bool:
        """False if a page quotes the passage to its end."""
        quoted = self._quoted.get(passage.path)
        if not quoted or not any(_overlaps(source, passage) for source in self._sources):
            return True
        return not any(block.html in quoted for block in self._content(passage)[-1:])

    def _is_copy(self, passage: Passage) -> bool:
        """True if the wiki has most of its text from another file. What is quoted from its own is cut out."""
        if passage.has_compose_file:
            # Those for different databases have the same notes, and differ in their listings.
            return False
        quoted = self._quoted.get(passage.path, set())
        untold = (block for block in self._content(passage) if block.html not in quoted)
        shingles = [each for block in untold for each in _shingles(block.html)]
        return sum(each in self._said for each in shingles) > _MOSTLY * len(shingles)

    def _remember(self, passages: Iterable[Passage]) -> None:
        for passage in passages:
            for block in self._content(passage) if passage.word_count >= _FEWEST_WORDS_OF_COPY else ():
                self._said.update(_shingles(block.html))

    def _refers_back(self, passage: Passage) -> bool:
        """True if it starts with such words as `as shown above`, so that it cannot stand first."""
        return any(_REFERS_BACK.search(block.text) for block in self._content(passage)[:1])

    def _is_current(self, passage: Passage) -> bool:
        return not self._context.analysis.named_code.is_outdated(passage)

    def _content(self, passage: Passage) -> list[markup.Block]:
        return worth_quoting(self._context.analysis.passages.blocks(passage))

    def _section(self, passages: Sequence[Passage]) -> Section | None:
        first = passages[0]
        quoted = self._quoted.get(first.path, set())
        subtitle_level = min((each.level for each in passages[1:]), default=0)
        blocks: list[Block] = []
        for passage in passages:
            if passage is not first:
                blocks.append(Heading(passage.title, min(passage.level - subtitle_level + 3, 6)))
            blocks += quote((each for each in self._content(passage) if each.html not in quoted), first.path)
        blocks = _without_empty_headings(blocks)
        if not blocks:
            return None
        heading = Heading(self._title(first))
        return Section(f"guide:{first.path}:{first.title}", heading, tuple(blocks), self._cite_runs(passages))

    def _cite_runs(self, passages: Sequence[Passage]) -> tuple[Citation, ...]:
        """Cite each run of passages that follow one another in their document."""
        document = self._context.analysis.passages.by_document[passages[0].path]
        runs = (list(run) for is_shown, run in groupby(document, passages.__contains__) if is_shown)
        return tuple(Citation(run[0].path, run[0].start, run[-1].end) for run in runs)

    def _title(self, passage: Passage) -> str:
        """Return a passage's heading. One word, such as `Usage`, needs the heading above it."""
        if not passage.title:
            return document_name(passage).capitalize() or passage.path
        if stacked := self._headings_just_before(passage):
            return f"{stacked[-1].title} … {passage.title}"
        above = passage.parents[-1:] if passage.level > 1 and " " not in passage.title else ()
        # The project's name, which a README has for its title, adds nothing.
        telling = [title for title in above if title.lower() not in self._project_names]
        return ": ".join(dict.fromkeys([*telling, passage.title]))

    def _headings_just_before(self, passage: Passage) -> list[Passage]:
        """Return the headings that share a passage's text, as `get` and `post` may. Nearest first."""
        document = self._context.analysis.passages.by_document[passage.path]
        earlier = reversed(document[: document.index(passage)])
        return list(takewhile(lambda each: each.level == passage.level and each.start == each.end, earlier))

    def _links(self, passages: Iterable[Passage], old: Sequence[Passage]) -> list[Section]:
        """Link to passages, and with a warning to the documents of those that are `old`."""
        by_document: dict[str, list[Passage]] = defaultdict(list)
        for passage in passages:
            has_room = passage.path in by_document or len(by_document) < _MAX_DOCUMENTS
            if has_room and len(by_document[passage.path]) < _MAX_LINKS and self._is_current(passage):
                by_document[passage.path].append(passage)
        documents = [sorted(each, key=lambda passage: passage.start) for each in by_document.values() if each]
        wording = self._context.wording
        lines = [self._link_line(each) for each in documents]
        lines += [wording.line("guides.old", document=FileLink(each.path, each.path)) for each in old]
        if not lines:
            return []
        sources = tuple(map(_cite, [*(each[0] for each in documents), *old][:MAX_SOURCES]))
        return [Section("guides", wording.heading("guides.heading"), (Bullets(tuple(lines)),), sources)]

    def _link_line(self, passages: Sequence[Passage]) -> Line:
        """Return a link to a document, and the headings. Those of the site's own page are found there."""
        path, wording = passages[0].path, self._context.wording
        titled = [each for each in passages if each.title]
        if not titled:
            return (FileLink(path, path),)
        is_hosted = path in self._context.hosted
        headings = (each.title if is_hosted else replace(_cite(each), label=each.title) for each in titled)
        return wording.line("guides.link", document=FileLink(path, path), headings=wording.listed(headings))


def _prose_in(blocks: Iterable[Block]) -> Iterator[Prose]:
    for block in blocks:
        if isinstance(block, Prose):
            yield block
        elif isinstance(block, Folded):
            yield from _prose_in(block.blocks)


def _shingles(html: str) -> Iterator[tuple[str, ...]]:
    """Yield each run of a few words of prose. A copy that was slightly edited still has most of them."""
    words = _WORD.findall(_NO_PROSE.sub(" ", html))
    return zip(*(words[start:] for start in range(_SHINGLE_WORDS)), strict=False)


def _without_empty_headings(blocks: Sequence[Block]) -> list[Block]:
    kept: list[Block] = []
    for block in reversed(blocks):
        following = kept[-1] if kept else Heading("", 0)
        if not (
            isinstance(block, Heading) and isinstance(following, Heading) and following.level <= block.level
        ):
            kept.append(block)
    return kept[::-1]


def _size(passage: Passage) -> int:
    return max(passage.word_count, _WORDS_PER_LINE * (passage.end - passage.start))


def _fitting(passages: Iterable[Passage], room: int) -> list[Passage]:
    """Return the first passages, as many as fit whole."""
    taken = []
    for passage in passages:
        room -= _size(passage)
        if room < 0:
            break
        taken.append(passage)
    return taken


def _overlaps(source: Citation, other: Passage | Citation) -> bool:
    return source.path == other.path and source.start <= other.end and other.start <= source.end


def _cite(passage: Passage) -> Citation:
    return Citation(passage.path, passage.start, passage.end)
