"""The section on a page's dispatch tables: which key leads to which implementation."""

from collections import Counter, defaultdict

from mkdocs_repoplan.analysis.behaviour.model import DispatchEntry, DispatchTable
from mkdocs_repoplan.graph.words import lower_words
from mkdocs_repoplan.pages.behaviour.phrases import cite_in, name_of, quoted
from mkdocs_repoplan.pages.citations import cite_symbol
from mkdocs_repoplan.pages.components.model import Component
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.model import Block, Code, Line, Paragraph, Section
from mkdocs_repoplan.pages.sections import summarise, table_with_fold
from mkdocs_repoplan.pages.system.cells import joined, sources_of

_MAX_TABLES = 3
_MAX_OPEN_ROWS = 14
_MAX_READERS = 3


def dispatch_sections(component: Component) -> list[Section]:
    """Return the page's largest tables. A list without keys needs the authors' words to tell anything."""
    context = component.context
    own: dict[frozenset[str], DispatchTable] = {}
    for table in context.analysis.behaviour.tables:
        if context.homes.of_place(table.place) is component.page:
            described = sum(bool(context.graph.symbols[each.target].doc) for each in table.entries)
            if table.entries[0].keys or described * 2 >= len(table.entries):
                own.setdefault(frozenset(each.target for each in table.entries), table)
    chosen = [own[targets] for targets in sorted(own, key=len, reverse=True)[:_MAX_TABLES]]
    if not chosen:
        return []
    blocks = tuple(block for table in chosen for block in _blocks(table, context))
    heading = component.wording.heading("behaviour.dispatch.heading")
    return [Section("dispatch", heading, blocks, sources_of(table.place for table in chosen))]


def _blocks(table: DispatchTable, context: PageContext) -> list[Block]:
    wording = context.wording
    keys: dict[str, dict[str, Code]] = defaultdict(dict)
    for entry in table.entries:
        keys[entry.target].update({key: quoted(key, entry.place) for key in entry.keys})
    names = Counter(name_of(id, context) for id in keys)
    rows = []
    for id, own_keys in keys.items():
        target = context.graph.symbols[id]
        label = name_of(id, context)
        if names[label] > 1:
            label = f"{label} ({'/'.join(target.path.split('/')[-2:])})"
        name = cite_symbol(target, label)
        rows.append(
            (joined([(key,) for key in own_keys.values()], ", "), (name,), summarise(target, context))
        )
    titles = wording.columns("behaviour.dispatch")
    blocks: list[Block] = [Paragraph(_opening(table, context))]
    if not any(about for _, _, about in rows) and all(_is_namesake(each, context) for each in table.entries):
        pairs = wording.listed(joined([key, target], " → ") for key, target, _ in rows)
        blocks.append(wording.paragraph("behaviour.dispatch.namesakes", pairs=pairs))
    else:
        blocks += table_with_fold(titles, rows, _MAX_OPEN_ROWS, wording.text("behaviour.dispatch.rest"))
    if table.default:
        default = quoted(table.default.name, table.default.place)
        blocks.append(wording.paragraph("behaviour.dispatch.default", code=default))
    return blocks


def _is_namesake(entry: DispatchEntry, context: PageContext) -> bool:
    """True for `"pdf"` that leads to `export_pdf`, as a row would only say the key twice."""
    name = set(lower_words(context.graph.symbols[entry.target].name))
    return bool(entry.keys) and all(set() < set(lower_words(key)) <= name for key in entry.keys)


def _opening(table: DispatchTable, context: PageContext) -> Line:
    wording = context.wording
    name = cite_in(table.owner, table.place, context)
    kind = "map" if table.entries[0].keys else "list"
    kind = "switch" if table.subject else "registry" if table.is_registry else kind
    sentences = [
        wording.line(f"behaviour.dispatch.{kind}", name=name, subject=quoted(table.subject, table.place))
    ]
    if table.is_partial:
        sentences.append(wording.line("behaviour.dispatch.partial"))
    readers = sorted(table.readers, key=lambda each: -context.importance.scores.get(each.name, 0))
    if readers:
        names = wording.listed(cite_in(each.name, each.place, context) for each in readers[:_MAX_READERS])
        sentences.append(wording.line("behaviour.dispatch.readers", names=names))
    return joined(sentences)
