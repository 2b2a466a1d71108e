"""Finds the reasons that the authors gave for their design: in decision records, guides and comments.

A false find costs more than a missed one. So a section counts only by its heading or its document's name,
a single paragraph only in a document that presents the project, and a comment only if it both states a
choice and says why.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import PurePosixPath

from mkdocs_repoplan import markup
from mkdocs_repoplan.analysis.inputs import AnalysisInputs
from mkdocs_repoplan.analysis.passages import GuideKind, Passage, Passages
from mkdocs_repoplan.graph.mentions import project_names
from mkdocs_repoplan.graph.model import Symbol
from mkdocs_repoplan.repo.model import DocumentKind, File, Role, source_lines
from mkdocs_repoplan.repo.text import decode, with_line_feeds
from mkdocs_repoplan.system.model import Place

_REASON_TITLE = re.compile(
    r"\W*(why\b(?!.*\b(i|my|me|you|your|errors?|fail\w*|contribut\w+|sponsor\w*|donat\w+|licen[cs]e)\b).*"
    r"|(\w+ )?(rationale|philosoph(y|ies)|motivation|trade-?offs)|(project |design )?(goals?|non[- ]?goals)"
    r"|goals (and|&) non[- ]?goals|(key )?(design|guiding|core|architectur\w+) (decisions|principles|choices"
    r"|opinions|considerations)|alternatives considered"
    r"|how (is|does) \S+ (differ(ent)?|compare) (from|to|with) .*"
    r"|(comparisons?|compared) (to|with) .*|differences? from .*|what \S+ is not|out of scope)\W*",
    re.I,
)
_COMPARISON_TITLE = re.compile(
    r"\W*((feature )?comparisons?|alternatives|similar (projects|tools|libraries)|prior art)\W*", re.I
)
_PRESENTS_PROJECT = re.compile(
    r"(docs?|documentation)/((src|source|content|docs|en|guides?)/)*"
    r"(what[-_]is[-_][\w-]+|about|intro(duction)?|overview|index)\.\w+",
    re.I,
)
_AIM = (
    r"(\bNAME\b[^.]{0,80}?|^It|\. It) (is|was) (designed|built|meant|intended) (to be|for|around)\b"
    r"|\b(NAME|it|we) (aims?|strives?) (to|for)\b"
    r"|\b(its|our|NAME.s|the) (main |primary )?(goal|aim|mission|philosophy) (of (NAME|this project) )?is\b"
    r"|\b(NAME|it) was (born|created|started|written) (from|out of|because|to)\b"
    r"|\b(NAME|it) (is not|isn.t) (meant|intended|designed)\b"
    r"|\bNAME (is|was) [^.]{0,80}\b(alternative to|replacement for|inspired by)\b"
    r"|\bunlike [^.]{1,60}, NAME\b"
    r"|\byou (probably|may|might) (want|prefer) (?!to (?!use|try))[^.]{1,60} instead\b"
    r"|\bif you (need|want|are looking for) [^.]{1,100}\b(consider|try|check out) [^.]{1,60} instead\b"
)
"""What the project is meant to be, what it is like, and when to take another. NAME is the project's."""
_HOW_TO_TITLE = re.compile(
    r"install|usage|config|option|example|contribut|licen[cs]e|sponsor|\b(api|tests?|testing|develop\w+)\b",
    re.I,
)
_OPENING_PASSAGES = 8
_POLICY_TITLE = re.compile(r"\W*(feature requests?|new features|(project )?(scope|status))\W*", re.I)
_POLICY = re.compile(
    r"feature[- ](freeze|complete)|maintenance[- ](mode|only)|out\sof\sscope|no\snew\sfeatures", re.I
)
"""A section such as `Feature requests` counts only if it says what the project will not become."""
_ONLY_DESCRIBES = re.compile(r"architecture|internals", re.I)
_STATUS = re.compile(
    r"^\W*status\W{1,12}(accepted|proposed|rejected|deprecated|superseded|draft|implemented|approved"
    r"|withdrawn|obsolete)",
    re.I | re.M,
)
_OUTCOME_TITLE = re.compile(r"\W*(the )?(decision( outcome)?|summary)\W*", re.I)

