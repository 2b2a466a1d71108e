"""The system model as JSON. Outside checks depend on its keys, so they may only be added to."""

import json
from typing import TypeAlias

from mkdocs_repoplan.system.model import (
    DataEntity,
    Effect,
    EffectKind,
    EntryPoint,
    Place,
    Process,
    Setting,
    System,
)

_Record: TypeAlias = dict[str, object]


def system_json(system: System) -> str:
    """Return the whole model. Every record has a `path` and a `line`."""
    document = {
        "version": 1,
        "entry_points": [entry_point_record(each) for each in system.entry_points],
        "entities": [_entity(each) for each in system.entities],
        "settings": [_setting(each) for each in system.settings],
        "processes": [_process(each) for each in system.processes],
        "gaps": [_at(each.place, reason=each.reason, about=each.about or None) for each in system.gaps],
    }
    return json.dumps(document, indent=1)


def _at(place: Place, **fields: object) -> _Record:
    return {**fields, "path": place.path, "line": place.start}


def entry_point_record(entry: EntryPoint) -> _Record:
    """Return an entry point. `effects` has the proof of all in `reads`, `writes` and `calls_out`."""
    return _at(
        entry.place,
        kind=entry.kind,
        name=entry.name,
        method=entry.method,
        handler=entry.handler,
        guards=[guard.name for guard in entry.guards],
        guard_conditions={guard.name: guard.condition for guard in entry.guards if guard.condition},
        condition=entry.condition,
        schedule=entry.schedule,
        reads=entry.targets(EffectKind.READ),
        writes=entry.targets(EffectKind.WRITE),
        calls_out=[_at(each.place, kind=each.kind, target=each.target or None) for each in entry.calls_out],
        complete=entry.complete,
        framework=entry.framework,
        description=entry.description,
        options=[
            _at(each.place, names=each.names, help=each.help, default=each.default or None)
            for each in entry.options
        ],
        callers=[_at(each.place, id=each.name) for each in entry.callers],
        effects=[_effect(each) for each in entry.effects],
    )


def _effect(effect: Effect) -> _Record:
    chain = [_at(step.place, id=step.name) for step in effect.chain]
    return _at(effect.place, kind=effect.kind, target=effect.target or None, chain=chain)


def _entity(entity: DataEntity) -> _Record:
    return _at(
        entity.place,
        name=entity.name,
        table=entity.table,
        id=entity.id,
        fields=[
            _at(each.place, name=each.name, type=each.type, states=each.states) for each in entity.fields
        ],
        relations=[
            _at(each.place, name=each.name, target=each.target, cardinality=each.cardinality)
            for each in entity.relations
        ],
    )


def _setting(setting: Setting) -> _Record:
    return _at(
        setting.place,
        name=setting.name,
        default=setting.default,
        required=setting.required,
        description=setting.description,
        aliases=setting.aliases,
        other_reads=[
            _at(each.place, default=each.default, condition=each.condition) for each in setting.other_reads
        ],
    )


def _process(process: Process) -> _Record:
    return _at(
        process.place,
        name=process.name,
        command=process.command,
        image=process.image,
        ports=process.ports,
        uses=[each.name for each in process.uses],
        starts=process.starts,
        runs=process.runs and _at(process.runs.place, command=process.runs.name),
    )
