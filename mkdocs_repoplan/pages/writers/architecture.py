"""The page on how the parts fit together: the map, what each is for, and the ways through them."""

import posixpath
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from mkdocs_repoplan.analysis.request_paths import DataAccess, find_request_paths
from mkdocs_repoplan.pages import dependencies
from mkdocs_repoplan.pages.citations import cite_place
from mkdocs_repoplan.pages.components.dependency_uses import dependency_table
from mkdocs_repoplan.pages.components.model import label
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.crossings import Crossings
from mkdocs_repoplan.pages.descriptions import describe_page, flow_links
from mkdocs_repoplan.pages.flows.sections import flow_sections
from mkdocs_repoplan.pages.guides.sections import GUIDES
from mkdocs_repoplan.pages.model import Bullets, Citation, Code, Line, PageLink, Section
from mkdocs_repoplan.pages.public_interface import public_interface
from mkdocs_repoplan.pages.sections import make_table, sources_of_pages
from mkdocs_repoplan.pages.system.cells import joined, sources_of, symbol_cell
from mkdocs_repoplan.planning.model import PageKind, PlannedPage
from mkdocs_repoplan.repo.model import folders_above

_MAX_CYCLES = 3
_MAX_PLACES = 2
_MAX_DEPTH = 6
_ARROW = " → "


def write(page: PlannedPage, context: PageContext) -> list[Section]:
    """Return the map, the authors' words, the ways of a request, the parts, main flows and dependencies."""
    parts = dependencies.parts(context)
    found = dependencies.crossings_among(parts, context)
    sections = (
        dependencies.system_map(parts, found, context),
        GUIDES,
        _request_paths(context),
        _parts(parts, found, context),
        _cycles(parts, found, context),
        *flow_sections(page, context),
        flow_links([each for each in context.flows.main_flows if each.page.slug != page.slug], context),
        *public_interface(context),
        *dependency_table(context),
    )
    return [section for section in sections if section]


def _request_paths(context: PageContext) -> Section | None:
    """Return the kinds of code that requests pass through, with a route that proves each way."""
    paths = find_request_paths(context.analysis.system)
    if not paths:
        return None
    wording = context.wording
    rows, places = [], []
    for path in paths:
        example = min(path.accesses, key=_plainest_first)
        kinds = joined([(_short_path(kind),) for kind in path.kinds], _ARROW)
        if len(path.kinds) == 1:
            kinds = wording.line("architecture.requests.direct", kind=kinds)
        rows.append((kinds, (str(len(path.accesses)),), _access_line(example, context)))
        places.append(example.effect.place)
    first_title = wording.text(f"architecture.requests.ways.{example.effect.kind}")
    blocks = (make_table((first_title, *wording.columns("architecture.requests")), rows),)
    return Section("requests", wording.heading("architecture.requests.heading"), blocks, sources_of(places))


def _plainest_first(access: DataAccess) -> tuple[bool, bool, int]:
    """Sort routes so that the plainest, such as `POST /orders`, comes first."""
    return not access.is_on_resource, access.route.method != "POST", len(access.route.name)


def _access_line(access: DataAccess, context: PageContext) -> Line:
    route, effect = access.route, access.effect
    ids = dict.fromkeys([route.handler, *(call.name for call in effect.chain)])
    calls = joined([symbol_cell(id, context) for id in ids], _ARROW)
    return context.wording.line(
        f"architecture.requests.{effect.kind}",
        route=cite_place(route.place, route.label),
        calls=calls or context.wording.text("architecture.requests.unnamed"),
        entity=cite_place(effect.place, effect.target),
    )


def _parts(parts: Sequence[PlannedPage], found: Crossings, context: PageContext) -> Section | None:
    """Return a table of the parts in the order of the navigation, with their purposes and places."""
    wording = context.wording
    needs = dependencies.main_needs(found)
    links = {part.slug: PageLink(part.slug, part.title) for part in parts}
    rows = []
    for part in sorted(parts, key=context.plan.pages.index):
        builds_on = wording.listed(links[slug] for slug in needs[part.slug])
        rows.append(((links[part.slug],), describe_page(part, context), _places(part, context), builds_on))
    sources = sources_of_pages(parts, context)
    if not sources:
        return None
    table = make_table(wording.columns("architecture.parts"), rows)
    return Section("parts", wording.heading("architecture.parts.heading"), (table,), sources)


def _places(part: PlannedPage, context: PageContext) -> Line:
    """Name the folder that is a part's own, or else the folders or files that hold most of its code."""
    files = context.citable(dependencies.files_under(part, context) or context.homes.files_of(part))
    if not files:
        return ()
    own, homes = {file.path for file in files}, context.homes
    held = Counter(folder for path in own if path in homes.by_file for folder in folders_above(path))

    def is_own(folder: str) -> bool:
        return bool(folder) and 2 * held[folder] > homes.files_by_folder[folder]

    common = posixpath.commonpath([*own])
    if is_own(common):
        return (_short_path(f"{common}/"),)
    own_folders = set(filter(is_own, {posixpath.dirname(path) for path in own}))
    lines: Counter[str] = Counter()
    for file in files:
        folder = posixpath.dirname(file.path)
        lines[f"{folder}/" if folder in own_folders else file.path] += file.lines
    largest = joined([(_short_path(place),) for place, _ in lines.most_common(_MAX_PLACES)], ", ")
    # What the part builds on may be needed only by code that is not named here.
    return context.wording.line("lists.some", items=largest) if len(lines) > _MAX_PLACES else largest


def _short_path(path: str) -> Code:
    """Leave out the middle of a deep path, such as the folders of a Java package."""
    names = path.rstrip("/").split("/")
    if len(names) <= _MAX_DEPTH:
        return Code(path)
    return Code("/".join([*names[:3], "…", *names[-2:]]) + "/" * path.endswith("/"))


def _cycles(parts: Sequence[PlannedPage], found: Crossings, context: PageContext) -> Section | None:
    """Name the components that call each other. Features cut across the code, and may well do so."""
    links = {each.slug: PageLink(each.slug, each.title) for each in parts if each.kind is PageKind.COMPONENT}
    calls = {pair: each for pair, each in found.items() if each.is_call and links.keys() >= {*pair}}
    needs = dependencies.without_cycles(found)
    mutual = [
        (lower, upper) for lower, upper in calls if (upper, lower) in calls and upper not in needs[lower]
    ]
    mutual.sort(key=lambda pair: (-calls[pair].weight, pair))

    def cited(user: str, used: str) -> Citation:
        return replace(calls[user, used].proof, label=label(calls[user, used].symbols[0]))

    items = tuple(
        context.wording.line(
            "architecture.cycles.pair",
            upper=links[upper],
            lower=links[lower],
            taken=cited(upper, lower),
            taken_back=cited(lower, upper),
        )
        for lower, upper in mutual[:_MAX_CYCLES]
    )
    if not items:
        return None
    sources = tuple(dict.fromkeys(calls[pair].proof for pair in mutual[:_MAX_CYCLES]))
    return Section(
        "cycles", context.wording.heading("architecture.cycles.heading"), (Bullets(items),), sources
    )
