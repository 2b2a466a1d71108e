name: configor
language: go
imports: github.com/jinzhu/configor

settings:
  separator: _
  classes:
    - call: "github.com/jinzhu/configor.{,New().}Load"
      target: {argument: 0}
      prefix: {keyword: [ENVPrefix, EnvironmentPrefix]}
      usual_prefix: CONFIGOR
      naming: upper
      tags: {name: env, default: default, required: required, name_is_whole: true}

examples:
  - files:
      go.mod: module harbour
      main.go: |
        package main
        import "github.com/jinzhu/configor"
        type Light struct {
            Lamp struct {
                Watts int `default:"60"`
            }
        }
        func main() { configor.New(&configor.Config{ENVPrefix: "LIGHT"}).Load(&Light{}) }
    settings: [LIGHT_LAMP_WATTS = 60]
