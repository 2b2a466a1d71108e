name: rufus-scheduler
language: ruby
imports: ["rufus/scheduler", rufus-scheduler]
dependencies: rufus-scheduler

jobs:
  - {method: [every, interval], handler: {argument: -1}, interval: {argument: 0}, runs: call}
  - {method: cron, handler: {argument: -1}, schedule: {argument: 0}, runs: call}

examples:
  - files:
      plan.rb: |
        require "rufus/scheduler"
        class Plan
          def sweep; end
          def start
            Rufus::Scheduler.new.every("1m") { sweep }
          end
        end
    jobs: [Plan.sweep -> Plan.sweep at every 1m]
