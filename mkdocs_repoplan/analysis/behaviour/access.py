"""Finds what decides who may use a route.

A guard counts by what it does. A framework's own is known from the rule files. One of the repository's must
answer 401 or 403, or else refuse or redirect on a test of the user. The same goes for a function that
handlers call, and for one whose result makes a handler answer 401 or 403.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import PurePosixPath

from mkdocs_repoplan.analysis.behaviour.access_settings import (
    authentication_settings,
    find_path_rules,
    role_grants,
)
from mkdocs_repoplan.analysis.behaviour.model import (
    AccessCheck,
    AccessControl,
    AuthenticationSetting,
    CheckResult,
    CheckUse,
    PathRule,
    Refusal,
)
from mkdocs_repoplan.analysis.behaviour.written import NAMES, conditions_at, returned_in, shown_text
from mkdocs_repoplan.analysis.flows.model import ConditionKind
from mkdocs_repoplan.graph.model import Relation
from mkdocs_repoplan.graph.words import lower_words
from mkdocs_repoplan.languages.kinds import CALLABLES, CLASSES
from mkdocs_repoplan.languages.lowering import terms
from mkdocs_repoplan.languages.lowering.terms import RegionKind, SiteKind
from mkdocs_repoplan.system.code import patterns
from mkdocs_repoplan.system.code.call_site import CallSite
from mkdocs_repoplan.system.code.codebase import SourceCode
from mkdocs_repoplan.system.code.declared import Declared
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.effects.request_methods import excluded_methods
from mkdocs_repoplan.system.entities.members import classes_among
from mkdocs_repoplan.system.model import EntryKind, EntryPoint, Guard, Place
from mkdocs_repoplan.system.refusal_rules import AccessRules, Requirement

_DENIALS = (401, 403)
_MAX_DEPTH = 2
"""The calls that are followed from a check to its refusal."""
_MIN_HANDLERS = 2
_MAX_CHECK_LINES = 60
"""A longer function that handlers call does their work, and checks on the way."""
_ABOUT_THE_USER = re.compile(r"user|auth|login|logged|signed_?in|admin|owner|role|permission|guest", re.I)
_CHECK_WORDS = frozenset(
    {"access", "allowed", "assert", "auth", "authenticate", "authorize", "can", "check", "checks", "ensure"}
    | {"guard", "may", "permission", "permissions", "policy", "prevent", "require", "verify"}
)
_QUESTION_WORDS = frozenset(
    {"is", "has", "owns", "belongs", "valid", "validate", "authorized", "authenticated"}
)
_ACCESS_MODULES = frozenset({"access", "authorization", "permission", "permissions", "policy", "policies"})
_DECIDING_METHODS = ("has_permission", "has_object_permission", "canActivate")
"""A framework refuses the request if these methods of a guard's class return false."""
_GUARD_ARGUMENTS = re.compile(r"\((?!anonymous)(.*)\)$|(?<!:):(?!:)(.*)")


def find_access(
    code: SourceCode,
    entries: Sequence[EntryPoint],
    refusals: Iterable[Refusal],
    rules: Mapping[str, Sequence[AccessRules]],
) -> AccessControl:
    """Return the checks of these entry points' routes, and what holds for the whole application."""
    routes = {index: entry for index, entry in enumerate(entries) if entry.kind is EntryKind.ROUTE}
    if not routes:
        return AccessControl()
    finder = _CheckFinder(code, refusals, rules)
    settings: list[AuthenticationSetting] = []
    path_rules: list[PathRule] = []
    for family, of_family in rules.items():
        for each in of_family:
            for setting in each.settings:
                settings += authentication_settings(code, family, setting)
            path_rules += find_path_rules(code, family, each)
    checks = [*finder.guards(routes), *finder.calls(routes)]
    return AccessControl(tuple(checks), tuple(settings), tuple(path_rules), tuple(role_grants(code)))


class _CheckUses:
    """Gathers the routes of one check by the arguments that it is given."""

    def __init__(self) -> None:
        self._found: dict[str, tuple[Place, dict[int, None]]] = {}

    def add(self, call: CallSite, route: int) -> None:
        self.add_given(_constant_arguments(call), call.place, route)

    def add_given(self, arguments: str, place: Place, route: int) -> None:
        self._found.setdefault(arguments, (place, {}))[1][route] = None

    def all(self) -> tuple[CheckUse, ...]:
        return tuple(CheckUse(given, place, tuple(routes)) for given, (place, routes) in self._found.items())


