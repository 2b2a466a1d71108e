name: Fiber
language: go
imports: github.com/gofiber/fiber
path_syntax: colons
routers:
  - {new: "github.com/gofiber/fiber.{New,App}", root: always}
  - {new: "github.com/gofiber/fiber.{Router,Group}"}
  - {group: Group, prefix: {argument: 0}, guards: {argument: 1}}
  - {group: Route, prefix: {argument: 0}, callback: {argument: 1}}
routes:
  - {call: [Get, Post, Put, Patch, Delete, Head, Options, All], path: {argument: 0}, handler: {argument: -1}, guards: {argument: 1}}
  - {call: Add, methods: {argument: 0}, path: {argument: 1}, handler: {argument: -1}, guards: {argument: 2}}
mounts:
  - {call: [Mount, Use], prefix: {argument: 0}, child: {argument: 0}}
middleware:
  - {call: Use, path: {argument: 0}, guards: {argument: 0}, applies_to: later}
access:
  responders: [NewError, Status, SendStatus]
  redirects: Redirect

examples:
  - files:
      go.mod: module example.org/p
      main.go: |
        package main
        import "github.com/gofiber/fiber/v2"
        func main() {
            app, docks := fiber.New(), fiber.New()
            app.Use("/api", login)
            app.Group("/api").Route("/boats", func(r fiber.Router) { r.Get("/:id<int>", show) })
            docks.Post("/free", show)
            app.Mount("/docks", docks)
        }
        func login(c *fiber.Ctx) error { c.Get("Token", ""); return nil }
        func show(c *fiber.Ctx) error { return nil }
    routes: ["GET /api/boats/{id} -> show [login]", POST /docks/free -> show]
