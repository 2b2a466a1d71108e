"""An edit is whole or absent, parses, and leaves every other byte alone."""

import random

import pytest

from mkdocs_repoplan.changes.edit_loop.edits import create_file, replace_block
from mkdocs_repoplan.errors import BadReply

METHOD = 'class A:\n    def f(self):\n        """Doc."""\n        x = """\nflush\n"""\n        return 1\n'
GO = "package a\n\nfunc f() int {\n\treturn 1\n}\n"
TOKEN = "ghp_" + "a" * 36


@pytest.fixture
def edit(tmp_path):
    def run(name, content, start, end, text, **more):
        file = tmp_path / name
        file.write_text(content)
        try:
            replace_block(tmp_path, name, start, end, text, **more)
        except BadReply:
            assert file.read_text() == content and list(tmp_path.iterdir()) == [file]
            raise
        return file.read_text()

    return run


@pytest.mark.parametrize("seed", range(4))
def test_all_other_bytes_stay(tmp_path, seed):
    draw, file = random.Random(seed), tmp_path / "a.py"
    for _ in range(25):
        bom, encoding, word = draw.choice(
            [
                ("", "utf-8", "größe \u2028 \x0c"),
                ("\ufeff", "utf-8", "日本"),
                ("\ufeff", "utf-16-le", "日本"),
                ("\ufeff", "utf-16-be", "日本"),
                ("", "cp1252", "très différent"),
                ("", "shift_jis", "これは日本語のコメントです"),
            ]
        )
        ends = draw.choice([["\n"], ["\r\n"], ["\n", "\r\n"]])
        lines = [f"v{n} = {n}  # {word}{draw.choice(ends)}" for n in range(draw.randint(2, 6))]
        at = draw.randrange(len(lines))
        wanted = [*lines[:at], "new = 1" + lines[at][len(lines[at].rstrip("\r\n")) :], *lines[at + 1 :]]
        last = draw.choice(["", "\r\n"])
        if last and at == len(lines) - 1 and len(ends) > 1:
            continue
        file.write_bytes((bom + "".join(lines).rstrip(last)).encode(encoding))
        file.chmod(0o755)
        assert replace_block(tmp_path, "a.py", at + 1, at + 1, draw.choice(["new = 1", "new = 1\r\n"]))
        assert file.read_bytes() == (bom + "".join(wanted).rstrip(last)).encode(encoding)
        assert file.stat().st_mode & 0o777 == 0o755


@pytest.mark.parametrize(
    "reply",
    [
        '```\n    def f(self, n):\n        """Doc."""\n        x = """\nflush\n"""\n        return n\n```',
        'def f(self, n):\n    """Doc."""\n    x = """\nflush\n"""\n    return n\n\n',
        'def f(self, n):\n        """Doc."""\n        x = """\nflush\n"""\n        return n',
        '      def f(self, n):\n          """Doc."""\n          x = """\nflush\n"""\n          return n',
    ],
)
def test_fences_and_indentation_are_mended(edit, reply):
    assert edit("a.py", METHOD, 2, 7, reply) == METHOD.replace("self", "self, n").replace("1", "n")


def test_a_fence_inside_a_comment_stays(edit):
    old = "/**\n```\nf()\n```\n*/\nfn f() {}\n"
    assert edit("a.rs", old, 1, 6, f"```rust\n{old.replace('{}', '{ g() }')}```") == old.replace(
        "{}", "{ g() }"
    )


def test_spaces_become_the_blocks_tabs(edit):
    assert edit("a.go", GO, 3, 5, "func f() int {\n    return 2\n}") == GO.replace("1", "2")


def test_lines_are_inserted_and_deleted(edit):
    assert edit("a.py", "a = 1", 2, 1, "\n\nb = 2\n") == "a = 1\n\n\nb = 2"
    assert edit("a.py", "a = 1\nb = 2\n", 1, 1, "") == "b = 2\n"


