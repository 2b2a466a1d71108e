name: Rocket
language: rust
imports: rocket
dependencies: rocket
path_syntax: angles
routers:
  - {new: "rocket.{build,custom,ignite,Rocket}", root: always}
  # After `#[macro_use] extern crate rocket`, the macros have bare names.
  - {new: "{,rocket.}{routes,get,post,put,patch,delete,head,options}"}
routes:
  - {call: [get, post, put, patch, delete, head, options], path: {argument: 0}}
mounts:
  - {call: mount, prefix: {argument: 0}, child: {argument: 1}}
  - {call: routes, child: {argument: 0}}
examples:
  - files:
      Cargo.toml: "[package]\nname = \"p\"\n[dependencies]\nrocket = \"0.5\"\n"
      src/main.rs: |
        #[macro_use] extern crate rocket;
        #[get("/<id>?<page>")]
        fn show() {}
        #[post("/files/<rest..>", data = "<body>")]
        fn add() {}
        fn all() -> Vec<Route> {
            let mut found = Vec::new();
            found.append(&mut routes![show]);
            found.extend(routes![add]);
            found
        }
        fn rocket() { rocket::build().mount("/boats", all()) }
    routes: ["GET /boats/{id} -> show", "POST /boats/files/{rest} -> add"]
