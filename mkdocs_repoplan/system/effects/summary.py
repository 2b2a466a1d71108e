"""What one function does, with all that it calls."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from mkdocs_repoplan.system.model import Cited, Effect, EffectKind, Gap, Place

_Effects = dict[tuple[EffectKind, str], Effect]


@dataclass
class EffectSummary:
    """Of each effect, the shortest proof is kept."""

    effects: _Effects = field(default_factory=dict)
    changes: _Effects = field(default_factory=dict)
    """Rows that are changed in memory, and so written only if something commits."""
    commits: bool = False
    gap: Gap | None = None
    """The first call that a bound kept from being followed."""

    def add(self, found: Iterable[tuple[EffectKind, str]], place: Place) -> None:
        for kind, target in found:
            _keep_shortest(self.effects, Effect(kind, target, place))

    def add_changes(self, entities: Iterable[str], place: Place) -> None:
        for entity in entities:
            _keep_shortest(self.changes, Effect(EffectKind.WRITE, entity, place))

    def include(self, callee: "EffectSummary", step: Cited | None) -> None:
        """Add what a callee does. `step` is the call, unless the callee is written in place."""
        self.commits |= callee.commits
        self.gap = self.gap or callee.gap
        for ours, theirs in ((self.effects, callee.effects), (self.changes, callee.changes)):
            for each in theirs.values():
                chain = (step, *each.chain) if step else each.chain
                _keep_shortest(ours, Effect(each.kind, each.target, each.place, chain))

    def nearby_writes(self, depth: int) -> "EffectSummary":
        """Return it with only the writes that lie at most so many calls deep."""

        def kept(effects: _Effects) -> _Effects:
            return {k: e for k, e in effects.items() if e.kind is EffectKind.WRITE and len(e.chain) <= depth}

        return EffectSummary(kept(self.effects), kept(self.changes), self.commits, self.gap)

    def without_conditional_writes(self, is_in_branch: Callable[[Place], bool]) -> "EffectSummary":
        """Return it without the writes to which some call on the way leads only under a condition."""

        def is_conditional_write(effect: Effect) -> bool:
            places = [*(call.place for call in effect.chain), effect.place]
            return effect.kind is EffectKind.WRITE and any(map(is_in_branch, places))

        def kept(effects: _Effects) -> _Effects:
            return {key: each for key, each in effects.items() if not is_conditional_write(each)}

        return EffectSummary(kept(self.effects), kept(self.changes), self.commits, self.gap)

    def commit(self) -> None:
        """Turn the changes into writes, as the end of a transaction does."""
        self.effects = self.changes | self.effects
        self.changes = {}

    def settled(self) -> tuple[Effect, ...]:
        """Return the effects of a whole entry point, in a fixed order."""
        found = (self.changes | self.effects) if self.commits else self.effects
        return tuple(found[key] for key in sorted(found))


def _keep_shortest(effects: _Effects, effect: Effect) -> None:
    known = effects.get((effect.kind, effect.target))
    if known is None or len(effect.chain) < len(known.chain):
        effects[effect.kind, effect.target] = effect
