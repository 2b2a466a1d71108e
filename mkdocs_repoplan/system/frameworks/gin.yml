name: Gin
language: go
imports: github.com/gin-gonic/gin
path_syntax: colons
routers:
  - {new: "github.com/gin-gonic/gin.{New,Default,Engine}", root: always}
  - {new: "github.com/gin-gonic/gin.{RouterGroup,IRouter,IRoutes}"}
  - {group: Group, prefix: {argument: 0}, guards: {argument: 1}}
routes:
  - {call: [GET, POST, PUT, PATCH, DELETE, HEAD, OPTIONS, Any], path: {argument: 0}, handler: {argument: -1}, guards: {argument: 1}}
  - {call: [Handle, Match], methods: {argument: 0}, path: {argument: 1}, handler: {argument: -1}, guards: {argument: 2}}
middleware:
  - {call: Use, guards: {argument: 0}, applies_to: later}
access:
  responders: ["AbortWith{Error,Status,StatusJSON}", JSON, String, Status]
  redirects: Redirect
  checks: {credentials: BasicAuth}

examples:
  - files:
      go.mod: module example.org/p
      main.go: |
        package main
        import ("net/http"; "github.com/gin-gonic/gin")
        func main() {
            r := gin.Default()
            v1 := r.Group("/v1")
            users(v1.Group("/guests"))
            v1.Use(login())
            users(v1.Group("/users", audit))
            r.Handle(http.MethodPut, "/files/*path", audit, show)
        }
        func users(r *gin.RouterGroup) { r.GET("/:id", show) }
        func plugin(r *gin.RouterGroup) { r.Any("/hook", show) }
        func login() gin.HandlerFunc { return nil }
        func audit(c *gin.Context) {}
        func show(c *gin.Context) {}
    routes:
      - GET /v1/guests/{id} -> show
      - GET /v1/users/{id} -> show [login, audit]
      - PUT /files/{path} -> show [audit]
      - ANY /…/hook -> show
  - files:
      go.mod: module example.org/p
      main.go: |
        package main
        import "github.com/gin-gonic/gin"
        func serve(verbose bool, open bool) {
            r := gin.New()
            if verbose { r.Use(gin.Logger()) }
            if open {
                r.Use(gin.Recovery())
                r.GET("/docks", list)
            }
            r.GET("/boats", list)
        }
        func list(c *gin.Context) {}
    routes:
      - GET /docks -> list [gin.Logger if verbose, gin.Recovery] if open
      - GET /boats -> list [gin.Logger if verbose, gin.Recovery if open]
