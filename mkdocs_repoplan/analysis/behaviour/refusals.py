"""Finds where the code refuses: raises, returned errors, error statuses and redirects.

A function that does nothing but refuse, such as `unauthorized()`, only words the refusal. Each call of it
counts as a refusal of the caller's, which has the condition.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from http import HTTPStatus

from msgspec import structs

from mkdocs_repoplan.analysis.behaviour.model import Refusal
from mkdocs_repoplan.analysis.behaviour.written import (
    NAMES,
    conditions_at,
    local_tests_at,
    owner_of_body,
    returned_in,
    returns_before,
    shown_text,
)
from mkdocs_repoplan.analysis.flows.model import ConditionKind, StepCondition
from mkdocs_repoplan.graph.model import Relation
from mkdocs_repoplan.graph.words import squashed
from mkdocs_repoplan.languages.kinds import CLASSES, Kind
from mkdocs_repoplan.languages.lowering import terms
from mkdocs_repoplan.languages.lowering.terms import ExitKind, SiteKind
from mkdocs_repoplan.system.code import patterns
from mkdocs_repoplan.system.code.call_site import CallSite
from mkdocs_repoplan.system.code.codebase import SourceCode
from mkdocs_repoplan.system.code.exits import contains
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.code.files import CodeFile
from mkdocs_repoplan.system.code.reuse import find_each
from mkdocs_repoplan.system.code.shared import SharedCode
from mkdocs_repoplan.system.refusal_rules import AccessRules

_ERROR_STATUSES = range(400, 600)
_STATUS_NAMES = {squashed(each.name): each.value for each in HTTPStatus if each in _ERROR_STATUSES}
_STATUS_PREFIX = re.compile(r"^(httpstatus|http|status|sc)")
_STATUS_NUMBER = re.compile(r"(?:HTTP_|Status)([45]\d\d)")
_STATUS_KEYWORDS = ("status", "status_code", "statusCode", "code")
_STATUS_SETTERS = "{with,With,set,Set}Status{,Code}"
"""These answer with their argument, also on a response builder of the repository's own."""
_MESSAGE_KEYWORDS = ("message", "detail", "error", "msg", "alert", "description")
_ERROR_VALUE_LANGUAGES = ("go", "rust")
_ERROR_MAKER = re.compile(r"errors\.New|errors\.Errorf|fmt\.Errorf|Err")
_ERROR_VARIABLE = re.compile(r"[Ee]rr[A-Z]\w*")
_TWO_WORDS = re.compile(r"[^\W\d]{2}.* .*[^\W\d]{2}")
_MAX_NESTING = 3
"""Of calls around a message, as in `Error(detail=respond(translate("text")))`."""
_MAX_HELPER_LINES = 24


def find_refusals(shared: SharedCode, code: SourceCode, rules: dict[str, list[AccessRules]]) -> list[Refusal]:
    """Return the refusals in the order of files and lines. `rules` are by family of languages."""
    found: list[Refusal] = []
    for of_file in find_each(shared, "refusals", _raised_in, shared.units, rules):
        found += of_file
    for family, of_family in rules.items():
        found += _answered(code, family, of_family)
        found += _answered_on_test(code, family, of_family)
    found = _each_once(found)
    return _each_once([*found, *_through_helpers(code, found)])


def _each_once(refusals: Sequence[Refusal]) -> list[Refusal]:
    """Keep the first refusal on any lines: `raise Error(response(404))` is one."""
    taken: set[tuple[str, int]] = set()
    kept = []
    for refusal in refusals:
        place = refusal.place
        if (place.path, place.start) not in taken:
            taken.update((place.path, line) for line in range(place.start, place.end + 1))
            kept.append(refusal)
    return sorted(kept, key=lambda refusal: refusal.place)


def _raised_in(code: SourceCode, path: str, rules: dict[str, list[AccessRules]]) -> list[Refusal]:
    file = code.files[path]
    of_family = rules.get(file.unit.family, [])
    return [each for body in range(len(file.facts.bodies)) for each in _raised(file, body, of_family)]


def _raised(file: CodeFile, body: int, rules: Sequence[AccessRules]) -> Iterator[Refusal]:
    for exit in file.facts.bodies[body].exits:
        if exit.kind is ExitKind.RAISE and exit.value:
            error = Expression(file, exit.value)
            # Ruby's `raise Error, "message"` is a call, whose arguments hold the message.
            calls = (CallSite(file, index) for index in file.sites_of_body.get(body, ()))
            is_ruby = file.unit.family == "ruby"
            call = next((each for each in calls if each.fact.span == exit.span), None) if is_ruby else None
            returns = returns_before(file, body, exit.span, exit.branch)
            for refusal in _of_error(error, call, body, exit.span, exit.branch, rules):
                # After `if known: return`, a `raise` under `if strict` is only for what is not known.
                conditions = tuple(dict.fromkeys((*returns, *refusal.conditions)))
                yield structs.replace(refusal, conditions=conditions)
    if file.unit.family in _ERROR_VALUE_LANGUAGES:
        yield from _returned_errors(file, body)


