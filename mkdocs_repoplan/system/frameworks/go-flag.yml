name: flag
language: go
imports: flag

command_line:
  program: flag
  commands:
    - {call: flag.NewFlagSet, name: {argument: 0}, under_program: true}
  changes:
    - {method: Parse, parses: {argument: 0}, own_words: "os.Args[1:]"}
  options:
    - {method: Var, long: {argument: 1}, dashes: "-", help: {argument: 2}}
    - {method: [Func, BoolFunc], long: {argument: 0}, dashes: "-", help: {argument: 1}}
    - {method: "*Var", long: {argument: 1}, dashes: "-", default: {argument: 2}, help: {argument: 3}}
    - method: [Bool, String, Int, Int64, Uint, Uint64, Float64, Duration]
      long: {argument: 0}
      dashes: "-"
      default: {argument: 1}
      help: {argument: 2}

examples:
  - files:
      go.mod: module example.com/marina
      main.go: |
        package main
        import "example.com/marina/start"
        func main() { start.Run() }
      start/start.go: |
        package start
        import "flag"
        func Run() {
            flag.Bool("dry", false, "Change nothing")
            flag.NewFlagSet("moor", flag.ExitOnError).Int("dock", 1, "Where")
        }
    commands: [marina -> main, marina moor]
  - files:
      go.mod: module example.com/marina/v2
      app.go: |
        package main
        import ("flag"; "os")
        func main() { run(os.Args[1:]) }
        func run(words []string) { flag.NewFlagSet("harbour", flag.ExitOnError).Parse(words) }
    commands: [harbour -> main]
