"""Finds call sites by the last name of their callee, as it is written or as it is defined."""

from collections import defaultdict

from mkdocs_repoplan.languages.lowering.terms import AttributeTerm, NameTerm, SiteKind
from mkdocs_repoplan.system.code import patterns
from mkdocs_repoplan.system.code.call_site import CallSite
from mkdocs_repoplan.system.code.codebase import SourceCode
from mkdocs_repoplan.system.code.reuse import find_each
from mkdocs_repoplan.system.code.shared import SharedCode
from mkdocs_repoplan.system.code.values import ClassValue, FunctionValue, OutsideValue


def index_sites(shared: SharedCode) -> dict[str, dict[str, list[tuple[str, list[int]]]]]:
    """Return by family and name the path of each file that has such sites, with their indexes."""
    index: dict[str, dict[str, list[tuple[str, list[int]]]]] = defaultdict(dict)
    for path, by_name in zip(shared.units, find_each(shared, "sites", _of_file, shared.units), strict=True):
        of_family = index[shared.units[path].family]
        for name, sites in by_name.items():
            of_family.setdefault(name, []).append((path, sites))
    return index


def _of_file(code: SourceCode, path: str) -> dict[str, list[int]]:
    by_name = defaultdict(list)
    by_expression: dict[int, list[str]] = {}
    for site in code.sites_of(code.files[path]):
        callee = site.fact.callee
        if type(callee) is AttributeTerm:
            names = [callee.name]
        elif type(callee) is NameTerm and callee.expr is not None:
            if callee.expr not in by_expression:
                by_expression[callee.expr] = _callee_names(site)
            names = by_expression[callee.expr]
        else:
            names = [site.name] if site.kind is SiteKind.ITEM else _callee_names(site)
        for name in names:
            by_name[name].append(site.index)
    return by_name


def _callee_names(site: CallSite) -> list[str]:
    """Return the last names of a callee, which may be an alias: as written, and those of its values."""
    names = [site.name]
    for value in site.callee.values:
        if type(value) is OutsideValue:
            names.append(patterns.last_part(value.name))
        elif isinstance(value, FunctionValue | ClassValue):
            names.append(value.declared.name if value.declared else "")
    return list(dict.fromkeys(names))
