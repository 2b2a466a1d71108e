"""What a library exports, what it marks as internal, and all that it has deprecated."""

from collections import defaultdict
from collections.abc import Iterator

from mkdocs_repoplan.analysis.deprecations import mentions_deprecation
from mkdocs_repoplan.analysis.exports import PackageExports, PublicInterface
from mkdocs_repoplan.analysis.symbols import short_name
from mkdocs_repoplan.pages.citations import citations_in, cite_file, cite_symbol
from mkdocs_repoplan.pages.components.deprecations import deprecation_section
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.model import Block, Code, Folded, Line, PageLink, Section
from mkdocs_repoplan.pages.sections import MAX_SOURCES, make_table

_MAX_OPEN_NAMES = 100
_MAX_INTERNAL = 10


def public_interface(context: PageContext) -> list[Section]:
    """Return the exports and the deprecations. An application has neither section."""
    interface = context.analysis.public_interface
    if interface is None:
        return []
    blocks = [block for package in interface.packages for block in _exports(package, context)]
    blocks += _internals(interface, context)
    files = context.citable(dict.fromkeys(each.path for each in citations_in(tuple(blocks))))
    heading = context.wording.heading("public_interface.heading")
    sources = tuple(map(cite_file, files[:MAX_SOURCES]))
    sections = [Section("public", heading, tuple(blocks), sources)] if blocks else []
    return sections + (
        deprecation_section(context.analysis.deprecations, context) or _none_deprecated(context)
    )


def _none_deprecated(context: PageContext) -> list[Section]:
    """Say so for a published package, whose users cannot tell silence from an omission."""
    published = context.citable(
        each.path for each in context.inventory.manifests if each.name and not each.private
    )
    if not published or mentions_deprecation(context.inventory):
        return []
    heading = context.wording.heading("deprecations.heading")
    sentence = context.wording.paragraph("deprecations.none")
    return [Section("deprecated", heading, (sentence,), (cite_file(published[0]),))]


def _exports(package: PackageExports, context: PageContext) -> Iterator[Block]:
    """Yield the exported names, by the page that explains them."""
    wording, scores = context.wording, context.importance.scores
    deprecated = {each.id for each in context.analysis.deprecations if not each.is_partial}
    by_page: dict[Line, list[Line]] = defaultdict(list)
    for name, symbol in sorted(package.names.items(), key=lambda item: -scores.get(item[1].id, 0)):
        home = context.homes.of_symbol(symbol.id)
        cited: Line = (cite_symbol(symbol, name),)
        if symbol.id in deprecated:
            cited = wording.line("public_interface.deprecated", name=cited)
        by_page[(PageLink(home.slug, home.title),) if home else ()].append(cited)
    file = cite_file(context.inventory.files[package.path], package.path)
    sentence = "file" if package.is_complete else "part_of_file"
    if package.path.endswith(".go"):
        sentence = "package"
    yield wording.paragraph(f"public_interface.{sentence}", package=Code(package.package), file=file)
    rows = [(page, wording.listed(names)) for page, names in by_page.items()]
    table = make_table(wording.columns("public_interface"), rows)
    is_short = len(package.names) <= _MAX_OPEN_NAMES
    yield table if is_short else Folded(wording.text("public_interface.all"), (table,))


def _internals(interface: PublicInterface, context: PageContext) -> Iterator[Block]:
    wording, files = context.wording, context.inventory.files
    paths = [cite_file(files[path], name) for name, path in interface.internal_paths.items()]
    symbols = [cite_symbol(each, short_name(context.graph, each)) for each in interface.internal_symbols]
    for sentence, cited in (("internal_paths", paths), ("internal_symbols", symbols)):
        if cited:
            extent = "all" if len(cited) <= _MAX_INTERNAL else "some"
            names = wording.listed(cited[:_MAX_INTERNAL])
            yield wording.paragraph(f"public_interface.{sentence}.{extent}", names=names)
