"""Turns the files of each application into routes."""

import posixpath
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from mkdocs_repoplan.repo.model import Role
from mkdocs_repoplan.system.code import patterns
from mkdocs_repoplan.system.code.codebase import SourceCode
from mkdocs_repoplan.system.code.files import CodeFile
from mkdocs_repoplan.system.file_routes.exports import METHODS, by_method, export_of, handlers_in
from mkdocs_repoplan.system.file_routes.matchers import takes_in
from mkdocs_repoplan.system.file_routes.projects import RoutedProject, find_projects
from mkdocs_repoplan.system.file_routes.rules import (
    FileMiddlewareRule,
    FileRouting,
    RouteFileKind,
    RouteFileRule,
)
from mkdocs_repoplan.system.findings import Findings
from mkdocs_repoplan.system.model import Guard, Place
from mkdocs_repoplan.system.routes.handlers import Handler
from mkdocs_repoplan.system.routes.paths import PathSyntax, join_paths, plain_path
from mkdocs_repoplan.system.routes.records import add_routes
from mkdocs_repoplan.system.rules import Framework

_SCRIPTS = (".js", ".jsx", ".mjs", ".ts", ".tsx")
"""The pages that must export their component. A template is one by itself."""


class _FileRoute(NamedTuple):
    method: str
    path: str
    place: Place
    handler: Handler


class _FileGuard(NamedTuple):
    guard: Guard
    matchers: list[str] | None
    """None if it is for all routes."""


def find_file_routes(code: SourceCode, frameworks: Sequence[Framework], findings: Findings) -> None:
    """Add the routes of every application whose framework has a `file_routes` section."""
    for framework in frameworks:
        if (routing := framework.file_routes) is None:
            continue
        for project in find_projects(code, routing):
            middleware = [each for rule in routing.middleware for each in _middleware(code, project, rule)]
            routes = _without_slots(list(_routes(code, project, routing, findings)), project, routing)
            handled = {(each.method, each.path) for each in routes if each.handler}
            for method, path, place, handler in routes:
                if not handler and (method, path) in handled:
                    continue  # A page whose loader is in another file.
                wrappers = tuple(
                    each for each in handler.guards if not patterns.matches([each.name], routing.adapters)
                )
                add_routes(
                    findings,
                    framework=framework.name,
                    methods=[method],
                    path=join_paths(project.base_path, path.lstrip("/")),
                    place=place,
                    handler=replace(handler, guards=wrappers),
                    guards=[each.guard for each in middleware if _applies(each, path)],
                )


def _without_slots(
    routes: list[_FileRoute], project: RoutedProject, routing: FileRouting
) -> list[_FileRoute]:
    """Drop each page in a slot that only adds to another page."""
    whole: list[_FileRoute] = []
    parts: list[_FileRoute] = []
    for route in routes:
        is_part = patterns.matches(route.place.path.removeprefix(project.root).split("/"), routing.slots)
        (parts if is_part else whole).append(route)
    paths = {each.path for each in whole}
    return whole + [each for each in parts if each.path not in paths]


def _routes(
    code: SourceCode, project: RoutedProject, routing: FileRouting, findings: Findings
) -> Iterator[_FileRoute]:
    taken = set()
    for rule in routing.files:
        for relative, folders, name in _files_under(code, project, rule):
            is_wanted = not rule.name or patterns.matches([name], rule.name)
            if (
                is_wanted
                and relative not in taken
                and not patterns.matches([*folders, name], routing.private)
            ):
                taken.add(relative)
                method, path = _method_and_path(folders, name, rule, routing)
                yield from _routes_in(code, project.root + relative, rule, method, path, findings)


