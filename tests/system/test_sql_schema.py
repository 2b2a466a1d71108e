import pytest

from mkdocs_repoplan.repo.inventory import take_inventory
from mkdocs_repoplan.system.model import Place
from mkdocs_repoplan.system.sql import SqlSchema, SqlScript, has_definition, liquibase_scripts, schema_scripts


def replay(*scripts):
    schema = SqlSchema()
    for script in scripts:
        schema.apply(SqlScript(script, "a.sql") if isinstance(script, str) else script)
    assert not schema.gaps
    return {entity.name: entity for entity in schema.entities()}


def columns(entity):
    return {field.name: field.states or field.type for field in entity.fields}


def links(entity):
    return {(link.name, link.target, link.cardinality.value) for link in entity.relations}


def test_postgres_migrations_are_replayed():
    tables = replay(
        """CREATE TYPE mood AS ENUM ('sad', 'ok');
        CREATE TABLE people (id serial PRIMARY KEY, key varchar(20), tags text[], feels mood, junk int);
        CREATE TABLE public.cards (
            owner int NOT NULL REFERENCES people ON DELETE CASCADE,
            boss int UNIQUE REFERENCES people (id),
            seen timestamp with time zone DEFAULT now(), -- it's; (odd
            state text CHECK (state IN ('new', 'paid (late)'))
        );
        CREATE FUNCTION f() RETURNS void AS $$ BEGIN DROP TABLE cards; END $$ LANGUAGE plpgsql;
        INSERT INTO log VALUES ('DROP TABLE cards;');""",
        """ALTER TABLE people RENAME TO users;
        ALTER TABLE users DROP COLUMN junk, ADD COLUMN IF NOT EXISTS age int, ALTER key TYPE text USING key;
        CREATE VIRTUAL TABLE search USING fts5(title, tokenize="porter");
        ALTER TYPE mood ADD VALUE 'fine' BEFORE 'ok';
        DO $$ BEGIN ALTER TABLE cards RENAME owner TO holder; END $$;
        CREATE UNIQUE INDEX one ON cards (holder);
        ALTER TABLE cards DROP CONSTRAINT cards_boss_key;
        CREATE UNIQUE INDEX some ON cards (boss) WHERE state = 'new';""",
    )
    assert list(tables) == ["cards", "users"]
    assert columns(tables["users"]) == {
        "id": "serial",
        "key": "text",
        "tags": "text[]",
        "feels": ("sad", "fine", "ok"),
        "age": "int",
    }
    assert columns(tables["cards"])["seen"] == "timestamp with time zone"
    assert columns(tables["cards"])["state"] == ("new", "paid (late)")
    assert links(tables["cards"]) == {("holder", "users", "one-to-one"), ("boss", "users", "many-to-one")}
    assert tables["cards"].place == Place("a.sql", 3, 8)
    assert [field.place.start for field in tables["cards"].fields] == [4, 5, 6, 7]


def test_a_dump_of_postgres_is_read_past_its_rows():
    tables = replay(
        """CREATE TABLE public.a (id bigint, s character varying(9),
            CONSTRAINT c CHECK (((s)::text = ANY (
                (ARRAY['x'::character varying, 'y'::character varying])::text[]))));
COPY public.a (id, s) FROM stdin;
1\tit's DROP TABLE a
\\.
        CREATE TABLE audit.a (id bigint);
        ALTER TABLE ONLY audit.a ADD CONSTRAINT k FOREIGN KEY (id) REFERENCES public.a(id) DEFERRABLE;
        ALTER TABLE public.a OWNER TO shop;"""
    )
    assert columns(tables["a"]) == {"id": "bigint", "s": ("x", "y")}
    assert links(tables["audit.a"]) == {("id", "a", "many-to-one")}


def test_mysql_is_read():
    tables = replay(
        r"""# It's a dump
        CREATE TABLE `a` (`id` int unsigned AUTO_INCREMENT COMMENT 'it\'s', `s` enum('x','y'), b_id int,
            PRIMARY KEY (`id`), KEY `by_s` (`s`), UNIQUE KEY `one` (b_id),
            CONSTRAINT fk FOREIGN KEY (b_id) REFERENCES b (id)) ENGINE=InnoDB;
        ALTER TABLE a CHANGE b_id other bigint NOT NULL, ADD INDEX (s), ADD n text AFTER s, ALGORITHM=INPLACE;
        RENAME TABLE a TO c;"""
    )
    assert columns(tables["c"]) == {"id": "int unsigned", "s": ("x", "y"), "other": "bigint", "n": "text"}
    assert links(tables["c"]) == {("other", "b", "one-to-one")}


