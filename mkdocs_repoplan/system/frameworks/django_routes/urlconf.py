"""Walks from the root URLconf through lists, includes and routers to each pattern that has a view."""

from collections.abc import Iterable
from typing import NamedTuple

from mkdocs_repoplan.languages.lowering import terms
from mkdocs_repoplan.system.code.call_site import CallSite, conditions_of
from mkdocs_repoplan.system.code.codebase import SourceCode
from mkdocs_repoplan.system.code.expression import Expression, results_of
from mkdocs_repoplan.system.code.files import CodeFile
from mkdocs_repoplan.system.code.values import ModuleValue
from mkdocs_repoplan.system.frameworks.django_routes.guards import wrapper_guards
from mkdocs_repoplan.system.frameworks.django_routes.rest_routers import RestRouters, routers_of
from mkdocs_repoplan.system.frameworks.django_routes.settings import DjangoSettings
from mkdocs_repoplan.system.frameworks.django_routes.views import Served, served_by
from mkdocs_repoplan.system.model import UNKNOWN, EntryKind, Gap, Guard, Place
from mkdocs_repoplan.system.routes.paths import PathSyntax, plain_path

_PATTERNS = "urlpatterns"
_URLS = "django.{urls,urls.conf,conf.urls}."
_PLAIN_PATTERN = _URLS + "path"
_REGEX_PATTERN = _URLS + "{re_path,url}"
_INCLUDE = _URLS + "include"
_GUARDED_INCLUDE = "decorator_include.decorator_include"
_BY_LANGUAGE = "django.conf.urls.i18n.i18n_patterns"
_SAME_PATTERNS = ("rest_framework.urlpatterns.format_suffix_patterns", "list", "tuple")
_STATIC_FILES = ("django.conf.urls.static.static", "django.contrib.staticfiles.urls.*")
_NINJA = "ninja*.Ninja*API().urls"
_OF_A_LIBRARY = "The routes of a library are included here, and are not listed."
_MAX_VISITS = 200_000
"""Lists that include each other twice over would otherwise take for ever."""


class Mount(NamedTuple):
    """What the patterns above one add to it."""

    path: str = ""
    conditions: tuple[str, ...] = ()
    guards: tuple[Guard, ...] = ()

    def below(self, path: str = "", conditions: Iterable[str] = (), guards: Iterable[Guard] = ()) -> "Mount":
        """Return it with more of each. Django joins paths as they are, without adding a slash."""
        all_conditions = tuple(dict.fromkeys((*self.conditions, *conditions)))
        return Mount(self.path + path, all_conditions, (*self.guards, *guards))


class UrlEndpoint(NamedTuple):
    """One method of one pattern, whose whole path is that of `mount`."""

    mount: Mount
    place: Place
    served: Served


def read_urlconfs(code: SourceCode, settings: DjangoSettings) -> tuple[list[UrlEndpoint], list[Gap]]:
    """Read from `ROOT_URLCONF`, or where there is none, from the URLconfs that nothing includes."""
    routers = RestRouters(code, settings)
    urlconfs = [file for file in code.files_of("python") if _PATTERNS in file.facts.variables]
    walk = _UrlconfWalk(code, settings, routers)
    named = [(each.file, text) for each in settings.values("ROOT_URLCONF") for text in settings.texts(each)]
    roots = [root for file, text in named if (root := _module(file, text))]
    if not roots:
        trial = _UrlconfWalk(code, settings, routers)
        for file in urlconfs:
            trial.module(file, Mount())
        roots = [file for file in urlconfs if file not in trial.included]
    for root in dict.fromkeys(roots):
        walk.module(root, Mount())
    for file in urlconfs:
        if file not in walk.included and file not in roots:
            fact = file.facts.assignments[file.facts.variables[_PATTERNS][0]]
            walk.add_gap("No include was found that leads to this URLconf.", file.place(fact.span))
    return _simplest(walk.endpoints), walk.gaps


def _module(importer: CodeFile, dotted: str) -> CodeFile | None:
    space = importer.unit.modules.locate(dotted, importer.path)
    return importer.code.files.get(space.file or "") if space else None


