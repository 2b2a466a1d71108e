"""The page on how to work on the project: its commands for each goal, its tests and its CI.

A command comes from one of three places: a task that the project defines, such as a Makefile's target; a
step of its CI; or the default of a tool that it uses, such as `cargo test`.
"""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from mkdocs_repoplan.pages.citations import cite_file
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.model import Citation, Code, Line, PageLink, Paragraph, Section
from mkdocs_repoplan.pages.sections import MAX_SOURCES, make_table, quote_readme
from mkdocs_repoplan.pages.wording import Wording
from mkdocs_repoplan.planning.model import PageKind, PlannedPage
from mkdocs_repoplan.repo.filetypes import PROGRAM_LANGUAGES
from mkdocs_repoplan.repo.model import File, Role
from mkdocs_repoplan.repo.tasks import read_tasks, read_workflows
from mkdocs_repoplan.repo.tasks.ci import Workflow
from mkdocs_repoplan.repo.tasks.defaults import default_tasks
from mkdocs_repoplan.repo.tasks.model import Goal, Task, goal_of

_README_TITLE = r"^\W*(develop(ment|ing)?\W*$|hacking|building\W*$|running (the )?tests)"
_MAX_TASKS = 4
_MAX_FROM_CI = 2
_MAX_ROWS = 6
_MAX_COMMAND_LENGTH = 100
_TEST_FOLDER = re.compile(r"(.*?(?:^|/)[\w.-]*?(?:[tT]ests?|specs?|testing)_*)/")


def write(page: PlannedPage, context: PageContext) -> list[Section]:
    """Return the README's advice, the commands for each goal, the tests' places and what CI checks."""
    inventory = context.inventory
    workflows = read_workflows(inventory)
    tasks, defaults = read_tasks(inventory), list(default_tasks(inventory))
    steps = [task for workflow in workflows for task in workflow.tasks]
    in_ci = Counter(step.command for step in steps)
    # A step that only starts one of the tasks adds nothing.
    named = {_task_name(task.command) for task in tasks}
    steps = [s for s in steps if _task_name(s.command) not in named and len(s.command) <= _MAX_COMMAND_LENGTH]
    sections = _contributing(context) + quote_readme(_README_TITLE, context)
    for goal in Goal:
        usual = _with_goal(defaults, goal)
        chosen = _choose_commands(goal, _with_goal(tasks, goal), _with_goal(steps, goal), usual, in_ci)
        if chosen:
            sections.append(_commands_section(goal, chosen, usual, in_ci, context.wording))
        if goal is Goal.TEST:
            sections += _test_places(context)
    return sections + _workflows(workflows, context)


def _task_name(command: str) -> str:
    """Return a command without its runner, so that `npm run test` and `yarn test` compare equal."""
    return re.sub(r"^(?:(?:npm|pnpm|yarn|bun|composer)(?: run)? |(?:ba)?sh |bundle exec |\./)+", "", command)


def _contributing(context: PageContext) -> list[Section]:
    """Link to the page of the contributing guide, if the plan has one."""
    for page in context.plan.pages:
        if page.kind is PageKind.CONTRIBUTING and (files := context.citable(page.files)):
            line = context.wording.line("development.contributing", page=PageLink(page.slug, page.title))
            return [Section("contributing", None, (Paragraph(line),), (cite_file(files[0]),))]
    return []


def _with_goal(tasks: Sequence[Task], goal: Goal) -> list[Task]:
    return [task for task in tasks if task.goal is goal]


def _choose_commands(
    goal: Goal, tasks: list[Task], steps: list[Task], defaults: list[Task], in_ci: Counter[str]
) -> list[Task]:
    """Return a goal's simplest tasks or else its defaults, and then the simplest of its CI steps.

    `in_ci` counts how often CI runs each command.
    """

    def simplicity(task: Task) -> tuple[int, int]:
        # `test` comes before `test:unit` and `coverage`.
        qualifiers = re.findall(r"[:_-]\w|\bcov", task.command.split()[-1])
        return len(qualifiers), -in_ci[task.command]

    chosen = {task.command: task for task in sorted(tasks, key=simplicity)[:_MAX_TASKS]}
    from_ci = _simplest_steps(steps, in_ci)
    # How CI sets the project up is known to work, so no default is offered beside it.
    if not chosen and not (from_ci and goal is Goal.SETUP):
        chosen = {default.command: default for default in defaults}
    chosen |= {step.command: step for step in from_ci[:_MAX_FROM_CI]}
    return list(chosen.values())


def _simplest_steps(steps: list[Task], in_ci: Counter[str]) -> list[Task]:
    """Return CI's steps, shortest first. Of those that differ only in their options, one is kept."""
    kept: dict[str, Task] = {}
    for step in sorted(steps, key=lambda s: (len(s.command.split()), -in_ci[s.command], s.command)):
        without_options = re.sub(r" --?\w\S*", "", step.command)
        kept.setdefault(without_options, step)
    return list(kept.values())


