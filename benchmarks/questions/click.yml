repository: pallets/click
commit: 2c8cd3ac958a7eb316d67f2d316c27086c4c0369
kind: library
questions:
  - question: "What is Click for, and how is it used?"
    essential:
      - "A Python package for composable command-line interfaces, with nested commands and generated help
        (README.md)"
      - "Decorate a function with @click.command and @click.option or @click.argument; the values arrive as
        its arguments (README.md, src/click/decorators.py)"
      - "Calling the decorated function parses the command line and runs it (README.md)"
    further:
      - "@click.group makes subcommands (docs/commands-and-groups.md)"
      - "It has helpers for output, prompts, colour and progress bars (src/click/utils.py,
        src/click/termui.py)"
      - "Ship a program as a package entry point (docs/entry-points.md)"
  - question: "What are its central types, and how do they differ?"
    essential:
      - "A Command wraps a callback and its parameters; a Group is a Command that holds subcommands
        (src/click/core.py)"
      - "A Parameter is an Option (named, usually optional) or an Argument (positional) (src/click/core.py)"
      - "A Context is the state of one command's invocation, linked to its parent's (src/click/core.py)"
      - "A ParamType converts and validates a value (src/click/types.py)"
    further:
      - "CommandCollection joins the commands of several groups (src/click/core.py)"
      - "ClickException and UsageError are errors shown to the user (src/click/exceptions.py)"
      - "Context.obj carries the application's own state to subcommands (docs/complex.md)"
  - question: "What happens when a decorated command is called, from the command line to my function and the
      exit?"
    essential:
      - "Calling it runs Command.main, which makes a Context with make_context (src/click/core.py)"
      - "parse_args runs the parser, then each parameter converts and checks its value into ctx.params
        (src/click/core.py, src/click/parser.py)"
      - "invoke calls the callback with those values; a Group runs its own callback, then the subcommand in a
        child context (src/click/core.py)"
      - "By default main prints Click's errors and exits the process, and does not return (src/click/core.py)"
    further:
      - "A value comes from the command line, else the environment, default_map or the default; options may
        prompt (src/click/core.py)"
      - "Eager parameters, such as --help, are handled first (src/click/core.py)"
      - "Shell completion requests are answered before parsing (src/click/core.py)"
      - "standalone_mode=False returns the result and lets errors through (src/click/core.py)"
  - question: "What is public in Click, and what is deprecated?"
    essential:
      - "The public API is what `click` re-exports: decorators, core classes, types, exceptions, terminal
        helpers (src/click/__init__.py, docs/api.md)"
      - "BaseCommand and MultiCommand are deprecated, for Command and Group (src/click/__init__.py)"
      - "OptionParser is deprecated with the parser module, to go in 9.0 (src/click/__init__.py,
        src/click/parser.py)"
    further:
      - "click.testing and click.shell_completion are public too; underscore modules are not (docs/api.md)"
      - "__version__ is deprecated, for importlib.metadata (src/click/__init__.py)"
      - "get_binary_stream and get_text_stream are deprecated (src/click/__init__.py)"
      - "CliRunner.isolated_filesystem is deprecated in 8.5 (src/click/testing.py)"
  - question: "What does Click leave to its dependencies?"
    essential:
      - "Nothing: it has no runtime dependencies beyond the standard library (pyproject.toml)"
      - "It parses arguments itself, not with argparse or optparse (docs/why.md, src/click/parser.py)"
    further:
      - "Colorama is no longer used on Windows (CHANGES.md)"
      - "Paging, editing and launching are left to the system's programs (src/click/_termui_impl.py)"
      - "Contributors are told not to add a dependency where the standard library will do
        (docs/contributing.md)"
  - question: "How is Click meant to be extended?"
    essential:
      - "Subclass Group and override get_command and list_commands, for plugins, lazy loading or aliases
        (docs/extending-click.md)"
      - "Pass your own Command, Group or Option subclass to a decorator as cls= (src/click/decorators.py)"
      - "Subclass ParamType and implement convert, for a new value type (src/click/types.py,
        docs/parameter-types.md)"
    further:
      - "Parameter callbacks validate or act on a value (docs/advanced.md)"
      - "Add completions with shell_complete, and a shell with add_completion_class
        (src/click/shell_completion.py)"
      - "make_pass_decorator hands your own objects to commands (docs/complex.md)"
      - "Larger features live in third-party packages (docs/contrib.md)"
  - question: "How do I install, test and configure Click?"
    essential:
      - "`pip install click`, on Python 3.10 or later (docs/quickstart.md, pyproject.toml)"
      - "Its own tests run with pytest, or tox for all environments (pyproject.toml)"
      - "It is configured in code, by decorator arguments and context_settings, with no configuration file
        (src/click/core.py)"
    further:
      - "Test your own commands with click.testing.CliRunner (docs/testing.md)"
      - "Values can come from envvar, auto_envvar_prefix or default_map (src/click/core.py)"
      - "Development uses uv's dependency groups (pyproject.toml, uv.lock)"
      - "tox also has style, typing, docs, stress and random environments (pyproject.toml,
        docs/contributing.md)"
  - question: "Why is Click built this way?"
    essential:
      - "No other library was lazily composable and fully nestable while following POSIX conventions
        (docs/why.md)"
      - "It avoids argparse, which guesses between options and arguments and cannot nest properly
        (docs/why.md)"
      - "Customization is limited on purpose, so that commands put together stay consistent (docs/why.md)"
    further:
      - "It was written for the Flask ecosystem (docs/why.md)"
      - "Unlike docopt, it also dispatches, converts types and generates help (docs/why.md)"
      - "It does not expand abbreviated options, since a new option could break scripts (docs/why.md)"
