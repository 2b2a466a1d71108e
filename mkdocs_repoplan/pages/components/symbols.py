"""Says where to start reading a page's code, and presents its pieces."""

import re
from collections.abc import Sequence

from mkdocs_repoplan.analysis.symbols import outermost
from mkdocs_repoplan.graph.model import Relation, Symbol
from mkdocs_repoplan.languages.kinds import CLASSES, Kind
from mkdocs_repoplan.pages.citations import cite_symbol
from mkdocs_repoplan.pages.components.diagram import piece_diagram
from mkdocs_repoplan.pages.components.model import (
    Component,
    distinct,
    inherits,
    is_ordinary,
    label,
    named,
    names,
)
from mkdocs_repoplan.pages.components.opening import LEAD_IN, doc_opening
from mkdocs_repoplan.pages.model import Block, Bullets, Code, Folded, Heading, Line, Section, Table
from mkdocs_repoplan.pages.sections import MAX_SOURCES, make_table, quote, shortest_end, summarise

_MAX_ROWS = 10
_MAX_FOLDED = 60
_MAX_LEADING = 3
_MAX_METHODS = 5
_FEW_USERS = 5
_MAX_SIGNATURE = 90
_MAX_PARAMETERS = 70
_SUBSTANTIAL = 30
_NEARLY = 0.6
"""The share of the best score that puts a piece in the same league."""
_KEYWORD = re.compile(r"\b(struct|trait|record|object|union|protocol|module|type(?!.* (struct|interface)))\b")
_SELF_DESCRIPTION = re.compile(r"""(?:description|help)(?:: str)? = (["'])([^"'<{\\]+)\1""")
_NOISE = re.compile(
    r"^((pub(\(\w+\))?|public|final|export|default|module\.exports =|"
    r"override|def|fn|fun|function|func( \([^)]*\))?) )+"
    r"|(?:(?<=^async )|(?<=^static ))(def|fn|function) |(?<=\()(&?(mut )?self|cls)(, /)?(, |(?=\)))"
)


def where_to_start(component: Component, start: Symbol) -> Line:
    """Return a sentence that names the piece to read first, if the graph has a reason for it."""
    wording = component.wording
    reasons = [wording.line("component.start.is_main")] if start.name == "main" else []
    subtypes = component.subtypes(start)
    if subtypes[1:] or (subtypes and subtypes[0].id in component.symbols):
        verb = inherits(min(subtypes, key=lambda subtype: subtype.kind is Kind.INTERFACE), start)
        mentioned = component.mentions(subtypes, 2)
        reasons.append(wording.line(f"component.start.{verb}", names=mentioned, count=len(subtypes)))
    users = component.users(start)
    if users := [user for user in users if user.id not in component.symbols] or users:
        reasons.append(_use(component, start, users))
    needed = component.needs(start)
    if len(needed) > 1 and len(reasons) < 2:
        reasons.append(wording.line("component.start.uses", names=component.mentions(needed, 3)))
    if not reasons or len(component.pieces) == 1:
        return ()
    if len(reasons) == 1:
        return wording.line("component.start.one_reason", symbol=named(start), reason=reasons[0])
    return wording.line(
        "component.start.two_reasons", symbol=named(start), reason=reasons[0], second_reason=reasons[1]
    )


def _use(component: Component, start: Symbol, users: Sequence[Symbol]) -> Line:
    calls = {e.target for e in component.ties[users[0].id, start.id] if e.relation is Relation.CALLS}
    methods = [s for s in component.ranked(calls) if s.parent == start.id and s.public]
    if len(users) <= _FEW_USERS and (methods := [m for m in methods if is_ordinary(m, start)]):
        caller, method = component.mention(users[0]), cite_symbol(methods[0], methods[0].name)
        return component.wording.line("component.start.method_called", caller=caller, method=method)
    return component.wording.line(
        "component.start.used_by", names=component.mentions(users, 2), count=len(users)
    )


def piece_sections(component: Component, start: Symbol, quoted: Symbol | None) -> list[Section]:
    """Return the diagram and table of the pieces, then a closer look at the leading classes."""
    pieces = list(dict.fromkeys([start, *component.pieces]))
    telling = [
        p
        for p in pieces
        if p is start or p.doc or p.kind in CLASSES or (p.kind is Kind.FUNCTION and p.public)
    ]
    main = telling[:_MAX_ROWS]
    rest = [piece for piece in pieces if piece not in main]
    blocks: list[Block] = [*filter(None, [piece_diagram(component, start)]), _table(component, main)]
    if rest:
        sentence = "next" if rest[_MAX_FOLDED:] else "more"
        more = component.wording.text(f"component.symbols.{sentence}", count=len(rest), shown=_MAX_FOLDED)
        blocks.append(Folded(more, (_table(component, rest[:_MAX_FOLDED]),)))
    heading = component.wording.heading("component.symbols.heading")
    section = Section("symbols", heading, tuple(blocks), tuple(map(cite_symbol, main[:MAX_SOURCES])))

    least = _NEARLY * component.score(component.pieces[0])
    leading = [p for p in main if p.kind in CLASSES and (p is start or component.score(p) >= least)]
    looks = (_closer_look(component, piece, piece is quoted) for piece in leading[:_MAX_LEADING])
    return [section, *filter(None, looks)]


