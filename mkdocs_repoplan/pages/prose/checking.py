"""Decides whether a model's paragraph may be shown, and turns it into a line of a page."""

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
_LABELS = re.compile(r" ?[(\[](?:see |evidence:? )?E\d+(?:(?:,| and|, and) ?E\d+)*[)\]]", re.I)
_SPAN = re.compile(r"`([^`]+)`")
_NAME = re.compile(r"(?<![\w-])[^\W\d]\w*(?:(?:\.|::)[^\W\d]\w*)*(?:\(\))?")
_PATH = re.compile(r"(?<![\w/:.-])[\w.-]+(?:/[\w.-]+)*/[\w-]+\.[a-z]{1,5}\b")
_SHAPED = re.compile(r"_|[a-z][A-Z]|[A-Z]{2}[a-z]{3}|\w\w(\.|::)\w\w|\(\)|^E\d+$")
_COMMON = re.compile(
    r"true|false|none|null|nil|self|this|async|await|with|(java|type)script|git(hub|lab)|websockets?"
    r"|(mac|i)os|ipv[46]|graphql|grpc|oauth2?|openapi|(my|postgre|no)sql|sqlite|node\.js",
    re.I,
)


def tidy(text: str) -> str:
    """Return plain text on one line, without the bold marks and evidence labels that models add unasked."""
    text = re.sub(r"(?<![\w`*])\*\*([^*]+)\*\*(?!\w)", r"\1", _LABELS.sub("", text))
    return "".join(filter(str.isprintable, " ".join(text.split())))


def fault_in(text: str) -> str | None:
    """Say what is wrong with a paragraph, whatever the code is like."""
    if len(text) > MAX_LENGTH:
        return "is too long"
    if not re.search(r"[^\W\d]", _SPAN.sub("", text)):
        return "says nothing"
    return next((fault for fault, pattern in _FORBIDDEN.items() if pattern.search(text)), None)


def source_of(citation: Citation, inventory: Inventory) -> str:
    """Return the cited lines, with secrets masked."""
    lines = _lines(inventory.content(citation.path), citation.path)
    return "\n".join(lines[citation.start - 1 : citation.end])


@lru_cache(maxsize=128)
def _lines(content: bytes, path: str) -> list[str]:
    return as_text(content, path).split("\n")


def unknown_names(text: str, cited: Sequence[Citation], graph: Graph, inventory: Inventory) -> list[str]:
    """Return the code that a paragraph names, and that is neither in the graph nor in the cited lines."""
    source = "\n".join(source_of(citation, inventory) for citation in cited)
    paths = [
        path
        for path in _PATH.findall(text)
        if path not in source and not any(f"/{file}".endswith(f"/{path}") for file in inventory.files)
    ]
    names = [name for name, is_code in _names(text) if not _exists(name, is_code, source, graph, inventory)]
    return list(dict.fromkeys(paths + names))


def names_in(text: str) -> set[str]:
    """Return the identifiers that a paragraph mentions."""
    return {name.replace("::", ".") for name, _ in _names(text)}


def _names(text: str) -> Iterator[tuple[str, bool]]:
    for index, part in enumerate(_SPAN.split(text)):
        is_code = index % 2 == 1
        # Strings in a code span are values, not names.
        bare = re.sub(r"\w+://\S+" + (r"|\"[^\"]*\"|'[^']*'" if is_code else ""), " ", _PATH.sub(" ", part))
        for name in _NAME.findall(bare):
            if is_code or _SHAPED.search(name):
                yield name.removesuffix("()"), is_code


def _exists(name: str, is_code: bool, source: str, graph: Graph, inventory: Inventory) -> bool:
    dotted = name.replace("::", ".")
    if _COMMON.fullmatch(name) or _occurs(name, source) or graph.matching(dotted):
        return True
    if any(f"/{name}/" in f"/{path}/" or f"/{name}." in f"/{path}" for path in inventory.files):
        return True
    if any(name == manifest.name for manifest in inventory.manifests):
        return True
    owner, _, member = dotted.rpartition(".")
    if classes := [symbol for symbol in graph.matching(owner) if symbol.kind in CLASSES] if owner else []:
        return any(_has(symbol, member, graph, inventory) for symbol in classes)
    if owner:
        return all(_exists(part, True, source, graph, inventory) for part in dotted.split("."))
    if is_code:
        return False
    # In running text it may be a plural, or the name of a product.
    readme = inventory.documents.get(DocumentKind.README)
    is_plural = name.endswith("s") and _exists(name[:-1], True, source, graph, inventory)
    return is_plural or bool(readme and _occurs(name, inventory.text(readme)))


def _has(owner: Symbol, member: str, graph: Graph, inventory: Inventory) -> bool:
    """Whether a class or one of its bases defines or sets a member."""
    line = [owner]
    for symbol in line:
        if any(known.name == member for known in graph.members(symbol.id)):
            return True
        if re.search(
            rf"(\bself\.|\bthis\.|@|^\s*){member}\b", source_of(cite_symbol(symbol), inventory), re.M
        ):
            return True
        bases = (graph.symbols[edge.target] for edge in graph.outgoing(symbol.id, Relation.INHERITS))
        line += [base for base in bases if base not in line]
    return False


def _occurs(name: str, text: str) -> bool:
    return re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text) is not None


def line_of(text: str, cited: Sequence[Citation], graph: Graph) -> Line:
    """Return a paragraph as text and code, with a citation wherever a span can mean only one definition."""
    parts = _SPAN.split(text)
    return tuple(_span(part, cited, graph) if n % 2 else part for n, part in enumerate(parts) if part)


def _span(code: str, cited: Sequence[Citation], graph: Graph) -> Inline:
    name = code.removesuffix("()").replace("::", ".")
    found = [symbol for symbol in graph.matching(name) if symbol.kind is not Kind.FILE]
    near = [s for s in found if any(c.path == s.path and c.start <= s.start <= c.end for c in cited)]
    # A plain word, such as `timeout`, is as likely a parameter as the definition of that name elsewhere.
    meant = near or [s for s in found if s.kind in CLASSES or _SHAPED.search(code)]
    return cite_symbol(meant[0], code) if len(meant) == 1 else Code(code)
