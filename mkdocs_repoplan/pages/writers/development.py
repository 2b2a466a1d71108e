"""The page on how to work on the project."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from mkdocs_repoplan.pages.citations import cite_file
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.model import Citation, Code, Line, PageLink, Paragraph, Section
from mkdocs_repoplan.pages.sections import MAX_SOURCES, make_table, quote_readme
from mkdocs_repoplan.pages.wording import Wording
from mkdocs_repoplan.planning.model import PlannedPage
from mkdocs_repoplan.repo.filetypes import PROGRAM_LANGUAGES
from mkdocs_repoplan.repo.model import File, Role
from mkdocs_repoplan.repo.tasks import read_tasks, read_workflows
from mkdocs_repoplan.repo.tasks.ci import Workflow
from mkdocs_repoplan.repo.tasks.defaults import default_tasks
from mkdocs_repoplan.repo.tasks.model import Goal, Task, goal_of

_README_TITLE = r"^\W*(develop(ment|ing)?\W*$|hacking|building\W*$|running (the )?tests)"
_MAX_TASKS, _MAX_FROM_CI, _MAX_ROWS, _MAX_COMMAND = 4, 2, 6, 100
_TEST_FOLDER = re.compile(r"(.*?(?:^|/)[\w.-]*?(?:[tT]ests?|specs?|testing)_*)/")


def write(page: PlannedPage, context: PageContext) -> list[Section]:
    """Return the README's advice, the commands for each goal, the tests' places and what CI checks."""
    inventory = context.inventory
    workflows = read_workflows(inventory)
    tasks, defaults = read_tasks(inventory), list(default_tasks(inventory))
    steps = [chore for workflow in workflows for chore in workflow.tasks]
    in_ci = Counter(step.command for step in steps)
    named = {_plain(task.command) for task in tasks}
    steps = [s for s in steps if _plain(s.command) not in named and len(s.command) <= _MAX_COMMAND]
    sections = _contributing(context) + quote_readme(_README_TITLE, context)
    for goal in Goal:
        own, run, usual = ([c for c in chores if c.goal is goal] for chores in (tasks, steps, defaults))
        sections += _commands(goal, own, run, usual, in_ci, context.wording)
        if goal is Goal.TEST:
            sections += _test_places(context)
    return sections + _workflows(workflows, context)


def _plain(command: str) -> str:
    """Return a command without the words that differ among the ways to start one task."""
    return re.sub(r"^(?:(?:npm|pnpm|yarn|bun|composer)(?: run)? |(?:ba)?sh |bundle exec |\./)+", "", command)


def _contributing(context: PageContext) -> list[Section]:
    for page in context.plan.pages:
        if page.slug == "contributing" and (files := context.citable(page.files)):
            line = context.wording.line("development.contributing", page=PageLink(page.slug, page.title))
            return [Section("contributing", None, (Paragraph(line),), (cite_file(files[0]),))]
    return []


def _commands(
    goal: Goal,
    tasks: list[Task],
    steps: list[Task],
    defaults: list[Task],
    in_ci: Counter[str],
    wording: Wording,
) -> list[Section]:
    """Select a goal's plainest tasks or else its defaults, and then the plainest of what CI runs."""
    tasks = sorted(
        tasks, key=lambda c: (len(re.findall(r"[:_-]\w|\bcov", c.command.split()[-1])), -in_ci[c.command])
    )
    chosen = {task.command: task for task in tasks[:_MAX_TASKS]}
    others = {step.command: step for step in reversed(steps)}
    ranked = sorted(others, key=lambda command: (len(command.split()), -in_ci[command], command))
    if not (chosen or (ranked and goal is Goal.SETUP)):
        chosen = {default.command: default for default in defaults}
    # Of the commands that differ only in their options, the shortest will do.
    shortest = {re.sub(r" --?\w\S*", "", command): command for command in reversed(ranked)}
    ranked = [command for command in ranked if command in shortest.values()]
    chosen |= {command: others[command] for command in ranked[:_MAX_FROM_CI]}
    if not chosen:
        return []

    def note(chore: Task) -> Line:
        is_plain = chore.runs and len(chore.runs) <= _MAX_COMMAND and not re.search(r"\$[({]|\n", chore.runs)
        runs = wording.line("development.commands.runs", command=Code(chore.runs)) if is_plain else ()
        if chore.command in in_ci:
            return wording.line("development.commands.used_by_ci", note=runs)
        return wording.line("development.commands.standard") if chore in defaults else runs

    sources = [Citation(chore.path, chore.start, chore.end) for chore in chosen.values()]
    rows = [
        ((Code(c.command),), note(c), (Citation(c.path, c.start, c.end, label=posixpath.basename(c.path)),))
        for c in chosen.values()
    ]
    table = make_table(wording.columns("development.commands"), rows)
    return [
        Section(
            goal.name.lower(),
            wording.heading(f"development.goals.{goal.name.lower()}"),
            (table,),
            tuple(dict.fromkeys(sources))[:MAX_SOURCES],
        )
    ]


def _test_places(context: PageContext) -> list[Section]:
    """Name the places that hold most tests, each with one of middling size to copy from."""
    places: dict[str, list[File]] = defaultdict(list)
    for file in context.inventory.with_role(Role.TEST):
        if file.lines and file.language in PROGRAM_LANGUAGES and (place := _place(file.path)):
            places[place].append(file)
    rows, samples = [], []
    for place, files in sorted(places.items(), key=lambda pair: -len(pair[1]))[:_MAX_ROWS]:
        named = [file for file in files if re.search("(?i)(?<!conf)test|spec", posixpath.basename(file.path))]
        sample = sorted(named or files, key=lambda file: file.lines)[len(named or files) // 2]
        where: Line = (
            (Code(place),)
            if place.endswith("/")
            else context.wording.line("development.tests.beside_code", pattern=Code(place))
        )
        rows.append((where, (str(len(files)),), (cite_file(sample, posixpath.basename(sample.path)),)))
        samples.append(cite_file(sample))
    table = make_table(context.wording.columns("development.tests"), rows)
    return (
        [
            Section(
                "tests",
                context.wording.heading("development.tests.heading"),
                (table,),
                tuple(samples[:MAX_SOURCES]),
            )
        ]
        if rows
        else []
    )


def _place(path: str) -> str:
    """Return the test folder that holds a file, or else the pattern of its name, if it is a test's."""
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
    rows = [
        (
            (cite_file(file, posixpath.basename(file.path)),),
            _phrase(workflow.triggers),
            _phrase(
                [
                    context.wording.text(f"development.ci.goals.{goal.name.lower()}")
                    for goal in Goal
                    if any(c.goal is goal for c in workflow.tasks)
                ]
            ),
        )
        for workflow, file in zip(shown, files, strict=True)
    ]
    table = make_table(context.wording.columns("development.ci"), rows)
    sources = tuple(map(cite_file, files[:MAX_SOURCES]))
    return (
        [Section("ci", context.wording.heading("development.ci.heading"), (table,), sources)] if rows else []
    )


def _checks_code(workflow: Workflow) -> bool:
    stem = posixpath.basename(workflow.path).partition(".")[0]
    does_more = any(chore.goal is not Goal.SETUP for chore in workflow.tasks)
    return does_more or (stem.isalpha() and (stem.lower() == "ci" or goal_of(stem) is not None))


def _phrase(items: Sequence[str]) -> Line:
    return (", ".join(items).capitalize(),) if items else ()
