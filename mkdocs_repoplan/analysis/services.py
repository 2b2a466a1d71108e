"""The outside services that an application's entry points call."""

from mkdocs_repoplan.system.model import Effect, EffectKind, System


def calls_to_services(system: System) -> list[Effect]:
    """Return the effects that reach a known host, a mail server or a queue.

    A request to a host that is only known at run time tells too little to be worth a page by itself.
    """
    return [
        effect
        for entry in system.entry_points
        for effect in entry.effects
        if effect.kind in (EffectKind.MAIL, EffectKind.QUEUE)
        or (effect.kind is EffectKind.HTTP and effect.target)
    ]
