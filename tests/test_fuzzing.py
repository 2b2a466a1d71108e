"""Each of our parsers gives a result or a `RepoplanError` for damaged input, and never another exception.

For a longer run, set FUZZ_ROUNDS to a few thousand, or FUZZ_SEED to other numbers.
"""

import itertools
import json
import os
import random
import re
import runpy
from contextlib import suppress
from pathlib import Path

import msgspec
import pytest

from mkdocs_repoplan.analysis.search_index import SearchIndex
from mkdocs_repoplan.changes.edit_loop.edits import replace_block
from mkdocs_repoplan.changes.fix_plan import read_issue, read_plan, render
from mkdocs_repoplan.changes.oracles.failure_parser import plain_output, read_failures
from mkdocs_repoplan.changes.oracles.paths import ProjectPaths
from mkdocs_repoplan.config import Settings
from mkdocs_repoplan.errors import BadReply, RepoplanError
from mkdocs_repoplan.languages.language import ExtractionError, language_named
from mkdocs_repoplan.languages.parser import read_facts
from mkdocs_repoplan.llm.replies import extract_json
from mkdocs_repoplan.markup import read_document, render_doc, summary
from mkdocs_repoplan.markup.mermaid import read_mermaid
from mkdocs_repoplan.pages.citations import verify_pages
from mkdocs_repoplan.pipeline import Run
from mkdocs_repoplan.planning.document import Unusable, decode_plan, why_corrupt
from mkdocs_repoplan.planning.validation import arrange, validate_pages
from mkdocs_repoplan.project import open_project
from mkdocs_repoplan.repo.inventory import take_inventory
from mkdocs_repoplan.repo.remote import web_address
from mkdocs_repoplan.repo.site_config.mkdocs_file import read_mkdocs_file
from mkdocs_repoplan.system.export import system_json
from mkdocs_repoplan.system.routes.paths import PathSyntax, join_paths, plain_path
from mkdocs_repoplan.system.rule_files import read_rule_file
from mkdocs_repoplan.system.sql import tables_deleted_from, tables_used

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "60"))
SEED = int(os.environ.get("FUZZ_SEED", "0"))
SAMPLES = runpy.run_path(Path(__file__).with_name("sample_application.py"))
APPLICATION, OTHER_FORMATS = SAMPLES["APPLICATION"], SAMPLES["OTHER_FORMATS"]
CHANGES = Path(__file__).with_name("changes")
PIECES = [*"\"'`\\/{}[]()<>:,.*#@&!|-= \t\n\r\0\x0c\x85\xa0\u2028\ufeff²٣é😀", "\n\n", "    ", "```", "../"]
PIECES += ["null", "true", "[]", "{}", "-1", "1e999", "9" * 5000, "\\ud800", "!!int ", "!!set ", "<<: ", "*a"]
DOC = """Sums it. See {@link A#b c}, :class:`~a.B` and [`C`].

Args:
    a (int): One.

Returns
-------
int

.. note:: Mind::

    >>> f(1)

<p>Use <pre>{@code f()}</pre><param name="a">One</param>
@param {int} [a=1] - One
@example
```rust
# f()
```
:raises E: Never.
"""
DOCUMENT = """---
a: b
---
Shop
====
= Shop
.. |a| image:: a.png
.. code-block:: sh

   pip install |a| `b <c>`_

> [!NOTE]
> - [x] <details><b>a</b></details>

!!! tip "A"
    |a|b|
    |-|-|
=== ===
a   b
=== ===
"""
MANIFESTS = {
    "pyproject.toml": '[project]\nname = "a"\ndependencies = ["b>=1"]\n[project.scripts]\na = "a:b"\n',
    "setup.cfg": "[metadata]\nname = a\n[options]\ninstall_requires =\n    b\n",
    "setup.py": 'setup(name="a", install_requires=["b"], entry_points={"console_scripts": ["a=b:c"]})',
    "package.json": '{"name": "a", "bin": {"a": "b.js"}, "dependencies": {"b": "1"}}',
    "Cargo.toml": '[package]\nname = "a"\n[dependencies]\nb = {version = "1"}\n[[bin]]\nname = "c"\n',
    "go.mod": "module a\ngo 1.2\nrequire (\n b v1\n)\n",
    "pom.xml": "<project><artifactId>a</artifactId><description>${b}</description></project>",
    "build.gradle": 'description = "a"\ndependencies {\n api("g:b:1")\n}\n',
    "composer.json": '{"name": "a/b", "bin": ["bin/a"], "require": {"php": ">=8", "c/d": "1"}}',
    "a.gemspec": 's.name = "a"\ns.executables = ["a"]\ns.add_dependency "b", "~> 1"\n',
    "a.csproj": '<Project><ItemGroup><PackageReference Include="b" Version="1"/></ItemGroup></Project>',
}


