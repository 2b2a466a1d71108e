name: Ruby
language: ruby

calls_out:
  - {call: ["Net.HTTP.{get,get_response,post,post_form,start}", "{Faraday,Faraday.new(),HTTParty,RestClient,HTTP,Typhoeus}.{get,post,put,patch,delete,head}"], kind: http, target: {argument: 0}}
  - {call: "*.deliver{,_now,_later}{,!}", kind: mail}
  - {call: ["Open3.{popen,capture}*", "Process.spawn", "Kernel.system"], kind: subprocess, target: {argument: 0}}
  - {call: ["File.{open,read,write,binread,binwrite,delete,rename}", "FileUtils.{cp,mv,rm}*"], kind: file}

settings:
  reads:
    - {item: ENV}
    - {call: ENV.fetch, default: {argument: 1}, required: true}
    - {call: "ENV.{key?,has_key?,include?}", only_tests: true}
  conversions: [presence, "parse*", "&.to_{i,f,sym}"]

examples:
  - files:
      Gemfile: gem "rails"
      config/routes.rb: |
        Rails.application.routes.draw { get "tides", to: "tides#now" }
      app/controllers/tides_controller.rb: |
        class TidesController < ActionController::Base
          def now
            Faraday.get("https://tides.example.org/now")
          end
        end
    effects: ["GET /tides: http tides.example.org"]
  - files:
      conf.rb: |
        port = ENV.fetch('PORT', 80)
        zone = ENV['ZONE'].presence || 'north'
        crew = ENV.fetch('CREW') { 4 }
        ENV.fetch('STORE_URL')
        depth = ENV['DEPTH']&.to_i || 5
        never = ENV['ZERO'].to_i || 5
        logs = ENV['LOGS'].present? ? ENV['LOGS'].to_i : 200
        ENV['WRITTEN'] = '1'
      config/database.yml: |
        pool: <%= ENV.fetch("POOL") { 5 } %>
        # host: <%= ENV["COMMENT"] %>
    settings: [PORT = 80, ZONE = north, CREW = 4, DEPTH = 5, ZERO, LOGS = 200, STORE_URL required, POOL = 5]
