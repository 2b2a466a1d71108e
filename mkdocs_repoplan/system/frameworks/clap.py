"""The commands that clap derives from types: a field is an option, and an enum's variant a subcommand."""

from collections.abc import Iterator

from mkdocs_repoplan.graph.words import lower_words
from mkdocs_repoplan.languages.kinds import CALLABLES, Kind
from mkdocs_repoplan.system.code.codebase import SourceCode
from mkdocs_repoplan.system.code.declared import Declared
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.code.values import ContainerValue, InstanceValue
from mkdocs_repoplan.system.commands.drafts import CommandDraft
from mkdocs_repoplan.system.commands.options import shown_default, text_of
from mkdocs_repoplan.system.commands.programs import program_name
from mkdocs_repoplan.system.findings import Findings
from mkdocs_repoplan.system.model import Option

_ATTRIBUTES = ("arg", "command", "clap", "structopt")
_PARSERS = ("clap.Parser", "structopt.StructOpt")


def derived_commands(code: SourceCode, findings: Findings) -> None:
    """Add the commands of each type that derives `Parser` and is no part of another."""
    parsers = []
    for site in code.sites_named("rust", ["derive"]):
        if site.decorated and any(each.matches(_PARSERS) for each in site.arguments):
            parsers.append(site.decorated)
    inner = {held for parser in parsers for held in _types_inside(parser, {parser})}
    for parser in parsers:
        if parser not in inner:
            root = _command(parser, program_name(parser.file), None)
            drafts = [root, *_fill(root, parser, (parser,))]
            findings.entry_points += [draft.entry_point() for draft in drafts]


def _types_inside(holder: Declared, seen: set[Declared]) -> Iterator[Declared]:
    for member in holder.members:
        for held in [member] if member.kind is Kind.CLASS else _held_types(member):
            if held not in seen:
                seen.add(held)
                yield held
                yield from _types_inside(held, seen)


def _held_types(field: Declared) -> list[Declared]:
    """Return the repository's types that a field or a variant holds, also in an `Option` or a `Box`."""
    evaluator, found = field.file.code.evaluator, []
    for value in field.written_type.instances:
        for held in evaluator.contents(value) if type(value) is ContainerValue else (value,):
            if type(held) is InstanceValue:
                found.append(held.declared)
    return found


def _settings(item: Declared) -> dict[str, Expression]:
    """Return the keywords of clap's attributes on a type, field or variant."""
    attributes = [site for site in item.decorators if site.name in _ATTRIBUTES]
    return {name: value for site in attributes for name, value in site.keywords.items()}


def _stated(settings: dict[str, Expression], name: str) -> str:
    return text_of(settings[name]) if name in settings else ""


def _dashed(item: Declared) -> str:
    return "-".join(lower_words(item.name.removeprefix("r#")))


def _command(item: Declared, name: str, parent: CommandDraft | None) -> CommandDraft:
    settings = _settings(item)
    about = _stated(settings, "about") or item.symbol.doc
    return CommandDraft("clap", item.place, _stated(settings, "name") or name, help=about, parent=parent)


def _fill(command: CommandDraft, holder: Declared, around: tuple[Declared, ...]) -> Iterator[CommandDraft]:
    """Give a command the options of a type, and yield its subcommands. `around` are its outer types."""
    for member in holder.members:
        settings = _settings(member)
        if member.kind in CALLABLES or settings.keys() & {"skip", "external_subcommand"}:
            continue
        target = command
        if holder.kind is Kind.ENUM and "flatten" not in settings:
            target = _command(member, _dashed(member), command)
            yield target
        elif not settings.keys() & {"flatten", "subcommand"}:
            command.options.append(_option(member, settings))
            continue
        for held in [member] if member.kind is Kind.CLASS else _held_types(member):
            if held not in around:
                target.help = target.help or (held.symbol.doc if target is not command else "")
                yield from _fill(target, held, (*around, held))


def _option(field: Declared, settings: dict[str, Expression]) -> Option:
    dashed, names = _dashed(field), []
    if "short" in settings:
        names.append("-" + (_stated(settings, "short") or dashed[:1]))
    if "long" in settings:
        names.append("--" + (_stated(settings, "long") or dashed))
    default = settings.get("default_value") or settings.get("default_value_t")
    written = "" if default is None or default.source == "default_value_t" else default.text or default.source
    about = _stated(settings, "help") or field.symbol.doc
    return Option(tuple(names or [dashed.upper()]), field.place, about, shown_default([dashed], written))