class _CheckFinder:
    """Judges guards and called functions by the refusals that they lead to."""

    def __init__(
        self, code: SourceCode, refusals: Iterable[Refusal], rules: Mapping[str, Sequence[AccessRules]]
    ) -> None:
        self._code, self._rules = code, rules
        self._below: dict[Declared, list[tuple[Declared, Place]]] = {}
        self._refusals: dict[str, list[Refusal]] = defaultdict(list)
        for refusal in refusals:
            self._refusals[refusal.owner].append(refusal)

    def guards(self, routes: Mapping[int, EntryPoint]) -> Iterator[AccessCheck]:
        """Yield the guards that decide on access."""
        uses: dict[tuple[str, str | None, str], _CheckUses] = defaultdict(_CheckUses)
        described: dict[Guard, tuple[str, str]] = {}
        groups = self._guard_groups()
        for index, route in routes.items():
            for guard in (member for each in route.guards for member in groups.get(each.name, [each])):
                if guard not in described:
                    described[guard] = self._name_and_arguments(guard)
                name, arguments = described[guard]
                if arguments.startswith("/"):
                    arguments = ""  # It only says which routes are guarded.
                file = self._code.files.get(guard.place.path)
                uses[name, guard.id, file.unit.family if file else ""].add_given(
                    arguments, guard.place, index
                )
        for (name, id, family), found in uses.items():
            declared = self._code.declared(id or "")
            refusals = self._denials(declared, is_guard=True) if declared else ()
            deciders = filter(None, map(declared.member, _DECIDING_METHODS)) if declared else ()
            results = tuple(result for each in deciders for result in _results(each))
            uses_of_it = found.all()
            names = [name] if _may_be_a_frameworks(name, declared) else []
            names += self._makers(name, uses_of_it[0].place)
            known = filter(None, (self._requirement(each, family) for each in names))
            requirement = None if refusals or results else next(known, None)
            if refusals or results or requirement:
                yield AccessCheck(name, uses_of_it, True, id, requirement, refusals, results)

    def _guard_groups(self) -> dict[str, list[Guard]]:
        """Return the repository's own guards in each named group, such as Laravel's `api`."""
        groups: dict[str, list[Guard]] = defaultdict(list)
        for family, of_family in self._rules.items():
            names = [name for each in of_family for name in patterns.each(each.guard_groups)]
            for cls in self._code.classes(family) if names else ():
                for variable in filter(None, map(cls.member, names)):
                    for key, members in variable.value.pairs:
                        for item in members.items:
                            groups[key.text or ""] += [_class_guard(each, item) for each in item.classes]
        return groups

    def _name_and_arguments(self, guard: Guard) -> tuple[str, str]:
        """Take `Authorize(Admins)` or `can:edit` apart, or read the arguments where it is attached."""
        if given := _GUARD_ARGUMENTS.search(guard.name):
            is_anonymous = guard.name.startswith("(")
            return (
                (guard.name, "")
                if is_anonymous
                else (guard.name[: given.start()], given[1] or given[2] or "")
            )
        file = self._code.files.get(guard.place.path)
        for index, fact in enumerate(file.facts.sites if file else ()):
            if file and fact.span[0] + 1 == guard.place.start:
                site = CallSite(file, index)
                if site.name == patterns.last_part(guard.name):
                    return guard.name, _constant_arguments(site)
        return guard.name, ""

    def _makers(self, name: str, place: Place) -> list[str]:
        """Return what was called to make a guard, as in `const signedIn = passport.authenticate("jwt")`."""
        file = self._code.files.get(place.path)
        for site in self._code.sites_of(file) if file else ():
            if site.place.start <= place.start <= site.place.end:
                for argument in site.arguments:
                    if argument.source == name:
                        return [maker.callee.source for maker in argument.made_by]
        return []

    def _requirement(self, name: str, family: str) -> Requirement | None:
        known = (pair for each in self._rules.get(family, ()) for pair in each.checks.items())
        names = [name, patterns.last_part(name)]
        return next((requirement for requirement, fitting in known if patterns.matches(names, fitting)), None)

    def _denials(self, check: Declared, *, is_guard: bool) -> tuple[Refusal, ...]:
        """Return how a function or class denies access: by itself, or else in the nearest that it calls."""
        graph = self._code.graph
        level = [check.id]
        for id in level:
            level += [each.id for each in graph.members(id) if each.kind in CALLABLES]
        seen = set(level)
        for depth in range(_MAX_DEPTH + 1):
            found = []
            for refusal in (each for id in level for each in self._refusals.get(id, ())):
                is_near = (is_guard and depth == 0) or _is_in_access_module(refusal.place.path)
                if refusal.status in _DENIALS or (is_near and _tests_user(refusal)):
                    found.append(refusal)
            if found:
                return tuple(found)
            edges = (edge for id in level for edge in graph.outgoing(id, Relation.CALLS))
            called = (edge.target for edge in edges if not self._may_catch(edge.source))
            level = [id for id in dict.fromkeys(called) if id not in seen]
            seen.update(level)
        return ()

    def _may_catch(self, id: str) -> bool:
        """Say whether a function has a handler, so that a refusal further down may never get out."""
        function = self._code.declared(id)
        for each in function.functions() if function else ():
            regions = each.file.facts.bodies[each.body].regions if each.body is not None else ()
            if any(region.kind is RegionKind.HANDLER for region in regions):
                return True
        return False

    def calls(self, routes: Mapping[int, EntryPoint]) -> Iterator[AccessCheck]:
        """Yield the checks that handlers call themselves."""
        own: dict[Declared, _CheckUses] = defaultdict(_CheckUses)
        known: dict[str, _CheckUses] = defaultdict(_CheckUses)
        handlers: dict[Declared, set[str]] = defaultdict(set)
        policies: dict[Declared, _CheckUses] = defaultdict(_CheckUses)
        deciding: set[Declared] = set()
        for index, route in routes.items():
            for site in self._sites_of(route):
                named = [each for each in site.callee.named if each.kind in CALLABLES]
                if len(named) == 1:
                    own[named[0]].add(site, index)
                    handlers[named[0]].add(route.handler or route.label)
                    deciding.update(named if self._decides_denial(site) else ())
                    for check, place in self._checks_below(named[0]):
                        own[check].add_given("", place, index)
                elif (
                    not named
                    and self._requirement(site.name, site.file.unit.family) is Requirement.PERMISSION
                ):
                    known[site.name].add(site, index)
                    if policy := self._policy_asked_by(site):
                        policies[policy].add_given("", site.place, index)
        for name, uses in known.items():
            yield AccessCheck(name, uses.all(), is_guard=False, requirement=Requirement.PERMISSION)
        for policy, uses in policies.items():
            results = tuple(_results(policy))
            yield AccessCheck(policy.entity.qualname, uses.all(), False, policy.id, None, (), results)
        for check, uses in own.items():
            is_wanted = _is_named_as_check(check) or len(handlers[check]) >= _MIN_HANDLERS
            if is_wanted and check.place.end - check.place.start <= _MAX_CHECK_LINES:
                refusals, results = self._decision(check, is_asked=check in deciding)
                # A getter such as `UserID` only supplies one side of a handler's own comparison.
                if refusals or (check in deciding and _answers_yes_or_no(check)):
                    yield AccessCheck(check.name, uses.all(), False, check.id, None, refusals, results)

    def _policy_asked_by(self, check: CallSite) -> Declared | None:
        """Return the method that a check names, in the one policy that is named after its subject's class."""
        family, ability = check.file.unit.family, check.argument(0).text
        suffixes = [each.policy_suffix for each in self._rules.get(family, ()) if each.policy_suffix]
        if not ability or not suffixes:
            return None
        subjects = classes_among(check.argument(1).values, self._code)
        names = {cls.name + suffix for cls in subjects for suffix in suffixes}
        policies = [cls for cls in self._code.classes(family) if cls.name in names]
        return policies[0].member(ability) if len(policies) == 1 else None

    def _decision(
        self, check: Declared, *, is_asked: bool
    ) -> tuple[tuple[Refusal, ...], tuple[CheckResult, ...]]:
        """Return how a function refuses, and what it returns. `is_asked` says that its result decides."""
        own = tuple(self._refusals.get(check.id, ()))
        if _always_refuses(own):
            return (), ()  # It only words a refusal.
        if _is_named_as_check(check):
            refusals = self._denials(check, is_guard=False)
        else:
            refusals = tuple(each for each in own if each.status in _DENIALS and _tests_user(each))
        if is_asked:
            return refusals, tuple(_results(check))
        if refusals or not _is_in_access_module(check.file.path):
            return refusals, ()
        # A look-up that is limited to the user's own rows, and refuses when it finds none.
        results = tuple(each for each in _results(check) if _ABOUT_THE_USER.search(each.code))
        return (own, results) if results else ((), ())

    def _checks_below(self, helper: Declared) -> list[tuple[Declared, Place]]:
        """Return the functions of access modules that a handler's helper calls, at most two calls deep."""
        if helper not in self._below:
            graph, found = self._code.graph, []
            edges = (
                [] if _is_in_access_module(helper.file.path) else graph.outgoing(helper.id, Relation.CALLS)
            )
            inner = [e.target for e in edges if not _is_in_access_module(graph.symbols[e.target].path)]
            for edge in [*edges, *(each for id in inner for each in graph.outgoing(id, Relation.CALLS))]:
                check = self._code.declared(edge.target)
                if check and check.kind in CALLABLES and _is_in_access_module(check.file.path):
                    found.append((check, Place(graph.symbols[edge.source].path, edge.line, edge.line)))
            self._below[helper] = found
        return self._below[helper]

    def _sites_of(self, route: EntryPoint) -> list[CallSite]:
        if route.body and (file := self._code.files.get(route.body.path)):
            rows = range(route.body.start - 1, route.body.end)
            sites = [CallSite(file, i) for i, fact in enumerate(file.facts.sites) if fact.span[0] in rows]
        else:
            handler = self._code.declared(route.handler or "")
            sites = handler.sites if handler and handler.kind not in CLASSES else []
        # One handler may serve several methods, each in a branch of its own.
        return [
            site
            for site in sites
            if site.kind is SiteKind.CALL
            and route.method not in excluded_methods(site.file, site.fact.around.branch)
        ]

    def _decides_denial(self, site: CallSite) -> bool:
        """Say whether a call stands in the innermost test of a 401 or 403, and is no mere argument there."""
        for refusal in self._refusals.get(site.owner_id, ()):
            for test in refusal.conditions[-1:] if refusal.status in _DENIALS else ():
                if test.place.start <= site.place.start <= test.place.end and site.name in test.text:
                    return not any(each.place.start >= test.place.start for each in site.enclosing[:1])
        return False


