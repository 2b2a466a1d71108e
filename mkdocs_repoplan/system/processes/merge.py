"""Joins the launches that several files state for one process."""

import posixpath
from collections import defaultdict
from dataclasses import dataclass

from mkdocs_repoplan.system.model import Cited, Process
from mkdocs_repoplan.system.processes.launch import Launch
from mkdocs_repoplan.system.processes.shell import FollowedCommand

Description = tuple[Launch, FollowedCommand]


@dataclass(eq=False)
class _ProcessGroup:
    """The descriptions of one process. The first decides, and later ones fill in what it leaves open."""

    name: str
    descriptions: list[Description]

    def accepts(self, launch: Launch, followed: FollowedCommand) -> bool:
        """False where a launch cannot be this process, though it has the same name, command or start."""
        for other, outcome in self.descriptions:
            if other.place.path == launch.place.path and other.name != launch.name:
                return False
            if _is_foreign(other) and not launch.context.is_container:
                return False
            folders = {other.context.folder, launch.context.folder}
            starts_differ = outcome.start and followed.start and outcome.start.id != followed.start.id
            if len(folders - {None}) > 1 and (starts_differ or (other.dockerfile and launch.dockerfile)):
                return False
        return True


def merge_launches(descriptions: list[Description]) -> list[Process]:
    """Return one process for the launches that share a name, the code that they start, or their command."""
    groups: dict[str, _ProcessGroup] = {}
    by_key: dict[object, list[_ProcessGroup]] = defaultdict(list)
    # The process of each launch, by the launch's file and name. An empty path stands for any file.
    names: dict[tuple[str, str], str] = {}
    for launch, followed in descriptions:
        keys = _keys(launch, followed)
        candidates = (group for key in keys for group in by_key[key])
        group = next((group for group in candidates if group.accepts(launch, followed)), None)
        if group is None:
            name = launch.name
            if name in groups:
                name = f"{name} ({posixpath.dirname(launch.place.path) or launch.place.path})"
            group = groups.setdefault(name, _ProcessGroup(name, []))
        group.descriptions.append((launch, followed))
        for key in keys:
            if group not in by_key[key]:
                by_key[key].append(group)
        names[launch.place.path, launch.name] = group.name
        names.setdefault(("", launch.name), group.name)
    return [_process(group, names) for group in groups.values()]


def _keys(launch: Launch, followed: FollowedCommand) -> list[object]:
    """Return what a launch would share with another description of its process, the surest first."""
    keys: list[object] = [("name", launch.name)]
    if followed.start:
        keys.append(followed.start)
    if launch.command and not _is_foreign(launch):
        program, _, arguments = launch.command.partition(" ")
        keys.append(("command", posixpath.basename(program), arguments))
    return keys


def _is_foreign(launch: Launch) -> bool:
    """True for a container of other software, such as a database."""
    return bool(launch.image) and launch.context.folder is None


def _process(group: _ProcessGroup, names: dict[tuple[str, str], str]) -> Process:
    launches = [launch for launch, _ in group.descriptions]
    commanded = [description for description in group.descriptions if description[0].command]
    launch, followed = (commanded or group.descriptions)[0]
    uses: dict[str, Cited] = {}
    for user in launches:
        for use in user.uses:
            name = names.get((user.place.path, use.name)) or names.get(("", use.name))
            if name and name != group.name:
                uses.setdefault(name, Cited(name, use.place))
    places = [place for one in launches for place in (one.place, *one.other_places, one.dockerfile) if place]
    return Process(
        group.name,
        places[0],
        command=launch.command,
        image=next((one.image for one in launches if one.image), None),
        ports=next((one.ports for one in launches if one.ports), ()),
        uses=tuple(uses.values()),
        starts=next((outcome.start.id for _, outcome in group.descriptions if outcome.start), None),
        runs=followed.last_step,
        other_places=tuple(dict.fromkeys(places))[1:],
        volumes=next((one.volumes for one in launches if one.volumes), ()),
    )
