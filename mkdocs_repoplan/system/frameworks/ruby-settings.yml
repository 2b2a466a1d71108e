name: ruby-settings
language: ruby

settings:
  reads:
    - {item: ENV}
    - {call: ENV.fetch, default: {argument: 1}, required: true}
    - {call: "ENV.{key?,has_key?,include?}"}
  conversions: [presence]

examples:
  - files:
      conf.rb: |
        port = ENV.fetch('PORT', 80)
        zone = ENV['ZONE'].presence || 'north'
        crew = ENV.fetch('CREW') { 4 }
        ENV.fetch('STORE_URL')
        ENV['WRITTEN'] = '1'
      config/database.yml: |
        pool: <%= ENV.fetch("POOL") { 5 } %>
        # host: <%= ENV["COMMENT"] %>
    settings: [PORT = 80, ZONE = north, CREW = 4, STORE_URL required, POOL = 5]
