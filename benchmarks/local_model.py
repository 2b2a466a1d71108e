"""Plans and writes the example site with a real model, and reports how much of its work passes the checks.

Usage: python benchmarks/local_model.py --url http://127.0.0.1:8080/v1 --model NAME
       python benchmarks/local_model.py --gguf MODEL.gguf [--server llama-server]
"""

import argparse
import json
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import httpx
import yaml

EXAMPLE = Path(__file__).parents[1] / "example-site"
SECONDS_TO_LOAD = 300


@contextmanager
def llama_server(program: str, gguf: Path, threads: int) -> Iterator[str]:
    """Serve a model on a free loopback port, with a fixed seed, and yield its address."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    address = f"http://127.0.0.1:{port}"
    options = f"--host 127.0.0.1 --port {port} --threads {threads} --ctx-size 8192 --parallel 1 --seed 1"
    command = [program, "--model", str(gguf), *options.split()]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            deadline = time.monotonic() + SECONDS_TO_LOAD
            while not _is_ready(address):
                if server.poll() is not None or time.monotonic() > deadline:
                    sys.exit(f"The server did not start. To see why, run: {' '.join(command)}")
                time.sleep(0.5)
            yield f"{address}/v1"
        finally:
            server.terminate()


def _is_ready(address: str) -> bool:
    with suppress(httpx.TransportError):
        return httpx.get(f"{address}/health", trust_env=False).is_success
    return False


def copy_example(folder: Path, llm: dict[str, object]) -> None:
    """Make a git repository of the example site, with these model settings."""
    shutil.copytree(EXAMPLE, folder, ignore=shutil.ignore_patterns(".repoplan", "site", "__pycache__"))
    file = folder / "mkdocs.yml"
    config = yaml.safe_load(file.read_text("utf-8"))
    next(entry["repoplan"] for entry in config["plugins"] if isinstance(entry, dict))["llm"] = llm
    file.write_text(yaml.safe_dump(config), "utf-8")
    git = ["git", "-c", "user.name=benchmark", "-c", "user.email=benchmark@example.com"]
    for step in ("init -q", "add .", "commit -q --no-gpg-sign -m Example"):
        subprocess.run([*git, *step.split()], cwd=folder, check=True)


def repoplan(folder: Path, *arguments: str) -> tuple[dict[str, Any], float]:
    """Return a command's JSON and its seconds. A refused reply fails the command, but is a result here."""
    start = time.perf_counter()
    command = [sys.executable, "-m", "mkdocs_repoplan", *arguments, "--json"]
    done = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, check=False)
    if not done.stdout.strip():
        sys.exit(f"`repoplan {arguments[0]}` gave no result.")
    return json.loads(done.stdout), time.perf_counter() - start


def measure(folder: Path, url: str) -> int:
    """Print the figures of `plan` and `write`, and return 1 if no claim is kept."""
    plan, seconds = repoplan(folder, "plan", "--llm-base-url", url)
    verdict = "accepted" if plan["planner"] == "model" else "not accepted"
    print(f"plan: the model's was {verdict}; {len(plan['pages'])} pages, {seconds:.0f} s", flush=True)
    prose, seconds = repoplan(folder, "write", "--llm-base-url", url)
    print(
        f"write: {prose['sections']} sections, {prose['calls']} calls, "
        f"{prose['input_tokens']:,} tokens in and {prose['output_tokens']:,} out, {seconds:.0f} s"
    )
    kept, total = prose["kept"], prose["kept"] + prose["dropped"]
    print(f"claims kept: {kept} of {total} ({kept / max(total, 1):.0%})")
    return int(not kept)


def main() -> int:
    """Run the benchmark as the command line asks."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--url", help="a running OpenAI-compatible server")
    source.add_argument("--gguf", type=Path, help="a model to serve with llama.cpp")
    parser.add_argument("--model", help="the model's name on that server")
    parser.add_argument("--server", default="llama-server", help="llama.cpp's program, for --gguf")
    parser.add_argument("--threads", type=int, default=-1, help="the threads that it may use")
    parser.add_argument("--max-calls", type=int, default=40, help="the cap for each command")
    parser.add_argument("--max-input-tokens", type=int, default=2000, help="the size of the largest prompt")
    parser.add_argument("--verify", action="store_true", help="add the second pass")
    parser.add_argument("--keep", type=Path, help="a new folder to leave the repository and its prose in")
    given = parser.parse_args()
    if given.keep and given.keep.exists():
        parser.error(f"{given.keep} exists. Name a new folder.")
    if given.gguf and not shutil.which(given.server):
        parser.error(f"{given.server} is not found. Install llama.cpp, or give its path with --server.")
    llm = {name: getattr(given, name) for name in ("model", "max_calls", "max_input_tokens", "verify")}
    with ExitStack() as stack:
        folder = given.keep or Path(stack.enter_context(tempfile.TemporaryDirectory())) / EXAMPLE.name
        url = given.url or stack.enter_context(llama_server(given.server, given.gguf, given.threads))
        # A small machine answers one call at a time, and the others would time out in its queue.
        copy_example(folder, {**llm, "concurrency": 1})
        return measure(folder, url)


if __name__ == "__main__":
    sys.exit(main())
