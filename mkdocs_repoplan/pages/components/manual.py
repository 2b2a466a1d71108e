"""Finds the documents of the project's own manual that have the same subject as a component page."""

from mkdocs_repoplan.analysis.manual import documented_folder
from mkdocs_repoplan.pages.components.model import Component
from mkdocs_repoplan.planning.parts import module_name, terms
from mkdocs_repoplan.repo.model import File

_MAX_CHAPTERS = 3


def chapters(component: Component) -> list[File]:
    """Return the documents that are named after a page, or else after its main symbol or that one's file."""
    if not component.files:
        return []
    # Of a title such as "Core: Routing (api)", only "Routing" names the subject.
    names = [component.page.title.rpartition(": ")[2].partition(" (")[0].removesuffix(" code")]
    if start := component.main_definition:
        names += [start.name, module_name(start.path)]
    for name in names:
        if found := component.context.chapters_by_subject.get(terms(name)):
            # A package's own manual says nothing about the packages beside it.
            own = [file for file in found if component.files[0].path.startswith(documented_folder(file))]
            return own[:_MAX_CHAPTERS]
    return []
