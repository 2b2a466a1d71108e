name: chi
language: go
imports: github.com/go-chi/chi
routers:
  - {new: "github.com/go-chi/chi.{NewRouter,NewMux,Router,Mux}", root: outermost}
  # `Route` hands its group to the callback, and also returns it.
  - {group: Route, prefix: {argument: 0}, callback: {argument: 1}}
  - {group: Route, prefix: {argument: 0}}
  - {group: Group, callback: {argument: 0}}
  - {group: With, guards: {argument: 0}}
routes:
  - call: [Get, Post, Put, Patch, Delete, Head, Options, Trace, Connect, Handle, HandleFunc]
    path: {argument: 0}
    handler: {argument: 1}
  - {call: [Method, MethodFunc], methods: {argument: 0}, path: {argument: 1}, handler: {argument: 2}}
mounts:
  - {call: Mount, prefix: {argument: 0}, child: {argument: 1}, wrapped: true}
  - {call: Handle, child: {argument: 1}, wrapped: true}
middleware:
  - {call: Use, guards: {argument: 0}, applies_to: later}
examples:
  - files:
      go.mod: module example.org/p
      main.go: |
        package main
        import ("net/http"; "github.com/go-chi/chi/v5")
        func main() {
            r := chi.NewRouter()
            r.Route("/boats", func(r chi.Router) {
                r.With(paged).Get("/", list)
                r.Group(func(r chi.Router) {
                    r.Use(login)
                    r.Route("/{id:[0-9]+}", boat)
                })
            })
            r.Mount("/admin", admin())
            http.ListenAndServe(":80", r)
        }
        func boat(r chi.Router) { r.Delete("/crew", list) }
        func admin() http.Handler { r := chi.NewRouter(); r.Post("/reset", list); return r }
        func list(w http.ResponseWriter, r *http.Request) {}
    routes:
      - GET /boats/ -> list [paged]
      - DELETE /boats/{id}/crew -> list [login]
      - POST /admin/reset -> list
