name: rufus-scheduler
language: ruby
imports: ["rufus/scheduler", rufus-scheduler]
dependencies: rufus-scheduler

jobs:
  - {method: [every, interval], handler: {argument: -1}, interval: {argument: 0}, unit: seconds, runs: call}
  - {method: cron, handler: {argument: -1}, schedule: {argument: 0}, runs: call}

examples:
  - files:
      plan.rb: |
        require "rufus/scheduler"
        class Plan
          def sweep; end
          def poll; end
          def start
            Rufus::Scheduler.new.every("1m") { sweep }
            Rufus::Scheduler.new.every(5) { poll }
          end
        end
    jobs: [Plan.sweep -> Plan.sweep at every 1m, Plan.poll -> Plan.poll at every 5 seconds]
