"""Lets similar fields share one slot of a model's evidence.

An issue about `due_date` fits that field in the table, the form and each schema, and its neighbours too. One
line each would fill the slots, and crowd out the function that is at fault.
"""

from collections.abc import Sequence
from dataclasses import replace

from mkdocs_repoplan.changes.fix_plan.document import cite
from mkdocs_repoplan.changes.localization import FaultLocation
from mkdocs_repoplan.graph.model import Graph, Symbol
from mkdocs_repoplan.graph.words import squashed
from mkdocs_repoplan.languages.kinds import Kind


def merge_similar_fields(places: Sequence[FaultLocation], graph: Graph) -> list[FaultLocation]:
    """Keep the best of the fields that share a name or a class. Its evidence names the others."""
    groups: dict[FaultLocation, list[Symbol]] = {}
    for place in places:
        field = graph.symbols.get(place.symbol or "")
        if field is None or field.kind is not Kind.FIELD:
            groups[place] = []
            continue
        similar = (group for group in groups.values() if any(_are_similar(field, other) for other in group))
        if group := next(similar, None):
            group.append(field)
        else:
            groups[place] = [field]
    return [_naming(place, group[1:]) for place, group in groups.items()]


def _are_similar(field: Symbol, other: Symbol) -> bool:
    return field.parent == other.parent or squashed(field.name) == squashed(other.name)


def _naming(place: FaultLocation, others: Sequence[Symbol]) -> FaultLocation:
    """Return a place whose evidence begins with the fields that it stands for."""
    if not others:
        return place
    named = ", ".join(f"`{other.qualname}` ({cite(other.path, other.start)})" for other in others)
    return replace(place, evidence=(f"Similar fields: {named}.", *place.evidence))
