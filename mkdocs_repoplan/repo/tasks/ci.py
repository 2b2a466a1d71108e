"""Reads the commands that GitHub Actions, GitLab CI and their like run, and what starts them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

import yaml

from mkdocs_repoplan.repo.tasks.model import Goal, Task, goal_of
from mkdocs_repoplan.repo.tasks.yaml_nodes import fields, items, parse_yaml, scalar

_SCRIPT_KEYS = ("install", "before_script", "script", "run")
# A line, with those that a backslash joins to it.
_LINE = re.compile(r"^(?:.*\\\n)*.*", re.M)
_COMPOUND = re.compile(r"^[ \t]*(?:if|for|while|case|cd|pushd)\s|<<", re.M)
"""In such a script, a line does not work by itself."""
# Lines that need CI's variables or another system, and those that only prepare the machine or print.
_NOT_A_TASK = re.compile(
    r"[$`|<>%]|\s\.\./|\bstart\b|\.(?:bat|cmd)\b|\s-fuzz=|"
    r"^(?:\W\s|#|(?:echo|printf|export|set|sudo|apt|apt-get|apk|brew|choco|curl|wget|git|gh|"
    r"cat|ls|cp|mv|rm|mkdir|chmod|tar|zip|unzip|sed|grep|find|test|rustup|source|touch)\s)|\s--(?:version|help|dry-run)\b"
)
_INSTALLS = re.compile(
    r"\b(?:pip3?|pipx|npm|pnpm|yarn|bun|poetry|pdm|bundle|composer|gem|go|cargo|tool) "
    r"(?:install|ci|i|add|get)\b"
)
_INSTALLS_PROJECT = re.compile(r" (?:-[re] |\.(?:$|[\[ ]))|^(?!pip|cargo)\w+ (?:install|ci)(?: --\S+)*$")


class Trigger(Enum):
    """What starts a workflow."""

    PUSH = auto()
    TAG = auto()
    PULL_REQUEST = auto()
    RELEASE = auto()
    SCHEDULE = auto()
    MANUAL = auto()
    WORKFLOW = auto()


_EVENTS = {
    "push": Trigger.PUSH,
    "pull_request": Trigger.PULL_REQUEST,
    "pull_request_target": Trigger.PULL_REQUEST,
    "release": Trigger.RELEASE,
    "schedule": Trigger.SCHEDULE,
    "workflow_dispatch": Trigger.MANUAL,
    "workflow_call": Trigger.WORKFLOW,
}


@dataclass(frozen=True, slots=True)
class Workflow:
    """A CI file."""

    path: str
    triggers: tuple[Trigger, ...]
    jobs: tuple[tuple[Task, ...], ...]
    """The commands of each job, in the order in which they run."""

    @property
    def tasks(self) -> tuple[Task, ...]:
        """The commands of all jobs."""
        return tuple(task for job in self.jobs for task in job)


def read_workflow(path: str, text: str) -> Workflow:
    """Read the commands that a developer could type as they stand."""
    root = parse_yaml(text)
    top = fields(root)
    jobs = []
    seen: set[int] = set()
    # Only GitHub's files are divided, as other services share steps among their jobs in many ways.
    is_divided = "on" in top and "jobs" in top and not _is_elsewhere(top)
    for job in fields(top["jobs"]).values() if is_divided else [root]:
        jobs.append(tuple(task for script in _scripts(job, seen) for task in _script_tasks(script, path)))
    return Workflow(path, tuple(dict.fromkeys(_triggers(top.get("on")))), tuple(jobs))


def _triggers(events: yaml.Node | None) -> Iterator[Trigger]:
    """Yield what starts a GitHub workflow, given its `on`, which is a mapping, a list or one event."""
    for event in fields(events) or map(scalar, items(events)):
        filters = fields(fields(events).get(event))
        if event == "push" and "tags" in filters:
            yield Trigger.TAG
        if event in _EVENTS and ("tags" not in filters or "branches" in filters):
            yield _EVENTS[event]


def _scripts(node: yaml.Node | None, seen: set[int]) -> Iterator[yaml.ScalarNode]:
    """Yield the scripts that run in the repository's root. An alias is followed only once."""
    if id(node) in seen or not isinstance(node, yaml.CollectionNode):
        return
    seen.add(id(node))
    found = fields(node)
    if _is_elsewhere(found) or "sh" not in (scalar(found.get("shell")) or "sh"):
        return
    yield from _own_scripts(found)
    if isinstance(node, yaml.MappingNode):
        children = [child for key, child in found.items() if key not in ("with", "env", "matrix")]
    else:
        children = items(node)
    for child in children:
        yield from _scripts(child, seen)


