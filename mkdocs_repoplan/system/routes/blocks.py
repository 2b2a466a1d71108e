"""What hooks share that read a file of routes from the top down, as the framework runs it."""

import posixpath
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mkdocs_repoplan.system.code import contexts
from mkdocs_repoplan.system.code.call_site import CallSite
from mkdocs_repoplan.system.code.contexts import Context
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.code.files import CodeFile
from mkdocs_repoplan.system.code.values import FunctionValue
from mkdocs_repoplan.system.findings import Findings
from mkdocs_repoplan.system.model import UNKNOWN
from mkdocs_repoplan.system.routes.defaults import texts_by_default

MAX_STATEMENTS = 50_000
"""Of one walk. Blocks that each run the next one twice would otherwise take for ever."""


class RouteBlock(NamedTuple):
    """Code that declares routes: a function, or with no `body` the top of a file."""

    file: CodeFile
    body: int | None = None
    context: Context | None = None

    @property
    def sites(self) -> list[CallSite]:
        """Its calls in order, without those among another's arguments or in a function of their own."""
        facts = self.file.facts
        outer = None if self.body is None else facts.bodies[self.body].around.site
        indexes = self.file.sites_of_body.get(self.body, ())
        return [CallSite(self.file, i, self.context) for i in indexes if facts.sites[i].around.site == outer]


def blocks_of(functions: Iterable[FunctionValue], call: CallSite | None = None) -> list[RouteBlock]:
    """Return the bodies of functions. `call` binds their parameters."""
    with_body = (each for each in functions if each.body is not None)
    return [RouteBlock(each.file, each.body, contexts.entering(each, call)) for each in with_body]


class BlockWalk:
    """Keeps a walk from going round in circles, and from growing without bound."""

    def __init__(self, findings: Findings) -> None:
        self._findings = findings
        self._open: set[tuple[CodeFile, int | None]] = set()
        self._statements = 0
        self.entered: set[tuple[CodeFile, int | None]] = set()
        """The blocks that were run from inside another."""

    def sites(self, block: RouteBlock) -> Iterator[CallSite]:
        """Yield the calls of a block, or none if it is running already."""
        key = block.file, block.body
        if key in self._open:
            return
        if self._open:
            self.entered.add(key)
        self._open.add(key)
        for site in block.sites:
            self._statements += 1
            if self._statements == MAX_STATEMENTS:
                self._findings.add_route_gap(
                    "The routes from here on were not read, as they are too many.", site.place
                )
            if self._statements >= MAX_STATEMENTS:
                break
            yield site
        self._open.remove(key)


def texts_of(expression: Expression | None) -> list[str]:
    """Return the texts of an argument that is one or a list. `UNKNOWN` stands for each unread one."""
    items = expression.items if expression else []
    return [text for item in items if item.literals != [None] for text in texts_by_default(item)]


def text_of(expression: Expression | None) -> str | None:
    """Return the text of an argument, `UNKNOWN` if it may be several, and None if it is left out or null."""
    texts = texts_of(expression)
    return texts[0] if len(texts) == 1 else UNKNOWN if texts else None


def shared_depth(path: str, other: str) -> int:
    """Return how many folders two files share. Of several applications, the nearest is a file's own."""
    common = posixpath.commonpath([path, other])
    return common.count("/") + 1 if common else 0
