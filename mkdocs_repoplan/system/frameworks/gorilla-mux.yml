name: gorilla/mux
language: go
imports: github.com/gorilla/mux
routers:
  - {new: "github.com/gorilla/mux.{NewRouter,Router}", root: outermost, sees_full_path: true}
  - {group: [Path, PathPrefix], prefix: {argument: 0}}
  # A route is a group of its own, so that the `Methods` after it limits nothing else.
  - {group: [Handle, HandleFunc, Handler, HandlerFunc, Methods, NewRoute, Subrouter]}
routes:
  - {call: [Handle, HandleFunc], path: {argument: 0}, handler: {argument: 1}}
  - {call: [Handler, HandlerFunc], handler: {argument: 0}}
mounts:
  - {call: Handler, child: {argument: 0}, wrapped: true}
  - {call: Handle, child: {argument: 1}, wrapped: true}
middleware:
  - {call: Use, guards: {argument: 0}}
  - {call: Methods, methods: {argument: 0}}
examples:
  - files:
      go.mod: module example.org/p
      main.go: |
        package main
        import ("net/http"; "github.com/gorilla/mux")
        var table = []struct{ method, path string }{{method: "PUT", path: "/a"}, {method: "POST", path: "/b"}}
        func main() {
            r := mux.NewRouter()
            r.HandleFunc("/any", list)
            api := r.PathPrefix("/api").Subrouter()
            api.HandleFunc("/boats/{id:[0-9]+}", list).Name("boat").Methods(http.MethodGet, "HEAD")
            api.Use(login)
            for _, row := range table {
                r.Methods(row.method).Path(row.path).HandlerFunc(list)
                r.HandleFunc("/old"+row.path, list).Methods(row.method)
            }
        }
        func list(w http.ResponseWriter, r *http.Request) {}
    routes:
      - ANY /any -> list
      - GET /api/boats/{id} -> list [login]
      - HEAD /api/boats/{id} -> list [login]
      - PUT /a -> list
      - POST /b -> list
      - PUT /old/a -> list
      - POST /old/b -> list
