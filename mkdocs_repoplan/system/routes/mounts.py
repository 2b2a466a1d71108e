"""Records what is mounted where, and follows a route up to the root for its path, guards and conditions."""

from __future__ import annotations

import functools
import itertools
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from mkdocs_repoplan.graph.model import Relation
from mkdocs_repoplan.system.code.call_site import CallSite
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.model import UNKNOWN, EntryKind, Gap, Guard, Place
from mkdocs_repoplan.system.routes import arguments, traces
from mkdocs_repoplan.system.routes.base_paths import base_path_of
from mkdocs_repoplan.system.routes.paths import join_paths
from mkdocs_repoplan.system.routes.records import all_of, paths_of
from mkdocs_repoplan.system.routes.routers import Router, RouterFinder, RouterKey
from mkdocs_repoplan.system.routes.rules import MiddlewareRule, Reach, Rooting
from mkdocs_repoplan.system.routes.views import guards_of

if TYPE_CHECKING:
    from mkdocs_repoplan.system.rules import Framework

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

    def covers(self, path: str) -> bool:
        """Say whether it applies at a path below its router."""
        segments = list(filter(None, path.split("/")))
        for scope in self.paths:
            wanted = list(filter(None, scope.rstrip("*").split("/")))
            is_exact = self.rule.exact_path and scope and not scope.endswith("*")
            is_long_enough = len(segments) == len(wanted) if is_exact else len(segments) >= len(wanted)
            pairs = zip(wanted, segments, strict=False)
            if is_long_enough and all(
                ours in (theirs, "*") or ours.startswith("{") for ours, theirs in pairs
            ):
                return True
        return False


class RoutePlacement(Struct, frozen=True):
    """A route as one of the routers above it sees it."""

    path: str
    guards: tuple[Guard, ...] = ()
    conditions: tuple[str, ...] = ()
    methods: tuple[str, ...] = ()
    """Those to which its routers limit it, if they do."""
    gap: Gap | None = None
    """Says where a prefix is unknown. All routes below that place share it."""


class _SettledRouter(NamedTuple):
    """A router in a context that settles its prefix and its parent."""

    router: Router
    prefix: str = ""
    guards: tuple[Guard, ...] = ()


