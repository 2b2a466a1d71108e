"""Finds the secrets that are known by the name beside them.

`quoted` and `unquoted` know the ways to write a value next to a name, and only propose candidates. Every
candidate is then judged in the same way, so a value is masked or not whatever language holds it.
"""

import re
from collections.abc import Iterator

from mkdocs_repoplan.repo.secrets.connection_strings import delimited_password
from mkdocs_repoplan.repo.secrets.mentions import Mention, find_mentions
from mkdocs_repoplan.repo.secrets.names import Suspicion, suspicion_of
from mkdocs_repoplan.repo.secrets.quoted import quoted_values
from mkdocs_repoplan.repo.secrets.syntax import SourceText, Span
from mkdocs_repoplan.repo.secrets.unquoted import unquoted_values
from mkdocs_repoplan.repo.secrets.values import (
    FIELD,
    has_interpolation,
    is_placeholder,
    is_secret,
    looks_random,
)

_VARIABLE_WITH_DEFAULT = re.compile(r"\$\{[\w.]+(?::?[-=]|:(?![?+]))(?P<default>[^{}]+)\}")
_EQUALS = re.compile(r" ?:?=")
_AUTHORIZATION_SCHEME = re.compile(r"(?:Bearer|Basic|[tT]oken|Bot) ")
# A path such as /api/webhook is that of the project's own endpoint.
_WEBHOOK = re.compile(
    r"https?://(?!localhost|127\.)[^/\s]+/(?!(?:api/|v\d/|(?:web)?hooks?/?)*$)(?P<path>\S+)"
)


def find_assigned(source: SourceText) -> Iterator[Span]:
    """Yield the values that stand under a secret's name and look like one."""
    for mention in find_mentions(source):
        if password := delimited_password(mention):
            yield password
            continue
        for start, end in (*quoted_values(mention), *unquoted_values(mention)):
            yield from _secret_parts(mention, start, end)


def is_secret_value(names: str, value: str) -> bool:
    """Say whether a value is a secret under any of a setting's names, which are parted by spaces."""
    for name in names.split():
        suspicion = suspicion_of(name)
        if suspicion is Suspicion.WEBHOOK:
            if _WEBHOOK.fullmatch(value):
                return True
        elif suspicion and is_secret(name, value, _as_setting(name, suspicion)):
            return True
    return False


def _secret_parts(mention: Mention, start: int, end: int) -> list[Span]:
    """Return the parts of a candidate that are secret, which is mostly all of it or nothing."""
    text = mention.source.text
    if variable := _VARIABLE_WITH_DEFAULT.fullmatch(text, start, end):
        start, end = variable.span("default")
    if mention.suspicion is Suspicion.WEBHOOK:
        address = _WEBHOOK.fullmatch(text, start, end)
        return [address.span("path")] if address and not is_placeholder(address["path"]) else []
    suspicion = _suspicion(mention)
    if scheme := _AUTHORIZATION_SCHEME.match(text, start, end):
        start, suspicion = scheme.end(), Suspicion.CREDENTIAL
    value = text[start:end]
    if has_interpolation(value):
        if suspicion is not Suspicion.PASSWORD or not looks_random(value):
            return []
        if mention.source.may_interpolate(start):
            return _around_fields(text, start, end)
    if "\n" in value:
        value = value.strip().partition("\n")[0]
    return [(start, end)] if is_secret(mention.name, value, suspicion) else []


def _around_fields(text: str, start: int, end: int) -> list[Span]:
    """Return the literal parts of an interpolated string, if they look random. The code in it must stay."""
    if not looks_random(FIELD.sub("", text[start:end])):
        return []
    parts = []
    for field in FIELD.finditer(text, start, end):
        parts.append((start, field.start()))
        start = field.end()
    return [*parts, (start, end)]


def _suspicion(mention: Mention) -> Suspicion:
    """Return the name's suspicion, which is greater where it is that of a setting or an option."""
    name, before = mention.name, mention.before
    is_variable = name.isupper() and (not mention.is_in_code or "env" in before.lower())
    is_key = mention.is_in_config and name.lower().endswith(("token", "pass"))
    is_parameter = name.startswith("--") or before.endswith(("?", "&", 'variable "'))
    # After a colon, `passwords` is as often a section of labels or routes.
    if name.endswith("PASSWORDS") or (name.lower().endswith("passwords") and mention.match(_EQUALS)):
        return Suspicion.PASSWORD if mention.suspicion is Suspicion.TOKEN else mention.suspicion
    if is_variable or is_key or is_parameter:
        return _as_setting(name, mention.suspicion)
    return mention.suspicion


def _as_setting(name: str, suspicion: Suspicion) -> Suspicion:
    """Raise a name's suspicion, given that it names a setting and so no lexer's token or mapping's key."""
    if suspicion not in (Suspicion.TOKEN, Suspicion.CREDENTIAL):
        return suspicion
    is_certain = name.isupper() and name.endswith(("TOKEN", "PASS", "PW"))
    return Suspicion.PASSWORD if is_certain else Suspicion.CREDENTIAL
