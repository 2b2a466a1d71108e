name: caarlos0/env
language: go
imports: github.com/caarlos0/env

settings:
  separator: _
  classes:
    - call: "github.com/caarlos0/env*.Parse{,WithOptions}"
      target: {argument: 0}
      prefix: {keyword: Prefix}
      naming: tagged
      tags: &caarlos0 {name: env, default: envDefault, required: [required, notEmpty], prefix: envPrefix}
    - {call: "github.com/caarlos0/env*.ParseAs{,WithOptions}", prefix: {keyword: Prefix}, naming: tagged, tags: *caarlos0}

examples:
  - files:
      go.mod: module harbour
      main.go: |
        package main
        import "github.com/caarlos0/env/v11"
        type Store struct {
            Host string `env:"HOST" envDefault:"localhost"`
            User string `env:"USER,required"`
        }
        type Site struct {
            Store    Store `envPrefix:"STORE_"`
            Untagged int
        }
        type Tide struct { Height int `env:"HEIGHT"` }
        func main() {
            env.Parse(&Site{})
            env.ParseWithOptions(&Tide{}, env.Options{Prefix: "TIDE_"})
        }
    settings: [STORE_HOST = localhost, STORE_USER required, TIDE_HEIGHT]
