# Its controllers. They need no `using`, so these rules apply to all C#. A name may have no namespace for the same reason.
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
      - {annotation: &authorize "{*.,}Authorize", shows: {argument: 0, keyword: [Policy, policy, Roles]}, lifted_by: "{*.,}AllowAnonymous"}
      - {annotation: "{*.,}{ServiceFilter,TypeFilter}", guards: {argument: 0}}
      - annotation: "{*.,}{{Auto,}ValidateAnti{F,f}orgeryToken,ActionFilter,I{Async,}{Authorization,Action,Resource}Filter}"
    public_methods: true
    conventions: aspnet-core
access:
  statuses: {400: BadRequest, 401: Unauthorized, 403: Forbid, 404: NotFound, 409: Conflict, 422: UnprocessableEntity}
  responders: [StatusCode, Problem]
  checks:
    login: [Authorize, RequireAuthorization, "Authorize{,Area}{Page,Folder}"]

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
