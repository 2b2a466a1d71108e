name: Diesel
language: rust
imports: [diesel, diesel_async]
dependencies: [diesel, diesel-async]

queries:
  table_paths: true
  reads: [load, first, "get_result{,s}"]
  passes: [filter, or_filter, find, select, "order{,_by}", then_order_by, group_by, limit, offset, count, distinct, into_boxed, "{inner,left,left_outer}_join"]
  calls:
    - {call: "diesel.{,dsl.}{insert_into,insert_or_ignore_into,replace_into,update,delete}", does: write}

examples:
  - files:
      Cargo.toml: |
        [package]
        name = "harbour"
        [dependencies]
        diesel = "2"
        rocket = "0.5"
      migrations/2024-01-01-000000_boats/up.sql: |
        CREATE TABLE boats (id int);
        CREATE TABLE docks (id int);
      src/main.rs: |
        use rocket::{delete, get, routes};

        #[get("/boats")]
        fn list(conn: Conn) {
            boats::table.limit(3).load(conn);
        }

        #[delete("/boats")]
        fn clear(conn: Conn) {
            diesel::delete(boats::table.filter(true)).execute(conn);
            on_each_engine! { conn: sqlite, mysql {
                // diesel::delete(boats::table)
                diesel::update(docks::table).execute(conn)
            }}
        }

        fn main() {
            rocket::build().mount("/", routes![list, clear]);
        }
    effects: ["GET /boats: read boats", "DELETE /boats: write boats", "DELETE /boats: write docks"]
