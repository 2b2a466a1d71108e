import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mkdocs_repoplan.planning.heuristic import plan_pages
from mkdocs_repoplan.planning.survey import SourceSummary, Survey

TINY = "def run():\n    return 1\n"


def module(name="Thing", classes=5, imports=""):
    return imports + "\n" + "".join(f"class {name}{'X' * number}Part: ...\n" for number in range(classes))


def survey_of(weights, manifests=()):
    sources = {path: SourceSummary((), (), (), weight, ()) for path, weight in sorted(weights.items())}
    return Survey(sources, (), (), (), dict.fromkeys(manifests, ""), {}, ())


def outline(pages):
    titles = {page.slug: page.title for page in pages}
    return {page.title: titles.get(page.parent) for page in pages if page.is_component}


@pytest.mark.parametrize(
    ("files", "slugs"),
    [
        ({}, []),
        ({"one.py": TINY}, []),
        ({"one.py": TINY, "two.py": TINY}, ["architecture"]),
        ({"README.md": "# A\n"}, ["installation"]),
        ({"pyproject.toml": '[project]\nname = "a"\n'}, ["installation"]),
        ({"CHANGELOG.md": "# 1\n"}, ["changelog"]),
        ({"SECURITY.md": "# S\n"}, ["security"]),
        ({"CONTRIBUTING.md": "# C\n"}, ["development", "contributing"]),
        ({"tests/test_a.py": TINY}, ["development"]),
        ({".github/workflows/ci.yml": "on: push\n"}, ["development"]),
    ],
)
def test_a_mandatory_page_is_there_when_its_material_is(make_repo, pages, files, slugs):
    planned = pages(make_repo(files))
    assert [slug for slug, page in planned.items() if not page.is_component] == ["overview", *slugs]


def test_the_overview_has_the_readme_the_manifest_and_the_main_code(make_repo, pages):
    files = {
        "README.md": "# A\n",
        "pyproject.toml": '[project]\nname = "a"\n',
        "a.py": TINY,
        "b.py": module(),
    }
    assert pages(make_repo(files))["overview"].files == ("README.md", "pyproject.toml", "b.py", "a.py")


def test_folders_with_equal_slugs_get_distinct_pages(make_repo, pages):
    planned = pages(make_repo({f"{folder}/{n}.py": TINY for folder in ("Foo Bar", "foo-bar") for n in "ab"}))
    assert planned["component-foo-bar"].title == "Foo bar (Foo Bar)"
    assert planned["component-foo-bar-2"].title == "Foo bar (foo-bar)"


def test_substantial_modules_get_pages_and_tests_and_examples_none(make_repo, pages):
    files = dict.fromkeys(["parser.py", "lexer.py", "tests/test_parser.py", "examples/demo.py"], module())
    assert outline(pages(make_repo(files)).values()) == {"Lexer": None, "Parser": None}


def test_a_long_file_gets_a_page_in_a_language_that_is_not_parsed(make_repo, pages):
    files = {"solver.hs": "x = 1\n" * 100, "a.hs": "x = 1\n", "b.hs": "x = 1\n"}
    assert list(outline(pages(make_repo(files)).values())) == ["Solver", "Other code"]


def test_small_modules_join_the_one_that_they_work_with(make_repo, pages):
    files = {
        "src/web/__init__.py": "",
        "src/web/client.py": module(imports="from . import retry, text"),
        "src/web/server.py": module(imports="from . import text"),
        **dict.fromkeys(["src/web/retry.py", "src/web/text.py", "src/web/server_stats.py"], TINY),
    }
    planned = pages(make_repo(files))
    assert planned["component-client"].files == ("src/web/client.py", "src/web/retry.py")
    assert planned["component-server"].files == ("src/web/server.py", "src/web/server_stats.py")
    assert planned["component-other-modules"].files == ("src/web/__init__.py", "src/web/text.py")


def test_titles_are_spelt_as_the_code_spells_them(make_repo, pages):
    files = {"_wsgi.py": module("WSGIServer"), "routergroup.py": module("RouterGroup"), "urls.py": module()}
    planned = pages(make_repo(files | {"支付.py": module()}))
    assert set(outline(planned.values())) == {"WSGI", "Router group", "URLs", "支付"}
    assert all(slug.isascii() for slug in planned)


@pytest.mark.parametrize("prefix", ["", "src/", "shop/", "src/shop/", "src/main/java/com/example/shop/"])
def test_conventional_folders_are_seen_through(prefix):
    weights = {f"{prefix}{folder}/{name}.java": 4 for folder in ("billing", "stock") for name in "AB"}
    assert outline(plan_pages(survey_of(weights))) == {"Billing": None, "Stock": None}


