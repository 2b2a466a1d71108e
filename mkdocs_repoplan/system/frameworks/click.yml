name: Click
language: python
imports: [click, rich_click, asyncclick, cloup, flask]

command_line:
  commands:
    - call: ["{click,rich_click,asyncclick,cloup}.{command,group}", "flask.*.cli.{command,group}"]
      method: [command, group]
      name: &name {argument: 0, keyword: name}
      unnamed: function
      drops_suffixes: [_command, _cmd, _group, _grp]
      help: &help {keyword: [help, short_help]}
    - call: "{click,rich_click,asyncclick,cloup}.{Group,Command}"
      name: *name
      unnamed: program
      help: *help
      handler: {keyword: callback}
      options: {keyword: params}
    # Flask's commands are named without the `flask` before them. A blueprint is a group, unless it opts out.
    - {call: "flask.cli.{AppGroup,FlaskGroup}", name: *name, help: *help}
    - {call: flask.Flask}
    - {call: flask.Blueprint, name: {argument: 0, keyword: cli_group}}
  changes:
    - {method: add_command, subcommands: {argument: 0}, name: {argument: 1, keyword: name}}
  options:
    - call: "{click,rich_click,asyncclick,cloup}.{option,argument}"
      help: {keyword: help}
      default: {keyword: default}
    - call: "click.{Option,Argument}"
      names: {argument: 0}
      help: {keyword: help}
      default: {keyword: default}

examples:
  - files:
      cli.py: |
        import click, chat
        from boats import sail_cmd
        @click.group()
        def marina(): ...
        @marina.group("docks")
        def dock_group(): ...
        @dock_group.command
        def list_all(): ...
        marina.add_command(sail_cmd)
        @chat.Bot().command()
        def greet(): ...
      boats.py: |
        from click import command
        @command()
        def sail_cmd(): ...
    commands:
      - marina -> marina
      - marina docks -> dock_group
      - marina docks list-all -> list_all
      - marina sail -> sail_cmd
  - files:
      app.py: |
        from flask import Blueprint, Flask
        app, boats, plain = Flask("a"), Blueprint("boats", "b"), Blueprint("plain", "c", cli_group=None)
        @app.cli.command("init-db")
        def init(): ...
        @boats.cli.command()
        def moor(): ...
        @plain.cli.command()
        def sweep(): ...
    commands: [init-db -> init, boats moor -> moor, sweep -> sweep]
  - files:
      sound-depth.py: |
        import click
        @click.command()
        def main(): ...
        if __name__ == "__main__":
            main()
    commands: [sound-depth -> main]
