"""Finds what a whole application declares on access: its authentication, path rules and roles."""

import re
from collections.abc import Iterator

from mkdocs_repoplan.analysis.behaviour.model import (
    AuthenticationSetting,
    PathRule,
    RoleGrant,
)
from mkdocs_repoplan.analysis.behaviour.written import conditions_at, shown_text
from mkdocs_repoplan.graph.queries import is_test_code
from mkdocs_repoplan.languages.lowering import terms
from mkdocs_repoplan.system.code import patterns
from mkdocs_repoplan.system.code.codebase import SourceCode
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.model import Cited, Place
from mkdocs_repoplan.system.refusal_rules import AccessRules, AuthenticationList

_PERMISSIONS_BY_ROLE = re.compile(r"roles?_?(to_?)?(permissions|rights)$|permissions_?by_?role$", re.I)


def authentication_settings(
    code: SourceCode, family: str, rule: AuthenticationList
) -> Iterator[AuthenticationSetting]:
    """Yield each assignment of a list to a setting, and each call that adds to it."""
    for file in code.files_of(family):
        if rule.variable not in file.facts.variables:
            continue
        stated: list[tuple[list[Expression], Place, terms.AssignmentFact | terms.SiteFact]] = []
        for index in file.facts.variables[rule.variable]:
            assignment = file.facts.assignments[index]
            value = Expression(file, assignment.value)
            value = value.get(rule.key) if rule.key else value
            if type(value.term) is terms.ListTerm:
                stated.append((value.items, value.place, assignment))
        for site in code.sites_of(file):
            if site.name in ("append", "insert") and site.receiver.last_name == rule.variable:
                stated.append((site.arguments, site.place, site.fact))
        for items, place, fact in stated:
            texts = ((shown_text(item), item.place) for item in items)
            classes = tuple(
                Cited(text, at) for text, at in texts if text and patterns.matches([text], rule.only)
            )
            if classes:
                conditions = conditions_at(file, fact.around.body, fact.span, fact.around.branch)
                yield AuthenticationSetting(rule.key or rule.variable, place, classes, conditions)


def find_path_rules(code: SourceCode, family: str, rules: AccessRules) -> Iterator[PathRule]:
    """Yield each decision that is called on a matcher of paths, as in `requestMatchers("/a").permitAll()`."""
    matchers = set(code.sites_named(family, patterns.expanded(rules.matchers)))
    for file in dict.fromkeys(site.file for site in sorted(matchers, key=lambda site: site.file.path)):
        for site in code.sites_of(file):
            matcher = site.receiver.site
            if matcher and matcher in matchers and site not in matchers:
                paths = ", ".join(shown_text(each) or each.source for each in matcher.arguments)
                decision = f"{site.name}({', '.join(each.source for each in site.arguments)})"
                around = site.fact.around
                conditions = conditions_at(file, around.body, site.fact.span, around.branch)
                yield PathRule(site.owner_id, paths, decision, matcher.place.through(site.place), conditions)


def role_grants(code: SourceCode) -> Iterator[RoleGrant]:
    """Yield the entries of each map whose name says that it gives roles their permissions."""
    for file in code.files.values():
        for name in filter(_PERMISSIONS_BY_ROLE.search, file.facts.variables):
            variable = code.declared_in(file, name)
            if not variable or is_test_code(code.graph, code.inventory, variable.symbol):
                continue
            for role, granted in variable.value.pairs:
                if type(granted.term) is terms.ListTerm:
                    items = map(granted.part, granted.term.items)
                    permissions = tuple(shown_text(each) or each.source for each in items)
                    label = shown_text(role) or role.source.strip("[]")
                    yield RoleGrant(label, permissions, role.place.through(granted.place))
