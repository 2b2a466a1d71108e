"""Finds the calls that read a setting by its name, also through the project's own wrappers."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from mkdocs_repoplan.languages.lowering import terms
from mkdocs_repoplan.languages.lowering.terms import SiteKind
from mkdocs_repoplan.repo.secrets import MASK
from mkdocs_repoplan.system.code import patterns
from mkdocs_repoplan.system.code.call_site import CallSite
from mkdocs_repoplan.system.code.codebase import SourceCode
from mkdocs_repoplan.system.code.contexts import ItemBinding, bindings
from mkdocs_repoplan.system.code.exits import contains
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.model import UNKNOWN, Gap, Place
from mkdocs_repoplan.system.settings.fallbacks import MissingValue, is_asked_for, taker_of, wrapper_default
from mkdocs_repoplan.system.settings.placeholders import spring_placeholders
from mkdocs_repoplan.system.settings.readings import CAPITALS, Reading, default_text
from mkdocs_repoplan.system.settings.rules import SettingReadRule, SettingRules

_NAME = re.compile(r"[A-Za-z_][\w.:-]*")
_DELETION = re.compile(r"\b(?:del|delete|unset\()$")
_TRY = re.compile(r"\s*(?:try\b|begin$|with .*\bsuppress\()")
_TEST_RUNNER = re.compile(r"(?:^|/)(?:playwright|cypress|vitest|jest|karma|\.?eslint(?:rc)?)[./]")
"""Its configuration and helpers read variables that mean nothing to an operator."""
_MAX_BLOCK_LINES = 50
"""How far above a read a `try` is looked for."""


class SettingCalls:
    """Applies one framework's `reads`. `of_language` has the `conversions` and `fallbacks` that all share."""

    def __init__(self, code: SourceCode, family: str, rules: SettingRules, of_language: SettingRules) -> None:
        self.code, self.family, self.rules, self.of_language = code, family, rules, of_language
        self.gaps: list[Gap] = []

    def readings(self) -> Iterator[Reading]:
        """Yield each read. One whose name is not known is added to `gaps`."""
        for rule in self.rules.reads:
            for site in self._sites(rule):
                yield from self._read(site, rule)
        for file in self.code.files_of(self.family) if self.rules.imported else ():
            for imported, line in file.facts.imports.items():
                module, _, name = imported.rpartition(".")
                if patterns.matches([module], self.rules.imported) and _NAME.fullmatch(name):
                    yield Reading(name, Place(file.path, line, line), reader=file.path)

    def _sites(self, rule: SettingReadRule) -> list[CallSite]:
        """Return the sites that fit a rule, once for each caller or item that gives them a name."""
        calls = [each for each in self.code.calls(self.family, rule.call) if each.kind is not SiteKind.ITEM]
        if any(name.endswith(")") for name in patterns.expanded(rule.item)):
            # An instance may be held by a variable of any name, so the index of names is of no use.
            sites = (site for file in self.code.files_of(self.family) for site in self.code.sites_of(file))
            items = [each for each in sites if each.kind is SiteKind.ITEM and each.matches(rule.item)]
        else:
            # The resolver has no names for PHP's superglobals.
            superglobals = [name for name in patterns.expanded(rule.item) if name.startswith("$_")]
            named = self.code.calls(self.family, rule.item) + self.code.sites_named(self.family, superglobals)
            items = [each for each in named if each.kind is SiteKind.ITEM]
        reads = calls + [each for each in items if not _is_written_to(each)]
        reads = [each for each in reads if not _TEST_RUNNER.search(each.file.path)]
        reads = [each for each in reads if not is_on_data_store(each, self.rules)]
        return [bound for site in reads for bound in site.contexts(lambda each: [each.pick(rule.name)])]

    def _read(self, site: CallSite, rule: SettingReadRule) -> Iterator[Reading]:
        written = site.pick(rule.name)
        chain = [site, *site.callers]
        common = Reading(
            "",
            _naming_place(written, chain[-1]),
            condition=" and ".join(_conditions(chain, unless_about=written.text)) or None,
            description=site.pick(rule.description).text or "",
            reader=(site.decorated.id if site.decorated else chain[-1].owner_id),
            is_in_function=chain[-1].fact.around.body is not None,
        )
        if rule.placeholders:
            for name, default in (found for text in written.texts for found in spring_placeholders(text)):
                yield replace(common, name=name, default=default, required=default is None)
            return
        if not written and not rule.usual_name:
            return
        prefix = self._prefix(site, rule)
        texts = [text for item in written.items for text in item.texts] if written else [rule.usual_name]
        names = [prefix + (UNKNOWN if text == MASK else text) for text in texts]
        if not rule.capitals and (not names or any(UNKNOWN in name for name in names)):
            reason = "A setting is read here, but the code does not spell out its name."
            self.gaps.append(Gap(reason, _unnamed_place(written, chain), "setting"))
        spelling = CAPITALS if rule.capitals else _NAME
        for name in names:
            if not spelling.fullmatch(name) or patterns.matches([name], rule.built_in):
                continue
            default, required = (None, False) if rule.only_tests else self._when_missing(chain, rule, name)
            is_optional = not required and is_asked_for(chain[-1])
            yield replace(common, name=name, default=default, required=required, is_optional=is_optional)

    def _prefix(self, site: CallSite, rule: SettingReadRule) -> str:
        """Return what stands before a read's name: its sections, and then the rule's own prefix."""
        own, separator = "", self.rules.separator
        if isinstance(rule.prefix, str):
            own = rule.prefix
        elif given := site.pick(rule.prefix):
            own = (given.text or UNKNOWN).removesuffix(separator) + separator
        holder = site.callee if site.kind is SiteKind.ITEM else site.receiver
        return section_prefix(holder, self.rules) + own

    def _when_missing(
        self, chain: list[CallSite], rule: SettingReadRule, name: str
    ) -> tuple[str | None, bool]:
        """Return the default, and whether the program fails without the setting.

        `chain` has the read, and the calls of the wrappers around it from the inside out.
        """
        read = chain[0]
        given = read.pick(rule.default)
        if given == read.pick(rule.name) or patterns.matches([given.source], rule.not_default):
            given = given.part(None)
        default = default_text(given)
        taker = taker_of(read) if rule.required_by else None
        is_demanded = taker is not None and patterns.matches([taker.name], rule.required_by)
        fails = (rule.required and not given) or is_demanded
        if given and default is None:
            return None, False
        # A read under a test of the setting itself does not run without it.
        fails = fails and _conditions(chain, unless_about=name) == _conditions(chain)
        for site in chain:
            if default:
                break
            missing = MissingValue(site, self.of_language)
            if missing.fails():
                fails = fails or site is chain[-1] or not wrapper_default(site, name)
            else:
                default = _first_stated(missing.default(), default)
            if not default and site is not chain[-1]:
                default = _first_stated(wrapper_default(site, name), default)
        return default, fails and default is None and not any(map(_is_in_try, chain))


