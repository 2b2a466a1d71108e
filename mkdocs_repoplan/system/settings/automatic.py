"""Names the keys of a library such as Viper as the environment variables that set them."""

from msgspec.structs import replace

from mkdocs_repoplan.system.code import patterns
from mkdocs_repoplan.system.code.call_site import CallSite, Selector, sites_in
from mkdocs_repoplan.system.code.codebase import SourceCode
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.settings.readings import CAPITALS, Reading
from mkdocs_repoplan.system.settings.rules import AutomaticVariables, VariableProvider

_LOWERING = "strings.ToLower"
_REPLACING = "strings.{Replace,ReplaceAll}"
_HARMLESS = "strings.{TrimPrefix,Contains,HasPrefix,Split}"
"""What else a function may call and still be undone. A `Split` makes a list of the value."""


def as_variables(
    code: SourceCode, family: str, rule: AutomaticVariables, readings: list[Reading]
) -> list[Reading]:
    """Return the readings under their variables' names, each with its key as an alias.

    A key stays as it is where the code leaves doubt, or where no shell could set its variable.
    """
    prefixes = {site.argument(0).text for site in code.calls(family, rule.prefix)}
    if not code.calls(family, rule.call) or len(prefixes) > 1 or None in prefixes:
        return readings
    prefix = "".join(f"{each}_" for each in prefixes if each)
    replacers = [made for site in code.calls(family, rule.replacer) for made in site.argument(0).made_by]
    texts = [each.text for each in replacers[0].arguments] if replacers else []
    return _renamed(readings, prefix, list(zip(texts[::2], texts[1::2], strict=False)))


def as_provided_variables(
    code: SourceCode, family: str, rule: VariableProvider, readings: list[Reading]
) -> list[Reading]:
    """Return the readings under the variables that a provider's function turns into their keys.

    The function is undone if it lowers the case and replaces texts. Otherwise the keys stay as they are.
    """
    providers = code.calls(family, rule.call)
    if len(providers) != 1:
        return readings
    prefix = _option(providers[0], rule.prefix).text
    calls = [site for function in _option(providers[0], rule.to_key).functions for site in sites_in(function)]
    is_understood = all(site.matches((_LOWERING, _REPLACING, _HARMLESS)) for site in calls)
    if prefix is None or not is_understood or not any(site.matches(_LOWERING) for site in calls):
        return readings
    replacing = [
        site for site in calls if site.matches(_REPLACING) and site.conditions == calls[0].conditions
    ]
    pairs = [(site.argument(2).text, site.argument(1).text) for site in reversed(replacing)]
    return _renamed(readings, prefix, pairs)


def _option(site: CallSite, selector: Selector) -> Expression:
    """Return a field of the options that a call is given, or else the argument in its place."""
    fields = (each.get(keyword) for each in site.arguments for keyword in patterns.each(selector.keyword))
    return next(filter(None, fields), site.pick(selector))


def _renamed(
    readings: list[Reading], prefix: str, pairs: list[tuple[str | None, str | None]]
) -> list[Reading]:
    """Put each key in capitals behind a prefix. `pairs` has the old and the new text of each replacement."""
    found = []
    for reading in readings:
        name = (prefix + reading.name).upper()
        for old, new in pairs:
            name = name.replace(old, new) if old and new is not None else name
        is_variable = name != reading.name and CAPITALS.fullmatch(name)
        found.append(replace(reading, name=name, aliases=(reading.name,)) if is_variable else reading)
    return found
