"""Splits names into words, and normalises words so that different spellings compare as equal.

split_words("parseURLs")     ["parse", "URLs"]
lower_words("parse_URLs")    ["parse", "urls"]
squashed("Blue-Print")       "blueprint"
singular("routers")          "router"
"""

import re
from functools import lru_cache

# In order: the plural of an acronym (`URLs`), an acronym (`HTTP2`), an ordinary word.
_WORD = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+\d*(?![a-z])|[A-Z]?[^\W_A-Z]+")


def split_words(text: str) -> list[str]:
    """Split a name or a text at punctuation and at changes of case. The words keep their case."""
    return _WORD.findall(text)


def lower_words(text: str) -> list[str]:
    """Return the words of a name or a text, in lower case."""
    return [word.lower() for word in split_words(text)]


def squashed(name: str) -> str:
    """Return a name in lower case and without separators, so that `UserList` equals `user_list`."""
    return name.lower().replace("_", "").replace("-", "")


def singular(word: str) -> str:
    """Drop a final `s`. That is good enough to compare two words, but not to show one: `class` is `clas`."""
    return word.removesuffix("s")


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    """Return the stem of a lower-case English word, by Snowball's rules."""
    import Stemmer  # type: ignore[import-not-found]

    # A stemmer may not be shared between threads, and one without a cache costs next to nothing to make.
    return str(Stemmer.Stemmer("english", 0).stemWord(word))
