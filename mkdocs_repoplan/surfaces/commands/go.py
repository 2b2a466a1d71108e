"""Recognises cobra, and Go's own `flag`."""

import re
from pathlib import PurePosixPath

from mkdocs_repoplan.surfaces.code import CodeNode, Source
from mkdocs_repoplan.surfaces.commands.drafts import (
    Draft,
    Drafts,
    add_subcommands,
    command_of,
    options_of,
    program_name,
)
from mkdocs_repoplan.surfaces.model import Option, Place


def cobra(source: Source, drafts: Drafts) -> None:
    """A command is a literal of `cobra.Command`."""
    for made in source.calls("Command"):
        if made.callee.text == "cobra.Command" and (use := made.string_argument(None, "Use").split()):
            run, about = made.argument(None, "RunE", "Run"), made.string_argument(None, "Short")
            drafts[made] = Draft(use[0], made.place, about, run.handler if run else None)


def connect_cobra(source: Source, drafts: Drafts) -> None:
    """Put commands below their parents, and flags on their commands."""
    add_subcommands(source, drafts)
    for flag_set in source.calls("Flags|PersistentFlags"):
        call = next((outer for outer in flag_set.ancestors() if outer.is_call), flag_set)
        if draft := drafts.get(command_of(flag_set.receiver, drafts)):
            draft.options += _go_option(call, "--")


def flags(source: Source, drafts: Drafts) -> None:
    """Go's own package, and pflag, which is used in the same way. A program is named after its folder."""
    dashes = "--" if source.mentions("spf13/pflag") else "-"
    calls = [call for call in source.calls(r"\b[A-Z]\w*") if re.fullmatch(r"p?flag\.\w+", call.callee.text)]
    main = source.codebase.graph.symbols.get(f"{source.path}::main")
    if main and (options := [option for call in calls for option in _go_option(call, dashes)]):
        name = program_name(calls[0]) or PurePosixPath(source.path).parent.name or "main"
        drafts[main.id] = Draft(name, Place(main.path, main.start, main.start), "", main.id, options=options)


def _go_option(call: CodeNode, dashes: str) -> list[Option]:
    given, short = call.arguments["Var" in call.name :], call.name.endswith("P")
    if not given[1:] or call.name.startswith(("Set", "New")):
        return []
    names = [d + n for d, a in zip((dashes, "-"), given[: 1 + short], strict=False) if (n := a.string)]
    return options_of(names, call, given[-1].string or "", given[-2] if len(given) > 2 + short else None)
