"""A command whose parts are still being collected."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from msgspec.structs import replace

from mkdocs_repoplan.system.commands.options import usage_options
from mkdocs_repoplan.system.commands.rules import NameSyntax
from mkdocs_repoplan.system.model import EntryKind, EntryPoint, Option, Place
from mkdocs_repoplan.system.routes.handlers import Handler

_STYLED = re.compile(r"<(?:info|comment|b|c\d|[fb]g=[\w=;]+|options=\w+)>(.*?)</[\w=;]*>")
"""The tags that can only be colours. Any other, such as `<name>`, may be a part of the text."""


@dataclass(eq=False)
class CommandDraft:
    """A command, or a group that only holds others."""

    framework: str
    place: Place
    name: str = ""
    program: str = ""
    """What it is called if it has no parent, where that is not `name`."""
    help: str = ""
    handler: Handler = field(default_factory=Handler)
    parent: CommandDraft | None = None
    options: list[Option] = field(default_factory=list)
    parses_given_words: bool = False
    is_program: bool = False
    """Whether it parses the whole command line, and so takes the place of its parent."""

    def set_name(self, written: str, syntax: NameSyntax) -> None:
        """Take the first word of a usage line as the name, and the rest as options."""
        self.name, *rest = written.split(maxsplit=1) or [""]
        self.options += usage_options("".join(rest), syntax, self.place)

    @property
    def label(self) -> str:
        """All the words that a user types."""
        chain = [self]
        while chain[0].parent is not None and chain[0].parent not in chain:
            chain.insert(0, chain[0].parent)
        words = [chain[0].program or chain[0].name, *(each.name for each in chain[1:])]
        return " ".join(filter(None, words))

    @property
    def is_listed(self) -> bool:
        """False for a group without a name or content of its own, and for a parser of data."""
        has_help = bool(self.help) or any(option.help for option in self.options)
        if self.parent is not None:
            return bool(self.name)
        if self.parses_given_words and not has_help and not self.handler:
            return False
        return bool(self.label and (has_help or self.options or self.handler))

    def entry_point(self) -> EntryPoint:
        """Return the finished record."""
        options = {option.names: option for option in sorted(self.options, key=lambda each: each.place)}
        return EntryPoint(
            EntryKind.COMMAND,
            self.label,
            self.place,
            handler=self.handler.id,
            body=self.handler.body,
            handler_class=self.handler.class_id,
            description=_unstyled(self.help),
            options=tuple(replace(each, help=_unstyled(each.help)) for each in options.values()),
            framework=self.framework,
        )


def _unstyled(text: str) -> str:
    return _STYLED.sub(r"\1", text).strip()
