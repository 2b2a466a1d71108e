"""Loads the called command, and turns the failures that a user can mend into messages."""

import difflib
import importlib

import click

from mkdocs_repoplan.cli import COMMANDS, HELP, HELP_FLAGS
from mkdocs_repoplan.cli.output import printable, terminal
from mkdocs_repoplan.errors import RepoplanError


class _LazyGroup(click.Group):
    """A group that imports a command's module only when the command is called."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            if not ctx.resilient_parsing and (close := difflib.get_close_matches(cmd_name, COMMANDS, n=1)):
                ctx.fail(f"No such command {cmd_name!r}. Did you mean {close[0]!r}?")
            return None
        module = importlib.import_module(f".{cmd_name.replace('-', '_')}", __package__)
        command: click.Command = module.command
        return command

    def get_help(self, ctx: click.Context) -> str:
        return HELP

    def invoke(self, ctx: click.Context) -> object:
        try:
            with terminal():
                return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly on this one
        except RepoplanError as error:
            raise click.ClickException(printable(str(error))) from error
        except OSError as error:
            message = f"{error.filename}: {error.strerror}" if error.filename else str(error)
            raise click.ClickException(printable(message)) from error


@click.group("repoplan", cls=_LazyGroup, context_settings={"help_option_names": HELP_FLAGS})
@click.version_option(package_name="mkdocs-repoplan")
def group() -> None:
    """The parent of all commands."""
