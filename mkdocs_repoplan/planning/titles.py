"""Turns the names of files and folders into titles, spelt as the project spells them, and into slugs."""

import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Container, Sequence

from anyascii import anyascii

from mkdocs_repoplan.graph.words import singular, split_words
from mkdocs_repoplan.planning.survey import Survey

# Some languages write `Json` and `Cli` in names, though their authors never would in a title.
_ACRONYMS = """ANSI API AST AWS CI CLI CPU CSS CSV DB DNS DOM FS FTP GPU GUI HTML HTTP IO JS JSON JSX JVM
JWT LLM LSP ORM OS PDF RPC SDK SMTP SQL SSH SSL SVG TCP TLS TOML TUI UDP UI URI URL VCS WS XML YAML"""
_MAX_TITLE = 32
_PLAIN = frozenset({"config", "core", "helpers", "main", "testing", "tools", "utils"})
"""Words that every programmer understands, though the code may never use them."""


def vocabulary(survey: Survey) -> dict[str, str]:
    """Return how a title spells each lower-case word, or two run together, that the code's names use."""
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    pairs: dict[str, tuple[str, str]] = {}
    for source in survey.sources.values():
        for words in (split_words(name) for name in source.types if "_" not in name.strip("_")):
            for word in words:
                spellings[word.lower()][word if word[:2].isupper() and len(word) > 1 else word.lower()] += 1
            pairs |= {(a + b).lower(): (a.lower(), b.lower()) for a, b in itertools.pairwise(words)}
    known = {word: counts.most_common(1)[0][0] for word, counts in spellings.items()}
    known |= {acronym.lower(): acronym for acronym in _ACRONYMS.split()}
    functions = (name for source in survey.sources.values() for name in source.functions)
    plain = {word.lower(): word.lower() for name in functions for word in split_words(name)}

    def joined(a: str, b: str) -> str:
        # An initial, or an acronym at the end, makes a proper name: JUnit, MySQL.
        is_name = len(a) == 1 or known[b].isupper()
        return capitalized(known[a]) + capitalized(known[b]) if is_name else f"{known[a]} {known[b]}"

    compounds = {word: joined(a, b) for word, (a, b) in pairs.items() if len(b) > 2}
    return plain | {word + "s": each + "s" for word, each in compounds.items()} | compounds | known


def subject(name: str, types: Sequence[str], known: dict[str, str]) -> str:
    """Return a title for code of that name, with the help of its main types where the name says little."""
    title = capitalized(phrase(name, known))
    words = [word.lower() for word in split_words(title)]
    if not types or len(words) != 1 or title.isupper():
        return title
    word = words[0]
    is_abbreviation = not re.search("[aeiouy]", word)
    if is_abbreviation and re.search(rf"\b{'[a-z]*'.join(word)}", phrase(types[0], {}), re.I):
        return capitalized(phrase(types[0], known))
    if any(other.startswith(singular(word)[:5]) for other in [*known, *_PLAIN]):
        return title
    longer = (f"{title} ({', '.join(types[:count])})" for count in (2, 1))
    return next((each for each in longer if len(each) <= _MAX_TITLE), title)


def phrase(name: str, known: dict[str, str]) -> str:
    """Return a name as words for the middle of a sentence: `_urlparse` is "URL parse"."""
    words = split_words(name)
    if not words or re.search("^I[A-Z][a-z]|[a-z][A-Z]$", name):
        return name
    return " ".join(_spelt(word, known) for word in words)


def capitalized(text: str) -> str:
    """Return the text with a capital first letter, and the rest as it is."""
    return text[:1].upper() + text[1:]


def slugify(name: str) -> str:
    """Return a name in the letters that a slug may have. One in another script is transliterated."""
    words = split_words(anyascii(name.lower()).lower())
    return "-".join(words)[:60].strip("-") or "code"


def unused_slug(slug: str, taken: Container[str]) -> str:
    """Return `slug`, or else the first free one of `slug-2`, `slug-3`..."""
    candidates = itertools.chain([slug], (f"{slug}-{number}" for number in itertools.count(2)))
    return next(candidate for candidate in candidates if candidate not in taken)


def _spelt(word: str, known: dict[str, str]) -> str:
    lower = word.lower()
    if len(word) > 1 and word[:2].isupper():
        return word
    known_singular = known.get(singular(lower), "")
    if lower.endswith("s") and known_singular.isupper() and not known.get(lower, "").isupper():
        return known_singular + "s"
    for cut in range(3, len(lower) - 3) if known.get(lower, lower) == lower else ():
        if known.get(lower[:cut], "").isupper() and lower[cut:] in known:
            return f"{known[lower[:cut]]} {known[lower[cut:]]}"
    if lower in known:
        return known[lower]
    if known_singular:
        return known_singular + "s"
    for cut in range(4, len(lower) - 3):
        head, tail = lower[:cut], lower[cut:]
        # A short word and a plural are too often the two ends of one long word.
        is_word = tail in known or tail in _PLAIN or (cut > 4 and singular(tail) in known)
        if head in known and is_word:
            return f"{known[head]} {_spelt(tail, known)}"
    return lower
