"""Follows the names in an issue's prose and code samples to their definitions, and on through the graph."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from mkdocs_repoplan.changes.localization.files import SearchedFiles
from mkdocs_repoplan.changes.localization.issue import ParsedIssue
from mkdocs_repoplan.changes.localization.model import Lead, LeadKind
from mkdocs_repoplan.changes.localization.query import Query
from mkdocs_repoplan.changes.localization.weights import LocalizationWeights
from mkdocs_repoplan.graph.conventions import PACKAGE_STEMS
from mkdocs_repoplan.graph.model import Graph, Relation, Symbol
from mkdocs_repoplan.graph.queries import ancestors, callees
from mkdocs_repoplan.languages.kinds import CALLABLES, CLASSES, Kind

_MAX_PARTS = 8
"""Of a longer dotted name, only the end is read."""
_DOTTED_NAME = re.compile(r"(?<!\w)([`.@]?)([^\W\d]\w*+(?:(?:\(\))?(?:\.|::|#|->)[^\W\d]\w*+)*+)([`(]?)")
_IMPORT = re.compile(r"\bfrom ([\w.]++) import \(?([\w, ]++)")
_ADDRESS = re.compile(r"https?://\S++")
_LOOKS_LIKE_CODE = re.compile(r"\W|_|.[A-Z][a-z]|[a-z][A-Z]")
_VALUES = (Kind.FIELD, Kind.VARIABLE)


def name_leads(issue: ParsedIssue, files: SearchedFiles, query: Query) -> Iterator[Lead]:
    """Yield what the issue names. A name counts less in the body, as a plain word, or if it is common."""
    named = _by_name(files)
    title = set(re.findall(r"\w++", issue.title))
    best: dict[str, Lead] = {}
    for parts, is_code in _dotted_names(issue):
        for count, name in enumerate(parts, 1):
            if name not in named:
                continue
            found = _meanings(parts[:count], named, files.graph)
            strength = 1 if name in title else LocalizationWeights.NAME_IN_BODY
            if not is_code:
                found = [s for s in found if s.kind not in _VALUES and s.parent in (None, s.path)]
                strength *= LocalizationWeights.NAME_AS_WORD
            for symbol, lead in _shared_leads(name, found, strength * query.rarity(name), name in title):
                if symbol.kind is Kind.FILE and count < len(parts):
                    continue  # The module only qualifies the name after it.
                if symbol.id not in best or lead.strength > best[symbol.id].strength:
                    best[symbol.id] = lead
    yield from best.values()
    yield from neighbour_leads(best.items(), files)


def _shared_leads(
    name: str, meanings: Sequence[Symbol], strength: float, in_title: bool
) -> Iterator[tuple[Symbol, Lead]]:
    """Yield a lead to each definition that a name may mean. Their files share its strength."""
    file_count = len({symbol.path for symbol in meanings})
    if not strength or file_count > LocalizationWeights.MAX_FILES_PER_NAME:
        return
    for symbol in meanings:
        is_file = symbol.kind is Kind.FILE
        share = (LocalizationWeights.NAME_OF_VALUE if symbol.kind in _VALUES else 1) / file_count
        meant = symbol.qualname if len(meanings) == 1 and not is_file else name
        said = f"The {'title' if in_title else 'issue'} names `{meant}`."
        line = None if is_file else symbol.start
        yield symbol, Lead(LeadKind.NAME, strength * share, symbol.path, line, said)


def _dotted_names(issue: ParsedIssue) -> Iterable[tuple[tuple[str, ...], bool]]:
    """Return each dotted name, and whether it is written as code. An import qualifies what it brings in."""
    text = _ADDRESS.sub("", issue.text)
    origins = {name: module for module, names in _IMPORT.findall(text) for name in re.findall(r"\w+", names)}
    chains: dict[tuple[str, ...], bool] = {}
    for before, chain, after in _DOTTED_NAME.findall(text):
        origin = origins.get(chain.partition(".")[0], "")
        parts = tuple(re.findall(r"\w+", f"{origin} {chain}")[-_MAX_PARTS:])
        is_code = bool(before or after or origin or _LOOKS_LIKE_CODE.search(chain))
        if is_code or chain in issue.title:
            chains[parts] = is_code or chains.get(parts, False)
    return chains.items()


def _by_name(files: SearchedFiles) -> dict[str, list[Symbol]]:
    """Return the definitions and modules that code elsewhere could name."""
    graph, named = files.graph, defaultdict(list)
    for path in filter(graph.symbols.__contains__, files.texts):
        named[_scopes(graph.symbols[path])[-1]].append(graph.symbols[path])
        for symbol in files.definitions(path):
            if graph.symbols[symbol.parent or path].kind not in CALLABLES:
                named[symbol.name].append(symbol)
    return named


def _scopes(symbol: Symbol) -> list[str]:
    """Return the parts of a symbol's full name: `Cart.add` in `shop/cart.py` has shop, cart, Cart, add."""
    *folders, file = symbol.path.split("/")
    stem = file.partition(".")[0]
    module = folders if stem in PACKAGE_STEMS and folders else [*folders, stem]
    return module if symbol.kind is Kind.FILE else module + symbol.qualname.split(".")


def _meanings(parts: Sequence[str], named: dict[str, list[Symbol]], graph: Graph) -> list[Symbol]:
    """Return the definitions of a dotted name's last part that agree best with the parts before it."""
    *qualifiers, name = parts
    classes = [s.id for s in named.get("".join(qualifiers[-1:]), ()) if s.kind in CLASSES]
    for holders in (classes, [base.id for id in classes for base in ancestors(graph, id)]):
        if members := [symbol for symbol in named[name] if symbol.parent in holders]:
            return members
    wanted = {qualifier.lower() for qualifier in qualifiers}

    def fit(symbol: Symbol) -> tuple[int, bool, bool, bool]:
        shared = len(wanted.intersection(map(str.lower, _scopes(symbol)[:-1])))
        is_member = graph.symbols[symbol.parent or symbol.id].kind in CLASSES
        # After a variable's dot comes a member; a bare name, or one after its module, is none.
        is_expected = is_member == bool(qualifiers and not shared)
        return shared, is_expected, symbol.kind is not Kind.FILE, symbol.kind not in _VALUES

    fits = [fit(symbol) for symbol in named[name]]
    best = max(fits)
    return [symbol for symbol, each in zip(named[name], fits, strict=True) if each == best]


def neighbour_leads(named: Iterable[tuple[str, Lead]], files: SearchedFiles) -> Iterator[Lead]:
    """Yield what a named definition hands its work to, as the fault is often one step further in."""
    graph = files.graph
    for id, lead in named:
        if lead.line is None:
            continue
        edges = [*graph.outgoing(id, Relation.INHERITS, Relation.OVERRIDES), *callees(graph, id)]
        targets = {e.target: e for e in edges if graph.symbols[e.target].path != lead.path}
        file_count = len({graph.symbols[target].path for target in targets})
        for edge in targets.values():
            source, target = graph.symbols[edge.source], graph.symbols[edge.target]
            said = f"`{source.qualname}` {edge.relation} `{target.qualname}` at `{source.path}:{edge.line}`."
            yield Lead(LeadKind.GRAPH, lead.strength / file_count**0.5, target.path, target.start, said)