def _returned_errors(file: CodeFile, body: int) -> Iterator[Refusal]:
    """Yield the errors that a function of Go's or Rust's makes and returns."""
    for result, branch in returned_in(file, body):
        term = result.term
        term = term.items[-1] if type(term) is terms.ListTerm and term.items else term
        for option in term.options if type(term) is terms.ChoiceTerm else filter(None, [term]):
            value = result.part(option)
            site = value.site
            if site is None:
                if _ERROR_VARIABLE.fullmatch(value.last_name) and option is term:
                    yield from _of_error(value, None, body, option.span, branch, ())
            elif _ERROR_MAKER.fullmatch(site.callee.source):
                error = site.argument(0) if site.name == "Err" else value
                yield from _of_error(error, None, body, option.span, site.fact.around.branch, ())


def _of_error(
    error: Expression,
    call: CallSite | None,
    body: int,
    span: terms.Span,
    branch: int | None,
    rules: Sequence[AccessRules],
) -> Iterator[Refusal]:
    """Yield the refusal that raising or returning a value is, unless that only passes an error on."""
    origins = error.origins if isinstance(error.term, NAMES) else []
    made = origins[0] if len(origins) == 1 and origins[0].site else error
    site = made.site
    named = (site.receiver if site.name == "new" and site.receiver else site.callee) if site else made
    if site and _ERROR_MAKER.fullmatch(site.callee.source):
        named = error if made is not error else error.part(None)
    name = named.last_name or (named.source if type(named.term) is terms.UnknownTerm else "")
    is_error = name.isidentifier() and (name[0].isupper() or _ERROR_VARIABLE.fullmatch(name))
    own = [each for each in named.named if each.kind in CLASSES or each.kind is Kind.VARIABLE]
    message = _message(site or call) if site or call else shown_text(made)
    status = _status_among(site, is_positional=bool(rules)) if site else None
    if status is None and not own:
        status = _status_named(name, rules)
    if is_error or message or status:
        file = error.file
        yield Refusal(
            owner_of_body(file, body),
            file.place(span),
            conditions_at(file, body, span, branch),
            error=name if is_error else "",
            error_id=own[0].id if own and is_error else None,
            status=status,
            message=message,
            local_tests=local_tests_at(file, branch),
        )


def _answered(code: SourceCode, family: str, rules: Sequence[AccessRules]) -> Iterator[Refusal]:
    """Yield the calls that answer a request with an error status or a redirect."""
    responders = tuple(name for each in rules for name in patterns.expanded(each.responders))
    redirects = tuple(name for each in rules for name in patterns.expanded(each.redirects))
    fixed = [name for each in rules for names in each.statuses.values() for name in patterns.expanded(names)]
    setters = patterns.expanded(_STATUS_SETTERS)
    for site in code.sites_named(family, [*responders, *redirects, *fixed, *setters]):
        if site.kind not in (SiteKind.CALL, SiteKind.NEW) or site.fact.around.body is None:
            continue
        is_redirect = patterns.matches([site.name], redirects)
        status = _status_named(site.name, rules) or _status_among(site, is_positional=True)
        if (status or is_redirect) and (site.name in setters or not (site.targets or site.callee.classes)):
            refusal = _at_site(site)
            yield structs.replace(refusal, status=status, is_redirect=is_redirect and not status)


def _answered_on_test(code: SourceCode, family: str, rules: Sequence[AccessRules]) -> Iterator[Refusal]:
    """Yield the calls such as `abort_unless(test, 403)`, whose first argument is their condition."""
    kinds = {name: ConditionKind.IF for each in rules for name in patterns.expanded(each.responders_if)}
    for each in rules:
        kinds |= dict.fromkeys(patterns.expanded(each.responders_unless), ConditionKind.UNLESS)
    for site in code.sites_named(family, list(kinds)):
        status = _status(site.argument(1))
        if status and site.name in kinds and not site.targets:
            refusal, test = _at_site(site), site.argument(0)
            condition = StepCondition(kinds[site.name], test.source, test.place)
            yield structs.replace(refusal, status=status, conditions=(*refusal.conditions, condition))


def _at_site(site: CallSite) -> Refusal:
    around = site.fact.around
    conditions = conditions_at(site.file, around.body, site.fact.span, around.branch)
    local_tests = local_tests_at(site.file, around.branch)
    return Refusal(site.owner_id, site.place, conditions, message=_message(site), local_tests=local_tests)


