# The environment in Go, and the libraries that fill a struct from it.
name: go-settings
language: go

settings:
  environments: os.Environ
  reads:
    - {call: ["{os,syscall}.Getenv", os.LookupEnv]}
  conversions: [TrimSpace, ToLower, ToUpper, Atoi, ParseInt, ParseBool, ParseDuration]
  fallbacks: [Or]
  separator: _
  classes:
    - call: "github.com/kelseyhightower/envconfig.{Process,MustProcess}"
      prefix: {argument: 0}
      target: {argument: 1}
      naming: upper
      tags: {name: envconfig, default: default, required: required, description: desc, split_words: split_words, ignored: ignored}
    - call: "github.com/caarlos0/env*.Parse{,WithOptions}"
      target: {argument: 0}
      prefix: {keyword: Prefix}
      naming: tagged
      tags: &caarlos0 {name: env, default: envDefault, required: [required, notEmpty], prefix: envPrefix}
    - {call: "github.com/caarlos0/env*.ParseAs{,WithOptions}", prefix: {keyword: Prefix}, naming: tagged, tags: *caarlos0}
    - call: "github.com/sethvargo/go-envconfig.{Process,MustProcess}"
      target: {argument: 1}
      naming: tagged
      tags: {name: env, default: default, required: required, prefix: prefix}
    - call: "github.com/ilyakaznacheev/cleanenv.Read{Env,Config}"
      target: {argument: -1}
      naming: tagged
      tags: {name: env, default: env-default, required: env-required, description: env-description, prefix: env-prefix}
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
        import "os"
        func get(name, otherwise string) string {
            if value, ok := os.LookupEnv(name); ok {
                return value
            }
            return otherwise
        }
        func main() {
            port := os.Getenv("PORT")
            if port == "" {
                port = "80"
            }
            serve(port, get("ZONE", "north"), os.Getenv("PROXY"))
        }
    settings: [PORT = 80, ZONE = north, PROXY]
  - files:
      go.mod: module harbour
      main.go: |
        package main
        import (
            "github.com/caarlos0/env/v11"
            "github.com/jinzhu/configor"
            "github.com/kelseyhightower/envconfig"
        )
        type Dock struct {
            MaxBoats int    `split_words:"true" default:"12"`
            Name     string `required:"true"`
            hidden   int
        }
        type Store struct {
            Host string `env:"HOST" envDefault:"localhost"`
            User string `env:"USER,required"`
        }
        type Site struct {
            Store    Store `envPrefix:"STORE_"`
            Untagged int
        }
        type Light struct {
            Lamp struct {
                Watts int `default:"60"`
            }
        }
        func main() {
            var dock Dock
            envconfig.Process("dock", &dock)
            env.Parse(&Site{})
            configor.New(&configor.Config{ENVPrefix: "LIGHT"}).Load(&Light{})
        }
    settings: [DOCK_MAX_BOATS = 12, DOCK_NAME required, STORE_HOST = localhost, STORE_USER required, LIGHT_LAMP_WATTS = 60]
