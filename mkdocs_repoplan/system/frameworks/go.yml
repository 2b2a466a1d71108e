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
