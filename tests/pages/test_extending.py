"""What the pages say of adding to the code, of its tests, of what is deprecated and of its dependencies."""

import html
import re
from pathlib import Path

import pytest

from mkdocs_repoplan.analysis.dependency_names import dependency_of
from mkdocs_repoplan.config import Settings
from mkdocs_repoplan.pages.citations import verify_pages
from mkdocs_repoplan.pages.model import Bullets, Citation, Paragraph, Prose, Table
from mkdocs_repoplan.pipeline import Run
from mkdocs_repoplan.project import open_project
from mkdocs_repoplan.repo.history import read_history
from mkdocs_repoplan.repo.model import ManifestEntry
from mkdocs_repoplan.site.redaction import without_source


def plain(part):
    if isinstance(part, Prose):
        return html.unescape(re.sub("<[^>]+>", "", part.html))
    if isinstance(part, Citation):
        return part.label or part.place
    return part if isinstance(part, str) else part.text


def lines_of(pages, key):
    """Return as text the paragraphs, items and rows of the sections whose keys start so."""
    rows = []
    for block in (b for page in pages for s in page.sections if s.key.startswith(key) for b in s.blocks):
        match block:
            case Paragraph():
                rows.append([block.line])
            case Bullets():
                rows += [[item] for item in block.items]
            case Table():
                rows += block.rows
    return list(dict.fromkeys(" | ".join("".join(map(plain, cell)) for cell in row) for row in rows))


def said(root, key, **settings):
    run = Run(open_project(root, Settings(**settings)))
    pages = run.pages()
    assert verify_pages(pages, run.inventory) == []
    return lines_of(pages, key)


def exporter(name):
    return (
        f"from base import FileExporter\n\n\nclass {name}Exporter(FileExporter):\n"
        "    def suffix(self):\n        return '.x'\n\n    def export(self):\n        self.write()\n"
    )


def exporters(doc="Writes a report.", names=("Csv", "Json", "Xml")):
    base = (
        f'class Exporter:\n    """{doc}"""\n\n    def export(self):\n        raise NotImplementedError\n\n'
        "    def stream(self):\n        raise NotImplementedError\n\n\n"
        "class FileExporter(Exporter):\n    def suffix(self):\n        return '.txt'\n\n"
        "    def write(self):\n        self.suffix()\n"
    )
    return {"base.py": base} | {f"formats/{name.lower()}_file.py": exporter(name) for name in names}


def test_required_methods_are_told_from_optional_ones_and_other_places_are_named(make_repo):
    files = exporters() | {
        "formats.ini": "csv_exporter = on\njson_exporter = on\nxml_exporter = off\n",
        "CHANGELOG.md": "Added CsvExporter, JsonExporter and XmlExporter.\n",
    }
    assert said(make_repo(files), "adding:") == [
        "Subclass FileExporter, as CsvExporter does. All are in formats/.",
        "It must define export.",
        "All define suffix.",
        "All are also named in formats.ini.",
    ]


@pytest.mark.parametrize(
    "doc",
    [
        "Other subclasses are currently not supported by design.",
        "This class is not meant to be subclassed.",
        "Do not subclass this.",
        ".. deprecated:: 2.0",
    ],
)
def test_what_the_authors_forbid_is_not_advised(make_repo, doc):
    files = exporters(doc, ("Csv", "Json", "Xml", "Pdf"))
    files["base.py"] = files["base.py"].replace("(Exporter):\n", f'(Exporter):\n    """{doc}"""\n')
    assert said(make_repo(files), "adding") == []


@pytest.mark.parametrize(("modifier", "required"), [("", ["It must define area."]), ("sealed ", [])])
def test_a_default_method_is_not_required_and_a_sealed_family_is_closed(make_repo, modifier, required):
    files = {f"geo/{n}.java": f"package geo;\npublic final class {n} implements Shape {{\n" for n in "AB"}
    files = {path: f"{head}  public int area() {{ return 1; }}\n}}\n" for path, head in files.items()}
    files["geo/Shape.java"] = (
        f"package geo;\npublic {modifier}interface Shape {{\n"
        "  int area();\n  default int sides() {\n    return 0;\n  }\n}\n"
    )
    assert said(make_repo(files), "adding:")[1:] == required


