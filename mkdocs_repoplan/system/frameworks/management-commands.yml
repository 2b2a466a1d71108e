# Django loads the class `Command` from each file of a folder, whatever its base. So does Scrapy.
name: management-commands
language: python
files: "{*/,}commands/*.py"

command_line:
  classes:
    - named: Command
      files: "{*/,}commands/*.py"
      other_files: "{*/,}commands/{_*,base,command}.py"
      runs: [handle, handle_label, handle_app_config, run]
      help: help
      options: [add_arguments, add_options]
  options:
    - {method: [add_argument, add_option], help: {keyword: help}, default: {keyword: default}}

examples:
  - files:
      shop/management/commands/restock.py: &command |
        from django.core.management import BaseCommand
        class Command(BaseCommand):
            def handle(self): ...
      shop/management/commands/_shared.py: *command
      shop/other.py: *command
    commands: [restock -> Command.handle]
