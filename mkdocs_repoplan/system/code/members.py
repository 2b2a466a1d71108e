"""Evaluates `of.name`, and what a definition holds."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mkdocs_repoplan.graph.resolution import values as resolved
from mkdocs_repoplan.graph.resolution.evaluator import Found
from mkdocs_repoplan.graph.resolution.index import Entity
from mkdocs_repoplan.languages.kinds import CLASSES, Kind
from mkdocs_repoplan.languages.lowering.terms import (
    EXPORTED,
    AssignmentFact,
    AttributeTerm,
    SiteKind,
    ThisTerm,
    VariableTerm,
)
from mkdocs_repoplan.system.code.contexts import CallBinding, Context
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.code.values import (
    ClassValue,
    CodeValue,
    CodeValues,
    ContainerValue,
    InstanceValue,
    LiteralValue,
    MapValue,
    ModuleValue,
    OpenValue,
    OutsideValue,
)

if TYPE_CHECKING:
    from mkdocs_repoplan.system.code.call_site import CallSite
    from mkdocs_repoplan.system.code.declared import Declared
    from mkdocs_repoplan.system.code.evaluator import TermEvaluator
    from mkdocs_repoplan.system.code.files import CodeFile

_CONSTRUCTORS = ("__init__", "constructor", "__construct", "initialize")
"""In the other languages, a constructor has the name of its class."""
_RUNNABLE = (Kind.FUNCTION, Kind.METHOD)


def or_typed(values: CodeValues, typed: CodeValues) -> CodeValues:
    """Add what a declared type says, unless the values already say more.

    The result of an outside call says little, so it stands beside the type.
    """
    names = set()
    for value in values:
        if type(value) is OutsideValue:
            names.add(value.name)
        elif type(value) is not OpenValue and value != LiteralValue(None):
            return values
    return values + tuple(
        [each for each in typed if type(each) is not OutsideValue or each.name not in names]
    )


class MemberLookup:
    """The part of the evaluator that goes through the resolver."""

    def __init__(self, evaluator: TermEvaluator) -> None:
        self.evaluator, self.code = evaluator, evaluator.code

    def converted(self, values: resolved.Values) -> CodeValues:
        """Return the resolver's values as ours."""
        found: list[CodeValue] = []
        for value in resolved.concrete(values):
            match value:
                case resolved.Foreign() if value.name:
                    arguments = tuple(map(self.converted, value.arguments))
                    found.append(OutsideValue(value.name, value.packages, type_arguments=arguments))
                case resolved.Object() if declared := self.code.declared(value.cls.id):
                    found.append(InstanceValue(declared, None, value.arguments))
                case resolved.Type():
                    held = self.converted((value.instance,))
                    found += [ClassValue(each.declared) for each in held if type(each) is InstanceValue]
                case resolved.Function() if declared := self.code.declared(value.entity.id):
                    found += declared.functions()
                case resolved.Namespace():
                    found.append(ModuleValue(value))
                case resolved.Container():
                    found.append(ContainerValue(value))
        return tuple(found)

    def definitions(self, found: Found) -> list[Declared]:
        """Return the definitions among what the resolver found."""
        declared = (self.code.declared(each.id) for each in found if type(each) is Entity)
        return [each for each in declared if each]

    def selected(self, file: CodeFile, holder: CodeValue, name: str) -> tuple[list[Declared], CodeValues]:
        """Return the definitions of `holder.name`, and the values that their types allow."""
        match holder:
            case InstanceValue():
                receiver: resolved.Value = resolved.Object(holder.declared.entity, holder.arguments)
            case ClassValue():
                receiver = resolved.Type(resolved.Object(holder.declared.entity))
            case ModuleValue():
                receiver = holder.namespace
            case _:
                return [], ()
        found, typed = self.code.resolver.select(file.unit, receiver, name)
        return self.definitions(found), self.converted(typed)

    def attribute(self, file: CodeFile, holder: CodeValue, name: str) -> CodeValues:
        """Return what `holder.name` may be, for an expression in `file`."""
        if type(holder) is OpenValue:
            return (holder,)
        if type(holder) is OutsideValue:
            return (OutsideValue(resolved.Foreign(holder.name).member(name).name, holder.packages, holder),)
        if written := self.written_member(holder, name):
            given = tuple(value for each in written for value in self.evaluator.evaluate(each))
            return or_typed(given, self.selected(file, holder, name)[1])
        definitions, typed = self.selected(file, holder, name)
        if definitions or typed:
            this = None if type(holder) is ModuleValue else holder
            return or_typed(
                tuple(v for each in definitions for v in self.held(each, this, typed=False)), typed
            )
        return self.inherited(holder, name)

    def inherited(self, holder: CodeValue, name: str) -> CodeValues:
        """Return a member that a class or an instance can only have from an outside base."""
        if isinstance(holder, InstanceValue | ClassValue):
            suffix = "()" if type(holder) is InstanceValue else ""
            bases = holder.declared.outside_bases
            return tuple(OutsideValue(f"{base.name}{suffix}.{name}", base.packages, holder) for base in bases)
        return ()

    def written_member(self, holder: CodeValue, name: str) -> list[Expression]:
        """Return the member where a literal states it: an object, a struct, or what a module exports."""
        if type(holder) is MapValue:
            return [value for key, value in holder.pairs if key.text == name][-1:]
        if type(holder) is InstanceValue and holder.call and name in holder.call.fact.keywords:
            is_parameter = holder.call.kind is not SiteKind.NEW and self.constructor(holder.declared)
            return [] if is_parameter else [holder.call.keyword(name)]
        if type(holder) is InstanceValue and holder.call and holder.call.file.unit.family == "go":
            # A struct's literal may give its fields in order, without their names.
            fields = [each.name for each in holder.declared.members if each.kind not in _RUNNABLE]
            values = holder.call.arguments if holder.call.kind is SiteKind.NEW else []
            return [values[fields.index(name)]] if name in fields and len(values) == len(fields) else []
        return [value for key, value in self.exported_pairs(holder) if key.text == name][-1:]

    def exported_pairs(self, module: CodeValue) -> list[tuple[Expression, Expression]]:
        """Return the keys and values in the `module.exports = {...}` of a module."""
        if type(module) is ModuleValue and (file := self.code.files.get(module.namespace.space.file or "")):
            for index in file.facts.variables.get(EXPORTED, ()):
                return Expression(file, file.facts.assignments[index].value).pairs
        return []

    def held(self, declared: Declared, this: CodeValue | None, *, typed: bool = True) -> CodeValues:
        """Return what a definition is or holds. With `typed`, its type stands in for unknown values."""
        if declared.kind in CLASSES:
            return (ClassValue(declared),)
        if declared.kind in _RUNNABLE:
            return tuple(declared.functions(this))
        values = tuple(v for each in self.given(declared, this) for v in self.evaluator.evaluate(each))
        if not typed:
            return values
        entity = declared.entity
        return or_typed(
            values, self.converted(self.code.resolver.evaluate(entity.unit, entity.declaration.value))
        )

    def given(self, declared: Declared, this: CodeValue | None) -> list[Expression]:
        """Return the expressions that a variable or field is assigned, or that a property returns."""
        if declared.kind in CLASSES or declared.kind in _RUNNABLE:
            return []
        file, found = declared.file, []
        for body in file.bodies_of.get(declared.entity.qualname, ()):
            context = CallBinding(file, body, None, this, None)
            found += [Expression(file, result, context) for result in file.facts.bodies[body].results]
        for fact in declared.assignments:
            if fact.value is not None:
                found.append(Expression(file, fact.value, self._context_of(file, fact, this)))
        return found

    def _context_of(self, file: CodeFile, fact: AssignmentFact, this: CodeValue | None) -> Context | None:
        """Return the context of an assignment to a field: in a constructor, the call that made the object."""
        if fact.around.body is None or this is None:
            return None
        if type(fact.target) is AttributeTerm and type(fact.target.of) is VariableTerm:
            return None  # `other.field = ...` runs for some other receiver.
        call = self._construction(this, file, fact.around.body) if type(this) is InstanceValue else None
        return CallBinding(file, fact.around.body, call, this, None)

    def _construction(self, this: InstanceValue, file: CodeFile, body: int) -> CallSite | None:
        """Return the call that runs a body as an object is made: a constructor, or a setter that it calls."""
        call = this.call
        for _ in range(len(this.declared.ancestors) + 1):
            targets = [each for each in call.targets if each.body is not None] if call else []
            if call is None or any(each.file is file and each.body == body for each in targets):
                return call
            inner = [site for each in targets[:1] for site in call.entered(each)]
            setter = (file.facts.bodies[body].defines or ("", 0))[0].rpartition(".")[2]
            setting = [site for site in inner if site.name == setter and type(site.receiver.term) is ThisTerm]
            if len(setting) == 1:
                return setting[0]
            call = next((site for site in inner if site.is_of_super), None)
        return None

    def constructor(self, cls: Declared) -> Declared | None:
        """Return the constructor that a class has or inherits. A primary constructor is the class itself."""
        if cls.kind not in CLASSES:
            return None
        if cls.entity.qualname in cls.file.bodies_of:
            return cls
        for name in (*_CONSTRUCTORS, cls.name):
            if (found := cls.member(name)) and found.kind is Kind.METHOD:
                return found
        return None

    def outside_bases(self, cls: resolved.Object) -> list[OutsideValue]:
        """Return the outside classes that one class extends directly."""
        resolver, entity = self.code.resolver, cls.cls
        written = [(entity.unit, base) for base in entity.declaration.bases]
        written += [(unit, base) for unit, each in resolver.classes.extensions(entity) for base in each.bases]
        found = []
        for unit, base in written:
            values = resolved.substituted(resolver.evaluate(unit, base), resolver.classes.context(cls))
            found += [each for each in self.converted(values) if type(each) is OutsideValue]
        return found
