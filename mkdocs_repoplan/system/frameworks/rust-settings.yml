name: rust-settings
language: rust

settings:
  reads:
    - {call: ["std.env.{var,var_os}", "{dotenv,dotenvy}.var"], required_by: [expect, unwrap]}
  conversions: [ok]
  fallbacks: [unwrap_or, unwrap_or_else]

examples:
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
