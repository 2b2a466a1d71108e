# Active Job, with the schedule of Solid Queue, and Active Support's notifications.
name: Active Job
language: ruby
files: ["{*/,}app/jobs/*.rb", "{*/,}config/application.rb"]

jobs:
  - {extends: ActiveJob.Base, runs: perform}
queues:
  - method: perform_later
schedule_tables:
  - {files: "{*/,}config/recurring.yml", job: [class, command], schedule: schedule}
  - {job: class, schedule: cron}
events:
  - {call: ActiveSupport.Notifications.subscribe, name: {argument: 0}, handler: {argument: -1}, runs: call}
emits:
  - {call: ActiveSupport.Notifications.instrument, target: {argument: 0}}

examples:
  - files:
      app/jobs/application_job.rb: class ApplicationJob < ActiveJob::Base; end
      app/jobs/sweep_job.rb: |
        module Docks
          class SweepJob < ApplicationJob
            def perform; end
          end
        end
      app/models/boat.rb: |
        class Boat
          def sink = Docks::SweepJob.set(wait: 5).perform_later
          def moor = Docks::SweepJob.perform_now
          def self.count_all; end
        end
      config/recurring.yml: |
        production:
          sweep: {class: "Docks::SweepJob", schedule: every hour}
          count: {command: Boat.count_all, schedule: at 5am every day}
    jobs:
      - Docks::SweepJob -> Docks.SweepJob.perform at every hour
      - Boat.count_all -> Boat.count_all at at 5am every day
    callers: [Docks::SweepJob <- Boat.sink]