def _commands_section(
    goal: Goal, chosen: list[Task], defaults: list[Task], in_ci: Counter[str], wording: Wording
) -> Section:
    """Return a goal's table of commands, each with a note and the lines that it comes from."""

    def note(task: Task) -> Line:
        runs: Line = ()
        has_variables_or_lines = re.search(r"\$[({]|\n", task.runs)
        if task.runs and len(task.runs) <= _MAX_COMMAND_LENGTH and not has_variables_or_lines:
            runs = wording.line("development.commands.runs", command=Code(task.runs))
        if task.command in in_ci:
            return wording.line("development.commands.used_by_ci", note=runs)
        return wording.line("development.commands.standard") if task in defaults else runs

    rows, sources = [], []
    for task in chosen:
        source = Citation(task.path, task.start, task.end)
        link = replace(source, label=posixpath.basename(task.path))
        rows.append(((Code(task.command),), note(task), (link,)))
        sources.append(source)
    key = goal.name.lower()
    table = make_table(wording.columns("development.commands"), rows)
    heading = wording.heading(f"development.goals.{key}")
    return Section(key, heading, (table,), tuple(dict.fromkeys(sources))[:MAX_SOURCES])


def _test_places(context: PageContext) -> list[Section]:
    """Name the places that hold most tests, each with a typical file to copy from."""
    places: dict[str, list[File]] = defaultdict(list)
    for file in context.inventory.with_role(Role.TEST):
        if file.lines and file.language in PROGRAM_LANGUAGES and (place := _test_place(file.path)):
            places[place].append(file)
    if not places:
        return []
    wording = context.wording
    rows, sources = [], []
    for place in sorted(places, key=lambda place: -len(places[place]))[:_MAX_ROWS]:
        where: Line = (Code(place),)
        if not place.endswith("/"):
            where = wording.line("development.tests.beside_code", pattern=where)
        typical = _typical_test(places[place])
        link = cite_file(typical, posixpath.basename(typical.path))
        rows.append((where, (str(len(places[place])),), (link,)))
        sources.append(cite_file(typical))
    table = make_table(wording.columns("development.tests"), rows)
    return [
        Section("tests", wording.heading("development.tests.heading"), (table,), tuple(sources[:MAX_SOURCES]))
    ]


def _typical_test(files: list[File]) -> File:
    """Return the file of median length, among those that are named like tests if there are any."""
    named = [file for file in files if re.search("(?i)(?<!conf)test|spec", posixpath.basename(file.path))]
    by_length = sorted(named or files, key=lambda file: file.lines)
    return by_length[len(by_length) // 2]


def _test_place(path: str) -> str:
    """Return the test folder that holds a file, else its pattern, such as `*_test.go`, else nothing."""
    if folder := _TEST_FOLDER.match(path):
        return f"{folder[1]}/"
    name = posixpath.basename(path)
    if suffix := re.search(r"(?:[._](?:test|spec)|Tests?)\.\w+$", name):
        return f"*{suffix[0]}"
    return f"test_*{posixpath.splitext(name)[1]}" if name.startswith("test_") else ""


def _workflows(workflows: Sequence[Workflow], context: PageContext) -> list[Section]:
    """List the workflows that check or release the code, and not those that tend the issue tracker."""
    telling = [w for w in workflows if "/actions/" not in w.path and _checks_code(w)]
    shown = sorted(telling, key=lambda workflow: -len(workflow.tasks))[:_MAX_ROWS]
    files = context.citable(workflow.path for workflow in shown)
    if not shown:
        return []
    wording = context.wording
    rows = []
    for workflow, file in zip(shown, files, strict=True):
        goals = [goal for goal in Goal if _with_goal(workflow.tasks, goal)]
        names = [wording.text(f"development.ci.goals.{goal.name.lower()}") for goal in goals]
        link = cite_file(file, posixpath.basename(file.path))
        triggers = [
            wording.text(f"development.ci.triggers.{each.name.lower()}") for each in workflow.triggers
        ]
        rows.append(((link,), _comma_list(triggers), _comma_list(names)))
    table = make_table(wording.columns("development.ci"), rows)
    sources = tuple(map(cite_file, files[:MAX_SOURCES]))
    return [Section("ci", wording.heading("development.ci.heading"), (table,), sources)]


def _checks_code(workflow: Workflow) -> bool:
    """Say whether a workflow does more than set up, or has a name such as `ci` or `test`."""
    stem = posixpath.basename(workflow.path).partition(".")[0]
    does_more = any(task.goal is not Goal.SETUP for task in workflow.tasks)
    return does_more or (stem.isalpha() and (stem.lower() == "ci" or goal_of(stem) is not None))


def _comma_list(items: Sequence[str]) -> Line:
    return (", ".join(items).capitalize(),) if items else ()
