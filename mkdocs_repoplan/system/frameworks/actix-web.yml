name: Actix Web
language: rust
imports: actix_web
dependencies: actix-web
injectors: actix_web.middleware.from_fn
routers:
  - {new: actix_web.App.new, root: always}
  - {new: ["actix_web.web.{scope,resource}", "actix_web.{Scope,Resource}.new"], prefix: {argument: 0}}
  # `actix_web.get` is the attribute on a handler, and `actix_web.web.get` the start of `get().to(handler)`.
  - {new: "actix_web.{web.route,web.to,web.ServiceConfig,get,post,put,patch,delete,head,options,route}"}
  - {new: actix_web.web.get, method: GET}
  - {new: actix_web.web.post, method: POST}
  - {new: actix_web.web.put, method: PUT}
  - {new: actix_web.web.patch, method: PATCH}
  - {new: actix_web.web.delete, method: DELETE}
  - {new: actix_web.web.head, method: HEAD}
  - {group: configure, callback: {argument: 0}}
routes:
  - {call: [get, post, put, patch, delete, head, options, route], path: {argument: 0}, methods: {keyword: method}}
  - {call: to, handler: {argument: 0}}
mounts:
  - {call: service, child: {argument: 0}}
  - {call: route, prefix: {argument: 0}, child: {argument: 0}}
middleware:
  - {call: [wrap, wrap_fn], guards: {argument: 0}, last_runs_first: true}
examples:
  - files:
      Cargo.toml: "[package]\nname = \"p\"\n[dependencies]\nactix-web = \"4\"\n"
      src/main.rs: |
        use actix_web::{get, middleware::Logger, web, App, HttpServer};
        #[get("/{id:\\d+}")]
        async fn show() {}
        async fn add() {}
        fn boats(cfg: &mut web::ServiceConfig) {
            cfg.service(show).service(web::resource("/new").route(web::post().to(add)));
        }
        fn main() {
            HttpServer::new(|| {
                App::new()
                    .wrap(Logger::default())
                    .service(web::scope("/boats").configure(boats))
                    .route("/docks", web::put().to(add))
            });
        }
    routes:
      - GET /boats/{id} -> show [Logger::default]
      - POST /boats/new -> add [Logger::default]
      - PUT /docks -> add [Logger::default]
