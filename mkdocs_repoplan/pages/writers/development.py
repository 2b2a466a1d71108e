"""The page on how to work on the project: the authors' instructions, its commands, its tests and its CI.

A command that the instructions lack comes from one of three places, the first that has any for its goal: a
task that the project defines, such as a Makefile's target; a step of its CI; or the default of a tool that
it uses, such as `cargo test`. Those that start the project may also stand in the notes for coding agents.
"""

import posixpath
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from mkdocs_repoplan.analysis.instructions import has_command, run_commands_for_agents
from mkdocs_repoplan.pages.citations import cite_file
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.instructions import LINKS, instruction_sections, instructions_for, source_text
from mkdocs_repoplan.pages.model import Citation, Code, Line, Section
from mkdocs_repoplan.pages.sections import MAX_SOURCES, make_table
from mkdocs_repoplan.pages.system.cells import joined
from mkdocs_repoplan.pages.usual_additions import usual_additions
from mkdocs_repoplan.pages.wording import Wording
from mkdocs_repoplan.planning.model import PlannedPage
from mkdocs_repoplan.repo.filetypes import PROGRAM_LANGUAGES
from mkdocs_repoplan.repo.model import File, Role
from mkdocs_repoplan.repo.tasks import read_tasks, read_workflows
from mkdocs_repoplan.repo.tasks.ci import Trigger, Workflow
from mkdocs_repoplan.repo.tasks.defaults import default_tasks
from mkdocs_repoplan.repo.tasks.model import Goal, Task, goal_of

_MAX_TASKS = 4
_MAX_FROM_CI = 2
_MAX_ROWS = 6
_MAX_COMMAND_LENGTH = 100
_CHECKED_IN_CI = (Goal.TEST, Goal.LINT, Goal.DOCS, Goal.RELEASE)
_NODE_COMMAND = re.compile(r"(npm|pnpm|yarn|bun|npx)\b")
_COMPOSE_FILE = re.compile(r"(docker-)?compose\.ya?ml")
_COMPOSE_UP = re.compile(r"docker[ -]compose\b.* up\b")
_RUNS_SEVERAL = re.compile(r"\b(concurrently|run-p|npm-run-all)\b")
_OWN_TASK = re.compile(r"(make|just|task|rake|npm|pnpm|yarn|bun) ")
_TEST_SUPPORT = re.compile(r"(^|/)_*(helpers?|support|fixtures?|mocks?|testdata)_*/", re.I)
_TEST_SETUP = re.compile(r"setup|config|conftest|utils?\b|helpers?\b|render\b", re.I)
_TEST_CODE = re.compile(
    r"assert|expect|should|\b(def|func|fn|function|void) test|[@\[](test|fact|theory)"
    r"|\b(it|test|describe|scenario)(\.\w+)?[( ] ?[\"'`]|\bTEST\w*\(",
    re.I,
)
_TEST_FOLDER = re.compile(r"(.*?(?:^|/)[\w.-]*?(?:[tT]ests?|specs?|testing)_*)/")


def write(page: PlannedPage, context: PageContext) -> list[Section]:
    """Return the authors' instructions, the further commands, the tests' places and what CI checks."""
    instructions = instructions_for(page, context)
    sections = instruction_sections(page, instructions, context)
    quoted = {source.path for section in sections if section.key != LINKS for source in section.sources}
    told = source_text((each for each in instructions if each.path in quoted), context)
    workflows = read_workflows(context.inventory)
    tasks, defaults = read_tasks(context.inventory), list(default_tasks(context.inventory))
    steps = [task for workflow in workflows for task in workflow.tasks]
    for goal in Goal:
        own, from_ci, usual = (_with_goal(each, goal) for each in (tasks, steps, defaults))
        chosen = _choose_commands(own, from_ci, usual, told)
        if goal is Goal.RUN:
            chosen = [*chosen, *_known_to_agents(chosen, told, context)]
        if goal is Goal.RUN and not _COMPOSE_UP.search(told):
            chosen = [*chosen, *_compose_up(context)]
        if chosen:
            sections.append(_commands_section(goal, chosen, steps, defaults, context.wording))
        if goal is Goal.SETUP:
            sections += _built_first(workflows, context.wording)
    return [*sections, *_test_places(context), *usual_additions(context), *_workflows(workflows, context)]


