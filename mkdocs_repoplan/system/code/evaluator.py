"""Works out the values of an expression. `_RULES`, at the end, has the method for each kind of term."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from mkdocs_repoplan.graph.resolution import containers
from mkdocs_repoplan.languages import expressions as ex
from mkdocs_repoplan.languages.kinds import CALLABLES
from mkdocs_repoplan.languages.lowering import terms
from mkdocs_repoplan.languages.lowering.terms import SiteKind
from mkdocs_repoplan.system.code import contexts, standard_library
from mkdocs_repoplan.system.code.call_site import CallSite
from mkdocs_repoplan.system.code.contexts import CallBinding, ItemBinding, OpenVariable
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.code.extension_methods import ExtensionMethods, passes_receiver
from mkdocs_repoplan.system.code.members import MemberLookup, or_typed
from mkdocs_repoplan.system.code.values import (
    ClassValue,
    CodeValue,
    CodeValues,
    ContainerValue,
    FunctionValue,
    InstanceValue,
    ListValue,
    LiteralValue,
    MapValue,
    OpenValue,
    OutsideValue,
)

if TYPE_CHECKING:
    from mkdocs_repoplan.system.code.codebase import SourceCode
    from mkdocs_repoplan.system.code.declared import Declared
    from mkdocs_repoplan.system.code.files import CodeFile

MAX_CODE_VALUES = 32
"""An expression that could be more things than this is treated as unknown."""
MAX_OPEN_EXPRESSIONS = 1500
"""The expressions that are being evaluated, one inside the other. It keeps the stack from overflowing."""
MAX_WORK_PER_QUESTION = 20_000
"""The new expressions that are evaluated to learn the values of one. Any further ones count as unknown."""
MAX_GENERATIONS = 4
"""Of an object that was made by a method of an object that was made by ..., only the class is kept."""
_ONLY_OPEN = frozenset({OpenValue})
_OUTSIDE_SLICES = ("*chi*.Middlewares", "*gin.HandlersChain")
_ITERATING = frozenset({"forEach", "map", "flatMap", "each", "each_value", "ForEach"})
"""The methods of a list that call their callback with each item."""


class TermEvaluator:
    """Evaluates expressions, each once. One that depends on itself does without that part."""

    def __init__(self, code: SourceCode) -> None:
        self.code = code
        self.members = MemberLookup(self)
        self._extension_methods = ExtensionMethods(code)
        self._known: dict[Expression, CodeValues] = {}
        self._result_terms: dict[tuple[CodeFile, int], terms.Term] = {}
        self._targets: dict[CallSite, list[FunctionValue]] = {}
        self._open_expressions = 0
        self._work_limit = 0
        self.cuts = 0
        """How often an expression was left unknown for lack of `MAX_WORK_PER_QUESTION`."""

    @property
    def evaluated(self) -> int:
        """The number of expressions so far: a measure of work that is the same on any machine."""
        return len(self._known)

    def release(self) -> None:
        """Free the values now. An evaluator is in a cycle of references, and the collector is turned off."""
        self._known, self._targets = {}, {}

    def evaluate(self, expression: Expression) -> CodeValues:
        """Return all that an expression may be, with an `OpenValue` for each open variable in it."""
        term = expression.term
        if term is None or self._open_expressions > MAX_OPEN_EXPRESSIONS:
            return ()
        if type(term) is terms.LiteralTerm:
            return (LiteralValue(term.value),)
        known = self._known.get(expression)
        if known is not None:
            return known
        if not self._open_expressions:
            self._work_limit = len(self._known) + MAX_WORK_PER_QUESTION
        elif len(self._known) > self._work_limit:
            self.cuts += 1
            return ()
        self._known[expression] = ()
        self._open_expressions += 1
        rule = TermEvaluator._super if expression.is_super else _RULES[type(term)]
        values = rule(self, expression, term)
        if term.expr is not None and _ONLY_OPEN.issuperset(map(type, values)):
            values += self._typed(expression)
        self._open_expressions -= 1
        if len(values) > 1:
            values = tuple(dict.fromkeys(values))
        known = self._known[expression] = values if len(values) <= MAX_CODE_VALUES else ()
        return known

    def _all(self, expressions: Iterable[Expression]) -> CodeValues:
        return tuple([value for each in expressions for value in self.evaluate(each)])

    # What the resolver knows.

    def _typed(self, expression: Expression) -> CodeValues:
        """Return what the resolver makes of an expression, which goes by types alone."""
        expr = _expr(expression.file, expression.term)
        values = self.code.resolver.evaluate(expression.file.unit, expr)
        return self.members.converted(values) if values else ()

    def instances(self, written_type: Expression) -> CodeValues:
        """Return a value of a written type."""
        expr = _expr(written_type.file, written_type.term)
        if expr is None:
            return ()
        return self.members.converted(self.code.resolver.evaluate(written_type.file.unit, ex.Instance(expr)))

    def contents(self, value: ContainerValue) -> CodeValues:
        """Return what a container of a known type holds."""
        return self.members.converted(containers.item(value.container))

    def resolved(self, file: CodeFile, term: terms.Term) -> list[Declared]:
        """Return the definitions that the resolver finds for a name or an attribute."""
        expr = _expr(file, term)
        return self.members.definitions(self.code.resolver.resolve(file.unit, expr)[0]) if expr else []

    def named(self, expression: Expression) -> list[Declared]:
        """Return the definitions that an expression names."""
        return [declared for declared, _ in self._definitions(expression)]

    def _definitions(self, expression: Expression) -> list[tuple[Declared, CodeValue | None]]:
        """Return the definitions that a name or an attribute means, each with the receiver that has it."""
        term, file = expression.term, expression.file
        holders: CodeValues = ()
        if type(term) is terms.AttributeTerm:
            holders = self.evaluate(expression.holder)
            if expression.holder.is_super:
                return [(each, holder) for holder in holders for each in self.resolved(file, term)]
        elif type(term) not in (terms.NameTerm, terms.VariableTerm, terms.UnknownTerm) or term is None:
            return []
        by_resolver = self.resolved(file, term)
        if type(term) is terms.NameTerm and file.unit.language.implicit_this:
            # A bare name may be a member that the receiver's own class overrides.
            this = self.bound_this(expression)
            if this and any(each.parent in (this.declared, *this.declared.ancestors) for each in by_resolver):
                holders = (this,)
        name = expression.last_name
        found = [
            (each, holder) for holder in holders for each in self.members.selected(file, holder, name)[0]
        ]
        return [*found] or [(each, None) for each in by_resolver]

    def sources(self, expression: Expression) -> list[Expression]:
        """Return the expressions from which one has its value unchanged: one step towards its origins."""
        term, file = expression.term, expression.file
        if type(term) is terms.ChoiceTerm:
            return [expression.part(option) for option in term.options]
        if type(term) is terms.VariableTerm:
            values = (file.facts.assignments[index].value for index in term.assignments)
            return [expression.part(value) for value in values if value]
        if isinstance(term, terms.ParameterTerm | terms.LoopTerm):
            return self._bound(expression, term) or []
        if type(term) is terms.AttributeTerm:
            holders = self.evaluate(expression.part(term.of))
            if written := [
                each for holder in holders for each in self.members.written_member(holder, term.name)
            ]:
                return written
        return [
            each
            for declared, this in self._definitions(expression)
            for each in self.members.given(declared, this)
        ]

    # Names.

    def _name(self, expression: Expression, term: terms.NameTerm) -> CodeValues:
        found: list[CodeValue] = []
        for declared, this in self._definitions(expression):
            for value in self.members.held(declared, this):
                is_nested = declared.file is expression.file and declared.entity.declaration.local
                if is_nested and type(value) is FunctionValue:
                    value = replace(value, context=expression.context)
                found.append(value)
        return tuple(found)

    def _variable(self, expression: Expression, term: terms.VariableTerm) -> CodeValues:
        values: CodeValues = ()
        for index in term.assignments:
            fact = expression.file.facts.assignments[index]
            assigned = self.evaluate(expression.part(fact.value))
            values += (
                or_typed(assigned, self.instances(expression.part(fact.type))) if fact.type else assigned
            )
        settled = [each for each in values if type(each) is not OpenValue]
        if settled and all(isinstance(each, OutsideValue | ContainerValue) for each in settled):
            # What came through a library, or out of an `Option`, may still have a class by a signature.
            values += tuple([each for each in self._typed(expression) if type(each) is InstanceValue])
        return values

    def _attribute(self, expression: Expression, term: terms.AttributeTerm) -> CodeValues:
        written = expression.part(term.of)
        holders = self.evaluate(written)
        if written.is_super:
            own = [v for each, this in self._definitions(expression) for v in self.members.held(each, this)]
            return tuple(own or [v for holder in holders for v in self.members.inherited(holder, term.name)])
        found = [v for holder in holders for v in self.members.attribute(expression.file, holder, term.name)]
        if any(type(each) is FunctionValue for each in found):
            return tuple(found)
        return tuple(self._extension_methods.called_by(expression, term) or found)

    def _this(self, expression: Expression, term: terms.ThisTerm) -> CodeValues:
        this = self.bound_this(expression)
        if this is None:
            return ()
        is_class_method = type(_expr(expression.file, term)) is ex.TypeOf
        return (ClassValue(this.declared),) if is_class_method else (this,)

    def _super(self, expression: Expression, term: terms.Term) -> CodeValues:
        """`super` is the receiver itself. Only the look-up of its members differs."""
        this = self.bound_this(expression)
        return (this,) if this else ()

    @staticmethod
    def bound_this(expression: Expression) -> InstanceValue | ClassValue | None:
        """Return the receiver that the context gives to the method around an expression."""
        row = expression.term.span[0] if expression.term else -1
        for binding in contexts.bindings(expression.context):
            if type(binding) is CallBinding and binding.file is expression.file:
                first_row, _, last_row, _ = binding.file.facts.bodies[binding.body].span
                if first_row <= row <= last_row and isinstance(binding.this, InstanceValue | ClassValue):
                    return binding.this
        return None

    # Parameters and loops.

    def _bound(
        self, expression: Expression, term: terms.ParameterTerm | terms.LoopTerm
    ) -> list[Expression] | None:
        """Return what the context gives to a parameter or to a loop's variable, or None if that is open."""
        for binding in contexts.bindings(expression.context):
            if type(binding) is ItemBinding and binding.variable == (expression.file, term.span):
                yields_key = expression.file.unit.language.loops_over_keys
                return [binding.key if yields_key and binding.key else binding.item]
        if type(term) is not terms.ParameterTerm:
            return None
        called = contexts.call_binding(expression.context, expression.file, term.body)
        if called is None or called.call is None:
            return None
        body, call = expression.file.facts.bodies[term.body], called.call
        fact, position = body.parameters[term.position], term.position - passes_receiver(call, body)
        if position < 0:
            return [call.receiver]
        if fact.is_variadic:
            return call.arguments[position:]
        if fact.name in call.fact.keywords:
            return [call.keyword(fact.name)]
        return [call.argument(position) or expression.part(fact.default)]

    def _parameter(self, expression: Expression, term: terms.ParameterTerm) -> CodeValues:
        file = expression.file
        body = file.facts.bodies[term.body]
        fact = body.parameters[term.position]
        typed = self.instances(expression.part(fact.type))
        bound = self._bound(expression, term)
        if bound is not None:
            return (ListValue(tuple(bound)),) if fact.is_variadic else or_typed(self._all(bound), typed)
        if body.defines is None and body.around.site is not None:
            taker = CallSite(file, body.around.site, expression.context)
            if handed := self._handed(taker, term, typed):
                return handed
        return (OpenValue(OpenVariable(file, term)), *typed)

    def _handed(self, taker: CallSite, term: terms.ParameterTerm, typed: CodeValues) -> CodeValues:
        """Return what a call hands to the callback that is written among its arguments."""
        if taker.name in _ITERATING and term.position == 0:
            if taker.receiver.entries:
                return (OpenValue(OpenVariable(taker.file, term, taker.receiver)), *typed)
            # The items are not known until a caller says which list it is.
            unsettled = tuple(each for each in self.evaluate(taker.receiver) if type(each) is OpenValue)
            if unsettled:
                return (*unsettled, *typed)
        found: list[CodeValue] = []
        for callee in taker.callee.outside:
            if not typed:
                found.append(OutsideValue(f"{callee.name}(#{term.position})", callee.packages, callee, taker))
            found += [replace(v, of=callee, call=taker) if type(v) is OutsideValue else v for v in typed]
        return tuple(found)

    def _loop(self, expression: Expression, term: terms.LoopTerm) -> CodeValues:
        items = expression.part(term.of)
        with_keys = term.with_keys or any(
            type(each) is MapValue and each.yields_pairs for each in items.values
        )
        for binding in contexts.bindings(expression.context):
            if (
                type(binding) is ItemBinding
                and binding.variable == (expression.file, term.span)
                and with_keys
            ):
                return (ListValue((binding.key or expression.part(None), binding.item)),)
        if (bound := self._bound(expression, term)) is not None:
            return self._all(bound)
        found: list[CodeValue] = []
        for value in self.evaluate(items):
            if isinstance(value, ListValue | MapValue):
                found.append(OpenValue(OpenVariable(expression.file, term, items)))
            elif type(value) is OutsideValue:
                found.append(OutsideValue(f"{value.name}[]", value.packages, value))
            elif type(value) is OpenValue:
                found.append(value)
        return tuple(found)

    def _part(self, expression: Expression, term: terms.PartTerm) -> CodeValues:
        found: CodeValues = ()
        is_pair = type(term.of) is terms.LoopTerm and term.of.with_keys
        for value in self.evaluate(expression.part(term.of)):
            if type(value) is ListValue:
                found += self._all(value.items[term.position : term.position + 1])
            elif type(value) is OpenValue or (type(value) is OutsideValue and term.position == int(is_pair)):
                found += (value,)  # In `db, err := Open()`, the first result stands for the call.
        return found

    # Literals.

    def _list(self, expression: Expression, term: terms.ListTerm) -> CodeValues:
        items = []
        for item in term.items:
            items += (
                expression.part(item.of).items if type(item) is terms.SpreadTerm else [expression.part(item)]
            )
        return (ListValue(tuple(items)),)

    def _map(self, expression: Expression, term: terms.MapTerm) -> CodeValues:
        pairs = []
        for key, value in term.pairs:
            given = expression.part(value)
            if key:
                pairs.append((expression.part(key), given))
            else:  # It is spread.
                pairs += given.pairs or [
                    p for each in given.values for p in self.members.exported_pairs(each)
                ]
        return (MapValue(tuple(pairs), expression.file.unit.language.loops_over_pairs),)

    def _joined(self, expression: Expression, term: terms.JoinedTerm) -> CodeValues:
        parts = [expression.part(part) for part in term.parts]
        values = self._all(parts)
        unsettled = tuple(each for each in values if type(each) is OpenValue)
        if any(type(each) is ListValue for each in values):
            items = itertools.chain.from_iterable(part.items for part in parts)
            return (ListValue(tuple(dict.fromkeys(items))), *unsettled)
        if any(part.texts for part in parts):
            return (*standard_library.concatenated(parts), *unsettled)
        return unsettled

    def _function(self, expression: Expression, term: terms.FunctionTerm) -> CodeValues:
        file = expression.file
        defines = file.facts.bodies[term.body].defines
        declared = self.code.declared_in(file, defines[0]) if defines else None
        return (FunctionValue(file, term.body, declared, expression.context),)

    # Calls.

    def result_term(self, file: CodeFile, index: int) -> terms.Term:
        """Return a term for the result of a site, the same one each time."""
        fresh = terms.ResultTerm(file.facts.sites[index].span, None, index)
        return self._result_terms.setdefault((file, index), fresh)

    def targets(self, site: CallSite) -> list[FunctionValue]:
        """Return the functions that a site runs. Of overloads, those that take as many arguments."""
        if site in self._targets:
            return list(self._targets[site])
        found = self._find_targets(site)
        if found:  # None may only mean that the callee is still being evaluated.
            self._targets[site] = list(found)
        return found

    def _find_targets(self, site: CallSite) -> list[FunctionValue]:
        found = []
        if site.callee.is_super and (owner := site.owner) and (cls := owner.parent):
            # `super(...)` runs the method that the one around it overrides, or the base's constructor.
            for base in cls.ancestors:
                is_constructor = self.members.constructor(cls) is owner
                if method := self.members.constructor(base) if is_constructor else base.member(owner.name):
                    return method.functions(self.bound_this(site.callee) or InstanceValue(cls))
            return []
        for callee in self.evaluate(site.callee) if site.kind is not SiteKind.ITEM else ():
            if type(callee) is FunctionValue:
                found.append(callee)
            elif type(callee) is ClassValue and (constructor := self.members.constructor(callee.declared)):
                found += constructor.functions(InstanceValue(callee.declared, site))
            elif type(callee) is InstanceValue and (name := site.file.unit.language.call_method):
                method = callee.declared.member(name)
                found += method.functions(callee) if method and method.kind in CALLABLES else []
        fitting = {each.declared for each in found if _takes(each, site)}
        return [each for each in found if each.declared not in fitting or _takes(each, site)]

    def _result(self, expression: Expression, term: terms.ResultTerm) -> CodeValues:
        site = CallSite(expression.file, term.site, expression.context)
        if site.kind is SiteKind.ITEM:
            return self._item(site)
        if known := standard_library.result(site):
            return known
        found: CodeValues = ()
        callees = self.evaluate(site.callee)
        if _is_named_slice(site, callees):
            return (ListValue(tuple(site.arguments)),)
        for callee in callees:
            if type(callee) is OutsideValue:
                arguments = tuple(each.instances for each in site.type_arguments) or callee.type_arguments
                found += (OutsideValue(f"{callee.name}()", callee.packages, callee, site, arguments),)
            elif type(callee) is ClassValue:
                found += self._constructed(expression, site, callee.declared)
            elif type(callee) is OpenValue:
                found += (callee,)
        if any(isinstance(callee, FunctionValue | InstanceValue) for callee in callees):
            returned = tuple(
                value for target in self.targets(site) for value in self._all(site.results(target))
            )
            found += or_typed(returned, self._typed(expression))
        return found

    def _constructed(self, expression: Expression, site: CallSite, cls: Declared) -> CodeValues:
        """Return the instance that a call of a class makes, with its type arguments."""
        typed = (
            each for each in self._typed(expression) if type(each) is InstanceValue and each.declared is cls
        )
        arguments = next((each.arguments for each in typed), ())
        if _generation(site) > MAX_GENERATIONS:
            return (InstanceValue(cls, None, arguments, is_exact=True),)
        return (InstanceValue(cls, site, arguments),)

    def _item(self, site: CallSite) -> CodeValues:
        """Evaluate `holder[key]`. With a key that is not known, it is any of the holder's items."""
        keys = site.argument(0).literals
        values: CodeValues = tuple(
            each for each in self.evaluate(site.argument(0)) if type(each) is OpenValue
        )
        for holder in self.evaluate(site.callee):
            if type(holder) is MapValue:
                values += self._all(
                    item for key, item in holder.pairs if not keys or set(key.literals) & set(keys)
                )
            elif type(holder) is ListValue:
                values += self._all(
                    item for place, item in enumerate(holder.items) if not keys or place in keys
                )
            elif type(holder) is OutsideValue:
                values += (OutsideValue(f"{holder.name}[]", holder.packages, holder, site),)
            elif type(holder) is OpenValue:
                values += (holder,)
        return values


