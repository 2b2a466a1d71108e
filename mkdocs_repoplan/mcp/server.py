"""The tools as agents see them. Their names and arguments are public, and their docstrings go to agents."""

import inspect
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from typing import Annotated, Literal

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import Field

from mkdocs_repoplan.errors import RepoplanError
from mkdocs_repoplan.mcp import answers, impact_answer, system_answers
from mkdocs_repoplan.mcp.workspace import View, Workspace
from mkdocs_repoplan.templating import TEMPLATES

_Name = Annotated[
    str, Field(max_length=1000, description="`name`, `Class.method`, `path::Class.method`, or a file's path.")
]
_Words = Annotated[str, Field(max_length=20_000, description="Plain words or identifiers; no operators.")]
_Path = Annotated[
    str, Field(max_length=1000, description="From the repository's root, which is the default.")
]
_Budget = Annotated[int, Field(ge=200, le=20_000, description="The answer's greatest size.")]
_Offset = Annotated[int, Field(ge=0, description="Where to go on in an answer that was cut, as it says.")]


def make_server(workspace: Workspace) -> MCPServer:
    """Return a server whose tools only read."""

    @contextmanager
    def current() -> Iterator[View]:
        try:
            with workspace.current() as view:
                yield view
        except (RepoplanError, OSError) as error:
            raise ToolError(str(error)) from error

    def task_context(task: _Words, max_tokens: _Budget = 4000) -> str:
        """Start here for a bug, feature or question. Returns the code and documents that fit the task's
        description best, with their source, callers and entry points, within a budget. A URL, entity or
        setting in the task leads to the code behind it."""
        with current() as view:
            return answers.task_context(view, task, max_tokens)

    def search(query: _Words, path: _Path = "", limit: Annotated[int, Field(ge=1, le=50)] = 10) -> str:
        """Find where something is defined, done or documented. Ranks names, paths, documents and code, and
        returns each place with its best line. `path` narrows it to a directory or file."""
        with current() as view:
            return answers.search(view, query, path, limit)

    def symbol(name: _Name, max_tokens: _Budget = 2000, offset: _Offset = 0) -> str:
        """Read the source of a function, class or file, or the lines of a citation (`path:L10-L24`).
        Names bases and subclasses. A long class or file begins with its members.
        An ambiguous name gives candidates."""
        with current() as view:
            return answers.fit(answers.symbol(view, name), max_tokens, offset)

    def calls(
        name: _Name,
        direction: Literal["callers", "callees", "both"] = "both",
        max_tokens: _Budget = 2000,
        offset: _Offset = 0,
    ) -> str:
        """List what a symbol calls (callees) and who calls or uses it (callers, tests last), each with the
        line that shows it. Resolved through imports and types, so namesakes are not mixed in."""
        with current() as view:
            return answers.fit(answers.calls(view, name, direction), max_tokens, offset)

    def system(
        query: Annotated[str, Field(max_length=1000, description="A name, a URL, or words of a name.")] = "",
        kind: Literal["", "route", "job", "command", "event", "entity", "setting", "process"] = "",
        max_tokens: _Budget = 2000,
        offset: _Offset = 0,
    ) -> str:
        """Learn an application's routes, jobs, commands, tables, settings and processes. With no argument,
        returns an overview; with words or a kind, those that fit. An exact name gives a route's guards,
        effects and callers, an entity's fields and writers, or a setting's readers."""
        with current() as view:
            return answers.fit(system_answers.system(view, query, kind), max_tokens, offset)

    def flow(
        name: Annotated[
            str, Field(max_length=1000, description="`POST /orders`, a URL, a job, a command or a function.")
        ],
        max_tokens: _Budget = 2000,
        offset: _Offset = 0,
    ) -> str:
        """Follow what an entry point or a function does across files: its guards and main calls in order,
        with their conditions, and what they read, write and call outside."""
        with current() as view:
            return answers.fit(system_answers.flow(view, name), max_tokens, offset)

    def directory_map(path: _Path = "", max_tokens: _Budget = 2000, offset: _Offset = 0) -> str:
        """Decide which file to open. Returns a directory's role, its subdirectories, and each file's purpose,
        entry points, entities, exports and dependencies."""
        with current() as view:
            return answers.fit(answers.directory_map(view, path), max_tokens, offset)

    def wiki(
        page: Annotated[str, Field(max_length=1000, description="A slug from the outline.")] = "",
        max_tokens: _Budget = 3000,
        offset: _Offset = 0,
    ) -> str:
        """Learn how the project is built, used and tested. Without `page`, returns the outline of its wiki;
        with one, that page as Markdown."""
        with current() as view:
            return answers.fit(answers.wiki(view, page), max_tokens, offset)

    def impact(
        name: _Name = "",
        diff: Annotated[
            str, Field(max_length=1000, description="A git revision, such as HEAD or main.")
        ] = "",
        max_tokens: _Budget = 2000,
        offset: _Offset = 0,
    ) -> str:
        """Learn what a change may break. Give `name` before you change a symbol, or `diff` for the edits
        since a revision. Returns changed routes, tables and settings, the code and entry points that are
        affected, and the commands that run the right tests."""
        with current() as view:
            return answers.fit(impact_answer.impact(view, name, diff), max_tokens, offset)

    def fix_plan(
        issue: Annotated[str, Field(max_length=200_000, description="The report's text, its title first.")],
        max_tokens: _Budget = 2000,
        offset: _Offset = 0,
    ) -> str:
        """Find where a reported bug lies, from its tracebacks, names, messages and words. Returns the likely
        places with their evidence, the tests and what depends on them. It does not know the cause."""
        with current() as view:
            return answers.fit(answers.fix_plan(view, issue), max_tokens, offset)

    instructions = (TEMPLATES / "mcp" / "instructions.txt").read_text("utf-8")
    server = MCPServer(
        "repoplan", instructions=instructions, version=version("mkdocs-repoplan"), log_level="WARNING"
    )
    hints = ToolAnnotations(
        read_only_hint=True, destructive_hint=False, idempotent_hint=True, open_world_hint=False
    )
    for tool in (task_context, search, symbol, calls, system, flow, directory_map, wiki, impact, fix_plan):
        description = " ".join((inspect.getdoc(tool) or "").split())
        server.add_tool(tool, description=description, annotations=hints, structured_output=False)
    return server
