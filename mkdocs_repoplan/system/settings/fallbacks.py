"""Works out what the code does when a setting that it reads is missing.

The read's value is followed outwards: through conversions, into a variable, and out of each wrapper to the
call that named the setting. The first thing that stands in for it is the default:

    Number(process.env.PORT) || 80              # An operator, or a method such as `orElse`.
    ENV["PORT"] ? ENV["PORT"].to_i : 80         # The other arm of a conditional.
    if port == "" { port = "80" }               # An assignment where it is missing.
    func get(name, fallback string) string      # A parameter that the wrapper returns.
    parseInt(&config.Port, "PORT")              # What a variable holds before the wrapper overwrites it.
"""

import re
from collections.abc import Iterator

from mkdocs_repoplan.languages.lowering import terms
from mkdocs_repoplan.system.code import patterns
from mkdocs_repoplan.system.code.call_site import CallSite
from mkdocs_repoplan.system.code.exits import contains
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.code.written_terms import written_terms
from mkdocs_repoplan.system.settings.readings import default_text, spelled_value
from mkdocs_repoplan.system.settings.rules import SettingRules

_VALUE = "§"
"""Stands for the setting's value in the code of a test."""
_NOTHING = r"""(?:""|''|null|nil|None|undefined|false)"""
_IS_MISSING = re.compile(
    rf"(?:!|not )§|§ ?(?:===?|is) ?{_NOTHING}|len\(§\) ?== ?0"
    r"|§\.(?:nil\?|blank\?|empty\?|is(?:Empty|Blank)\(\))"
    r"|(?:[sS]tring\.IsNullOr\w+|empty|is_null)\(§\)"
)
_IS_GIVEN = re.compile(rf"§|§ ?(?:!==?|is not) ?{_NOTHING}|len\(§\) ?(?:>|!=) ?0|§\.present\?")
_FAILURE = re.compile(
    r"[\s{:)]*(?:raise|throw|abort|panic|(?:\w+\.)*(?:Fatal|Panic)\w*\(|(?:os|sys|process)\.[eE]xit\([^0])"
)
_NO_VALUE = re.compile(r"[=!][=~]|^!|^(?:not|return|next|raise|throw)\b")
"""A comparison or a statement."""
_DEFAULT_PARAMETER = re.compile(r"_*(?:def|dflt|(?:default|fallback|def)_?(?:val|value)?)_*", re.IGNORECASE)
_TRUTH_CONVERSION = re.compile(r"(?:!|\bnot|\bBoolean|\bbool)\s*$")
_MAX_CONVERSIONS = 4
"""The conversions that are followed from a read, one around the other."""
_MAX_CHAIN_LINES = 20
"""How far above a read the bracket around it is looked for."""


