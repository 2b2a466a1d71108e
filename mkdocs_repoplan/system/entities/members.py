"""Reads what the members of a model say: the calls that declare them, their types and their states."""

import re
from collections.abc import Iterable, Iterator

from mkdocs_repoplan.languages.kinds import CALLABLES, CLASSES, Kind
from mkdocs_repoplan.languages.lowering.terms import AttributeTerm, SiteKind, ThisTerm
from mkdocs_repoplan.system.code import patterns
from mkdocs_repoplan.system.code.call_site import CallSite
from mkdocs_repoplan.system.code.codebase import SourceCode
from mkdocs_repoplan.system.code.declared import Declared
from mkdocs_repoplan.system.code.expression import Expression, results_of
from mkdocs_repoplan.system.code.patterns import Names
from mkdocs_repoplan.system.code.values import (
    ClassValue,
    CodeValues,
    ContainerValue,
    FunctionValue,
    InstanceValue,
    OutsideValue,
)
from mkdocs_repoplan.system.entities.mappings import LinkTarget
from mkdocs_repoplan.system.entities.rules import ClassOption
from mkdocs_repoplan.system.model import Place

_COLLECTION = re.compile(
    r"\[\]|\b(?:\w*(?:List|Set|Collection|Array|Enumerable|Map)|list|set|dict|Sequence|\w+OnlyMapped|DynamicMapped)[\[<]"
)
_NO_CLASS = ("None", "null", "undefined")
_ENUM_BASES = ("enum.*", "*Choices", "*Enum")
_QUOTED = re.compile(r"""["']([^"']*)["']""")
_TEXT_UNION = re.compile(r"""Literal\[[^\]]*\]|^\|?\s*["'][^"']*["']\s*\|.*""")
_KOTLIN_COMPUTED = re.compile(r"\sget\(\)|\sby\s")
_MIGRATION_FOLDER = re.compile(r"(?:^|/)(?:[\w.-]*migrat(?:e|ions?)|alembic)/", re.IGNORECASE)


def is_migration(path: str) -> bool:
    """True for a file among migrations, whose models and tables show an earlier state."""
    return bool(_MIGRATION_FOLDER.search(path))


def has_modifier(declared: Declared, *words: str) -> bool:
    """Say whether one of these words, such as `static`, stands before a definition's name."""
    before = re.split(rf"\b{re.escape(declared.name)}\b", declared.symbol.signature)[0]
    return not set(words).isdisjoint(before.split())


def lacks_backing_field(member: Declared) -> bool:
    """True for a Kotlin property that a getter or a delegate computes, and that holds no value itself."""
    signature = member.symbol.signature
    is_computed = member.file.path.endswith(".kt") and bool(_KOTLIN_COMPUTED.search(signature))
    return is_computed and not member.value and not re.search(r"\bfield\b", signature)


def name_of(member: Declared) -> str:
    """Return the name by which code reaches a member. PHP declares it with a `$`."""
    return member.name.lstrip("$")


def place_of_member(member: Declared) -> Place:
    """Return the lines of a member. Where a field and a method share their name, those of the field."""
    if member.kind is Kind.METHOD and member.written_type:
        return member.written_type.place
    return member.place


def is_call_of(site: CallSite, names: Names) -> bool:
    """Say whether a site calls one of these outside names, or the project's subclass of one."""
    if type(site.receiver.term) is ThisTerm and not site.callee.values:
        # A trait does not know the class that will use it.
        return site.name in map(patterns.last_part, patterns.expanded(names))
    return site.matches(names) or any(cls.extends(names) for cls in site.callee.classes)


def decorator_of(declared: Declared, names: Names) -> CallSite | None:
    """Return a definition's first decorator with one of these names."""
    return next((site for site in declared.decorators if site.matches(names)), None)


def options_of(site: CallSite, names: Names) -> Expression:
    """Return a keyword of a call, or of a call around it such as Rails' `with_options`."""
    return next(filter(None, (each.keyword(names) for each in [site, *site.enclosing])), site.argument(None))


def returned_by(functions: Iterable[FunctionValue]) -> list[Expression]:
    """Return the expressions that any of some functions return."""
    return [result for function in functions for result in results_of(function)]


def values_of(member: Declared) -> list[Expression]:
    """Return the value of a field, or what a method returns."""
    if member.value:
        return [member.value]
    return returned_by(member.functions()) if member.kind in CALLABLES else []


def call_chain(expression: Expression) -> Iterator[CallSite]:
    """Yield the calls of `a().b().c()`, from the last to the first."""
    while site := expression.site:
        yield site
        expression = site.receiver


def root_of(expression: Expression) -> Expression:
    """Return the `a` of `a.b.c`."""
    while type(expression.term) is AttributeTerm:
        expression = expression.part(expression.term.of)
    return expression


def holder_id(site: CallSite) -> str | None:
    """Return the id of the variable that is declared with the result of a call."""
    file = site.file
    for qualname, indexes in file.facts.variables.items():
        values = (Expression(file, file.facts.assignments[index].value) for index in indexes)
        if any(site in call_chain(value) for value in values):
            return found.id if (found := file.code.declared_in(file, qualname)) else None
    return None