def test_a_base_in_a_private_module_is_open_if_the_package_exports_it(make_repo):
    base = "class Signer:\n    def sign(self): raise NotImplementedError\n"
    base += "".join(f"class {name}(Signer):\n    def sign(self): return 1\n" for name in ("Dummy", "Hmac"))
    files = {"pyproject.toml": '[project]\nname = "seal"\n', "seal/_signers.py": base}
    files["seal/__init__.py"] = (
        'from ._signers import Dummy, Hmac, Signer\n__all__ = ["Dummy", "Hmac", "Signer"]\n'
    )
    first, required = said(make_repo(files), "adding:")[:2]
    assert first == "Subclass Signer, as Hmac does." and required == "It must define sign."


def test_an_interface_on_one_line_requires_its_method(make_repo):
    types = "".join(f"type {n} struct{{}}\n\nfunc ({n}) Render() error {{ return nil }}\n" for n in "AB")
    files = {
        "go.mod": "module shop\n",
        "out/out.go": f"package out\n\ntype Render interface{{ Render() error }}\n{types}",
    }
    assert said(make_repo(files), "adding:") == [
        "Implement Render, as A does.",
        "It must define Render.",
    ]


def test_a_registry_is_named_and_the_member_to_copy_lies_with_the_others(make_repo):
    files = exporters(names=("Csv", "Json", "Xml", "Pdf")) | {"a.py": exporter("A")}
    files["formats/xml_file.py"] += (
        "from formats.csv_file import CsvExporter\nfrom formats.json_file import JsonExporter\n"
        "from formats.pdf_file import PdfExporter\n"
        "FORMATS = [CsvExporter, JsonExporter, PdfExporter, XmlExporter]\n"
    )
    lines = said(make_repo(files), "adding:")
    assert lines[0] == "Subclass FileExporter, as CsvExporter does. Most are in formats/."
    assert lines[-1] == "FORMATS in formats/xml_file.py lists most of them."


def test_an_outside_base_may_require_more_methods(make_repo):
    files = exporters()
    base = files["base.py"].replace("def export", "@abstractmethod\n    def export")
    files["base.py"] = "from kit import Plugin\n" + base.replace("Exporter:", "Exporter(Plugin):")
    assert "Its outside base Plugin may require more." in said(make_repo(files), "adding:")


@pytest.fixture
def integrations(make_repo, git):
    """A repository in which each of four commits added an integration, and changed the same files."""
    root = make_repo(
        {"app/main.py": "def main():\n    pass\n", "form.html": "", "private.txt": "", "old.txt": ""}
    )
    for name in ("ant", "bee", "cow", "doe"):
        (root / f"internal/hooks/{name}").mkdir(parents=True)
        (root / f"internal/hooks/{name}/{name}.py").write_text("class Client:\n    pass\n")
        for path in ("form.html", "old.txt", "private.txt")[: 2 if name == "cow" else 3]:
            with Path(root, path).open("a") as file:
                file.write("one more\n")
        git(root, "add", "-A")
        git(root, "commit", "-qm", f"Add <b>{name}</b> ghp_{'a1B2c3' * 6} by kim@example.com")
    git(root, "rm", "-q", "old.txt")
    git(root, "commit", "-qm", "Tidy")
    return root


def test_history_names_what_past_additions_changed_but_nothing_gone_or_kept_back(integrations):
    first, shape, changed, latest = cold = said(integrations, "adding:", exclude=["private.txt"])
    assert first.startswith("Add a folder to internal/hooks/, like") and shape == "All define Client."
    assert changed == "Of the last 4 commits that added one, most also changed form.html."
    assert re.fullmatch(r"Commit \w{8} added internal/hooks/cow/cow.py: “Add <b>cow</b> \S+”", latest)
    assert "a1B2c3" not in latest
    assert said(integrations, "adding:", exclude=["private.txt"]) == cold


