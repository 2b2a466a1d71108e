"""Finds the symbol that a person or an agent means, by a name as code spells it."""

from mkdocs_repoplan.graph.mentions import project_names
from mkdocs_repoplan.graph.model import Graph, Symbol
from mkdocs_repoplan.graph.words import lower_words
from mkdocs_repoplan.repo.model import Inventory


def symbols_named(typed: str, inventory: Inventory, graph: Graph) -> list[Symbol]:
    """Return what fits the tail of an id or, failing that, a name after its packages and modules."""
    if found := graph.matching(typed):
        return found
    dotted = typed.replace("::", ".")
    *outer, last = dotted.split(".")
    qualifiers = set(lower_words(" ".join(outer))).difference(lower_words(" ".join(project_names(inventory))))
    found = [each for each in graph.matching(last) if qualifiers.issubset(lower_words(each.id))]
    # `shop.total` is the function, however many classes have such a method.
    return [each for each in found if dotted.endswith(f".{each.qualname}")] or found
