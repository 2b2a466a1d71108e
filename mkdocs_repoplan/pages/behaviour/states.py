"""The section on a page's states: what each means, and which code sets and tests it."""

from collections import defaultdict
from collections.abc import Sequence

from mkdocs_repoplan.analysis.behaviour.model import StateMember, StateSet, StateUse
from mkdocs_repoplan.pages.behaviour.phrases import cite_in, name_of, when
from mkdocs_repoplan.pages.citations import cite_place
from mkdocs_repoplan.pages.components.model import Component
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.model import Block, Line, Paragraph, Section
from mkdocs_repoplan.pages.sections import make_table, opening_paragraph, summarise
from mkdocs_repoplan.pages.system.cells import joined, sources_of

_MAX_SETS = 4
_MAX_USERS = 3


def state_sections(component: Component) -> list[Section]:
    """Return a table for each of the sets that tell most. An entity's states are on the entity's page."""
    context, homes = component.context, component.context.homes
    own = []
    for states in context.analysis.behaviour.states:
        home = homes.of_entity(states.entity or "") or homes.of_place(states.place)
        if home is component.page and _is_telling(states):
            own.append(states)
    chosen = sorted(own, key=_weight, reverse=True)[:_MAX_SETS]
    if not chosen:
        return []
    blocks = tuple(block for each in chosen for block in _blocks(each, context))
    heading = component.wording.heading("behaviour.states.heading")
    return [Section("states", heading, blocks, sources_of(each.place for each in chosen))]


def _is_telling(states: StateSet) -> bool:
    """True if code moves between the members, the authors explain them, or a stored one steers the code."""
    members = states.members
    produced = sum(bool(m.setters or m.returners) for m in members)
    is_explained = sum(bool(m.comment) for m in members) * 2 > len(members)
    is_stored = states.entity is not None and len({use.owner for m in members for use in m.testers}) > 1
    known = sum(bool(m.comment or m.default or m.setters or m.returners or m.testers) for m in members)
    return known * 2 > len(members) and (produced > 1 or is_explained or is_stored)


def _weight(states: StateSet) -> int:
    """Put first the states that code moves between, and those that the authors explain."""
    return sum(2 * bool(m.setters) + bool(m.returners) + bool(m.comment) for m in states.members)


def _blocks(states: StateSet, context: PageContext) -> list[Block]:
    wording = context.wording
    about = summarise(context.graph.symbols.get(states.id or ""), context)
    rows = [_row(member, context) for member in states.members]
    opening = [Paragraph(joined([(cite_place(states.place, states.name),), about], ": "))] if about else []
    first_title = wording.text("behaviour.states.values", name=states.name)
    return [*opening, make_table((first_title, *wording.columns("behaviour.states")), rows)]


def _row(member: StateMember, context: PageContext) -> tuple[Line, ...]:
    meaning = opening_paragraph(member.comment, member.place.path) if member.comment else ()
    default = context.wording.line("behaviour.states.default") if member.default else ()
    return (
        (cite_place(member.place, member.name),),
        joined([meaning, default]),
        _users(member.setters, context),
        _users(member.returners, context),
        _users((*member.testers, *member.other_users), context),
    )


def _users(uses: Sequence[StateUse], context: PageContext) -> Line:
    """List the most important functions. One that does it in several places gets no condition."""
    by_owner = defaultdict(list)
    for use in uses:
        by_owner[use.owner].append(use)
    owners = sorted(by_owner, key=lambda id: -context.importance.scores.get(id, 0))
    owners = list({name_of(owner, context): owner for owner in owners}.values())
    phrases = []
    for owner in owners[:_MAX_USERS]:
        first, *others = by_owner[owner]
        condition = () if others else when(first.conditions, context)
        phrases.append(joined([(cite_in(owner, first.place, context),), condition]))
    if len(owners) > _MAX_USERS:
        phrases.append(context.wording.line("behaviour.states.others"))
    return joined(phrases, "; ")
