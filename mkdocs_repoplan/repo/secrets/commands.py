"""Finds the passwords that well-known programs, statements and calls take with no name beside them."""

import re
from collections.abc import Iterator

from mkdocs_repoplan.repo.secrets.names import Suspicion
from mkdocs_repoplan.repo.secrets.patterns import RarePattern
from mkdocs_repoplan.repo.secrets.syntax import SourceText, Span, Syntax
from mkdocs_repoplan.repo.secrets.values import FUNCTION_WORDS, is_secret

_WORD = r"""[^\s"'`\\;&|<>()]"""
_VALUE = (
    rf"""(?:(?P<quote>\\?["'])(?P<quoted>[^"'\n\\]{{1,200}})(?P=quote)|(?P<bare>(?!-){_WORD}{{1,200}}))"""
)
_STRING = r"""(?P<quote>\\?["'])(?P<quoted>[^"'\n\\]{1,200})(?P=quote)"""
_ARGUMENTS = r"(?:[^\n;&|]|(?<=\\)\n){0,200}?"
# A space, or what parts two items of a list such as ["sshpass", "-p", "x"].
_BEFORE = r"""(?:[ ]|,[ ]?["'])"""
_AFTER = r"""(?:[ ]+|["'],[ ]?)"""
# Programs that take a token after a one-letter option, which means something else to other programs.
_TOKEN_OPTIONS = {
    "vercel": "-t",
    "codecov": "-t",
    "codecovcli": "-t",
    "coveralls": "-t",
    "doctl": "-t",
    "flyctl": "-t",
    "netlify": "-a",
    "vsce": "-p",
    "ovsx": "-p",
    "nuget": "-k",
}

# These are matched against the text in lower case.
_COMMANDS = (
    RarePattern("sshpass", rf"""["']?(?:[ ]-v)?{_BEFORE}-p{_AFTER}?{_VALUE}"""),
    RarePattern(
        "mysql", rf"(?:dump|admin|import|sh)?[ \"']{_ARGUMENTS}(?<=[ \"'])-p(?!assword)(?![\"'],){_VALUE}"
    ),
    RarePattern("mariadb", rf"(?:-\w+)?[ ]{_ARGUMENTS}(?<=[ ])-p{_VALUE}"),
    RarePattern("redis-cli", rf"{_ARGUMENTS}{_BEFORE}-a{_AFTER}{_VALUE}"),
    RarePattern("mongo", rf"(?:sh|dump|restore|import|export)?[ ]-{_ARGUMENTS}[ ]-p[ ]+{_VALUE}"),
    RarePattern("sqlcmd", rf"{_ARGUMENTS}{_BEFORE}-p{_AFTER}{_VALUE}"),
    RarePattern("login", rf"(?=[ ]){_ARGUMENTS}[ ]-p[ ]+{_VALUE}"),
    RarePattern("twine upload", rf"{_ARGUMENTS}[ ]-p[ ]+{_VALUE}"),
    RarePattern("ldap", rf"(?:search|add|modify|delete){_ARGUMENTS}[ ]-w[ ]+{_VALUE}"),
    RarePattern("curl", rf"""{_ARGUMENTS}[ ](?:-u[ ]?|--user[ =])["']?[^\s:"']{{1,80}}:{_VALUE}"""),
    RarePattern("-pass", rf"(?:in|out|word)?[ ]pass:{_VALUE}"),
    RarePattern("echo ", rf"(?:-n[ ])?{_VALUE}[ ]?\|{_ARGUMENTS}(?:--password-stdin|--with-token|chpasswd)"),
    *(
        RarePattern(
            program,
            rf"(?<![\w.-]{program})(?:@[\w.]+|\.io/bash\)|\.sh|\.exe)?(?=[ \"'])"
            rf"{_ARGUMENTS}{_BEFORE}{option}(?:=|{_AFTER}){_VALUE}",
        )
        for program, option in _TOKEN_OPTIONS.items()
    ),
    RarePattern("identified ", rf"(?:with[ ]\w+[ ])?by[ ]{_STRING}"),
)
_USER_AND_PASSWORD = rf"""\(["'][^"'\n]{{0,80}}["'],[ ]?{_STRING}\)"""
_CALLS = (
    RarePattern("auth", rf"(?:[ ]?=[ ]?)?{_USER_AND_PASSWORD}"),
    RarePattern("credential", rf"s?{_USER_AND_PASSWORD}"),
    RarePattern(".login", _USER_AND_PASSWORD),
    RarePattern("getconnection(", rf"[^,\n]{{1,200}},[^,\n]{{1,80}},[ ]?{_STRING}\)"),
    RarePattern("password", rf"(?:\(\))?\.equals\({_STRING}\)"),
    RarePattern("compare_digest(", rf"[\w.]{{0,60}}password,[ ]?{_STRING}\)"),
    RarePattern("jwt.", rf"(?:sign|verify|encode|decode)\((?:\{{[^\n}}]{{0,200}}\}}|[\w.]+),[ ]?{_STRING}"),
)
_HEADER = RarePattern("authorization: ", r"(?:bearer|basic|token)[ ](?P<bare>[\w.+/=~-]+)")


def find_in_commands(source: SourceText) -> Iterator[Span]:
    """Yield the secrets of `sshpass -p x`, `IDENTIFIED BY 'x'`, `auth=("me", "x")` and the like."""
    for pattern in (*_COMMANDS, *_CALLS):
        for found in pattern.finditer(source.lowered, source.vocabulary):
            start, end = found.span("quoted" if found["quoted"] else "bare")
            value = source.text[start:end]
            if _is_literal(source, found) and is_secret("password", value, Suspicion.PASSWORD):
                yield start, end
    for found in _HEADER.finditer(source.lowered, source.vocabulary):
        if is_secret("authorization", source.text[slice(*found.span("bare"))], Suspicion.CREDENTIAL):
            yield found.span("bare")


def _is_literal(source: SourceText, found: re.Match[str]) -> bool:
    """False for a variable in code, a word of a sentence, and the code between two strings."""
    if found["quoted"]:
        passage = source.passage_at(found.start("quote"))
        return not passage or found.end("quoted") < passage.end
    if found["bare"] in FUNCTION_WORDS or found["bare"] == "$":
        return False
    return source.syntax is not Syntax.CODE or source.passage_at(found.start("bare")) is not None
