"""Picks the commands out of a shell script that may be the one which it is there to run.

The script is not interpreted. Its main command is one that it hands over to with `exec`, or else its last.
"""

import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass, replace

from mkdocs_repoplan.system.processes.launch import RunContext
from mkdocs_repoplan.system.processes.placeholders import expand

ASSIGNMENT = re.compile(r"([A-Za-z_]\w*)=(.*)", re.DOTALL)
_KEYWORDS = ("then", "else", "do", "{", "}", "fi", "done", "esac", "export")
_CONTROL = ("if", "elif", "while", "until", "for", "case", "[", "[[", "test", "break", "return", "exit")
_UTILITIES = ("echo", "printf", "wait", "set", "sleep", "trap", "true", "shift", "kill", "tail")
_NO_PROGRAM = frozenset(_CONTROL + _UTILITIES)
"""What a script does around its main command."""
_ALL_ARGUMENTS = ("$@", "${@}", "$*")
_BRANCH = re.compile(
    r"""\s*(?P<labels>[\w"'|*-]+)\)|\s*(?:el)?if\b.*\$\{?1\b.*?\s==?\s+["']?(?P<label>[\w-]+)"""
)
_END_OF_BRANCH = re.compile(r";;|^\s*(?:else|fi|esac)\b")
_REDIRECTION = re.compile(r"(?<!\S)[\d&]?(?:>>?|<)&?\s*[^\s;&|]+")
_LOGICAL_LINE = re.compile(r"(?:[^\n\\]++|\\[\s\S]?)++")


@dataclass(frozen=True)
class ScriptCommand:
    """A command of a script, with its variables filled in."""

    words: list[str]
    context: RunContext
    start: int
    end: int
    is_exec: bool
    passes_on: bool
    """True for `exec "$@"`, which runs whatever the script was given."""
    labels: tuple[str, ...]
    """The values of `$1` that lead to its branch, if there are any."""


def main_commands(script: str, arguments: list[str], context: RunContext) -> list[ScriptCommand]:
    """Return a script's main command, or one for each branch where it is not known which is taken."""
    commands = list(_commands(script, arguments, context))
    chosen = [command for command in commands if arguments and arguments[0] in command.labels]
    if chosen:
        return chosen[-1:]
    if arguments:
        commands = [command for command in commands if not command.labels]
    if passing := [command for command in commands if command.passes_on and command.is_exec]:
        return passing[-1:]
    branches = {command.labels: command for command in commands if command.labels}
    return [command for command in commands if command.is_exec] or list(branches.values()) or commands[-1:]


def _commands(script: str, arguments: list[str], context: RunContext) -> Iterator[ScriptCommand]:
    labels: tuple[str, ...] = ()
    start, counted = 1, 0
    for found in _LOGICAL_LINE.finditer(script):
        start, counted = start + script.count("\n", counted, found.start()), found.start()
        line = found[0].replace("\\\n", " ")
        if branch := _BRANCH.match(line):
            labels = tuple(re.findall(r"[\w-]+", branch["labels"] or branch["label"]))
            line = line[branch.end() :] if branch["labels"] else line
        for stated in _simple_commands(line):
            while stated and stated[0] in _KEYWORDS:
                stated.pop(0)
            words = _filled_in(stated, arguments, context)
            assignments = [ASSIGNMENT.fullmatch(word) for word in words]
            if all(assignments):
                values = {assignment[1]: assignment[2] for assignment in assignments if assignment}
                context = replace(context, variables={**context.variables, **values})
            elif words[0] == "cd":
                context = context.within(words[-1]) if "$" not in words[-1] else context
            elif words[0] not in _NO_PROGRAM and words != ["exec"]:
                is_exec = words[0] == "exec"
                passes_on = stated[-1] in _ALL_ARGUMENTS and len(stated) <= (2 if is_exec else 1)
                end = start + found[0].count("\n")
                command = words[1:] if is_exec else words
                yield ScriptCommand(command, context, start, end, is_exec, passes_on, labels)
        if _END_OF_BRANCH.search(line):
            labels = ()


def _simple_commands(line: str) -> list[list[str]]:
    """Split a line at `;` and `&&`. What follows `|` or `||` only handles the output or a failure."""
    lexer = shlex.shlex(_REDIRECTION.sub("", line), posix=True, punctuation_chars=";&|")
    lexer.whitespace_split = True
    commands: list[list[str]] = [[]]
    current = commands[0]
    try:
        for word in lexer:
            if word in ("|", "||"):
                current = []
            elif word in (";", ";;", "&&", "&"):
                current = []
                commands.append(current)
            else:
                current.append(word)
    except ValueError:  # A string goes on in the next line.
        return []
    return commands


def _filled_in(words: list[str], arguments: list[str], context: RunContext) -> list[str]:
    """Expand `$@` and the variables. A word that becomes empty is dropped."""
    filled = []
    for word in words:
        filled += arguments if word in _ALL_ARGUMENTS else [expand(word, context.variables)]
    return [word for word in filled if word]
