"""Finds the variables that files without call sites take from the environment.

These are configuration files, templates, start scripts, and code in C or Elixir.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mkdocs_repoplan.repo.model import Inventory, Role, source_lines
from mkdocs_repoplan.system.model import Place, Process
from mkdocs_repoplan.system.processes.placeholders import find_placeholders
from mkdocs_repoplan.system.settings.readings import Authority, Reading

_NAME = r"(?P<name>[A-Za-z_]\w*)"
_QUOTED_NAME = rf"""["']{_NAME}["']"""
_LITERAL = r"""(?P<default>"[^"#]*"|'[^']*'|-?\d[\d.]*|true|false)"""
_BRACED = r"(?P<default>(?:[^{}]|\{[^{}]*\})*+)"
_SPRING = re.compile(rf"\$\{{(?P<name>[A-Za-z_][\w.-]*)(?::{_BRACED})?\}}")
_COMMENT = re.compile(r"\s*(?:#(?!\s*define)|;|//|/\*|\* |<%#)")
_TEST_FOLDER = re.compile(r"(?:^|/)(?:\.\w+|tests?|spec|e2e|fixtures|examples?|docs?)/")
_SHELL_ASSIGNMENT = re.compile(r"(?:^|[\s;(])(?:(\w+)\+?=(?![\"']?\$\{?\1\b)|(?:for|read(?: -\w+)*) (\w+))")
_SHELL_OWN = re.compile(r"BASH\w*|HOME|HOSTNAME|IFS|LINENO|OLDPWD|OPT(?:ARG|IND)|PATH|PWD|RANDOM|E?UID|USER")
_START_SCRIPT = re.compile(r"(?:^|/)[\w.-]*entrypoint[\w.-]*$")


class _Syntax(NamedTuple):
    """A kind of file, and the ways in which it reads a variable."""

    paths: str
    reads: tuple[str, ...]
    """Patterns with the group `name`. They may have `default`, or `required` if the read fails without."""
    authority: Authority = Authority.CODE


_SYNTAXES = (
    _Syntax(
        r"\.(?:ya?ml|erb)$",
        (
            rf"\bENV\[{_QUOTED_NAME}\](?:(?:\.presence)? *\|\| *{_LITERAL} *[-%)])?",
            rf"\bENV\.fetch\({_QUOTED_NAME}(?:(?:, *|\) *\{{ *){_LITERAL} *[)}}])?",
            rf"%env\((?:\w*:)*{_NAME}\)%",
        ),
    ),
    _Syntax(r"\.prisma$", (rf"(?P<required>\benv)\({_QUOTED_NAME}\)",)),
    _Syntax(r"\.(?:c|cc|cpp|cxx|h|hpp)$", (rf"\b(?:secure_)?getenv *\( *{_QUOTED_NAME} *\)",)),
    _Syntax(r"\.exs$", (rf"System\.(?:get_env|fetch_env!?)\({_QUOTED_NAME}(?:, *{_LITERAL}\))?",)),
    _Syntax(
        r"uwsgi[^/]*\.ini$", (rf"^\s*if-(?:not-)?env *= *{_NAME}", rf"\$\({_NAME}\)"), Authority.DEPLOYMENT
    ),
    _Syntax(r"supervisor[^/]*\.(?:conf|ini)$", (rf"%\(ENV_{_NAME}\)s",), Authority.DEPLOYMENT),
    _Syntax(
        r"(?:^|/)(?:conf(?:ig)?s?/[^/]+|config[^/]*|settings[^/]*)\.(?:ya?ml|toml|ini|conf|json)$",
        (rf"\$\{{(?P<name>[A-Z][A-Z\d_]+)(?::-?{_BRACED})?\}}", r"\$\{\?(?P<name>[A-Z][A-Z\d_]+)\}"),
        Authority.DEPLOYMENT,
    ),
)
_SHELL = _Syntax(
    "",
    (
        rf"\$\{{(?P<name>[A-Z][A-Z\d_]+)(?::?[-=]{_BRACED}\}}|(?P<required>:?\?))?",
        r"\$(?P<name>[A-Z][A-Z\d_]+)\b",
    ),
    Authority.DEPLOYMENT,
)


def spring_placeholders(text: str) -> Iterator[tuple[str, str | None]]:
    """Yield the name and the default of each `${name:default}` in a text, and of those in its defaults."""
    for found in _SPRING.finditer(text):
        default = found["default"]
        if not found["name"].startswith("random."):
            yield found["name"], "" if default == "#{null}" else default
        yield from ((name, inner or "") for name, inner in spring_placeholders(default or ""))


def placeholder_readings(inventory: Inventory, processes: Sequence[Process]) -> Iterator[Reading]:
    """Yield the reads in all such files. `processes` tell which shell scripts start the program."""
    for each in find_placeholders(inventory):
        if not _SHELL_OWN.fullmatch(each.name):
            yield Reading(each.name, each.place, Authority.DEPLOYMENT, each.default, each.required)
    paths = [
        file.path
        for file in inventory.with_role(Role.SOURCE, Role.OTHER, Role.MANIFEST)
        if not _TEST_FOLDER.search(file.path)
    ]
    for syntax in _SYNTAXES:
        for path in filter(re.compile(syntax.paths).search, paths):
            yield from _reads(inventory, path, syntax)
    started = {each.runs.place.path for each in processes if each.runs}
    for path in paths:
        if inventory.files[path].language == "shell" and (path in started or _START_SCRIPT.search(path)):
            yield from _script_reads(inventory, path)


def _reads(inventory: Inventory, path: str, syntax: _Syntax) -> Iterator[Reading]:
    lines = source_lines(inventory, path)
    text = "\n".join(lines)
    if "$" not in text and "env" not in text.lower():
        return
    reads = [re.compile(each) for each in syntax.reads]
    for number, line in enumerate(lines, 1):
        seen = set()
        for found in () if _COMMENT.match(line) else (m for read in reads for m in read.finditer(line)):
            if found["name"] not in seen:
                seen.add(found["name"])
                groups = found.groupdict()
                default = groups.get("default") and groups["default"].strip("\"'")
                place = Place(path, number, number)
                yield Reading(found["name"], place, syntax.authority, default, bool(groups.get("required")))


def _script_reads(inventory: Inventory, path: str) -> Iterator[Reading]:
    """Yield the variables that a shell script uses before it gives them a value itself."""
    assigned: dict[str, int] = {}
    for number, line in enumerate(source_lines(inventory, path), 1):
        for found in () if _COMMENT.match(line) else _SHELL_ASSIGNMENT.finditer(line):
            assigned.setdefault(found[1] or found[2], number)
    for reading in _reads(inventory, path, _SHELL):
        is_own = assigned.get(reading.name, reading.place.start + 1) <= reading.place.start
        if not is_own and not _SHELL_OWN.fullmatch(reading.name):
            yield reading
