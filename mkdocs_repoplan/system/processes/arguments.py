"""Splits, joins and searches command lines."""

import posixpath
import re
import shlex
from collections.abc import Container
from itertools import pairwise

_GO_OPTIONS_WITH_VALUE = ("-o", "-ldflags", "-gcflags", "-tags", "-mod", "-installsuffix", "-buildmode", "-p")


def words_of(command: str) -> list[str]:
    """Split a command as a shell does, or at white space if its quotes do not match."""
    try:
        return shlex.split(command)
    except ValueError:
        return command.split()


def command_of(words: list[str]) -> str:
    """Join words into a command, with quotes only around those that would fall apart."""
    return " ".join(shlex.quote(word) if re.search(r"[\s'\"]|^$", word) else word for word in words)


def option_value(arguments: list[str], *names: str) -> str:
    """Return the value of `--name value` or `--name=value`, or an empty string."""
    for word, following in pairwise([*arguments, ""]):
        name, equals, value = word.partition("=")
        if name in names:
            return value if equals else following
    return ""


def operands(arguments: list[str], options_with_value: Container[str] = ()) -> list[str]:
    """Return the arguments that are neither options nor the values of these options."""
    pairs = pairwise(["", *arguments])
    return [word for before, word in pairs if not word.startswith("-") and before not in options_with_value]


def go_package(arguments: list[str]) -> str:
    """Return the folder that the arguments of `go build` or `go run` name."""
    named = [word for word in operands(arguments, _GO_OPTIONS_WITH_VALUE) if not word.startswith("$")]
    package = named[0] if named else "."
    return (posixpath.dirname(package) or ".") if package.endswith(".go") else package
