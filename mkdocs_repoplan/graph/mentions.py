"""Measures how much a project's own documents speak of each name."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from mkdocs_repoplan.graph.words import singular
from mkdocs_repoplan.repo.documents import document_kind
from mkdocs_repoplan.repo.model import DocumentKind, File, Inventory, Role

MAX_BYTES = 1_000_000
"""Of a longer manual, what a newcomer would read first is enough."""


class DocumentWeights:
    """How much a mention counts, by the document that it is in."""

    README = 4
    """What the authors want everyone to read."""
    FIRST_STEPS = 3
    """A tutorial or an overview, where an ordinary document weighs 1. Both weigh less in deeper folders."""
    DOCSTRING_EXAMPLES = 2
    """The examples in all doc comments together, which for some libraries are the manual."""


_OPENING = 12_000
"""How many characters are read of an ordinary document. The README and first steps get more."""
_FIRST_STEPS = re.compile(r"intro|tutorial|quick|start|overview|guide|usage|basic|concept|topic|architecture")
_NOT_A_GUIDE = re.compile(
    r"release|change|migrat|upgrad|deprecat|licen[cs]e|conduct|contribut|^\.|benchmark|agents\.|claude\."
)
_ADDRESS = re.compile(r"://[^\s)>]+")
_CODE_NAME = re.compile(
    r"(?:\b\w++|(?<=\)))(?:(?:\.|::)(?!js\b)[A-Za-z_]\w*+)+"
    r"|(?<=[`:@<#])[A-Za-z_]\w+|\b[A-Za-z_]\w++(?=[(`])|\b[A-Z][a-z]+[A-Z]\w*"
)
_HEADING = re.compile(r"^#{1,3} +(.+)$|^(\w.*)\n[=-]{3,} *$", re.M)
_WORD = re.compile(r"[a-z]{3,}")


def mentions(inventory: Inventory, comments: Iterable[str]) -> tuple[dict[str, float], dict[str, float]]:
    """Return the weights of the names that are written as code, and of the headings' words, in singular.

    A name keeps the word before its dot. The examples in doc comments count as one more guide.
    """
    names: dict[str, float] = defaultdict(float)
    heading_words: dict[str, float] = defaultdict(float)
    examples = "\n".join(code for comment in comments for code in comment.split("```")[1::2])
    for text, weight in (*_openings(inventory), (examples[:MAX_BYTES], DocumentWeights.DOCSTRING_EXAMPLES)):
        for totals, found in zip((names, heading_words), inventory.cache.stored(_counts, text), strict=True):
            for name, count in found.items():
                totals[name] += weight * math.sqrt(count)
    return names, heading_words


def _counts(text: str) -> tuple[dict[str, int], dict[str, int]]:
    """Count the names that a document writes as code, and the words of its headings."""
    headings = " ".join(map("".join, _HEADING.findall(text))).lower()
    return Counter(_code_names(text)), Counter(singular(word) for word in _WORD.findall(headings))


def _openings(inventory: Inventory) -> Iterator[tuple[str, float]]:
    """Yield the start of each guide with its weight, until about `MAX_BYTES` are used up."""
    room = MAX_BYTES
    for file, weight in guides(inventory).items():
        if room > 0:
            text = inventory.text(file.path)[: int(max(1, weight - 1) ** 2 * _OPENING)]
            room -= max(len(text), file.size // 4)
            yield text, weight


def _code_names(text: str) -> Iterator[str]:
    """Yield the names that look like code: `a.b.c` gives `a`, `a.b` and `b.c`, and `f().x` gives `_.x`."""
    for chain in _CODE_NAME.findall(_ADDRESS.sub("", text)):
        first, *rest = parts = chain.replace("::", ".").split(".")
        if first:
            yield first
        yield from (f"{before or '_'}.{name}" for before, name in zip(parts, rest, strict=False))


def project_names(inventory: Inventory) -> set[str]:
    """Return the words that users may put before the dot of a name that the project offers."""
    return {word for m in inventory.manifests for word in re.findall(r"\w+", m.name.lower())[-2:]}


def guides(inventory: Inventory) -> dict[File, float]:
    """Return the documents that teach the project, each with its weight, the first to read first."""
    weights = {file: _weight(file, inventory) for file in inventory.with_role(Role.DOC)}
    ordered = sorted(weights, key=lambda file: (-weights[file], -file.size))
    return {file: weights[file] for file in ordered if weights[file]}


def _weight(file: File, inventory: Inventory) -> float:
    """Return a document's weight, which is 0 for a changelog, a licence and the like."""
    path = file.path.lower()
    if file.path == inventory.documents.get(DocumentKind.README):
        return DocumentWeights.README
    if _NOT_A_GUIDE.search(path) or document_kind(path.rpartition("/")[2]) not in (None, DocumentKind.README):
        return 0
    weight = DocumentWeights.FIRST_STEPS if _FIRST_STEPS.search(path) else 1
    return weight / math.sqrt(max(1, path.count("/")))
