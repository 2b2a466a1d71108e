"""Keeps the commands of one language, and says which of them an expression holds."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from typing import NamedTuple

from mkdocs_repoplan.system.code import patterns
from mkdocs_repoplan.system.code.call_site import CallSite, Selector
from mkdocs_repoplan.system.code.declared import Declared
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.code.files import CodeFile
from mkdocs_repoplan.system.code.values import CodeValue, FunctionValue, InstanceValue, OutsideValue
from mkdocs_repoplan.system.commands import programs
from mkdocs_repoplan.system.commands.drafts import CommandDraft
from mkdocs_repoplan.system.commands.options import decorator_options, options_in, parameter_options, text_of
from mkdocs_repoplan.system.commands.rules import CommandLineRules, CommandRule, Unnamed
from mkdocs_repoplan.system.model import UNKNOWN, Place
from mkdocs_repoplan.system.routes.handlers import declared_handler, handler_of


class _Maker(NamedTuple):
    """The rule by which a site makes a command."""

    framework: str
    rule: CommandRule
    parents: list[CommandDraft]


class CommandTree:
    """A command is made when it is first asked for, so the order of files does not matter."""

    def __init__(self, rules: Mapping[str, CommandLineRules]) -> None:
        """`rules` are by the name of their framework."""
        self.rules = rules
        self.drafts: dict[Hashable, CommandDraft] = {}
        self._options = [rule for each in rules.values() for rule in each.options]
        self._made: dict[CallSite, list[CommandDraft]] = {}
        self._returning_receiver: set[CallSite] = set()
        """The sites that make a command, and after which a chain of calls goes on with its parent."""
        self._programs: dict[tuple[str, CodeFile], CommandDraft] = {}

    def held_by(self, expression: Expression) -> list[CommandDraft]:
        """Return the commands that an expression is, or the nearest ones from which it was taken."""
        return list(
            dict.fromkeys(each for value in expression.values for each in self._of(value, expression))
        )

    def _of(self, value: CodeValue, expression: Expression) -> list[CommandDraft]:
        for link in value.chain() if type(value) is OutsideValue else [value]:
            if type(link) is FunctionValue and link.declared:
                return [each for site in link.declared.decorators for each in self.made_at(site)]
            if isinstance(link, OutsideValue | InstanceValue) and link.call:
                if (made := self.made_at(link.call)) and link.call not in self._returning_receiver:
                    return made
            elif type(link) is InstanceValue:
                # `self`, in a subclass of a library's command.
                sites = expression.file.code.calls_of(link.declared) if link.declared.outside_bases else []
                return [each for site in sites for each in self.made_at(site)]
            elif type(link) is OutsideValue:
                for framework, rules in self.rules.items():
                    if link.matches(rules.program):
                        return [self._program(framework, expression.file, expression.place)]
        return []

    def _program(self, framework: str, file: CodeFile, place: Place) -> CommandDraft:
        """Return the command of the whole program that a file belongs to."""
        if (framework, file) not in self._programs:
            main = programs.main_of(file)
            name, handler = programs.program_name(file), declared_handler(main)
            draft = CommandDraft(framework, main.place if main else place, program=name, handler=handler)
            self._programs[framework, file] = self.drafts.setdefault(main or file, draft)
        return self._programs[framework, file]

    def made_at(self, site: CallSite) -> list[CommandDraft]:
        """Return the commands that a site makes: one for each name that callers or loops give it."""
        if site in self._made:
            return self._made[site]
        found = self._made[site] = []
        first = self._maker(site)
        if first is None:
            return found
        if site.pick(first.rule.returns_receiver_if).texts:
            self._returning_receiver.add(site)
        for each in site.contexts(lambda s: [s.pick(first.rule.name), s.receiver]):
            if maker := self._maker(each):
                parents: list[CommandDraft | None] = [*maker.parents] or [None]
                found += [self._draft(each, maker, parent) for parent in parents]
        return found

    def _maker(self, site: CallSite) -> _Maker | None:
        for framework, rules in self.rules.items():
            for rule in rules.commands:
                if patterns.matches([site.name], rule.method):
                    parents = self.held_by(site.receiver)
                    if any(parent.framework == framework for parent in parents):
                        return _Maker(framework, rule, parents)
                if rule.call and _calls(site, rule):
                    return _Maker(framework, rule, [])
        return None

    def _draft(self, site: CallSite, maker: _Maker, parent: CommandDraft | None) -> CommandDraft:
        rule, written = maker.rule, site.pick(maker.rule.name)
        key = site.written, text_of(written), parent
        if key in self.drafts:
            return self.drafts[key]
        draft = self.drafts[key] = CommandDraft(maker.framework, site.place, parent=parent)
        self.apply(site, rule, draft)
        function, owner = site.decorated, site.owner
        if function and rule.unnamed is Unnamed.FUNCTION:
            draft.name = draft.name or _function_name(function, rule)
            draft.program = programs.installed_name(site.file, function.name)
            if not draft.program and not written and programs.is_run_as_script(function):
                draft.program = programs.program_name(site.file)
        elif not draft.name and rule.unnamed is Unnamed.PROGRAM:
            draft.program = programs.installed_name(site.file, owner.name) if owner else ""
            draft.program = draft.program or programs.program_name(site.file)
        elif not draft.name and written and not written.literals:
            draft.name = UNKNOWN
        if rule.unnamed is Unnamed.PROGRAM and not draft.handler and owner and owner.name == "main":
            draft.handler = declared_handler(owner)
        if rule.under_program:
            draft.parent = self._program(maker.framework, site.file, site.place)
            if draft.name in ("", UNKNOWN, draft.parent.program):
                draft = self.drafts[key] = draft.parent
        return draft

    def apply(self, site: CallSite, rule: CommandRule, draft: CommandDraft) -> None:
        """Give a command all that a site says about it."""
        name = text_of(site.pick(rule.name))
        only_adds = rule.subcommands is not None and not rule.call
        if name and not only_adds:
            draft.set_name(name, rule.name_syntax)
            draft.program = ""
        draft.options += options_in(site.pick(rule.options), self._options)
        draft.handler = handler_of(site.pick(rule.handler)) or draft.handler
        draft.parses_given_words |= bool(site.pick(rule.parses))
        for each in site.contexts(lambda s: [s.pick(rule.parses)]) if rule.own_words else ():
            sources = [origin.source for origin in each.pick(rule.parses).origins]
            draft.is_program |= patterns.matches(sources, rule.own_words)
        about = text_of(site.pick(rule.help))
        if function := site.decorated:
            draft.handler = declared_handler(function)
            draft.options += decorator_options(function, self._options)
            draft.options += parameter_options(function, self._options) if rule.parameters_are_options else []
            about = about or draft.help or function.symbol.doc
        for child in self._subcommands(site, rule):
            child.parent = draft
            if only_adds:
                child.name, child.help = name or child.name, about or child.help
        if not only_adds:
            draft.help = about or draft.help

    def set_field(self, draft: CommandDraft, rule: CommandRule, field: str, value: Expression) -> None:
        """Apply `command.field = value`, which says what the keyword of that name would."""
        if field in keywords_of(rule.name):
            draft.name, draft.program = text_of(value), ""
        elif field in keywords_of(rule.help):
            draft.help = draft.help or text_of(value)
        elif field in keywords_of(rule.handler):
            draft.handler = handler_of(value)
        elif field in keywords_of(rule.options):
            draft.options += options_in(value, self._options)
        else:
            for child in (child for item in value.items for child in self.held_by(item)):
                child.parent = draft

    def _subcommands(self, site: CallSite, rule: CommandRule) -> list[CommandDraft]:
        given = [site.pick(rule.subcommands)]
        if rule.subcommands and rule.subcommands.argument is not None:
            given += site.arguments[rule.subcommands.argument + 1 :]
        return [child for each in given for item in each.items for child in self.held_by(item)]


def keywords_of(*selectors: Selector | None) -> list[str]:
    """Return the keywords that some selectors name."""
    return [keyword for each in selectors if each for keyword in patterns.each(each.keyword)]


def _calls(site: CallSite, rule: CommandRule) -> bool:
    """Say whether a site calls what a rule names, or a subclass of it.

    A name such as `*.add_parser` also fits where the receiver is unknown.
    """
    if site.matches(rule.call) or any(cls.extends(rule.call) for cls in site.callee.classes):
        return True
    return f"*.{site.name}" in patterns.expanded(rule.call) and not site.callee.values


def _function_name(function: Declared, rule: CommandRule) -> str:
    name = function.name.lower()
    suffix = next((each for each in rule.drops_suffixes if name.endswith(each)), "")
    return name.removesuffix(suffix).replace("_", "-")
