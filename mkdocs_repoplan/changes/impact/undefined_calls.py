"""Finds the calls that an edit has written of a name that nothing defines, such as a mistyped one.

Most calls that the graph cannot resolve are fine: they go to a library, or to a value of unknown type. So a
call is reported only if it can mean nothing but the repository's own code, and no other file has its name.
"""

import builtins
import re
from collections.abc import Iterator, Sequence

from mkdocs_repoplan.changes.impact.model import Change, ChangeKind
from mkdocs_repoplan.changes.impact.unresolved import GO_BUILTINS, UnresolvedCall
from mkdocs_repoplan.changes.impact.version import Version
from mkdocs_repoplan.graph.model import Graph
from mkdocs_repoplan.languages.lowering.terms import NameTerm, SiteKind
from mkdocs_repoplan.system.code.call_site import CallSite
from mkdocs_repoplan.system.code.codebase import SourceCode
from mkdocs_repoplan.system.code.values import InstanceValue, ModuleValue

_MAKES_NAMES = re.compile(r"__getattr|method_missing|__call\b|\bimport \*|export \*|\bimport \. |\n\t\. \"")
"""Code that answers to names which it does not spell out."""


def undefined_calls(
    changes: Sequence[Change], before: Version, graph: Graph, code: SourceCode
) -> Iterator[UnresolvedCall]:
    """Yield the new calls, in the edited files, of names that are defined nowhere."""
    defined = {symbol.name for symbol in graph.symbols.values()}
    for path in dict.fromkeys(c.path for c in changes if c.kind is not ChangeKind.DELETED):
        if path not in code.files:
            continue
        known = set(re.findall(r"\w+", before.text(path))) if path in before.inventory.files else set()
        for site in code.sites_of(code.files[path]):
            name = site.name
            if site.kind is not SiteKind.CALL or not name.isidentifier() or name in known or name in defined:
                continue
            if _means_own_code(site) and not _is_written_elsewhere(site, code):
                yield UnresolvedCall(site.owner_id, path, site.place.start, name)


def _means_own_code(site: CallSite) -> bool:
    """True for a member of the repository's module or class, and a bare name where there are no globals."""
    family, inventory = site.file.unit.family, site.file.code.inventory
    if type(site.fact.callee) is NameTerm:
        is_builtin = hasattr(builtins, site.name) if family == "python" else site.name in GO_BUILTINS
        is_bare = [each.name for each in site.callee.outside] == [site.name]
        is_candidate = family in ("python", "go") and is_bare and not is_builtin
        return is_candidate and not _MAKES_NAMES.search(inventory.text(site.file.path))
    # Other languages give every object methods of their own, or let a library add them.
    if family not in ("python", "javascript") or site.callee.values or site.name.startswith("__"):
        return False
    paths = []
    for value in site.receiver.values:
        if type(value) is ModuleValue:
            paths.append(value.namespace.space.file or "")
        elif type(value) is InstanceValue and family == "python" and not value.declared.outside_bases:
            classes = (value.declared, *value.declared.ancestors)
            # A decorator may add methods, and a mixin may call those of the class that it is mixed into.
            if value.declared.subclasses or any(
                site.file.code.graph.symbols[c.id].decorators for c in classes
            ):
                return False
            paths += [each.file.path for each in classes]
        else:
            return False
    return bool(paths) and all(
        p in inventory.files and not _MAKES_NAMES.search(inventory.text(p)) for p in paths
    )


def _is_written_elsewhere(site: CallSite, code: SourceCode) -> bool:
    """Say whether any source has a call's name other than in a call, as in a string or an assignment."""
    inventory, name = code.inventory, site.name.encode()
    other_use = re.compile(rb"\b%s\b(?!\()" % name)
    for path in code.files:
        content = inventory.content(path)
        if name in content and other_use.search(content):
            return True
    return False
