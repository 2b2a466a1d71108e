# Also pflag, which gives cobra its options and may be used without it.
name: Cobra
language: go
imports: [github.com/spf13/cobra, github.com/spf13/pflag]

command_line:
  program: github.com/spf13/pflag
  commands:
    - call: github.com/spf13/cobra.Command
      name: {keyword: Use}
      help: {keyword: [Short, Long]}
      handler: {keyword: [RunE, Run]}
  changes:
    - {method: AddCommand, subcommands: {argument: 0}}
  options:
    - {method: [VarP, CountVarP], long: {argument: 1}, short: {argument: 2}, help: &last {argument: -1}}
    - {method: [Var, CountVar], long: {argument: 1}, help: *last}
    - {method: CountP, long: {argument: 0}, short: {argument: 1}, help: *last}
    - {method: "*VarP", long: {argument: 1}, short: {argument: 2}, default: {argument: 3}, help: *last}
    - {method: "*Var", long: {argument: 1}, default: {argument: 2}, help: *last}
    - method: "{Bool,String,Int,Uint,Float,Duration}*P"
      long: {argument: 0}
      short: {argument: 1}
      default: {argument: 2}
      help: *last
    - {method: "{Bool,String,Int,Uint,Float,Duration}*", long: {argument: 0}, default: {argument: 1}, help: *last}

examples:
  - files:
      go.mod: module example.com/marina
      main.go: |
        package main
        import "github.com/spf13/cobra"
        var root = &cobra.Command{Use: "marina", Short: "Runs a marina"}
        func group(name string) *cobra.Command { return &cobra.Command{Use: name} }
        func moor(cmd *cobra.Command, args []string) {}
        func main() {
            boats := group("boats")
            boats.AddCommand(&cobra.Command{Use: "moor NAME", Run: moor})
            root.AddCommand(boats, group("docks"))
        }
    commands: [marina, marina boats, marina boats moor -> moor, marina docks]
