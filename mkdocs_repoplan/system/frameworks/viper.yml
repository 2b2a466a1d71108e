name: Viper
language: go
imports: github.com/spf13/viper

settings:
  reads:
    - {call: "github.com/spf13/viper.{,New().,GetViper().,Viper().}SetDefault", default: {argument: 1}}
    - {call: "github.com/spf13/viper.{,New().,GetViper().,Viper().}{Get,GetBool,GetDuration,GetFloat64,GetInt*,GetUint*,GetString*,GetTime,IsSet,BindEnv,MustBindEnv}"}
  automatic:
    call: "github.com/spf13/viper.{,New().,GetViper().,Viper().}AutomaticEnv"
    prefix: "github.com/spf13/viper.{,New().,GetViper().,Viper().}SetEnvPrefix"
    replacer: "github.com/spf13/viper.{,New().,GetViper().,Viper().}SetEnvKeyReplacer"

examples:
  - files:
      go.mod: module harbour
      main.go: |
        package main
        import "github.com/spf13/viper"
        func main() {
            viper.SetDefault("dock.berths", 12)
            serve(viper.GetInt("dock.berths"), viper.GetString("dock.name"))
        }
    settings: [dock.berths = 12, dock.name]
  - files:
      go.mod: module harbour
      main.go: |
        package main
        import ("strings"; "github.com/spf13/viper")
        func main() {
            viper.SetEnvPrefix("port")
            viper.SetEnvKeyReplacer(strings.NewReplacer(".", "_"))
            viper.AutomaticEnv()
            viper.SetDefault("dock.berths", 12)
        }
    settings: [PORT_DOCK_BERTHS = 12]
