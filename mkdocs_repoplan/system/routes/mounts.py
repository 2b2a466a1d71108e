"""Records what is mounted where, and follows a route up to the root for its path, guards and conditions."""

from __future__ import annotations

import functools
import itertools
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from mkdocs_repoplan.system.code.call_site import CallSite, Selector
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.model import UNKNOWN, Guard, Place
from mkdocs_repoplan.system.routes import arguments, traces
from mkdocs_repoplan.system.routes.paths import join_paths
from mkdocs_repoplan.system.routes.records import paths_of
from mkdocs_repoplan.system.routes.routers import Router, RouterFinder
from mkdocs_repoplan.system.routes.rules import MiddlewareRule, Reach, Rooting
from mkdocs_repoplan.system.routes.views import guards_of

_MAX_PLACEMENTS = 64
"""Of one route. Routers that each mount the next one twice would otherwise double them without end."""
_MAX_MOUNTS = 20
"""Between a route and the root."""


class RouterMount(NamedTuple):
    """Says that `child` is served below `parent`."""

    site: CallSite
    parent: Router
    child: Router
    prefix: str = ""
    replaces_prefix: bool = False
    guards: tuple[Guard, ...] = ()


class AttachedMiddleware(NamedTuple):
    """Guards, or a limit to some methods, on the routes of a router."""

    site: CallSite
    router: Router
    rule: MiddlewareRule
    guards: tuple[Guard, ...]
    methods: tuple[str, ...]
    paths: tuple[str, ...]


class Placement(Struct, frozen=True):
    """A route as one of the routers above it sees it."""

    path: str
    guards: tuple[Guard, ...] = ()
    conditions: tuple[str, ...] = ()
    methods: tuple[str, ...] = ()
    """Those to which its routers limit it, if they do."""


