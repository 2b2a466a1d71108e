"""The `clients` section of a rule file."""

from msgspec import Struct

from mkdocs_repoplan.system.code.call_site import Selector
from mkdocs_repoplan.system.code.patterns import Names


class ClientRule(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """A call that sends a request. The rules with `call` are tried before those with `named`."""

    call: Names = ()
    """The outside functions that do so."""
    named: Names = ()
    """The bare names of calls on a client whose origin cannot be told, as it is injected or generated.

    Such a call counts only if its URL has a slash and it takes no callback. It may have a base URL."""
    unless: Names = ()
    """The outside functions that `named` does not mean."""
    url: Selector
    method: Selector | None = None
    """Without it, the call's name is the HTTP method, as in `get`, `$get`, `GET` or `del`."""
    default_method: str | None = None
    base: Selector | None = None
    """The base URL, in this call or in one that made the client. Failing that, it may be set elsewhere."""
