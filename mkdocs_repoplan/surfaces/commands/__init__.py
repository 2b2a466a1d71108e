"""Recognises command lines, with a module for each language."""

from collections.abc import Hashable

from mkdocs_repoplan.surfaces.code import SCRIPTS, Codebase
from mkdocs_repoplan.surfaces.commands import clap, commander, go, python
from mkdocs_repoplan.surfaces.commands.drafts import Drafts, add_subcommands
from mkdocs_repoplan.surfaces.model import Command


def find_commands(codebase: Codebase) -> tuple[Command, ...]:
    """Return the commands, each before its subcommands."""
    drafts: Drafts = {}
    for languages, words, declare, connect in (
        (("python",), ("class Command(",), python.django_commands, None),
        (("python",), ("add_argument", "add_parser"), python.argparse, None),
        (
            ("python",),
            ("import click", "from click", "typer", ".command("),
            python.decorated,
            add_subcommands,
        ),
        (("python",), ("Command(",), python.cleo, None),
        (("go",), ("spf13/cobra",), go.cobra, go.connect_cobra),
        (("go",), ("flag.Parse()",), go.flags, None),
        (SCRIPTS, ("commander",), commander.commander, add_subcommands),
        (("rust",), ("clap",), clap.builder, None),
        (("rust",), ("clap",), clap.derive, None),
    ):
        sources = codebase.mentioning(languages, *words)
        for step in filter(None, (declare, connect)):
            for source in sources:
                step(source, drafts)
    commands = (
        Command(" ".join(_words(key, drafts)), d.place, d.help, tuple(d.options), d.handler)
        for key, d in drafts.items()
        if d.name and (d.help or d.options or d.handler or d.parent)
    )
    return tuple(sorted(commands, key=lambda command: (command.label.split(), command.place)))


def _words(key: Hashable, drafts: Drafts) -> list[str]:
    chain: list[Hashable] = []
    while key in drafts and key not in chain:
        chain.insert(0, key)
        key = drafts[key].parent
    return [drafts[key].name for key in chain if drafts[key].name]
