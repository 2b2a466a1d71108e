"""The page on how to work on the project."""

from mkdocs_repoplan.planning.model import PlannedPage
from mkdocs_repoplan.repo.model import Role
from mkdocs_repoplan.wiki.citations import cite_file
from mkdocs_repoplan.wiki.evidence import Evidence
from mkdocs_repoplan.wiki.model import Bullets, Heading, Section
from mkdocs_repoplan.wiki.sections import MAX_SOURCES, entry_table, file_list, quote_readme


def write(page: PlannedPage, evidence: Evidence) -> list[Section]:
    """Return the README's advice, the manifest's tasks, the CI files and the page's other files."""
    sections = quote_readme(r"^\W*(develop|hacking|building|(running (the )?)?test(s|ing)\b)", evidence)
    for manifest in evidence.inventory.manifests[:1]:
        sections += entry_table("Tasks", ("Name", "Runs"), manifest.tasks, manifest.path)
    if checks := [file for file in evidence.inventory.with_role(Role.CI) if file.lines]:
        listed = Bullets(tuple((cite_file(file, file.path),) for file in checks))
        sources = tuple(map(cite_file, checks[:MAX_SOURCES]))
        sections.append(Section("ci", Heading("Continuous integration"), (listed,), sources))
    return sections + file_list([f for f in evidence.citable(page.files) if f.role is not Role.CI], evidence)
