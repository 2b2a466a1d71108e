name: sethvargo/go-envconfig
language: go
imports: github.com/sethvargo/go-envconfig

settings:
  separator: _
  classes:
    - call: "github.com/sethvargo/go-envconfig.{Process,MustProcess}"
      target: {argument: 1}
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
