"""One state of a repository, and the blocks that its files are made of."""

from dataclasses import dataclass, field

from mkdocs_repoplan.changes.impact.file_syntax import FileSyntax
from mkdocs_repoplan.changes.impact.model import SourceBlock
from mkdocs_repoplan.graph.model import Graph
from mkdocs_repoplan.languages.kinds import CALLABLES, Kind
from mkdocs_repoplan.languages.language import language_named
from mkdocs_repoplan.repo.model import Inventory


@dataclass(frozen=True)
class Version:
    """A repository's files and graph at one time."""

    inventory: Inventory
    graph: Graph
    unread: tuple[str, ...] = ()
    """Paths that differ from the working tree but that no inventory reads, such as pictures."""
    is_partial: bool = False
    """Whether the graph has only the files that differ from the working tree."""
    _codes: dict[str, FileSyntax] = field(default_factory=dict, init=False, repr=False, compare=False)

    def text(self, path: str) -> str:
        """Return a file's text, as `Inventory.text` does."""
        return self.inventory.text(path)

    def is_parsed(self, path: str) -> bool:
        """Say whether a file's definitions are known."""
        return path in self.graph.symbols and path not in self.graph.unparsed

    def code(self, path: str) -> FileSyntax:
        """Return a file's syntax, which is worked out once."""
        if path not in self._codes:
            language = language_named(self.inventory.files[path].language) if self.is_parsed(path) else None
            self._codes[path] = FileSyntax(self.text(path), language, self.graph.defined_in(path))
        return self._codes[path]


def block_at(version: Version, path: str, line: int) -> SourceBlock:
    """Return the innermost definition around a line, else its statement, else the line alone."""
    around = [
        (symbol, start, end)
        for symbol in version.graph.defined_in(path)
        if symbol.also or symbol.start <= line <= symbol.end
        for start, end in ((symbol.start, symbol.end), *symbol.also)
        if start <= line <= end
    ]
    if any(symbol.kind in CALLABLES for symbol, _, _ in around):
        # An assignment that defines a field is edited with its method.
        around = [each for each in around if each[0].kind not in (Kind.FIELD, Kind.VARIABLE)]
    if around:
        symbol, start, end = min(reversed(around), key=lambda each: each[2] - each[1])
        return SourceBlock(symbol.id, path, start, end)
    statement = version.code(path).statement_at(line) if version.is_parsed(path) else None
    return (
        SourceBlock(path, path, statement.start, statement.end)
        if statement
        else SourceBlock(path, path, line, line)
    )
