"""Decides whether the `matcher` of some middleware takes in a route.

A matcher may hold a regular expression. The repository's own is never run, as it could take any time. The
usual forms are read, and any other leaves the middleware out.
"""

import re

from mkdocs_repoplan.system.code import patterns

_ALL_BUT = re.compile(r"(?P<prefix>[\w/-]*/)\(\(\?!(?P<excluded>.*)\)\.[*+]\)")
"""`/((?!api|static).*)`."""
_NESTED_GROUP = re.compile(r"\([^()]*\)")
_PLAIN_START = re.compile(r"[\w./-]+")
_TOKEN = re.compile(r"(?P<rest>/:\w+[*+]|\(\.\*\))|(?P<one>:\w+(?![\w(?]))|\((?P<either>[\w|/-]+)\)|[\w./-]")
_MAX_ALTERNATIVES = 1000
"""The paths that the choices in one matcher, such as `(a|b)`, may stand for together."""


def takes_in(matcher: str, path: str) -> bool:
    """Say whether a matcher is known to fit a route's plain path."""
    if all_but := _ALL_BUT.fullmatch(matcher):
        rest = path.removeprefix(all_but["prefix"])
        excluded = _NESTED_GROUP.sub("*", all_but["excluded"]).replace("\\", "").split("|")
        return path.startswith(all_but["prefix"]) and not any(_excludes(each, rest) for each in excluded)
    tokens = list(_TOKEN.finditer(matcher))
    pattern = "".join(map(_as_pattern, tokens))
    is_read_whole = "".join(token[0] for token in tokens) == matcher
    if not is_read_whole or patterns.count_alternatives(pattern) > _MAX_ALTERNATIVES:
        return False
    # With as many slashes as the matcher, a parameter's `*` cannot have run over one.
    is_open_ended = any(token["rest"] for token in tokens)
    fitting = [each for each in patterns.expanded(pattern) if patterns.matches([_bare(path)], each)]
    return any(is_open_ended or each.count("/") == path.count("/") for each in fitting)


def _excludes(alternative: str, rest: str) -> bool:
    """An alternative is the start of a path, or else it is about files with an extension."""
    start = _PLAIN_START.match(alternative)
    if alternative == "$":
        return not rest
    if start is None or alternative.startswith("."):
        return "." in rest
    if alternative == f"{start[0]}$":
        return rest == start[0]
    return rest.startswith(start[0].removesuffix("."))


def _as_pattern(token: re.Match[str]) -> str:
    if token["rest"]:
        return {"*": "{,/*}", "+": "/*", ")": "*"}[token["rest"][-1]] if token.end() == token.endpos else "*"
    if token["either"]:
        return "{" + token["either"].replace("|", ",") + "}"
    return "*" if token["one"] else token[0]


def _bare(path: str) -> str:
    return re.sub(r"\{[^{}]*\}", ":", path)
