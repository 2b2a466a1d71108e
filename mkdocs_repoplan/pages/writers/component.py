"""The page of a feature or a part of the code, and any page that a user or a model names."""

from mkdocs_repoplan.analysis.examples import example_for
from mkdocs_repoplan.pages.behaviour.dispatch import dispatch_sections
from mkdocs_repoplan.pages.behaviour.refusals import error_sections, refusal_sections
from mkdocs_repoplan.pages.behaviour.states import state_sections
from mkdocs_repoplan.pages.components import system
from mkdocs_repoplan.pages.components.definitions import definition_sections
from mkdocs_repoplan.pages.components.dependency_uses import leaned_on
from mkdocs_repoplan.pages.components.deprecations import deprecated
from mkdocs_repoplan.pages.components.extending import how_to_add
from mkdocs_repoplan.pages.components.model import Component, words
from mkdocs_repoplan.pages.components.opening import Opening, opening, tagline
from mkdocs_repoplan.pages.components.promises import promises
from mkdocs_repoplan.pages.components.reference import reference
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.flows.sections import flow_sections
from mkdocs_repoplan.pages.guides.sections import GUIDES
from mkdocs_repoplan.pages.model import Bullets, PageLink, Prose, Section
from mkdocs_repoplan.pages.sections import example_section, sources_of_pages
from mkdocs_repoplan.pages.system.cells import joined
from mkdocs_repoplan.planning.model import PageKind, PlannedPage

_EXAMPLE_SUBJECTS = 4
"""An example must use the page's main definition, or one of the first few that are named like the page."""


def write(page: PlannedPage, context: PageContext) -> list[Section]:
    """Return the sections in the order of a newcomer's questions. One with nothing to say is left out."""
    component = Component.of(page, context)
    opened = opening(component)
    described = opened.definition if opened else None
    # An application's guides are written for its users, so what the code does comes before them.
    is_application = bool(component.entry_points or component.entities)
    sections = [
        # What is it for?
        *_about(opened),
        *_children(component),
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


def _about(opened: Opening | None) -> list[Section]:
    return [Section("about", None, opened.blocks, (opened.source,))] if opened else []


def _children(component: Component) -> list[Section]:
    """Return a link to each page below this one, with a sentence on it."""
    context = component.context
    children = context.children(component.page.slug)
    if not children:
        return []
    items = tuple(
        joined([(PageLink(each.slug, each.title),), tagline(each, context)], ": ") for each in children
    )
    heading = context.wording.heading("sections.children")
    return [Section("pages", heading, (Bullets(items),), sources_of_pages(children, context))]


def with_example(sections: list[Section], page: PlannedPage, context: PageContext) -> list[Section]:
    """Add a real use of a library's part after its opening, unless the authors' words there show one.

    An application's code is shown by its flows instead, and a page of left-over code has no subject.
    """
    has_subject = page.kind in (PageKind.FEATURE, PageKind.COMPONENT)
    if not has_subject or context.analysis.is_application or _quotes_code(sections):
        return sections
    component = Component.of(page, context)
    main = component.main_definition
    if main is None or component.entry_points:
        return sections
    namesakes = [
        each for each in component.definitions if each.public and words(each.name) & component.subject
    ]
    subjects = list(dict.fromkeys([main, *namesakes]))[:_EXAMPLE_SUBJECTS]
    example = example_for(subjects, context.analysis.examples)
    if example is None or example == context.analysis.first_example:
        return sections
    place = next(
        (n for n, each in enumerate(sections) if each.heading and each.key != "pages"), len(sections)
    )
    return [
        *sections[:place],
        example_section(context.wording.heading("component.example"), example),
        *sections[place:],
    ]


def _quotes_code(sections: list[Section]) -> bool:
    blocks = (block for section in sections for block in section.blocks)
    return any(isinstance(block, Prose) and "<pre" in block.html for block in blocks)
