name: koanf
language: go
imports: github.com/knadh/koanf

settings:
  separator: .
  sections: Cut
  reads:
    - {call: "github.com/knadh/koanf.{New,NewWithConf,Koanf}(){,.Cut()}.{Get,Bool,Bools,Bytes,Duration,Time,String,Strings,Int,Ints,Int64,Int64s,Float64,Float64s}"}
    - {call: "github.com/knadh/koanf.{New,NewWithConf,Koanf}(){,.Cut()}.Must{Bytes,Duration,Time,String,Strings,Int,Ints,Int64,Float64}"}
  classes:
    - call: "github.com/knadh/koanf.{New,NewWithConf,Koanf}(){,.Cut()}.Unmarshal{,WithConf}"
      prefix: {argument: 0}
      target: {argument: 1}
      tags: {name: koanf, tags_choose: true}
  data_stores:
    load: "github.com/knadh/koanf.{New,NewWithConf}().Load"
    source: "github.com/knadh/koanf/providers/rawbytes.Provider()"
  provider:
    call: "github.com/knadh/koanf/providers/env.Provider{,WithValue}"
    prefix: {argument: 0, keyword: Prefix}
    to_key: {argument: 2, keyword: TransformFunc}

examples:
  - files:
      go.mod: module harbour
      main.go: |
        package main
        import ("strings"; "github.com/knadh/koanf/v2"; "github.com/knadh/koanf/providers/env")
        type App struct {
            Name    string `koanf:"name"`
            Started bool
            Mail    struct {
                From string `koanf:"from"`
            } `koanf:"mail"`
        }
        var k = koanf.New(".")
        func main() {
            k.Load(env.Provider("PORT_", ".", func(name string) string {
                return strings.ReplaceAll(strings.ToLower(strings.TrimPrefix(name, "PORT_")), "__", ".")
            }), nil)
            var dock struct {
                Berths int `koanf:"max_berths"`
            }
            k.Unmarshal("dock", &dock)
            var app App
            k.Unmarshal("app", &app)
            k.Unmarshal("mail", &app.Mail)
            serve(k.String("app.address"))
        }
    settings: [PORT_APP__ADDRESS, PORT_APP__NAME, PORT_DOCK__MAX_BERTHS, PORT_MAIL__FROM]
  - files:
      go.mod: module harbour
      main.go: |
        package main
        import ("strings"; "github.com/knadh/koanf/v2"; "github.com/knadh/koanf/providers/env/v2")
        func main() {
            k := koanf.New(".")
            k.Load(env.Provider(".", env.Opt{Prefix: "PORT_", TransformFunc: func(name, value string) (string, any) {
                return strings.ReplaceAll(strings.ToLower(strings.TrimPrefix(name, "PORT_")), "_", "."), value
            }}), nil)
            serve(k.Cut("app").String("address"))
        }
      request.go: |
        package main
        import ("github.com/knadh/koanf/v2"; "github.com/knadh/koanf/providers/rawbytes")
        func recipient(body []byte) string {
            k := koanf.New(".")
            k.Load(rawbytes.Provider(body), nil)
            return k.String("email")
        }
    settings: [PORT_APP_ADDRESS]
