"""Compares two system models: which routes, jobs, commands, entities, fields, settings and processes differ.

Records are paired by what the outside world calls them, and compared by what it can see of them. So a file,
a line, a handler's name or the name of a path's parameter is no difference. Where a record quotes code, as a
guard or a field's type does, the quote is read with the renames that the diff has made.

Left out are descriptions, what an entry point reads, and subscriptions to events, which stay in the process.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple, TypeVar

from mkdocs_repoplan.changes.impact.model import Change, ChangeKind
from mkdocs_repoplan.languages.language import language_named
from mkdocs_repoplan.repo.model import Inventory, source_lines
from mkdocs_repoplan.system.model import (
    DataEntity,
    Effect,
    EffectKind,
    EntryKind,
    EntryPoint,
    Guard,
    Place,
    Process,
    Setting,
    System,
)

_Record = TypeVar("_Record")


class SystemPart(StrEnum):
    """The kinds of record that are compared."""

    ROUTE = "route"
    JOB = "job"
    COMMAND = "command"
    ENTITY = "entity"
    FIELD = "field"
    """Also a relation."""
    SETTING = "setting"
    PROCESS = "process"


class Difference(StrEnum):
    """What happened to a record, or to one aspect of it."""

    ADDED = "added"
    REMOVED = "removed"
    CHANGED = "changed"


class Aspect(StrEnum):
    """What can differ between two versions of one record."""

    GUARD = "guard"
    WRITE = "write"
    CALL_OUT = "call_out"
    CONDITION = "condition"
    SCHEDULE = "schedule"
    OPTION = "option"
    TABLE = "table"
    TYPE = "type"
    STATE = "state"
    RELATION = "relation"
    REQUIRED = "required"
    DEFAULT = "default"
    COMMAND = "command"
    IMAGE = "image"
    PORT = "port"
    DEPENDENCY = "dependency"


@dataclass(frozen=True, slots=True)
class AspectChange:
    """One aspect of a record. `before` is None if it is new, and `after` is None if it is gone."""

    aspect: Aspect
    before: str | None
    after: str | None


@dataclass(frozen=True, slots=True)
class SystemChange:
    """A record that was added, removed or changed. The line of a removed one is in the earlier version."""

    kind: SystemPart
    change: Difference
    name: str
    """`POST /orders` for a route, and `Order.total` for a field."""
    path: str
    line: int
    details: tuple[AspectChange, ...] = ()

    @property
    def is_risky(self) -> bool:
        """Whether it drops or alters a guard, or keeps a deployment from starting until a setting is set."""
        return any(
            (each.aspect is Aspect.GUARD and each.before is not None)
            or (each.aspect is Aspect.REQUIRED and each.after is not None)
            for each in self.details
        )


class _Column(NamedTuple):
    """The field and the relation that an entity has under one name."""

    place: Place
    type: str | None = None
    states: tuple[str, ...] = ()
    relation: str | None = None


def compare_systems(
    before: System, after: System, changes: Sequence[Change], old_files: Inventory, new_files: Inventory
) -> list[SystemChange]:
    """Return what differs, the risky changes first. `changes` are those of the code between the two."""
    comparison = _Comparison(before, after, changes, old_files, new_files)
    found = [*comparison.entities(), *comparison.entry_points(), *comparison.settings()]
    found += comparison.processes()
    # What a file with broken syntax declares is unknown, not gone. The list of changes names such a file.
    unparsed = (new_files.files.get(each.path) for each in changes if each.kind is ChangeKind.UNPARSED)
    broken = {file.path for file in unparsed if file and language_named(file.language)}
    found = [each for each in found if each.change is not Difference.REMOVED or each.path not in broken]
    parts, differences = list(SystemPart), list(Difference)
    return sorted(
        found,
        key=lambda each: (not each.is_risky, parts.index(each.kind), differences.index(each.change)),
    )


def _public_name(entry: EntryPoint) -> str:
    """Return what identifies an entry point to its users, to whom a parameter's name means nothing."""
    return re.sub(r"\{[^/]*?\}", "{}", entry.label) if entry.kind is EntryKind.ROUTE else entry.name


