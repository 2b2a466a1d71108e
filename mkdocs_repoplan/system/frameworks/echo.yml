name: Echo
language: go
imports: github.com/labstack/echo
path_syntax: colons
routers:
  - {new: "github.com/labstack/echo.{New,Echo}", root: always}
  - {new: github.com/labstack/echo.Group}
  - {group: Group, prefix: {argument: 0}, guards: {argument: 1}}
routes:
  - call: [GET, POST, PUT, PATCH, DELETE, HEAD, OPTIONS, TRACE, CONNECT, Any]
    path: {argument: 0}
    handler: {argument: 1}
    guards: {argument: 2}
  - {call: [Add, Match], methods: {argument: 0}, path: {argument: 1}, handler: {argument: 2}, guards: {argument: 3}}
middleware:
  - {call: Pre, guards: {argument: 0}}
  - {call: Use, guards: {argument: 0}, applies_to: later}
access:
  responders: [NewHTTPError, JSON, String, NoContent]
  redirects: Redirect
  checks: {credentials: [BasicAuth, KeyAuth, JWT, JWTWithConfig]}

examples:
  - files:
      go.mod: module example.org/p
      main.go: |
        package main
        import ("github.com/labstack/echo/v4"; "github.com/labstack/echo/v4/middleware")
        type Handler struct{}
        func (h *Handler) Register(g *echo.Group) { g.POST("/:id", h.Save, middleware.CSRF()) }
        func (h *Handler) Save(c echo.Context) error { c.Get("user"); return nil }
        func build() (*echo.Echo, error) { e := echo.New(); e.Use(middleware.Logger()); return e, nil }
        func main() {
            e, _ := build()
            h := &Handler{}
            h.Register(e.Group("/boats"))
            e.GET("/files/*", h.Save)
        }
    routes: ["POST /boats/{id} -> Handler.Save [middleware.Logger, middleware.CSRF]", "GET /files/{*} -> Handler.Save [middleware.Logger]"]
