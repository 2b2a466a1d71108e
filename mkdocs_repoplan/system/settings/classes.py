"""Finds the classes whose fields a library fills with settings, and names each field as an operator does."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mkdocs_repoplan.languages.kinds import CLASSES
from mkdocs_repoplan.languages.lowering.terms import SiteKind
from mkdocs_repoplan.system.code.call_site import CallSite
from mkdocs_repoplan.system.code.codebase import SourceCode
from mkdocs_repoplan.system.code.declared import Declared
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.code.patterns import Names, each
from mkdocs_repoplan.system.model import UNKNOWN, Gap
from mkdocs_repoplan.system.settings.calls import is_on_data_store, section_prefix
from mkdocs_repoplan.system.settings.fields import (
    MAX_NESTING,
    FilledField,
    classes_of_type,
    fields_of_variable,
    filled_fields,
)
from mkdocs_repoplan.system.settings.readings import Authority, Reading
from mkdocs_repoplan.system.settings.rules import FieldNaming, SettingClassRule, SettingRules

_TAG = re.compile(r'([\w-]+):"((?:[^"\\]|\\.)*)"')
_WORD_BOUNDARY = re.compile(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")


class _Binding(NamedTuple):
    """The name of a class, if it has one, and how its fields are named."""

    owner: str
    rule: SettingClassRule
    separator: str
    filled_apart: set[Declared]
    """The fields that a call of their own fills, under its own prefix."""


def class_readings(code: SourceCode, family: str, rules: SettingRules, gaps: list[Gap]) -> Iterator[Reading]:
    """Yield the fields of each class that the rules find."""
    for rule in rules.classes:
        calls = [site for site in code.calls(family, rule.call) if not is_on_data_store(site, rules)]
        targets = [_target(site, rule) for site in calls]
        filled_apart = {field for target in targets if target.holder for field in target.named}
        for written in calls:
            for site in _with_arguments_bound(written, rule):
                if rule.section and not site.pick(rule.section).matches(rules.roots):
                    continue
                owners = {cls.name: filled_fields(cls) for cls in _filled_classes(site, rule)}
                if not owners and (fields := fields_of_variable(_target(site, rule))):
                    owners[""] = fields
                prefix = _prefix(site, rule, rules)
                if owners and UNKNOWN in prefix:
                    reason = "Settings are read here, but the code does not spell out their prefix."
                    gaps.append(Gap(reason, site.place, "setting"))
                    continue
                supplied = {prefix + name for name in _supplied_names(site, rule)}
                for owner, fields in owners.items():
                    binding = _Binding(owner, rule, rules.separator, filled_apart)
                    readings = _field_readings(fields, prefix, [], binding)
                    yield from (reading for reading in readings if reading.name not in supplied)


def _target(site: CallSite, rule: SettingClassRule) -> Expression:
    """Return the object that is filled, which may be a field of the options that stand in its place."""
    given = site.pick(rule.target)
    options = (given.get(keyword) for keyword in each(rule.target.keyword if rule.target else ()))
    return next(filter(None, options), given)


def _nested_calls(site: CallSite) -> list[CallSite]:
    """Return a call, those that made its arguments, those that made theirs, and so on."""
    calls = [site]
    for call in calls:
        for argument in (*call.arguments, *call.keywords.values()):
            calls += [made for made in argument.made_by if made not in calls]
    return calls


def _supplied_names(site: CallSite, rule: SettingClassRule) -> list[str]:
    """Return the keys of the maps among a call's sources, whose values the program supplies itself."""
    calls = _nested_calls(site) if rule.prefix_call else []
    pairs = [pair for call in calls for argument in call.arguments for pair in argument.pairs]
    return [key.text for key, _ in pairs if key.text]


def _with_arguments_bound(site: CallSite, rule: SettingClassRule) -> list[CallSite]:
    return site.contexts(lambda each: [each.pick(one) for one in (rule.target, rule.prefix, rule.section)])


