"""What the system model says of a file or a folder: its entry points and entities."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence

from mkdocs_repoplan.console import count
from mkdocs_repoplan.graph.model import Graph
from mkdocs_repoplan.maps.document import escape_name, one_line
from mkdocs_repoplan.maps.facts import joined
from mkdocs_repoplan.repo.model import folders_above
from mkdocs_repoplan.system.model import DataEntity, EntryKind, EntryPoint, System

_LABELS = {
    EntryKind.ROUTE: "routes",
    EntryKind.JOB: "jobs",
    EntryKind.COMMAND: "commands",
    EntryKind.EVENT: "events",
}
_LIST_WIDTH = 300
_NAME_WIDTH = 100

_Record = EntryPoint | DataEntity
_Line = tuple[str, str]
"""A label, such as `routes`, and a list of names."""


class Declarations:
    """A system's entry points and entities, by the file that an agent has to open to change them."""

    def __init__(
        self, system: System, graph: Graph, described: Container[str], mapped: Container[str]
    ) -> None:
        """`described` holds the files that have an entry, and `mapped` the folders that have a map."""
        self._by_file: dict[str, list[_Record]] = defaultdict(list)
        self._beside: dict[str, dict[str, list[_Record]]] = defaultdict(lambda: defaultdict(list))
        """By a map's folder and a name in it: what is declared there in files without an entry."""
        self._below: dict[str, list[_Record]] = defaultdict(list)
        records: list[_Record] = [*system.entry_points, *system.entities]
        for record in records:
            path = _home(record, graph)
            folders = [folder for folder in folders_above(path) if folder in mapped]
            for folder in folders:
                self._below[folder].append(record)
            if path in described:
                self._by_file[path].append(record)
            else:
                name, slash, _ = path.removeprefix(posixpath.join(folders[0], "")).partition("/")
                self._beside[folders[0]][name + slash].append(record)

    def of_file(self, path: str) -> tuple[_Line, ...]:
        """Return the lines of a file's entry."""
        return tuple(_lines(self._by_file.get(path, ())))

    def outside_entries(self, folder: str) -> tuple[_Line, ...]:
        """Return the lines for a folder's files that have no entry, such as a schema."""
        found = []
        for name, records in sorted(self._beside.get(folder, {}).items()):
            found += [(f"{label} in {escape_name(name)}", names) for label, names in _lines(records)]
        return tuple(found)

    def of_subfolder(self, folder: str) -> tuple[_Line, ...]:
        """Return the line that counts what is declared anywhere below a folder, if anything is."""
        records = self._below.get(folder, ())
        kinds = Counter(each.kind for each in records if isinstance(each, EntryPoint))
        counts = [count(kinds[kind], kind) for kind in EntryKind if kinds[kind]]
        if entities := len(records) - kinds.total():
            counts.append("1 entity" if entities == 1 else f"{entities} entities")
        return (("holds", ", ".join(counts)),) if counts else ()


def _home(record: _Record, graph: Graph) -> str:
    """Return the file of an entry point's own code or, without any, that of the declaration."""
    if isinstance(record, DataEntity):
        return record.place.path
    symbol = graph.symbols.get(record.handler_class or record.handler or "")
    return (record.body or symbol or record.place).path


def _lines(records: Sequence[_Record]) -> Iterator[_Line]:
    """Yield a line for each kind of record. A path is written once, after all of its methods."""
    for kind, label in _LABELS.items():
        methods: dict[str, set[str]] = defaultdict(set)
        for each in records:
            if isinstance(each, EntryPoint) and each.kind is kind:
                methods[each.name].add(each.method or "")
        if methods:
            # Where the list is cut, the shortest paths say most about the rest.
            names = sorted(methods, key=lambda name: name.rstrip("/").count("/"))
            yield label, _listed([f"{'|'.join(sorted(methods[name]))} {name}" for name in names])
    if entities := [each.name for each in records if isinstance(each, DataEntity)]:
        yield "entities", _listed(entities)


def _listed(names: Sequence[str]) -> str:
    return joined([one_line(name, _NAME_WIDTH) for name in names], _LIST_WIDTH)
