"""Runs each command in a process of its own, which a test may hinder, and knows what a clean run gives.

A test takes a seeded sample of its cases. `scripts/try-faults` runs them all.
"""

import importlib
import itertools
import os
import random
import re
import runpy
import shutil
import signal
import sys
import traceback
from dataclasses import dataclass
from pathlib import Path

import pytest
from click.testing import CliRunner

from mkdocs_repoplan.cli import main
from mkdocs_repoplan.cli.group import group

APPLYING = runpy.run_path(Path(__file__).parents[2] / "benchmarks" / "applying.py")
APPLICATION = runpy.run_path(Path(__file__).parents[1] / "sample_application.py")["APPLICATION"]
FILES = {
    **APPLYING["PYTHON"],
    **APPLICATION,
    "README.md": "# The Shop\n\nSells things to people who want them.\n",
    "CHANGELOG.md": "# Changes\n\nA new look: ![Logo](logo.png) ![Map](map.svg)\n",
    "logo.png": b"\x89PNG",
    "map.svg": "<svg/>",
    "docs/index.md": "# Hello\n\nSee [the price](code:show_price).\n",
    "issue.txt": "show_price rounds wrongly\n",
    "mkdocs.yml": "site_name: Shop\nplugins: [search, repoplan]\n",
    ".gitignore": "/site/\n",
}
COMMANDS = {
    "build": ["build"],
    "mkdocs": ["build"],
    "export": ["export", "wiki"],
    "plan": ["plan"],
    "write": ["write"],
    "check": ["check", "--accept"],
    "map": ["map", "init"],
    "graph": ["graph", "--json"],
    "impact": ["impact", "show_price", "--json"],
    "system": ["system", "--json"],
    "flow": ["flow", "POST /orders"],
    "diff": ["impact", "--diff", "HEAD~", "--json"],
    "fix-plan": ["fix-plan", "issue.txt"],
    "apply": ["apply", APPLYING["TASK"].format("show_price")],
    "mcp": [],
}
WITH_MODEL = ("write", "map", "apply")
WRITING = os.O_WRONLY | os.O_RDWR


def answer(request):
    if request.name == "plan":
        pages = [
            (slug, ["README.md"]) for slug in ("overview", "architecture", "installation", "development")
        ]
        pages += [("changelog", ["CHANGELOG.md"]), ("orders", ["web"])]
        pages += [(Path(path).stem, [path]) for path in FILES if re.fullmatch(r"shop/[a-z]+\.py", path)]
        return {"pages": [{"slug": s, "title": s.title(), "purpose": "", "files": f} for s, f in pages]}
    if request.name.startswith("map_"):
        return {"purpose": "Sells.", "concepts": ["money"], "role": "Sells.", "architecture": "Flat."}
    if request.name in ("page", "verdicts", "mended"):
        return request.prose("This part hands the order on to the next.")
    return APPLYING["scripted_model"](request.prompt)


def ask_as_an_agent():
    """What the MCP server does for a question. Its SDK alone would take a second to import."""
    from mkdocs_repoplan.cli.project_discovery import untrusted_project
    from mkdocs_repoplan.mcp import answers
    from mkdocs_repoplan.mcp.workspace import Workspace
    from mkdocs_repoplan.plugin.watcher import Watcher

    workspace = Workspace(lambda: untrusted_project(None, None), lambda project: Watcher(project).has_changed)
    with workspace.current() as view:
        print(answers.task_context(view, "show_price", 2000), answers.wiki(view, "overview"))
        print(answers.directory_map(view, "shop"))


@dataclass
class Ended:
    status: int
    out: str
    log: str


class Running:
    """A command in a fork of this process, which spares it the imports. `hinder` runs there first."""

    def __init__(self, root, name, arguments, variables, hinder):
        (self._out, out), (self._log, log) = os.pipe(), os.pipe()
        self._root, self.id = root, os.fork()
        if not self.id:
            try:
                os.setsid()
                signal.signal(signal.SIGINT, signal.default_int_handler)
                signal.alarm(300)
                sys.stdout, sys.stderr = (os.fdopen(end, "w", buffering=1) for end in (out, log))
                sys.unraisablehook = lambda lost: traceback.print_exception(lost.exc_value)
                sys.argv, sys.dont_write_bytecode = [name, *map(str, arguments)], True
                os.environ.update(variables)
                os.chdir(root)
                hinder()
                {"mkdocs": sys.modules["mkdocs.__main__"].cli, "mcp": ask_as_an_agent}.get(name, main)()
                os._exit(0)
            except SystemExit as end:
                os._exit(end.code or 0 if not isinstance(end.code, str) else 1)
            except BaseException:
                traceback.print_exc()
            finally:
                os._exit(70)
        os.close(out)
        os.close(log)

    def wait(self):
        """The pipes close only once every worker has ended too."""
        with os.fdopen(self._out) as out, os.fdopen(self._log) as log:
            texts = [pipe.read().replace(str(self._root), "ROOT") for pipe in (out, log)]
        return Ended(os.waitstatus_to_exitcode(os.waitpid(self.id, 0)[1]), *texts)


