"""Turns the text of a claim into a line of a page. Only backticks and `[[slug]]` mean anything in it."""

from collections.abc import Iterator, Sequence

from mkdocs_repoplan.graph.model import Graph, Relation
from mkdocs_repoplan.languages.kinds import CLASSES, Kind
from mkdocs_repoplan.pages.citations import cite_symbol
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.model import Citation, Code, Inline, Line, PageLink
from mkdocs_repoplan.pages.prose.checks import CODE_SPAN, LINK, LOOKS_LIKE_CODE


def claim_line(text: str, cited: Sequence[Citation], context: PageContext) -> Line:
    """Return a claim as text, code and links, with a citation where code can mean only one definition."""
    line: list[Inline] = []
    for index, part in enumerate(CODE_SPAN.split(text)):
        if index % 2:
            line.append(_code_or_citation(part, cited, context))
        else:
            line += _with_links(part, context)
    return tuple(filter(None, line))


def _with_links(text: str, context: PageContext) -> Iterator[Inline]:
    """Yield text and links. A link follows a replan, and one to a hidden page does not give its name away."""
    titles = {page.slug: page.title for page in context.plan.pages}
    redirects = dict(context.plan.redirects)
    for index, part in enumerate(LINK.split(text)):
        slug = redirects.get(part, part)
        if index % 2 == 0:
            yield part
        elif slug in titles:
            yield PageLink(slug, titles[slug])
        else:
            yield context.wording.text("prose.gone_page")


def _code_or_citation(code: str, cited: Sequence[Citation], context: PageContext) -> Inline:
    """Return a citation if a code span names one definition, best one that the cited lines hold or call."""
    name = code.removesuffix("()").replace("::", ".")
    found = [symbol for symbol in context.graph.matching(name) if symbol.kind is not Kind.FILE]
    near = [s for s in found if any(c.path == s.path and c.start <= s.start <= c.end for c in cited)]
    called = [symbol for symbol in found if _is_called_in(symbol.id, cited, context.graph)]
    # A plain word, such as `timeout`, is as likely a parameter as the definition of that name elsewhere.
    in_product = [symbol for symbol in found if symbol.id in context.importance.scores]
    named = [
        s
        for s in in_product
        if s.kind in CLASSES or (LOOKS_LIKE_CODE.search(code) and s.kind is not Kind.FIELD)
    ]
    meant = near or called or named
    return cite_symbol(meant[0], code) if len(meant) == 1 else Code(code)


def _is_called_in(id: str, cited: Sequence[Citation], graph: Graph) -> bool:
    for edge in graph.incoming(id, Relation.CALLS):
        path = graph.symbols[edge.source].path
        if any(each.path == path and each.start <= edge.line <= each.end for each in cited):
            return True
    return False
