"""Turns the names of files and folders into titles, spelt as the project spells them, and into slugs.

A file's name has often lost its capitals and spaces, but the project's class names still have them. With a
class `HTTPAdapter` in the code, `httpadapter.py` becomes "HTTP adapter".
"""

import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Container, Mapping, Sequence

from anyascii import anyascii

from mkdocs_repoplan.graph.words import lower_words, singular, split_words
from mkdocs_repoplan.planning.survey import Survey

# Some languages write `Json` and `Cli` in names, though their authors never would in a title.
_ACRONYMS = """AI ANSI API AST AWS CI CLI CPU CSS CSV DB DNS DOM FS FTP GPU GUI HTML HTTP IO JS JSON JSX JVM
JWT LLM LSP ORM OS PDF RPC SDK SMTP SQL SSH SSL SVG TCP TLS TOML TUI UDP UI URI URL VCS WS XML YAML"""
_WELL_KNOWN_NAMES = """GitHub GitLab GraphQL JavaScript LDAP MFA OAuth OAuth2 OIDC OpenAI OpenAPI OpenID
PostgreSQL OPML RSS SAML SSO TypeScript WebAuthn WebSocket YouTube"""
_VARIABLE = re.compile(r"[a-z]+([A-Z][a-z]+)+")
_MAX_TITLE = 32
_LONGEST_STUB = 3
"""Of a name such as `ser`, which is the start of its class's."""
_MAX_SLUG = 60
_COMMON_WORDS = frozenset({"config", "core", "database", "helpers", "main", "testing", "tools", "utils"})
"""Words that every programmer understands, though the code may never use them."""
_SHOWN_AS_IS = re.compile("^I[A-Z][a-z]|[a-z][A-Z]$")
"""Names such as `IRepository` and `ReactiveX`, which would split into a word and a stray letter."""


