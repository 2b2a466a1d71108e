name: cleanenv
language: go
imports: github.com/ilyakaznacheev/cleanenv

settings:
  separator: _
  classes:
    - call: "github.com/ilyakaznacheev/cleanenv.Read{Env,Config}"
      target: {argument: -1}
      naming: tagged
      tags: {name: env, default: env-default, required: env-required, description: env-description, prefix: env-prefix}

examples:
  - files:
      go.mod: module harbour
      main.go: |
        package main
        import "github.com/ilyakaznacheev/cleanenv"
        type Dock struct { Port int `yaml:"port" env:"PORT" env-default:"80"` }
        func main() { cleanenv.ReadConfig("dock.yml", &Dock{}) }
    settings: [PORT = 80]
