name: Rust
language: rust

calls_out:
  - {call: "reqwest.{,blocking.}{,Client*().}{get,post,put,patch,delete,head}", kind: http, target: {argument: 0}}
  - {call: "lettre.*Transport*.send", kind: mail}
  - {call: "{std,tokio}.process.Command.new", kind: subprocess, target: {argument: 0}}
  - {call: "{std,tokio}.fs.{read,read_to_string,write,remove_file,rename,copy,File.open,File.create}", kind: file}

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
