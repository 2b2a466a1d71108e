"""The page on how to install the project, and what it needs."""

from dataclasses import replace

from mkdocs_repoplan.planning.model import PlannedPage
from mkdocs_repoplan.wiki.evidence import Evidence
from mkdocs_repoplan.wiki.model import Heading, Section
from mkdocs_repoplan.wiki.pages import document
from mkdocs_repoplan.wiki.sections import entry_table, quote_readme

_README_TITLES = (r"install", r"getting started|quick ?start|set ?up")
_MAX_MANIFESTS = 3


def write(page: PlannedPage, evidence: Evidence) -> list[Section]:
    """Return the authors' instructions, and what the manifests require."""
    quoted = next(filter(None, (quote_readme(title, evidence) for title in _README_TITLES)), [])
    if quoted and quoted[0].heading == Heading(page.title):
        quoted[0] = replace(quoted[0], heading=None)
    sections = [*quoted, *document.write(page, evidence)]
    manifests = evidence.inventory.manifests[:_MAX_MANIFESTS]
    for manifest in manifests:
        suffix = f" of {manifest.name or manifest.path}" if len(manifests) > 1 else ""
        needs = (*filter(None, [manifest.runtime]), *manifest.dependencies)
        sections += entry_table(f"Requirements{suffix}", ("Name", "Version"), needs, manifest.path)
        sections += entry_table(
            f"Optional features{suffix}", ("Name", "Brings in"), manifest.extras, manifest.path
        )
        sections += entry_table(f"Commands{suffix}", ("Name", "Runs"), manifest.programs, manifest.path)
    return sections
