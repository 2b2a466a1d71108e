name: argparse
language: python
imports: [argparse, optparse, configargparse]

command_line:
  commands:
    - call: ["{argparse,configargparse}.{ArgumentParser,ArgParser}", optparse.OptionParser]
      name: {keyword: prog}
      unnamed: program
      help: {keyword: description}
    - method: add_parser
      call: "*.add_parser"
      name: {argument: 0, keyword: name}
      help: {keyword: [help, description]}
  changes:
    - {method: set_defaults, handler: {keyword: [func, handler, command, run]}}
    - {method: [parse_args, parse_known_args], parses: {argument: 0}}
  classes:
    # Scrapy and others load the class `Command` from each file of a package, and hand it a parser.
    - named: Command
      files: "{*/,}commands/*.py"
      other_files: ["{*/,}commands/{_*,base,command,*/*}.py", "{*/,}management/commands/*"]
      defines: [add_options, add_arguments, short_desc]
      runs: [run, handle]
      help: help
      options: [add_options, add_arguments]
  options:
    - {method: [add_argument, add_option], help: {keyword: help}, default: {keyword: default}}

examples:
  - files:
      pyproject.toml: |
        [project]
        name = "marina"
        scripts = {marina = "marina.cli:main"}
      marina/cli.py: |
        import argparse
        from marina import boats
        class Parser(argparse.ArgumentParser): ...
        def main():
            boats.register(Parser(description="Runs a marina").add_subparsers())
      marina/boats.py: |
        def moor(args): ...
        def register(commands):
            commands.add_parser("moor").set_defaults(func=moor)
            for name in ("sail", "sink"):
                commands.add_parser(name)
      marina/curl.py: |
        from argparse import ArgumentParser
        parser = ArgumentParser()
        parser.add_argument("-H")
        def read(line): parser.parse_args(line)
    commands: [marina -> main, marina moor -> moor, marina sail, marina sink]
