"""Times `repoplan serve` from a save to the new page, beside a cold build, and what it costs when idle.

    serve.py REPO FILE [--saves 3] [--idle 30]

It works on a scratch clone of REPO. Each save adds a function to FILE, a Python file, and is over when the
server tells browsers to reload; the median counts. CPU times include child processes, and need Linux.
"""

import argparse
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import httpx

OURS = [sys.executable, "-m", "mkdocs_repoplan"]


def cpu_seconds(pid: int) -> float:
    """Return what a process, and the children that it has waited for, have used."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")


def cold_build(root: Path) -> tuple[float, float]:
    started, used = time.perf_counter(), cpu_seconds(os.getpid())
    subprocess.run([*OURS, "build", "-d", root.parent / "site"], cwd=root, check=True, capture_output=True)
    return time.perf_counter() - started, cpu_seconds(os.getpid()) - used


def save(file: Path, name: str, web: httpx.Client, pid: int) -> tuple[float, float]:
    """Save as a person would, and wait as their browser does."""
    epoch = int(re.findall(r"livereload\((\d+), \d+\)", web.get("").text)[0])
    started, used = time.perf_counter(), cpu_seconds(pid)
    file.write_text(f"{file.read_text()}\n\ndef {name}():\n    return len([])\n")
    while int(web.get(f"livereload/{epoch}/1").text) <= epoch:
        pass
    web.get("wiki/index.html").raise_for_status()
    taken = time.perf_counter() - started, cpu_seconds(pid) - used
    if name not in web.get("assets/repoplan/search-index.js").text:
        sys.exit(f"The new site does not know {name}. Name a source file of the project itself.")
    return taken


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("repo", type=Path)
    parser.add_argument("file")
    parser.add_argument("--saves", type=int, default=3)
    parser.add_argument("--idle", type=float, default=30, help="Seconds to watch the idle server.")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        root, log = Path(scratch, "repo"), Path(scratch, "log")
        subprocess.run(["git", "clone", "-q", options.repo, root], check=True)
        shutil.rmtree(root / ".repoplan/cache", ignore_errors=True)
        cold = cold_build(root)
        with log.open("w") as output:
            server = subprocess.Popen([*OURS, "serve", "-a", "127.0.0.1:0"], cwd=root, stderr=output)
        try:
            while not (address := re.search(r"Serving on (\S+)", log.read_text())):
                if server.poll() is not None:
                    sys.exit(log.read_text())
                time.sleep(0.2)
            with httpx.Client(base_url=address[1], timeout=None, trust_env=False) as web:
                names = (f"added_by_save_{n}" for n in range(options.saves))
                saves = [save(root / options.file, name, web, server.pid) for name in names]
            used = cpu_seconds(server.pid)
            time.sleep(options.idle)
            idle = (cpu_seconds(server.pid) - used) / options.idle
            rebuilds = log.read_text().count("Detected file changes")
        finally:
            server.terminate()
            server.wait()
    wall, cpu = map(statistics.median, zip(*saves, strict=True))
    print(f"cold build        {cold[0]:6.2f} s  {cold[1]:6.2f} s of CPU")
    print(f"save to new page  {wall:6.2f} s  {cpu:6.2f} s of CPU")
    print(f"share of cold     {wall / cold[0]:6.2f}    {cpu / cold[1]:6.2f}")
    print(f"idle              {idle:6.1%} of a core")
    print(f"rebuilds          {rebuilds:6} for {options.saves} saves")


if __name__ == "__main__":
    main()
