name: Kysely
language: javascript
imports: kysely

migrations:
  files: "{,*/}migrations/*"
  steps:
    - {call: createTable, does: create-table, table: {argument: 0}}
    - {call: alterTable, does: alter-table, table: {argument: 0}}
    - {call: dropTable, does: drop-table, table: {argument: 0}}
    # Further along the chain of calls.
    - {call: renameTo, does: rename-table, to: {argument: 0}}
    - {call: addColumn, does: add-column, column: {argument: 0}, type: {argument: 1}}
    - {call: renameColumn, does: rename-column, column: {argument: 0}, to: {argument: 1}}
    - {call: dropColumn, does: drop-column, column: {argument: 0}}
    - {call: references, does: add-foreign-key, to: {argument: 0}}
    - {call: onDelete, does: set-on-delete, to: {argument: 0}}
    - {call: addForeignKeyConstraint, does: add-foreign-key, column: {argument: 1}, to: {argument: 2}}

examples:
  - files:
      migrations/1_start.ts: |
        import { Kysely } from "kysely";
        export async function up(db: Kysely<any>) {
          await db.schema.createTable("docks").addColumn("id", "uuid").addColumn("depth", "int").execute();
          await db.schema
            .createTable("boats")
            .ifNotExists()
            .addColumn("id", "uuid")
            .addColumn("dock_id", "uuid", (column) => column.notNull().references("docks.id"))
            .addColumn("tug_id", "uuid")
            .addForeignKeyConstraint("tug", ["tug_id"], "boats", ["id"])
            .execute();
          await db.schema.alterTable("docks").dropColumn("depth").execute();
        }
        export async function down(db: Kysely<any>) {
          await db.schema.dropTable("boats").execute();
        }
    entities: ["boats in boats: id, dock_id, tug_id", "docks in docks: id"]
    relations: [boats.dock_id many-to-one docks, boats.tug_id many-to-one boats]
