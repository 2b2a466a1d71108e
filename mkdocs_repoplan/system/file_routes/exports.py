"""Finds the handlers that a route's file exports, and the HTTP methods that each serves."""

import re
from typing import NamedTuple

from msgspec.structs import replace

from mkdocs_repoplan.languages.kinds import CALLABLES
from mkdocs_repoplan.system.code.declared import Declared, place_of
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.code.files import CodeFile
from mkdocs_repoplan.system.model import ANY_METHOD, Place
from mkdocs_repoplan.system.routes.handlers import Handler, declared_handler, handler_of

METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS")
_QUOTED_METHOD = re.compile(rf"""["'`.]({"|".join(METHODS)})\b""", re.IGNORECASE)
_TESTS_METHOD = re.compile(r"(?:^|[\s(!]|\b(?:req|request|event)\??\.)method\b")


class FileExport(NamedTuple):
    """Something that a file exports."""

    place: Place
    """In the exporting file."""
    declared: Declared | None
    """None for what comes from a library."""

    @property
    def value(self) -> Expression | None:
        """What a variable is given."""
        return self.declared.value if self.declared and self.declared.kind not in CALLABLES else None

    @property
    def handler(self) -> Handler:
        """The function that it is or wraps. Where that is not known, the variable stands for it."""
        if self.declared is None or self.value is None:
            return declared_handler(self.declared)
        handler = handler_of(self.value)
        return handler if handler.id else replace(handler, id=self.declared.id)


def export_of(file: CodeFile, name: str) -> FileExport | None:
    """Return what a file exports under a name, which it may only pass on."""
    found = [each for each in file.code.exported(file, name) if each.file is not file or each.symbol.public]
    if found and found[0].file is file:
        return FileExport(found[0].place, found[0])
    if not found and not any(each.public for each in file.unit.aliases.get(name, ())):
        return None
    mention = re.compile(rf"\b{re.escape(name)}\b")
    line = next((number for number, text in enumerate(file.lines, start=1) if mention.search(text)), 1)
    return FileExport(Place(file.path, line, line), found[0] if found else None)


def handlers_in(export: FileExport) -> list[Handler]:
    """Return an export's handler, or each of an object of handlers."""
    pairs = export.value.pairs if export.value else []
    members = [handler_of(value) for _, value in pairs]
    named = [each if each.id else replace(each, id=export.handler.id) for each in members if each]
    return named or [export.handler]


def by_method(export: FileExport) -> dict[str, Handler]:
    """Split a handler by the methods that its code tests for, or by a table such as `{GET: list}`."""
    sites = [origin.site for origin in export.value.origins if origin.site] if export.value else []
    table = {key.text: value for site in sites for each in site.arguments for key, value in each.pairs}
    if handlers := {method: handler_of(table[method]) for method in METHODS if method in table}:
        return {method: each or export.handler for method, each in handlers.items()}
    handler = export.handler
    return dict.fromkeys(_tested_methods(handler) or [ANY_METHOD], handler)


def _tested_methods(handler: Handler) -> list[str]:
    """Return the methods that a function tests the request for, unless that is only for a preflight."""
    if handler.function is None:
        return []
    file, lines = handler.function.file, place_of(handler.function)
    tested = []
    for branch in file.facts.branches:
        test, label = Expression(file, branch.test), Expression(file, branch.label)
        if test and lines.start <= test.place.start <= lines.end and _TESTS_METHOD.search(test.source):
            tested += [each.upper() for each in _QUOTED_METHOD.findall(label.source or test.source)]
    return tested if set(tested) - {"OPTIONS", "HEAD"} else []
