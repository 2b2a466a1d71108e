"""Finds the tables that lead from a key to an implementation: maps, lists, switches and registries."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from mkdocs_repoplan.analysis.behaviour.model import DispatchEntry, DispatchTable
from mkdocs_repoplan.analysis.behaviour.written import NAMES, owner_of_body
from mkdocs_repoplan.graph.conventions import is_error_like
from mkdocs_repoplan.graph.model import Relation
from mkdocs_repoplan.graph.queries import is_test_code
from mkdocs_repoplan.languages.kinds import CALLABLES, CLASSES, Kind
from mkdocs_repoplan.languages.lowering import terms
from mkdocs_repoplan.languages.lowering.terms import ExitKind, RegionKind, SiteKind, Term
from mkdocs_repoplan.system.code.call_site import CallSite
from mkdocs_repoplan.system.code.codebase import SourceCode
from mkdocs_repoplan.system.code.declared import Declared
from mkdocs_repoplan.system.code.exits import contains
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.code.files import CodeFile
from mkdocs_repoplan.system.code.reuse import find_each
from mkdocs_repoplan.system.code.shared import SharedCode
from mkdocs_repoplan.system.model import Cited, Place

_MIN_ENTRIES = 2
_MIN_UNKEYED = 3
"""A list or a switch of two is no table."""
_SHARE = 0.6
"""So many of a table's values must be implementations."""
_DISTINCT_SHARE = 0.8
"""So many of a switch's arms must call something of their own."""
_REGISTERS = re.compile(r"_?(register|mount|add|use|install|on|bind|extend)", re.I)
_BETWEEN_LABELS = re.compile(r"\s*:\s*case\s*")


def find_tables(shared: SharedCode) -> list[DispatchTable]:
    """Return the tables in the order of their files."""
    return [table for of_file in find_each(shared, "tables", _tables_in, shared.units) for table in of_file]


def _tables_in(code: SourceCode, path: str) -> list[DispatchTable]:
    file = code.files[path]
    found = [*_literal_tables(file), *_switches(file), *_registries(file)]
    graph = code.graph
    return [each for each in found if not is_test_code(graph, code.inventory, graph.symbols[each.owner])]


def _implementation(value: Expression) -> Declared | None:
    """Return the repository's class or function that a value names, or makes an instance of."""
    site = value.site
    if site and site.kind is SiteKind.ITEM:
        return None
    named = (site.receiver if site.name == "new" else site.callee) if site else value
    if named.last_name == "class":
        named = named.holder
    if not isinstance(named.term, (*NAMES, terms.UnknownTerm)):
        return None
    kinds = CLASSES if site else CLASSES | (CALLABLES - {Kind.PROPERTY})
    return next((each for each in named.named if each.kind in kinds), None)


def _are_varied(entries: Sequence[DispatchEntry], written: int, least: int) -> bool:
    return len({each.target for each in entries}) >= least and len(entries) >= _SHARE * written


def _literal_tables(file: CodeFile) -> Iterator[DispatchTable]:
    """Yield the maps and lists of implementations that a variable holds."""
    variables = {index: name for name, indexes in file.facts.variables.items() for index in indexes}
    for index, assignment in enumerate(file.facts.assignments):
        term, body = assignment.value, assignment.around.body
        if not isinstance(term, terms.MapTerm | terms.ListTerm):
            continue
        pairs = term.pairs if isinstance(term, terms.MapTerm) else [(None, item) for item in term.items]
        least = _MIN_ENTRIES if isinstance(term, terms.MapTerm) else _MIN_UNKEYED
        if sum(type(value) is not terms.LiteralTerm for _, value in pairs) < least:
            continue
        variable = file.code.declared_in(file, variables.get(index, ""))
        if variable:
            owner, readers = variable.id, _readers(variable)
        elif body is not None and isinstance(term, terms.MapTerm) and _is_looked_up(file, index, body):
            owner, readers = owner_of_body(file, body), ()
        else:
            continue
        entries = list(_entries(file, pairs)) if readers or not variable else []
        if _are_varied(entries, len(pairs), least):
            place, is_partial = file.place(assignment.span), len(entries) < len(pairs)
            yield DispatchTable(owner, place, tuple(entries), is_partial=is_partial, readers=readers)


