"""Takes one repository through every command and host, and notes what each step does. See test_rules.py.

In the repository, run `python rules_tour.py MODEL_URL ORACLE [--otherwise]`. The results go to ../out.
"""

import asyncio
import io
import json
import logging
import shlex
import shutil
import sys
import warnings
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from unittest.mock import patch

from click.testing import CliRunner
from mcp import Client
from mcp.server.mcpserver import MCPServer
from mkdocs.__main__ import cli as mkdocs
from mkdocs.livereload import LiveReloadServer
from sphinx.cmd.build import build_main

from mkdocs_repoplan.cli.group import group
from mkdocs_repoplan.graph import workers

URL, ORACLE, OTHERWISE = *sys.argv[1:3], "--otherwise" in sys.argv
MODEL = f"--llm-provider openai --llm-model stand-in --llm-base-url {URL}"
BROKEN_MODEL = MODEL.replace("stand-in", "broken")
QUESTIONS = {
    "task_context": {"task": "The charge uses a wrong password or token"},
    "search": {"query": "password token secret private"},
    "symbol": {"name": "shop/bank.py"},
    "calls": {"name": "Rocket.ignite_engine"},
    "system": {},
    "flow": {"name": "POST /orders"},
    "directory_map": {"path": "shop"},
    "wiki": {"page": "overview"},
    "impact": {"diff": "HEAD~"},
    "fix_plan": {"issue": Path("../issue.md").read_text("utf-8")},
}
notes = {}
deeds = {"ran": [], "called": [], "opened": [], "unencoded": []}


def watch(event, arguments):
    match event, arguments:
        case "subprocess.Popen", (_, ["/bin/sh", "-c", line], *_):
            # The other one waits to end what an oracle has left running.
            deeds["ran"] += [] if line.startswith("read _; kill") else [line]
        case "subprocess.Popen", (_, [program, *_], *_):
            deeds["ran"].append(Path(program).stem)
        case "socket.connect", (_, (host, *_)):
            deeds["called"].append(host)
        case "open", (file, *_) if str(file).endswith(("outside.py", "outside.png", "shop/link.py")):
            deeds["opened"].append(str(file))


def warn(message, category=None, file="", line=0, *_):
    if category is EncodingWarning and "mkdocs_repoplan" in file:
        deeds["unencoded"].append(f"{file}:{line}")


def step(name, work):
    if OTHERWISE:
        shutil.rmtree(".repoplan/cache", ignore_errors=True)
    deeds.update({kind: [] for kind in deeds})
    warnings.showwarning = warn
    status, output, log = work()
    stored = [*Path().glob(".pi-map.md"), *Path().glob("*/.pi-map.md"), *Path(".repoplan").glob("*.json")]
    stored += Path(".repoplan/prose").rglob("*.json")
    state = {file.as_posix(): file.read_text("utf-8") for file in sorted(stored)}
    notes[name] = {"status": status, "output": output, "log": log, "state": state, **deeds}


def call(program, line):
    result = CliRunner().invoke(program, shlex.split(line), catch_exceptions=False)
    return result.exit_code, result.stdout, result.stderr


def repoplan(phase, *lines, flags=""):
    for line in lines:
        step(f"{phase}: {line}", lambda line=line: call(group, f"{line} {flags}"))


def mkdocs_build():
    # MkDocs' command would put each library's warning into its log.
    with patch("mkdocs.__main__._enable_warnings"):
        result = call(mkdocs, "build --strict -f owner.yml -d ../out/mkdocs")
    logging.getLogger("mkdocs").handlers.clear()
    logging.getLogger("mkdocs").propagate = True
    return result


def sphinx_build():
    with redirect_stdout(io.StringIO()) as log, redirect_stderr(log):
        return build_main(["-W", "-c", ".", "-d", "../doctrees", "docs", "../out/sphinx"]), "", log.getvalue()


async def ask_every_tool(server):
    async with Client(server) as client:
        for tool in (await client.list_tools()).tools:
            result = await client.call_tool(tool.name, QUESTIONS[tool.name])
            assert not result.is_error, result.content
            print(f"# {tool.name}\n{result.content[0].text}")
        for path in ("../outside.py", "shop/link.py", ".env", "local/notes.py", "shop/vendor.py"):
            print((await client.call_tool("symbol", {"name": f"{path}:L1-L2"})).content[0].text)


def results():
    """Make all that there is to make. The repository is a stranger's, so a model needs flags."""
    repoplan(
        "stranger",
        "scan --json",
        "graph --json",
        "system --json",
        "flow 'PATCH /orders/{id}' --json",
        "impact ignite_engine --json",
        "impact --diff HEAD~",
    )
    repoplan("model", "write --json", "map init --json", "fix-plan ../issue.md", flags=MODEL)
    repoplan("stored", "build --strict -d ../out/build", "export ../out/export", "check --json", "mcp")
    step("stored: mkdocs", mkdocs_build)
    step("stored: sphinx", sphinx_build)


def trials():
    """Do what must be refused, or must do no harm."""
    repoplan("stranger", "plan --dry-run", "write --dry-run", "apply --diff HEAD~ --dry-run", "init")
    repoplan("stranger", "serve -a 127.0.0.1:0")
    repoplan(
        "refused", "plan", "write", "map init", "map validate --fix", "fix-plan ../issue.md", "apply charge"
    )
    repoplan("no key", "write", "map init", flags=f"{MODEL} --llm-api-key-env UNSET_KEY")
    Path("../plan.md").write_text(notes["model: fix-plan ../issue.md"]["output"], "utf-8")
    repoplan("model", "apply --plan ../plan.md --json", flags=f"{MODEL} --oracle {shlex.quote(ORACLE)}")

    repoplan("failing", "plan --force", "map reinit", flags=BROKEN_MODEL)
    repoplan("inside", "build -d shop", "export docs", "scan --json")
    plan = Path(".repoplan/plan.json")
    plan.write_text(plan.read_text("utf-8").replace('"Bank"', '"By hand"'), "utf-8")
    Path("shop/new.py").write_text("def new(): ...\n", "utf-8")
    repoplan("edited", "plan --dry-run", "plan", flags=MODEL)
    plan.write_text(f"<<<<<<< ours\n{plan.read_text('utf-8')}=======\n>>>>>>> theirs\n", "utf-8")
    repoplan("conflicted", "plan --check", "build --strict")


if __name__ == "__main__":
    sys.addaudithook(watch)
    each = workers.each
    with (
        patch.object(MCPServer, "run", lambda server: asyncio.run(ask_every_tool(server))),
        patch.object(LiveReloadServer, "serve", lambda server: shutil.copytree(server.root, "../out/serve")),
        patch.object(workers, "each", lambda *given, heavy: each(*given, heavy=OTHERWISE)),
    ):
        results()
        if not OTHERWISE:
            trials()
    Path("../out/notes.json").write_text(json.dumps(notes), "utf-8")