def damaged(*samples):
    """Yield samples with a few of their tokens dropped, moved or replaced. Every run gives the same."""
    draw = random.Random(SEED)
    for _ in range(ROUNDS):
        tokens = re.findall(r'"\w+"|\w+|\W', draw.choice(samples))
        for _ in range(draw.randint(1, 4)):
            start = draw.randrange(len(tokens) + 1)
            new = draw.choices(draw.choice([PIECES, PIECES + tokens]), k=draw.randint(0, 2))
            tokens[start : start + draw.choice([0, 1, 1, 1, 3, 20])] = new
        yield "".join(tokens)


def test_a_reply_is_data_or_refused():
    for text in damaged('<think>{"a": 1}</think>```json\n{"pages": [{"slug": "a\\n", "n": 1}]}\n```'):
        with suppress(BadReply):
            assert isinstance(extract_json(text), dict | list)


def test_a_stored_plan_gives_pages_of_real_files_or_a_cause(make_repo):
    inventory = take_inventory(make_repo({"a/b.py": ""}, commit=False))
    sample = '{"version": 1, "pages": [{"slug": "a", "title": "A", "files": ["a", "*/b.py"], "parent": "b"}]}'
    for text in damaged(sample):
        if isinstance(plan := decode_plan(text.encode()), Unusable):
            assert why_corrupt(text.encode())
            continue
        pages = validate_pages(plan.entries, inventory).pages
        for page in arrange(pages).pages:
            assert page.title.encode() and set(page.files) <= {"a/b.py"}


def test_settings_are_read_or_refused(tmp_path):
    sample = "a: &a [b]\nplugins:\n- repoplan:\n    hide: *a\n    llm: {provider: pi, timeout: 2}\n"
    for text in damaged(sample):
        (tmp_path / "mkdocs.yml").write_bytes(text.encode())
        with suppress(RepoplanError):
            assert read_mkdocs_file(tmp_path / "mkdocs.yml").settings().llm.timeout > 0


def test_a_fix_plan_can_be_shown_or_is_refused():
    for text in damaged(
        *(file.read_text("utf-8") for file in sorted(CHANGES.parent.glob("formats/fix_plan_*")))
    ):
        with suppress(RepoplanError):
            assert render(read_plan(text, "plan")).encode()


def test_an_issue_has_one_line_as_its_title():
    for text in damaged("# Title: a\n===\n```\nb\n```", "Traceback (most recent call last):\n  a\nE: b"):
        with suppress(RepoplanError):
            assert "\n" not in read_issue(text, "issue").title


@pytest.mark.parametrize(
    ("name", "head", "block", "needed"),
    [
        ("a.py", "x = 1\r\n", 'def f(a):\n    """Doc."""\n    return [a]\n', "import os"),
        ("a.go", "package a\n", "func f() int {\n\treturn 1\n}\n", 'import "os"'),
        ("a.yml", "a: 1\n", "b:\n  - &a c\n", ""),
    ],
)
def test_an_edit_is_whole_or_absent(tmp_path, name, head, block, needed):
    before, file = f"{head}{block}\n".encode(), tmp_path / name
    for reply in damaged(block, f"```\n{block}```"):
        file.write_bytes(before)
        try:
            replace_block(tmp_path, name, 2, 1 + block.count("\n"), reply, imports=needed.splitlines())
            assert head.encode() in file.read_bytes()
        except BadReply:
            assert file.read_bytes() == before