def test_the_cached_history_forgets_a_file_once_it_is_excluded(integrations):
    def is_cached():
        return any(b"private.txt" in each.read_bytes() for each in integrations.rglob("*history.msgpack"))

    said(integrations, "adding:")
    assert is_cached()
    said(integrations, "adding:", exclude=["private.txt"])
    assert not is_cached()


@pytest.mark.parametrize("ignored", ["", "private.txt"])
def test_a_commit_is_not_quoted_once_git_no_longer_tracks_one_of_its_files(integrations, git, ignored):
    git(integrations, "rm", "-q", "--cached", "private.txt")
    (integrations / ".gitignore").write_text(ignored)
    assert "Add <b>cow</b>" in said(integrations, "adding:")[-1]


def test_a_commit_is_not_quoted_if_it_names_an_excluded_file(integrations, git):
    git(integrations, "reset", "-q", "--hard", "HEAD~")
    git(integrations, "commit", "-q", "--amend", "-m", "Add doe, as app/main.py needs it")
    assert "Add <b>cow</b>" in said(integrations, "adding:", exclude=["app/main.py"])[-1]


@pytest.mark.parametrize("option", ["--depth=5", "--filter=blob:none"])
def test_a_shallow_or_partial_clone_does_without_history(integrations, git, tmp_path, option):
    git(integrations, "config", "uploadpack.allowFilter", "true")
    git(tmp_path, "clone", "-q", option, integrations.as_uri(), "clone")
    assert said(tmp_path / "clone", "adding:")[1:] == ["All define Client."]
    if option.startswith("--depth"):
        git(tmp_path / "clone", "fetch", "-q", "--unshallow")
        assert "Add <b>doe</b>" in said(tmp_path / "clone", "adding:")[-1]


def test_an_application_says_where_its_usual_things_go_and_tests_follow_their_routes(make_repo):
    names = ("boat", "dock", "order")
    files = {
        "shop/__init__.py": "",
        "shop/steps.xml": "".join(f"<include file='000{n}_step.py'/>\n" for n in (1, 2, 3)),
        "shop/models.py": "from django.db import models\n"
        + "".join(f"class {n.title()}(models.Model):\n    size = models.IntegerField()\n" for n in names),
        "shop/views.py": "from shop import models\n"
        + "".join(f"def {n}(request):\n    models.{n.title()}.objects.create()\n" for n in names),
        "shop/urls.py": "from django.urls import path\nfrom shop import views\nurlpatterns = [\n"
        + "".join(f"    path('{n}s/', views.{n}, name='{n}s'),\n" for n in names)
        + "]\n",
        "tests/test_http.py": "def test_an_empty_order_is_refused(client):\n    client.post('/orders/')\n"
        "def test_a_boat_must_have_a_name(client):\n    client.post(reverse('shop:boats'))\n"
        "def test_the_menu_has_a_dock_link(client):\n    assert reverse('shop:docks') in menu()\n",
    } | {f"shop/migrations/000{n}_step.py": "steps = []\n" for n in (1, 2, 3)}
    root = make_repo(files)
    assert said(root, "adding") == [
        "A route: they are declared in shop/urls.py, such as /boats/. Their handlers are in shop/views.py.",
        "An entity: they are declared in shop/models.py, such as Boat.",
        "A migration: they are in shop/migrations/, such as 0003_step.py. shop/steps.xml lists them all.",
    ]
    assert {line for line in said(root, "tests") if line.endswith(")")} == {
        "/boats/: a boat must have a name. (test_http.py)",
        "/orders/: an empty order is refused. (test_http.py)",
    }


def test_only_tests_that_run_and_state_a_behaviour_are_promises(make_repo):
    tests = (
        "from cart import add_item\nimport pytest\n"
        "def test_init():\n    add_item()\n"
        "def test_add_item_rejects_a_negative_count():\n    add_item()\n"
        "def test_limit():\n    '''Ensure that a cart never holds ten things.'''\n    add_item()\n"
        "@pytest.mark.xfail\ndef test_a_cart_is_always_free():\n    add_item()\n"
    )
    root = make_repo({"cart.py": "def add_item():\n    pass\n", "tests/test_cart.py": tests})
    assert set(said(root, "tests")) >= {
        "add_item: rejects a negative count. (test_cart.py)",
        "A cart never holds ten things. (test_cart.py)",
    }
    assert not any("free" in line or "nit" in line for line in said(root, "tests"))


