"""The records of a system model as lines of text, in the form that the examples in the rule files use."""

from mkdocs_repoplan.system.model import EntryKind


def short(id):
    """Return a symbol's id without its file. A file's id, and None, stay as they are."""
    return id and (id.partition("::")[2] or id)


def entry_line(entry):
    """`POST /boats -> add [login, audit] if DEBUG`, or `sweep -> sweep at 0 * * * *`."""
    line = entry.label
    line += f" -> {short(entry.handler)}" if entry.handler else ""
    line += f" [{', '.join(guard.label for guard in entry.guards)}]" if entry.guards else ""
    line += f" at {entry.schedule}" if entry.schedule else ""
    line += f" if {entry.condition}" if entry.condition else ""
    return line


def entry_lines(kind):
    return lambda system: [entry_line(entry) for entry in system.of_kind(kind)]


def entity_line(entity):
    """`Boat in boats: id, state(moored|away)`."""
    fields = [f"{each.name}({'|'.join(each.states)})" if each.states else each.name for each in entity.fields]
    return f"{entity.name} in {entity.table}: {', '.join(fields)}"


def setting_line(setting):
    """`PORT = 80`, `TOKEN required` or `PROXY`."""
    if setting.required:
        return f"{setting.name} required"
    return setting.name if setting.default is None else f"{setting.name} = {setting.default}"


LISTS = {
    "routes": entry_lines(EntryKind.ROUTE),
    "jobs": entry_lines(EntryKind.JOB),
    "commands": entry_lines(EntryKind.COMMAND),
    "events": entry_lines(EntryKind.EVENT),
    "entities": lambda system: [entity_line(entity) for entity in system.entities],
    "relations": lambda system: [
        f"{entity.name}.{each.name} {each.cardinality} {each.target}"
        for entity in system.entities
        for each in entity.relations
    ],
    "settings": lambda system: [setting_line(setting) for setting in system.settings],
    "effects": lambda system: {
        f"{entry.label}: {each.kind} {each.target}".strip()
        for entry in system.entry_points
        for each in entry.effects
    },
    "callers": lambda system: [
        f"{entry.label} <- {short(each.name)}" for entry in system.entry_points for each in entry.callers
    ],
    "gaps": lambda system: [f"{gap.place.path}:{gap.place.start}" for gap in system.gaps],
}


def labels(system):
    return sorted(entry.label for entry in system.entry_points)
