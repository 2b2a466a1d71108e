"""Lists the values that a file writes out, for a finder that looks for a shape and not for a call."""

from collections.abc import Iterator

from mkdocs_repoplan.languages.lowering.terms import CodeFacts, MapTerm, Term


def written_terms(facts: CodeFacts) -> Iterator[Term]:
    """Yield what a file assigns, passes and returns, and the values of the maps among them, at any depth."""
    pending = [each.value for each in facts.assignments]
    for site in facts.sites:
        pending += [*site.arguments, *site.keywords.values()]
    for body in facts.bodies:
        pending += body.results
    for term in pending:
        if type(term) is MapTerm:
            pending += [value for _, value in term.pairs]
        if term is not None:
            yield term