@pytest.mark.parametrize(
    ("name", "content", "reply", "reason"),
    [
        ("a.py", "a = 1\n", "return 1", "outside function"),
        ("a.py", "a = 1\n", "f(a=1, 2)", "positional argument"),
        ("a.py", "a = 1\nprint 'old' (\n", "a = = 1", "syntax error"),
        ("a.go", "func f() {}\n", "func f() {", "syntax error"),
        ("a.json", "{}\n", "{", "would not parse"),
        ("a.js", "a()\n", "Here\n```js\nb()\n```", "no fence"),
        ("a.py", "a = 1\n", "a = 2\n# ... rest unchanged", "left out"),
        ("a.py", "a = 1\n", "# Rest of the function stays", "left out"),
        ("a.py", "a = 1\n", "...", "left out"),
        ("a.ts", "a()\n", "// ... existing code ...\nb()", "left out"),
        ("a.ts", "a()\n", "function a() { /* ... */ }", "left out"),
        ("a.py", "a = 1\n", "a = 'REDACTED'", "hides a secret"),
        ("a.py", f"a = '{TOKEN}', '{TOKEN}b'\n", "b = 'REDACTED', 'REDACTED'", "hides a secret"),
        ("a.py", "a = 'db://u:hunter22@one'\n", "a = 'db://u:REDACTED@two'", "hides a secret"),
        ("a.py", "a = 1\n", "a = '\ud800'", "parse|saved in"),
        ("a.py", "", "a = 1", "no lines 1-1"),
    ],
)
def test_a_bad_reply_changes_nothing(edit, name, content, reply, reason):
    with pytest.raises(BadReply, match=reason):
        edit(name, content, 1, 1, reply, new_files={"new.py": "b = 1"})


@pytest.mark.parametrize(
    "reply", ["a = 2  # the rest of the list is sorted", "# Leave it unchanged if empty.\na = x[...]"]
)
def test_plain_comments_are_not_elisions(edit, reply):
    assert edit("a.py", "a = 1\n", 1, 1, reply) == reply + "\n"


def test_a_broken_file_can_be_edited(edit):
    assert edit("a.py", "a = 1\ndef f(:\n", 1, 1, "a = 2") == "a = 2\ndef f(:\n"


@pytest.mark.parametrize(
    ("old", "reply", "new"),
    [
        ("f(password='one two', x='y')", "f(x='y', password='REDACTED')", "f(x='y', password='one two')"),
        ("f(pwd='a1', secret='b2')", "g(secret='REDACTED', pwd='REDACTED')", "g(secret='b2', pwd='a1')"),
        ("f(pwd='a1')\nf(pwd='b2')", "g(pwd='REDACTED')\ng(pwd='REDACTED')", "g(pwd='a1')\ng(pwd='b2')"),
        ("f(pwd='a1')", "f(pwd='REDACTED')\ng(pwd='REDACTED')", "f(pwd='a1')\ng(pwd='a1')"),
        ("PWD = 'a1'", "DB_PASSWORD = 'REDACTED'", "DB_PASSWORD = 'a1'"),
        ("f('db://u:a1@h/x')", "f('db://u:REDACTED@h/y')", "f('db://u:a1@h/y')"),
        ("f('REDACTED', pwd='a1')", "g('REDACTED', pwd='REDACTED')", "g('REDACTED', pwd='a1')"),
        ("f(pwd='test')", "test(pwd='REDACTED')", "test(pwd='test')"),
        ("f(pwd='a1')", "f(pwd=read())", "f(pwd=read())"),
    ],
)
def test_a_line_with_a_secret_can_be_edited(edit, old, reply, new):
    assert edit("a.py", old + "\n", 1, old.count("\n") + 1, reply) == new + "\n"


@pytest.mark.parametrize(
    ("old", "reply", "reason"),
    [
        ("f(pwd='hunter2')", "f(pwd='REDACTED', token='REDACTED')", "hides a secret"),
        ("a = 1\nb = 'REDACTED'", "password = 'REDACTED'", "hides a secret"),
        ("password = 'hunter2'", "word = 'REDACTED'", "Keep the lines"),
    ],
)
def test_an_edit_neither_writes_the_mask_nor_lays_a_secret_bare(edit, old, reply, reason):
    with pytest.raises(BadReply, match=reason):
        edit("a.py", old + "\n", 1, 1, reply)


def test_secrets_in_a_block_keep_their_bytes(edit):
    old = f"a = '{TOKEN}'\nconnect('db://u:hunter22@host')\n"
    new = edit("a.py", old, 1, 2, "a = 'REDACTED'\nconnect('db://u:REDACTED@host', 5)")
    assert new == old.replace("')", "', 5)")