class RouterTree:
    """The mounts and middleware of all routers of one language."""

    def __init__(self, finder: RouterFinder) -> None:
        self.finder = finder
        self.mounting_calls: set[CallSite] = set()
        self.base_path_gaps: dict[str, Gap] = {}
        """One for each base path that was left out, by its name."""
        self._mounts: dict[RouterKey, list[RouterMount]] = defaultdict(list)
        self._middleware: dict[RouterKey, list[AttachedMiddleware]] = defaultdict(list)
        self._prefixes: dict[RouterKey, str] = {}
        self._parents: dict[RouterKey, list[Router]] = defaultdict(list)
        self._in_use: dict[str, set[RouterKey]] = defaultdict(set)
        self._trace = functools.cache(traces.trace_of)
        self._settled = functools.cache(self._settle)

    def paths_of(self, expression: Expression, framework: Framework) -> list[str]:
        """Return the plain paths of an argument, as they are while an operator's base path is empty."""
        paths = paths_of(expression, framework.path_syntax)
        is_open = any(each.startswith((UNKNOWN, f"/{UNKNOWN}")) for each in paths)
        if not is_open or not (base := base_path_of(expression)):
            return paths
        reason = f"Routes are listed without the base path `{base.name}`, which is set at run time."
        self.base_path_gaps.setdefault(base.name, Gap(reason, base.place, EntryKind.ROUTE))
        return list(dict.fromkeys(re.sub(f"^/?{UNKNOWN}", "", each) for each in paths))

    def add_mount(self, mount: RouterMount) -> None:
        """Note a mount. A group cannot be served apart from its base, so the base is what gets mounted."""
        self.mounting_calls.add(mount.site.written)
        parents = self._bases(mount.parent)
        for base in self._bases(mount.child):
            if base.origin not in (each.origin for each in parents):
                guards = (*mount.guards, *mount.child.wrappers)
                self._mounts[base.key].append(mount._replace(child=base, guards=guards))
                for parent in parents:
                    self._parents[parent.key].append(parent)
                self.note_use(mount.parent)

    def add_prefix(self, router: Router, prefix: str) -> None:
        """Note a prefix that a router is given after it was made."""
        self._prefixes[router.key] = prefix

    def add_middleware(self, middleware: AttachedMiddleware) -> None:
        """Note middleware. It is to be added in the order of its lines."""
        self._middleware[middleware.router.key].append(middleware)

    def note_use(self, router: Router) -> None:
        """Note that something is added to a router, so that it is known which routers are left over."""
        for each in self._bases(router):
            if each.rule.root is Rooting.OUTERMOST and each.site:
                self._in_use[each.framework].add(each.key)

    def _bases(self, router: Router) -> list[Router]:
        """Return the routers of which one is a group, however indirectly, or else itself."""
        found = [router]
        for each in found:
            if len(found) < _MAX_PLACEMENTS:
                found += [parent for parent in self._group_parents(each) if parent not in found]
        return [each for each in found if not each.rule.group]

    def _group_parents(self, router: Router) -> list[Router]:
        if not (router.rule.group and router.site):
            return []
        parents = self.finder.receivers(router.site)
        return [replace(each, holder=each.holder or router.holder) for each in parents]

    def placements(self, router: Router, site: CallSite, route: RoutePlacement) -> list[RoutePlacement]:
        """Return each way in which the route that `site` adds to a router is served."""
        return list(itertools.islice(self._climb(router, site, route, ()), _MAX_PLACEMENTS))

    def _climb(
        self, router: Router, site: CallSite, below: RoutePlacement, seen: tuple[Router, ...]
    ) -> Iterator[RoutePlacement]:
        conditions = self._conditions(router, site)
        if conditions is None:
            return
        below = replace(below, conditions=(*conditions, *below.conditions))
        for settled, prefix, own_guards in self._settled(router):
            route = self._with_middleware(settled, site, below, own_guards)
            mounts = self._mounts_of(settled, seen) if len(seen) < _MAX_MOUNTS else []
            for mount in mounts:
                above = route if mount.replaces_prefix else _prefixed(route, prefix, settled.place)
                if not settled.rule.sees_full_path:
                    above = _prefixed(above, mount.prefix, mount.site.place)
                above = replace(above, guards=(*mount.guards, *above.guards))
                yield from self._climb(mount.parent, mount.site, above, (*seen, settled))
            if not mounts:
                yield self._at_top(settled, _prefixed(route, prefix, settled.place))

    def _conditions(self, router: Router, site: CallSite) -> list[str] | None:
        """Return the conditions under which `site` adds something to a router, or None if it never does."""
        bases = self._bases(router)
        start = [call for base in bases if base.site for call in self._trace(base.site)]
        conditions = traces.conditions_along(self._trace(site), start)
        # Whoever runs an application may call its factory with other arguments.
        if any(
            base.rule.root is Rooting.ALWAYS and base.site and base.site.owner is site.owner for base in bases
        ):
            return conditions
        settled = traces.settled_switches(site)
        return [each for each in conditions if each not in settled] if all(settled.values()) else None

    def _settle(self, router: Router) -> list[_SettledRouter]:
        if router.site is None:
            return [_SettledRouter(router)]
        framework, rule = self.finder.frameworks[router.framework], router.rule

        def prefix_of(site: CallSite) -> Expression:
            picked = (call.pick(rule.prefix) for call in arguments.base_calls(site))
            return next(filter(None, picked), site.pick(None))

        found = []
        for site in router.site.contexts(
            lambda s: [prefix_of(s), s.receiver if rule.group else s.pick(None)]
        ):
            listed = (arguments.selected(call, rule.guards) for call in arguments.base_calls(site))
            guards = guards_of(next(filter(None, listed), []), framework)
            for prefix in self.paths_of(prefix_of(site), framework):
                settled = replace(router, origin=site)
                found.append(_SettledRouter(settled, self._prefixes.get(router.key, prefix), guards))
        return found

    def _mounts_of(self, router: Router, seen: tuple[Router, ...]) -> list[RouterMount]:
        mounts = [each for each in self._mounts.get(router.key, ()) if each.child.may_be(router)]
        if router.site:
            mounts += [RouterMount(router.site, parent, router) for parent in self._group_parents(router)]
        below = [each.origin for each in (*seen, router)]
        return [each for each in mounts if each.parent.origin not in below]

    def _with_middleware(
        self, router: Router, site: CallSite, route: RoutePlacement, guards: tuple[Guard, ...]
    ) -> RoutePlacement:
        """Put a router's own `guards` and its middleware in front of what `site` adds to it."""
        methods = route.methods or ((router.rule.method,) if router.rule.method else ())
        for each in self._middleware.get(router.key, ()):
            if each.router.may_be(router) and each.covers(route.path) and self._is_in_time(each, site):
                added = self._guards_of(each, route)
                guards = (*added, *guards) if each.rule.last_runs_first else (*guards, *added)
                methods = methods or each.methods
        return replace(route, guards=(*guards, *route.guards), methods=methods)

    def _guards_of(self, middleware: AttachedMiddleware, route: RoutePlacement) -> list[Guard]:
        """Return middleware's guards, with those of its conditions that the route and its router lack."""
        conditions = self._conditions(middleware.router, middleware.site)
        if conditions is None:
            return []
        made_by = middleware.router.site
        given = {*route.conditions, *(made_by.conditions if made_by else ())}
        condition = all_of(each for each in conditions if each not in given)
        return [replace(guard, condition=condition) for guard in middleware.guards]

    def _is_in_time(self, middleware: AttachedMiddleware, site: CallSite) -> bool:
        """Say whether middleware is attached at a time at which it reaches what `site` adds."""
        if middleware.rule.applies_to is Reach.ALL:
            return True
        is_before = traces.runs_before(self._trace(middleware.site), self._trace(site))
        if is_before is None:
            # A module has run by the time that another one imports its router.
            is_before = middleware.router.place.path == middleware.site.file.path
        return is_before == (middleware.rule.applies_to is Reach.LATER)

    def _at_top(self, router: Router, route: RoutePlacement) -> RoutePlacement:
        """Finish a route at a router that nothing mounts."""
        if not self._is_root(router):
            gap = Gap("It could not be seen where this router is mounted.", router.place, EntryKind.ROUTE)
            return replace(route, path=join_paths(UNKNOWN, route.path), gap=gap)
        # Without the application there are no routes at all, so its own conditions go without saying.
        given = router.site.conditions if router.site else []
        conditions = tuple(each for each in route.conditions if each not in given)
        return replace(route, path=join_paths(route.path), conditions=conditions)

    def _is_root(self, router: Router) -> bool:
        if router.rule.root is not Rooting.OUTERMOST or router.site is None:
            return router.rule.root is Rooting.ALWAYS
        if mounts := self._mounts.get(router.key):
            # One factory may make both the application and its parts.
            is_parent = any(router.may_be(each) for each in self._parents.get(router.key, ()))
            return is_parent and not any(each.child.may_be(router) for each in mounts)
        in_use = self._in_use[router.framework]
        if len(in_use) == 1 or router.key not in self._parents:
            return len(in_use) == 1
        # No other module can mount what stands in one that is never imported.
        code = self.finder.code
        importers = (edge.source for edge in code.graph.incoming(router.place.path, Relation.IMPORTS))
        if self.finder.language == "javascript" and not any(each in code.files for each in importers):
            return True
        return sum(each not in self._mounts for each in in_use & self._parents.keys()) == 1


def _prefixed(route: RoutePlacement, prefix: str, place: Place) -> RoutePlacement:
    """Return a route below a prefix that is written at `place`."""
    if not prefix:
        return route
    gap = Gap("This prefix could not be read in full.", place, EntryKind.ROUTE) if UNKNOWN in prefix else None
    return replace(route, path=join_paths(prefix, route.path), gap=route.gap or gap)
