"""Turns any spelling of a remote's URL into the repository's web address, without credentials."""

import re
from urllib.parse import quote, unquote

# The credentials reach to the last `@`, since people paste passwords without escaping them.
_URL = re.compile(
    r"(?:git\+)?(?P<scheme>https?|ssh|git)(?:\+git)?://(?:.*@)?"
    r"(?P<host>[\w.-]+|\[[\da-f:]+\])(?::(?P<port>\d*))?/(?P<path>[^?#]+)(?:[?#].*)?",
    re.IGNORECASE,
)
_SCP = re.compile(r"(?!.*://)(?:.*@)?(?P<host>[\w-]+\.[\w.-]+):(?P<path>[^?#\\]+)")
# Hosts that offer ssh on port 443, and the aliases that people give a second account in ~/.ssh/config.
_SSH_HOST = re.compile(r"(?:(?:alt)?ssh\.|www\.)?(github\.com|gitlab\.com|bitbucket\.org)(?:[-_][\w-]+)?")


def web_address(url: str) -> str | None:
    """Return `https://host/owner/name` for an ssh, git or http URL, and None for a local path."""
    match = _URL.fullmatch(url.strip()) or _SCP.fullmatch(url.strip())
    if not match:
        return None
    parts = match.groupdict()
    scheme, host = parts.get("scheme", "ssh").lower(), parts["host"].lower()
    if known := _SSH_HOST.fullmatch(host):
        host = known[1]
    if scheme not in ("http", "https"):
        scheme = "https"
    elif parts["port"]:
        host += f":{parts['port']}"
    path = quote(unquote(parts["path"].strip("/").removesuffix(".git")), errors="replace")
    return f"{scheme}://{host}/{path}" if path else None