def test_tsql_needs_no_semicolons():
    tables = replay(
        """IF OBJECT_ID(N'a') IS NULL BEGIN
        CREATE TABLE [dbo].[A] ([Id] [int] IDENTITY(1,1),
            CONSTRAINT [PK] PRIMARY KEY CLUSTERED ([Id] ASC)) ON [PRIMARY]
        END
        CREATE TABLE #work (x int)
        ALTER TABLE A ADD Up int, Note nvarchar(max)
        GO
        ALTER TABLE [dbo].[A] WITH CHECK ADD CONSTRAINT [FK] FOREIGN KEY([Up]) REFERENCES [dbo].[A] ([Id])
        EXEC sp_rename N'dbo.A.Up', N'Parent', 'COLUMN'"""
    )
    assert list(tables) == ["A"]
    assert columns(tables["A"]) == {"Id": "int", "Parent": "int", "Note": "nvarchar(max)"}
    assert links(tables["A"]) == {("Parent", "A", "many-to-one")}


@pytest.mark.parametrize(
    "rebuild",
    [
        "CREATE TABLE new (id, n); DROP TABLE a; ALTER TABLE new RENAME TO a;",
        "ALTER TABLE a RENAME TO old; CREATE TABLE a (id, n); DROP TABLE old;",
    ],
)
def test_a_key_outlives_sqlites_rebuilding_of_its_target(rebuild):
    tables = replay("CREATE TABLE a (id); CREATE TABLE b (a_id REFERENCES a) WITHOUT ROWID;", rebuild)
    assert list(columns(tables["a"])) == ["id", "n"]
    assert links(tables["b"]) == {("a_id", "a", "many-to-one")}


def test_a_definition_that_cannot_be_read_is_a_gap_at_its_line():
    schema = SqlSchema()
    schema.apply(
        SqlScript("CREATE TABLE …_log (a int);\nCREATE TABLE b (a int;\nCREATE TABLE c (a int)", "db.go", 10)
    )
    assert [gap.place.start for gap in schema.gaps] == [10, 11]
    assert [(entity.name, entity.place.start) for entity in schema.entities()] == [("c", 12)]


def test_a_message_is_no_definition():
    assert has_definition("\n  create table a (b int)")
    assert not has_definition("could not create table users")
    assert not has_definition("create table failed: %w")
    assert not has_definition("CREATE TABLE IF NOT EXISTS %s (%s)")
    assert not has_definition("Create table of contents")


def test_migrations_run_in_order_for_one_engine(make_repo):
    files = {
        "db/postgres/V1__start.sql": "CREATE TABLE a (x int);",
        "db/postgres/V1_1__more.sql": "ALTER TABLE a RENAME x TO y;",
        "db/postgres/V10__last.sql": "ALTER TABLE a RENAME z TO w;\n-- +goose Down\nDROP TABLE a;",
        "db/postgres/V2__next.sql": "ALTER TABLE a RENAME y TO z;",
        "db/postgres/U2__next.sql": "DROP TABLE a;",
        "db/mysql/V1__start.sql": "CREATE TABLE only_mysql (x int);",
        "migrations/2024-01-01-000000_b/up.sql": "CREATE TABLE b (x int);",
        "migrations/2024-01-02-000000_b/down.sql": "DROP TABLE b;",
        "migrations/3_b.down.sql": "DROP TABLE b;",
        "db/base.sql": "CREATE TABLE c (x int);",
        "db/add.sql": "ALTER TABLE c ADD y int;",
        "db/clear.sql": "DROP TABLE c;",
        "db/seed.sql": "CREATE TABLE seeded (x int);",
        "tests/schema.sql": "CREATE TABLE tested (x int);",
    }
    tables = replay(*schema_scripts(take_inventory(make_repo(files, commit=False))))
    assert list(tables) == ["a", "b", "c"]
    assert list(columns(tables["a"])) == ["w"]
    assert list(columns(tables["c"])) == ["x", "y"]


def test_liquibase_changelogs_run_in_the_order_of_their_inclusion(make_repo):
    files = {
        "resources/db/master.xml": """<databaseChangeLog>
            <include file="db/z.xml"/><include file="a.yaml" relativeToChangelogFile="true"/>
            </databaseChangeLog>""",
        "resources/db/z.xml": """<databaseChangeLog><changeSet>
            <createTable tableName="pet">
              <column name="id" type="bigint"><constraints primaryKey="true"/></column>

              <column name="nick" type="varchar(9)"/>
            </createTable>
            <rollback><dropTable tableName="pet"/></rollback>
            </changeSet>
            <changeSet context="test"><dropTable tableName="pet"/></changeSet></databaseChangeLog>""",
        "resources/db/a.yaml": """databaseChangeLog:
        - changeSet:
            changes:
            - renameColumn: {tableName: pet, oldColumnName: nick, newColumnName: name}
            - addColumn:
                tableName: pet
                columns:
                - column: {name: mother, type: int, constraints: {references: pet(id)}}""",
        "resources/db/broken.xml": "<databaseChangeLog>",
    }
    gaps = []
    pet = replay(*liquibase_scripts(take_inventory(make_repo(files, commit=False)), gaps))["pet"]
    assert [(field.name, field.place.start) for field in pet.fields] == [
        ("id", 3),
        ("name", 5),
        ("mother", 8),
    ]
    assert links(pet) == {("mother", "pet", "many-to-one")}
    assert [gap.place.path for gap in gaps] == ["resources/db/broken.xml"]


