# Sidekiq, with the files of sidekiq-cron and sidekiq-scheduler.
name: Sidekiq
language: ruby
dependencies: "sidekiq*"
imports: sidekiq
files: ["{*/,}config/sidekiq.yml", "{*/,}app/{workers,sidekiq}/*.rb"]

jobs:
  - {extends: "Sidekiq.{Job,Worker}", runs: perform}
queues:
  - method: [perform_async, perform_in, perform_at, perform_bulk, push_bulk]
  - {method: [push, push_bulk], target: {keyword: class}}
schedule_tables:
  - files: "{*/,}config/{schedule,sidekiq*}.yml"
    job: [class, klass]
    schedule: [cron, every, interval]

examples:
  - files:
      app/workers/sweeper.rb: |
        class Sweeper
          include Sidekiq::Job
          def perform = Biller.perform_in(60)
        end
        class Biller
          include Sidekiq::Worker
          def perform = Sidekiq::Client.push("class" => Tides::Fetch)
        end
        module Tides
          class Fetch < Biller; end
        end
      config/schedule.yml: |
        nightly: {cron: "0 3 * * *", class: Sweeper}
      config/sidekiq.yml: |
        :scheduler:
          :schedule:
            Biller: {every: [5m, {first_in: 1m}]}
      config/sidekiq_broken.yml: "a: ["
    jobs: [Sweeper -> Sweeper.perform at 0 3 * * *, Biller -> Biller.perform at every 5m, "Tides::Fetch -> Biller.perform"]
    callers: [Biller <- Sweeper.perform, "Tides::Fetch <- Biller.perform"]
    gaps: ["config/sidekiq_broken.yml:1"]
