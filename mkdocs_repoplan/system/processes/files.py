"""Finds the files that say how an application is deployed, by their names or by how they open."""

import re
from collections import defaultdict
from enum import Enum, auto

from mkdocs_repoplan.repo.model import File, Inventory, Role


class DeploymentKind(Enum):
    """A kind of deployment file. Where several describe one process, the earlier kind names it."""

    COMPOSE = auto()
    KUBERNETES = auto()
    PROCFILE = auto()
    SYSTEMD = auto()
    SUPERVISORD = auto()
    S6 = auto()
    DOCKERFILE = auto()
    UWSGI = auto()
    TIMER = auto()
    CRONTAB = auto()
    VERCEL = auto()


_BY_PATH = {
    DeploymentKind.COMPOSE: r"([^/]*[._-])?compose([._-][^/]*)?\.ya?ml",
    DeploymentKind.DOCKERFILE: r"([^/]*\.)?(docker|container)file([._-][^/]*)?",
    DeploymentKind.PROCFILE: r"procfile([._-][^/]*)?",
    DeploymentKind.SYSTEMD: r"[^/]+\.service(\.in)?",
    DeploymentKind.TIMER: r"[^/]+\.timer",
    DeploymentKind.CRONTAB: r"([^/]*[._-])?cron(tab|jobs?)?(\.txt)?|(cron\.d|crontabs)/[^/]+",
    DeploymentKind.VERCEL: r"vercel\.json",
}
_RUN_SCRIPT = re.compile(r"(?:^|/)(?:s6-rc\.d|services\.d|etc/service|etc/sv)/[^/]+/run$")
"""That of a service of s6-overlay, or of runit, whose layout s6 shares."""
_NAMED = {kind: re.compile(rf"(?:^|/)(?:{pattern})$") for kind, pattern in _BY_PATH.items()}
_BY_CONTENT = {
    "yaml": {
        DeploymentKind.KUBERNETES: re.compile(
            r"^(?:- |  )?kind: *[\"']?(Deployment|StatefulSet|DaemonSet|(Cron)?Job|Service|ConfigMap)\b", re.M
        ),
        DeploymentKind.COMPOSE: re.compile(
            r"^services:.*\n(?:[ #].*\n|\n)*? +(?:image|build|extends):", re.M
        ),
    },
    "ini": {
        DeploymentKind.SUPERVISORD: re.compile(r"^\[program:", re.M),
        DeploymentKind.UWSGI: re.compile(r"^\[uwsgi\]", re.M),
    },
}
_MAX_BYTES = 300_000
"""A larger file is data, such as an API's description or the bundled manifests of others' software."""
_FOR_TESTS = re.compile(
    r"(?<![a-z])(?:tests?|testing|e2e|ci|cypress|playwright|bench(?:marks?)?|fuzz|lint)(?![a-z])"
)
_NO_DEPLOYMENT = re.compile(
    r"(?<![a-z])(?:devcontainer|gitpod|dockerignore|rpm|packaging/deb(?:ian)?)(?![a-z])"
    r"|(?:^|/)\.(?!docker|k8s|deploy|helm|platform)|(?:^|/)docs?/"
)
_TEMPLATE = (".j2", ".jinja", ".tmpl", ".tpl", ".template", ".erb")
_FOR_DEVELOPERS = re.compile(r"(?<![a-z])(?:dev|develop(?:ment)?|debug|local|contrib)(?![a-z])")


def deployment_files(inventory: Inventory) -> dict[DeploymentKind, list[str]]:
    """Return the paths of each kind, those with the usual names and the shortest paths first.

    A file for developers, such as `compose.dev.yml`, counts only where there is no other of its kind.
    """
    found: dict[DeploymentKind, list[str]] = defaultdict(list)
    for file in inventory.with_role(Role.SOURCE, Role.OTHER, Role.GENERATED):
        if kind := _kind_of(inventory, file):
            found[kind].append(file.path)
    for kind, paths in found.items():
        for_users = [path for path in paths if not _FOR_DEVELOPERS.search(path.lower())]
        found[kind] = sorted(for_users or paths, key=_plainest_first)
    return found


def is_for_tests(name: str) -> bool:
    """True for the path of a file, or the name of a service, that only tests and checks need."""
    return bool(_FOR_TESTS.search(name.lower()))


def _plainest_first(path: str) -> tuple[bool, int, int, str]:
    is_named = any(name.search(path.lower()) for name in _NAMED.values())
    return not is_named, path.count("/"), len(path), path


def _kind_of(inventory: Inventory, file: File) -> DeploymentKind | None:
    path = file.path.lower()
    is_run_script = path.endswith("/run") and _RUN_SCRIPT.search(path)
    if not is_run_script and file.language not in ("yaml", "ini", "json", "text", "docker"):
        return None
    if (
        file.size > _MAX_BYTES
        or path.endswith(_TEMPLATE)
        or _NO_DEPLOYMENT.search(path)
        or is_for_tests(path)
    ):
        return None
    if is_run_script:
        return DeploymentKind.S6
    for kind, name in _NAMED.items():
        if name.search(path) and (file.language != "yaml" or kind is DeploymentKind.COMPOSE):
            return kind
    for kind, content in _BY_CONTENT.get(file.language, {}).items():
        if content.search(inventory.text(file.path)):
            return kind
    return None
