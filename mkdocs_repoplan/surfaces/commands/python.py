"""Recognises argparse, Django's management commands, click, typer and cleo."""

import re
from collections.abc import Hashable
from pathlib import PurePosixPath

from mkdocs_repoplan.surfaces.code import CodeNode, Source
from mkdocs_repoplan.surfaces.commands.drafts import (
    Draft,
    Drafts,
    options_of,
    program_name,
    root_name,
)
from mkdocs_repoplan.surfaces.model import Option, Place

_COMMAND_FILE = re.compile(r"(^|/)commands/(?!_|(base|command)\.)\w+\.py$")


def django_commands(source: Source, drafts: Drafts) -> None:
    """Add the management command that a file defines: a class `Command`, which is named by its file."""
    symbols = source.codebase.graph.symbols
    if not (_COMMAND_FILE.search(source.path) and (cls := symbols.get(f"{source.path}::Command"))):
        return
    about = ""
    if found := next(iter(source.find("help = ")), None):
        assignment = next(found[1].ancestors())
        about = assignment.parts[-1].bare.string or ""
    handler = symbols.get(f"{cls.id}.handle") or symbols.get(f"{cls.id}.run", cls)
    name, place = PurePosixPath(source.path).stem, Place(source.path, cls.start, cls.start)
    drafts[cls.id] = Draft(name, place, about, handler.id)


def argparse(source: Source, drafts: Drafts) -> None:
    """Parsers, with their subparsers and groups."""

    def parser(expr: CodeNode | None) -> Hashable:
        if expr is None:
            return None
        made = expr.origin
        if made.is_call and re.fullmatch(r"add_\w+_group|add_subparsers", made.name):
            return parser(made.receiver)
        if made not in drafts:
            about, holder = made.string_argument(None, "help", "description"), made.holders[0]
            if made.is_call and made.name == "add_parser":
                drafts[made] = Draft(made.string_argument(0, "name"), made.place, about)
                drafts[made].parent = parser(made.receiver)
            elif made.is_call and made.name.endswith("Parser"):
                name = made.string_argument(None, "prog") or root_name(made)
                drafts[made] = Draft(name, made.place, about, holder.id if holder.name == "main" else None)
            elif holder.name in ("add_arguments", "add_options"):
                return holder.parent
        return made

    # A parser that has no word for a user, in no program, takes apart a command line that is data.
    if not source.mentions("help", "description", "__main__", "main(", "sys.argv", "_args()", "def add_"):
        return
    for call in source.calls("add_argument|add_parser|set_defaults"):
        if draft := drafts.get(parser(call if call.name == "add_parser" else call.receiver)):
            if call.name == "add_argument":
                draft.options += _python_option(call)
            elif target := call.argument(None, "func", "handler", "command", "run"):
                draft.handler = target.handler


def decorated(source: Source, drafts: Drafts) -> None:
    """Click and typer."""
    for made in source.calls(r"Typer|\w*Group"):
        named = made.string_argument(0, "name") or root_name(made)
        if made.name == "Typer" or made.argument(None, "name", "help") or "click" in made.callee.text:
            drafts.setdefault(made, Draft(named, made.place, made.string_argument(None, "help")))
    for _, token in source.find(r"(?:command|group|callback)\b"):
        mark = next((outer for outer in token.ancestors() if outer.node.type == "decorator"), None)
        if not mark or (call := mark.parts[0]).name != token.text or not (function := call.decorated):
            continue
        group, symbol = call.receiver and call.receiver.origin, function.holders[0]
        is_typer = bool(group and group.is_call and group.name == "Typer")
        if not (is_typer or (token.text != "callback" and source.mentions("click", "cli"))):
            continue
        plain = symbol.name if is_typer else re.sub(r"_(command|cmd|group|grp)$", "", symbol.name)
        name = program_name(call, symbol.name) or call.string_argument(0, "name") or plain.replace("_", "-")
        draft = Draft(name, call.place, call.string_argument(None, "help") or symbol.doc, symbol.id, group)
        if token.text == "callback":
            draft = drafts.setdefault(group, draft)
            draft.help, draft.handler = draft.help or symbol.doc, symbol.id
        else:
            drafts[function] = draft
        for other in (part.parts[0].origin for part in next(mark.ancestors()).parts[:-1]):
            draft.options += _python_option(other) if other.name in ("option", "argument") else []
        if is_typer and (parameters := function.part("parameters")):
            draft.options += (option for part in parameters.parts for option in _typer_option(part))


def cleo(source: Source, drafts: Drafts) -> None:
    """A command is a class with a `name`, a `description` and lists of arguments and options."""
    needs = (need.name for manifest in source.codebase.inventory.manifests for need in manifest.dependencies)
    for _, keyword in source.find(r"class \w+Command\(") if "cleo" in needs else ():
        cls, body = keyword.holders[0], next(keyword.ancestors()).parts[-1]
        stated = (statement.parts[0] for statement in body.parts if statement.parts)
        values = {left.text: right for s in stated if (left := s.part("left")) and (right := s.part("right"))}
        if "name" in values and "description" in values and (name := values["name"].string):
            handler = source.codebase.graph.symbols.get(f"{cls.id}.handle", cls).id
            place = Place(cls.path, cls.start, cls.start)
            draft = drafts[cls.id] = Draft(
                name, place, _unstyled(values["description"].string or ""), handler
            )
            for call in (
                part for key in ("arguments", "options") if key in values for part in values[key].parts
            ):
                long, short = call.string_argument(0), call.string_argument(1, "short_name")
                if call.name == "argument":
                    draft.options += options_of([long], call, call.string_argument(1, "description"), None)
                elif call.name == "option":
                    names = [dashes + n for dashes, n in (("--", long), ("-", short)) if n]
                    about = _unstyled(call.string_argument(2, "description"))
                    draft.options += options_of(names, call, about, call.argument(None, "default"))


def _unstyled(help: str) -> str:
    return re.sub(r"<[\w=;]+>(.*?)</[\w=;]*>", r"\1", help)


def _python_option(call: CodeNode) -> list[Option]:
    names = [name for argument in call.arguments if (name := argument.string)]
    names = [name for name in names if name.startswith("-")] or names
    return options_of(names, call, call.string_argument(None, "help"), call.argument(None, "default"))


def _typer_option(parameter: CodeNode) -> list[Option]:
    if re.search(r"\bContext\b", parameter.text):
        return []
    name, default = (parameter.parts or [parameter])[0].text, parameter.part("value")
    spec = next((c for c in parameter.source.calls("Option|Argument") if parameter in c.ancestors()), None)
    flags = [flag for given in (spec.arguments if spec else ()) if (flag := given.string or "")[:1] == "-"]
    is_flag = spec.name == "Option" if spec else default is not None
    default = spec.argument(0, "default") if spec and spec == default else default
    names = flags or ["--" + name.replace("_", "-") if is_flag else name.upper()]
    return options_of(names, parameter, spec.string_argument(None, "help") if spec else "", default)
