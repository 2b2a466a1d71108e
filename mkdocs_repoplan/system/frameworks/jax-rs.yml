# Jakarta RESTful Web Services, as in Jersey, RESTEasy, Quarkus and Dropwizard.
name: JAX-RS
language: jvm
imports: [javax.ws.rs, jakarta.ws.rs]
controllers:
  - marked_by: "{javax,jakarta}.ws.rs.Path"
    ignored: "*.RegisterRestClient"
    prefixes:
      - &path {annotation: "{javax,jakarta}.ws.rs.Path", path: &value {argument: 0, keyword: value}}
    routes:
      - *path
      - annotation: "{javax,jakarta}.ws.rs.{GET,POST,PUT,PATCH,DELETE,HEAD,OPTIONS}"
    guards:
      - annotation: ["{javax,jakarta}.annotation.security.{RolesAllowed,DenyAll}", io.quarkus.security.Authenticated]
        shows: *value
        replaces: true
        lifted_by: "*.PermitAll"
      # An annotation of the application's own that binds a filter.
      - annotation: "{javax,jakarta}.ws.rs.NameBinding"
    locators: true
    conventions: jax-rs
access:
  statuses: {400: BadRequestException, 401: NotAuthorizedException, 403: ForbiddenException, 404: NotFoundException}
  responders: status
  checks: {login: Authenticated, permission: RolesAllowed, nobody: DenyAll}

examples:
  - files:
      Boats.java: |
        import jakarta.annotation.security.RolesAllowed;
        import jakarta.ws.rs.*;
        @ApplicationPath("/api") class App {}
        @Path("boats") class Boats {
            @GET String all() {}
            @DELETE @Path("{id: \\d+}") @RolesAllowed("admin") void remove() {}
            @Path("{id}/crew") Crew crew() { return new Crew(); }
        }
        class Crew { @POST @Audited void hire() {} }
        @NameBinding @interface Audited {}
        @Path("winds") interface WindsClient { @GET String now(); }
    routes:
      - GET /api/boats -> Boats.all
      - DELETE /api/boats/{id} -> Boats.remove [RolesAllowed(admin)]
      - POST /api/boats/{id}/crew -> Crew.hire [Audited]