@pytest.mark.parametrize(
    "path",
    ["../a.py", "/a.py", ".git/config", "x/.GIT/a", "link/a.py", "..\\a.py", "", "a\0", ".env", "a.py/b"],
)
def test_only_plain_paths_inside_are_written(tmp_path, path):
    root = tmp_path / "repo"
    root.mkdir()
    (root / "link").symlink_to(tmp_path)
    (root / "a.py").write_text("a = 1\n")
    with pytest.raises(BadReply):
        replace_block(root, "a.py", 1, 1, "a = 2", new_files={"b.py": "b = 1", path: "c = 1"})
    assert sorted(file.name for file in [*tmp_path.iterdir(), *root.iterdir()]) == ["a.py", "link", "repo"]
    assert (root / "a.py").read_text() == "a = 1\n"


def test_a_file_is_created_once(tmp_path):
    create_file(tmp_path, "new/a.py", "```py\na = 1\n```")
    with pytest.raises(BadReply, match="exists"):
        create_file(tmp_path, "new/a.py", "a = 2")
    assert (tmp_path / "new/a.py").read_text() == "a = 1\n"


@pytest.mark.parametrize(
    ("name", "marked", "statement"),
    [
        ("a.py", '#!/bin/python\n"""Doc."""\n«\nimport os\n»\nx = 1\n', "import os"),
        ("a.py", "«import os\n\n»# About f.\ndef f(): pass\nimport late\n", "import os"),
        ("a.py", "from a import (\n    b,  # why\n)\n«from a import c\n»\nx = 1\n", "from a import b, c"),
        ("a.py", "import os, sys\nx = 1\n", "import sys"),
        ("a.py", "«from __future__ import annotations\n\n»import os\n", "from __future__ import annotations"),
        ("a.go", 'package a\n«\nimport "fmt"\n»\nvar x = 1\n', '"fmt"'),
        ("a.go", 'package a\nimport (\n\t"fmt"\n«\t"io"\n»\t"os"\n\n\t"a.b/c"\n)\n', 'import ("io"; "os")'),
        ("a.ts", "'use client'\n«\nimport { a } from './a'\n»\nx()\n", "import { a } from './a'"),
        ("a.ts", "import D, { a } from 'a';\n«import {b} from \"a\"\n»x()\n", 'import {a, b} from "a"'),
        ("a.js", "const a = require('a')\n«const b = require('b')\n»x()\n", "const b = require('b')"),
        ("a.vue", "<script>\n«import a from 'a'\n\n»x()\n</script>\n", "import a from 'a'"),
        ("a.rs", "//! Doc.\n«\nuse a::b;\n»\n/// F.\nfn f() {}\n", "use a::b;"),
        ("a.rs", "use a::{b, c::{d, e}};\nfn f() {}\n", "use a::c::e;"),
        ("A.java", "/* Licence */\npackage a;\n«\nimport b.C;\n»\nclass A {}\n", "import b.C;"),
        ("a.kt", "package a\n\nimport b.B\n«import b.C\n»\nclass A\n", "import b.C"),
        ("a.cs", "using A;\n«using B;\n»\nnamespace N;\n", "using B;"),
        ("a.h", "#ifndef A\n#define A\n«\n#include <b.h>\n»\nint f();\n#endif\n", "#include <b.h>"),
        ("a.php", "<?php\nnamespace A;\n«\nuse B\\C;\n»\nclass A {}\n", "use B\\C;"),
        ("a.rb", "# frozen_string_literal: true\n«\nrequire 'b'\n»\nx = 1\n", "require 'b'"),
    ],
)
def test_imports_go_where_the_language_keeps_them_once(edit, name, marked, statement):
    before = marked.partition("«")[0] + marked.partition("»")[2]
    after = marked.replace("«", "").replace("»", "")
    assert edit(name, before, 1, 0, "", imports=[statement, statement]) == after


@pytest.mark.parametrize("statement", ["os", "import os; os.remove('a')", "import"])
def test_only_imports_are_taken_as_imports(edit, statement):
    with pytest.raises(BadReply):
        edit("a.py", "a = 1\n", 1, 1, "a = 2", imports=[statement])