def _filled_classes(site: CallSite, rule: SettingClassRule) -> list[Declared]:
    """Return what is annotated or what that returns, else the target's class, else the type argument."""
    if decorated := site.decorated:
        if decorated.kind in CLASSES:
            return [decorated]
        bodies = (
            each.file.facts.bodies[each.body] for each in decorated.functions() if each.body is not None
        )
        return [cls for body in bodies for made in body.results for cls in site.result.part(made).classes]
    if target := _target(site, rule):
        return target.classes
    holder = site.type_arguments or [t for call in site.receiver.made_by for t in call.type_arguments]
    if site.kind is SiteKind.ITEM:  # Go's `f[T]` cannot be told from a look-up.
        return site.argument(0).classes
    return classes_of_type(holder[0]) if holder else []


def _prefix(site: CallSite, rule: SettingClassRule, rules: SettingRules) -> str:
    section = section_prefix(site.pick(rule.section) or site.receiver, rules)
    given = site.pick(rule.prefix)
    if rule.prefix and not given:  # It may be a field of the options that a call or its receiver was given.
        holders = [*site.arguments, *(a for call in site.receiver.made_by for a in call.arguments)]
        options = (holder.get(keyword) for holder in holders for keyword in each(rule.prefix.keyword))
        given = next(filter(None, options), given)
    for call in _nested_calls(site) if rule.prefix_call else ():
        if not given and call.matches(rule.prefix_call):
            given = call.argument(0)
    own = given.text if given else rule.usual_prefix
    if own is None:
        own = UNKNOWN
    return section + (own.removesuffix(rules.separator) + rules.separator if own else "")


def _field_readings(
    fields: list[FilledField], prefix: str, around: list[FilledField], binding: _Binding
) -> Iterator[Reading]:
    """Yield the settings of some fields. `around` has the fields in whose classes they are nested."""
    rule, keys = binding.rule, binding.rule.tags
    tagged = [field for field in fields if keys.tags_choose and _tag(_tags(field.tag, keys.name), keys.name)]
    for field in tagged or fields:
        if field.declared in binding.filled_apart and field.declared.name == field.name:
            continue
        tags = _tags(field.tag, keys.name)
        if _is_set(tags, keys.ignored) or _tag(tags, keys.name) == "-":
            continue
        name = _name(field, tags, rule)
        nested = [] if rule.naming is FieldNaming.TAGGED and name else field.nested()
        if nested and field not in around and len(around) < MAX_NESTING:
            inner = _tag(tags, keys.prefix) or (name and name + binding.separator)
            yield from _field_readings(nested, prefix + inner, [*around, field], binding)
        elif name and not nested:
            whole = name if keys.name_is_whole and _tag(tags, keys.name) else prefix + name
            default = _tag(tags, keys.default) or field.default(rule.default_annotation)
            yield Reading(
                whole.upper() if rule.naming is FieldNaming.UPPER else whole,
                field.place,
                Authority.DECLARATION,
                default,
                required=_is_set(tags, keys.required) and default is None,
                description=_tag(tags, keys.description) or field.summary,
                owner=binding.owner,
                reader=field.declared.id,
            )


def _name(field: FilledField, tags: dict[str, str], rule: SettingClassRule) -> str:
    if (tagged := _tag(tags, rule.tags.name)) or rule.naming is FieldNaming.TAGGED:
        return tagged
    if rule.naming is FieldNaming.KEBAB:
        return _WORD_BOUNDARY.sub("-", field.name).replace("_", "-").lower()
    return _WORD_BOUNDARY.sub("_", field.name) if _is_set(tags, rule.tags.split_words) else field.name


def _tags(written: str, name_keys: Names) -> dict[str, str]:
    """Return the keys and values in a Go field's tag, with the options after its name."""
    tags = dict(_TAG.findall(written))
    for key in each(name_keys):
        tags[key], _, options = tags.get(key, "").partition(",")
        # A default takes all that follows it, commas too.
        options, _, default = options.partition("default=")
        for option in options.split(","):
            name, has_value, value = option.strip().partition("=")
            tags[name] = value if has_value else "true"
        if default:
            tags["default"] = default
    return tags


def _tag(tags: dict[str, str], keys: Names) -> str:
    return next((tags[key].strip() for key in each(keys) if tags.get(key)), "")


def _is_set(tags: dict[str, str], keys: Names) -> bool:
    return _tag(tags, keys) == "true"
