"""Reads a command's options from calls, parameters and usage lines."""

import re
from collections.abc import Sequence

from mkdocs_repoplan.languages.lowering.terms import SiteKind
from mkdocs_repoplan.repo.secrets import MASK
from mkdocs_repoplan.repo.secrets.assignments import is_secret_value
from mkdocs_repoplan.system.code import patterns
from mkdocs_repoplan.system.code.call_site import CallSite, Selector
from mkdocs_repoplan.system.code.declared import Declared, DeclaredParameter, parameters_of
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.code.values import InstanceValue, OutsideValue
from mkdocs_repoplan.system.commands.rules import NameSyntax, OptionRule
from mkdocs_repoplan.system.model import UNKNOWN, Option, Place

_SIGNATURE_PART = re.compile(r"\{\s*(--)?([\w|-]+)[?*]*(?:=\*?([^{}]*?))?(?:\s+:\s+([^{}]*))?\s*\}")
_NO_DEFAULTS = ("None", "nil", "null", "...", "", MASK)


def text_of(expression: Expression) -> str:
    """Return a name or a help text. `UNKNOWN` may stand for a part of it, but not for all."""
    texts = expression.texts
    return texts[0] if len(texts) == 1 and texts[0] != UNKNOWN else ""


def shown_default(names: Sequence[str], default: str) -> str:
    """Return a default as the code writes it, or nothing if it is empty or a secret.

    The source is masked already, but there an option's name can be far from its default.
    """
    value = default.strip().strip("\"'`")
    return "" if value in _NO_DEFAULTS or is_secret_value(" ".join(names), value) else default


def method_rule(site: CallSite, rules: Sequence[OptionRule]) -> OptionRule | None:
    """Return the rule by which a method of this name adds an option."""
    return next((rule for rule in rules if patterns.matches([site.name], rule.method)), None)


def _call_rule(site: CallSite, rules: Sequence[OptionRule]) -> OptionRule | None:
    """Return the rule by which a call of an outside function or class makes an option."""
    return next((rule for rule in rules if site.matches(rule.call)), None)


def options_at(site: CallSite, rule: OptionRule, later: Sequence[CallSite] = ()) -> list[Option]:
    """Return the option that a call makes, or several if it stands in a loop or in a helper.

    `later` are the calls that follow it in its chain.
    """
    found = []
    for each in site.contexts(lambda s: [s.pick(rule.long or rule.names) or s.argument(0)]):
        if names := _names(each, rule, later):
            default = shown_default(names, _picked(each, rule.default, later).source)
            found.append(Option(names, each.place, text_of(_picked(each, rule.help, later)), default))
    return found


def _picked(site: CallSite, selector: Selector | None, later: Sequence[CallSite]) -> Expression:
    """Return an argument, or that of a later call in the chain which is named after its keyword."""
    for link in later:
        if selector and link.name in patterns.each(selector.keyword):
            return link.argument(0)
    return site.pick(selector)


def _names(site: CallSite, rule: OptionRule, later: Sequence[CallSite]) -> tuple[str, ...]:
    names = []
    for selector in (rule.long, rule.short):
        for item in _picked(site, selector, later).items:
            for name in filter(None, re.split(r", *", text_of(item))):
                names.append(("-" if len(name) == 1 else rule.dashes) + name)
    if names or ((rule.long or rule.short) and not rule.names):
        return tuple(names)
    written = [site.pick(rule.names)] if rule.names else site.arguments
    names = [name for each in written for name in text_of(each).split(", ") if name]
    return tuple([name for name in names if name.startswith("-")] or names)


def options_in(listed: Expression, rules: Sequence[OptionRule]) -> list[Option]:
    """Return the options that an expression holds: one, or a list of them."""
    found = []
    for item in listed.items:
        for value in item.outside:
            calls = [
                link.call
                for link in value.chain()
                if isinstance(link, OutsideValue | InstanceValue) and link.call
            ]
            for position, call in enumerate(calls):
                if rule := _call_rule(call, rules):
                    found += options_at(call, rule, calls[:position])
                    break
    return found


def decorator_options(function: Declared, rules: Sequence[OptionRule]) -> list[Option]:
    """Return the options that decorators give a function, also those that a variable or a helper holds."""
    found = []
    for decorator in function.decorators:
        inside = [site for target in decorator.targets for site in decorator.entered(target)]
        for site in (decorator, *decorator.callee.made_by, *inside):
            if rule := _call_rule(site, rules):
                found += options_at(site, rule)
    return found


def parameter_options(function: Declared, rules: Sequence[OptionRule]) -> list[Option]:
    """Return an option for each parameter: a flag if it has a default, and else a positional argument."""
    parameters = parameters_of(function.functions()[0])
    return [
        _parameter_option(each, function, rules) for each in parameters if "Context" not in each.type.source
    ]


def _parameter_option(
    parameter: DeclaredParameter, function: Declared, rules: Sequence[OptionRule]
) -> Option:
    annotations = [
        each.site for each in parameter.type.origins if each.site and each.site.kind is SiteKind.ITEM
    ]
    described = [parameter.default, *(each for site in annotations for each in site.arguments[1:])]
    is_positional, flags, about = not parameter.default, [], ""
    default, place = parameter.default, (parameter.type or parameter.default or function).place
    for site in (site for each in described for site in each.made_by):
        if rule := _call_rule(site, rules):
            is_positional, about = rule.is_positional, text_of(site.pick(rule.help))
            flags = [name for name in map(text_of, site.arguments) if name.startswith("-")]
            default = site.pick(rule.default) if site in parameter.default.made_by else default
    names = flags or [parameter.name.upper() if is_positional else "--" + parameter.name.replace("_", "-")]
    return Option(tuple(names), place, about, shown_default(names, default.source))


def usage_options(usage: str, syntax: NameSyntax, place: Place) -> list[Option]:
    """Return the options that are written after a command's name."""
    if syntax is NameSyntax.IGNORED:
        return []
    if syntax is NameSyntax.ARGUMENTS:
        return [Option((word,), place) for word in usage.split()]
    found = []
    for dashes, written, default, about in _SIGNATURE_PART.findall(usage):
        *short, name = written.split("|")
        names = (*(f"-{each}" for each in short), dashes + name)
        found.append(Option(names, place, " ".join(about.split()), shown_default(names, default)))
    return found
