"""The words of the pages, and a user's own wording.yml."""

import logging

import pytest

from mkdocs_repoplan.config import Settings
from mkdocs_repoplan.errors import SettingsError
from mkdocs_repoplan.pages.model import Citation, Code, Heading
from mkdocs_repoplan.pages.wording import Wording
from mkdocs_repoplan.pipeline import Run
from mkdocs_repoplan.project import open_project

OWN = """
component:
  definitions:
    heading: Aufbau
  reference:
    heading: Dateien
    summary: "eine <b>Datei</b> {{ 6 * 7 }}"
    columns: {file: No}
"""
CART = 'class Cart:\n    """Holds items."""\n\nclass Item:\n    """Is for sale."""\n'
SHOP = {"README.md": "# Shop\n", "cart.py": CART, "mine/wording.yml": OWN}
OPTIONS = {"templates": "mine", "pages": [{"slug": "cart", "files": ["cart.py"]}]}


@pytest.fixture
def reworded(tmp_path):
    def load(text):
        (tmp_path / "wording.yml").write_text(text, encoding="utf-8")
        return Wording(tmp_path)

    return load


def test_an_override_rewords_a_page_and_its_markdown_copy(make_repo, build_site):
    site = build_site(make_repo(SHOP), OPTIONS)
    page = site.wiki()["cart"]
    assert [heading.text for heading in page.select("h2")] == ["Aufbau", "Dateien"]
    assert page.summary.text == "eine <b>Datei</b> {{ 6 * 7 }}"
    assert [title.text for title in page.details.select("th")] == ["No", "What is in it"]
    assert any("## Dateien" in copy.read_text(encoding="utf-8") for copy in site.folder.rglob("*.md"))


def test_the_pages_of_the_export_and_of_mcp_are_reworded_too(make_repo):
    pages = Run(open_project(make_repo(SHOP), Settings(templates="mine"))).pages()
    assert Heading("Dateien") in [section.heading for page in pages for section in page.sections]


def test_a_value_is_never_searched_for_placeholders():
    text = Wording().text("configuration.other_default", default="{reader}", reader="{{ 6 * 7 }}")
    assert text == "{reader} in {{ 6 * 7 }}"


def test_values_can_change_places(reworded):
    wording = reworded('guides: {link: "{headings} of {document}"}')
    lines = Citation("a.toml", 1, 2)
    assert wording.line("guides.link", document="a", headings=lines) == (lines, " of a")


def test_counts_and_lists_read_as_english():
    wording = Wording()
    assert [wording.text("sections.file_count", count=n) for n in (0, 1)] == ["0 files", "1 file"]
    assert wording.listed([Code("a"), Code("b")], more=3) == (Code("a"), ", ", Code("b"), " and ", "3 more")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("document: [", "not valid YAML"),
        ("- document", "must hold names"),
        ("document: Words", "`document` must hold some of these entries: hosted, rest"),
        ("document:\n  rest: {lines}", "`document.rest` must be text"),
        ("document:\n  rest: See {lines} of {file}.", "has no value for {file}"),
        ("document:\n  rest: There is more.", "leaves out {lines}"),
    ],
)
def test_a_faulty_override_is_a_message(reworded, text, message):
    with pytest.raises(SettingsError) as raised:
        reworded(text)
    assert message in str(raised.value)


def test_an_entry_that_overrides_nothing_is_only_noted(reworded, caplog):
    with caplog.at_level(logging.INFO, "mkdocs_repoplan"):
        reworded("document: {rests: More}")
    assert "document.rests in wording.yml overrides nothing. Did you mean document.rest?" in caplog.text
