"""Asks a model for one whole page.

The model gets the page's purpose and questions, numbered evidence (E1, E2...), the computed figures (F1,
F2...) and an index of what else there is. It may first ask for more evidence, a few times. It answers with
sections of claims that each name their evidence, so it never writes a line number or draws an arrow.
"""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from msgspec import structs

from mkdocs_repoplan import llm
from mkdocs_repoplan.analysis.rankings import in_turns
from mkdocs_repoplan.config import LlmSettings
from mkdocs_repoplan.errors import BadReply
from mkdocs_repoplan.graph.model import Symbol
from mkdocs_repoplan.languages.kinds import CLASSES, Kind
from mkdocs_repoplan.pages.anchors import Anchor, anchor_of
from mkdocs_repoplan.pages.citations import citations_in
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.model import Citation
from mkdocs_repoplan.pages.prose import replies
from mkdocs_repoplan.pages.prose.checking import Claim, ClaimChecker
from mkdocs_repoplan.pages.prose.checks import LINK, find_fault, names_in, tidy, unknown_names
from mkdocs_repoplan.pages.prose.evidence import Evidence, EvidenceMaker, numbered
from mkdocs_repoplan.pages.prose.figures import Figure
from mkdocs_repoplan.pages.prose.selection import MAX_ITEMS, Candidates
from mkdocs_repoplan.pages.prose.stored import VERSION, BlockForm, StoredBlock, StoredProse, StoredSection
from mkdocs_repoplan.pages.prose.symbol_diagram import MAX_BOXES
from mkdocs_repoplan.planning.file_listing import lines_within
from mkdocs_repoplan.planning.model import PlannedPage
from mkdocs_repoplan.repo.model import Role

MAX_ROUNDS = 2
"""How often the model may ask for more evidence before it must write."""
_MAX_FIGURES = 20
_MAX_LABEL_LENGTH = 100
_SMALL_CONTEXT = 6000
"""Below so many input tokens, the instructions are short, and ask only for paragraphs and lists."""
_WORDS = range(150, 1500)
"""How long a page is asked to be, at most. Within this range it follows the amount of evidence."""
_EVIDENCE_TOKENS_PER_WORD = 10
_OUTPUT_TOKENS_PER_WORD = 6
"""Names and the JSON around the claims make a word cost several tokens, and models write more than asked."""
_USUAL_WORDS_PER_CLAIM = 20


class _ListShares:
    """The most that each list may take of the input tokens, as a divisor. The evidence gets what is left."""

    PAGES = 16
    FIGURES = 14
    INDEX = 30
    RETRY = 20
    """Left free for the reason of a retry, and the schema."""


def brief_of(planned: PlannedPage, settings: LlmSettings) -> str:
    """Return a digest of what a page is asked to be. When that changes, the page is written anew."""
    purpose = planned.purpose if planned.is_component and not planned.has_stock_purpose else ""
    asked = settings.language, settings.audience, settings.instructions, purpose, planned.questions
    return hashlib.sha256(repr(asked).encode()).hexdigest()[:8]


def size_of(planned: PlannedPage, context: PageContext) -> int:
    """Return how many lines of code a page is about."""
    if not planned.is_component:
        return sum(file.lines for file in context.inventory.with_role(Role.SOURCE))
    symbols = filter(None, map(context.graph.symbols.get, planned.symbols))
    return sum(file.lines for file in context.citable(planned.files)) + sum(s.end - s.start for s in symbols)


def shared_instructions(context: PageContext, settings: LlmSettings) -> str:
    """Return the start of every page's request: the rules and the wiki's pages. Providers can cache it."""
    pages = context.plan.pages
    room = settings.max_input_tokens // _ListShares.PAGES
    titles = [f"{page.slug}: {page.title}" for page in pages]
    lines = [
        title if page.has_stock_purpose or not page.purpose else f"{title}. {page.purpose}"
        for title, page in zip(titles, pages, strict=True)
    ]
    listed = lines if lines_within(lines, room) == lines else lines_within(titles, room)
    is_short = settings.max_input_tokens < _SMALL_CONTEXT
    return llm.prompt("write_system.jinja", settings=settings, pages=listed, is_short=is_short)


