"""Turns any spelling of a remote's URL into the repository's web address, without credentials."""

import re
from dataclasses import dataclass
from urllib.parse import quote, unquote

# The credentials reach to the last `@`, since people paste passwords without escaping them.
_URL = re.compile(
    r"(?:git\+)?(?P<scheme>https?|ssh|git)(?:\+git)?://(?:.*@)?"
    r"(?P<host>[\w.-]+|\[[\da-f:]+\])(?::(?P<port>\d*))?/(?P<path>[^?#]+)(?:[?#].*)?",
    re.IGNORECASE,
)
# A single letter before the colon is a drive on Windows.
_SCP = re.compile(r"(?!.*://)(?:.*@)?(?P<host>[\w-][\w.-]+):(?P<path>[^?#\\()]+)")
# Hosts that offer ssh on port 443, and the aliases that people give a second account in ~/.ssh/config.
_PUBLIC_HOST = re.compile(
    r"(?:(?:alt)?ssh\.|www\.)?(github\.com|gitlab\.com|bitbucket\.org|codeberg\.org|gitea\.com)(?:[-_][\w-]+)?"
)
# Unlike gitlab.example.org, `gitlab.work` and `gitlab.com.work` are aliases, and gitlab.ssh.example.org has
# no pages.
_SERVES_SSH_AND_WEB = re.compile(
    r"(?!.*\bssh\b)(?:github|gitlab|gitea|forgejo)\.(?!com\.)[\w-]+\.[\w.-]+"
    r"|[\w-]+\.ghe\.com|(?:salsa\.debian|invent\.kde|framagit)\.org"
)


@dataclass(frozen=True)
class Address:
    """Where a repository is."""

    scheme: str
    host: str
    """With the port, if the URL named one for HTTP."""
    path: str
    """Such as `owner/name`, quoted for a URL."""
    is_web: bool
    """False where the host is known only from an ssh or git URL, and may be an alias or serve no pages."""

    @property
    def url(self) -> str:
        return f"{self.scheme}://{self.host}/{self.path}"

    @property
    def is_public_forge(self) -> bool:
        """True for github.com and its like, as opposed to a server of the user's own."""
        return bool(_PUBLIC_HOST.fullmatch(self.host))

    def is_shown_at(self, web: "Address") -> bool:
        """Say whether a web address is this repository's. Forges ignore the case of a path."""
        if self.path.lower() != web.path.lower():
            return False
        if self.is_web:
            return self.host == web.host
        labels, web_labels = self.host.split("."), web.host.partition(":")[0].split(".")
        # Such as `work` or `github.work` for github.com, and ssh.example.org for git.example.org.
        is_alias = len(labels) == 1 or (web.is_public_forge and web_labels[0] in labels)
        return is_alias or labels[-2:] == web_labels[-2:]


@dataclass(frozen=True)
class Remote:
    """One of a repository's remotes."""

    address: Address | None
    """None for a local path."""
    has_commit: bool
    """Whether the checked-out commit is there, as far as git can tell without asking it."""


def parse_address(url: str) -> Address | None:
    """Read an ssh, git or http URL. Return None for anything else, such as a local path."""
    match = _URL.fullmatch(url.strip()) or _SCP.fullmatch(url.strip())
    if not match:
        return None
    parts = match.groupdict()
    scheme = parts.get("scheme", "ssh").lower()
    host = parts["host"].lower()
    port = parts.get("port")
    path = quote(unquote(parts["path"].strip("/").removesuffix(".git")), errors="replace")
    if not path:
        return None
    if public := _PUBLIC_HOST.fullmatch(host):
        return Address("https", public[1], path, is_web=True)
    if scheme in ("http", "https"):
        return Address(scheme, f"{host}:{port}" if port else host, path, is_web=True)
    # Where ssh has a port of its own, the pages often have one too.
    is_web = port in (None, "", "22") and bool(_SERVES_SSH_AND_WEB.fullmatch(host))
    return Address("https", host, path, is_web)


def web_address(url: str) -> str | None:
    """Return `https://host/owner/name`, which identifies the repository but need not lead to a page."""
    address = parse_address(url)
    return address.url if address else None
