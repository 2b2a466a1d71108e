"""Evaluates expressions to the values that they may have, by scope, import and type.

`_RULES`, at the end, has the method for each kind of expression. The package's opening has an example.
"""

from collections.abc import Callable
from typing import Any

from mkdocs_repoplan.graph.resolution import containers
from mkdocs_repoplan.graph.resolution.answers import AnswerCache, name_bit
from mkdocs_repoplan.graph.resolution.classes import ClassHierarchy, accepting
from mkdocs_repoplan.graph.resolution.evaluator import Found
from mkdocs_repoplan.graph.resolution.index import Entity, Index, Unit, qualified
from mkdocs_repoplan.graph.resolution.names import NameLookup
from mkdocs_repoplan.graph.resolution.values import (
    OUTSIDE,
    SELF,
    Container,
    Foreign,
    Function,
    Namespace,
    Object,
    Type,
    TypeVariable,
    Value,
    Values,
    capped_union,
    concrete,
    instances,
    substituted,
    types_of,
)
from mkdocs_repoplan.languages import expressions as ex
from mkdocs_repoplan.languages.kinds import CLASSES, Kind
from mkdocs_repoplan.languages.language import Space

_RUNNABLE = (Kind.FUNCTION, Kind.METHOD)
_SCOPES = (Kind.MODULE, Kind.VARIABLE)
"""What has members without being a class. A variable may hold an object literal."""