def test_fragments_contradictions_and_repeats_are_no_promises(make_repo):
    names = (
        "should_ship_host_change",
        "label_when_the_box_is_empty",
        "a_heavy_box_handles_the_rough_road",
        "a_heavy_box_does_not_handle_the_rough_road",
        "A_PARCEL_DOESNT_LEAVE_TWICE",
        "postage_is_free_when_paid_by_card",
        "postage_is_free_when_paid_by_cheque",
    )
    tests = "from post import should_ship\n" + "".join(f"def test_{n}():\n    should_ship()\n" for n in names)
    root = make_repo({"post.py": "def should_ship():\n    pass\n", "tests/test_post.py": tests})
    assert [line for line in said(root, "tests") if line.endswith(")")] == [
        "A parcel doesn't leave twice. (test_post.py)",
        "Postage is free when paid by card. (test_post.py)",
    ]


def test_a_test_that_is_named_after_no_code_is_about_what_it_runs_last(analysis_of):
    files = {
        "stock.py": "def fill():\n    pass\n",
        "mail.py": "def chase():\n    pass\n",
        "tests/test_reminders.py": "from stock import fill\nfrom mail import chase\n"
        "def test_a_debtor_is_reminded_only_once():\n    fill()\n    chase()\n    assert fill()\n",
    }
    assert [each.id for each in analysis_of(files).tested_code] == ["mail.py::chase"]


def test_the_titles_of_blocks_stay_text_and_keep_secrets_and_source_back(make_repo):
    tests = (
        "import { add } from './cart'\ndescribe('Cart', () => {\n"
        "  it('keeps <b> just as it is', () => {\n    add()\n  })\n"
        f"  it('accepts the token ghp_{'a1B2c3' * 6}', () => {{}})\n"
        "  it(`holds ${count} things at most`, () => {})\n"
        "  describe.skip('later', () => {\n    it('pays for itself in time', () => {})\n  })\n})\n"
    )
    root = make_repo({"src/cart.ts": "export function add() {}\n", "src/cart.test.ts": tests})
    run = Run(open_project(root, Settings()))
    pages = run.pages()
    promised = [line for line in lines_of(pages, "tests") if line.endswith("(cart.test.ts)")]
    assert promised == ["Cart: keeps <b> just as it is. (cart.test.ts)"]
    assert "keeps" not in str(lines_of([without_source(page, run.inventory) for page in pages], "tests"))


LIBRARY = {
    "pyproject.toml": '[project]\nname = "loom"\n'
    'dependencies = [\n  "PyYAML",  # For the patterns\n  "rich",\n]\n',
    "loom/__init__.py": "from loom.core import Loom, spin, weave\n__all__ = ['Loom', 'spin']\n",
    "loom/_thread.py": "def knot():\n    pass\n",
    "loom/core.py": "import warnings\nimport yaml\nfrom loom._thread import knot\n\n"
    "class Loom(yaml.YAMLObject):\n    def __init__(self, fast=None):\n        knot()\n        if fast:\n"
    "            warnings.warn('The option fast will be removed.', DeprecationWarning)\n\n"
    'def spin():\n    """Spin.\n\n    .. deprecated:: 2.0\n        Use ``Loom`` instead.\n    """\n\n'
    "def weave():\n    warnings.warn('This may take a long time.', UserWarning)\n    yaml.safe_load('')\n",
}


def test_a_library_has_one_place_for_what_is_public_deprecated_and_left_to_others(make_repo):
    root = make_repo(LIBRARY)
    lead, exported, private = said(root, "public")
    assert lead == "loom exports these names from loom/__init__.py:" and exported.endswith(
        "| spin (deprecated) and Loom"
    )
    assert private == "Private by their names: loom/_thread.py."
    assert said(root, "deprecated") == [
        "spin | 2.0 | Use Loom instead.",
        "Some uses of Loom |  | The option fast will be removed.",
    ]
    assert said(root, "dependencies") == [
        "PyYAML | For the patterns. Loom extends YAMLObject. weave calls yaml.safe_load."
    ]


