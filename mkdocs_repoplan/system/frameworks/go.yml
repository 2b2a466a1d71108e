# Go's standard library and goroutines, with the schedulers robfig/cron, gocron and asynq.
name: Go
language: go

calls_out:
  - {call: "net/http.{,Client().,DefaultClient.}{Get,Post,PostForm,Head}", kind: http, target: {argument: 0}}
  - {call: net/http.NewRequest, kind: http, target: {argument: 1}}
  - {call: net/http.NewRequestWithContext, kind: http, target: {argument: 2}}
  - {call: ["net/smtp.SendMail", "*mail.*.DialAndSend*"], kind: mail}
  - {call: os/exec.Command, kind: subprocess, target: {argument: 0}}
  - {call: os/exec.CommandContext, kind: subprocess, target: {argument: 1}}
  - {call: ["os.{Open,OpenFile,Create,ReadFile,WriteFile,Remove,RemoveAll,Rename}", "io/ioutil.{Read,Write}File"], kind: file}

background:
  - call: [go, "golang.org/x/sync/errgroup.*.Go", "sync.WaitGroup().Go"]

timers:
  - {call: "time.{Tick,NewTicker}", ticks: true}
  - call: "time.{Sleep,After}"

jobs:
  - {call: "github.com/robfig/cron.*.{AddFunc,AddJob}", schedule: {argument: 0}, handler: {argument: 1}, runs: Run}
  - {call: "github.com/go-co-op/gocron.*.Do", schedule: receiver, handler: {argument: 0}}
  - {call: "github.com/go-co-op/gocron.*.NewJob", schedule: {argument: 0}, handler: {argument: 1}}
  - call: "github.com/hibiken/asynq.*.{HandleFunc,Handle}"
    name: {argument: 0}
    handler: {argument: 1}
    runs: ProcessTask

queues:
  - {call: github.com/hibiken/asynq.NewTask, target: {argument: 0}}

settings:
  environments: os.Environ
  reads:
    - {call: ["{os,syscall}.Getenv", os.LookupEnv]}
  conversions: [TrimSpace, ToLower, ToUpper, Atoi, ParseInt, ParseBool, ParseDuration]
  fallbacks: Or # cmp.Or

examples:
  - files:
      go.mod: module example.org/port
      schema.sql: CREATE TABLE boats (id int); CREATE TABLE docks (id int);
      main.go: |
        package main
        import ("database/sql"; "net/http")
        var db *sql.DB
        func run(statement string) { db.Exec(statement) }
        func moor(w http.ResponseWriter, r *http.Request) {
          run("INSERT INTO boats SELECT id FROM docks")
          http.Get("https://tides.example.org/")
        }
        func demolish(w http.ResponseWriter, r *http.Request) { run("DELETE FROM docks") }
        func main() { http.HandleFunc("POST /boats", moor); http.HandleFunc("DELETE /docks", demolish) }
    effects: ["POST /boats: write boats", "POST /boats: read docks", "POST /boats: http tides.example.org", "DELETE /docks: write docks"]
  - files:
      go.mod: module example.com/marina
      main.go: |
        package main
        import ("net/http"; "time"; "github.com/robfig/cron/v3")
        func sweep(pause time.Duration) { for range time.Tick(pause) {} }
        func drain(boats chan int) { for { <-boats } }
        func retry() { for i := 0; i < 3; i++ { time.Sleep(time.Second) } }
        func ping() { for { time.Sleep(time.Second) } }
        func stream(w http.ResponseWriter, r *http.Request) { go ping() }
        func bill() {}
        func start() {
            go sweep(5 * time.Minute)
            go func() { drain(nil) }()
            go retry()
        }
        func main() {
            start()
            cron.New().AddFunc("@daily", bill)
            http.HandleFunc("/stream", stream)
        }
    jobs: [sweep -> sweep at every 5 * time.Minute, drain -> drain, bill -> bill at @daily]
  - files:
      go.mod: module example.com/marina
      main.go: |
        package main
        import ("fmt"; "github.com/spf13/cobra")
        func moor(boat int) {}
        func check(cmd *cobra.Command, args []string) {
            go func() { for { select { case <-done: return; case line := <-lines: fmt.Println(line) } } }()
        }
        func serve(cmd *cobra.Command, args []string) {
            go func() { for { select { case <-done: return; case boat := <-boats: moor(boat) } } }()
        }
        func main() {
            root := &cobra.Command{Use: "marina"}
            root.AddCommand(&cobra.Command{Use: "check", Run: check}, &cobra.Command{Use: "serve", Run: serve})
            root.Execute()
        }
    jobs: [anonymous function in serve]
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