def _entries(file: CodeFile, pairs: Sequence[tuple[Term | None, Term]]) -> Iterator[DispatchEntry]:
    for key, term in pairs:
        value = Expression(file, term)
        target = _implementation(value)
        # `{load, save}` only bundles functions under their own names.
        if target and not (key and key.span == term.span):
            yield DispatchEntry((file.source(key.span),) if key else (), target.id, value.place)


def _is_looked_up(file: CodeFile, assignment: int, body: int) -> bool:
    """Say whether a function takes an item from a local map, rather than handing the map on."""
    for index in file.sites_of_body.get(body, ()):
        site = CallSite(file, index)
        table = site.callee if site.kind is SiteKind.ITEM else site.receiver if site.name == "get" else None
        if table and type(table.term) is terms.VariableTerm and assignment in table.term.assignments:
            return any(type(each) is not terms.LiteralTerm for each in site.fact.arguments[:1])
    return False


def _readers(variable: Declared, but: str = "") -> tuple[Cited, ...]:
    code = variable.file.code
    found = {}
    for edge in code.graph.incoming(variable.id, Relation.USES, Relation.CALLS):
        user = code.declared(edge.source)
        if user and user.kind in CALLABLES and user.id != but and not user.is_constructor:
            found[user.id] = Cited(user.id, Place(user.file.path, edge.line, edge.line))
    return tuple(found.values())


def _switches(file: CodeFile) -> Iterator[DispatchTable]:
    """Yield each `switch`, or chain of `if`s on one subject, whose arms each make one call of their own."""
    chains: dict[tuple[str, str], list[tuple[int, Term, Term]]] = defaultdict(list)
    for index, branch in enumerate(file.facts.branches):
        test, label = branch.test, branch.label
        if label is None and branch.holds and type(test) is terms.UnknownTerm and test.operator == "==":
            test, label = test.operands
        if test and label and not (type(label) is terms.LiteralTerm and isinstance(label.value, bool | None)):
            owner = file.code.graph.symbol_at(file.path, test.span[0] + 1).id
            name = test.name if isinstance(test, NAMES) else str(test.span) if branch.label else ""
            chains[owner, name].append((index, test, label))
    for (owner, name), arms in chains.items():
        if not name or len(arms) < _MIN_UNKEYED or len({file.source(test.span) for _, test, _ in arms}) > 1:
            continue
        entries = list(_arms(file, arms))
        cases = sum(len(each.keys) for each in entries)
        distinct = len({each.target for each in entries})
        if distinct >= max(_MIN_UNKEYED, _DISTINCT_SHARE * len(entries)) and cases >= _SHARE * len(arms):
            span = arms[0][1].span
            subject = re.sub(r"^\((.*)\)$", r"\1", file.source(span))
            place = file.place(span).through(entries[-1].place)
            is_partial = cases < len(arms)
            default = None if is_partial else _default_arm(file, [branch for branch, _, _ in arms])
            yield DispatchTable(owner, place, tuple(entries), subject, is_partial=is_partial, default=default)


def _default_arm(file: CodeFile, arms: Sequence[int]) -> Cited | None:
    """Return the one statement of a `default` or last `else`, or the `return` after arms that all leave."""
    facts = file.facts
    body = next(each.around.body for each in facts.sites if each.around.branch in arms)
    if body is None:
        return None
    function, default = facts.bodies[body], _default_branch(file, arms[-1])
    exits = [each for each in function.exits if each.kind is not ExitKind.JUMP]
    calls = [facts.sites[index] for index in file.sites_of_body.get(body, ())]
    spans = []
    if default is not None:
        spans = [each.span for each in exits if each.branch == default]
        spans = spans or [each.span for each in calls if each.around.branch == default]
    elif {each.branch for each in exits}.issuperset(arms):
        last = max(each.span for each in exits if each.branch in arms)
        later = [each for each in exits if each.span > last]
        if len(later) == 1 and later[0].branch == facts.branches[arms[0]].outer:
            spans = [later[0].span]
    handlers = [each.span for each in function.regions if each.kind is RegionKind.HANDLER]
    if not spans or any(contains(each, spans[0]) for each in handlers):
        return None
    if not all(contains(spans[0], each) for each in spans):
        return None
    return Cited(file.source(spans[0]).removeprefix("return ").rstrip(";"), file.place(spans[0]))