class _Comparison:
    """Two systems, and what the changes to the code say about them."""

    def __init__(
        self,
        before: System,
        after: System,
        changes: Sequence[Change],
        old_files: Inventory,
        new_files: Inventory,
    ) -> None:
        self._before, self._after = before, after
        self._old_files, self._new_files = old_files, new_files
        self._added = {change.id for change in changes if change.kind is ChangeKind.ADDED}
        self._deleted = {change.id for change in changes if change.kind is ChangeKind.DELETED}
        self._new_ids = {change.old_id: change.id for change in changes if change.old_id}
        self._new_names = {_last_name(old): _last_name(new) for old, new in self._new_ids.items()}
        self._edited = {change.path for change in changes} | {id.partition("::")[0] for id in self._new_ids}
        self._edited_lines: dict[tuple[str, bool], list[bool]] = {}
        self._entities = list(
            _paired(
                before.entities,
                after.entities,
                lambda old, new: old.name == new.name,
                lambda old, new: old.table is not None and old.table == new.table,
                lambda old, new: old.id is not None and self._new_id(old.id) == new.id,
            )
        )
        self._entries = list(self._paired_entries())
        self._new_targets = {old.name: new.name for old, new in self._entities if old and new}
        self._new_targets |= {old[0].name: new[0].name for old, new in self._entries if old and new}

    # Renames.

    def _new_id(self, id: str | None) -> str | None:
        """Return a symbol's id in the new version, also where a class or file around it was renamed."""
        if id is None:
            return None
        for end in reversed([found.start() for found in re.finditer(r"\.|::|$", id)]):
            if id[:end] in self._new_ids:
                return self._new_ids[id[:end]] + id[end:]
        return id

    def _is_same_code(self, old: str | None, new: str | None) -> bool:
        """Say whether two quotes of code differ at most by layout, and by renames."""
        if old is None or new is None:
            return old == new
        renamed = re.sub(r"\w+", lambda word: self._new_names.get(word[0], word[0]), old)
        return _without_layout(new) in (_without_layout(old), _without_layout(renamed))

    def _changed_code(self, aspect: Aspect, old: str | None, new: str | None) -> Iterator[AspectChange]:
        if not self._is_same_code(old, new):
            yield AspectChange(aspect, old, new)

    # Entry points.

    def _paired_entries(self) -> Iterator[tuple[list[EntryPoint] | None, list[EntryPoint] | None]]:
        """Yield the declarations of each entry point in both versions. It may have one for each condition."""
        for kind in (EntryKind.ROUTE, EntryKind.JOB, EntryKind.COMMAND):
            old = _by_public_name(self._before.of_kind(kind))
            new = _by_public_name(self._after.of_kind(kind))
            yield from ((old[name], new[name]) for name in new if name in old)
            gone = [entries for name, entries in old.items() if name not in new]
            added = [entries for name, entries in new.items() if name not in old]
            yield from _paired(gone, added, lambda was, now: self._is_named_otherwise(was[0], now[0]))

    def _is_named_otherwise(self, old: EntryPoint, new: EntryPoint) -> bool:
        """True for one entry point whose name differs only because of how the code is written.

        A job is often named after its function or class, and a part of a route's path may be unknown.
        """
        if old.kind is EntryKind.JOB and old.body and (new.body or new.handler in self._added):
            is_unnamed = old.name.startswith("anonymous function in ")
            if is_unnamed and old.schedule == new.schedule:
                return True
        has_same_handler = old.handler is not None and self._new_id(old.handler) == new.handler
        if old.kind is EntryKind.JOB:
            is_same = has_same_handler or _last_name(old.name) == _last_name(new.name)
            return is_same and _is_named_after_handler(old) and _is_named_after_handler(new)
        is_partly_unknown = old.kind is EntryKind.ROUTE and not (old.complete and new.complete)
        return is_partly_unknown and has_same_handler and old.method == new.method

    def entry_points(self) -> Iterator[SystemChange]:
        for old, new in self._entries:
            entry = (new or old or [])[0]
            details = self._entry_details(old, new) if old and new else ()
            yield from _change(SystemPart(entry.kind), entry.label, entry.place, old, new, details)

    def _entry_details(self, old: list[EntryPoint], new: list[EntryPoint]) -> Iterator[AspectChange]:
        yield from self._guard_details(old, new)
        if all(entry.handler or entry.body or entry.handler_class for entry in (*old, *new)):
            yield from self._effect_details(old, new)
        # The wording of a condition changes with any refactoring, so only its presence counts.
        was, now = _condition(old), _condition(new)
        if (was is None) != (now is None):
            yield AspectChange(Aspect.CONDITION, was, now)
        yield from self._changed_code(Aspect.SCHEDULE, _schedules(old), _schedules(new))
        yield from _changed_members(Aspect.OPTION, _option_names(old), _option_names(new))

    def _guard_details(self, old: list[EntryPoint], new: list[EntryPoint]) -> Iterator[AspectChange]:
        for was, now in _paired(
            _guards(old),
            _guards(new),
            # One guard may be attached twice, with different arguments.
            lambda was, now: was.label == now.label,
            self._is_same_guard,
            self._is_rewritten_guard,
        ):
            if was is None or now is None or bool(was.condition) != bool(now.condition):
                yield AspectChange(Aspect.GUARD, was.label if was else None, now.label if now else None)
            elif was.is_anonymous or now.is_anonymous:
                continue
            elif not self._is_same_code(was.name.partition("(")[2], now.name.partition("(")[2]):
                yield AspectChange(Aspect.GUARD, was.label, now.label)
            elif now.place.path in self._edited:
                # Most frameworks' guards are named without their arguments, of which the texts still count.
                texts = _texts_given(was, self._old_files), _texts_given(now, self._new_files)
                if all(texts) and texts[0] != texts[1]:
                    yield AspectChange(Aspect.GUARD, f"{was.name}({texts[0]})", f"{now.name}({texts[1]})")

    def _is_same_guard(self, old: Guard, new: Guard) -> bool:
        """Compare guards by what they name, whichever variable or module holds that."""
        if old.is_anonymous or new.is_anonymous:
            return old.is_anonymous and new.is_anonymous
        if old.id is not None and self._new_id(old.id) == new.id:
            return True
        return self._is_same_code(*(_last_name(each.name.partition("(")[0]) for each in (old, new)))

    def _is_rewritten_guard(self, old: Guard, new: Guard) -> bool:
        """True for a guard without a name that has become a new function, or the other way round."""
        return (old.is_anonymous and new.id in self._added) or (new.is_anonymous and old.id in self._deleted)

    def _effect_details(self, old: list[EntryPoint], new: list[EntryPoint]) -> Iterator[AspectChange]:
        """Yield the writes and calls out that only one version has, if an edited line is on the way to them.

        Any other is an artefact: the search for effects is bounded, and may stop elsewhere in each version.
        """
        was = {(e.kind, self._new_targets.get(e.target, e.target)): e for each in old for e in each.effects}
        now = {(e.kind, e.target): e for each in new for e in each.effects}
        lost, gained = was.keys() - now.keys(), now.keys() - was.keys()
        # One call with another target has no edited line on its way, if the target is a constant.
        retargeted = {_way_to(was[key]) for key in lost} & {_way_to(now[key]) for key in gained}
        for key in sorted(lost | gained):
            effect, entry = (was[key], old[0]) if key in lost else (now[key], new[0])
            places = [entry.place, *(step.place for step in effect.chain), effect.place]
            is_edited = any(self._is_edited(place, is_old=key in lost) for place in places)
            if effect.kind is EffectKind.READ or not (is_edited or _way_to(effect) in retargeted):
                continue
            if effect.kind is EffectKind.WRITE:
                aspect, text = Aspect.WRITE, effect.target
            else:
                aspect, text = Aspect.CALL_OUT, f"{effect.kind} {effect.target}".strip()
            yield AspectChange(aspect, text, None) if key in was else AspectChange(aspect, None, text)

    def _is_edited(self, place: Place, *, is_old: bool) -> bool:
        """Say whether one of some lines stands more often in its version of a file than in the other."""
        if place.path not in self._edited:
            return False
        if (place.path, is_old) not in self._edited_lines:
            self._edited_lines[place.path, is_old] = self._mark_edited_lines(place.path, is_old=is_old)
        return any(self._edited_lines[place.path, is_old][place.start - 1 : place.end])

    def _mark_edited_lines(self, path: str, *, is_old: bool) -> list[bool]:
        own, other = (self._old_files, self._new_files) if is_old else (self._new_files, self._old_files)
        paths = self._new_ids if is_old else {new: old for old, new in self._new_ids.items()}
        lines = [line.strip() for line in source_lines(own, path)]
        other_lines = [line.strip() for line in source_lines(other, paths.get(path, path))]
        surplus = Counter(lines) - Counter(other_lines)
        return [line in surplus for line in lines]

    # Entities.

    def entities(self) -> Iterator[SystemChange]:
        for old, new in self._entities:
            entity = new or old
            assert entity
            details: list[AspectChange] = []
            if old and new and old.table and new.table:
                details += _changed_value(Aspect.TABLE, old.table, new.table)
            yield from _change(SystemPart.ENTITY, entity.name, entity.place, old, new, details)
            if old and new:
                yield from self._fields(old, new)

    def _fields(self, old: DataEntity, new: DataEntity) -> Iterator[SystemChange]:
        old_columns, new_columns = _columns(old, self._new_targets), _columns(new, {})
        for name, column in (old_columns | new_columns).items():
            was, now = old_columns.get(name), new_columns.get(name)
            details: list[AspectChange] = []
            if was and now:
                if was.type and now.type and not (was.relation and now.relation):
                    details += self._changed_code(Aspect.TYPE, was.type, now.type)
                details += _changed_members(Aspect.STATE, was.states, now.states)
                details += _changed_value(Aspect.RELATION, was.relation, now.relation)
            yield from _change(SystemPart.FIELD, f"{new.name}.{name}", column.place, was, now, details)

    # Settings and processes.

    def settings(self) -> Iterator[SystemChange]:
        for old, new in _paired(
            self._before.settings,
            self._after.settings,
            lambda was, now: was.name == now.name,
            lambda was, now: was.name in now.aliases,
        ):
            setting = new or old
            assert setting
            details = self._setting_details(old, new) if new else ()
            yield from _change(SystemPart.SETTING, setting.name, setting.place, old, new, details)

    def _setting_details(self, old: Setting | None, new: Setting) -> Iterator[AspectChange]:
        if new.required != bool(old and old.required):
            yield AspectChange(Aspect.REQUIRED, *((None, new.name) if new.required else (new.name, None)))
        # Which of several reads is the first depends on the names of their files.
        if old and _defaults(old) != _defaults(new):
            yield from self._changed_code(Aspect.DEFAULT, old.default, new.default)

    def processes(self) -> Iterator[SystemChange]:
        for old, new in _paired(
            self._before.processes,
            self._after.processes,
            lambda was, now: (was.name, was.place.path) == (now.name, now.place.path),
            lambda was, now: was.name == now.name,
        ):
            process = new or old
            assert process
            details = _process_details(old, new) if old and new else ()
            yield from _change(SystemPart.PROCESS, process.name, process.place, old, new, details)