def _known_to_agents(chosen: Sequence[Task], told: str, context: PageContext) -> list[Task]:
    """Return the commands that start the project, and that only the notes for coding agents have."""
    known = {_task_name(task.command) for task in chosen}
    found = []
    for task in run_commands_for_agents(context.analysis.passages, context.inventory):
        if _task_name(task.command) not in known and task.command not in told:
            known.add(_task_name(task.command))
            found.append(task)
    return found[:_MAX_TASKS]


def _compose_up(context: PageContext) -> list[Task]:
    """Return the command that starts the services of the Compose file in the root, if there is one."""
    services = [
        each for each in context.analysis.system.processes if _COMPOSE_FILE.fullmatch(each.place.path)
    ]
    if not services:
        return []
    place = services[0].place
    names = ", ".join(each.name for each in services[:_MAX_TASKS] if each.place.path == place.path)
    note = context.wording.text("development.commands.compose", names=names)
    return [Task(Goal.RUN, "docker compose up", place.path, place.start, place.end, description=note)]


def _task_name(command: str) -> str:
    """Return a command without its runner, so that `npm run test` and `yarn test` compare equal."""
    return re.sub(r"^(?:(?:npm|pnpm|yarn|bun|composer)(?: run)? |(?:ba)?sh |bundle exec |\./)+", "", command)


def _with_goal(tasks: Sequence[Task], goal: Goal) -> list[Task]:
    return [task for task in tasks if task.goal is goal]


def _choose_commands(tasks: list[Task], steps: list[Task], defaults: list[Task], told: str) -> list[Task]:
    """Return the commands for one goal, without those in the text that the page has `told`."""

    def simplicity(task: Task) -> int:
        # `test` comes before `test:unit` and `coverage`.
        return len(re.findall(r"[:_-]\w|\bcov", task.command.split()[-1]))

    def is_told(task: Task) -> bool:
        return bool(re.search(rf"(?<![\w-]){re.escape(_task_name(task.command))}(?![\w:-])", commands))

    commands = "\n".join(line for line in told.split("\n") if has_command(line))
    # A script that runs all parts together comes before those for one part.
    own = sorted(tasks, key=lambda task: (simplicity(task), not _RUNS_SEVERAL.search(task.runs)))[:_MAX_TASKS]
    if any(map(is_told, (*tasks, *steps, *defaults))):
        return [task for task in own if not is_told(task) and task.description]
    # A front end's scripts say nothing of the code beside it, which is in another language.
    if any(not task.path.endswith("package.json") for task in tasks):
        return own
    others = [each for each in steps if not _NODE_COMMAND.match(each.command)] if own else steps
    usual = [each for each in defaults if not (own and each.path == "package.json")]
    from_ci = _simplest_steps(others)[:_MAX_FROM_CI]
    is_setup = any(step.goal is Goal.SETUP for step in from_ci)
    # How CI sets the project up is known to work. Its other steps have options that only it needs.
    return [*(from_ci if is_setup else usual or from_ci), *own]


def _simplest_steps(steps: list[Task]) -> list[Task]:
    """Return CI's steps, shortest first. Of those that differ only in their options, one is kept."""
    kept: dict[str, Task] = {}
    short = (step for step in steps if len(step.command) <= _MAX_COMMAND_LENGTH)
    for step in sorted(short, key=lambda step: (len(step.command.split()), step.command)):
        without_options = re.sub(r" --?\w\S*", "", step.command)
        kept.setdefault(without_options, step)
    return list(kept.values())


def _commands_section(
    goal: Goal, chosen: list[Task], steps: list[Task], defaults: list[Task], wording: Wording
) -> Section:
    """Return a goal's table of commands, each with a note and the lines that it comes from."""

    def note(task: Task) -> Line:
        if task in steps:
            return wording.line("development.commands.used_by_ci")
        if task in defaults:
            return wording.line("development.commands.standard")
        if task.description:
            return (task.description,)
        lines = [line.strip().lstrip("@") for line in task.runs.split("\n") if line.strip()]
        lines = [line for line in lines if not line.startswith(("#", "echo "))]
        is_plain = not re.search(r"\$[({$]|\\$", task.runs, re.M)
        if not (lines and is_plain and sum(map(len, lines)) <= 2 * _MAX_COMMAND_LENGTH):
            return ()
        return wording.line("development.commands.runs", command=wording.listed(map(Code, lines)))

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


