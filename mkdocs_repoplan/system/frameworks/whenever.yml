name: Whenever
language: ruby
files: "{*/,}config/schedule.rb"

jobs:
  - method: [runner, rake, command, script]
    inside: every
    files: "{*/,}config/schedule.rb"
    handler: {argument: 0}
    schedule: {argument: 0}
    schedule_parts: at

examples:
  - files:
      app/boat.rb: |
        class Boat
          def self.sweep; end
        end
      config/schedule.rb: |
        every 1.day, at: "4:30 am" do
          runner "Boat.sweep"
        end
        every("0 * * * *") { rake "boats:count" }
    jobs: ["Boat.sweep -> Boat.sweep at 1.day, at=4:30 am", "boats:count at 0 * * * *"]
