# Threads and Tokio's tasks that repeat, and the job schedulers.
name: rust-background
language: rust

background:
  - call: ["tokio{,.task}.spawn", "std.thread{,.*}.spawn"]
timers:
  - {call: tokio.time.interval, ticks: true}
  - call: [tokio.time.sleep, std.thread.sleep]
jobs:
  - call: "{tokio_cron_scheduler,job_scheduler,job_scheduler_ng}.Job.{new,new_async}"
    schedule: {argument: 0}
    handler: {argument: 1}

examples:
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
    jobs: ["sweep -> sweep at every Duration::from_secs(60)", "poll at every Duration::from_secs(5)"]