class Lab:
    """Copies of one repository, and the commands on them."""

    commands = tuple(COMMANDS)

    def __init__(self, original, folder, server, git, known):
        self._original, self._folder, self._git, self._known = original, folder, git, known
        self._numbers, self.server = itertools.count(), server

    def copy(self, of=None, into=None):
        place = (into or self._folder) / f"copy-{next(self._numbers)}"
        return shutil.copytree(of or self._original, place, symlinks=True)

    def start(self, root, name, *more, hinder=lambda: None):
        model = {"REPOPLAN_LLM_MODEL": "stand-in", "REPOPLAN_LLM_BASE_URL": self.server.url}
        variables = {"SOURCE_DATE_EPOCH": "1"} | (model if name in WITH_MODEL else {})
        return Running(root, name, [*COMMANDS[name], *more], variables, hinder)

    def run(self, root, name, *more, hinder=lambda: None, status=(0,)):
        ended = self.start(root, name, *more, hinder=hinder).wait()
        assert ended.status in status and "Traceback" not in ended.log, f"{name}: {ended}"
        return ended

    @staticmethod
    def files(folder):
        """Return all that a folder holds, but for git's own files and our cache."""
        names = (file.relative_to(folder).as_posix() for file in folder.rglob("*") if file.is_file())
        return {
            n: (folder / n).read_bytes() for n in names if not re.match(r"\.git\b(?!i)|\.repoplan/cache", n)
        }

    def shown(self, root):
        """Return the paths that git shows as new or changed."""
        return set(self._git(root, "ls-files", "--modified", "--others", "--exclude-standard").splitlines())

    def clean(self, name):
        """Return how a command ends on a fresh copy, with `.root`, and the `.calls` that it made."""
        if name not in self._known:
            root, before = self.copy(), len(self.server.requests)
            ended = self._known[name] = self.run(root, name, status=(0, 1) if name == "apply" else (0,))
            ended.root, ended.calls = root, len(self.server.requests) - before
            del self.server.requests[before:]
        return self._known[name]

    def assert_as_clean(self, root, name, ended=None):
        """Hold a run, by default a new one, against a clean one."""
        clean = self.clean(name)
        ended = ended or self.run(root, name, status=(clean.status,))
        assert ended.status == clean.status and "Traceback" not in ended.log, f"{name}: {ended}"
        # These tell what they have paid.
        assert name in WITH_MODEL or ended.out == clean.out, name
        assert self.differences(root, clean.root) == [], name
        if name == "apply":
            branches = "for-each-ref", "--format=%(tree)", "refs/heads/repoplan"
            assert self._git(root, *branches) == self._git(clean.root, *branches) != "", ended

    def differences(self, one, other):
        return sorted({name for name, _ in self.files(one).items() ^ self.files(other).items()})

    @staticmethod
    def at_changes(act):
        """Return a hindrance that calls `act` with 1, 2, 3... before each change that is made to the disk."""

        def hinder():
            numbers, own = itertools.count(1), os.getpid()

            def hook(event, given):
                is_writing = event == "open" and not isinstance(given[0], int) and given[2] & WRITING
                is_change = is_writing or event in ("os.rename", "os.remove", "os.rmdir")
                if is_change and given[0] != os.devnull and os.getpid() == own:
                    act(next(numbers))

            sys.addaudithook(hook)

        return hinder


@pytest.fixture(scope="session")
def known():
    """The clean runs, by command."""
    return {}


@pytest.fixture
def lab(make_repo, git, model_server, known, tmp_path, tmp_path_factory, monkeypatch):
    if not hasattr(os, "fork"):
        pytest.skip("These faults are made with fork and signals.")
    original = tmp_path_factory.getbasetemp() / "faults" / "original"
    if not original.exists():
        warm = make_repo(FILES | {"web/routes.py": FILES["web/routes.py"].replace("app.put", "app.patch")})
        (warm / "web/routes.py").write_text(FILES["web/routes.py"])
        git(warm, "commit", "-qam", "Pay with PUT")
        shutil.copytree(warm, original)
        # Every fork then finds the modules imported and the queries compiled.
        for module in ("mkdocs.__main__", "mkdocs_repoplan.llm.servers", "mkdocs_repoplan.mcp.answers"):
            importlib.import_module(module)
        assert CliRunner().invoke(group, ["build", str(warm)], catch_exceptions=False).exit_code == 0
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    model_server.answer = answer
    return Lab(original, tmp_path, model_server, git, known)


@pytest.fixture
def some(request):
    """Return a seeded sample of cases: `few` of them or, for scripts/try-faults, up to `many`."""

    def sample(cases, few, many=1000):
        cases, size = list(cases), many if os.environ.get("REPOPLAN_ALL_FAULTS") else few
        return random.Random(request.node.name).sample(cases, min(size, len(cases)))

    return sample
