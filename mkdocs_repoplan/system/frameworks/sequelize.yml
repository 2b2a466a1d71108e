name: Sequelize
language: javascript
imports: [sequelize, sequelize-typescript]

entities:
  - {extends: "sequelize{,.*}.Model", defines_schema: true, conventions: sequelize}
  - decorator: sequelize-typescript.Table
    table: [{decorator: sequelize-typescript.Table, keyword: tableName}]
    fields:
      - call: "sequelize-typescript.{Column,CreatedAt,UpdatedAt,DeletedAt}"
    relations:
      - {call: sequelize-typescript.BelongsTo, cardinality: many-to-one, target: {argument: 0}}
      - {call: sequelize-typescript.HasOne, cardinality: one-to-one, target: {argument: 0}}
      - {call: sequelize-typescript.HasMany, cardinality: one-to-many, target: {argument: 0}}
      - {call: sequelize-typescript.BelongsToMany, cardinality: many-to-many, target: {argument: 0}}
    defines_schema: true

queries:
  reads: ["find{All,One,ByPk,AndCountAll}", count, max, min, sum, reload]
  writes: [create, bulkCreate, findOrCreate, update, upsert, destroy, restore, save, increment, decrement]
  passes: [build, scope, unscoped]

examples:
  - files:
      models/boat.js: |
        const { DataTypes, Model } = require("sequelize");
        class Boat extends Model {
          static init(sequelize) {
            const attributes = { state: DataTypes.ENUM("moored", "away"), speed: { type: DataTypes.VIRTUAL } };
            super.init(attributes, { sequelize, modelName: "boat", updatedAt: false });
            const { DryDock } = sequelize.models;
            Boat.belongsTo(DryDock, { as: "dock" });
          }
        }
      models/dock.js: |
        module.exports = (sequelize, DataTypes) => {
          const attributes = { code: { type: DataTypes.STRING, primaryKey: true } };
          const Dock = sequelize.define("DryDock", attributes, { underscored: true, timestamps: false });
          Dock.associate = (models) => { Dock.hasMany(models.boat); };
          return Dock;
        };
    entities: ["Boat in boats: id, state(moored|away), createdAt, dockId", "DryDock in dry_docks: code"]
    relations: [Boat.dock many-to-one DryDock, DryDock.boats one-to-many Boat]
  - files:
      app.ts: |
        import express from "express";
        import { BelongsTo, Column, Model, Table } from "sequelize-typescript";
        @Table({ tableName: "boats" })
        class Boat extends Model {
          @Column name: string;
          @BelongsTo(() => Boat) tug: Boat;
        }
        express().post("/boats", () => Boat.create({}));
    entities: ["Boat in boats: name"]
    relations: [Boat.tug many-to-one Boat]
    effects: ["POST /boats: write Boat"]
