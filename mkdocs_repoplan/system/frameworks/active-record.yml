name: Active Record
language: ruby
imports: active_record
dependencies: [rails, activerecord, sinatra-activerecord]
files: ["{,*/}app/models/*.rb", "{,*/}db/schema.rb"]

entities:
  - extends: [ActiveRecord.Base, ApplicationRecord]
    abstract: [{member: abstract_class}]
    table: [{member: table_name}]
    inheritance: single-table
    relations:
      - {call: belongs_to, cardinality: many-to-one}
      - {call: has_one, cardinality: one-to-one}
      - {call: has_many, cardinality: one-to-many}
      - {call: has_and_belongs_to_many, cardinality: many-to-many}
    cascades: [{keyword: dependent, written: ":{destroy,delete,delete_all}", means: deletes-target}]
    conventions: active-record

migrations:
  files: "{,*/}db/{,post_}migrate/*.rb"
  dumps: "{,*/}db/{schema.rb,structure.sql}"
  steps:
    - {call: create_table, does: create-table, table: {argument: 0}}
    - {call: create_table, does: add-column, table: {argument: 0}, column: {keyword: primary_key}, columns: [id], type: primary_key, unless_false: id}
    - {call: change_table, does: alter-table, table: {argument: 0}}
    - {call: rename_table, does: rename-table, table: {argument: 0}, to: {argument: 1}}
    - {call: drop_table, does: drop-table, table: {argument: 0}}
    - {call: [add_column, change_column], does: add-column, table: {argument: 0}, column: {argument: 1}, type: {argument: 2}}
    - {call: rename_column, does: rename-column, table: {argument: 0}, column: {argument: 1}, to: {argument: 2}}
    - {call: remove_column, does: drop-column, table: {argument: 0}, column: {argument: 1}}
    - {call: remove_columns, does: drop-column, table: {argument: 0}, column: {argument: 1}, variadic: true}
    - {call: "add_{reference,belongs_to}", does: add-column, table: {argument: 0}, column: {argument: 1}, columns: ["{}_id"], type: references}
    - {call: "add_{reference,belongs_to}", does: add-column, table: {argument: 0}, column: {argument: 1}, columns: ["{}_type"], type: string, only_if: polymorphic}
    - {call: "remove_{reference,belongs_to}", does: drop-column, table: {argument: 0}, column: {argument: 1}, columns: ["{}_id", "{}_type"]}
    - {call: add_timestamps, does: add-column, table: {argument: 0}, columns: [created_at, updated_at], type: datetime}
    - {call: add_foreign_key, does: add-foreign-key, table: {argument: 0}, to: {argument: 1}, column: {keyword: column}}
    - {call: remove_foreign_key, does: drop-foreign-key, table: {argument: 0}, to: {argument: 1}, column: {keyword: column}}
    # Inside a table's block.
    - call: [string, text, citext, integer, bigint, float, decimal, numeric, boolean, binary, blob, date, time, datetime, timestamp, timestamptz,
             interval, json, jsonb, hstore, uuid, inet, cidr, enum, tsvector, vector, virtual, serial, bigserial, primary_key, point, ltree]
      does: add-column
      column: {argument: 0}
      variadic: true
    - {call: [column, change], does: add-column, column: {argument: 0}, type: {argument: 1}}
    - {call: [references, belongs_to], does: add-column, column: {argument: 0}, variadic: true, columns: ["{}_id"], type: references}
    - {call: [references, belongs_to], does: add-column, column: {argument: 0}, variadic: true, columns: ["{}_type"], type: string, only_if: polymorphic}
    - {call: timestamps, does: add-column, columns: [created_at, updated_at], type: datetime}
    - {call: rename, does: rename-column, column: {argument: 0}, to: {argument: 1}}
    - {call: remove, does: drop-column, column: {argument: 0}, variadic: true}

queries:
  reads: [all, where, "find{,_each,_in_batches,_by,_by!,_by_*,_or_initialize_by,_sole_by}", "{first,last,take}{,!}", count, sum, minimum, maximum, pluck, pick, ids,
          "{exists,any,empty}?", order, includes, joins, reload, "each{,_with_index}", map, to_a, page]
  writes: ["{increment,decrement,toggle}!", "{save,create,update,destroy,find_or_create_by,create_or_find_by,first_or_create,insert,insert_all}{,!}", delete, touch,
           "update_{all,attribute,attributes,attributes!,column,columns,counters}", "{destroy,delete}_{all,by}", "upsert{,_all}", "{increment,decrement}_counter"]
  deletes: "destroy{,!,_all,_by}" # `delete` skips the callbacks by which `dependent` works.
  passes: [new, build, not, or, limit, offset, per, reorder, select, distinct, group, preload, eager_load, left_joins, merge, unscoped, lock, first_or_initialize]
  links: ["<<", push, delete, destroy, clear]
  one_row: ["find{,_by,_by!,_by_*,_sole_by,_or_*}", "{first,last,take,create}{,!}", "first_or_*", new, build, reload]
  scope_call: scope
  current_user: {written: this.current_user}

