"""`repoplan check` finds the very links that a build does.

Every target here names nothing, so both report each link that they find. A target is called `Shown…` if
it is a link, and `Hidden…` if it only looks like one.
"""

import json
import re
import subprocess
import sys

import pytest

MKDOCS = """\
site_name: Shop
docs_dir: !ENV [MANUAL, docs]
exclude_docs: kept_back.md
plugins: [repoplan, {macros: {include_dir: .}}]
markdown_extensions:
  - admonition
  - def_list
  - footnotes
  - md_in_html
  - pymdownx.superfences
  - pymdownx.tabbed: {alternate_style: true}
  - pymdownx.snippets:
      base_path: [!relative $config_dir/parts]
"""
PAGE = """\
---
note: "[a](code:HiddenInFrontMatter)"
---
<div markdown>
[a](code:ShownInDiv)
</div>

<div>
[a](code:HiddenInRawDiv)
</div>

A note[^1], <a class="x" href='code:ShownInHtml'>a</a>, `[a](code:HiddenInSpan)` and [a][named].

[^1]: [a](code:ShownInFootnote)

[named]: code:ShownByReference
[unused]: code:HiddenUnused

<!-- <a href="code:HiddenInComment">a</a> -->

Text.

    [a](code:HiddenInIndentedCode)

-   Item

    [a](code:ShownInItem)

    ```
    [a](code:HiddenInFence)
    ```

=== "Tab"

    !!! note

        [a](code:ShownInTab)

--8<-- "part.md:wanted"

{% include "parts/macro.md" %}
"""
MKDOCS_FILES = {
    "mkdocs.yml": MKDOCS,
    "manual/index.md": PAGE,
    "manual/saved.md": b"\xef\xbb\xbf# Saved\r\n\r\n[a](CODE:ShownWithCrLf)\r\n",
    "manual/kept_back.md": "[a](code:HiddenExcluded)\n",
    "manual/.private/a.md": "[a](code:HiddenByDot)\n",
    "parts/part.md": (
        "[a](code:HiddenOutsideSection)\n"
        "--8<-- [start:wanted]\n[a](code:ShownInSnippet)\n--8<-- [end:wanted]\n"
    ),
    "parts/macro.md": "\n[a](code:ShownByMacros)\n",
}

RST = """\
Shop
====

.. toctree::

   myst

A :repoplan:`ShownRole`, `a <code:ShownLink>`_, named_ and ``:repoplan:`HiddenLiteral` x``::

   :repoplan:`HiddenInListing`

.. _named: code:ShownNamed

+------------------------+
| :repoplan:`ShownCell`  |
+------------------------+

.. only:: html

   - A list::

        :repoplan:`HiddenInItemListing`

     Then :repoplan:`ShownAfterListing`.

.. include:: ../parts/part.txt
   :start-after: START

.. include:: /../parts/literal.txt
   :literal:

.. include:: ../parts/other.md
   :parser: myst_parser.sphinx_
"""
MYST = """\
# MyST

[a](code:ShownInMyst) and a note[^1].

[^1]: [a](code:ShownInFootnote)

Text.

    [a](code:HiddenInIndentedCode)

% [a](code:HiddenInComment)

:::{note}
{repoplan}`a <ShownInNote>`
:::

```{eval-rst}
:repoplan:`ShownInEvalRst`
```

```{include} ../parts/part.md
:end-before: END
```
"""
SPHINX_FILES = {
    "docs/conf.py": 'extensions = ["mkdocs_repoplan.sphinx", "myst_parser"]\n'
    'myst_enable_extensions = ["colon_fence"]\nexclude_patterns = ["old"]\n',
    "docs/index.rst": RST,
    "docs/myst.md": MYST,
    "docs/old/a.rst": ":repoplan:`HiddenExcluded`\n",
    "parts/part.txt": ":repoplan:`HiddenBeforeStart`\n\nSTART\n\n:repoplan:`ShownInInclude`\n",
    "parts/literal.txt": ":repoplan:`HiddenLiterally`\n",
    "parts/part.md": "[a](code:ShownInMystInclude)\n\nEND\n\n[a](code:HiddenAfterEnd)\n",
    "parts/other.md": "[a](code:ShownByParser)\n",
}


def targets(text):
    return set(re.findall(r"(?:Shown|Hidden)\w+", text))


def problems(repoplan, root):
    return json.loads(repoplan(root, "check", "--json").stdout)["problems"]


@pytest.mark.parametrize(
    ("files", "build"),
    [(MKDOCS_FILES, ["mkdocs", "build"]), (SPHINX_FILES, ["sphinx", "-q", "docs", "site"])],
    ids=["mkdocs", "sphinx"],
)
def test_check_and_a_build_find_the_same_links(shop, repoplan, monkeypatch, files, build):
    monkeypatch.setenv("MANUAL", "manual")
    root = shop(files)
    shown = {target for target in targets(" ".join(map(str, files.values()))) if target.startswith("Shown")}

    found = problems(repoplan, root)
    assert targets(" ".join(problem["message"] for problem in found)) == shown
    for problem in found:
        path, line = problem["where"].split(":")
        (target,) = targets(problem["message"])
        assert target in (root / path).read_text().split("\n")[int(line) - 1], problem

    built = subprocess.run(
        [sys.executable, "-m", *build], cwd=root, capture_output=True, text=True, check=True
    )
    assert targets(built.stderr) == shown


def test_check_runs_nothing_and_reads_nothing_outside(shop, repoplan, monkeypatch, tmp_path):
    (tmp_path / "outside.md").write_text("[a](code:HiddenOutside) :repoplan:`HiddenOutside`\n")
    config = """\
plugins: [repoplan]
hooks: [own.py]
markdown_extensions:
  - own
  - pymdownx.superfences: {custom_fences: [{name: a, class: a, format: !!python/name:own.show }]}
  - pymdownx.snippets: {base_path: [.., .], restrict_base_path: false}
"""
    includes = ".. include:: ../../outside.md\n\n.. include:: ../README.md\n   :parser: own\n"
    root = shop(
        {
            "mkdocs.yml": config,
            "own.py": "open('ran', 'w')\n",
            "docs/index.md": '--8<-- "outside.md"\n\n--8<-- "docs/index.md"\n\n[a](code:ShownHere)\n',
            "manual/conf.py": "import own\nextensions = ['mkdocs_repoplan.sphinx']\n",
            "manual/index.rst": f"{includes}\n.. include:: index.rst\n\n:repoplan:`ShownThere`\n",
        }
    )
    monkeypatch.syspath_prepend(root)
    assert targets(str(problems(repoplan, root))) == {"ShownHere", "ShownThere"}
    assert not (root / "ran").exists()


def test_a_snippet_that_cannot_be_read_is_a_message(shop, repoplan):
    config = "plugins: [repoplan]\nmarkdown_extensions: [pymdownx.snippets]\n"
    root = shop({"mkdocs.yml": config, "docs/index.md": '--8<-- "old.txt"\n', "old.txt": b"caf\xe9"})
    result = repoplan(root, "check")
    assert result.exit_code and "index.md cannot be converted" in result.stderr
