"""The fields of a class that a library can fill with settings."""

from __future__ import annotations

import re
from dataclasses import dataclass

from mkdocs_repoplan.languages.kinds import Kind
from mkdocs_repoplan.languages.lowering import terms
from mkdocs_repoplan.system.code.call_site import CallSite
from mkdocs_repoplan.system.code.declared import Declared
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.code.patterns import Names
from mkdocs_repoplan.system.code.values import InstanceValue
from mkdocs_repoplan.system.model import Place
from mkdocs_repoplan.system.settings.readings import default_text

MAX_NESTING = 5
"""Of classes in the fields of each other."""
_EMPTY_VALUE = re.compile(r"default|[sS]tring\.Empty|new[\w\s<>,.?]*\(\)|\[\]|(?:empty|mutable)\w+\(\)")


@dataclass(frozen=True)
class FilledField:
    """A field. One of a Go struct without a name has no symbol, so `declared` is the field around it."""

    declared: Declared
    index: int
    """Of its declaration among the file's assignments."""

    @property
    def _fact(self) -> terms.AssignmentFact:
        return self.declared.file.facts.assignments[self.index]

    def _expression(self, term: terms.Term | None) -> Expression:
        return Expression(self.declared.file, term)

    @property
    def name(self) -> str:
        return self._expression(self._fact.target).last_name

    @property
    def place(self) -> Place:
        return self.declared.file.place(self._fact.span)

    @property
    def summary(self) -> str:
        """The first paragraph of its documentation."""
        return summary_of(self.declared) if self.declared.name == self.name else ""

    @property
    def tag(self) -> str:
        """The text of a Go field's tag, with which its declaration ends."""
        file, end = self.declared.file, self._fact.span[2:]
        for index, site in enumerate(file.facts.sites) if file.unit.family == "go" else ():
            if site.kind is terms.SiteKind.DECORATOR and site.span[2:] == end:
                return CallSite(file, index).argument(0).text or ""
        return ""

    def default(self, annotation_names: Names) -> str | None:
        """Return its first value, or the default of the constructor's parameter that it is."""
        file, value, annotations = self.declared.file, self._fact.value, self.declared.decorators
        if type(value) is terms.ParameterTerm:
            parameter = file.facts.bodies[value.body].parameters[value.position]
            value = parameter.default
            annotations += [CallSite(file, index) for index in parameter.decorators]
        for annotation in annotations:
            if annotation.matches(annotation_names):
                return default_text(annotation.argument(0, "value"))
        written = self._expression(value)
        return None if _EMPTY_VALUE.fullmatch(written.source) else default_text(written)

    def nested(self) -> list[FilledField]:
        """Return the fields of the class or struct that it holds."""
        written_type = self._fact.type
        if written_type is None:
            classes = self._expression(self._fact.value).classes
            classes = [each for each in classes if each.kind is not Kind.ENUM]
        elif re.match(r"\*?struct\b", self._expression(written_type).source):
            return self._written_inside(written_type.span)
        else:
            classes = classes_of_type(self._expression(written_type))
        return filled_fields(classes[0]) if classes else []

    def _written_inside(self, span: terms.Span) -> list[FilledField]:
        found = []
        done = span[:2]
        for index, fact in enumerate(self.declared.file.facts.assignments):
            if done <= fact.span[:2] and fact.span[2:] <= span[2:]:
                found.append(FilledField(self.declared, index))
                done = fact.span[2:]
        return [field for field in found if field.name[:1].isupper()]


def classes_of_type(written_type: Expression) -> list[Declared]:
    """Return the repository's classes that a written type is. An enum, a list or a map gives none."""
    values = written_type.instances
    return [v.declared for v in values if type(v) is InstanceValue and v.declared.kind is not Kind.ENUM]


def fields_of(cls: Declared) -> list[Declared]:
    """Return the fields that a class has or inherits, without those that a subclass declares again."""
    found: dict[str, Declared] = {}
    for holder in (cls, *cls.ancestors):
        for member in holder.members:
            if member.file.facts.variables.get(member.entity.qualname):
                found.setdefault(member.name, member)
    return list(found.values())


def filled_fields(cls: Declared) -> list[FilledField]:
    """Return a class's fields, without constants, computed properties and those that a library cannot see."""
    return [
        FilledField(field, field.file.facts.variables[field.entity.qualname][0])
        for field in fields_of(cls)
        if _can_be_filled(field)
    ]


def fields_of_variable(variable: Expression) -> list[FilledField]:
    """Return the fields of a Go variable or field whose type is a struct without a name."""
    file, term = variable.file, variable.term
    if file.unit.family != "go":
        return []
    if type(term) is not terms.VariableTerm:
        for named in variable.named:
            for index in named.file.facts.variables.get(named.entity.qualname, ()):
                return FilledField(named, index).nested()
        return []
    for index in term.assignments:
        fact = file.facts.assignments[index]
        holder = file.code.declared_in(file, fact.around.owner or term.name)
        if fact.type and holder:
            return FilledField(holder, index).nested()
    return []


def _can_be_filled(field: Declared) -> bool:
    family = field.file.unit.family
    if family == "go":
        return field.name[:1].isupper()
    modifiers = set(field.symbol.signature.partition("=")[0].split())
    if family == "csharp" and field.kind is not Kind.PROPERTY:
        return False
    is_computed = field.kind is Kind.PROPERTY and field.entity.qualname in field.file.bodies_of
    return not is_computed and modifiers.isdisjoint(("static", "const"))


def summary_of(field: Declared) -> str:
    """Return the first paragraph of a field's documentation, on one line."""
    text = re.sub(r"</?(?:summary|para|p)>", "", field.symbol.doc).strip()
    return " ".join(re.split(r"\n\s*\n|\n\s*[@<]", text)[0].split())
