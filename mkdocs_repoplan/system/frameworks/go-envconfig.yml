name: sethvargo/go-envconfig
language: go
imports: github.com/sethvargo/go-envconfig

settings:
  separator: _
  classes:
    - call: "github.com/sethvargo/go-envconfig.{Process,MustProcess,ProcessWith}"
      target: {argument: 1, keyword: Target}
      prefix_call: github.com/sethvargo/go-envconfig.PrefixLookuper
      naming: tagged
      tags: {name: env, default: default, required: required, prefix: prefix}

examples:
  - files:
      go.mod: module harbour
      main.go: |
        package main
        import "github.com/sethvargo/go-envconfig"
        type Dock struct { Port int `env:"PORT, default=80"` }
        func main() { envconfig.Process(ctx, &Dock{}) }
    settings: [PORT = 80]
  - files:
      go.mod: module harbour
      main.go: |
        package main
        import "github.com/sethvargo/go-envconfig"
        type Dock struct { Port int `env:"PORT,default=80"` }
        type Harbour struct {
            Host string `env:"HOST,required"`
            Dock *Dock
        }
        func main() {
            var harbour Harbour
            sources := envconfig.MultiLookuper(
                envconfig.MapLookuper(map[string]string{"HOST": "quay"}),
                envconfig.PrefixLookuper("HARBOUR_", envconfig.OsLookuper()),
            )
            envconfig.ProcessWith(ctx, &envconfig.Config{Target: &harbour, Lookuper: sources})
        }
    settings: [HARBOUR_PORT = 80]
