"""Gives each entry point its effects."""

from collections.abc import Iterator, Sequence
from functools import partial

from msgspec.structs import replace

from mkdocs_repoplan.languages.kinds import CLASSES
from mkdocs_repoplan.system.code.codebase import SourceCode
from mkdocs_repoplan.system.code.declared import Declared, parameters_of, place_of
from mkdocs_repoplan.system.code.expression import results_of
from mkdocs_repoplan.system.code.reuse import find_once
from mkdocs_repoplan.system.code.shared import SharedCode
from mkdocs_repoplan.system.code.values import FunctionValue, InstanceValue
from mkdocs_repoplan.system.effects.inherited import InheritedMethods
from mkdocs_repoplan.system.effects.queries import QueryFinder
from mkdocs_repoplan.system.effects.rows import RowFinder
from mkdocs_repoplan.system.effects.summary import EffectSummary
from mkdocs_repoplan.system.effects.vocabulary import Vocabulary
from mkdocs_repoplan.system.effects.walk import EffectWalk
from mkdocs_repoplan.system.findings import Findings
from mkdocs_repoplan.system.model import Cited, Effect, EffectKind, EntryKind, EntryPoint, Gap, Guard, Place
from mkdocs_repoplan.system.rules import Framework

MAX_WORK = 130_000
"""The expressions that are evaluated for a whole repository. They take less than ten seconds."""
MIN_WORK = 8_000
WORK_PER_ENTRY = 600
"""A repository with few entry points gets only `MIN_WORK`, and this much for each of them.

Most web applications need under 280 for each, on average. A feed reader with many parsers needs 540.
"""
MAX_ROUNDS = 8
"""How often the work that is left is shared out among the unfinished entry points."""
_SAFE_METHODS = ("GET", "HEAD")
"""A guard that now and then writes, as on a user's first visit, does not make these write."""


def add_effects(shared: SharedCode, frameworks: Sequence[Framework], findings: Findings) -> None:
    """Replace each entry point by one with its effects."""
    entries = findings.entry_points
    walked = Findings(list(map(as_walked, entries)), findings.entities)
    for position, effects, gap in find_once(shared, "effects", _find_effects, walked, frameworks):
        entries[position] = replace(entries[position], effects=effects)
        if gap:
            findings.gaps.append(gap)


def as_walked(entry: EntryPoint) -> EntryPoint:
    """Return an entry point without what no walk looks at, so that a change to that repeats no walk."""
    callers = () if entry.kind is EntryKind.ROUTE else entry.callers
    return replace(entry, description="", options=(), callers=callers)


def _find_effects(
    code: SourceCode, findings: Findings, frameworks: Sequence[Framework]
) -> list[tuple[int, tuple[Effect, ...], Gap | None]]:
    """Return the position and the effects of each entry point that has code, and why some may be missing.

    Each gets an equal share of the work that is left. Those that need more go on in further rounds, with
    what the others did not use. That repeats little, as each function that was finished is remembered.
    """
    entries = findings.entry_points
    families = {position: family for position, each in enumerate(entries) if (family := _family(each, code))}
    walks = {each: new_walk(code, each, frameworks, findings) for each in dict.fromkeys(families.values())}
    limit = code.evaluator.evaluated + min(MIN_WORK + WORK_PER_ENTRY * len(families), MAX_WORK)
    summaries = {position: EffectSummary() for position in families}
    pending = list(families)
    for _ in range(MAX_ROUNDS):
        unfinished = []
        for done, position in enumerate(pending):
            walk = walks[families[position]]
            share = (limit - code.evaluator.evaluated) // (len(pending) - done)
            walk.start_entry_point(entries[position].method, share)
            summaries[position] = _summary(entries[position], walk)
            if walk.is_exhausted:
                unfinished.append(position)
        pending = unfinished if code.evaluator.evaluated < limit else []
    return [(position, summary.settled(), summary.gap) for position, summary in summaries.items()]


def _family(entry: EntryPoint, code: SourceCode) -> str | None:
    """Return the family of languages of an entry point's handler, if the repository has its code."""
    path = entry.body.path if entry.body else (entry.handler or entry.handler_class or "").partition("::")[0]
    return code.files[path].unit.family if path in code.files else None


def new_walk(
    code: SourceCode, family: str, frameworks: Sequence[Framework], findings: Findings
) -> EffectWalk:
    """Return a walk with the rules of one family of languages."""
    frameworks = [each for each in frameworks if each.language == family]
    words = Vocabulary({each.name: each.queries for each in frameworks if each.queries}, findings.entities)
    inherited = InheritedMethods(rule for each in frameworks for rule in each.inherited)
    return EffectWalk(
        family,
        QueryFinder(RowFinder(code, findings.entities, words, inherited)),
        [rule for each in frameworks for rule in each.calls_out],
        [bus for each in frameworks for bus in each.message_buses],
        findings.entry_points,
    )


