name: FastEndpoints
language: csharp
imports: FastEndpoints
dependencies: fastendpoints
hooks: [aspnet_routes.fast_endpoints.find_endpoints]
examples:
  - files:
      Program.cs: |
        using FastEndpoints;
        app.UseFastEndpoints(c => { c.Endpoints.RoutePrefix = "api"; });
        class Admin : Group { public Admin() { Configure("admin", ep => ep.Roles("owner")); } }
        class Show : Endpoint<Request> {
            public override void Configure() { Get("/boats/{Id:int}"); Version(2); AllowAnonymous(); }
            public override Task HandleAsync(Request request) {}
        }
        class Save : Endpoint<Request> {
            public override void Configure() { Verbs(Http.POST, Http.PUT); Routes("boats"); Group<Admin>(); }
            public override Task ExecuteAsync(Request request) {}
        }
        [HttpDelete("/boats")] class Clear : EndpointWithoutRequest { public override Task HandleAsync() {} }
    routes:
      - GET /api/boats/{Id}/v2 -> Show.HandleAsync
      - POST /api/admin/boats -> Save.ExecuteAsync [Roles(owner)]
      - PUT /api/admin/boats -> Save.ExecuteAsync [Roles(owner)]
      - DELETE /api/boats -> Clear.HandleAsync [Authorize]
