"""The section of the routes' page on who may do what, and where that is checked.

It says only what protects a route. That no check was found proves nothing, so no route is called public.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from mkdocs_repoplan.analysis.behaviour.model import (
    AccessCheck,
    AuthenticationSetting,
    CheckResult,
    PathRule,
    RoleGrant,
)
from mkdocs_repoplan.pages.behaviour.phrases import answer, cite_in, is_readable, meanings, quoted, when
from mkdocs_repoplan.pages.citations import cite_place, cite_symbol
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.model import Block, Bullets, Code, Folded, Line, Section, Table
from mkdocs_repoplan.pages.sections import doc_paragraph, make_table
from mkdocs_repoplan.pages.system.cells import joined, sources_of
from mkdocs_repoplan.system.model import ANY_METHOD, EntryKind, EntryPoint

_MAX_OPEN_CHECKS = 12
_MAX_REFUSALS = 4
_MAX_RESULTS = 7
_MAX_SCOPES = 14
_MAX_INLINE_ARGUMENTS = 3
_SCAFFOLD_DOC = "Handle an incoming request"
"""Laravel writes this above every new middleware."""


def access_sections(context: PageContext) -> list[Section]:
    """Return what holds for the whole application, then the guards, and then the handlers' own checks."""
    access, wording = context.analysis.behaviour.access, context.wording
    blocks: list[Block] = []
    if access.settings:
        blocks.append(Bullets(tuple(_setting(each, context) for each in access.settings)))
    blocks += _path_rules(access.path_rules, context)
    if access.grants:
        blocks.append(_role_table(access.grants, context))
    # A guard that comes from a rule on paths is told there.
    told = {(rule.place.path, rule.place.end) for rule in access.path_rules}
    checks = [c for c in access.checks if any((use.place.path, use.place.end) not in told for use in c.uses)]
    checks.sort(key=lambda check: -len(check.routes))
    for kind, is_guard in (("guards", True), ("calls", False)):
        if of_kind := [check for check in checks if check.is_guard == is_guard]:
            title = wording.text(f"behaviour.access.{kind}")
            blocks.append(_check_table(title, of_kind[:_MAX_OPEN_CHECKS], context))
            if rest := of_kind[_MAX_OPEN_CHECKS:]:
                blocks.append(
                    Folded(wording.text("behaviour.access.rest"), (_check_table(title, rest, context),))
                )
    blocks += [_argument_table(each, context) for each in checks if len(each.uses) > _MAX_INLINE_ARGUMENTS]
    if not blocks:
        return []
    blocks.append(wording.paragraph("behaviour.access.caveat"))
    places = [each.place for each in access.settings] + [each.place for each in access.path_rules]
    places += [each.place for each in access.grants]
    places += [check.refusals[0].place if check.refusals else check.uses[0].place for check in checks]
    return [Section("access", wording.heading("behaviour.access.heading"), tuple(blocks), sources_of(places))]


def _setting(setting: AuthenticationSetting, context: PageContext) -> Line:
    wording = context.wording
    classes = wording.listed(cite_place(each.place, each.name.rpartition(".")[2]) for each in setting.classes)
    listed = joined([classes, when(setting.conditions, context)], ", ")
    return wording.line(
        "behaviour.access.setting", name=cite_place(setting.place, setting.name), classes=listed
    )


def _path_rules(rules: Sequence[PathRule], context: PageContext) -> Iterator[Block]:
    """Yield a table for each chain, in which neighbours with the same decision share a row."""
    wording = context.wording
    for owner, of_owner in groupby(rules, lambda rule: rule.owner):
        chain = list(of_owner)
        rows = []
        for (decision, conditions), run in groupby(chain, lambda rule: (rule.decision, rule.conditions)):
            alike = list(run)
            every = wording.line("behaviour.access.paths.any")
            paths = joined(
                [(quoted(each.paths, each.place),) if each.paths else every for each in alike], "; "
            )
            rows.append((paths, joined([(quoted(decision, alike[0].place),), when(conditions, context)])))
        name = cite_in(owner, chain[0].place.through(chain[-1].place), context)
        yield wording.paragraph("behaviour.access.paths.opening", name=name)
        yield replace(make_table(wording.columns("behaviour.access.paths"), rows), is_wide=True)


def _role_table(grants: Sequence[RoleGrant], context: PageContext) -> Table:
    rows = []
    for grant in grants:
        permissions = joined([(quoted(each, grant.place),) for each in grant.permissions], ", ")
        granted = permissions or context.wording.line("behaviour.access.roles.none")
        rows.append(((quoted(grant.role, grant.place),), granted))
    return make_table(context.wording.columns("behaviour.access.roles"), rows)


def _check_table(title: str, checks: Sequence[AccessCheck], context: PageContext) -> Table:
    rows = []
    for check in checks:
        symbol = context.graph.symbols.get(check.id or "")
        name = cite_symbol(symbol, check.name) if symbol else cite_place(check.uses[0].place, check.name)
        doc = () if symbol and symbol.doc.startswith(_SCAFFOLD_DOC) else doc_paragraph(symbol, context)
        requires = f"behaviour.access.requires.{check.requirement}"
        known = context.wording.line(requires) if check.requirement else ()
        about = joined([doc, known, _results(check.results, context), *_refusals(check, context)])
        rows.append(((name,), about, _protected(check, context)))
    return replace(make_table((title, *context.wording.columns("behaviour.access")), rows), is_wide=True)


