# Rust's standard library, Tokio's tasks and the job schedulers.
name: Rust
language: rust

calls_out:
  - {call: "reqwest.{,blocking.}{,Client*().}{get,post,put,patch,delete,head}", kind: http, target: {argument: 0}}
  - {call: "lettre.*Transport*.send", kind: mail}
  - {call: "{std,tokio}.process.Command.new", kind: subprocess, target: {argument: 0}}
  - {call: "{std,tokio}.fs.{read,read_to_string,write,remove_file,rename,copy,File.open,File.create}", kind: file}

background:
  - call: ["tokio{,.task}.spawn", "std.thread{,.*}.spawn"]

timers:
  - {call: tokio.time.interval, ticks: true}
  - call: [tokio.time.sleep, std.thread.sleep]

jobs:
  - call: "{tokio_cron_scheduler,job_scheduler,job_scheduler_ng}.Job.{new,new_async}"
    schedule: {argument: 0}
    handler: {argument: 1}

settings:
  reads:
    - {call: ["std.env.{var,var_os}", "{dotenv,dotenvy}.var"], required_by: [expect, unwrap]}
  conversions: [ok]
  fallbacks: [unwrap_or, unwrap_or_else]

examples:
  - files:
      Cargo.toml: |
        [package]
        name = "port"
      src/main.rs: |
        use axum::{routing::get, Router};
        async fn tides() { reqwest::get("https://tides.example.org/now").await; }
        fn main() { axum::serve(listener, Router::new().route("/tides", get(tides))); }
    effects: ["GET /tides: http tides.example.org"]
  - files:
      Cargo.toml: |
        [package]
        name = "marina"
      src/main.rs: |
        use std::{thread, time::Duration};
        fn sweep() { loop { thread::sleep(Duration::from_secs(60)); } }
        fn poll() {
            let mut timer = tokio::time::interval(Duration::from_secs(5));
            tokio::spawn(async move { loop { timer.tick().await; } });
        }
        fn main() { thread::spawn(|| sweep()); poll(); }
    jobs: ["sweep -> sweep at every Duration::from_secs(60)", "anonymous function in poll at every Duration::from_secs(5)"]
  - files:
      Cargo.toml: |
        [package]
        name = "harbour"
      src/main.rs: |
        use std::env;
        fn main() {
            let port = std::env::var("PORT").unwrap_or("80".into());
            let zone = env::var("ZONE").unwrap_or_else(|_| "north".to_string());
            let store = env::var("STORE_URL").expect("no store");
            let proxy = env::var("PROXY").ok();
        }
    settings: [PORT = 80, ZONE = north, STORE_URL required, PROXY]
