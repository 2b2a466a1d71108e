name: envconfig
language: go
imports: github.com/kelseyhightower/envconfig

settings:
  separator: _
  classes:
    - call: "github.com/kelseyhightower/envconfig.{Process,MustProcess}"
      prefix: {argument: 0}
      target: {argument: 1}
      naming: upper
      tags: {name: envconfig, default: default, required: required, description: desc, split_words: split_words, ignored: ignored}

examples:
  - files:
      go.mod: module harbour
      main.go: |
        package main
        import "github.com/kelseyhightower/envconfig"
        type Dock struct {
            MaxBoats int    `split_words:"true" default:"12"`
            Name     string `required:"true"`
            hidden   int
        }
        func main() {
            var dock Dock
            envconfig.Process("dock", &dock)
        }
    settings: [DOCK_MAX_BOATS = 12, DOCK_NAME required]