def _table(component: Component, pieces: Sequence[Symbol]) -> Table:
    rows = [
        (
            (named(p),),
            _nature(component, p),
            summarise(p, component.context) or _gist(component, p),
            _place(component, p),
        )
        for p in pieces
    ]
    return make_table(component.wording.columns("component.symbols"), rows)


def _place(component: Component, piece: Symbol) -> Line:
    """Name a piece's file, unless that goes without saying."""
    name = piece.path.rpartition("/")[2]
    if label(piece) in (name, name.rpartition(".")[0]) or all(p.path == piece.path for p in component.pieces):
        return ()
    return (shortest_end(piece.path, component.page.files),)


def _nature(component: Component, piece: Symbol) -> Line:
    # A mixin says less about a class than its other bases.
    if bases := sorted(component.bases(piece), key=lambda base: base.name.endswith(("Trait", "Mixin"))):
        return component.wording.line(f"component.symbols.{inherits(piece, bases[0])}", base=named(bases[0]))
    keyword = (
        _KEYWORD.search(re.split(r"[(:]", piece.signature.removeprefix("pub(crate)"))[0])
        if piece.kind in CLASSES
        else None
    )
    return (keyword[0] if keyword else piece.kind.value,)


def _gist(component: Component, piece: Symbol) -> Line:
    """Stand in for a missing doc with what the code itself says."""
    if piece.kind not in CLASSES:
        return (Code(_signature(piece)),) if piece.kind is Kind.FUNCTION and "(" in piece.signature else ()
    values = [m for m in component.context.graph.members(piece.id) if m.kind in (Kind.VARIABLE, Kind.FIELD)]
    if said := next(filter(None, (_SELF_DESCRIPTION.fullmatch(value.signature) for value in values)), None):
        return (said[2],)
    methods = _key_methods(component, piece)
    members = methods if methods[1:] else methods + [value for value in values if value.name[0].isalpha()]
    wording = component.wording
    return wording.line("component.symbols.members", names=names(members, wording)) if members else ()


def _key_methods(component: Component, piece: Symbol) -> list[Symbol]:
    graph = component.context.graph
    methods = [
        m
        for m in graph.members(piece.id)
        if is_ordinary(m, piece) and m.id in component.context.importance.scores
    ]
    methods = [m for m in methods if m.public] or [
        m
        for m in methods
        if any(outermost(graph, e.source) is not piece for e in graph.incoming(m.id, Relation.CALLS))
    ]

    def place(method: Symbol) -> tuple[bool, bool, float]:
        is_value = method.kind is Kind.PROPERTY or any("property" in mark for mark in method.decorators)
        is_value |= method.signature.startswith("attr_")
        is_optional = piece.kind is Kind.INTERFACE and not graph.incoming(method.id, Relation.OVERRIDES)
        # What all others call is often a line or two that does nothing of note.
        substance = (
            1 if piece.kind is Kind.INTERFACE else min(_SUBSTANTIAL, method.end - method.start + 1) ** 0.3
        )
        return is_value, is_optional, -component.score(method) * substance

    return distinct(sorted(methods, key=place))


def _closer_look(component: Component, piece: Symbol, is_quoted: bool) -> Section | None:
    """Return what the table leaves unsaid about a class, if that is worth a heading."""
    context = component.context
    doc, methods = doc_opening(piece, context), _key_methods(component, piece)[:_MAX_METHODS]
    if is_quoted and not doc[0].text.endswith(LEAD_IN):
        doc = doc[1:]
    elif not (doc[1:] or any(". " in block.text for block in doc)):
        doc = []
    if not (doc or sum(bool(m.doc) for m in methods) >= 3 or (piece is component.start and methods[1:])):
        return None
    blocks: list[Block] = [*quote(doc, piece.path)]
    if methods:
        lines = [
            (cite_symbol(m, _signature(m)), *((": ", *s) if (s := summarise(m, context)) else ()))
            for m in methods
        ]
        blocks += [context.wording.paragraph("component.symbols.key_methods"), Bullets(tuple(lines))]
    return Section(f"symbol:{piece.id}", Heading(label(piece), 3), tuple(blocks), (cite_symbol(piece),))


def _signature(symbol: Symbol) -> str:
    """Return a declaration without its modifiers, and without the parameters that do not fit a line."""
    text = _NOISE.sub("", symbol.signature).rstrip(":;{ ")
    if not text or text.startswith("attr_"):
        return symbol.name
    if len(text) <= _MAX_SIGNATURE:
        return text
    first = text.find("(", max(0, text.find(symbol.name)))
    depth, cut = 0, first + 1
    for at in range(first, len(text)) if first > 0 else ():
        depth += (text[at] in "([{<") - (text[at] in ")]}>" and text[at - 1 : at + 1] not in ("->", "=>"))
        if depth == 1 and text[at] == "," and at < _MAX_PARAMETERS:
            cut = at + 2
        if depth == 0:
            result = text[at + 1 :].partition(" where ")[0]
            head = text[: at + 1] if at < _MAX_PARAMETERS else f"{text[:cut]}…)"
            return head + (result if len(result) <= _MAX_SIGNATURE // 2 else " …")
    return symbol.name
