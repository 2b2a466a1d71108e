name: Knex
language: javascript
imports: knex
dependencies: [knex, "@adonisjs/lucid"]

migrations:
  files: "{,*/}migrations/*"
  steps:
    - {call: "createTable{,IfNotExists}", does: create-table, table: {argument: 0}}
    - {call: [alterTable, table], does: alter-table, table: {argument: 0}}
    - {call: renameTable, does: rename-table, table: {argument: 0}, to: {argument: 1}}
    - {call: "dropTable{,IfExists}", does: drop-table, table: {argument: 0}}
    # Inside a table's block.
    - call: [string, text, integer, bigInteger, bigint, tinyint, smallint, float, double, decimal, boolean, binary, uuid, json, jsonb,
             date, time, datetime, dateTime, timestamp]
      does: add-column
      column: {argument: 0}
    - {call: [increments, bigIncrements], does: add-column, column: {argument: 0}, columns: [id]}
    - {call: specificType, does: add-column, column: {argument: 0}, type: {argument: 1}}
    - {call: [enu, enum], does: add-column, column: {argument: 0}, states: {argument: 1}}
    - {call: timestamps, does: add-column, columns: [created_at, updated_at], type: timestamp}
    - {call: renameColumn, does: rename-column, column: {argument: 0}, to: {argument: 1}}
    - {call: [dropColumn, dropColumns], does: drop-column, column: {argument: 0}, variadic: true}
    - {call: [references, inTable], does: add-foreign-key, to: {argument: 0}}
    - {call: onDelete, does: set-on-delete, to: {argument: 0}}
    - {call: dropForeign, does: drop-foreign-key, column: {argument: 0}}

queries:
  reads: [select, first, pluck, count, "where*"]
  writes: [insert, update, upsert, del, delete, increment, decrement, truncate]
  deletes: [del, delete]
  passes: ["{and,or}Where*", "{left,inner,}{J,j}oin", orderBy, groupBy, limit, offset, transacting, returning]
  calls:
    - {call: "knex{,.knex,.default}(){,.table,.from,.into}", does: nothing, names_table: true}

examples:
  - files:
      package.json: '{"dependencies": {"knex": "3", "express": "5"}}'
      schema.sql: CREATE TABLE boats (id int);
      app.js: |
        import express from "express";
        import knex from "knex";
        const db = knex({});
        express().post("/boats", () => db("boats").insert({}));
    effects: ["POST /boats: write boats"]
  - files:
      package.json: '{"dependencies": {"knex": "3"}}'
      migrations/1_start.js: |
        exports.up = async (knex) => {
          await knex.schema.createTable("docks", (table) => table.increments());
          await knex.schema.createTable("boats", (table) => {
            table.enu("state", ["moored", "away"]);
            table.integer("dock_id").references("id").inTable("docks");
            table.integer("home_id").references("docks.id");
          });
        };

        exports.down = (knex) => knex.schema.dropTable("boats");
    entities: ["boats in boats: state(moored|away), dock_id, home_id", "docks in docks: id"]
    relations: [boats.dock_id many-to-one docks, boats.home_id many-to-one docks]
  - files:
      package.json: '{"dependencies": {"knex": "3", "express": "5"}}'
      migrations/1_start.js: |
        const tables = require("../tables");
        exports.up = async (knex) => { await tables.addDocks(knex); await tables.addBoats(knex, "boats"); };
      tables/index.js: |
        module.exports = { ...require("./port") };
      tables/port.js: |
        function addDocks(knex) { return knex.schema.createTable("docks", (table) => table.increments()); }
        function addBoats(knex, name) {
          return knex.schema.createTable(name, (table) => {
            table.integer("dock_id");
            table.foreign("dock_id").references("id").inTable("docks").onDelete("CASCADE");
          });
        }
        function addSails(knex) { return knex.schema.createTable("sails", (table) => table.increments()); }
        module.exports = { addDocks, addBoats, addSails };
      app.js: |
        const db = require("knex")({});
        require("express")().delete("/docks", () => db("docks").del());
    entities: ["boats in boats: dock_id", "docks in docks: id"]
    effects: ["DELETE /docks: write docks", "DELETE /docks: write boats"]
    gaps: ["tables/port.js:8"]