def _default_branch(file: CodeFile, last_arm: int) -> int | None:
    """Return the `default` or `else` that follows an arm, if it holds any code."""
    facts, last = file.facts, file.facts.branches[last_arm]
    used = {each.around.branch for each in facts.sites} | {each.around.branch for each in facts.assignments}
    used |= {each.branch for body in facts.bodies for each in body.exits}
    for index in range(last_arm + 1, len(facts.branches)):
        branch = facts.branches[index]
        if branch.outer == last.outer:
            is_default = branch.test is None if last.label else not branch.holds
            return index if is_default and index in used else None
    return None


def _arms(file: CodeFile, arms: Sequence[tuple[int, Term, Term]]) -> Iterator[DispatchEntry]:
    """Yield each arm that calls one definition of the repository, or returns what one gives."""
    sites = file.facts.sites
    calls: dict[int | None, list[CallSite]] = {branch: [] for branch, _, _ in arms}
    for index, fact in enumerate(sites):
        is_argument = fact.around.site is not None and sites[fact.around.site].around.branch in calls
        if fact.around.branch in calls and not is_argument and fact.kind is not SiteKind.ITEM:
            calls[fact.around.branch].append(CallSite(file, index))
    keys: list[str] = []
    next_labels = [label for _, _, label in arms[1:]]
    for (branch, _, label), following in zip_longest(arms, next_labels):
        keys.append(file.source(label.span))
        if following and _BETWEEN_LABELS.fullmatch(file.source((*label.span[2:], *following.span[:2]))):
            continue  # An empty case falls through.
        returned = [site for site in calls[branch] if _is_returned(site)]
        targets = {target: site for site in returned or calls[branch] if (target := _called(site))}
        if len(targets) == 1:
            ((target, site),) = targets.items()
            yield DispatchEntry(tuple(keys), target.id, site.place)
        keys = []


def _is_returned(site: CallSite) -> bool:
    body = site.fact.around.body
    results = site.file.facts.bodies[body].results if body is not None else ()
    return any(type(each) is terms.ResultTerm and each.site == site.index for each in results)


def _called(site: CallSite) -> Declared | None:
    target = _implementation(site.result) or _implementation(site.callee)
    return target if target and not is_error_like(target.symbol) else None


def _registries(file: CodeFile) -> Iterator[DispatchTable]:
    """Yield what is registered through each function that stores a parameter under a key."""
    code = file.code
    told = set()
    for assignment in file.facts.assignments:
        item = Expression(file, assignment.target).site
        if not item or item.kind is not SiteKind.ITEM or type(assignment.value) is not terms.VariableTerm:
            continue
        function = code.declared_in(file, assignment.around.owner)
        # A decorator with arguments stores in the function that it returns.
        if function and function.parent and function.parent.kind in CALLABLES:
            function = function.parent
        if not function or function in told or not _REGISTERS.match(function.name):
            continue
        origins = item.callee.part(assignment.value).origins
        if any(type(each.term) is terms.ParameterTerm for each in origins):
            told.add(function)
            sites = code.calls_of(function)
            entries = [entry for site in sites if (entry := _registration(site))]
            if len(entries) >= max(_MIN_ENTRIES, _SHARE * len(sites)):
                readers = tuple(r for each in item.callee.named[:1] for r in _readers(each, function.id))
                yield DispatchTable(
                    function.id,
                    function.place,
                    tuple(entries),
                    is_registry=True,
                    is_partial=len(entries) < len(sites),
                    readers=readers,
                )


def _registration(site: CallSite) -> DispatchEntry | None:
    """Read `register(key, Implementation)`, or `@register(key)` on a definition."""
    arguments = site.arguments
    target = site.decorated or (_implementation(arguments[1]) if arguments[1:] else None)
    if target is None or not arguments:
        return None
    key = arguments[0]
    is_constant = type(key.term) is terms.LiteralTerm or (not key.site and bool(key.named))
    return DispatchEntry((key.source,), target.id, site.place) if is_constant else None