def _class_guard(cls: Declared, written: Expression) -> Guard:
    return Guard(cls.name, written.place, cls.id)


def _may_be_a_frameworks(name: str, guard: Declared | None) -> bool:
    """False for a guard whose code is all the repository's own. Its name then proves nothing."""
    if guard is None or guard.kind not in (*CALLABLES, *CLASSES):
        return True
    cls = guard if guard.kind in CLASSES else guard.parent
    is_alias = "." in name and guard.name != patterns.last_part(name)  # Such as `storage.auth`.
    return bool(cls and cls.outside_bases) and not is_alias


def _always_refuses(refusals: Sequence[Refusal]) -> bool:
    """True if a function ends in an error status, and returns before that only with another."""
    answered = [each for each in refusals if each.status]
    tests = {
        each.conditions[0].text
        for each in answered
        if len(each.conditions) == 1 and each.conditions[0].kind is ConditionKind.IF
    }
    return any(
        all(test.kind is ConditionKind.EARLY_RETURN and test.text in tests for test in each.conditions)
        for each in answered
    )


def _is_in_access_module(path: str) -> bool:
    return PurePosixPath(path).stem.lower() in _ACCESS_MODULES


def _is_named_as_check(function: Declared) -> bool:
    return _is_in_access_module(function.file.path) or not _CHECK_WORDS.isdisjoint(lower_words(function.name))


