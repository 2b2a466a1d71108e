"""Names the images that a repository's Dockerfiles build, and finds the one that a service refers to."""

import posixpath
import re
from dataclasses import replace
from functools import cached_property

from mkdocs_repoplan.repo.model import Inventory
from mkdocs_repoplan.system.processes.dockerfile import NO_IMAGE, Dockerfiles, ImageStage
from mkdocs_repoplan.system.processes.launch import Launch, RunContext

_GENERIC_NAME = re.compile(
    r"\.?(?:docker(?:files?)?|container(?:file|s)?|deploy(?:ments?)?|build|packag(?:e|ing)|images?|src|main|ops"
    r"|infra|scripts|contrib|default|prod(?:uction)?|release|goreleaser|dev(?:elopment)?|local|alpine|debian"
    r"|ubuntu|slim|distroless|scratch|rootless|multiarch|a(?:md|rm)\w*|)"
)
_SERVER_IMAGES = frozenset({"nginx", "nginxunprivileged", "httpd", "caddy", "tomcat", "jetty", "php"})
"""These serve what is copied into them, without a command or a port in the Dockerfile."""


class OwnImages:
    """The images of a repository."""

    def __init__(self, inventory: Inventory, paths: list[str]) -> None:
        self.dockerfiles = Dockerfiles(inventory)
        self._inventory = inventory
        self._stages = {path: stage for path in paths if (stage := self.dockerfiles.image(path))}

    def launches(self) -> list[Launch]:
        """Return a launch for each Dockerfile whose image runs something."""
        launches = []
        for path, stage in self._stages.items():
            if stage.place and (stage.command() or stage.ports or _image_name(stage.base) in _SERVER_IMAGES):
                launch = Launch(
                    self._name(path), stage.place, stage.context, stage.command(), ports=stage.ports
                )
                launches.append(replace(launch, dockerfile=stage.place))
        return launches

    def context_of(self, path: str) -> RunContext | None:
        """Return the context of the image into which a file is copied as a part of some folder."""
        for stage in self._stages.values():
            if any(not copy.stage and path.startswith(f"{copy.source}/") for copy in stage.context.copies):
                return stage.context
        return None

    def named(self, image: str) -> ImageStage:
        """Return the image that is published under a name such as `ghcr.io/acme/shop:2`.

        `worker/Dockerfile` builds `worker` or `shop-worker`. Maven and Gradle build an image without any
        Dockerfile, and name it after the module.
        """
        wanted = _image_name(image)
        projects = [_plain(name) for name in self._project_names]
        projects += [_plain(name.partition(".")[0]) for name in self._project_names]
        owner = _plain(posixpath.basename(posixpath.dirname(image)))
        for path, stage in self._stages.items():
            name = _plain(self._name(path))
            names = projects if name in projects else [prefix + name for prefix in ["", owner, *projects]]
            if wanted in names and wanted != _image_name(stage.base):
                return stage
        for manifest in self._inventory.manifests:
            is_jvm = manifest.ecosystem in ("maven", "gradle")
            if is_jvm and wanted and wanted == _plain(_last_part(manifest.name)):
                return ImageStage("", None, RunContext(posixpath.dirname(manifest.path), is_container=True))
        return NO_IMAGE

    @cached_property
    def _project_names(self) -> list[str]:
        """The name of the repository, and those in the manifests at its root."""
        names = [manifest.name for manifest in self._inventory.manifests if "/" not in manifest.path]
        names.append(self._inventory.remote or "")
        return [_last_part(name) for name in names if name]

    def _name(self, path: str) -> str:
        """Name an image after `Dockerfile.worker`, after its folder, or else after the project."""
        folder, file = posixpath.split(path)
        variant = [word for word in re.split(r"[._-]", file.lower()) if not _GENERIC_NAME.fullmatch(word)]
        folders = [name for name in folder.split("/") if not _GENERIC_NAME.fullmatch(name.lower())]
        return "-".join(variant) or next(iter(folders[-1:] + self._project_names), "app")


def _image_name(image: str) -> str:
    """Return the plain name of an image, without its registry, owner and tag."""
    return _plain(re.split("[:@]", image.rpartition("/")[2])[0])


def _last_part(name: str) -> str:
    """Return `shop` for `@acme/shop`, `com.acme:shop` or `example.com/shop/v2`."""
    return re.split("[/:]", re.sub(r"/v\d+$", "", name))[-1]


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())
