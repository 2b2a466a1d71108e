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
    may_read_more = False
    for effect in sorted(effects, key=lambda effect: (len(effect.chain), effect.target)):
        if _is_incidental(effect, context):
            continue
        if _is_doubtful_read(effect, subject):
            may_read_more = True
        else:
            by_kind[effect.kind].setdefault(effect.target, effect)
    if len(by_kind[EffectKind.READ]) > _MAX_READS:
        by_kind[EffectKind.READ].clear()
    sentences = []
    for kind in TOLD_KINDS if by_kind[EffectKind.WRITE] else (EffectKind.READ, *TOLD_KINDS):
        named = [cite_place(effect.place, target) for target, effect in by_kind[kind].items() if target]
        if named:
            names = first_few(named, _MAX_TARGETS, context)
            is_partial = kind is EffectKind.READ and may_read_more
            key = "entry_points.some_reads" if is_partial else f"entry_points.effects.{kind}.named"
            sentences.append(context.wording.line(key, names=names))
        if unnamed := by_kind[kind].get(""):
            lines = cite_within(unnamed.place, context)
            sentences.append(context.wording.line(f"entry_points.effects.{kind}.unnamed", lines=lines))
    return joined(sentences)


def _is_incidental(effect: Effect, context: PageContext) -> bool:
    """True for what an access check reads, and for the files of a cached call, as that seldom runs."""
    if effect.kind is EffectKind.FILE:
        callees = (context.graph.symbols.get(call.name) for call in effect.chain)
        return any(_MEMOISED.search(mark) for callee in callees if callee for mark in callee.decorators)
    return effect.kind is EffectKind.READ and any(call.name in context.check_ids for call in effect.chain)


def _is_doubtful_read(effect: Effect, subject: str) -> bool:
    """True for a read far from the handler, unless the entry point is named after the entity.

    A helper that many handlers share reads for each only what its arguments ask for. The walk rules out what
    literal arguments exclude, but not what depends on the request.
    """
    is_far_read = effect.kind is EffectKind.READ and len(effect.chain) > _NEAR
    return is_far_read and not terms(effect.target) & terms(subject)