def _simplest(endpoints: list[UrlEndpoint]) -> list[UrlEndpoint]:
    """Keep each route once, under the fewest conditions, and drop its copies below an unknown prefix.

    Both come of `if PREFIX: urlpatterns = [path(PREFIX, include(urlpatterns))]`.
    """
    with_known_path = {each.place for each in endpoints if UNKNOWN not in each.mount.path}
    kept: dict[tuple[str, Place, str, str | None], UrlEndpoint] = {}
    for endpoint in sorted(endpoints, key=lambda each: len(each.mount.conditions)):
        mount, place, served = endpoint
        if UNKNOWN not in mount.path or place not in with_known_path:
            kept.setdefault((mount.path, place, served.method, served.handler.id), endpoint)
    return list(kept.values())


class _UrlconfWalk:
    """Goes through expressions that give patterns, as they are written, since each carries its conditions."""

    def __init__(self, code: SourceCode, settings: DjangoSettings, routers: RestRouters) -> None:
        self._code, self._settings, self._routers = code, settings, routers
        self.endpoints: list[UrlEndpoint] = []
        self.gaps: list[Gap] = []
        self.included: set[CodeFile] = set()
        """The files whose variables another file has led to."""
        self._visited: set[tuple[Expression, Mount]] = set()
        self._open: list[terms.Term | None] = []

    def add_gap(self, reason: str, place: Place) -> None:
        """Note that routes may be missing."""
        self.gaps.append(Gap(reason, place, EntryKind.ROUTE))

    def module(self, file: CodeFile, mount: Mount) -> bool:
        """Read a module's `urlpatterns`, which it may have imported. Return whether it has any."""
        if indexes := file.facts.variables.get(_PATTERNS):
            self._assignments(
                Expression(file, None), [file.facts.assignments[each] for each in indexes], mount
            )
            return True
        imported = self._code.exported(file, _PATTERNS)
        for declared in imported:
            self.included.add(declared.file)
            self._assignments(Expression(declared.file, None), declared.assignments, mount)
        for fact in file.facts.assignments if imported else ():
            target = Expression(file, fact.target)
            if target.source == _PATTERNS and type(fact.value) is terms.JoinedTerm:
                inner = mount.below(conditions=conditions_of(file, fact.around.branch))
                for part in map(target.part, fact.value.parts):
                    if part.source != _PATTERNS:
                        self._patterns(part, inner)
        return bool(imported)

    def _assignments(self, scope: Expression, facts: Iterable[terms.AssignmentFact], mount: Mount) -> None:
        for fact in facts:
            inner = mount.below(conditions=conditions_of(scope.file, fact.around.branch))
            parts = fact.value.parts if type(fact.value) is terms.JoinedTerm else (fact.value,)
            for part in filter(None, map(scope.part, parts)):
                # In `urlpatterns += more`, the condition does not apply to what the list held before.
                is_earlier = not part.site and part.last_name == scope.part(fact.target).last_name
                self._patterns(part, mount if is_earlier and len(parts) > 1 else inner)

    def _patterns(self, expression: Expression, mount: Mount) -> None:
        """Read one pattern, or a list of them."""
        term = expression.term
        if (expression, mount) in self._visited or term in self._open or len(self._visited) > _MAX_VISITS:
            return
        self._visited.add((expression, mount))
        self._open.append(term)
        match term:
            case (
                terms.ListTerm(items=parts) | terms.JoinedTerm(parts=parts) | terms.ChoiceTerm(options=parts)
            ):
                for part in parts:
                    self._patterns(expression.part(part), mount)
            case terms.SpreadTerm():
                self._patterns(expression.part(term.of), mount)
            case terms.VariableTerm():
                facts = [expression.file.facts.assignments[index] for index in term.assignments]
                self._assignments(expression, facts, mount)
            case terms.LiteralTerm():
                pass
            case _ if site := expression.site:
                self._call(site, mount.below(conditions=site.conditions))
            case _:
                self._name(expression, mount)
        self._open.pop()

    def _name(self, expression: Expression, mount: Mount) -> None:
        if expression.last_name == "urls" and self._router(expression.holder, mount):
            return
        variables = [each for each in expression.named if each.assignments and not each.parent]
        for declared in variables:
            self.included.update({declared.file} - {expression.file})
            self._assignments(Expression(declared.file, None), declared.assignments, mount)
        if variables:
            return
        sources = self._code.evaluator.sources(expression) or [item for _, item in expression.entries]
        for source in sources:
            self._patterns(source, mount)
        if not sources and not expression.matches(_NINJA):
            self._unread(expression)

    def _unread(self, expression: Expression) -> None:
        if expression.outside:
            self.add_gap(_OF_A_LIBRARY, expression.place)
        else:
            self.add_gap("The URL patterns here could not be read.", expression.place)

    def _call(self, site: CallSite, mount: Mount) -> None:
        if site.matches((_PLAIN_PATTERN, _REGEX_PATTERN)):
            for each in site.contexts(
                lambda each: [each.argument(0, ("route", "regex")), each.argument(1, "view")]
            ):
                self._pattern(each, mount)
        elif site.matches(_BY_LANGUAGE):
            is_optional = site.keyword("prefix_default_language").literals == [False]
            for term in site.fact.arguments:
                self._patterns(site.callee.part(term), mount.below("" if is_optional else "{language}/"))
        elif site.matches(_SAME_PATTERNS):
            self._patterns(site.argument(0, _PATTERNS), mount)
        elif site.matches(_STATIC_FILES) or (site.name == "get_urls" and self._router(site.receiver, mount)):
            return
        elif results := [each for target in site.targets for each in results_of(target, site)]:
            for result in results:
                self._patterns(result, mount)
        else:
            self._unread(site.result)

    def _pattern(self, site: CallSite, mount: Mount) -> None:
        """Read `path(route, view)`, where the view may be an include."""
        syntax = PathSyntax.ANGLES if site.matches(_PLAIN_PATTERN) else PathSyntax.REGEX
        view = site.argument(1, "view")
        for text in self._settings.texts(site.argument(0, ("route", "regex"))):
            inner = mount.below(plain_path(text, syntax))
            for origin in view.origins:
                if not self._nested(origin, inner):
                    self._view(origin, site.place, inner)

    def _view(self, view: Expression, place: Place, mount: Mount) -> None:
        served = served_by(view, self._settings)
        self.endpoints += [UrlEndpoint(mount, place, each) for each in served]
        if not served:
            self.add_gap(f"The methods of the view at /{mount.path} could not be read.", place)

    def _nested(self, view: Expression, mount: Mount) -> bool:
        """Read what stands in the place of a view if it is further patterns, and return whether it is."""
        site = view.site
        if site and site.matches(_INCLUDE):
            for each in site.contexts(lambda each: [each.argument(0, "arg")]):
                self._include(each.argument(0, "arg"), mount)
        elif site and site.matches(_GUARDED_INCLUDE):
            guards = [guard for each in site.argument(0).items for guard in wrapper_guards(each)]
            self._include(site.argument(1), mount.below(guards=guards))
        elif type(view.term) is terms.ListTerm or view.last_name == "urls":
            self._include(view, mount)
        elif site and view.term not in self._open:  # A function that makes views may call itself.
            self._open.append(view.term)
            results = [each for target in site.targets for each in results_of(target, site)]
            were_patterns = [self._nested(origin, mount) for each in results for origin in each.origins]
            self._open.pop()
            return any(were_patterns)
        else:
            return False
        return True

    def _include(self, target: Expression, mount: Mount) -> None:
        """Read a module, its dotted name, a list of patterns, or one of these in a pair with a namespace."""
        if type(target.term) is terms.ListTerm and target.source[:1] == "(" and len(target.items) in (2, 3):
            first, second, *_ = target.items
            target = target if second.matches((f"{_PLAIN_PATTERN}()", f"{_REGEX_PATTERN}()")) else first
        paths = [each.namespace.space.file for each in target.values if type(each) is ModuleValue]
        modules = [self._code.files.get(path or "") for path in paths]
        modules += [_module(target.file, text) for text in target.texts]
        if not modules:
            self._patterns(target, mount)
        for module in modules:
            if module is None and target.texts and not any(UNKNOWN in text for text in target.texts):
                self.add_gap(_OF_A_LIBRARY, target.place)
            elif module is None or not self.module(module, mount):
                self._unread(target)
            else:
                self.included.add(module)

    def _router(self, expression: Expression, mount: Mount) -> bool:
        """Read the routes of a router of REST framework, and return whether the expression is one."""
        routers = routers_of(expression)
        for router in routers:
            for registration in self._routers.registrations(router):
                inner = mount.below(conditions=registration.site.conditions)
                for path, place, served in self._routers.routes(router, registration):
                    self.endpoints += [UrlEndpoint(inner.below(path), place, each) for each in served]
                if not registration.viewset.is_known:
                    self.add_gap(
                        "The actions that this viewset inherits are not known.", registration.site.place
                    )
        return bool(routers)