class RouterTree:
    """The mounts and middleware of all routers of one language."""

    def __init__(self, finder: RouterFinder) -> None:
        self.finder = finder
        self._mounts: dict[CallSite | Place, list[RouterMount]] = defaultdict(list)
        self._middleware: dict[CallSite | Place, list[AttachedMiddleware]] = defaultdict(list)
        self.mounting_calls: set[CallSite] = set()
        self._prefixes: dict[CallSite | Place, str] = {}
        self._parents: set[CallSite | Place] = set()
        self._used: dict[str, set[CallSite | Place]] = defaultdict(set)
        self._trace = functools.cache(traces.trace_of)
        self._settled = functools.cache(self._settle)

    def add_mount(self, mount: RouterMount) -> None:
        """Note a mount, unless it is of a router on itself."""
        self.mounting_calls.add(mount.site.written)
        if mount.parent.origin != mount.child.origin:
            self._mounts[mount.child.key].append(mount)
            self._parents.update(each.key for each in self._with_bases(mount.parent))
            self.add_user(mount.parent)

    def add_prefix(self, router: Router, prefix: str) -> None:
        """Note a prefix that a router is given after it was made."""
        self._prefixes[router.key] = prefix

    def add_middleware(self, middleware: AttachedMiddleware) -> None:
        """Note middleware. It is to be added in the order of its lines."""
        self._middleware[middleware.router.key].append(middleware)

    def add_user(self, router: Router) -> None:
        """Note that a router has routes, so that it is known which routers are left over."""
        for each in self._with_bases(router):
            if each.rule.root is Rooting.OUTERMOST and each.site:
                self._used[each.framework].add(each.key)

    def _with_bases(self, router: Router) -> list[Router]:
        """Return a router, and those of which it is a group."""
        found = [router]
        for each in found:
            if each.rule.group and each.site and len(found) < _MAX_PLACEMENTS:
                found += [base for base in self.finder.routers(each.site.receiver) if base not in found]
        return found

    def placements(self, router: Router, site: CallSite, route: Placement) -> list[Placement]:
        """Return each way in which the route that `site` adds to a router is served."""
        return list(itertools.islice(self._climb(router, site, route, ()), _MAX_PLACEMENTS))

    def _climb(
        self, router: Router, site: CallSite, below: Placement, seen: tuple[Router, ...]
    ) -> Iterator[Placement]:
        for settled, prefix, own_guards in self._settled(router):
            route = self._inside(settled, site, below, own_guards)
            mounts = self._mounts_of(settled, seen) if len(seen) < _MAX_MOUNTS else []
            for mount in mounts:
                mounted_at = "" if settled.rule.sees_full_path and not settled.rule.group else mount.prefix
                path = join_paths(mounted_at, "" if mount.replaces_prefix else prefix, route.path)
                above = replace(
                    route,
                    path=path if path != "/" or route.path else "",
                    guards=(*mount.guards, *mount.child.wrappers, *route.guards),
                )
                parent = mount.parent
                if settled.rule.group and settled.holder and not parent.holder:
                    parent = replace(parent, holder=settled.holder)
                yield from self._climb(parent, mount.site, above, (*seen, settled))
            if not mounts:
                yield self._at_top(settled, prefix, route)

    def _settle(self, router: Router) -> list[tuple[Router, str, tuple[Guard, ...]]]:
        """Return a router in each context that settles its prefix and parent, with its prefix and guards."""
        if router.site is None:
            return [(router, "", ())]
        framework, rule = self.finder.frameworks[router.framework], router.rule

        def given(site: CallSite, selector: Selector | None) -> Expression:
            picked = (call.pick(selector) for call in arguments.base_calls(site))
            return next(filter(None, picked), site.pick(None))

        found = []
        for site in router.site.contexts(
            lambda s: [given(s, rule.prefix), *([s.receiver] if rule.group else [])]
        ):
            written = (arguments.selected(call, rule.guards) for call in arguments.base_calls(site))
            guards = guards_of(next(filter(None, written), []), framework)
            for prefix in paths_of(given(site, rule.prefix), framework.path_syntax):
                found.append((replace(router, origin=site), self._prefixes.get(router.key, prefix), guards))
        return found

    def _mounts_of(self, router: Router, seen: tuple[Router, ...]) -> list[RouterMount]:
        mounts = [each for each in self._mounts.get(router.key, ()) if each.child.may_be(router)]
        if router.rule.group and router.site and not mounts:
            mounts = [
                RouterMount(router.site, each, router) for each in self.finder.routers(router.site.receiver)
            ]
        below = [each.origin for each in (*seen, router)]
        return [each for each in mounts if each.parent.origin not in below]

    def _inside(
        self, router: Router, site: CallSite, route: Placement, guards: tuple[Guard, ...]
    ) -> Placement:
        """Add the middleware of a router, and the conditions of the call that adds something to it."""
        methods = route.methods or ((router.rule.method,) if router.rule.method else ())
        applying = [
            each
            for each in self._middleware.get(router.key, ())
            if each.router.may_be(router) and _covers(each, route.path) and self._reaches(each, site)
        ]
        for middleware in applying:
            wraps = middleware.rule.last_runs_first
            guards = (*middleware.guards, *guards) if wraps else (*guards, *middleware.guards)
            methods = methods or middleware.methods
        start = self._trace(router.site) if router.site else []
        if router.rule.group:
            start = [
                call for base in self._with_bases(router)[-1:] if base.site for call in self._trace(base.site)
            ]
        conditions = traces.conditions_along(self._trace(site), start)
        return Placement(route.path, (*guards, *route.guards), (*conditions, *route.conditions), methods)

    def _reaches(self, middleware: AttachedMiddleware, site: CallSite) -> bool:
        """Say whether middleware is attached in time for what `site` adds."""
        if middleware.rule.applies_to is Reach.ALL:
            return True
        is_before = traces.runs_before(self._trace(middleware.site), self._trace(site))
        if is_before is None:
            # A module has run by the time that another one imports its router.
            made = middleware.router.site
            is_before = made is not None and made.file is middleware.site.file
        return is_before == (middleware.rule.applies_to is Reach.LATER)

    def _at_top(self, router: Router, prefix: str, route: Placement) -> Placement:
        """Finish a route at a router that nothing mounts."""
        if not self._is_root(router):
            return replace(route, path=join_paths(UNKNOWN, prefix, route.path))
        # Without the application there are no routes at all, so its own conditions go without saying.
        given = router.site.conditions if router.site else []
        conditions = tuple(each for each in route.conditions if each not in given)
        return replace(route, path=join_paths(prefix, route.path), conditions=conditions)

    def _is_root(self, router: Router) -> bool:
        if router.rule.root is not Rooting.OUTERMOST or router.site is None:
            return router.rule.root is Rooting.ALWAYS
        if router.key in self._mounts:
            return False
        used = self._used[router.framework]
        served = [each for each in used if each in self._mounts]
        return len(used) == 1 or (router.key in self._parents and len(used) - len(served) == 1)


def _covers(middleware: AttachedMiddleware, path: str) -> bool:
    """Say whether middleware applies at a path below its router."""
    segments = path.strip("/").split("/")
    for scope in middleware.paths:
        wanted = scope.rstrip("*").strip("/").split("/") if scope.strip("/*") else []
        is_exact = middleware.rule.exact_path and scope and not scope.endswith("*")
        if len(wanted) > len(segments) or (
            is_exact and (wanted or [""]) != segments and len(wanted) != len(segments)
        ):
            continue
        pairs = zip(wanted, segments, strict=False)
        if all(ours in (theirs, "*") or ours.startswith("{") for ours, theirs in pairs):
            return True
    return False
