# Controllers and minimal APIs. Their namespaces are imported implicitly, so these rules apply to all C#,
# and `{*.,}` lets a name fit with or without its namespace.
name: ASP.NET Core
language: csharp
controllers:
  - marked_by: "{*.,}{ApiController,Controller}"
    extends: ["{*.,}{Controller,ControllerBase}", "{Ardalis.ApiEndpoints.,}{EndpointBase,BaseAsyncEndpoint,BaseEndpoint}*"]
    named: "*Controller"
    ignored: "{*.,}{NonController,NonAction}"
    prefixes:
      - {annotation: "{*.,}{Route,RoutePrefix}", path: &template {argument: 0, keyword: template}}
    routes:
      - {annotation: "{*.,}{Route,HttpGet,HttpPost,HttpPut,HttpPatch,HttpDelete,HttpHead,HttpOptions}", path: *template}
      - {annotation: "{*.,}AcceptVerbs", path: {keyword: Route}, methods: {argument: 0}}
    guards:
      - {annotation: "{*.,}Authorize", shows: {argument: 0, keyword: [Policy, policy, Roles]}, lifted_by: "{*.,}AllowAnonymous"}
      - {annotation: "{*.,}{ServiceFilter,TypeFilter}", guards: {argument: 0}}
      - annotation: ["{*.,}{Auto,}ValidateAnti{F,f}orgeryToken", "{*.,}ActionFilter", "{*.,}I{Async,}{Authorization,Action,Resource}Filter"]
    public_methods: true
    conventions: aspnet-core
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
access:
  statuses: {400: BadRequest, 401: Unauthorized, 403: Forbid, 404: NotFound, 409: Conflict, 422: UnprocessableEntity}
  responders: [StatusCode, Problem]
  checks:
    login_and_role: [Authorize, RequireAuthorization, "Authorize{,Area}{Page,Folder}"]

examples:
  - files:
      Program.cs: |
        var builder = WebApplication.CreateBuilder(args);
        builder.Services.AddMvc(o => o.Conventions.Add(new RouteTokenTransformerConvention(new Slugs())));
        class Slugs {
            public string TransformOutbound(object value) => Regex.Replace($"{value}", "([a-z])([A-Z])", "$1-$2").ToLower();
        }
      Boats.cs: |
        [Route("api/[controller]"), Authorize]
        public abstract class Api : ControllerBase { [HttpGet("[action]")] public virtual string Count() => ""; }
        public class SailBoatsController : Api {
            [HttpGet, AllowAnonymous] public string Get() => "";
            [HttpGet("{id:int}")] [HttpHead("~/boat/{id}")] public string Get(int id) => "";
            [HttpPut, HttpPost] [Route("[action]")] [Crew("mate")] public Task SetSailAsync() => null;
            public override string Count() => "";
            [NonAction] public void Helper() {}
            protected void Other() {}
        }
        public class CrewAttribute(string rank) : AuthorizeAttribute;
    routes:
      - GET /api/sail-boats -> SailBoatsController.Get
      - GET /api/sail-boats/{id} -> SailBoatsController.Get [Authorize]
      - HEAD /boat/{id} -> SailBoatsController.Get [Authorize]
      - PUT /api/sail-boats/set-sail -> SailBoatsController.SetSailAsync [Authorize, Crew(mate)]
      - POST /api/sail-boats/set-sail -> SailBoatsController.SetSailAsync [Authorize, Crew(mate)]
      - GET /api/sail-boats/count -> SailBoatsController.Count [Authorize]
  - files:
      Program.cs: |
        var app = WebApplication.CreateBuilder(args).Build();
        app.MapAreaControllerRoute("admin", "Admin", "manage/{controller}/{action}");
        app.MapControllerRoute(name: "about", pattern: "about", defaults: new { controller = "Home", action = "Show" });
        app.MapDefaultControllerRoute();
      Controllers.cs: |
        public class HomeController : Controller {
            public IActionResult Index() => View();
            [HttpPost, ActionName("Show")] public IActionResult Save(int id) => View();
            public override void OnActionExecuting(ActionExecutingContext context) {}
        }
        [Area("Admin")] public class UsersController : Controller { [HttpGet] public IActionResult List() => View(); }
    routes:
      - ANY / -> HomeController.Index
      - ANY /Home/Index -> HomeController.Index
      - POST /about -> HomeController.Save
      - POST /Home/Show/{id} -> HomeController.Save
      - GET /manage/Users/List -> UsersController.List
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