def test_a_library_says_that_it_has_no_deprecations_or_dependencies_and_exports_modules(make_repo):
    files = LIBRARY | {
        "pyproject.toml": '[project]\nname = "loom"\n',
        "loom/__init__.py": "from loom import core\n__all__ = ['core']\n",
        "loom/core.py": "from loom._thread import knot\ndef weave():\n    knot()\n",
    }
    root = make_repo(files)
    assert any(line.endswith("| core") for line in said(root, "public"))
    assert said(root, "deprecated")[0].startswith("No decorator, doc tag or warning was found")
    assert said(root, "dependencies") == ["pyproject.toml requires no other package at run time."]


def test_an_old_name_is_given_once_with_the_modules_that_hand_it_out(make_repo):
    hook = (
        "import warnings\ndef __getattr__(name):\n    if name == 'Reel':\n"
        "        warnings.warn('It will be removed soon.', DeprecationWarning)\n"
    )
    files = LIBRARY | {"loom/__init__.py": hook, "loom/old.py": hook}
    rows = [row for row in said(make_repo(files), "deprecated") if "Reel" in row]
    assert any("loom.Reel" in row and "loom.old.Reel" in row for row in rows)


def test_each_language_has_its_own_mark_of_deprecation(make_repo):
    files = {
        "a.go": "package a\n\n// Old adds.\n//\n// Deprecated: Use New.\nfunc Old() {}\n",
        "b.ts": "/** @deprecated Use fresh. */\nexport function stale() {}\n"
        "/** Warns of deprecated options. */\nexport function fresh() {}\n",
        "c.rs": '#[deprecated(since = "1.2", note = "Use shiny.")]\npub fn rusty() {}\n',
        "D.cs": 'public class D {\n  [Obsolete("Use Next.")]\n  public void Last() {}\n}\n',
    }
    rows = {re.sub(r"\|\s+\|", "|", row) for row in said(make_repo(files), "deprecated")}
    assert rows == {"Old | Use New.", "stale | Use fresh.", "rusty | 1.2 | Use shiny.", "D.Last | Use Next."}


@pytest.mark.parametrize(
    ("ecosystem", "name", "declared", "expected"),
    [
        ("npm", "react-dom/client.createRoot", ["react", "react-dom"], "react-dom"),
        ("go", "gorm.io/gorm/logger.New", ["gorm.io/gorm", "gorm.io/driver/mysql"], "gorm.io/gorm"),
        ("python", "dateutil.parser.parse", ["python-dateutil"], "python-dateutil"),
        ("composer", "Psr.Log.LoggerInterface", ["psr/log", "psr/container"], "psr/log"),
        ("maven", "org.acme.data.Page", ["org.acme.security:acme-security-data"], None),
        (
            "maven",
            "org.acme.mail.Sender",
            ["org.acme.boot:acme-starter-mail"],
            "org.acme.boot:acme-starter-mail",
        ),
    ],
)
def test_an_outside_name_belongs_to_the_dependency_that_fits_it(ecosystem, name, declared, expected):
    found = dependency_of(name, ecosystem, [ManifestEntry(each, "", 1) for each in declared])
    assert (found and found.name) == expected


def test_a_name_that_another_class_has_too_is_no_mention(make_repo):
    namesakes = "".join(f"class {name}Exporter:\n    pass\n" for name in ("Csv", "Json", "Xml"))
    assert "also named" not in " ".join(said(make_repo(exporters() | {"old.py": namesakes}), "adding:"))


def test_a_module_that_becomes_a_package_is_no_addition(make_repo, git):
    root = make_repo({"shop/_mail.py": "class Mail:\n    pass\n"})
    (root / "shop/mail").mkdir()
    git(root, "mv", "shop/_mail.py", "shop/mail/__init__.py")
    git(root, "commit", "-qm", "Move")
    history = read_history(Run(open_project(root, Settings())).inventory)
    assert [commit.added for commit in history] == [("shop/_mail.py",)]
