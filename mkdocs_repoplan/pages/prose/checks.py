"""Checks a model's text without calling a model.

`find_fault` looks at the text alone: it refuses line numbers, diagrams and the like. `unknown_names` looks
for invented code: each path and identifier that the text mentions must be in the repository. `is_held` looks
for the wrong evidence: a text about a symbol must cite lines that hold it. None of them can tell whether a
sentence about real code is true.
"""

import re
from collections.abc import Iterator, Sequence

from mkdocs_repoplan.graph.model import Graph, Relation, Symbol
from mkdocs_repoplan.graph.queries import callers
from mkdocs_repoplan.languages.kinds import CALLABLES, CLASSES
from mkdocs_repoplan.pages.citations import cite_symbol
from mkdocs_repoplan.pages.model import Citation
from mkdocs_repoplan.repo.model import Inventory, source_lines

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
CODE_SPAN = re.compile(r"`([^`]+)`")
_CODE_OR_BOLD = re.compile(r"(?P<code>`[^`]+`)|(?<![\w`*])\*\*(?P<bold>(?:[^*`]|`[^`]+`)+)\*\*(?!\w)")
"""Code is matched first, so that the stars in `/api/**` stay."""
LINK = re.compile(r"\[\[([\w-]+)\]\]")
_CELL_DIVIDER = re.compile(r"\|(?=(?:[^`]*`[^`]*`)*[^`]*$)")
"""A bar that is followed by an even number of backticks, and so is no code."""
_NAME = re.compile(r"(?<![\w-])[^\W\d]\w*(?:(?:\.|::)[^\W\d]\w*)*(?:\(\))?")
_PATH = re.compile(r"(?<![\w/:.-])[\w.-]+(?:/[\w.-]+)*/[\w-]+\.[a-z]{1,5}\b")
_URL = re.compile(r"\w+://\S+")
_URL_OR_STRING = re.compile(rf"{_URL.pattern}|\"[^\"]*\"|'[^']*'")
LOOKS_LIKE_CODE = re.compile(r"_|[a-z][A-Z]|[A-Z]{2}[a-z]{3}|\w\w(\.|::)\w\w|\(\)|^E\d+$")
_COMMON_TERMS = re.compile(
    r"true|false|none|null|nil|self|this|async|await|with|(java|type)script|git(hub|lab)|websockets?"
    r"|(mac|i)os|ipv[46]|graphql|grpc|oauth2?|openapi|(my|postgre|no)sql|sqlite|node\.js"
    r"|[\w.]*example\.(com|org|net)|[kmgt]i?b",
    re.I,
)


def tidy(text: str) -> str:
    """Return plain text on one line, without the bold marks and evidence labels that models add unasked."""
    text = _CODE_OR_BOLD.sub(r"\g<code>\g<bold>", _EVIDENCE_LABELS.sub("", text))
    return "".join(filter(str.isprintable, " ".join(text.split())))


def find_fault(text: str) -> str | None:
    """Say what is wrong with a text, whatever the code is like."""
    if len(text) > MAX_LENGTH:
        return "is too long"
    if not re.search(r"[^\W\d]", CODE_SPAN.sub("", text)):
        return "says nothing"
    return next((fault for fault, pattern in _FORBIDDEN.items() if pattern.search(text)), None)


def find_claim_fault(text: str, columns: Sequence[str] = ()) -> str | None:
    """Say what is wrong with a claim. It may lead on to a list, or be a row of a table with `columns`."""
    if not columns:
        return find_fault(text.removesuffix(":"))
    if len(text) <= MAX_LENGTH and len(cells_of(text)) != len(columns):
        return f"is a row, and must have {len(columns)} cells divided by |"
    # A row may be nothing but code.
    return find_fault(f"Row: {text}.")


def cells_of(row: str) -> list[str]:
    """Return the cells of a table's row."""
    return [cell.strip() for cell in _CELL_DIVIDER.split(row.removeprefix("|").removesuffix("|"))]


def linked_slugs(text: str) -> list[str]:
    """Return the slugs of the pages that a text links to."""
    return LINK.findall(CODE_SPAN.sub("", text))


def cited_text(citation: Citation, inventory: Inventory) -> str:
    """Return the cited lines, with secrets masked."""
    return "\n".join(source_lines(inventory, citation.path)[citation.start - 1 : citation.end])


