name: net/http
language: go
imports: net/http
routers:
  - {new: "net/http.{NewServeMux,ServeMux}", root: outermost, sees_full_path: true}
  - {new: net/http.StripPrefix, prefix: {argument: 0}, sees_full_path: true}
  # The functions that use the default mux, and those that serve a handler.
  - {new: "net/http.{Handle,HandleFunc,Server,Serve,ServeTLS,ListenAndServe,ListenAndServeTLS}", root: always}
routes:
  - {call: [Handle, HandleFunc], path: {argument: 0}, handler: {argument: 1}}
mounts:
  - {call: [Handle, HandleFunc, StripPrefix, Serve, ServeTLS, ListenAndServe], child: {argument: 1}, wrapped: true}
  - {call: ListenAndServeTLS, child: {argument: 3}, wrapped: true}
  - {call: Server, child: {keyword: Handler}, wrapped: true}
access:
  statuses: {404: NotFound}
  responders: [Error, WriteHeader]
  redirects: Redirect

examples:
  - files:
      go.mod: module example.org/p
      main.go: |
        package main
        import "net/http"
        type server struct{ mux *http.ServeMux }
        func (s *server) routes() {
            s.mux.HandleFunc("GET /boats/{rest...}", s.list)
            s.mux.Handle("POST /{$}", admin(http.HandlerFunc(s.list)))
            s.mux.Handle("/health", health())
        }
        func (s *server) list(w http.ResponseWriter, r *http.Request) {}
        func health() http.Handler { return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {}) }
        func admin(next http.Handler) http.Handler {
            return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { next.ServeHTTP(w, r) })
        }
        func logged(next http.Handler) http.Handler { return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {}) }
        func unused() { http.NewServeMux().HandleFunc("/lost", nil) }
        func main() {
            s := &server{mux: http.NewServeMux()}
            s.routes()
            root := http.NewServeMux()
            root.Handle("/v1/", http.StripPrefix("/v1", s.mux))
            http.ListenAndServe(":80", logged(root))
        }
    routes:
      - GET /v1/boats/{rest} -> server.list [logged]
      - POST /v1/ -> server.list [logged, admin]
      - ANY /v1/health -> health [logged]
      - ANY /…/lost
