"""Asks a model for one section's paragraphs, and keeps those that pass the checks.

The model sees the topic's excerpts as numbered evidence (E1, E2...), and answers with paragraphs that each
name their evidence. It never writes a path or a line: the citations are those of the excerpts. If a
paragraph fails, the model is told why and asked once more. With the setting `verify`, a further call per
paragraph asks whether the evidence supports it.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from textwrap import dedent
from typing import TypeVar

import msgspec

from mkdocs_repoplan import llm
from mkdocs_repoplan.config import LlmSettings
from mkdocs_repoplan.errors import BadReply
from mkdocs_repoplan.graph.model import Relation, Symbol
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.model import Citation
from mkdocs_repoplan.pages.prose.checks import cited_text, find_fault, names_in, tidy, unknown_names
from mkdocs_repoplan.pages.prose.topics import Excerpt, ProseTopic
from mkdocs_repoplan.repo.model import Role

Shape = TypeVar("Shape")

MAX_PARAGRAPHS = 3
_MAX_EVIDENCE_TOKENS = 4000
"""More makes small models lose the thread, and large ones cost more for the same three paragraphs."""
_MAX_OUTPUT_TOKENS = 1200
_MAX_NEIGHBOURS = 4
"""How many callers, and how many callees, are named beside an excerpt."""
_MIN_EXCERPT_TOKENS = 20
_REPEAT_SIMILARITY = 0.6
"""A paragraph that has more of its words in common with an earlier one only repeats it."""


@dataclass(frozen=True, slots=True)
class CheckedParagraph:
    """A paragraph that may be shown, with the ids of its evidence."""

    text: str
    ids: tuple[str, ...]
    cited: tuple[Citation, ...]


@dataclass(frozen=True, slots=True)
class _EvidenceItem:
    """An excerpt as the model sees it. It has no path or line, so moved code asks the same question."""

    id: str
    excerpt: Excerpt
    text: str
    explained: str
    """The prose that opens the page which the excerpt stands for, if any."""
    callers: list[str]
    callees: list[str]


class _ReplyParagraph(msgspec.Struct):
    text: str
    evidence: list[str | int] = []


class _ProseReply(msgspec.Struct):
    paragraphs: list[_ReplyParagraph]


class _SupportVerdict(msgspec.Struct):
    supported: bool


@dataclass
class ProseRequest:
    """The request for one topic, and what has come of it."""

    topic: ProseTopic
    context: PageContext
    settings: LlmSettings
    openings: Mapping[str, str]
    """What has been written about each component, by slug."""
    passed: list[CheckedParagraph] = field(default_factory=list)
    dropped: int | None = None
    """None until a reply could be read."""

    def __post_init__(self) -> None:
        self._items = {f"E{n}": self._item(f"E{n}", e) for n, e in enumerate(self.topic.excerpts, 1)}
        self._system = llm.prompt("write_system.jinja", settings=self.settings)
        self._texts = dict.fromkeys(self._items, "")
        self._fit_excerpts()

    def _fit_excerpts(self) -> None:
        """Cut the excerpts to the tokens that the rest of the prompt leaves.

        They are taken shortest first, so that what a short one does not need goes to the long ones.
        """
        spare = self.settings.max_input_tokens - llm.count_tokens(self._system + self._prompt())
        room = min(_MAX_EVIDENCE_TOKENS, spare * 9 // 10)
        for done, item in enumerate(sorted(self._items.values(), key=lambda item: len(item.text))):
            self._texts[item.id] = llm.cut(
                item.text, max(room // (len(self._items) - done), _MIN_EXCERPT_TOKENS)
            )
            room -= llm.count_tokens(self._texts[item.id])

    @property
    def request(self) -> llm.Request:
        ids = llm.list_schema({"type": "string", "enum": list(self._items)}, len(self._items))
        paragraph = llm.object_schema(text={"type": "string"}, evidence=ids)
        schema = llm.object_schema(paragraphs=llm.list_schema(paragraph, MAX_PARAGRAPHS))
        return llm.Request(self._system, self._prompt(), schema, "section", _MAX_OUTPUT_TOKENS)

    def ask(self, client: llm.Client) -> None:
        """Fill `passed` and `dropped`, from both attempts if the first had a fault."""
        try:
            client.ask(self.request, self._accept)
        except BadReply:
            if self.dropped is None:
                raise
        if self.settings.verify:
            supported = [paragraph for paragraph in self.passed if self._is_supported(paragraph, client)]
            self.dropped = (self.dropped or 0) + len(self.passed) - len(supported)
            self.passed = supported

    def _accept(self, reply: object) -> None:
        """Keep a reply's good paragraphs, and raise the others' faults so that the client asks again."""
        faults = []
        paragraphs = _read(reply, _ProseReply).paragraphs[:MAX_PARAGRAPHS]
        for number, paragraph in enumerate(paragraphs, 1):
            checked = self._check(paragraph)
            if isinstance(checked, str):
                faults.append(f"Paragraph {number} {checked}.")
            elif len(self.passed) < MAX_PARAGRAPHS and not any(_repeats(checked, p) for p in self.passed):
                self.passed.append(checked)
        self.dropped = len(faults)
        if faults or not paragraphs:
            raise BadReply(" ".join(faults) or "There is no paragraph.")

    def _check(self, paragraph: _ReplyParagraph) -> CheckedParagraph | str:
        """Return a paragraph with its citations or, if it fails, the reason to tell the model."""
        text = tidy(paragraph.text)
        # Models also write an id as `[E1]`, `e1` or `1`.
        given = {f"E{str(id).strip('[] ').upper().removeprefix('E')}" for id in paragraph.evidence}
        if not given & self._items.keys():
            return "cites no evidence"
        if fault := find_fault(text):
            return fault
        # Small models miscount their evidence, so a paragraph also rests on whatever its names come from.
        named = names_in(text)
        for id, item in self._items.items():
            if item.excerpt.symbol.name in named or item.excerpt.symbol.qualname in named:
                given.add(id)
        unknown = self._unknown(text, given)
        for id in self._items:
            if not unknown:
                break
            still_unknown = self._unknown(text, given | {id})
            if still_unknown != unknown:
                given.add(id)
                unknown = still_unknown
        if unknown:
            return f"names {', '.join(unknown)}, which the code does not have"
        return CheckedParagraph(text, tuple(id for id in self._items if id in given), self._cited(given))

    def _unknown(self, text: str, ids: set[str]) -> list[str]:
        """Return the names in a text that neither the repository nor this evidence has."""
        return unknown_names(text, self._cited(ids), self.context.graph, self.context.inventory)

    def _cited(self, ids: set[str]) -> tuple[Citation, ...]:
        return tuple(item.excerpt.citation for id, item in self._items.items() if id in ids)

    def _is_supported(self, paragraph: CheckedParagraph, client: llm.Client) -> bool:
        """Ask the model, in a call of its own, whether the cited evidence bears a paragraph out."""
        request = llm.Request(
            llm.prompt("verify_system.jinja"),
            self._prompt("verify.jinja", paragraph.ids, paragraph=paragraph.text),
            llm.object_schema(reason={"type": "string"}, supported={"type": "boolean"}),
            "verdict",
            _MAX_OUTPUT_TOKENS // 3,
        )
        return client.ask(request, lambda reply: _read(reply, _SupportVerdict).supported)

    def _prompt(self, template: str = "write.jinja", ids: Sequence[str] = (), **values: object) -> str:
        items = [self._items[id] for id in ids or self._items]
        return llm.prompt(template, topic=self.topic, items=items, texts=self._texts, **values)

    def _item(self, id: str, excerpt: Excerpt) -> _EvidenceItem:
        graph, symbol = self.context.graph, excerpt.symbol
        inner = [symbol, *graph.members(symbol.id)]
        callers = [e.source for e in graph.incoming(symbol.id, Relation.CALLS)]
        callees = [e.target for s in inner for e in graph.outgoing(s.id, Relation.CALLS)]
        text = dedent(cited_text(excerpt.citation, self.context.inventory)).strip()
        explained = llm.cut(self.openings.get(excerpt.page, ""), self.settings.max_input_tokens // 24)
        return _EvidenceItem(
            id,
            excerpt,
            text,
            explained,
            self._main_neighbours(callers, inner),
            self._main_neighbours(callees, inner),
        )

    def _main_neighbours(self, ids: list[str], inner: list[Symbol]) -> list[str]:
        """Name the most important source symbols among `ids`, apart from the `inner` ones of the excerpt."""
        symbols = {self.context.graph.symbols[id] for id in ids}.difference(inner)
        files = self.context.inventory.files
        ranked = self.context.importance.ranked(
            s for s in symbols if s.id != s.path and files[s.path].role is Role.SOURCE
        )
        return [symbol.qualname for symbol in ranked[:_MAX_NEIGHBOURS]]


def _repeats(one: CheckedParagraph, other: CheckedParagraph) -> bool:
    """Say whether two paragraphs are much the same."""
    return SequenceMatcher(None, one.text.split(), other.text.split()).ratio() > _REPEAT_SIMILARITY


def _read(reply: object, shape: type[Shape]) -> Shape:
    """Convert a reply's JSON to a record, or raise `BadReply`."""
    try:
        return msgspec.convert(reply, shape)
    except msgspec.ValidationError as error:
        raise BadReply(f"The JSON does not follow the schema: {error}.") from error
