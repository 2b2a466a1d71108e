"""Reads the calls that mount routers and attach middleware into a `RouterTree`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING

from mkdocs_repoplan.languages.lowering.terms import ResultTerm, SiteKind
from mkdocs_repoplan.system.code import patterns
from mkdocs_repoplan.system.code.call_site import CallSite, Selector
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.model import EntryKind, Gap, Guard
from mkdocs_repoplan.system.routes import arguments, traces
from mkdocs_repoplan.system.routes.mounts import AttachedMiddleware, RouterMount, RouterTree
from mkdocs_repoplan.system.routes.routers import Router, RouterFinder
from mkdocs_repoplan.system.routes.rules import COMPUTED, MiddlewareRule, MountRule, RouteRule
from mkdocs_repoplan.system.routes.views import guards_of

if TYPE_CHECKING:
    from mkdocs_repoplan.system.rules import Framework


def sites_of(finder: RouterFinder, names: patterns.Names) -> list[CallSite]:
    """Return the calls with one of these bare names, whatever they are made on."""
    code = finder.code
    sites = code.sites_named(finder.language, patterns.expanded(names))
    if COMPUTED in patterns.each(names):
        for file in code.files_of(finder.language):
            calls = (i for i, fact in enumerate(file.facts.sites) if type(fact.callee) is ResultTerm)
            sites += filter(arguments.computed_callee, (CallSite(file, index) for index in calls))
    return [site for site in sites if site.kind is not SiteKind.ITEM]


def calls_on_routers(
    finder: RouterFinder,
    framework: Framework,
    written: CallSite,
    needed: Callable[[CallSite], Iterable[Expression]],
) -> Iterator[tuple[CallSite, Router]]:
    """Yield a call with each of a framework's routers that it acts on, in contexts that settle `needed`."""

    def subjects(site: CallSite) -> list[Router]:
        return [each for each in finder.subjects(site) if each.framework == framework.name]

    def with_switches(site: CallSite) -> list[Expression]:
        return [*needed(site), *(switch for switch, _ in traces.switches_of(site))]

    for on_router in written.contexts(lambda site: [arguments.receiver_of(site)]):
        for site in on_router.contexts(with_switches) if subjects(on_router) else ():
            for router in subjects(site):
                yield site, router


def read_wiring(finder: RouterFinder, gaps: list[Gap]) -> RouterTree:
    """Return the mounts and middleware of one language, and add a gap for each mount that cannot be read."""
    tree = RouterTree(finder)
    for framework in finder.frameworks.values():
        reader = _WiringReader(tree, framework, gaps)
        for mount_rule in framework.mounts:
            reader.read_mounts(mount_rule)
        for middleware_rule in framework.middleware:
            reader.read_middleware(middleware_rule)
    return tree


class _WiringReader:
    """Applies the rules of one framework."""

    def __init__(self, tree: RouterTree, framework: Framework, gaps: list[Gap]) -> None:
        self.tree, self.finder, self.framework, self.gaps = tree, tree.finder, framework, gaps

    def _calls(
        self, names: patterns.Names, needed: Callable[[CallSite], Iterable[Expression]]
    ) -> Iterator[tuple[CallSite, Router]]:
        for written in sites_of(self.finder, names):
            yield from calls_on_routers(self.finder, self.framework, written, needed)

    def read_mounts(self, rule: MountRule) -> None:
        for site, router in self._calls(rule.call, lambda s: [s.pick(rule.prefix), *_other_ends(s, rule)]):
            if rule.child or rule.parent:
                self._read_mount(site, router, rule)
            else:
                self.tree.add_prefix(router, self._paths(site.pick(rule.prefix))[0])

    def _read_mount(self, site: CallSite, router: Router, rule: MountRule) -> None:
        prefix = self._optional_path(site, rule.prefix, rule.child)
        replaces = rule.replaces_prefix and bool(arguments.flattened([prefix]))
        guards = guards_of(arguments.selected(site, rule.guards), self.framework)
        for end in _other_ends(site, rule):
            others = self.finder.routers(end, wrapped=rule.wrapped) if end != prefix else []
            for other in others:
                parent, child = (router, other) if rule.child else (other, router)
                for path in self._paths(prefix):
                    self.tree.add_mount(RouterMount(site, parent, child, path, replaces, guards))
            if not (others or end.values) and end != prefix and self._only_mounts(site):
                self.gaps.append(Gap("What is mounted here could not be read.", site.place, EntryKind.ROUTE))

    def _only_mounts(self, site: CallSite) -> bool:
        """Say whether a call can do nothing but mount a router."""
        rules: list[RouteRule | MiddlewareRule] = [*self.framework.routes, *self.framework.middleware]
        return not any(patterns.matches([site.name], each.call) for each in rules)

    def read_middleware(self, rule: MiddlewareRule) -> None:
        def needed(site: CallSite) -> list[Expression]:
            return [site.pick(rule.path), site.pick(rule.methods), *arguments.selected(site, rule.guards)]

        for site, router in self._calls(rule.call, needed):
            if all(patterns.matches(site.argument(at).texts, texts) for at, texts in rule.when.items()):
                path = self._optional_path(site, rule.path, rule.guards)
                guards = self._attached(site, rule, path)
                methods = tuple(arguments.methods_of(arguments.selected(site, rule.methods)))
                self.tree.add_middleware(
                    AttachedMiddleware(site, router, rule, guards, methods, self._paths(path))
                )

    def _attached(self, site: CallSite, rule: MiddlewareRule, path: Expression) -> tuple[Guard, ...]:
        """Return the guards that a call attaches. A router among its arguments is none."""
        if decorated := site.decorated:
            return (Guard(decorated.name, site.place, decorated.id),)
        if not (rule.guards or rule.methods):
            return (Guard(site.name, site.place),)
        given = arguments.flattened(each for each in arguments.selected(site, rule.guards) if each != path)
        given = [each for each in given if not self.finder.routers(each)]
        return guards_of(given[:1] if rule.only_first else given, self.framework)

    def _paths(self, expression: Expression) -> tuple[str, ...]:
        return tuple(self.tree.paths_of(expression, self.framework))

    def _optional_path(self, site: CallSite, path: Selector | None, rest: Selector | None) -> Expression:
        """Return a path that may be left out, so that the `rest` starts at its position, as in `use`."""
        given = site.pick(path)
        if path is None or rest is None or path.argument is None or path.argument != rest.argument:
            return given
        if len(site.arguments) < 2 or self.finder.routers(given) or not arguments.may_be_path(given):
            return site.pick(None)
        return given


def _other_ends(site: CallSite, rule: MountRule) -> list[Expression]:
    """Return the arguments that may be the children of a mount, or its parent."""
    return arguments.flattened(
        arguments.selected(site, rule.child) if rule.child else [site.pick(rule.parent)]
    )
