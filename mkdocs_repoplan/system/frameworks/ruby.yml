name: Ruby
language: ruby

calls_out:
  - {call: ["Net.HTTP.{get,get_response,post,post_form,start}", "{Faraday,Faraday.new(),HTTParty,RestClient,HTTP,Typhoeus}.{get,post,put,patch,delete,head}"], kind: http, target: {argument: 0}}
  - {call: "*.deliver{,_now,_later}{,!}", kind: mail}
  - {call: ["Open3.{popen,capture}*", "Process.spawn", "Kernel.system"], kind: subprocess, target: {argument: 0}}
  - {call: ["File.{open,read,write,binread,binwrite,delete,rename}", "FileUtils.{cp,mv,rm}*"], kind: file}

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
