name: Cleo
language: python
imports: cleo

command_line:
  classes:
    - extends: "cleo.*Command"
      runs: handle
      name: name
      help: description
      options: [arguments, options]
      styled_help: true
  options:
    - call: "cleo.*option"
      long: {argument: 0, keyword: long_name}
      short: {argument: 1, keyword: short_name}
      help: {argument: 2, keyword: description}
      default: {keyword: default}
    - {call: "cleo.*argument", names: {argument: 0}, help: {argument: 1, keyword: description}}

examples:
  - files:
      moor.py: |
        from cleo.commands.command import Command
        class Base(Command): ...
        class Moor(Base):
            name = "moor"
            def handle(self): ...
    commands: [moor -> Moor.handle]
