"""Finds the settings of a parser that goes through the whole environment.

Such a parser never asks for a variable by name. It looks each name up in a table, or switches on it:

    for _, line := range os.Environ() {
        key, value, _ := strings.Cut(line, "=")
        option := options[key]

Splitting a line is not followed. Instead, a table or a `switch` counts if it is in a function that the
environment reaches, and all its keys are spelled like environment variables.
"""

from collections.abc import Iterator

from mkdocs_repoplan.languages.lowering import terms
from mkdocs_repoplan.system.code.call_site import CallSite, sites_in
from mkdocs_repoplan.system.code.codebase import SourceCode
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.code.patterns import Names
from mkdocs_repoplan.system.code.values import FunctionValue
from mkdocs_repoplan.system.settings.readings import CAPITALS, Authority, Reading, default_text, spelled_value

_MAX_CALLS = 3
"""From the function that gets the environment to the one that looks a name up."""
_FEWEST_KEYS = 3
_DEFAULT_FIELDS = ("default", "Default", "defaultValue", "DefaultValue", "default_value")


def table_readings(code: SourceCode, family: str, environments: Names) -> Iterator[Reading]:
    """Yield the keys of the tables and the cases of the switches that the environment reaches."""
    for site in code.calls(family, environments):
        if site.kind is terms.SiteKind.CALL:
            for function in _parsers(site):
                yield from _cases(function)
                yield from _rows(function)


def _parsers(environment: CallSite) -> list[FunctionValue]:
    """Return the function that takes the environment, and those of its folder that it calls in turn."""
    body = environment.fact.around.body
    level = [target for call in environment.enclosing[:1] for target in call.targets]
    if not level and body is not None:
        level = [FunctionValue(environment.file, body)]
    folder, slash, _ = environment.file.path.rpartition("/")
    found: dict[tuple[str, int | None], FunctionValue] = {}
    for _ in range(_MAX_CALLS):
        level = [
            each for each in level if each.file.path.startswith(folder + slash) and each.body is not None
        ]
        level = [each for each in level if found.setdefault((each.file.path, each.body), each) is each]
        level = [target for function in level for site in sites_in(function) for target in site.targets]
    return list(found.values())


def _are_variables(keys: list[Expression]) -> bool:
    """True for names in capitals of which most have several words, unlike `GET` or `DEBUG`."""
    names = [key.text or "" for key in keys]
    compound = sum("_" in name for name in names)
    return len(names) >= _FEWEST_KEYS and all(map(CAPITALS.fullmatch, names)) and compound * 2 > len(names)


def _cases(function: FunctionValue) -> Iterator[Reading]:
    file = function.file
    first_row, _, last_row, _ = file.facts.bodies[function.body or 0].span
    switches: dict[terms.Span, list[Expression]] = {}
    for branch in file.facts.branches:
        if branch.test and branch.label and first_row <= branch.label.span[0] <= last_row:
            switches.setdefault(branch.test.span, []).extend(Expression(file, branch.label).items)
    reader = function.declared.id if function.declared else file.path
    for labels in filter(_are_variables, switches.values()):
        yield from (Reading(label.text or "", label.place, reader=reader) for label in labels)


def _rows(function: FunctionValue) -> Iterator[Reading]:
    overwritten = _fields_given_a_parameter(function)
    for site in sites_in(function):
        if site.kind is not terms.SiteKind.ITEM or site.argument(0).literals:
            continue
        pairs = _table(site.callee)
        for key, row in pairs if _are_variables([key for key, _ in pairs]) else ():
            cell = next(filter(None, map(row.get, (*_DEFAULT_FIELDS, *overwritten))), None)
            default = default_text(cell) if cell else spelled_value(row)
            yield Reading(key.text or "", key.place, Authority.DECLARATION, default, reader=site.owner_id)


def _table(holder: Expression) -> list[tuple[Expression, Expression]]:
    """Return the rows of a map, which may be a field that is filled where its object is made."""
    if holder.pairs:
        return holder.pairs
    code = holder.file.code
    makers = ((site, field) for field in holder.named if field.parent for site in code.calls_of(field.parent))
    return [pair for site, field in makers for pair in site.keyword(field.name).pairs]


def _fields_given_a_parameter(function: FunctionValue) -> list[str]:
    """Return the field in which a parser keeps the operator's text, if it is one. It holds the default."""
    names = set()
    for fact in function.file.facts.assignments:
        is_plain = type(fact.target) is terms.AttributeTerm and type(fact.value) is terms.VariableTerm
        if is_plain and fact.around.body == function.body:
            origins = Expression(function.file, fact.value).origins
            if origins and all(type(each.term) is terms.ParameterTerm for each in origins):
                names.add(Expression(function.file, fact.target).last_name)
    return list(names) if len(names) == 1 else []
