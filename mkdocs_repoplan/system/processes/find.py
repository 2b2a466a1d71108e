"""Runs the readers of deployment files, and makes the model's records of what they find."""

from collections.abc import Sequence

from mkdocs_repoplan.graph.model import Graph
from mkdocs_repoplan.repo.model import Inventory
from mkdocs_repoplan.system.model import ANY_METHOD, EntryKind, EntryPoint, Gap, Place, System
from mkdocs_repoplan.system.processes import schedules, service_files
from mkdocs_repoplan.system.processes.code_index import CodeIndex
from mkdocs_repoplan.system.processes.compose import ComposeReader
from mkdocs_repoplan.system.processes.files import DeploymentKind, deployment_files
from mkdocs_repoplan.system.processes.images import OwnImages
from mkdocs_repoplan.system.processes.kubernetes import kubernetes_launches
from mkdocs_repoplan.system.processes.launch import Launch
from mkdocs_repoplan.system.processes.merge import merge_launches
from mkdocs_repoplan.system.processes.shell import CommandFollower

_Files = dict[DeploymentKind, list[str]]


def find_deployment(inventory: Inventory, graph: Graph, entry_points: Sequence[EntryPoint] = ()) -> System:
    """Return the part of the model that deployment files state: processes, scheduled jobs and their gaps.

    A job that requests a path gets its handler from the route among `entry_points`.
    """
    files = deployment_files(inventory)
    gaps: list[Gap] = []
    launches = _launches(inventory, files, gaps)
    follower = CommandFollower(CodeIndex(inventory, graph))
    processes = merge_launches([(launch, follower.follow(launch)) for launch in launches])
    handlers = {route.name: route.handler for route in entry_points if route.method in ("GET", ANY_METHOD)}
    jobs: dict[tuple[str, str | None], EntryPoint] = {}
    for framework, launch in _scheduled(inventory, files, launches, gaps):
        start = follower.follow(launch).start
        job = EntryPoint(
            EntryKind.JOB,
            launch.name,
            launch.place,
            handler=start.id if start else handlers.get(launch.name.partition("?")[0]),
            schedule=launch.schedule,
            framework=framework,
        )
        jobs.setdefault((job.name, job.schedule), job)
    return System(
        entry_points=tuple(jobs.values()), processes=tuple(processes), gaps=tuple(dict.fromkeys(gaps))
    )


def _launches(inventory: Inventory, files: _Files, gaps: list[Gap]) -> list[Launch]:
    """Return every description of a process, those of the files that know most about it first."""
    images = OwnImages(inventory, files[DeploymentKind.DOCKERFILE])
    launches = ComposeReader(inventory, images, gaps).launches(files[DeploymentKind.COMPOSE])
    launches += kubernetes_launches(inventory, files[DeploymentKind.KUBERNETES], images, gaps)
    in_use = {launch.dockerfile.path for launch in launches if launch.dockerfile}
    for path in files[DeploymentKind.PROCFILE]:
        launches += service_files.read_procfile(inventory, path)
    for path in files[DeploymentKind.SYSTEMD]:
        launches += service_files.read_systemd_service(inventory, path)
    for path in files[DeploymentKind.SUPERVISORD]:
        launches += service_files.read_supervisord(inventory, path)
    for path in files[DeploymentKind.S6]:
        launches += service_files.read_s6_service(inventory, path, images.context_of(path), gaps)
    launches += [launch for launch in images.launches() if launch.place.path not in in_use]
    for path in files[DeploymentKind.UWSGI]:
        launches += service_files.read_uwsgi(inventory, path)
    return launches


def _scheduled(
    inventory: Inventory, files: _Files, launches: list[Launch], gaps: list[Gap]
) -> list[tuple[str, Launch]]:
    """Return each scheduled command, with the name of what schedules it."""
    jobs = [("Kubernetes", launch) for launch in launches if launch.schedule]
    units = [launch for launch in launches if launch.place.path in files[DeploymentKind.SYSTEMD]]
    for path in files[DeploymentKind.TIMER]:
        jobs += [("systemd", job) for job in schedules.read_timer(inventory, path, units)]
    for path in files[DeploymentKind.CRONTAB]:
        jobs += [("cron", job) for job in schedules.read_crontab(inventory, path)]
    for path in files[DeploymentKind.UWSGI]:
        jobs += [("uWSGI", job) for job in schedules.read_uwsgi_cron(inventory, path)]
    for path in files[DeploymentKind.VERCEL]:
        try:
            jobs += [("Vercel", job) for job in schedules.read_vercel_crons(inventory, path)]
        except ValueError:
            gaps.append(Gap("This file is not valid JSON.", Place(path, 1, 1), EntryKind.JOB))
    return jobs
