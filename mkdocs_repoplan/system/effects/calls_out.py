"""Finds the calls that reach beyond the process, and where they go."""

import posixpath
import re
from collections.abc import Sequence

from mkdocs_repoplan.system.code.call_site import CallSite
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.effects.rules import CallOut
from mkdocs_repoplan.system.model import UNKNOWN, EffectKind

_HOST = re.compile(r"https?://(?:[^/@\s]*@)?([\w.-]+)(?::\d+)?(?:[/?#]|$)", re.IGNORECASE)


def call_out_rule(site: CallSite, rules: Sequence[CallOut]) -> CallOut | None:
    """Return the rule for a call that reaches beyond the process."""
    callees = site.callee.outside
    return next((rule for rule in rules if any(each.matches(rule.call) for each in callees)), None)


def calls_out(site: CallSite, rule: CallOut) -> list[tuple[EffectKind, str]]:
    """Return the kind of a call out with each target that it may have."""
    kind = EffectKind(rule.kind)
    return [(kind, target) for target in _targets(kind, site.pick(rule.target)) or [""]]


def _targets(kind: EffectKind, argument: Expression) -> list[str]:
    """Return the hosts, programs or queues that an argument names in full."""
    if kind is EffectKind.HTTP:
        return [host[1].lower() for text in argument.texts if (host := _HOST.match(text))]
    texts = [text for first in argument.items[:1] for text in first.texts]
    if kind is EffectKind.SUBPROCESS:
        texts = [posixpath.basename(word) for text in texts for word in text.split()[:1]]
    return [text for text in texts if UNKNOWN not in text]