def _is_elsewhere(job: dict[str, yaml.Node]) -> bool:
    """True for a workflow, job or step that runs in a subfolder, or whose root is not this repository's."""
    defaults = fields(fields(job.get("defaults")).get("run"))
    if scalar((defaults | job).get("working-directory")).strip("./"):
        return True
    steps = map(fields, items(job.get("steps")))
    checkouts = [fields(step.get("with")) for step in steps if "/checkout@" in scalar(step.get("uses"))]
    in_root = [each for each in checkouts if not scalar(each.get("path")).strip("./")]
    # A variable there mostly stands for the fork that a pull request comes from.
    is_foreign = any(scalar(each.get("repository"))[:1] not in ("", "$") for each in in_root)
    return is_foreign or bool(checkouts and not in_root)


def _own_scripts(job: dict[str, yaml.Node]) -> Iterator[yaml.ScalarNode]:
    """Yield the scripts directly under one job or step, until one of them leaves the root."""
    for key in _SCRIPT_KEYS:
        for script in items(job.get(key)):
            if not isinstance(script, yaml.ScalarNode):
                continue
            yield script
            # The items of GitLab's `script` share one shell, while each `run` gets its own.
            if "run" not in job and script.value.startswith("cd "):
                return


def _script_tasks(script: yaml.ScalarNode, path: str) -> Iterator[Task]:
    """Yield a task for each line of a script that works by itself and has a known goal."""
    if _COMPOUND.search(script.value):
        return
    for line in _LINE.finditer(script.value):
        command = " ".join(line[0].replace("\\\n", " ").partition(" #")[0].split())
        if not _NOT_A_TASK.search(command) and (goal := _goal(command)):
            yield Task(goal, command, path, *_lines_in_file(script, line))


def _lines_in_file(script: yaml.ScalarNode, line: re.Match[str]) -> tuple[int, int]:
    """Return the first and last line of the file that hold one line of a script.

    Only a literal block (`|`) keeps the file's line breaks. For any other style, these span the whole script.
    """
    first = script.start_mark.line + 1
    if script.style in ("|", ">"):
        first += 1  # A block starts below its sign.
    if script.style == "|":
        start = first + script.value.count("\n", 0, line.start())
        return start, start + line[0].count("\n")
    end = script.end_mark
    last = end.line + 1 if end.column > 0 else end.line
    return first, max(first, last)


def _goal(command: str) -> Goal | None:
    """Return what a command line is for. Installing the project is setup; installing a tool is no task."""
    if _INSTALLS.search(command):
        return Goal.SETUP if _INSTALLS_PROJECT.search(command) else None
    if re.search(r"\binstall\b", command):
        return Goal.SETUP if re.fullmatch(r"\S+/install(\.sh)?", command) else None
    # Options mislead: `cargo build --release` releases nothing.
    words = re.sub(r"\s--?(?:group|extra|config\w*|c)\s\S+|\s-\S+|\b\w+=\S*", "", command).split()
    if re.search(r"\b(?:mvnw?|gradlew?|make) (?:\S+ )*(?:check|verify|ci)$|/check$|\brake$", " ".join(words)):
        return Goal.TEST
    return goal_of(" ".join(words))
