"""Checks a model's paragraph before it is shown, and turns it into a line of a page.

There are two checks, and neither calls a model. `find_fault` looks at the text alone: it refuses line
numbers, diagrams and the like. `unknown_names` looks for invented code: each path and identifier that
the paragraph mentions must be in the repository. Neither can tell whether a sentence about real code is true.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from mkdocs_repoplan.graph.model import Graph, Relation, Symbol
from mkdocs_repoplan.languages.kinds import CLASSES, Kind
from mkdocs_repoplan.pages.citations import cite_symbol
from mkdocs_repoplan.pages.model import Citation, Code, Inline, Line
from mkdocs_repoplan.repo.model import DocumentKind, Inventory
from mkdocs_repoplan.repo.text import as_text

MAX_LENGTH = 2000
# By what the model, or the user who edited a stored paragraph, is told of it.
_FORBIDDEN = {
    "holds a line number": re.compile(
        r"\b[Ll]ines? \d+|[:#]L\d+|\bL\d+-L?\d+|\w\.(?!com|org|net)[a-z]{1,4}:\d+\b"
    ),
    "holds a diagram or a code block": re.compile(
        r"```|~~~|\w ?--+>|[─-╿]|\b(sequenceDiagram|classDiagram|digraph|(graph|flowchart) (TD|TB|LR))\b"
    ),
    "only repeats the evidence": re.compile(
        r"^(Called by:|Calls:|<code>|(def|class|func|fn|function) \w+ ?[({])"
    ),
    "asks a question or breaks off": re.compile(r"[?:]$"),
    "holds your reasoning": re.compile(r"</?(think|thinking|reasoning)\b", re.I),
}
_EVIDENCE_LABELS = re.compile(r" ?[(\[](?:see |evidence:? )?E\d+(?:(?:,| and|, and) ?E\d+)*[)\]]", re.I)
_CODE_SPAN = re.compile(r"`([^`]+)`")
_NAME = re.compile(r"(?<![\w-])[^\W\d]\w*(?:(?:\.|::)[^\W\d]\w*)*(?:\(\))?")
_PATH = re.compile(r"(?<![\w/:.-])[\w.-]+(?:/[\w.-]+)*/[\w-]+\.[a-z]{1,5}\b")
_URL = re.compile(r"\w+://\S+")
_URL_OR_STRING = re.compile(rf"{_URL.pattern}|\"[^\"]*\"|'[^']*'")
_LOOKS_LIKE_CODE = re.compile(r"_|[a-z][A-Z]|[A-Z]{2}[a-z]{3}|\w\w(\.|::)\w\w|\(\)|^E\d+$")
_COMMON_TERMS = re.compile(
    r"true|false|none|null|nil|self|this|async|await|with|(java|type)script|git(hub|lab)|websockets?"
    r"|(mac|i)os|ipv[46]|graphql|grpc|oauth2?|openapi|(my|postgre|no)sql|sqlite|node\.js",
    re.I,
)


def tidy(text: str) -> str:
    """Return plain text on one line, without the bold marks and evidence labels that models add unasked."""
    text = re.sub(r"(?<![\w`*])\*\*([^*]+)\*\*(?!\w)", r"\1", _EVIDENCE_LABELS.sub("", text))
    return "".join(filter(str.isprintable, " ".join(text.split())))


def find_fault(text: str) -> str | None:
    """Say what is wrong with a paragraph, whatever the code is like."""
    if len(text) > MAX_LENGTH:
        return "is too long"
    if not re.search(r"[^\W\d]", _CODE_SPAN.sub("", text)):
        return "says nothing"
    return next((fault for fault, pattern in _FORBIDDEN.items() if pattern.search(text)), None)


def cited_text(citation: Citation, inventory: Inventory) -> str:
    """Return the cited lines, with secrets masked."""
    lines = _lines(inventory.content(citation.path), citation.path)
    return "\n".join(lines[citation.start - 1 : citation.end])


@lru_cache(maxsize=128)
def _lines(content: bytes, path: str) -> list[str]:
    return as_text(content, path).split("\n")


def unknown_names(text: str, cited: Sequence[Citation], graph: Graph, inventory: Inventory) -> list[str]:
    """Return the code that a paragraph names, and that is neither in the graph nor in the cited lines."""
    source = "\n".join(cited_text(citation, inventory) for citation in cited)
    paths = []
    for path in _PATH.findall(text):
        if path not in source and not any(f"/{file}".endswith(f"/{path}") for file in inventory.files):
            paths.append(path)
    names = [
        name
        for name, is_code in _mentioned_names(text)
        if not _exists(name, is_code, source, graph, inventory)
    ]
    return list(dict.fromkeys(paths + names))


def names_in(text: str) -> set[str]:
    """Return the identifiers that a paragraph mentions, with `::` written as a dot."""
    return {name.replace("::", ".") for name, _ in _mentioned_names(text)}


def _mentioned_names(text: str) -> Iterator[tuple[str, bool]]:
    """Yield each identifier in a paragraph, and whether it stands between backticks.

    Outside backticks only words that look like code count, such as `snake_case` or `camelCase`.
    """
    for index, part in enumerate(_CODE_SPAN.split(text)):
        is_code = index % 2 == 1
        # Strings in a code span are values, not names.
        no_name = _URL_OR_STRING if is_code else _URL
        bare = no_name.sub(" ", _PATH.sub(" ", part))
        for name in _NAME.findall(bare):
            if is_code or _LOOKS_LIKE_CODE.search(name):
                yield name.removesuffix("()"), is_code


def _exists(name: str, is_code: bool, source: str, graph: Graph, inventory: Inventory) -> bool:
    """Say whether the repository has a name: as a symbol, file, folder or package, or in the cited `source`.

    A dotted name must be a real member if it starts with a class, and else each of its parts must exist.
    `is_code` tells that the name stood between backticks.
    """
    dotted = name.replace("::", ".")
    if _COMMON_TERMS.fullmatch(name) or _occurs(name, source) or graph.matching(dotted):
        return True
    if any(f"/{name}/" in f"/{path}/" or f"/{name}." in f"/{path}" for path in inventory.files):
        return True
    if any(name == manifest.name for manifest in inventory.manifests):
        return True
    owner, _, member = dotted.rpartition(".")
    if owner:
        if classes := [symbol for symbol in graph.matching(owner) if symbol.kind in CLASSES]:
            return any(_has_member(symbol, member, graph, inventory) for symbol in classes)
        return all(_exists(part, True, source, graph, inventory) for part in dotted.split("."))
    if is_code:
        return False
    # In running text it may be a plural, or the name of a product.
    readme = inventory.documents.get(DocumentKind.README)
    is_plural = name.endswith("s") and _exists(name[:-1], True, source, graph, inventory)
    return is_plural or bool(readme and _occurs(name, inventory.text(readme)))


def _has_member(owner: Symbol, member: str, graph: Graph, inventory: Inventory) -> bool:
    """Whether a class or one of its bases defines or sets a member."""
    classes = [owner]
    # The list grows as the bases are found.
    for symbol in classes:
        if any(known.name == member for known in graph.members(symbol.id)):
            return True
        if re.search(
            rf"(\bself\.|\bthis\.|@|^\s*){member}\b", cited_text(cite_symbol(symbol), inventory), re.M
        ):
            return True
        bases = (graph.symbols[edge.target] for edge in graph.outgoing(symbol.id, Relation.INHERITS))
        classes += [base for base in bases if base not in classes]
    return False


def _occurs(name: str, text: str) -> bool:
    """Say whether a text holds a name as a whole word."""
    return re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text) is not None


def paragraph_line(text: str, cited: Sequence[Citation], graph: Graph) -> Line:
    """Return a paragraph as text and code, with a citation wherever a span can mean only one definition."""
    parts = _CODE_SPAN.split(text)
    return tuple(
        _code_or_citation(part, cited, graph) if n % 2 else part for n, part in enumerate(parts) if part
    )


def _code_or_citation(code: str, cited: Sequence[Citation], graph: Graph) -> Inline:
    """Return a citation if a code span names one definition, preferring those in the cited lines."""
    name = code.removesuffix("()").replace("::", ".")
    found = [symbol for symbol in graph.matching(name) if symbol.kind is not Kind.FILE]
    near = [s for s in found if any(c.path == s.path and c.start <= s.start <= c.end for c in cited)]
    # A plain word, such as `timeout`, is as likely a parameter as the definition of that name elsewhere.
    meant = near or [s for s in found if s.kind in CLASSES or _LOOKS_LIKE_CODE.search(code)]
    return cite_symbol(meant[0], code) if len(meant) == 1 else Code(code)
