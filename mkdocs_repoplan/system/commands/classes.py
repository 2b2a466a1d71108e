"""Reads commands that are classes, such as Django's and Laravel's."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from msgspec.structs import replace

from mkdocs_repoplan.system.code import patterns
from mkdocs_repoplan.system.code.call_site import CallSite, sites_in
from mkdocs_repoplan.system.code.declared import Declared
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.code.patterns import Names
from mkdocs_repoplan.system.code.values import InstanceValue
from mkdocs_repoplan.system.commands.drafts import CommandDraft
from mkdocs_repoplan.system.commands.options import method_rule, options_at, options_in, text_of
from mkdocs_repoplan.system.commands.rules import CommandClassRule, CommandLineRules, CommandRule
from mkdocs_repoplan.system.routes.handlers import Handler, declared_handler

_MAX_HELPERS = 3
"""How deep the calls are followed from a method that adds options."""
_ANY_TAG = re.compile(r"<[\w=;]+>(.*?)</[\w=;]*>", re.S)


def class_command(
    cls: Declared, rule: CommandClassRule, rules: CommandLineRules, framework: str
) -> CommandDraft | None:
    """Return the command that a class is by a rule, if it is one."""
    if not _fits(cls, rule):
        return None
    name = text_of(_field(cls, rule.name)) if rule.name else PurePosixPath(cls.file.path).stem
    about = text_of(_field(cls, rule.help))
    adders = list(filter(None, map(cls.member, patterns.each(rule.options))))
    functions = [member.functions(InstanceValue(cls))[0] for member in adders]
    calls = [site for each in functions for site in _calls_under(sites_in(each), _MAX_HELPERS)]
    for site, stating in _statements(cls, calls, rule, rules):
        name, about = text_of(site.pick(stating.name)) or name, text_of(site.pick(stating.help)) or about
    if not name:
        return None
    draft = CommandDraft(framework, cls.place, help=about)
    draft.set_name(name, rule.name_syntax)
    method = next(filter(None, map(cls.member, patterns.each(rule.runs))), None)
    draft.handler = declared_handler(method, cls) or Handler(cls.id, class_id=cls.id)
    for member in adders:
        draft.options += options_in(member.value, rules.options)
    for site in calls:
        if option_rule := method_rule(site, rules.options):
            draft.options += options_at(site, option_rule)
    if rule.styled_help:
        draft.help = _ANY_TAG.sub(r"\1", draft.help)
        draft.options = [replace(option, help=_ANY_TAG.sub(r"\1", option.help)) for option in draft.options]
    return draft


def _statements(
    cls: Declared, calls: list[CallSite], rule: CommandClassRule, rules: CommandLineRules
) -> Iterator[tuple[CallSite, CommandRule]]:
    """Yield the decorators and calls that may state a class's name or help, each with its rule."""
    for site in cls.decorators:
        if rule.decorator and site.matches(rule.decorator.call):
            yield site, rule.decorator
    for site in calls:
        yield from ((site, each) for each in rules.changes if patterns.matches([site.name], each.method))


def _fits(cls: Declared, rule: CommandClassRule) -> bool:
    path = [cls.file.path]
    return (
        (not rule.named or patterns.matches([cls.name], rule.named))
        and (not rule.files or patterns.matches(path, rule.files))
        and not patterns.matches(path, rule.other_files)
        and (not rule.defines or any(map(cls.member, patterns.each(rule.defines))))
        and (not rule.extends or cls.extends(rule.extends))
    )


def _field(cls: Declared, names: Names) -> Expression:
    """Return the value of the first of these fields that a class sets."""
    values = (member.value for member in map(cls.member, patterns.each(names)) if member)
    return next(filter(None, values), Expression(cls.file, None))


def _calls_under(sites: list[CallSite], depth: int) -> Iterator[CallSite]:
    """Yield some sites, and those of the repository's functions that they call, such as a base's method."""
    for site in sites:
        yield site
        for target in site.targets if depth else ():
            yield from _calls_under(site.entered(target), depth - 1)
