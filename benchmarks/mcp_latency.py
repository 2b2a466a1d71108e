"""Times the tools of `repoplan mcp` through the SDK's client, beside `git grep` for the same names.

    mcp_latency.py REPO [--queries 20] [--system]

It works on a scratch clone of REPO. Each tool's first call, which loads what it needs, is shown apart. No
later call repeats another: they are drawn, with a fixed seed, from the repository's own names and pages.

`--system` instead takes the processor time of what the system model adds, with no client.
"""

import argparse
import asyncio
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from mcp import Client, StdioServerParameters

from mkdocs_repoplan.analysis.search_index import SearchIndex
from mkdocs_repoplan.config import Settings
from mkdocs_repoplan.graph.model import Symbol
from mkdocs_repoplan.mcp import answers
from mkdocs_repoplan.mcp.workspace import View
from mkdocs_repoplan.pipeline import Run
from mkdocs_repoplan.project import open_project


def documented_symbols(root: Path, count: int) -> list[Symbol]:
    """Building the graph here also fills the cache, as any earlier command would have."""
    graph = Run(open_project(root, Settings(), has_config=False)).graph
    symbols = [symbol for symbol in graph.symbols.values() if symbol.doc and symbol.parent]
    return random.Random(0).sample(symbols, min(count, len(symbols)))


def report(name: str, times: list[float]) -> None:
    first, *rest = (seconds * 1000 for seconds in times)
    rest = rest or [first]
    print(
        f"{name:14} first {first:6.0f} ms, then median {statistics.median(rest):4.0f}, worst {max(rest):4.0f}"
    )


async def measure(root: Path, symbols: list[Symbol]) -> None:
    server = StdioServerParameters(command=sys.executable, args=["-m", "mkdocs_repoplan", "mcp", str(root)])
    async with Client(server) as client:

        async def ask(tool: str, **arguments: object) -> tuple[float, str]:
            started = time.perf_counter()
            result = await client.call_tool(tool, arguments)
            if result.is_error:
                raise SystemExit(f"{tool} {arguments}: {result.content}")
            return time.perf_counter() - started, result.content[0].text

        folders = dict.fromkeys(symbol.path.rpartition("/")[0] for symbol in symbols)
        for tool, argument, values in (
            ("symbol", "name", [symbol.id for symbol in symbols]),
            ("calls", "name", [symbol.id for symbol in symbols]),
            ("search", "query", [symbol.name for symbol in symbols]),
            ("task_context", "task", [symbol.doc[:300] for symbol in symbols]),
            ("directory_map", "path", folders),
        ):
            report(tool, [(await ask(tool, **{argument: value}))[0] for value in values])
        loading, outline = await ask("wiki")
        slugs = re.findall(r"(?m)^ *([\w-]+): ", outline)[: len(symbols)]
        report("wiki", [loading] + [(await ask("wiki", page=slug))[0] for slug in slugs])
        edits = []
        for number in range(4):
            with (root / symbols[0].path).open("a") as file:
                file.write("\n")
            edits.append((await ask("search", query=symbols[number].name))[0])
        report("after an edit", edits)


def measure_system(root: Path, symbols: list[Symbol]) -> None:
    """Time the system model, which is made again after each edit, and `task_context`, which uses it."""
    view = View(Run(open_project(root, Settings(), has_config=False)), SearchIndex())
    view.index.search("warm")
    started = time.process_time()
    entry_points = view.run.system.entry_points
    print(f"system model   {time.process_time() - started:.1f} s for {len(entry_points)} entry points")
    times = []
    for symbol in symbols:
        started = time.process_time()
        answers.task_context(view, symbol.doc[:300], 4000)
        times.append(time.process_time() - started)
    report("task_context", times)


def grep_seconds(root: Path, name: str) -> float:
    started = time.perf_counter()
    subprocess.run(["git", "grep", "-nF", "-e", name], cwd=root, capture_output=True, check=False)
    return time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("repo", type=Path)
    parser.add_argument("--queries", type=int, default=20)
    parser.add_argument("--system", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, "repo")
        subprocess.run(["git", "clone", "-q", options.repo, root], check=True)
        symbols = documented_symbols(root, options.queries + 1)
        if options.system:
            measure_system(root, symbols)
            return
        asyncio.run(measure(root, symbols))
        report("git grep", [grep_seconds(root, symbol.name) for symbol in symbols])


if __name__ == "__main__":
    main()
