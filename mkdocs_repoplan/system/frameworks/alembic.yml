# These migrations are read only if no Python model class has a table, as they are otherwise made from those classes.
name: Alembic
language: python
imports: alembic

migrations:
  files: "{,*/}versions/*.py"
  revision: revision
  follows: down_revision
  steps:
    - {call: create_table, does: create-table, table: {argument: 0, keyword: table_name}}
    - {call: [add_column, batch_alter_table], does: alter-table, table: {argument: 0, keyword: table_name}}
    - {call: rename_table, does: rename-table, table: {argument: 0}, to: {argument: 1}}
    - {call: drop_table, does: drop-table, table: {argument: 0, keyword: table_name}}
    - {call: Column, does: add-column, column: {argument: 0}, type: {argument: 1}}
    - {call: alter_column, receiver: alembic.op, does: rename-column, table: {argument: 0}, column: {argument: 1}, to: {keyword: new_column_name}}
    - {call: drop_column, receiver: alembic.op, does: drop-column, table: {argument: 0}, column: {argument: 1}}
    - {call: drop_column, receiver: "*batch_alter_table*", does: drop-column, column: {argument: 0}}
    - {call: ForeignKey, does: add-foreign-key, to: {argument: 0}}
    - {call: ForeignKeyConstraint, does: add-foreign-key, column: {argument: 0}, to: {argument: 1}}
    - {call: create_foreign_key, receiver: alembic.op, does: add-foreign-key, table: {argument: 1}, to: {argument: 2}, column: {argument: 3}}

examples:
  - files:
      migrations/versions/f0_start.py: |
        import sqlalchemy as sa
        from alembic import op

        revision = "f0"
        down_revision = None

        def keys():
            return (sa.Column("id", sa.Integer),)

        def upgrade():
            op.create_table("docks", *keys())
            op.create_table("boats", sa.Column("dock_id", sa.Integer, sa.ForeignKey("docks.id")), sa.Column("old", sa.Text))

        def downgrade():
            op.drop_table("boats")
      migrations/versions/a1_change.py: |
        import sqlalchemy as sa
        from alembic import op

        revision = "a1"
        down_revision = "f0"

        def upgrade():
            op.add_column("docks", sa.Column("name", sa.Text))
            with op.batch_alter_table("boats") as batch:
                batch.drop_column("old")
    entities: ["boats in boats: dock_id", "docks in docks: id, name"]
    relations: [boats.dock_id many-to-one docks]
