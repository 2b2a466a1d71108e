name: Clockwork
language: ruby
imports: clockwork
dependencies: clockwork

jobs:
  - {method: every, files: "*clock*.rb", name: {argument: 1}, handler: {argument: -1}, interval: {argument: 0}}

examples:
  - files:
      lib/clock.rb: |
        require "clockwork"
        include Clockwork
        every(5.minutes, "tides") { puts "high" }
    jobs: [tides at every 5.minutes]