class Resolver:
    """Evaluates expressions to the things that they may be. An empty answer means unknown."""

    def __init__(self, index: Index, *, names_outside: bool = False) -> None:
        """With `names_outside`, what the repository does not define keeps its name (see `Foreign`)."""
        self.index = index
        self.names_outside = names_outside
        self.answers = AnswerCache()
        self.classes = ClassHierarchy(self)
        self.names = NameLookup(self, self.classes)
        self.recent: dict[tuple[Unit, ex.Expr], tuple[Found, Values]] = {}
        """What `resolve` gave since the linker began a file. Names are already in `answers.looked_up`."""

    def evaluate(self, unit: Unit, expr: ex.Expr | None) -> Values:
        """Return what an expression of a file may be."""
        return () if expr is None else _RULES[type(expr)](self, unit, expr)

    def resolve(self, unit: Unit, expr: ex.Expr) -> tuple[Found, Values]:
        """Return the definitions that an expression names, if it is a name, and what it may be."""
        at_top = self.answers.is_at_top
        if at_top and (known := self.recent.get((unit, expr))):
            return known
        found: Found = ()
        if type(expr) is ex.Member:
            values: Values = ()
            for receiver in self.evaluate(unit, expr.of):
                named, selected = self.select(unit, receiver, expr.name, expr.arity)
                found, values = found + named, values + selected
            if len(values) > 1:
                values = capped_union(values)
        elif type(expr) is str:
            found = self.names.unqualified(unit, None, expr)
            values = self._values(found) if found else self._undefined(unit, expr)
        elif type(expr) is ex.Within:
            found = self.names.unqualified(unit, expr.scope, expr.name, expr.wildcards, expr.arity)
            values = self._values(found) if found else self._undefined(unit, expr.name)
            if unit.language.implicit_this:
                values = self._inherited(unit, expr, found) or values
        else:
            values = self.evaluate(unit, expr)
            if type(expr) is ex.Own:
                found = (unit.entities[expr.qualname],) if expr.qualname in unit.entities else ()
        if at_top:
            self.recent[unit, expr] = found, values
        return found, values

    def _undefined(self, unit: Unit, name: str) -> Values:
        """Return the value of a name that the repository neither defines nor imports by name."""
        if not self.names_outside:
            return OUTSIDE
        name, packages = unit.modules.unresolved(name, unit.wildcard_imports)
        return (Foreign(name, tuple(packages)),)

    def outside_member(self, holder: Value, name: str) -> Values:
        """Return the named value of `holder.name`, for a holder that is outside or a shared namespace."""
        if type(holder) is Foreign:
            return (holder.member(name),)
        if type(holder) is Namespace and holder.space.file is None and self.names_outside:
            return (Foreign(qualified(holder.space.name, name)),)
        return ()

    def _inherited(self, unit: Unit, expr: ex.Within, found: Found) -> Values:
        """Return the values of a bare name that a base class supplies, or nothing for any other name.

        They have the type arguments filled in, as those of `this.name` would.
        """
        if not found or not expr.scope:
            return ()
        first = found[0]
        if type(first) is Entity and not first.qualname.startswith(f"{expr.scope}."):
            for receiver in self.receivers(unit, expr.scope):
                named, selected = self._member_of(receiver, expr.name, receiver, expr.arity)
                if named == found:
                    return selected
        return ()

    def select(
        self, unit: Unit, receiver: Value, name: str, arity: int | None = None
    ) -> tuple[Found, Values]:
        """Return the definitions of `receiver.name`, and what it may be."""
        if type(receiver) is Namespace:
            found = self.names.inside(receiver, name, unit)
            return found, self._values(found) if found else self.outside_member(receiver, name)
        if type(receiver) is Container:
            return (), containers.method(receiver, name)
        if type(receiver) is Foreign:
            return (), (receiver.member(name),)
        this = receiver.instance if type(receiver) is Type else receiver
        values: Values = ()
        found = ()
        for each in concrete((this,)):
            if type(each) is Object:
                named, selected = self._member_of(each, name, this, arity)
                if type(receiver) is Type and name == unit.language.constructor and not named:
                    selected = (receiver,)  # As in Ruby, `Cart.new` is as good as the class itself.
                found, values = found + named, values + selected
            elif type(each) is Function and (inner := self.classes.own(each.entity, name)):
                self.answers.looked_up |= name_bit(name)
                found, values = found + inner, values + self._values(inner)
            elif type(each) is Function:
                self.answers.looked_up |= name_bit(name) | name_bit(each.entity.name)
            elif each is not this:  # The bound of a type variable.
                named, selected = self.select(unit, each, name, arity)
                found, values = found + named, values + selected
        return found, values

    def receivers(self, unit: Unit, scope: str) -> tuple[Object, ...]:
        """Return what `this` is inside a class or an extension."""
        return self.answers.recall(self._receivers, unit, scope)

    def _receivers(self, unit: Unit, scope: str) -> tuple[Object, ...]:
        self.answers.looked_up |= name_bit(scope.rpartition(".")[2])
        if scope in unit.entities:
            return (Object(unit.entities[scope]),)
        targets = self.evaluate(unit, unit.extensions[scope].target) if scope in unit.extensions else ()
        return tuple(Object(value.cls) for value in instances(targets) if type(value) is Object)

    def _member_of(
        self, value: Object, name: str, this: Value, arity: int | None = None
    ) -> tuple[Found, Values]:
        """Return the definitions of an object's member, and its values with the type arguments filled in.

        `this` is the receiver as it was written, which stands for `Self` in the member's type.
        """
        cls = value.cls
        if cls.kind in _SCOPES:
            found = self.names.in_scope(cls.unit, cls.qualname, name)
            if found or (cls.kind is Kind.MODULE and not cls.declaration.bases):
                return found, self._values(found)
        members = self.classes.member(cls, name, is_super=value.is_super, arity=arity)
        if not members:
            return (), ()
        values: Values = ()
        for entity, holder in members:
            context = self.classes.context(value)
            if holder.arguments:
                context = {
                    key: substituted(each, context) for key, each in self.classes.context(holder).items()
                }
            context[SELF] = (Object(cls) if value.is_super else this,)
            if entity.declaration.value is not None or entity.kind not in _RUNNABLE:
                held = self._holds(entity)
                if not held and entity.kind is Kind.FIELD:
                    held = self._member_of(Object(holder.cls, is_super=True), name, this)[1]
                values += substituted(held, context)
            if entity.kind in _RUNNABLE:
                values += (Function(entity, tuple(context.items())),)
        return tuple([member.entity for member in members]), values

    def _values(self, found: Found) -> Values:
        """Return the values of what a look-up found."""
        values: Values = ()
        for each in found:
            if isinstance(each, Entity):
                values += self._holds(each)
                if each.kind in _RUNNABLE:
                    values += (Function(each),)
            else:
                values += (each,)
        return values

    def _holds(self, entity: Entity) -> Values:
        """Return the namespace, type or stored value that a definition stands for. A function has none."""
        if entity.kind in CLASSES:
            return (Type(Object(entity)),)
        if entity.kind is Kind.MODULE:
            unit = entity.unit
            if unit.namespace is None:
                return (Type(Object(entity)),)
            return (Namespace(unit.family, Space(qualified(unit.namespace, entity.qualname))),)
        return () if entity.declaration.value is None else self.answers.recall(self._stored, entity)

    def _stored(self, entity: Entity) -> Values:
        """Return what a variable, field or type alias is declared to hold."""
        return self.evaluate(entity.unit, entity.declaration.value)

    def _returned(self, entity: Entity, arity: int | None = None) -> Values:
        """Return what a function may return; with `arity`, only from the overloads that take so many."""
        if arity is not None and (overloads := accepting(entity, arity)):
            return self.evaluate(entity.unit, ex.any_of(overload.returns for overload in overloads))
        return self.evaluate(entity.unit, entity.declaration.returns)

    def _named(self, unit: Unit, expr: ex.Expr) -> Values:
        return self.resolve(unit, expr)[1]

    def _own(self, unit: Unit, expr: ex.Own) -> Values:
        """Evaluate a definition of this very file, which takes no look-up."""
        self.answers.looked_up |= name_bit(ex.last_name(expr))
        entity = unit.entities.get(expr.qualname)
        if entity is None:
            return ()
        return (Function(entity),) if entity.kind in _RUNNABLE else (Type(Object(entity)),)

    def _module(self, unit: Unit, expr: ex.Module) -> Values:
        return self.answers.recall(self._located, unit, expr.specifier)

    def _located(self, unit: Unit, specifier: str) -> Values:
        """Return the module that an import names, or `OUTSIDE` if the repository does not have it."""
        space = unit.modules.locate(specifier, unit.path)
        if space:
            return (Namespace(unit.family, space),)
        return (Foreign(unit.modules.outside_name(specifier)),) if self.names_outside else OUTSIDE

    def _call(self, unit: Unit, expr: ex.Call) -> Values:
        callees = self.evaluate(unit, expr.of)
        if not callees or callees is OUTSIDE:
            return callees
        arity = expr.of.arity if type(expr.of) is ex.Member or type(expr.of) is ex.Within else None
        results: Values = ()
        for callee in self.callables(unit, callees):
            results += self._result(callee, arity)
        return capped_union(results)

    def callables(self, unit: Unit, values: Values) -> Values:
        """Return what runs when these values are called: for an object, its call method if it has one."""
        found: Values = ()
        for value in concrete(values):
            if type(value) in (Object, Namespace) and unit.language.call_method:
                found += self.select(unit, value, unit.language.call_method)[1] or (value,)
            else:
                found += (value,)
        return found

    def _result(self, callee: Value, arity: int | None = None) -> Values:
        """Return what a call of one value gives."""
        if type(callee) is Type:
            return (callee.instance,)
        if type(callee) is Function and callee.entity.declaration.returns is not None:
            returned = self.answers.recall(self._returned, callee.entity, arity)
            return substituted(returned, dict(callee.context)) if returned and callee.context else returned
        if type(callee) is Container and callee.form is ex.Form.FUNCTION:
            return callee.parts[-1]
        if type(callee) is Object and callee.cls.declaration.returns is not None:
            return substituted(self.answers.recall(self._returned, callee.cls), self.classes.context(callee))
        return (callee.called(),) if type(callee) is Foreign else ()

    def _parameter(self, unit: Unit, expr: ex.Parameter) -> Values:
        """Evaluate a parameter of a function, by its declared type. That is how a callback gets its types."""
        found: list[Value] = []
        for callee in concrete(self.evaluate(unit, expr.of)):
            if type(callee) is Container and callee.form is ex.Form.FUNCTION:
                if expr.index < len(callee.parts) - 1:  # The last part is the result.
                    found += callee.parts[expr.index]
            elif isinstance(callee, Function | Object):
                if isinstance(callee, Function):
                    entity, context = callee.entity, dict(callee.context)
                else:
                    entity, context = callee.cls, self.classes.context(callee)
                declared = entity.declaration.parameters
                is_variadic = bool(declared) and type(declared[-1]) is ex.Element
                if expr.index < len(declared) or is_variadic:
                    index = min(expr.index, len(declared) - 1)
                    found += substituted(self.answers.recall(self._declared, entity, index), context)
        return capped_union(found)

    def _declared(self, entity: Entity, index: int) -> Values:
        """Return the values that the parameter at `index` is declared to take."""
        return self.evaluate(entity.unit, entity.declaration.parameters[index])

    def _instance(self, unit: Unit, expr: ex.Instance) -> Values:
        """Return an instance of each type. In JavaScript, a function is a type too."""
        values = self.evaluate(unit, expr.of)
        if unit.language.functions_construct:
            return instances(values) + tuple(Object(v.entity) for v in values if type(v) is Function)
        return instances(values)

    def _type_of(self, unit: Unit, expr: ex.TypeOf) -> Values:
        return types_of(self.evaluate(unit, expr.of))

    def _contents(
        self, unit: Unit, values: Values, method: str, take: Callable[[Container], Values]
    ) -> Values:
        """Return what `take` gets from each container among the values.

        For an object, the containers are those that its `method`, such as `__iter__`, returns, or else those
        that its class extends. The result of `__getitem__` is itself the item.
        """
        found: list[Value] = []
        for value in concrete(values):
            if type(value) is Container:
                found += take(value)
            elif type(value) is Object:
                callees = self._member_of(value, method, value)[1] if method else ()
                results = tuple(result for callee in callees for result in self._result(callee))
                if not callees:
                    bases = [b for base in value.cls.declaration.bases for b in self._base(value.cls, base)]
                    results = substituted(tuple(bases), self.classes.context(value))
                elif method == unit.language.item_method:
                    found += results
                    continue
                found += [v for result in results if type(result) is Container for v in take(result)]
        return capped_union(found)

    def _base(self, cls: Entity, base: ex.Expr) -> Values:
        """Return an instance of a class's base, which may be a built-in container."""
        return self.answers.recall(self._instance, cls.unit, ex.Instance(base))

    def _element(self, unit: Unit, expr: ex.Element) -> Values:
        """Evaluate the variable of a loop."""
        return self._contents(
            unit, self.evaluate(unit, expr.of), unit.language.iterator_method, containers.element
        )

    def _pick(self, unit: Unit, expr: ex.Pick) -> Values:
        """Evaluate one target of an unpacking, such as `b` in `a, b = pair`."""
        values = self.evaluate(unit, expr.of)
        return self._contents(
            unit, values, unit.language.item_method, lambda c: containers.pick(c, expr.index)
        )

    def _subscript(self, unit: Unit, expr: ex.Subscript) -> Values:
        """Evaluate `of[arguments]`, which is either a generic type or an item of a container."""
        named, values = self.resolve(unit, expr.of)
        if not values:
            return ()
        arguments = tuple(self.evaluate(unit, argument) for argument in expr.arguments)
        if len(values) == 1 and type(outside := values[0]) is Foreign:
            # Perhaps a container of the standard library, such as `list[Item]`.
            form = unit.language.generics.get(ex.last_name(expr.of), ex.Form.OPAQUE)
            if form is ex.Form.OPAQUE and outside.name:
                return (Foreign(outside.name, outside.packages, tuple(map(instances, arguments))),)
            return containers.generic_type(unit.language, form, arguments)
        given = tuple(map(instances, arguments))
        if named and type(alias := named[0]) is Entity and alias.kind is Kind.TYPE:
            return substituted(values, dict(zip(alias.declaration.type_parameters, given, strict=False)))
        found: list[Value] = []
        for value in values:
            if type(value) is Type and type(value.instance) is Object:
                is_enum = value.instance.cls.kind is Kind.ENUM and not given
                found.append(value.instance if is_enum else Type(Object(value.instance.cls, given)))
            elif type(value) is Type or type(value) is Function:
                found.append(value)
        return capped_union(
            (*found, *self._contents(unit, values, unit.language.item_method, containers.item))
        )

    def _builtin(self, unit: Unit, expr: ex.Builtin) -> Values:
        return containers.generic_type(
            unit.language, expr.form, tuple(self.evaluate(unit, a) for a in expr.arguments)
        )

    def _any_of(self, unit: Unit, expr: ex.AnyOf) -> Values:
        """Evaluate an expression that is one of several, such as `a if x else b` or the type `A | B`."""
        return capped_union(value for option in expr.options for value in self.evaluate(unit, option))

    def _fallback(self, unit: Unit, expr: ex.Fallback) -> Values:
        """Evaluate an expression, or the one that stands in for it if nothing is known of the first."""
        return self.evaluate(unit, expr.of) or self.evaluate(unit, expr.otherwise)

    def _type_parameter(self, unit: Unit, expr: ex.TypeParameter) -> Values:
        return (Type(TypeVariable(expr.name, instances(self.evaluate(unit, expr.bound)))),)

    def _this(self, unit: Unit, expr: ex.This) -> Values:
        receivers = self.receivers(unit, expr.scope)
        return (TypeVariable(SELF, receivers),) if receivers else ()

    def _super(self, unit: Unit, expr: ex.Super) -> Values:
        return tuple(Object(receiver.cls, is_super=True) for receiver in self.receivers(unit, expr.scope))


_RULES: dict[type, Callable[[Resolver, Unit, Any], Values]] = {
    str: Resolver._named,
    ex.Within: Resolver._named,
    ex.Member: Resolver._named,
    ex.Own: Resolver._own,
    ex.Module: Resolver._module,
    ex.Call: Resolver._call,
    ex.Instance: Resolver._instance,
    ex.TypeOf: Resolver._type_of,
    ex.Element: Resolver._element,
    ex.Pick: Resolver._pick,
    ex.Subscript: Resolver._subscript,
    ex.Builtin: Resolver._builtin,
    ex.AnyOf: Resolver._any_of,
    ex.Fallback: Resolver._fallback,
    ex.TypeParameter: Resolver._type_parameter,
    ex.This: Resolver._this,
    ex.Super: Resolver._super,
    ex.Parameter: Resolver._parameter,
}
