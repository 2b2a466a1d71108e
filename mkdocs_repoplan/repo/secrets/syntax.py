"""Tells how a file writes its values, and where its strings and comments are."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache, cached_property
from typing import NamedTuple

from mkdocs_repoplan.repo.filetypes import PROGRAM_LANGUAGES, language_of
from mkdocs_repoplan.repo.secrets.patterns import vocabulary_of

Span = tuple[int, int]
"""The offsets of a stretch of text, as in a slice."""

COMMENT = r"(?:(?:\#|//|--[ ])[^\n]{0,300}+(?=\n)|/\*(?s:.{0,300}?)\*/)"
"""A pattern for a comment in any common language, since code also stands in documents and docstrings."""
GAP = rf"(?:\s{{0,80}}+{COMMENT}){{0,20}}+\s{{0,80}}"
"""A pattern for what may stand between two tokens: white space and comments."""


class Syntax(Enum):
    """What a word with no quotes around it stands for."""

    CODE = auto()
    """A variable. Only strings and comments hold values."""
    CONFIG = auto()
    """A value, as in YAML, INI or a shell script."""
    PROSE = auto()
    """Anything, since documents and logs mix sentences with code and configuration."""
    TRANSLATION = auto()
    """A label, whatever its key is called."""


_CONFIG_LANGUAGES = frozenset({"yaml", "ini", "properties", "make", "docker", "shell", "batch"})
_CODE_LANGUAGES = PROGRAM_LANGUAGES | {"json", "toml", "starlark", "nix", "css", "scss", "less", "graphql"}
_HASH_COMMENTS = frozenset(
    {"python", "cython", "ruby", "perl", "r", "elixir", "toml", "starlark", "powershell"}
)
_BACKTICK_STRINGS = frozenset({"javascript", "typescript", "tsx", "vue", "svelte", "astro", "go"})
# Where a string in double quotes may hold code with no prefix to say so, as in "#{name}".
_INTERPOLATING_LANGUAGES = frozenset(
    {"ruby", "crystal", "elixir", "php", "perl", "kotlin", "groovy", "scala", "swift", "dart", "terraform"}
)
_INTERPOLATING_PREFIX = re.compile(r"(?:\b(?:[fF][rR]?|[rR][fF])|\$@?)\Z")
_TEMPLATE_SUFFIX = re.compile(r"\.(?:example|sample|dist|default|template|tmpl|tpl|in|j2|jinja2?|erb)$", re.I)
_CONFIG_NAME = re.compile(r"^(?:dockerfile|procfile|\.?justfile)\b|\.(?:dockerfile|cnf|service)$", re.I)
_TRANSLATIONS = re.compile(
    r"(?:^|/)(?:i18n|l10n|intl|locales?|langs?|translations?)/(?:.*/)?[^/]*\.(?:json|ya?ml|php|[jt]s|properties|xml)$"
    r"|(?:^|/)(?-i:en|[a-z]{2}[-_][A-Z]{2})\.(?:json|ya?ml)$"
    r"|(?:^|/)messages(?:_\w+)?\.properties$|\.(?:pot?|resx|xlf|xliff|arb)$",
    re.I,
)


class StringOrComment(NamedTuple):
    """The inside of a string, or a comment, whose `quote` is empty."""

    start: int
    end: int
    quote: str


@dataclass
class SourceText:
    """A text that is searched for secrets."""

    text: str
    language: str
    syntax: Syntax

    @cached_property
    def lowered(self) -> str:
        """The text in lower-case ASCII. Unlike `str.lower`, this keeps every offset."""
        return self.text.encode("ascii", "replace").lower().decode()

    @cached_property
    def vocabulary(self) -> str:
        """The distinct words, for `RarePattern`."""
        return vocabulary_of(self.text)

    def passage_at(self, offset: int) -> StringOrComment | None:
        """Return the string or comment around an offset."""
        index = bisect_right(self._passages, offset, key=re.Match.start) - 1
        if index < 0 or not (group := self._passages[index].lastgroup):
            return None
        found = self._passages[index]
        start, end = found.span() if group.endswith("comment") else found.span(group)
        return (
            StringOrComment(start, end, self.text[found.start() : start]) if start <= offset < end else None
        )

    def may_interpolate(self, offset: int) -> bool:
        """True inside a string whose braces hold code, such as an f-string or a template literal."""
        passage = self.passage_at(offset)
        if not passage or not passage.quote:
            return False
        if passage.quote == "`":
            return self.language != "go"
        if self.language in _INTERPOLATING_LANGUAGES:
            return passage.quote != "'" or self.language == "dart"
        opening = passage.start - len(passage.quote)
        return bool(_INTERPOLATING_PREFIX.search(self.text, max(0, opening - 2), opening))

    def line_before(self, offset: int) -> str:
        """Return what precedes an offset on its line, or the end of that if the line is long."""
        return self.text[max(0, offset - 120) : offset].rpartition("\n")[2]

    @cached_property
    def _passages(self) -> list[re.Match[str]]:
        return list(_lexer(self.language, self.syntax).finditer(self.text))


def source_of(text: str, path: str) -> SourceText:
    """Return a text with the language and syntax that its path tells."""
    name = _TEMPLATE_SUFFIX.sub("", path.rpartition("/")[2])
    language = language_of(name, text[:100].encode(errors="replace")) if path else "text"
    if name.endswith(".hcl"):
        language = "terraform"
    if _TRANSLATIONS.search(path):
        return SourceText(text, language, Syntax.TRANSLATION)
    if language in _CONFIG_LANGUAGES or (language == "text" and _CONFIG_NAME.search(name)):
        return SourceText(text, language, Syntax.CONFIG)
    if language in _CODE_LANGUAGES:
        return SourceText(text, language, Syntax.CODE)
    return SourceText(text, language, Syntax.PROSE)


@cache
def _lexer(language: str, syntax: Syntax) -> re.Pattern[str]:
    """Return a pattern for strings and comments. A stray quote misleads it for one line only.

    Each alternative opens with a plain character, which lets `re` skip all others quickly.
    """
    double = r'"(?P<double>(?:[^"\\\n]++|\\.)*+)"'
    after_single = r"(?P<single>(?:[^'\\\n]++|\\.)*+)'"
    if syntax is not Syntax.CODE:
        return re.compile(rf"\\.|{double}|'(?<!\w'){after_single}")
    parts = [r"\\.", r'"""(?P<triple_double>(?s:.*?))"""', r"'''(?P<triple_single>(?s:.*?))'''", double]
    # In Rust, a quote also opens a lifetime.
    parts.append(r"'\\?.'" if language == "rust" else f"'{after_single}")
    if language in _BACKTICK_STRINGS:
        parts.append(r"`(?P<backtick>[^`]*+)`")
    slashes = r"/(?P<slash_comment>/.*|\*(?s:.*?)(?:\*/|\Z))"
    if language == "notebook":
        parts.append(r"#(?P<comment>.*)|(?m:^)[!%](?P<magic_comment>.*)")
    elif language in _HASH_COMMENTS:
        parts.append(r"#(?P<comment>.*)")
    elif language in ("php", "terraform"):
        parts += [r"#(?P<comment>(?!\[).*)", slashes]
    else:
        parts.append(slashes)
    return re.compile("|".join(parts))
