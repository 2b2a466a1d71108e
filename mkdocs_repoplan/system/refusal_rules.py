"""The schema of the rules on error responses and access control. `analysis/behaviour/` applies them.

These rules name a call or a guard by its last name alone, since `res.status` and a controller's `head` have
no type to go by. A function that the repository defines itself never fits one.
"""

from enum import StrEnum

from msgspec import Struct

from mkdocs_repoplan.system.code.patterns import Names


class Requirement(StrEnum):
    """What a framework's own check asks of a request."""

    LOGIN = "login"
    LOGIN_AND_ROLE = "login_and_role"
    LOGIN_TO_WRITE = "login_to_write"
    STAFF = "staff"
    PERMISSION = "permission"
    """The role, permission or policy that it is given."""
    MODEL_PERMISSION = "model_permission"
    CREDENTIALS = "credentials"
    TEST = "test"
    """That an expression or function of the application's own holds."""
    GUEST = "guest"
    NOBODY = "nobody"


class AuthenticationList(Struct, frozen=True, forbid_unknown_fields=True):
    """A variable in the application's settings that lists classes by their dotted names."""

    variable: str
    key: str = ""
    """Where the variable is a map, the key of the list."""
    only: Names = "*"


class AccessRules(Struct, frozen=True, forbid_unknown_fields=True):
    """How a framework refuses a request."""

    statuses: dict[int, Names] = {}
    """The errors and the calls that stand for each status."""
    responders: Names = ()
    """The calls that answer with the status that is among their arguments."""
    responders_if: Names = ()
    """Those that do so only if their first argument holds."""
    responders_unless: Names = ()
    """Those that do so unless it holds."""
    redirects: Names = ()
    checks: dict[Requirement, Names] = {}
    """The guards, and the calls in a handler, that decide on access."""
    policy_suffix: str = ""
    """With `Policy`, a permission's check such as `authorize("edit", order)` asks `OrderPolicy.edit`."""
    guard_groups: Names = ()
    """The fields that map a name to a list of guards' classes. A route may have that name as its guard."""
    settings: tuple[AuthenticationList, ...] = ()
    matchers: Names = ()
    """The calls that choose requests by their path. The call that follows each says what those need."""
