"""Finds the schemas against which a program checks its environment, as with zod, Joi or envalid."""

from collections.abc import Iterator

from mkdocs_repoplan.languages.lowering import terms
from mkdocs_repoplan.system.code.call_site import CallSite
from mkdocs_repoplan.system.code.codebase import SourceCode
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.code.patterns import Names, each
from mkdocs_repoplan.system.settings.readings import CAPITALS, Authority, Reading, default_text
from mkdocs_repoplan.system.settings.rules import SettingSchemaRule


def schema_readings(
    code: SourceCode, family: str, rule: SettingSchemaRule, environments: Names
) -> Iterator[Reading]:
    """Yield each entry of the schemas that a rule finds."""
    for site in code.calls(family, rule.call):
        if rule.input and not _is_given_environment(site, rule, environments):
            continue
        entries = [] if rule.schema else list(site.keywords.items())
        for schema in [site.pick(selector) for selector in rule.schema] or [site.receiver]:
            entries += _entries(schema)
        for name, validator in entries:
            if CAPITALS.fullmatch(name):
                yield _reading(name, validator, rule, site)


def _is_given_environment(site: CallSite, rule: SettingSchemaRule, environments: Names) -> bool:
    """True if the input is the environment, or an object that is made of its variables."""
    for bound in site.contexts(lambda each: [each.pick(rule.input)]):
        given = bound.pick(rule.input)
        reads = (value.site for _, value in given.pairs)
        if given.matches(environments) or any(read and read.matches(environments) for read in reads):
            return True
    return False


def _chained_calls(expression: Expression) -> list[CallSite]:
    """Return the calls in `a().b().c()`, from the last to the first."""
    outside = expression.outside
    return outside[0].calls if outside else []


def _entries(schema: Expression) -> list[tuple[str, Expression]]:
    """Return the entries of a map, or of the maps from which a schema was built."""
    maps = [schema, *(call.argument(0) for call in _chained_calls(schema))]
    return [(key.text, value) for holder in maps for key, value in holder.pairs if key.text]


def _reading(name: str, validator: Expression, rule: SettingSchemaRule, site: CallSite) -> Reading:
    calls = _chained_calls(validator)
    methods = {call.name for call in calls}
    given = _option(calls, rule.default)
    if type(validator.term) is terms.ListTerm:
        given = validator.items[1:2]
    if rule.required:
        is_demanded = not methods.isdisjoint(each(rule.required))
    else:
        # A validator that is built of others, or by the project's own code, may well accept nothing.
        arguments = [argument for call in calls for argument in call.arguments]
        is_plain = bool(calls) and not any(_chained_calls(item) for one in arguments for item in one.items)
        is_demanded = is_plain and methods.isdisjoint(each(rule.optional))
    description = _option(calls, rule.description)
    return Reading(
        name,
        validator.place,
        Authority.DECLARATION,
        default_text(given[0]) if given else None,
        required=is_demanded and not given,
        description=(description[0].text or "") if description else "",
        reader=site.owner_id,
    )


def _option(calls: list[CallSite], names: Names) -> list[Expression]:
    """Return the `x` of each `.name(x)` and `({name: x})`, the one that counts first."""
    found = (call.argument(0) if call.name in each(names) else call.keyword(names) for call in calls)
    return [expression for expression in found if expression]
