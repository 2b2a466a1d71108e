"""The main facts of each record on one line, as `repoplan system` and the MCP server list them."""

from mkdocs_repoplan.system.model import DataEntity, EffectKind, EntryPoint, Process, Setting

Record = EntryPoint | DataEntity | Setting | Process


def label_of(record: Record) -> str:
    """Return a record's name, after its method if it is a route."""
    return record.label if isinstance(record, EntryPoint) else record.name


def facts_of(record: Record) -> str:
    """Return what is known of a record besides its name and place."""
    if isinstance(record, EntryPoint):
        return _entry_facts(record)
    if isinstance(record, DataEntity):
        relations = [(each.cardinality.value, each.target) for each in record.relations]
        return _joined(("table", record.table), *dict.fromkeys(relations))
    if isinstance(record, Setting):
        default = '""' if record.default == "" else record.default
        return _joined(("", "required" if record.required else None), ("default", default))
    return _joined(
        ("image", record.image),
        ("runs", record.command),
        ("starts", record.starts),
        ("ports", ", ".join(record.ports)),
        ("uses", ", ".join(each.name for each in record.uses)),
    )


def _entry_facts(entry: EntryPoint) -> str:
    calls_out = dict.fromkeys(f"{each.kind} {each.target}".strip() for each in entry.calls_out)
    return _joined(
        ("runs", entry.handler and entry.handler.rpartition("::")[2]),
        ("only if", entry.condition),
        ("schedule", entry.schedule),
        ("guards", ", ".join(guard.label for guard in entry.guards)),
        ("options", ", ".join(option.names[-1] for option in entry.options if option.names)),
        ("reads", ", ".join(entry.targets(EffectKind.READ))),
        ("writes", ", ".join(entry.targets(EffectKind.WRITE))),
        ("calls out:", ", ".join(calls_out)),
    )


def _joined(*labelled: tuple[str, str | None]) -> str:
    """Join the facts that are known, each after its label."""
    return "; ".join(f"{label} {value}".strip() for label, value in labelled if value)
