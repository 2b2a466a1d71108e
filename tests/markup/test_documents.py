"""READMEs and like files become parts and blocks with their true lines."""

import pytest

from mkdocs_repoplan.markup import highlight, read_document

MARKDOWN = """\
---
title: Shop
---
<h1 align="center">Shop</h1>

[![CI](https://example.com/ci.svg)](https://example.com/ci)

Shop sells things\x0c to [people] who need a `Vec<T>` or a <name>.

## Install

- one

- two

```python title="x"
import shop
```

### From source

| a | b |
|---|---|
| 1 | 2 |

> [!WARNING]
> Slow.

!!! tip "Try it"
    With **care**.

    Twice.

<details><summary>More</summary>

Hidden.

</details>

## Licence

[people]: docs/people.md
"""
RST = """\
====
Shop
====

|ci|_

Shop keeps a :class:`~shop.cart.Cart` for `its users`_, see :ref:`the guide <guide>`.

Install
-------

Run::

    .. note:: typed

.. code-block:: python
   :linenos:

   import shop

* one

* two

.. versionadded:: 2.0
   The *cart*, and missing_.

=== ===
a   b
=== ===
1   2
=== ===

.. |ci| image:: https://example.com/ci.svg
.. _ci: https://example.com/ci
.. _its users: https://example.com/users
"""


def blocks(path, text):
    return [block for part in read_document(path, text).parts for block in part.blocks]


@pytest.mark.parametrize("saved", [MARKDOWN, MARKDOWN.replace("\n", "\r\n")], ids=["LF", "CRLF"])
def test_markdown_blocks_have_their_kind_and_lines(saved):
    assert [(b.kind, b.start, b.end) for b in blocks("README.md", saved)] == [
        ("decoration", 6, 6),
        ("paragraph", 8, 8),
        ("list", 12, 14),
        ("code", 16, 18),
        ("table", 22, 24),
        ("quote", 26, 27),
        ("quote", 29, 32),
        ("other", 34, 38),
    ]


def test_markdown_is_rendered_as_a_forge_would():
    _, prose, _, code, _, alert, tip, details = blocks("README.md", MARKDOWN)
    assert '<a href="docs/people.md">people</a>' in prose.html
    assert prose.text.endswith("a Vec<T> or a <name>.")
    assert (code.text, code.language, code.html) == (
        "import shop",
        "python",
        highlight("import shop", "python"),
    )
    assert alert.html.startswith('<div class="admonition warning">') and alert.text == "Warning Slow."
    assert tip.text == "Try it With care. Twice."
    assert details.html.endswith("<p>Hidden.</p>\n</details>")


def test_a_section_comes_with_its_subparts():
    document = read_document("README.md", MARKDOWN)
    found = [(part.title, part.start, part.end) for part in document.section("^install")]
    assert found == [("Install", 10, 18), ("From source", 20, 38)]
    assert document.section("usage") == ()


@pytest.mark.parametrize("path", ["Readme.RST", "README"])
def test_rst_reads_as_text_with_its_lines(path):
    assert [(part.title, part.level) for part in read_document(path, RST).parts] == [
        ("Shop", 1),
        ("Install", 2),
    ]
    assert [(b.kind, b.start, b.end, b.text) for b in blocks(path, RST)] == [
        ("decoration", 5, 5, ""),
        ("paragraph", 7, 7, "Shop keeps a Cart for its users, see the guide."),
        ("paragraph", 12, 12, "Run:"),
        ("code", 14, 14, ".. note:: typed"),
        ("code", 16, 19, "import shop"),
        ("list", 21, 23, "one two"),
        ("quote", 25, 26, "Added in version 2.0 The cart, and missing."),
        ("table", 28, 32, "a b 1 2"),
    ]
    assert '<a href="https://example.com/users">its users</a>' in blocks(path, RST)[1].html


def test_rst_reads_no_file_and_reports_nothing(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "private.txt").write_text("PRIVATE")
    (tmp_path / "docutils.conf").write_text("[general]\nfile_insertion_enabled: yes\nreport_level: 1\n")
    text = ".. include:: private.txt\n\n.. raw:: html\n   :file: private.txt\n\nAn *open mark.\n"
    assert [block.text for block in blocks("a.rst", text)] == ["An *open mark."]
    assert capsys.readouterr().err == ""


def test_asciidoc_keeps_headings_links_and_code():
    text = (
        "= Shop\n:site: https://example.com\n\nSee {site}[the site].\n\n[source,java]\n----\nint a;\n----\n"
    )
    (part,) = read_document("README.adoc", text).parts
    prose, code = part.blocks
    assert (part.title, prose.html) == ("Shop", '<p>See <a href="https://example.com">the site</a>.</p>')
    assert (code.language, code.start, code.end) == ("java", 7, 9)


@pytest.mark.parametrize(
    "before",
    [
        "",
        "# Shop\n\n![logo](logo.png)\n\n[Docs](a) | [Chat](b) | [Blog](c)\n\n",
        "# Shop\n\n> [!NOTE]\n> Moved.\n\nWe are glad to announce 2.0.\n\n",
        "# Shop\n\nWelcome!\n\n## Contents\n\n- [A](#a)\n- [B](#b)\n\n## What is Shop?\n\n",
    ],
)
def test_the_introduction_is_the_first_real_prose(before):
    prose = "Shop is a library that sells things to people who want them."
    document = read_document("README.md", f"{before}{prose}\n\n## Install\n\nUse pip to get it.\n")
    assert [block.text for block in document.introduction()] == [prose]


@pytest.mark.parametrize(
    "text", ["", "# Shop\n\n## Licence\n\nYou may use it under the terms of the MIT licence.\n"]
)
def test_a_readme_that_says_nothing_has_no_introduction(text):
    assert read_document("README.md", text).introduction() == ()


@pytest.mark.parametrize(
    ("markdown", "text"),
    [
        ("A [gem]({{ '/a' | relative_url }}), as in `[a]({{ b }})`.", "A gem, as in [a]({{ b }})."),
        ("```eval_rst\n.. note::\n   Mind *this*.\n```", "Note Mind this."),
    ],
)
def test_the_markup_of_site_generators_reads_as_text(markdown, text):
    assert [block.text for block in read_document("a.md", markdown).parts[0].blocks] == [text]
