name: Rails
language: ruby
files: ["{,*/}config/routes.rb"]
dependencies: [rails, railties]

hooks:
  - rails_routes.mapper.find_routes

access:
  responders: [head, render]
  redirects: [redirect_to, redirect_back]
  # Those of Devise, Pundit and CanCanCan too.
  checks:
    login: ["authenticate_*!", authenticate, authenticated]
    credentials: http_basic_authenticate_with
    permission: [authorize, "authorize!", authorize_resource, load_and_authorize_resource]

examples:
  - files:
      config/routes.rb: |
        Rails.application.routes.draw do
          root "boats#index"
          resources :boats, only: [:show, :update] do
            post :sink, on: :member
            resources :oars, only: :index
          end
          namespace :admin do
            resource :harbour, only: :show if Rails.env.development?
          end
        end
      app/controllers/boats_controller.rb: |
        class BoatsController < ActionController::Base
          before_action :sign_in, except: [:index, :show]
          def index; end
          def show; end
          def update; end
          def sink; end
        end
    routes:
      - GET / -> BoatsController.index
      - GET /boats/{id} -> BoatsController.show
      - PATCH /boats/{id} -> BoatsController.update [sign_in]
      - PUT /boats/{id} -> BoatsController.update [sign_in]
      - POST /boats/{id}/sink -> BoatsController.sink [sign_in]
      - GET /boats/{boat_id}/oars
      - GET /admin/harbour if Rails.env.development?
    gaps: []
