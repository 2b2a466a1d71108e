"""The `repoplan` command. Each subcommand is a module here, imported only when it is called.

A command is a thin adapter: it opens the project (`project_discovery`), hands it to the pipeline, and prints
the result (`output`). `group` turns a `RepoplanError` into a message and an exit code. The other modules that
are no commands serve a few of them: `llm_flags` those that can call a model, `clone`, `site` and
`site_folder` serve `build`, `plugin_entry` and `hosting` serve `init`, and `impact_answer` serves `impact`.

This module imports next to nothing, so that `repoplan --help` answers at once.
"""

import sys

COMMANDS = {
    "build": "Build a wiki of any repository, with no set-up.",
    "serve": "Show that wiki in the browser, and keep it up to date.",
    "init": "Add the wiki to a MkDocs site, or start one.",
    "export": "Write the wiki as portable Markdown.",
    "scan": "List the files that are used, and why the others are not.",
    "graph": "Show what the code defines, and what depends on what.",
    "system": "Show what runs, what is stored, and what each entry point does.",
    "flow": "Show step by step what a function or an entry point does.",
    "plan": "Show and store the plan of the wiki's pages.",
    "write": "Have a model explain what is new or has changed.",
    "check": "Verify every citation, and find words whose code has changed.",
    "impact": "Show what a change may affect, and which tests to run.",
    "fix-plan": "Find where an issue lies, and write a plan to fix it.",
    "apply": "Have a model carry a change through the code, on a new branch.",
    "map": "Keep a map for coding agents in each source folder.",
    "mcp": "Answer a coding agent's questions about the code, over MCP.",
}
"""Name and line in `--help`. The module of that name holds a click command called `command`."""

HELP_FLAGS = ["-h", "--help"]
HELP = """\
Usage: repoplan [OPTIONS] COMMAND [ARGS]...

  Turn a repository into a wiki whose every section cites the lines behind it.

Options:
  --version   Show the version and exit.
  -h, --help  Show this message and exit. Each command has its own.

Commands:
""" + "\n".join(f"  {name:10}  {summary}" for name, summary in COMMANDS.items())


def main() -> None:
    """Run the command that the arguments name."""
    # Importing click takes several times as long as starting Python.
    if len(sys.argv) == 2 and sys.argv[1] in HELP_FLAGS:
        print(HELP)
        return
    import gc

    # A graph is millions of long-lived objects, which the garbage collector would scan again and again.
    gc.set_threshold(200_000, 20, 100)

    try:
        from mkdocs_repoplan.cli.group import group

        group(prog_name="repoplan")
    except KeyboardInterrupt:
        sys.exit("\nAborted!")  # As click says it, once it is imported.
    finally:
        gc.freeze()  # Python would otherwise go through them all once more as it ends.
