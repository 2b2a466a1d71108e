"""Times `repoplan serve` from a save to the open page, and what it costs when idle.

    serve.py REPO FILE [--saves 3] [--idle 30]

It works on a scratch clone of REPO. Each save adds a function to FILE, a Python file, and is over when the
server has told browsers to reload and has sent the overview. CPU times include child processes, and need
Linux. speed.py runs this too.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import httpx
from measuring import REPOPLAN, clone, environment_beside

_READING_SECONDS = 3
"""The pause before each save, in which a person would look at the page."""


@dataclass(frozen=True, order=True)
class Save:
    seconds: float
    cpu_seconds: float


@dataclass(frozen=True)
class Serving:
    saves: list[Save]
    idle_share: float
    """Of one core."""
    rebuilds: int

    @property
    def median(self) -> Save:
        return sorted(self.saves)[len(self.saves) // 2]


def cpu_seconds(pid: int) -> float:
    """Return what a process, and the children that it has waited for, have used."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")


def save(file: Path, name: str, web: httpx.Client, pid: int) -> Save:
    """Save as a person would, and wait as their browser does."""
    epoch = int(re.findall(r"livereload\((\d+), \d+\)", web.get("").text)[0])
    time.sleep(_READING_SECONDS)
    started, used = time.perf_counter(), cpu_seconds(pid)
    file.write_text(f"{file.read_text()}\n\ndef {name}():\n    return len([])\n")
    while int(web.get(f"livereload/{epoch}/1").text) <= epoch:
        pass
    web.get("wiki/index.html").raise_for_status()
    taken = Save(time.perf_counter() - started, cpu_seconds(pid) - used)
    if name not in web.get("assets/repoplan/search-index.js").text:
        sys.exit(f"The new site does not know {name}. Name a source file of the project itself.")
    return taken


def time_server(root: Path, path: str, saves: int, idle_seconds: float) -> Serving:
    """Serve a scratch clone, save one of its files again and again, and then leave the server alone."""
    log = root.with_name("log")
    with log.open("w") as output:
        command = [REPOPLAN, "serve", "-a", "127.0.0.1:0"]
        server = subprocess.Popen(command, cwd=root, env=environment_beside(root), stderr=output)
    try:
        while not (address := re.search(r"Serving on (\S+)", log.read_text())):
            if server.poll() is not None:
                sys.exit(log.read_text())
            time.sleep(0.2)
        with httpx.Client(base_url=address[1], timeout=None, trust_env=False) as web:
            times = [save(root / path, f"added_by_save_{n}", web, server.pid) for n in range(saves)]
        time.sleep(_READING_SECONDS)
        used = cpu_seconds(server.pid)
        time.sleep(idle_seconds)
        idle_share = (cpu_seconds(server.pid) - used) / idle_seconds
        return Serving(times, idle_share, log.read_text().count("Detected file changes"))
    finally:
        server.terminate()
        server.wait()


def describe(serving: Serving) -> str:
    """Return a sentence with all that the median leaves out."""
    times = ", ".join(f"{each.seconds:.2f}" for each in serving.saves)
    return (
        f"The saves took {times} s and led to {serving.rebuilds} builds. "
        f"The idle server used {serving.idle_share:.1%} of a core."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("repo", type=Path)
    parser.add_argument("file")
    parser.add_argument("--saves", type=int, default=3)
    parser.add_argument("--idle", type=float, default=30, help="Seconds to watch the idle server.")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        serving = time_server(clone(options.repo, scratch), options.file, options.saves, options.idle)
    print(f"The median save took {serving.median.seconds:.2f} s ({serving.median.cpu_seconds:.2f} of CPU).")
    print(describe(serving))


if __name__ == "__main__":
    main()
