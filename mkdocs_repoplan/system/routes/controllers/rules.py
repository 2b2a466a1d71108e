"""The section of a rule file that describes controllers. Decorators and attributes count as annotations."""

from enum import StrEnum

from msgspec import Struct

from mkdocs_repoplan.system.code.call_site import Selector
from mkdocs_repoplan.system.code.patterns import Names


class RoutingConventions(StrEnum):
    """A framework whose configuration changes the paths and guards that annotations state."""

    SPRING = "spring"
    JAX_RS = "jax-rs"
    NESTJS = "nestjs"
    ASPNET_CORE = "aspnet-core"


class MappingRule(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """An annotation that states a path, HTTP methods or both.

    On one method, an annotation that has only HTTP methods lends them to those that have only a path.
    """

    annotation: Names
    path: Selector | None = None
    """One path or a list."""
    methods: Selector | None = None
    """The HTTP methods: all arguments from this position on."""
    method: str | None = None
    """The HTTP method where no argument names any. By default, the one in the annotation's name, if any."""


class AnnotationGuardRule(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """An annotation that guards a method, or all methods of a class."""

    annotation: Names
    guards: Selector | None = None
    """The arguments that are the guards, from this position on. Without it, the annotation itself is one."""
    shows: Selector | None = None
    """The arguments that are shown after the annotation's name, such as roles."""
    replaces: bool = False
    """Whether the one on a method takes the place of the one on its class."""
    lifted_by: Names = ()
    """The annotations, on the method or on its class, that switch it off."""


class ControllerRule(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """Which classes are controllers, and how their methods become routes."""

    marked_by: Names = ()
    """A class that is not abstract is a controller if it has or inherits one of these annotations."""
    extends: Names = ()
    """Or if it extends one of these outside classes."""
    named: Names = ()
    """Or if its name fits one of these patterns."""
    prefixes: tuple[MappingRule, ...] = ()
    """The annotations of a class. It has those of the nearest class that has any."""
    routes: tuple[MappingRule, ...] = ()
    """The annotations of a method."""
    guards: tuple[AnnotationGuardRule, ...] = ()
    conditions: Names = ()
    """The annotations of a class that say when it exists."""
    ignored: Names = ()
    """The annotations that exclude a class or a method."""
    overrides_inherit: bool = True
    """Whether a method has the annotations of those that it overrides."""
    public_methods: bool = False
    """Whether a public method is a route even without an annotation."""
    locators: bool = False
    """Whether a method with a path and no HTTP method hands the request to the object that it returns."""
    conventions: RoutingConventions | None = None
