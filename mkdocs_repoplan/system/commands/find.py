"""Applies the `command_line` sections of the rule files."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from mkdocs_repoplan.repo.model import Role
from mkdocs_repoplan.system.code import patterns
from mkdocs_repoplan.system.code.call_site import CallSite
from mkdocs_repoplan.system.code.codebase import SourceCode
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.code.patterns import Names
from mkdocs_repoplan.system.commands.classes import class_command
from mkdocs_repoplan.system.commands.drafts import CommandDraft
from mkdocs_repoplan.system.commands.options import method_rule, options_at
from mkdocs_repoplan.system.commands.rules import CommandLineRules, CommandRule
from mkdocs_repoplan.system.commands.tree import CommandTree, keywords_of
from mkdocs_repoplan.system.findings import Findings
from mkdocs_repoplan.system.model import UNKNOWN, EntryKind, Gap

if TYPE_CHECKING:
    from mkdocs_repoplan.system.rules import Framework


def find_commands(code: SourceCode, frameworks: Sequence[Framework], findings: Findings) -> None:
    """Add the commands. The libraries of a language share a tree, as one may hold the commands of another."""
    by_family: dict[str, dict[str, CommandLineRules]] = defaultdict(dict)
    for framework in frameworks:
        if framework.command_line:
            by_family[framework.language][framework.name] = framework.command_line
    for family, rules in by_family.items():
        tree = CommandTree(rules)
        for framework_name in rules:
            _collect(code, family, framework_name, tree)
        for draft in _with_programs_merged(list(dict.fromkeys(tree.drafts.values()))):
            # The scripts of a workflow are run by no user.
            if not draft.is_listed or code.inventory.files[draft.place.path].role is Role.CI:
                continue
            if UNKNOWN in draft.name:
                findings.gaps.append(
                    Gap("This command's name could not be read.", draft.place, EntryKind.COMMAND)
                )
            else:
                findings.entry_points.append(draft.entry_point())


def _with_programs_merged(drafts: list[CommandDraft]) -> list[CommandDraft]:
    """Leave out each subcommand that is really its program, which takes its name and its options."""
    kept = []
    for draft in drafts:
        if draft.is_program and draft.parent:
            draft.parent.program = draft.name
            draft.parent.options += draft.options
        else:
            kept.append(draft)
    return kept


def _collect(code: SourceCode, family: str, framework: str, tree: CommandTree) -> None:
    rules = tree.rules[framework]
    for rule in rules.commands:
        for site in _candidates(code, family, rule):
            tree.made_at(site)
        _apply_assignments(code, family, rule, framework, tree)
    for rule in rules.changes:
        for site, draft in _called_on_commands(code, family, rule.method, framework, tree):
            for each in _for_each_subcommand(site, rule):
                tree.apply(each, rule, draft)
    methods = tuple(name for each in rules.options for name in patterns.each(each.method))
    for site, draft in _called_on_commands(code, family, methods, framework, tree):
        if option_rule := method_rule(site, rules.options):
            draft.options += options_at(site, option_rule)
    for class_rule in rules.classes:
        for cls in code.classes(family):
            if cls not in tree.drafts and (command := class_command(cls, class_rule, rules, framework)):
                tree.drafts[cls] = command


def _for_each_subcommand(site: CallSite, rule: CommandRule) -> list[CallSite]:
    return site.contexts(lambda each: [each.pick(rule.subcommands)])


def _apply_assignments(
    code: SourceCode, family: str, rule: CommandRule, framework: str, tree: CommandTree
) -> None:
    """Apply each assignment to a command's field that is named like a keyword of the call that makes it."""
    if not rule.call:
        return
    fields = keywords_of(rule.name, rule.help, rule.handler, rule.options, rule.subcommands)
    for file in code.files_of(family):
        for field in fields:
            for fact in (file.facts.assignments[index] for index in file.assignments_to.get(field, ())):
                for draft in tree.held_by(Expression(file, fact.target).holder):
                    if draft.framework == framework:
                        tree.set_field(draft, rule, field, Expression(file, fact.value))


def _candidates(code: SourceCode, family: str, rule: CommandRule) -> list[CallSite]:
    """Return the sites that may make a command by a rule, going by their names alone."""
    names = [patterns.last_part(each) for each in patterns.expanded(rule.call)]
    if any(name[:1].isupper() for name in names):
        names += [cls.name for cls in code.subclasses(family, rule.call)]
    sites = code.sites_named(family, [*names, *patterns.expanded(rule.method)])
    return [each for site in sites for each in site.contexts(lambda s: [s.receiver])]


def _called_on_commands(
    code: SourceCode, family: str, methods: Names, framework: str, tree: CommandTree
) -> Iterator[tuple[CallSite, CommandDraft]]:
    """Yield each call of one of these methods on a command of a framework, with that command."""
    for site in code.sites_named(family, patterns.expanded(methods)):
        for each in site.contexts(lambda s: [s.receiver]):
            for draft in tree.held_by(each.receiver):
                if draft.framework == framework:
                    yield each, draft
