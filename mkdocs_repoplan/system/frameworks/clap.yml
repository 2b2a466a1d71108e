name: clap
language: rust
imports: [clap, structopt]
dependencies: [clap, structopt]

command_line:
  commands:
    - {call: ["clap.*{Command,App}.new", clap.SubCommand.with_name, clap.command], name: {argument: 0}, unnamed: program}
  changes:
    - {method: about, help: {argument: 0}}
    - {method: [arg, args], options: {argument: 0}}
    - {method: [subcommand, subcommands], subcommands: {argument: 0}}
  options:
    - call: "clap.*Arg.{new,with_name}"
      long: {keyword: long}
      short: {keyword: short}
      names: {argument: 0}
      help: {keyword: help}
      default: {keyword: default_value}

hooks: [clap.derived_commands]

examples:
  - files:
      Cargo.toml: |
        [package]
        name = "marina"
      src/main.rs: |
        use clap::{Parser, Subcommand};
        /// Runs a marina
        #[derive(Parser)]
        struct Cli { #[command(subcommand)] action: Option<Action> }
        #[derive(Subcommand)]
        enum Action { ListAll, #[command(subcommand)] Boats(Boats), #[command(name = "rm")] Remove { id: u8 } }
        #[derive(Subcommand)]
        enum Boats { Moor }
    commands: [marina, marina list-all, marina boats, marina boats moor, marina rm]
