"""Completes the routes of Symfony's attributes with the prefixes in `config/routes.yaml`.

Routes that are declared in YAML, in a docblock or on a class as a whole are not read, and each is a gap.
"""

import posixpath
import re

from msgspec.structs import replace

from mkdocs_repoplan.system.code.codebase import SourceCode
from mkdocs_repoplan.system.findings import Findings
from mkdocs_repoplan.system.model import UNKNOWN, Place
from mkdocs_repoplan.system.routes.paths import PathSyntax, join_paths, plain_path
from mkdocs_repoplan.system.yaml_values import YamlValue, yaml_documents

_ROUTES_FILE = re.compile(r"((?:.*/)?)config/routes(?:/[^/]+)?\.ya?ml")
_ALL_CONTROLLERS = "routing.controllers"


def complete_routes(code: SourceCode, findings: Findings) -> None:
    """Apply each import's prefix, and note what is left unread."""
    for path in code.inventory.files:
        if found := _ROUTES_FILE.fullmatch(path):
            for entry in _entries(code, path, findings):
                _apply(entry, path, found[1], findings)
    served = {entry.handler_class for entry in findings.entry_points}
    for cls in code.classes("php"):
        in_docblock = any("@Route(" in each.symbol.doc for each in (cls, *cls.members))
        on_class = cls.member("__invoke") and any(each.name == "Route" for each in cls.decorators)
        if in_docblock or (on_class and cls.id not in served):
            findings.add_route_gap(
                "Routes in a docblock, or on a class as a whole, were not read.", cls.place
            )


def _entries(code: SourceCode, path: str, findings: Findings) -> list[YamlValue]:
    try:
        documents = yaml_documents(code.inventory.text(path), path)
    except ValueError:
        findings.add_route_gap("This file of routes is not valid YAML.", Place(path, 1, 1))
        return []
    return [entry for document in documents for entry in document.fields.values()]


def _apply(entry: YamlValue, path: str, root: str, findings: Findings) -> None:
    resource = entry["resource"].text or entry["resource"]["path"].text
    if entry["path"] or resource.startswith("@") or resource.endswith((".yaml", ".yml", ".xml")):
        findings.add_route_gap("The routes that are declared or imported here were not read.", entry.place)
    elif resource and entry["prefix"]:
        # A prefix may be a map with one for each locale, or name a parameter of the container.
        prefix = plain_path(re.sub("%[^%]*%", UNKNOWN, entry["prefix"].text or UNKNOWN), PathSyntax.BRACES)
        if UNKNOWN in prefix:
            findings.add_route_gap("This prefix could not be read.", entry.place)
        folder = posixpath.normpath(posixpath.join(posixpath.dirname(path), resource.partition("*")[0]))
        start = root if resource == _ALL_CONTROLLERS else f"{folder}/"
        for position, route in enumerate(findings.entry_points):
            if route.framework == "Symfony" and f"{route.place.path}/".startswith(start):
                name = join_paths(prefix, route.name)
                findings.entry_points[position] = replace(route, name=name, complete=UNKNOWN not in name)