def _results(results: Sequence[CheckResult], context: PageContext) -> Line:
    """Say what a check returns other than a plain no, if all of that can be shown."""
    wording = context.wording
    if not 0 < len(results) <= _MAX_RESULTS or any(
        r.conditions and not is_readable(r.conditions) for r in results
    ):
        return ()
    clauses: list[Line] = []
    for result in results:
        value = (
            (quoted(result.code, result.place),) if result.code else wording.line("behaviour.access.granted")
        )
        if clauses and not result.conditions:
            value = wording.line("behaviour.access.otherwise", result=value)
        clauses.append(joined([value, when(result.conditions, context)]))
    return wording.line("behaviour.access.returns", results=joined(clauses, "; "))


def _refusals(check: AccessCheck, context: PageContext) -> Iterator[Line]:
    """Yield a sentence for each way in which a check refuses."""
    wording = context.wording
    own = [each for each in check.refusals if f"{each.owner}.".startswith(f"{check.id}.")]
    by_answer = defaultdict(list)
    for refusal in own[:_MAX_REFUSALS]:
        by_answer[refusal.status, refusal.error, refusal.message].append(refusal)
    for alike in by_answer.values():
        tests = [when(each.conditions, context) for each in alike]
        sentence = "refuses" if all(tests) else "may_refuse"
        either = joined(dict.fromkeys(tests), wording.text("behaviour.access.either"))
        yield wording.line(f"behaviour.access.{sentence}", answer=answer(alike[0], context), when=either)
    told = [each for each in own[:_MAX_REFUSALS] if is_readable(each.conditions)]
    yield meanings((test for each in told for test in each.local_tests), context)
    # The conditions of a function further down may hold only for its other callers, so they are left out.
    statuses = {each.status: each.place for each in reversed(check.refusals) if each.status}
    if statuses and not own:
        listed = wording.listed(cite_place(statuses[each], str(each)) for each in sorted(statuses))
        name = cite_in(check.refusals[0].owner, check.refusals[0].place, context)
        yield wording.line("behaviour.access.through", statuses=listed, name=name)


def _protected(check: AccessCheck, context: PageContext) -> Line:
    """Say which routes a check protects and, if it is given only a few roles, with which."""
    if len(check.uses) > _MAX_INLINE_ARGUMENTS:
        return _scope(check.routes, context)
    phrases = []
    for use in sorted(check.uses, key=lambda use: use.arguments):
        routes = _scope(use.routes, context)
        if use.arguments:
            given = quoted(use.arguments, use.place)
            routes = context.wording.line("behaviour.access.given", routes=routes, arguments=given)
        phrases.append(routes)
    return joined(phrases, ". ")


def _argument_table(check: AccessCheck, context: PageContext) -> Folded:
    uses = sorted((use for use in check.uses if use.arguments), key=lambda use: use.arguments)
    rows = [((quoted(use.arguments, use.place),), _scope(use.routes, context)) for use in uses]
    table = replace(make_table(context.wording.columns("behaviour.access.arguments"), rows), is_wide=True)
    return Folded(context.wording.text("behaviour.access.arguments.summary", name=check.name), (table,))


def _scope(indexes: Collection[int], context: PageContext) -> Line:
    """Name some routes briefly: by a prefix where they are all that lie below it, and else one by one."""
    entries = context.analysis.system.entry_points
    own = [entries[index] for index in sorted(indexes)]
    others = [e.name for index, e in enumerate(entries) if e.kind is EntryKind.ROUTE and index not in indexes]
    if not others:
        return context.wording.line("behaviour.access.every_route")
    shared = {prefix for name in others for prefix in _prefixes(name)}
    groups: dict[str, list[EntryPoint]] = defaultdict(list)
    for route in own:
        prefix = next((each for each in _prefixes(route.name) if each not in shared), None)
        groups[f"{prefix}/*" if prefix else route.name].append(route)
    largest = sorted(groups, key=lambda key: -len(groups[key]))[:_MAX_SCOPES]
    names: list[Code] = []
    for key in sorted(largest):
        routes = groups[key]
        if len({each.name for each in routes}) > 1:
            names.append(Code(key))
        else:
            methods = ", ".join(
                dict.fromkeys(each.method for each in routes if each.method not in (None, ANY_METHOD))
            )
            names.append(Code(f"{methods} {routes[0].name}".strip()))
    listed = joined([(name,) for name in names], ", ")
    return (
        listed
        if len(groups) <= _MAX_SCOPES
        else context.wording.line("behaviour.access.some_routes", routes=listed)
    )


def _prefixes(path: str) -> list[str]:
    """Return `/a` and `/a/b` for `/a/b/`."""
    parts = path.strip("/").split("/")
    return ["/" + "/".join(parts[:length]) for length in range(1, len(parts) + 1)]