def _summary(entry: EntryPoint, walk: EffectWalk) -> EffectSummary:
    """Return what an entry point's handler does, and the guards that are its own."""
    code, summary = walk.code, EffectSummary()
    handler, cls = code.declared(entry.handler or ""), serving_class(entry, code)
    functions = handler_functions(entry, code)
    for function in functions:
        summary.include(walk.function(function), None)
        if entry.kind is EntryKind.ROUTE and walk.rows.words.loads_parameters:
            _add_loaded_parameters(function, entry, walk.rows, summary)
    if cls and not functions:
        for name in walk.inherited.serving(cls, entry.method or ""):
            summary.include(walk.method(cls, name, cls.place), None)
    own_lines = [each.place for each in (handler, cls) if each]
    for guard in entry.guards:
        if (declared := code.declared(guard.id or "")) and _is_within(guard, own_lines):
            for each in _guard_summaries(declared, cls, walk):
                if entry.method in _SAFE_METHODS:
                    each = each.without_conditional_writes(partial(_is_in_branch, code=code))
                summary.include(each, Cited(declared.id, guard.place))
    return summary


def _guard_summaries(guard: Declared, cls: Declared | None, walk: EffectWalk) -> Iterator[EffectSummary]:
    """Yield what a guard and its wrappers do. A method of the serving class runs on an instance of that."""
    is_method = cls is not None and guard.parent in (cls, *cls.ancestors)
    this = InstanceValue(cls, is_exact=True) if cls and is_method else None
    for function in guard.functions(this):
        for each in _with_wrappers(function):
            yield walk.function(each)


def _is_in_branch(place: Place, code: SourceCode) -> bool:
    """Say whether a call or an assignment on these lines runs only under a condition."""
    file = code.files.get(place.path)
    if file is None:
        return False
    conditional = [each.span for each in file.facts.sites if each.around.branch is not None]
    conditional += [each.target.span for each in file.facts.assignments if each.around.branch is not None]
    return any(file.place(span) == place for span in conditional)


def _with_wrappers(guard: FunctionValue) -> list[FunctionValue]:
    """Return a guard, and the functions inside it that it returns, as a decorator returns its wrapper."""
    found = [guard]
    for function in found:
        for result in results_of(function):
            for each in result.functions:
                is_inside = each.file is guard.file and place_of(function).contains(place_of(each))
                if is_inside and all(each.body != known.body for known in found):
                    found.append(each)
    return found


def _add_loaded_parameters(
    handler: FunctionValue, route: EntryPoint, rows: RowFinder, summary: EffectSummary
) -> None:
    """Add the reads by which a framework turns `/orders/{order}` into the argument `Order $order`."""
    for parameter in parameters_of(handler):
        if f"{{{parameter.name.removeprefix('$')}}}" in route.name:
            for value in parameter.type.instances:
                if type(value) is InstanceValue and (entity := rows.entity_of(value.declared)):
                    summary.add([(EffectKind.READ, entity)], parameter.type.place)


def _is_within(guard: Guard, places: Sequence[Place]) -> bool:
    """Say whether a guard is attached on some of these lines. It may load what the handler needs."""
    return any(
        each.path == guard.place.path and each.start <= guard.place.start <= each.end for each in places
    )


def serving_class(entry: EntryPoint, code: SourceCode) -> Declared | None:
    """Return the class whose instance serves an entry point."""
    named = (code.declared(id or "") for id in (entry.handler_class, entry.handler))
    return next((each for each in named if each and each.kind in CLASSES), None)


def handler_functions(entry: EntryPoint, code: SourceCode) -> list[FunctionValue]:
    """Return the handler as a function, and the closure that it returns if it is a factory."""
    handler, cls = code.declared(entry.handler or ""), serving_class(entry, code)
    this = InstanceValue(cls, is_exact=True) if cls else None
    found = _written_at(entry.body, code) if entry.body else []
    if not found and handler is not None and handler.kind not in CLASSES:
        found = [each for each in handler.functions(this) if each.body is not None]
        for value in () if found else handler.assignments:  # `const list = wrap(async () => ...)`.
            found += _written_at(handler.file.place(value.span), code)
    for function in list(found):
        for result in results_of(function):
            found += [each for each in result.functions if not each.declared]
    return [each for each in found if each.body is not None]


def _written_at(place: Place, code: SourceCode) -> list[FunctionValue]:
    """Return the largest function within some lines."""
    file = code.files.get(place.path)
    if file is None:
        return []
    sizes = {}
    for index, body in enumerate(file.facts.bodies):
        lines = file.place(body.span)
        if place.contains(lines):
            sizes[index] = lines.end - lines.start
    return [FunctionValue(file, max(sizes, key=sizes.__getitem__))] if sizes else []