def test_a_table_made_by_a_query_has_its_columns():
    assert list(columns(replay("CREATE TABLE a AS SELECT b.id, max(x, 1) AS top FROM b, c")["a"])) == [
        "id",
        "top",
    ]


def test_strings_of_code_are_replayed_with_their_lines(system_of):
    system = system_of(
        {
            "store/migrations.go": """package store
var steps = []string{
    `CREATE TABLE feeds (
        id int
    );
    CREATE TABLE junk (id int)`,
    "DROP TABLE junk",
    "CREATE TABLE items (\\n" +
        "feed int REFERENCES feeds)",
}
func downItems(db DB) { db.Exec("DROP TABLE items") }
""",
            "reset.py": 'def reset(db):\n    db.execute("DROP TABLE feeds")\n',
            "setup_db.rb": "db.run <<~SQL\n  CREATE TABLE notes (\n    id int\n  )\nSQL\n",
        }
    )
    lines = {e.name: (e.place.start, [field.place.start for field in e.fields]) for e in system.entities}
    assert lines == {"feeds": (3, [4]), "items": (8, [9]), "notes": (2, [3])}
    assert not system.gaps


def test_a_table_that_a_model_maps_is_no_second_entity(system_of):
    model = 'model User {\n  id Int\n  @@map("users")\n}\n'
    tables = (
        "CREATE TABLE users (id int); CREATE TABLE log (who int REFERENCES users); CREATE TABLE _AToB (a int)"
    )
    user, log = system_of({"schema.prisma": model, "migrations/1/migration.sql": tables}).entities
    assert (user.name, links(log)) == ("User", {("who", "User", "many-to-one")})


def test_a_storage_option_of_an_unnamed_table_is_no_gap():
    tables = replay("CREATE TABLE a (id int); ALTER TABLE {} ENGINE = InnoDB; ALTER TABLE {} CONVERT TO x")
    assert list(tables) == ["a"]


@pytest.mark.parametrize("key", ["PRIMARY KEY", "UNIQUE"])
def test_a_column_that_ends_in_a_key_makes_its_relation_one_to_one(key):
    tables = replay(f"CREATE TABLE a (id int); CREATE TABLE b (a int {key}, FOREIGN KEY (a) REFERENCES a)")
    assert links(tables["b"]) == {("a", "a", "one-to-one")}


def test_altering_a_column_changes_its_type_only_if_it_names_one():
    tables = replay(
        """CREATE TABLE boats (id bigint, size int, draught int);
        ALTER TABLE boats ALTER COLUMN id RESTART WITH 100, ALTER COLUMN size RESET (n_distinct);
        ALTER TABLE boats ALTER COLUMN size RENAME TO length;
        ALTER TABLE boats ALTER COLUMN draught real;"""
    )
    assert columns(tables["boats"]) == {"id": "bigint", "length": "int", "draught": "real"}


def test_an_index_is_dropped_whatever_the_case_of_its_name():
    tables = replay(
        """CREATE TABLE boats (dock int REFERENCES docks);
        CREATE UNIQUE INDEX one_boat ON boats (dock);
        DROP INDEX ONE_BOAT;"""
    )
    assert links(tables["boats"]) == {("dock", "docks", "many-to-one")}


def test_a_table_that_the_full_schema_has_given_up_is_dropped_and_a_newer_one_stays(system_of):
    files = {"db/schema.sql": "".join(f"CREATE TABLE {name} (id int);" for name in "acde")}
    files |= {f"db/steps/{n}_add.sql": f"CREATE TABLE {name} (id int);" for n, name in enumerate("abcdef")}
    assert [entity.name for entity in system_of(files).entities] == list("acdef")


def test_laravels_migrations_run_for_one_engine_and_may_rename_from_within(system_of):
    migration = r"""<?php
        use Illuminate\Database\Schema\Blueprint;
        use Illuminate\Support\Facades\Schema;
        Schema::create('crew', function (Blueprint $table) { $table->id(); $table->string('code'); });
        if (DB::getDriverName() === 'sqlite') {
            Schema::table('crew', fn ($table) => $table->dropColumn('id'));
            Schema::table('crew', fn ($table) => $table->renameColumn('code', 'id'));
        } else {
            Schema::dropColumns('crew', 'id');
            Schema::table('crew', fn ($table) => $table->renameColumn('code', 'id'));
        }
        Schema::table('crew', function (Blueprint $table) { $table->rename('people'); });
        """
    model = r"""<?php
        use Illuminate\Database\Eloquent\Attributes\Table;
        use Illuminate\Database\Eloquent\Model;
        #[Table('people')]
        class Sailor extends Model { function mate() { return $this->belongsTo(__CLASS__); } }
        """
    (sailor,) = system_of({"database/migrations/1_crew.php": migration, "app/Sailor.php": model}).entities
    assert (sailor.table, columns(sailor)) == ("people", {"id": "string"})
    assert links(sailor) == {("mate", "Sailor", "many-to-one")}
