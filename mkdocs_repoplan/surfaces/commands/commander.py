"""Recognises the commands of Commander.js."""

from collections.abc import Hashable

from mkdocs_repoplan.surfaces.code import CodeNode, Source
from mkdocs_repoplan.surfaces.commands.drafts import Draft, Drafts, chain_links, options_of, root_name
from mkdocs_repoplan.surfaces.model import Option


def commander(source: Source, drafts: Drafts) -> None:
    """A command is a chain of calls."""

    def command(expr: CodeNode | None) -> Hashable:
        for link in chain_links(expr):
            if link.name in ("command", "Command", "createCommand", "program"):
                key = link if link.is_call else (source.path, "program")
                if key not in drafts:
                    name, *arguments = link.string_argument(0).split() or [root_name(link)]
                    options = [Option((argument,), link.place) for argument in arguments]
                    drafts[key] = Draft(name, link.place, link.string_argument(1), options=options)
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
                draft.options += options_of(first.string.split(", "), call, call.string_argument(1), last)