def _through_helpers(code: SourceCode, refusals: Sequence[Refusal]) -> Iterator[Refusal]:
    """Yield a refusal for each call of a short function that always refuses."""
    by_owner = defaultdict(list)
    for refusal in refusals:
        by_owner[refusal.owner].append(refusal)
    for id, (only, *others) in by_owner.items():
        helper = code.declared(id)
        if helper is None:
            continue
        # One that is named for it may check the address before it redirects.
        redirects = only.is_redirect and helper.name.lower().endswith("redirect")
        if others or not (redirects or (only.status and not only.conditions)):
            continue
        bodies = [helper.file.facts.bodies[each.body] for each in helper.functions() if each.body is not None]
        is_direct = any(_is_own_code(helper.file, body, only) for body in bodies)
        is_short = helper.place.end - helper.place.start < _MAX_HELPER_LINES
        if is_direct and is_short and code.graph.incoming(id, Relation.CALLS):
            for site in code.calls_of(helper):
                call = _at_site(site)
                yield structs.replace(
                    call,
                    error=only.error,
                    error_id=only.error_id,
                    status=only.status,
                    message=call.message or only.message,
                    is_redirect=only.is_redirect,
                )


def _is_own_code(file: CodeFile, body: terms.BodyFact, refusal: Refusal) -> bool:
    """Say whether a refusal runs when a function does, and not in a handler that the function makes."""
    inner = (each.span for each in file.facts.bodies if each is not body and contains(body.span, each.span))
    return not any(span[0] < refusal.place.start <= span[2] + 1 for span in inner)


def _status_named(name: str, rules: Sequence[AccessRules]) -> int | None:
    known = (pair for each in rules for pair in each.statuses.items())
    return next((status for status, names in known if patterns.matches([name], names)), None)


def _status_among(site: CallSite, *, is_positional: bool) -> int | None:
    """Return the error status that is an argument. Only a web framework's code has one without a keyword."""
    candidates = [site.keywords[name] for name in _STATUS_KEYWORDS if name in site.fact.keywords]
    for argument in map(site.callee.part, site.fact.arguments):
        if type(argument.term) is terms.MapTerm:
            candidates += [argument.get(name) for name in _STATUS_KEYWORDS]
        elif is_positional:
            candidates.append(argument)
    return next(filter(None, map(_status, candidates)), None)


def _status(argument: Expression) -> int | None:
    """Read `404`, `HTTP_404_NOT_FOUND`, `http.StatusNotFound`, `HttpStatus.NOT_FOUND` or `:not_found`."""
    term = argument.term
    if type(term) is terms.LiteralTerm:
        if isinstance(term.value, str):
            return _STATUS_NAMES.get(squashed(term.value)) if argument.source.startswith(":") else None
        return term.value if isinstance(term.value, int) and term.value in _ERROR_STATUSES else None
    if not isinstance(term, terms.NameTerm | terms.AttributeTerm):
        return None
    if number := _STATUS_NUMBER.match(term.name):
        return int(number[1])
    is_status = re.search("status|http|SC_", argument.source, re.I) or term.name.isupper()
    return _STATUS_NAMES.get(_STATUS_PREFIX.sub("", squashed(term.name))) if is_status else None


def _message(site: CallSite | None, nesting: int = 0) -> str:
    """Return the first sentence-like text among a call's arguments, or among theirs."""
    if site is None or nesting > _MAX_NESTING:
        return ""
    written = [site.fact.keywords[name] for name in _MESSAGE_KEYWORDS if name in site.fact.keywords]
    # The text of `"...".format(x)` is the receiver.
    template = [site.receiver.term] if site.name in ("format", "formatted") else []
    pending = [site.callee.part(term) for term in (*template, *written, *site.fact.arguments)]
    for argument in pending:
        if type(argument.term) is terms.MapTerm:
            pending += filter(None, map(argument.get, _MESSAGE_KEYWORDS))
            continue
        text = shown_text(argument) or _message(argument.site, nesting + 1) or _percent_template(argument)
        if _TWO_WORDS.search(text):
            return text
    return ""


def _percent_template(argument: Expression) -> str:
    """Return the text of Python's `"..." % values`, of which lowering keeps no term."""
    if type(argument.term) is not terms.UnknownTerm:
        return ""
    template = re.match(r"""((?:(?:"[^"\\]*"|'[^'\\]*')\s*)+)%""", argument.source)
    return "".join(part[1:-1] for part in re.findall(r""""[^"]*"|'[^']*'""", template[1])) if template else ""
