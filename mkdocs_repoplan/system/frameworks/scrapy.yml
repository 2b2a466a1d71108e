# Scrapy's commands. It loads the class `Command` from each file of a folder.
name: Scrapy
language: python
imports: scrapy
files: "{*/,}scrapy/commands/*.py"

command_line:
  classes:
    - {named: Command, files: "{*/,}commands/*.py", runs: run, options: add_options}
  options:
    - {method: [add_argument, add_option], help: {keyword: help}, default: {keyword: default}}

examples:
  - files:
      spiders/commands/tides.py: |
        from scrapy.commands import ScrapyCommand
        class Command(ScrapyCommand):
            def run(self, args, opts): ...
    commands: [tides -> Command.run]
