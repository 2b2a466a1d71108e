"""What one deployment file says about one process, and how that process sees the repository's files."""

import posixpath
import re
from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass, field, replace

from mkdocs_repoplan.repo.model import folders_above
from mkdocs_repoplan.system.model import Cited, Place

_HOST = re.compile(
    r"""(?:
        (?://|@)(?=[\w.-]+(?:[:/?,;\s]|$))         # in a URL
      | \b(?:server|host|data\ source)=(?:tcp:)?  # in a connection string
      | (?<![\w./@-])(?=[\w.-]+:\d)               # before a port
    ) ([a-z][\w-]*+) (?![\w.-]*(?::[^\s/@]*)?@)   # but no user's name
    ((?:\.[\w-]+)*)""",
    re.IGNORECASE | re.VERBOSE,
)
_HOST_VARIABLE = re.compile(r"host|server|addr|endpoint|ur[li]|broker", re.IGNORECASE)
_MAX_PATH_LENGTH = 1000
"""A longer word is no path of the repository, and trying each of its tails would be slow."""


@dataclass(frozen=True)
class CopiedPath:
    """A file or folder that is copied or mounted into a container."""

    target: str
    source: str
    """A path in the repository, or in `stage` if there is one."""
    stage: "RunContext | None" = None


@dataclass(frozen=True, eq=False)
class RunContext:
    """Where a command runs."""

    folder: str | None
    """The repository's folder that the process is made from. It is None for the image of other software."""
    workdir: str = "/"
    copies: tuple[CopiedPath, ...] = ()
    variables: Mapping[str, str] = field(default_factory=dict)
    go_packages: Mapping[str, str] = field(default_factory=dict)
    """The repository's folder from which each binary is built, by the binary's name."""
    is_container: bool = False

    def within(self, workdir: str) -> "RunContext":
        """Return the context after `cd`."""
        return replace(self, workdir=self.absolute(workdir))

    def absolute(self, path: str) -> str:
        """Return a path as seen from the root of the container or host."""
        return posixpath.normpath(posixpath.join(self.workdir, path))

    def locate(self, path: str, files: Container[str]) -> str | None:
        """Return the one of the repository's `files` that a command means by a path."""
        return next((candidate for candidate in self.origins(path) if candidate in files), None)

    def origins(self, path: str) -> Iterator[str]:
        """Yield the paths in the repository from which a path may come, the likeliest first."""
        absolute = self.absolute(path)
        if len(absolute) > _MAX_PATH_LENGTH:
            return
        yield from self._copied_from(absolute, set())
        if self.folder is None:
            return
        # On a host, the repository is checked out in some folder, such as /srv/shop.
        parts = absolute.split("/")[1:]
        tails = [path] if self.is_container else ["/".join(parts[start:]) for start in range(len(parts))]
        for tail in tails or ["."]:
            for folder in [self.folder] if self.is_container else [self.folder, *folders_above(self.folder)]:
                yield posixpath.normpath(posixpath.join(folder, tail))

    def copies_to(self, path: str) -> list[CopiedPath]:
        """Return the copies that may have brought a path, the latest first."""
        inside = f"{self.absolute(path)}/"
        return [copy for copy in reversed(self.copies) if inside.startswith(copy.target.rstrip("/") + "/")]

    def _copied_from(self, absolute: str, visited: set[tuple["RunContext", str]]) -> Iterator[str]:
        if (self, absolute) in visited:
            return
        visited.add((self, absolute))
        for copy in self.copies_to(absolute):
            inner = absolute.removeprefix(copy.target).lstrip("/")
            source = posixpath.normpath(posixpath.join(copy.source, inner))
            yield from copy.stage._copied_from(source, visited) if copy.stage else [source]


@dataclass
class Launch:
    """One file's description of a process or of a scheduled command."""

    name: str
    place: Place
    context: RunContext
    command: str | None = None
    image: str | None = None
    ports: tuple[str, ...] = ()
    uses: tuple[Cited, ...] = ()
    """Names that may be those of other launches."""
    dockerfile: Place | None = None
    """The lines of the stage from which its image is built."""
    other_places: tuple[Place, ...] = ()
    schedule: str | None = None
    volumes: tuple[Cited, ...] = ()


def hosts_in(value: str, variable: str = "") -> list[str]:
    """Return the hosts that a URL, a connection string or the value of a variable such as `DB_HOST` names.

    Of `db.shop.svc.cluster.local` that is `db`. Any other name with dots lies outside the deployment.
    """
    if _HOST_VARIABLE.search(variable) and re.fullmatch(r"[\w.-]+", value):
        value = f"//{value}"
    return [host for host, domain in _HOST.findall(value) if not domain or ".svc." in f"{domain}."]


def repository_path(folder: str, path: str) -> str:
    """Return a path below one of the repository's folders. That of the root is empty."""
    joined = posixpath.normpath(posixpath.join(folder, path.lstrip("/")))
    return "" if joined == "." else joined