@dataclass
class PageWriter:
    """The requests for one page, and what has come of them."""

    planned: PlannedPage
    candidates: Candidates
    figures: Sequence[Figure]
    instructions: str
    maker: EvidenceMaker
    context: PageContext
    client: llm.Client
    kept: int = 0
    dropped: int = 0
    _asked_for: list[Evidence] = field(default_factory=list)
    _evidence: dict[str, Evidence] = field(default_factory=dict)

    def expected_requests(self) -> list[llm.Request]:
        """Return the first request and, for the estimate of a dry run, one as large as the check would be."""
        requests = [self._request(MAX_ROUNDS)]
        if self.client.settings.verify:
            claim = Claim("word " * _USUAL_WORDS_PER_CLAIM, tuple(self._evidence)[:1])
            claims = [claim] * (self._words() // _USUAL_WORDS_PER_CLAIM)
            requests.append(self._checker().verdicts_request([Claim("", tuple(self._evidence)), *claims]))
        return requests

    def write(self) -> StoredProse:
        """Have the page written and checked. If no claim is left, it notes the evidence that gave nothing."""
        drafts = self._ask()
        claims = [claim for section in drafts for claim in self._claims(section)]
        checked = self._checker().checked(claims)
        self.kept = sum(map(len, checked))
        self.dropped = checked.count([])
        results = iter(checked)
        sections = []
        for draft in drafts:
            blocks = []
            for block in draft.blocks:
                kept = tuple(claim for _ in block.claims for claim in next(results))
                blocks.append(structs.replace(self._illustrated(block), claims=kept))
            if any(block.claims for block in blocks):
                sections.append(StoredSection(draft.heading, tuple(blocks)))
        shown = [cited for item in self._evidence.values() for cited in item.citations]
        prose = StoredProse(
            VERSION,
            self.planned.slug,
            brief_of(self.planned, self.client.settings),
            tuple(sections),
            size=size_of(self.planned, self.context),
            subjects=self._anchors(self.candidates.subjects),
            fruitless=() if sections else self._anchors(shown),
        )
        in_figures = citations_in(tuple(figure.blocks for figure in self._figures.values()))
        paths = {cited.path for cited in in_figures}
        paths.update(path for item in self._evidence.values() for path in item.paths)
        return with_files_read(prose, paths, self.context)

    def _ask(self) -> list[replies.SectionReply]:
        """Return the model's sections, after giving it the evidence that it asks for."""
        rounds_left = MAX_ROUNDS
        while True:
            reply = self._ask_once(rounds_left)
            named = in_turns(*map(self._named, reply.more[: replies.MAX_ASKED_FOR]))
            if rounds_left and any(item not in self._evidence.values() for item in named):
                self._asked_for += named
                rounds_left -= 1
            elif reply.has_claims:
                return [self._tidied(section) for section in reply.sections[: replies.MAX_SECTIONS]]
            else:
                rounds_left = 0

    def _ask_once(self, rounds_left: int) -> replies.PageReply:
        def accept(reply: object) -> replies.PageReply:
            page = replies.read(reply, replies.PageReply)
            if not (page.has_claims or (page.more and rounds_left)):
                raise BadReply("It has no section with a claim.")
            return page

        return self.client.ask(self._request(rounds_left), accept)

    def _request(self, rounds_left: int) -> llm.Request:
        """Choose the evidence that fits beside the rest of the prompt, and return the request."""
        limit = self.client.settings.max_input_tokens
        figures = self._figures
        room = limit // _ListShares.FIGURES // max(len(figures), 1)
        may_ask = bool(rounds_left) and limit >= _SMALL_CONTEXT
        values = {
            "page": self.planned,
            "figures": {id: (each.title, llm.cut(each.summary, room)) for id, each in figures.items()},
            "may_ask": may_ask,
        }
        frame = llm.prompt("write.jinja", items={}, index=["..."], words=_WORDS.stop, **values)
        reserved = limit // _ListShares.RETRY + (limit // _ListShares.INDEX if may_ask else 0)
        room = max(limit - reserved - llm.count_tokens(self.instructions + frame), limit // 4)
        chosen = self.candidates.within(room, self._asked_for)
        self._evidence = numbered(sorted(chosen, key=_reading_order))
        names = dict.fromkeys(item.name for item in self.candidates.left_out(chosen))
        index = lines_within(names, limit // _ListShares.INDEX)
        words = self._words()
        return llm.Request(
            self.instructions,
            llm.prompt("write.jinja", items=self._evidence, index=index, words=words, **values),
            replies.page_schema(list(self._evidence), list(figures), may_ask=may_ask and bool(index)),
            "page",
            words * _OUTPUT_TOKENS_PER_WORD,
            shared_schema=replies.page_schema(_ids("E", MAX_ITEMS), _ids("F", _MAX_FIGURES), may_ask=True),
        )

    def _words(self) -> int:
        words = sum(item.tokens for item in self._evidence.values()) // _EVIDENCE_TOKENS_PER_WORD
        return round(min(max(words, _WORDS.start), _WORDS.stop), -1)

    @property
    def _figures(self) -> Mapping[str, Figure]:
        """The figures that the model is offered, by id."""
        if self.client.settings.max_input_tokens < _SMALL_CONTEXT:
            return {}
        return dict(zip(_ids("F", _MAX_FIGURES), self.figures, strict=False))

    def _named(self, name: str) -> list[Evidence]:
        """Return what the model asks for: an entry of the index, or any symbol, file or heading."""
        name = _bare(name)
        found = [item for item in (*self.candidates.code, *self.candidates.guides) if item.name == name]
        if name in self.context.inventory.files:
            return [self.maker.of(each) for each in self.maker.excerpts.of_file(name)]
        for symbol in self._symbols(name)[:2]:
            excerpts = self.maker.excerpts.overlapping(symbol.path, symbol.start, symbol.end)
            found += map(self.maker.of, excerpts[:1] if symbol.kind in CLASSES else excerpts)
        return found or [self.maker.of(each) for each in self.maker.excerpts.titled_in(name)]

    def _symbols(self, name: str) -> list[Symbol]:
        """Return the symbols that a name may mean: those in the evidence if any, most important first."""
        found = self.context.graph.matching(_bare(name).replace("::", "."))
        paths = {cited.path for item in self._evidence.values() for cited in item.citations}
        return self.context.importance.ranked([each for each in found if each.path in paths] or found)

    def _tidied(self, section: replies.SectionReply) -> replies.SectionReply:
        """Hold a section to its limits. A heading or a column that would not pass as a claim is left out."""
        blocks = []
        for block in section.blocks[: replies.MAX_BLOCKS]:
            columns = [self._label(column) for column in block.columns if block.kind is BlockForm.TABLE]
            kind = BlockForm.LIST if block.kind is BlockForm.TABLE and not columns else block.kind
            claims = block.claims[: replies.MAX_CLAIMS]
            blocks.append(structs.replace(block, kind=kind, columns=columns, claims=claims))
        return replies.SectionReply(self._label(section.heading), blocks)

    def _label(self, text: str) -> str:
        """Return a heading or a column's title as plain text, or nothing if it fails the checks."""
        text = tidy(text).lstrip("# ")
        titles = {page.slug: page.title for page in self.context.plan.pages}
        plain = LINK.sub(lambda link: titles.get(link[1], ""), text).replace("`", "")
        is_sound = len(text) <= _MAX_LABEL_LENGTH and not find_fault(plain.rstrip("?:"))
        if not is_sound or unknown_names(text, (), self.context.graph, self.context.inventory):
            return ""
        return plain

    def _claims(self, section: replies.SectionReply) -> Iterator[Claim]:
        follows = ""
        for block in section.blocks:
            for claim in block.claims:
                text = tidy(claim.text)
                evidence = replies.evidence_ids(claim.evidence, self._evidence)
                yield Claim(text, evidence, section.heading, tuple(block.columns), follows)
                follows = text

    def _illustrated(self, block: replies.BlockReply) -> StoredBlock:
        """Return a block without its claims, but with the figures, code and diagram that follow them."""
        ids = [id.strip("[] ").upper() for id in block.show]
        figures = [self._figures[id].key for id in ids if id in self._figures]
        excerpts = [item.citations[0] for id in ids if (item := self._evidence.get(id)) and item.is_excerpt]
        meant = [symbol for name in block.diagram[:MAX_BOXES] for symbol in self._symbols(name)[:1]]
        return StoredBlock(
            block.kind,
            tuple(block.columns),
            figures=tuple(figures),
            excerpts=self._anchors(excerpts),
            diagram=self._anchors(symbol for symbol in meant if symbol.kind is not Kind.FILE),
        )

    def _checker(self) -> ClaimChecker:
        return ClaimChecker(self.planned.title, self._evidence, self.context, self.client)

    def _anchors(self, cited: Iterable[Citation | Symbol]) -> tuple[Anchor, ...]:
        return tuple(
            dict.fromkeys(anchor_of(each, self.context.graph, self.context.inventory) for each in cited)
        )


def with_files_read(prose: StoredProse, shown: Iterable[str], context: PageContext) -> StoredProse:
    """Note the files that prose may tell of, so that it can be withdrawn if one is later kept back.

    They are the files that the model was shown, and those that the text names or whose definitions it names.
    """
    paths = {*prose.read, *shown}
    for text in prose.texts:
        # A heading has lost its backticks, so any word with a capital may be a class.
        for name in {*names_in(text), *re.findall(r"\b[A-Z]\w+", text)}:
            defined_in = {symbol.path for symbol in context.graph.matching(name)}
            if len(defined_in) == 1:
                paths |= defined_in
    words = set(re.findall(r"\w+", " ".join(prose.texts).lower()))
    stems = {
        file.path: PurePosixPath(file.path).stem.lower() for file in context.inventory.with_role(Role.SOURCE)
    }
    stem_counts = Counter(stems.values())
    paths.update(path for path, stem in stems.items() if stem in words and stem_counts[stem] == 1)
    return structs.replace(prose, read=tuple(sorted(paths)))


def _bare(name: str) -> str:
    """Return a name without the backticks and parentheses that models put around it."""
    return name.strip("` ").removesuffix("()")


def _reading_order(item: Evidence) -> tuple[bool, str, int]:
    """The code comes first, file by file, and then all text. Other pages' claims keep their order."""
    if item.is_code:
        return False, item.citations[0].path, item.citations[0].start
    return True, item.title, 0


def _ids(letter: str, count: int) -> list[str]:
    return [f"{letter}{number}" for number in range(1, count + 1)]