def test_an_oracles_failure_is_in_the_project_or_nowhere(tmp_path):
    paths = {"shop/cart.py", "tests/test_cart.py", "java/src/main/java/shop/Cart.java"}
    samples = [file.read_text("utf-8") for file in sorted((CHANGES / "oracle_output").iterdir())]
    for text in damaged(*(sample[:600] for sample in samples), *samples):
        assert {found.path for found in read_failures(plain_output(text), ProjectPaths(tmp_path, paths))} <= {
            *paths,
            None,
        }


def test_a_remote_is_a_plain_web_address_or_none():
    for url in damaged("https://me:secret@github.com:443/a/b.git", "git@[::1]:a/b", "git@example.org:a/b"):
        assert re.fullmatch(r"https?://[^\s@<>\"]+", web_address(url) or "https://none")


def test_a_manifests_facts_are_text_on_its_own_lines(make_repo):
    files = {f"p{n}/{name}": text for name in MANIFESTS for n, text in enumerate(damaged(MANIFESTS[name]))}
    inventory = take_inventory(make_repo(files, commit=False))
    assert len(inventory.manifests) > ROUNDS
    for manifest in inventory.manifests:
        for entry in (*manifest.dependencies, *manifest.programs):
            assert isinstance(entry.name, str) and isinstance(entry.value, str)
            assert 1 <= entry.line <= inventory.files[manifest.path].lines


@pytest.mark.parametrize("language", ["python", "java", "rust", "go"])
def test_a_doc_comment_gives_blocks_and_one_line(language):
    for doc in damaged(DOC):
        assert all(block.html for block in render_doc(doc, language)) and "\n" not in summary(doc, language)


@pytest.mark.parametrize("name", ["a.md", "a.rst", "a.adoc"])
def test_a_documents_blocks_lie_in_the_file(name):
    for text in damaged(DOCUMENT, OTHER_FORMATS["guides/stock.adoc"]):
        for part in read_document(name, text).parts:
            assert all(1 <= block.start <= block.end <= text.count("\n") + 1 for block in part.blocks)


def test_a_notebook_is_read_or_refused():
    for text in damaged('{"cells": [{"cell_type": "code", "source": [\n"def f():\\n",\n"  %a"\n]}]}'):
        with suppress(ExtractionError):
            found = read_facts(text, language_named("notebook")).outline.definitions
            assert all(definition.end <= text.count("\n") + 1 for definition in found)


def run_on(root, **settings):
    return Run(open_project(root, msgspec.convert(settings, Settings)))


def places_in(value):
    """Yield every place that a record of the system model holds, however deep."""
    if isinstance(value, dict) and value.keys() == {"path", "start", "end"}:
        yield value
    elif isinstance(value, dict | list | tuple):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from places_in(inner)


def assert_places_lie_in_their_files(run):
    places = list(places_in(msgspec.to_builtins(run.system)))
    assert places
    for place in places:
        assert 1 <= place["start"] <= place["end"] <= run.inventory.files[place["path"]].lines, place


@pytest.mark.parametrize(
    ("name", "beside"),
    [
        ("migrations/001_payments.sql", []),
        ("prisma/schema.prisma", []),
        ("compose.yml", ["Dockerfile", "start.sh"]),
        ("Dockerfile", ["start.sh"]),
        ("start.sh", ["Dockerfile"]),
        ("Procfile", []),
        ("deploy/supervisord.conf", []),
        ("deploy/sweep.service", ["deploy/sweep.timer"]),
        ("deploy/uwsgi.ini", []),
        ("deploy/crontab", []),
        ("deploy/report.yaml", []),
        (".env.example", []),
        ("stock/src/main/resources/application.properties", []),
    ],
)
def test_what_a_file_states_lies_in_it_and_is_the_same_as_windows_saves_it(make_repo, name, beside):
    samples = APPLICATION | OTHER_FORMATS
    files = {path: samples[path] for path in ("web/settings.py", "stock/src/main/java/Stock.java")}
    for number, text in enumerate(damaged(samples[name])):
        # Of several tables or models with one name, only one would be looked at.
        text = re.sub(r"payments|Shelf|Box", rf"\g<0>{number}", text)
        files[f"p{number}/{name}"] = text.replace("\r", "").lstrip("\ufeff")
        files |= {f"p{number}/{path}": samples[path] for path in beside}
    run = run_on(make_repo(files, commit=False))
    assert_places_lie_in_their_files(run)
    saved = {path: text.replace("\n", "\r\n").encode("utf-8-sig") for path, text in files.items()}
    assert system_json(run_on(make_repo(saved, name="windows", commit=False)).system) == system_json(
        run.system
    )


