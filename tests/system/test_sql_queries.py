import subprocess
import sys

import pytest

from mkdocs_repoplan.system.sql import is_query, tables_used


@pytest.mark.parametrize(
    ("query", "reads", "writes"),
    [
        ("select id, name from users", "users", ""),
        ("-- name: One :one\nSELECT * FROM public.a JOIN b ON a.x = b.x WHERE a.id = $1::int", "a b", ""),
        (
            "SELECT 1 FROM a WHERE x = ? AND y = :y AND z = %s AND v = %(v)s AND w IN (SELECT w FROM b)",
            "a b",
            "",
        ),
        ("SELECT TOP 5 * FROM [dbo].[Orders] WITH (NOLOCK) WHERE Id = @id", "Orders", ""),
        ("SELECT extract(year FROM born) FROM `people` LIMIT ?, ?", "people", ""),
        ("SELECT * FROM jobs j, unnest(j.tags) FOR UPDATE OF j SKIP LOCKED", "jobs", ""),
        ("WITH gone AS (DELETE FROM a RETURNING *) INSERT INTO b SELECT * FROM gone", "", "a b"),
        ("WITH users AS (SELECT * FROM users) SELECT * FROM users", "users", ""),
        ("WITH RECURSIVE t AS (SELECT * FROM a UNION SELECT * FROM t) SELECT * FROM t", "a", ""),
        ("INSERT INTO a (x) VALUES ($1) ON CONFLICT (x) DO UPDATE SET x = excluded.x", "", "a"),
        ("INSERT INTO a (x) VALUES (?) ON DUPLICATE KEY UPDATE x = VALUES(x)", "", "a"),
        ("insert or replace into a(x) values (?1)", "", "a"),
        ("REPLACE INTO a (x) VALUES (?)", "", "a"),
        ("UPDATE a SET x = b.x FROM b WHERE a.id = b.id", "b", "a"),
        ("UPDATE o SET x = 1 FROM orders o JOIN b ON b.id = o.id", "b", "orders"),
        ("DELETE o FROM orders o JOIN b ON b.id = o.id", "b", "orders"),
        ("DELETE FROM a USING b WHERE a.id = b.id; DELETE FROM c", "b", "a c"),
        ("MERGE INTO a USING b ON a.id = b.id WHEN MATCHED THEN UPDATE SET x = b.x", "b", "a"),
        ("TRUNCATE TABLE a, b", "", "a b"),
        ("SELECT … FROM a x … LEFT JOIN b ON … WHERE … … ORDER BY … …", "a b", ""),
        ("SELECT count(*) FROM a WHERE id = $… %s", "a", ""),
        ("UPDATE a SET … WHERE id = ?", "", "a"),
        ("INSERT INTO a (…) VALUES …", "", "a"),
        ("SELECT * FROM a WHERE id IN (", "a", ""),
        ("SELECT * FROM … JOIN …_log JOIN b", "b", ""),
        ("WITH c AS (…) SELECT extract(day FROM d), … x y FROM a JOIN c JOIN f(1) FOR UPDATE OF a", "a", ""),
        ("DELETE FROM %s WHERE id = 1", "", ""),
        ("SELECT * FROM information_schema.tables, sqlite_master", "", ""),
        ("SELECT * FROM " + "(" * 3000, "", ""),
    ],
    ids=lambda value: value[:40],
)
def test_finds_what_a_statement_reads_and_writes(query, reads, writes, caplog):
    assert tables_used(query) == (tuple(reads.split()), tuple(writes.split()))
    assert not caplog.text


@pytest.mark.parametrize(
    "text",
    [
        "Select a file from disk",
        "select a file from disk",
        "Select one from list",
        "Select the file(s) from disk.",
        "Delete from cart",
        "delete from the list of users",
        "Update your profile",
        "update failed, set a name first",
        "insert into table failed: %v",
        "with love as always",
        "truncate long lines",
        "",
    ],
)
def test_prose_is_no_query(text):
    assert not is_query(text)
    assert tables_used(text) == ((), ())


def test_the_parser_is_not_loaded_without_a_query():
    code = (
        "import sys, mkdocs_repoplan.system.sql as s; s.tables_used('x'); sys.exit('sqlglot' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
