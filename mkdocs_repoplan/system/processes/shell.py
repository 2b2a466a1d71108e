"""Follows a command through wrappers, start scripts and npm scripts to the program that it really runs."""

import posixpath
import re
from dataclasses import dataclass, replace

from mkdocs_repoplan.repo.model import Role
from mkdocs_repoplan.system.model import Cited, Place
from mkdocs_repoplan.system.processes.arguments import command_of, operands
from mkdocs_repoplan.system.processes.code_index import CodeIndex, ProgramStart, start_of
from mkdocs_repoplan.system.processes.compiled_programs import JVM_ENDINGS
from mkdocs_repoplan.system.processes.launch import Launch, RunContext
from mkdocs_repoplan.system.processes.programs import program_start
from mkdocs_repoplan.system.processes.scripts import ASSIGNMENT, main_commands

_MAX_DEPTH = 6
"""The scripts that are followed, one inside the other."""
_MAX_BRANCHES = 4
"""Of a script's possible main commands, so many of the last are followed."""
_SHELLS = ("sh", "bash", "ash", "dash", "zsh")
_WRAPPERS = {
    **dict.fromkeys(
        ["exec", "env", "nohup", "tini", "dumb-init", "catatonit", "cross-env", "npx", "bunx"], 0
    ),
    **dict.fromkeys(["ddtrace-run", "opentelemetry-instrument", "with-contenv", "time", "thrust"], 0),
    **dict.fromkeys(["gosu", "su-exec", "s6-setuidgid", "setuidgid", "flock", "timeout"], 1),
}
"""Programs that run the rest of their command line, and how many arguments of their own come first."""
_RUNNERS = {
    **dict.fromkeys(["poetry", "uv", "pipenv", "pdm", "hatch", "rye"], "run"),
    **dict.fromkeys(["bundle", "pnpm", "npm", "yarn"], "exec"),
    "newrelic-admin": "run-program",
}
"""Programs that do so under one subcommand."""
_WAITS = re.compile(r"wait-?for.*|dotenv|doppler|infisical|chamber")
"""Programs that run what follows `--`."""
_PACKAGE_MANAGERS = ("npm", "yarn", "pnpm", "bun")
_SCRIPT_SEQUENCES = ("npm-run-all", "run-s")


@dataclass(frozen=True)
class FollowedCommand:
    """Where a command ends up."""

    start: ProgramStart | None = None
    """The repository's code that it runs."""
    last_step: Cited | None = None
    """The command in a start script or an npm script that does so."""


class CommandFollower:
    """Follows the commands of one repository."""

    def __init__(self, code: CodeIndex) -> None:
        self._code = code
        self._inventory = code.inventory
        self._packages = {m.path: m for m in code.inventory.manifests if m.ecosystem == "npm"}

    def follow(self, launch: Launch) -> FollowedCommand:
        """Return where a launch's command ends up. An image that Maven or Gradle builds states none."""
        if not launch.command and launch.image and not launch.dockerfile:
            return FollowedCommand(start_of(self._code.only_main(launch.context.folder, *JVM_ENDINGS)))
        return self._script(launch.command or "", [], launch.context, None, _MAX_DEPTH)

    def _script(
        self, script: str, arguments: list[str], context: RunContext, opening: Place | None, depth: int
    ) -> FollowedCommand:
        """Follow a script, which starts at `opening` if it is in a file. Branches must agree on the code."""
        outcomes = []
        for command in main_commands(script, arguments, context)[-_MAX_BRANCHES:] if depth else ():
            outcome = self._command(command.words, command.context, depth - 1)
            if opening and not outcome.last_step and not command.passes_on:
                place = Place(
                    opening.path, opening.start + command.start - 1, opening.start + command.end - 1
                )
                outcome = replace(outcome, last_step=Cited(command_of(command.words), place))
            outcomes.append(outcome)
        if len(outcomes) == 1:
            return outcomes[0]
        known = {outcome.start: outcome for outcome in outcomes if outcome.start}
        return known.popitem()[1] if len(known) == 1 else FollowedCommand()

    def _command(self, words: list[str], context: RunContext, depth: int) -> FollowedCommand:
        words, context = _unwrapped(words, context)
        if not words:
            return FollowedCommand()
        program, arguments = posixpath.basename(words[0]), words[1:]
        plain = operands(arguments)
        if program in _SHELLS and plain:
            rest = arguments[arguments.index(plain[0]) :]
            if any(re.fullmatch(r"-[a-z]*c", word) for word in arguments[: -len(rest)]):
                return self._script(rest[0], rest[2:], context, None, depth)
            words = rest
        if path := self._shell_script(words[0], context):
            return self._script(self._inventory.text(path), words[1:], context, Place(path, 1, 1), depth)
        if program in _SCRIPT_SEQUENCES and plain:
            return self._npm_script(plain[-1], context, depth) or FollowedCommand()
        if program in _PACKAGE_MANAGERS:
            names = [word for word in plain if word not in ("run", "run-script")]
            if names and (outcome := self._npm_script(names[0], context, depth)):
                return outcome
        return FollowedCommand(program_start(self._code, words, context))

    def _shell_script(self, word: str, context: RunContext) -> str | None:
        """Return the repository's shell script that a word names, also by way of the usual `PATH`."""
        files = self._inventory.files
        for spelling in [word] if "/" in word else [word, f"/usr/local/bin/{word}", f"/usr/bin/{word}"]:
            path = context.locate(spelling, files)
            # The wrappers of Maven and Gradle are scripts too, but generated ones.
            if path and files[path].language == "shell" and files[path].role is not Role.GENERATED:
                return path
        return None

    def _npm_script(self, name: str, context: RunContext, depth: int) -> FollowedCommand | None:
        path = context.locate("package.json", self._packages)
        for task in self._packages[path].tasks if path else ():
            if path and task.name == name:
                # The script's paths are relative to its package, wherever that was copied.
                inside = RunContext(posixpath.dirname(path), variables=context.variables, is_container=True)
                return self._script(task.value, [], inside, Place(path, task.line, task.line), depth)
        return None


def _unwrapped(words: list[str], context: RunContext) -> tuple[list[str], RunContext]:
    """Remove what only prepares for the program, such as `tini --`, `poetry run` or `DEBUG=1`."""
    while words:
        program = posixpath.basename(words[0])
        if assignment := ASSIGNMENT.fullmatch(words[0]):
            context = replace(context, variables={**context.variables, assignment[1]: assignment[2]})
            words = words[1:]
        elif program in _WRAPPERS:
            words = _without_options(words[1:])[_WRAPPERS[program] :]
        elif words[1:2] == [_RUNNERS.get(program)]:
            words = _without_options(words[2:])
        elif _WAITS.fullmatch(program) and "--" in words:
            words = words[words.index("--") + 1 :]
        else:
            break
    return words, context


def _without_options(words: list[str]) -> list[str]:
    while words and words[0].startswith("-"):
        words = words[1:]
    return words
