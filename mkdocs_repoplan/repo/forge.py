"""Links to lines of a file on GitHub, GitLab, Bitbucket, Gitea or Forgejo, pinned to the built commit.

A link that fails is worse than none, since the site can show the source itself. So the address is that of a
remote that has the commit, or one that the user names.
"""

import logging
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from urllib.parse import quote

from mkdocs_repoplan.config import Settings
from mkdocs_repoplan.errors import SettingsError
from mkdocs_repoplan.repo.filetypes import PROSE_LANGUAGES
from mkdocs_repoplan.repo.model import Inventory
from mkdocs_repoplan.repo.remote import Address, parse_address

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _LinkStyle:
    """How one kind of forge spells a link."""

    name: str
    hosts: str
    """A pattern that is searched for in the host's name."""
    repository: str
    """A pattern for the repository's part of the path of any of its pages."""
    file: str
    """What stands between the repository and the commit in the address of a file."""
    plain: str | None
    """The query that shows a rendered file, such as Markdown, as numbered lines, if there is one."""
    line: str = "#L{start}"
    lines: str = "#L{start}-L{end}"


_OWNER_AND_NAME = r"(?!(?:orgs|users|sponsors)/)[^/]+/[^/]+"
# Groups nest, and `/-/` ends the project's path. Older addresses lack it.
_GITLAB_PROJECT = r"(?!groups/|[^/]+/-/)[^/]+/.+?(?=/-/|/(?:tree|blob|wikis)/|/(?:issues|merge_requests)$|$)"
# The server may be installed below a path.
_GITEA_REPOSITORY = r"[^/]+/.+?(?=/(?:src|issues|pulls|wiki|releases)(?:/|$)|$)"
_STYLES = {
    "github": _LinkStyle(
        "GitHub", r"^github\b|\.github\.(?!com$)|\.ghe\.com$", _OWNER_AND_NAME, "blob", "?plain=1"
    ),
    "gitlab": _LinkStyle(
        "GitLab",
        r"\bgitlab\b|^(salsa\.debian|invent\.kde|framagit)\.org$",
        _GITLAB_PROJECT,
        "-/blob",
        "?plain=1",
        lines="#L{start}-{end}",
    ),
    "bitbucket": _LinkStyle(
        "Bitbucket",
        r"^bitbucket\.org$",
        _OWNER_AND_NAME,
        "src",
        None,
        "#lines-{start}",
        "#lines-{start}:{end}",
    ),
    "forgejo": _LinkStyle(
        "Forgejo", r"\bforgejo\b|^codeberg\.org$", _GITEA_REPOSITORY, "src/commit", "?display=source"
    ),
    "gitea": _LinkStyle("Gitea", r"\bgitea\b", _GITEA_REPOSITORY, "src/commit", "?display=source"),
}
_PAGES_HOST = re.compile(r"\.(?:github|gitlab|bitbucket)\.io$|\.codeberg\.page$|(?:^|\.)pages\.")
# A forge's own CI names its server. Forgejo and Gitea also set GitHub's variables, so they come first.
_CI_SERVERS = (
    ("gitlab", "GITLAB_CI", "CI_SERVER_URL"),
    ("forgejo", "FORGEJO_ACTIONS", "GITHUB_SERVER_URL"),
    ("gitea", "GITEA_ACTIONS", "GITHUB_SERVER_URL"),
    ("github", "GITHUB_ACTIONS", "GITHUB_SERVER_URL"),
)
_DEFAULT_SETTINGS = Settings()
_RENDERED_LANGUAGES = PROSE_LANGUAGES | {"notebook", "csv"}
# What else GitHub renders: the markups of its github-markup library, diagrams, maps and models.
_RENDERED_NAME = re.compile(
    r"\.(?:mkdn|mkdown|mdwn|livemd|ronn|scd|workbook|litcoffee|mediawiki|wiki|wikitext|creole|asc"
    r"|pod6|re?st\.txt|mermaid|mmd|geojson|topojson|stl|svg)$",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Forge:
    """The site that hosts a repository, and has the built commit."""

    web_url: str
    _style: _LinkStyle
    _inventory: Inventory = field(repr=False, compare=False)

    @property
    def name(self) -> str:
        """GitHub, GitLab, Bitbucket, Gitea or Forgejo."""
        return self._style.name

    def link(self, path: str, start: int | None = None, end: int | None = None) -> str | None:
        """Return the URL of a file or its lines, or None where the forge would not show the same."""
        inventory, style = self._inventory, self._style
        file = inventory.files.get(path)
        if not (file and file.committed):
            return None
        url = f"{self.web_url}/{style.file}/{inventory.commit}/{quote(inventory.prefix + path)}"
        if start is None:
            return url
        if file.language in _RENDERED_LANGUAGES or _RENDERED_NAME.search(path):
            if style.plain is None:
                return None
            url += style.plain
        return url + (style.line if end in (None, start) else style.lines).format(start=start, end=end)


def find_forge(
    inventory: Inventory, repo_url: str | None = None, settings: Settings = _DEFAULT_SETTINGS
) -> Forge | None:
    """Return the forge that shows the built commit, if there is one. `repo_url` is MkDocs' setting."""
    named = _named_address(settings)
    if not inventory.commit:
        return None
    if not _is_pushed(inventory, named):
        log.info("The commit is not pushed yet, so citations lead into the site.")
        return None
    hint = _repository_at(repo_url or "", settings.forge_kind)
    addresses = [named] if named else _addresses_with_commit(inventory, hint)
    for address in addresses:
        if style := _style_of(address, settings.forge_kind):
            return Forge(address.url, style, inventory)
    if repo_url or inventory.remote:
        log.info(
            "No known forge is sure to have the commit, so citations lead into the site. "
            "To name one, set `forge_url`."
        )
    return None


def _named_address(settings: Settings) -> Address | None:
    """Return the repository that the setting `forge_url` names, if it is set. Stop if it names none."""
    if not settings.forge_url:
        return None
    if address := _repository_at(settings.forge_url, settings.forge_kind):
        return address
    # The value is not repeated, since a URL may hold a token.
    raise SettingsError(
        "`forge_url` names no repository on a known forge. Give one such as https://github.com/OWNER/NAME. "
        f"For a server of your own, also set `forge_kind` to one of: {', '.join(_STYLES)}."
    )


def _is_pushed(inventory: Inventory, named: Address | None) -> bool:
    """Say whether a remote has the commit. If one of them is the named repository, only that one counts."""
    remotes = inventory.remotes
    matching = [each for each in remotes if named and each.address and each.address.is_shown_at(named)]
    return not remotes or any(remote.has_commit for remote in matching or remotes)


def _addresses_with_commit(inventory: Inventory, hint: Address | None) -> Iterator[Address]:
    """Yield the web addresses of the remotes that have the commit, best first.

    The address from `repo_url` chooses among them, and supplies the web host of an ssh remote. It is taken
    on trust only where no remote has an address to compare it with.
    """
    addresses = [remote.address for remote in inventory.remotes if remote.address and remote.has_commit]
    has_addresses = any(remote.address for remote in inventory.remotes)
    if hint and (not has_addresses or any(address.is_shown_at(hint) for address in addresses)):
        yield hint
    yield from (address for address in addresses if address.is_web)


def _repository_at(url: str, kind: str | None) -> Address | None:
    """Return the repository that a page belongs to. An owner's page or a Pages site belongs to none."""
    address = parse_address(url)
    if not address or not address.is_web or not (style := _style_of(address, kind)):
        return None
    repository = re.match(style.repository, address.path)
    return replace(address, path=repository[0]) if repository else None


def _style_of(address: Address, kind: str | None) -> _LinkStyle | None:
    """Return the kind of forge at an address, or None if there is no telling.

    The setting `forge_kind` decides first, then the CI that runs the build, then the host's name.
    """
    host = address.host.partition(":")[0]
    if _PAGES_HOST.search(host):
        return None
    if kind and not address.is_public_forge:
        return _STYLES[kind]
    for name, ci_variable, server_variable in _CI_SERVERS:
        server = os.environ.get(server_variable, "").rstrip("/")
        if os.environ.get(ci_variable) and address.url.startswith(f"{server}/"):
            return _STYLES[name]
    return next((style for style in _STYLES.values() if re.search(style.hosts, host)), None)
