"""Looks up the `main` functions and the scripts that a command line may start."""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from mkdocs_repoplan.graph.conventions import MAIN_NAMES
from mkdocs_repoplan.graph.model import Graph, Symbol
from mkdocs_repoplan.languages.kinds import CALLABLES
from mkdocs_repoplan.repo.model import Inventory, Role, folders_above
from mkdocs_repoplan.system.processes.launch import RunContext


class ProgramStart(NamedTuple):
    """Some code, and the subcommand that tells apart the processes which start it."""

    id: str
    subcommand: str = ""


class CodeIndex:
    """The places where a repository's programs start."""

    def __init__(self, inventory: Inventory, graph: Graph) -> None:
        self.inventory = inventory
        self.graph = graph

    @cached_property
    def mains(self) -> list[Symbol]:
        """Every `main` outside of tests and examples."""
        files = self.inventory.with_role(Role.SOURCE, Role.OTHER)
        symbols = (symbol for file in files for symbol in self.graph.defined_in(file.path))
        return [symbol for symbol in symbols if symbol.name in MAIN_NAMES and symbol.kind in CALLABLES]

    def main_of(self, path: str) -> str:
        """Return a file's `main`, or else the file."""
        return next((main.id for main in self.mains if main.path == path), path)

    def only_main(self, folder: str | None, *endings: str) -> str | None:
        """Return the `main` below a folder, if the source in these languages has just one."""
        found = []
        for main in self.mains:
            is_source = self.inventory.files[main.path].role is Role.SOURCE
            if is_source and main.path.endswith(endings) and folder in set(folders_above(main.path)):
                found.append(main.id)
        return found[0] if len(found) == 1 else None

    def script(self, words: list[str], context: RunContext) -> ProgramStart | None:
        """Return the first word that is a file of code. For Django's `manage.py`, return the command."""
        for index, word in enumerate(words):
            if path := context.locate(word, self.graph.symbols):
                arguments = words[index + 1 :]
                if arguments and path.endswith("manage.py"):
                    handlers = self.graph.matching(f"management/commands/{arguments[0]}.py::Command.handle")
                    if len(handlers) == 1:
                        return ProgramStart(handlers[0].id)
                return start_of(self.main_of(path), arguments)
        return None


def start_of(id: str | None, arguments: Iterable[str] = ()) -> ProgramStart | None:
    """Return some code, if there is any, with the subcommand that its arguments begin with."""
    first = next(iter(arguments), "")
    return ProgramStart(id, "" if first.startswith(("-", "$")) else first) if id else None


def first_found(ids: Iterable[str | None]) -> str | None:
    """Return the result of the first look-up that has one."""
    return next(filter(None, ids), None)
