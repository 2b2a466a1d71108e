"""Says in one line what an edit did, as the subject of its commit."""

from collections.abc import Sequence

from mkdocs_repoplan.changes.edit_loop.journal import JournalStep
from mkdocs_repoplan.changes.edit_loop.renaming import Rename, parameter_lists, renamed_parameters
from mkdocs_repoplan.changes.impact import Change, ChangeKind, Version

_PARTS = {
    ChangeKind.SIGNATURE: "the signature of ",
    ChangeKind.FIELD: "the declaration of ",
    ChangeKind.DECLARATION: "the declaration of ",
}


def subject_of(
    step: JournalStep,
    changes: Sequence[Change],
    taken_up: Sequence[Rename],
    summary: str,
    before: Version,
    after: Version,
) -> str:
    """Return what the two versions show that a step did or, where they do not tell, the model's `summary`.

    `taken_up` holds the earlier renames that the step only follows.
    """
    name = _short_name(step.id)
    if taken_up:
        return f"Use {', '.join(f'{new} instead of {old}' for old, new in taken_up)} in {name}"
    edits = [change for change in changes if change.kind is not ChangeKind.IMPORT]
    if len(edits) == 1 and (stated := _stated(edits[0], before, after)):
        return stated
    if summary := " ".join(summary.split()).rstrip("."):
        return summary
    for change in edits:
        if stated := _stated(change, before, after):
            return stated
    part = next((_PARTS[change.kind] for change in edits if change.kind in _PARTS), "")
    return f"Change {part}{name}" if step.before else f"Add {name}"


def _stated(change: Change, before: Version, after: Version) -> str | None:
    """Put a change in words, if its kind says all that matters."""
    name = _short_name(change.id)
    if change.kind is ChangeKind.ADDED:
        return f"Add {name}"
    if change.kind is ChangeKind.DELETED:
        return f"Delete {name}"
    if change.old_id:
        old_name = _short_name(change.old_id)
        return f"Move {name} to {change.path}" if old_name == name else f"Rename {old_name} to {name}"
    if renames := renamed_parameters(change, before, after):
        old, new = zip(*renames, strict=True)
        return f"Rename {_the_parameters(old)} of {name} to {', '.join(new)}"
    was, now = parameter_lists(change, before, after)
    added, removed = [each for each in now if each not in was], [each for each in was if each not in now]
    if added and not removed:
        return f"Add {_the_parameters(added)} to {name}"
    if removed and not added:
        return f"Remove {_the_parameters(removed)} from {name}"
    return None


def _short_name(id: str) -> str:
    return id.rpartition("::")[2]


def _the_parameters(names: Sequence[str]) -> str:
    return f"the parameter{'s' if len(names) > 1 else ''} {', '.join(names)}"
