"""The sections of a rule file that describe routers which are made by calls.

A `call` is the bare name of a router's method. It also fits a call that itself makes a router, and then
applies to that router. So Starlette's `Route("/a", f)` is listed under `routers` and under `routes`: it is a
router with one route, which something else mounts.
"""

from enum import StrEnum

from msgspec import Struct

from mkdocs_repoplan.system.code.call_site import Selector
from mkdocs_repoplan.system.code.patterns import Names

COMPUTED = "[]"
"""As a route's `call`, it fits `router[verb](...)`, whose HTTP method is the `verb`."""


class Rooting(StrEnum):
    """Whether a router that nothing mounts is served at `/`."""

    ALWAYS = "always"
    """It is an application or a server."""
    NEVER = "never"
    OUTERMOST = "outermost"
    """The same class is used for applications and their parts. It is served if it is the only router of its
    framework, or the only one left over that mounts others."""


class Reach(StrEnum):
    """Which of a router's routes some middleware applies to, by when they are added."""

    ALL = "all"
    LATER = "later"
    EARLIER = "earlier"


class RouterRule(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """A call that makes a router. It has either `new` or `group`."""

    new: Names = ()
    """The outside functions and classes that make one. Also types, for a router of unknown origin."""
    group: Names = ()
    """The methods of a router that make another one below it."""
    callback: Selector | None = None
    """The function that is handed the group as its first parameter, if the group is not returned."""
    root: Rooting = Rooting.NEVER
    prefix: Selector | None = None
    guards: Selector | None = None
    """Middleware: all arguments from this position on, and the lists under these keywords."""
    method: str | None = None
    """The only HTTP method that its routes accept."""
    routes_take_path: bool = True
    """False where the prefix is the whole path, as after Express' `route(path)`."""
    sees_full_path: bool = False
    """True if the prefix at which it is mounted is not taken off the path, as with Go's `ServeMux`."""


class RouteRule(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """A call that adds a route to a router."""

    call: Names
    path: Selector | None = None
    more_paths: bool = False
    """Whether the arguments after `path` are paths too."""
    handler: Selector | None = None
    """Without it, the call is a decorator of the handler. A class serves each method that it defines."""
    has_handler: bool = True
    """False where the framework itself answers, as with a health check."""
    methods: Selector | None = None
    """An argument with one HTTP method or a list."""
    method: Names = ()
    """The HTTP methods if no argument names any. By default, the one that ends the call's name, or `ANY`."""
    guards: Selector | None = None
    """Middleware: the other arguments from this position on, and the lists under these keywords."""


class MountRule(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """A call that puts one router below another. If it does, it is no route.

    With neither `child` nor `parent`, the call only gives the router a prefix.
    """

    call: Names
    child: Selector | None = None
    """The routers that go below this one: all arguments from this position on, or those under a keyword."""
    parent: Selector | None = None
    """The router below which this one goes."""
    prefix: Selector | None = None
    replaces_prefix: bool = False
    """Whether a prefix that is given here takes the place of the child's own."""
    guards: Selector | None = None
    wrapped: bool = False
    """Whether a call that is handed a router counts as that router behind a guard, as in `logged(mux)`."""


class MiddlewareRule(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """A call that attaches guards to a router. As a decorator, it attaches the function under it."""

    call: Names
    guards: Selector | None = None
    """As for a route. With neither this nor `methods`, the call itself is the guard."""
    only_first: bool = False
    """Whether the arguments after the first guard are its options."""
    when: dict[int, Names] = {}
    """The texts that the arguments at some positions must be, such as the name of a hook."""
    methods: Selector | None = None
    """The HTTP methods to which it limits the routes: all arguments from this position on."""
    path: Selector | None = None
    """An optional argument that limits it to the routes at and below a path."""
    exact_path: bool = False
    """Whether it reaches below that path only if it ends with `*`."""
    applies_to: Reach = Reach.ALL
    last_runs_first: bool = False
    """Whether each call wraps the middleware that was attached before it."""
