"""Times `repoplan map init` against a slow stand-in for a model, and weighs the maps of real repositories.

    maps.py [REPO ...]

The first run has 100 files in ten folders and a loopback server that takes 500 ms a call. The second is a
new process. Each REPO is mapped in a scratch clone, with no model and then with the stand-in, whose answers
are as long as the prompt allows. Its maps are set against its source files alone: no tests or documents.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from mkdocs_repoplan.repo.inventory import take_inventory
from mkdocs_repoplan.repo.model import Role

FILES = 100
LATENCY = 0.5
ANSWERS = {
    "map_file": {
        "purpose": "Parses incoming request headers and selects the handler for routes.",
        "concepts": ["routing", "header parsing", "middleware"],
    },
    "map_folder": {
        "role": "Matches incoming requests to their handlers and middleware.",
        "architecture": "The index exports a router, which builds on the parser and calls the shared types.",
    },
}


class StandIn(ThreadingHTTPServer):
    latency = LATENCY
    calls: list[str]


class Handler(BaseHTTPRequestHandler):
    server: StandIn

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.calls.append(name := request["response_format"]["json_schema"]["name"])
        time.sleep(self.server.latency)
        choice = {"message": {"content": json.dumps(ANSWERS[name])}, "finish_reason": "stop"}
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"choices": [choice]}).encode())

    def log_message(self, *_: object) -> None:
        pass


def init(root: Path, server: StandIn | None = None) -> tuple[float, int]:
    """Return the seconds that a new process takes, and the calls that the server gets."""
    command = [sys.executable, "-m", "mkdocs_repoplan", "map", "init"]
    if server:
        server.calls = []
        command += ["--llm-model", "stand-in", "--llm-base-url", f"http://127.0.0.1:{server.server_port}/v1"]
    environment = {name: value for name, value in os.environ.items() if not name.startswith("REPOPLAN_LLM_")}
    started = time.perf_counter()
    subprocess.run(command, cwd=root, env=environment, check=True, capture_output=True)
    return time.perf_counter() - started, len(server.calls) if server else 0


def speed(root: Path, server: StandIn) -> None:
    for n in range(FILES):
        file = root / f"part{n % 10}" / f"step{n}.py"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(f"def step{n}(value):\n    return value + {n}\n")
    seconds, calls = init(root, server)
    ratio = seconds / (calls * LATENCY)
    print(f"{FILES} files: {seconds:.1f} s for {calls} calls, {ratio:.2f} of the time of one after another")
    seconds, calls = init(root, server)
    print(f"Second init: {seconds:.1f} s, {calls} calls")


def size(root: Path, server: StandIn) -> None:
    source = sum(file.size for file in take_inventory(root).with_role(Role.SOURCE))
    for label, model in (("no model", None), ("stand-in", server)):
        init(root, model)
        sizes = [file.stat().st_size for file in root.rglob(".pi-map.md")]
        share = f"{sum(sizes) / source:.1%} of {source:,}"
        print(f"{root.name}, {label}: {len(sizes)} maps, {sum(sizes):,} bytes, {share}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("repos", nargs="*", type=Path, metavar="REPO")
    repos = parser.parse_args().repos
    with tempfile.TemporaryDirectory() as scratch, StandIn(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        speed(Path(scratch, "hundred"), server)
        server.latency = 0
        for repo in repos:
            clone = Path(scratch, "clones", repo.resolve().name)
            subprocess.run(["git", "clone", "-q", repo, clone], check=True)
            size(clone, server)
        server.shutdown()


if __name__ == "__main__":
    main()