def _built_first(workflows: Sequence[Workflow], wording: Wording) -> list[Section]:
    """Name the project's own tasks that CI builds before it tests, such as a front end that is embedded."""
    for job in (job for workflow in workflows for job in workflow.jobs):
        test = next((step for step in job if step.goal is Goal.TEST), None)
        before = job[: job.index(test)] if test else ()
        builds = [step for step in before if step.goal is Goal.BUILD and _OWN_TASK.match(step.command)]
        if test and builds:
            commands = wording.listed(Code(step.command) for step in builds)
            said = wording.paragraph("development.built_first.text", builds=commands, test=Code(test.command))
            source = Citation(test.path, builds[0].start, test.end)
            return [Section("first", wording.heading("development.built_first.heading"), (said,), (source,))]
    return []


def _test_places(context: PageContext) -> list[Section]:
    """Name the places that hold most tests, each with a typical file to copy from."""
    places: dict[str, list[File]] = defaultdict(list)
    for file in context.inventory.with_role(Role.TEST):
        is_test = file.language in PROGRAM_LANGUAGES - {"shell"} and not _TEST_SUPPORT.search(file.path)
        if file.lines and is_test and (place := _test_place(file.path)):
            places[place].append(file)
    if not places:
        return []
    wording = context.wording
    rows, sources = [], []
    for place in sorted(places, key=lambda place: -len(places[place]))[:_MAX_ROWS]:
        where: Line = (Code(place),)
        if not place.endswith("/"):
            where = wording.line("development.tests.beside_code", pattern=where)
        typical = _typical_test(places[place], context)
        if typical is None:
            continue
        link = cite_file(typical, typical.path.removeprefix(place))
        rows.append((where, (link,)))
        sources.append(cite_file(typical))
    if not rows:
        return []
    table = make_table(wording.columns("development.tests"), rows)
    return [
        Section("tests", wording.heading("development.tests.heading"), (table,), tuple(sources[:MAX_SOURCES]))
    ]


def _typical_test(files: list[File], context: PageContext) -> File | None:
    """Return a file of about median length that holds a test. Those that are named like tests go first."""
    named = [file for file in files if re.search("(?i)(?<!conf)test|spec", posixpath.basename(file.path))]
    others = [file for file in files if not _TEST_SETUP.match(posixpath.basename(file.path))]
    by_length = sorted(named or others, key=lambda file: file.lines)
    middle = len(by_length) // 2
    candidates = (*by_length[middle:], *reversed(by_length[:middle]))
    return next((file for file in candidates if _TEST_CODE.search(context.inventory.text(file.path))), None)


def _test_place(path: str) -> str:
    """Return the test folder that holds a file, else its pattern, such as `*_test.go`, else nothing."""
    if folder := _TEST_FOLDER.match(path):
        return f"{folder[1]}/"
    name = posixpath.basename(path)
    if suffix := re.search(r"(?:[._](?:test|spec)|Tests?)\.\w+$", name):
        return f"*{suffix[0]}"
    return f"test_*{posixpath.splitext(name)[1]}" if name.startswith("test_") else ""


def _workflows(workflows: Sequence[Workflow], context: PageContext) -> list[Section]:
    """List what CI runs to check or release the code, and when."""
    wording = context.wording
    rows, sources = [], []
    for workflow in sorted(workflows, key=lambda each: Trigger.PULL_REQUEST not in each.triggers):
        steps = _simplest_steps([task for task in workflow.tasks if task.goal in _CHECKED_IN_CI])
        runs_tests = goal_of(posixpath.basename(workflow.path)) is Goal.TEST
        if "/actions/" in workflow.path or not (steps or runs_tests):
            continue
        file = context.inventory.files[workflow.path]
        triggers = [
            wording.text(f"development.ci.triggers.{each.name.lower()}") for each in workflow.triggers
        ]
        in_order = sorted(steps[:_MAX_ROWS], key=lambda each: each.start)
        commands = joined([(Code(each.command),) for each in in_order], ", ")
        commands = commands or wording.line("development.ci.unread")
        link = cite_file(file, posixpath.basename(file.path))
        rows.append(((link,), (", ".join(triggers).capitalize(),) if triggers else (), commands))
        sources.append(cite_file(file))
    if not rows:
        return []
    table = make_table(wording.columns("development.ci"), rows[:_MAX_ROWS])
    return [Section("ci", wording.heading("development.ci.heading"), (table,), tuple(sources[:MAX_SOURCES]))]
