"""Says what an entry point writes and calls. Each name cites the line where that happens."""

from collections.abc import Iterable

from mkdocs_repoplan.pages.citations import cite_place
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.model import Line
from mkdocs_repoplan.pages.system.cells import cite_within, first_few, joined
from mkdocs_repoplan.system.model import Effect, EffectKind

_TOLD = (
    EffectKind.WRITE,
    EffectKind.QUEUE,
    EffectKind.HTTP,
    EffectKind.MAIL,
    EffectKind.SUBPROCESS,
    EffectKind.FILE,
)
_MAX_TARGETS = 6
_MAX_READS = 3


def describe_effects(effects: Iterable[Effect], context: PageContext) -> Line:
    """Return a sentence for each kind of effect. Reads are told only of an entry point that writes nothing.

    What is done nearest to the handler comes first, as that is most likely what the entry point is for.
    """
    by_kind: dict[EffectKind, dict[str, Effect]] = {kind: {} for kind in EffectKind}
    for effect in sorted(effects, key=lambda effect: (len(effect.chain), effect.target)):
        by_kind[effect.kind].setdefault(effect.target, effect)
    sentences = []
    for kind in _TOLD if by_kind[EffectKind.WRITE] else (EffectKind.READ, *_TOLD):
        named = [cite_place(effect.place, target) for target, effect in by_kind[kind].items() if target]
        if named:
            names = first_few(named, _MAX_READS if kind is EffectKind.READ else _MAX_TARGETS, context)
            sentences.append(context.wording.line(f"entry_points.effects.{kind}.named", names=names))
        if unnamed := by_kind[kind].get(""):
            lines = cite_within(unnamed.place, context)
            sentences.append(context.wording.line(f"entry_points.effects.{kind}.unnamed", lines=lines))
    return joined(sentences)