_COMMENT_BLOCK = re.compile(r"(?:^[ \t]*(?://|#(?=[ :\n])).*\n)+", re.M)
_COMMENT_MARK = re.compile(r"^[ \t]*(?://[/!]?|#:?) ?", re.M)
_INTENT = re.compile(
    r"\b(?<!can )(deliberate(ly)?|intentional(ly)?|on purpose|by design|trade-?off"
    r"|we (chose|decided|opted|prefer)"
    r"|the reason (for|is|we|why)|design (decision|choice))\b"
)
_CHOICE = re.compile(
    r"\b(instead of|rather than|we (do not(?! need)|don't(?! need)|never|always|avoid|use|keep|store))\b"
)
_BECAUSE = re.compile(r"\b(because|since(?! v?\d| version)|therefore|to (avoid|prevent)|for \w+ reasons)\b")
_PURPOSE = re.compile(r"\b(so|in order to|otherwise|as)\b|: ")
"""Words that may start a reason. They count only beside a stated intent."""
_NO_DESIGN = re.compile(
    r"todo|fixme|hack|xxx|workaround|work around|for now|mypy|pyright|lint|type.?check|typescript|circular"
    r"|compiler|deprecat|copyright|\btests?\b|^\s*[:@]\w|>>>|[{;]$|typing|\A(if|when)\b|should\s+be\s+used|be\s+sure",
    re.M,
)
_FEWEST_WORDS, _MOST_WORDS = 14, 120
_FEWEST_IN_CODE = 3
_GENERATED_CHANGES = re.compile(r"(^|/)(migrations?|migrate|alembic)/")


@dataclass(frozen=True, slots=True)
class DecisionRecord:
    """A document on one decision."""

    title: str
    status: str
    """The authors' word, in lower case. Empty if they give none."""
    place: Place
    passages: tuple[Passage, ...]
    outcome: Passage | None
    """The passage that states what was decided."""

    @property
    def is_in_force(self) -> bool:
        """False for one that is undecided or undone. Where no status is given, the record is the decision."""
        return self.status in ("", "accepted", "implemented", "approved")


@dataclass(frozen=True, slots=True)
class CodeReason:
    """A paragraph of a comment or docstring that says why the code is as it is."""

    symbol: Symbol
    """The definition that it describes or stands in."""
    place: Place
    text: str
    is_deliberate: bool
    """Whether it says outright that this was a decision."""
    is_doc: bool


@dataclass(frozen=True, slots=True)
class Aim:
    """A paragraph on the project's aim or its alternatives, with the list that it announces."""

    path: str
    blocks: tuple[markup.Block, ...]


