"""What the pages must not make a reader believe of a library, and the authors' words that they must keep."""

import re

import pytest

from mkdocs_repoplan.analysis.flows.export import flow_record
from mkdocs_repoplan.analysis.flows.starts import start_named
from mkdocs_repoplan.analysis.flows.tracer import trace_one
from mkdocs_repoplan.markup import render_doc
from mkdocs_repoplan.pages.descriptions import describe_by_members
from mkdocs_repoplan.pages.sections import doc_blocks
from mkdocs_repoplan.pages.signatures import short_signature

LOOM = '''
def weave(cls, speed=0, width=0, tight=False):
    """Weave a cloth.

    .. deprecated:: 1.0 *colour*
    .. deprecated:: 1.1 *speed* Goes in 2.0.
    .. versionchanged:: 1.10 *speed* undeprecated
    .. deprecated:: 2.0 *width* is deprecated in favour of *tight*.
    """


def dye(*cloths, **colours):
    """Dye them.

    .. deprecated:: 1.0 It is deprecated to pass *cloth* by name.
    .. versionchanged:: 2.0 *cloth* cannot be passed by name anymore.
    """


def spin():
    """Spin.

    ..  deprecated:: 1.2
        `weave` should be used instead.
    """


def knit(needle, yarn):
    if needle:
        raise ValueError("A wooden needle is deprecated.")
    raise ValueError(f"{yarn} is deprecated.")
'''
CLIENT = {
    "package.json": '{"name": "post", "dependencies": {"checks": "1"}}',
    "index.ts": "export * from './parts/index.js';\nexport {make} from './make.js';\n",
    "parts/index.ts": "export * from './letter.js';\n",
    "parts/letter.ts": """import is from 'checks';
export type Sendable = {send(): void};
export default function hidden() {}
export class Letter extends Map implements Sendable {
  /** Sends it by night. It is sealed with `post.sealAll`. Ask `post.make` for more. */
  send() { return is.undefined(this); }
  get stamp() { throw new Error('`stamp` is deprecated. Use `frank`.'); }
}
""",
    "make.ts": """import {execSync} from 'node:child_process';
function deliver() { execSync('mail'); }
export function make() {
  const client = () => deliver();
  Object.defineProperty(client, 'size', {value: 1});
  return client;
}
""",
}


@pytest.fixture
def wiki_of(make_repo, build_site):
    def build(files, name="repo"):
        pages = build_site(make_repo(files, name=name), {}).wiki()
        return {slug: " ".join(page.text.split()) for slug, page in pages.items()}

    return build


def test_only_the_deprecations_in_force_count_and_an_argument_is_not_its_function(context_of):
    context = context_of({"loom.py": LOOM})
    assert [(each.id, each.is_partial, each.advice) for each in context.analysis.deprecations] == [
        ("loom.py::weave", True, "*width* is deprecated in favour of *tight*."),
        ("loom.py::spin", False, "`weave` should be used instead."),
        ("loom.py::knit", True, "A wooden needle is deprecated."),
    ]
    weave, spin = (context.graph.symbols[f"loom.py::{name}"] for name in ("weave", "spin"))
    quoted = " ".join(block.text for block in doc_blocks(weave, context))
    assert re.findall("colour|speed|width", quoted) == ["width"]
    assert "Deprecated since version 1.2" in doc_blocks(spin, context)[-1].text
    assert short_signature(weave).startswith("weave(cls, speed=0")


def test_a_list_of_exports_holds_although_the_module_also_reads_it(context_of):
    index = "from loom import core\n__all__ = ['core']\ndef __dir__():\n    return sorted(__all__)\n"
    files = {"pyproject.toml": '[project]\nname = "loom"\n', "loom/__init__.py": index, "loom/core.py": LOOM}
    [package] = context_of(files).analysis.public_interface.packages
    assert list(package.names) == ["core"] and package.is_complete


def test_an_error_is_not_listed_as_a_parameter():
    blocks = render_doc("Weave.\n\nRaises:\n    KeyError: If it tears.", "python")
    assert blocks[-1].text.strip() == "Raises KeyError: If it tears."


def test_nothing_is_called_free_of_deprecations_while_its_code_has_the_word(wiki_of):
    files = {"pyproject.toml": '[project]\nname = "loom"\n', "loom.py": "def weave():\n    pass\n"}
    assert "was found that marks" in " ".join(wiki_of(files).values())
    files["loom.py"] += "DEPRECATED_NAMES = ['spin']\n"
    assert "was found that marks" not in " ".join(wiki_of(files, "other").values())


def test_what_is_known_of_a_typescript_library(context_of):
    context = context_of(CLIENT)
    analysis, symbols = context.analysis, context.graph.symbols
    [package] = analysis.public_interface.packages
    assert set(package.names) == {"Letter", "Sendable", "make"} and not package.is_complete
    assert [(e.id, e.is_partial) for e in analysis.deprecations] == [("parts/letter.ts::Letter.stamp", False)]
    assert [use.name for use in analysis.used_dependencies[0].uses] == ["is.undefined"]
    [doc] = doc_blocks(symbols["parts/letter.ts::Letter.send"], context)
    assert doc.text == "Sends it by night. Ask post.make for more."
    assert "Implements " in describe_by_members(symbols["parts/letter.ts::Letter"], [], context)


def test_a_factory_does_not_run_the_function_that_it_returns(context_of):
    analysis = context_of(CLIENT).analysis
    steps = flow_record(trace_one(analysis, start_named("make", analysis)))["steps"]
    assert {step["condition"] for step in steps[1:]} == {"when the returned function is called"}


def test_aims_and_advice_are_quoted_and_so_is_a_run_command_that_only_agents_are_told(wiki_of):
    files = {
        "go.mod": "module example.org/shop\n",
        "cmd/shop/main.go": "package main\nfunc main() {}\n",
        "cmd/shop/main_test.go": "package main\nfunc TestIt() {}\n",
        "README.md": "# Shop\n\nSells things to all the people who walk in from the street.\n\n## Status\n\n"
        "You probably want Mall instead.\n\n## Usage\n\nIt is designed to be called twice.\n",
        "docs/what-is-shop.md": "# What is Shop?\n\nShop is designed to be:\n\n- Easy to open\n- Small\n",
        "AGENTS.md": "```sh\ngo run ./cmd/shop --port 81  # Start the server\n"
        "go run ./cmd/gen  # Make the tables\n```\n",
    }
    wiki = wiki_of(files)
    assert "You probably want Mall instead. Shop is designed to be: Easy to open" in wiki["overview"]
    assert "called twice" not in wiki["overview"]
    assert "go run ./cmd/shop --port 81" in wiki["development"] and "cmd/gen" not in wiki["development"]
    comparison = (
        "\n## Comparison\n\nA mall has many tills and many doors, and this has but one of each kind.\n"
    )
    said = wiki_of(files | {"README.md": files["README.md"] + comparison}, "other")["decisions"]
    assert "want Mall instead" in said and "many tills" in said