examples:
  - files:
      app/models/application_record.rb: |
        class ApplicationRecord < ActiveRecord::Base
          self.abstract_class = true
        end
      app/models/concerns/owned.rb: |
        module Owned
          extend ActiveSupport::Concern
          included do
            belongs_to :owner, class_name: "Person"
          end
        end
      app/models/boat.rb: |
        class Boat < ApplicationRecord
          include Owned
          enum :state, { moored: 0, away: 1 }, prefix: true
          has_many :visits
          has_many :ports, through: :visits, source: :dock
          belongs_to :cargo, polymorphic: true
        end

        class Ferry < Boat; end
        class Person < ApplicationRecord; end

        class Visit < ApplicationRecord
          self.table_name = "calls"
          belongs_to :dock, class_name: "Harbour::Dock"
        end

        module Harbour
          class Dock < ApplicationRecord; end
        end
      db/migrate/1_start.rb: |
        class Start < ActiveRecord::Migration[7.1]
          def change
            create_table :boats do |t|
              t.string :title, :colour
              t.references :cargo, polymorphic: true
            end
            create_table(:harbour_docks, id: false) { |t| t.timestamps }
            create_table :rafts
            create_table :tides
          end
        end
      db/migrate/2_change.rb: |
        class Change < ActiveRecord::Migration[7.1]
          def up
            rename_column :boats, :title, :name
            change_table(:boats) { |t| t.remove :colour }
            add_column :boats, :state, :integer
            execute "DROP TABLE rafts"
          end

          def down
            remove_column :boats, :state
          end
        end
    entities:
      - "Boat in boats: id, name, cargo_id, cargo_type, state(moored|away)"
      - "Dock in harbour_docks: created_at, updated_at"
      - "Person in people: "
      - "Visit in calls: "
      - "tides in tides: id"
    relations:
      - Boat.owner many-to-one Person
      - Boat.visits one-to-many Visit
      - Boat.ports many-to-many Dock
      - Visit.dock many-to-one Dock
  - files:
      app/models/boat.rb: |
        class Boat < ActiveRecord::Base
          enum state: %i[moored away]
        end
      db/schema.rb: |
        # This file is auto-generated from the current state of the database.
        ActiveRecord::Schema[7.1].define(version: 2) do
          create_table "boats", force: :cascade do |t|
            t.integer "state"
          end
          create_table "logs", force: :cascade do |t|
            t.bigint "boat_id"
          end
          add_foreign_key "logs", "boats"
        end
      db/migrate/1_start.rb: |
        class Start < ActiveRecord::Migration[7.1]
          def change = create_table(:rafts)
        end
    entities: ["Boat in boats: id, state(moored|away)", "logs in logs: id, boat_id"]
    relations: [logs.boat_id many-to-one Boat]
  - files:
      Gemfile: gem "rails"
      config/routes.rb: |
        Rails.application.routes.draw { resources :boats, only: [:index, :update, :destroy] }
      app/models/boat.rb: |
        class Boat < ActiveRecord::Base
          has_many :trips
          scope :moored, -> { where(moored: true) }
          def rename
            update!(name: "x")
          end
        end
      app/models/trip.rb: |
        class Trip < ActiveRecord::Base
        end
      app/controllers/boats_controller.rb: |
        class BoatsController < ActionController::Base
          before_action :set_boat, except: :index
          def index
            Boat.moored.limit(3)
          end
          def update
            @boat.rename
          end
          def destroy
            @boat.trips.destroy_all
          end
          def set_boat
            @boat = Boat.find(params[:id])
          end
        end
    effects:
      - "GET /boats: read Boat"
      - "PUT /boats/{id}: read Boat"
      - "PUT /boats/{id}: write Boat"
      - "PATCH /boats/{id}: read Boat"
      - "PATCH /boats/{id}: write Boat"
      - "DELETE /boats/{id}: read Boat"
      - "DELETE /boats/{id}: write Trip"