def _expr(file: CodeFile, term: terms.Term | None) -> ex.Expr | None:
    """Return a term's expression for the resolver."""
    return None if term is None or term.expr is None else file.facts.expressions[term.expr]


def _is_named_slice(site: CallSite, types: CodeValues) -> bool:
    """True for Go's `Routes{a, b}`, after `type Routes []Route`."""
    if site.kind is not SiteKind.NEW or site.file.unit.family != "go" or not site.fact.arguments:
        return False
    declarations = [each.declared.entity.declaration for each in types if type(each) is ClassValue]
    forms = [base.form for each in declarations for base in each.bases if type(base) is ex.Builtin]
    return ex.Form.SEQUENCE in forms or site.matches(_OUTSIDE_SLICES)


def _generation(construction: CallSite) -> int:
    """Count the objects of which each made the next, up to the one that a call makes."""
    count, context = 1, construction.context
    while type(context) is CallBinding and type(context.this) is InstanceValue and context.this.call:
        count, context = count + 1, context.this.call.context
    return count


def _takes(function: FunctionValue, call: CallSite) -> bool:
    """Say whether a function takes as many arguments as a call has."""
    if function.body is None:
        return False
    body = function.file.facts.bodies[function.body]
    return body.takes(len(call.fact.arguments) + len(call.fact.keywords) + passes_receiver(call, body))


_RULES: dict[type, Callable[[TermEvaluator, Expression, Any], CodeValues]] = {
    terms.UnknownTerm: lambda evaluator, expression, term: (),
    terms.JoinedTerm: TermEvaluator._joined,
    terms.ListTerm: TermEvaluator._list,
    terms.MapTerm: TermEvaluator._map,
    terms.SpreadTerm: lambda evaluator, expression, term: evaluator.evaluate(expression.part(term.of)),
    terms.NameTerm: TermEvaluator._name,
    terms.VariableTerm: TermEvaluator._variable,
    terms.AttributeTerm: TermEvaluator._attribute,
    terms.ResultTerm: TermEvaluator._result,
    terms.ParameterTerm: TermEvaluator._parameter,
    terms.LoopTerm: TermEvaluator._loop,
    terms.PartTerm: TermEvaluator._part,
    terms.FunctionTerm: TermEvaluator._function,
    terms.ChoiceTerm: lambda evaluator, expression, term: evaluator._all(map(expression.part, term.options)),
    terms.ThisTerm: TermEvaluator._this,
}