def _process_details(old: Process, new: Process) -> Iterator[AspectChange]:
    yield from _changed_value(Aspect.COMMAND, old.command, new.command)
    yield from _changed_value(Aspect.IMAGE, old.image, new.image)
    yield from _changed_members(Aspect.PORT, old.ports, new.ports)
    yield from _changed_members(Aspect.DEPENDENCY, (e.name for e in old.uses), (e.name for e in new.uses))


def _change(
    kind: SystemPart, name: str, place: Place, old: object, new: object, details: Iterable[AspectChange]
) -> Iterator[SystemChange]:
    """Yield the change of a record that one version lacks, or that differs in some details."""
    details = tuple(details)
    if old is None or new is None or details:
        difference = Difference.CHANGED if old and new else Difference.ADDED if new else Difference.REMOVED
        yield SystemChange(kind, difference, name, place.path, place.start, details)


def _paired(
    old: Iterable[_Record], new: Iterable[_Record], *tests: Callable[[_Record, _Record], bool]
) -> Iterator[tuple[_Record | None, _Record | None]]:
    """Pair each record with at most one of the other version, by the first test that finds it one."""
    gone, added = list(old), list(new)
    for is_same in tests:
        unpaired = []
        for record in gone:
            position = next((n for n, other in enumerate(added) if is_same(record, other)), None)
            if position is None:
                unpaired.append(record)
            else:
                yield record, added.pop(position)
        gone = unpaired
    yield from ((record, None) for record in gone)
    yield from ((None, record) for record in added)


