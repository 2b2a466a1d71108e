"""Reads the workloads of Kubernetes manifests, and follows their variables through Services to each other."""

import re
from dataclasses import replace

from mkdocs_repoplan.repo.model import Inventory
from mkdocs_repoplan.system.model import Cited, Gap, Place
from mkdocs_repoplan.system.processes.arguments import command_of
from mkdocs_repoplan.system.processes.images import OwnImages
from mkdocs_repoplan.system.processes.launch import Launch, hosts_in
from mkdocs_repoplan.system.yaml_values import YamlValue, yaml_documents

_WORKLOADS = ("Deployment", "StatefulSet", "DaemonSet", "Job", "CronJob")
_WORKLOAD_LINE = re.compile(rf"kind: *[\"']?({'|'.join(_WORKLOADS)})\b")


def kubernetes_launches(
    inventory: Inventory, paths: list[str], images: OwnImages, gaps: list[Gap]
) -> list[Launch]:
    """Return a launch for each container of each workload. A Helm template is a gap."""
    objects: list[YamlValue] = []
    for path in paths:
        text = inventory.text(path)
        try:
            documents = yaml_documents(text, path)
        except ValueError:
            for number, line in enumerate(text.split("\n"), 1):
                if workload := _WORKLOAD_LINE.match(line):
                    gaps.append(_unreadable(workload[1], Place(path, number, number), "{{" in text))
            continue
        for document in documents:
            objects += document["items"].items if document["kind"].text == "List" else [document]
    workloads = []
    for found in objects:
        if found["kind"].text in _WORKLOADS:
            if _name(found) and "{{" not in _name(found):
                workloads.append(found)
            elif found["metadata"]["name"]:
                gaps.append(_unreadable(found["kind"].text, found["kind"].place, is_template=True))
    cluster = _Cluster(objects, workloads)
    launches = [launch for workload in workloads for launch in cluster.launches(workload, images)]
    # A Kustomize patch names no image, and adds to the workload that does.
    return sorted(launches, key=lambda launch: not launch.image)


class _Cluster:
    """The objects that workloads refer to by name."""

    def __init__(self, objects: list[YamlValue], workloads: list[YamlValue]) -> None:
        self._config_maps = {
            _name(found): found["data"] for found in objects if found["kind"].text == "ConfigMap"
        }
        self._served_by: dict[str, list[str]] = {}
        """The names of the workloads behind each Service."""
        labels = [(_name(workload), _labels(_pod(workload)["metadata"]["labels"])) for workload in workloads]
        for found in objects:
            if found["kind"].text == "Service" and (selector := _labels(found["spec"]["selector"])):
                self._served_by[_name(found)] = [name for name, own in labels if selector <= own]

    def launches(self, workload: YamlValue, images: OwnImages) -> list[Launch]:
        """Return a workload's containers. The first, or the one that is named like it, has its name."""
        name = _name(workload)
        containers = _pod(workload)["spec"]["containers"].items
        containers.sort(key=lambda container: container["name"].text != name)
        launches = [self._launch(f"{name}/{c['name'].text}", c, images) for c in containers]
        if launches:
            schedule = workload["spec"]["schedule"].text or None
            launches[0] = replace(launches[0], name=name, place=workload.place, schedule=schedule)
        return launches

    def _launch(self, name: str, container: YamlValue, images: OwnImages) -> Launch:
        image = container["image"].text
        stage = images.named(image)
        entrypoint, arguments = (
            command_of([word.text for word in container[key].items]) or None for key in ("command", "args")
        )
        environment = self._environment(container)
        named = [(key, value.text, value.place) for key, value in environment.items()]
        named += [("", word.text, word.place) for word in container["args"].items]
        uses = [
            Cited(workload, place)
            for key, text, place in named
            for host in hosts_in(text, key)
            for workload in self._served_by.get(host, ())
        ]
        variables = {**stage.context.variables, **{key: value.text for key, value in environment.items()}}
        return Launch(
            name,
            container.place,
            replace(stage.context.within(container["workingDir"].text), variables=variables),
            stage.command(entrypoint, arguments),
            image or None,
            tuple(
                port["containerPort"].text for port in container["ports"].items if port["containerPort"].text
            ),
            tuple(uses),
            dockerfile=stage.place,
        )

    def _environment(self, container: YamlValue) -> dict[str, YamlValue]:
        """Return a container's variables, with those that it takes from ConfigMaps."""
        variables: dict[str, YamlValue] = {}
        for source in container["envFrom"].items:
            if data := self._config_maps.get(source["configMapRef"]["name"].text):
                variables |= data.fields
        for variable in container["env"].items:
            reference = variable["valueFrom"]["configMapKeyRef"]
            data = self._config_maps.get(reference["name"].text)
            variables[variable["name"].text] = data[reference["key"].text] if data else variable["value"]
        return variables


def _name(found: YamlValue) -> str:
    return found["metadata"]["name"].text


def _pod(workload: YamlValue) -> YamlValue:
    return (workload["spec"]["jobTemplate"] or workload)["spec"]["template"]


def _labels(mapping: YamlValue) -> set[tuple[str, str]]:
    return {(name, value.text) for name, value in mapping.fields.items()}


def _unreadable(kind: str, place: Place, is_template: bool) -> Gap:
    cause = "is a template, which is not rendered" if is_template else "is not valid YAML"
    return Gap(f"This Kubernetes {kind} {cause}.", place, "process")
