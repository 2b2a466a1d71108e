name: urfave/cli
language: go
imports: github.com/urfave/cli

command_line:
  commands:
    - call: "github.com/urfave/cli.{App,Command,NewApp}"
      name: {keyword: Name}
      unnamed: program
      help: {keyword: [Usage, Description]}
      handler: {keyword: Action}
      options: {keyword: Flags}
      subcommands: {keyword: [Commands, Subcommands]}
  options:
    - call: "github.com/urfave/cli.*Flag"
      long: {keyword: Name}
      short: {keyword: Aliases}
      help: {keyword: Usage}
      default: {keyword: Value}

examples:
  - files:
      go.mod: module example.com/marina
      main.go: |
        package main
        import "github.com/urfave/cli/v2"
        var boats = &cli.Command{Name: "boats", Subcommands: []*cli.Command{{Name: "moor", Action: moor}}}
        func moor(c *cli.Context) error { return nil }
        func main() {
            app := cli.NewApp()
            app.Commands = []*cli.Command{boats}
        }
    commands: [marina -> main, marina boats, marina boats moor -> moor]
