"""Each of our parsers gives a result or a `RepoplanError` for damaged input, and never another exception.

For a longer run, set FUZZ_ROUNDS to a few thousand.
"""

import os
import random
import re
from contextlib import suppress
from pathlib import Path

import pytest

from mkdocs_repoplan.changes.edit_loop.edits import replace_block
from mkdocs_repoplan.changes.fix_plan import read_issue, read_plan, render
from mkdocs_repoplan.changes.oracles.failure_parser import plain_output, read_failures
from mkdocs_repoplan.changes.oracles.paths import ProjectPaths
from mkdocs_repoplan.errors import BadReply, RepoplanError
from mkdocs_repoplan.languages.language import ExtractionError, language_named
from mkdocs_repoplan.languages.parser import read_facts
from mkdocs_repoplan.llm.replies import extract_json
from mkdocs_repoplan.markup import read_document, render_doc, summary
from mkdocs_repoplan.planning.document import Unusable, decode_plan, why_corrupt
from mkdocs_repoplan.planning.validation import arrange, validate_pages
from mkdocs_repoplan.repo.inventory import take_inventory
from mkdocs_repoplan.repo.remote import web_address
from mkdocs_repoplan.repo.site_config.mkdocs_file import read_mkdocs_file

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "60"))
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
    draw = random.Random(0)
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
    for text in damaged(DOCUMENT):
        for part in read_document(name, text).parts:
            assert all(1 <= block.start <= block.end <= text.count("\n") + 1 for block in part.blocks)


def test_a_notebook_is_read_or_refused():
    for text in damaged('{"cells": [{"cell_type": "code", "source": [\n"def f():\\n",\n"  %a"\n]}]}'):
        with suppress(ExtractionError):
            found = read_facts(text, language_named("notebook")).outline.definitions
            assert all(definition.end <= text.count("\n") + 1 for definition in found)
