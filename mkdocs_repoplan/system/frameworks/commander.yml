name: Commander.js
language: javascript
imports: [commander, "@commander-js/extra-typings"]

command_line:
  program: "{commander,@commander-js/extra-typings}{,.program}"
  commands:
    - call: "{commander,@commander-js/extra-typings}.{Command,createCommand}"
      name: {argument: 0}
      unnamed: program
    - method: command
      name: {argument: 0}
      name_syntax: arguments
      help: {argument: 1}
      returns_receiver_if: {argument: 1}
  changes:
    - {method: name, name: {argument: 0}}
    - {method: description, help: {argument: 0}}
    - {method: action, handler: {argument: 0}}
    - {method: addCommand, subcommands: {argument: 0}}
    - {method: [addOption, addArgument], options: {argument: 0}}
  options:
    - {method: [option, requiredOption, argument], names: {argument: 0}, help: {argument: 1}, default: {argument: 2}}
    - call: "{commander,@commander-js/extra-typings}.{Option,Argument,createOption}"
      names: {argument: 0}
      help: {argument: 1}
      default: {keyword: default}

examples:
  - files:
      marina.js: |
        const { program, Command } = require('commander')
        function moor() {}
        program.command('sail', 'Runs a program').command('sink', 'Runs another')
        program.addCommand(new Command('moor').action(moor))
    commands: [marina moor -> moor, marina sail, marina sink]
