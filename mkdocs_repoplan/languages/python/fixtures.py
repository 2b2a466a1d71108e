"""Links pytest's tests to their fixtures.

A fixture is recorded as an alias named `#fixture NAME`, which no Python name can clash with. Each
parameter of a test, or of another fixture, refers to that alias. `graph/` looks for it in the class, the
file, and each `conftest.py` above.
"""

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
    class_name = draft.qualname.rpartition(".")[0]
    decorated = (*reader.drafts.get(class_name, []), draft)
    decorators = " ".join(decorator for each in decorated for decorator in each.decorators)
    own_name = None
    if fixture_decorator := _fixture_decorator(reader):
        own_name = _offer(reader, draft.name, class_name, fixture_decorator)
    else:
        for name in (AUTOUSE, *_words(_USED, decorators)):
            reader.add_reference(Within(class_name, FIXTURE + name), function)

    parametrized = _words(_PARAMETRIZED, decorators)
    parameters = children(function.child_by_field_name("parameters"))
    if class_name and "@staticmethod" not in draft.decorators:
        parameters = parameters[1:]  # Without `self`.
    for parameter in parameters:
        label = shapes.child(parameter, 0) if parameter.type == "typed_parameter" else parameter
        name = text(label)
        if label is None or label.type != "identifier" or name in parametrized:
            continue
        # A fixture that asks for its own name means the one that it overrides.
        fixture = Within(draft.qualname if name == own_name else class_name, FIXTURE + name)
        reader.add_reference(fixture, label)
        if parameter.type == "identifier":
            reader.bind(name, Call(fixture))


def _offer(reader: Reader, function_name: str, class_name: str, decorator: str) -> str:
    """Add a fixture's aliases to the scope around its function, and return the name that tests ask for."""
    renamed = _RENAMED.search(decorator)
    name = renamed[1] if renamed else function_name
    target = Member(Own(class_name), function_name) if class_name else function_name
    inner = reader.scope
    reader.scope = inner.parent or inner
    reader.add_alias(FIXTURE + name, target)
    if _AUTOMATIC.search(decorator):
        reader.add_alias(FIXTURE + AUTOUSE, target)
    reader.scope = inner
    return name


def yielded(reader: Reader, node: Node) -> None:
    """A fixture gives what it yields, rather than a generator."""
    draft = reader.scope.draft
    if draft is not None and _fixture_decorator(reader) and not isinstance(draft.declared, Element):
        draft.declared = Element(draft.declared or holding(Form.SEQUENCE, reader.read(shapes.child(node, 0))))


def plugins(reader: Reader, node: Node) -> None:
    """`pytest_plugins = [...]` names modules whose fixtures count as this file's."""
    for name in re.findall(r"""["']([\w.]+)["']""", text(node)):
        reader.add_alias(PLUGINS, Module(name))


def _fixture_decorator(reader: Reader) -> str | None:
    """Return the text of the current function's `@pytest.fixture`, if it has one."""
    return next(filter(_FIXTURE.match, reader.scope.draft.decorators), None) if reader.scope.draft else None


def _words(pattern: re.Pattern[str], decorators: str) -> list[str]:
    """Return the words in all that a pattern captures in the text of some decorators."""
    return re.findall(r"\w+", " ".join(pattern.findall(decorators))) if decorators else []