class Reasons:
    """All that the authors say on why the project is built as it is."""

    def __init__(self, inputs: AnalysisInputs, passages: Passages) -> None:
        self._inventory, self._graph = inputs.inventory, inputs.graph
        self._passages = passages

    @property
    def fill_a_page(self) -> bool:
        """Whether there is enough to gather. A comment or two is not."""
        return bool(self.records or self.sections) or len(self.in_code) >= _FEWEST_IN_CODE

    @cached_property
    def records(self) -> list[DecisionRecord]:
        """In the order of their paths, which mostly start with a number or a date."""
        found = []
        for path, passages in sorted(self._passages.by_document.items()):
            if passages and passages[0].kind is GuideKind.DECISION:
                status = _STATUS.search(self._inventory.text(path))
                title = next((each.title for each in passages if each.title), PurePosixPath(path).stem)
                outcome = next((each for each in passages if _OUTCOME_TITLE.fullmatch(each.title)), None)
                place = Place(path, passages[0].start, passages[-1].end)
                word = status[1].lower() if status else ""
                found.append(DecisionRecord(title, word, place, tuple(passages), outcome))
        return found

    @cached_property
    def sections(self) -> list[list[Passage]]:
        """Each design note, and each section such as `Why` or `Goals` with its subsections."""
        found: list[list[Passage]] = []
        for path, passages in self._passages.by_document.items():
            kind = passages[0].kind if passages else None
            if kind is GuideKind.DESIGN and not _ONLY_DESCRIBES.search(path):
                found.append(passages)
            elif kind is not GuideKind.DECISION:
                for passage in passages:
                    gives_reasons = self._asks_why(passage.title) or self._sets_limits(passage)
                    gives_reasons |= self._compares(passage)
                    if gives_reasons and not passage.is_history and not (found and passage in found[-1]):
                        found.append(self._passages.with_subsections(passage))
        return [each for each in found if sum(passage.word_count for passage in each) >= _FEWEST_WORDS]

    @cached_property
    def aims(self) -> list[Aim]:
        """The statements near the top of the README and of the guides that present the project, each once."""
        names = "|".join(map(re.escape, sorted(project_names(self._inventory))))
        states_aim = re.compile(_AIM.replace("NAME", f"(?:{names or '(?!)'})"), re.I)
        found: dict[str, Aim] = {}
        for passage in self._presentations():
            for block, following in pairwise([*self._passages.blocks(passage), None]):
                assert block is not None
                text = " ".join(block.text.split())
                is_prose = block.kind in (markup.BlockKind.PARAGRAPH, markup.BlockKind.QUOTE)
                if not is_prose or not states_aim.search(text):
                    continue
                if not text.endswith(":"):
                    found.setdefault(text, Aim(passage.path, (block,)))
                elif following and following.kind is markup.BlockKind.LIST:
                    found.setdefault(text, Aim(passage.path, (block, following)))
        return list(found.values())

    @cached_property
    def in_code(self) -> list[CodeReason]:
        """The reasons in comments and docstrings, each wording once."""
        found: dict[str, CodeReason] = {}
        for file in self._inventory.with_role(Role.SOURCE):
            if file.path in self._graph.symbols and not _GENERATED_CHANGES.search(file.path):
                for reason in self._of_file(file):
                    found.setdefault(" ".join(reason.text.split()), reason)
        return list(found.values())

    def _asks_why(self, title: str) -> bool:
        """True for `Why a database?` or `Goals`, but not for `Why use X?` or `Why run it in X?`."""
        advised = re.match(r"\W*why use (\w+)", title.lower())
        is_advice = advised and advised[1] not in {"it", "this", *project_names(self._inventory)}
        is_about_running = re.match(r"\W*why (run|install|deploy|host|upgrade)\b", title.lower())
        return bool(_REASON_TITLE.fullmatch(title)) and not is_advice and not is_about_running

    def _presentations(self) -> Iterator[Passage]:
        """Yield the first passages of each document that presents the project, without the practical ones."""
        for path in filter(self._presents_project, self._passages.by_document):
            for passage in self._passages.by_document[path][:_OPENING_PASSAGES]:
                titles = (*passage.parents[1:], passage.title)
                if not passage.is_history and not any(map(_HOW_TO_TITLE.search, titles)):
                    yield passage

    def _presents_project(self, path: str) -> bool:
        is_readme = path == self._inventory.documents.get(DocumentKind.README)
        return is_readme or bool(_PRESENTS_PROJECT.fullmatch(path))

    def _compares(self, passage: Passage) -> bool:
        """In any other guide, a bare `Comparison` may be about operators."""
        is_main = len(passage.parents) <= 1 and bool(_COMPARISON_TITLE.fullmatch(passage.title))
        return is_main and self._presents_project(passage.path)

    def _sets_limits(self, passage: Passage) -> bool:
        if not _POLICY_TITLE.fullmatch(passage.title):
            return False
        return any(_POLICY.search(block.text) for block in self._passages.blocks(passage))

    def _of_file(self, file: File) -> Iterator[CodeReason]:
        cache, path = self._inventory.cache, file.path
        symbols = [self._graph.symbols[path], *self._graph.defined_in(path)]
        # A doc can change while its file does not: in C, a function has that of its prototype.
        key = "reasons", path, file.digest, [each.doc for each in symbols]
        known = cache.get(key, tuple[list[int], list[tuple[int, int]]])
        if known is None:
            documented = [index for index, each in enumerate(symbols) if _reason_in(each.doc)]
            # Only lines are kept of the unmasked text.
            text = with_line_feeds(decode(self._inventory.content(path)))
            known = cache.put(key, (documented, list(_comments_with_reasons(text))))
        for symbol in (symbols[index] for index in known[0]):
            yield _record(symbol, Place(path, symbol.start, symbol.end), symbol.doc, is_doc=True)
        lines: Sequence[str] = source_lines(self._inventory, path) if known[1] else ()
        for start, end in known[1]:
            comment = _COMMENT_MARK.sub("", "\n".join(lines[start - 1 : end]))
            if _reason_in(comment):
                yield _record(
                    self._graph.symbol_at(path, end + 1), Place(path, start, end), comment, is_doc=False
                )


def _record(symbol: Symbol, place: Place, comment: str, *, is_doc: bool) -> CodeReason:
    text = _reason_in(comment)
    return CodeReason(symbol, place, text, bool(_INTENT.search(" ".join(text.lower().split()))), is_doc)


def _comments_with_reasons(text: str) -> Iterator[tuple[int, int]]:
    """Yield the first and last line of each run of line comments that gives a reason."""
    for block in _COMMENT_BLOCK.finditer(text):
        if _reason_in(_COMMENT_MARK.sub("", block[0])):
            start = text.count("\n", 0, block.start()) + 1
            yield start, start + block[0].count("\n") - 1


def _reason_in(comment: str) -> str:
    """Return the first paragraph that states a choice and says why it was made, or nothing."""
    for paragraph in comment.split("\n\n"):
        words = paragraph.lower().split()
        if _FEWEST_WORDS <= len(words) <= _MOST_WORDS:
            line = " ".join(words)
            # A jotting in lower case or without a full stop is about the next line, not about the design.
            is_written_out = not paragraph.lstrip()[0].islower() and line.endswith((".", ".)"))
            is_reason = is_written_out and _BECAUSE.search(line) and _CHOICE.search(line)
            is_decision = _INTENT.search(line) and (_BECAUSE.search(line) or _PURPOSE.search(line))
            if (is_reason or is_decision) and not _NO_DESIGN.search(paragraph.lower()):
                return paragraph.strip()
    return ""
