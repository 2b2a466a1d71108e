"""Links to lines of a file on GitHub, GitLab, Bitbucket or Gitea, pinned to the built commit."""

import logging
import re
from dataclasses import dataclass, field
from urllib.parse import quote

from mkdocs_repoplan.repo.filetypes import PROSE_LANGUAGES
from mkdocs_repoplan.repo.model import Inventory
from mkdocs_repoplan.repo.remote import web_address

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Style:
    """How one kind of forge spells a link."""

    name: str
    hosts: str
    """A pattern that is searched for in the host's name."""
    telltale: str
    """What gives a self-hosted instance away when its host's name does not."""
    file: str
    plain: str | None
    """The query that shows a rendered file, such as Markdown, as numbered lines, if there is one."""
    line: str = "#L{start}"
    lines: str = "#L{start}-L{end}"


_STYLES = (
    _Style("GitHub", r"github|\.ghe\.com$", "", "blob", "?plain=1"),
    _Style(
        "GitLab",
        r"gitlab|^(salsa\.debian|invent\.kde|framagit)\.org$",
        ".gitlab-ci.yml",
        "-/blob",
        "?plain=1",
        lines="#L{start}-{end}",
    ),
    _Style(
        "Bitbucket",
        r"^bitbucket\.org$",
        "",
        "src",
        None,
        "#lines-{start}",
        "#lines-{start}:{end}",
    ),
    _Style("Forgejo", r"forgejo|^codeberg\.org$", ".forgejo/", "src/commit", "?display=source"),
    _Style("Gitea", r"gitea", ".gitea/", "src/commit", "?display=source"),
)
_RENDERED = PROSE_LANGUAGES | {"notebook", "csv"}
# People paste the address of any page of their repository as `repo_url`.
_PAGE = re.compile(r"(//[^/]+/[^/]+/.+?)/(?:-/|(?:tree|blob|src)/).*")


@dataclass(frozen=True)
class Forge:
    """The site that hosts a repository."""

    web_url: str
    _style: _Style
    _inventory: Inventory = field(repr=False, compare=False)

    @property
    def name(self) -> str:
        """GitHub, GitLab, Bitbucket, Gitea or Forgejo."""
        return self._style.name

    def link(self, path: str, start: int | None = None, end: int | None = None) -> str | None:
        """Return the URL of a file or its lines, or None where the forge would not show the same."""
        inventory, style = self._inventory, self._style
        file = inventory.files.get(path)
        if not (file and file.committed and inventory.commit and inventory.pushed):
            return None
        url = f"{self.web_url}/{style.file}/{inventory.commit}/{quote(inventory.prefix + path)}"
        if start is None:
            return url
        if file.language in _RENDERED:
            if style.plain is None:
                return None
            url += style.plain
        return url + (style.line if end in (None, start) else style.lines).format(start=start, end=end)


def find_forge(inventory: Inventory, repo_url: str | None = None) -> Forge | None:
    """Return the forge that `repo_url` names, else that of the remote, if it is of a known kind."""
    named = web_address(repo_url or "")
    for address in filter(None, (named and _PAGE.sub(r"\1", named), inventory.remote)):
        if style := _recognise(address.split("/")[2].partition(":")[0], inventory):
            if not inventory.pushed:
                log.info("The commit is not pushed to %s yet, so citations lead into the site.", style.name)
            return Forge(address, style, inventory)
        log.info("%s is on no known kind of forge.", address)
    return None


def _recognise(host: str, inventory: Inventory) -> _Style | None:
    for style in _STYLES:
        if re.search(style.hosts, host):
            return style
    for style in _STYLES:
        if (
            style.telltale
            and "." in host
            and any(path.startswith(style.telltale) for path in inventory.files)
        ):
            return style
    return None
