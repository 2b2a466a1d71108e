"""Reads the tasks of make, just, Task, Rake, tox, nox, pre-commit, package managers and script folders."""

import re
import shlex
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import takewhile

from mkdocs_repoplan.repo.manifests.data_nodes import line_at, parse_json, parse_toml
from mkdocs_repoplan.repo.model import Inventory
from mkdocs_repoplan.repo.tasks.model import Goal, Task, goal_of
from mkdocs_repoplan.repo.tasks.yaml_nodes import fields, items, parse_yaml, scalar

Reader = Callable[[Inventory, str], Iterator[Task]]

_INDENTED = r"(?P<body>(?:\n+[ \t]+\S.*)*)"
_MAKE = rf"^(?P<name>[A-Za-z][\w-]*)[ \t]*:(?![:=]|.*=).*{_INDENTED}"
_JUST = rf"^@?(?P<name>[A-Za-z][\w-]*)(?: +(?:\*\w+|\w+=\S+))* *:(?!=).*{_INDENTED}"
_RAKE = r"^(?:task|\w+(?:::\w+)*Task\.(?:new|create))[ (]+[:'\"]?(?P<name>\w+)(?P<body>)"
_NOX = r"^@(?:nox\.)?session\b(?![^@]*?\bname=)[^@]*?^def (?P<name>\w+)(?P<body>)"
_TOX = r"^\[testenv(?::(?P<name>[\w-]+))?\](?:(?:\n(?!\[).*)*?\ncommands *=(?P<body>.*(?:\n[ \t]+\S.*)*))?"
_PYTHON_RUNNERS = {
    "poe tasks": "poe",
    "pdm scripts": "pdm run",
    "taskipy tasks": "task",
    "hatch envs default scripts": "hatch run",
    "tox env": "tox -e",
}
_STARTS_SERVER = re.compile(r"(run|start)s? (the )?([\w-]+ )?(server|app|application)\b(?! tests?)", re.I)
_NODE_LOCKS = {"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun"}


def has_file(inventory: Inventory, path: str) -> bool:
    """True if the repository has a file, even one that the inventory skips, such as a large lock file."""
    if path in inventory.files:
        return True
    return any(skipped.path == path and not skipped.untracked for skipped in inventory.skipped)


def node_manager(inventory: Inventory, manifest: str = "package.json") -> str:
    """Return the package manager that a package.json names, or whose lock file is beside it."""
    text = inventory.text(manifest) if manifest in inventory.files else ""
    folder = manifest.removesuffix("package.json")
    named = re.search(r'"packageManager"\s*:\s*"(npm|pnpm|yarn|bun)@', text)
    locked = (manager for lock, manager in _NODE_LOCKS.items() if has_file(inventory, folder + lock))
    return named[1] if named else next(locked, "npm")


def _task_if_known(
    runner: str, name: str, path: str, start: int, end: int, runs: str = "", description: str = ""
) -> Iterator[Task]:
    """Yield the task `runner name` if its name or its description tells a goal, and otherwise nothing."""
    if goal := goal_of(name, runs) or (Goal.RUN if _STARTS_SERVER.match(description) else None):
        yield Task(goal, f"{runner} {shlex.quote(name)}", path, start, end, runs, description)


def _tasks_by_pattern(runner: str, pattern: str, inventory: Inventory, path: str) -> Iterator[Task]:
    """Yield the tasks that a pattern with the groups `name` and `body` finds in a file.

    A match with no name is tox's `[testenv]`, which the bare command runs.
    """
    text = inventory.text(path)
    for found in re.finditer(pattern, text, re.M):
        lines = line_at(text, found.start()), line_at(text, found.end())
        runs = (found["body"] or "").strip().lstrip("@")
        if found["name"]:
            for task in _task_if_known(runner, found["name"], path, *lines, runs, _comment(found)):
                yield replace(task, runs=runs or _prerequisites(runner, found[0]))
        else:
            yield Task(Goal.TEST, runner.split()[0], path, *lines, runs)


def _prerequisites(runner: str, rule: str) -> str:
    """Return `make a b` for the rule `all: a b`, which has no commands of its own."""
    names = re.fullmatch(r"[\w-]+ *:((?: +[\w-]+)+) *", rule)
    return runner + names[1] if names and runner == "make" else ""


