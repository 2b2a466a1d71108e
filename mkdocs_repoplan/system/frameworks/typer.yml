name: Typer
language: python
imports: typer

command_line:
  commands:
    - {call: typer.Typer, name: {keyword: name}, unnamed: program, help: {keyword: help}}
    - method: command
      name: {argument: 0, keyword: name}
      unnamed: function
      help: {keyword: [help, short_help]}
      parameters_are_options: true
  changes:
    - {method: callback, help: {keyword: help}, parameters_are_options: true}
    - {method: add_typer, subcommands: {argument: 0}, name: {keyword: name}, help: {keyword: help}}
  options:
    - {call: typer.Option, help: {keyword: help}, default: {argument: 0, keyword: default}}
    - {call: typer.Argument, help: {keyword: help}, default: {argument: 0, keyword: default}, is_positional: true}

examples:
  - files:
      marina.py: |
        import typer
        app, boats = typer.Typer(), typer.Typer()
        app.add_typer(boats, name="boats")
        @app.callback()
        def start(): ...
        @boats.command()
        def list_all(): ...
    commands: [marina -> start, marina boats, marina boats list-all -> list_all]
