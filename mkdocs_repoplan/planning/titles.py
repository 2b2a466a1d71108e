"""Turns the names of files and folders into titles, spelt as the project spells them, and into slugs."""

import itertools
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Container

from mkdocs_repoplan.planning.survey import Survey

_WORD = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+\d*(?![a-z])|[A-Z]?[^\W_A-Z]+")
# Some languages write `Json` and `Cli` in names, though their authors never would in a title.
_ACRONYMS = "API AST AWS CI CLI CSS CSV DB DOM FS HTML HTTP IO JSON JSX JWT RPC SDK SQL TLS UI URL XML YAML"


def split_words(name: str) -> list[str]:
    """Split a name in any style of case into its words."""
    return _WORD.findall(name)


def vocabulary(survey: Survey) -> dict[str, str]:
    """Return how a title spells each lower-case word, or two run together, that the code's types use."""
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    pairs: dict[str, tuple[str, str]] = {}
    for source in survey.sources.values():
        for words in (split_words(name) for name in source.types if "_" not in name.strip("_")):
            for word in words:
                spellings[word.lower()][word if word[:2].isupper() and len(word) > 1 else word.lower()] += 1
            pairs |= {(a + b).lower(): (a.lower(), b.lower()) for a, b in itertools.pairwise(words)}
    known = {word: counts.most_common(1)[0][0] for word, counts in spellings.items()}
    known |= {acronym.lower(): acronym for acronym in _ACRONYMS.split()}
    return {
        # An acronym at the end makes a proper name, such as MySQL.
        joined: capitalized(known[a]) + known[b] if known[b].isupper() else f"{known[a]} {known[b]}"
        for joined, (a, b) in pairs.items()
        if len(b) > 2
    } | known


def phrase(name: str, known: dict[str, str]) -> str:
    """Return a name as words for the middle of a sentence: `_urlparse` is "URL parse"."""
    words = split_words(name)
    if not words or re.search("[a-z][A-Z]$", name):
        return name
    return " ".join(_spelt(word, known) for word in words)


def capitalized(text: str) -> str:
    """Return the text with a capital first letter, and the rest as it is."""
    return text[:1].upper() + text[1:]


def slugify(name: str) -> str:
    """Return a name in the letters that a slug may have. One in another script becomes Punycode."""
    letters = "".join(c for c in unicodedata.normalize("NFKD", name.lower()) if not unicodedata.combining(c))
    words = (word if word.isascii() else word.encode("punycode").decode() for word in split_words(letters))
    return "-".join(re.findall("[a-z0-9]+", " ".join(words)))[:60].strip("-") or "code"


def unused_slug(slug: str, taken: Container[str]) -> str:
    """Return `slug`, or else the first free one of `slug-2`, `slug-3`..."""
    candidates = itertools.chain([slug], (f"{slug}-{number}" for number in itertools.count(2)))
    return next(candidate for candidate in candidates if candidate not in taken)


def _spelt(word: str, known: dict[str, str]) -> str:
    lower = word.lower()
    if len(word) > 1 and word[:2].isupper():
        return word
    singular = known.get(lower.removesuffix("s"), "")
    if lower.endswith("s") and singular.isupper() and not known.get(lower, "").isupper():
        return singular + "s"
    if lower in known:
        return known[lower]
    if singular:
        return singular + "s"
    for cut in range(3, len(lower) - 3):
        if known.get(lower[:cut], "").isupper() and lower[cut:] in known:
            return f"{known[lower[:cut]]} {known[lower[cut:]]}"
    return lower