def test_a_monorepo_gets_a_section_per_package_and_equal_names_are_told_apart():
    weights = {f"packages/{p}/src/{name}.ts": 40 for p in ("api", "web") for name in ("index", "routes")}
    weights |= {"packages/tiny/index.ts": 1}
    manifests = [f"packages/{package}/package.json" for package in ("api", "web", "tiny")]
    assert outline(plan_pages(survey_of(weights, manifests))) == {
        "API": None,
        "API: Routes": "API",
        "Web": None,
        "Web: Routes": "Web",
        "Tiny": None,
    }


def test_many_tiny_sibling_folders_share_a_page():
    weights = {f"app/locale/l{number}/{name}.py": 2 for number in range(40) for name in "ab"}
    assert outline(plan_pages(survey_of(weights | {"app/engine.py": 90}))) == {"Engine": None, "Locale": None}


@pytest.mark.parametrize("pattern", ["m{}.py", "f{}/a.py", "packages/p{}/a.py", "f{0}/g{0}/a.py"])
def test_no_repository_gets_more_than_150_pages(pattern):
    weights = {pattern.format(number): 5 + number for number in range(400)}
    manifests = [f"packages/p{number}/pyproject.toml" for number in range(400)]
    assert 5 < len(plan_pages(survey_of(weights, manifests))) <= 150


FOLDERS = st.lists(st.sampled_from(["src", "lib", "a", "A", "b", "core", "overview", "é", "_"]), max_size=4)
NAMES = st.sampled_from(["__init__.py", "a.py", "a.c", "b.py", "core.py", "a_b.py", "..py"])
PATHS = st.builds(lambda folders, name: "/".join([*folders, name]), FOLDERS, NAMES)


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(st.dictionaries(PATHS, st.sampled_from([0, 1, 7, 40]), max_size=30), st.lists(FOLDERS, max_size=3))
def test_every_source_file_is_on_exactly_one_component_page(weights, packages):
    pages = plan_pages(survey_of(weights, ["/".join([*folders, "go.mod"]) for folders in packages]))
    assert sorted(path for page in pages if page.is_component for path in page.files) == sorted(weights)
    assert len({page.slug for page in pages}) == len({page.title for page in pages}) == len(pages)
    assert all(page.files for page in pages if page.is_component)


def test_small_modules_that_work_together_share_a_page(make_repo, pages):
    files = {"engine.py": module(classes=9)}
    for head, others in {"cart": ("item", "price"), "mail": ("letter", "stamp")}.items():
        files[f"{head}.py"] = module(classes=3, imports=f"import {', '.join(others)}")
        files |= {f"{name}.py": module(classes=2) for name in others}
    planned = pages(make_repo(files))
    assert planned["component-cart"].files == ("cart.py", "item.py", "price.py")
    assert planned["component-mail"].files == ("letter.py", "mail.py", "stamp.py")


def test_a_small_module_that_the_docs_put_forward_gets_a_page(make_repo, pages):
    files = {"engine.py": module(), "views.py": TINY, "tags.py": TINY, "docs/views.md": "# Views\n"}
    planned = pages(make_repo(files | {"misc.py": TINY}))
    assert set(outline(planned.values())) == {"Engine", "Views", "Other code"}


def test_a_name_that_says_little_is_explained_by_the_code(make_repo, pages):
    def holding(name):
        return module() + f"class {name}:\n    def run(self): ...\n"

    files = {
        "ctx.py": holding("AppContext"),
        "wrappers.py": holding("Request"),
        "sessions.py": holding("SecureSession"),
        "defaulttags.py": module() + "def default(): ...\ndef load_tag(): ...\n",
    }
    planned = pages(make_repo(files))
    assert set(outline(planned.values())) == {"App context", "Wrappers (Request)", "Sessions", "Default tags"}
    assert "component-wrappers" in planned


def test_a_package_is_split_although_its_code_is_in_a_folder_of_its_own_name():
    weights = {f"shop/src/shop/{name}.py": 90 for name in ("cart", "till")} | {"extras/a.py": 60}
    titles = outline(
        plan_pages(survey_of(weights | {"shop/tasks.py": 9}, ["shop/setup.py", "extras/setup.py"]))
    )
    assert titles == {"Shop": None, "Shop: Cart": "Shop", "Shop: Till": "Shop", "Extras": None}
