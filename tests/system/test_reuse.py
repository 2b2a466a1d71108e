"""After an edit, the analysis equals a clean one, and only the readings that saw the edit run again."""

import random
import re
from textwrap import dedent

import pytest

from mkdocs_repoplan.analysis.flows.model import FlowStart, StartKind
from mkdocs_repoplan.analysis.flows.starts import start_at
from mkdocs_repoplan.analysis.flows.tracer import trace_all
from mkdocs_repoplan.analysis.model import Analysis
from mkdocs_repoplan.cache import Cache
from mkdocs_repoplan.graph.build import build_graph
from mkdocs_repoplan.languages.kinds import CALLABLES
from mkdocs_repoplan.repo.inventory import take_inventory
from mkdocs_repoplan.state import State
from mkdocs_repoplan.system.build import build_system
from mkdocs_repoplan.system.code.reuse import Reuse
from mkdocs_repoplan.system.reader import CodeReader
from mkdocs_repoplan.system.rules import bundled_frameworks

SHOP = {
    "pyproject.toml": '[project]\nname = "shop"\ndependencies = ["flask", "requests"]\n',
    "README.md": "# Shop\n\n## SHOP_LIMIT\n\nThe most that one order may cost.\n",
    "shop/__init__.py": "",
    "shop/app.py": """
        from flask import Flask
        from shop.api import Till, charge
        app = Flask(__name__)
        @app.post("/orders")
        def order(till: Till):
            till.open()
            return charge()
    """,
    "shop/api.py": "from shop.card import charge\nfrom shop.till import Till\n",
    "shop/card.py": """
        import os, requests
        def charge():
            if not os.getenv("SHOP_LIMIT"):
                raise ValueError("There is no limit.")
            return requests.post("https://cards.example/charge")
    """,
    "shop/cash.py": "import subprocess\ndef charge():\n    return subprocess.run(['drawer'])\n",
    "shop/till.py": "class Till:\n    def open(self):\n        print('open')\n",
    "shop/labels.py": "def label(name):\n    return name.title()\n",
    "tests/test_card.py": """
        from shop.api import charge
        def test_charge_fails_when_there_is_no_limit():
            assert charge()
    """,
}


def analysed(root, cache):
    """Return all that readings find, with a flow from every entry point and function."""
    inventory = take_inventory(root, outputs=[root / ".state"], cache=cache)
    reader = CodeReader(inventory, build_graph(inventory, cache))
    analysis = Analysis(reader, lambda: build_system(reader))
    starts = [start_at(entry) for entry in analysis.system.entry_points]
    functions = [each for each in reader.graph.symbols.values() if each.kind in CALLABLES]
    starts += [FlowStart(StartKind.FUNCTION, each.name, each.id) for each in functions]
    return {
        "system": analysis.system,
        "flows": trace_all(analysis, starts[:12]),
        "behaviour": analysis.behaviour,
        "tested": analysis.tested_code,
        "dependencies": analysis.used_dependencies,
    }


def warm(root):
    return analysed(root, Cache(State(root / ".state")))


@pytest.fixture
def shop(make_repo):
    return make_repo({path: dedent(text) for path, text in SHOP.items()}, commit=False)


@pytest.fixture
def readings(monkeypatch):
    """The finder and the item of each reading that has run."""
    ran, read = [], Reuse._read

    def record(reuse, item):
        name = reuse._name.removesuffix("-readings")
        ran.append((name, item if isinstance(item, str) else getattr(item, "name", "")))
        return read(reuse, item)

    monkeypatch.setattr(Reuse, "_read", record)
    return ran


def replace_in(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


@pytest.mark.parametrize(
    ("path", "old", "new", "changed"),
    [
        pytest.param("shop/card.py", "import os", "\n\nimport os", "flows", id="moved lines"),
        pytest.param("shop/api.py", "shop.card", "shop.cash", "flows", id="a name that is only passed on"),
        pytest.param("shop/api.py", "shop.card", "shop.cash", "tested", id="what a test calls"),
        pytest.param(
            "shop/labels.py",
            "def label",
            "import os\nfrom shop.till import Till\n"
            "class Loud(Till):\n    def open(self):\n        os.system('ring')\ndef label",
            "flows",
            id="a new override in a file that was not read",
        ),
        pytest.param("README.md", "may cost", "may weigh", "system", id="a setting's description"),
        pytest.param("pyproject.toml", '"requests"', '"httpx"', "dependencies", id="a manifest"),
    ],
)
def test_an_edit_reaches_what_depends_on_it(shop, path, old, new, changed):
    before = warm(shop)
    replace_in(shop / path, old, new)
    after = warm(shop)
    assert after[changed] != before[changed]
    assert after == analysed(shop, Cache())


def test_an_edit_of_a_test_reads_only_that_test(shop, readings):
    warm(shop)
    readings.clear()
    replace_in(shop / "tests/test_card.py", "assert charge()", "assert not charge()")
    warm(shop)
    assert readings == [("promises", "tests/test_card.py")]


def test_an_edit_of_a_guide_reads_no_code(shop, readings):
    warm(shop)
    readings.clear()
    replace_in(shop / "README.md", "may cost", "may weigh")
    warm(shop)
    assert readings == [("descriptions", "")]


def test_an_edit_of_source_spares_the_effects_the_other_flows_and_the_other_files(shop, readings):
    warm(shop)
    readings.clear()
    replace_in(shop / "shop/labels.py", "name.title()", "name.upper()")
    warm(shop)
    assert {item for _, item in readings} == {"", "shop/labels.py", "label"}
    assert ("effects", "") not in readings


def edit_at_random(rng, file, words):
    """Move a file's lines, drop or repeat one, or put another of the repository's words into one."""
    lines = file.read_text().splitlines(keepends=True) or ["\n"]
    at, choice = rng.randrange(len(lines)), rng.randrange(6)
    own_words = re.findall(r"[A-Za-z_]\w+", lines[at])
    if choice < 3 or not own_words:
        lines[at] = ("\n" + lines[at], "", lines[at] * 2)[choice % 3]
    else:
        lines[at] = lines[at].replace(rng.choice(own_words), rng.choice(words))
    file.write_text("".join(lines))


EXAMPLES = [example["files"] for framework in bundled_frameworks() for example in framework.examples]


@pytest.mark.parametrize("seed", range(10))
def test_random_edits_of_an_application_give_what_a_clean_run_gives(make_repo, seed):
    rng = random.Random(seed)
    files = rng.choice([files for files in EXAMPLES if len(files) > 3]) if seed else SHOP
    root = make_repo({path: dedent(text) for path, text in files.items()}, commit=False)
    words = sorted(set(re.findall(r"[A-Za-z_]\w+", " ".join(files.values()))))
    warm(root)
    for _ in range(5):
        edit_at_random(rng, root / rng.choice(sorted(files)), words)
        assert warm(root) == analysed(root, Cache())
