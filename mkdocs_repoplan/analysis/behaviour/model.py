"""The records of what the code itself explains. Each has the `Place` that proves it."""

from typing import TypeAlias

from msgspec import Struct

from mkdocs_repoplan.analysis.flows.model import StepCondition
from mkdocs_repoplan.system.model import Cited, Place
from mkdocs_repoplan.system.refusal_rules import Requirement

Conditions: TypeAlias = tuple[StepCondition, ...]
"""All that must hold within a function for some code to run, from the outside in."""


class StateUse(Struct, frozen=True):
    """A function sets, returns, tests or otherwise uses a state."""

    owner: str
    """The function's id."""
    place: Place
    conditions: Conditions = ()


class StateMember(Struct, frozen=True):
    """One of the values that a state may have."""

    name: str
    place: Place
    comment: str = ""
    default: Place | None = None
    """Where a field's declaration makes it the first value."""
    setters: tuple[StateUse, ...] = ()
    returners: tuple[StateUse, ...] = ()
    testers: tuple[StateUse, ...] = ()
    other_users: tuple[StateUse, ...] = ()


class StateSet(Struct, frozen=True):
    """An enum, a group of constants, a union of texts, or the values of an entity's field."""

    name: str
    place: Place
    members: tuple[StateMember, ...]
    id: str | None = None
    """The symbol whose documentation describes it."""
    entity: str | None = None


class DispatchEntry(Struct, frozen=True):
    """A key, and the implementation that it leads to."""

    keys: tuple[str, ...]
    """As the code writes them. An item of a list has none."""
    target: str
    """The id of a class or function."""
    place: Place


class DispatchTable(Struct, frozen=True):
    """A map, a list, a switch or a registry of implementations."""

    owner: str
    """The id of the variable that holds it, or of the function that switches or registers."""
    place: Place
    entries: tuple[DispatchEntry, ...]
    subject: str = ""
    """What a switch looks at, as it is written."""
    is_registry: bool = False
    is_partial: bool = False
    """Whether it has further keys, which lead to something else than one definition of the repository."""
    readers: tuple[Cited, ...] = ()
    """The ids of the functions that use its variable, each with the line that does."""
    default: Cited | None = None
    """What a switch returns or calls for any other key, as it is written."""


class LocalTest(Struct, frozen=True):
    """A local variable that holds the result of a test, and that test as it is written."""

    name: str
    code: str
    place: Place


class Refusal(Struct, frozen=True):
    """A raise, a returned error, or an answer with an error status."""

    owner: str
    """The id of the function around it."""
    place: Place
    conditions: Conditions
    error: str = ""
    """The name of the error's class or variable."""
    error_id: str | None = None
    status: int | None = None
    message: str = ""
    is_redirect: bool = False
    local_tests: tuple[LocalTest, ...] = ()
    """What the variables in its conditions stand for."""


class CheckResult(Struct, frozen=True):
    """What a check returns when it does not simply refuse."""

    code: str
    """As it is written. Empty for a plain `true`."""
    place: Place
    conditions: Conditions


class CheckUse(Struct, frozen=True):
    """The routes that a check protects with the same roles or permissions."""

    arguments: str
    place: Place
    routes: tuple[int, ...]
    """Indexes into `System.entry_points`."""


class AccessCheck(Struct, frozen=True):
    """A guard that decides on access, or a function that handlers call to decide on it."""

    name: str
    uses: tuple[CheckUse, ...]
    is_guard: bool
    id: str | None = None
    requirement: Requirement | None = None
    """What a framework's own check is known to require."""
    refusals: tuple[Refusal, ...] = ()
    """Its own, or else those of the nearest functions that it calls."""
    results: tuple[CheckResult, ...] = ()

    @property
    def routes(self) -> set[int]:
        return {route for use in self.uses for route in use.routes}


class AuthenticationSetting(Struct, frozen=True):
    """A setting that lists how the whole application identifies or admits its users."""

    name: str
    place: Place
    classes: tuple[Cited, ...]
    conditions: Conditions = ()


class PathRule(Struct, frozen=True):
    """One link in a chain of rules, of which the first whose paths match a request decides."""

    owner: str
    """The id of the function that has the chain."""
    paths: str
    """As they are written. Empty for all requests."""
    decision: str
    place: Place
    conditions: Conditions = ()


class RoleGrant(Struct, frozen=True):
    """One entry in a map from roles to their permissions."""

    role: str
    permissions: tuple[str, ...]
    place: Place


class AccessControl(Struct, frozen=True):
    """All that was found on who may use the routes."""

    checks: tuple[AccessCheck, ...] = ()
    settings: tuple[AuthenticationSetting, ...] = ()
    path_rules: tuple[PathRule, ...] = ()
    grants: tuple[RoleGrant, ...] = ()


class Behaviour(Struct, frozen=True):
    """The results of all four searches."""

    states: tuple[StateSet, ...]
    tables: tuple[DispatchTable, ...]
    refusals: tuple[Refusal, ...]
    access: AccessControl