def _answers_yes_or_no(function: Declared) -> bool:
    is_question = function.name.endswith("?") or not _QUESTION_WORDS.isdisjoint(lower_words(function.name))
    return is_question or _is_named_as_check(function)


def _tests_user(refusal: Refusal) -> bool:
    """True for a refusal or redirect whose own test is about who the user is."""
    is_fault = refusal.status is not None and refusal.status >= 500
    test = refusal.conditions[-1].text if refusal.conditions else ""
    return not is_fault and bool(_ABOUT_THE_USER.search(test)) and "exception" not in test.lower()


def _results(check: Declared) -> Iterator[CheckResult]:
    """Yield what a function returns, other than a plain no and a variable, which tell nothing."""
    for function in check.functions():
        for result, branch in returned_in(check.file, function.body) if function.body is not None else ():
            term = result.term
            assert term
            is_literal = type(term) is terms.LiteralTerm
            if type(term) is terms.VariableTerm or (
                type(term) is terms.LiteralTerm and term.value is not True
            ):
                continue
            around = conditions_at(check.file, function.body, term.span, branch)
            conditions = tuple(each for each in around if each.kind is not ConditionKind.EARLY_RETURN)
            yield CheckResult("" if is_literal else result.source, result.place, conditions)


def _constant_arguments(site: CallSite) -> str:
    """Return the arguments that may be roles or permissions, and switches such as `skipAuth: true`."""
    found = []
    for argument in site.arguments:
        for item in argument.items if type(argument.term) is terms.ListTerm else [argument]:
            if type(item.term) is terms.LiteralTerm:
                found.append(shown_text(item))
            elif isinstance(item.term, NAMES) and item.last_name[:1].isupper() and not _is_variable(item):
                found.append(item.source)
    options = [
        (key.source, value)
        for each in site.arguments
        if type(each.term) is terms.MapTerm
        for key, value in each.pairs
    ]
    for name, value in [*options, *site.keywords.items()]:
        if type(value.term) is terms.LiteralTerm and isinstance(value.term.value, bool):
            found.append(f"{name}: {value.source}")
    return ", ".join(filter(None, found))


def _is_variable(expression: Expression) -> bool:
    """True for `user.Name`, whose capital is only Go's or C#'s habit."""
    while expression.holder:
        expression = expression.holder
    return isinstance(expression.term, terms.VariableTerm | terms.ThisTerm)