class MissingValue:
    """What the code does if a read, or a call of a wrapper around one, gives no value."""

    def __init__(self, site: CallSite, rules: SettingRules) -> None:
        self.site, self.rules = site, rules
        self.facts = site.file.facts
        self.steps = [site]
        """The call, and the conversions that are applied to its result."""
        while len(self.steps) <= _MAX_CONVERSIONS:
            taker = taker_of(self.steps[-1])
            if taker is None or not patterns.matches(_spellings(taker), rules.conversions):
                break
            self.steps.append(taker)
        self.holders = list(self._holders())
        """The assignments that keep the result."""

    def default(self) -> str | None:
        """Return what the code beside the call uses instead."""
        for step in self.steps:
            if step.fallback:
                return None if self._is_tested(step) else default_text(step.fallback)
        taker = taker_of(self.steps[-1])
        if taker and patterns.matches([taker.name], self.rules.fallbacks) and taker.arguments:
            last = taker.arguments[-1]
            return None if _is_result(last.term, self.steps) else default_text(last)
        return self._other_arm() or self._assigned_instead()

    def fails(self) -> bool:
        """Say whether the next thing that the code does is to raise an error or to exit."""
        for branch in self._branches(missing=True):
            test = self.facts.branches[branch].test
            assert test
            if any(each.test and each.test.span == test.span for each in self.facts.branches[:branch]):
                continue  # The code after the test belongs to the other arm.
            _, _, row, column = test.span
            # The rest of the test's line, and the whole of the next.
            if _FAILURE.match(self.site.file.source((row, column, row + 2, 0))):
                return True
        return any(step.fallback and _FAILURE.match(step.fallback.source) for step in self.steps)

    def _other_arm(self) -> str | None:
        """Return the literal in `read() ? convert(read()) : literal`."""
        site = self.site
        branch = None if site.fact.around.branch is None else self.facts.branches[site.fact.around.branch]
        if branch is None or branch.test is None or branch.label is not None:
            return None
        test = site.file.source(branch.test.span).replace(site.result.source, _VALUE)
        test = test.replace(f"{site.argument(0).source} in {site.callee.source}", _VALUE)
        if not (_IS_GIVEN if branch.holds else _IS_MISSING).fullmatch(test):
            return None
        taker = taker_of(site)
        results = [*self.steps, taker] if taker else self.steps
        for term in written_terms(self.facts):
            if type(term) is terms.ChoiceTerm and len(term.options) == 2:
                others = [each for each in term.options if not _is_result(each, results)]
                if len(others) == 1:
                    return spelled_value(site.result.part(others[0]))
        return None

    def _holders(self) -> Iterator[terms.AssignmentFact]:
        for fact in self.facts.assignments:
            value = fact.value.of if type(fact.value) is terms.PartTerm else fact.value
            if _is_result(value, self.steps):
                yield fact

    def _is_tested(self, step: CallSite) -> bool:
        """True in `if a or b`, in `Boolean(a || b)` and in `a or b == c`, where `b` is no stand-in."""
        span = step.fact.span
        tests = (each.test.span for each in self.facts.branches if each.test)
        if any(contains(test, span) for test in tests):
            return True
        assert step.fact.fallback
        others = [step.result.part(each) for each in _options([step.fact.fallback])]
        if spelled_value(step.fallback) is None and _TRUTH_CONVERSION.search(_before_bracket(step)):
            return True
        return any(type(each.term) is terms.UnknownTerm and _NO_VALUE.search(each.source) for each in others)

    def _branches(self, *, missing: bool) -> list[int]:
        """Return the branches beside the call that run if its result is missing, or if it is given."""
        file, around = self.site.file, self.site.fact.around
        names = [file.source(each.target.span) for each in self.holders] + [self.site.result.source]
        value = rf"(?<![\w.$])(?:{'|'.join(map(re.escape, filter(None, names)))})(?!\w)"
        first_row = self.site.fact.span[0]
        last_row = self._overwritten_at()
        found = []
        for index, branch in enumerate(self.facts.branches):
            if branch.outer != around.branch or branch.test is None or branch.label is not None:
                continue
            if first_row <= branch.test.span[0] <= last_row:
                test = file.source(branch.test.span)
                if not any(name in test for name in names) or self._body_around(branch.test) != around.body:
                    continue
                test = re.sub(r"^\((.*)\)$", r"\1", re.sub(value, _VALUE, test))
                alternatives = re.split(r" ?\|\| ?| or ", test)
                is_missing = all(map(_IS_MISSING.fullmatch, alternatives))
                is_given = all(map(_IS_GIVEN.fullmatch, re.split(r" ?&& ?| and ", test)))
                if (is_missing or is_given) and (is_missing == branch.holds) == missing:
                    found.append(index)
        return found

    def _body_around(self, term: terms.Term) -> int | None:
        """Return the innermost function in which a term stands."""
        spans = enumerate(body.span for body in self.facts.bodies)
        around = [(span[:2], index) for index, span in spans if contains(span, term.span)]
        return max(around)[1] if around else None

    def _overwritten_at(self) -> float:
        """Return the row before that in which a variable that holds the result is used for something else."""
        file, around, row = self.site.file, self.site.fact.around, self.site.fact.span[2]
        names = {each.target.name for each in self.holders if type(each.target) is terms.NameTerm}
        for fact in file.facts.assignments:
            is_beside = fact.around.body == around.body and fact.around.branch == around.branch
            if fact.span[0] > row and is_beside and getattr(fact.target, "name", None) in names:
                return fact.span[0] - 1
        return float("inf")

    def _assigned_instead(self) -> str | None:
        """Read `x = read(); if missing: x = 1`, and `x = 1; if given: x = read()`."""
        file, result = self.site.file, self.site.result
        held = {file.source(each.target.span) for each in self.holders}
        missing, given = self._branches(missing=True), self._branches(missing=False)
        for fact in self.facts.assignments if missing or given else ():
            if fact.around.branch in missing and file.source(fact.target.span) in held:
                return default_text(result.part(fact.value))
            if fact.around.branch in given and result.part(fact.value).source in {*held, result.source}:
                return self._held_before(fact)
        return None

    def _held_before(self, fact: terms.AssignmentFact) -> str | None:
        """Return the value of the only earlier assignment to the same target in the same function."""
        file = self.site.file
        earlier = [
            each
            for each in self.facts.assignments
            if each.around.body == fact.around.body
            and each.span < fact.span
            and getattr(each.target, "name", None) == getattr(fact.target, "name", "")
            and file.source(each.target.span) == file.source(fact.target.span)
        ]
        return spelled_value(self.site.result.part(earlier[0].value)) if len(earlier) == 1 else None


