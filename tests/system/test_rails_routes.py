"""Rails' routes. The expected paths and actions are those that Rails' own router lists."""

from textwrap import dedent

import pytest

from tests.system.listings import labels


def drawn(statements):
    return {"config/routes.rb": f"Rails.application.routes.draw do\n{dedent(statements)}\nend\n"}


def handlers(system):
    return {entry.label: (entry.handler or "").partition("::")[2] for entry in system.entry_points}


@pytest.mark.parametrize(
    ("statements", "expected"),
    [
        (
            "resource :boat, except: %i[update destroy], path_names: {new: 'build'}",
            ["GET /boat", "GET /boat/build", "GET /boat/edit", "POST /boat"],
        ),
        (
            "resources(:people, only: [], param: :name, path: 'crew') { get :pay; get :a, on: :collection }",
            ["GET /crew/a", "GET /crew/{person_name}/pay"],
        ),
        (
            "namespace(:v1) { resources(:boats, only: [], shallow: true) {"
            "resources :oars, only: %i[index show] } }",
            ["GET /v1/boats/{boat_id}/oars", "GET /v1/oars/{id}"],
        ),
        (
            "resources(:boats, only: []) { new { post :preview }; namespace(:log) { root 'a#b' } }",
            ["GET /boats/{boat_id}/log", "POST /boats/new/preview"],
        ),
        (
            "concern(:m) { post :moor, on: :member }\nresources :boats, :rafts, only: [], concerns: :m",
            ["POST /boats/{id}/moor", "POST /rafts/{id}/moor"],
        ),
        (
            "scope('(:locale)') { match 'map(/*area)(.:format)' => 'a#b', via: :all }",
            ["ANY /{locale}/map/{area}"],
        ),
        ("resources :logs, only: :index, format: true", ["GET /logs.{format}"]),
        ("%w[a b].each { |v| scope(v) { get v, to: 'a#b' } }", ["GET /a/a", "GET /b/b"]),
        ("{a: 'x'}.each { |k, v| get \"#{k}/#{v}\", to: 'a#b' }", ["GET /a/x"]),
        ("api = -> { get 'a', to: 'a#b' }\nscope 'v1', &api\napi.call", ["GET /a", "GET /v1/a"]),
        ("def page(name) = get(name, to: 'a#b')\nscope('help') { page 'a' }", ["GET /help/a"]),
        ("concern(:a) { concerns :a }\nconcerns :a\nmember { get :a }\n{}.delete(:a)", []),
    ],
)
def test_paths_follow_the_blocks_around_them(system_of, statements, expected):
    system = system_of(drawn(statements))
    assert (labels(system), system.gaps) == (expected, ())


def test_an_action_is_found_however_the_route_names_it(system_of):
    routes = """
        namespace :admin do
          get "api_keys/list"
          get "a" => "api_keys#show"
          controller(:api_keys) { get "b" => :list; get "show" }
          resource :api_key, only: :show
          get "c", to: "/base#list"
          get "d", to: redirect("/a")
        end
    """
    system = system_of(
        drawn(routes)
        | {
            "app/controllers/base_controller.rb": "class BaseController\n def list; end\nend",
            "app/controllers/admin/api_keys_controller.rb": """
                class Admin::APIKeysController < BaseController
                  def show; end
                end
            """,
        }
    )
    assert handlers(system) == {
        **dict.fromkeys(("GET /admin/api_keys/list", "GET /admin/b", "GET /admin/c"), "BaseController.list"),
        **dict.fromkeys(
            ("GET /admin/a", "GET /admin/show", "GET /admin/api_key"), "Admin.APIKeysController.show"
        ),
        "GET /admin/d": "",
    }
    (inherited,) = [each for each in system.entry_points if each.name == "/admin/b"]
    assert inherited.handler_class.endswith("::Admin.APIKeysController")


def test_guards_are_the_filters_that_apply_in_their_order(system_of):
    controllers = """
        module Authentication
          extend ActiveSupport::Concern
          included { before_action :sign_in }
          class_methods do
            def open_to_all(**options) = skip_before_action(:sign_in, **options)
          end
          def sign_in; end
        end
        class ApplicationController < ActionController::Base
          before_action :locale, :audit
          include Authentication
        end
        class BoatsController < ApplicationController
          open_to_all only: :index
          skip_before_action :audit, except: :destroy
          skip_before_action :locale, if: :api?
          prepend_before_action :load_boat, except: [:index]
          after_action :count
        end
    """
    routes = drawn("authenticate(:user) { resources :boats, only: %i[index destroy] }")
    index, destroy = system_of(routes | {"app/controllers/all.rb": controllers}).entry_points
    assert [each.name for each in index.guards] == ["authenticate", "locale"]
    assert [each.name for each in destroy.guards] == [
        "authenticate",
        "load_boat",
        "locale",
        "audit",
        "sign_in",
    ]
    assert destroy.guards[-1].id == "app/controllers/all.rb::Authentication.sign_in"


def test_drawn_files_and_engines_take_the_scope_around_them(system_of):
    system = system_of(
        drawn("constraints(subdomain: 'api') { namespace(:api) { draw :v1 } }\nmount Blog::Engine => '/news'")
        | {
            "config/application.rb": "class App < Rails::Application\n config.api_only = true\nend",
            "config/routes/v1.rb": "resource :boat, except: %i[create update destroy]",
            "blog/blog.rb": "module Blog\n class Engine < Rails::Engine\n isolate_namespace Blog\n end\nend",
            "blog/config/routes.rb": "Blog::Engine.routes.draw { root 'posts#index' }",
            "blog/app/posts.rb": "module Blog\n class PostsController\n def index; end\n end\nend",
        }
    )
    assert handlers(system) == {"GET /api/boat": "", "GET /news": "Blog.PostsController.index"}
    assert [each.condition for each in system.entry_points] == ["subdomain: 'api'", None]
    assert not system.gaps


def test_devise_adds_the_routes_of_the_models_modules(system_of):
    system = system_of(
        drawn("devise_for :users, path: 'me', path_names: {sign_in: 'login'}, skip: :passwords")
        | {
            "app/user.rb": "class User\n devise :database_authenticatable, :recoverable, :lockable\nend",
            "config/devise.rb": "Devise.setup { |c| c.sign_out_via = :get; c.unlock_strategy = :time }",
        }
    )
    assert (labels(system), system.gaps) == (["GET /me/login", "GET /me/sign_out", "POST /me/login"], ())


def test_what_cannot_be_read_is_a_gap(system_of):
    statements = ["mount Jobs::Web, at: 'jobs'", "use_doorkeeper", "draw :lost", "devise_for :ghosts"]
    statements += ["resources :boats, except: Setting.hidden", "get Setting.path, to: 'a#b'"]
    statements += ["resources :oars, Setting.options"]
    system = system_of(drawn("\n".join(statements)))
    assert [gap.place.start for gap in system.gaps] == [2, 3, 4, 5, 6, 7, 8]
    assert labels(system) == ["GET /…"]
