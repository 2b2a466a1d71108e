"""Measures one run of a command: its time, and the peak memory of all its processes. Needs Linux."""

import contextlib
import os
import resource
import shlex
import signal
import subprocess
import sys
import sysconfig
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

REPOPLAN = str(Path(sysconfig.get_path("scripts"), "repoplan"))

_PASSED_ON = ("PATH", "LANG", "PYTHONPATH", "TMPDIR")
"""No other variable reaches a command, so it finds no model's key."""
_OFFLINE = {
    "DO_NOT_TRACK": "1",
    "CODEGRAPH_NO_DAEMON": "1",
    "CODEGRAPH_NO_DOWNLOAD": "1",
    "REPOWISE_OFFLINE": "1",
    "REPOWISE_SKIP_EDITOR_SETUP": "1",
    "REPOWISE_TELEMETRY_DISABLED": "1",
}


@dataclass(frozen=True, order=True)
class Cost:
    seconds: float
    cpu_seconds: float
    megabytes: float
    """Pages that the processes share count once."""
    status: int


class RunError(Exception):
    """A command failed or ran out of time."""


def environment_beside(folder: Path) -> dict[str, str]:
    """Return the variables for a command in a scratch folder, and make its home folder beside that."""
    (home := folder.with_name("home")).mkdir(exist_ok=True)
    return (
        {name: os.environ[name] for name in _PASSED_ON if name in os.environ} | _OFFLINE | {"HOME": str(home)}
    )


def measure(
    command: Sequence[str],
    folder: Path,
    limit: float | None = None,
    *,
    check: bool = True,
    in_ci: bool = False,
) -> Cost:
    """Run a command in a scratch folder. Its home folder, `output` and `log` are put beside that."""
    env = environment_beside(folder) | ({"CI": "true"} if in_ci else {})
    ended, samples = threading.Event(), [0]
    with folder.with_name("output").open("wb") as output, folder.with_name("log").open("wb") as log:
        started, spent = time.perf_counter(), _cpu_seconds()
        process = subprocess.Popen(
            command,
            cwd=folder,
            env=env,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=log,
            start_new_session=True,
        )
    watcher = threading.Thread(target=_watch, args=(process.pid, limit, ended, samples))
    watcher.start()
    try:
        process.wait()  # With a timeout, this would poll and see the end late.
        seconds = time.perf_counter() - started
    finally:
        ended.set()
        watcher.join()
        _end_group(process.pid)
    if limit and seconds > limit:
        raise RunError(f"over {limit:g} s")
    if process.returncode:
        said = b"".join(folder.with_name(name).read_bytes()[-1000:] for name in ("output", "log"))
        print(f"{shlex.join(command)} failed:\n{said.decode(errors='replace')}", file=sys.stderr)
        if check:
            raise RunError(f"exit status {process.returncode}")
    return Cost(seconds, _cpu_seconds() - spent, max(samples) * 1024 / 1e6, process.returncode)


def clone(repo: Path, scratch: str) -> Path:
    """Return a copy of a repository's last commit, with no remote."""
    copy = Path(scratch, "repo")
    subprocess.run(["git", "-c", "advice.detachedHead=false", "clone", "-q", repo, copy], check=True)
    subprocess.run(["git", "remote", "remove", "origin"], cwd=copy, check=True)
    return copy


def print_table(titles: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Print a Markdown table."""
    for row in (titles, ["---"] * len(titles), *rows):
        print(f"| {' | '.join(row)} |", flush=True)


def _watch(pid: int, limit: float | None, ended: threading.Event, samples: list[int]) -> None:
    started, pause = time.perf_counter(), 0.02
    while not ended.wait(pause):
        if limit and time.perf_counter() - started > limit:
            _end_group(pid)
        before = time.thread_time()
        samples.append(sum(_kilobytes(pid)))
        # A sample of a large process is dear. This keeps their cost to a fiftieth of one core.
        pause = max(0.02, 50 * (time.thread_time() - before))


def _kilobytes(pid: int) -> Iterator[int]:
    """Yield the proportional set size of a process and of each below it."""
    with contextlib.suppress(OSError):  # It may end at any moment.
        lines = Path(f"/proc/{pid}/smaps_rollup").read_text().splitlines()
        yield from (int(line.split()[1]) for line in lines if line.startswith("Pss:"))
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            for child in children.read_text().split():
                yield from _kilobytes(int(child))


def _end_group(pid: int) -> None:
    with contextlib.suppress(ProcessLookupError):
        os.killpg(pid, signal.SIGKILL)


def _cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
