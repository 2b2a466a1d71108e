"""Says what an entry point writes and calls. Each name cites the line where that happens."""

import re
from collections.abc import Iterable

from mkdocs_repoplan.pages.citations import cite_place
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.model import Line
from mkdocs_repoplan.pages.system.cells import cite_within, first_few, joined
from mkdocs_repoplan.planning.parts import terms
from mkdocs_repoplan.system.model import Effect, EffectKind

TOLD_KINDS = (
    EffectKind.WRITE,
    EffectKind.QUEUE,
    EffectKind.HTTP,
    EffectKind.MAIL,
    EffectKind.SUBPROCESS,
    EffectKind.FILE,
)
_MAX_TARGETS = 12
_NEAR = 1
"""The calls between a handler and a read that is surely its own."""
_MEMOISED = re.compile(r"\b(lru_cache|cache|cached_property)\b")
_MAX_READS = 5
"""More do not show what an entry point is about, and a few of them would be a guess."""


def describe_effects(effects: Iterable[Effect], context: PageContext, subject: str = "") -> Line:
    """Return a sentence for each kind of effect. Reads are told only of an entry point that writes nothing.

    What is done nearest to the handler comes first, as that is most likely what the entry point is for.
    `subject` holds the names of the entry point and its handler.
    """
    by_kind: dict[EffectKind, dict[str, Effect]] = {kind: {} for kind in EffectKind}
    for effect in sorted(effects, key=lambda effect: (len(effect.chain), effect.target)):
        if _is_told(effect, subject, context):
            by_kind[effect.kind].setdefault(effect.target, effect)
    if len(by_kind[EffectKind.READ]) > _MAX_READS:
        by_kind[EffectKind.READ].clear()
    sentences = []
    for kind in TOLD_KINDS if by_kind[EffectKind.WRITE] else (EffectKind.READ, *TOLD_KINDS):
        named = [cite_place(effect.place, target) for target, effect in by_kind[kind].items() if target]
        if named:
            names = first_few(named, _MAX_TARGETS, context)
            sentences.append(context.wording.line(f"entry_points.effects.{kind}.named", names=names))
        if unnamed := by_kind[kind].get(""):
            lines = cite_within(unnamed.place, context)
            sentences.append(context.wording.line(f"entry_points.effects.{kind}.unnamed", lines=lines))
    return joined(sentences)


def _is_told(effect: Effect, subject: str, context: PageContext) -> bool:
    """Leave out what a request may well not do: most reads in shared helpers, and the work of a cached call.

    A helper that many handlers share reads for each only what its arguments ask for, and those are seldom
    known. So a read far from the handler is told only of an entry point that is named after the entity.
    """
    if effect.kind is EffectKind.FILE:
        callees = (context.graph.symbols.get(call.name) for call in effect.chain)
        return not any(_MEMOISED.search(mark) for callee in callees if callee for mark in callee.decorators)
    if effect.kind is not EffectKind.READ:
        return True
    if not context.check_ids.isdisjoint(call.name for call in effect.chain):
        return False
    return len(effect.chain) <= _NEAR or bool(terms(effect.target) & terms(subject))
