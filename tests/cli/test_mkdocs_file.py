"""Commands read their settings from mkdocs.yml as it is really written."""

import json

import pytest

PLAIN = "site_name: Shop\nplugins:\n  - search\n  - repoplan:\n      exclude: [cart.py]\n"


def scanned(result):
    assert result.exit_code == 0, result.stderr
    return [file["path"] for file in json.loads(result.stdout)["files"] if file["path"].endswith(".py")]


@pytest.mark.parametrize(
    "files",
    [
        {"mkdocs.yml": PLAIN},
        {"mkdocs.yaml": PLAIN},
        {"mkdocs.yml": "\ufeff" + PLAIN.replace("\n", "\r\n")},
        {"mkdocs.yml": PLAIN.encode("utf-16")},
        {"mkdocs.yml": "plugins:\n  search: {}\n  repoplan: {exclude: cart.py, enabled: !ENV [CI, true]}\n"},
        {"mkdocs.yml": PLAIN + "x: !!python/object/apply:sys.exit [9]\ny: !!python/name:no.such ''\n"},
        {"mkdocs.yml": "INHERIT: conf/base.yml\n", "conf/base.yml": PLAIN},
        {
            "mkdocs.yml": "INHERIT: base.yml\nplugins: {repoplan: {section: Code}}\n",
            "base.yml": "plugins: {repoplan: {exclude: cart.py}}\n",
        },
    ],
)
def test_settings_are_found_from_a_subfolder(repoplan, shop, files):
    assert scanned(repoplan(shop(files) / "shop", "scan", "--json")) == ["shop/__init__.py"]


def test_another_file_can_be_named(repoplan, shop):
    root = shop({"conf/site.yml": PLAIN})
    assert scanned(repoplan(root, "scan", "--json", "-f", "conf/site.yml")) == ["shop/__init__.py"]


def test_a_file_above_the_repository_is_not_used(repoplan, shop, tmp_path):
    (tmp_path / "mkdocs.yml").write_text(PLAIN)
    assert "shop/cart.py" in scanned(repoplan(shop(), "scan", "--json"))


def test_a_variable_is_read_only_into_the_settings_that_keep_files_back(repoplan, shop, monkeypatch):
    monkeypatch.setenv("LEFT_OUT", "cart.py")
    text = PLAIN.replace("cart.py", "!ENV LEFT_OUT") + "      section: !ENV LEFT_OUT\n"
    result = repoplan(shop({"mkdocs.yml": text}), "scan", "--json")
    assert scanned(result) == ["shop/__init__.py"]
    assert "!ENV counts as unset" in result.stderr


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a: 1\n\tb: 2\n", "mkdocs.yml:2: this is not valid YAML"),
        ("- a\n", "must hold `key: value` lines"),
        (b"site_name: caf\xe9\n", "Save it as UTF-8"),
        (PLAIN.replace("exclude", "exlude"), "Did you mean `exclude`?"),
        (PLAIN.replace("      exclude", "    exclude"), "indent the settings deeper"),
        ("INHERIT: mkdocs.yml\n", "must name another file"),
        ("plugins: {repoplan: {hide: &a [*a]}}\n", "`repoplan.hide[0]`: Expected text"),
        pytest.param("#" * 1_000_001, "larger than 1 MB", id="huge"),
        pytest.param(f"? 0x{'f' * 9000}\n: a\nplugins: [repoplan: {{hid: a}}]", "`hide`?", id="long-number"),
    ],
)
def test_a_broken_file_gets_a_message(repoplan, shop, content, message):
    result = repoplan(shop({"mkdocs.yml": content}), "scan")
    assert (result.exit_code, result.stdout) == (1, "")
    assert message in result.stderr
