"""The commands in repositories that are laid out, or mistyped, in less usual ways."""

import json

import pytest
import yaml

EXCLUDING = "plugins: [{repoplan: {exclude: [shop/cart.py]}}]\n"


@pytest.mark.parametrize("folder", ["docs", "website"])
def test_a_configuration_in_a_subfolder_is_obeyed_from_the_root(repoplan, shop, folder):
    example = "plugins: [{repoplan: {repo: .}}]\n"
    root = shop({f"{folder}/mkdocs.yml": EXCLUDING, "demo/mkdocs.yml": example, "kit/mkdocs.yml": "{{ x"})
    assert "shop/cart.py (excluded" in repoplan(root, "scan").stdout
    assert repoplan(root.parent, "build", root).exit_code == 0
    assert repoplan(root, "plan", "--check").exit_code == 0
    assert not (root / ".repoplan").exists()


def test_two_configurations_in_subfolders_need_a_choice(repoplan, shop):
    result = repoplan(shop({"a/mkdocs.yml": EXCLUDING, "b/mkdocs.yml": EXCLUDING}), "scan")
    assert (result.exit_code, "-f" in result.stderr) == (1, True)


def test_init_extends_the_site_in_docs(repoplan, shop):
    root = shop({"docs/mkdocs.yml": "site_name: Shop\n"})
    repoplan(root, "init")
    assert "repoplan" in (root / "docs/mkdocs.yml").read_text()
    assert not (root / "mkdocs.yml").exists()


@pytest.mark.parametrize("text", ["", "# Ours", "---\n# Ours\n"])
def test_init_fills_a_configuration_without_values(repoplan, shop, text):
    root = shop({"mkdocs.yml": text})
    repoplan(root, "init")
    written = (root / "mkdocs.yml").read_text()
    assert yaml.safe_load(written)["site_name"] == "The Shop"
    assert ("# Ours" in written) == ("# Ours" in text)


@pytest.mark.parametrize("folder", [".git/refs/tags", "docs", ".repoplan"])
def test_a_site_is_not_built_into_an_empty_folder_with_another_job(repoplan, shop, folder):
    root = shop({"mkdocs.yml": "plugins: [repoplan]\n", "docs/.gitkeep": ""})
    assert repoplan(root, "build", "-d", folder).exit_code == 1
    assert not (root / folder / ".repoplan-site").exists()


def test_a_nameless_project_gives_the_same_site_in_any_folder(repoplan, make_repo):
    roots = [make_repo({"x.py": "x = 1\n"}, name=name) for name in ("one", "two")]
    for root in roots:
        assert "from 1 file (" in repoplan(root, "build").stderr
    assert len({(root / ".repoplan/site/index.html").read_text() for root in roots}) == 1


def test_a_site_is_not_named_after_a_role_alone(repoplan, make_repo):
    root = make_repo({"go.mod": "module example.org/harbour/server/v2\n", "main.go": "package main\n"})
    repoplan(root, "init")
    assert yaml.safe_load((root / "mkdocs.yml").read_text())["site_name"] == "harbour server"


def test_a_maven_site_is_not_named_after_the_parent_module(repoplan, shop):
    root = shop({"pom.xml": "<project><artifactId>shop-parent</artifactId></project>"})
    repoplan(root, "init")
    assert yaml.safe_load((root / "mkdocs.yml").read_text())["site_name"] == "shop"


@pytest.mark.parametrize(
    ("path", "text", "where"),
    [
        (".repoplan/plan.json", '[{"slug": "a", "files": ["gone.py"]}]', ".repoplan/plan.json"),
        (".repoplan/plan.json", "<<<<<<< ours\n", ".repoplan/plan.json"),
        ("mkdocs.yml", "plugins: [{repoplan: {hide: [nope]}}]", "The setting `hide`"),
        ("mkdocs.yml", "plugins: [{repoplan: {pages: [{slug: A B}]}}]", "The setting `pages`"),
    ],
)
def test_check_fails_on_a_plan_that_would_fail_a_strict_build(repoplan, shop, path, text, where):
    result = repoplan(shop({path: text}), "check", "--json")
    [problem] = json.loads(result.stdout)["problems"]
    assert (result.exit_code, problem["kind"], problem["where"]) == (1, "plan", where)
    assert "Warning" not in result.stderr


@pytest.mark.parametrize("text", ['{"version": 9}', '{"planner": "model", "pages": []}'])
def test_plan_check_advises_what_really_replaces_a_kept_plan(repoplan, shop, text):
    root = shop({".repoplan/plan.json": text})
    assert "plan --force" in repoplan(root, "plan", "--check").stderr.splitlines()[-1]
    repoplan(root, "plan", "--force")
    assert repoplan(root, "plan", "--check").exit_code == 0


def test_plan_fails_where_it_cannot_store(repoplan, shop):
    root = shop({".repoplan": "in the way"})
    assert repoplan(root, "plan").exit_code == 1
    assert repoplan(root, "plan", "--dry-run").exit_code == 0


def test_exclude_takes_windows_paths_and_names_a_pattern_that_does_nothing(repoplan, shop):
    result = repoplan(
        shop({"mkdocs.yml": r"plugins: [{repoplan: {exclude: ['shop\cart.py', shpo/]}}]"}), "scan"
    )
    assert "shop/cart.py (excluded" in result.stdout
    assert ("shpo/" in result.stderr, "cart.py" in result.stderr) == (True, False)


def test_a_misnamed_template_is_reported_but_an_included_one_is_not(repoplan, shop):
    root = shop({"t/page.md": "x", "t/home.md.jinja": '{% include "foot.md" %}', "t/foot.md": "y"})
    log = repoplan(root, "build", "--templates", "t").stderr
    assert "page.md overrides nothing. Did you mean page.md.jinja?" in log
    assert "foot.md" not in log


@pytest.mark.parametrize("flags", [[], ["--dry-run"]])
def test_a_slip_in_a_plan_is_reported_with_its_line(repoplan, shop, flags):
    root = shop({".repoplan/plan.json": '[\n{"slug": "a"}\n{"slug": "b"}]'})
    assert "is no valid plan (line 3: " in repoplan(root, "plan", *flags).stderr
