"""Follows the member paths by which a subclass tells its library base what to work on."""

from collections.abc import Iterable

from mkdocs_repoplan.languages.kinds import CALLABLES, CLASSES
from mkdocs_repoplan.languages.lowering.terms import ParameterTerm
from mkdocs_repoplan.system.code import patterns
from mkdocs_repoplan.system.code.call_site import CallSite
from mkdocs_repoplan.system.code.declared import Declared
from mkdocs_repoplan.system.code.expression import Expression, results_of
from mkdocs_repoplan.system.code.patterns import Names
from mkdocs_repoplan.system.code.values import InstanceValue
from mkdocs_repoplan.system.effects.rules import InheritedMethod


class InheritedMethods:
    """The `inherited` rules of the frameworks in use."""

    def __init__(self, rules: Iterable[InheritedMethod]) -> None:
        self._rules = list(rules)
        self.names = {rule.method for rule in self._rules}

    def rule(self, cls: Declared, method: str) -> InheritedMethod | None:
        """Return the rule for a method of one of a class's library bases."""
        return next((each for each in self._rules if each.method == method and cls.extends(each.base)), None)

    def switch(self, cls: Declared, call: CallSite) -> Expression:
        """Return the argument that keeps a call of a library's method from doing anything if it is false."""
        rule = self.rule(cls, call.name)
        return call.pick(rule.only_if if rule else None)

    def serving(self, cls: Declared, http_method: str) -> list[str]:
        """Return the names of the inherited methods that answer an HTTP method."""
        rules = (each for each in self._rules if http_method in patterns.each(each.serves))
        return list(dict.fromkeys(each.method for each in rules if cls.extends(each.base)))

    def members(self, cls: Declared, path: str) -> list[Expression]:
        """Return what a member path holds or returns."""
        *through, name = path.split(".")
        found = []
        for holder in self.holders(cls, through):
            member = holder.member(name)
            if member is None:
                continue
            this = InstanceValue(holder)
            if member.kind not in CALLABLES:
                found += member.file.code.evaluator.members.given(member, this)
            for function in member.functions(this):
                found += results_of(function)
        return found

    def holders(self, cls: Declared, names: Iterable[str]) -> list[Declared]:
        """Return the classes to which a sequence of member names leads."""
        holders = [cls]
        for name in names:
            found = []
            for holder in holders:
                member = holder.member(name)
                if member is not None and member.kind in CLASSES:
                    found.append(member)
                else:
                    found += [each for value in self.members(holder, name) for each in value.classes]
            holders = found
        return holders

    def stand_ins(self, expression: Expression) -> list[list[Expression]]:
        """Return what the library puts in the place of an inherited call, or of an override's parameter.

        There is one list for each member path of the rule, in their order.
        """
        term, file = expression.term, expression.file
        if (site := expression.site) and site.name in self.names:
            for cls in site.receiver.classes:
                if rule := self.rule(cls, site.name):
                    return self._at(cls, rule.gives)
        elif type(term) is ParameterTerm and term.position == 0:
            defines = file.facts.bodies[term.body].defines
            method = file.code.declared_in(file, defines[0]) if defines else None
            if method and method.parent and (rule := self.rule(method.parent, method.name)):
                return self._at(method.parent, rule.receives)
        return []

    def _at(self, cls: Declared, paths: Names) -> list[list[Expression]]:
        return [self.members(cls, path) for path in patterns.each(paths)]

    def classes_of(self, expression: Expression) -> list[Declared]:
        """Return the classes that an expression is an instance of, also where the library made it."""
        if found := expression.classes:
            return found
        for origin in expression.origins:
            for stand_ins in self.stand_ins(origin):
                found += [cls for each in stand_ins for cls in each.classes]
        return list(dict.fromkeys(found))
