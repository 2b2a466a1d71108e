"""Reads the services of Compose files."""

import posixpath
import re
from collections import defaultdict
from dataclasses import dataclass, replace

from mkdocs_repoplan.repo.model import Inventory
from mkdocs_repoplan.system.model import Cited, Gap, Place
from mkdocs_repoplan.system.processes.arguments import command_of
from mkdocs_repoplan.system.processes.dockerfile import NO_IMAGE, ImageStage
from mkdocs_repoplan.system.processes.files import is_for_tests
from mkdocs_repoplan.system.processes.images import OwnImages
from mkdocs_repoplan.system.processes.launch import CopiedPath, Launch, RunContext, hosts_in, repository_path
from mkdocs_repoplan.system.processes.placeholders import expand
from mkdocs_repoplan.system.yaml_values import YamlValue, yaml_documents

_OVERRIDE = re.compile(r"\.override(?=\.ya?ml$)")


@dataclass
class _ComposeService:
    """A service as a list of definitions, each of which overrides those before it."""

    layers: list[YamlValue]
    place: Place

    def last(self, *keys: str) -> YamlValue:
        """Return a value that a later definition replaces."""
        for value in reversed(self.layers):
            for key in keys:
                value = value[key]
            if value:
                return value
        return YamlValue(self.place.path)

    def all(self, key: str) -> list[YamlValue]:
        """Return the items of a list to which each definition adds. A mapping's items are its values."""
        found: list[YamlValue] = []
        for value in (layer[key] for layer in self.layers):
            if value.node and value.node.tag in ("!override", "!reset"):
                found = []
            found += value.items if value.is_list else value.fields.values()
        return found


class ComposeReader:
    """Reads Compose files, with what they include or extend, and what overrides them."""

    def __init__(self, inventory: Inventory, images: OwnImages, gaps: list[Gap]) -> None:
        self._inventory = inventory
        self._images = images
        self._gaps = gaps
        self._services: dict[str, dict[str, YamlValue]] = {}
        self._includes: dict[str, list[YamlValue]] = defaultdict(list)

    def launches(self, paths: list[str]) -> list[Launch]:
        """Return the services of these files. `compose.override.yml` is a part of its `compose.yml`."""
        projects: dict[str, list[str]] = {}
        for path in paths:
            projects.setdefault(posixpath.splitext(_OVERRIDE.sub("", path))[0], []).append(path)
        launches: list[Launch] = []
        seen: set[str] = set()
        whole = [self._with_included(files) for files in projects.values()]
        for files in whole:
            is_part = any(set(files) < set(other) for other in whole)
            if not is_part and not seen.issuperset(files):
                launches += self._project(files)
                seen.update(files)
        return launches

    def _with_included(self, paths: list[str]) -> list[str]:
        """Return some files, and after them all that they `include`, however indirectly."""
        found = list(paths)
        for path in found:
            self._services_in(path)
            for stated in self._includes[path]:
                included = _beside(stated)
                if included not in self._inventory.files:
                    self._gaps.append(
                        Gap("The file that this includes was not found.", stated.place, "process")
                    )
                elif included not in found:
                    found.append(included)
        return found

    def _project(self, paths: list[str]) -> list[Launch]:
        services: dict[str, _ComposeService] = {}
        for path in paths:
            for name, definition in self._services_in(path).items():
                service = services.setdefault(name, _ComposeService([], definition.place))
                service.layers += self._with_extended(definition)
        hosts = {name: name for name in services}
        for name, service in services.items():
            for key in ("container_name", "hostname"):
                hosts.setdefault(expand(service.last(key).text), name)
        return [
            self._launch(name, service, hosts) for name, service in services.items() if not is_for_tests(name)
        ]

    def _services_in(self, path: str) -> dict[str, YamlValue]:
        if path not in self._services:
            self._services[path] = {}
            try:
                for document in yaml_documents(self._inventory.text(path), path):
                    # The first version of the format has its services at the top.
                    at_top = {name: s for name, s in document.fields.items() if s["image"] or s["build"]}
                    self._services[path] |= document["services"].fields or at_top
                    for item in document["include"].items:
                        stated = item["path"] or item
                        self._includes[path] += stated.items if stated.is_list else [stated]
            except ValueError:
                self._gaps.append(Gap("This Compose file is not valid YAML.", Place(path, 1, 1), "process"))
        return self._services[path]

    def _with_extended(self, definition: YamlValue) -> list[YamlValue]:
        """Return the definitions that a service extends, and then its own."""
        layers = [definition]
        while extends := layers[0]["extends"]:
            path = _beside(extends["file"]) if extends["file"] else extends.path
            services = self._services_in(path) if path in self._inventory.files else {}
            base = services.get(extends.text or extends["service"].text)
            if base is None or base in layers:
                self._gaps.append(
                    Gap("The service that this extends was not found.", extends.place, "process")
                )
                break
            layers.insert(0, base)
        return layers

    def _launch(self, name: str, service: _ComposeService, hosts: dict[str, str]) -> Launch:
        image = expand(service.last("image").text)
        stage = self._built_image(service) if service.last("build") else self._images.named(image)
        command = stage.command(_command(service.last("entrypoint")), _command(service.last("command")))
        environment = _environment(service)
        variables = {**stage.context.variables, **{key: value.name for key, value in environment.items()}}
        context = replace(_with_mounts(stage.context, service), variables=variables)
        ports = [_port(port) for port in service.all("ports") or service.all("expose")]
        # An image exposes ports for its own command. A worker that replaces the command may listen on none.
        image_ports = () if service.last("command") and stage.place else stage.ports
        uses = _stated_uses(service)
        for key, value in environment.items():
            uses += [Cited(hosts[host], value.place) for host in hosts_in(value.name, key) if host in hosts]
        if stated := service.last("command"):
            uses += [Cited(hosts[host], stated.place) for host in hosts_in(command or "") if host in hosts]
        return Launch(
            name,
            service.place,
            context.within(expand(service.last("working_dir").text)),
            command,
            image or None,
            tuple(dict.fromkeys(ports)) or image_ports,
            tuple(uses),
            dockerfile=stage.place,
            other_places=tuple(layer.place for layer in service.layers),
            volumes=_volumes(service),
        )

    def _built_image(self, service: _ComposeService) -> ImageStage:
        build = service.last("build")
        stated = build if build.text else service.last("build", "context")
        folder = _beside(stated) if stated else posixpath.dirname(build.path)
        path = repository_path(folder, expand(service.last("build", "dockerfile").text) or "Dockerfile")
        return (
            self._images.dockerfiles.image(path, folder, expand(service.last("build", "target").text))
            or NO_IMAGE
        )


