"""Finds the repository's extension methods for a call on a value whose type is outside, or unknown.

The resolver finds an extension of the repository's own class. It cannot know which outside types a value has:
that a `WebApplication` is an `IEndpointRouteBuilder`, or what `Build()` returns. So these calls go by the
method's name and by whether the arguments fit.
"""

from __future__ import annotations

from collections import defaultdict
from typing import TYPE_CHECKING

from mkdocs_repoplan.graph.resolution.index import nearest
from mkdocs_repoplan.languages.lowering.terms import AttributeTerm, BodyFact, ParameterTerm
from mkdocs_repoplan.system.code.call_site import CallSite
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.code.shared import SharedCode, question
from mkdocs_repoplan.system.code.values import ClassValue, FunctionValue, InstanceValue

if TYPE_CHECKING:
    from mkdocs_repoplan.system.code.codebase import SourceCode
    from mkdocs_repoplan.system.code.files import CodeFile

_TEXT_TYPES = ("string", "string?", "String", "String?")
_FUNCTION_TYPES = ("Delegate", "Func", "Action")


def passes_receiver(call: CallSite, body: BodyFact) -> bool:
    """Say whether a call gives its receiver to the first parameter: `a.f(b)`, and not `Holder.f(a, b)`."""
    if not (body.parameters and body.parameters[0].is_receiver and call.receiver):
        return False
    return not any(type(each) is ClassValue for each in call.receiver.values)


class ExtensionMethods:
    """The extension methods of outside types, by name."""

    def __init__(self, code: SourceCode) -> None:
        self._code = code
        self._calls: dict[CodeFile, dict[AttributeTerm, int]] = {}

    def _named(self, family: str, name: str) -> list[FunctionValue]:
        if not self._code.ask(_has_extension_methods, family):
            return []
        found = []
        for path, index, qualname in self._code.ask(_extension_methods_named, family, name):
            file = self._code.files[path]
            if declared := self._code.declared_in(file, qualname):
                found.append(FunctionValue(file, index, declared))
        return found

    def called_by(self, callee: Expression, term: AttributeTerm) -> list[FunctionValue]:
        """Return the methods that `callee` may be. Of namesakes in several projects, the nearest count."""
        file = callee.file
        namesakes = self._named(file.unit.family, term.name) if file.unit.language.extends_types else []
        if not namesakes or (index := self._calls_in(file).get(term)) is None:
            return []
        site = CallSite(file, index, callee.context)
        fitting = {each: each.declared.entity for each in namesakes if each.declared and _fits(each, site)}
        chosen = nearest(list(dict.fromkeys(fitting.values())), file.unit) if fitting else ()
        return [function for function, entity in fitting.items() if entity in chosen]

    def _calls_in(self, file: CodeFile) -> dict[AttributeTerm, int]:
        """Return the index of each call of a member, by its callee."""
        if file not in self._calls:
            callees = enumerate(site.callee for site in file.facts.sites)
            self._calls[file] = {callee: index for index, callee in callees if type(callee) is AttributeTerm}
        return self._calls[file]


@question
def _has_extension_methods(shared: SharedCode, family: str) -> bool:
    """Where there are none, this one question stands for those about each name."""
    return bool(shared.once(_by_name, family))


@question
def _extension_methods_named(shared: SharedCode, family: str, name: str) -> list[tuple[str, int, str]]:
    """Return the path, the index of the body and the qualified name of each."""
    return shared.once(_by_name, family).get(name, [])


def _by_name(shared: SharedCode, family: str) -> dict[str, list[tuple[str, int, str]]]:
    found = defaultdict(list)
    for path in shared.paths_of(family):
        for index, body in enumerate(shared.tables(path).facts.bodies):
            if body.defines and body.parameters and body.parameters[0].is_receiver:
                qualname = body.defines[0]
                found[qualname.rpartition(".")[2]].append((path, index, qualname))
    return found


def _fits(function: FunctionValue, call: CallSite) -> bool:
    """Say whether a method extends an outside type, and takes a call's arguments.

    Texts and functions tell it from an outside method of the same name, which it often wraps.
    """
    assert function.body is not None
    body = function.file.facts.bodies[function.body]
    receiver, *parameters = body.parameters
    extended = Expression(function.file, receiver.type).instances
    if any(type(each) is InstanceValue for each in extended) or not passes_receiver(call, body):
        return False
    if not body.takes(len(call.fact.arguments) + len(call.fact.keywords) + 1):
        return False
    for parameter, argument in zip(parameters, call.arguments, strict=False):
        wanted = Expression(function.file, parameter.type).source
        if wanted in _TEXT_TYPES and argument.functions:
            return False
        if wanted.startswith(_FUNCTION_TYPES) and _is_text(argument):
            return False
    return True


def _is_text(argument: Expression) -> bool:
    """Say whether an argument is a text, or a parameter that is declared as one."""
    for origin in argument.origins:
        if type(origin.term) is ParameterTerm:
            fact = origin.file.facts.bodies[origin.term.body].parameters[origin.term.position]
            if origin.part(fact.type).source in _TEXT_TYPES:
                return True
    return bool(argument.texts)
