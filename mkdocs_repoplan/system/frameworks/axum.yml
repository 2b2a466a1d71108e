name: axum
language: rust
imports: axum
dependencies: axum
path_syntax: colons
injectors: ["axum.middleware.{from_fn,from_fn_with_state}", "tower.ServiceBuilder.*.layer"]
routers:
  - {new: ["axum.{,routing.}Router{,.new,.default}"], root: outermost}
  - {new: ["axum.serve", "{axum,hyper}.Server.*.serve", "axum_server.*.serve"], root: always}
  # `get(list).post(add)` is a router without paths, which `route` mounts.
  - {new: "axum.{routing,routing.method_routing,handler}.{get,post,put,patch,delete,head,options,trace,any,on}"}
routes:
  - {call: [get, post, put, patch, delete, head, options, trace, any], handler: {argument: 0}}
  - {call: "on", methods: {argument: 0}, handler: {argument: 1}}
mounts:
  - {call: [route, nest, nest_service], prefix: {argument: 0}, child: {argument: 1}}
  - {call: [merge, fallback_service], child: {argument: 0}}
  - {call: serve, child: {argument: -1}, wrapped: true}
middleware:
  - {call: [layer, route_layer], guards: {argument: 0}, applies_to: earlier, last_runs_first: true}
examples:
  - files:
      Cargo.toml: "[package]\nname = \"p\"\n[dependencies]\naxum = \"0.8\"\n"
      src/main.rs: |
        use axum::{middleware::from_fn, routing::{get, post}, Router};
        fn boats() -> Router {
            Router::new()
                .route("/{id}", get(show).delete(sink))
                .route_layer(from_fn(login))
                .route("/:id/hail", post(show))
        }
        async fn show() {}
        async fn sink() {}
        async fn login() {}
        async fn audit() {}
        async fn main() {
            let mut app = Router::new().nest("/boats", boats());
            if debug {
                app = app.route("/reset", post(sink));
            }
            axum::serve(listener, app.layer(from_fn(audit))).await.unwrap();
        }
    routes:
      - GET /boats/{id} -> show [audit, login]
      - DELETE /boats/{id} -> sink [audit, login]
      - POST /boats/{id}/hail -> show [audit]
      - POST /reset -> sink [audit] if debug
