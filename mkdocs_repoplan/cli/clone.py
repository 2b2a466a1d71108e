"""Keeps a shallow copy of a repository that is named by its URL in the user's cache."""

import hashlib
import logging
import os
import re
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote, unquote

from platformdirs import user_cache_path

from mkdocs_repoplan.errors import RepositoryError
from mkdocs_repoplan.repo.git import git_program
from mkdocs_repoplan.state import locked

log = logging.getLogger(__name__)

# People paste passwords without escaping them, so one may hold `@` or `/`.
_URL = re.compile(
    r"(?:git\+)?(?P<scheme>https?|ssh|git)://(?:(?P<login>[^/]*|[^/:\[]*:(?!\d+/).*)@)?"
    r"(?P<place>[\w\[][^/@?#]*/[^?#]+)(?:[?#].*)?",
    re.IGNORECASE,
)
_FILE_OR_SCP = re.compile(r"file://.+|(?:\w[\w.-]*@)?\w[\w.-]+:(?![:-]|//)[^\\@]+")
_CLONE_SECONDS = 1800
_UPDATE_SECONDS = 120
# With these, git asks nobody for a password, and gives up on a transfer that has stalled.
_UNATTENDED = {
    "GIT_ALLOW_PROTOCOL": "https:http:ssh:git:file",
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_ASKPASS": "",
    "SSH_ASKPASS_REQUIRE": "never",
    "GCM_INTERACTIVE": "never",
    "GIT_LFS_SKIP_SMUDGE": "1",
    "GIT_HTTP_LOW_SPEED_LIMIT": "1",
    "GIT_HTTP_LOW_SPEED_TIME": "60",
}
# Git sets these for its hooks. They would point our commands at another repository.
_OTHER_REPOSITORY = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")


@dataclass(frozen=True)
class CloneUrl:
    """A repository's address, and apart from it the credentials that were typed into it."""

    url: str
    login: str = field(default="", repr=False)


def parse_remote(text: str) -> CloneUrl | None:
    """Read an https, ssh, scp-style or file URL. Return None for all else, such as an option of git's."""
    text = text.strip()
    if not text.isprintable():
        return None
    if not (match := _URL.fullmatch(text)):
        return CloneUrl(text.rstrip("/")) if _FILE_OR_SCP.fullmatch(text) else None
    scheme = match["scheme"].lower()
    place = match["place"].rstrip("/")
    login = [quote(unquote(part), safe="") for part in (match["login"] or "").split(":", 1)]
    if scheme.startswith("http"):
        return CloneUrl(f"{scheme}://{place}", ":".join(login))
    user = f"{login[0]}@" if login[0] else ""
    return None if user.startswith("-") else CloneUrl(f"{scheme}://{user}{place}")


def local_copy(remote: CloneUrl) -> Path:
    """Return a folder with the remote's default branch: as it is now, or offline as it was last time."""
    name = re.sub(r"[^\w-]+", "-", re.split("[/:]", remote.url)[-1].removesuffix(".git"))[:40]
    copies = user_cache_path("repoplan", appauthor=False).resolve() / "repositories"
    folder = copies / f"{name}-{hashlib.sha256(remote.url.encode()).hexdigest()[:12]}"
    copies.mkdir(mode=0o700, parents=True, exist_ok=True)
    with locked(copies.with_name(f"{folder.name}.lock"), folder):
        if (folder / ".git").is_dir():
            _update(remote, folder)
        else:
            _clone(remote, folder)
    return folder


def _update(remote: CloneUrl, folder: Path) -> None:
    """Bring an earlier copy up to date. If the remote cannot be reached, the copy is used as it is."""
    log.info("Updating %s in %s.", remote.url, folder)
    if failure := _git(remote, folder, _UPDATE_SECONDS, "fetch", "-q", "--depth=1", "origin", "HEAD"):
        log.info("Using the copy from last time, as the update failed: %s", failure)
    elif failure := _git(remote, folder, _UPDATE_SECONDS, "checkout", "-qf", "--detach", "FETCH_HEAD"):
        raise RepositoryError(f"The copy in {folder} is damaged. Delete it and try again. Git: {failure}")


def _clone(remote: CloneUrl, folder: Path) -> None:
    log.info("Cloning %s into %s.", remote.url, folder)
    # An interrupted clone must not pass for a whole one.
    with tempfile.TemporaryDirectory(prefix=".", dir=folder.parent) as draft:
        clone = "clone", "-q", "--depth=1", "--origin=origin", "--", remote.url, "copy"
        if failure := _git(remote, Path(draft), _CLONE_SECONDS, *clone):
            raise RepositoryError(
                f"Cannot clone {remote.url}. Check the address, and that `git clone` reaches it "
                f"without asking anything. Git: {failure}"
            )
        Path(draft, "copy").rename(folder)


def _git(remote: CloneUrl, folder: Path, seconds: int, *arguments: str) -> str | None:
    """Run git with no terminal to ask on, and return why it failed, if it did."""
    try:
        done = subprocess.run(
            [git_program(), "-c", f"core.hooksPath={os.devnull}", *arguments],
            cwd=folder,
            env=_environment(remote),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            start_new_session=True,
            timeout=seconds,
        )
    except FileNotFoundError:
        return "the git program was not found"
    except subprocess.TimeoutExpired:
        return f"it did not finish in {seconds} seconds"
    if done.returncode == 0:
        return None
    # Git quotes the address, with any login in it.
    message = re.sub(r"://\S*@", "://", " ".join(done.stderr.decode(errors="replace").split()))
    return message.removeprefix("fatal: ") or f"exit code {done.returncode}"


def _environment(remote: CloneUrl) -> dict[str, str]:
    """Return the environment for git, with any login given as settings.

    That way the login is in no argument and no file, and no credential helper is told to store it.
    """
    env = {name: value for name, value in os.environ.items() if name not in _OTHER_REPOSITORY} | _UNATTENDED
    if remote.login:
        with_login = remote.url.replace("://", f"://{remote.login}@", 1)
        settings = {f"url.{with_login}.insteadOf": remote.url, "credential.helper": ""}
        for number, (key, value) in enumerate(settings.items(), int(env.get("GIT_CONFIG_COUNT") or 0)):
            env[f"GIT_CONFIG_KEY_{number}"] = key
            env[f"GIT_CONFIG_VALUE_{number}"] = value
            env["GIT_CONFIG_COUNT"] = str(number + 1)
    return env
