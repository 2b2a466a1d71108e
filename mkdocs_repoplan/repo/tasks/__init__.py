"""Finds the commands that a project's developers run. None is ever run here.

A task has one of three sources: a task runner such as make or npm (`runners`), a CI file (`ci`), or the
standard commands of an ecosystem, such as `cargo test` (`defaults`). The words of its name tell its goal
(`model`), and a command with no known goal is left out.
"""

import logging
import re

import yaml

from mkdocs_repoplan.repo.model import Inventory, Role
from mkdocs_repoplan.repo.tasks.ci import Workflow, read_workflow
from mkdocs_repoplan.repo.tasks.model import Task
from mkdocs_repoplan.repo.tasks.runners import READERS

log = logging.getLogger(__name__)

_UNREADABLE = (yaml.YAMLError, ValueError, RecursionError)


def read_tasks(inventory: Inventory) -> list[Task]:
    """Return the tasks of the task runners in the repository's root."""
    tasks: list[Task] = []
    for pattern, read in READERS.items():
        for path in filter(re.compile(pattern, re.I).fullmatch, inventory.files):
            try:
                tasks += read(inventory, path)
            except _UNREADABLE as error:
                log.info("%s cannot be read, so its tasks are left out: %s", path, error)
    return tasks


def read_workflows(inventory: Inventory) -> list[Workflow]:
    """Return the CI files that are written in YAML."""
    workflows = []
    for file in inventory.with_role(Role.CI):
        if file.lines and file.path.lower().endswith((".yml", ".yaml")):
            try:
                workflows.append(read_workflow(file.path, inventory.text(file.path)))
            except _UNREADABLE as error:
                log.info("%s cannot be read, so its commands are left out: %s", file.path, error)
    return workflows