def _comment(task: re.Match[str]) -> str:
    """Return the `## comment` on a task's first line, or else the comment directly above it."""
    if beside := re.search(r"##+ *(.*)", task[0].partition("\n")[0]):
        return beside[1].strip()
    above = (line for line in reversed(task.string[: task.start()].splitlines()) if ".PHONY" not in line)
    comments = [line.strip("#@=- ") for line in takewhile(lambda line: line.startswith("#"), above)]
    return " ".join(filter(None, reversed(comments)))


def _taskfile(inventory: Inventory, path: str) -> Iterator[Task]:
    """Yield the public tasks of a Taskfile.yml."""
    for name, task in fields(fields(parse_yaml(inventory.text(path))).get("tasks")).items():
        if scalar(fields(task).get("internal")) != "true":
            commands = [scalar(command) for command in items(fields(task).get("cmds", task))]
            line = task.start_mark.line + 1
            runs = " && ".join(commands) if all(commands) else ""
            yield from _task_if_known("task", name, path, line, line, runs, scalar(fields(task).get("desc")))


def _pre_commit(inventory: Inventory, path: str) -> Iterator[Task]:
    """Yield one task that runs all of pre-commit's hooks, and names them."""
    hooks: list[str] = []
    for repo in items(fields(parse_yaml(inventory.text(path))).get("repos")):
        hooks += (scalar(fields(hook).get("id")) for hook in items(fields(repo).get("hooks")))
    if names := ", ".join(dict.fromkeys(hooks)):
        yield Task(Goal.LINT, "pre-commit run --all-files", path, 1, inventory.files[path].lines, names)


def _json_scripts(inventory: Inventory, path: str) -> Iterator[Task]:
    """Yield the `scripts` of package.json or composer.json."""
    runner = node_manager(inventory, path) if path.endswith("package.json") else "composer"
    for script in parse_json(inventory.text(path))["scripts"].entries():
        # Hooks such as `pretest` run by themselves, but `prettier` is no hook.
        if not re.match("pre(?!tt)|post", script.name):
            yield from _task_if_known(
                f"{runner} run", script.name, path, script.line, script.line, script.value
            )


def _front_end_scripts(inventory: Inventory, path: str) -> Iterator[Task]:
    """Yield the scripts of a package.json in a folder, where the root has none to run them from."""
    if "package.json" in inventory.files or all(each.path != path for each in inventory.manifests):
        return
    enter = shlex.join(["cd", path.partition("/")[0]])
    yield Task(Goal.SETUP, f"{enter} && {node_manager(inventory, path)} install", path, 1, 1)
    for task in _json_scripts(inventory, path):
        yield replace(task, command=f"{enter} && {task.command}")


def _pyproject(inventory: Inventory, path: str) -> Iterator[Task]:
    """Yield the tasks of the runners that are configured below `[tool]`."""
    tool = parse_toml(inventory.text(path))["tool"]
    if base := tool["tox"]["env_run_base"]:
        yield Task(Goal.TEST, "tox", path, base.line, base.line)
    for keys, runner in _PYTHON_RUNNERS.items():
        table = tool
        for key in keys.split():
            table = table[key]
        for name, task in table.items():
            runs, description = task.text or task["cmd"].text, task["description"].text or task["help"].text
            yield from _task_if_known(runner, name, path, task.line, task.line, runs, description)


def _script(inventory: Inventory, path: str) -> Iterator[Task]:
    """Yield a script such as `scripts/test.sh`, if it has a `#!` line and its name tells a goal."""
    stem = path.rpartition("/")[2].partition(".")[0]
    text = inventory.text(path)
    goal = Goal.SETUP if stem == "install" and "." not in path else goal_of(stem, text)
    if goal and text.startswith("#!"):
        yield Task(goal, path, path, 1, inventory.files[path].lines)


READERS: dict[str, Reader] = {
    r"(gnu)?makefile": partial(_tasks_by_pattern, "make", _MAKE),
    r"\.?justfile": partial(_tasks_by_pattern, "just", _JUST),
    r"taskfile(\.dist)?\.ya?ml": _taskfile,
    r"(package|composer)\.json": _json_scripts,
    r"(ui|web|webapp|front-?end|client|app)/package\.json": _front_end_scripts,
    r"rakefile": partial(_tasks_by_pattern, "rake", _RAKE),
    r"(scripts?|bin|hack)/[a-z]+(\.\w+)?": _script,
    r"noxfile\.py": partial(_tasks_by_pattern, "nox -s", _NOX),
    r"tox\.ini": partial(_tasks_by_pattern, "tox -e", _TOX),
    r"pyproject\.toml": _pyproject,
    r"\.pre-commit-config\.ya?ml": _pre_commit,
}
"""The reader for each path, in any letter case."""
