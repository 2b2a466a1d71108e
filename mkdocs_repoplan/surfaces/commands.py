"""Recognises command lines: argparse, click, typer, cobra, commander and clap."""

import re
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from mkdocs_repoplan.languages.syntax import comment_text, is_comment, text
from mkdocs_repoplan.surfaces.code import SCRIPTS, Codebase, Expr, Source
from mkdocs_repoplan.surfaces.model import Command, Option, Place
from mkdocs_repoplan.surfaces.settings import shown_default


@dataclass
class _Draft:
    """A command whose parts are still being collected."""

    name: str
    place: Place
    help: str = ""
    handler: str | None = None
    parent: Hashable = None
    options: list[Option] = field(default_factory=list)


_Drafts = dict[Hashable, _Draft]
"""By the code that makes each."""


def find_commands(codebase: Codebase) -> tuple[Command, ...]:
    """Return the commands, each before its subcommands."""
    drafts: _Drafts = {}
    for languages, words, declare, connect in (
        (("python",), ("class Command(",), _management, None),
        (("python",), ("add_argument", "add_parser"), _argparse, None),
        (("python",), ("import click", "from click", "typer", ".command("), _decorated, _added),
        (("go",), ("spf13/cobra",), _cobra, _added),
        (SCRIPTS, ("commander",), _commander, _added),
        (("rust",), ("clap",), _clap_builder, None),
        (("rust",), ("clap",), _clap_derive, None),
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


def _words(key: Hashable, drafts: _Drafts) -> list[str]:
    chain: list[Hashable] = []
    while key in drafts and key not in chain:
        chain.insert(0, key)
        key = drafts[key].parent
    return [drafts[key].name for key in chain if drafts[key].name]


def _program(expr: Expr, name: str = "") -> str:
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


def _root_name(expr: Expr) -> str:
    path = PurePosixPath(expr.source.path)
    return _program(expr) or (path.parent.name if path.stem.startswith("__") else "") or path.stem


def _option(names: list[str], at: Expr, about: str, default: Expr | None) -> list[Option]:
    shown = shown_default(" ".join(names), default.text if default else "")
    return [Option(tuple(names), at.place, about, shown)] if names else []


def _python_option(call: Expr) -> list[Option]:
    names = [name for argument in call.arguments if (name := argument.string)]
    names = [name for name in names if name.startswith("-")] or names
    return _option(names, call, call.string_argument(None, "help"), call.argument(None, "default"))


def _management(source: Source, drafts: _Drafts) -> None:
    """Django's commands are classes that are named by their file, and handed an argparse parser."""
    symbols = source.codebase.graph.symbols
    if "/management/commands/" in f"/{source.path}" and (cls := symbols.get(f"{source.path}::Command")):
        said = (next(token.ancestors()).parts[-1].bare for _, token in source.find("help = "))
        about, handler = (
            next((value.string or "" for value in said), ""),
            symbols.get(f"{cls.id}.handle", cls),
        )
        place = Place(source.path, cls.start, cls.start)
        drafts[cls.id] = _Draft(PurePosixPath(source.path).stem, place, about, handler.id)


def _argparse(source: Source, drafts: _Drafts) -> None:
    def parser(expr: Expr | None) -> Hashable:
        if expr is None:
            return None
        made = expr.origin
        if made.is_call and re.fullmatch(r"add_\w+_group|add_subparsers", made.name):
            return parser(made.receiver)
        if made not in drafts:
            about, holder = made.string_argument(None, "help", "description"), made.holders[0]
            if made.is_call and made.name == "add_parser":
                drafts[made] = _Draft(made.string_argument(0, "name"), made.place, about)
                drafts[made].parent = parser(made.receiver)
            elif made.is_call and made.name.endswith("Parser"):
                name = made.string_argument(None, "prog") or _root_name(made)
                drafts[made] = _Draft(name, made.place, about, holder.id if holder.name == "main" else None)
            elif holder.name == "add_arguments":
                return holder.parent
        return made

    for call in source.calls("add_argument|add_parser|set_defaults"):
        if draft := drafts.get(parser(call if call.name == "add_parser" else call.receiver)):
            if call.name == "add_argument":
                draft.options += _python_option(call)
            elif target := call.argument(None, "func", "handler", "command", "run"):
                draft.handler = target.handler


def _decorated(source: Source, drafts: _Drafts) -> None:
    """Click and typer."""
    for made in source.calls(r"Typer|\w*Group"):
        named = made.string_argument(0, "name") or _root_name(made)
        if made.name == "Typer" or made.argument(None, "name", "help") or "click" in made.callee.text:
            drafts.setdefault(made, _Draft(named, made.place, made.string_argument(None, "help")))
    for _, token in source.find(r"(?:command|group|callback)\b"):
        mark = next((outer for outer in token.ancestors() if outer.node.type == "decorator"), None)
        if not mark or (call := mark.parts[0]).name != token.text or not (function := call.decorated):
            continue
        group, symbol = call.receiver and call.receiver.origin, function.holders[0]
        is_typer = bool(group and group.is_call and group.name == "Typer")
        if not (is_typer or (token.text != "callback" and source.mentions("click", "cli"))):
            continue
        plain = symbol.name if is_typer else re.sub(r"_(command|cmd|group|grp)$", "", symbol.name)
        name = _program(call, symbol.name) or call.string_argument(0, "name") or plain.replace("_", "-")
        draft = _Draft(name, call.place, call.string_argument(None, "help") or symbol.doc, symbol.id, group)
        if token.text == "callback":
            draft = drafts.setdefault(group, draft)
            draft.help, draft.handler = draft.help or symbol.doc, symbol.id
        else:
            drafts[function] = draft
        for other in (part.parts[0].origin for part in next(mark.ancestors()).parts[:-1]):
            draft.options += _python_option(other) if other.name in ("option", "argument") else []
        if is_typer and (parameters := function.part("parameters")):
            draft.options += (option for part in parameters.parts for option in _typer_option(part))


def _typer_option(parameter: Expr) -> list[Option]:
    if re.search(r"\bContext\b", parameter.text):
        return []
    name, default = (parameter.parts or [parameter])[0].text, parameter.part("value")
    spec = next((c for c in parameter.source.calls("Option|Argument") if parameter in c.ancestors()), None)
    flags = [flag for given in (spec.arguments if spec else ()) if (flag := given.string or "")[:1] == "-"]
    is_flag = spec.name == "Option" if spec else default is not None
    default = spec.argument(0, "default") if spec and spec == default else default
    names = flags or ["--" + name.replace("_", "-") if is_flag else name.upper()]
    return _option(names, parameter, spec.string_argument(None, "help") if spec else "", default)


def _added(source: Source, drafts: _Drafts) -> None:
    """Put commands below the one that they are added to, and cobra's flags on theirs."""

    def command(expr: Expr | None) -> Hashable:
        made = expr and expr.origin
        if expr and expr.text == "self":
            groups = (key for key in drafts if isinstance(key, Expr) and key.is_call)
            return next((group for group in groups if group.symbol in expr.holders), None)
        if made and made.is_call and made not in drafts and (factory := made.symbol):
            inside = (key for key in drafts if isinstance(key, Expr) and key.source.path == factory.path)
            return next((key for key in inside if factory in key.holders), None)
        return made

    for call in source.calls("add_command|add_typer|AddCommand|addCommand"):
        for child in filter(None, (drafts.get(command(argument)) for argument in call.arguments)):
            child.parent, child.name = command(call.receiver), call.string_argument(1, "name") or child.name
    for flags in source.calls("Flags|PersistentFlags"):
        call = next((outer for outer in flags.ancestors() if outer.is_call), flags)
        given = call.arguments["Var" in call.name :]
        if (draft := drafts.get(command(flags.receiver))) and given[1:] and not call.name.startswith("Set"):
            short = call.name.endswith("P")
            names = [d + n for d, a in zip(("--", "-"), given[: 1 + short], strict=False) if (n := a.string)]
            default = given[-2] if len(given) > 2 + short else None
            draft.options += _option(names, call, given[-1].string or "", default)


def _cobra(source: Source, drafts: _Drafts) -> None:
    for made in source.calls("Command"):
        if made.callee.text == "cobra.Command" and (use := made.string_argument(None, "Use").split()):
            run, about = made.argument(None, "RunE", "Run"), made.string_argument(None, "Short")
            drafts[made] = _Draft(use[0], made.place, about, run.handler if run else None)


def _links(expr: Expr | None) -> Iterator[Expr]:
    """Yield a chain of calls from its last link to its first, through the variables that hold a part."""
    seen = set()
    while expr and (expr := expr.origin) not in seen:
        seen.add(expr)
        yield expr
        expr = expr.receiver if expr.is_call else None


def _commander(source: Source, drafts: _Drafts) -> None:
    def command(expr: Expr | None) -> Hashable:
        for link in _links(expr):
            if link.name in ("command", "Command", "createCommand", "program"):
                key = link if link.is_call else (source.path, "program")
                if key not in drafts:
                    name, *arguments = link.string_argument(0).split() or [_root_name(link)]
                    options = [Option((argument,), link.place) for argument in arguments]
                    drafts[key] = _Draft(name, link.place, link.string_argument(1), options=options)
                    drafts[key].parent = command(link.receiver) if link.name == "command" else None
                return key
        return None

    for call in source.calls("command|name|description|option|requiredOption|argument|action"):
        if (draft := drafts.get(command(call))) and (first := call.argument(0)):
            if call.name == "name":
                draft.name = first.string or draft.name
            elif call.name == "description":
                draft.help = first.string or ""
            elif call.name == "action":
                draft.handler = first.handler
            elif call.name != "command" and first.string:
                last = call.arguments[-1] if call.arguments[2:] else None
                draft.options += _option(first.string.split(", "), call, call.string_argument(1), last)


def _clap_builder(source: Source, drafts: _Drafts) -> None:
    def start(expr: Expr | None) -> Expr | None:
        return next((link for link in _links(expr) if link.callee.text.endswith("::new")), None)

    def command(expr: Expr | None) -> _Draft | None:
        made = start(expr)
        if not made or not re.search(r"\b(Command|App)::new", made.callee.text):
            return None
        return drafts.setdefault(made, _Draft(made.string_argument(0) or _root_name(made), made.place))

    for call in source.calls("about|arg|subcommand"):
        if not (given := call.argument(0)) or not (draft := command(call)):
            continue
        said = {link.name: link for link in _links(given) if link.is_call}
        if call.name == "about":
            draft.help = given.string or ""
        elif call.name == "subcommand" and (child := command(given)):
            child.parent = start(call)
        elif "new" in said and said["new"].callee.text.endswith("Arg::new"):
            value = {name: link.arguments[0] for name, link in said.items() if link.arguments}
            flags = [
                d + value[n].text.strip("'\"") for n, d in (("short", "-"), ("long", "--")) if n in value
            ]
            about = said["help"].string_argument(0) if "help" in said else ""
            names = flags or [said["new"].string_argument(0).upper()]
            draft.options += _option(names, call, about, value.get("default_value"))


def _clap_derive(source: Source, drafts: _Drafts) -> None:
    """A type's key is its name, which the field or variant that uses it gives a parent."""
    for _, keyword in source.find(r"(?:struct|enum) \w"):
        item = next(keyword.ancestors())
        marks, about = _attributes(item)
        derived = re.search(r"derive\([^)]*\b(Parser|Subcommand|Args)\b", marks)
        if not derived or not (name := item.part("name")):
            continue
        place = Place(source.path, item.place.start, item.place.start)
        draft = drafts.setdefault(("clap", name.text), _Draft("", place))
        if derived[1] == "Parser" and draft.parent is None:
            draft.name = _attribute(marks, "name") or _root_name(item)
            draft.place, draft.help = place, _attribute(marks, "about") or about
        _clap_members(item, ("clap", name.text), drafts)


def _clap_members(item: Expr, key: Hashable, drafts: _Drafts) -> None:
    def adopt(written: str, shares_options: bool) -> None:
        inner = drafts.setdefault(("clap", re.findall(r"\w+", written)[-1]), _Draft("", item.place))
        inner.name, inner.parent = "", key
        if shares_options:
            drafts[key].options += inner.options
            inner.options = drafts[key].options

    body = item.part("body")
    for member in body.parts if body else ():
        marks, about = _attributes(member)
        name, kind = member.part("name"), member.part("type")
        dashed = re.sub(r"(?<=[a-z\d])(?=[A-Z])|_", "-", name.text.removeprefix("r#")).lower() if name else ""
        if member.node.type == "enum_variant":
            drafts[member] = _Draft(_attribute(marks, "name") or dashed, member.place, about, parent=key)
            _clap_members(member, member, drafts)
        elif "type" in member.node.type or (kind and re.search(r"[(,]\s*(subcommand|flatten)\b", marks)):
            adopt((kind or member).text, "subcommand" not in marks)
        elif name and kind and not re.search(r"[(,]\s*skip\b", marks):
            flags = [
                dashes + (_attribute(marks, word) or implied)
                for word, dashes, implied in (("short", "-", dashed[0]), ("long", "--", dashed))
                if re.search(rf"[(,]\s*{word}\s*[,=)]", marks)
            ]
            default = shown_default(dashed, _attribute(marks, "default_value(?:_t)?"))
            about = _attribute(marks, "help") or about
            drafts[key].options.append(Option(tuple(flags or [dashed.upper()]), member.place, about, default))


def _attributes(item: Expr) -> tuple[str, str]:
    """Return the attributes and the doc comment above a Rust item."""
    above, node = [], item.node.prev_named_sibling
    while node and (node.type == "attribute_item" or is_comment(node)):
        above.append(node)
        node = node.prev_named_sibling
    docs = [node for node in reversed(above) if text(node).startswith("///")]
    return " ".join(text(node) for node in above if not is_comment(node)), comment_text(docs)


def _attribute(marks: str, key: str) -> str:
    found = re.search(
        rf"""[(,]\s*{key}\s*=\s*(?:"((?:[^"\\]|\\.)*)"|'(.)'|(\d+|true|false)\b)""", marks, re.S
    )
    return re.sub(r"\\\n\s*", "", "".join(found.groups(""))) if found else ""
