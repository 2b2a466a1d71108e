# Prints the routes that Rails' own router makes of a routes file, without starting the application.
#
#     ruby rails_routes.rb config/routes.rb [PRELUDE.rb]
#
# The prelude loads what the file needs besides Rails, such as Devise and its model. A route belongs to a
# library if a gem's code stands between the routes file and the router. A mounted engine is optional.
# A path with optional parts is owed in its longest form, without `(.:format)`; its shortest is optional.
require "json"
require "rails"
require "action_controller/railtie"

ROUTES_FILE = File.expand_path(ARGV.fetch(0))
ROUTER_FILES = %r{/(action_dispatch|active_support)/|^<internal:}
STANDINGS = {}.compare_by_identity

# Notes who declared each route.
module RecordStanding
  def add_route(...)
    callers = caller_locations.map(&:path).take_while { |path| path != ROUTES_FILE }
    is_declared = callers.all? { |path| path.match?(ROUTER_FILES) || path.start_with?(Dir.pwd) }
    super.tap { |route| STANDINGS[route] = is_declared ? "declared" : "library" }
  end
end

def records(route)
  path = route.path.spec.to_s.delete_suffix("(.:format)").gsub(/[:*](\w+)/, '{\1}')
  longest = path.delete("()")
  shortest = path.gsub(/(\((?:[^()]|\g<1>)*\))/, "")
  standing = route.path.anchored ? STANDINGS.fetch(route) : "optional"
  methods = route.verb.empty? ? ["ANY"] : route.verb.split("|")
  forms = { shortest => "optional", longest => standing }
  methods.product(forms.to_a).map { |method, (form, owed)| { method: method, path: form, standing: owed } }
end

class KeyApplication < Rails::Application
  config.secret_key_base = "unused"
end

ActionDispatch::Routing::RouteSet.prepend(RecordStanding)
load File.expand_path(ARGV[1]) if ARGV[1]
load ROUTES_FILE
routes = Rails.application.routes.routes.flat_map { |route| records(route) }.uniq
puts JSON.pretty_generate(origins: { routes: "The router of Rails #{Rails.version}" }, routes: routes)