def _beside(path: YamlValue) -> str:
    """Return what a relative path in a file means."""
    return repository_path(posixpath.dirname(path.path), expand(path.text))


def _command(value: YamlValue) -> str | None:
    if value.is_list:
        return command_of([expand(item.text) for item in value.items])
    return expand(value.text) if value else None


def _port(port: YamlValue) -> str:
    """Return a port in the short form, `published:target`."""
    return expand(port.text or ":".join(filter(None, (port["published"].text, port["target"].text))))


def _environment(service: _ComposeService) -> dict[str, Cited]:
    """Return the value of each variable, with its line."""
    variables = {}
    for item in service.all("environment"):
        name, _, value = (item.key.value, "", item.text) if item.key else item.text.partition("=")
        variables[name] = Cited(expand(value), item.place)
    return variables


def _stated_uses(service: _ComposeService) -> list[Cited]:
    items = service.all("depends_on") + service.all("links")
    return [Cited(item.key.value if item.key else item.text.partition(":")[0], item.place) for item in items]


def _volumes(service: _ComposeService) -> tuple[Cited, ...]:
    """Return the paths in the container at which something is mounted."""
    found = []
    for volume in service.all("volumes"):
        paths = [part for part in expand(volume.text).split(":") if part.startswith("/")]
        if target := volume["target"].text or "".join(paths[-1:]):
            found.append(Cited(target, volume.place))
    return tuple(found)


def _with_mounts(context: RunContext, service: _ComposeService) -> RunContext:
    """Add the repository's folders that are mounted as volumes."""
    mounts = []
    for volume in service.all("volumes"):
        source, target, *_ = [*expand(volume.text).split(":"), ""]
        source, target = volume["source"].text or source, volume["target"].text or target
        if source.startswith(".") and target:
            origin = repository_path(posixpath.dirname(volume.path), source)
            mounts.append(CopiedPath(context.absolute(target), origin))
    return replace(context, copies=(*context.copies, *mounts))
