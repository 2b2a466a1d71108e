name: ASP.NET Core minimal APIs
language: csharp
routers:
  - {new: ["{*.,}WebApplication.Create{,Slim,Empty}Builder().Build", "{*.,}WebApplication{,.Create,Builder().Build}"], root: always}
  # Libraries such as Carter hand the application itself to each module.
  - {new: ["{*.,}IEndpointRouteBuilder", "*.UseEndpoints(#0)"], root: always}
  - {new: "{*.,}RouteGroupBuilder"}
  - {group: MapGroup, prefix: {argument: 0, keyword: prefix}}
  # Whatever is mapped is a group of its own, so that a `RequireAuthorization` after it guards nothing else.
  - {group: ["Map*", NewVersionedApi]}
routes:
  - {call: [Map, MapGet, MapPost, MapPut, MapPatch, MapDelete], path: &pattern {argument: 0, keyword: pattern}, handler: {argument: 1, keyword: handler}}
  - {call: MapMethods, path: *pattern, methods: {argument: 1}, handler: {argument: 2}}
  - {call: [MapHealthChecks, MapHub], path: *pattern, has_handler: false}
middleware:
  - {call: [RequireAuthorization, RequireRateLimiting, AllowAnonymous, AddEndpointFilter]}
hooks: [aspnet_routes.minimal_apis.complete_routes]
examples:
  - files:
      Program.cs: |
        var app = WebApplication.CreateBuilder(args).Build();
        app.MapGroup("/api").MapOrders().RequireAuthorization();
        app.MapGet("/ping", () => "pong");
        app.MapPost("/reset", [Authorize("admins")] () => "done").RequireRateLimiting("slow");
        app.MapHealthChecks("/health");
      Orders.cs: |
        static class Orders {
            public static RouteGroupBuilder MapOrders(this IEndpointRouteBuilder app) {
                var orders = app.MapGroup("orders");
                orders.MapGet("/{id:int}", Show).AllowAnonymous();
                orders.MapPost(Add);
                return orders;
            }
            static void MapPost(this IEndpointRouteBuilder group, Delegate handler, string pattern = "") =>
                group.MapPost(pattern, handler);
            static void Show(int id) {}
            static void Add() {}
        }
    routes:
      - GET /api/orders/{id} -> Orders.Show
      - POST /api/orders -> Orders.Add [RequireAuthorization]
      - GET /ping
      - POST /reset [RequireRateLimiting(slow), Authorize(admins)]
      - ANY /health
  - files:
      Docks.cs: |
        using Carter;
        public class Docks : CarterModule {
            public Docks() : base("/docks") {}
            public override void AddRoutes(IEndpointRouteBuilder app) => app.MapMethods("/{id}", ["PUT"], Save);
            [Authorize(Roles = "crew")] void Save() {}
        }
    routes: ["PUT /docks/{id} -> Docks.Save [Authorize(crew)]"]
