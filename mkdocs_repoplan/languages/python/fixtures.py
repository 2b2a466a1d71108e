"""pytest's fixtures: which names a file offers, and which a test or another fixture asks for."""

import re

from tree_sitter import Node

from mkdocs_repoplan.languages import shapes
from mkdocs_repoplan.languages.expressions import Call, Element, Form, Member, Module, Own, Within, holding
from mkdocs_repoplan.languages.facts import AUTOUSE, FIXTURE, PLUGINS
from mkdocs_repoplan.languages.reader import Reader
from mkdocs_repoplan.languages.syntax import children, text

_FIXTURE = re.compile(r"@(?:\w+\.)*fixture\b")
_RENAMED = re.compile(r"""\bname ?= ?["'](\w+)""")
_AUTOMATIC = re.compile(r"\bautouse ?= ?True")
_PARAMETRIZED = re.compile(r"""\bparametrize\((?:argnames ?= ?)?("[^"]*"|'[^']*'|[(\[][^)\]]*)""")
_USED = re.compile(r"\busefixtures\(([^)]*)")


def signature(reader: Reader, colon: Node) -> None:
    """At the end of a test's or fixture's signature, offer the fixture and bind those that it asks for."""
    draft, function = reader.scope.draft, colon.parent
    if draft is None or function is None or draft.local:
        return
    around, own = draft.qualname.rpartition(".")[0], None
    if mark := _mark(reader):
        own = renamed[1] if (renamed := _RENAMED.search(mark)) else draft.name
        inner, reader.scope = reader.scope, reader.scope.parent or reader.scope
        for name in (own, AUTOUSE) if _AUTOMATIC.search(mark) else (own,):
            reader.add_alias(FIXTURE + name, Member(Own(around), draft.name) if around else draft.name)
        reader.scope = inner
    holders = reader.drafts.get(around, [])
    marks = " ".join(each for marked in (*holders, draft) for each in marked.decorators)
    for name in () if mark else (AUTOUSE, *_words(_USED, marks)):
        reader.add_reference(Within(around, FIXTURE + name), function)

    given = _words(_PARAMETRIZED, marks)
    parameters = children(function.child_by_field_name("parameters"))
    for parameter in parameters[bool(around) and "@staticmethod" not in draft.decorators :]:
        label = shapes.child(parameter, 0) if parameter.type == "typed_parameter" else parameter
        if label is None or label.type != "identifier" or (name := text(label)) in given:
            continue
        # A fixture that asks for its own name means the one that it overrides.
        fixture = Within(draft.qualname if name == own else around, FIXTURE + name)
        reader.add_reference(fixture, label)
        if parameter.type == "identifier":
            reader.bind(name, Call(fixture))


def yielded(reader: Reader, node: Node) -> None:
    """A fixture gives what it yields, rather than a generator."""
    draft = reader.scope.draft
    if draft is not None and _mark(reader) and not isinstance(draft.declared, Element):
        draft.declared = Element(draft.declared or holding(Form.SEQUENCE, reader.read(shapes.child(node, 0))))


def plugins(reader: Reader, node: Node) -> None:
    """`pytest_plugins = [...]` names modules whose fixtures count as this file's."""
    for name in re.findall(r"""["']([\w.]+)["']""", text(node)):
        reader.add_alias(PLUGINS, Module(name))


def _mark(reader: Reader) -> str | None:
    return next(filter(_FIXTURE.match, reader.scope.draft.decorators), None) if reader.scope.draft else None


def _words(pattern: re.Pattern[str], marks: str) -> list[str]:
    return re.findall(r"\w+", " ".join(pattern.findall(marks)))