def declaring_calls(member: Declared) -> list[CallSite]:
    """Return the calls that may say what a member is: decorators, its value, and those in its type."""
    if member.kind in CLASSES:
        return []
    found = list(member.decorators)
    for value in values_of(member):
        calls = [site for origin in value.origins for site in call_chain(origin)] + value.made_by
        # A method that merely returns a field is not that field.
        found += [site for site in calls if member.value or site.owner is member]
    pending = [member.written_type]
    for written in pending:
        for site in filter(None, (origin.site for origin in written.origins)):
            if site not in found:
                found.append(site)
                pending += site.arguments if site.kind is SiteKind.ITEM else []
    return [site for site in found if site.kind is not SiteKind.ITEM]


def own_member(cls: Declared, name: str) -> Declared | None:
    """Return a member that a class does not merely inherit. The name may be dotted."""
    return cls.file.code.declared(f"{cls.id}.{name}") or next(
        (each for each in cls.members if each.name == name), None
    )


def stated(cls: Declared, options: Iterable[ClassOption]) -> Expression:
    """Return the first of these options that a class itself states."""
    for option in options:
        found: list[Expression] = []
        if site := decorator_of(cls, option.decorator):
            has_selector = option.argument is not None or option.keyword
            value = site.pick(option) if has_selector else site.result
            found = [] if value.pairs else [value]  # A map at that position holds the other options.
        elif option.member:
            member = own_member(cls, option.member)
            found = (values_of(member) if member else []) or _assigned_in_body(cls, option.member)
        if any(found):
            return found[0]
    return Expression(cls.file, None)


def _assigned_in_body(cls: Declared, name: str) -> list[Expression]:
    """Return the `x` of `self.name = x` in the body of a class."""
    facts = (cls.file.facts.assignments[index] for index in cls.file.assignments_to.get(name, ()))
    return [Expression(cls.file, fact.value) for fact in facts if fact.around.owner == cls.entity.qualname]


def is_on(option: Expression) -> bool:
    """True for an option that is written and is not false."""
    return bool(option) and option.literals not in ([False], [None])


# Types.


def type_name(written_type: Expression) -> str:
    """Return a type as it is written, without the colon that introduces it."""
    return written_type.source.lstrip(": ")


def is_collection(written_type: Expression) -> bool:
    """True for a type such as `list[Order]`, `Order[]` or `ICollection<Order>`."""
    return bool(_COLLECTION.search(written_type.source))


def classes_in(written_type: Expression) -> list[Declared]:
    """Return the repository's classes that a type mentions, however it wraps them."""
    return classes_among(written_type.instances, written_type.file.code)


def classes_among(values: CodeValues, code: SourceCode) -> list[Declared]:
    """Return the repository's classes that values are or hold."""
    found, pending = [], list(values)
    for value in pending:
        if isinstance(value, InstanceValue | ClassValue):
            found.append(value.declared)
        elif type(value) is OutsideValue:
            pending += [each for argument in value.type_arguments for each in argument]
        elif type(value) is ContainerValue:
            pending += code.evaluator.contents(value)
    return list(dict.fromkeys(found))


def target_of_type(written_type: Expression) -> LinkTarget | None:
    """Return the class that a type such as `Optional["Order"]` or `Set<Order>` is about."""
    names = [name for name in re.findall(r"[^\W\d]\w*", written_type.source) if name not in _NO_CLASS]
    if not names:
        return None
    classes = classes_in(written_type)
    return LinkTarget(classes[-1]) if classes else LinkTarget(name=names[-1])


def target_of(argument: Expression) -> LinkTarget | None:
    """Return the class that an argument is, names in a text, or returns."""
    for expression in [argument, *returned_by(argument.functions)]:
        if classes := expression.classes:
            return LinkTarget(classes[0])
        if text := expression.text:
            return LinkTarget(name=re.sub(r"::|\\", ".", text).strip("."))
        for value in expression.outside:
            if (name := value.name.rpartition(".")[2]).isidentifier():
                return LinkTarget(name=name)
    return None


# States.


def is_enum(cls: Declared) -> bool:
    """True for an enumeration, also in a language where that is a class like any other."""
    return cls.kind is Kind.ENUM or cls.extends(_ENUM_BASES)


def enum_states(classes: Iterable[Declared]) -> tuple[str, ...]:
    """Return the members of the first enumeration: each by its text, or else by its name."""
    for cls in filter(is_enum, classes):
        cases = [each for each in cls.members if is_case(each)]
        return tuple(next((item.text for item in each.value.items[:1]), None) or each.name for each in cases)
    return ()


def is_case(member: Declared) -> bool:
    """True for a member of an enumeration that is one of its values."""
    if member.kind in CALLABLES or member.kind in CLASSES or member.name.startswith("_"):
        return False
    return not member.written_type and not has_modifier(member, "const")


def states_of_type(written_type: Expression) -> tuple[str, ...]:
    """Return the values of an enumeration, or of a union of texts."""
    if union := _TEXT_UNION.search(type_name(written_type)):
        return tuple(_QUOTED.findall(union[0]))
    return enum_states(classes_in(written_type))


def states_of(choices: Expression) -> tuple[str, ...]:
    """Return the values of an enumeration, the keys of a map, or the items of a list, which may be pairs.

    A list of which a part is unknown gives none.
    """
    for origin in choices.origins:
        term = origin.site.fact.callee if origin.site else origin.term
        holder = origin.part(term.of if type(term) is AttributeTerm else None)  # Of `State.choices`.
        if states := enum_states([*origin.classes, *holder.classes]):
            return states
    found = []
    for key, item in choices.entries:
        first = key or next(iter(item.items), item)
        number = next((str(each) for each in first.literals if isinstance(each, int)), None)
        found.append(first.text if number is None else first.last_name or number)
    return () if None in found else tuple(dict.fromkeys(filter(None, found)))
