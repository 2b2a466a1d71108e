"""Recognises edits that only give something a new name, so that the chain ends where the name does.

A renamed parameter concerns only the callers that spell it. A caller that takes up the new name does what it
did before, so its own callers are not asked, whatever the model says of them.
"""

import re
from collections.abc import Collection, Iterable

from mkdocs_repoplan.changes.impact import Change, ChangeKind, SourceBlock, Version
from mkdocs_repoplan.graph.model import Symbol

Rename = tuple[str, str]
"""The old name and the new one."""

_QUOTES = '"', "'", "`"
_SPREAD = re.compile(r"[(,]\s*(?:\*\*|\.\.\.)")
"""Arguments that are passed as a whole, among which any name may be."""


def parameter_lists(change: Change, before: Version, after: Version) -> tuple[list[str], list[str]]:
    """Return the names of a function's parameters before and after a change of its signature.

    Both lists are empty for any other change, and where a parameter has no plain name.
    """
    old, new = before.graph.symbols.get(change.id), after.graph.symbols.get(change.id)
    if change.kind is not ChangeKind.SIGNATURE or not old or not new:
        return [], []
    was, now = _parameters(before, old), _parameters(after, new)
    return (was, now) if was is not None and now is not None else ([], [])


def _parameters(version: Version, function: Symbol) -> list[str] | None:
    code = version.code(function.path).lowered
    bodies = [body for body in code.bodies if body.defines and body.defines[0] == function.qualname]
    if len(bodies) != 1:
        return None
    names = [parameter.name for parameter in bodies[0].parameters]
    return names if all(names) else None


def renamed_parameters(change: Change, before: Version, after: Version) -> list[Rename]:
    """Return the parameters that a change renames, if it does nothing else."""
    was, now = parameter_lists(change, before, after)
    if len(was) != len(now):
        return []
    renames = [(old, new) for old, new in zip(was, now, strict=True) if old != new]
    # A name that was there already has only changed its place.
    if not renames or any(new in was for _, new in renames):
        return []
    old = before.graph.symbols[change.id]
    block = SourceBlock(old.id, old.path, old.start, old.end)
    return renames if only_respells(block, change, renames, before, after) else []


def renames_in(changes: Iterable[Change], before: Version, after: Version) -> tuple[Rename, ...]:
    """Return the definitions and parameters that some changes rename."""
    found = []
    for change in changes:
        if change.old_id:
            found.append((before.graph.symbols[change.old_id].name, after.graph.symbols[change.id].name))
        found += renamed_parameters(change, before, after)
    return tuple((old, new) for old, new in found if old != new)


def only_respells(
    block: SourceBlock, change: Change, renames: Collection[Rename], before: Version, after: Version
) -> list[Rename]:
    """Return the renames that a change takes up in a block, or none if it does anything else to its code."""
    if not renames or block.id != change.id or not before.is_parsed(block.path):
        return []
    was = before.code(block.path).tokens(range(block.start, block.end + 1))
    now = after.code(change.path).tokens(range(change.start, change.end + 1))
    if [token.depth for token in was] != [token.depth for token in now]:
        return []
    differing = [index for index, token in enumerate(was) if token != now[index]]
    # The text of a string is a token too, and is no name.
    if any(token.text in _QUOTES for index in differing for token in was[index + 1 : index + 2]):
        return []
    replaced = {(was[index].text, now[index].text) for index in differing}
    return sorted(replaced) if replaced.issubset(renames) else []


def may_spell(code: str, renames: Iterable[Rename]) -> bool:
    """Say whether code may pass an argument by one of the old names."""
    words = set(re.findall(r"\w+", code))
    return any(old.lstrip("$") in words for old, _ in renames) or bool(_SPREAD.search(code))
