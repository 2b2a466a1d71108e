"""Rake's tasks, which take their names from the namespaces around them and their help from a `desc` above."""

from mkdocs_repoplan.system.code.call_site import CallSite
from mkdocs_repoplan.system.code.codebase import SourceCode
from mkdocs_repoplan.system.commands.drafts import CommandDraft
from mkdocs_repoplan.system.commands.options import text_of
from mkdocs_repoplan.system.findings import Findings
from mkdocs_repoplan.system.model import EntryKind, Gap, Option
from mkdocs_repoplan.system.routes.handlers import handler_of


def tasks(code: SourceCode, findings: Findings) -> None:
    """Add the tasks of every Rakefile and `.rake` file."""
    drafts: dict[str, CommandDraft] = {}
    for file in sorted(code.files_of("ruby"), key=lambda each: each.path):
        if file.path.endswith((".rake", "Rakefile")):
            _add_tasks(code.sites_of(file), drafts, findings)
    findings.entry_points += [draft.entry_point() for draft in drafts.values()]


def _add_tasks(sites: list[CallSite], drafts: dict[str, CommandDraft], findings: Findings) -> None:
    """Add the tasks of one file. A `desc` is used up by the next task, also by one that is not listed."""
    about = ""
    for site in sites:
        is_declaration = site.receiver.source == "" and (site.arguments or site.keywords)
        if is_declaration and site.name == "desc":
            about = text_of(site.argument(0))
        elif is_declaration and site.name in ("task", "multitask"):
            for each in site.contexts(lambda s: [s.argument(0)]):
                _add_task(each, about, drafts, findings)
            about = ""
        elif (is_declaration and site.name in ("file", "directory")) or _makes_library_task(site):
            about = ""


def _makes_library_task(site: CallSite) -> bool:
    """True for `Rake::TestTask.new` and its like."""
    return site.callee.source.removesuffix(".new").endswith("Task")


def _add_task(site: CallSite, about: str, drafts: dict[str, CommandDraft], findings: Findings) -> None:
    """Add a task. Naming it again only gives it further prerequisites or actions."""
    namespaces = [each for each in reversed(site.enclosing) if each.name == "namespace"]
    words = [*(each.argument(0).text or "" for each in namespaces), _task_name(site)]
    if not all(words):
        findings.gaps.append(Gap("This command's name could not be read.", site.place, EntryKind.COMMAND))
        return
    name = ":".join(words)
    draft = drafts.setdefault(name, CommandDraft("Rake", site.place, name))
    draft.help, draft.handler = draft.help or about, draft.handler or handler_of(site.argument(-1))
    # `task :name, [:a, :b] => :other`
    listed = site.argument(1)
    for argument in (listed.pairs[0][0] if listed.pairs else listed).items:
        if argument.text:
            draft.options.append(Option((argument.text,), site.place))


def _task_name(site: CallSite) -> str:
    """Read `task :name`, `task "name" => :other` or `task name: :other`."""
    first = site.argument(0)
    if first and not first.functions:
        return (first.pairs[0][0] if first.pairs else first).text or ""
    return next(iter(site.keywords), "")
