"""The page of a feature or a part of the code, and any page that a user or a model names."""

from mkdocs_repoplan.analysis.examples import example_for
from mkdocs_repoplan.pages.behaviour.dispatch import dispatch_sections
from mkdocs_repoplan.pages.behaviour.refusals import error_sections, refusal_sections
from mkdocs_repoplan.pages.behaviour.states import state_sections
from mkdocs_repoplan.pages.citations import cite_file
from mkdocs_repoplan.pages.components import system
from mkdocs_repoplan.pages.components.definitions import definition_sections
from mkdocs_repoplan.pages.components.dependency_uses import leaned_on
from mkdocs_repoplan.pages.components.deprecations import deprecated
from mkdocs_repoplan.pages.components.extending import how_to_add
from mkdocs_repoplan.pages.components.model import Component
from mkdocs_repoplan.pages.components.opening import Opening, opening, tagline
from mkdocs_repoplan.pages.components.promises import promises
from mkdocs_repoplan.pages.components.reference import reference
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.flows.sections import flow_sections
from mkdocs_repoplan.pages.guides.sections import GUIDES
from mkdocs_repoplan.pages.model import Bullets, PageLink, Section
from mkdocs_repoplan.pages.sections import MAX_SOURCES, example_section
from mkdocs_repoplan.pages.system.cells import joined
from mkdocs_repoplan.planning.model import PlannedPage

_EXAMPLE_SUBJECTS = 6
"""An example must use one of the page's so many most important definitions."""


def write(page: PlannedPage, context: PageContext) -> list[Section]:
    """Return the sections in the order of a newcomer's questions. One with nothing to say is left out."""
    component = Component(page, context)
    words = opening(component)
    described = words.definition if words else None
    # An application's guides are written for its users, so what the code does comes before them.
    is_application = bool(component.entry_points or component.entities)
    sections = [
        # What is it for?
        *_about(words),
        *_children(component),
        *_example(component),
        *([] if is_application else [GUIDES]),
        # What does it keep?
        *system.data(component, described),
        *state_sections(component),
        # How is it started, and what happens then?
        *system.ways_in(component),
        *flow_sections(page, context),
        *([GUIDES] if is_application else []),
        *definition_sections(component, described),
        *dispatch_sections(component),
        *refusal_sections(component),
        *error_sections(component),
        *system.settings(component),
        *leaned_on(component),
        # How do I change it?
        *how_to_add(component),
        *deprecated(component),
        *promises(component),
    ]
    return [*sections, *reference(component, is_open=sections == [GUIDES])]


def shown_purpose(page: PlannedPage) -> str:
    """Return the plan's purpose, unless it is the planner's stock sentence."""
    return "" if page.has_stock_purpose else page.purpose


def _about(words: Opening | None) -> list[Section]:
    return [Section("about", None, words.blocks, (words.source,))] if words else []


def _children(component: Component) -> list[Section]:
    """Return a link to each page below this one, with a sentence on it."""
    context = component.context
    children = context.children(component.page.slug)
    if not children:
        return []
    items = tuple(
        joined([(PageLink(each.slug, each.title),), tagline(each, context)], ": ") for each in children
    )
    files = [file for child in children[:MAX_SOURCES] for file in context.main_files(child)[:1]]
    heading = context.wording.heading("sections.children")
    return [Section("pages", heading, (Bullets(items),), tuple(dict.fromkeys(map(cite_file, files))))]


def _example(component: Component) -> list[Section]:
    """Return a real use of a page's main definitions. An application's code is shown by its flows instead."""
    main = component.main_definition
    if main is None or component.entry_points:
        return []
    subjects = [
        each for each in dict.fromkeys([main, *component.definitions]) if each.public or not main.public
    ]
    example = example_for(subjects[:_EXAMPLE_SUBJECTS], component.context.analysis.examples)
    return [example_section(component.wording.heading("component.example"), example)] if example else []
