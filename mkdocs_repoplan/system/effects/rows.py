"""Finds the entity that an expression is about.

Most ORMs are outside the repository, so the types of their results are unknown. The entity is instead carried
along a chain, from where the code names it: `Order.objects.filter(...).first()` is about `Order`, because
`objects`, `filter` and `first` are in the ORM's vocabulary. A relation leads on to its target. Any other
member ends the chain, so the `update` of `order.options.update(...)` is no write.
"""

import re
from collections.abc import Iterable, Sequence
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from mkdocs_repoplan.languages.kinds import CALLABLES
from mkdocs_repoplan.languages.lowering import terms
from mkdocs_repoplan.system.code import patterns
from mkdocs_repoplan.system.code.call_site import CallSite
from mkdocs_repoplan.system.code.codebase import SourceCode
from mkdocs_repoplan.system.code.declared import Declared
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.code.values import (
    ClassValue,
    CodeValue,
    ContainerValue,
    FunctionValue,
    InstanceValue,
    ListValue,
    OutsideValue,
)
from mkdocs_repoplan.system.effects.inherited import InheritedMethods
from mkdocs_repoplan.system.effects.rules import CurrentUser, QueryCall
from mkdocs_repoplan.system.effects.table_paths import table_named_by
from mkdocs_repoplan.system.effects.vocabulary import Vocabulary
from mkdocs_repoplan.system.model import Cardinality, DataEntity, EntityRelation

_MAX_STEPS = 40
_MAX_WORK = 2000
"""An expression is traced back so far, and through so many others, before it counts as about no entity."""
_TO_ONE = (Cardinality.ONE_TO_ONE, Cardinality.MANY_TO_ONE)
_COLLECTIONS = ("list", "tuple", "set", "sorted", "reversed", "next", "iter", "Array.from")
"""Built-in functions that hand on the rows that they are given."""
_MAPPING = ("map", "flatMap", "flat_map", "collect")
_FOR_EACH = (*_MAPPING, "each", "each_with_index", "find_each", "forEach", "ForEach", "ifPresent", "filter")
"""Methods that hand one row at a time to their callback."""


class Holder(Enum):
    """What kind of thing has the rows."""

    QUERY = auto()
    """The entity's class, a manager, a repository, a query, or what a query gave."""
    ROW = auto()
    """An instance of the entity's class."""
    LIST = auto()
    """A list in memory, whose methods do nothing to the database."""


class Rows(NamedTuple):
    """Some rows of an entity."""

    entity: str
    holder: Holder = Holder.QUERY
    linked_from: str | None = None
    """For those of a relation to many: the entity that changes when one is added or removed."""