def unknown_names(
    text: str, cited: Sequence[Citation], graph: Graph, inventory: Inventory, shown: str = ""
) -> list[str]:
    """Return the code that a text names and the repository lacks. `shown` is what else the model was told."""
    source = "\n".join([shown, *(cited_text(citation, inventory) for citation in cited)])
    paths = []
    for path in _PATH.findall(text):
        is_file = any(f"/{file}".endswith(f"/{path}") for file in inventory.files)
        if not (is_file or path in source or _occurs_anywhere(path, inventory)):
            paths.append(path)
    names = [
        name
        for name, is_code in _mentioned_names(text)
        if not _exists(name, is_code, source, graph, inventory)
    ]
    return list(dict.fromkeys(paths + names))


def symbol_names(text: str, graph: Graph) -> list[str]:
    """Return the names in a text that stand for a class or function of the repository."""
    return [name for name in names_in(text) if _definitions(name, graph)]


def is_held(name: str, cited: Sequence[Citation], shown: str, graph: Graph) -> bool:
    """Say whether evidence holds a symbol: its text has the name, or its lines are part of it or refer to it.

    So `Cart.total` is not held by another class's `total`.
    """
    if _occurs(name, shown):
        return True
    symbols = _definitions(name, graph)
    # Such as the header `Location`, where the repository also happens to have a class of that name.
    if "." not in name and _occurs(name.lower(), shown):
        return True
    for symbol in symbols:
        if _overlaps(symbol, cited):
            return True
        edges = *callers(graph, symbol.id), *graph.incoming(symbol.id, Relation.USES, Relation.INHERITS)
        # An edge has only the first line that shows it, which may be elsewhere in a long definition.
        is_used = any(_overlaps(graph.symbols[edge.source], cited) for edge in edges)
        if is_used and _occurs(symbol.name, shown):
            return True
    owner, _, member = name.rpartition(".")
    return bool(owner) and _occurs(owner.rpartition(".")[2], shown) and _occurs(member, shown)


def _overlaps(symbol: Symbol, cited: Sequence[Citation]) -> bool:
    return any(c.path == symbol.path and c.start <= symbol.end and symbol.start <= c.end for c in cited)


def _definitions(name: str, graph: Graph) -> list[Symbol]:
    return [symbol for symbol in graph.matching(name) if symbol.kind in CLASSES or symbol.kind in CALLABLES]


def names_in(text: str) -> list[str]:
    """Return the identifiers that a text mentions, with `::` written as a dot."""
    return list(dict.fromkeys(name.replace("::", ".") for name, _ in _mentioned_names(text)))


def _mentioned_names(text: str) -> Iterator[tuple[str, bool]]:
    """Yield each identifier in a text, and whether it stands between backticks.

    Outside backticks only words that look like code count, such as `snake_case` or `camelCase`.
    """
    for index, part in enumerate(CODE_SPAN.split(text)):
        # An address such as `/feeds?user=alice` is made of values, so it counts as running text.
        is_code = index % 2 == 1 and not part.startswith(("/", "?"))
        # Strings in a code span are values, not names.
        no_name = _URL_OR_STRING if is_code else _URL
        bare = no_name.sub(" ", _PATH.sub(" ", part if is_code else LINK.sub(" ", part)))
        for name in _NAME.findall(bare):
            if is_code or LOOKS_LIKE_CODE.search(name):
                yield name.removesuffix("()"), is_code


def _exists(name: str, is_code: bool, source: str, graph: Graph, inventory: Inventory) -> bool:
    """Say whether the repository has a name: as a symbol, file, folder or package, or anywhere in its text.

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
            is_member = any(_has_member(symbol, member, graph, inventory) for symbol in classes)
            return is_member or _occurs_anywhere(name, inventory)
        return all(_exists(part, True, source, graph, inventory) for part in dotted.split("."))
    # Code often spells the name of a header or an environment variable in lower case.
    spellings = [name, name.lower()] if name.isupper() or name.istitle() else [name]
    if any(_occurs(each, source) or _occurs_anywhere(each, inventory) for each in spellings):
        return True
    is_plural = not is_code and name.endswith("s")
    return is_plural and _exists(name[:-1], True, source, graph, inventory)


def _occurs_anywhere(name: str, inventory: Inventory) -> bool:
    """Say whether any file holds a name. Only a file that has its bytes is decoded and masked."""
    wanted = name.encode(errors="replace")
    return any(
        wanted in inventory.content(path) and _occurs(name, inventory.text(path)) for path in inventory.files
    )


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
    """Say whether a text holds a name as a whole word, or a prefix such as `SHOP_` as the start of one."""
    end = "" if name.endswith("_") else r"(?!\w)"
    return re.search(rf"(?<!\w){re.escape(name)}{end}", text) is not None
