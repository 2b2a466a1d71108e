"""Turns the calls of an ORM into reads and writes of entities."""

from collections.abc import Iterator

from mkdocs_repoplan.languages.lowering import terms
from mkdocs_repoplan.system.code import patterns
from mkdocs_repoplan.system.code.call_site import CallSite
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.code.values import ClassValue
from mkdocs_repoplan.system.effects.rows import Holder, RowFinder, member_name
from mkdocs_repoplan.system.model import EffectKind


class QueryFinder:
    """Says what one call site does to the entities."""

    def __init__(self, rows: RowFinder) -> None:
        self.rows, self.words = rows, rows.words
        self._fields = {
            name: {each.name for each in entity.fields} | {each.name for each in entity.relations}
            for name, entity in rows.by_name.items()
        }
        self.field_names = {name for names in self._fields.values() for name in names}

    def of_orm(self, site: CallSite) -> Iterator[tuple[EffectKind, str]]:
        """Yield what a call that the repository does not implement reads and writes."""
        name = [site.name]
        links = patterns.matches(name, self.words.links)
        if links and (linked := self._linked(site)):
            if not self.words.tracks_changes:  # Otherwise it is written only by a commit: see `relinked`.
                yield from ((EffectKind.WRITE, each) for each in linked)
            return
        if (rule := self.words.call_rule(site)) and (given := self.rows.of_argument(site, rule)):
            if rule.does != "nothing":
                yield from ((EffectKind(rule.does), each.entity) for each in given)
            return
        writes, reads = patterns.matches(name, self.words.writes), patterns.matches(name, self.words.reads)
        if not (writes or reads or site.name in self.rows.scope_names):
            return
        for each in self.rows.of_receiver(site):
            if each.holder is Holder.LIST:
                continue
            if writes:
                yield EffectKind.WRITE, each.entity
            elif each.holder is Holder.QUERY and (reads or self.rows.is_scope(each.entity, site.name)):
                yield EffectKind.READ, each.entity

    def deleted(self, site: CallSite) -> list[str]:
        """Return the entities of which a call deletes rows. Taking a row out of a relation deletes none."""
        if not patterns.matches([site.name], self.words.deletes) and not site.matches(self.words.deletes):
            return []
        if patterns.matches([site.name], self.words.links) and self._linked(site):
            return []
        return [entity for kind, entity in self.of_orm(site) if kind is EffectKind.WRITE]

    def of_method_references(self, site: CallSite) -> Iterator[tuple[EffectKind, str]]:
        """Yield the effects of the repository methods that a call is given, as in `.map(orders::save)`."""
        for argument in site.arguments:
            for kind, names in ((EffectKind.READ, self.words.reads), (EffectKind.WRITE, self.words.writes)):
                if patterns.matches([argument.last_name], names):
                    yield from ((kind, each.entity) for each in self.rows.of_method_reference(argument))

    def _linked(self, site: CallSite) -> list[str]:
        return [each.linked_from for each in self.rows.of_receiver(site) if each.linked_from]

    def relinked(self, site: CallSite) -> list[str]:
        """Return the entities whose relation a call changes in memory, as `order.lines.add(line)` does."""
        is_link = self.words.tracks_changes and patterns.matches([site.name], self.words.links)
        return self._linked(site) if is_link else []

    def changed_row(self, site: CallSite) -> Expression | None:
        """Return what a call changes in memory, such as the `order` of `setattr(order, ...)`."""
        if site.is_of_super or not patterns.matches([site.name], self.words.changes):
            return None
        return site.receiver or site.argument(0)

    def entities_of(self, row: Expression) -> list[str]:
        """Return the entities of a row or a query, but not those of a list in memory."""
        return [each.entity for each in self.rows.of(row) if each.holder is not Holder.LIST]

    def changed_by_assignment(self, target: Expression) -> list[str]:
        """Return the entities of which an assignment's target is a stored field."""
        if target.holder:
            entities = self.entities_of(target.holder)
        elif type(target.term) is terms.NameTerm and target.file.unit.language.implicit_this:
            entities = [each.entity for field in target.named for each in self.rows.of_this(target, field)]
        else:
            return []
        return [each for each in entities if member_name(target) in self._fields.get(each, ())]

    def attached_by_assignment(self, target: Expression, assignment: terms.AssignmentFact) -> list[str]:
        """Return the entities whose new rows an assignment gives to a relation: `self.lines = [Line(...)]`.

        They are stored with the row that has the relation.
        """
        if member_name(target) not in self.words.relation_names or assignment.value is None:
            return []
        file, span = target.file, assignment.value.span
        made: set[str | None] = set()
        for index in file.sites_of_body.get(assignment.around.body, ()):
            site = CallSite(file, index, target.context)
            if span[:2] <= site.fact.span[:2] <= span[2:]:
                made.update(
                    self.rows.entity_of(each.declared)
                    for each in site.callee.values
                    if type(each) is ClassValue
                )
        return [each.entity for each in self.rows.of(target) if each.entity in made] if made else []
