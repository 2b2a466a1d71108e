"""Recognises the functions that import a module by its name in a string."""

import re

from tree_sitter import Node

from mkdocs_repoplan.languages.expressions import Expr, Member, Module
from mkdocs_repoplan.languages.facts import Usage
from mkdocs_repoplan.languages.reader import Reader
from mkdocs_repoplan.languages.syntax import children, text

IMPORTERS = frozenset({"import_module", "__import__", "import_string", "importorskip"})
"""Of importlib, the built-ins, Django and Werkzeug, and pytest."""
_QUOTED_NAME = re.compile(r"""["']([\w.:]+)["']""")


def imported_by_call(reader: Reader, importer: str, call: Node) -> Expr | None:
    """Note the import and return what the call gives, if the name is written out in full."""
    arguments = children(call.child_by_field_name("arguments"))
    name = _written_name(arguments[0]) if arguments else None
    if name and name.startswith("."):
        name = _within_package(name, arguments[1]) if len(arguments) > 1 else None
    if not name:
        return None
    if importer == "import_string":
        module, _, attribute = name.replace(":", ".").rpartition(".")
        target: Expr = Member(Module(module), attribute) if module else Module(attribute)
        reader.add_reference(target, call)
    else:
        target = Module(name)
    reader.add_reference(target, call, Usage.IMPORT)
    if importer == "__import__" and len(arguments) == 1:
        # Like `import a.b`, it gives the outermost package.
        return Module(name.partition(".")[0])
    return target


def _within_package(relative_name: str, argument: Node) -> str | None:
    """Join `.module` to the package that the second argument of `import_module` names."""
    package = argument.child_by_field_name("value") or argument
    # `__name__` names a package only in an __init__.py, and anywhere else the import would fail.
    if text(package) in ("__package__", "__name__"):
        return relative_name
    written = _written_name(package)
    return written + relative_name if written and not relative_name.startswith("..") else None


def _written_name(node: Node) -> str | None:
    quoted = _QUOTED_NAME.fullmatch(text(node))
    return quoted[1] if quoted else None
