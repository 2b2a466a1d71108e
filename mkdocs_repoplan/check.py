"""What `repoplan check` verifies: the plan, the citations, the stored prose and hand-written links."""

from dataclasses import replace

from mkdocs_repoplan.pages.citations import Problem, verify_pages
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.prose.staleness import accept_stale
from mkdocs_repoplan.pipeline import Run
from mkdocs_repoplan.project import Project
from mkdocs_repoplan.site.drift import accept_links, drifted_links
from mkdocs_repoplan.site.handwritten import find_code_links


def check(project: Project, *, accept: bool = False) -> list[Problem]:
    """Return what is wrong in the plan or any page. `accept` first records the cited code as it is now."""
    run = Run(project, dry_run=True, use_model=False, warn_of_plan_problems=False)
    if accept:
        _accept_stale_prose(run)
    wiki = run.explained()
    links, broken = find_code_links(project.configs, run.inventory, run.graph)
    if accept:
        drifted = accept_links(links, run.inventory, run.graph, replace(project.state, writable=True))
    else:
        drifted = drifted_links(links, run.inventory, run.graph, project.state)
    problems = [Problem("plan", each.where, each.message) for each in run.planned.problems]
    problems += verify_pages(wiki.pages, run.inventory)
    return problems + wiki.unreadable + wiki.stale + broken + drifted


def _accept_stale_prose(run: Run) -> None:
    """Record that the stale sections still fit their code. `write_state` does not hold this back."""
    context = PageContext(run.planned.plan, run.analysis, wording=run.wording)
    accept_stale(context, replace(run.project.state, writable=True))