def _files_under(
    code: SourceCode, project: RoutedProject, rule: RouteFileRule
) -> Iterator[tuple[str, list[str], str]]:
    """Yield each file that the framework loads from a rule's folder, with its subfolders and its name."""
    folder = project.first_folder(rule.folder)
    if folder is None:
        return
    start = posixpath.join(folder, rule.below, "")
    for relative in project.paths:
        file = code.inventory.files[project.root + relative]
        stem = project.stem(relative) if relative.startswith(start) else None
        if stem is not None and file.role in (Role.SOURCE, Role.DOC) and file.lines:
            *folders, name = stem.removeprefix(folder).split("/")
            yield relative, folders, name


def _method_and_path(
    folders: list[str], name: str, rule: RouteFileRule, routing: FileRouting
) -> tuple[str | None, str]:
    """Return the HTTP method that a file's name states, if it does, and the path at which it is served."""
    method = None
    before, _, ending = name.rpartition(".")
    if rule.method_in_name and ending.upper() in METHODS:
        method, name = ending.upper(), before
    unseen = (*patterns.each(routing.groups), *patterns.each(routing.slots))
    segments = [each for each in folders if not patterns.matches([each], unseen)]
    if not rule.name and name != "index":
        segments.append(name)
    return method, plain_path(join_paths(rule.prefix, *segments), PathSyntax.BRACKETS)


def _routes_in(
    code: SourceCode, file: str, rule: RouteFileRule, named_method: str | None, path: str, findings: Findings
) -> Iterator[_FileRoute]:
    """Yield the routes of one file. Note those that are pages, and a gap if it should have had handlers."""
    served = list(_served(code.files.get(file), file, rule))
    if not served and rule.kind is RouteFileKind.METHODS:
        reason = "No handler of an HTTP method was found in this route's file."
        findings.add_route_gap(reason, Place(file, 1, 1))
    for method, place, handler in served:
        if method == "GET" and rule.kind in (RouteFileKind.PAGE, None):
            findings.pages.add(place)
        yield _FileRoute(named_method or method, path, place, handler)


def _served(file: CodeFile | None, path: str, rule: RouteFileRule) -> Iterator[tuple[str, Place, Handler]]:
    """Yield the methods that one file serves."""
    if rule.kind is RouteFileKind.PAGE and not path.endswith(_SCRIPTS):
        yield "GET", Place(path, 1, 1), Handler()
        return
    if file is None:
        return
    exports = {
        **({each: each for each in METHODS} if rule.kind is RouteFileKind.METHODS else {}),
        **rule.exports,
    }
    for name, method in exports.items():
        if export := export_of(file, name):
            yield from ((method, export.place, handler) for handler in handlers_in(export))
    if rule.kind in (RouteFileKind.PAGE, RouteFileKind.HANDLER) and (export := export_of(file, "default")):
        handlers = {"GET": export.handler} if rule.kind is RouteFileKind.PAGE else by_method(export)
        yield from ((method, export.place, handler) for method, handler in handlers.items())


def _middleware(code: SourceCode, project: RoutedProject, rule: FileMiddlewareRule) -> Iterator[_FileGuard]:
    for relative in project.paths:
        file = code.files.get(project.root + relative)
        stem = posixpath.splitext(relative)[0]
        if file is None or not patterns.matches([stem], rule.file):
            continue
        for name in patterns.each(rule.export):
            if export := export_of(file, name):
                label = posixpath.basename(stem) if name == "default" else name
                yield _FileGuard(Guard(label, export.place, export.handler.id), _matchers(file, rule.matcher))
                break


def _matchers(file: CodeFile, where: str) -> list[str] | None:
    """Return the matchers that can be read. Each is a text, or an object with a `source`."""
    name, _, key = where.partition(".")
    export = export_of(file, name) if name else None
    stated = export.value.get(key) if export and export.value else None
    if not stated:
        return None
    return [text for each in stated.items if (text := each.text or each.get("source").text)]


def _applies(middleware: _FileGuard, path: str) -> bool:
    return middleware.matchers is None or any(takes_in(each, path) for each in middleware.matchers)