class RowFinder:
    """Answers for the expressions of one family of languages."""

    def __init__(
        self, code: SourceCode, entities: Sequence[DataEntity], words: Vocabulary, inherited: InheritedMethods
    ) -> None:
        self.code, self.words, self.inherited = code, words, inherited
        self.by_name = {each.name: each for each in entities}
        self._by_id = {each.id: each.name for each in entities if each.id}
        # JPA's own query language names classes where SQL names tables.
        self.by_table = {each.name.lower(): each.name for each in entities}
        self.by_table |= {each.table.rpartition(".")[2].lower(): each.name for each in entities if each.table}
        self._classes = {each.name: cls for each in entities if (cls := code.declared(each.id or ""))}
        self.scope_names = {name for cls in self._classes.values() for name in words.scopes(cls)}
        self._client_members = {
            each.name[:1].lower() + each.name[1:]: each.name
            for each in entities
            if each.framework in words.with_entity_members
        }
        self._known: dict[Expression, tuple[Rows, ...]] = {}
        self._of_outside_values: dict[object, list[Rows]] = {}
        self._steps = self._work_limit = 0

    def entity_of(self, cls: Declared) -> str | None:
        """Return the entity that a class is, or inherits its table from."""
        for each in (cls, *cls.ancestors):
            if each.id in self._by_id:
                return self._by_id[each.id]
        return None

    def targets(self, site: CallSite) -> list[FunctionValue]:
        """Return the functions that a site runs, also where its receiver is a row that an ORM gave."""
        found = site.targets
        if found or site.name not in self._method_names or not site.receiver or site.is_of_super:
            return found
        for rows in self.of(site.receiver):
            cls = self._classes.get(rows.entity)
            method = cls.member(site.name) if cls and rows.holder is not Holder.LIST else None
            # A query has the ORM's `delete`, whatever the class of its rows overrides.
            is_of_query = rows.holder is Holder.QUERY and self.words.keeps_entity(site.name, exactly=True)
            if cls and method and method.kind in CALLABLES and not is_of_query:
                found = [*found, *method.functions(InstanceValue(cls))]
        return found

    @cached_property
    def _method_names(self) -> set[str]:
        classes = {each for cls in self._classes.values() for each in (cls, *cls.ancestors)}
        return {member.name for cls in classes for member in cls.members if member.kind in CALLABLES}

    @cached_property
    def _users(self) -> dict[CurrentUser, list[Rows]]:
        """The entity of whoever is signed in, for each way to get it."""
        found = {}
        for rule in self.words.current_users:
            names = [name for name, cls in self._classes.items() if cls.extends(rule.base)]
            if rule.entity in self.by_name or rule.entity in self.words.relation_targets:
                names.append(rule.entity)
            found[rule] = [Rows(names[0], Holder.ROW)] if names else []
        return found

    def of(self, expression: Expression) -> tuple[Rows, ...]:
        """Return the rows that an expression may stand for."""
        if not expression or type(expression.term) is terms.LiteralTerm or not self.words.names:
            return ()
        if expression not in self._known:
            if expression.is_super and expression.file.unit.family == "ruby":
                return ()  # There it is a call, whose result may be anything.
            if not self._steps:
                self._work_limit = len(self._known) + _MAX_WORK
            elif self._steps > _MAX_STEPS or len(self._known) > self._work_limit:
                return ()
            self._known[expression] = ()
            self._steps += 1
            found = (
                self._by_relation(expression)
                or self._by_value(expression)
                or self._by_syntax(expression)
                or self._of_current_user(expression)
            )
            self._steps -= 1
            self._known[expression] = tuple(dict.fromkeys(found))
        return self._known[expression]

    def of_all(self, expressions: Iterable[Expression]) -> list[Rows]:
        return [rows for each in expressions for rows in self.of(each)]

    def of_receiver(self, site: CallSite) -> Sequence[Rows]:
        """Return the rows on which a method is called. A bare name may be a method of `this`."""
        if site.receiver or not site.file.unit.language.implicit_this:
            return self.of(site.receiver)
        return [Rows(each.entity) for each in self.of_this(site.callee, site.owner)]

    def of_this(self, expression: Expression, method: Declared | None) -> list[Rows]:
        """Return the rows that the receiver of the method around an expression is."""
        this = self.code.evaluator.bound_this(expression)
        if this is None and method is not None and method.parent is not None:
            this = InstanceValue(method.parent)
        return self._of_value(this) if this else []

    # By the values that the evaluator finds.

    def _by_value(self, expression: Expression) -> list[Rows]:
        return [rows for value in expression.values for rows in self._of_value(value)]

    def _of_value(self, value: CodeValue) -> list[Rows]:
        if isinstance(value, ClassValue | InstanceValue):
            if entity := self.entity_of(value.declared):
                return [Rows(entity, Holder.ROW if type(value) is InstanceValue else Holder.QUERY)]
            return self._of_repository(value) if type(value) is InstanceValue else []
        if type(value) is OutsideValue:
            key = value.name, value.packages, value.type_arguments
            if key not in self._of_outside_values:
                self._of_outside_values[key] = self._of_outside(value)
            return list(self._of_outside_values[key])
        if type(value) is ContainerValue:
            held = self._named_by(self.code.evaluator.contents(value))
        elif type(value) is ListValue:
            held = self.of_all(value.items)
        else:
            return []
        return [Rows(each.entity, Holder.LIST) for each in held]

    def _of_outside(self, value: OutsideValue) -> list[Rows]:
        arguments = [each for of_parameter in value.type_arguments for each in of_parameter]
        if value.matches(self.words.holders):
            return self._named_by(arguments)
        if value.matches(self.words.wrappers):
            return [Rows(each.entity, Holder.LIST) for each in self._named_by(arguments)]
        names = [name for name, classes in self.words.library_entities if value.matches(classes)]
        return [Rows(name) for name in names if name not in self.by_name]

    def of_method_reference(self, argument: Expression) -> list[Rows]:
        """Return the entity of a repository whose method is passed on, as in `.map(orders::save)`."""
        if not argument.holder or not self.words.keeps_entity(argument.last_name):
            return []
        holders = argument.holder.values
        return [rows for each in holders if type(each) is InstanceValue for rows in self._of_repository(each)]

    def _of_repository(self, value: InstanceValue) -> list[Rows]:
        """Return the entity of a class such as `interface Orders extends JpaRepository<Order, Long>`."""
        for base in value.declared.outside_bases:
            if base.matches(self.words.holders):
                own = (self.code.evaluator.members.converted(each) for each in value.arguments)
                return self._named_by(
                    each for arguments in (*base.type_arguments, *own) for each in arguments
                )[:1]
        return []

    def _named_by(self, values: Iterable[CodeValue]) -> list[Rows]:
        """Return the entities among some instances or classes."""
        names = (
            self.entity_of(each.declared) for each in values if isinstance(each, ClassValue | InstanceValue)
        )
        return [Rows(name) for name in names if name]

    # By how the expression is written.

    def _by_relation(self, expression: Expression) -> list[Rows]:
        """Return the target of `row.relation` or `row.relation()`."""
        site, name = expression.site, member_name(expression)
        if site is not None and patterns.matches([name], self.words.relation_calls):
            name = site.argument(0).text or ""
        if name not in self.words.relation_names:
            return []
        if site is not None:
            holders = self.of_receiver(site)
        elif type(expression.term) is terms.AttributeTerm:
            holders = self.of(expression.part(expression.term.of))
        elif type(expression.term) is terms.NameTerm:
            holders = [rows for each in expression.named for rows in self.of_this(expression, each)]
        else:
            return []
        return [
            rows
            for holder in holders
            for rows in self._related(holder.entity, name, is_called=site is not None)
        ]

    def _related(self, entity: str, name: str, *, is_called: bool) -> list[Rows]:
        for relation in self.words.relations.get((entity, name), ()):
            if relation.cardinality in _TO_ONE:
                return [Rows(relation.target, Holder.QUERY if is_called else Holder.ROW)]
            if relation.cardinality is Cardinality.MANY_TO_MANY:
                return [Rows(relation.target, Holder.QUERY, self._join_entity(entity, relation) or entity)]
            return [Rows(relation.target, Holder.QUERY, relation.target)]
        return []

    def _join_entity(self, owner: str, relation: EntityRelation) -> str | None:
        """Return the entity that links both sides of a relation, if the relation's declaration names it."""
        file = self.code.files.get(relation.place.path)
        lines = file.lines[relation.place.start - 1 : relation.place.end] if file else []
        words = {word.lower() for line in lines for word in re.findall(r"\w+", line)}
        sides = {owner, relation.target}
        for entity in self.by_name.values():
            is_named = entity.name not in sides and words & {entity.name.lower(), entity.table}
            if is_named and sides <= {each.target for each in entity.relations}:
                return entity.name
        return None

    def _by_syntax(self, expression: Expression) -> list[Rows]:
        term = expression.term
        if self.words.table_paths and (entity := self.by_table.get(table_named_by(expression) or "")):
            return [Rows(entity)]
        if site := expression.site:
            return self._of_result(site) or self._of_stand_ins(expression)
        if type(term) is terms.AttributeTerm:
            holder = expression.part(term.of)
            if term.name in self._client_members and not holder.classes and not holder.pairs:
                return [Rows(self._client_members[term.name])]
            if passed := self._passed_on(self.of(holder), term.name):
                return passed
        if sources := self.code.evaluator.sources(expression):
            return self.of_all(sources)
        if type(term) is terms.PartTerm:
            return self._of_part(expression.part(term.of), term.position)
        if isinstance(term, terms.LoopTerm | terms.SpreadTerm):
            held_by = Holder.ROW if type(term) is terms.LoopTerm else Holder.QUERY
            return [Rows(each.entity, held_by) for each in self.of(expression.part(term.of))]
        return self._of_stand_ins(expression) or self._of_callback(expression)

    def _of_part(self, whole: Expression, position: int) -> list[Rows]:
        """Return the rows of one part of an unpacked value. Of an ORM's result, they are the first."""
        if lists := [each for each in whole.values if type(each) is ListValue]:
            return self.of_all(item for each in lists for item in each.items[position : position + 1])
        # In `for key, row := range rows`, they are the second.
        row_position = 1 if type(whole.term) is terms.LoopTerm and whole.term.with_keys else 0
        return [Rows(each.entity, Holder.ROW) for each in self.of(whole)] if position == row_position else []

    def _of_current_user(self, expression: Expression) -> list[Rows]:
        spelled = [_spelled(expression)] if self._users else []
        return next(
            (rows for rule, rows in self._users.items() if patterns.matches(spelled, rule.written)), []
        )

    def _of_stand_ins(self, expression: Expression) -> list[Rows]:
        return next(filter(None, map(self.of_all, self.inherited.stand_ins(expression))), [])

    def _of_callback(self, expression: Expression) -> list[Rows]:
        """Return the rows of `order` in `orders.each { |order| ... }`."""
        term, file = expression.term, expression.file
        if type(term) is not terms.ParameterTerm:
            return []
        body = file.facts.bodies[term.body]
        if body.defines or body.around.site is None:
            return []
        taker = CallSite(file, body.around.site, expression.context)
        if taker.matches(self.words.unwrapping_calls):
            return [Rows(each.entity, Holder.ROW) for each in self.of(taker.argument(term.position))]
        if term.position:
            return []
        holder = Holder.ROW if taker.name in _FOR_EACH else Holder.QUERY
        return [Rows(each.entity, holder) for each in self.of(taker.receiver)]

    def _passed_on(self, holders: Iterable[Rows], name: str) -> list[Rows]:
        """Return the rows of `holder.name`, where the ORM or a scope of the entity has that name."""
        given = Holder.ROW if patterns.matches([name], self.words.one_row) else Holder.QUERY
        found = []
        for rows in holders:
            if self.words.keeps_entity(name) or self.is_scope(rows.entity, name):
                stays_list = rows.holder is Holder.LIST and given is Holder.QUERY
                found.append(Rows(rows.entity, Holder.LIST if stays_list else given))
        return found

    def is_scope(self, entity: str, name: str) -> bool:
        """Say whether an entity's class declares a query method of this name."""
        cls = self._classes.get(entity)
        return cls is not None and name in self.words.scopes(cls)

    def _of_result(self, site: CallSite) -> list[Rows]:
        if site.kind is terms.SiteKind.ITEM:
            return [Rows(each.entity) for each in self.of(site.callee)]
        if (rule := self.words.call_rule(site)) and (given := self.of_argument(site, rule)):
            return [Rows(each.entity) for each in given]
        if found := self.of_all(each for target in self.targets(site) for each in site.results(target)):
            return found
        if site.name in _MAPPING and site.receiver:
            mapper = site.argument(0)
            lambdas = [function for function in mapper.functions if not function.declared]
            results = (each for function in lambdas for each in site.results(function))
            mapped = self.of_method_reference(mapper) or self.of_all(results)
            return [Rows(each.entity, Holder.LIST) for each in mapped]
        if site.name in _COLLECTIONS and site.matches(_COLLECTIONS):
            return list(self.of(site.argument(0)))
        if site.kind is terms.SiteKind.CALL and not site.receiver and site.callee.classes == []:
            return self._passed_on(self.of_receiver(site), site.name)
        return self._passed_on(self.of(site.receiver), site.name) or list(self.of(site.callee))

    def of_argument(self, site: CallSite, rule: QueryCall) -> list[Rows]:
        """Return the entity that a call is given. A column, such as `Order.id`, stands for its own."""
        if rule.of_user:
            return next(iter(self._users.values()), [])
        argument = site.pick(rule.entity)
        if rule.names_table:
            tables = [text.partition(" ")[0] for text in argument.texts]
            return [Rows(self.by_table[each]) for each in tables if each in self.by_table][:1]
        typed = self._named_by(value for each in site.type_arguments for value in each.instances)
        if found := typed or list(self.of(argument)):
            return found
        if type(argument.term) is terms.AttributeTerm:
            holders = argument.part(argument.term.of).values
            return self._named_by(each for each in holders if type(each) is ClassValue)
        return []


def member_name(expression: Expression) -> str:
    """Return an expression's last name as an entity's record has it, without the `$` of PHP."""
    return expression.last_name.removeprefix("$")


def _spelled(expression: Expression) -> str:
    """Return the names in a chain such as `auth()->user()`, joined by dots."""
    names = []
    while expression:
        if site := expression.site:
            expression = site.callee
            continue
        term = expression.term
        if type(term) is terms.ParameterTerm:
            names.append(expression.file.facts.bodies[term.body].parameters[term.position].name)
        else:
            names.append("this" if type(term) is terms.ThisTerm else expression.last_name)
        expression = expression.holder
    return ".".join(name.removeprefix("$") for name in reversed(names))