def test_an_application_with_damage_in_every_file_has_pages_that_cite_real_lines(make_repo):
    forms = {path: damaged(text) for path, text in (APPLICATION | OTHER_FORMATS).items() if text}
    for number in range(ROUNDS // 20):
        run = run_on(make_repo({path: next(forms[path]) for path in forms}, name=f"p{number}", commit=False))
        assert_places_lie_in_their_files(run)
        assert verify_pages(run.explained().pages, run.inventory) == []


def test_a_query_names_only_tables_that_it_spells():
    for text in damaged(
        'WITH a AS (SELECT b FROM c.d JOIN "e" ON f) INSERT INTO g (h) SELECT * FROM a, [i] -- j',
        "UPDATE `a` SET b = 'c' FROM d WHERE e IN (SELECT f FROM g); DELETE FROM h USING i",
    ):
        used = tables_used(text)
        tables = *used.reads, *used.writes, *tables_deleted_from(text)
        assert all(word in re.sub(r"\W", "", text) for table in tables for word in re.findall(r"\w+", table))


@pytest.mark.parametrize("syntax", PathSyntax)
def test_a_routes_path_starts_at_the_root(syntax):
    for text in damaged("/a/:b(\\d+)?/*c/{d:[0-9]{2}}/{e?}/{*f}", r"^a/(?P<b>[^/]+)/(?:c|d)?/<int:e>\.f$"):
        path = join_paths("api", plain_path(text, syntax))
        assert path.startswith("/api") and not path.startswith("/api//")


def test_a_diagrams_arrows_join_its_boxes_on_its_own_lines():
    for text in damaged(*re.findall(r"(?s)```mermaid\n(.*?)```", APPLICATION["guides/architecture.md"])):
        if chart := read_mermaid(text):
            assert all({link.source, link.target} <= chart.nodes.keys() for link in chart.links)
            assert all(
                0 <= each.line <= text.count("\n") + 1 for each in (*chart.links, *chart.nodes.values())
            )


def test_a_rule_file_is_read_or_refused_by_its_name(tmp_path):
    sample = (CHANGES.parent / "formats/rules_v1.yml").read_text("utf-8")
    for text in (*damaged(sample), "name: !!int\n", "name: !!bool a\n", "name: !!timestamp a\n"):
        (tmp_path / "acme.yml").write_bytes(text.encode())
        try:
            assert read_rule_file(tmp_path / "acme.yml").language == "python"
        except RepoplanError as error:
            assert "acme.yml" in str(error)


def test_a_search_finds_lines_of_real_files(make_repo):
    run, index = run_on(make_repo(APPLICATION, commit=False)), SearchIndex()
    index.update(run.inventory, run.graph)
    for query in damaged('Where is `place_order` "POST /orders/{id}" web/jobs.py:12 sendReceipt?'):
        assert all(
            1 <= hit.start <= hit.end <= APPLICATION[hit.path].count("\n") + 1 for hit in index.search(query)
        )


def page_reply(text, cell):
    claims = [{"text": text, "evidence": ["E1", 2]}]
    table = {
        "kind": "table",
        "columns": ["Name", cell],
        "claims": [{"text": f"`Order` | {cell}", "evidence": ["E1"]}],
    }
    steps = {
        "kind": "steps",
        "claims": claims,
        "show": ["E1", cell],
        "diagram": ["place_order", "send_receipt", cell],
    }
    return json.dumps(
        {
            "sections": [
                {"heading": "", "blocks": [{"claims": claims}]},
                {"heading": cell, "blocks": [table, steps]},
            ]
        }
    )


def test_a_models_page_is_stored_so_that_it_can_be_read_again(make_repo, model_server):
    claim = "It **stores** an `Order` (E1) for `send_receipt()`, as [[overview]] says."
    replies = [page_reply(*pair) for pair in zip(damaged(claim), damaged("What it does"), strict=True)]
    replies = itertools.chain(*zip(replies, damaged(page_reply(claim, "Use")), strict=True))
    model_server.answer = lambda request: (
        next(replies, "") if request.name == "page" else request.prose(claim)
    )
    pages = [{"slug": "web", "title": "Web", "files": ["web"]}]
    for number in range(ROUNDS // 20):
        root = make_repo(APPLICATION, name=f"p{number}", commit=False)
        written = run_on(root, pages=pages, llm=model_server.options).explained()
        later = run_on(root, pages=pages)
        stored = later.explained()
        assert not stored.unreadable and not stored.stale and stored.pages == written.pages
        assert verify_pages(stored.pages, later.inventory) == []
    assert any(root.glob(".repoplan/prose/*/page.json"))


def test_a_stored_page_that_was_edited_by_hand_is_shown_or_named(make_repo, model_server):
    root, claim = make_repo(APPLICATION, commit=False), "It stores an `Order` for `send_receipt`."
    pages = [{"slug": "web", "title": "Web", "files": ["web"]}]
    model_server.answer = lambda request: (
        page_reply(claim, "Use") if request.name == "page" else request.prose(claim)
    )
    run_on(root, pages=pages, llm=model_server.options).explained()
    file, draw = root / ".repoplan/prose/web/page.json", random.Random(SEED)
    stored = file.read_text("utf-8")
    values = list(re.finditer(r'(?m)(?:"[^"\n]*"|\d+)(?=,?$)', stored))
    texts = [
        '""',
        '"\\ud800 a"',
        '"\\u0000a\\nb"',
        '"::"',
        '"../a"',
        '"web"',
        '"web/jobs.py"',
        '"table"',
        '"a|`b"',
    ]
    for _ in range(ROUNDS // 10):
        edited = stored
        for value in sorted(draw.sample(values, 3), key=lambda value: -value.start()):
            new = draw.choice(["-1", "0", "1", "9" * 30] if value[0].isdigit() else texts)
            edited = edited[: value.start()] + new + edited[value.end() :]
        file.write_text(edited, "utf-8")
        run = run_on(root, pages=pages)
        result = run.explained()
        assert verify_pages(result.pages, run.inventory) == [] and msgspec.json.encode(result.pages), edited
        assert all("prose/web/page.json" in str(problem) for problem in result.unreadable)


def test_no_page_cites_a_file_that_is_empty(make_repo):
    names = [*MANIFESTS, *APPLICATION, *OTHER_FORMATS, "README.md", "Makefile", "Gemfile", "requirements.txt"]
    run = run_on(
        make_repo(dict.fromkeys(names, "") | {"a.go": "package main\nfunc main() {}\n"}, commit=False)
    )
    assert verify_pages(run.explained().pages, run.inventory) == []


@pytest.mark.parametrize(
    "files",
    [
        {"Boat.java": 'class Boat {\n    String  = System.getenv("PROXY");\n}\n'},
        {"Boat.cs": 'class Boat {\n    public const string Section,= "Dock";\n}\n'},
        {"boat.rb": "class Boat\n def..\n  sail()\n end\n def sail; end\nend\n"},
        {"Boat.kt": "class Boat {\n fun `etc.`() { fun inner() { sail() }\n inner() }\n fun sail() {}\n}\n"},
        {"Boat.kt": "class `Boat.` {\n fun launch() { sail() }\n fun sail() {}\n}\n"},
        {"package.json": '{"name": "a"}', "index.ts": 'export function sail() {}\nexport { sail as "" };\n'},
    ],
)
def test_no_symbol_or_export_has_an_empty_name(make_repo, files):
    run = run_on(make_repo(files, commit=False))
    assert all(symbol.name for symbol in run.graph.symbols.values())
    assert all(name for package in run.analysis.public_interface.packages for name in package.names)
    assert verify_pages(run.explained().pages, run.inventory) == []
