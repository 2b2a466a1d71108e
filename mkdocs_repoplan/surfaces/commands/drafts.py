"""Commands while their parts are being collected, and what the recognisers of all libraries share."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from mkdocs_repoplan.surfaces.code import CodeNode, Source
from mkdocs_repoplan.surfaces.model import Option, Place
from mkdocs_repoplan.surfaces.settings import shown_default


@dataclass
class Draft:
    """A command whose parts are still being collected."""

    name: str
    place: Place
    help: str = ""
    handler: str | None = None
    parent: Hashable = None
    options: list[Option] = field(default_factory=list)


Drafts = dict[Hashable, Draft]
"""By the code that makes each."""


def program_name(expr: CodeNode, name: str = "") -> str:
    """Return the name that a manifest installs this file, or the definition `name` in it, under."""
    path = PurePosixPath(expr.source.path)
    for manifest in expr.source.codebase.inventory.manifests:
        for program in manifest.programs:
            module, _, function = program.value.partition(":")
            here = PurePosixPath(manifest.path).parent / program.value == path
            if here or (f"/{path.with_suffix('')}".endswith("/" + module.replace(".", "/")) and not name):
                return program.name
            if function == name and module.partition(".")[0] in path.with_suffix("").parts:
                return program.name
        if path.suffix == ".rs" and path.is_relative_to(PurePosixPath(manifest.path).parent / "src"):
            return manifest.programs[0].name if manifest.programs else manifest.name
    return ""


def root_name(expr: CodeNode) -> str:
    """Return what a user types to start this file's program."""
    path = PurePosixPath(expr.source.path)
    return program_name(expr) or (path.parent.name if path.stem.startswith("__") else "") or path.stem


def options_of(names: list[str], at: CodeNode, about: str, default: CodeNode | None) -> list[Option]:
    """Return the option of these names, if there is any name."""
    shown = shown_default(" ".join(names), default.text if default else "")
    return [Option(tuple(names), at.place, about, shown)] if names else []


def chain_links(expr: CodeNode | None) -> Iterator[CodeNode]:
    """Yield a chain of calls from its last link to its first, through the variables that hold a part."""
    seen = set()
    while expr and (expr := expr.origin) not in seen:
        seen.add(expr)
        yield expr
        expr = expr.receiver if expr.is_call else None


def command_of(expr: CodeNode | None, drafts: Drafts) -> Hashable:
    """Return the key of the command that an expression holds or makes."""
    made = expr and expr.origin
    if expr and expr.text == "self":
        groups = (key for key in drafts if isinstance(key, CodeNode) and key.is_call)
        return next((group for group in groups if group.symbol in expr.holders), None)
    if made and made.is_call and made not in drafts and (factory := made.symbol):
        inside = (key for key in drafts if isinstance(key, CodeNode) and key.source.path == factory.path)
        return next((key for key in inside if factory in key.holders), None)
    return made


def add_subcommands(source: Source, drafts: Drafts) -> None:
    """Put commands below the one that they are added to."""
    for call in source.calls("add_command|add_typer|AddCommand|addCommand"):
        for child in filter(None, (drafts.get(command_of(argument, drafts)) for argument in call.arguments)):
            child.parent, child.name = (
                command_of(call.receiver, drafts),
                call.string_argument(1, "name") or child.name,
            )