def is_asked_for(read: CallSite) -> bool:
    """Say whether a file tests only for a read's presence, or that of a variable that holds it."""
    file = read.file
    holders = [each for each in file.facts.assignments if _is_result(each.value, [read])]
    names = [file.source(each.target.span) for each in holders]
    for test in (each.test for each in file.facts.branches if each.test):
        for name in [read.result.source] if contains(test.span, read.fact.span) else names:
            code = file.source(test.span).replace(name, _VALUE)
            if _IS_MISSING.fullmatch(code) or _IS_GIVEN.fullmatch(code):
                return True
    return False


def _before_bracket(site: CallSite) -> str:
    """Return the code that precedes the innermost open bracket around a site."""
    row, column = site.fact.span[:2]
    text = site.file.source((max(row - _MAX_CHAIN_LINES, 0), 0, row, column))
    depth = 0
    for position in reversed(range(len(text))):
        if text[position] in ")]}":
            depth += 1
        elif text[position] in "([{":
            if depth == 0:
                return text[:position]
            depth -= 1
    return ""


def _spellings(call: CallSite) -> list[str]:
    """Return a method's name, and also `&.name` if Ruby calls it only on a value that is not nil."""
    guarded = f"&.{call.name}"
    return [call.name, guarded] if call.callee.source.endswith(guarded) else [call.name]


def _is_result(term: terms.Term | None, sites: list[CallSite]) -> bool:
    return type(term) is terms.ResultTerm and any(term.site == site.index for site in sites)


def taker_of(site: CallSite) -> CallSite | None:
    """Return the call that has a site's result as its receiver or as its first argument."""
    sites = site.file.facts.sites
    around = site.fact.around.site
    if around is not None and sites[around].arguments and _is_result(sites[around].arguments[0], [site]):
        return CallSite(site.file, around, site.context)
    for index in range(site.index + 1, len(sites)):
        if sites[index].span[0] > site.fact.span[2] + 1:
            break  # A chain goes on in the same line or in the next.
        callee = sites[index].callee
        if type(callee) is terms.AttributeTerm and _is_result(callee.of, [site]):
            return CallSite(site.file, index, site.context)
    return None


def wrapper_default(site: CallSite, name: str) -> str | None:
    """Return the default that the wrapper around a site is given. `name` is that of the setting."""
    body = site.fact.around.body
    if body is None:
        return None
    file, function = site.file, site.file.facts.bodies[body]
    returned = {_parameter_position(site, body, each) for each in _options(function.results)}
    overwritten = {
        _parameter_position(site, body, each.target)
        for each in file.facts.assignments
        if each.around.body == body
    }
    for position, parameter in enumerate(function.parameters):
        argument = site.result.part(terms.ParameterTerm(parameter.span, None, body, position))
        if argument.text and argument.text in name:
            continue
        if position in returned or _DEFAULT_PARAMETER.fullmatch(parameter.name):
            return _first_given(argument) if parameter.is_variadic else default_text(argument)
        if position in overwritten or _is_address_of_field(argument):
            return _first_value(argument)
    return None


def _is_address_of_field(parameter: Expression) -> bool:
    """True where a wrapper is given `&config.Level`, which it may fill by a method of the field's type."""
    for given in parameter.file.code.evaluator.sources(parameter):
        if type(given.term) is terms.AttributeTerm:
            row, column = given.term.span[:2]
            return given.file.source((row, 0, row, column)).endswith("&")
    return False


def _first_value(target: Expression) -> str | None:
    """Return what a variable holds before a wrapper overwrites it: its value, or a list that is written out.

    The code of any other value, such as `Level(log.Info)`, is not what an operator would type.
    """
    if (value := spelled_value(target)) is not None:
        return value
    origins = target.origins
    is_written = len(origins) == 1 and isinstance(origins[0].term, terms.ListTerm)
    return origins[0].source if is_written else None


def _first_given(arguments: Expression) -> str | None:
    return default_text(arguments.items[0]) if arguments.items else None


def _options(results: list[terms.Term] | tuple[terms.Term, ...]) -> Iterator[terms.Term]:
    """Yield each value that a function may return. In Go, that is the first of `value, err`."""
    for result in results:
        if type(result) is terms.ChoiceTerm:
            yield from _options(result.options)
        elif type(result) is terms.ListTerm:
            yield from result.items[:1]
        else:
            yield result


def _parameter_position(site: CallSite, body: int, term: terms.Term) -> int | None:
    """Return which parameter of a function a variable is, if it is one."""
    for index in term.assignments if type(term) is terms.VariableTerm else ():
        value = site.file.facts.assignments[index].value
        if type(value) is terms.ParameterTerm and value.body == body:
            return value.position
    return None