def _by_public_name(entries: Iterable[EntryPoint]) -> dict[str, list[EntryPoint]]:
    groups = defaultdict(list)
    for entry in entries:
        groups[_public_name(entry)].append(entry)
    return groups


def _changed_value(aspect: Aspect, old: str | None, new: str | None) -> Iterator[AspectChange]:
    if old != new:
        yield AspectChange(aspect, old, new)


def _changed_members(aspect: Aspect, old: Iterable[str], new: Iterable[str]) -> Iterator[AspectChange]:
    was, now = set(old), set(new)
    yield from (AspectChange(aspect, each, None) for each in sorted(was - now))
    yield from (AspectChange(aspect, None, each) for each in sorted(now - was))


def _columns(entity: DataEntity, new_names: dict[str, str]) -> dict[str, _Column]:
    columns = {
        field.name: _Column(field.place, _plain_type(field.type), field.states) for field in entity.fields
    }
    for each in entity.relations:
        relation = f"{each.cardinality} {new_names.get(each.target, each.target)}"
        columns[each.name] = columns.get(each.name, _Column(each.place))._replace(relation=relation)
    return columns


def _plain_type(written: str) -> str:
    """Spell Python's `Optional[List[int]]` as `list[int] | None`."""
    written = re.sub(r"\bOptional\[(.*)\]", r"\1 | None", written)
    return re.sub(r"\b(List|Dict|Set|Tuple)(?=\[)", lambda name: name[0].lower(), written)


