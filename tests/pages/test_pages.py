"""What each kind of page says."""

import json

import pytest

CHANGES = "# Changes\n\n## 1.0\n\n### Added\n\n- First release.\n"
SHOP = {
    "README.md": "# Shop\n\nSells things to people in a great hurry.\n\n## Install\n\nRun `pip install .`\n\n"
    "## Licence\n\nMIT\n",
    "pyproject.toml": '[project]\nname = "shop"\nrequires-python = ">=3.11"\ndependencies = ["httpx>=1"]\n',
    "CHANGELOG.md": CHANGES,
    "shop/__init__.py": '"""Everything about selling.\n\nStart with a cart.\n"""\n',
    "shop/cart.py": 'class Cart:\n    """Holds items."""\n\n\ndef _hidden():\n    pass\n',
    "shop/empty.py": "",
    "shop/fast.hs": "int fast(void) { return 1; }\n",
    "tests/test_cart.py": "def test_cart():\n    pass\n",
}


def test_pages_carry_the_authors_words_and_their_lines(make_repo, build_site):
    wiki = build_site(make_repo(SHOP), {"pages": [{"slug": "selling", "files": ["shop/"]}]}).wiki()
    assert "Sells things to people" in wiki["overview"].text
    assert wiki["overview"].select_one(".repoplan-sources").text == "Sources: README.md:L3-L3"
    assert "pip install ." in wiki["installation"].text and "MIT" not in wiki["installation"].text
    assert wiki["installation"].find("code", string="httpx").parent["data-start"] == "4"
    assert "Start with a cart." in wiki["selling"].text
    assert [cell.text for cell in wiki["selling"].table.select("td")] == ["Cart", "Holds items."]
    assert [h.name for h in wiki["changelog"].select("h1, h2, h3")] == ["h1", "h2", "h3"]


def test_every_section_ends_in_sources_and_every_file_is_cited_on_its_page(make_repo, build_site):
    root = make_repo(SHOP)
    wiki = build_site(root, {"pages": [{"slug": "bare"}]}).wiki()
    for planned in json.loads((root / ".repoplan/plan.json").read_text())["pages"]:
        page = wiki[planned["slug"]]
        cited = {link["data-path"] for link in page.select(".repoplan-cite")}
        own = planned["files"] if planned["slug"].startswith("component-") else []
        assert cited and cited >= {path for path in own if SHOP[path]}
        ends = [h.find_previous_sibling() for h in page.select("h2")[1:]] + [
            page.find_all(recursive=False)[-1]
        ]
        assert all(end.text.startswith("Sources: ") and end.a for end in ends)


def test_a_long_changelog_is_cut_after_a_whole_release(make_repo, build_site):
    releases = "".join(
        f"## {n}.0\n\n### Added\n\n- New {n}\n\n### Fixed\n\n- Old {n}\n\n" for n in range(99, 0, -1)
    )
    page = build_site(make_repo({"CHANGELOG.md": f"# Changes\n\n{releases}"})).wiki()["changelog"]
    assert "Old 80" in page.text and "New 79" not in page.text
    assert "The rest is in CHANGELOG.md" in page.text
    ids = [heading["id"] for heading in page.select("h2, h3")]
    assert len(set(ids)) == len(ids) == 7
    assert "Old 97" in page.details.text


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("past", None),
        ("past", CHANGES),
        ("past", '--8<-- "CHANGELOG.md"\n'),
        ("past", '{% include-markdown "../CHANGELOG.md" %}\n'),
        ("release-notes", "# Releases\n"),
    ],
)
def test_a_document_that_the_site_has_is_linked_and_not_repeated(make_repo, build_site, name, content):
    root = make_repo(SHOP | {"docs/index.md": "# Shop\n"})
    own = root / f"docs/{name}.md"
    own.write_text(content) if content else own.symlink_to("../CHANGELOG.md")
    page = build_site(root).wiki()["changelog"]
    assert "First release" not in page.text
    assert page.a["href"] == f"../../{name}/"


def test_links_and_pictures_in_documents_are_repaired(make_repo, build_site):
    text = (
        "# Contributing\n\nSee [log](../CHANGELOG.md), [cart](../shop/cart.py), [below](#the-end), "
        "[gone](x.md), ![a](../art/a%20b.png) and ![b](../art/b.svg).\n\n## The end\n\nBye.\n"
    )
    pictures = {"art/a b.png": b"\x89PNG\r\n\x1a\n\0", "art/b.svg": "<svg><script>x</script></svg>"}
    site = build_site(make_repo(SHOP | pictures | {".github/CONTRIBUTING.md": text}))
    paragraph = site.wiki()["contributing"].find("a", string="log").parent
    links = {link.text: link["href"] for link in paragraph.select("a")}
    here = "wiki/contributing/index.html"
    assert site.follow(here, links.pop("log")) == site.folder / "wiki/changelog/index.html"
    assert "class Cart" in site.follow(here, links.pop("cart")).read_text()
    assert links == {"below": "#the-end"}
    png, svg = (image["src"] for image in paragraph.select("img"))
    assert site.follow(here, png).read_bytes() == pictures["art/a b.png"]
    shown = site.follow(here, svg).read_text()
    assert "data:image/svg+xml" in shown and "script" not in shown


def test_a_picture_with_an_xml_declaration_keeps_its_size_and_gives_no_warning(
    make_repo, build_site, recwarn
):
    files = {"a.svg": '<?xml version="1.0"?>\n<svg width="8"/>', "CONTRIBUTING.md": "See ![a](a.svg).\n"}
    site = build_site(make_repo(SHOP | files))
    image = site.wiki()["contributing"].find("img", alt="a")
    assert 'width="8"' in site.follow("wiki/contributing/index.html", image["src"]).read_text()
    assert not [warning for warning in recwarn if "XML" in warning.category.__name__]
