"""Compares the names of files, definitions, entities and URLs by what they are about.

A *key* is a name without case, separators and plurals: `meal_plans`, `MealPlan` and `mealplans` have the
key `mealplan`.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from mkdocs_repoplan.graph.words import lower_words

_ROLES = """abstract action adapter api app application backend base bin cli client cmd command common
compat component composable concern constant context controller core crud dao data db default dialog domain
dto endpoint entity error example exception feature form frontend handler helper hook http impl index
infrastructure init interface internal java javascript job js kotlin layout lib main mapper middleware mixin
mock mod modal model module package page pkg presenter program provider query repo repository request
resource response rest route router routing scene schema screen script serialiser serializer server service
shared signal sql src startup static store struct task template test testing tool type ui url use util
utility view viewset web webapp"""
_ACTIONS = """add all create delete destroy detail edit find get id item list me my new next previous remove
save self set show table update"""
_LOGIN = """authenticate authentication authn login logout password register registration signin signout
signup"""
_LOGIN_METHODS = "2fa ldap mfa oauth oidc omniauth openid passkey saml sso totp twofactor webauthn"
ROLE_WORDS = frozenset(_ROLES.split())
"""Words that say what kind of code something is, not what it is about."""
ACTION_WORDS = frozenset(_ACTIONS.split())
"""Words for what is done to every resource."""
LOGIN_KEYS = frozenset(_LOGIN.split())
"""Other names for `AUTH`."""
LOGIN_METHOD_KEYS = frozenset(_LOGIN_METHODS.split())
"""These are topics of their own, and else a part of `AUTH`."""
AUTH = "auth"
"""The key under which the many names for signing in are gathered."""

_LONGEST_RUN = 3
_VERSION = re.compile(r"v\d*|\d+")
_PLURALS = (
    (re.compile(r"(?<=..)ies$"), "y"),
    (re.compile(r"(?<=ss|sh|ch)es$|(?<=x)es$|(?<=tus)es$"), ""),
    (re.compile(r"lves$"), "lf"),
    (re.compile(r"(?<=..)(?<![su])s$"), ""),
)
_DERIVED = re.compile(r"(?<=.{5})(ing|er)$")


@lru_cache(maxsize=100_000)
def key_words(name: str) -> tuple[str, ...]:
    """Return a name's words in lower case and in the singular, without version numbers."""
    return tuple(_singular(word) for word in lower_words(name) if not _VERSION.fullmatch(word))


def key_of(name: str) -> str:
    """Return the key of a whole name."""
    return "".join(key_words(name))


def is_telling(word: str) -> bool:
    """True for a word or key that could name a feature."""
    return len(word) > 1 and word not in ROLE_WORDS and word not in ACTION_WORDS


def subject_of(name: str) -> str:
    """Return the words that say what a name is about: "shopping lists" for `ShoppingListsController`."""
    words = [word for word in lower_words(name) if not _VERSION.fullmatch(word)]
    if not any(is_telling(_singular(word)) for word in words):
        return ""
    while words and _singular(words[-1]) in ROLE_WORDS:
        words.pop()
    while words and len(words[0]) > 1 and not is_telling(_singular(words[0])):
        words.pop(0)
    return " ".join(words)


def runs(words: Sequence[str]) -> Iterator[tuple[str, int, int]]:
    """Yield the key of each run of adjacent words with its start and end, the longest first."""
    for length in range(min(_LONGEST_RUN, len(words)), 0, -1):
        for start in range(len(words) - length + 1):
            yield "".join(words[start : start + length]), start, start + length


def project_keys(project_names: Sequence[str]) -> set[str]:
    """Return the keys that stand for the whole project: for "Paperless-ngx", that and "paperless"."""
    main = project_names[:1]
    return {*map(key_of, main), *(word for name in main for word in key_words(name)[:1])}


def plural_of(name: str) -> str:
    """Return a regular plural, which need not be a word."""
    if re.search("[^aeiou]y$", name):
        return name.removesuffix("y") + "ies"
    if name.endswith("lf"):
        return name.removesuffix("f") + "ves"
    return name + ("es" if name.endswith(("s", "x", "ch", "sh")) else "s")


def root_of(key: str) -> str:
    """Return what `importer` and `ordering` are derived from. Other keys stay as they are."""
    return _DERIVED.sub("", key)


def url_segments(route: str) -> list[str]:
    """Return the parts of a path that may name a resource: the first, and those before a parameter."""
    parts = [part.partition(".")[0] for part in route.split("/") if part]
    found: list[str] = []
    for part, following in zip(parts, [*parts[1:], ""], strict=False):
        is_fixed = bool(re.fullmatch(r"[\w-]+", part)) and bool(key_words(part))
        if is_fixed and key_of(part) != "api" and (not found or following.startswith("{")):
            found.append(part)
    return found


def _singular(word: str) -> str:
    for ending, replacement in _PLURALS:
        if ending.search(word):
            return ending.sub(replacement, word)
    return word
