"""Finds the password of a connection string where it is delimited: `PWD={x};` or `Password='x y';`.

Drivers ask for delimiters when a password holds spaces or punctuation, so whatever stands between them is
the password, even if it reads like a sentence. A value with no delimiters is found by `unquoted`.
"""

import re

from mkdocs_repoplan.repo.secrets.mentions import Mention
from mkdocs_repoplan.repo.secrets.names import Suspicion, suspicion_of
from mkdocs_repoplan.repo.secrets.syntax import Span
from mkdocs_repoplan.repo.secrets.values import is_placeholder

# A delimiter inside the value is doubled. Double quotes are escaped as the text around them demands.
_DELIMITED = re.compile(
    r"""[ ]?=[ ]?(?:
        \{(?P<braced>(?:[^}\n]|\}\}(?![;"'])){1,200}+)\}
      | '(?P<single>(?:[^'\n]|''){1,200}+)'
      | (?P<quote>\\"|""?|&quot;)(?P<double>[^"\n]{1,200}?)(?P=quote)
    )""",
    re.VERBOSE,
)
_KEYWORD = (
    r"(?:server|host|data[ ]source|driver|dsn|provider|database|dbname|initial[ ]catalog|uid"
    r"|user(?:[ ]?id|name)?|port|encrypt|sslmode)"
)
_KEYWORD_BEFORE = re.compile(rf"\b{_KEYWORD}(?:[ ]?=[^\n]*;[ ]?|=[^\s,]+[ ])\Z", re.IGNORECASE)
_KEYWORD_AFTER = re.compile(rf"(?:;[ ]?|[ ]){_KEYWORD}=", re.IGNORECASE)
_FORMAT_FIELD = re.compile(r"\d{1,2}|[A-Za-z]\w?|[A-Za-z_]+[.\[(][\w.\[\]()'\"]+")
_IDENTIFIER = re.compile(r"\$?[A-Za-z_]+\d?")


def delimited_password(mention: Mention) -> Span | None:
    """Return the inside of the braces or quotes after this name, if it is a connection string's password."""
    if mention.suspicion is not Suspicion.PASSWORD or mention.is_in_code:
        return None
    found = mention.match(_DELIMITED)
    if not found or not _is_among_keywords(mention, found.end()):
        return None
    start, end = found.span(found.lastgroup or 0)
    text = mention.source.text
    if found["braced"]:
        if mention.source.may_interpolate(mention.start):
            if not text.startswith("{", start):
                return None
            start += 1  # In an f-string, `{{` is a brace and `{` opens code.
        elif _is_format_field(found["braced"]):
            return None
    value = text[start:end]
    return None if is_placeholder(value) or value.lstrip("$").startswith("{") else (start, end)


def _is_among_keywords(mention: Mention, value_end: int) -> bool:
    """True if a setting such as `Server=` comes before or after, or the password opens a string."""
    if _KEYWORD_BEFORE.search(mention.before) or mention.match(_KEYWORD_AFTER, value_end):
        return True
    opens_string = mention.passage is not None and mention.passage.start == mention.start
    return opens_string and mention.source.text.startswith(";", value_end)


def _is_format_field(inside: str) -> bool:
    """True for what a template has in braces: `{0}`, `{password}` or `{config.pw}`."""
    if _FORMAT_FIELD.fullmatch(inside):
        return True
    return bool(_IDENTIFIER.fullmatch(inside)) and suspicion_of(inside) is not None
