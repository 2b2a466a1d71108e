"""Reads what starts processes on a host: Procfiles, and the files of systemd, supervisord, s6 and uWSGI."""

import posixpath
import re

from mkdocs_repoplan.repo.model import Inventory, source_lines
from mkdocs_repoplan.system.model import Cited, Gap, Place
from mkdocs_repoplan.system.processes.arguments import command_of, words_of
from mkdocs_repoplan.system.processes.ini import read_ini
from mkdocs_repoplan.system.processes.launch import Launch, RunContext
from mkdocs_repoplan.system.processes.scripts import main_commands

_PROCFILE_LINE = re.compile(r"\s*([\w-]+):\s*(\S.*)")
_CONTAINER_MANAGER = re.compile(r"\S*\b(?:docker|podman)[ -]compose\b")
_SUPERVISORD_VARIABLE = re.compile(r"%\(ENV_(\w+)\)s")


def host_context(path: str) -> RunContext:
    """Return the context of a command that a file starts outside of any container."""
    return RunContext(posixpath.dirname(path))


def read_procfile(inventory: Inventory, path: str) -> list[Launch]:
    """Return each process type."""
    launches = []
    for number, line in enumerate(source_lines(inventory, path), 1):
        if found := _PROCFILE_LINE.match(line):
            launches.append(
                Launch(found[1], Place(path, number, number), host_context(path), found[2].strip())
            )
    return launches


def read_systemd_service(inventory: Inventory, path: str) -> list[Launch]:
    """Return a unit's process. One that only starts Compose is left to the Compose file."""
    sections = read_ini(inventory, path)
    service = sections.get("Service")
    command = service.get("ExecStart").lstrip("-@:+!") if service else ""
    if not service or not command or _CONTAINER_MANAGER.match(command):
        return []
    uses = []
    for units in sections.get("Unit", service).all("Requires", "BindsTo", "Wants", "After"):
        uses += [
            Cited(unit_name(unit), units.place) for unit in units.name.split() if unit.endswith(".service")
        ]
    assignments = [word for line in service.all("Environment") for word in words_of(line.name) if "=" in word]
    variables = dict(assignment.split("=", 1) for assignment in assignments)
    context = RunContext(posixpath.dirname(path), variables=variables).within(service.get("WorkingDirectory"))
    return [Launch(unit_name(path), service.place, context, command, uses=tuple(uses))]


def unit_name(path: str) -> str:
    """Return `worker` for `deploy/worker@.service`."""
    return re.sub(r"(@[^.]*)?\.(service|timer)(\.in)?$", "", posixpath.basename(path))


def read_supervisord(inventory: Inventory, path: str) -> list[Launch]:
    """Return each `[program:NAME]`."""
    launches = []
    for heading, section in read_ini(inventory, path).items():
        kind, _, name = heading.partition(":")
        if kind == "program" and (command := _SUPERVISORD_VARIABLE.sub(r"${\1}", section.get("command"))):
            launches.append(
                Launch(name, section.place, host_context(path).within(section.get("directory")), command)
            )
    return launches


def read_s6_service(
    inventory: Inventory, path: str, image: RunContext | None, gaps: list[Gap]
) -> list[Launch]:
    """Return the process of a `run` script. A one-shot service only prepares the container, and has none."""
    folder = posixpath.dirname(path)
    if f"{folder}/type" in inventory.files and "longrun" not in inventory.text(f"{folder}/type"):
        return []
    commands = main_commands(inventory.text(path), [], image or host_context(path))
    if not commands:
        gaps.append(Gap("What this service runs could not be read.", Place(path, 1, 1), "process"))
        return []
    needed = [each for each in inventory.files if each.startswith(f"{folder}/dependencies.d/")]
    main = commands[-1]
    place = Place(path, main.start, main.end)
    # The files that name its dependencies are empty, so they have no line to cite.
    uses = [Cited(posixpath.basename(each), place) for each in needed]
    return [Launch(posixpath.basename(folder), place, main.context, command_of(main.words), uses=tuple(uses))]


def read_uwsgi(inventory: Inventory, path: str) -> list[Launch]:
    """Return the server that a file configures, and the daemons that it attaches."""
    section = read_ini(inventory, path).get("uwsgi")
    if not section:
        return []
    context = host_context(path)
    sockets = [socket.name for socket in section.all("http", "http-socket", "https", "socket")]
    ports = tuple(port for socket in sockets for port in re.findall(r":(\d+)", socket)[-1:])
    launches = [Launch("uwsgi", section.place, context, f"uwsgi {posixpath.basename(path)}", ports=ports)]
    for daemon in section.all("attach-daemon"):
        name = posixpath.basename(daemon.name.split()[0])
        launches.append(Launch(name, daemon.place, context.within(section.get("chdir")), daemon.name))
    return launches
