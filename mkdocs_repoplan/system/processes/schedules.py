"""Reads the schedules that files state: crontabs, systemd timers, uWSGI's cron and Vercel's."""

import re
from dataclasses import replace

from mkdocs_repoplan.repo.lenient_json import parse_json
from mkdocs_repoplan.repo.model import Inventory, source_lines
from mkdocs_repoplan.system.model import Place
from mkdocs_repoplan.system.processes.ini import read_ini
from mkdocs_repoplan.system.processes.launch import Launch
from mkdocs_repoplan.system.processes.service_files import host_context, unit_name

_CRON_LINE = re.compile(
    r"\s*(?P<schedule>@[a-z]+|(?:[\d*,/-]+\s+){3}[\w*,/-]+\s+[\w*,/-]+)\s+(?P<command>\S.*)"
)
_USER = re.compile(r"(?:root|www-data|nobody|apache|nginx)\s+")
_REDIRECTION = re.compile(r"(?<!\s)\s++[\d&]?>>?\s*\S+")
_UWSGI_FIELDS = ("minute", "hour", "day", "month", "week")
_UWSGI_CRON = re.compile(r"((?:-?\d+\s+){5})(\S.*)")
_TIMER_KEYS = ("OnUnitActiveSec", "OnUnitInactiveSec", "OnBootSec", "OnStartupSec", "OnActiveSec")


def read_crontab(inventory: Inventory, path: str) -> list[Launch]:
    """Return each line's job, named by its command. A line in `cron.d` also names a user."""
    jobs = []
    for number, line in enumerate(source_lines(inventory, path), 1):
        if found := _CRON_LINE.match(line):
            user = (
                re.match(r"\S+\s+", found["command"]) if "cron.d/" in path else _USER.match(found["command"])
            )
            command = found["command"][user.end() if user else 0 :]
            jobs.append(_job(command, " ".join(found["schedule"].split()), Place(path, number, number)))
    return jobs


def read_timer(inventory: Inventory, path: str, services: list[Launch]) -> list[Launch]:
    """Return a timer's job, with the command of the service that it starts."""
    timer = read_ini(inventory, path).get("Timer")
    if not timer:
        return []
    times = [time.name for time in timer.all("OnCalendar")]
    times += [f"{key}={timer.get(key)}" for key in _TIMER_KEYS if timer.get(key)]
    name = unit_name(timer.get("Unit") or path)
    service = next((s for s in services if s.name == name), Launch(name, timer.place, host_context(path)))
    return [replace(service, place=timer.place, schedule=", ".join(times))]


def read_uwsgi_cron(inventory: Inventory, path: str) -> list[Launch]:
    """Return the jobs of `cron` and `cron2`, with their schedules as cron writes them."""
    section = read_ini(inventory, path).get("uwsgi")
    jobs = []
    for option in section.all("cron", "unique-cron", "cron2") if section else ():
        if plain := _UWSGI_CRON.fullmatch(option.name):
            times, command = plain[1].split(), plain[2]
        else:
            keywords, _, command = option.name.partition(" ")
            stated = dict(re.findall(r"(\w+)=(-?\d+)", keywords))
            times = [stated.get(field, "-1") for field in _UWSGI_FIELDS]
        schedule = " ".join("*" if time == "-1" else time.replace("-", "*/") for time in times)
        if command:
            jobs.append(_job(command, schedule, option.place))
    return jobs


def read_vercel_crons(inventory: Inventory, path: str) -> list[Launch]:
    """Return each job, named by the path that Vercel requests. Raises `ValueError` for malformed JSON."""
    document = parse_json(inventory.text(path).encode())
    crons = document.get("crons") if isinstance(document, dict) else None
    lines = source_lines(inventory, path)
    number = next((number for number, line in enumerate(lines, 1) if '"crons"' in line), 1)
    jobs: list[Launch] = []
    for cron in crons if isinstance(crons, list) else ():
        match cron:
            case {"path": str(route), "schedule": str(schedule)}:
                later = range(number + bool(jobs), len(lines) + 1)
                number = next((n for n in later if f'"{route}"' in lines[n - 1]), number)
                jobs.append(Launch(route, Place(path, number, number), host_context(path), schedule=schedule))
    return jobs


def _job(command: str, schedule: str, place: Place) -> Launch:
    command = _REDIRECTION.sub("", command).strip()
    return Launch(command, place, host_context(place.path), command, schedule=schedule)