def _conditions(chain: list[CallSite], unless_about: str | None = None) -> list[str]:
    """Return the conditions around a read and its wrappers, without those that test this setting itself."""
    conditions = [condition for site in reversed(chain) for condition in site.conditions]
    return [each for each in conditions if unless_about not in re.findall(r"\w+", each)]


def _first_stated(default: str | None, otherwise: str | None) -> str | None:
    """An empty default counts too, as it lets the setting be missing."""
    return otherwise if default is None else default


def is_on_data_store(site: CallSite, rules: SettingRules) -> bool:
    """Say whether a call's receiver is filled with nothing but data, and so has no settings."""
    if rules.data_stores is None:
        return False
    made_by = {each.written for each in site.receiver.made_by}
    loads = site.file.code.calls(site.file.unit.family, rules.data_stores.load)
    own = [load for load in loads if any(each.written in made_by for each in load.receiver.made_by)]
    return bool(own) and all(load.argument(0).matches(rules.data_stores.source) for load in own)


def section_prefix(holder: Expression, rules: SettingRules) -> str:
    """Return `Mail:Server:` for `config.GetSection("Mail").GetSection("Server")`, also through variables."""
    prefixes = set()
    for value in holder.outside if rules.sections else ():
        sections = [each for each in reversed(value.calls) if patterns.matches([each.name], rules.sections)]
        prefixes.add("".join((each.argument(0).text or UNKNOWN) + rules.separator for each in sections))
    return max(sorted(prefixes), key=len, default="")


def with_file_aliases(readings: list[Reading]) -> list[Reading]:
    """Where one call of a wrapper reads `NAME` and `NAME_FILE`, make the second an alias of the first."""
    names = {(each.place, each.name) for each in readings}
    aliases = {}
    for each in readings:
        plain = each.name.removesuffix("_FILE").rstrip("_")
        if each.name.endswith("_FILE") and (each.place, plain) in names:
            aliases[each.place, plain] = each.name
    found = []
    for each in readings:
        if alias := aliases.get((each.place, each.name)):
            found.append(replace(each, aliases=(*each.aliases, alias)))
        elif aliases.get((each.place, each.name.removesuffix("_FILE").rstrip("_"))) != each.name:
            found.append(each)
    return found


def _naming_place(name: Expression, outermost: CallSite) -> Place:
    """Return the row of a table if a loop takes the name from one, and else the outermost call."""
    origins = name.origins
    if len(origins) == 1 and any(type(each) is ItemBinding for each in bindings(outermost.context)):
        return origins[0].place
    return outermost.place


def _unnamed_place(name: Expression, chain: list[CallSite]) -> Place:
    """Return the call of a wrapper in which an unknown name is put together, and else the read itself."""
    for origin in name.origins:
        for site in chain:
            if origin.term and origin.file is site.file and contains(site.fact.span, origin.term.span):
                return site.place
    return chain[0].place


def _is_written_to(item: CallSite) -> bool:
    """True for `env["A"] = x` and `del env["A"]`."""
    row, column = item.fact.callee.span[:2]
    if _DELETION.search(item.file.source((row, 0, row, column))):
        return True
    targets = (each.target for each in item.file.facts.assignments)
    return any(type(target) is terms.ResultTerm and target.site == item.index for target in targets)


def _is_in_try(site: CallSite) -> bool:
    """Say by the lines' indentation whether a site stands in a block whose errors are caught."""
    row = site.fact.span[0]
    depth = None
    for line in reversed(site.file.lines[max(row - _MAX_BLOCK_LINES, 0) : row + 1]):
        indentation = len(line) - len(line.lstrip())
        if line.strip() and (depth is None or indentation < depth):
            depth = indentation
            if _TRY.match(line):
                return True
    return False
