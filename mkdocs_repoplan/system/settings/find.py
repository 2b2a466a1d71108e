"""Runs the finders of settings."""

from collections.abc import Iterator, Sequence

from mkdocs_repoplan.system.code import patterns
from mkdocs_repoplan.system.code.codebase import SourceCode
from mkdocs_repoplan.system.findings import Findings
from mkdocs_repoplan.system.model import Gap, Setting
from mkdocs_repoplan.system.rules import Framework
from mkdocs_repoplan.system.settings.automatic import as_provided_variables, as_variables
from mkdocs_repoplan.system.settings.calls import SettingCalls, with_file_aliases
from mkdocs_repoplan.system.settings.classes import class_readings
from mkdocs_repoplan.system.settings.inlined import without_inlined
from mkdocs_repoplan.system.settings.merge import merge_readings
from mkdocs_repoplan.system.settings.option_tables import table_readings
from mkdocs_repoplan.system.settings.placeholders import placeholder_readings
from mkdocs_repoplan.system.settings.property_files import property_readings
from mkdocs_repoplan.system.settings.readings import Authority, Reading
from mkdocs_repoplan.system.settings.rules import SettingRules
from mkdocs_repoplan.system.settings.samples import sample_variables
from mkdocs_repoplan.system.settings.validators import schema_readings


def add_settings(code: SourceCode, frameworks: Sequence[Framework], findings: Findings) -> None:
    """Add all settings, merged with those that hooks have declared. The processes must be known."""
    readings = [_declared(setting) for setting in findings.settings]
    for framework in frameworks:
        if framework.settings:
            of_language = _language_rules(frameworks, framework.language)
            readings += _by_rules(code, framework.language, framework.settings, of_language, findings.gaps)
    for framework in frameworks:
        if framework.settings and framework.settings.inlined:
            readings = without_inlined(code, framework.settings.inlined, readings)
    readings += placeholder_readings(code.inventory, findings.processes)
    samples = sample_variables(code.inventory)
    readings += [Reading(each.name, each.place, Authority.MENTION) for each in samples]
    findings.settings = merge_readings(readings)


def _by_rules(
    code: SourceCode, family: str, rules: SettingRules, of_language: SettingRules, gaps: list[Gap]
) -> Iterator[Reading]:
    calls = SettingCalls(code, family, rules, of_language)
    readings = with_file_aliases(list(calls.readings()))
    gaps += calls.gaps
    readings += class_readings(code, family, rules, gaps)
    if rules.automatic:
        readings = as_variables(code, family, rules.automatic, readings)
    if rules.provider:
        readings = as_provided_variables(code, family, rules.provider, readings)
    yield from readings
    yield from table_readings(code, family, rules.environments)
    for rule in rules.schemas:
        yield from schema_readings(code, family, rule, of_language.environments)
    yield from property_readings(code.inventory, rules, gaps)


def _language_rules(frameworks: Sequence[Framework], family: str) -> SettingRules:
    """Return the rules that hold for a whole language, whichever library's read they meet."""
    sections = [each.settings for each in frameworks if each.language == family and each.settings]
    return SettingRules(
        environments=tuple(name for rules in sections for name in patterns.each(rules.environments)),
        conversions=tuple(name for rules in sections for name in patterns.each(rules.conversions)),
        fallbacks=tuple(name for rules in sections for name in patterns.each(rules.fallbacks)),
    )


def _declared(setting: Setting) -> Reading:
    return Reading(
        setting.name,
        setting.place,
        Authority.DECLARATION,
        setting.default,
        setting.required,
        description=setting.description,
        aliases=setting.aliases,
        owner=setting.owner,
        reader=setting.reader,
    )