def _way_to(effect: Effect) -> tuple[str, ...]:
    return effect.kind, effect.place.path, *(step.name for step in effect.chain)


def _condition(entries: list[EntryPoint]) -> str | None:
    """Return the first declaration's condition, or None if any declaration holds without one."""
    return entries[0].condition if all(entry.condition for entry in entries) else None


def _schedules(entries: list[EntryPoint]) -> str | None:
    return ", ".join(sorted({entry.schedule for entry in entries if entry.schedule})) or None


def _guards(entries: list[EntryPoint]) -> list[Guard]:
    guards = {guard.label: guard for entry in entries for guard in entry.guards}
    return [guards[label] for label in sorted(guards)]


def _texts_given(guard: Guard, inventory: Inventory) -> str:
    """Return the string literals among a guard's arguments, as in `requireRole("admin")`."""
    place = guard.place
    written = " ".join(source_lines(inventory, place.path)[place.start - 1 : place.end])
    call = re.search(rf"\b{re.escape(_last_name(guard.name))}\(([^()]*)\)", written)
    texts = re.findall(r"""["']([^"']*)["']""", call[1]) if call else []
    return ", ".join(f'"{text}"' for text in sorted(texts))


def _option_names(entries: list[EntryPoint]) -> list[str]:
    """Return the flags of a command. The name of a positional argument is not typed."""
    options = (option for entry in entries for option in entry.options)
    return [name for option in options for name in option.names if name.startswith("-")]


def _defaults(setting: Setting) -> set[str | None]:
    return {setting.default, *(read.default for read in setting.other_reads)} - {None}


def _is_named_after_handler(job: EntryPoint) -> bool:
    return _last_name(job.name) in re.findall(r"\w+", f"{job.handler} {job.handler_class}")


def _last_name(dotted: str) -> str:
    return re.split(r"::|[.\\#]", dotted)[-1]


def _without_layout(code: str) -> str:
    return re.sub(r"\s+|,(?=\s*[)\]}])", "", code).replace("'", '"')