def vocabulary(survey: Survey) -> dict[str, str]:
    """Return how a title spells each lower-case word, or two run together, that the code's names use."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    pairs: dict[str, tuple[str, str]] = {}
    function_words = {}
    for source in survey.sources.values():
        for name in source.types:
            # Capitals mean nothing in a name such as `MAX_SIZE`.
            if "_" in name.strip("_"):
                continue
            words = split_words(name)
            for word in words:
                counts[word.lower()][word if _is_acronym(word) else word.lower()] += 1
            for first, second in itertools.pairwise(words):
                pairs[(first + second).lower()] = first.lower(), second.lower()
        for name in source.functions:
            for word in split_words(name):
                function_words[word.lower()] = word.lower()
    type_words = {word: spellings.most_common(1)[0][0] for word, spellings in counts.items()}
    type_words |= {acronym.lower(): acronym for acronym in _ACRONYMS.split()}
    compounds = {}
    for word, (first, second) in pairs.items():
        spelling = _compound(first, second, type_words)
        # `DataBaseUrl` does not make two words of "database".
        if len(second) > 2 and not (" " in spelling and (word in function_words or second == "base")):
            compounds[word] = spelling
    proper_names = _proper_names(survey)
    plurals = {word + "s": spelling + "s" for word, spelling in (compounds | proper_names).items()}
    return function_words | plurals | compounds | type_words | proper_names


def _proper_names(survey: Survey) -> dict[str, str]:
    """Return names such as "GitHub" by "github" and "git hub". The classes in the documents are none."""
    types = {name for source in survey.sources.values() for name in source.types}
    spelt = [name for name in survey.spelt_names if name not in types and not _VARIABLE.fullmatch(name)]
    names = [*_WELL_KNOWN_NAMES.split(), *spelt]
    return {key: name for name in names for key in (name.lower(), " ".join(lower_words(name)))}


def title_for(name: str, main_types: Sequence[str], spellings: Mapping[str, str]) -> str:
    """Return a title for a file or folder, with the help of its main types where the name says little.

    An abbreviation gives way to the class that it stands for: `ctx` with `AppContext` is "App context".
    A word that the code never uses is followed by the classes: "Globals (Proxy, Stack)".
    """
    title = capitalized(_phrase(name, spellings))
    words = [word.lower() for word in split_words(title)]
    if not main_types or len(words) != 1 or title.isupper():
        return title
    word = words[0]
    is_abbreviation = not re.search("[aeiouy]", word)
    if is_abbreviation and re.search(rf"\b{'[a-z]*'.join(word)}", _phrase(main_types[0], {}), re.I):
        return capitalized(_phrase(main_types[0], spellings))
    in_full = [each for each in main_types if each.istitle() and each.lower().startswith(word)]
    if in_full and len(word) <= _LONGEST_STUB:
        return in_full[0]
    stem = singular(word)[:5]
    if any(known.startswith(stem) for known in [*spellings, *_COMMON_WORDS, *lower_words(main_types[0])]):
        return title
    for count in (2, 1):
        longer = f"{title} ({', '.join(main_types[:count])})"
        if len(longer) <= _MAX_TITLE:
            return longer
    return title


def capitalized(text: str) -> str:
    """Return the text with a capital first letter, and the rest as it is."""
    return text[:1].upper() + text[1:]


def slugify(name: str) -> str:
    """Return a name in the letters that a slug may have. One in another script is transliterated."""
    words = split_words(anyascii(name.lower()).lower())
    return "-".join(words)[:_MAX_SLUG].strip("-") or "code"


def unused_slug(slug: str, taken: Container[str]) -> str:
    """Return `slug`, or else the first free one of `slug-2`, `slug-3`..."""
    candidates = itertools.chain([slug], (f"{slug}-{number}" for number in itertools.count(2)))
    return next(candidate for candidate in candidates if candidate not in taken)


def _is_acronym(word: str) -> bool:
    return len(word) > 1 and word[:2].isupper()


def _compound(first: str, second: str, spellings: Mapping[str, str]) -> str:
    """Spell two adjacent words of a class name. An initial or a final acronym makes one: JUnit, MySQL."""
    if len(first) == 1 or spellings[second].isupper():
        return capitalized(spellings[first]) + capitalized(spellings[second])
    return f"{spellings[first]} {spellings[second]}"


def _phrase(name: str, spellings: Mapping[str, str]) -> str:
    """Return a name as words for the middle of a sentence: `_urlparse` is "URL parse", `git_hub` "GitHub"."""
    words = split_words(name)
    if not words or _SHOWN_AS_IS.search(name):
        return name
    spelt: list[str] = []
    for previous, word in itertools.pairwise(["", *words]):
        if joined := spellings.get(f"{previous} {word}".lower()):
            spelt[-1] = joined
        else:
            spelt.append(_spell(word, spellings))
    return " ".join(spelt)


def _spell(word: str, spellings: Mapping[str, str]) -> str:
    """Return one word of a name as a title spells it, which may be as several words."""
    if _is_acronym(word):
        return word
    lower = word.lower()
    if lower in _COMMON_WORDS:
        return lower
    known_singular = spellings.get(singular(lower), "")
    if lower.endswith("s") and known_singular.isupper() and not spellings.get(lower, "").isupper():
        return known_singular + "s"
    if spellings.get(lower, lower) == lower and (split := _split_after_acronym(lower, spellings)):
        return split
    if lower in spellings:
        return spellings[lower]
    if known_singular:
        return known_singular + "s"
    return _split_into_known_words(lower, spellings) or lower


def _split_after_acronym(word: str, spellings: Mapping[str, str]) -> str | None:
    """Return "URL parse" for `urlparse`. Shorter halves would match by chance."""
    for cut in range(3, len(word) - 3):
        head, tail = word[:cut], word[cut:]
        if spellings.get(head, "").isupper() and tail in spellings:
            return f"{spellings[head]} {spellings[tail]}"
    return None


def _split_into_known_words(word: str, spellings: Mapping[str, str]) -> str | None:
    """Return "shell completion" for `shellcompletion`, if both halves are known and not too short."""
    for cut in range(4, len(word) - 3):
        head, tail = word[:cut], word[cut:]
        # A short word and a plural are too often the two ends of one long word.
        is_word = tail in spellings or tail in _COMMON_WORDS or (cut > 4 and singular(tail) in spellings)
        if head in spellings and is_word:
            return f"{spellings[head]} {_spell(tail, spellings)}"
    return None
