"""One file's `CodeFacts`, with the tables by which they are looked up."""

from __future__ import annotations

from collections import defaultdict
from functools import cached_property
from typing import TYPE_CHECKING

from mkdocs_repoplan.graph.resolution.index import Unit
from mkdocs_repoplan.graph.store import PackedFacts
from mkdocs_repoplan.languages.lowering.terms import AttributeTerm, CodeFacts, NameTerm, SiteKind, Span
from mkdocs_repoplan.system.model import Place

if TYPE_CHECKING:
    from mkdocs_repoplan.system.code.codebase import SourceCode


class FactTables:
    """A file's facts, with the tables by which they are looked up. All readings of the code share them."""

    def __init__(self, packed: PackedFacts) -> None:
        self.facts = packed.code() or CodeFacts()

    @cached_property
    def bodies_of(self) -> dict[str, list[int]]:
        """The bodies of each named function, by its qualified name. Overloads have one each."""
        found = defaultdict(list)
        for index, body in enumerate(self.facts.bodies):
            if body.defines:
                found[body.defines[0]].append(index)
        return dict(found)

    @cached_property
    def sites_on(self) -> dict[str, list[int]]:
        """The decorators and the header of each definition, by its qualified name."""
        found = defaultdict(list)
        for index, site in enumerate(self.facts.sites):
            if site.decorates:
                found[site.decorates[0]].append(index)
        return dict(found)

    @cached_property
    def sites_of_owner(self) -> dict[str, list[int]]:
        """The sites of each definition, with those in its lambdas. Decorators are left out."""
        found = defaultdict(list)
        for index, site in enumerate(self.facts.sites):
            if site.kind not in (SiteKind.DECORATOR, SiteKind.HEADER):
                found[site.around.owner].append(index)
        return dict(found)

    @cached_property
    def sites_of_body(self) -> dict[int | None, list[int]]:
        """The sites of each function, without those in the functions inside it. Decorators are left out."""
        found = defaultdict(list)
        for index, site in enumerate(self.facts.sites):
            if site.kind not in (SiteKind.DECORATOR, SiteKind.HEADER):
                found[site.around.body].append(index)
        return dict(found)

    @cached_property
    def assignments_of_body(self) -> dict[int | None, list[int]]:
        """Each function's assignments to attributes, and to names that are not local."""
        found = defaultdict(list)
        for index in sorted(each for indexes in self.assignments_to.values() for each in indexes):
            found[self.facts.assignments[index].around.body].append(index)
        return dict(found)

    @cached_property
    def assignments_to(self) -> dict[str, list[int]]:
        """The assignments to attributes, and to names that are not local, by the target's last name."""
        found = defaultdict(list)
        for index, assignment in enumerate(self.facts.assignments):
            target = assignment.target
            if type(target) is AttributeTerm or (type(target) is NameTerm and target.expr is not None):
                found[target.name].append(index)
        return dict(found)


class CodeFile:
    """A source file. A reading has one object for each, so they compare by identity."""

    def __init__(self, code: SourceCode, unit: Unit, tables: FactTables) -> None:
        self.code, self.unit, self._tables = code, unit, tables
        self.path, self.facts = unit.path, tables.facts

    def __repr__(self) -> str:
        return f"CodeFile({self.path})"

    @cached_property
    def lines(self) -> list[str]:
        """Its text, with secrets masked."""
        return self.code.lines_of(self.path)

    def place(self, span: Span) -> Place:
        """Return the lines of a span."""
        first_row, _, last_row, last_column = span
        return Place(self.path, first_row + 1, max(last_row + (1 if last_column else 0), first_row + 1))

    def source(self, span: Span) -> str:
        """Return the code in a span, on one line."""
        first_row, first_column, last_row, last_column = span
        lines = [line.encode(errors="replace") for line in self.lines[first_row : last_row + 1]]
        if not lines:
            return ""
        if len(lines) > last_row - first_row:
            lines[-1] = lines[-1][:last_column]
        lines[0] = lines[0][first_column:]
        return " ".join(line.decode(errors="ignore").strip() for line in lines).strip()

    @property
    def bodies_of(self) -> dict[str, list[int]]:
        return self._tables.bodies_of

    @property
    def sites_on(self) -> dict[str, list[int]]:
        return self._tables.sites_on

    @property
    def sites_of_owner(self) -> dict[str, list[int]]:
        return self._tables.sites_of_owner

    @property
    def sites_of_body(self) -> dict[int | None, list[int]]:
        return self._tables.sites_of_body

    @property
    def assignments_of_body(self) -> dict[int | None, list[int]]:
        return self._tables.assignments_of_body

    @property
    def assignments_to(self) -> dict[str, list[int]]:
        return self._tables.assignments_to
